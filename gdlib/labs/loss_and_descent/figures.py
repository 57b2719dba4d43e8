"""Figures for lesson 01."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.labs.examples import AREA, PRICE, houses_in_hundreds, least_squares, three_houses
from gdlib.labs.loss_and_descent import practice
from gdlib.labs.loss_and_descent.practice import BOWL, contour, on_page
from gdlib.live import (
    Live,
    Still,
    Update,
    choice,
    draggable,
    log_slider,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import segments, trouble, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import Span, contour_map, mark_best, ovals, shades, surface
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import decimal_text, fixed_text, height_text, short_text, vector_text
from gdlib.live.solids import solid_surface
from gdlib.losses import Loss, SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.trace import Trace

LOSS = three_houses()
X, Y = LOSS.X1[:, 0], LOSS.y
HERE: style.Style = style.NOW | {"color": style.BLUE, "zorder": 6}
TANGENT = style.GRADIENT | {"color": style.GOLD}
THETA_SQUARED = SquaredError([2**0.5], [0], intercept=False)
CORNER: style.Style = {"color": style.INK, "linewidth": 1.2}
MOVE_AXES = practice.MAP_AXES | {"xlabel": "change in b", "ylabel": "change in w"}
POINT = np.array([3, 2])  # on the practice bowl, where the slopes are 3 and 4
COLOUR_OF = {"b": style.RED, "w": style.INDIGO}


def _heights(thetas: ArrayLike, loss: Loss = LOSS) -> Array:
    return losses_along(loss, np.reshape(thetas, (-1, 1)))


def _houses(
    axes: Axes, across: Span, up: Span, title: str, endless: bool = True
) -> Callable[[float, float], None]:
    """The three houses. Returns a function that draws the line b + wx, and its misses."""
    axes.set(xlim=across, ylim=up, xlabel=AREA, ylabel="price", title=title)
    misses = moving(
        axes, "residuals", "the misses", **style.RESIDUAL, lw=2.6, solid_capstyle="butt"
    )
    line = moving(axes, "line", "the line", endless, **style.MODEL)
    moving(axes, "houses", **style.HOUSE).set_data(X, Y)

    def show(b: float, w: float) -> None:
        line.set_data(across, b + w * np.array(across))
        misses.set_data(*segments(X, Y, X, b + w * X))

    return show


def _parabola(axes: Axes, across: Span, top: float, title: str, loss: Loss = LOSS) -> None:
    thetas = np.linspace(*across, 105)
    heights, xlabel = _heights(thetas, loss), "θ (price per m²)" if loss is LOSS else "θ"
    axes.fill_between(thetas, heights, color=style.LANDSCAPE(0.5), alpha=0.55, lw=0)
    axes.plot(thetas, heights, color=style.SLATE)
    axes.set(xlim=across, ylim=(0, top), xlabel=xlabel, ylabel="loss J", title=title)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])


def _arrow(axes: Axes, tip: ArrayLike, colour: str, tail: ArrayLike = (0, 0)) -> Line2D:
    """An arrow that never moves."""
    return arrowheads(axes.plot(*np.array([tail, tip]).T, color=colour, linewidth=2.6)[0])


def _corner(at: ArrayLike, side: Array) -> Array:
    """The small square that marks a right angle, anticlockwise from one `side`."""
    other = side[::-1] * [-1, 1]
    return np.add(at, [side, side + other, other])


def three_misses() -> Live:
    """One price per m² as a line, and how far it misses each house."""

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        show = _houses(axes, (0, 86), (0, 9000), "One price per m² is one straight line")
        spots = [moving(axes, f"miss {k}", color=style.RED, linestyle="") for k in range(3)]
        sizes = [tag(spot, "", "above", gap=9) for spot in spots]
        draggable(axes, y="theta", at=lambda theta: (80, 80 * theta), says="drag")

        def update(theta: float) -> str:
            show(0, theta)
            for spot, size, x, y in zip(spots, sizes, X, Y):
                spot.set_data([x], [max(y, theta * x)])
                size.text = short_text(theta * x - y)
            first, second, third = (f"{guess:g}" for guess in theta * X)
            return f"At {theta:g} per m², the line guesses {first}, {second} and {third}."

        return update

    alt = "A line from the origin passes below three houses. A red stroke shows each miss."
    return Live(draw, alt, size=(8.5, 3.7), theta=slider("price per m²", 60, 110, 70, 0.5))


def move_the_line() -> Live:
    """Each residual with its square, and the matching point on the loss."""
    unit = 130  # the price that is as long on the page as 1 m², so that a square is drawn square

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.3, 1])
        show = _houses(left, (39.5, 81), (3400, 8000), "Each miss makes a square")
        left.set(aspect=1 / unit, xticks=X)
        fill = moving_area(left, "fill", style.RED)
        squares = moving(left, "squares", **style.SQUARED_ERROR, linewidth=1, zorder=1.5)
        spots = [moving(left, f"miss {k}", color=style.RED, linestyle="") for k in range(3)]
        sizes = [tag(spot, "", "") for spot in spots]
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
            for spot, size, x, y, miss in zip(spots, sizes, X, Y, r):
                away = -math.copysign(290, miss)  # from the line
                spot.set_data([x + miss / unit / 2], [y + away])
                size.text = short_text(miss)
            show(0, theta)
            now.set_data([theta], [LOSS(theta)])
            name.direction = np.array([(theta < 87) - (theta > 95), 1])  # inside the U
            terms = " + ".join(f"{abs(miss):,g}²" for miss in r)
            return f"At θ = {theta:g}, the loss is J = ({terms}) / 6 = {LOSS(theta):,.0f}."

        return update

    alt = (
        "Left: a line runs below three houses, with a red square on each miss. "
        "Right: that line is one point on the side of a U-shaped loss."
    )
    return Live(draw, alt, size=(9, 3.7), theta=slider("price per m², θ", 76, 104, 80, 0.25))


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


def _figures(number: float) -> str:
    """Five significant figures, or the whole number if that has more."""
    return short_text(number, max(5 - len(str(int(abs(number)))), 0))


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
        show = _houses(left, (44, 76), (3300, 7700), "Each step tilts the line")
        left.set(xticks=X, yticks=[4000, 5000, 6000, 7000])
        _parabola(right, (74, 108), 6e5, "Each step goes against the slope")
        tangent = moving(right, "tangent", "the run", endless=True, **TANGENT)
        drops = moving(right, "drops", "the run", **style.GUIDE)
        arrows = arrowheads(moving(right, "arrows", "the run", **style.BATCH))
        hops = moving(right, "hops", "the run", **HERE | {"markersize": 6})
        now = moving(right, "now", "the run", **HERE | {"markersize": 11})
        steepness = tag(moving(right, "steepness", color=style.GOLD, linestyle=""), "", "")
        steepness.line.set_data([91], [5.6e5])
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
            if not step:
                return f"At the start, θ = {start:g} and the slope is {fixed_text(slope, 0)}."
            before, after = trace.path[len(path) - 2 : len(path), 0]
            return (
                f"Step {len(path) - 1}: old θ − α × old slope = {fixed_text(before)} − "
                f"{decimal_text(rate)} × ({fixed_text(LOSS.gradient(before)[0], 0)}) "
                f"≈ {fixed_text(after)}\n" + trouble(trace, step=step)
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
            rise = _arrow(axes, (x, (theta + h) * x), style.GREEN, (x, theta * x))
            tag(rise, f"{h} × {x:g} = {h * x:g}", "below right", 0, gap=2)

    alt = (
        "The line is nudged from θ = 80 to θ = 84. Under the houses of 50, 60 and 70 m², arrows "
        "show the predictions rising by 200, 240 and 280."
    )
    return Still(draw, alt, size=(8, 3.7))


def slice_the_bowl() -> Live:
    """A level sheet rises through a bowl, and the rings that it cuts drop onto a map."""
    levels, fall = np.arange(2, practice.RIM, 2), 1.6  # a ring lands once the sheet is this far on
    colours = shades(len(levels) + 1)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.1, 1])
        practice.glass_bowl(left, practice.FLOOR, 7.8, "Each level slice is an oval")
        sheet = moving_area(left, "sheet", style.GOLD, 0.13, edgecolor=style.GOLD)
        scars = moving(left, "cuts", color=style.SLATE, linewidth=1)
        falling = moving(left, "falling", color=style.SLATE, linewidth=1)
        ring = moving(left, "ring", **TANGENT)

        right.set(xlim=(-5.3, 5.3), ylim=(-3.8, 3.8), **practice.MAP_AXES)
        right.set(title="From above, the ovals make a map", facecolor="#F3F3F3")
        mark_best(right, (0, 0), "below")
        outline = moving(right, "outline", **TANGENT, zorder=1.5)  # under the heights
        parts = []
        for k, level in enumerate(levels.tolist()):
            look = {"edgecolor": style.SLATE, "linewidth": 0.9, "zorder": -k}
            bands = [
                moving_area(axes, f"{name} {level}", colours[k], 1, **look)
                for axes, name in [(left, "floor"), (right, "contour")]
            ]
            bands[0].set_xy(on_page(contour(level), practice.FLOOR))
            bands[1].set_xy(contour(level))
            spot = moving(right, f"height {level}", linestyle="")
            bearing = np.radians(90 - 16 * k)  # so that the heights stand clear of each other
            spot.set_data(level**0.5 * np.array([[2**0.5 * np.cos(bearing)], [np.sin(bearing)]]))
            tag(spot, str(level), "", **style.HEIGHT | {"size": 11})
            parts.append([*bands, spot])

        def rings(levels: Array, heights: Array) -> Array:
            """Contours, each drawn at its own height, as one line with gaps."""
            gap = np.full((1, 2), np.nan)
            each = (
                np.vstack([on_page(contour(level), height), gap])
                for level, height in zip(levels, heights)
            )
            return np.vstack([gap, *each]).T

        def update(height: float) -> str:
            sheet.set_xy(on_page(practice.CORNERS, height))
            ring.set_data(*on_page(contour(height), height).T)
            outline.set_data(*contour(height).T)
            share = ((height - levels) / fall).round(9)  # of each ring's way down
            cut, in_air = levels[share >= 0], (share > 0) & (share < 1)
            scars.set_data(*rings(cut, cut))
            heights = levels + (practice.FLOOR - levels) * share
            falling.set_data(*rings(levels[in_air], heights[in_air]))
            for (on_floor, on_map, spot), fallen in zip(parts, share):
                on_floor.set_visible(fallen >= 1)
                on_map.set_visible(fallen >= 0)
                spot.set_visible(fallen >= 0)
            return f"Every pair (b, w) on the gold oval has the same loss, {height:g}."

        return update

    return Live(
        draw,
        "Left: a level gold sheet cuts a see-through bowl in an oval at height 4. The oval for "
        "height 2 lies on the floor. Right: both ovals from above.",
        size=(9.5, 4.3),
        height=playable(slider("height of the slice", 1, practice.RIM, 4, 0.1), seconds=12),
    )


def two_parameters() -> Live:
    """Every line is a point on the contour map."""
    loss = three_houses(intercept=True)
    best, closed = least_squares(loss), [10_000, 40_000, 100_000]

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.15])
        show = _houses(left, (-4, 86), (-600, 9000), "One line for the houses", endless=False)
        left.axvline(0, color=style.PALE, linewidth=1)
        draggable(left, y="b", at=lambda b: (0, b), says="lift: b", side="below right")
        draggable(left, y="w", at=lambda b, w: (80, b + 80 * w), says="tilt: w")
        view, levels = ((-1500, 6500), (-8, 108)), [1e6, 4e6, 1e7]
        contour_map(
            right, loss, *view, None, 200, levels, xlabel="bias b", ylabel="weight w (price per m²)"
        )
        right.set(title="is one point on the map of the loss")
        ws = np.linspace(-8, 90, 99)  # up the near wall, where `contour_map` writes no heights
        wall = losses_along(loss, np.column_stack([np.full_like(ws, -700), ws]))
        for level in levels:
            note(right, -700, ws[abs(wall - level).argmin()], height_text(level), **style.HEIGHT)
        # These ovals are too thin to hold their heights, so an arrow leads to each.
        for level, oval in zip(closed, best + ovals(loss.X1.T @ loss.X1 / loss.m, closed)):
            right.fill(*oval.T, facecolor=("white", 0.3), zorder=0.6)
            right.plot(*oval.T, color=style.SLATE, linewidth=0.7, zorder=1)
            b, w = oval[oval[:, 0].argmax()]
            arrowheads(right.plot([b, b], [w + 13, w], color=style.INK, linewidth=0.9)[0])
            note(right, b, w + 13, height_text(level), "above", gap=0, **style.HEIGHT)
        mark_best(right, best, "below left")
        now = moving(right, "now", **HERE)
        draggable(right, x="b", y="w", says="drag", side="left")

        def update(b: int, w: float) -> str:
            show(b, w)
            now.set_data([b], [w])
            misses = ", ".join(fixed_text(miss, 0).replace(",", "") for miss in b + w * X - Y)
            return f"Prediction = {b} + {w:g} × area. Residuals: {misses}. Loss J = {loss([b, w]):,.0f}."

        return update

    return Live(
        draw,
        "Left: a line runs below three houses, with a red stroke for each miss. Right: that line is "
        "one point on a shaded map, beside long thin ovals round the best point.",
        size=(9.5, 3.9),
        b=slider("bias b", 0, 5000, 1000, 50),
        w=slider("weight w", 0, 100, 60),
    )


def two_cuts() -> Live:
    """Two upright cuts through a bowl. The slope of each is a partial derivative."""

    def draw(figure: Figure) -> Update:
        solid, *sides = figure.subplots(1, 3, width_ratios=[1.9, 1, 1])
        practice.glass_bowl(solid, 0, 7.9, "Two cuts through one point")
        ball = moving(solid, "ball", **HERE)
        draggable(sides[0], x="b", at=lambda b, w: (b, BOWL([b, w])), side="left")
        draggable(sides[1], x="w", at=lambda b, w: (w, BOWL([b, w])), side="left")
        parts = []
        for axes, (name, colour), other in zip(sides, COLOUR_OF.items(), "wb"):
            axes.set(xlim=(-5, 5), ylim=(-1.5, practice.RIM), xlabel=name, ylabel="loss J")
            axes.set(title=f"Move {name}, hold {other}", xticks=[-3, 0, 3], yticks=[0, 4, 8, 12])
            wall = moving_area(solid, f"{name} wall", colour, 0.16)
            cut = moving(solid, f"{name} cut", color=colour, linewidth=2.4)
            curve = moving(axes, f"{name} curve", color=colour, linewidth=2.4)
            tangent = moving(axes, f"{name} tangent", "a tangent", endless=True, **TANGENT)
            now = moving(axes, f"{name} now", **HERE)
            label = tag(moving(axes, f"{name} slope", color=style.GOLD, linestyle=""), "", "")
            label.line.set_data([0], [-0.7])
            parts.append((wall, cut, curve, tangent, now, label))

        def update(b: float, w: float) -> str:
            here, near = np.array([b, w]), np.array([-1, 1])
            height, slopes = BOWL(here), BOWL.gradient(here)
            ball.set_data(*on_page([here], height).T)
            for k, (wall, cut, curve, tangent, now, label) in enumerate(parts):
                along = np.eye(2)[k]
                middle = here - here[k] * along
                to_rim = np.sqrt((practice.RIM - BOWL(middle)) / BOWL(along))
                points = middle + np.outer(np.linspace(-to_rim, to_rim, 41), along)
                heights = losses_along(BOWL, points)
                wall.set_xy(on_page(points, heights))
                cut.set_data(*on_page(points, heights).T)
                curve.set_data(points[:, k], heights)
                tangent.set_data(here[k] + near, height + slopes[k] * near)
                now.set_data([here[k]], [height])
                label.text = f"slope {short_text(slopes[k])}"
            return (
                f"At b = {short_text(b)} and w = {short_text(w)}, the loss is {short_text(height, 5)}. "
                f"The slope for b is {short_text(slopes[0])}, and the slope for w is {short_text(slopes[1])}."
            )

        return update

    return Live(
        draw,
        "Left: two upright cuts cross at a point on a bowl. Middle and right: each cut, seen from "
        "the side, is a parabola with a tangent at that point.",
        size=(10, 3.7),
        b=slider("b", -3, 3, 3, 0.25),
        w=slider("w", -2, 2, 2, 0.25),
    )


def turn_a_direction() -> Live:
    """How fast the loss climbs in each direction from one point."""
    here, gradient = POINT, BOWL.gradient(POINT)
    known = {0: "b up", 90: "w up", 180: "b down", 270: "w down"}
    landmarks = {53: "steepest up", 143: "level", 233: "steepest down", 323: "level"}
    # Every fifth degree, except that a landmark takes the place of the notch nearest to it.
    angles = [angle - 2 if angle - 2 in landmarks else angle for angle in range(0, 361, 5)]

    def unit(angle: ArrayLike) -> Array:
        """An arrow of length 1. A landmark's angle is a rounded one, so its fraction is put back."""
        fraction = np.arctan2(gradient[1], gradient[0]) % np.radians(1)
        turn = np.radians(angle) + fraction * np.isin(angle, list(landmarks))
        return np.stack([np.cos(turn), np.sin(turn)], axis=-1)

    def climb(angle: int) -> float:
        return float(unit(angle) @ gradient)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.15])
        levels = BOWL(here) + np.arange(-6, 17, 2)
        practice.bowl_map(left, (0.7, 5.1), (0.3, 3.8), levels, "Stand still, and turn round")
        left.plot(*contour(BOWL(here)).T, color=style.SLATE, linewidth=1.8, zorder=1)
        left.plot(*(here + unit(np.arange(361))).T, **style.GUIDE)
        found = moving(left, "found", color=style.INK, linewidth=1, linestyle="--")
        arrow = arrowheads(moving(left, "arrow", **TANGENT | {"linewidth": 3.2}))
        moving(left, "here", **HERE).set_data(*here[:, None])

        right.set(xlim=(-35, 372), ylim=(-6.6, 6.6), xticks=range(0, 361, 90))
        right.set(xlabel="direction", ylabel="slope in that direction", yticks=range(-6, 7, 2))
        right.set(title="How fast does the loss climb that way?")
        right.xaxis.set_major_formatter("{x:.0f}°")
        right.axhline(0, color=style.PALE, linewidth=1)
        for (angle, name), colour in zip(known.items(), 2 * [*COLOUR_OF.values()]):
            left.plot(*np.transpose([here, here + unit(angle)]), color=colour, linewidth=1.2)
            right.bar(angle, climb(angle), 16, color=colour, alpha=0.35)
            note(right, angle, 0, name, "below" if angle < 180 else "above", color=colour, gap=3)
        trace = moving(right, "slopes", color=style.SLATE)
        now = moving(right, "now", **HERE | {"color": style.GOLD})
        draggable(
            right,
            x="angle",
            at=lambda angle: (angle, climb(angle)),
            says="drag",
            side="above",
        )
        marks = {}
        for angle, name in landmarks.items():
            places = [(left, here + unit(angle)), (right, (angle, climb(angle)))]
            side = "above" if angle < 180 else "below"
            for axes, place in places:
                mark = moving(axes, f"{name} at {angle}", **style.NOW | {"markersize": 7})
                mark.set_data(*np.reshape(place, (2, 1)))
                is_crossing = axes is right and name == "level"
                beside = ("below left" if angle < 180 else "below right") if is_crossing else side
                tag(mark, name, beside, weight="normal", gap=6)
                marks[mark] = angle

        def update(angle: int) -> str:
            so_far, slope = np.arange(angle + 1), climb(angle)
            arrow.set_data(*np.transpose([here, here + unit(angle)]))
            trace.set_data(so_far, unit(so_far) @ gradient)
            now.set_data([angle], [slope])
            passed = [each for each in landmarks if each <= angle]
            found.set_data(*segments(*here[:, None], *(here + unit(passed)).T))
            for mark, each in marks.items():
                mark.set_visible(each in passed)
            across, up = map(short_text, unit(angle))
            return (
                f"At {angle}°, the arrow goes {across} along b and {up} along w. "
                f"The slope that way is {short_text(slope)}."
            )

        return update

    return Live(
        draw,
        "Left: a gold arrow points to the right from a point on a contour map. Right: a chart of "
        "slope against direction, with bars for the four slopes known so far: 3, 4, −3 and −4.",
        size=(9.5, 4),
        angle=playable(notches("direction (degrees)", angles, 0), seconds=12),
    )


