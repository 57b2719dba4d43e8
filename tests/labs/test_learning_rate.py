"""Lesson 04: its figures recomputed, the numbers in its prose, and the answers to its choices."""

import itertools

import numpy as np
import pytest
import sympy
from scipy.stats import zscore

import gdlib as gd
from gdlib.labs import learning_rate as lab
from gdlib.live.controls import stops
from gdlib.live.labels import Label
from tests.labs import reference as ref
from tests.labs.reference import HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {
    "predict_the_factor": "changes sides at each step, and shrinks",
    "choose_from_trials": "0.03",
    "read_the_curve": "Standardise",
}

BEST, CURVATURE = 1000 / 11, 11000 / 3
TURNED = "3*b**2 + 4*b*w + 3*w**2"
SPREAD = ref.HOUSES.area.std(ddof=0)
COLUMNS = [ref.HOUSES[name] for name in ["area", "bedrooms", "bathrooms", "year_built"]]
FOUR_FEATURES = ref.with_ones(*map(zscore, COLUMNS))


def nearest_notch(figure, name, value):
    return min(stops(figure.controls[name]), key=lambda stop: abs(stop - value))


def lines_named(figure, name):
    """The points of each line with this name, panel by panel."""
    lines = [line for axes in figure.figure.axes for line in axes.lines]
    return [line.get_xydata() for line in lines if line.get_gid() == name]


def curvatures(X1):
    """From smallest to largest, by singular values and so without an eigenvalue routine."""
    return np.linalg.svd(X1, compute_uv=False)[::-1] ** 2 / len(X1)


def test_one_parameter():
    figure = lab.one_parameter()
    for rate, start, step in [(3e-5, 80, 10), (4.8e-4, 100.5, 5), (5.6e-4, 88, 9), (1e-4, 80, 0)]:
        thetas = descend(ref.X[:, None], ref.Y, rate, step, None, [start])[:, 0]
        figure.set(rate=rate, start=start, step=step)
        close(figure["thetas"].get_ydata(), thetas)
        close(figure["hops"].get_data(), [thetas, ref.parabola(thetas)])
        close(figure["drag start"].get_xydata(), [[start, ref.parabola(start)]])
        assert f"At step {step}, θ is {thetas[-1]:.2f}" in figure.caption
    close(figure["hops next"].get_xdata(), [80, 84])


@pytest.mark.parametrize(
    "rate, said",
    [
        (0.00003, "crawls"),
        (0.00015, "closes in"),
        (0.000273, "lands"),
        (0.0004, "zigzags"),
        (0.000545, "hops between two points"),
        (0.00057, "explodes"),
    ],
)
def test_each_behaviour_is_on_a_notch_and_is_named(rate, said):
    figure = lab.one_parameter()
    assert said in figure.set(rate=nearest_notch(figure, "rate", rate)).caption


def test_four_behaviours():
    by_hand = [[10, 8, 6.4, 5.12], [10, 0, 0, 0], [10, -8, 6.4, -5.12], [10, -11, 12.1, -13.31]]
    drawn = np.array(lines_named(lab.four_behaviours(), "hops"))
    close(drawn, np.stack([by_hand, np.square(by_hand)], axis=-1))


def test_slope_of_the_slope():
    for points, times in zip(lines_named(lab.slope_of_the_slope(), "slope"), [1, 5], strict=True):
        theta, slope = points.T
        close(slope[1:-1], np.gradient(times * theta**2, theta)[1:-1])


def test_factor_and_limit():
    figure = lab.factor_and_limit()
    for curvature, rate, thetas, limit, said in [
        (4, 0.2, [2, 0.4, 0.08], 0.5, "closes in"),
        (5, 0.2, [2, 0, 0], 0.4, "lands"),
        (10, 0.2, [2, -2, 2], 0.2, "for ever"),
        (8, 0.3, [2, -2.8, 3.92], 0.25, "explodes"),
    ]:
        assert said in figure.set(curvature=curvature, rate=rate, step=2).caption
        close(figure["hops"].get_data(), [thetas, curvature * np.square(thetas) / 2])
        close(figure["limit"].get_xdata(), limit)
        close(np.interp(limit, *figure["factors"].get_data()), -1)
        close(figure["drag rate"].get_xydata(), [[rate, thetas[1] / 2]])


