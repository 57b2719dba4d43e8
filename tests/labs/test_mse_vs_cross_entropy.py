"""Lesson 08: its figures and its tables recomputed, and the answers to its choices."""

import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, logit
from scipy.stats import zscore

import gdlib as gd
from gdlib.labs import mse_vs_cross_entropy as lab
from gdlib.live.labels import Label
from gdlib.live.numbers import vector_text
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, PENGUINS, close, descend
from tools.catalogue import LESSONS, cells

RIGHT_OPTIONS = {
    "whose_slope_is_largest": "0.4",
    "just_raise_the_rate": "still pulls 50 times",
    "chord_from_three_heights": "cannot tell",
    "which_punishes": "Cross-entropy",
    "find_the_error": "first neuron's score",
}
SLOPES = {"squared error": ref.sigmoid_squared, "cross-entropy": ref.entropy}
COSTS = {
    "squared error": lambda z, y: (expit(z) - y) ** 2 / 2,
    "cross-entropy": lambda z, y: np.logaddexp(0, z) - y * z,
}
X1 = ref.with_ones(zscore(MASS))
ALL = ref.with_ones(zscore(PENGUINS.bill_depth), zscore(PENGUINS.body_mass))
ALL_MALE = (PENGUINS.sex == "male").to_numpy() * 1.0


def heights(name, path, X1=X1, y=MALE):
    return COSTS[name](path @ X1.T, y).mean(axis=-1)


def nudged(function, at, h=1e-5):
    return (function(at + h) - function(at - h)) / (2 * h)


def table(heading):
    """The rows of the lesson's table whose first line has this heading."""
    (lesson,) = (path for path in LESSONS if path.stem.startswith("08"))
    blocks = [block for cell in cells(lesson, "markdown") for block in cell.source.split("\n\n")]
    (block,) = (b for b in blocks if b.startswith("|") and heading in b.splitlines()[0])
    plain = block.translate(str.maketrans("−", "-", "*,"))
    return [[entry.strip() for entry in row.split("|")[1:-1]] for row in plain.splitlines()[2:]]


def rounds_to(values, entries):
    assert len(values) == len(entries)
    assert [f"{v:.{len(e.partition('.')[2])}f}" for v, e in zip(values, entries)] == entries


def test_neuron_race():
    race = lab.neuron_race()
    assert race.caption.startswith("Step 20.")
    for score, rate, step in [(2, 0.15, 200), (8, 1.5, 30), (0, 15, 0)]:
        race.set(score=score, rate=rate, step=step)
        close(race["drag score"].get_xydata(), [[score, expit(score)]])
        for name, slope in SLOPES.items():
            path = descend(np.ones((1, 2)), np.zeros(1), rate, step, None, [score / 2] * 2, slope)
            z = path.sum(axis=1)
            close(race[name].get_ydata(), expit(z))
            close(race[f"{name} score"].get_xydata(), [[z[-1], expit(z[-1])]])
            close(race[f"{name} output"].get_xdata(), [0, expit(z[-1])])


def test_the_race_ends_as_the_lesson_says():
    race = lab.neuron_race()
    assert "not yet. Cross-entropy: yes, since step 10" in race.set(step=50).caption
    assert "error: yes, since step 52" in race.set(step=52).caption
    assert "step 232. Cross-entropy: yes, since step 17" in race.set(score=4, step=300).caption
    assert race["squared error"].get_ydata()[100] > 0.95
    assert "not yet. Cross-entropy: yes, since step 23" in race.set(score=6).caption
    assert race["squared error"].get_ydata()[-1] > 0.99


def test_slopes():
    figure = lab.slopes()
    for score in (-6, 0.75, 5):
        figure.set(score=score)
        for name, cost in COSTS.items():
            slope = nudged(lambda z, cost=cost: cost(z, 0), score)
            close(figure[f"{name} height"].get_xydata(), [[score, cost(score, 0)]])
            close(figure[f"{name} slope"].get_xydata(), [[score, slope]])
            z, tangent = figure[f"{name} tangent"].get_data()
            close(tangent, cost(score, 0) + slope * (z - score))
    assert "0.0066 for squared error and 0.993 for cross-entropy" in figure.caption


