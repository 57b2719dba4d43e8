"""The appendix: vectors and matrices."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Wedge

from gdlib.inputs import Array
from gdlib.labs.appendix_maths.figures.pieces import TERMS, moving_arrow, zero_lines
from gdlib.labs.diagrams import Grid, page, write
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import box
from gdlib.live.labels import note, tag
from gdlib.live.maps import shades
from gdlib.live.marks import arrowheads, moving_area, still_arrow
from gdlib.live.numbers import factor_text, short_text, vector_text


def _squared_paper(axes: Axes, **settings: Any) -> None:
    zero_lines(axes)
    axes.set(xlabel="first entry", ylabel="second entry", aspect="equal", **settings)
    axes.locator_params(nbins=16, steps=[1, 10])
    axes.grid(color="#EEEEEE")
    axes.set_axisbelow(True)


def vector() -> Live:
    """A vector as an arrow: its length, and its sum with another."""
    u = np.array([1, 2])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        for axes, title in [(left, "Vector v is an arrow"), (right, "To add, join tip to tail")]:
            _squared_paper(axes, xlim=(-2.3, 7.2), ylim=(-0.8, 6.3), title=title)
        wedge, arrow = moving_area(left, "wedge", style.SKY), moving_arrow(left, "v", style.BLUE)
        legs = [moving(left, name, color=style.GREY, lw=1.3) for name in ("across", "up")]
        labels = [
            tag(arrow, "", "above left", 0.5),
            tag(legs[0], "", "below", 0.5, weight="normal"),
            tag(legs[1], "", "right", 0.5, weight="normal"),
        ]
        ring = draggable(left, x="first", y="second", says="drag the tip", side="above")
        ring.set_markerfacecolor("none")  # or it would hide the arrowhead
        first_arrow = moving_arrow(right, "u", style.RED)  # so that its name can change sides
        first_arrow.set_data(*np.outer(u, [0, 1]))
        u_name = tag(first_arrow, f"u = {vector_text(u)}", "left", 0.6)
        moved, total = (
            moving_arrow(right, "v after u", style.BLUE),
            moving_arrow(right, "u + v", style.INK),
        )
        v_name = tag(moved, "v", "above left", 0.5, gap=2)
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
            # If v is steeper than u, the sum passes on their left, so the names go on the right.
            is_steep = second * u[0] > first * u[1]
            sides = [(1, 0)] * 3 if is_steep else [(-1, 0), (-1, 1), (1, -1)]
            u_name.direction, v_name.direction, summed.direction = np.array(sides)
            summed.along = 1 if is_steep else 0.5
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
        arrow = moving_arrow(axes, "v", style.BLUE)
        name, length = tag(arrow, "", "above left", gap=10), tag(shadow, "", "below right", 0.5)
        draggable(axes, x="first", y="second", side="above right").set_markerfacecolor("none")

        def update(first: float, second: float) -> str:
            v = np.array([first, second])
            foot = (w @ v) / (w @ w) * w
            arrow.set_data(*np.outer(v, [0, 1]))
            shadow.set_data(*np.outer(foot, [0, 1]))
            drop.set_data(*np.transpose([v, foot]))
            name.text, length.text = f"v = {vector_text(v)}", f"shadow {short_text(w @ v / 5)}"
            terms = [factor_text(x) for x in (*v, w @ v / 5)]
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


def _triangle(axes: Axes, corners: Array, names: list[str]) -> None:
    """A shaded triangle with a right angle at its second corner, and a name outside each side."""
    axes.fill(*corners.T, facecolor=(style.SKY, 0.25), linewidth=0)
    edges = corners[1:] - corners[0]
    angles = np.sort(np.degrees(np.arctan2(edges[:, 1], edges[:, 0])))
    radius = 0.22 * np.hypot(*edges.T).max()
    axes.add_patch(Wedge(tuple(corners[0]), radius, *angles, color=style.GREEN, alpha=0.7, lw=0))
    legs = corners[::2] - corners[1]
    legs = 0.3 * radius * legs / np.hypot(*legs.T)[:, None]
    axes.plot(*(corners[1] + [legs[0], legs.sum(axis=0), legs[1]]).T, color=style.INK, linewidth=1)
    for start, end, name in zip(corners, np.roll(corners, -1, axis=0), names):
        middle, square_on = (start + end) / 2, (end - start)[::-1] * [-1, 1]
        words = note(axes, middle[0], middle[1], name, size=13, weight="bold", gap=3)
        words.direction = np.sign(square_on * (square_on @ (middle - corners.mean(axis=0))))


def two_shadows() -> Still:
    """The shadows on w of one step across and one step up, each in a copy of w's own triangle."""
    w, origin = np.array([4, 3]), np.zeros(2)

    def draw(figure: Figure) -> None:
        whole, *steps = figure.subplots(1, 3)
        whole.set(xlim=(-1, 5), ylim=(-1.25, 4.25), title="The triangle of w")
        _triangle(whole, np.array([origin, (w[0], 0), w]), ["4", "3", "5"])
        whole.plot([0, w[0], w[0]], [0, 0, w[1]], color=style.GREY, linewidth=1.3)
        tag(still_arrow(whole, w, style.RED), "w", "above")
        for axes, v, name in zip(steps, np.eye(2), ["across", "up"]):
            foot = (w @ v) / (w @ w) * w
            axes.set(xlim=(-0.3, 1.2), ylim=(-0.3, 1.075), title=f"1 {name}, close up")
            (line,) = axes.plot(*np.outer(w, [-0.04, 0.27]), color=style.RED, linewidth=1)
            tag(line, "line of w", "above left", weight="normal", gap=2)
            corners = np.array([origin, foot, v] if v[0] else [v, foot, origin])
            _triangle(axes, corners, ["4/5", "3/5", "1"])
            axes.plot(*np.outer(foot, [0, 1]), color=style.GOLD, lw=5, solid_capstyle="butt")
            axes.plot(*np.transpose([v, foot]), color=style.GREY, linestyle="--", linewidth=1.3)
            still_arrow(axes, v, style.BLUE)
        for axes in (whole, *steps):
            axes.set_aspect("equal")
            axes.set_axis_off()

    return Still(
        draw,
        "Three right-angled triangles of one shape. That of w has the sides 4, 3 and 5. A step of 1 "
        "across casts a shadow of 4/5 on the line of w, and a step of 1 up casts one of 3/5.",
        size=(9, 3.1),
    )


