"""Lesson 01: one parameter, its loss, and the slope of that loss."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.labs.examples import AREA
from gdlib.labs.loss_and_descent.figures.pieces import HERE, LOSS, TANGENT, X, Y, houses_panel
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
from gdlib.live.drawing import segments, trouble, until, valley
from gdlib.live.labels import blank, note, tag
from gdlib.live.maps import Span
from gdlib.live.marks import arrowheads, moving_area, still_arrow
from gdlib.live.numbers import decimal_text, equals_sign, fixed_text, short_text
from gdlib.losses import Loss, SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.trace import Trace

THETA_SQUARED = SquaredError([2**0.5], [0], intercept=False)


def three_misses() -> Live:
    """One price per m² as a line, and how far it misses each house."""

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        show = houses_panel(axes, (0, 86), (0, 9000), "One price per m² is one straight line")
        sizes = [blank(axes, f"miss {k}", side="above", color=style.RED, gap=9) for k in range(3)]
        draggable(axes, y="theta", at=lambda theta: (80, 80 * theta), says="drag")

        def update(theta: float) -> str:
            show(0, theta)
            for size, x, y in zip(sizes, X, Y):
                size.move_to(x, max(y, theta * x))
                size.text = short_text(theta * x - y)
            first, second, third = (f"{guess:g}" for guess in theta * X)
            return f"At {theta:g} per m², the line guesses {first}, {second} and {third}."

        return update

    alt = "A line from the origin passes below three houses. A red stroke shows each miss."
    return Live(draw, alt, size=(8.5, 3.7), theta=slider("price per m²", 60, 110, 70, 0.5))


def _heights(thetas: ArrayLike, loss: Loss = LOSS) -> Array:
    return losses_along(loss, np.reshape(thetas, (-1, 1)))


def _parabola(axes: Axes, across: Span, top: float, title: str, loss: Loss = LOSS) -> None:
    thetas = np.linspace(*across, 105)
    heights, xlabel = _heights(thetas, loss), "θ (price per m²)" if loss is LOSS else "θ"
    valley(axes, thetas, heights, ylim=(0, top), xlabel=xlabel, ylabel="loss J", title=title)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])


def move_the_line() -> Live:
    """Each residual with its square, and the matching point on the loss."""
    unit = 130  # the price that is as long on the page as 1 m², so that a square is drawn square

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.3, 1])
        show = houses_panel(left, (39.5, 81), (3400, 8000), "Each miss makes a square")
        left.set(aspect=1 / unit, xticks=X)
        fill = moving_area(left, "fill", style.RED)
        squares = moving(left, "squares", **style.SQUARED_ERROR, linewidth=1, zorder=1.5)
        sizes = [blank(left, f"miss {k}", color=style.RED) for k in range(3)]
        draggable(left, y="theta", at=lambda theta: (75, 75 * theta), says="drag")
        _parabola(right, (73, 108), 6.5e5, "Smaller squares, lower loss")
        now = moving(right, "now", **HERE)
        name = tag(now, "this line", "above", gap=13)
        draggable(right, x="theta", at=lambda theta: (theta, LOSS(theta)), says="")

        def update(theta: float) -> str:
            r = theta * X - Y
            across = X[:, None] + r[:, None] / unit * [0, 0, 1, 1, 0, np.nan]
            up = Y[:, None] + r[:, None] * [0, 1, 1, 0, 0, np.nan]
            squares.set_data(across.ravel(), up.ravel())
            fill.set_xy(np.column_stack([across[:, :5].ravel(), up[:, :5].ravel()]))
            for size, x, y, miss in zip(sizes, X, Y, r):
                away = -math.copysign(290, miss)  # from the line
                size.move_to(x + miss / unit / 2, y + away)
                size.text = short_text(miss)
            show(0, theta)
            now.set_data([theta], [LOSS(theta)])
            name.direction = np.array([(theta < 87) - (theta > 95), 1])  # inside the U
            terms = " + ".join(f"{abs(miss):,g}²" for miss in r)
            loss = r @ r / 6
            sign = equals_sign(loss, round(loss))
            return f"At θ = {theta:g}, the loss is J = ({terms}) / 6 {sign} {loss:,.0f}."

        return update

    alt = (
        "Left: a line runs below three houses, with a red square on each miss. "
        "Right: that line is one point on the side of a U-shaped loss."
    )
    return Live(draw, alt, size=(9, 3.7), theta=slider("price per m², θ", 76, 104, 80, 0.25))


def _figures(number: float) -> str:
    """Five significant figures, or the whole number if that has more."""
    return short_text(number, max(5 - len(str(int(abs(number)))), 0))


def _secant_panels(figure: Figure, loss: Loss, across: Span, top: float, reach: float) -> Update:
    """A secant on a loss, and through a lens that shows slopes of up to twice `reach`."""
    left, lens = figure.subplots(1, 2)
    _parabola(left, across, top, "A secant joins two points of the curve", loss)
    frame = moving_area(left, "frame", style.GOLD, 0.15, edgecolor=style.GOLD)
    frame.set_clip_box(left.bbox)
    chord = moving(left, "secant", "the secant", endless=True, **style.MODEL)
    ends = moving(left, "now", **HERE)
    draggable(left, x="theta", at=lambda theta: (theta, loss(theta)), side="left")

    # The lens is centred between the two points. Its units are θ and J, each divided by h.
    offsets = np.linspace(-0.9, 1.3, 31)
    box = np.column_stack([offsets[[0, -1, -1, 0]], reach * np.array([-1, -1, 1, 1])])
    lens.set(xlim=offsets[[0, -1]], ylim=(-reach, reach), xticks=[], yticks=[])
    lens.set(xlabel="θ", ylabel="loss J", title="The same two points, magnified")
    lens.spines[:].set(visible=True, color=style.GOLD, linewidth=1.5)
    curve = moving(lens, "close curve", "the curve", endless=True, color=style.PALE, lw=7)
    close = moving(lens, "close secant", "the secant", endless=True, **style.MODEL)
    run, rise = (arrowheads(moving(lens, name, color=style.RED)) for name in ("run", "rise"))
    curve_name = tag(curve, "curve", along=0.85, color=style.GREY)
    secant_name = tag(close, "secant", along=0.85)
    pair = moving(lens, "close points", **HERE)
    gap, change = tag(run, "", "above", 0.5), tag(rise, "", "right", 0.5)

    def update(theta: float, h: float) -> str:
        heights, middle = _heights([theta, theta + h], loss), theta + h / 2
        slope = (heights[1] - heights[0]) / h
        ends.set_data([theta, theta + h], heights)
        chord.set_data(across, heights[0] + slope * (np.array(across) - theta))
        frame.set_xy([middle, heights.mean()] + h * box)
        curve.set_data(offsets, (_heights(middle + h * offsets, loss) - heights.mean()) / h)
        close.set_data(offsets, slope * offsets)
        pair.set_data([-0.5, 0.5], [-slope / 2, slope / 2])
        run.set_data([-0.5, 0.5], [-slope / 2, -slope / 2])
        rise.set_data([0.5, 0.5], [-slope / 2, slope / 2])
        upper_side = np.array([-1 if slope > 0 else 1, 1])
        curve_name.direction, secant_name.direction = upper_side, -upper_side
        gap.direction = np.array([0, upper_side[0]])  # outside the triangle
        gap.text, change.text = f"h = {h:g}", _figures(slope * h)
        return (
            f"From θ = {short_text(theta)} to {short_text(theta + h)}, the loss changes by {change.text}. "
            f"Divide by h = {h:g}: the secant's slope is {_figures(slope)}."
        )

    return update


def practice_secant() -> Live:
    """A line through two points of θ², as they draw together."""
    gaps = [*(np.arange(40, 0, -1) / 20).tolist(), 0.02, 0.01]
    return Live(
        lambda figure: _secant_panels(figure, THETA_SQUARED, (-2.8, 5), 18, 3.6),
        "Left: a straight line cuts the parabola θ² at θ = 1 and θ = 3. Right: those two points "
        "magnified, with arrows for the nudge and for the rise between them.",
        size=(9, 3.7),
        theta=slider("θ", -2, 2, 1, 0.25),
        h=playable(notches("nudge h", gaps, 2), seconds=5),
    )


def growing_square() -> Still:
    """What a square of side θ gains when its side grows by h."""
    side = 3

    def draw(figure: Figure) -> None:
        titles = ["A nudge adds two strips and a corner", "Smaller h: the corner hardly counts"]
        for axes, h, title in zip(figure.subplots(1, 2), [1, 0.2], titles):
            axes.set(xlim=(-0.9, 5.6), ylim=(-0.55, 4.2), aspect="equal", title=title)
            axes.set_axis_off()
            colours = [style.PALE, style.SKY, style.SKY, style.RED]
            for (right, up), colour in zip([(0, 0), (0, 1), (1, 0), (1, 1)], colours):
                width, height = h if right else side, h if up else side
                x, y = side * right + width / 2, side * up + height / 2
                look: style.Style = {"facecolor": (colour, 0.5), "edgecolor": style.SLATE}
                axes.bar(x, height, width, side * up, **look)
                name = ["θ²", "θh", "h²"][right + up]
                beside = "" if min(width, height) >= 1 else "right" if right else "above"
                note(axes, x, y, name, beside, size=14, gap=7)
            for middle, name in [(side / 2, "θ"), (side + h / 2, "h")]:
                note(axes, middle, 0, name, "below", size=13, gap=3)
                note(axes, 0, middle, name, "left", size=13, gap=3)

    alt = (
        "A square of side θ grows by h. It gains two strips of area θh and a corner of area h². "
        "With a smaller h, the strips are thin and the corner is tiny."
    )
    return Still(draw, alt, size=(8.5, 3.1))


def slope_rules() -> Still:
    """A constant, a line, a multiple of θ² and a sum, each with its tangent at θ = 1."""
    curves = {  # the factors of θ², of θ and of 1
        "A constant: 4": [0, 0, 4],
        "A line: 3θ + 1": [0, 3, 1],
        "A factor: 2θ²": [2, 0, 0],
        "A sum: θ² + (3θ + 1)": [1, 3, 1],
    }

    def draw(figure: Figure) -> None:
        thetas, near = np.linspace(0, 2.3, 47), np.array([0.5, 2])
        panels = figure.subplots(1, 4, sharey=True)
        for axes, (title, factors) in zip(panels, curves.items()):
            height, slope = np.polyval(factors, 1), np.polyval(np.polyder(factors), 1)
            axes.plot(thetas, np.polyval(factors, thetas), color=style.SLATE, zorder=3)
            axes.plot(near, height + slope * (near - 1), color=style.GOLD, linewidth=5, alpha=0.7)
            axes.plot([1, 2, 2], [height, height, height + slope], **style.GUIDE)
            axes.plot(1, height, **HERE)
            note(
                axes, 1.6, float(height), f"slope {slope}", "below", color=style.GOLD, weight="bold"
            )
            axes.set(xlim=(0, 2.3), ylim=(0, 12), xticks=[0, 1, 2], xlabel="θ", title=title)
        panels[0].set(ylabel="loss J")

    alt = "Four curves, each with its tangent at θ = 1. Their slopes are 0, 3, 4 and 5."
    return Still(draw, alt, size=(9.5, 2.9))


def secant() -> Live:
    """A line through two points of the three houses' loss, as they draw together."""
    gaps = [*(np.arange(100, 0, -1) / 10).tolist(), 0.01]
    return Live(
        lambda figure: _secant_panels(figure, LOSS, (68, 116), 1e6, 4e4),
        "Left: a straight line cuts the houses' loss at θ = 80 and θ = 90. Right: those two points "
        "magnified, with arrows for the nudge and for the fall between them.",
        size=(9, 3.7),
        theta=slider("θ", 76, 102, 80, 0.25),
        h=playable(notches("nudge h", gaps, 10), seconds=4),
    )


