"""Lesson 04: a bowl's gentle axis and its steep one."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.labs.diagrams import Walk
from gdlib.labs.examples import HUNDREDS_VIEW, houses_in_hundreds, least_squares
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
from gdlib.live.drawing import segments, valley
from gdlib.live.labels import tag
from gdlib.live.maps import MovingBowl, contour_map
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import fixed_text, vector_text

SHORTENED = 0.15  # the scale of a gradient's arrow, which would otherwise leave the map


class _BowlAxes:
    """Dashed lines for a bowl's gentle and steep axes. `places` has a side and a share for each name."""

    def __init__(self, axes: Axes, **places: tuple[str, float]) -> None:
        self.lines = []
        for name, colour in COLOURS.items():
            look = {"color": colour, "linestyle": "--", "linewidth": 1.4, "zorder": 1}
            line = moving(axes, f"{name} axis", f"the {name} axis", endless=True, **look)
            self.lines.append(line)
            if name in places:
                tag(line, f"{name} axis", *places[name])

    def show(self, directions: Array, bottom: ArrayLike = 0) -> None:
        """Point the axes along the two columns of `directions`."""
        for line, direction in zip(self.lines, directions.T):
            line.set_data(*(np.outer([-1000, 1000], direction) + bottom).T)


def upright_bowl() -> Live:
    """Descent on J = b² + 5w², and the same run on each parameter's own parabola."""
    steps, top, curvatures = 15, 6.5, np.diag(UNTILTED)

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic("mb;mw", width_ratios=[1.75, 1])
        bowl, grid = panels["m"], np.linspace(-10, 10, 161)
        bowl.set(xlim=(-10, 10), ylim=(-top, top), aspect="equal", xlabel="b", ylabel="w")
        bowl.set(title="One run on the bowl is two runs on parabolas", xticks=range(-10, 11, 5))
        MovingBowl(bowl, [10, 40, 90, 160], "below right").show(UNTILTED)
        run, alone = Run(bowl, "path"), []
        draggable(bowl, x="b", y="w", says="drag the start", side="above right")
        _BowlAxes(bowl, gentle=("below left", 1), steep=("right", 0.04)).show(np.eye(2))
        for letter, name, curvature in zip("bw", COLOURS, curvatures):
            side = panels[letter]
            valley(side, *on_parabola(curvature, grid).T, ylim=(-8, 135), ylabel="loss")
            side.set(xlabel=letter, title=f"{letter} alone: {name}, λ = {curvature:g}")
            alone.append(Run(side, f"{letter} alone", COLOURS[name]))

        def update(rate: float, b: float, w: float, step: float) -> str:
            path, now = descend(UNTILTED, [b, w], rate, steps), math.ceil(step)
            # Once w has left the map, its later leaps would only cross it as stray lines.
            shown = path[: np.count_nonzero(np.abs(path[:, 1]) <= top) + 1]
            run.show(shown, step)
            for hops, curvature, distances in zip(alone, curvatures, [path[:, 0], shown[:, 1]]):
                hops.show(on_parabola(curvature, distances), step)
            gentle, steep = map(fixed_text, 1 - rate * curvatures)
            b_now, w_now = path[now]
            w_said = f"is {fixed_text(w_now)}" if abs(w_now) <= top else "has left the map"
            return (
                f"Each step multiplies b by {gentle} and w by {steep}.\n"
                f"At step {now}, b is {fixed_text(b_now)} and w {w_said}."
            )

        return update

    return Live(
        draw,
        "Left: the map of a bowl with wide, low ovals. Right: a wide parabola for b, and a narrow "
        "one for w. The first two steps of one run show on all three.",
        size=(9.4, 4.3),
        rate=slider("learning rate α", 0.01, 0.5, 0.04, 0.01),
        b=slider("starting b", -9, 9, -8, 0.5),
        w=slider("starting w", -5, 5, 3, 0.5),
        step=playable(slider("step", 0, steps, 2), seconds=7, glide=True),
    )


