"""Figures for lesson 03."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import HUNDREDS_VIEW, houses_in_hundreds, least_squares
from gdlib.labs.learner_paths import by_gradient, compare_paths
from gdlib.live import Live, Still, Update, log_slider, moving, playable, slider, style
from gdlib.live.drawing import segments, trouble, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map, mark_best
from gdlib.live.marks import arrowheads, watch
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

X, Y = np.array([[1, 2], [2, 1], [3, 4], [4, 3]]), np.array([6, 5, 12, 11])


def _short(value: float) -> str:
    """A number to two decimals at most, or whole if it is large."""
    return f"{round(value, 2 if abs(value) < 100 else 0):z,.12g}".replace("-", "−")


def _numbers(axes: Axes, xs: Iterable[int], colour: str) -> Callable[[Array, Array], None]:
    """A function that writes each upright bar's value beyond its tip, if that is in view."""
    labels = {x: tag(moving(axes, f"tip {x}", linestyle="", color=colour), "", "") for x in xs}
    low, high = axes.get_ylim()

    def write(values: Array, tips: Array) -> None:
        for (x, label), value, tip in zip(labels.items(), values, tips):
            label.line.set_data([x], [tip + math.copysign(1.3, value)])
            label.text = _short(value) if low + 2 < tip < high - 2 else ""

    return write


def worked_example() -> Live:
    """The four-sample example, one step at a time."""
    loss, samples, steps = SquaredError(X, Y), np.arange(1, 5), 20

    @lru_cache(maxsize=4)
    def run(rate: float) -> Trace:
        return gradient_descent(loss, rate, steps, start=[0, 1, 1])

    def draw(figure: Figure) -> Update:
        left, middle, right = figure.subplots(1, 3, width_ratios=[1.75, 0.85, 1])
        left.plot(*segments(samples - 0.25, Y, samples + 0.25, Y), color=style.INK, linewidth=2.5)
        note(left, 2.75, Y[2], "target y", "left", gap=1, weight="bold")
        left.set(xlim=(0.5, 6.5), ylim=(-1, 21), xticks=samples, yticks=range(0, 21, 5))
        left.set(xlabel="sample i", ylabel="y and ŷ")
        left.set_title("Four residuals, r = ŷ − y,")
        thick = {"linewidth": 5, "solid_capstyle": "butt"}
        residuals = moving(left, "residuals", "predictions", **style.RESIDUAL | thick)
        predictions = moving(
            left, "predictions", "predictions", **style.PREDICTION | {"markersize": 9}
        )
        tag(predictions, "prediction ŷ", "right", gap=22)
        write_residuals = _numbers(left, samples, style.RED)

        middle.axhline(0, **style.GUIDE)
        middle.set(xlim=(-0.6, 2.6), ylim=(-14, 14), title="give three slopes,")
        middle.set(xlabel="parameter", ylabel="slope of J")
        middle.set_xticks(range(3), ["b", "w₁", "w₂"])
        bars = {"color": style.SLATE, "linewidth": 24, "solid_capstyle": "butt"}
        slopes = moving(middle, "slopes", "slopes", **bars)
        write_slopes = _numbers(middle, range(3), style.INK)

        right.set(xlim=(-1, steps + 1), yscale="log", ylim=(1e-2, 1e3), xlabel="step")
        right.set(ylabel="loss J", title="and a step changes J")
        curve = moving(right, "curve", "the loss", color=style.PALE, marker="o", markersize=3.5)
        so_far = moving(right, "so far", "the loss", **style.BATCH)
        now = moving(right, "now", "the loss", **style.NOW | {"color": style.BLUE})
        loss_label = tag(now, "", "above right", gap=3)

        def update(rate: float, step: float) -> str:
            trace = run(rate)
            theta, losses = until(trace.path, step)[-1], np.array([*enumerate(trace.losses)])
            predicted, gradient = loss.predict(theta), loss.gradient(theta)
            predictions.set_data(samples, predicted)
            residuals.set_data(*segments(samples, Y, samples, predicted))
            write_residuals(predicted - Y, predicted)
            slopes.set_data(*segments(range(3), 0, range(3), gradient))
            write_slopes(gradient, gradient)
            curve.set_data(*losses.T)
            so_far.set_data(*until(losses, step).T)
            now.set_data(*until(losses, step)[-1:].T)
            whole = min(math.ceil(step), trace.steps)
            said = f"J = {_short(trace.losses[whole])}"
            loss_label.text = said if trace.losses[whole] < 1e3 else ""
            b, w1, w2 = map(_short, trace.path[whole])
            return f"Step {whole}: b = {b}, w = ({w1}, {w2}), {said}.\n{trouble(trace, step=step)}"

        return update

    return Live(
        draw,
        "After one step, four predictions lie above their targets, all three slopes are positive, "
        "and the loss has fallen to 2.05. A grey curve shows it falling further.",
        size=(10, 3.7),
        rate=log_slider("learning rate", 0.003, 0.3, 0.1),
        step=playable(slider("step", 0, steps, 1), seconds=14, glide=True),
    )


def many_starts(distances: list[Array]) -> Still:
    """The lesson's five runs on a map, and how far each given run is from the optimum."""
    starts = np.random.default_rng(0).uniform(-10, 10, size=(5, 3))
    colours = [style.BLUE, style.RED, style.GREEN, style.WINE, style.GOLD]

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        at_best_bias = SquaredError(X, Y - 1, intercept=False)
        contour_map(left, at_best_bias, (-14, 14), (-12, 12), levels=[10, 100, 400, 1000])
        left.set(
            aspect="equal",
            xlabel="weight w₁",
            ylabel="weight w₂",
            title="Five starts, on the map for b = 1",
        )
        mark_best(left, [1, 2])
        sides = ["left", "right", "right", "right", "below"]
        for k, (start, colour, side) in enumerate(zip(starts, colours, sides), 1):
            path = gradient_descent(SquaredError(X, Y), 0.1, 1000, start=start).path
            (line,) = left.plot(*path[:, 1:].T, color=colour, linewidth=1.6, gid=f"path {k}")
            arrowheads(watch(line, f"run {k}"))
            tag(left.plot(*start[1:], **style.NOW | {"color": colour})[0], f"run {k}", side)
        for k, distance in enumerate(distances):
            (line,) = right.plot(distance, color=colours[k % 5], gid=f"distance {k + 1}")
            tag(line, f"run {k + 1}")
        right.set_xlim(0, 1.22 * max(map(len, distances)))
        right.set(yscale="log", xlabel="step", ylabel="distance from (1, 1, 2)")
        right.set_title("Each run closes in on (1, 1, 2)")

    alt = "Five paths from scattered starts meet at one point, and their distances from it fall."
    return Still(draw, alt, size=(9, 3.7))


def your_gradient(mse_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the house prices with the learner's ``mse_gradient``."""
    loss, rate = houses_in_hundreds(), log_slider("learning rate", 0.003, 1, 0.3)
    steps = by_gradient(mse_gradient, loss)
    return compare_paths(steps, loss, (400, -100), HUNDREDS_VIEW, rate, least_squares(loss))
