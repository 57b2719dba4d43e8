"""Figures for lesson 06."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.examples import adelie, labelled_points
from gdlib.live import Live, Still, Update, moving, slider, style
from gdlib.live.drawing import chart, legend
from gdlib.losses import sigmoid


def far_point() -> Live:
    """One heavy, correctly labelled bird drags a straight line's boundary."""
    mass, male = (column[7::15] for column in adelie())

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        labelled_points(axes, mass, male, male)
        axes.axhline(0.5, **style.GUIDE)
        giant = moving(axes, "giant", **style.LABEL_1 | {"markersize": 13})
        line = moving(axes, "line", label="least-squares line", **style.MODEL)
        boundary = moving(axes, "boundary", label="boundary", **style.BOUNDARY)
        axes.set(xlim=(2.5, 12.5), ylim=(-0.4, 1.5))
        axes.set(xlabel="body mass (kg)", ylabel="label, or prediction")
        legend(figure)
        grid = np.array([2.5, 12.5])

        def update(heavy: float) -> str:
            w, b = np.polyfit(np.append(mass, heavy), np.append(male, 1), 1)
            edge = (0.5 - b) / w
            giant.set_data([heavy], [1])
            line.set_data(grid, b + w * grid)
            boundary.set_data([edge, edge], [-0.4, 1.5])
            wrong = ((mass >= edge) != male).sum()
            return (
                f"The boundary is at {edge:.2f} kg. {wrong} of {len(mass)} birds are mislabelled."
            )

        return update

    alt = "One very heavy male flattens the fitted line and shifts the boundary between the sexes."
    return Live(draw, alt, heavy=slider("mass of the newcomer (kg)", 4, 12, 8, 0.25))


def step_and_sigmoid() -> Still:
    """The step function beside the sigmoid."""
    z = np.linspace(-6, 6, 241)
    lines = {
        "step function": (z, np.where(z == 0, np.nan, z > 0), style.BOUNDARY),
        "sigmoid σ(z)": (z, sigmoid(z), style.MODEL),
        "the sigmoid's slope": (z, sigmoid(z) * sigmoid(-z), style.GUIDE),
    }
    alt = "The step function jumps from 0 to 1. The sigmoid rises smoothly, steepest at zero."
    return chart(alt, lines, xlabel="score z", ylabel="value")


def fit_by_hand() -> Live:
    """A sigmoid and a threshold, set by hand on the Adelie penguins."""
    mass, male = adelie()
    x, grid = mass - 3.7, np.linspace(-1.1, 1.2, 100)

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        labelled_points(axes, x, male, male)
        curve = moving(axes, "curve", label="p = σ(b + wx)", **style.MODEL)
        level = moving(axes, "threshold", label="threshold", **style.GUIDE)
        boundary = moving(axes, "boundary", label="boundary", **style.BOUNDARY)
        axes.set(xlim=(-1.1, 1.2), ylim=(-0.08, 1.08), ylabel="probability of male")
        axes.set(xlabel="x = body mass − 3.7 (kg)")
        legend(figure, columns=5)

        def update(w: float, b: float, threshold: float) -> str:
            curve.set_data(grid, sigmoid(b + w * grid))
            level.set_data([-1.1, 1.2], [threshold, threshold])
            edge = (np.log(threshold / (1 - threshold)) - b) / w if abs(w) > 1e-9 else np.nan
            boundary.set_data([edge, edge], [-0.08, 1.08])
            said = sigmoid(b + w * x) >= threshold
            return (
                f"{(said == male).mean():.0%} right. Females called male: {(said > male).sum()}. "
                f"Males called female: {(said < male).sum()}."
            )

        return update

    return Live(
        draw,
        "An S-shaped curve rises from the light females at 0 to the heavy males at 1.",
        size=(9, 3.6),
        w=slider("weight w", -10, 20, 4, 0.5),
        b=slider("bias b", -5, 5, 0, 0.1),
        threshold=slider("threshold", 0.05, 0.95, 0.5, 0.05),
    )
