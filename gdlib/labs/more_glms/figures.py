"""Figures for lesson 12."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from gdlib.data import load_penguins, standardise
from gdlib.inputs import Array
from gdlib.live import Live, Still, Update, log_slider, moving, slider, style
from gdlib.live.drawing import chart, legend, trouble
from gdlib.losses import Softmax
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along

LOOKS = [style.LABEL_0, style.LABEL_1, style.LABEL_0 | {"color": style.OLIVE, "marker": "s"}]


def riders(temperature: Array, counts: Array, fitted: dict[str, Array]) -> Still:
    """The counts, with a straight line's predictions and the Poisson model's."""
    order = np.argsort(temperature)
    lines = {"a day": (temperature, counts, style.DATA)}
    for (name, values), look in zip(fitted.items(), [style.SQUARED_ERROR, style.MODEL]):
        lines[name] = temperature[order], values[order], look
    alt = (
        "Riders rise with temperature and fan out. The straight line dips below zero on cold days."
    )
    return chart(alt, lines, xlabel="temperature (°C)", ylabel="riders in the hour")


def _where_positive(corners: Array, margin: Array) -> Array:
    """The part of a convex polygon in which margin·(1, x, y) is not negative."""
    values, kept = margin[0] + corners @ margin[1:], []
    for k in range(len(corners)):
        if values[k - 1] * values[k] < 0:
            share = values[k - 1] / (values[k - 1] - values[k])
            kept.append(corners[k - 1] + share * (corners[k] - corners[k - 1]))
        if values[k] >= 0:
            kept.append(corners[k])
    return np.reshape(kept, (-1, 2))


def regions() -> Live:
    """Which species wins where, as training goes on."""
    penguins, steps = load_penguins(), 40
    X = standardise(np.c_[penguins["bill_length"], penguins["bill_depth"]])
    species, y = np.unique(penguins["species"], return_inverse=True)
    loss, box = Softmax(X, y), np.array([[-3.0, -3], [3, -3], [3, 3], [-3, 3]])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        areas = []
        for k, (name, look) in enumerate(zip(species, LOOKS)):
            left.plot(*X[y == k].T, label=name, **look)
            fill: style.Style = {"facecolor": (look["color"], 0.15), "edgecolor": style.INK}
            areas.append(Polygon(box, animated=True, gid=str(name), **fill))
            left.add_patch(areas[-1])
        left.set(xlim=(-3, 3), ylim=(-3, 3))
        left.set(xlabel="bill length (standardised)", ylabel="bill depth (standardised)")
        curve = moving(right, "curve", label="cross-entropy", **style.CROSS_ENTROPY)
        now = moving(right, "now", **style.NOW)
        right.set(
            xlim=(-1, steps + 1), ylim=(0.05, 20), yscale="log", xlabel="step", ylabel="loss J"
        )
        legend(figure)

        def update(step: int, rate: float) -> str:
            trace = gradient_descent(loss, rate, steps, start=[0, -1, 0, 0, 0, 1])
            step = min(step, trace.steps)
            theta, losses = trace.path[step], losses_along(loss, trace.path)
            scores = np.vstack([np.zeros(3), theta.reshape(2, 3)])
            for area, own in zip(areas, scores):
                corners = box
                for rival in scores:
                    corners = _where_positive(corners, own - rival)
                area.set_xy(corners if len(corners) else box[:1])
            curve.set_data(range(len(losses)), losses)
            now.set_data([step], [losses[step]])
            right_share = (loss.predict(theta).argmax(axis=1) == y).mean()
            return (
                f"Step {step}: loss {losses[step]:.3f}, {right_share:.0%} right.\n{trouble(trace)}"
            )

        return update

    return Live(
        draw,
        "Three straight boundaries meet at a point, and give each penguin species its own region.",
        step=slider("step", 0, steps, steps),
        rate=log_slider("learning rate", 0.03, 300, 3),
    )
