"""Lesson 05: each sample's own step, and the order of the samples."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.batch_sgd_minibatch.figures.pieces import FOUR, FOUR_RATE, own_gradients, step_arrow
from gdlib.labs.examples import HUNDREDS_VIEW, houses_in_hundreds, least_squares, rows_by_step
from gdlib.labs.learner_paths import by_descent, compare_paths
from gdlib.live import Live, Still, Update, draggable, log_slider, moving, playable, slider, style
from gdlib.live.drawing import segments
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import vector_text
from gdlib.losses import SquaredError

FOUR_VIEW = ((-1.0, 7.0), (-2.2, 5.0))


def sample_arrows() -> Live:
    """The step that each of four samples asks for, and the mean of the four."""
    x, ends = FOUR.X1[:, 1], np.array([-1.4, 1.4])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.25])
        left.set(xlim=ends, ylim=(-2, 9), xlabel="feature x", ylabel="target y")
        left.set(title="Each sample has its own residual,", xticks=x)
        left.plot(x, FOUR.y, **style.NOW, zorder=4)
        for i in range(FOUR.m):
            note(left, x[i], FOUR.y[i], str(i + 1), "right", weight="bold")
        residuals = moving(left, "residuals", "a residual", **style.RESIDUAL)
        line = moving(left, "line", "the line", endless=True, **style.MODEL)

        title = "and asks for its own step"
        levels = [1.5, 3.5, 6.5, 10.5]  # no whole numbers, which would read as samples' names
        contour_map(right, FOUR, *FOUR_VIEW, levels=levels, title=title, aspect="equal")
        right.set(xlabel="bias b", ylabel="weight w")
        right.plot(*least_squares(FOUR), **style.BEST)
        look = style.SGD | {"linewidth": 1.8}
        arrows = [moving(right, f"arrow {i + 1}", "an arrow", **look) for i in range(FOUR.m)]
        arrows.append(moving(right, "mean", **style.BATCH | {"linewidth": 3.2}))
        names = [
            tag(arrowheads(arrow), name, gap=3)
            for arrow, name in zip(arrows, ["1", "2", "3", "4", "mean"])
        ]
        draggable(right, x="b", y="w", side="below left")

        def update(b: float, w: float) -> str:
            theta = np.array([b, w])
            line.set_data(ends, b + w * ends)
            residuals.set_data(*segments(x, FOUR.y, x, b + w * x))
            own = own_gradients(FOUR, theta)
            mean = own.mean(axis=0)
            for arrow, name, gradient in zip(arrows, names, [*own, mean]):
                arrow.set_data(*np.column_stack([theta, theta - FOUR_RATE * gradient]))
                name.set_visible(gradient.any())
                name.direction = np.round(-gradient / (np.abs(gradient).max() or 1))
            return (
                f"The samples' gradients are {', '.join(vector_text(g, 3) for g in own)}.\n"
                f"Their mean is {vector_text(mean, 3)}. Each arrow is a step against a gradient, "
                f"at rate {FOUR_RATE}."
            )

        return update

    return Live(
        draw,
        "Left: four samples, a line and its residuals. Right: from that line's point on the map "
        "of the loss, four red arrows fan out, with their blue mean among them.",
        size=(9, 4.3),
        b=slider("bias b", -0.5, 6.5, 0, 0.25),
        w=slider("weight w", -1.5, 4.5, 0, 0.25),
    )


def your_descent(batch_descent: Callable[..., Any] | None = None) -> Live:
    """The learner's ``batch_descent`` on the house prices."""
    loss, rate = houses_in_hundreds(), log_slider("learning rate", 0.003, 1, 0.3)
    steps = by_descent(batch_descent, loss)
    return compare_paths(steps, loss, (400, -100), HUNDREDS_VIEW, rate, least_squares(loss))