def test_the_tables_of_losses_and_slopes():
    for _, p, *shown in table("Probability of male"):
        rounds_to([cost(logit(float(p)), 0) for cost in COSTS.values()], shown)
    for cost, (_, *shown) in zip(COSTS.values(), table("Their product")):
        stages = nudged(expit, 2), nudged(lambda p, cost=cost: cost(logit(p), 0), expit(2))
        rounds_to([*stages, np.prod(stages)], shown)
    for _, score, *shown in table("Sigmoid's slope"):
        z = float(score)
        squared, entropy = (slope(z, 0) for slope in SLOPES.values())
        rounds_to([nudged(expit, z), squared, entropy, entropy / squared], shown)
    rounds_to([expit(-6), expit(-8), expit(-6) / expit(-8)], ["0.00247", "0.000335", "7.4"])


def test_rising_slopes():
    lines = lab.rising_slopes().figure.axes[0].lines
    for line, cost in zip(lines, COSTS.values(), strict=True):
        z, slope = line.get_data()
        close(slope, nudged(lambda z, cost=cost: cost(z, 1), z))
    rounds_to(np.interp([-4, 2], z, slope), ["-0.98", "-0.12"])


def test_straight_walk():
    lines = lab.straight_walk().figure.axes[1].lines
    costs = COSTS["cross-entropy"](np.outer([4, -2], [0, 0.5, 1]), 1)
    rows = zip([*costs, costs.mean(axis=0)], lines[::2], lines[1::2], table("halfway"), strict=True)
    for (start, middle, end), curve, chord, (_, *shown) in rows:
        close(np.interp([0, 0.5, 1], *curve.get_data()), [start, middle, end])
        close(chord.get_ydata(), [start, end])
        rounds_to([start, end, (start + end) / 2, middle], shown)


def test_the_answers_that_are_numbers():
    rate = 300 * ref.sigmoid_squared(10, 0) / ref.sigmoid_squared(14, 0)
    cost, p = COSTS["squared error"], np.linspace(0.01, 0.99, 99)
    for name, value in {
        "rate_for_a_worse_start": round(rate, -3),
        "height_of_a_shelf": 0.8 * cost(30, 1) + 0.2 * cost(30, 0),
        "least_average_squared_error": min(0.2 * cost(logit(p), 1) + 0.8 * cost(logit(p), 0)),
    }.items():
        assert gd.exercise(name).judge(f"{value:.6f}").passed


def test_your_gradient():
    figure = lab.your_gradient(ref.halved(ref.sigmoid_squared))
    ref.shows_a_path_at_half_the_rate(figure, X1, MALE, [3, -3], ref.sigmoid_squared)
    waiting = descend(X1, MALE, 20, 12, None, [3, -3], ref.sigmoid_squared)[3:]
    assert (waiting @ X1.T > 0).all()
    assert "true path" in figure.set(rate=1000).caption


def test_the_suggested_bug_overshoots_in_view_and_is_smooth_at_a_lower_rate():
    figure = lab.your_gradient(lambda t, X1, y: X1.T @ (expit(X1 @ t) - y) / len(y))
    assert figure["your path"].get_ydata()[1] > 9 and "Off the edge" not in figure.caption
    losses = heights("squared error", figure.set(rate=2)["your path"].get_xydata())
    assert (np.diff(losses) < 0).all() and losses[-1] < 0.06


