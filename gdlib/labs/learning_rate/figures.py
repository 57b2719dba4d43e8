"""Figures for lesson 04."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from gdlib.data import load_houses, standardise
from gdlib.inputs import Array
from gdlib.labs.examples import (
    HUNDREDS_VIEW,
    PRICE,
    houses_in_hundreds,
    least_squares,
    three_houses,
)
from gdlib.live import (
    Live,
    Still,
    Update,
    draggable,
    log_slider,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import chart, segments, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import MovingBowl, contour_map, mark_best
from gdlib.live.marks import arrowheads, moving_dots
from gdlib.live.numbers import fixed_text, height_text, short_text, vector_text
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along

# A bowl's two axes, in the order in which numpy lists their curvatures.
COLOURS = {"gentle": style.GOLD, "steep": style.WINE}
UNTILTED = np.diag([2.0, 10.0])  # the Hessian of the lesson's small bowl, J = b² + 5w²
HOPS = style.BATCH | {"linewidth": 1.8}
DOTTED = HOPS | {"marker": "o", "markersize": 4.5}
LOSS_AXIS: dict[str, Any] = {
    "xlabel": "step",
    "ylabel": "loss J (thousands), log axis",
    "yscale": "log",
    "ylim": (22, 550),
    "yticks": [25, 50, 100, 200, 400],
}


def _descend(hessian: ArrayLike, start: ArrayLike, rate: float, steps: int) -> Array:
    """Descent's distance δ from the bottom, a row for each step. The gradient is Hδ."""
    hessian, path = np.atleast_2d(hessian), [np.atleast_1d(start).astype(float)]
    for _ in range(steps):
        path.append(path[-1] - rate * hessian @ path[-1])
    return np.array(path)


