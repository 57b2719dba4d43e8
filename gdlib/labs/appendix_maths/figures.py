"""Figures for the maths appendix."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import bell, segments
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map, ovals
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import short_text, vector_text
from gdlib.live.solids import solid_surface
from gdlib.losses import Loss, SquaredError

SIZE = (9, 3.5)
FIRST, SECOND = style.MODEL, style.MODEL | {"color": style.RED}
TERMS = [style.BLUE, style.RED, style.GREEN, style.GOLD]
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def _arrow(axes: Axes, name: str, colour: str) -> Line2D:
    return arrowheads(moving(axes, name, color=colour, linewidth=3.6))


def _zero_lines(axes: Axes) -> None:
    for line in (axes.axhline, axes.axvline):
        line(0, color=style.PALE, linewidth=1, zorder=0)


def _squared_paper(axes: Axes, **settings: Any) -> None:
    _zero_lines(axes)
    axes.set(xlabel="first entry", ylabel="second entry", aspect="equal", **settings)
    axes.locator_params(nbins=16, steps=[1, 10])
    axes.grid(color="#EEEEEE")
    axes.set_axisbelow(True)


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
        _zero_lines(mirror)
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
            tag(arrowheads(rise), "+ 0.69", along=0.4, weight="normal")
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

        _zero_lines(right)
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
        tag(slope, "its slope", "below right", 0.8)
        draggable(axes, y="base", at=lambda base: (1, base), side="above left")

        def update(base: float) -> str:
            power.set_data(grid, base**grid)
            slope.set_data(grid, np.log(base) * base**grid)
            name.text = f"{short_text(base)}ˣ"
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
    names, rows = ["x", "u", "y"], np.arange(3)

    def values(x: float) -> np.ndarray:
        return np.array([x, 3 * x, (3 * x) ** 2])

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=(-0.2, 33), ylim=(2.55, -0.5), xlabel="how far it moves, in nudges")
        axes.set_title("Each stage stretches the nudge, so the stretches multiply")
        axes.set_yticks(rows, ["x", "u = 3x", "y = u²"], size=13)
        axes.spines["left"].set_visible(False)
        axes.tick_params("y", length=0)
        axes.grid(axis="y", color=style.PALE)
        arrows = [_arrow(axes, name, colour) for name, colour in zip(names, TERMS)]
        moves = [tag(arrow, "", "above right", gap=7) for arrow in arrows]
        fans = [moving_area(axes, f"fan {k}", TERMS[k + 1], 0.15) for k in range(2)]
        # Each copy of the move above lands end to end on the line below, where it can be counted.
        copies = [moving(axes, f"copies {k}", color=TERMS[k + 1], linewidth=1) for k in range(2)]
        sides = [moving(axes, f"side {k}", linestyle="") for k in range(2)]
        factors = [tag(side, "", gap=12, color=style.INK, size=12) for side in sides]
        draggable(axes, x="nudge", at=lambda nudge: ((values(1 + nudge)[2] - 9) / nudge, 2))

        def update(nudge: float) -> str:
            before, after = values(1), values(1 + nudge)
            moved = after - before
            in_nudges = moved / nudge
            for k, name in enumerate(names):
                arrows[k].set_data([0, in_nudges[k]], [k, k])
                moves[k].text = f"{name}: {before[k]:g} → {short_text(after[k], 3)}"
            for k, (short, long) in enumerate(zip(in_nudges, in_nudges[1:])):
                fans[k].set_xy([(0, k), (short, k), (long, k + 1), (0, k + 1)])
                marks = short * np.arange(long / short + 1e-6)
                copies[k].set_data(*segments(marks * short / long, k, marks, k + 1))
                sides[k].set_data([(short + long) / 2], [k + 0.38])
                factors[k].text = f"× {short_text(long / short, 3)}"
            return (
                f"x moves {moved[0]:.3g}, u moves {moved[1]:.3g} and y moves {moved[2]:.4g}. "
                f"So y moves 3 × {moved[2] / moved[1]:g} = {moved[2] / moved[0]:g} times as far as x."
            )

        return update

    return Live(
        draw,
        "Three number lines with fans between them. A nudge of 1 in x is stretched 3 times in u, "
        "and 9 times more in y.",
        size=(9, 3.3),
        nudge=slider("nudge in x", 0.01, 1, 1, 0.01),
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


def vector() -> Live:
    """A vector as an arrow: its length, and its sum with another."""
    u = np.array([1, 2])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        for axes, title in [(left, "Vector v is an arrow"), (right, "To add, join tip to tail")]:
            _squared_paper(axes, xlim=(-2.3, 7.2), ylim=(-0.8, 6.3), title=title)
        wedge, arrow = moving_area(left, "wedge", style.SKY), _arrow(left, "v", style.BLUE)
        legs = [moving(left, name, color=style.GREY, lw=1.3) for name in ("across", "up")]
        labels = [
            tag(arrow, "", "above left", 0.5),
            tag(legs[0], "", "below", 0.5, weight="normal"),
            tag(legs[1], "", "right", 0.5, weight="normal"),
        ]
        ring = draggable(left, x="first", y="second", says="drag the tip", side="above")
        ring.set_markerfacecolor("none")  # or it would hide the arrowhead
        (first_arrow,) = right.plot(*np.outer(u, [0, 1]), color=style.RED, lw=3.6)
        tag(arrowheads(first_arrow), f"u = {vector_text(u)}", "left", 0.6)
        moved, total = _arrow(right, "v after u", style.BLUE), _arrow(right, "u + v", style.INK)
        tag(moved, "v", "above left", 0.5, gap=2)
        summed = tag(total, "", "below right", 0.5)

        def update(first: float, second: float) -> str:
            v = np.array([first, second])
            wedge.set_xy([(0, 0), (first, 0), (first, second)])
            for line, ends in [(arrow, [0 * v, v]), (moved, [u, u + v]), (total, [0 * v, u + v])]:
                line.set_data(*np.transpose(ends))
            legs[0].set_data([0, first], [0, 0])
            legs[1].set_data([first, first], [0, second])
            labels[0].text = f"length {short_text(np.hypot(*v))}"
            labels[1].text = f"{short_text(first)} across"
            labels[2].text = f"{short_text(second)} up"
            summed.text = f"u + v = {vector_text(u + v)}"
            return (
                f"v = {vector_text(v)}. By Pythagoras, its squared length is "
                f"{short_text(first)}² + {short_text(second)}² = {short_text(v @ v)}."
            )

        return update

    return Live(
        draw,
        "Left: the arrow v goes 4 across and 3 up, and has length 5. Right: v starts from the tip "
        "of u = (1, 2), and ends at their sum, (5, 5).",
        size=(9, 3.9),
        first=slider("first entry of v", 0, 5.5, 4, 0.1),
        second=slider("second entry of v", 0, 4, 3, 0.1),
    )


def dot_product() -> Live:
    """The dot product as the length of one arrow's shadow on another."""
    w = np.array([4, 3])

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        _squared_paper(axes, xlim=(-6.5, 7.5), ylim=(-4.7, 5.3), title="How far does v go along w?")
        axes.axline((0, 0), (w[0], w[1]), color=style.PALE, linewidth=1)
        tag(arrowheads(axes.plot(*np.outer(w, [0, 1]), color=style.RED)[0]), "w = (4, 3)")
        shadow = moving(axes, "shadow", color=style.GOLD, lw=9, alpha=0.6, solid_capstyle="butt")
        drop = moving(axes, "drop", color=style.GREY, linestyle="--", linewidth=1.3)
        arrow = _arrow(axes, "v", style.BLUE)
        name, length = tag(arrow, "", "above left", gap=10), tag(shadow, "", "below right", 0.5)
        draggable(axes, x="first", y="second", side="above right").set_markerfacecolor("none")

        def update(first: float, second: float) -> str:
            v = np.array([first, second])
            foot = (w @ v) / (w @ w) * w
            arrow.set_data(*np.outer(v, [0, 1]))
            shadow.set_data(*np.outer(foot, [0, 1]))
            drop.set_data(*np.transpose([v, foot]))
            name.text, length.text = f"v = {vector_text(v)}", f"shadow {short_text(w @ v / 5)}"
            terms = [f"({short_text(x)})" if x < 0 else short_text(x) for x in (*v, w @ v / 5)]
            return (
                f"w · v = 4 × {terms[0]} + 3 × {terms[1]} = {short_text(w @ v)}. "
                f"The length of w times the shadow is 5 × {terms[2]}, which is the same."
            )

        return update

    return Live(
        draw,
        "The arrow v = (1, 4) casts a shadow 3.2 long on the line of the arrow w = (4, 3).",
        size=(8, 4.2),
        first=slider("first entry of v", -4, 4, 1, 0.5),
        second=slider("second entry of v", -4, 4, 4, 0.5),
    )


