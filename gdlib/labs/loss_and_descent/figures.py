"""Figures for lesson 01."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdlib.labs.examples import AREA, PRICE, houses_in_hundreds, three_houses
from gdlib.live import Live, Update, log_slider, moving, notches, slider, style
from gdlib.live.drawing import contour_map, legend, segments, trouble
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along

LOSS = three_houses()
X, Y = LOSS.X1[:, 0], LOSS.y
ENDS = np.array([35.0, 95])


def _houses(axes: Axes) -> Line2D:
    axes.plot(X, Y, label="a house", **style.HOUSE)
    axes.set(xlim=ENDS, ylim=(3000, 8000), xlabel=AREA, ylabel="price")
    return moving(axes, "line", label="prediction", **style.MODEL)


def _parabola(axes: Axes) -> Line2D:
    thetas = np.linspace(65, 117, 105)
    axes.plot(thetas, losses_along(LOSS, thetas[:, None]), color=style.GREY)
    axes.set(xlim=(65, 117), ylim=(-1e5, 1.2e6), xlabel="θ (price per m²)", ylabel="loss J")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    return moving(axes, "now", label="this θ", **style.NOW)


def move_the_line() -> Live:
    """Each residual with its square, and the matching point on the loss."""

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        line, now = _houses(left), _parabola(right)
        squares = moving(left, "squares", label="squared residual", **style.SQUARED_ERROR)
        legend(figure)

        def update(theta: float) -> str:
            r = theta * X - Y
            side = np.abs(r) / 94  # in m², so that the boxes look square on the page
            across = X[:, None] + side[:, None] * [0, 0, 1, 1, 0, np.nan]
            up = Y[:, None] + r[:, None] * [0, 1, 1, 0, 0, np.nan]
            squares.set_data(across.ravel(), up.ravel())
            line.set_data(ENDS, theta * ENDS)
            now.set_data([theta], [LOSS(theta)])
            return f"Residuals: {r[0]:.0f}, {r[1]:.0f}, {r[2]:.0f}. Loss J = {LOSS(theta):,.0f}."

        return update

    alt = "Left: a line below three houses, with a square on each miss. Right: a U-shaped loss."
    return Live(draw, alt, theta=slider("price per m², θ", 70, 112, 80, 0.5))


def secant() -> Live:
    """A line through two points of the loss, as they draw together."""

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        ends = _parabola(left)
        ends.set_label("θ and θ + h")
        chord = moving(left, "secant", label="secant", **style.MODEL)
        slopes = moving(right, "slopes", **style.GUIDE)
        now = moving(right, "slope", label="its slope", **style.PREDICTION)
        right.set(xscale="log", xlim=(30, 0.007), ylim=(-9e4, 1.2e5))
        right.set(xlabel="gap h, shrinking", ylabel="slope of the secant")
        legend(figure)
        gaps = np.geomspace(0.01, 20, 50)

        def update(h: float, theta: int) -> str:
            slope = (LOSS(theta + h) - LOSS(theta)) / h
            ends.set_data([theta, theta + h], [LOSS(theta), LOSS(theta + h)])
            chord.set_data([65, 117], LOSS(theta) + slope * (np.array([65, 117]) - theta))
            slopes.set_data(gaps, (losses_along(LOSS, theta + gaps[:, None]) - LOSS(theta)) / gaps)
            now.set_data([h], [slope])
            return f"From θ = {theta} to {theta + h:g}, the loss changes by {slope:,.0f} per unit of θ."

        return update

    return Live(
        draw,
        "A straight line cuts the loss curve at two points. As they close up, its slope settles.",
        h=notches("gap h", [20, 15, 10, 5, 2, 1, 0.5, 0.1, 0.01], 15),
        theta=slider("θ", 72, 108, 80),
    )


def step_by_step() -> Live:
    """Descent from θ = 80, with each step's numbers written into the update."""

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        line, now = _houses(left), _parabola(right)
        hops = moving(right, "hops", label="steps so far", **style.BATCH, marker="o", markersize=4)
        legend(figure)

        def update(step: int, rate: float) -> str:
            trace = gradient_descent(LOSS, rate, 20, start=[80])
            path = trace.path[: step + 1]
            before, after = path[-2:, 0]
            hops.set_data(path[:, 0], losses_along(LOSS, path))
            now.set_data([after], [LOSS(after)])
            line.set_data(ENDS, after * ENDS)
            sums = f"{before:.2f} − {rate:.3g} × ({LOSS.gradient(before)[0]:,.0f}) = {after:.2f}"
            return f"Step {len(path) - 1}: θ ← θ − α × slope = {sums}\n{trouble(trace)}"

        return update

    return Live(
        draw,
        "Three steps walk down the side of the loss curve, each shorter than the last.",
        step=slider("step", 1, 20, 3),
        rate=log_slider("learning rate", 1e-5, 1e-3, 1e-4),
    )


def two_parameters() -> Live:
    """Every line is a point on the contour map."""
    loss = three_houses(intercept=True)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        line = _houses(left)
        misses = moving(left, "residuals", label="residual", **style.SQUARED_ERROR)
        contour_map(right, loss, (0, 5000), (0, 100), xlabel="bias b", ylabel="weight w")
        right.plot(2500, 50, label="lowest loss", **style.BEST)
        now = moving(right, "now", label="this line", **style.NOW | {"color": style.BLUE})
        legend(figure, columns=5)

        def update(b: int, w: int) -> str:
            line.set_data(ENDS, b + w * ENDS)
            misses.set_data(*segments(X, Y, X, b + w * X))
            now.set_data([b], [w])
            return f"prediction = {b} + {w} × area. Loss J = {loss([b, w]):,.0f}."

        return update

    alt = "Left: a line misses three houses. Right: that line is one point on a map of long ovals."
    return Live(draw, alt, b=slider("bias b", 0, 5000, 1000, 50), w=slider("weight w", 0, 100, 60))


def real_houses() -> Live:
    """Descent on 1,081 sales."""
    loss = houses_in_hundreds()
    path = gradient_descent(loss, 0.1, 500).path

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.plot(loss.X1[:, 1], loss.y, label="a house", **style.DATA)
        line = moving(left, "line", label="prediction", **style.MODEL)
        left.set(xlim=(0, 6.6), ylim=(-100, 3600), xlabel="area (hundreds of m²)", ylabel=PRICE)
        contour_map(right, loss, (-150, 250), (-20, 380), xlabel="bias b", ylabel="weight w")
        walked = moving(right, "path", **style.BATCH)
        now = moving(right, "now", label="this step", **style.NOW)
        legend(figure)

        def update(step: int) -> str:
            b, w = path[step]
            line.set_data([0, 6.6], [b, b + 6.6 * w])
            walked.set_data(*path[: step + 1].T)
            now.set_data([b], [w])
            return f"Step {step}: b = {b:.1f}, w = {w:.1f}, J = {loss(path[step]):,.0f}."

        return update

    alt = "A line runs through the cloud of houses. Its path crosses the contours and then turns."
    return Live(draw, alt, step=notches("step", [0, 1, 2, 3, 5, 10, 20, 50, 100, 200, 500], 100))
