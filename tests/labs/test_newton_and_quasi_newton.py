"""Lesson 10: its figures and numbers recomputed, its open code tried, and the answers to its choices."""

import ast
from collections import Counter
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import BFGS, brentq
from scipy.special import expit
from scipy.stats import zscore
from statsmodels.api import Logit

import gdlib as gd
from gdlib.labs import newton_and_quasi_newton as lab
from gdlib.labs.newton_and_quasi_newton.exercises import guess_from_a_path
from gdlib.live.controls import stops
from gdlib.live.labels import Label
from gdlib.solvers.line_search import evaluate, line_search
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, PENGUINS, close
from tools.catalogue import LESSONS, cells

RIGHT_OPTIONS = {
    "convex_is_enough": "curvature 0.001",
    "which_step_sets_off_uphill": "(-1, -5)",
    "guess_that_fits_the_step": "(4, 1)",
    "pair_that_bfgs_skips": "(1, -3)",
    "pick_a_solver": f"needs {2 * 10 * 50_000 * 8 // 10**6} MB",
}
REVERSED = "reversed"
BOWL = np.array([[6, 4], [4, 6]])
FEATURES = PENGUINS[["bill_depth", "body_mass"]].to_numpy()
SEX = (PENGUINS.sex == "male").to_numpy() * 1.0
quick = settings(max_examples=30, derandomize=True, deadline=None)


def three_measures(peer):
    """The loss, its gradient and its Hessian, from a statsmodels model."""
    m = len(peer.endog)
    return lambda t: (-peer.loglike(t) / m, -peer.score(t) / m, -peer.hessian(t) / m)


def birds(w):
    return [np.ravel(x)[0] for x in three_measures(Logit(MALE, MASS - 3.7))([w])]


def both_ways(w):
    return np.log(2 * np.cosh(w / 2)), np.tanh(w / 2) / 2, expit(w) * expit(-w)


@cache
def hump():
    b = sympy.Symbol("b")
    samples = zip([-10, -6, 1, 1.5, 2, 2.5, 7, 8, 9, 10], [0, 1, 0, 0, 0, 0, 1, 1, 1, 1])
    J = sum((1 / (1 + sympy.exp(-b - x)) - y) ** 2 for x, y in samples) / 20
    return sympy.lambdify(b, [J, J.diff(b), J.diff(b, 2)])


def shows_the_parabola(figure, at, height, slope, curvature):
    """Check both panels, and return where the parabola's slope is zero."""
    x, y = figure["parabola"].get_data()
    close(y, height + slope * (x - at) + curvature * (x - at) ** 2 / 2)
    close(figure["line"].get_ydata(), slope + curvature * (x - at))
    end = at - slope / curvature
    close(figure["aim"].get_xydata(), [[end, height - slope**2 / curvature / 2]])
    close(figure["zero"].get_xydata(), [[end, 0]])
    close(figure["now"].get_xydata(), [[at, height]])
    close(figure["slope now"].get_xydata(), [[at, slope]])
    return end


def takes_whole_steps(figure, measures, starts):
    for start in starts:
        at = start
        for step in range(3):
            at = shows_the_parabola(figure.set(start=start, step=step), at, *measures(at))


def ends(figure, **values):
    """For each start on the slider, where the run ends and what the caption then says."""
    for start in stops(figure.controls["start"]):
        figure.set(start=start, step=figure.controls["step"].max, **values)
        yield start, figure["now"].get_xdata()[0], figure.caption


def test_touch_and_jump():
    figure = lab.touch_and_jump()
    assert "slope is −0.169, and the curvature is 0.0522" in figure.caption
    takes_whole_steps(figure, birds, [12, 0])
    assert "6.97 → 7.65 → 7.73" in figure.set(step=5).caption
    assert "arrived" in figure.caption


def test_every_start_of_the_first_figure_arrives():
    best = brentq(lambda w: birds(w)[1], 0, 12)
    for _, end, caption in ends(lab.touch_and_jump()):
        assert abs(end - best) < 0.005 and "arrived at a bottom" in caption


