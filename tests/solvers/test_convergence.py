"""`Trace.converged`, against optima that are found in other ways."""

import math
import tracemalloc
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

import gdlib as gd
from gdlib.solvers.parallel import Sharded, averaged_rounds

SOLVERS = [gd.newton, gd.bfgs, gd.lbfgs]
FAMILIES = {
    gd.SquaredError: sm.families.Gaussian(),
    gd.CrossEntropy: sm.families.Binomial(),
    gd.Poisson: sm.families.Poisson(),
}
seeds, offsets = st.integers(0, 9999), st.integers(0, 6)


class Formula:
    def __init__(self, value, gradient):
        self.value, self.gradient = value, gradient

    def __call__(self, theta):
        return self.value(theta)


class Own:
    """A loss as a learner might write it: no Hessian, and a list for a gradient."""

    def __init__(self, loss):
        self.loss, self.m, self.size, self.calls = loss, loss.m, loss.size, 0

    def __call__(self, theta):
        self.calls += 1
        return self.loss(theta)

    def gradient(self, theta):
        self.calls += 1
        return self.loss.gradient(theta).tolist()


def sharded(shards, trips=None):
    def each(task, *given):
        if trips is not None:
            trips.append(task)
        return [task(shard, k, *given) for k, shard in enumerate(shards)]

    return Sharded(each)


def verdicts(kind, X, y, theta):
    """The verdicts on θ with a Hessian, without one, and in shards of both sorts."""
    whole, shards = kind(X, y), [kind(X[:25], y[:25]), kind(X[25:], y[25:])]
    losses = [whole, Own(whole), sharded(shards), sharded([Own(shard) for shard in shards])]
    return [gd.Trace(loss, np.array([0 * theta, theta]), np.arange(2)).converged for loss in losses]


def problem(kind, seed, offset, n, twin):
    """Columns in wild units, the first offset by 10^offset spreads, and their best θ.

    The optimum comes from statsmodels on the tame columns. `twin` repeats the last column.
    """
    rng = np.random.default_rng(seed)
    Z = rng.normal(size=(60 + 8 * n, n))
    z = 0.5 + Z @ np.r_[1, rng.normal(size=n - 1) / n]
    y = {
        gd.SquaredError: z + rng.normal(size=len(z)) * 10 ** rng.uniform(-6, 0),
        gd.CrossEntropy: 1.0 * (z + rng.logistic(size=len(z)) > 0),
        gd.Poisson: rng.poisson(np.exp(z)),
    }[kind]
    b, *w = sm.GLM(y, sm.add_constant(Z), FAMILIES[kind]).fit(tol=1e-12).params
    shift, unit = np.r_[10.0**offset, rng.normal(size=n - 1)], 10 ** rng.uniform(-9, 9, n)
    X, best = (Z + shift) * unit, np.r_[b - shift @ w, w / unit]
    if twin:
        X, best = np.c_[X, 2 * X[:, -1]], np.r_[best[:-1], best[-1] / 2, best[-1] / 4]
    return X, y, best


@given(st.sampled_from(list(FAMILIES)), seeds, offsets, st.sampled_from([1, 3, 6]), st.booleans())
def test_the_optimum_is_converged_and_a_point_along_the_valley_is_not(kind, seed, offset, n, twin):
    X, y, best = problem(kind, seed, offset, n, twin)
    assert offset > 4 or verdicts(kind, X, y, best) == [True] * 4  # further out, rounding hides it
    along = best.copy()
    along[:2] += 0.01 * best[1] * np.array([-X[:, 0].mean(), 1])
    assert verdicts(kind, X, y, along) == [False] * 4


@pytest.mark.parametrize("kind", FAMILIES)
@pytest.mark.parametrize("offset, twin", [(0, False), (2, True), (4, False)])
def test_the_same_holds_with_too_many_parameters_for_a_hessian(kind, offset, twin):
    X, y, best = problem(kind, 0, offset, 120, twin)
    assert verdicts(kind, X, y, best) == [True] * 4
    best[:2] += 0.01 * best[1] * np.array([-X[:, 0].mean(), 1])
    assert verdicts(kind, X, y, best) == [False] * 4


@given(st.sampled_from(SOLVERS), st.sampled_from(list(FAMILIES)), seeds, offsets, st.booleans())
def test_a_solver_says_converged_just_when_it_found_the_optimum(solver, kind, seed, offset, twin):
    X, y, best = problem(kind, seed, offset, 3, twin)
    loss = kind(X, y)
    trace = solver(loss)
    error = np.abs(loss.X1 @ (trace.theta - best)).max()
    assert error < 1e-2 if trace.converged else error > 1e-8 or offset > 4