def matrix_product() -> Still:
    """Each entry of a matrix product, from a row and the column."""
    A, v = np.array([[1, 2], [3, 4], [5, 6]]), np.array([[10], [1]])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.2, 11.1), ylim=(3.7, -0.2), aspect="equal")
        axes.set_title("Each row of A, dotted with v, gives one entry of Av")
        axes.set_axis_off()
        for name, table, left in [("A", A, 0), ("v", v, 3), ("Av", A @ v, 9.3)]:
            top = (3 - len(table)) / 2
            for (i, j), entry in np.ndenumerate(table):
                shade = "#DDEFFA" if table is v or i == 1 else "white"
                axes.add_patch(Rectangle((left + j, top + i), 1, 1, fc=shade, ec=style.INK))
                colour = style.INK if name == "Av" else TERMS[i if table is v else j]
                place = left + j + 0.5, top + i + 0.5
                note(axes, *place, str(entry), size=17, color=colour, weight="bold")
            note(
                axes,
                left + table.shape[1] / 2,
                3.35,
                f"{name}, shape {table.squeeze().shape}",
                size=12,
            )
        note(axes, 2.5, 1.5, "×", size=20)
        axes.add_patch(Rectangle((5, 1), 3.6, 1, color="#DDEFFA"))
        for i, j in np.ndindex(A.shape):
            words = f"{A[i, j]} × {v[j, 0]}"
            note(axes, 5.85 + 2 * j, i + 0.5, words, size=15, color=TERMS[j], weight="bold")
            note(axes, 6.95 + 2 * j, i + 0.5, "+="[j], size=15)
        arrowheads(axes.plot([4.15, 4.8], [1.5, 1.5], color=style.INK)[0])

    return Still(
        draw,
        "Each row of A is multiplied entry by entry with v, and added up. The shaded second row "
        "gives 3 times 10 plus 4 times 1, which is 34.",
        size=(8.5, 3.3),
    )