def test_a_played_step_jumps_before_it_matches_the_next_parabola():
    figure = lab.touch_and_jump()
    now, aim, (_, slope, curvature) = figure["now"], figure["aim"], birds(0)
    figure.frame([0, 0.25])
    close([now.get_xdata()[0], aim.get_xdata()[0]], np.array([-0.5, -1]) * slope / curvature)
    figure.frame([0, 0.8])
    close([now.get_xdata()[0], aim.get_xdata()[0]], [3.23, 5.35], atol=0.005)


def test_the_digits_double():
    left, right = lab.doubling_digits().figure.axes
    counts = [text.get_text() for text in left.texts if text.get_ha() == "right"]
    assert counts == ["0", "0", "0", "1", "2", "5", "11", "all"]
    newton, at_120, at_245 = (line.get_ydata() for line in right.lines)
    factors = newton[3:6] / newton[2:5]
    close(newton[2:6] / [1.39, 0.274, 0.0112, 0.000019], 1, atol=0.005)
    close(factors / [0.197, 0.041, 0.0017], 1, atol=0.005)
    close(factors / newton[2:5], 0.15, atol=0.01)
    close(1 - np.array([120, 245]) * birds(7.730275)[2], [0.5, 0], atol=0.011)
    assert 0.5 < at_120[-1] / at_120[-2] < 0.55 and (at_245[1:] < newton[1:]).all()


def test_from_zero_the_perfect_rate_loses_to_newtons_method():
    best, descent, newton = brentq(lambda w: birds(w)[1], 0, 12), [0], [0]
    for _ in range(16):
        descent.append(descent[-1] - 245 * birds(descent[-1])[1])
        newton.append(newton[-1] - np.divide(*birds(newton[-1])[1:]))
    far = np.abs(np.subtract([descent, newton], best)) > 1e-6
    assert round(descent[1]) == 41 and [np.flatnonzero(row)[-1] + 1 for row in far] == [13, 6]


def test_local_parabola():
    figure = lab.local_parabola()
    takes_whole_steps(figure, both_ways, [-1, 1.5, 2.3])
    assert "3 → −7.02 → 551" in figure.set(start=3).caption
    close(figure["visited"].get_xdata(), [3, 3 - np.sinh(3)])
    w, used = figure.set(step=1)["used parabola"].get_data()
    height, slope, curvature = both_ways(3)
    close(used, height + slope * (w - 3) + curvature * (w - 3) ** 2 / 2)
    assert figure["used parabola"].get_visible()
    assert not figure.set(step=0)["used parabola"].get_visible()
    assert "3 → −2.01\nThat step was cut to 1/2" in figure.set(rule="line search", step=1).caption
    close([expit(3), *both_ways(3)[1:]], [0.9526, 0.4526, 0.0452], atol=5e-5)


def test_every_runaway_is_called_one_and_the_line_search_mends_it():
    figure = lab.local_parabola()
    for start, end, caption in ends(figure):
        assert ("runaway" in caption) == (abs(start) > 2.15) == (abs(end) > 0.01)
        assert ("runaway" in figure.set(step=1).caption) == (abs(start) > 2.15)
    assert all(abs(end) < 0.01 for _, end, _ in ends(figure, rule="line search"))


def test_halving():
    figure = lab.halving()
    for start, needed in [(2, 0), (3, 1), (4, 2), (5, 3)]:
        tries = start - np.sinh(start) / 2 ** np.arange(needed + 1)
        points = np.column_stack([tries, both_ways(tries)[0]])
        assert (points[:-1, 1] > both_ways(start)[0]).all() and abs(tries[-1]) < start
        figure.set(start=start, halvings=3)
        close(figure["refused"].get_xydata(), points[:-1])
        close(figure["taken"].get_xydata(), points[-1:])
        close(figure["try"].get_xdata(), [start, tries[-1]])
    assert "too high" in figure.set(halvings=2).caption and not len(figure["taken"].get_xdata())