@pytest.mark.parametrize("rate, step", [(20, 0), (20, 5), (20, 25), (2, 25)])
def test_no_words_overlap_on_the_map_of_the_suggested_bug(rate, step):
    figure = lab.your_gradient(lambda t, X1, y: X1.T @ (expit(X1 @ t) - y) / len(y))
    figure.set(rate=rate, step=step).png()  # labels find their places as they are drawn
    artists = figure["true path"].axes.artists
    labels = [each for each in artists if isinstance(each, Label) and each.box is not None]
    assert {"true", "yours"} < {label.text for label in labels}
    for one, other in combinations(labels, 2):
        apart = abs(one.box[0] - other.box[0]) > one.box[1] + other.box[1] - 0.2
        assert apart.any(), (one.text, other.text)


def test_penguin_race():
    race = lab.penguin_race()
    for start, rate, step in [(-6, 1, 0), (-3, 10, 7), (-6, 1, 1000)]:
        race.set(start=start, rate=rate, step=step)
        for name, slope in SLOPES.items():
            theta = descend(ALL, ALL_MALE, rate, step, None, [0, start, start], slope)[-1]
            z = ALL @ theta
            close(race[f"{name} halos"].get_xydata(), ALL[abs(slope(z, ALL_MALE)) > 0.05, 1:])
            close(theta[0] + race[f"{name} boundary"].get_xydata() @ theta[1:], [0, 0])
            assert f"w = {vector_text(theta[1:], 1)}." in race.caption
            shaded = Path(race[f"{name} says male"].get_xy()).contains_points(ALL[:, 1:])
            assert (shaded == (z >= 0)).all()
            assert f"{name.capitalize()}: {np.mean(shaded == ALL_MALE):.0%}" in race.caption
    assert "50% labelled rightly, and halos on 1 of" in race.caption
    assert Path(race["squared error says male"].get_xy()).contains_points(ALL[:, 1:]).all()
    assert (ALL_MALE == 0).sum() == 165
    assert "Cross-entropy: 90% labelled rightly, and halos on 333" in race.set(step=20).caption
    assert len(race.set(step=500)["cross-entropy halos"].get_xdata()) < 333 / 2
    assert race.set(step=0).caption.count("11%") == race.set(step=2000).caption.count("89%") == 2


def penguin_run(name, rate, start):
    """The path, and its accuracy at each step."""
    path = descend(ALL, ALL_MALE, rate, 2000, None, [0, start, start], SLOPES[name])
    return path, ((path @ ALL.T >= 0) == ALL_MALE).mean(axis=1)


def test_the_table_of_learning_rates():
    for name, rate, *shown in table("From −24"):
        lowest = minimize(lambda t, name=name: heights(name, t, ALL, ALL_MALE), np.zeros(3)).fun
        for start, entry in zip([-6, -12, -24], shown, strict=True):
            path, accuracy = penguin_run(name, int(rate), start)
            is_good = accuracy > 0.85
            mark = " †" if heights(name, path[-100:], ALL, ALL_MALE).min() > 1.15 * lowest else ""
            assert entry == (f"{is_good.argmax()}{mark}" if is_good.any() else "stuck")


def test_a_stuck_run_has_left_every_bird_saturated():
    path = penguin_run("squared error", 100, -12)[0]
    z = path @ ALL.T
    assert path[-1].round().tolist() == [15, -4, -4]
    assert (z > 0).all(axis=1).argmax() == 22 and (z[22:] > 0).all()
    assert z[-1].min() > 4
    assert np.linalg.norm(ALL.T @ ref.sigmoid_squared(z[-1], ALL_MALE) / len(ALL)) < 1e-5


def test_the_price_of_a_huge_rate():
    path, accuracy = penguin_run("squared error", 10_000, -12)
    assert path[-1, 1:] == pytest.approx([200, 200], rel=0.1)
    assert accuracy[-100:] == pytest.approx(0.9, abs=0.015)
    assert penguin_run("squared error", 100, -6)[0][-1].max() < 5
    swings = penguin_run("cross-entropy", 100, -6)[1][-1000:]
    assert [swings.min(), swings.max()] == pytest.approx([0.6, 0.9], abs=0.06)