def _clockwise(degrees: float) -> Array:
    """The matrix that turns a point clockwise about zero."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _turned(degrees: float) -> Array:
    """The Hessian of the small bowl after a clockwise turn."""
    return _clockwise(degrees) @ UNTILTED @ _clockwise(degrees).T


def _behaviour(factor: float) -> str:
    """What descent does when each step multiplies its distance by this factor."""
    if math.isclose(factor, -1):
        return "hops between two points for ever"
    verbs = ["explodes", "zigzags", "lands", "closes in from one side", "crawls"]
    return verbs[np.searchsorted([-1, -0.005, 0.005, 0.75], factor)]


class _Run:
    """A path of arrows with a dot at its end, and a grey arrow for the step that comes next."""

    def __init__(self, axes: Axes, name: str, colour: str = style.BLUE) -> None:
        look = HOPS | {"color": colour}
        grey = look | {"color": style.GREY, "linestyle": ":"}
        self.next = arrowheads(moving(axes, f"{name} next", "the run", **grey))
        self.path = arrowheads(moving(axes, name, "the run", **look, marker="o", markersize=3.5))
        self.now = moving(axes, f"{name} now", "the run", **style.NOW | {"color": colour}, zorder=6)

    def show(self, points: Array, step: float) -> Array:
        """Draw the run as far as this step, and return where it has got to."""
        so_far = until(points, step)
        self.path.set_data(*so_far.T)
        self.now.set_data(*so_far[-1:].T)
        self.next.set_data(*points[int(step) : int(step) + 2].T)
        return so_far[-1]


def _parabola(axes: Axes, x: Array, y: Array, **settings: Any) -> None:
    axes.plot(x, y, color=style.SLATE, linewidth=1.5)
    axes.fill_between(x, y, -y.max(), color=style.LANDSCAPE(0.6), alpha=0.55, linewidth=0)
    axes.set(xlim=(x[0], x[-1]), **settings)


def _on_parabola(curvature: float, distances: Array) -> Array:
    """Points on the parabola with this curvature, whose bottom is at (0, 0)."""
    return np.column_stack([distances, curvature * distances**2 / 2])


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


def _walks(axes: Axes, angle: int, walks: dict[str, tuple[tuple[int, int], str, str]]) -> None:
    """The small bowl, turned, with walks from its bottom and the gradient where each one ends.

    Each walk has a name, an end, and the sides on which the end and the gradient are labelled.
    """
    shortened = 0.15  # or the arrows would leave the map
    axes.set(aspect="equal", xlabel="b", ylabel="w")
    axes.locator_params(integer=True)
    bowl = MovingBowl(axes, [1, 3, 8, 16], "below left")
    bowl.show(_turned(angle))
    for spot in bowl.spots:  # heights would be mistaken for slopes
        spot.set_data([], [])
    for name, (end, side, gradient_side) in walks.items():
        gradient = _turned(angle) @ np.asarray(end)
        moving(axes, "walk", **style.MODEL).set_data(*np.transpose([(0, 0), end]))
        dot = moving(axes, "end", **style.NOW | {"color": style.BLUE}, zorder=5)
        dot.set_data(*np.transpose([end]))
        tag(dot, name, side)
        arrow = arrowheads(moving(axes, "gradient", **style.GRADIENT))
        arrow.set_data(*np.transpose([end, end + shortened * gradient]))
        tag(arrow, f"slopes {vector_text(gradient)}", gradient_side, gap=3)


def _factor_panel(axes: Axes, highest_rate: float, title: str) -> Line2D:
    """A panel for the factor against the rate. Returns a line with which to mark the limit."""
    axes.axhspan(-1, 1, color=style.GREEN, alpha=0.12, linewidth=0)
    axes.axhspan(-3, -1, color=style.RED, alpha=0.12, linewidth=0)
    axes.axhline(0, **style.GUIDE)
    axes.set(xlim=(0, highest_rate), ylim=(-2.2, 1.5), yticks=[-2, -1, 0, 1], title=title)
    axes.set(xlabel="learning rate α", ylabel="factor, 1 − αλ")
    note(axes, 0, -0.82, "shrinks", "right", gap=2)
    note(axes, 0, -1.18, "grows", "right", gap=2)
    limit = moving(axes, "limit", **style.BOUNDARY)
    tag(limit, "limit", "left", 0.06, gap=2)
    return limit


def one_parameter() -> Live:
    """The three houses' θ stepping on its parabola, at a rate of your choice."""
    loss, steps, reach = three_houses(), 10, 18
    curvature, (best,) = loss.hessian([0])[0, 0], least_squares(loss)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.3, 1])
        grid = best + np.linspace(-reach, reach, 101)
        heights = losses_along(loss, grid[:, None])
        _parabola(left, grid, heights, ylim=(-30e3, heights.max()), title="Each arrow is one step")
        left.set(xlabel="θ (price per m²)", ylabel="loss J")
        left.yaxis.set_major_formatter(lambda height, _: height_text(height))
        star = moving(left, "best", **style.BEST, zorder=7)
        star.set_data([best], [loss([best])])
        tag(star, "best", "below", weight="normal")
        draggable(
            left,
            x="start",
            at=lambda start: (start, loss([start])),
            says="drag the start",
            side="above right",
        )
        hops = _Run(left, "hops")

        right.axhline(best, **style.GUIDE)
        note(right, steps + 1.2, best, "best", "above", gap=2)
        right.set(xlim=(-0.5, steps + 2), ylim=grid[[0, -1]], title="Where θ is after each step")
        right.set(xlabel="step", ylabel="θ (price per m²)", xticks=range(0, steps + 1, 2))
        history = moving(right, "thetas", "the run", **DOTTED)

        def update(rate: float, start: float, step: float) -> str:
            path = best + _descend(curvature, start - best, rate, steps)
            hops.show(np.column_stack([path, losses_along(loss, path)]), step)
            history.set_data(*until([*enumerate(path[:, 0])], step).T)
            now = math.ceil(step)
            return (
                f"At this rate descent {_behaviour(1 - rate * curvature)}.\n"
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
            _parabola(axes, grid, grid**2, ylim=(-12, 205), xlabel="θ", title=f"{name}: α = {rate}")
            points = _on_parabola(2, _descend(2, 10, rate, 3))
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
            (curve,) = left.plot(*_on_parabola(curvature, grid).T, color=colour)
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
        hops = _Run(left, "hops")
        limit = _factor_panel(right, 1.03 * highest_rate, "The factor falls as the rate rises")
        line = moving(right, "factors", "the factor", True, color=style.SLATE)
        draggable(
            right,
            x="rate",
            at=lambda rate, curvature: (rate, 1 - rate * curvature),
            side="above right",
        )

        def update(curvature: float, rate: float, step: float) -> str:
            curve.set_data(*_on_parabola(curvature, grid).T)
            hops.show(_on_parabola(curvature, _descend(curvature, start, rate, steps)), step)
            line.set_data([0, 1], [1, 1 - curvature])
            limit.set_data([2 / curvature] * 2, [-2.2, 1.5])
            factor = 1 - rate * curvature
            return (
                f"The factor is 1 − {rate:.2f} × {curvature:g} = {fixed_text(factor)}, so descent "
                f"{_behaviour(factor)}.\nThe limit is 2 / {curvature:g} = {2 / curvature:.3g}."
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


def upright_bowl() -> Live:
    """Descent on J = b² + 5w², and the same run on each parameter's own parabola."""
    steps, top, curvatures = 15, 6.5, np.diag(UNTILTED)

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic("mb;mw", width_ratios=[1.75, 1])
        bowl, grid = panels["m"], np.linspace(-10, 10, 161)
        bowl.set(xlim=(-10, 10), ylim=(-top, top), aspect="equal", xlabel="b", ylabel="w")
        bowl.set(title="One run on the bowl is two runs on parabolas", xticks=range(-10, 11, 5))
        MovingBowl(bowl, [10, 40, 90, 160], "below right").show(UNTILTED)
        run, alone = _Run(bowl, "path"), []
        draggable(bowl, x="b", y="w", says="drag the start", side="above right")
        _BowlAxes(bowl, gentle=("below left", 1), steep=("right", 0.04)).show(np.eye(2))
        for letter, name, curvature in zip("bw", COLOURS, curvatures):
            side = panels[letter]
            _parabola(side, *_on_parabola(curvature, grid).T, ylim=(-8, 135), ylabel="loss")
            side.set(xlabel=letter, title=f"{letter} alone: {name}, λ = {curvature:g}")
            alone.append(_Run(side, f"{letter} alone", COLOURS[name]))

        def update(rate: float, b: float, w: float, step: float) -> str:
            path, now = _descend(UNTILTED, [b, w], rate, steps), math.ceil(step)
            # Once w has left the map, its later leaps would only cross it as stray lines.
            shown = path[: np.count_nonzero(np.abs(path[:, 1]) <= top) + 1]
            run.show(shown, step)
            for hops, curvature, distances in zip(alone, curvatures, [path[:, 0], shown[:, 1]]):
                hops.show(_on_parabola(curvature, distances), step)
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


def turn_the_bowl() -> Live:
    """The small bowl and its start, turned together. Descent is run afresh at each angle."""
    steps, start = 12, np.array([-8, 3])

    def run(angle: float, rate: float) -> tuple[Array, Array, Array]:
        """The turned bowl's Hessian, the path on it, and the loss at each step."""
        hessian = _turned(angle)
        path = _descend(hessian, _clockwise(angle) @ start, rate, steps)
        return hessian, path, (path @ hessian * path).sum(axis=1) / 2

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.1, 1])
        left.set(xlim=(-10, 10), ylim=(-10, 10), aspect="equal", xlabel="b", ylabel="w")
        left.set(title="Turn the bowl, and the start with it")
        left.locator_params(nbins=4)
        bowl = MovingBowl(left, [10, 40, 90, 160], "below right")
        dashes = _BowlAxes(left, gentle=("", 0.9), steep=("", 0.12))
        descent = _Run(left, "path")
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
                f"Along the steep axis, descent {_behaviour(factor)}."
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


