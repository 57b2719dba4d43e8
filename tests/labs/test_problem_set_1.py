"""Problem set 1: its answers, figures and numbers, each worked out another way."""

import re
from itertools import combinations

import numpy as np
import pytest
import statsmodels.api as sm
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.contour import ContourSet
from scipy.linalg import hadamard
from scipy.optimize import approx_fprime, minimize, minimize_scalar
from scipy.special import huber
from scipy.stats import random_correlation
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.preprocessing import StandardScaler

import gdlib as gd
from gdlib.labs import problem_set_1 as lab
from gdlib.labs.problem_set_1.exercises import (
    BUGS,
    EXERCISES,
    faulty_path,
    huber_gradient,
    mended_loop,
    price_houses,
    trusted_gradient,
)
from gdlib.labs.problem_set_1.figures import AREAS, ENDS, HEIGHTS, PRICES, THRESHOLDS, WILD
from tests.labs.notebooks import left_by_open_cells, prose
from tools.catalogue import ROOT, cells

RIGHT_OPTIONS = {"threshold_too_small": "many more epochs"}

NOTEBOOK = ROOT / "notebooks" / "problem_set_1.ipynb"
seeds = given(st.integers(0, 10**6))
quickly = settings(max_examples=15, derandomize=True, deadline=None)


def close(got, wanted, within=1e-6):
    np.testing.assert_allclose(got, wanted, atol=within, rtol=0)


def answer(name):
    return sympy.sympify(gd.exercise(name).reference)


def random_case(seed):
    rng = np.random.default_rng(seed)
    return rng, rng.normal(size=3), sm.add_constant(rng.normal(1, 1, (9, 2))), rng.normal(0, 3, 9)


def huber_line(price, k):
    y = np.r_[PRICES[:WILD], price, PRICES[WILD + 1 :]]
    options = {"xatol": 1e-7, "fatol": 1e-7, "maxiter": 2000}
    return minimize(
        lambda t: huber(k, t[0] + t[1] * AREAS - y).sum(),
        [100, 2],
        method="Nelder-Mead",
        options=options,
    ).x


def line_called(still, name):
    return [line for axes in still.figure.axes for line in axes.lines if line.get_gid() == name]


def words_under(still):
    return " ".join(still.figure.get_supxlabel().split())


def spoiled_file():
    names = left_by_open_cells(NOTEBOOK)
    return [names[name] for name in ["X_train", "y_train", "X_kept", "y_kept"]]


def shuffles(m, epochs):
    rng = np.random.default_rng(0)
    return np.array([rng.permutation(m) for _ in range(epochs)])


def test_twelve_problems_are_worth_thirty_points():
    assert (len(EXERCISES), sum(task.points for task in EXERCISES)) == (12, 30)


def test_the_step_by_hand_is_a_plain_step_on_copies_of_the_records():
    def step(copies):
        loss = gd.SquaredError(np.repeat([1, 2, 3], copies), np.repeat([3, 5, 12], copies))
        return gd.gradient_descent(loss, 0.1, 1, start=[1, 1]).theta

    close(step([5, 4, 1]), [1.21, float(answer("step_with_trust"))])
    close(step(1)[1], 1.97, 0.005)
    assert np.average([2, 10], weights=[3, 1]) == 4


@quickly
@seeds
def test_both_gradients_match_finite_differences(seed):
    rng, theta, X1, y = random_case(seed)
    c, k = rng.uniform(0.1, 5, 9), rng.uniform(0.2, 4)
    weighted = approx_fprime(theta, lambda t: np.average((X1 @ t - y) ** 2 / 2, weights=c))
    close(trusted_gradient(theta, X1, y, c), weighted, 1e-4)
    close(trusted_gradient(sm.WLS(y, X1, c).fit().params, X1, y, 2 * c), 0)
    robust = approx_fprime(theta, lambda t: huber(k, X1 @ t - y).mean())
    close(huber_gradient(theta, X1, y, k), robust, 1e-4)


def test_the_slope_of_a_wild_record():
    b, w, x, y, k = sympy.symbols("b w x y k", real=True)
    slope = sympy.diff(k * abs(b + w * x - y) - k**2 / 2, w).subs(y, b + w * x + 7)
    assert str(slope) == str(answer("slope_of_a_wild_record"))
    close(huber(2, [1, 6, -6]), [0.5, 10, 10])