def test_upside_down():
    figure = lab.upside_down()
    assert figure.caption.endswith("0.042, and the curvature is −0.0195.")
    takes_whole_steps(figure, hump(), [-3, 5, 0])
    assert "raised the loss." in figure.set(step=1).caption and "points uphill" in figure.caption
    assert "2.94\n" in figure.set(step=6).caption and "the top of a hump" in figure.caption
    assert "stuck" in figure.set(rule="line search").caption
    assert "was reversed" in figure.set(rule=REVERSED, step=1).caption
    assert "−4.84\n" in figure.set(step=6).caption and "7.99\n" in figure.set(start=4).caption


def test_on_the_hump_only_reversed_steps_always_reach_a_bottom():
    figure = lab.upside_down()
    for _, end, caption in ends(figure):
        assert ("runaway" in caption) == (not -14 <= end <= 16)
    for _, end, _ in ends(figure, rule=REVERSED):
        assert min(abs(end + 4.84), abs(end - 7.99)) < 0.02
    uphill = [c for start, _, c in ends(figure, rule="line search") if hump()(start)[2] < 0]
    assert uphill and all("stuck" in caption for caption in uphill)


def test_two_slopes():
    figure = lab.two_slopes()
    for start in (12, 4):
        before, at = start - 4, start
        for step in range(4):
            (height, slope, _), old = birds(at), birds(before)[1]
            close(figure.set(start=start, step=step)["before"].get_xydata(), [[before, old]])
            guess = (slope - old) / (at - before)
            before, at = at, shows_the_parabola(figure, at, height, slope, guess)
    close([birds(4)[1], (birds(4)[1] - birds(0)[1]) / 4], [-0.031, 0.0345], atol=2.5e-4)
    assert "arrived" not in figure.set(step=5).caption
    assert "arrived" in lab.touch_and_jump().set(start=4, step=4).caption
    assert all("arrived at a bottom" in caption for *_, caption in ends(figure))


def test_matching_bowl():
    figure, measures = lab.matching_bowl(), three_measures(Logit(MALE, ref.with_ones(MASS - 3)))
    for start in ([0, 0], [-4, 8]):
        here = np.array(start)
        for step in range(3):
            height, g, H = measures(here)
            figure.set(b=start[0], w=start[1], step=step)
            for points, level in [(figure["oval"].get_xydata(), height), (figure["band 3"].xy, 1)]:
                s = points - here
                close(height + s @ g + ((s @ H) * s).sum(axis=1) / 2, level)
            way = np.diff(figure["downhill"].get_xydata(), axis=0)[0]
            is_far = np.hypot(*np.linalg.solve(H, g)) > 0.3
            assert figure["downhill"].get_visible() == is_far
            if is_far:
                close(way / np.hypot(*way), -g / np.hypot(*g))
            close(figure["path"].get_xydata()[-1], here)
            here = here - np.linalg.solve(H, g)
            close(figure["aim"].get_xydata(), [here])
    assert "raised the loss: a runaway" in figure.set(b=2, w=6).caption


def test_who_counts():
    figure, X1, theta = lab.who_counts(), ref.with_ones(*FEATURES.T), np.zeros(3)
    assert len(figure.set(step=0)["males 7"].get_xdata()) == SEX.sum()
    for step in range(1, 7):
        _, g, H = three_measures(Logit(SEX, X1))(theta)
        theta = theta - np.linalg.solve(H, g)
        z = X1[SEX == 1] @ theta
        c = expit(z) * expit(-z)
        close(figure.set(step=step)["males"].get_xydata(), np.column_stack([z, c]))
        close(figure["males 0"].get_xydata(), FEATURES[SEX == 1][c < 0.25 / 14])
        close(ref.with_ones(*figure["boundary"].get_data()) @ theta, 0)


def corrected_by_scipy(steps):
    peer = BFGS(init_scale=1.0, min_curvature=0)
    peer.initialize(2, "hess")
    for s in steps:
        peer.update(s, BOWL @ s)
    return peer.get_matrix()


