"""Figures for lesson 03."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import HUNDREDS_VIEW, houses_in_hundreds
from gdlib.labs.learner_paths import by_gradient, compare_paths
from gdlib.live import Live, Still, Update, log_slider, moving, slider, style
from gdlib.live.drawing import chart, legend, segments, trouble
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along


def worked_example() -> Live:
    """The four-sample example, one step at a time."""
    loss = SquaredError([[1, 2], [2, 1], [3, 4], [4, 3]], [6, 5, 12, 11])
    samples, last = np.arange(1, 5), 40

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.plot(samples, loss.y, label="target y", **style.BEST)
        residuals = moving(left, "residuals", label="residual r", **style.SQUARED_ERROR)
        predictions = moving(left, "predictions", label="prediction ŷ", **style.PREDICTION)
        left.set(xlim=(0.5, 4.5), ylim=(0, 20), xticks=samples, xlabel="sample i", ylabel="value")
        curve = moving(right, "curve", **style.BATCH)
        now = moving(right, "now", label="this step", **style.NOW)
        right.set(xlim=(-1, last), yscale="log", ylim=(1e-3, 1e3), xlabel="step", ylabel="loss J")
        legend(figure)

        def update(rate: float, step: int) -> str:
            trace = gradient_descent(loss, rate, last, start=[0, 1, 1])
            step = min(step, trace.steps)
            theta, losses = trace.path[step], losses_along(loss, trace.path)
            predictions.set_data(samples, loss.predict(theta))
            residuals.set_data(*segments(samples, loss.y, samples, loss.predict(theta)))
            curve.set_data(np.arange(len(losses)), losses)
            now.set_data([step], [losses[step]])
            return (
                "Step {}: b = {:.4g}, w = ({:.4g}, {:.4g}), ".format(step, *theta)
                + f"J = {losses[step]:.4g}, "
                + "∂J/∂b = {:.3g}, ∂J/∂w = ({:.3g}, {:.3g}).\n".format(*loss.gradient(theta))
                + trouble(trace)
            )

        return update

    return Live(
        draw,
        "Left: four predictions overshoot their targets after one step. Right: the loss falls.",
        rate=log_slider("learning rate", 0.001, 1, 0.1),
        step=slider("step", 0, last, 1),
    )


def many_starts(distances: list[Array]) -> Still:
    """How far each of several runs is from the optimum, step by step."""
    lines = {}
    for run, distance in enumerate(distances):
        # The legend leaves out a label that begins with "_".
        label = "one run from a random start" if run == 0 else f"_run {run}"
        lines[label] = np.arange(len(distance)), distance, style.BATCH
    alt = "From every start, the distance to the same optimum falls steadily towards zero."
    return chart(alt, lines, yscale="log", xlabel="step", ylabel="distance from (1, 1, 2)")


def your_gradient(mse_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the house prices with the learner's ``mse_gradient``."""
    loss, rate = houses_in_hundreds(), log_slider("learning rate", 0.003, 1, 0.3)
    return compare_paths(by_gradient(mse_gradient, loss), loss, (400, -100), HUNDREDS_VIEW, rate)