def gradient_on_the_map() -> Still:
    """The two slopes, laid end to end on the map, make the gradient's arrow."""
    gradient = BOWL.gradient(POINT)
    corner, tip = POINT + gradient * [1, 0], POINT + gradient

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        title = "Two slopes make one arrow: the gradient"
        practice.bowl_map(axes, (-1.5, 10), (-1, 6.8), np.arange(5, 100, 10), title)
        axes.plot(*contour(BOWL(POINT)).T, color=style.SLATE, linewidth=1.8, zorder=1)
        along_b = _arrow(axes, corner, COLOUR_OF["b"], POINT)
        along_w = _arrow(axes, tip, COLOUR_OF["w"], corner)
        whole = _arrow(axes, tip, style.INK, POINT)
        tag(along_b, f"{gradient[0]:g} along b", "below", 0.65)
        tag(along_w, f"{gradient[1]:g} along w", "right", 0.5)
        tag(whole, f"gradient {vector_text(gradient)}", "above right", gap=2)
        tag(whole, f"length {np.hypot(*gradient):g}", "above left", 0.55, gap=2)
        axes.plot(*POINT, **HERE)

    alt = (
        "On the bowl's map, a red arrow goes 3 along b from the point (3, 2), and a purple one goes "
        "on by 4 along w. The gradient is the black arrow from start to finish, of length 5."
    )
    return Still(draw, alt, size=(7, 4.2))


