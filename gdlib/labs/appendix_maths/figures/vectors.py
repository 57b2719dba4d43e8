"""The appendix: vectors and matrices."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from gdlib.labs.appendix_maths.figures.pieces import FIRST, TERMS, moving_arrow, zero_lines
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map, ovals
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import short_text, vector_text
from gdlib.losses import SquaredError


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
        (first_arrow,) = right.plot(*np.outer(u, [0, 1]), color=style.RED, lw=3.6)
        tag(arrowheads(first_arrow), f"u = {vector_text(u)}", "left", 0.6)
        moved, total = (
            moving_arrow(right, "v after u", style.BLUE),
            moving_arrow(right, "u + v", style.INK),
        )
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
        after, before = moving_arrow(left, "Hv", style.INK), moving_arrow(left, "v", style.BLUE)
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