def test_where_huber_rests():
    prices = np.array([300, 320, 340, 360, 3500])
    best = minimize_scalar(lambda b: huber(60, b - prices).mean(), bounds=(0, 1000)).x
    close(best, float(answer("where_huber_rests")), 1e-3)
    close([prices.mean(), prices[:4].mean()], [964, 330])
    close(330 - huber_gradient(np.array([330]), np.ones((5, 1)), prices, 60), 342)


def test_one_wild_area_tips_hubers_line():
    areas = np.r_[AREAS[:WILD], 10 * AREAS[WILD], AREAS[WILD + 1 :]]
    tipped = minimize(lambda t: huber(100, t[0] + t[1] * areas - PRICES).sum(), [100, 2]).x
    assert tipped[1] < 0.1 * huber_line(340, 100)[1]


def two_areas():
    """Part C's file: standardised columns with the correlation 0.9, and the best weights (3, −1)."""
    u, v = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    X = np.column_stack([u, 0.9 * u + np.sqrt(0.19) * v])
    return X, X @ [3, -1]


def curvatures(s):
    return np.linalg.eigvalsh(gd.SquaredError(*two_areas(), l2=s).hessian(np.zeros(3)))


def test_the_tables_of_part_c():
    plain, penalised = (gd.SquaredError(*two_areas(), l2=s) for s in (0, 0.2))
    best, sensible = np.array([[0.0, 3, -1], [0, 1, 1]])
    close([plain(best), plain(sensible), penalised(best), penalised(sensible)], [0, 0.4, 1, 0.6])
    close(plain.hessian(best), [[1, 0, 0], [0, 1, 0.9], [0, 0.9, 1]])
    for walk, curvature in [([0, 1, 1], 1.9), ([0, 1, -1], 0.1), ([1, 0, 0], 1)]:
        close(plain.gradient(best + walk), curvature * np.array(walk))
    close(2 / curvatures(0.6)[-1], 0.8)


def test_the_valley_is_a_map_of_the_same_file():
    loss, [axes] = gd.SquaredError(*two_areas()), lab.long_valley().figure.axes
    [rims] = [x for x in axes.collections if isinstance(x, ContourSet) and not x.filled]
    for rim, height in zip(rims.get_paths(), HEIGHTS, strict=True):
        close([loss(np.r_[0, w]) for w in rim.vertices], height, 0.01)


def test_the_limit_with_a_penalty():
    close(curvatures(0), [0.1, 1, 1.9])
    for s in [0, 0.3, 1.5, 20]:
        close(2 / curvatures(s)[-1], float(answer("limit_with_a_penalty").subs("s", s)))


def test_the_roundest_bowl():
    correlations = random_correlation.rvs([2.7, 0.22, 0.08], random_state=0, tol=1e-9)
    X = hadamard(4)[:, 1:] @ np.linalg.cholesky(correlations).T
    close(gd.standardise(X), X)

    def kappa(s):
        return np.linalg.cond(gd.SquaredError(X, np.arange(4), l2=s).hessian(np.zeros(4)))

    best = minimize_scalar(kappa, bounds=(0, 50))
    close([best.x, best.fun], [float(answer("roundest_bowl")), 3.62], 1e-3)
    assert gd.exercise("roundest_bowl").reference not in prose(NOTEBOOK)
    first_file = minimize_scalar(lambda s: curvatures(s)[-1] / curvatures(s)[0], bounds=(0, 5))
    close(first_file.x, 0.9, 1e-3)


def test_wild_record():
    figure = lab.wild_record()
    for price, k, predictions in [
        (340, 100, (525, 525)),
        (1600, 100, (615, 535)),
        (3400, 100, (744, 535)),
        (3400, 3200, (744, 744)),
    ]:
        figure.set(price=price, k=k)
        for name, threshold, predicted in zip(["squared error", "Huber"], [1e9, k], predictions):
            b, w = huber_line(price, threshold)
            close(figure[f"{name} line"].get_ydata(), b + w * ENDS, 0.01)
            close(figure[f"{name} now"].get_xydata(), [[price, b + 200 * w]], 0.01)
            close(np.interp(price, *figure[name].get_data()), predicted, 0.5)
            assert f"predicts {predicted}" in figure.caption
        assert ("the same" in figure.caption) == (predictions[0] == predictions[1])