def test_upright_bowl():
    figure = lab.upright_bowl()
    for rate, gentle, steep in [
        (0.1, 0.8, 0),
        (0.18, 0.64, -0.8),
        (0.21, 0.58, -1.1),
    ]:
        b, w = -7 * gentle ** np.arange(5), 2 * steep ** np.arange(5)
        figure.set(rate=rate, b=-7, w=2, step=4)
        close(figure["path"].get_data(), [b, w])
        close(figure["b alone"].get_data(), [b, b**2])
        close(figure["w alone"].get_data(), [w, 5 * w**2])
        assert f"b by {gentle:.2f} and w by {steep:.2f}" in figure.caption.replace("−", "-")
    b, w = figure["band 1"].get_xy().T
    close(b**2 + 5 * w**2, 40)
    assert "b is 0.00 and w has left the map" in figure.set(rate=0.5, b=-8, w=3, step=15).caption
    close(figure["path"].get_xydata(), [(-8, 3), (0, -12)])


def test_turn_the_bowl():
    figure, steps = lab.turn_the_bowl(), np.arange(13)
    b, w = -8 * 0.64**steps, 3 * (-0.8) ** steps
    for angle in [0, 20, 90, 45]:
        turn = np.exp(-1j * np.radians(angle))
        turned = (b + 1j * w) * turn
        figure.set(angle=angle, rate=0.18)
        close(figure["path"].get_data(), [turned.real, turned.imag])
        close(figure["steep axis"].get_xydata() @ [turn.real, turn.imag], 0)
        for name in ["losses", "upright losses"]:
            close(figure[name].get_ydata(), b**2 + 5 * w**2)
    b, w = figure["band 1"].get_xy().T
    close(3 * b**2 + 4 * b * w + 3 * w**2, 40)
    for rate, said in [(0.19, "zigzags"), (0.21, "explodes"), (0.2, "for ever")]:
        assert said in figure.set(rate=rate).caption
        assert ("This is the limit" in figure.caption) == (rate == 0.2)
    assert figure["losses"].get_ydata()[6:] == pytest.approx(45, abs=0.2), "Flat, and high."


def assert_gradients(figure, formulas, points):
    """Each panel has an arrow at each point, which is sympy's gradient there, shortened."""
    walks = [(sympy.sympify(J), point) for J in formulas for point in points]
    for (tail, tip), (J, point) in zip(lines_named(figure, "gradient"), walks, strict=True):
        close(tail, point)
        close((tip - tail) / 0.15, [float(J.diff(k).subs(zip("bw", point))) for k in "bw"])


def test_two_nudges():
    assert_gradients(lab.two_nudges(), ["b**2 + 5*w**2", TURNED], [(1, 0), (0, 1)])


def test_walk_from_the_bottom():
    figure = lab.walk_from_the_bottom()
    for b, w, said in [(1, 0, "one side"), (1, 1, "10 times"), (-0.3, 0.3, "is 2 times")]:
        assert_gradients(figure.set(b=b, w=w), [TURNED], [(b, w)])
        close(figure["walk"].get_xydata(), [(0, 0), (b, w)])
        assert said in figure.caption
    for b, w in itertools.product(stops(figure.controls["b"]), repeat=2):
        assert ("lines up" in figure.set(b=b, w=w).caption) == (abs(b) == abs(w) != 0)
    close(figure["steep axis"].get_xydata() @ [1, -1], 0)
    close(figure["gentle axis"].get_xydata() @ [1, 1], 0)