def two_nudges() -> Still:
    """The gradient one unit from the bottom along b and along w, before and after a turn of 45°."""
    nudges = {
        "b up by 1": ((1, 0), "below right", "above right"),
        "w up by 1": ((0, 1), "left", "above right"),
    }

    names = {
        0: {"gentle": ("above", 0.14), "steep": ("right", 0.06)},
        45: {"gentle": ("right", 0.93), "steep": ("left", 0.93)},
    }

    def draw(figure: Figure) -> None:
        titles = {0: "Untilted: a nudge changes one slope", 45: "Turned: a nudge changes both"}
        for axes, (angle, title) in zip(figure.subplots(1, 2), titles.items()):
            axes.set(xlim=(-1.4, 3), ylim=(-1, 3), title=title)
            _walks(axes, angle, nudges)
            _BowlAxes(axes, **names[angle]).show(_clockwise(angle))

    alt = (
        "On the untilted bowl the gradient is (2, 0) at b = 1, and (0, 10) at w = 1. On the turned "
        "bowl it is (6, 4) at b = 1, and (4, 6) at w = 1, so both arrows lean."
    )
    return Still(draw, alt, size=(9, 4.2))


def two_walks() -> Still:
    """The gradient at a point on each axis of the small bowl, after a turn of 45°."""
    walks = {
        "at (1, 1)": ((1, 1), "below right", "below right"),
        "at (1, −1)": ((1, -1), "above right", "right"),
    }

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-3.4, 4.6), ylim=(-2.2, 3))
        axes.set_title("On an axis, the gradient points along that axis")
        _walks(axes, 45, walks)
        _BowlAxes(axes, gentle=("right", 0.08), steep=("left", 0.12)).show(_clockwise(45))

    alt = (
        "On the turned bowl, the gradient at (1, 1) is a long arrow, (10, 10), along the steep "
        "axis. At (1, −1) it is a short arrow, (2, −2), along the gentle axis."
    )
    return Still(draw, alt, size=(6.4, 4.4))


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
        limit = _factor_panel(panel, 1.1 * highest_rate, "One rate, two factors")
        limit.set_data([2 / curvatures[1]] * 2, [-2.2, 1.5])
        _BowlAxes(bowl, gentle=("below left", 1), steep=("right", 0.08)).show(directions, best)
        parts = []
        for (name, colour), curvature in zip(COLOURS.items(), curvatures):
            thick = {"color": colour, "linewidth": 5, "solid_capstyle": "butt", "zorder": 3}
            parts.append(moving(bowl, f"{name} part", "the run", **thick))
            (line,) = panel.plot([0, 1], [1, 1 - curvature], color=colour)
            side, along = ("above right", 0.1) if name == "gentle" else ("left", 0.6)
            tag(line, f"{name}, λ = {curvature:.3g}", side, along)
        run = _Run(bowl, "path")
        draggable(bowl, x="b", y="w", says="drag the start")
        dots = moving(panel, "factors", **style.NOW | {"color": style.BLUE})
        draggable(
            panel, x="rate", at=lambda rate: (rate, 1 - rate * curvatures[1]), side="above right"
        )

        def update(rate: float, b: int, w: int, step: float) -> str:
            theta = run.show(best + _descend(hessian, [b, w] - best, rate, steps), step)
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