def close_up() -> Still:
    """Seen ever more closely, a bowl's contours become straight, parallel and evenly spaced."""
    reaches = {"The map": 2.5, "5 times closer": 0.5, "50 times closer": 0.05}

    def draw(figure: Figure) -> None:
        *panels, board = figure.subplot_mosaic("abc;ddd", height_ratios=[1, 1.1]).values()
        _board(board)
        for axes, (title, reach) in zip(panels, reaches.items()):
            across, up = POINT[:, None] + [-reach, reach]
            b, w, heights = surface(BOWL, across, up, 41)
            _shade(axes, b, w, heights, BOWL(POINT) + reach * np.arange(-7, 13))
            axes.contour(b, w, heights, [BOWL(POINT)], colors=style.SLATE, linewidths=1.8)
            axes.set(title=title, **practice.MAP_AXES)
            axes.locator_params(nbins=3)
            axes.plot(*POINT, **HERE)[0].set_markersize(6)
        for axes, reach in zip(panels, [*reaches.values()][1:]):
            box = POINT + reach * np.sign(practice.CORNERS)
            axes.plot(*box.T, color=style.GOLD)
        for axes in panels[1:]:
            axes.spines[:].set(visible=True, color=style.GOLD, linewidth=2)

    alt = (
        "Three maps of the bowl round one point, each closer than the last. The contours are "
        "curved in the first, and straight, parallel and evenly spaced in the third. Below, a "
        "walk on a tilted board rises by 0.03 along b, and then by 0.08 along w."
    )
    return Still(draw, alt, size=(9.5, 6))


