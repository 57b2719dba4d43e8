"""The quick routes to a loss's values agree with its formula."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import gdlib as gd
from gdlib.solvers import objective
from gdlib.solvers.objective import gradient_of, hessian_of, losses_along, value_of

KINDS = [gd.SquaredError, gd.CrossEntropy, gd.SigmoidSquaredError, gd.Poisson, gd.Softmax]


def random_loss(kind, m, rng, **options):
    return kind(rng.normal(size=(m, 2)), np.arange(m) % (3 if kind is gd.Softmax else 2), **options)


@given(
    st.sampled_from(KINDS),
    st.sampled_from([3, 40, 5000]),
    st.sampled_from([1, 2, 45]),
    st.booleans(),
    st.sampled_from([0, 0.3]),
)
def test_a_path_gets_the_loss_at_each_of_its_points(kind, m, length, intercept, l2):
    rng = np.random.default_rng(m + length)
    loss = random_loss(kind, m, rng, intercept=intercept, l2=l2)
    path = rng.normal(size=(length, loss.size))
    np.testing.assert_allclose(losses_along(loss, path), list(map(loss, path)), rtol=1e-12)


def test_a_tiny_loss_keeps_its_digits_along_a_long_path():
    x = 1000 + np.arange(50.0)
    y = 7 + 3 * x + np.resize([1e-6, -1e-6], 50)
    path = [7, 3] + np.geomspace(1e-12, 1, 30)[:, None]
    with mpmath.workdps(50):
        squares = [[(mpmath.mpf(w) * a + b - t) ** 2 for a, t in zip(x, y)] for b, w in path]
        wanted = [float(sum(row) / 100) for row in squares]
    np.testing.assert_allclose(losses_along(gd.SquaredError(x, y), path), wanted, rtol=1e-5)


def test_a_table_too_large_for_the_cache_gives_the_same_answers():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(50_001, 100)), rng.integers(2, size=50_001)
    loss, theta = gd.CrossEntropy(X, y, intercept=False, l2=0.5), rng.normal(size=100) / 10
    assert X.size > objective.CACHE
    p = expit(X @ theta)
    value = -np.log(np.where(y == 1, p, 1 - p)).mean() + theta @ theta / 4
    assert [value_of(loss, theta), *losses_along(loss, theta[None])] == pytest.approx([value] * 2)
    np.testing.assert_allclose(gradient_of(loss, theta), X.T @ (p - y) / len(y) + theta / 2)
    hessian = (X.T * p * (1 - p)) @ X / len(y) + np.eye(100) / 2
    np.testing.assert_allclose(hessian_of(loss, theta), hessian, atol=1e-14)


@pytest.mark.parametrize("kind", KINDS)
def test_blocks_change_no_path(kind, monkeypatch):
    loss = random_loss(kind, 2 * 4096 + 1, np.random.default_rng(0), l2=0.1)
    whole = [gd.gradient_descent(loss, steps=5), gd.newton(loss, steps=2)]
    monkeypatch.setattr(objective, "CACHE", 0)
    for wanted, got in zip(whole, [gd.gradient_descent(loss, steps=5), gd.newton(loss, steps=2)]):
        np.testing.assert_allclose(got.path, wanted.path, atol=1e-13)


def test_a_users_subclass_is_called_as_it_is_written(monkeypatch):
    class Tilted(gd.SquaredError):
        def __call__(self, theta):
            return super().__call__(theta) + self.tilt * sum(theta)

        def gradient(self, theta):
            return super().gradient(theta) + self.tilt

    monkeypatch.setattr(objective, "CACHE", 0)
    loss = Tilted(np.ones(50), np.full(50, 3), intercept=False)
    loss.tilt = 1
    trace = gd.gradient_descent(loss, 0.5, 60)
    theta = trace.path[:, 0]
    assert trace.converged and theta[-1] == pytest.approx(2)
    np.testing.assert_allclose(trace.losses, (theta - 3) ** 2 / 2 + theta)


def test_a_method_assigned_to_one_loss_is_used_on_large_data_too(monkeypatch):
    monkeypatch.setattr(objective, "CACHE", 0)
    loss = gd.SquaredError([1], [100], intercept=False)
    loss.gradient = lambda theta: np.clip(theta - 100, -1, 1)
    assert gd.gradient_descent(loss, 0.5, 4).theta == [2]