def _clockwise(degrees: float) -> Array:
    """The matrix that turns a point clockwise about zero."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _turned(degrees: float) -> Array:
    """The Hessian of the small bowl after a clockwise turn."""
    return _clockwise(degrees) @ UNTILTED @ _clockwise(degrees).T


def turn_the_bowl() -> Live:
    """The small bowl and its start, turned together. Descent is run afresh at each angle."""
    steps, start = 12, np.array([-8, 3])

    def run(angle: float, rate: float) -> tuple[Array, Array, Array]:
        """The turned bowl's Hessian, the path on it, and the loss at each step."""
        hessian = _turned(angle)
        path = descend(hessian, _clockwise(angle) @ start, rate, steps)
        return hessian, path, (path @ hessian * path).sum(axis=1) / 2

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.1, 1])
        left.set(xlim=(-10, 10), ylim=(-10, 10), aspect="equal", xlabel="b", ylabel="w")
        left.set(title="Turn the bowl, and the start with it")
        left.locator_params(nbins=4)
        bowl = MovingBowl(left, [10, 40, 90, 160], "below right")
        dashes = _BowlAxes(left, gentle=("", 0.9), steep=("", 0.12))
        descent = Run(left, "path")
        first = moving(left, "start", **style.NOW)
        tag(first, "start", "above", weight="normal")
        right.set(xlim=(-0.5, steps + 0.5), ylim=(-4, 150), xlabel="step", ylabel="loss J")
        right.set_title("The loss after each step")
        before = moving(right, "upright losses", "the loss", color=style.PALE, linewidth=9)
        after = moving(right, "losses", "the loss", **DOTTED)
        tag(before, "before turning", "right", 0.03, gap=10)
        label = tag(after, "", "above right", 0.4)

        def update(angle: int, rate: float) -> str:
            (hessian, path, losses), upright = run(angle, rate), run(0, rate)[2]
            bowl.show(hessian)
            dashes.show(_clockwise(angle))
            descent.show(path, steps)
            first.set_data(*path[:1].T)
            before.set_data(range(steps + 1), upright)
            after.set_data(range(steps + 1), losses)
            label.text = f"turned by {angle}°"
            factor = 1 - rate * np.linalg.eigvalsh(hessian).max()
            verdict = " This is the limit." if math.isclose(factor, -1) else ""
            return (
                f"The bowl is turned by {angle}°, and the rate is {rate:.2f}.{verdict}\n"
                f"Along the steep axis, descent {behaviour(factor)}."
            )

        return update

    return Live(
        draw,
        "Left: a path zigzags along the small bowl, which has not been turned yet. Right: its loss "
        "falls step by step.",
        size=(9, 4.4),
        angle=playable(slider("turn, in degrees", 0, 90, 0), seconds=6),
        rate=slider("learning rate α", 0.01, 0.22, 0.17, 0.01),
    )


def _small_bowl(axes: Axes, angle: int, **names: tuple[str, float]) -> None:
    """The map of the small bowl after a turn, with its axes. `names` is as for `_BowlAxes`."""
    axes.set(aspect="equal", xlabel="b", ylabel="w")
    axes.locator_params(integer=True)
    bowl = MovingBowl(axes, [1, 3, 8, 16], "below left")
    bowl.show(_turned(angle))
    for spot in bowl.spots:  # heights would be mistaken for slopes
        spot.set_data([], [])
    _BowlAxes(axes, **names).show(_clockwise(angle))


def two_nudges() -> Still:
    """The gradient one unit from the bottom along b and along w, before and after a turn of 45°."""
    nudges = {"b up by 1": ((1, 0), "below right"), "w up by 1": ((0, 1), "left")}
    names = {
        0: {"gentle": ("above", 0.14), "steep": ("right", 0.06)},
        45: {"gentle": ("right", 0.93), "steep": ("left", 0.93)},
    }

    def draw(figure: Figure) -> None:
        titles = {0: "Untilted: a nudge changes one slope", 45: "Turned: a nudge changes both"}
        for axes, (angle, title) in zip(figure.subplots(1, 2), titles.items()):
            axes.set(xlim=(-1.4, 3), ylim=(-1, 3), title=title)
            _small_bowl(axes, angle, **names[angle])
            for name, (end, side) in nudges.items():
                gradient = _turned(angle) @ end
                moving(axes, "walk", **style.MODEL).set_data(*np.transpose([(0, 0), end]))
                dot = moving(axes, "end", **style.NOW | {"color": style.BLUE}, zorder=5)
                dot.set_data(*np.transpose([end]))
                tag(dot, name, side)
                arrow = arrowheads(moving(axes, "gradient", **style.GRADIENT))
                arrow.set_data(*np.transpose([end, end + SHORTENED * gradient]))
                tag(arrow, f"slopes {vector_text(gradient)}", "above right", gap=3)

    alt = (
        "On the untilted bowl the gradient is (2, 0) at b = 1, and (0, 10) at w = 1. On the turned "
        "bowl it is (6, 4) at b = 1, and (4, 6) at w = 1, so both arrows lean."
    )
    return Still(draw, alt, size=(9, 4.2))


def walk_from_the_bottom() -> Live:
    """The gradient at any point of the small bowl, after a turn of 45°."""

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=(-4.5, 4.5), ylim=(-2.9, 2.9))
        axes.set_title("Where does the gradient line up with the walk?")
        _small_bowl(axes, 45, gentle=("right", 0.05), steep=("left", 0.06))
        walk = Walk(axes, _turned(45), "b", "w", SHORTENED)
        return lambda b, w: walk.show(np.array([b, w]))

    return Live(
        draw,
        "On the turned bowl, a blue line goes from the bottom to the point (1, 0). From there a "
        "black arrow, the gradient, points up and to the right.",
        size=(8, 4.6),
        b=slider("b", -1, 1, 1, 0.1),
        w=slider("w", -1, 1, 0, 0.1),
    )