def test_penalised_bowl():
    figure, (X, y) = lab.penalised_bowl(), two_areas()
    for s, said in [(0, "ends 0.81"), (0.2, "ends 0.02"), (0.6, "them."), (0.65, "growing.")]:
        figure.set(s=s)
        best = Ridge(alpha=4 * s).fit(X, y).coef_
        path = gd.gradient_descent(gd.SquaredError(X, y, l2=s), 0.8, 15).path[:, 1:]
        close(figure["best"].get_xydata(), [best])
        close(figure["path"].get_xydata(), path)
        close(figure["distance"].get_ydata(), np.linalg.norm(path - best, axis=1))
        assert said in figure.caption and ("growing" in figure.caption) == (s > 0.6)
        assert (best > 0).all() == (s > 0)


def colleagues_loop(mended):
    """The notebook's own faulty loop, with the bugs of these runs mended in its text."""
    source = next(cell.source for cell in cells(NOTEBOOK) if cell.id == "colleagues-loop")
    loop, start = "    for order in orders:\n", "theta = np.zeros(X1.shape[1])\n"
    mends = {
        1: ("y[first : first + batch_size]", "y[rows]"),
        2: ("gradient + ", ""),
        3: (f"{loop}        {start}", f"    {start}{loop}"),
    }
    for run in mended:
        source = source.replace(*mends[run])
    names = {"np": np}
    exec(source, names)
    return names["colleagues_loop"]


@pytest.mark.parametrize("mended", [x for n in range(4) for x in combinations(BUGS, n)], ids=str)
def test_the_checker_counts_the_bugs_that_are_left(mended):
    verdict = gd.exercise("mended_loop").judge(colleagues_loop(mended))
    assert verdict.passed == (len(mended) == 3)
    assert verdict.message.startswith(["All three", "Two", "One", "Right"][len(mended)])


def test_no_later_reply_matches_a_bug_to_its_run():
    for name in ["mended_loop", "price_houses"]:
        assert not re.search(r"[Rr]un \d", " ".join(gd.exercise(name).mistakes.values()))


def test_each_run_shown_is_the_notebooks_loop_with_one_bug():
    houses, figure = gd.load_houses(), lab.three_runs()
    loss = gd.SquaredError(gd.standardise(houses["area"]), houses["price"])
    shown = {run: [x.get_ydata() for x in line_called(figure, f"run {run}")] for run in BUGS}
    for run, (losses, weights) in shown.items():
        theta = colleagues_loop(set(BUGS) - {run})(loss.X1, loss.y, 0.08, shuffles(1081, 3), 32)
        close([losses[-1], weights[-1]], [loss(theta) / 1000, theta[1]])
    assert np.abs(shown[1][1]).max() < 50
    assert np.ptp(shown[2][1][-34:]) > 400
    assert list(np.flatnonzero(np.diff(shown[3][0]) > 50)) == [34, 68]


@quickly
@seeds
def test_the_loops_match_scikit_learn_at_a_batch_size_of_one(seed):
    rng, _, X1, y = random_case(seed)
    orders, new = shuffles(9, 2), rng.normal(size=(4, 2))
    rows, scaler = orders.ravel(), StandardScaler().fit(X1[:, 1:])
    plain = {"penalty": None, "learning_rate": "constant", "eta0": 0.05, "shuffle": False}
    model = SGDRegressor(**plain).partial_fit(X1[rows, 1:], y[rows])
    close(mended_loop(X1, y, 0.05, orders, 1), np.r_[model.intercept_, model.coef_])
    model = SGDRegressor(loss="huber", epsilon=1.5, **plain)
    model.partial_fit(scaler.transform(X1[rows, 1:]), y[rows])
    close(
        price_houses(X1[:, 1:], y, new, 1.5, 0.05, orders, 1), model.predict(scaler.transform(new))
    )