def change_the_unit() -> Live:
    """The real houses with their centred areas in a unit of your choice, and the bowl that results."""
    houses, steps = load_houses(), 20
    centred, spread = houses["area"] - houses["area"].mean(), houses["area"].std()
    shown = np.flatnonzero(houses["price"] < 2000)[::3]  # few enough to draw quickly

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(-4.5, 6.5), ylim=(-400, 2050), yticks=range(0, 2001, 500), ylabel=PRICE)
        left.set(
            xlabel="area minus the mean area, in your unit", title="The same houses, in a new unit"
        )
        cloud = moving_dots(left, "houses", "some houses", **style.DATA)
        bar = moving(left, "spread", color=style.WINE, marker="|", markersize=10, markeredgewidth=2)
        label = tag(bar, "", "below", 0.5)
        right.set(xlim=(-680, 680), ylim=(-680, 680), aspect="equal", title="Their bowl")
        right.set(xlabel="b minus the best b", ylabel="w minus the best w", yticks=[-500, 0, 500])
        bowl = MovingBowl(right, [25e3, 75e3, 150e3, 300e3], "below left")
        run = _Run(right, "path")
        draggable(right, x="b", y="w", says="drag the start", side="above")

        def update(unit: int, b: int, w: int, step: float) -> str:
            x, curvatures = centred / unit, np.array([1, (spread / unit) ** 2])
            cloud.set_data(x[shown], houses["price"][shown])
            bar.set_data([0, x.std()], [-100, -100])
            label.text = f"standard deviation {x.std():.2f}"
            bowl.show(np.diag(curvatures))
            path = _descend(np.diag(curvatures), [b, w], 1 / curvatures.max(), steps)
            run.show(path, step)
            now = math.ceil(step)
            share = math.hypot(*path[now]) / max(math.hypot(b, w), 1)
            return (
                f"In units of {unit} m² the curvatures are 1 for b and {curvatures[1]:.2f} "
                f"for w, so κ = {curvatures.max() / curvatures.min():.1f}.\n"
                f"At step {now}, {share:.0%} of the distance is left."
            )

        return update

    return Live(
        draw,
        "Left: in a large unit, the houses are squeezed into a narrow cloud round zero. Right: "
        "the contours of their bowl are tall ovals.",
        size=(9, 4.2),
        unit=slider("one unit of area, in m²", 32, 272, 200, 4),
        b=slider("start, across", -640, 640, -440, 20),
        w=slider("start, up", -640, 640, 480, 20),
        step=playable(slider("step", 0, steps, 0), seconds=6, glide=True),
    )


