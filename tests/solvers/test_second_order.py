import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize

import gdlib as gd

SOLVERS = [gd.newton, gd.bfgs, gd.lbfgs]
each_solver = pytest.mark.parametrize("solver", SOLVERS)
BOTH_WAYS = gd.CrossEntropy([1, 1], [0, 1], intercept=False)


class Rosenbrock:
    __call__ = staticmethod(optimize.rosen)
    gradient = staticmethod(optimize.rosen_der)
    hessian = staticmethod(optimize.rosen_hess)


@given(
    st.sampled_from(SOLVERS),
    st.sampled_from([gd.SquaredError, gd.CrossEntropy, gd.Poisson, gd.Softmax]),
    st.integers(0, 999),
)
def test_solvers_agree_with_scipy(solver, kind, seed):
    rng = np.random.default_rng(seed)
    y = np.arange(30) % (2 if kind is gd.CrossEntropy else 3)
    loss = kind(rng.normal(1, [1, 5], size=(30, 2)), y, l2=0.01)
    trace = solver(loss, start=rng.normal(size=loss.size))
    peer = optimize.minimize(loss, np.zeros(loss.size), method="BFGS", jac="3-point", tol=1e-9)
    assert (
        trace.converged and (np.diff(trace.losses) <= 1e-12 * abs(trace.losses[:-1]) + 1e-12).all()
    )
    np.testing.assert_allclose(trace.theta, peer.x, atol=1e-5)


@each_solver
@pytest.mark.parametrize("start", [[-1.2, 1], [0, 1], [5, -5]])
def test_rosenbrock(solver, start):
    trace = solver(Rosenbrock(), start=start)
    assert trace.converged and trace.theta == pytest.approx([1, 1], abs=1e-8)


@each_solver
def test_raw_columns_and_saturated_starts(solver):
    houses = gd.load_houses()
    loss = gd.SquaredError(np.c_[houses["area"], houses["year_built"]], houses["price"])
    np.testing.assert_allclose(solver(loss).theta, np.linalg.lstsq(loss.X1, loss.y)[0], rtol=1e-6)
    for start in (3, 300, 3000):
        assert solver(BOTH_WAYS, start=[start]).theta[0] == pytest.approx(0, abs=1e-9)


@each_solver
def test_no_bottom_or_too_few_steps_is_not_convergence(solver):
    assert not solver(gd.CrossEntropy([-2, -1, 1, 2], [0, 0, 1, 1])).converged
    assert not solver(gd.CrossEntropy([-1, 0, 0, 1], [0, 0, 1, 1])).converged
    assert not solver(Rosenbrock(), start=[-1.2, 1], steps=3).converged


def test_one_newton_step_solves_least_squares():
    loss = gd.SquaredError([50, 60, 70], [5000, 5500, 6000])
    assert gd.newton(loss).path[1] == pytest.approx([2500, 50])


def test_undamped_newton_follows_z_minus_sinh_z_and_diverges():
    with pytest.warns(gd.DivergenceWarning):
        trace = gd.newton(BOTH_WAYS, start=[3], damped=False)
    second = 3 - np.sinh(3)
    assert trace.diverged and trace.path[1:3, 0] == pytest.approx(
        [second, second - np.sinh(second)]
    )


@each_solver
def test_a_valley_too_flat_to_see_is_not_called_converged(solver):
    k = np.arange(10.0)
    trace = solver(gd.SquaredError(1.7e9 + k, 2 * k))
    assert trace.converged == (trace.losses[-1] < 1e-6)
    assert not solver(gd.CrossEntropy(np.r_[k, 4.5, 4.5], np.r_[k > 4.5, 0, 1])).converged
    assert solver(gd.SquaredError(np.c_[k, k], 2 * k)).converged