def test_learning_the_bowl():
    figure = lab.learning_the_bowl()
    close(figure.set(step=1)["path"].get_xydata(), [[-2.4, 1.6], [-0.4, 1.6]])
    assert (
        "the rows (6, 4) and (4, 3.67). The true Hessian has (6, 4) and (4, 6)." in figure.caption
    )
    oval = figure.set(step=2)["guess"].get_xydata()
    close(np.sqrt(((oval @ BOWL) * oval).sum(axis=1) / 2), 1, atol=0.04)
    assert np.hypot(*figure.set(step=3)["now"].get_xydata()[0]) < 0.05
    for b, w in [(-2.4, 1.6), (3, 0.4), (-1, -2.6)]:
        for step in (1, 2, 3):
            path = figure.set(b=b, w=w, step=step)["path"].get_xydata()
            steps = np.diff(path, axis=0)
            guess, oval = corrected_by_scipy(steps), figure["guess"].get_xydata()
            close(((oval @ guess) * oval).sum(axis=1), 2)
            one, other = figure["touches"].get_xydata()
            for touch in (one, other):
                close([touch @ guess @ touch, touch @ BOWL @ touch], 2)
            shares = steps[-1] / np.linalg.solve(corrected_by_scipy(steps[:-1]), -BOWL @ path[-2])
            close(np.log2(shares[0]), np.round(np.log2(shares[0])))
    assert "Step 0" in figure.set(b=0, w=0).caption


def test_matrix_or_pairs():
    (axes,) = lab.matrix_or_pairs().figure.axes
    squares = Counter()
    for mesh in axes.collections:
        squares[mesh.get_gid()] += len(mesh.get_paths())
    assert squares == {"matrix": 3600, "pairs": 1200, "forgotten": 360}
    labels = {label.text for label in axes.findobj(Label)}
    assert {"s", "u", "60 × 60 = 3,600 numbers", "10 pairs × 2 × 60 = 1,200 numbers"} <= labels


def test_take_out_and_put_in():
    s, panels = np.array([2, 0]), lab.take_out_and_put_in().figure.axes
    for axes, guess in zip(panels, [np.eye(2), np.diag([0, 1]), corrected_by_scipy([s])]):
        close([line.get_xydata()[-1] for line in axes.lines[:2]], [guess @ s, (12, 8)])


def test_the_corrections_by_hand():
    close(corrected_by_scipy(np.array([[2, 0], [1, 3]])).diagonal(), [4.71, 5.86], atol=0.005)
    peer = BFGS(init_scale=np.array([[2.0, 1], [1, 1]]))
    peer.initialize(2, "hess")
    peer.update(np.array([1.0, 2]), np.array([6.0, 1]))
    assert gd.exercise("bfgs_corner_by_hand").check(f"{peer.get_matrix()[0, 0]:.6f}").passed


@quick
@given(st.integers(0, 10**6))
def test_the_guess_from_a_path_is_scipys(seed):
    thetas = np.random.default_rng(seed).normal(size=(5, 2))
    close(guess_from_a_path(thetas, thetas @ BOWL), corrected_by_scipy(np.diff(thetas, axis=0)))


def steps_to_stay(X1, y, path):
    excess = ref.log_loss(X1, y, path) - ref.log_loss(X1, y, [Logit(y, X1).fit(disp=0).params])
    return np.flatnonzero(excess > 1e-6)[-1] + 1


def descent_steps(X1, y, start):
    """For each rate in tenths from 1 to 25 that the bottom can hold, descent's steps to stay."""
    _, _, H = three_measures(Logit(y, X1))(best := Logit(y, X1).fit(disp=0).params)
    rates = np.arange(10, 251) / 10
    rates = rates[rates < 2 / np.linalg.eigvalsh(H).max()]
    thetas, steps = np.tile(start, (len(rates), 1)), np.zeros(len(rates))
    for step in range(100):
        steps[ref.log_loss(X1, y, thetas) - ref.log_loss(X1, y, [best]) > 1e-6] = step + 1
        thetas = thetas - rates[:, None] * ((expit(thetas @ X1.T) - y) @ X1) / len(y)
    return dict(zip(rates, steps))