def test_the_numbers_at_the_end():
    X, y, X_kept, y_kept = spoiled_file()
    true = np.r_[y[:40] / 10, y[40:]]
    assert (len(y), len(y_kept)) == (800, 281)
    close(np.sort(np.r_[true, y_kept]), np.sort(gd.load_houses()["price"]))
    [ours] = line_called(lab.kept_back_test(None, X, y, X_kept, y_kept), "ours")
    misses = dict(zip(THRESHOLDS, ours.get_ydata()))
    spoiled, clean = (
        np.abs(LinearRegression().fit(X, prices).predict(X_kept) - y_kept).mean()
        for prices in (y, true)
    )
    assert min(misses, key=misses.get) == 100 and misses[3] > spoiled
    scaler = StandardScaler().fit(X)

    def penalised(s):
        model = Ridge(alpha=800 * s).fit(scaler.transform(X), y)
        return np.abs(model.predict(scaler.transform(X_kept)) - y_kept).mean()

    assert min(map(penalised, np.geomspace(1e-3, 1e3, 40))) > 0.99 * penalised(0.3)
    robust = np.abs(price_houses(X, true, X_kept, 100, 0.1, shuffles(800, 10), 32) - y_kept).mean()
    for miss in (spoiled, penalised(0.3), misses[100], clean, robust):
        assert f"{miss:.0f},000 dollars" in prose(NOTEBOOK)


@pytest.mark.parametrize("seed", range(1, 9))
def test_the_ending_holds_for_other_shuffles(seed):
    table, prices = left_by_open_cells(NOTEBOOK)["table"], gd.load_houses()["price"]
    train, kept = np.split(np.random.default_rng(seed).permutation(1081), [800])
    y = prices[train] * np.where(np.arange(800) < 40, 10, 1)
    robust = price_houses(table[train], y, table[kept], 100, 0.1, shuffles(800, 10), 32)
    for clean in [
        LinearRegression().fit(table[train], prices[train]).predict(table[kept]),
        price_houses(table[train], prices[train], table[kept], 100, 0.1, shuffles(800, 10), 32),
    ]:
        assert np.abs(robust - prices[kept]).mean() < 1.03 * np.abs(clean - prices[kept]).mean()


def test_only_more_steps_rescue_a_tiny_threshold():
    X, y, X_kept, y_kept = spoiled_file()

    def miss(prices=y, rate=0.1, epochs=10, size=32):
        predictions = price_houses(X, prices, X_kept, 3, rate, shuffles(800, epochs), size)
        return np.abs(predictions - y_kept).mean()

    assert min(miss(rate=0.03), miss(size=64)) > miss() == miss(prices=np.r_[y[:40] / 10, y[40:]])
    assert max(miss(epochs=300), miss(rate=3)) < 175
    path = faulty_path(set(), sm.add_constant(gd.standardise(X)), y, 0.1, shuffles(800, 10), 32, 3)
    assert len(path) == 251 and np.median(y_kept) > 400
    close(path[-1], [75, 0, 0, 0, 0], 0.5)


def trusted_by_loop(theta, X1, y, c):
    total = np.zeros(len(theta))
    for row, price, trust in zip(X1, y, c):
        total += trust * (row @ theta - price) * row
    return total / sum(c)


def huber_by_loop(theta, X1, y, k):
    total = np.zeros(len(theta))
    for i in range(len(y)):
        r = X1[i] @ theta - y[i]
        if r > k:
            r = k
        elif r < -k:
            r = -k
        for j in range(len(theta)):
            total[j] += r * X1[i, j] / len(y)
    return total


def huber_by_where(theta, X1, y, k):
    r = X1 @ theta - y
    return np.where(np.abs(r) < k, r, k * np.sign(r)) @ X1 / len(y)


def loop_on_shuffled_copies(X1, y, learning_rate, orders, batch_size):
    theta = np.zeros(len(X1[0]))
    for order in orders:
        rows, prices = X1[order], y[order]
        while len(prices):
            batch = rows[:batch_size]
            theta -= learning_rate * (batch.T * (batch @ theta - prices[:batch_size])).mean(axis=1)
            rows, prices = rows[batch_size:], prices[batch_size:]
    return theta


