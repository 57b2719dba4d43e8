"""Lesson 03: its figures recomputed, and the answers to its choices."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest
from matplotlib.path import Path

import gdlib as gd
from gdlib.exercises.running import OutOfTime, run
from gdlib.labs import batch_sgd_minibatch, mse_gradient
from gdlib.live.labels import Label
from tests.labs import reference as ref
from tests.labs.reference import HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {
    "which_product_fits": "the result has 6",
    "size_of_the_gradient": "8",
    "hops_that_grow": "−1.1",
    "find_the_wrong_slope": "$w_1$ is wrong",
    "spot_the_broadcast": "Flatten",
    "where_the_sum_went": "holds 5 sums",
    "shapes_prove": "finite differences",
}
GUESS = np.array([0, 1, 1])
BEYOND_100 = HUNDREDS - [0, 1]
FOUR, TARGETS = ref.with_ones([1, 2, 3, 4], [2, 1, 4, 3]), np.array([6, 5, 12, 11])


def right(theta, X1, y):
    return X1.T @ (X1 @ theta - y) / len(y)


def endless(*arguments):
    while True:
        pass


def loss_at(*theta):
    return ref.half_mse(FOUR, TARGETS, [np.array(theta)])[0]


def words(lab):
    """The words that follow the controls."""
    return {label.text for label in lab.figure.findobj(Label)}


def numbers_in(still):
    texts = [text.get_text().replace("−", "-") for text in still.figure.axes[0].texts]
    return [int(text) for text in texts if text.lstrip("-").isdigit()]


def number_under(lab, name):
    """The printed number that a lit cell lies over."""
    box = Path(lab[name].get_xy())
    texts = lab.figure.axes[0].texts
    (text,) = [text for text in texts if box.contains_point(text.get_position())]
    np.testing.assert_allclose(box.vertices[:4].mean(axis=0), text.get_position())
    return int(text.get_text().replace("−", "-"))


def test_four_predictions():
    lab = mse_gradient.four_predictions()
    assert words(lab) >= {"−3", "−2", "−5", "−4", "J = 6.75"}
    lab.set(b=0.5, w1=2, w2=1.5)
    close(lab["part w₁"].get_ydata()[1::3], [2.5, 4.5, 6.5, 8.5])
    close(lab["part w₂"].get_ydata()[1::3], [5.5, 6, 12.5, 13])
    close(lab["residuals"].get_ydata()[::3], TARGETS)
    close(lab["loss"].get_ydata(), [0, (0.25 + 1 + 0.25 + 4) / 8])
    assert "matched" not in lab.caption and "matched" in lab.set(b=1, w1=1, w2=2).caption


def test_nudge_through_stages():
    lab = mse_gradient.nudge_through_stages()
    assert words(lab) >= {
        "× 3",
        "× 5.5",
        "w goes from 6 to 6.5, which is 1 nudge",
        "r goes from 2 to 3.5, which is 3 nudges",
        "S goes from 4 to 12.25, which is 16.5 nudges",
    }
    for h in (0.5, 0.1, 0.001):
        lab.set(h=h)
        close([lab[name].get_xdata()[1] for name in "wrS"], [1, 3, 12 + 9 * h])
    assert "3 × 4.003 = 12.009" in lab.caption


def test_routes():
    lab = mse_gradient.routes()
    for name, nudge in zip(["b", "w₁", "w₂"], 0.01 * np.eye(3)):
        slope = (loss_at(*GUESS + nudge) - loss_at(*GUESS - nudge)) / 0.02
        assert f"∂J/∂{name} = −{-slope:g}" in words(lab.set(parameter=name, count=4))
    assert words(lab.set(count=2)) >= {"2 × (−0.75) = −1.5", "1 × (−0.5) = −0.5", "so far: −2"}
    boxes = {text.get_text(): text.get_position()[1] for text in lab.figure.axes[0].texts}
    close(lab["routes"].get_ydata()[[1, 4]], [boxes["r₁ = −3"], boxes["r₂ = −2"]])


def test_rows_times_weights():
    lab = mse_gradient.rows_times_weights()
    for count, pair in enumerate(zip([1, 2, 2, 1, 3, 4, 4, 3], [5, 7] * 4), 1):
        lab.set(count=count)
        assert (number_under(lab, "entry"), number_under(lab, "partner")) == pair
    assert words(lab) == {"19", "17", "43", "41", "4 × 5 + 3 × 7 = 41"}
    assert words(lab.set(count=3)) == {"19", "", "2 × 5 + …"}


def test_columns_times_residuals():
    lab = mse_gradient.columns_times_residuals()
    for count, pair in enumerate(zip([1, 2, 3, 4, 2, 1, 4, 3], [-3, -2, -5, -4] * 2), 1):
        lab.set(count=count)
        assert (number_under(lab, "entry"), number_under(lab, "partner")) == pair
        assert lab["column"].get_xy()[0, 0] == (count > 4)
    assert words(lab) == {"−38", "−40", "2 × (−3) + 1 × (−2) + 4 × (−5) + 3 × (−4) = −40"}


def test_the_still_grids_hold_the_right_numbers():
    assert numbers_in(mse_gradient.dot_product()) == [3, 4, 5, 7, 15, 28]
    assert numbers_in(mse_gradient.transpose())[8:] == [1, 2, 3, 4, 2, 1, 4, 3]
    assert numbers_in(mse_gradient.matrix_times_matrix())[24:] == [
        4,
        10,
        10,
        10,
        30,
        28,
        10,
        28,
        30,
    ]
    close(numbers_in(mse_gradient.broadcasting())[32:], (TARGETS[:, None] - TARGETS).ravel())


def test_worked_example():
    lab = mse_gradient.worked_example()
    assert lab.caption == "Step 1: b = 0.35, w = (1.95, 2), J = 2.0519."
    close(lab["b ahead"].get_ydata(), descend(FOUR, TARGETS, 0.1, 500, start=GUESS)[10:, 0])
    for rate, step in [(0.1, 1), (0.01, 20), (0.12, 500)]:
        path = descend(FOUR, TARGETS, rate, step, start=GUESS)
        lab.set(rate=rate, step=step)
        close(lab["residuals"].get_ydata()[1::3], FOUR @ path[-1] - TARGETS)
        for name, values in zip(["b", "w₁", "w₂"], path.T):
            close(lab[f"{name} first"].get_ydata(), values[:11])
            close(lab[f"{name} later"].get_ydata(), values[10:])
    assert words(lab.set(rate=0.1, step=10)) >= {"−0.63", "−0.03", "−0.16", "0.44"}
    assert "b = 1, w = (1, 2)" not in lab.set(step=300).caption
    assert "b = 1, w = (1, 2)" in lab.set(step=400).caption
    assert "w = (1.04, " in lab.set(step=100).caption
    assert "b = 0.98, w = (1, 2), J is below 0.0001." in lab.set(rate=0.1, step=300).caption
    assert "J = 111.19" in lab.set(rate=0.14, step=10).caption
    residuals = FOUR @ descend(FOUR, TARGETS, 0.14, 10, start=GUESS)[-1] - TARGETS
    assert words(lab) >= {f"−{-r:.1f}".removesuffix(".0") for r in residuals}
    assert "diverged" in lab.set(rate=0.14, step=100).caption


def test_what_the_lesson_says_of_the_run():
    paths = {rate: descend(FOUR, TARGETS, rate, 100, start=GUESS) for rate in (0.03, 0.1, 0.12)}
    turns = {rate: (np.diff(np.sign(np.diff(p[:, 2]))) != 0).sum() for rate, p in paths.items()}
    assert turns[0.03] <= 1 < turns[0.1] < turns[0.12]
    assert paths[0.03][-1, 0] < paths[0.1][-1, 0] < paths[0.12][-1, 0] < 1
    assert (FOUR @ paths[0.1][2] < TARGETS).all() and paths[0.1][-1, 1] > 1.03
    close(descend(FOUR, TARGETS, 0.05, 3000, start=GUESS)[-1], [1, 1, 2])


def test_the_overshoot_halves_and_delivery_is_sorted_out_last():
    curvatures, directions = np.linalg.eigh(FOUR.T @ FOUR / 4)
    assert -0.55 < 1 - 0.1 * curvatures[2] < -0.45
    assert abs(directions[:, 0]).argmax() == 0
    close(abs(directions[:, 1]), [0, 0.5**0.5, 0.5**0.5], atol=1e-9)


def test_the_houses_diverge_at_the_shops_rate():
    houses = gd.load_houses()
    X1 = ref.with_ones(houses["area"] / 100, houses["bedrooms"], houses["bathrooms"])
    assert 0.05 < 2 / np.linalg.eigvalsh(X1.T @ X1 / len(X1))[-1] < 0.1
    assert round(np.linalg.lstsq(X1, houses["price"])[0][2]) == -67


def test_two_more_features_lower_the_houses_loss_a_little():
    houses = gd.load_houses()
    X1 = ref.with_ones(houses["area"] / 100, houses["bedrooms"], houses["bathrooms"])
    theta, squares, *_ = np.linalg.lstsq(X1, PRICE)
    assert round(theta @ [1, 1.5, 3, 2]) == 430
    assert round(squares[0] / (2 * len(X1)), -2) == 34_400
    assert round(np.linalg.lstsq(X1[:, :2], PRICE)[1][0] / (2 * len(X1)), -2) == 35_600


def test_equal_columns_stop_the_solver():
    equal = FOUR[:, [0, 1, 1]]
    with pytest.raises(np.linalg.LinAlgError, match="Singular matrix"):
        np.linalg.solve(equal.T @ equal, equal.T @ TARGETS)


def test_two_secants():
    still = mse_gradient.two_secants()
    assert words(still) == {"tangent: −9.5", "both ways: −9.5", "one way: −5.75"}
    (line,) = [line for line in still.figure.axes[0].lines if line.get_gid() == "both ways"]
    close(line.get_xydata(), [[0, loss_at(0, 0, 1)], [2, loss_at(0, 2, 1)]])


def test_the_numbers_worked_in_the_text():
    close(right(np.array([2, -1, 3]), FOUR, TARGETS), [-1.5, -5.5, -4])
    close(FOUR @ [0.35, 1.95, 2] - TARGETS, [0.3, 1.25, 2.2, 3.15])
    close(loss_at(0.35, 1.95, 2), 2.051875)
    close([loss_at(0, 1.01, 1), loss_at(0, 0.99, 1)], [6.655375, 6.845375])
    close(FOUR.T @ np.c_[FOUR, TARGETS], [[4, 10, 10, 34], [10, 30, 28, 96], [10, 28, 30, 98]])


def test_many_starts_maps_the_runs_of_the_lesson():
    weights = np.random.default_rng(9055).uniform(-10, 10, size=(5, 2))
    starts = np.column_stack([[-3, 4, 0, -1, 3], weights])
    paths = [descend(FOUR, TARGETS, 0.03, 1000, start=start) for start in starts]
    distances = [np.linalg.norm(path - [1, 1, 2], axis=1) for path in paths]
    assert len(mse_gradient.many_starts(distances).figure.axes) == 1
    panels = mse_gradient.many_starts(distances, paths).figure.axes
    lines = {line.get_gid(): line for axes in panels for line in axes.lines}
    for k, (path, distance) in enumerate(zip(paths, distances), 1):
        close(lines[f"path {k}"].get_xydata(), path[:, 1:])
        close(lines[f"distance {k}"].get_ydata(), distance)
        assert lines[f"path {k}"].get_color() == lines[f"distance {k}"].get_color()
        on_map = ref.half_mse(FOUR, TARGETS, [np.r_[1, theta[1:]] for theta in path])
        assert (np.diff(np.digitize(on_map, [20, 100, 400, 1000])) <= 0).all(), "It seems to climb."


def test_your_gradient():
    lab = mse_gradient.your_gradient(ref.halved(ref.squared))
    close(lab["true path"].get_xydata()[-1], np.linalg.lstsq(BEYOND_100, PRICE)[0], atol=5)
    assert round(np.linalg.lstsq(BEYOND_100, PRICE)[0][0]) == 273
    ref.shows_a_path_at_half_the_rate(lab, BEYOND_100, PRICE, [800, 230])
    path = descend(BEYOND_100, PRICE, 0.1, 4, None, [-100, 50])
    close(lab.set(rate=0.2, b=-100, w=50, step=4)["your path"].get_xydata(), path)
    close(lab["your curve"].get_ydata(), ref.half_mse(BEYOND_100, PRICE, path))


def test_a_faulty_run_stands_in_for_a_missing_answer():
    end = mse_gradient.your_gradient()["faulty path"].get_xydata()[-1]
    area = BEYOND_100[:, 1]
    close(end, [800, area @ (PRICE - 800) / (area @ area)], atol=1e-3)


@pytest.mark.parametrize(
    "function, said, outcome",
    [
        (None, "Answer the exercise", ""),
        (right, "The two paths agree", ""),
        (lambda *given: right(*given) / 2, "the right way, and is 0.5 times as long", ""),
        (lambda *given: right(*given) * 1081, "the right way, and is 1,081 times", "blew up"),
        (lambda *given: -right(*given), "the opposite way, and is just as long", "blew up"),
        (lambda *given: -right(*given) / 1000, "the opposite way", "Your loss rose by"),
        (lambda *given: right(*given) * [0, 1], "in w is right, but not the step in b", ""),
        (lambda *given: right(*given)[::-1] * [1, -1], "90° off course", "Your loss rose by"),
        (lambda theta, *data: right([800, 230], *data), "step 2: yours repeats", "blew up"),
        (lambda theta, *data: theta * 0, "does not move", ""),
        (lambda theta, *data: theta * np.nan, "no longer a pair of finite numbers", "blew up"),
        (lambda theta, *data: theta * 1e300, "far too long", "blew up"),
    ],
)
def test_the_caption_tells_bugs_apart(function, said, outcome):
    lab = mse_gradient.your_gradient(function)
    first, _, second = lab.caption.partition("\n")
    assert said in first and outcome in second and bool(outcome) == bool(second)
    assert not lab.frame(lab.key)["failed"]
    assert "\n" not in lab.set(step=0).caption


def test_too_large_a_rate_is_not_blamed_on_the_learner():
    caption = mse_gradient.your_gradient(right).set(rate=1.4).caption
    assert "paths agree" in caption and "Even the true run needs a lower rate" in caption
    assert "It was stopped at step" in caption
    assert "stopped" not in mse_gradient.your_gradient(right).set(rate=1.4, step=2).caption


@pytest.mark.parametrize(
    "function, said",
    [
        (lambda theta, X1, y: 1 / 0, "ZeroDivisionError at line"),
        (lambda theta, X1, y: X1 @ y, "Is a transpose missing?"),
        (lambda theta, X1, y: X1, "flat array, but it returned shape (1081, 2)"),
        (lambda theta, X1, y: None, "returned no numbers"),
        (endless, "Does a loop never end?"),
    ],
)
def test_a_broken_function_is_flagged_under_the_true_path(function, said):
    lab = mse_gradient.your_gradient(function)
    for step in (25, 0):
        frame = lab.set(step=step).frame(lab.key)
        assert said in frame["caption"] and frame["failed"] and frame["svg"]


def test_a_loop_that_is_endless_at_some_rates_is_waited_for_only_once():
    def descent(theta, X1, y, rate, steps):
        return endless() if rate > 0.5 else theta

    lab = batch_sgd_minibatch.your_descent(descent)
    assert "too long" in lab.set(rate=0.6).caption
    began = time.process_time()
    assert all("too long" in lab.set(rate=rate).caption for rate in (0.7, 0.8, 0.9, 1))
    assert time.process_time() - began < 1
    assert "too long" not in lab.set(rate=0.1).caption


def test_the_time_limit_works_on_any_thread_and_past_an_except():
    def stubborn():
        while True:
            with suppress(Exception):
                endless()

    with ThreadPoolExecutor() as pool:
        assert isinstance(pool.submit(run, stubborn, (), 0.02).result().error, OutOfTime)


@pytest.mark.parametrize(
    "loop", ["while True: pass", "while 1: x = 1", "all(1 for _ in iter(int, 1))"]
)
def test_the_time_limit_stops_a_loop_on_one_line(loop):
    assert isinstance(run(lambda: exec(loop, {}), (), seconds=0.02).error, OutOfTime)


def test_the_time_limit_is_optional_and_leaves_a_debugger_in_place():
    def debugger(frame, event, argument):
        return None

    before = sys.gettrace()
    sys.settrace(debugger)
    try:
        assert run(sys.gettrace, ()).value is debugger
        assert run(abs, (-2,), seconds=5).value == 2
        assert isinstance(run(endless, (), seconds=0.02).error, OutOfTime)
        assert sys.gettrace() is debugger
    finally:
        sys.settrace(before)