def test_race():
    figure = lab.race()
    assert "none yet" in figure.set(step=4).caption
    for mass, x, start, finished in [
        ("standardised", zscore(MASS), (-6, 4), {"Newton": 6, "BFGS": 12, "descent": 19}),
        ("standardised", zscore(MASS), (-2, 2), {"Newton": 5, "BFGS": 11, "descent": 6}),
        ("measured from 3 kg", MASS - 3, (-6, 4), {"Newton": 6, "BFGS": 13, "descent": 33}),
    ]:
        X1 = ref.with_ones(x)
        figure.set(mass=mass, b=start[0], w=start[1], step=50)
        for name, steps in finished.items():
            path = figure[f"{name} path"].get_xydata()
            close(path[0], start)
            assert steps_to_stay(X1, MALE, path) == steps == len(path) - 1
            assert f"{name} at step {steps}" in figure.caption
        steps = descent_steps(X1, MALE, start)
        assert min(k for rate, k in steps.items() if rate % 1 == 0) == finished["descent"]
        if start == (-2, 2):  # a lucky rate
            assert steps[11.1] < finished["Newton"]
        else:
            assert min(steps.values()) >= finished["descent"] - 1


def test_the_table_of_steps_on_all_the_penguins():
    solvers = [gd.bfgs, gd.newton]
    for X, wanted, slack in [(zscore(FEATURES), [13, 5], 0), (FEATURES, [20, 5], [4, 0])]:
        loss = gd.CrossEntropy(X, SEX)
        steps = [steps_to_stay(loss.X1, SEX, solver(loss).path) for solver in solvers]
        assert (np.abs(np.subtract(steps, wanted)) <= slack).all()
    steps = descent_steps(ref.with_ones(*zscore(FEATURES).T), SEX, np.zeros(3))
    assert min(steps.values()) == steps[16] == 34
    rates, thetas = 10.0 ** np.arange(-9, 1), np.zeros((10, 3))
    for _ in range(5000):
        thetas -= rates[:, None] * ((expit(thetas @ loss.X1.T) - SEX) @ loss.X1) / len(SEX)
    assert min(map(loss, thetas)) > 0.68  # it starts at 0.693, and the lowest is 0.247


def steps_with_ten_pairs(loss):
    """The steps to finish, when scipy rebuilds each guess from the identity and the last ten pairs."""
    d, lowest = loss.X1.shape[1], loss(Logit(loss.y, loss.X1).fit(disp=0).params)
    points = [evaluate(loss, np.zeros(d))]
    while points[-1].value > lowest + 1e-6:  # the line search never lets the loss rise again
        peer = BFGS(init_scale=1.0, min_curvature=0)
        peer.initialize(d, "inv_hess")
        for old, new in pairwise(points[-11:]):
            peer.update(new.theta - old.theta, new.gradient - old.gradient)
        points.append(line_search(loss, points[-1], -peer.dot(points[-1].gradient)))
    return len(points) - 1


def test_on_the_penguins_ten_pairs_need_as_many_steps_as_bfgs():
    loss = gd.CrossEntropy(zscore(FEATURES), SEX)
    assert steps_with_ten_pairs(loss) == 13
    assert steps_to_stay(loss.X1, SEX, gd.lbfgs(loss).path) == 10


def price_of_forgetting(mixing, seed):
    """For 60 parameters: the condition number, and the steps of BFGS, ten pairs and gd.lbfgs."""
    rng = np.random.default_rng(seed)
    X = zscore(rng.normal(size=(1000, 59)) @ (np.eye(59) + mixing * rng.normal(size=(59, 59))))
    loss = gd.CrossEntropy(X, rng.random(1000) < expit(X @ rng.normal(size=59) / 59**0.5))
    run = gd.bfgs(loss)
    full, resized = (steps_to_stay(loss.X1, loss.y, r.path) for r in (run, gd.lbfgs(loss)))
    return np.linalg.cond(loss.hessian(run.theta)), full, steps_with_ten_pairs(loss), resized