def test_chords():
    figure = lab.chords()
    assert figure.caption.count("never rises") == 2
    for ends in [(-6, 0), (3, -5), (0, 6), (2, 2)]:
        figure.set(first=ends[0], second=ends[1])
        for name, cost in COSTS.items():
            close(figure[f"{name} chord"].get_data(), [ends, cost(np.array(ends), 1)])
        assert "Cross-entropy never rises" in figure.caption
        assert ("Squared error rises" in figure.caption) == (min(ends) < 0)
    figure.set(first=-6, second=0)
    for name, part in [("squared error", "over"), ("cross-entropy", "under")]:
        z, edge = figure[f"{name} {part}"].get_xy()[:60].T
        close(edge, COSTS[name](z, 1))
    for cost, (_, *shown) in zip(COSTS.values(), table("Chord at")):
        rounds_to([cost(-6, 1), cost(0, 1), (cost(-6, 1) + cost(0, 1)) / 2, cost(-3, 1)], shown)
    rounds_to([COSTS["cross-entropy"](-4.5, 1)], ["4.511"])


TEN_X = np.array([-10, -6, 1, 1.5, 2, 2.5, 7, 8, 9, 10])
TEN_Y = np.array([0, 1, 0, 0, 0, 0, 1, 1, 1, 1])


def best_bias(name, bounds, x=TEN_X):
    return minimize_scalar(lambda b: COSTS[name](b + x, TEN_Y).mean(), bounds=bounds).x


def test_the_largest_rate_drives_both_models_weights_far_out():
    caption = lab.penguin_race().set(start=-12, rate=10000, step=2000).caption
    squared, entropy = (float(w.replace(",", "")) for w in re.findall(r"w = \((\S+),", caption))
    assert 150 < squared < 250 < entropy


def test_two_minima():
    low, high = (best_bias("squared error", bounds) for bounds in [(-9, 0), (5, 11)])
    only = best_bias("cross-entropy", (-12, 12))
    assert [((b + TEN_X > 0) == TEN_Y).sum() for b in (low, high, only)] == [9, 6, 9]
    figure = lab.two_minima()
    stars = [line for line in figure.figure.axes[0].lines if line.get_marker() == "*"]
    close([star.get_xdata()[0] for star in stars], [low, high], atol=0.01)
    for start, end, right in [(12, high, 6), (0, low, 9)]:
        figure.set(start=start, step=500)
        for name, b in zip(COSTS, [end, only]):
            bottom = [b, COSTS[name](b + TEN_X, TEN_Y).mean()]
            close(figure[f"{name} now"].get_xydata(), [bottom], atol=0.01)
        assert f"{right} of 10 right. Cross-entropy: b = −2.9, 9 of 10" in figure.caption


def test_two_minima_moves_the_weight_of_a_model_with_no_bias():
    x, y = np.array([1, 1, 1, 1, 10]), np.array([1, 1, 1, 0, 0])
    figure = lab.two_minima(gd.SigmoidSquaredError(x, y, intercept=False), [-0.2, 1.1])
    height = COSTS["squared error"](2 * x, y).mean()
    close(figure.set(start=2)["squared error now"].get_xydata(), [[2, height]])


def test_two_fits():
    low, high = (best_bias("squared error", bounds) for bounds in [(-9, 0), (5, 11)])
    panels = lab.two_fits(gd.SigmoidSquaredError(TEN_X, TEN_Y), [high, low]).figure.axes
    for axes, b, wrong in zip(panels, [low, high], [[-6], [1, 1.5, 2, 2.5]]):
        _, curve, misses, *_ = axes.lines
        close(curve.get_ydata(), expit(b + curve.get_xdata()))
        close(misses.get_xdata()[::3], wrong)
    rounds_to([high, *abs(expit(high + TEN_X[:2]) - TEN_Y[:2])], ["8.0", "0.12", "0.12"])
    moved = best_bias("squared error", (5, 11), np.where(TEN_X == -6, -4, TEN_X))
    assert gd.exercise("where_the_false_valley_moves").judge(str(round(moved))).passed


