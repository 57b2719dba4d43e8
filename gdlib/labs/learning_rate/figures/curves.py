"""Lesson 04: reading a loss curve."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import four_features, least_squares, three_houses
from gdlib.labs.learning_rate.figures.pieces import DOTTED, descend
from gdlib.live import Live, Still, Update, moving, notches, style
from gdlib.live.drawing import chart
from gdlib.live.labels import note, tag
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along

LOSS_AXIS: dict[str, Any] = {
    "xlabel": "step",
    "ylabel": "loss J (thousands), log axis",
    "yscale": "log",
    "ylim": (22, 550),
    "yticks": [25, 50, 100, 200, 400],
}


def log_axis() -> Still:
    """The losses of two runs on J = θ², on an ordinary axis and on a logarithmic one."""
    runs = {0.2: style.GOLD, 0.3: style.BLUE}

    def draw(figure: Figure) -> None:
        plain, logarithmic = figure.subplots(1, 2)
        for (rate, colour), side in zip(runs.items(), ["above right", "below left"]):
            losses = descend(2, 10, rate, 7)[:, 0] ** 2
            for axes, along in [(plain, 0.15), (logarithmic, 0.6)]:
                (line,) = axes.plot(losses, **DOTTED | {"color": colour}, gid="losses")
                tag(line, f"α = {rate}", side, along)
        plain.set(xlabel="step", ylabel="loss J", title="An ordinary axis hides small losses")
        plain.set(xlim=(-1.2, 7.4), xticks=range(8))  # with room for a label on the left
        logarithmic.set(xlabel="step", ylabel="loss J", title="A log axis shows them", yscale="log")
        logarithmic.set(ylim=(1e-4, 200), xticks=range(8), yticks=10.0 ** np.arange(-4, 3))
        logarithmic.grid(axis="y", color=style.PALE, linewidth=0.6)

    alt = (
        "On an ordinary axis two loss curves drop to zero and cannot be told apart after step 5. "
        "On a log axis they are straight lines, and the line for the rate 0.3 falls faster."
    )
    return Still(draw, alt, size=(9, 3.6))


def loss_curves(curves: dict[str, Array]) -> Still:
    """The losses of four runs on the real houses, given from the smallest rate to the largest."""
    colours = [style.GOLD, style.BLUE, style.WINE, style.RED]
    places = [("above", 0.85), ("below", 0.6), ("above", 0.6), ("above left", 0.85)]
    shapes = [
        "falls slowly",
        "drops and levels off",
        "drops, then sinks slowly",
        "dips, then climbs",
    ]
    lines = {
        name: (range(len(losses)), np.divide(losses, 1000), style.BATCH | {"color": colour})
        for (name, losses), colour in zip(curves.items(), colours)
    }
    said = "; ".join(sorted(f"{name} {shape}" for name, shape in zip(curves, shapes)))
    title = "Four learning rates give four shapes"
    return chart(
        f"Loss curves: {said}.", lines, dict(zip(curves, places)), title=title, **LOSS_AXIS
    )


def behind_the_curve() -> Live:
    """The loss on the real houses with four standardised features, beside one of the weights."""
    loss, steps = four_features(), 30
    best, hessian = least_squares(loss), loss.hessian(np.zeros(5))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(-1, steps + 1), title="The loss", **LOSS_AXIS)
        left.axhline(loss(best) / 1000, **style.GUIDE)
        note(left, 0, loss(best) / 1000, "lowest possible", "below right", gap=2)
        right.set(xlim=(-1, steps + 1), ylim=(-60, 460), xlabel="step")
        right.set(ylabel="weight for area (standardised)", title="One of the five parameters")
        right.axhline(best[1], **style.GUIDE)
        note(right, 0, best[1], "best", "above right", gap=2)
        losses = moving(left, "losses", "the loss", **DOTTED)
        weights = moving(right, "weights", "the weight", **DOTTED)

        def update(rate: float) -> str:
            path = best + descend(hessian, -best, rate, steps)
            heights = losses_along(loss, path)
            losses.set_data(range(steps + 1), heights / 1000)
            weights.set_data(range(steps + 1), path[:, 1])
            return (
                f"After {steps} steps at the rate {rate}, the loss is {heights[-1]:,.0f}. "
                f"The lowest possible is {loss(best):,.0f}."
            )

        return update

    return Live(
        draw,
        "At a small rate, the loss sinks slowly towards its lowest value, and the weight for area "
        "rises slowly towards its best value.",
        rate=notches("learning rate α", [0.003, 0.01, 0.03, 0.1, 0.3, 0.6, 0.78, 0.82], 0.03),
    )


def flat_but_far() -> Still:
    """300 steps on the three houses as measured: a flat loss curve, and a line that is still wrong."""
    loss, steps = three_houses(intercept=True), 300

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        run = gradient_descent(loss, 1 / np.linalg.eigvalsh(loss.hessian([0, 0])).max(), steps)
        left.plot(run.losses, **style.BATCH)
        left.set(xlabel="step", ylabel="loss J, log axis", yscale="log", ylim=(1e3, 3e7))
        left.set_title("The loss looks finished,")
        ends = np.array([0, 80])
        for (b, w), look, side in [
            (run.theta, style.MODEL, "below right"),
            (least_squares(loss), style.GUIDE, "above"),
        ]:
            (line,) = right.plot(ends, b + w * ends, **look)
            name = "best" if look is style.GUIDE else f"step {steps}"
            tag(line, f"{name}: {b:.0f} + {w:.0f}x", side, 0.25, gap=28 if name == "best" else 4)
        right.plot(loss.X1[:, 1], loss.y, **style.HOUSE)
        right.set(xlim=ends, ylim=(0, 7500), xlabel="area x (m²)", ylabel="price")
        right.set_title("but the line is far from the best")

    alt = (
        "Left: the loss drops in one step and is then level for 300 steps. Right: the line that "
        "descent has found starts near zero, while the best line starts at 2500."
    )
    return Still(draw, alt, size=(9, 3.5))