def two_close_lines() -> Still:
    """Two lines whose biases are far apart, and whose prices for the three houses are close."""
    houses, ends = three_houses(), np.array([0, 80])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for b, w, colour, side in [
            (2500, 50, style.BLUE, "below right"),
            (3100, 40, style.WINE, "above left"),
        ]:
            (line,) = axes.plot(ends, b + w * ends, color=colour, gid="line")
            tag(line, f"{b} + {w}x", side, 0.2)
        axes.plot(houses.X1[:, 0], houses.y, **style.HOUSE)
        axes.set(xlim=ends, ylim=(2000, 6700), xlabel="area x (m²)", ylabel="price")
        axes.set_title("Far apart at zero, but close at the houses")

    alt = "Two lines start 600 apart at an area of zero, and cross at the middle of three houses."
    return Still(draw, alt, size=(7, 3.5))


def before_and_after() -> Still:
    """Descent on the three houses: as measured, centred, and standardised."""
    houses = three_houses()
    areas, prices = houses.X1[:, 0], houses.y
    # For each version: its zero and its unit in m², the name of its feature, and its contours.
    versions = {
        "As measured": (0, 1, "area (m²)", [1e6, 4e6, 1e7]),
        "Centred": (areas.mean(), 1, "area − 60 (m²)", [1e7, 6e7, 2e8]),
        "Standardised": (areas.mean(), areas.std(), "(area − 60) / 8.165", [1e6, 4e6, 1e7]),
    }
    # For each run: its steps, how it ends, and the weights on its map. On equal scales the first
    # valley would look level, and its run would be one dot.
    runs = [
        (400, "400 steps: stuck", (-45, 135)),
        (400, "400 steps: nearly there", (-3000, 3000)),
        (1, "1 step: there", (-3000, 3000)),
    ]

    def draw(figure: Figure) -> None:
        columns = figure.subplots(2, 3, height_ratios=[1, 1.1], gridspec_kw={"hspace": 0.08}).T
        for (top, bowl), name, (steps, ending, weights) in zip(columns, versions, runs):
            zero, unit, feature, levels = versions[name]
            x, ends = (areas - zero) / unit, (np.array([45, 75]) - zero) / unit
            loss = SquaredError(x, prices)
            gentle, steep = np.linalg.eigvalsh(loss.hessian([0, 0]))
            path = gradient_descent(loss, 1 / steep, steps).path
            top.set(xlim=ends, ylim=(4000, 7000), xlabel=feature, title=name)
            top.set_yticks(range(4000, 7001, 1000))
            top.set_xticks(x, [short_text(value) for value in x])
            top.plot(ends, path[-1, 0] + path[-1, 1] * ends, **HOPS, gid="line")
            note(top, ends[1], 4000, ending, "above left", color=style.BLUE, weight="bold")
            top.plot(x, prices, **style.HOUSE)
            contour_map(bowl, loss, (-900, 7100), weights, points=200, levels=levels)
            mark_best(bowl, least_squares(loss), "below")
            bowl.set(box_aspect=6000 / 8000, xlabel="bias", title=f"κ = {steep / gentle:,.0f}")
            _Run(bowl, "first step").path.set_data(*path[:2].T)
            bowl.plot(*path.T, **DOTTED, markevery=20, gid="path")
            note(bowl, 0, 0, "start", "below", gap=7)
        columns[0, 0].set_ylabel("price")
        columns[0, 1].set_ylabel("weight (stretched scale)")
        columns[1, 1].set_ylabel("weight")

    alt = (
        "As measured, the bowl is a tilted valley and the bias is stuck near zero. Centred, "
        "the bowl has long ovals and descent very nearly arrives. Standardised, the bowl is "
        "round, one step reaches the bottom, and the line passes through all three houses."
    )
    return Still(draw, alt, size=(9.6, 5.4))


