"""Figures for lesson 01."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.labs.examples import AREA, PRICE, houses_in_hundreds, least_squares, three_houses
from gdlib.live import (
    Live,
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
from gdlib.live.labels import tag
from gdlib.live.maps import Span, contour_map, mark_best, ovals
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import decimal_text
from gdlib.live.solids import solid_surface
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.trace import Trace

LOSS = three_houses()
X, Y = LOSS.X1[:, 0], LOSS.y
HERE = style.NOW | {"color": style.BLUE, "zorder": 6}
TANGENT = style.GRADIENT | {"color": style.GOLD}


def _signed(number: float, decimals: int = 0) -> str:
    return f"{number:z,.{decimals}f}".replace("-", "−")


def _heights(thetas: ArrayLike) -> Array:
    return losses_along(LOSS, np.reshape(thetas, (-1, 1)))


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


def _parabola(axes: Axes, across: Span, top: float, title: str) -> None:
    thetas = np.linspace(*across, 105)
    axes.fill_between(thetas, _heights(thetas), color=style.LANDSCAPE(0.5), alpha=0.55, lw=0)
    axes.plot(thetas, _heights(thetas), color=style.SLATE)
    axes.set(xlim=across, ylim=(0, top), xlabel="θ (price per m²)", ylabel="loss J", title=title)
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(nbins=6, steps=[1, 2, 5, 10])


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
                size.text = f"{miss:z,g}".replace("-", "−")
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


def secant() -> Live:
    """A line through two points of the loss, as they draw together."""
    view, gaps = np.array([70, 114]), [*(np.arange(100, 0, -1) / 10).tolist(), 0.01]

    def slope(theta: float, h: float) -> float:
        return (LOSS(theta + h) - LOSS(theta)) / h

    def draw(figure: Figure) -> Update:
        left, lens, right = figure.subplots(1, 3, width_ratios=[1.15, 1.2, 0.8])
        _parabola(left, (70, 114), 1e6, "A secant joins two points")
        chord = moving(left, "secant", "the secant", endless=True, **style.MODEL)
        ends = moving(left, "now", **HERE)
        draggable(
            left, x="theta", at=lambda theta: (theta, LOSS(theta)), says="drag", side="above right"
        )

        # The lens is centred between the two points. Its units are θ and J, each divided by h.
        offsets = np.linspace(-0.9, 1.5, 31)
        lens.set(
            xlim=offsets[[0, -1]],
            ylim=(-4e4, 4e4),
            xticks=[],
            yticks=[],
            title="The same, magnified",
        )
        lens.set(xlabel="θ", ylabel="loss J")
        lens.spines[:].set(visible=True, color=style.PALE)
        curve = moving(lens, "close curve", "the curve", endless=True, color=style.SLATE)
        close = moving(lens, "close secant", "the secant", endless=True, **style.MODEL)
        run, rise = (arrowheads(moving(lens, name, color=style.RED)) for name in ("run", "rise"))
        pair = moving(lens, "close points", **HERE)
        gap, change = tag(run, "", "above", 0.5), tag(rise, "", "right", 0.5)

        right.set(xlim=(-0.8, 10.8), ylim=(-8e4, 9e4), xlabel="gap h", title="The slope settles")
        right.set(ylabel="slope of the secant", yticks=[-5e4, 0, 5e4])
        right.yaxis.set_major_formatter(lambda value, _: _signed(value))
        right.axhline(0, color=style.PALE, linewidth=1)
        slopes = moving(right, "slopes", **style.GUIDE)
        now = moving(right, "slope", **HERE)
        number = tag(now, "", "above", gap=9)
        draggable(right, x="h", at=lambda theta, h: (h, slope(theta, h)), says="shrink h")

        def update(theta: float, h: float) -> str:
            steep, heights = slope(theta, h), _heights([theta, theta + h])
            ends.set_data([theta, theta + h], heights)
            chord.set_data(view, heights[0] + steep * (view - theta))
            curve.set_data(offsets, (_heights(theta + h / 2 + h * offsets) - heights.mean()) / h)
            close.set_data(offsets, steep * offsets)
            pair.set_data([-0.5, 0.5], [-steep / 2, steep / 2])
            run.set_data([-0.5, 0.5], [-steep / 2, -steep / 2])
            rise.set_data([0.5, 0.5], [-steep / 2, steep / 2])
            slopes.set_data([0, 10], [LOSS.gradient(theta)[0], slope(theta, 10)])
            now.set_data([h], [steep])
            gap.direction = np.array([0, -1 if steep > 0 else 1])  # outside the triangle
            gap.text, number.text = f"h = {h:g}", _signed(steep)
            change.text = _signed(steep * h, 0 if h >= 1 else 1 if h >= 0.1 else 2)
            return (
                f"From θ = {theta:g} to {theta + h:g}, the loss changes by {change.text}. "
                f"Divide by h = {h:g}: the slope is {number.text}."
            )

        return update

    return Live(
        draw,
        "Left: a straight line cuts the loss curve at two points. Middle: magnified, with arrows for "
        "the gap and the fall between them. Right: the line's slope settles as the gap shrinks.",
        size=(10, 3.6),
        theta=slider("θ", 76, 102, 80, 0.25),
        h=playable(notches("gap h", gaps, 10), seconds=4),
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
        _parabola(right, (77, 105), 4.2e5, "The steeper the slope, the longer the step")
        tangent = moving(right, "tangent", "the run", endless=True, **TANGENT)
        drops = moving(right, "drops", "the run", **style.GUIDE)
        arrows = arrowheads(moving(right, "arrows", "the run", **style.BATCH))
        hops = moving(right, "hops", "the run", **HERE | {"markersize": 6})
        now = moving(right, "now", "the run", **HERE | {"markersize": 11})
        steepness = tag(moving(right, "foot", color=style.GOLD, linestyle=""), "", "below", gap=6)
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
            steepness.line.set_data([foot], [LOSS(foot)])
            steepness.direction = np.array([np.sign(slope), -1])  # under the tangent
            steepness.text = f"slope now {_signed(slope)}" if 77 < foot < 105 else ""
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
        "Left: a line tilts towards three houses. Right: three arrows step down the loss curve, each "
        "shorter than the last, and a tangent shows the slope where they end.",
        size=(9.5, 3.7),
        rate=log_slider("learning rate", 1e-5, 1e-3, 1e-4),
        start=slider("starting θ", 78, 104, 80, 0.25),
        step=playable(slider("step", 0, steps, 3), seconds=12, glide=True),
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
        word = tag(downhill, "downhill", "left", 0.45, weight="normal", gap=3)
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
        "Left: in two steps a line rises towards a cloud of houses. Middle: the same two steps go down "
        "the wall of a long bowl. Right: on the bowl's map, an arrow shows the steepest way down.",
        size=(10.5, 3.8),
        b=slider("starting bias b", -250, 250, 0, 10),
        w=slider("starting weight w", -40, 480, 0, 10),
        counting=choice("count the steps in", ["ones", "tens"]),
        step=playable(slider("step", 0, 50, 2), seconds=12, glide=True),
    )