def transpose() -> Still:
    """A matrix and its transpose, with each row's colour carried to its column."""
    A = np.array([[1, 2], [3, 4], [5, 6]])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-0.6, 8.6), ylim=(3.7, -0.2), aspect="equal")
        axes.set_title("Transposing turns each row into a column")
        axes.set_axis_off()
        for (i, j), entry in np.ndenumerate(A):
            for left, top in [(j, i), (5 + i, 0.5 + j)]:
                axes.add_patch(Rectangle((left, top), 1, 1, fc=(TERMS[i], 0.15), ec=style.INK))
                note(axes, left + 0.5, top + 0.5, str(entry), size=17, color=TERMS[i])
        note(axes, 1, 3.35, f"A, shape {A.shape}", size=12)
        note(axes, 6.5, 3.35, f"Aᵀ, shape {A.T.shape}", size=12)
        arrowheads(axes.plot([2.6, 4.4], [1.5, 1.5], color=style.INK)[0])

    return Still(
        draw,
        "The three rows of A, (1, 2), (3, 4) and (5, 6), become the three columns of its transpose.",
        size=(6.5, 2.9),
    )


def spread() -> Live:
    """Four numbers, their distances from the mean, and the squares of those distances."""
    counter = np.arange(1, 5)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.25])
        left.set(xlim=(0.5, 4.8), ylim=(-1, 13.5), xticks=counter, xlabel="counter i")
        left.set(ylabel="value", title="Differences from the mean")
        band = moving_area(left, "band", style.GREY, 0.15)
        level = moving(left, "mean", color=style.INK, linewidth=1.5)
        mean_label = tag(level, "", "above right", 0, gap=2)
        gaps = [moving(left, f"gap {k}", color=TERMS[k], linewidth=3) for k in range(4)]
        gap_labels = [tag(gap, "", "below right", 0.5, gap=3) for gap in gaps]
        numbers = moving(left, "numbers", **style.NOW)
        draggable(left, y="last", at=lambda last: (4, last), side="left")

        right.set(xlim=(0, 19), ylim=(-0.3, 14), aspect="equal")
        right.set_title("The variance is their mean square")
        right.set_axis_off()
        colours = [*TERMS, style.GREY]
        squares = [moving_area(right, f"square {k}", c, 0.45) for k, c in enumerate(colours)]
        feet = [moving(right, f"foot {k}", linestyle="", color=c) for k, c in enumerate(colours)]
        areas = [tag(foot, "", "below", gap=2) for foot in feet[:4]] + [tag(feet[4], "")]

        def update(last: float) -> str:
            x = np.array([1, 3, 5, last])
            mean, deviation, sides = x.mean(), x.std(), np.abs(x - x.mean())
            numbers.set_data(counter, x)
            level.set_data([0.5, 4.8], [mean, mean])
            mean_label.text = f"mean {short_text(mean)}"
            band.set_xy([0.5, mean - deviation] + SQUARE * [4.3, 2 * deviation])
            slots = np.maximum(sides, 1.9) + 0.4  # even a tiny square needs room for its number
            for k, middle in enumerate(slots.cumsum() - slots / 2):
                gaps[k].set_data([k + 1, k + 1], [mean, x[k]])
                gap_labels[k].text = short_text(x[k] - mean)
                squares[k].set_xy([middle, 6.8] + (SQUARE - [0.5, 0]) * sides[k])
                feet[k].set_data([middle], [6.8])
                areas[k].text = short_text(sides[k] ** 2, 1)
            squares[4].set_xy([0.2, 0] + SQUARE * deviation)
            feet[4].set_data([0.2 + deviation], [deviation / 2])
            areas[4].text = f"mean area {short_text(x.var())}, side {deviation:.2f}"
            return (
                f"Variance {short_text(x.var())}, standard deviation {deviation:.2f}. "
                "The grey band reaches that far on each side of the mean."
            )

        return update

    return Live(
        draw,
        "Left: 1, 3, 5 and 11 differ from their mean by −4, −2, 0 and 6. Right: squares with those "
        "sides, and a square of their mean area, 14.",
        size=(9, 3.7),
        last=slider("the fourth number", 0, 12.4, 11, 0.2),
    )


