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
from gdlib.live.maps import RIM, Span, contour_map, mark_best, ovals, shades
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import decimal_text
from gdlib.live.solids import solid_surface
from gdlib.losses import Loss, SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.trace import Trace

LOSS = three_houses()
X, Y = LOSS.X1[:, 0], LOSS.y
HERE = style.NOW | {"color": style.BLUE, "zorder": 6}
TANGENT = style.GRADIENT | {"color": style.GOLD}
THETA_SQUARED = SquaredError([2**0.5], [0], intercept=False)
COLOUR_OF = {"b": style.RED, "w": style.INDIGO}


def _signed(number: float, decimals: int = 0) -> str:
    return f"{number:z,.{decimals}f}".replace("-", "−")


def _short(number: float, decimals: int = 4) -> str:
    """Like `_signed`, without zeros at the end."""
    whole, _, fraction = _signed(number, decimals).partition(".")
    return f"{whole}.{fraction.rstrip('0')}".rstrip(".")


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
    moving(axes, "houses", **style.HOUSE | {"markersize": 11}).set_data(X, Y)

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


def _arrow(axes: Axes, tip: Span, colour: str) -> Line2D:
    """A still arrow from (0, 0)."""
    return arrowheads(axes.plot([0, tip[0]], [0, tip[1]], color=colour, linewidth=2.6)[0])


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
                size.text = _short(theta * x - y)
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
        tag(now, "this line", "above right", gap=7)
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
                size.text = _short(miss)
            show(0, theta)
            now.set_data([theta], [LOSS(theta)])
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
    lens.set(xlabel="θ", ylabel="loss J", title="The gold box, magnified")
    lens.spines[:].set(visible=True, color=style.GOLD, linewidth=1.5)
    curve = moving(lens, "close curve", "the curve", endless=True, color=style.SLATE)
    close = moving(lens, "close secant", "the secant", endless=True, **style.MODEL)
    run, rise = (arrowheads(moving(lens, name, color=style.RED)) for name in ("run", "rise"))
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
        gap.direction = np.array([0, -1 if slope > 0 else 1])  # outside the triangle
        gap.text, change.text = f"h = {h:g}", _figures(slope * h)
        return (
            f"From θ = {_short(theta)} to {_short(theta + h)}, the loss changes by {change.text}. "
            f"Divide by h = {h:g}: the secant's slope is {_figures(slope)}."
        )

    return update