def log_axis() -> Still:
    """The losses of two runs on J = θ², on an ordinary axis and on a logarithmic one."""
    runs = {0.2: style.GOLD, 0.3: style.BLUE}

    def draw(figure: Figure) -> None:
        plain, logarithmic = figure.subplots(1, 2)
        for (rate, colour), side in zip(runs.items(), ["above right", "below left"]):
            losses = _descend(2, 10, rate, 7)[:, 0] ** 2
            for axes, along in [(plain, 0.15), (logarithmic, 0.6)]:
                (line,) = axes.plot(losses, **DOTTED | {"color": colour}, gid="losses")
                tag(line, f"α = {rate}", side, along)
        plain.set(xlabel="step", ylabel="loss J", title="An ordinary axis hides small losses")
        plain.set(xlim=(-1.2, 7.4), xticks=range(8))  # with room for a label on the left
        logarithmic.set(xlabel="step", ylabel="loss J", title="A log axis shows them", yscale="log")
        logarithmic.set(ylim=(1e-4, 200), xticks=range(8), yticks=10.0 ** np.arange(-4, 3))
        logarithmic.grid(axis="y", color=style.PALE, linewidth=0.6)

    alt = (
        "On an ordinary axis two loss curves drop to zero and cannot be told apart after step 5. "
        "On a log axis they are straight lines, and the line for the rate 0.3 falls faster."
    )
    return Still(draw, alt, size=(9, 3.6))


