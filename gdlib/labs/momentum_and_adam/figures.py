"""Figures for lesson 09."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import HUNDREDS_VIEW, houses_in_hundreds, least_squares
from gdlib.live import Live, Still, Update, log_slider, moving, slider, style
from gdlib.live.drawing import (
    PathsAndCurves,
    above_lowest,
    chart,
    contour_map,
    legend,
    ovals,
    trouble,
)
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.rules import adam, momentum, nesterov, rmsprop

THIN = {"linewidth": 1.4}


def heavy_ball() -> Live:
    """Plain descent, momentum and Nesterov in the houses' valley, at one rate."""
    loss, steps = houses_in_hundreds(), 80
    best = least_squares(loss)
    lowest = loss(best)
    looks = {"plain": style.BATCH, "momentum": style.MOMENTUM, "Nesterov": style.NESTEROV}

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        contour_map(left, loss, *HUNDREDS_VIEW, best=best, xlabel="bias b", ylabel="weight w")
        panel = PathsAndCurves(left, right, looks, path_look=THIN)
        right.set(xlim=(0, steps), ylim=(1e-3, 1e6), yscale="log", xlabel="step")
        right.set_ylabel("loss above the lowest possible")
        legend(figure)

        def update(rate: float, beta: float) -> str:
            troubles = ""
            for name, rule in zip(looks, [None, momentum(beta), nesterov(beta)]):
                trace = gradient_descent(loss, rate, steps, start=[400, -100], rule=rule)
                excess = above_lowest(loss, trace.path, lowest)
                panel.show(name, trace.path, excess)
                troubles += trouble(trace, f"The {name} run")
            return (
                f"On a steady slope, momentum's steps grow {1 / (1 - beta):.1f}-fold.\n{troubles}"
            )

        return update

    return Live(
        draw,
        "Plain descent creeps along the valley. With momentum, the same rate reaches the bottom.",
        rate=log_slider("learning rate", 0.003, 1, 0.1),
        beta=slider("momentum β", 0, 0.98, 0.76, 0.02),
    )


def steps_needed(kappas: list[int], plain: list[int], heavy: list[int]) -> Still:
    """Measured steps against the condition number."""
    lines = {
        "plain descent": (kappas, plain, style.BATCH | {"marker": "o"}),
        "momentum": (kappas, heavy, style.MOMENTUM | {"marker": "s"}),
    }
    alt = "On log scales both counts are straight lines, and momentum's is about half as steep."
    return chart(
        alt, lines, xscale="log", yscale="log", xlabel="condition number κ", ylabel="steps"
    )


def _valley(degrees: float) -> tuple[SquaredError, Array]:
    """A bowl with curvatures 1 and 100, and a start that turns with it."""
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[c, -s], [s, c]])
    return SquaredError(np.sqrt([[2], [200]]) * turn.T, [0, 0], intercept=False), turn @ [-4, 1]


def rotate() -> Live:
    """Scaling each parameter helps only while the valley lies along one."""
    steps = 120
    looks = {"plain, tuned": style.BATCH, "RMSProp": style.RMSPROP, "Adam": style.ADAM}

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        contours = moving(left, "contours", color=style.PALE, linewidth=1)
        left.plot(0, 0, **style.BEST)
        left.set(xlim=(-5, 2), ylim=(-4, 2), aspect="equal", xlabel="θ₁", ylabel="θ₂")
        panel = PathsAndCurves(left, right, looks, path_look=THIN)
        panel.paths["plain, tuned"].set_linewidth(0.5)
        right.set(xlim=(0, steps), ylim=(1e-4, 1e3), yscale="log", xlabel="step", ylabel="loss J")
        legend(figure)

        def update(angle: int, rate: float) -> str:
            loss, start = _valley(angle)
            ends, troubles = [], ""
            contours.set_data(*ovals(loss.hessian(start), [1, 5, 15, 35, 58]))
            for name, alpha, rule in zip(looks, [2 / 101, rate, rate], [None, rmsprop(), adam()]):
                trace = gradient_descent(loss, alpha, steps, start=start, rule=rule)
                panel.show(name, trace.path, losses_along(loss, trace.path))
                ends.append(f"{name.split(',')[0]} {np.hypot(*trace.theta):.2f}")
                troubles += trouble(trace, name)
            return f"Distance left after {steps} steps: {', '.join(ends)}.\n{troubles}"

        return update

    return Live(
        draw,
        "In a level valley, RMSProp and Adam run to the bottom while plain descent zigzags.",
        angle=slider("angle of the valley (°)", 0, 90, 0, 5),
        rate=log_slider("rate of RMSProp and Adam", 0.005, 10, 0.05),
    )
