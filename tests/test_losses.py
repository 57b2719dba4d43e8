import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats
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
        (pd.DataFrame({"a": [1, 2], "b": pd.array([1, None])}), [0, 1], "'b'.*missing"),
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


@pytest.mark.parametrize("kind", [*COSTS, gd.Poisson, gd.Softmax])
@pytest.mark.parametrize("labels", [[2, 1, 0], [0, 1, 3], [7, 8, 9], [0, 1, 1]])
def test_every_loss_refuses_rows_whose_indexes_differ(kind, labels):
    with pytest.raises(ValueError, match="X and y have .*(orders|indexes)"):
        kind(pd.Series([1, 2, 3]), pd.DataFrame({"y": [0, 1, 1]}, index=labels))


def test_a_column_of_parameters_is_refused_rather_than_broadcast():
    with pytest.raises(ValueError, match=r"\(2, 1\)"):
        gd.SquaredError([1, 2], [3, 4])([[0], [1]])


@given(st.sampled_from([gd.Poisson, gd.Softmax]), st.booleans(), st.integers(0, 999))
def test_further_families_match_scipy_and_the_penalty_spares_the_bias(kind, intercept, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(8, 2)), np.arange(8) % 4
    loss = kind(X, y, intercept, l2=0.3)
    theta = rng.normal(size=loss.size) / 2
    rows = theta.reshape(-1, 2 + intercept)
    z = X @ rows[:, -2:].T + intercept * rows[:, 0]
    if kind is gd.Poisson:
        costs = -stats.poisson.logpmf(y, np.exp(z[:, 0])) - special.gammaln(y + 1)
    else:
        costs = -special.log_softmax(np.c_[np.zeros(8), z], axis=1)[np.arange(8), y]
    assert loss(theta) == pytest.approx(costs.mean() + 0.15 * (rows[:, -2:] ** 2).sum())
    np.testing.assert_allclose(loss.gradient(theta), approx_fprime(theta, loss), atol=1e-4)
    np.testing.assert_allclose(loss.hessian(theta), approx_fprime(theta, loss.gradient), atol=1e-4)


@pytest.mark.parametrize("z", [-1000, -40, 40, 1000])
def test_softmax_of_two_classes_is_cross_entropy_at_large_scores(z):
    many, two = (kind([-1, 1], [0, 1]) for kind in (gd.Softmax, gd.CrossEntropy))
    for part in ("__call__", "gradient", "hessian"):
        np.testing.assert_allclose(
            getattr(many, part)([0, z]), getattr(two, part)([0, z]), rtol=1e-12
        )


def test_a_sample_keeps_every_class_even_if_its_rows_lack_one():
    loss = gd.Softmax(np.arange(1000) / 1000, np.r_[2, np.arange(999) % 2], l2=0.1).sample(5)
    loss.note = "a subclass's own"
    assert loss.sample(2).note == loss.note
    assert 2 not in loss.y and loss.predict(np.zeros(4)) == pytest.approx(np.full((5, 3), 1 / 3))


@pytest.mark.parametrize("kind", [*COSTS, gd.Poisson, gd.Softmax])
def test_a_subclass_that_changes_its_scores_and_cost_gets_matching_derivatives(kind):
    class Changed(kind):
        def scores(self, theta, X1):
            return super().scores(theta, X1) + X1[:, 1] / 3

        def cost(self, z, y):
            return 2 * super().cost(z, y)

        def slope(self, z, y):
            return 2 * super().slope(z, y)

    loss, theta = Changed([0, 1, 2, 3], [0, 1, 1, 0]), np.array([0.3, -0.2])
    np.testing.assert_allclose(loss.gradient(theta), approx_fprime(theta, loss), atol=1e-6)
    wanted = approx_fprime(theta, loss.gradient) / 2  # the curvature was not doubled
    np.testing.assert_allclose(loss.hessian(theta), wanted, atol=1e-6)


@pytest.mark.parametrize("rows, said", [([], "empty"), ([[0], [1]], "flat list"), (1, "flat list")])
def test_senseless_rows_are_refused(rows, said):
    with pytest.raises(ValueError, match=said):
        gd.SquaredError([1, 2], [3, 4]).gradient([0, 0], rows)
