"""The appendix: sums, logarithms and slopes."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from gdlib.inputs import Array
from gdlib.labs.appendix_maths.figures.pieces import FIRST, SECOND, TERMS, zero_lines
from gdlib.labs.diagrams import Stages
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import segments
from gdlib.live.labels import note, tag
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import short_text, vector_text
from gdlib.live.solids import solid_surface
from gdlib.losses import Loss

SIZE = (9, 3.5)


def sums() -> Still:
    """A running sum and a running product, in squares that can be counted."""
    x = [2, 3, 4]

    def block(axes: Axes, left: float, row: int, shape: tuple[int, int], colour: str) -> None:
        for across, up in np.ndindex(shape):
            corner = (left + across, 3 * row - shape[1] / 2 + up)
            axes.add_patch(Rectangle(corner, 1, 1, facecolor=colour, edgecolor="white", lw=1.5))

    def draw(figure: Figure) -> None:
        adding, copying = figure.subplots(1, 2, width_ratios=[15, 19])
        for i, term in enumerate(x):
            for k in range(i + 1):
                block(adding, sum(x[:k]), i, (x[k], 1), TERMS[k])
            before, after = sum(x[:i]), sum(x[: i + 1])
            note(adding, after, 3 * i, f"{before} + {term} = {after}", "right", size=12)

            so_far = int(np.prod(x[:i]))
            shape = (so_far // 2, 2) if i else (1, 1)
            for copy in range(term):
                block(copying, copy * (shape[0] + 0.4), i, shape, TERMS[i])
            words = f"{so_far} × {term} = {so_far * term}"
            note(copying, term * (shape[0] + 0.4) - 0.4, 3 * i, words, "right", size=12)
        adding.set(xlim=(0, 15), title="Σ adds each number to the total")
        copying.set(xlim=(0, 19), title="Π multiplies the total by each number")
        for axes in (adding, copying):
            axes.set(ylim=(7.3, -1.2), aspect="equal", xticks=[], frame_on=False)
            axes.set_yticks([0, 3, 6], ["x₁ = 2", "x₂ = 3", "x₃ = 4"], size=12)
            axes.tick_params(length=0, pad=8)

    return Still(
        draw,
        "Left: rows of 2, 3 and 4 squares join end to end to make 9. Right: 2 squares are copied "
        "3 times to make 6, and those are copied 4 times to make 24.",
        size=(9.5, 2.5),
    )


def logarithms() -> Live:
    """exp and ln as mirror images, and the logarithm turning each doubling into the same step."""
    grid, view, doubled = np.linspace(-3, 2.25, 120), (-3, 9.5), 2.0 ** np.arange(5)

    def draw(figure: Figure) -> Update:
        mirror, stairs = figure.subplots(1, 2, width_ratios=[1, 1.35])
        zero_lines(mirror)
        tag(mirror.plot(view, view, **style.GUIDE)[0], "mirror", "below right", 0.78, gap=1)
        tag(mirror.plot(grid, np.exp(grid), **FIRST)[0], "exp", along=0.99)
        tag(mirror.plot(np.exp(grid), grid, **SECOND)[0], "ln", "above", along=0.99)
        mirror.set(xlim=view, ylim=view, aspect="equal", xlabel="input", ylabel="output")
        mirror.set(title="ln is exp in a mirror", xticks=range(-2, 9, 2), yticks=range(-2, 9, 2))
        across = moving(mirror, "across", color=style.GREY, linewidth=1)
        dots = [moving(mirror, f"on {name}", **style.NOW) for name in ("exp", "ln")]
        pairs = [
            tag(dots[0], "", "above left", color=style.BLUE, gap=4),
            tag(dots[1], "", "below right", color=style.RED, gap=4),
        ]
        draggable(mirror, x="x", at=lambda x: (x, np.exp(x)), side="right")

        inputs, logs = np.geomspace(0.4, 17.5, 100), np.log(doubled)
        stairs.plot(inputs, np.log(inputs), **SECOND)
        stairs.plot(doubled, logs, **style.NOW)
        stairs.plot(*segments(doubled[:-1], logs[:-1], doubled[1:], logs[:-1]), **style.GUIDE)
        for end, low, high in zip(doubled[1:], logs, logs[1:]):
            (rise,) = stairs.plot([end, end], [low, high - 0.07], color=style.INK)
            tag(arrowheads(rise), f"+ {high - low:.2f}", along=0.4, weight="normal")
        stairs.set(xlim=(0, 19.5), xticks=doubled, xlabel="input", ylabel="ln of the input")
        stairs.set_title("Multiplying by 2 always adds ln 2")

        def update(x: float) -> str:
            y = np.exp(x)
            across.set_data([x, y], [y, x])
            for dot, pair, point in zip(dots, pairs, [(x, y), (y, x)]):
                dot.set_data(*np.reshape(point, (2, 1)))
                pair.text = vector_text(point)
            return f"exp turns {short_text(x)} into {y:.3f}, and ln turns {y:.3f} back into {short_text(x)}."

        return update

    return Live(
        draw,
        "Left: exp and ln are mirror images in the diagonal, and (2, 7.39) faces (7.39, 2). "
        "Right: ln rises by 0.69 each time that its input doubles.",
        size=(9, 3.9),
        x=slider("input of exp", -2.5, 2.1, 2, 0.05),
    )


def tangent() -> Live:
    """The slope of x², point by point."""
    grid = np.linspace(-4.6, 4.6, 93)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        tag(left.plot(grid, grid**2, color=style.GREY)[0], "x²", along=0.03)
        wedge = moving_area(left, "wedge", style.RED, 0.2)
        line = moving(left, "tangent", "the touching line", endless=True, **FIRST)
        run, rise = moving(left, "run", color=style.INK), moving(left, "rise", **SECOND)
        runs = [
            tag(run, "run 1", f"{side} right", 0.4, weight="normal", gap=3)
            for side in ("above", "below")
        ]
        risen = tag(rise, "", along=0.5)
        touch = moving(left, "touch", **style.NOW)
        left.set(xlim=(-4.6, 6.6), ylim=(-4, 21), xlabel="x", ylabel="height")
        left.set_title("Slope is the touching line's rise ÷ run")
        draggable(left, x="x", at=lambda x: (x, x**2), side="above left")

        zero_lines(right)
        tag(right.plot(grid, 2 * grid, color=style.GREY)[0], "2x", "above left", along=0.92, gap=2)
        height = moving(right, "height", **SECOND)
        now = moving(right, "slope", **style.NOW)
        right.set(xlabel="x", ylabel="slope", title="The slope at every x")
        right.set_yticks(range(-8, 9, 2))

        def update(x: float) -> str:
            y, slope = x**2, 2 * x
            line.set_data(grid * 1.5, y + slope * (grid * 1.5 - x))
            touch.set_data([x], [y])
            wedge.set_xy([(x, y), (x + 1, y), (x + 1, y + slope)])
            run.set_data([x, x + 1], [y, y])
            rise.set_data([x + 1, x + 1], [y, y + slope])
            runs[0].set_visible(slope < 0)
            runs[1].set_visible(slope >= 0)
            risen.text = f"rise {short_text(slope)}"
            height.set_data([x, x], [0, slope])
            now.set_data([x], [slope])
            return f"At x = {short_text(x)} the slope is {short_text(slope)}."

        return update

    return Live(
        draw,
        "Left: the line that touches x² at 3 rises by 6 over a run of 1. Right: the slopes at "
        "every x make the straight line 2x.",
        size=SIZE,
        x=slider("x", -3.5, 3.5, 3, 0.1),
    )


def growth() -> Live:
    """An exponential curve beside its own slope, which is the same curve when the base is e."""
    grid = np.linspace(-2, 2.2, 85)

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=(-2, 2.2), ylim=(0, 5), xlabel="x", ylabel="height, or slope")
        axes.set_title("A curve with x in the exponent, and its slope")
        power = moving(axes, "power", "the curve", endless=True, **FIRST | {"linewidth": 4})
        slope = moving(axes, "slope", "its slope", endless=True, **SECOND | {"linestyle": "--"})
        name = tag(power, "", "above left", 0.8)
        slope_name = tag(slope, "its slope", "below right", 0.8)
        draggable(axes, y="base", at=lambda base: (1, base), side="above left")

        def update(base: float) -> str:
            power.set_data(grid, base**grid)
            slope.set_data(grid, np.log(base) * base**grid)
            name.text = f"{short_text(base)}ˣ"
            name.direction = np.array([-1, 1] if np.log(base) < 1 else [1, -1])  # they swap at e
            slope_name.direction = -name.direction
            return f"With base {base:.2f}, the slope is always {np.log(base):.2f} times the height."

        return update

    return Live(
        draw,
        "The curve 2 to the power x rises ever faster. A dashed curve of the same shape, a little "
        "lower, gives its slope.",
        size=(8, 3.4),
        base=slider("base", 1.5, 3.5, 2, 0.02),
    )


def chain() -> Live:
    """The chain rule: a nudge is stretched by two slopes in turn."""
    rows = {"x": "x", "u": "u = 3x", "y": "y = u²"}

    def values(x: float) -> Array:
        return np.array([x, 3 * x, (3 * x) ** 2])

    def tip(nudge: float) -> tuple[float, float]:
        return (values(1 + nudge) - values(1))[2] / nudge, 2

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        stages = Stages(axes, rows, longest=tip(1)[0])
        draggable(axes, x="nudge", at=tip, side="above")

        def update(nudge: float) -> str:
            x, u, y = values(1 + nudge) - values(1)
            product = stages.show(values(1), values(1 + nudge))
            return (
                f"x moves {x:.3g}, u moves {u:.3g} and y moves {y:.4g}. "
                f"So y moves {product} times as far as x."
            )

        return update

    return Live(
        draw,
        "Three arrows with fans between them. A nudge of 0.5 in x is stretched 3 times in u, "
        "and 7.5 times more in y.",
        size=(9, 3.3),
        nudge=slider("nudge in x", 0.01, 1, 0.5, 0.01),
    )


def slices() -> Still:
    """The surface f = a²c, and a cut through it along each input."""
    a, c, still = np.linspace(1, 4.5, 50), np.linspace(0, 3.5, 50), np.ones(50)
    cuts = [("a", a, 3, 12, (a, 2 * still), FIRST), ("c", c, 2, 9, (3 * still, c), SECOND)]

    def f(inputs: Any) -> Any:
        return inputs[0] ** 2 * inputs[1]

    def draw(figure: Figure) -> None:
        places = figure.add_gridspec(1, 3, width_ratios=[1.7, 1, 1])
        solid = solid_surface(figure, places[0], cast(Loss, f), (1, 4.5), (0, 3.5))
        solid.set(title="Two cuts through f = a²c", xlabel="a", ylabel="c", zlabel="f")
        solid.view_init(24, -125)
        solid.set_box_aspect((1, 1, 0.85), zoom=1)
        for k, (name, inputs, at, slope, path, look) in enumerate(cuts):
            solid.plot(*path, f(path), **look | {"linewidth": 3})
            axes = figure.add_subplot(places[k + 1])
            axes.fill_between(inputs, f(path), color=look["color"], alpha=0.1, linewidth=0)
            axes.plot(inputs, f(path), **look)
            axes.fill([at, at + 1, at + 1], [18, 18, 18 + slope], fc="white", ec=style.INK, lw=1.5)
            axes.plot(at, 18, **style.NOW)
            note(axes, at + 0.5, 18, "run 1", "below")
            note(axes, at + 1, 18 + slope / 2, f"rise {slope}", "right", weight="bold", gap=2)
            axes.set(xticks=range(6), xlabel=name, ylabel="f")
            axes.set(xlim=(at - 2, at + 2.7), ylim=(0, 42))
            held = "c = 2" if name == "a" else "a = 3"
            axes.set_title(f"Hold {held}: slope {slope}", color=look["color"])
        solid.plot([3], [2], [18], **style.NOW)

    return Still(
        draw,
        "Two cuts cross on a curved surface at a = 3, c = 2. Seen from the side, the cut along a "
        "has slope 12 there, and the cut along c has slope 9.",
        size=(10, 3.6),
    )


def two_strips() -> Still:
    """A rectangle with two growing sides, and the strip that each side adds."""
    a, c, nudge = 2, 4, 0.2
    parts = [
        ((0, 0), c, a, style.PALE),
        ((0, a), c, 2 * nudge, style.BLUE),
        ((c, 0), nudge, a, style.RED),
        ((c, a), nudge, 2 * nudge, "white"),
    ]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.9, 7.4), ylim=(-0.5, 3), aspect="equal")
        axes.set_title("A nudge h to x adds two strips")
        axes.set_axis_off()
        for corner, width, height, colour in parts:
            axes.add_patch(Rectangle(corner, width, height, fc=(colour, 0.5), ec=style.INK))
        note(axes, 0, a / 2, f"a = {a}", "left")
        note(axes, c / 2, 0, f"c = {c}", "below")
        note(axes, c / 2, a + 2 * nudge, "a grows by 2h: area 8h", "above", color=style.BLUE)
        note(axes, c + nudge, a / 2, "c grows by h: area 2h", "right", color=style.RED)
        note(axes, c + nudge, a + nudge, "tiny corner", "right")

    return Still(
        draw,
        "A rectangle 4 wide and 2 high gains a strip of area 8h along its top, a strip of area 2h "
        "down its side, and a tiny corner.",
        size=(7, 3.2),
    )