def step_by_step() -> Live:
    """Descent down the parabola, with each step's numbers written into the update."""
    steps = 20

    @lru_cache(maxsize=4)
    def run(rate: float, start: float) -> Trace:
        return gradient_descent(LOSS, rate, steps, start=[start])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 2.3])
        show = houses_panel(left, (44, 76), (3300, 7700), "Each step tilts the line")
        left.set(xticks=X, yticks=[4000, 5000, 6000, 7000])
        _parabola(right, (74, 108), 6e5, "Each step goes against the slope")
        tangent = moving(right, "tangent", "the run", endless=True, **TANGENT)
        drops = moving(right, "drops", "the run", **style.GUIDE)
        arrows = arrowheads(moving(right, "arrows", "the run", **style.BATCH))
        first = arrowheads(moving(right, "first step", "the first step", color=style.GREY))
        hops = moving(right, "hops", "the run", **HERE | {"markersize": 6})
        now = moving(right, "now", "the run", **HERE | {"markersize": 11})
        steepness = blank(right, "steepness", 91, 5.6e5, color=style.GOLD)
        draggable(
            right,
            x="start",
            at=lambda start: (start, LOSS(start)),
            says="drag the start",
            side="above right",
        )

        def update(rate: float, start: float, step: float) -> str:
            rate = float(f"{rate:.3g}")  # as it is shown, so that the caption's sum can be checked
            trace = run(rate, start)
            path = until(trace.path, step)[:, 0]
            heights = _heights(path)
            hops.set_data(path, heights)
            now.set_data(path[-1:], heights[-1:])
            arrows.set_data(*segments(path[:-1], heights[:-1], path[1:], heights[:-1]))
            drops.set_data(*segments(path[1:], heights[:-1], path[1:], heights[1:]))
            show(0, path[-1])
            foot = trace.path[min(int(step), trace.steps), 0]  # where the last whole step landed
            slope, reach = LOSS.gradient(foot)[0], np.array([-3.5, 3.5])
            tangent.set_data(foot + reach, LOSS(foot) + slope * reach)
            steepness.text = f"slope now {fixed_text(slope, 0)}" if 74 < foot < 108 else ""
            first.set_data(trace.path[: 0 if step else 2, 0], [] if step else [heights[0]] * 2)
            if not step:
                return (
                    f"At the start, θ = {start:g} and the slope is {fixed_text(slope, 0)}.\n"
                    f"The grey arrow is the first step: θ will change by {fixed_text(-rate * slope)}."
                )
            before, after = trace.path[len(path) - 2 : len(path), 0]
            old_slope = LOSS.gradient(before)[0]
            sign = equals_sign(before.round(2) - rate * old_slope.round(), after.round(2))
            return (
                f"Step {len(path) - 1}: old θ − α × old slope = {fixed_text(before)} − "
                f"{decimal_text(rate)} × ({fixed_text(old_slope, 0)}) "
                f"{sign} {fixed_text(after)}\n" + trouble(trace, step=step)
            )

        return update

    return Live(
        draw,
        "Left: a line runs below three houses. Right: descent stands at its start on the loss "
        "curve, where a gold tangent shows the slope.",
        size=(9.5, 3.7),
        rate=log_slider("learning rate", 1e-5, 1e-3, 1e-4),
        start=slider("starting θ", 78, 104, 80, 0.25),
        step=playable(slider("step", 0, steps, 0), seconds=12, glide=True),
    )


def nudge_the_line() -> Still:
    """A nudge to θ raises each prediction by the nudge times the area."""
    theta, h, across = 80, 4, np.array([43, 80])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=across, ylim=(3500, 6400), xticks=X, xlabel=AREA, ylabel="price")
        axes.set(title="One nudge moves a larger house's prediction further")
        (before,) = axes.plot(across, theta * across, color=style.BLUE, linestyle=":")
        (after,) = axes.plot(across, (theta + h) * across, **style.MODEL)
        tag(before, f"θ = {theta}", "below right", 0.93)
        tag(after, f"θ = {theta + h}", "above left", 0.14)
        axes.plot(*segments(X, Y, X, (theta + h) * X), **style.RESIDUAL, linewidth=2.6)
        axes.plot(X, Y, **style.HOUSE)
        for x in X:
            rise = still_arrow(axes, (x, (theta + h) * x), style.GREEN, (x, theta * x))
            tag(rise, f"{h} × {x:g} = {h * x:g}", "below right", 0, gap=2)

    alt = (
        "The line is nudged from θ = 80 to θ = 84. Under the houses of 50, 60 and 70 m², arrows "
        "show the predictions rising by 200, 240 and 280."
    )
    return Still(draw, alt, size=(8, 3.7))
