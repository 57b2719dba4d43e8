"""Lesson 01: descent with two parameters."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.examples import PRICE, houses_in_hundreds, least_squares
from gdlib.labs.loss_and_descent import practice
from gdlib.labs.loss_and_descent.figures.pieces import CORNER, HERE, right_angle
from gdlib.labs.loss_and_descent.practice import BOWL, contour
from gdlib.live import Live, Update, choice, draggable, moving, playable, slider, style
from gdlib.live.drawing import segments, until
from gdlib.live.labels import blank, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import equals_sign, fixed_text, vector_text
from gdlib.live.solids import solid_surface
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along


def gradient_arrow() -> Live:
    """Descent on a bowl: each step is against the gradient, at right angles to the contour."""
    rate, steps = 0.25, 10

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        title = "The gradient points uphill, and each step goes the opposite way"
        practice.bowl_map(axes, (-6.8, 6.8), (-4.4, 4.4), np.arange(5, 45, 5), title)
        ring = moving(axes, "contour", color=style.SLATE, linewidth=1.5)
        corner = moving(axes, "right angle", **CORNER)
        uphill = arrowheads(moving(axes, "gradient", **style.GRADIENT))
        downhill = arrowheads(moving(axes, "step", **style.BATCH))
        names = tag(uphill, "α × gradient", gap=3), tag(downhill, "next step", gap=3)
        path = moving(axes, "path", color=style.BLUE, linewidth=1, marker="o", markersize=5)
        draggable(axes, x="b", y="w", says="drag the start", side="right")

        def update(b: float, w: float, step: float) -> str:
            points = until(gradient_descent(BOWL, rate, steps, start=[b, w]).path, step)
            here = points[int(step)]  # the arrows wait here while the path glides on
            gradient = BOWL.gradient(here)
            move, length = rate * gradient, np.hypot(*gradient)
            path.set_data(*points.T)
            ring.set_data(*contour(BOWL(here)).T)
            uphill.set_data(*np.transpose([here, here + move]))
            downhill.set_data(*np.transpose([here, here - move]))
            corner.set_data(*right_angle(here, 0.45 * gradient / max(length, 3)).T)
            outwards = np.where(here < 0, -1, 1)
            names[0].direction, names[1].direction = outwards, -outwards
            for name in names:
                name.set_visible(length > 2)  # or they would bury their arrows
            place, slopes = vector_text(here), vector_text(gradient)
            sign = equals_sign(here.round(2) - rate * gradient.round(2), (here - move).round(2))
            return (
                f"At {place}, the gradient is {slopes}.\n"
                f"Next: {place} − {rate} × {slopes} {sign} {vector_text(here - move)}."
            )

        return update

    return Live(
        draw,
        "On a contour map, a black arrow points uphill at right angles to the contour. A blue arrow "
        "of the same length points the opposite way: the next step of descent.",
        size=(7.8, 5),
        b=slider("starting b", -5, 5, 3, 0.25),
        w=slider("starting w", -2.5, 2.5, 2, 0.25),
        step=playable(slider("step", 0, steps, 0), seconds=10, glide=True),
    )


def real_houses() -> Live:
    """Descent on 1,081 sales: as a line, as a point on the loss's surface, and on its map."""
    loss, ends = houses_in_hundreds(), np.array([0, 6.6])
    best, view = least_squares(loss), ((-270, 270), (-70, 500))
    levels = [36_000, 39_000, 50_000, 75_000, 120_000, 180_000, 300_000]
    # Each step multiplies θ − best by one matrix, so its powers give the run from any start at once.
    one_step = np.eye(2) - 0.1 * loss.X1.T @ loss.X1 / loss.m
    powers = np.array([np.linalg.matrix_power(one_step, k) for k in range(501)])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(1, 3, width_ratios=[1.1, 1.4, 1.2])
        left = figure.add_subplot(grid[0], title="One line for the houses")
        left.plot(loss.X1[:, 1], loss.y, **style.DATA)[0].set_alpha(0.3)
        left.set(xlim=ends, ylim=(-500, 3600), xlabel="area (hundreds of m²)", ylabel=PRICE)
        left.set(yticks=[0, 1000, 2000, 3000])
        earlier = moving(
            left, "earlier", "a line", endless=True, color=style.BLUE, alpha=0.3, lw=1.5
        )
        line = moving(left, "line", "a line", endless=True, **style.MODEL)
        count = blank(left, "count", 0, 3300, "right", color=style.BLUE)

        solid = solid_surface(
            figure, grid[1], loss, *view, levels, xlabel="bias b", ylabel="weight w"
        )
        solid.set(
            title="is one point on the bowl,",
            anchor="N",
            zticks=[],
            xticks=[-200, 0, 200],
            yticks=[0, 200, 400],
        )
        solid.set_zlabel("loss J", labelpad=-12)
        solid.view_init(42, -48)
        solid.set_box_aspect((1, 1, 0.6), zoom=0.86)
        solid.plot(*best, loss(best), **style.BEST)
        (trail,) = solid.plot(
            [], [], [], animated=True, gid="trail", **style.BATCH, marker=".", markevery=slice(5)
        )
        (ball,) = solid.plot([], [], [], animated=True, gid="ball", **HERE)

        right = figure.add_subplot(grid[2], title="and on its map", aspect="equal", anchor="N")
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
        downhill = arrowheads(moving(right, "downhill", "the arrow", color=style.WINE, lw=1.6))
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
                f"Step {math.ceil(step)}: b = {fixed_text(here[0], 1)}, w = {fixed_text(here[1], 1)}, "
                f"and the loss J is {heights[-1]:,.0f}."
                + (" Pale lines show where the line was at first." if step else "")
            )

        return update

    return Live(
        draw,
        "Left: a level line lies under a cloud of houses. Middle: that line is a point high on the "
        "wall of a long bowl. Right: on the bowl's map, an arrow shows the steepest way down.",
        size=(10.5, 4.2),
        b=slider("starting bias b", -250, 250, 0, 10),
        w=slider("starting weight w", -40, 480, 0, 10),
        counting=choice("count the steps in", ["ones", "tens"]),
        step=playable(slider("step", 0, 50, 0), seconds=12, glide=True),
    )
