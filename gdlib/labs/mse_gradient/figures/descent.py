"""Lesson 03: the gradient, checked and put to work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import houses_in_hundreds, least_squares
from gdlib.labs.learner_paths import by_gradient, compare_paths
from gdlib.labs.mse_gradient.figures.pieces import BEST, COLOURS, GUESS, NAMES, ORDERS, X, Y
from gdlib.live import Live, Still, Update, log_slider, moving, notches, playable, style
from gdlib.live.drawing import segments, trouble
from gdlib.live.labels import blank, tag
from gdlib.live.maps import contour_map, mark_best
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import short_text, vector_text
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace


def your_gradient(mse_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the house prices with the learner's ``mse_gradient``."""
    houses = houses_in_hundreds()
    # Counting area from 100 m² makes the bowl short enough for 25 steps to reach its bottom.
    loss = SquaredError(houses.X1[:, 1] - 1, houses.y)
    view, rate = ((-200.0, 900.0), (-200.0, 600.0)), log_slider("learning rate", 0.01, 1.5, 0.5)
    steps = by_gradient(mse_gradient, loss)
    names = {"xlabel": "bias b (thousand $)", "ylabel": "weight w (thousand $ per 100 m²)"}
    best = least_squares(loss)
    return compare_paths(steps, loss, (800, 230), view, rate, best, show_a_fault=True, **names)


def _residual_bars(axes: Axes) -> Callable[[Array], None]:
    """A function that draws the four residuals at a given θ, above or below zero."""
    orders, reach = np.arange(1, 5), 6.2
    axes.set(xlim=(0.45, 4.55), ylim=(-reach, reach), xticks=orders, title="The residuals")
    axes.set(xlabel="order i", ylabel="prediction − bill (dollars)")
    axes.axhline(0, color=style.INK, linewidth=0.8)
    look = {"color": style.RED, "linewidth": 20, "solid_capstyle": "butt", "alpha": 0.7}
    bars = moving(axes, "residuals", "the residuals", **look)
    labels = [
        blank(axes, f"r {i}", i, 0, "above", size=10, color=style.RED, gap=2) for i in range(1, 5)
    ]

    def show(theta: Array) -> None:
        residuals = ORDERS.predict(theta) - Y
        bars.set_data(*segments(orders, 0, orders, residuals))
        for label, r in zip(labels, residuals):
            # A bar with no room at its tip is labelled at its foot, across the zero line.
            fits = abs(r) < reach - 1
            label.line.set_ydata([r if fits else 0])
            label.direction = np.array([0, 1 if (r >= 0) == fits else -1])
            label.text = short_text(r, 2 if fits else 1) if abs(r) < 100 else ""

    return show


def worked_example() -> Live:
    """The four-sample example, from the first step to the bottom."""
    early, steps = 10, 500

    @lru_cache(maxsize=8)
    def run(rate: float) -> Trace:
        return gradient_descent(ORDERS, rate, steps, start=GUESS)

    def draw(figure: Figure) -> Update:
        left, first, later = figure.subplots(1, 3, width_ratios=[1.15, 1, 1])
        show_residuals = _residual_bars(left)
        first.set(xlim=(-0.4, early + 2.4), xticks=range(0, early + 1, 2), ylabel="parameter")
        first.set_title(f"The first {early} steps")
        later.set(xlim=(0, steps + 15), xticks=[early, *range(100, steps + 1, 100)])
        later.set_title(f"Steps {early} to {steps}")
        later.set_yticks([1, 2], ["best b\nand w₁", "best w₂"])
        later.yaxis.tick_right()
        for axes in (first, later):
            axes.set(ylim=(-0.5, 2.9), xlabel="step")
            for value in (1, 2):
                axes.axhline(value, **style.GUIDE)
        invitation = blank(first, "invitation", 6.5, 1.5, color=style.GREY)
        swings = blank(later, "swings", 70, 1.5, "right", color=style.GREY, gap=0)
        curves, names = [], []
        for name, colour, size in zip(NAMES, COLOURS, [9, 14, 7]):  # each shows when they coincide
            ahead = moving(later, f"{name} ahead", "the steps to come", color=colour, alpha=0.3)
            names.append(tag(ahead, name, "below right" if name == "b" else "above right", 0.05))
            dot = style.NOW | {"color": colour, "markersize": size}
            parts = [
                (
                    moving(axes, f"{name} {part}", "the parameters", color=colour),
                    moving(axes, f"{name} {part} dot", "the parameters", **dot),
                )
                for axes, part in [(first, "first"), (later, "later")]
            ]
            tag(parts[0][1], name, gap=8)
            curves.append((ahead, parts))

        def update(rate: float, step: int) -> str:
            trace = run(rate)
            counts = np.arange(len(trace.path))
            so_far = counts[: step + 1]
            theta, last = trace.path[so_far[-1]], so_far[-1]
            show_residuals(theta)
            invitation.text = "press Step" if step <= 1 else ""
            swings.text = "← ever wider swings" if trace.diverged else ""
            for label, name in zip(names, NAMES):
                label.text = "" if trace.diverged else name
            # The pale guide leaves out the early steps, which the learner is asked to predict.
            guide = counts[early:]
            for (ahead, parts), values in zip(curves, trace.path.T):
                ahead.set_data(guide, values[guide])
                for (line, now), shown in zip(parts, [so_far[: early + 1], so_far[early:]]):
                    line.set_data(shown, values[shown])
                    now.set_data(shown[-1:], values[shown[-1:]])
            said = f"b = {short_text(theta[0])}, w = {vector_text(theta[1:])}"
            loss = ORDERS(theta)
            height = "J is below 0.0001" if loss < 1e-4 else f"J = {short_text(loss, 4)}"
            return f"Step {last}: {said}, {height}.\n{trouble(trace, step=step)}"

        return update

    shown = [*range(early + 1), 15, 20, 30, 50, 75, 100, 150, 200, 300, 400, steps]
    return Live(
        draw,
        "After step 1, all four residuals are positive. Pale lines show b, w₁ and w₂ "
        "reaching their best values hundreds of steps later.",
        size=(9.5, 3.8),
        rate=notches("learning rate", [0.01, 0.02, 0.03, 0.05, 0.1, 0.12, 0.14], 0.1),
        step=playable(notches("step", shown, 1), seconds=14),
    )