def test_surfaces():
    figure = lab.surfaces()
    for b, w, rate, step in [(4, -8, 1, 80), (0, 0, 0.1, 7), (-5, 5, 3, 40)]:
        figure.set(b=b, w=w, rate=rate, step=step)
        close(figure["drag b w"].get_xydata(), [[b, w]])
        for name, slope in SLOPES.items():
            path = descend(X1, MALE, rate, step, None, [b, w], slope)
            points = np.array([*path.T, heights(name, path)])
            close(figure[name].get_data_3d(), points)
            close(figure[f"{name} end"].get_data_3d(), points[:, -1:])
            close(figure[f"{name} path"].get_xydata(), path)
            assert f"{name} {np.mean((X1 @ path[-1] >= 0) == MALE):.0%}" in figure.caption
            assert not len(figure[f"{name} exits"].get_data_3d()[0])


def test_a_shelf_holds_squared_error_and_the_middle_does_not():
    figure = lab.surfaces().set(b=12, w=0, step=80)
    close(np.transpose(figure["squared error end"].get_data_3d()), [[12, 0, 0.25]], atol=1e-3)
    for rate in (1, 10):
        assert figure.set(b=0, rate=rate).caption.count("84%") == 2
    for rate in (10, 100):
        end = figure.set(b=4, w=-8, rate=rate)["squared error path"].get_xydata()[-1]
        assert (X1 @ end > 0).all()
        close(heights("squared error", end), 0.25, atol=0.005)
    longer = descend(X1, MALE, 100, 400, None, [4, -8], ref.sigmoid_squared)
    assert round((((longer @ X1.T >= 0) == MALE).mean(axis=1) > 0.8).argmax(), -1) == 360


def test_a_path_that_leaves_a_surface_is_drawn_to_the_rim_and_marked():
    figure = lab.surfaces().set(b=9, w=-9, rate=100, step=1)
    start, first = descend(X1, MALE, 100, 1, None, [9, -9], ref.entropy)
    along = first - start
    rim = start + along * np.min(([16, 10] * np.sign(along) - start) / along)
    drawn = np.column_stack([[start, rim], heights("cross-entropy", np.array([start, rim]))])
    close(np.transpose(figure["cross-entropy"].get_data_3d())[:2], drawn, atol=1e-4)
    close(np.transpose(figure["cross-entropy exits"].get_data_3d())[0], drawn[1], atol=1e-4)
    assert "cross-entropy path" in figure.caption


def test_both_losses_are_least_at_the_true_probability():
    left, right = lab.same_aim().figure.axes
    p, squared = left.lines[0].get_data()
    close(np.interp([0.5, 0.7, 0.9], p, squared), [0.125, 0.105, 0.125])
    close(right.lines[0].get_ydata(), -0.7 * np.log(p) - 0.3 * np.log(1 - p))
    close([axes.lines[1].get_xdata() for axes in (left, right)], [[0.7], [0.7]])


def test_the_numbers_of_going_deeper():
    rows, theta, v = np.array([[1, 0], [1, 2]]), np.array([0, logit(0.9) / 2]), np.ones(2)
    J = [heights("cross-entropy", theta + t * v, rows, np.array([0, 1])) for t in (-1e-3, 0, 1e-3)]
    close(np.diff(J, 2) / 1e-6, [0.53], atol=1e-5)
    a = expit(5)
    rounds_to([expit(3 * a), 3, nudged(expit, 5)], [row[-1] for row in table("| Stage |")])
    slope = nudged(lambda z: COSTS["cross-entropy"](3 * expit(z), 0), 5)
    rounds_to([a, 3 * a, slope], ["0.993", "2.98", "0.019"])