def loss_curves(curves: dict[str, Array]) -> Still:
    """The losses of four runs on the real houses, given from the smallest rate to the largest."""
    colours = [style.GOLD, style.BLUE, style.WINE, style.RED]
    places = [("above", 0.85), ("below", 0.6), ("above", 0.6), ("above left", 0.85)]
    shapes = [
        "falls slowly",
        "drops and levels off",
        "drops, then sinks slowly",
        "dips, then climbs",
    ]
    lines = {
        name: (range(len(losses)), np.divide(losses, 1000), style.BATCH | {"color": colour})
        for (name, losses), colour in zip(curves.items(), colours)
    }
    said = "; ".join(sorted(f"{name} {shape}" for name, shape in zip(curves, shapes)))
    title = "Four learning rates give four shapes"
    return chart(
        f"Loss curves: {said}.", lines, dict(zip(curves, places)), title=title, **LOSS_AXIS
    )


def behind_the_curve() -> Live:
    """The loss on the real houses with four standardised features, beside one of the weights."""
    houses, steps = load_houses(), 30
    table = np.column_stack([houses[k] for k in ["area", "bedrooms", "bathrooms", "year_built"]])
    loss = SquaredError(standardise(table), houses["price"])
    best, hessian = least_squares(loss), loss.hessian(np.zeros(5))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(-1, steps + 1), title="The loss", **LOSS_AXIS)
        left.axhline(loss(best) / 1000, **style.GUIDE)
        note(left, 0, loss(best) / 1000, "lowest possible", "below right", gap=2)
        right.set(xlim=(-1, steps + 1), ylim=(-60, 460), xlabel="step")
        right.set(ylabel="weight for area (standardised)", title="One of the five parameters")
        right.axhline(best[1], **style.GUIDE)
        note(right, 0, best[1], "best", "above right", gap=2)
        losses = moving(left, "losses", "the loss", **DOTTED)
        weights = moving(right, "weights", "the weight", **DOTTED)

        def update(rate: float) -> str:
            path = best + _descend(hessian, -best, rate, steps)
            heights = losses_along(loss, path)
            losses.set_data(range(steps + 1), heights / 1000)
            weights.set_data(range(steps + 1), path[:, 1])
            return (
                f"After {steps} steps at the rate {rate}, the loss is {heights[-1]:,.0f}. "
                f"The lowest possible is {loss(best):,.0f}."
            )

        return update

    return Live(
        draw,
        "At a small rate, the loss sinks slowly towards its lowest value, and the weight for area "
        "rises slowly towards its best value.",
        rate=notches("learning rate α", [0.003, 0.01, 0.03, 0.1, 0.3, 0.6, 0.78, 0.82], 0.03),
    )


def flat_but_far() -> Still:
    """300 steps on the three houses as measured: a flat loss curve, and a line that is still wrong."""
    loss, steps = three_houses(intercept=True), 300

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        run = gradient_descent(loss, 1 / np.linalg.eigvalsh(loss.hessian([0, 0])).max(), steps)
        left.plot(run.losses, **style.BATCH)
        left.set(xlabel="step", ylabel="loss J, log axis", yscale="log", ylim=(1e3, 3e7))
        left.set_title("The loss looks finished,")
        ends = np.array([0, 80])
        for (b, w), look, side in [
            (run.theta, style.MODEL, "below right"),
            (least_squares(loss), style.GUIDE, "above"),
        ]:
            (line,) = right.plot(ends, b + w * ends, **look)
            name = "best" if look is style.GUIDE else f"step {steps}"
            tag(line, f"{name}: {b:.0f} + {w:.0f}x", side, 0.25, gap=28 if name == "best" else 4)
        right.plot(loss.X1[:, 1], loss.y, **style.HOUSE)
        right.set(xlim=ends, ylim=(0, 7500), xlabel="area x (m²)", ylabel="price")
        right.set_title("but the line is far from the best")

    alt = (
        "Left: the loss drops in one step and is then level for 300 steps. Right: the line that "
        "descent has found starts near zero, while the best line starts at 2500."
    )
    return Still(draw, alt, size=(9, 3.5))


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