def _board(axes: Axes) -> None:
    """A piece of the tilted board in 3D, with a walk along two of its edges."""
    gradient, move = BOWL.gradient(POINT), np.array([0.01, 0.02])
    first, second = gradient * move
    view = np.array([[300, -30], [150, 35], [0, 20]])  # where a unit of b, w and height goes
    corners = move * np.array([[0, 0], [1, 0], [0, 1], [1, 1]])
    heights = corners @ gradient
    top, floor = np.column_stack([corners, heights]) @ view, corners @ view[:2]
    across, up = top.T.reshape(2, 2, 2)
    _shade(axes, across, up, heights.reshape(2, 2), np.arange(-1, 13) / 100)
    axes.set(xlim=(-1.5, 8.5), ylim=(-0.75, 2.8))
    axes.set_title("A small piece of the closest view, in 3D: a tilted board")
    axes.set_axis_off()
    axes.plot(*top[[0, 2, 3]].T, color=style.SLATE, linewidth=1)
    parts = [
        ("b", 0, 1, first, "below left", ("below right", 0)),
        ("w", 1, 3, second, "below right", ("right", 0.5)),
    ]
    for (name, start, end, rise, side, place), change, slope in zip(parts, move, gradient):
        colour, level = COLOUR_OF[name], floor[end] + heights[start] * view[2]
        wall = np.array([floor[start], floor[end], top[end], top[start]])
        axes.fill(*wall.T, facecolor="#F3F3F3", edgecolor=style.PALE)
        (run,) = axes.plot(*np.transpose([top[start], level]), **style.GUIDE)
        (lift,) = axes.plot(*np.transpose([level, top[end]]), color=colour, linewidth=1.5)
        _arrow(axes, top[end], colour, top[start])
        tag(run, f"{change:g} along {name}", side, 0.5, color=colour, weight="normal", gap=3)
        tag(lift, f"{slope:g} × {change:g} = {rise:g}", *place)
    axes.plot(*top[0], **HERE)