def _figures(number: float) -> str:
    """Five significant figures, or the whole number if that has more."""
    return _short(number, max(5 - len(str(int(abs(number)))), 0))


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
            steepness.text = f"slope now {_signed(slope)}" if 74 < foot < 108 else ""
            if not step:
                return f"At the start, θ = {start:g} and the slope is {_signed(slope)}."
            before, after = trace.path[len(path) - 2 : len(path), 0]
            return (
                f"Step {len(path) - 1}: old θ − α × old slope = {_signed(before, 2)} − {decimal_text(rate)} × "
                f"({_signed(LOSS.gradient(before)[0])}) ≈ {_signed(after, 2)}\n"
                + trouble(trace, step=step)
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


def slice_the_bowl() -> Live:
    """A level sheet rises through a bowl, and the rings that it cuts drop onto a map."""
    levels, fall = np.arange(2, practice.RIM, 2), 1.6  # a ring lands once the sheet is this far on
    colours = shades(len(levels) + 1)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.1, 1])
        practice.glass_bowl(left, practice.FLOOR, 7.8, "Each slice of the bowl is an oval")
        sheet = moving_area(left, "sheet", style.GOLD, 0.13, edgecolor=style.GOLD)
        scars = moving(left, "cuts", color=style.SLATE, linewidth=1)
        falling = moving(left, "falling", color=style.RED, linewidth=2)
        ring = moving(left, "ring", **TANGENT)

        right.set(xlim=(-5.3, 5.3), ylim=(-3.8, 3.8), **practice.MAP_AXES)
        right.set(title="From above, the ovals make a map", facecolor="#F3F3F3")
        mark_best(right, (0, 0), "below")
        outline = moving(right, "outline", **TANGENT)
        landed = []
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
            landed.append([*bands, spot])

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
            for parts, has_landed in zip(landed, share >= 1):
                for part in parts:
                    part.set_visible(has_landed)
            return f"Every pair (b, w) on the gold oval has the same loss, {height:g}."

        return update

    return Live(
        draw,
        "Left: a level gold sheet cuts a see-through bowl near its bottom, in an oval. "
        "Right: the same oval from above, on a map that is still empty.",
        size=(9.5, 4.3),
        height=playable(slider("height of the slice", 1, practice.RIM, 1, 0.1), seconds=12),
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
        view, levels = ((-1500, 6500), (-8, 108)), [*closed, 1e6, 4e6, 1e7]
        contour_map(
            right, loss, *view, None, 200, levels, xlabel="bias b", ylabel="weight w (price per m²)"
        )
        right.set(title="is one point on the map of the loss")
        # These ovals are thin, so they need darker lines.
        for oval in best + ovals(loss.X1.T @ loss.X1 / loss.m, closed):
            right.plot(*oval.T, color=style.SLATE, linewidth=0.7, zorder=1)
        mark_best(right, best, "below left")
        now = moving(right, "now", **HERE)
        draggable(right, x="b", y="w", says="drag", side="left")

        def update(b: int, w: float) -> str:
            show(b, w)
            now.set_data([b], [w])
            misses = ", ".join(_signed(miss).replace(",", "") for miss in b + w * X - Y)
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
                label.text = f"slope {_short(slopes[k])}"
            return (
                f"At b = {_short(b)} and w = {_short(w)}, the loss is {_short(height)}. "
                f"The slope for b is {_short(slopes[0])}, and the slope for w is {_short(slopes[1])}."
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
    here, reach = np.array([3, 2]), 1.5
    gradient = BOWL.gradient(here)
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
        levels = [2, 4, 6, BOWL(here), 12, 16, 21]
        practice.bowl_map(left, (-0.7, 5.8), (-0.9, 4.4), levels, "Stand still, and turn round")
        left.plot(*contour(BOWL(here)).T, color=style.SLATE, linewidth=1.8, zorder=1)
        left.plot(*(here + reach * unit(np.arange(361))).T, **style.GUIDE)
        found = moving(left, "found", color=style.INK, linewidth=1, linestyle="--")
        arrow = arrowheads(moving(left, "arrow", **TANGENT | {"linewidth": 3.2}))
        moving(left, "here", **HERE).set_data(*here[:, None])

        right.set(xlim=(-12, 372), ylim=(-6.6, 6.6), xticks=range(0, 361, 90))
        right.set(xlabel="direction", ylabel="slope in that direction", yticks=range(-6, 7, 2))
        right.set(title="How fast does the loss climb that way?")
        right.xaxis.set_major_formatter("{x:.0f}°")
        right.axhline(0, color=style.PALE, linewidth=1)
        trace = moving(right, "slopes", color=style.SLATE)
        now = moving(right, "now", **HERE | {"color": style.GOLD})
        draggable(
            right,
            x="angle",
            at=lambda angle: (angle, climb(angle)),
            says="drag to turn",
            side="right",
        )
        marks = {}
        for angle, name in landmarks.items():
            places = [(left, here + reach * unit(angle)), (right, (angle, climb(angle)))]
            side = "above" if angle < 180 else "below"
            for axes, place in places:
                mark = moving(axes, f"{name} at {angle}", **style.NOW | {"markersize": 7})
                mark.set_data(*np.reshape(place, (2, 1)))
                tag(mark, name, side, weight="normal", gap=8)
                marks[mark] = angle

        def update(angle: int) -> str:
            so_far, slope = np.arange(angle + 1), climb(angle)
            arrow.set_data(*np.transpose([here, here + reach * unit(angle)]))
            trace.set_data(so_far, unit(so_far) @ gradient)
            now.set_data([angle], [slope])
            passed = [each for each in landmarks if each <= angle]
            found.set_data(*segments(*here[:, None], *(here + reach * unit(passed)).T))
            for mark, each in marks.items():
                mark.set_visible(each in passed)
            across, up = (_short(part, 2) for part in unit(angle))
            return (
                f"At {angle}°, each unit of distance changes b by {across} and w by {up}. "
                f"The slope that way is {_short(slope, 2)}."
            )

        return update

    return Live(
        draw,
        "Left: a gold arrow points to the right from a point on a contour map. Right: a chart, "
        "still empty, that will trace the slope in each direction as the arrow turns.",
        size=(9.5, 4),
        angle=playable(notches("direction (degrees)", angles, 0), seconds=12),
    )


def close_up() -> Still:
    """Why the gradient (3, 4) is at right angles to the contour, and is the steepest way up."""

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(-5.6, 4.6), ylim=(-2, 5.6), title="The level way is a quarter turn away")
        left.set(xticks=range(-5, 5), yticks=range(-2, 6))
        left.grid(color="#EEEEEE")
        left.set_axisbelow(True)
        for (b, w), colour, name in [
            ((3, 4), style.INK, "gradient"),
            ((-4, 3), style.GREEN, "level"),
        ]:
            tag(_arrow(left, (b, w), colour), f"{name} ({_short(b)}, {w})", "above")
        left.fill([0, 3, 3], [0, 0, 4], color=style.INK, alpha=0.13, linewidth=0)
        left.fill([0, 0, -4], [0, 3, 3], color=style.GREEN, alpha=0.18, linewidth=0)
        left.plot([0.42, -0.14, -0.56], [0.56, 0.98, 0.42], color=style.INK, linewidth=1.2)
        for x, y, length in [(1.5, -0.45, 3), (3.4, 2, 4), (0.3, 2, 3), (-2, 3.4, 4)]:
            note(left, x, y, str(length))

        right.set(xlim=(-0.45, 1.7), ylim=(-0.3, 1.302), title="Straight across climbs the most")
        right.set(xticks=[0, 1], yticks=[0, 1])
        b, w = np.meshgrid(right.get_xlim(), right.get_ylim())
        rises = np.arange(-3, 12)
        right.contourf(b, w, 3 * b + 4 * w, rises, colors=shades(len(rises)), zorder=0)
        lines: style.Style = {"colors": [RIM * shades(2)[1]], "linestyles": "-", "linewidths": 0.9}
        right.contour(b, w, 3 * b + 4 * w, rises, zorder=0.5, **lines)
        turn = np.linspace(0, 2 * np.pi, 181)
        right.plot(np.cos(turn), np.sin(turn), **style.GUIDE)
        for tip, colour, side in [
            ((1, 0), COLOUR_OF["b"], "right"),
            ((0, 1), COLOUR_OF["w"], "above"),
            ((0.6, 0.8), style.INK, "above right"),
        ]:
            tag(_arrow(right, tip, colour), f"climbs {3 * tip[0] + 4 * tip[1]:g}", side)
        for axes in (left, right):
            axes.set(xlabel="nudges of b", ylabel="nudges of w", aspect="equal")
            axes.plot(0, 0, **HERE)

    alt = (
        "Left: the arrows (3, 4) and (−4, 3) lie on two copies of one triangle, a quarter turn "
        "apart. Right: three arrows of equal length cross 3, 4 and 5 straight contours."
    )
    return Still(draw, alt, size=(9.5, 3.9))


def gradient_arrow() -> Live:
    """The gradient at any point of a bowl, and the path of descent from there."""
    rate, steps = 0.25, 15

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.1])
        practice.bowl_map(
            left, (-7.6, 7.6), (-6.8, 6.8), [2, 18, 32, 50], "The gradient points uphill"
        )
        ring = moving(left, "contour", color=style.SLATE, linewidth=1.5)
        legs = [moving(left, f"{name} slope", color=colour) for name, colour in COLOUR_OF.items()]
        lengths = [tag(leg, "", "", 0.6, gap=3) for leg in legs]
        corner = moving(left, "right angle", color=style.INK, linewidth=1.2)
        arrow = arrowheads(moving(left, "gradient", **style.GRADIENT))
        draggable(left, x="b", y="w", says="")

        view = (-3.6, 3.6), (-2.9, 2.9)
        practice.bowl_map(right, *view, [1, 2, 4, 6, 9, 12], "Descent steps the opposite way")
        path = arrowheads(moving(right, "path", **style.BATCH))
        draggable(right, x="b", y="w", side="above")

        def update(b: float, w: float) -> str:
            here = np.array([b, w])
            gradient = BOWL.gradient(here)
            tip, length = here + gradient, np.hypot(*gradient)
            ring.set_data(*contour(BOWL(here)).T)
            arrow.set_data(*np.transpose([here, tip]))
            legs[0].set_data([b, tip[0]], [w, w])
            legs[1].set_data([tip[0], tip[0]], [w, tip[1]])
            lengths[0].direction = np.array([0, -1 if w > 0 else 1])  # outside the triangle
            lengths[1].direction = np.array([1 if b > 0 else -1, 0])
            for label, slope in zip(lengths, gradient):
                label.text = _short(slope) if slope else ""
            uphill = gradient / max(length, 1) * 0.9
            level = uphill[::-1] * [-1, 1]
            corner.set_data(*(here + [uphill, uphill + level, level]).T)
            path.set_data(*gradient_descent(BOWL, rate, steps, start=here).path.T)
            return (
                f"At ({_short(b)}, {_short(w)}) the gradient is ({_short(gradient[0])}, "
                f"{_short(gradient[1])}), and its length is {_short(length, 2)}."
            )

        return update

    return Live(
        draw,
        "Left: on a contour map, the gradient's arrow goes 3 along b and 4 along w, at right angles to "
        "the contour. Right: from the same point, descent takes a curved path to the bottom.",
        size=(9.5, 4.2),
        b=slider("b", -3, 3, 3, 0.25),
        w=slider("w", -2, 2, 2, 0.25),
    )


