"""Figures for the maths appendix."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from gdlib.labs.learning_rate.figures import bowl_axes as bowl_axes
from gdlib.live import Live, Still, Update, moving, slider, style
from gdlib.live.drawing import bell, chart, legend, segments

SIZE = (7.5, 3.3)
SECOND = {"color": style.RED, "linestyle": "--"}


def sums() -> Still:
    """A running sum and a running product."""
    x, i = np.array([2, 3, 4]), [1, 2, 3]
    lines = {
        "each number": (i, x, style.NOW),
        "sum so far": (i, x.cumsum(), style.MODEL | {"marker": "s"}),
        "product so far": (i, x.cumprod(), SECOND | {"marker": "^"}),
    }
    alt = "Taking in 2, 3 and 4, the sum climbs to 9 and the product to 24."
    return chart(alt, lines, xticks=i, xlabel="counter i", ylabel="value")


def logarithms() -> Still:
    """exp and ln as mirror images."""
    x = np.linspace(-3, 2, 100)
    lines = {
        "exp(x)": (x, np.exp(x), style.MODEL),
        "ln(x)": (np.exp(x), x, SECOND),
        "the diagonal, y = x": ([-3, 6], [-3, 6], style.GUIDE),
    }
    alt = "The exponential and the logarithm are mirror images in the diagonal."
    return chart(alt, lines, xlim=(-3, 7), ylim=(-3, 5), xlabel="x", ylabel="value")


def tangent() -> Live:
    """The slope of x², point by point."""
    grid = np.linspace(-4, 4, 81)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.plot(grid, grid**2, color=style.GREY)
        line = moving(left, "tangent", label="the line that just touches", **style.MODEL)
        touch = moving(left, "touch", **style.NOW)
        left.set(xlim=(-4, 4), ylim=(-3, 16), xlabel="x", ylabel="x²")
        right.plot(grid, 2 * grid, label="its slope, for every x", **style.GUIDE)
        now = moving(right, "slope", **style.NOW)
        right.set(xlabel="x", ylabel="slope")
        legend(figure)

        def update(x: float) -> str:
            line.set_data(grid, x**2 + 2 * x * (grid - x))
            touch.set_data([x], [x**2])
            now.set_data([x], [2 * x])
            return f"At x = {x:.1f} the slope is {2 * x:.1f}."

        return update

    alt = "A straight line touches a parabola. Its slope is twice the x at which it touches."
    return Live(draw, alt, size=(9, 3.5), x=slider("x", -3.5, 3.5, 3, 0.1))


def chain() -> Still:
    """The chain rule: a small change is multiplied by two slopes in turn."""
    x = np.array([1, 1.1])
    moves = {"x": x, "u = 3x": 3 * x, "y = u²": (3 * x) ** 2}

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        bars = axes.barh(list(moves), [np.ptp(ends) for ends in moves.values()], color=style.BLUE)
        axes.bar_label(bars, [f" {a:g} → {b:g}" for a, b in moves.values()])
        axes.set(xlim=(0, 2.3), xlabel="how far it moves")
        axes.invert_yaxis()

    return Still(
        draw, "A nudge of 0.1 in x is tripled in u, and then about six times more in y.", SIZE
    )


def slices() -> Still:
    """Two cuts through f = a²·c."""
    nudge = np.linspace(-1, 1, 50)
    lines = {
        "move a, hold c = 2": (nudge, (3 + nudge) ** 2 * 2, style.MODEL),
        "move c, hold a = 3": (nudge, 9 * (2 + nudge), SECOND),
        "a = 3, c = 2": ([0], [18], style.NOW),
    }
    alt = "Two curves pass through one point, with different slopes: one for each input."
    return chart(alt, lines, xlabel="how far the input is moved", ylabel="f = a²c")


def vector() -> Still:
    """(4, 3) as an arrow."""
    lines = {
        "the vector (4, 3)": ([0, 4, 3.6, 4, 3.8], [0, 3, 2.92, 3, 2.63], style.MODEL),
        "4 across, 3 up": ([0, 4, 4], [0, 0, 3], style.GUIDE),
    }
    alt = "The vector is the long side of a right-angled triangle with sides 4 and 3."
    return chart(
        alt, lines, aspect="equal", xlim=(-1, 6), xlabel="first entry", ylabel="second entry"
    )


def matrix_product() -> Still:
    """One entry of a matrix product, from a row and the column."""
    A, v = np.array([[1, 2], [3, 4], [5, 6]]), np.array([[10], [1]])

    def draw(figure: Figure) -> None:
        parts = {"A, shape (3, 2)": A, "v, shape (2, 1)": v, "Av, shape (3, 1)": A @ v}
        for axes, (title, table) in zip(figure.subplots(1, 3), parts.items()):
            for (i, j), entry in np.ndenumerate(table):
                shade = style.SKY if table is v or i == 1 else "white"
                axes.add_patch(Rectangle((j, -i), 1, -1, facecolor=shade, edgecolor=style.INK))
                axes.text(j + 0.5, -i - 0.5, str(entry), ha="center", va="center", size=15)
            middle = table.shape[1] / 2
            axes.set(xlim=(middle - 1.5, middle + 1.5), ylim=(-3.1, 0.1), title=title)
            axes.set_axis_off()

    return Still(draw, "The second row of A, times the column v, gives the second entry, 34.", SIZE)


def spread() -> Still:
    """Four numbers and their distances from the mean."""
    x, i = np.array([1, 3, 5, 11]), np.arange(1, 5)
    lines = {
        "the numbers": (i, x, style.NOW),
        "their mean": ([0.5, 4.5], [x.mean()] * 2, style.MODEL),
        "difference from it": (*segments(i, x, i, x.mean()), SECOND),
    }
    alt = "Four points lie at different distances above and below a level line at their mean."
    return chart(alt, lines, xticks=i, xlabel="counter i", ylabel="value")


def density() -> Still:
    """Probability as area."""

    def draw(figure: Figure) -> None:
        axes, x = figure.subplots(), np.linspace(-0.4, 0.4, 161)
        axes.plot(x, bell(x, 0.1), **style.MODEL)
        axes.fill_between(x, bell(x, 0.1), where=list(abs(x) <= 0.0501), color=style.SKY)
        axes.set(xlabel="value", ylabel="density", ylim=(0, 4.2))

    return Still(
        draw, "A narrow bell curve nearly 4 high, with a thin strip shaded at its centre.", SIZE
    )


def independence() -> Still:
    """The 36 throws of two dice."""
    first, second = np.mgrid[1:7, 1:7].reshape(2, -1)
    even, high = first % 2 == 0, second > 4
    lines = {
        "first is even": (
            first[even],
            second[even],
            style.LABEL_1 | {"markersize": 17, "marker": "s"},
        ),
        "second is 5 or 6": (first[high], second[high], style.LABEL_0 | {"markersize": 11}),
        "a throw": (first, second, style.NOW | {"markersize": 3}),
    }
    alt = "Of 36 throws, three columns and two rows are marked. They cross at six throws."
    return chart(alt, lines, xlim=(0, 7), ylim=(0.4, 6.6), xlabel="first die", ylabel="second die")