def _shade(axes: Axes, b: Array, w: Array, heights: Array, levels: Array) -> None:
    """Shaded bands and their contours, without heights or a star."""
    axes.contourf(b, w, heights, levels, colors=shades(len(levels)), zorder=0)
    look: style.Style = {"colors": [(style.SLATE, 0.45)], "linestyles": "-", "linewidths": 0.8}
    axes.contour(b, w, heights, levels, zorder=0.5, **look)


def quarter_turn() -> Still:
    """For two gradients, the level direction is the same triangle after a quarter turn."""
    cases = {"The level way is a quarter turn away": (3, 4), "The same with other slopes": (4, 2)}

    def draw(figure: Figure) -> None:
        for axes, (title, (b, w)) in zip(figure.subplots(1, 2), cases.items()):
            axes.set(xlim=(-5.6, 5.6), ylim=(-1.2, 5.7), title=title, **MOVE_AXES)
            axes.set(xticks=range(-5, 6), yticks=range(-1, 6))
            across, up = np.meshgrid(axes.get_xlim(), axes.get_ylim())
            faint: style.Style = {"colors": style.PALE, "linestyles": "-", "linewidths": 0.7}
            axes.contour(across, up, b * across + w * up, np.arange(-25, 45, 5), zorder=0, **faint)
            for turn, colour, name in [
                (np.eye(2), style.INK, "gradient"),
                (np.array([[0, 1], [-1, 0]]), style.GREEN, "level"),
            ]:
                triangle = np.array([[0, 0], [b, 0], [b, w]]) @ turn
                axes.fill(*triangle.T, color=colour, alpha=0.15, linewidth=0)
                words = f"{name} {vector_text(triangle[2])}"
                tag(_arrow(axes, triangle[2], colour), words, "above", gap=20)
                for middle, length in [((b / 2, -0.4), b), ((b + 0.35, w / 2), w)]:
                    x, y = middle @ turn
                    note(axes, x, y, str(length), color=colour)
            axes.plot(*_corner(0, 0.7 * np.array([b, w]) / math.hypot(b, w)).T, **CORNER)
            axes.plot(0, 0, **HERE)

    alt = (
        "Left: the arrows (3, 4) and (−4, 3) lie on two copies of one triangle, a quarter turn "
        "apart. Right: so do the arrows (4, 2) and (−2, 4)."
    )
    return Still(draw, alt, size=(9.5, 3.4))