def density() -> Live:
    """Probability as area."""

    def draw(figure: Figure) -> Update:
        axes, grid = figure.subplots(), np.linspace(-0.4, 0.4, 161)
        axes.fill_between(grid, bell(grid, 0.1), color=style.PALE, alpha=0.3, linewidth=0)
        (curve,) = axes.plot(grid, bell(grid, 0.1), **FIRST)
        tag(curve, "whole area 1", "above left", along=0.3)
        axes.set(xlim=(-0.4, 0.4), ylim=(0, 4.7), xlabel="error (cm)", ylabel="density (per cm)")
        axes.set_title("A probability is an area, not a height")
        strip = moving_area(axes, "strip", style.SKY, 0.7)
        span = moving(axes, "span", color=style.INK, marker="|", markersize=9, linewidth=1.3)
        wide = tag(span, "", "above", 0.5, weight="normal", gap=4)
        area = tag(moving(axes, "middle", linestyle=""), "", "", color=style.INK, size=10.5)
        area.line.set_data([0], [1.5])
        draggable(axes, x="width", at=lambda width: (width / 2, 0.7), side="right")

        def update(width: float) -> str:
            x = np.linspace(-width / 2, width / 2, 81)
            strip.set_xy([(x[0], 0), *zip(x, bell(x, 0.1)), (x[-1], 0)])
            span.set_data(x[[0, -1]], [4.2, 4.2])
            share = np.trapezoid(bell(x, 0.1), x)
            wide.text, area.text = f"width {short_text(width)}", f"area {share:.3f}"
            edge = short_text(width / 2, 3)
            return f"The probability of an error between −{edge} and {edge} cm is {share:.3f}."

        return update

    return Live(
        draw,
        "A narrow bell curve nearly 4 high. A strip 0.1 wide at its centre has an area of 0.383.",
        size=(8, 3.4),
        width=slider("width of the strip", 0.01, 0.6, 0.1, 0.01),
    )


def independence() -> Still:
    """The 36 throws of two dice, with a pair of independent events and a pair of linked ones."""
    first, second = np.mgrid[1:7, 1:7].reshape(2, -1)
    even = first % 2 == 0
    cases = [
        ("Independent: 6/36 = 1/2 × 1/3", "second is 5 or 6", second > 4),
        ("Not independent: 6/36 ≠ 1/2 × 1/6", "first is 6", first == 6),
    ]

    def draw(figure: Figure) -> None:
        for axes, (title, name, event) in zip(figure.subplots(1, 2), cases):
            for column in (2, 4, 6):
                axes.add_patch(Rectangle((column - 0.45, 0.5), 0.9, 6, fc=style.SKY, alpha=0.45))
            corner = np.array([first[event].min(), second[event].min()]) - 0.35
            axes.add_patch(
                Rectangle(tuple(corner), *(6.35 - corner), fill=False, ec=style.RED, lw=2.5)
            )
            axes.plot(first, second, "o", color=style.GREY, markersize=4)
            axes.plot(first[even & event], second[even & event], **style.NOW | {"markersize": 13})
            note(axes, 6.5, 6, name, "right", color=style.RED, weight="bold")
            note(axes, 6.5, 5, f"● both: {(even & event).sum()} throws", "right")
            note(axes, 6.5, 1, "blue: first is even", "right", color=style.BLUE, weight="bold")
            axes.set(xlim=(0.4, 10.6), ylim=(0.4, 6.6), aspect="equal", title=title)
            axes.set(xticks=range(1, 7), yticks=range(1, 7), ylabel="second die")
            axes.set_xlabel("first die", x=0.32)
            axes.spines["bottom"].set_bounds(0.4, 6.6)

    return Still(
        draw,
        "Two grids of 36 throws, with the even columns shaded. Left: the top two rows cross them at "
        "six throws. Right: the last column lies wholly inside them.",
        size=(10, 3.5),
    )