def two_secants() -> Still:
    """The loss against w₁, with the secants from nudging one way and both ways."""

    def height(w1: float) -> float:
        return ORDERS([GUESS[0], w1, GUESS[2]])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.25, 2.5), ylim=(-1.5, 24), xticks=range(3))
        axes.set(xlabel="apple price w₁", ylabel="loss J")
        axes.set_title("On a parabola, nudging both ways gives the tangent's slope")
        across = np.linspace(-0.2, 2.45, 60)
        axes.plot(across, [height(w1) for w1 in across], color=style.PALE, linewidth=3)
        tilt, ends = ORDERS.gradient(GUESS)[1], np.array([0.1, 1.75])
        lines: list[tuple[str, Any, Any, str, str, float]] = [
            ("tangent", ends, height(1) + tilt * (ends - 1), style.INK, "below left", 0.4),
            ("both ways", [0, 2], [height(0), height(2)], style.BLUE, "above right", 0.4),
            ("one way", [1, 2], [height(1), height(2)], style.RED, "above right", 1),
        ]
        for name, x, y, colour, side, along in lines:
            (line,) = axes.plot(x, y, color=colour, gid=name)
            slope = short_text((y[1] - y[0]) / (x[1] - x[0]))
            tag(line, f"{name}: {slope}", side, along, gap=8 if along == 1 else 4)
        axes.plot(range(3), [height(w1) for w1 in range(3)], **style.NOW)

    alt = "A parabola with its tangent at 1. The secant from 0 to 2 is parallel to the tangent."
    return Still(draw, alt, size=(7.5, 3.6))


def many_starts(distances: list[Array], paths: Sequence[Array] = ()) -> Still:
    """How far each run is from the best θ, beside a map of the weights if `paths` are given."""
    colours = [style.BLUE, style.RED, style.GREEN, style.WINE, style.GOLD]

    def draw_map(axes: Axes) -> None:
        at_best_bias = SquaredError(X, Y - BEST[0], intercept=False)
        contour_map(axes, at_best_bias, (-13, 14), (-12.5, 12.5), levels=[20, 100, 400, 1000])
        axes.set(aspect="equal", xlabel="weight w₁", ylabel="weight w₂")
        axes.set_title("The paths meet at the bottom")
        mark_best(axes, BEST[1:], "above right")
        for k, (path, colour) in enumerate(zip(paths, cycle(colours)), 1):
            weights = path[:, 1:]
            axes.plot(*weights.T, color=colour, gid=f"path {k}")
            arrowheads(axes.plot(*weights[:2].T, color=colour)[0])
            (start,) = axes.plot(*weights[0], **style.NOW)
            start.set_color(colour)
            tag(start, f"run {k}", "right" if weights[0, 1] > weights[1, 1] else "below")

    def draw(figure: Figure) -> None:
        if paths:
            left, right = figure.subplots(1, 2, width_ratios=[1.4, 1])
            draw_map(left)
        else:
            right = figure.subplots()
        for k, (distance, colour) in enumerate(zip(distances, cycle(colours)), 1):
            right.plot(distance, color=colour, gid=f"distance {k}")
        right.set(
            xlim=(-25, min(1000, len(distances[0]))), xlabel="step", ylabel="distance from θ*"
        )
        right.set_title("Every distance falls towards 0")

    return Still(draw, "Runs from scattered starts all close in on one point.", size=(9, 4.4))