def straight_across() -> Still:
    """Of all walks of length 1 on a tilted board, the one at right angles rises the most."""
    gradient = BOWL.gradient(POINT)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        b, w = np.meshgrid([-1.15, 2.3], [-0.45, 1.3])
        _shade(axes, b, w, gradient[0] * b + gradient[1] * w, np.arange(-6, 14))
        axes.set(xticks=[-1, 0, 1], yticks=[0, 1], autoscale_on=False, **MOVE_AXES)
        axes.set(title="Straight across the contours rises the most")
        for rise in range(6):
            note(axes, (rise + 0.3 * gradient[1]) / gradient[0], -0.3, str(rise), size=12)
        axes.plot([-1.2, 1.2], [0.9, -0.9], color=style.GREEN)
        note(axes, -0.6, 0.45, "level", "below left", color=style.GREEN, weight="bold", gap=2)
        axes.plot([-0.2, 2.6], [1.4, -0.7], color=style.SLATE, linewidth=1.5)  # contour 5
        turn = np.linspace(0, 2 * np.pi, 181)
        axes.plot(np.cos(turn), np.sin(turn), **style.GUIDE)
        steepest = gradient / np.hypot(*gradient)
        for tip, colour, side in [
            ((1, 0), COLOUR_OF["b"], "right"),
            ((0, 1), COLOUR_OF["w"], "above"),
            (steepest, style.GOLD, "above right"),
        ]:
            tag(_arrow(axes, tip, colour), f"rises {gradient @ tip:g}", side)
        axes.plot(*_corner(0, 0.13 * steepest).T, **CORNER)
        axes.plot(0, 0, **HERE)

    alt = (
        "Three arrows of length 1 start on contour 0 of a tilted board. Along b, one reaches contour "
        "3. Along w, one reaches 4. The third, at right angles to the contours, reaches 5."
    )
    return Still(draw, alt, size=(8, 4.4))