def bowl_axes() -> Live:
    """A vector v and the vector Hv on the map of a bowl, and the cut through the bowl along v."""
    H, distance = np.array([[2, 1], [1, 2]]), np.linspace(-2, 2, 61)
    bowl = SquaredError(np.sqrt(3) * np.array([[1, 0], [0, 1], [1, 1]]), [0, 0, 0], False)  # ½vᵀHv

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.15, 1])
        view, axis_names = (-3.3, 3.3), {"xlabel": "a", "ylabel": "c"}
        contour_map(left, bowl, view, view, None, 90, [1, 4, 9], aspect="equal", **axis_names)
        left.set_title("v, and the gradient Hv")
        cut = moving(left, "cut", color=style.BLUE, linestyle=":", linewidth=1.5)
        oval = moving(left, "oval", color=style.SLATE, linewidth=1.5)
        uphill = arrowheads(moving(left, "uphill", color=style.INK))
        after, before = _arrow(left, "Hv", style.INK), _arrow(left, "v", style.BLUE)
        after.set_linewidth(6.5)  # so that it still shows when v lies on top of it
        names = tag(after, "Hv", gap=12), tag(before, "v", along=0.4, gap=8)
        draggable(left, x="a", y="c", side="below right").set_markerfacecolor("none")

        right.set(xlim=(-2, 2), ylim=(0, 6.3), xlabel="distance from the bottom", ylabel="height J")
        right.set_title("The cut, and its slope at distance 1")
        parabola = moving(right, "parabola", **FIRST)
        touching = moving(right, "tangent", color=style.GOLD, linewidth=3)
        slope = tag(moving(right, "touch", **style.NOW), "", "above left", color=style.GOLD)

        def update(a: float, c: float) -> str:
            v, angle = np.array([a, c]), np.arctan2(c, a)
            unit = np.array([np.cos(angle), np.sin(angle)])
            curvature = unit @ H @ unit
            before.set_data(*np.outer(v, [0, 1]))
            after.set_data(*np.outer(H @ v, [0, 1]))
            names[0].direction = np.round([-unit[1], unit[0]])  # one on each side of the arrows
            names[1].direction = -names[0].direction
            oval.set_data(*ovals(H, [v @ H @ v / 2])[0].T)
            uphill.set_data(*np.transpose([v, v + H @ v / max(np.hypot(*H @ v), 1)]))
            cut.set_data(*np.outer(unit, [-3.2, 3.2]))
            parabola.set_data(distance, curvature * distance**2 / 2)
            touching.set_data([0.55, 1.7], curvature * (np.array([0.55, 1.7]) - 0.5))
            slope.line.set_data([1], [curvature / 2])
            slope.text = f"slope {short_text(curvature)}"
            if not v.any():
                return "At the bottom, v and Hv are both zero. Move the ring away from it."
            if np.allclose(H @ v, curvature * v):
                verdict = f"They line up: Hv is {short_text(curvature)} times v."
            else:
                verdict = "They point different ways."
            return (
                f"v = {vector_text(v)} and Hv = {vector_text(H @ v)}. {verdict}\n"
                f"The slope grows by {short_text(curvature)} in a distance of 1: that is the curvature."
            )

        return update

    return Live(
        draw,
        "Left: on a map of tilted ovals, the arrow v = (1, 0) and the arrow Hv = (2, 1) point "
        "different ways. Right: the cut along v is a parabola.",
        size=(9, 4.3),
        a=slider("a, the first entry of v", -1, 1, 1, 0.1),
        c=slider("c, the second entry of v", -1, 1, 0, 0.1),
    )