def test_two_axes():
    figure = lab.two_axes()
    axes, best = (
        np.linalg.svd(HUNDREDS, full_matrices=False)[2],
        np.linalg.lstsq(HUNDREDS, PRICE)[0],
    )
    assert (
        "gentle part is 33% of what it was, and the steep part is 0%" in figure.set(step=40).caption
    )
    for rate, b, w, step in [(0.03, 400, -100, 40), (0.2, -100, 0, 3), (0.37, 600, 200, 12)]:
        path = descend(HUNDREDS, PRICE, rate, step, None, [b, w])
        close(figure.set(rate=rate, b=b, w=w, step=step)["path"].get_xydata(), path)
        close(figure["factors"].get_ydata(), 1 - rate * curvatures(HUNDREDS))
        for name, axis in zip(["steep", "gentle"], axes):
            first, last = (path[[0, -1]] - best) @ axis
            close(np.diff(figure[f"{name} part"].get_xydata(), axis=0), [last * axis])
            assert f"{name} part is {abs(last / first):.0%}" in figure.caption


def test_change_the_unit():
    figure = lab.change_the_unit()
    for unit, b, w, step in [(35, -440, 480, 20), (88, 100, 600, 2), (200, 300, -200, 7)]:
        x = (ref.HOUSES.area - ref.HOUSES.area.mean()).to_numpy() / unit
        X1, best = ref.with_ones(x), np.polyfit(x, PRICE, 1)[::-1]
        path = descend(X1, PRICE, 1 / curvatures(X1)[-1], step, None, best + [b, w]) - best
        close(figure.set(unit=unit, b=b, w=w, step=step)["path"].get_xydata(), path)
        close(ref.excess(X1, PRICE, figure["band 1"].get_xy() + best), 75e3)
        close(figure["spread"].get_xdata(), [0, x.std()])
        close(figure["houses"].get_xydata()[0], [x[0], PRICE[0]])
        assert f"κ = {np.linalg.cond(X1) ** 2:.1f}" in figure.caption
        assert f", {np.hypot(*path[-1]) / np.hypot(b, w):.0%} of the distance" in figure.caption


def test_the_round_unit_is_on_a_notch_and_lands_at_once():
    figure = lab.change_the_unit()
    assert round(SPREAD, 1) == 87.8 and nearest_notch(figure, "unit", SPREAD) == 88
    caption = figure.set(unit=88, step=1).caption
    assert "κ = 1.0" in caption and "At step 1, 0% of the distance" in caption


def test_two_close_lines():
    lines = lines_named(lab.two_close_lines(), "line")
    best, other = (np.interp([0, *ref.X], *line.T) for line in lines)
    close(best[1:], ref.Y)
    close(other - best, [600, 100, 0, -100])


def test_before_and_after():
    figure = lab.before_and_after()
    drawn = zip(lines_named(figure, "path"), lines_named(figure, "line"), strict=True)
    for (path, line), x in zip(drawn, [ref.X, ref.X - 60, zscore(ref.X)], strict=True):
        X1 = ref.with_ones(x)
        close(path, descend(X1, ref.Y, 1 / curvatures(X1)[-1], 400)[: len(path)])
        close(np.polyfit(*line.T, 1)[::-1], path[-1])
    assert [len(path) - 1 for path in lines_named(figure, "path")] == [400, 400, 1]
    assert [round(path[-1, 0]) for path in lines_named(figure, "path")] == [6, 5487, 5500]


def test_log_axis():
    drawn = [points[:, 1] for points in lines_named(lab.log_axis(), "losses")]
    close(drawn, [100 * factor ** np.arange(8) for factor in 2 * [0.36, 0.16]])


def test_loss_curves_are_named_and_differ_in_colour():
    curves = {f"rate {k}": np.linspace(2e5, 4e4 * k, 31) for k in range(1, 5)}
    labels = lab.loss_curves(curves).figure.findobj(Label)
    assert len({label.line.get_color() for label in labels}) == 4
    for label in labels:
        close(label.line.get_ydata(), curves[label.text] / 1000)