@given(st.sampled_from(SOLVERS), seeds, st.integers(-9, 9), st.booleans())
def test_separable_data_never_converges_in_any_unit(solver, seed, power, only_a_few_rows):
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=60), np.r_[1, 1, rng.integers(2, size=58)]
    telltale = np.arange(60) < 2 if only_a_few_rows else y + rng.uniform(0, 0.9, 60)
    X = np.c_[x, telltale * 10.0**power]
    trace = solver(gd.CrossEntropy(X, y))
    assert not trace.settled and not any(verdicts(gd.CrossEntropy, X, y, trace.theta))


@given(st.sampled_from(SOLVERS), seeds, st.integers(0, 10), st.booleans())
def test_separable_data_never_converges_with_parameters_that_cancel(solver, seed, offset, twin):
    x = np.random.default_rng(seed).normal(size=60)
    X, y = np.outer(x + 10.0**offset, [1, 2] if twin else [1]), x > np.median(x)
    assert not any(verdicts(gd.CrossEntropy, X, y, solver(gd.CrossEntropy(X, y), steps=100).theta))


@pytest.mark.parametrize("column", range(6))
def test_a_saturated_weight_is_not_hidden_by_a_constant_column(column):
    rng = np.random.default_rng(0)
    X, y = np.c_[rng.normal(size=(100, 6)), np.ones(100)], np.r_[1, 1, rng.integers(2, size=98)]
    X[:, column] = (np.arange(100) < 2) + 1
    theta = gd.newton(gd.CrossEntropy(X, y), steps=40).theta
    theta[[0, column + 1]] += [-2000, 2000]
    assert not any(verdicts(gd.CrossEntropy, X, y, theta))


@pytest.mark.parametrize("n", [2, 120])
@pytest.mark.parametrize("offset", [4, 8, 10])
def test_huge_parameters_that_cancel_excuse_no_error(n, offset):
    X, y, best = problem(gd.SquaredError, 0, offset, n, twin=False)
    best[0] += 0.05
    assert not any(verdicts(gd.SquaredError, X, y, best))


@pytest.mark.parametrize("l2", [0, 0.01])
def test_a_wide_problem_converges_with_or_without_a_penalty(l2):
    rng = np.random.default_rng(0)
    loss = gd.SquaredError(rng.normal(size=(50, 2000)), rng.normal(size=50), l2=l2)
    assert gd.lbfgs(loss).converged and not gd.lbfgs(loss, steps=3).converged


@pytest.mark.parametrize("unit", [1e-20, 1e20])
def test_newton_does_not_settle_early_in_an_extreme_unit(unit):
    loss = gd.CrossEntropy([unit] * 4, [0, 1, 1, 1], intercept=False)
    trace = gd.newton(loss)
    assert trace.settled and trace.theta[0] * unit == pytest.approx(np.log(3), rel=1e-12)


@pytest.mark.parametrize(
    "value, gradient, start",
    [
        (lambda t: t[0] ** 2 - t[1] ** 2, lambda t: [2 * t[0], -2 * t[1]], [1, 0]),
        (lambda t: t[0] * t[1], lambda t: t[::-1], [0, 0]),
        (lambda t: t[0] ** 2 + t[1] ** 3, lambda t: [2 * t[0], 3 * t[1] ** 2], [1, 0]),
        (lambda t: t @ t - 1.5 * t[-1] ** 2, lambda t: np.r_[2 * t[:-1], -t[-1]], [1] * 300 + [0]),
        (lambda t: 1.0, lambda t: [0], [1]),
        (lambda t: 1e-15 * t[0], lambda t: [1e-15], [1]),
        (lambda t: t[0] ** 2 + np.exp(-t[1]), lambda t: [2 * t[0], -np.exp(-t[1])], [1, 100]),
        (lambda t: t[0] ** 2 + np.exp(-t[1]), lambda t: [2 * t[0], -np.exp(-t[1])], [1, 900]),
        (lambda t: max(-t[0], -t[0] / 1e12), lambda t: [-1 if t[0] < 0 else -1e-12], [0]),
    ],
    ids=[
        "saddle",
        "twisted",
        "inflection",
        "wide-saddle",
        "constant",
        "ramp",
        "tail",
        "underflow",
        "kink",
    ],
)
def test_a_vanishing_gradient_is_not_enough(value, gradient, start):
    trace = gd.gradient_descent(Formula(value, gradient), start=start)
    assert np.abs(gradient(trace.theta)).max() < 1e-11 and not trace.converged


def by_differences(value):
    return lambda t: [(value(t + h) - value(t - h)) / 2e-6 for h in 1e-6 * np.eye(len(t))]


def bowl(t):
    return 1 + (t[0] - 1.1) ** 2 + (t[0] - t[1]) ** 2


