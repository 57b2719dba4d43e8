"""Lesson 04: the rate and the curvature of one parabola."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.examples import least_squares, three_houses
from gdlib.labs.learning_rate.figures.pieces import (
    COLOURS,
    DOTTED,
    UNTILTED,
    Run,
    behaviour,
    descend,
    factor_panel,
    on_parabola,
)
from gdlib.live import Live, Still, Update, draggable, log_slider, moving, playable, slider, style
from gdlib.live.drawing import until, valley
from gdlib.live.labels import note, tag
from gdlib.live.maps import mark_best
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import fixed_text, height_text
from gdlib.solvers.objective import losses_along


def one_parameter() -> Live:
    """The three houses' θ stepping on its parabola, at a rate of your choice."""
    loss, steps, reach = three_houses(), 10, 18
    curvature, (best,) = loss.hessian([0])[0, 0], least_squares(loss)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.3, 1])
        grid = best + np.linspace(-reach, reach, 101)
        heights = losses_along(loss, grid[:, None])
        valley(left, grid, heights, ylim=(-30e3, heights.max()), title="Each arrow is one step")
        left.set(xlabel="θ (price per m²)", ylabel="loss J")
        left.yaxis.set_major_formatter(lambda height, _: height_text(height))
        mark_best(left, [best, loss([best])], "below")
        draggable(
            left,
            x="start",
            at=lambda start: (start, loss([start])),
            says="drag the start",
            side="above right",
        )
        hops = Run(left, "hops")

        right.axhline(best, **style.GUIDE)
        note(right, steps + 1.2, best, "best", "above", gap=2)
        right.set(xlim=(-0.5, steps + 2), ylim=grid[[0, -1]], title="Where θ is after each step")
        right.set(xlabel="step", ylabel="θ (price per m²)", xticks=range(0, steps + 1, 2))
        history = moving(right, "thetas", "the run", **DOTTED)

        def update(rate: float, start: float, step: float) -> str:
            path = best + descend(curvature, start - best, rate, steps)
            hops.show(np.column_stack([path, losses_along(loss, path)]), step)
            history.set_data(*until([*enumerate(path[:, 0])], step).T)
            now = math.ceil(step)
            return (
                f"At this rate descent {behaviour(1 - rate * curvature)}.\n"
                f"At step {now}, θ is {fixed_text(path[now, 0])}. The best θ is {best:.2f}."
            )

        return update

    return Live(
        draw,
        "Left: the loss of the three houses is a parabola, and θ has taken one short step "
        "down its left side. Right: a chart that records θ after each step.",
        # A tenth of the limit, so that the limit itself is exactly on a notch.
        rate=log_slider("learning rate", 2e-5, 6.3e-4, 0.2 / curvature),
        start=slider("starting θ", 76, 106, 80, 0.5),
        step=playable(slider("step", 0, steps, 1), seconds=6, glide=True),
    )


def four_behaviours() -> Still:
    """Three steps on J = θ² from θ = 10, at each of four rates."""
    rates = {"Crawl": 0.1, "Land": 0.5, "Zigzag": 0.9, "Explode": 1.05}

    def draw(figure: Figure) -> None:
        panels, grid = figure.subplots(1, 4, sharey=True), np.linspace(-15, 15, 101)
        for axes, (name, rate) in zip(panels, rates.items()):
            valley(axes, grid, grid**2, ylim=(-12, 205), xlabel="θ", title=f"{name}: α = {rate}")
            points = on_parabola(2, descend(2, 10, rate, 3))
            arrowheads(axes.plot(*points.T, **DOTTED, gid="hops")[0])
            (start,) = axes.plot(*points[0], **style.NOW)
            tag(start, "start", "above left" if rate < 1 else "below left", weight="normal", gap=3)
        panels[0].set_ylabel("loss J")

    alt = (
        "Four copies of one parabola. Short steps crawl down one side. One step lands at the bottom. "
        "Long steps zigzag from side to side, downwards. Longer steps climb from side to side."
    )
    return Still(draw, alt, size=(9.4, 3.1))


def slope_of_the_slope() -> Still:
    """A wide parabola and a narrow one, and how fast the slope of each grows."""

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        grid = np.linspace(-3, 3, 121)
        parabolas = zip(COLOURS.values(), np.diag(UNTILTED), ["θ²", "5θ²"])
        for colour, curvature, formula in parabolas:
            (curve,) = left.plot(*on_parabola(curvature, grid).T, color=colour)
            tag(curve, f"J = {formula}", "left", 0.97)
            (line,) = right.plot(grid, curvature * grid, color=colour, gid="slope")
            tag(line, f"slope = {curvature:g}θ", "above" if curvature < 5 else "right", 0.12, gap=9)
            heights = curvature * np.array([1, 1, 2])
            right.fill([1, 2, 2], heights, color=colour, alpha=0.25)
            note(right, 2, 1.4 * curvature, f"up {curvature:g}", "right", color=colour, gap=2)
            note(right, 1.5, curvature, "along 1", "below", color=colour, gap=1)
        left.set(xlim=(-3, 3), ylim=(-0.5, 20), xlabel="θ", ylabel="loss J", yticks=range(0, 21, 5))
        left.set_title("The narrower the parabola,")
        right.set(xlim=(-3, 3), ylim=(-22, 24), xlabel="θ", ylabel="slope of J")
        right.set_title("the faster its slope grows")

    alt = (
        "Left: the wide parabola θ² and the narrow parabola 5θ². Right: their slopes are straight "
        "lines, which rise by 2 and by 10 when θ goes up by 1."
    )
    return Still(draw, alt, size=(9, 3.6))


def factor_and_limit() -> Live:
    """A parabola whose curvature you choose, and the factor that each rate then gives."""
    steps, start, highest_rate = 6, 2, 0.6

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        grid = np.linspace(-4, 4, 101)
        left.set(xlim=(-4, 4), ylim=(-1.5, 36), xlabel="θ", ylabel="loss J")
        left.set_title("Descent, starting from θ = 2")
        curve = moving(left, "parabola", "the parabola", True, color=style.SLATE, linewidth=1.5)
        hops = Run(left, "hops")
        limit = factor_panel(right, 1.03 * highest_rate, "The factor falls as the rate rises")
        line = moving(right, "factors", "the factor", True, color=style.SLATE)
        draggable(
            right,
            x="rate",
            at=lambda rate, curvature: (rate, 1 - rate * curvature),
            side="above right",
        )

        def update(curvature: float, rate: float, step: float) -> str:
            curve.set_data(*on_parabola(curvature, grid).T)
            hops.show(on_parabola(curvature, descend(curvature, start, rate, steps)), step)
            line.set_data([0, 1], [1, 1 - curvature])
            limit.set_data([2 / curvature] * 2, [-2.2, 1.5])
            factor = 1 - rate * curvature
            return (
                f"The factor is 1 − {rate:.2f} × {curvature:g} = {fixed_text(factor)}, so descent "
                f"{behaviour(factor)}.\nThe limit is 2 / {curvature:g} = {2 / curvature:.3g}."
            )

        return update

    return Live(
        draw,
        "Left: a parabola, with one step taken. Right: the factor is a straight line that "
        "falls from 1 as the rate rises. The limit is marked where the line passes −1.",
        curvature=slider("curvature λ", 3.5, 12, 4, 0.5),
        rate=slider("learning rate α", 0.01, highest_rate, 0.2, 0.01),
        step=playable(slider("step", 0, steps, 1), seconds=4, glide=True),
    )