def real_houses() -> Live:
    """Descent on 1,081 sales: as a line, as a point on the loss's surface, and on its map."""
    loss, ends = houses_in_hundreds(), np.array([0, 6.6])
    best, view = least_squares(loss), ((-270, 270), (-70, 500))
    levels = [36_000, 39_000, 50_000, 75_000, 120_000, 180_000, 260_000]
    # Each step multiplies θ − best by one matrix, so its powers give the run from any start at once.
    one_step = np.eye(2) - 0.1 * loss.X1.T @ loss.X1 / loss.m
    powers = np.array([np.linalg.matrix_power(one_step, k) for k in range(501)])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(1, 3, width_ratios=[0.85, 1.3, 1.05])
        left = figure.add_subplot(grid[0], title="One line through the houses")
        left.plot(loss.X1[:, 1], loss.y, **style.DATA)[0].set_alpha(0.3)
        left.set(xlim=ends, ylim=(-500, 3600), xlabel="area (hundreds of m²)", ylabel=PRICE)
        left.set(yticks=[0, 1000, 2000, 3000])
        earlier = moving(
            left, "earlier", "a line", endless=True, color=style.BLUE, alpha=0.3, lw=1.5
        )
        line = moving(left, "line", "a line", endless=True, **style.MODEL)
        count = tag(line, "", "above left", gap=2)

        solid = solid_surface(
            figure, grid[1], loss, *view, levels, xlabel="bias b", ylabel="weight w"
        )
        solid.set(
            title="is one point on the bowl,",
            zticks=[],
            xticks=[-200, 0, 200],
            yticks=[0, 200, 400],
        )
        solid.set_zlabel("loss J", labelpad=-12)
        solid.view_init(35, -48)
        solid.set_box_aspect((1, 1, 0.75), zoom=0.98)
        solid.plot(*best, loss(best), **style.BEST)
        (trail,) = solid.plot(
            [], [], [], animated=True, gid="trail", **style.BATCH, marker=".", markevery=slice(5)
        )
        (ball,) = solid.plot([], [], [], animated=True, gid="ball", **HERE)

        right = figure.add_subplot(grid[2], title="and on its map", aspect="equal")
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
        downhill = arrowheads(moving(right, "downhill", "the arrow", **style.GRADIENT))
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
                f"Step {math.ceil(step)}: b = {_signed(here[0], 1)}, w = {_signed(here[1], 1)}, "
                f"and the loss J is {heights[-1]:,.0f}."
                + (" Pale lines show where the line was at first." if step else "")
            )

        return update

    return Live(
        draw,
        "Left: a level line lies under a cloud of houses. Middle: that line is a point high on the "
        "wall of a long bowl. Right: on the bowl's map, an arrow shows the steepest way down.",
        size=(10.5, 3.8),
        b=slider("starting bias b", -250, 250, 0, 10),
        w=slider("starting weight w", -40, 480, 0, 10),
        counting=choice("count the steps in", ["ones", "tens"]),
        step=playable(slider("step", 0, 50, 0), seconds=12, glide=True),
    )
