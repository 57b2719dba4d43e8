import subprocess
import sys

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

import gdlib as gd

COSTS = {
    gd.SquaredError: lambda z, y: (z - y) ** 2 / 2,
    gd.CrossEntropy: lambda z, y: -mpmath.log(mpmath.sigmoid(z if y else -z)),
    gd.SigmoidSquaredError: lambda z, y: (mpmath.sigmoid(z) - y) ** 2 / 2,
}


@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize("y", [0, 1])
@pytest.mark.parametrize("z", [-1000, -300, -40, -1.5, 0.25, 40, 300, 1000])
def test_value_and_derivatives_match_mpmath(kind, y, z):
    loss = kind([1], [y], intercept=False)
    with mpmath.workdps(600):
        wanted = [float(mpmath.diff(lambda t: COSTS[kind](t, y), z, order)) for order in range(3)]
    got = [loss([z]), loss.gradient([z])[0], loss.hessian([z])[0, 0]]
    np.testing.assert_allclose(got, wanted, rtol=1e-12, atol=1e-305)


@given(st.sampled_from(list(COSTS)), st.integers(1, 9), st.integers(1, 4), st.integers(0, 999))
def test_derivatives_match_finite_differences(kind, m, n, seed):
    rng = np.random.default_rng(seed)
    X, y, theta = rng.normal(size=(m, n)), rng.integers(2, size=m), rng.normal(size=n + 1)
    loss, rows = kind(X, y), rng.integers(m, size=3)
    np.testing.assert_allclose(loss.gradient(theta), approx_fprime(theta, loss), atol=1e-5)
    np.testing.assert_allclose(loss.hessian(theta), approx_fprime(theta, loss.gradient), atol=1e-5)
    np.testing.assert_allclose(loss.gradient(theta, rows), kind(X[rows], y[rows]).gradient(theta))


@pytest.mark.parametrize(
    "X, y",
    [
        ([1, 2], [[0], [1]]),
        (np.array([[1], [2]]), [False, True]),
        (pd.Series([1, 2], dtype="Int64"), pd.DataFrame({"y": [False, True]})),
    ],
)
def test_every_container_gives_the_same_loss(X, y):
    assert gd.SquaredError(X, y)([0, 1]) == 0.5


def test_inputs_are_neither_changed_nor_kept():
    X, y = np.array([[1.0], [2.0]]), np.array([0.0, 1.0])
    loss = gd.SquaredError(X, y, intercept=False)
    gd.gradient_descent(loss)
    assert X.tolist() == [[1], [2]] and y.tolist() == [0, 1]
    X[:], y[:] = 9, 9
    assert loss([1]) == 0.5


@pytest.mark.parametrize(
    "X, y, cause",
    [
        ([1, np.nan], [0, 1], "NaN.*row 1"),
        ([1, 2], [0, np.inf], "infinite"),
        ([1, None], [0, 1], "missing"),
        (pd.DataFrame({"a": [1, 2], "b": pd.array([1, None])}), [0, 1], "missing.*'b'"),
        ([1, 2, 3], [0, 1], "3 rows but y has 2"),
        ([], [], "empty"),
        (["1", "2"], [0, 1], "text"),
        ([[1, 2], [3]], [0, 1], "differ in length"),
        ([1j, 2], [0, 1], "real"),
        ([1, 2], [[0, 1], [1, 0]], "shape"),
        ([1, 2], [-1, 1], "0 and 1.*-1"),
    ],
)
def test_bad_data_names_its_cause(X, y, cause):
    with pytest.raises(ValueError, match=cause):
        gd.CrossEntropy(X, y)


def test_a_column_of_parameters_is_refused_rather_than_broadcast():
    with pytest.raises(ValueError, match=r"\(2, 1\)"):
        gd.SquaredError([1, 2], [3, 4])([[0], [1]])


def test_import_loads_no_large_package():
    code = "import gdlib, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"sympy", "matplotlib", "pandas", "scipy", "dask", "ipywidgets"} & set(loaded)