def gradient_arrow() -> Live:
    """Descent on a bowl: each step is against the gradient, at right angles to the contour."""
    rate, steps = 0.25, 10

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        title = "The gradient points uphill, and each step goes the opposite way"
        practice.bowl_map(axes, (-6.8, 6.8), (-4.4, 4.4), np.arange(5, 45, 5), title)
        ring = moving(axes, "contour", color=style.SLATE, linewidth=1.5)
        corner = moving(axes, "right angle", **CORNER)
        uphill = arrowheads(moving(axes, "gradient", **style.GRADIENT))
        downhill = arrowheads(moving(axes, "step", **style.BATCH))
        names = tag(uphill, "α × gradient", gap=3), tag(downhill, "next step", gap=3)
        path = moving(axes, "path", color=style.BLUE, linewidth=1, marker="o", markersize=5)
        draggable(axes, x="b", y="w", says="drag the start", side="right")

        def update(b: float, w: float, step: int) -> str:
            points = until(gradient_descent(BOWL, rate, steps, start=[b, w]).path, step)
            here = points[-1]
            gradient = BOWL.gradient(here)
            move, length = rate * gradient, np.hypot(*gradient)
            path.set_data(*points.T)
            ring.set_data(*contour(BOWL(here)).T)
            uphill.set_data(*np.transpose([here, here + move]))
            downhill.set_data(*np.transpose([here, here - move]))
            corner.set_data(*_corner(here, 0.45 * gradient / max(length, 3)).T)
            outwards = np.where(here < 0, -1, 1)
            names[0].direction, names[1].direction = outwards, -outwards
            for name in names:
                name.set_visible(length > 2)  # or they would bury their arrows
            place, slopes = vector_text(here), vector_text(gradient)
            return (
                f"At {place}, the gradient is {slopes}.\n"
                f"Next: {place} − {rate} × {slopes} ≈ {vector_text(here - move)}."
            )

        return update

    return Live(
        draw,
        "On a contour map, a black arrow points uphill at right angles to the contour. A blue arrow "
        "of the same length points the opposite way: the next step of descent.",
        size=(7.8, 5),
        b=slider("starting b", -5, 5, 3, 0.25),
        w=slider("starting w", -2.5, 2.5, 2, 0.25),
        step=playable(slider("step", 0, steps, 0), seconds=10),
    )