def four_directions() -> Still:
    """The hill f = a²c from above, with its slope in four directions from one point."""
    here = np.array([3, 2])
    gradient = np.array([2 * here[0] * here[1], here[0] ** 2])
    steepest = gradient / np.hypot(*gradient)
    ways = [
        ("along a", (1, 0), style.BLUE, "right"),
        ("along c", (0, 1), style.RED, "above"),
        ("along the gradient", steepest, style.INK, "above right"),
        ("at right angles to the gradient", steepest[::-1] * [-1, 1], style.GREEN, "left"),
    ]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        a, c = np.meshgrid(np.linspace(0.2, 5.8, 80), np.linspace(1.3, 3.5, 40))
        levels = [2, 6, 12, 18, 26, 36, 48]
        axes.contourf(a, c, a**2 * c, [0, *levels, 200], colors=shades(len(levels) + 1))
        axes.contour(a, c, a**2 * c, levels, colors=[(style.SLATE, 0.5)], linewidths=0.9)
        for level in levels:
            note(axes, (level / 1.5) ** 0.5, 1.5, str(level), **style.HEIGHT)
        axes.set(xlabel="a", ylabel="c", aspect="equal", yticks=[2, 3])
        axes.set_title("The slope depends on which way you walk")
        for name, way, colour, side in ways:
            arrow = still_arrow(axes, here + way, colour, here)
            tag(arrow, f"{name}: {short_text(gradient @ way)}", side)
        axes.plot(*here, **style.NOW)

    return Still(
        draw,
        "Four arrows leave one point of a contour map. The slope is 12 along a, 9 along c, 15 straight "
        "across the contours, and 0 along the contour.",
        size=(9, 4),
    )


def matrix_product() -> Still:
    """Each entry of a matrix product, from a row and the column."""
    A, v = np.array([[1, 2], [3, 4], [5, 6]]), np.array([10, 1])

    def draw(figure: Figure) -> None:
        title = "Each row of A, dotted with v, gives one entry of Av"
        axes = page(figure, title, (-0.3, 11), (-2.2, 2.3))
        matrix, tints = Grid(A, 0), np.array([TERMS[:2]])
        matrix.draw(axes, "A", tints)
        Grid(v, 3).draw(axes, "v", tints.T)
        Grid(A @ v, 9.3).draw(axes, "Av")
        write(axes, 2.5, 0, "×", 18)
        still_arrow(axes, (4.8, 0), style.GREY, (4.15, 0), width=2)
        for left, right in [(0, 2), (5, 10.3)]:
            outline = np.transpose(box(left, right, -0.5, 0.5))
            axes.fill(*outline, fill=False, edgecolor=style.INK, linewidth=2.5, zorder=3)
        for (i, j), entry in np.ndenumerate(A):
            _, y = matrix.centre(i)
            write(axes, 5.85 + 2 * j, y, f"{entry} × {v[j]}", color=TERMS[j], weight="bold")
            write(axes, 6.95 + 2 * j, y, "+="[j])

    return Still(
        draw,
        "Each row of A is multiplied entry by entry with v, and added up. The boxed second row "
        "gives 3 times 10 plus 4 times 1, which is 34.",
        size=(8.5, 3.3),
    )


def transpose() -> Still:
    """A matrix and its transpose, with each row's colour carried to its column."""
    A = np.array([[1, 2], [3, 4], [5, 6]])

    def draw(figure: Figure) -> None:
        axes = page(figure, "Transposing turns each row into a column", (-0.4, 8.4), (-2.2, 2.3))
        tints = np.array([TERMS[:3]])
        Grid(A, 0).draw(axes, "A", tints.T)
        Grid(A.T, 5).draw(axes, "Aᵀ", tints)
        still_arrow(axes, (4.4, 0), style.GREY, (2.6, 0), width=2)

    return Still(
        draw,
        "The three rows of A, (1, 2), (3, 4) and (5, 6), become the three columns of its transpose.",
        size=(6.5, 2.9),
    )
