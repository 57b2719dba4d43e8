"""Figures for lesson 04."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdlib.data import load_houses
from gdlib.inputs import Array
from gdlib.labs.examples import HUNDREDS_VIEW, houses_in_hundreds, least_squares, three_houses
from gdlib.live import Live, Still, Update, log_slider, moving, style
from gdlib.live.drawing import Span, chart, contour_map, legend, ovals, trouble
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent


def _limit_panel(axes: Axes, curvatures: Array, rates: Span) -> Line2D:
    """1 − αλ against α, for each λ, with the limit marked. Returns the markers that ride on it."""
    grid = np.geomspace(*rates, 200)
    for curvature in curvatures:
        axes.plot(grid, 1 - grid * curvature, color=style.GREY)
    axes.axhspan(-1, 1, color=style.SKY, alpha=0.15, linewidth=0, label="error shrinks")
    axes.axvline(2 / curvatures.max(), label="predicted limit", **style.BOUNDARY)
    axes.set(xscale="log", xlim=rates, ylim=(-2.8, 1.2))
    axes.set(xlabel="learning rate α", ylabel="factor per step, 1 − αλ")
    return moving(axes, "factors", label="this rate", **style.NOW)


def one_parameter() -> Live:
    """The error of the three houses' θ, step by step."""
    loss, rates = three_houses(), (1e-5, 1e-3)
    curvature = loss.hessian([0])[0]

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.axhline(0, **style.GUIDE)
        errors = moving(left, "errors", label="error", **style.BATCH, marker="o", markersize=4)
        left.set(xlim=(0, 20), ylim=(-25, 25), xticks=range(0, 21, 5))
        left.set(xlabel="step", ylabel="error e = θ − best θ")
        factors = _limit_panel(right, curvature, rates)
        legend(figure)

        def update(rate: float) -> str:
            trace = gradient_descent(loss, rate, 20, start=[80])
            errors.set_data(range(len(trace.path)), trace.path[:, 0] - 1000 / 11)
            factor = 1 - rate * curvature[0]
            factors.set_data([rate], [factor])
            manner = ["explodes", "zigzags", "all but lands", "glides in", "crawls"]
            verb = manner[np.searchsorted([-1, -0.1, 0.1, 0.8], factor)]
            return (
                f"Each step multiplies the error by {factor:.2f}: descent {verb}.\n{trouble(trace)}"
            )

        return update

    alt = "The error zigzags towards zero, at a rate just short of the marked limit."
    return Live(draw, alt, rate=log_slider("learning rate", *rates, 10**-3.32))


def two_axes() -> Live:
    """A tilted bowl, whose sharp axis sets the limit and whose gentle axis sets the pace."""
    loss, rates = houses_in_hundreds(), (0.01, 0.7)
    best, (curvatures, directions) = least_squares(loss), np.linalg.eigh(loss.hessian([0, 0]))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        contour_map(left, loss, *HUNDREDS_VIEW, xlabel="bias b", ylabel="weight w", aspect="equal")
        for direction in directions.T:
            left.axline(
                tuple(best), tuple(best + direction), label="the bowl's axes", **style.GUIDE
            )
        path = moving(left, "path", label="40 steps", **style.BATCH | {"linewidth": 1.2})
        factors = _limit_panel(right, curvatures, rates)
        legend(figure, columns=5)

        def update(rate: float) -> str:
            trace = gradient_descent(loss, rate, 40, start=[400, -100])
            gentle, sharp = 1 - rate * curvatures
            path.set_data(*trace.path.T)
            factors.set_data([rate, rate], [gentle, sharp])
            said = f"Factor along the valley: {gentle:.3f}. Across it: {sharp:.3f}."
            return f"{said}\n{trouble(trace)}"

        return update

    alt = "The path zigzags across a long valley while it creeps along it."
    return Live(draw, alt, rate=log_slider("learning rate", *rates, 0.35))


def bowl_axes() -> Still:
    """The contours of a small bowl, with its two axes."""
    lines = {
        "contours": (*ovals(np.array([[2, 1], [1, 2]]), [0.5, 2, 4.5]), {"color": style.PALE}),
        "along (1, 1): λ = 3": ([-1.2, 1.2], [-1.2, 1.2], style.BOUNDARY),
        "along (1, −1): λ = 1": ([-2.1, 2.1], [2.1, -2.1], style.MODEL),
    }
    alt = "Tilted ovals. Their short axis is sharply curved, and their long axis gently."
    return chart(
        alt, lines, aspect="equal", xlim=(-4, 4), xlabel="first entry", ylabel="second entry"
    )


def change_the_unit() -> Live:
    """The same houses, with the centred area measured in another unit."""
    houses, steps = load_houses(), 60
    centred = houses["area"] - houses["area"].mean()

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        contours = moving(left, "contours", color=style.PALE, linewidth=1)
        path = moving(left, "path", label="descent", **style.BATCH, marker="o", markersize=3)
        left.plot(0, 0, label="best", **style.BEST)
        left.set(xlim=(-700, 700), ylim=(-780, 520), aspect="equal")
        left.set(xlabel="error in b", ylabel="error in w")
        curve = moving(right, "distance", **style.BATCH)
        right.set(xlim=(0, steps), ylim=(1e-3, 1.5), yscale="log")
        right.set(xlabel="step", ylabel="share of the error left")
        legend(figure)

        def update(unit: float) -> str:
            loss = SquaredError(centred / unit, houses["price"])
            hessian = loss.hessian([0, 0])
            gentle, sharp = np.linalg.eigvalsh(hessian)
            errors = gradient_descent(loss, 1 / sharp, steps).path - least_squares(loss)
            distances = np.hypot(*errors.T)
            contours.set_data(*ovals(hessian, loss([0, 0]) * np.linspace(0.15, 0.9, 6) ** 2))
            path.set_data(*errors.T)
            curve.set_data(range(steps + 1), distances / distances[0])
            return f"Condition number {sharp / gentle:.1f}. The rate is 1/λmax = {1 / sharp:.3g}."

        return update

    alt = "With an ill-chosen unit the contours are long ovals, and the error shrinks slowly."
    return Live(
        draw,
        alt,
        unit=log_slider("one unit of area, in m²", 15, 250, houses["area"].std() / 10**0.46),
    )


def loss_curves(curves: dict[str, Array]) -> Still:
    """Four runs to diagnose."""
    dashes = [":", "-", "--", "-."]
    lines = {
        name: (range(len(losses)), losses, style.BATCH | {"linestyle": dash})
        for (name, losses), dash in zip(curves.items(), dashes)
    }
    alt = "One loss falls slowly, one drops and levels off, one sinks and stalls, and one climbs."
    return chart(alt, lines, yscale="log", ylim=(2e4, 1e6), xlabel="step", ylabel="loss J")