def real_houses() -> Live:
    """Descent on 1,081 sales: as a line, as a point on the loss's surface, and on its map."""
    loss, ends = houses_in_hundreds(), np.array([0, 6.6])
    best, view = least_squares(loss), ((-270, 270), (-70, 500))
    levels = [36_000, 39_000, 50_000, 75_000, 120_000, 180_000, 300_000]
    # Each step multiplies θ − best by one matrix, so its powers give the run from any start at once.
    one_step = np.eye(2) - 0.1 * loss.X1.T @ loss.X1 / loss.m
    powers = np.array([np.linalg.matrix_power(one_step, k) for k in range(501)])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(1, 3, width_ratios=[1.1, 1.4, 1.2])
        left = figure.add_subplot(grid[0], title="One line for the houses")
        left.plot(loss.X1[:, 1], loss.y, **style.DATA)[0].set_alpha(0.3)
        left.set(xlim=ends, ylim=(-500, 3600), xlabel="area (hundreds of m²)", ylabel=PRICE)
        left.set(yticks=[0, 1000, 2000, 3000])
        earlier = moving(
            left, "earlier", "a line", endless=True, color=style.BLUE, alpha=0.3, lw=1.5
        )
        line = moving(left, "line", "a line", endless=True, **style.MODEL)
        count = tag(moving(left, "count", color=style.BLUE, linestyle=""), "", "right")
        count.line.set_data([0], [3300])

        solid = solid_surface(
            figure, grid[1], loss, *view, levels, xlabel="bias b", ylabel="weight w"
        )
        solid.set(
            title="is one point on the bowl,",
            anchor="N",
            zticks=[],
            xticks=[-200, 0, 200],
            yticks=[0, 200, 400],
        )
        solid.set_zlabel("loss J", labelpad=-12)
        solid.view_init(42, -48)
        solid.set_box_aspect((1, 1, 0.6), zoom=0.86)
        solid.plot(*best, loss(best), **style.BEST)
        (trail,) = solid.plot(
            [], [], [], animated=True, gid="trail", **style.BATCH, marker=".", markevery=slice(5)
        )
        (ball,) = solid.plot([], [], [], animated=True, gid="ball", **HERE)

        right = figure.add_subplot(grid[2], title="and on its map", aspect="equal", anchor="N")
        contour_map(
            right,
            loss,
            *view,
            best,
            levels=levels,
            xlabel="bias b (thousand $)",
            ylabel="weight w (thousand $ per 100 m²)",
        )
        walked = arrowheads(moving(right, "path", "the path", **style.BATCH))
        downhill = arrowheads(moving(right, "downhill", "the arrow", color=style.WINE, lw=1.6))
        word = tag(downhill, "downhill", "left", 0.9, weight="normal", gap=7)
        now = moving(right, "now", "the path", **HERE)
        draggable(right, x="b", y="w", says="drag the start", side="left")

        def update(b: int, w: int, counting: str, step: float) -> str:
            step *= 10 if counting == "tens" else 1
            path = until(best + powers @ ([b, w] - best), step)
            here, heights = path[-1], losses_along(loss, path)
            line.set_data(ends, here[0] + here[1] * ends)
            biases, weights = path[:-1][:5].T
            earlier.set_data(*segments(0, biases, ends[1], biases + weights * ends[1]))
            count.text = f"step {math.ceil(step)}"
            trail.set_data_3d(*path.T, heights)
            ball.set_data_3d(*path[-1:].T, heights[-1:])
            walked.set_data(*path.T)
            now.set_data(*path[-1:].T)
            gradient = loss.gradient(here)
            downhill.set_data(*np.transpose([here, here - 70 * gradient / np.hypot(*gradient)]))
            across = -1 if here[0] > -60 else 1  # to the left, where there is room
            word.direction = across * np.array([1, -np.sign(gradient.prod())])  # off the arrow
            downhill.set_visible(math.dist(here, best) > 70)  # or it would reach past the bottom
            return (
                f"Step {math.ceil(step)}: b = {fixed_text(here[0], 1)}, w = {fixed_text(here[1], 1)}, "
                f"and the loss J is {heights[-1]:,.0f}."
                + (" Pale lines show where the line was at first." if step else "")
            )

        return update

    return Live(
        draw,
        "Left: a level line lies under a cloud of houses. Middle: that line is a point high on the "
        "wall of a long bowl. Right: on the bowl's map, an arrow shows the steepest way down.",
        size=(10.5, 4.2),
        b=slider("starting bias b", -250, 250, 0, 10),
        w=slider("starting weight w", -40, 480, 0, 10),
        counting=choice("count the steps in", ["ones", "tens"]),
        step=playable(slider("step", 0, 50, 0), seconds=12, glide=True),
    )
