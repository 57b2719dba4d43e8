"""Lesson 01: the gradient, and why it points straight uphill."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.labs.loss_and_descent import practice
from gdlib.labs.loss_and_descent.figures.pieces import COLOUR_OF, CORNER, HERE, TANGENT, right_angle
from gdlib.labs.loss_and_descent.practice import BOWL, contour
from gdlib.live import Live, Still, Update, draggable, moving, notches, playable, style
from gdlib.live.drawing import segments
from gdlib.live.labels import note, tag
from gdlib.live.maps import shades, surface
from gdlib.live.marks import arrowheads, still_arrow
from gdlib.live.numbers import short_text, vector_text

MOVE_AXES = practice.MAP_AXES | {"xlabel": "change in b", "ylabel": "change in w"}
POINT = np.array([3, 2])  # on the practice bowl, where the slopes are 3 and 4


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
        along_b = still_arrow(axes, corner, COLOUR_OF["b"], POINT)
        along_w = still_arrow(axes, tip, COLOUR_OF["w"], corner)
        whole = still_arrow(axes, tip, style.INK, POINT)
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


def _shade(axes: Axes, b: Array, w: Array, heights: Array, levels: Array) -> None:
    """Shaded bands and their contours, without heights or a star."""
    axes.contourf(b, w, heights, levels, colors=shades(len(levels)), zorder=0)
    look: style.Style = {"colors": [(style.SLATE, 0.45)], "linestyles": "-", "linewidths": 0.8}
    axes.contour(b, w, heights, levels, zorder=0.5, **look)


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
        still_arrow(axes, top[end], colour, top[start])
        tag(run, f"{change:g} along {name}", side, 0.5, color=colour, weight="normal", gap=3)
        tag(lift, f"{slope:g} × {change:g} = {rise:g}", *place)
    axes.plot(*top[0], **HERE)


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
                tag(still_arrow(axes, triangle[2], colour), words, "above", gap=20)
                for middle, length in [((b / 2, -0.4), b), ((b + 0.35, w / 2), w)]:
                    x, y = middle @ turn
                    note(axes, x, y, str(length), color=colour)
            axes.plot(*right_angle(0, 0.7 * np.array([b, w]) / math.hypot(b, w)).T, **CORNER)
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
        axes.set(title="Every walk of length 1 ends on the circle")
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
            tag(still_arrow(axes, tip, colour), f"rises {gradient @ tip:g}", side)
        axes.plot(*right_angle(0, 0.13 * steepest).T, **CORNER)
        axes.plot(0, 0, **HERE)

    alt = (
        "Three arrows of length 1 start on contour 0 of a tilted board. Along b, one reaches contour "
        "3. Along w, one reaches 4. The third, at right angles to the contours, reaches 5."
    )
    return Still(draw, alt, size=(8, 4.4))