def two_axes() -> Live:
    """The real houses' valley, whose steep axis sets the limit and whose gentle axis sets the pace."""
    loss, steps, highest_rate = houses_in_hundreds(), 40, 0.42
    best, hessian = least_squares(loss), loss.hessian([0, 0])
    curvatures, directions = np.linalg.eigh(hessian)
    directions *= np.sign(directions[0])  # both to the right, whichever way numpy gives them

    def draw(figure: Figure) -> Update:
        bowl, panel = figure.subplots(1, 2, width_ratios=[1.35, 1])
        contour_map(bowl, loss, *HUNDREDS_VIEW, best, levels=[50e3, 100e3, 200e3, 400e3])
        bowl.set(aspect="equal", title="The distance has a part along each axis")
        bowl.set(xlabel="bias b (thousand $)", ylabel="weight w (thousand $ per 100 m²)")
        limit = factor_panel(panel, 1.1 * highest_rate, "One rate, two factors")
        limit.set_data([2 / curvatures[1]] * 2, [-2.2, 1.5])
        _BowlAxes(bowl, gentle=("below left", 1), steep=("right", 0.08)).show(directions, best)
        parts = []
        for (name, colour), curvature in zip(COLOURS.items(), curvatures):
            thick = {"color": colour, "linewidth": 5, "solid_capstyle": "butt", "zorder": 3}
            parts.append(moving(bowl, f"{name} part", "the run", **thick))
            (line,) = panel.plot([0, 1], [1, 1 - curvature], color=colour)
            side, along = ("above right", 0.1) if name == "gentle" else ("left", 0.6)
            tag(line, f"{name}, λ = {curvature:.3g}", side, along)
        run = Run(bowl, "path")
        draggable(bowl, x="b", y="w", says="drag the start")
        dots = moving(panel, "factors", **style.NOW | {"color": style.BLUE})
        draggable(
            panel, x="rate", at=lambda rate: (rate, 1 - rate * curvatures[1]), side="above right"
        )

        def update(rate: float, b: int, w: int, step: float) -> str:
            theta = run.show(best + descend(hessian, [b, w] - best, rate, steps), step)
            run.next.set_data([], [])  # it would lie on the steep bar
            corner = best + directions[:, 0] * (directions[:, 0] @ (theta - best))
            parts[0].set_data(*np.transpose([best, corner]))
            parts[1].set_data(*np.transpose([corner, theta]))
            factors, now = 1 - rate * curvatures, math.ceil(step)
            dots.set_data([rate, rate], factors)
            gentle, steep = np.abs(factors) ** now
            return (
                f"The gentle factor is {fixed_text(factors[0], 3)}, "
                f"and the steep factor is {fixed_text(factors[1], 3)}.\n"
                f"At step {now} the gentle part is {gentle:.0%} of what it was, "
                f"and the steep part is {steep:,.0%}."
            )

        return update

    return Live(
        draw,
        "Left: a long tilted valley. Two bars join the start to the bottom, one along each axis. "
        "Right: as the rate rises, the steep factor falls quickly and the gentle one hardly at all.",
        size=(9.6, 3.9),
        rate=log_slider("learning rate α", 0.02, highest_rate, 1 / curvatures[1]),
        b=slider("starting bias b", -220, 680, 400, 10),
        w=slider("starting weight w", -180, 480, -100, 10),
        step=playable(slider("step", 0, steps, 0), seconds=9, glide=True),
    )


def bowl_axes() -> Still:
    """A small bowl with its two axes, and what its Hessian does to three arrows."""
    hessian = np.array([[2, 1], [1, 2]])
    # For each vector: the panel's title, and the sides on which H times it and it are named.
    arrows = {
        (1, 0): ("H turns (1, 0)", "above", "below right"),
        (1, 1): ("H triples (1, 1)", "left", "below right"),
        (1, -1): ("H leaves (1, −1) as it is", "below", "above right"),
    }

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 3, sharey=True)
        for axes, (vector, (title, *sides)) in zip(panels, arrows.items()):
            axes.set(xlim=(-2.6, 3.4), ylim=(-2.6, 3.4), aspect="equal", title=title)
            axes.set(xlabel="first entry", xticks=range(-2, 4), yticks=range(-2, 4))
            bowl = MovingBowl(axes, [1, 4, 9])
            bowl.show(hessian)
            for spot, height in zip(bowl.spots, bowl.heights):  # clear of the arrows
                spot.set_data([0], [math.sqrt(height)])
            on_axis = {(1, 1): ["steep"], (1, -1): ["gentle"]}.get(vector, [])
            _BowlAxes(axes, **dict.fromkeys(on_axis, ("right", 0.05))).show(_clockwise(45))
            tips = {"Hδ": hessian @ vector, "δ": np.array(vector)}
            looks = [style.GRADIENT | {"linewidth": 4.5}, style.MODEL]
            for (name, tip), look, side in zip(tips.items(), looks, sides):
                arrow = arrowheads(moving(axes, name, **look))
                arrow.set_data(*segments(0, 0, *tip))
                tag(arrow, f"{name} = {vector_text(tip)}", side)
        panels[0].set_ylabel("second entry")

    alt = (
        "Three maps of one tilted bowl. H turns the arrow (1, 0) into (2, 1). It stretches (1, 1), "
        "on the steep axis, to (3, 3), and leaves (1, −1), on the gentle axis, as it is."
    )
    return Still(draw, alt, size=(9.6, 3.6))
