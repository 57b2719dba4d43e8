"""Lesson 10: one parameter, and the parabolas that a run jumps to."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import takewhile

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.examples import adelie, ten_samples
from gdlib.labs.newton_and_quasi_newton.figures.pieces import BFGS, NEWTON
from gdlib.labs.newton_and_quasi_newton.jumps import (
    HALVED,
    REVERSED,
    WHOLE,
    Curve,
    newton_jumps,
    secant_jumps,
    share_that_passes,
)
from gdlib.labs.newton_and_quasi_newton.panels import JumpPanels
from gdlib.live import Live, Still, Update, choice, draggable, moving, playable, slider, style
from gdlib.live.drawing import valley
from gdlib.live.labels import tag
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import fixed_text
from gdlib.losses import CrossEntropy
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.second_order import newton

SIZE = (9, 3.8)


def _birds() -> Curve:
    """Cross-entropy on the Adelie penguins, with one weight and no bias."""
    mass, male = adelie()
    loss = CrossEntropy(mass - 3.7, male, intercept=False)
    return Curve(loss, "weight w", (-2, 13), (0.15, 1), (-0.26, 0.13), "below left")


def _both_ways() -> Curve:
    """Cross-entropy for the input 1, labelled once 0 and once 1."""
    loss = CrossEntropy([1, 1], [0, 1], intercept=False)
    return Curve(loss, "weight w", (-8.5, 8.5), (-1.2, 4.3), (-0.7, 0.7), "below right")


def _jumping(curve: Curve, titles: tuple[str, str], steps: int) -> Callable[[Figure], Update]:
    """The `draw` of a figure that plays Newton's jumps on this curve."""

    def draw(figure: Figure) -> Update:
        panels = JumpPanels(figure, curve, titles, NEWTON)

        def update(start: float, step: float, rule: str = WHOLE) -> str:
            return panels.show(newton_jumps(curve, start, rule, steps), step)

        return update

    return draw


def touch_and_jump() -> Live:
    """Newton's method on one weight: match a parabola, jump to its bottom, and repeat."""
    curve, steps = _birds(), 6
    titles = "Jump to the parabola's bottom,", "where its slope is zero"
    return Live(
        _jumping(curve, titles, steps),
        "Left: a green parabola touches the loss at w = 0, and has its bottom at 3.23. Right: the "
        "parabola's slope is a straight line, which crosses zero at 3.23.",
        size=SIZE,
        start=slider("starting weight", -1, 12, 0, 0.25),
        step=playable(slider("step", 0, steps, 0), seconds=12, glide=True),
    )


def doubling_digits() -> Still:
    """Each weight of a run with its correct digits marked, and its distance from the best."""
    loss = _birds().loss
    w, best = newton(loss, [12], 7, damped=False).path[:, 0], newton(loss).theta[0]

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[1.05, 1])
        left.set(xlim=(-6.5, 19.5), ylim=(len(w) + 0.7, -0.7), title="The correct digits double")
        left.set_axis_off()
        for row, value in enumerate([*w, best]):
            digits, wanted = (f"{number:15.12f}" for number in (value, best))
            same = [a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(digits, wanted))]
            left.text(-6.5, row, f"step {row}" if row < len(w) else "best", va="center")
            for place, digit in enumerate(digits):
                is_right = place < len(same) and row < len(w)
                look = {"color": style.GREEN, "weight": "bold"} if is_right else {}
                left.text(place, row, digit, ha="center", va="center", size=13, **look)
            if row < len(w):
                count = "all" if digits == wanted else sum(map(str.isdigit, same))
                left.text(19, row, count, ha="right", va="center", color=style.GREEN, weight="bold")
        left.axhline(len(w) - 0.5, color=style.GREY, linewidth=0.8)

        distances = np.abs(w - best)[:-1]  # the last is lost in rounding
        tag(right.plot(distances, **NEWTON, marker="o")[0], "Newton", "right", 0.78, gap=12)
        for rate, dashes, side, along in [(120, "-", "above", 0.7), (245, ":", "below left", 0.72)]:
            path = gradient_descent(loss, learning_rate=rate, steps=len(w) - 2, start=w[:1]).path
            (line,) = right.plot(np.abs(path[:, 0] - best), dashes, color=style.BLUE, linewidth=1.5)
            tag(line, f"descent at {rate}", side, along, gap=8, weight="normal")
        right.set(yscale="log", ylim=(1e-12, 100), yticks=[1e-9, 1e-6, 1e-3, 1], xlabel="step")
        right.set(ylabel="distance from the best w", title="Newton's distance falls ever faster")

    return Still(
        draw,
        "Left: the weight after each step, with 1, 2, 5 and then 11 digits correct. Right: on a log "
        "axis its distance from the best bends downwards. Descent is far slower at a rate of 120, "
        "and a little quicker at 245.",
        size=(9, 3.5),
    )


