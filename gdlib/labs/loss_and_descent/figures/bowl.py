"""Lesson 01: the bowl of two parameters, its contours and its cuts."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import least_squares, three_houses
from gdlib.labs.loss_and_descent import practice
from gdlib.labs.loss_and_descent.figures.pieces import COLOUR_OF, HERE, TANGENT, X, Y, houses_panel
from gdlib.labs.loss_and_descent.practice import BOWL, contour, on_page
from gdlib.live import Live, Update, draggable, moving, playable, slider, style
from gdlib.live.labels import blank, note, tag
from gdlib.live.maps import contour_map, mark_best, ovals, shades
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import fixed_text, height_text, short_text
from gdlib.solvers.objective import losses_along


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
        show = houses_panel(left, (-4, 86), (-600, 9000), "One line for the houses", endless=False)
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
            label = blank(axes, f"{name} slope", 0, -0.7, color=style.GOLD)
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
