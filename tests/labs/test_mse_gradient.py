"""Lesson 03: its figures recomputed, and the answers to its choices."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import pytest

from gdlib.exercises.running import OutOfTime, run
from gdlib.labs import batch_sgd_minibatch, mse_gradient
from gdlib.live.labels import Label
from tests.labs import reference as ref
from tests.labs.reference import HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {"where_the_sum_went": "holds $n$ sums", "shapes_prove": "finite differences"}
FOUR, TARGETS = ref.with_ones([1, 2, 3, 4], [2, 1, 4, 3]), np.array([6, 5, 12, 11])


def right(theta, X1, y):
    return X1.T @ (X1 @ theta - y) / len(y)


def endless(*arguments):
    while True:
        pass


def test_worked_example():
    lab = mse_gradient.worked_example()
    assert lab.caption == "Step 1: b = 0.35, w = (1.95, 2), J = 2.05."
    for rate, step in [(0.1, 1), (0.01, 20), (0.13, 7)]:
        path = descend(FOUR, TARGETS, rate, 20, start=[0, 1, 1])
        losses = ref.half_mse(FOUR, TARGETS, path)
        close(lab.set(rate=rate, step=step)["predictions"].get_ydata(), FOUR @ path[step])
        close(lab["residuals"].get_ydata()[1::3], FOUR @ path[step])
        close(lab["slopes"].get_ydata()[1::3], right(path[step], FOUR, TARGETS))
        close(lab["curve"].get_ydata(), losses)
        close(lab["so far"].get_ydata(), losses[: step + 1])
    assert "diverged" not in lab.set(rate=0.2, step=1).caption
    assert "diverged" in lab.set(step=20).caption


def test_the_worked_example_shows_the_lessons_numbers():
    lab = mse_gradient.worked_example().set(step=0)
    written = {label.text for label in lab.figure.findobj(Label)}
    assert written >= {"−3", "−2", "−5", "−4", "−3.5", "−9.5", "−10", "J = 6.75"}
    for rate, grows in [(0.126, False), (0.132, True)]:
        losses = lab.set(rate=rate)["curve"].get_ydata()
        assert (losses[-1] > losses[-2]) == grows
    assert "Off the edge (▲): the loss" in lab.set(rate=0.1445).caption


def test_many_starts_maps_the_runs_of_the_lesson():
    starts = np.random.default_rng(0).uniform(-10, 10, size=(5, 3))
    paths = [descend(FOUR, TARGETS, 0.1, 1000, start=start) for start in starts]
    distances = [np.linalg.norm(path - [1, 1, 2], axis=1) for path in paths]
    panels = mse_gradient.many_starts(distances).figure.axes
    lines = {line.get_gid(): line for axes in panels for line in axes.lines}
    for k, (path, distance) in enumerate(zip(paths, distances), 1):
        close(lines[f"path {k}"].get_xydata(), path[:, 1:])
        close(lines[f"distance {k}"].get_ydata(), distance)
        assert lines[f"path {k}"].get_color() == lines[f"distance {k}"].get_color()


def test_your_gradient():
    lab = mse_gradient.your_gradient(ref.halved(ref.squared))
    ref.shows_a_path_at_half_the_rate(lab, HUNDREDS, PRICE, [400, -100])
    path = descend(HUNDREDS, PRICE, 0.1, 4, None, [-100, 50])
    close(lab.set(rate=0.2, b=-100, w=50, step=4)["your path"].get_xydata(), path)
    close(lab["your curve"].get_ydata(), ref.half_mse(HUNDREDS, PRICE, path))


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
        (lambda theta, *data: right([400, -100], *data), "step 2: yours repeats", "blew up"),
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
    caption = mse_gradient.your_gradient(right).set(rate=1).caption
    assert "paths agree" in caption and "Even the true run needs a lower rate" in caption
    assert "It was stopped at step" in caption
    assert "stopped" not in mse_gradient.your_gradient(right).set(rate=1, step=2).caption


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