@pytest.mark.parametrize(
    "value, gradient, start, best",
    [
        (lambda t: t @ t, lambda t: 2 * t, [1, 2], [0, 0]),
        (lambda t: t @ t, lambda t: 2 * t, [0, 0], [0, 0]),
        (lambda t: (t[0] - 1) ** 2, lambda t: [2 * t[0] - 2, 0], [0, 5], [1, 5]),
        (lambda t: 1e9 + (t[0] - 1) ** 2, lambda t: 2 * t - 2, [0], [1]),
        (lambda t: 3 * t[0] ** 4 - 4 * t[0] ** 3, lambda t: 12 * t**2 * (t - 1), [0.5], [1]),
        (lambda t: t[0] - math.log(t[0]), lambda t: 1 - 1 / t, [1.01], [1]),
        (bowl, by_differences(bowl), [0, 0], [1.1, 1.1]),
    ],
    ids=[
        "origin",
        "unmoved",
        "unused",
        "constant",
        "quartic",
        "logarithm",
        "differences",
    ],
)
def test_a_learners_own_formula_converges_at_its_minimum(value, gradient, start, best):
    trace = gd.gradient_descent(Formula(value, gradient), 0.05, 1000, start=start)
    assert trace.converged and trace.theta == pytest.approx(best, abs=1e-8)


def test_a_wrong_gradient_does_not_converge_where_it_vanishes():
    trace = gd.gradient_descent(
        Formula(lambda t: 1 + (t[0] - 1) ** 2, lambda t: 2 * t - 3), start=[0]
    )
    assert trace.theta == pytest.approx([1.5]) and not trace.converged


def test_a_distant_start_or_a_huge_bias_excuses_no_error():
    parabola = Formula(lambda t: (t[0] - 1) ** 2, lambda t: 2 * t - 2)
    trace = gd.gradient_descent(parabola, 0.25, 20, start=[1e6])
    assert trace.theta[0] == pytest.approx(1.95, abs=0.01) and not trace.converged
    x = np.linspace(-1, 1, 50)
    assert not any(verdicts(gd.SquaredError, x, 1e7 + 2 * x, np.array([1e7, 1.9])))


@given(st.sampled_from([gd.gradient_descent, gd.bfgs, gd.lbfgs]), seeds, st.integers(1, 3))
def test_absolute_error_is_never_converged_above_its_minimum(solver, seed, n):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(15, n)), rng.normal(size=15)
    loss = Formula(lambda t: np.abs(X @ t - y).sum(), lambda t: np.sign(X @ t - y) @ X)
    lowest = linprog(
        [0] * n + [1] * 30,
        A_eq=np.c_[X, np.eye(15), -np.eye(15)],
        b_eq=y,
        bounds=[(None, None)] * n + [(0, None)] * 30,
    ).fun
    trace = solver(loss, start=np.ones(n))
    assert not trace.converged or trace.ends[1] == pytest.approx(lowest, rel=1e-6)


@pytest.mark.parametrize("solver", [gd.parallel_descent, gd.delayed_descent])
@pytest.mark.parametrize("wrap", [lambda shard: shard, Own])
def test_sharded_runs_are_judged_on_all_the_data(solver, wrap):
    x = np.linspace(1900, 2000, 20)

    def shards(column):
        return [wrap(gd.SquaredError(column[k::2], x[k::2] / 2 - 550)) for k in (0, 1)]

    assert not solver(shards(x), 1e-7).converged
    assert solver(shards(gd.standardise(x)), 0.1).converged


def test_a_cluster_run_has_its_verdict_and_warns_at_the_callers_line():
    x = np.linspace(1900, 2000, 20)

    def loaders(column):
        return [partial(gd.SquaredError, column[k::2], x[k::2] / 2 - 550) for k in (0, 1)]

    with gd.local_cluster(1) as client:
        stuck = gd.cluster_descent(client, loaders(x), 2.6e-7, 20)
        there = gd.cluster_descent(client, loaders(gd.standardise(x)), 0.9, 20)
        with pytest.warns(gd.DivergenceWarning, match="smaller learning rate") as caught:
            gd.cluster_descent(client, loaders(x), 1.0, 20)
    assert not stuck.converged and there.converged
    assert [w.filename for w in caught if w.category is gd.DivergenceWarning] == [__file__]


@pytest.mark.parametrize("rate, converged", [(1e-6, False), (5e-3, True)])
def test_a_wide_trace_is_shown_with_few_looks_and_no_matrix(rate, converged):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30, 5000)), rng.normal(size=30)
    own, trips = Own(gd.SquaredError(X, y)), []
    halves = sharded([gd.SquaredError(X[k::2], y[k::2]) for k in (0, 1)], trips)
    traces = [gd.gradient_descent(loss, rate, 50) for loss in (own, own.loss)]
    traces.append(averaged_rounds(halves, rate, 50, 1, None, None, 0))
    own.calls, trips[:] = 0, []
    tracemalloc.start()
    shown = [repr(trace) for trace in traces]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [text.startswith("<Trace: converged") for text in shown] == [converged] * 3
    assert own.calls < 200 and len(trips) < 50 and peak < 10e6  # a Hessian is 200e6 bytes