@pytest.mark.parametrize("seed", range(5))
def test_ten_pairs_nearly_keep_up_in_a_fairly_narrow_valley(seed):
    kappa, full, ten_pairs, _ = price_of_forgetting(0.1, seed)
    assert 100 < kappa < 400
    assert full > 40  # long enough to forget most of the pairs
    assert ten_pairs < 1.2 * full


def test_ten_pairs_fall_behind_in_a_very_narrow_valley_and_resizing_helps():
    kappas, full, ten_pairs, resized = np.transpose([price_of_forgetting(0.3, n) for n in range(5)])
    assert kappas.min() > 1000 and (ten_pairs > full).all() and (ten_pairs > 2 * full).any()
    assert (resized < 0.75 * ten_pairs).all()


def test_steps_and_work():
    figure = lab.steps_and_work()

    def lengths(column):
        names = ["descent", "L-BFGS", "BFGS", "Newton"]
        return np.array([figure[f"{name} {column}"].get_xdata()[1] for name in names])

    close(lengths("steps"), [34, 13, 13, 5])
    assert "only with more" in figure.caption
    for d, newton_is_dearer in [(10, False), (30, True), (100_000, True), (1000, True)]:
        figure.set(parameters=d)
        close(lengths("step"), [1, 1.0002, 1 + d / 50_000, 1 + d / 2 + d**2 / 600_000])
        close(lengths("run"), lengths("steps") * lengths("step"))
        assert (lengths("run")[3] > 34) == newton_is_dearer
        assert ("more steps than BFGS" in figure.caption) == (d > 20)
    assert round(lengths("run")[3], -2) == 2500
    assert "80 GB" in figure.set(parameters=100_000).caption and "16 MB" in figure.caption


@cache
def notebook():
    """The functions that the lesson defines in the open, and the source of its BFGS loop."""
    names = {"np": np}
    for node in (node for cell in cells(LESSONS[10]) for node in ast.parse(cell.source).body):
        if isinstance(node, ast.FunctionDef):
            exec(ast.unparse(node), names)
        elif isinstance(node, ast.For) and "np.outer" in ast.unparse(node):
            names["bfgs_loop"] = ast.unparse(node)
    return names


def random_problem(kind, seed):
    """A loss on 40 noisy labels, with two features, and a start."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(40, 2))
    return kind(X, rng.random(40) < expit(X[:, 0])), rng.normal(0, 1.5, 3)


@quick
@given(st.integers(0, 10**6), st.floats(0.01, 100))
def test_one_jump_solves_least_squares_in_any_unit(seed, unit):
    rng = np.random.default_rng(seed)
    loss = gd.SquaredError(rng.normal(3, 1, (9, 2)) * [unit, 1], rng.normal(size=9))
    start = rng.normal(size=3)
    best = np.linalg.lstsq(loss.X1, loss.y)[0]
    close(start + notebook()["newton_jump"](loss, start), best, atol=1e-6)


@quick
@given(st.integers(0, 10**6))
def test_a_safe_step_lowers_a_loss_that_is_not_convex(seed):
    loss, start = random_problem(gd.SigmoidSquaredError, seed)
    assert loss(start + notebook()["safe_step"](loss, start)) < loss(start)


def test_the_line_search_ends_on_a_step_that_points_uphill():
    s = notebook()["line_search"](lambda b: hump()(b)[0], 0.0, 2.2)
    assert 0 < s < 1e-12


@quick
@given(st.integers(0, 10**6))
def test_the_open_bfgs_loop_finds_the_best_fit_and_its_guess_bends_upwards(seed):
    loss, start = random_problem(gd.CrossEntropy, seed)
    names = notebook() | {"scaled": loss, "theta": start, "guess": np.eye(3)}
    exec(names["bfgs_loop"], names)
    assert loss(names["theta"]) < loss(Logit(loss.y, loss.X1).fit(disp=0).params) + 1e-5
    assert np.linalg.eigvalsh(names["guess"]).min() > 0