def pricing_in_plain_units(X, y, X_new, k, learning_rate, orders, batch_size):
    X1, theta = np.c_[np.ones(len(y)), gd.standardise(X)], np.zeros(X.shape[1] + 1)
    for order in orders:
        for rows in np.split(order, range(batch_size, len(y), batch_size)):
            theta -= learning_rate * huber_by_loop(theta, X1[rows], y[rows], k)
    w = theta[1:] / X.std(axis=0)
    return [theta[0] + (house - X.mean(axis=0)) @ w for house in X_new]


@pytest.mark.parametrize(
    "name, attempt",
    [
        ("trusted_gradient", trusted_by_loop),
        ("trusted_gradient", lambda t, X1, y, c: np.average(X1.T * (X1 @ t - y), 1, c)),
        ("trusted_gradient", lambda t, X1, y, c: X1.T @ np.diag(c / c.sum()) @ (X1 @ t - y)),
        ("huber_gradient", huber_by_loop),
        ("huber_gradient", huber_by_where),
        ("mended_loop", loop_on_shuffled_copies),
        ("price_houses", pricing_in_plain_units),
        *(("step_with_trust", x) for x in ["w = 1.45", "1,45", "29/20", "1 + 0.1*4.5"]),
        *(("slope_of_a_wild_record", x) for x in ["-kx", "−xk", "x*(-k)", "-k·x", "-k|x|"]),
        *(("where_huber_rests", x) for x in ["b = 345", "1380/4"]),
        *(("limit_with_a_penalty", x) for x in ["2/(s+1.9)", "α = 2/(1.9+s)", "20/(19 + 10s)"]),
        *(("roundest_bowl", x) for x in ["s = 0.92", "0,92", "1 - 0.08", "23/25"]),
    ],
)
def test_other_right_answers_pass(name, attempt):
    verdict = gd.exercise(name).judge(attempt)
    assert verdict.passed, verdict


def test_a_batch_that_is_averaged_twice_is_named():
    def twice(X, y, X_new, k, learning_rate, orders, batch_size):
        X1, theta = sm.add_constant(gd.standardise(X)), np.zeros(X.shape[1] + 1)
        for order in orders:
            for rows in np.split(order, range(batch_size, len(y), batch_size)):
                theta -= learning_rate * huber_gradient(theta, X1[rows], y[rows], k) / len(rows)
        return theta[0] + StandardScaler().fit(X).transform(X_new) @ theta[1:]

    assert "rows twice" in gd.exercise("price_houses").judge(twice).message


def test_the_thresholds_are_written_in_full():
    [axes] = lab.kept_back_test(None, *spoiled_file()).figure.axes
    assert [int(x.get_text().replace(",", "")) for x in axes.get_xticklabels()] == THRESHOLDS


def endless(*_):
    while True:
        pass


@pytest.mark.parametrize(
    "attempt, said",
    [
        (None, "Answer problem 4"),
        (huber_by_loop, "your line is on the best line"),
        (lambda t, X1, y, k: X1.T @ (X1 @ t - y) / len(y), "is not on"),
        (lambda t, X1, y, k: 1e200 * (t + 1), "is not on"),
        (lambda t, X1, y, k: np.array([k, 0]), "Outside the picture: step 3, step 6"),
        (lambda *_: 1, "must return 2 numbers"),
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (endless, "took too long"),
    ],
)
def test_the_descent_figure_says_how_the_learners_gradient_did(attempt, said):
    assert said in words_under(lab.your_huber_descent(attempt))


@pytest.mark.parametrize(
    "attempt, said",
    [
        (None, "Answer problem 11"),
        (price_houses, "match ours. Your lowest mean miss is 170, at k = 100"),
        (lambda X, y, new, *_: np.full(len(new), 1e6), "differ from ours"),
        (lambda X, y, new, *_: np.full(len(new), np.nan), "one ordinary number"),
        (lambda *_: np.zeros(5), "one ordinary number"),
        (lambda *_: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_the_last_figure_says_how_the_learners_pricing_did(attempt, said):
    assert said in words_under(lab.kept_back_test(attempt, *spoiled_file()))