def local_parabola() -> Live:
    """The parabola that Newton's method sees on a convex loss with nearly straight sides."""
    curve, most = _both_ways(), 8
    titles = "A convex loss, shaped like a V", "Its slope levels off"
    return Live(
        _jumping(curve, titles, most),
        "Left: a loss shaped like a V with a rounded tip, and the parabola that matches it at "
        "w = 1.5. Right: the loss's slope levels off on both sides, and the parabola's is straight.",
        size=SIZE,
        start=slider("starting weight", -5, 5, 1.5, 0.1),
        rule=choice("rule", [WHOLE, HALVED]),
        step=playable(slider("step", 0, most, 0), seconds=12, glide=True),
    )


def halving() -> Live:
    """A line search: one Newton step is halved until it does not raise the loss."""
    curve, most = _both_ways(), 3
    grid = np.linspace(-26, 8, 171)

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        valley(axes, grid, curve.along(grid), ylim=(-1, 13.5), xlabel="weight w", ylabel="loss J")
        axes.set(title="Halve the step until it lands no higher than it began")
        level = moving(axes, "level", **style.GUIDE)
        tag(level, "height at the start", "below right", 0, weight="normal")
        rise = moving(axes, "rise", "the try", **NEWTON | {"linestyle": ":"})
        arrow = arrowheads(moving(axes, "try", "the try", **NEWTON))
        cross = {"color": style.RED, "linestyle": "", "marker": "X", "markersize": 11}
        refused = moving(axes, "refused", "a refused try", **cross)
        taken = moving(axes, "taken", **style.dot(NEWTON))
        tag(taken, "taken", "below left")
        draggable(axes, x="start", at=lambda start: (start, curve(start)), side="below right")

        def update(start: float, halvings: float) -> str:
            whole = -curve.slope(start) / curve.curvature(start)
            needed = round(-math.log2(share_that_passes(curve, start, whole)))
            halvings, height = min(halvings, needed), curve(start)
            done = math.floor(halvings)
            tries, end = start + whole / 2 ** np.arange(done + 1), start + whole / 2**halvings
            level.set_data(grid[[0, -1]], [height, height])
            arrow.set_data([start, end], [height, height])
            rise.set_data([end, end], [height, curve(end)])
            points = np.column_stack([tries, curve.along(tries)])
            refused.set_data(*points[:needed].T)
            taken.set_data(*points[needed:].T)
            name = f"Cut to 1/{2**done}, the step" if done else "The whole step"
            verdict = "That is no higher, so we take it." if done == needed else "That is too high."
            return (
                f"At the start the loss is {height:.2f}. {name} lands at w = "
                f"{fixed_text(tries[-1])}, where the loss is {points[-1, 1]:.2f}.\n{verdict}"
            )

        return update

    return Live(
        draw,
        "From w = 4, a whole Newton step reaches far up the other side of the valley, where a red "
        "cross marks a loss much higher than at the start.",
        size=(9, 3.4),
        start=slider("starting weight", 1, 5, 4, 0.1),
        halvings=playable(slider("halvings", 0, most, 0), seconds=6, glide=True),
    )


def upside_down() -> Live:
    """Newton's method on lesson 08's two valleys, where the curvature can be negative."""
    loss, most = ten_samples(), 8
    curve = Curve(loss, "bias b", (-14, 16), (0, 0.3), (-0.06, 0.08), "left", held=(1,))
    titles = "The parabola can be upside down", "That needs a falling slope"
    return Live(
        _jumping(curve, titles, most),
        "Left: a loss with two valleys and a hump. On the side of the hump, the matching parabola "
        "is upside down. Right: the slope of the loss is falling there.",
        size=SIZE,
        start=slider("starting bias", -11, 12, 0, 0.25),
        rule=choice("rule", [WHOLE, HALVED, REVERSED]),
        step=playable(slider("step", 0, most, 0), seconds=12, glide=True),
    )


def two_slopes() -> Live:
    """The secant method: the curvature is estimated from the last two slopes."""
    curve, steps, gap = _birds(), 8, 4

    def draw(figure: Figure) -> Update:
        titles = "A parabola from a guessed curvature", "Two slopes give the guess"
        panels = JumpPanels(figure, curve, titles, BFGS | {"linestyle": "-"})
        before = moving(
            panels.right, "before", **style.dot(BFGS) | {"marker": "s", "markersize": 8}
        )
        tag(before, "before", "below right", weight="normal")

        def update(start: float, step: float) -> str:
            jumps = secant_jumps(curve, start - gap, start, steps)
            shown = panels.matched(jumps, step)
            earlier = jumps[shown - 1].at if shown else start - gap
            before.set_data([earlier], [curve.slope(earlier)])
            return panels.show(jumps, step, "guessed curvature")

        return update

    return Live(
        draw,
        "Right: a straight line through the slopes at two weights crosses zero further on. Left: "
        "the parabola with that line as its slope has its bottom at the same place.",
        size=SIZE,
        start=slider("starting weight", 3, 12, 4, 0.25),
        step=playable(slider("step", 0, steps, 0), seconds=14, glide=True),
    )