def test_behind_the_curve():
    figure = lab.behind_the_curve()
    close(np.diff(np.log2(figure.figure.axes[0].get_yticks())), 1)
    for rate in [0.01, 0.3, 0.82, 0.78]:
        path = descend(FOUR_FEATURES, PRICE, rate, 30)
        close(figure.set(rate=rate)["weights"].get_ydata(), path[:, 1])
        close(figure["losses"].get_ydata(), ref.half_mse(FOUR_FEATURES, PRICE, path) / 1000)
    moves = np.diff(figure["weights"].get_ydata())
    assert (moves[1:] * moves[:-1] < 0).all(), "At 0.78 the weight zigzags,"
    assert (np.diff(figure["losses"].get_ydata()) < 0).all(), "while the loss only falls."


def test_flat_but_far():
    X1 = ref.with_ones(ref.X)
    path = descend(X1, ref.Y, 1 / curvatures(X1)[-1], 300)
    left, right = lab.flat_but_far().figure.axes
    close(left.lines[0].get_ydata(), ref.half_mse(X1, ref.Y, path))
    close(np.polyfit(*right.lines[0].get_data(), 1)[::-1], path[-1])
    first, last = np.linalg.norm((path[[0, -1]] @ X1.T - ref.Y) @ X1, axis=1)
    assert round(last / first, 5) == 0.00014 and round(path[1, 1]) == 91
    assert not gd.gradient_descent(
        gd.SquaredError(ref.X, ref.Y), 1 / curvatures(X1)[-1], 300
    ).converged


def test_bowl_axes():
    figure = lab.bowl_axes()
    close([arrow[1] for arrow in lines_named(figure, "δ")], [(1, 0), (1, 1), (1, -1)])
    close([arrow[1] for arrow in lines_named(figure, "Hδ")], [(2, 1), (3, 3), (1, -1)])


@pytest.mark.parametrize("kappa, steps", [(5, 31), (100, 688), (1000, 6905)])
def test_the_table_of_steps(kappa, steps):
    assert (1 - 1 / kappa) ** steps <= 1 / 1000 < (1 - 1 / kappa) ** (steps - 1)


def test_the_edge_that_the_lesson_opens_with():
    X1, y = ref.with_ones([1, 2, 3, 4], [2, 1, 4, 3]), np.array([6, 5, 12, 11])
    close(descend(X1, y, 0.1300, 10_000)[-1], [1, 1, 2], atol=1e-6)
    assert np.abs(descend(X1, y, 0.1302, 10_000)[-1]).max() > 1e4
    assert (round(curvatures(X1)[-1], 2), round(2 / curvatures(X1)[-1], 5)) == (15.37, 0.13012)


def test_what_the_prose_says_of_the_real_houses():
    gentle, steep = curvatures(HUNDREDS)
    assert (round(gentle, 3), round(steep, 2), round(steep / gentle)) == (0.145, 5.31, 37)
    assert (1 - 2 * gentle / steep) ** 40 > 0.1
    assert round(2 / curvatures(FOUR_FEATURES)[-1], 3) == 0.788
    assert round(np.linalg.cond(ref.with_ones(*COLUMNS)) ** 2, -9) == 23e9
    years_centred = ref.with_ones(*COLUMNS[:3], COLUMNS[3] - COLUMNS[3].mean())
    assert np.linalg.cond(years_centred) ** 2 < 23e9 / 1000
    assert round(np.linalg.cond(FOUR_FEATURES) ** 2, 1) == 13.5


@pytest.mark.parametrize("rate", [0.003, 0.01, 0.03, 0.1])
def test_the_trials_to_choose_from_are_runs_on_one_bowl(rate):
    powers = 2 * np.array([20, 30])
    losses = 20 + 879.9 * (1 - rate) ** powers + 0.1 * (1 - 21 * rate) ** powers
    said = "| {} | {:.0f} | {:.0f} |".format(rate, *losses)
    assert said in gd.exercise("choose_from_trials").question