def own_losses() -> Still:
    """Each of the four samples' own losses as a map, and the bowl that is their mean."""
    start, w = np.zeros(2), np.array(FOUR_VIEW[1])
    own = own_gradients(FOUR, start)
    named_at = {"1": 3.3, "2": 4.6, "3": -1.5, "4": 0.4}  # weights at which no dotted lines cross

    def draw(figure: Figure) -> None:
        panels = figure.subplot_mosaic("12M;34M", width_ratios=[1, 1, 2.2])
        mean = panels.pop("M")
        contour_map(mean, FOUR, *FOUR_VIEW, levels=[2.5, 6.5, 10.5], aspect="equal")
        mean.set(title="Their mean is a bowl", xlabel="bias b", ylabel="weight w")
        mean.plot(*least_squares(FOUR), **style.BEST)
        step_arrow(mean, start, own.mean(axis=0), style.BLUE)
        for (name, axes), (_, x), y, gradient in zip(panels.items(), FOUR.X1, FOUR.y, own):
            contour_map(axes, SquaredError([x], [y]), *FOUR_VIEW, levels=[1, 4, 9], aspect="equal")
            axes.set(title=f"Sample {name}", xticks=[0, 3, 6], yticks=[-2, 0, 2, 4])
            axes.set(xlabel="bias b" if name in "34" else "")
            axes.set(ylabel="weight w" if name in "13" else "")
            step_arrow(axes, start, gradient, style.RED)
            for panel in (axes, mean):
                panel.plot(y - w * x, w, **style.GUIDE)
            note(mean, y - named_at[name] * x, named_at[name], f"valley {name}", size=10)

    alt = (
        "Five maps. Each of the first four is a straight valley, with an arrow pointing at its "
        "dotted bottom. The fifth, their mean, is a bowl whose star lies between the dotted lines."
    )
    return Still(draw, alt, size=(9, 4.3))


def shuffled_epochs() -> Live:
    """Ten rows, shuffled afresh for each epoch and cut into batches, which are used in turn."""
    m, epochs, most_steps = 10, 3, 15
    orders = np.array(rows_by_step(m, m, epochs)[1:])
    gap = 0.5  # between two batches, in rows' widths

    def draw(figure: Figure, batch: int) -> Update:
        axes = figure.subplots()
        in_batch = np.arange(m) // batch
        places, per_epoch = np.arange(m) + gap * in_batch, in_batch[-1] + 1
        axes.set(xlim=(-0.8, 11.8), ylim=(epochs - 0.5, -0.75), xticks=[])
        axes.set_title("Every epoch reads each row once, in a new order")
        axes.set_yticks(range(epochs), [f"epoch {k + 1}" for k in range(epochs)])
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        tile: style.Style = {"linestyle": "", "marker": "s", "markersize": 29}
        across, down = np.tile(places, epochs), np.repeat(range(epochs), m)
        steps = np.tile(in_batch, epochs) + per_epoch * down + 1  # the step that reads each tile
        axes.plot(across, down, **tile, color="white", markeredgecolor=style.GREY)
        for x, y, row in zip(across, down, orders.ravel()):
            note(axes, x, y, str(row), size=13, weight="bold")
        for k in range(1, steps[-1] + 1):
            x, y = across[steps == k].mean(), down[steps == k][0]
            note(axes, x, y - 0.44, f"step {k}", color=style.SLATE, size=10)
        read = moving(axes, "read", **tile, color=style.GREY, alpha=0.25)
        now = moving(axes, "now", **tile, color=style.GREEN, alpha=0.45)

        def update(step: int) -> str:
            read.set_data(across[steps < step], down[steps < step])
            now.set_data(across[steps == step], down[steps == step])
            if step > steps[-1]:
                return f"All {epochs} epochs are over. They took {steps[-1]} steps."
            rows = ", ".join(map(str, orders.ravel()[steps == step]))
            return f"Step {step} reads these rows: {rows}. Steps in one epoch: {per_epoch}."

        return update

    return Live(
        draw,
        "Three lines of ten numbered tiles, each line in a different order and cut into groups. "
        "The group that the present step reads is green.",
        size=(8, 2.9),
        batch=slider("batch size", 2, m, 4),
        step=playable(slider("step", 1, most_steps, 1), seconds=10),
    )
