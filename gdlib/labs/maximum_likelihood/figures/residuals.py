"""Lesson 02: residuals that do not follow the bell."""

from __future__ import annotations

import math
from itertools import combinations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import AREA, PRICE, least_squares
from gdlib.labs.maximum_likelihood.figures.pieces import (
    BIN,
    densities_and_bell,
    density_and_minus_ln,
    laplace,
)
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import bell
from gdlib.live.labels import note, tag
from gdlib.losses import SquaredError


def residual_histograms(residuals: dict[str, Array]) -> Still:
    """Each set of residuals against the bell curve, with the values that are far out marked."""
    scores = {name: (values - values.mean()) / values.std() for name, values in residuals.items()}
    together = np.concatenate([[-4, 4], *scores.values()])
    low, high = math.floor(together.min() - BIN), math.ceil(together.max() + BIN)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(scores), sharey=True, squeeze=False)[0]
        for axes, (name, z) in zip(panels, scores.items()):
            densities_and_bell(axes, z, low, high, "a bell")
            far = z[z > 4]
            axes.plot(far, np.full(len(far), 0.02), "o", color=style.RED, mec="white")
            words = f"{len(far) or 'none'} above +4"
            note(axes, high, 0.07, words, "left", color=style.RED, weight="bold", gap=0)
            axes.set_title(f"Noise in {name}: a bell?")
            axes.label_outer()
        panels[0].set_ylim(bottom=0)

    return Still(
        draw,
        "For prices, the histogram of the noise is more pointed than the bell, and has a long tail "
        "on the right. For logarithms of prices it follows the bell.",
        size=(10, 3.5),
    )


def residuals_by_area(area: Array, residuals: dict[str, Array]) -> Still:
    """Each set of residuals against area in m², with their spread in each quarter of the houses."""
    edges = np.quantile(area, np.linspace(0, 1, 5))
    quarter = np.digitize(area, edges[1:-1], right=True)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(residuals), squeeze=False)[0]
        for axes, (name, values) in zip(panels, residuals.items()):
            groups = [values[quarter == k] for k in range(4)]
            means, spreads = np.transpose([(group.mean(), group.std()) for group in groups])
            axes.plot(area, values, **style.DATA | {"alpha": 0.35, "markeredgewidth": 0})
            across = np.repeat(edges, 2)[1:-1]
            down, up = np.repeat([means - spreads, means + spreads], 2, axis=1)
            axes.fill_between(across, down, up, color=style.SKY, alpha=0.25, linewidth=0)
            axes.plot(across, down, color=style.BLUE)
            (top,) = axes.plot(across, up, color=style.BLUE)
            tag(top, f"σ = {spreads[0]:.3g}", "above", along=0.05, gap=16)
            tag(top, f"σ = {spreads[-1]:.3g}", "above", along=0.97, gap=16)
            axes.set(xlim=(0, None), xlabel=AREA, ylabel="noise", title=f"Noise in {name}: one σ?")

    return Still(
        draw,
        "The noise plotted against area. For prices it fans out, and is three times as wide for the "
        "largest houses as for the smallest. For logarithms of prices it stays in a band of nearly one width.",
        size=(10, 3.7),
    )


def laplace_and_bell() -> Still:
    """Two densities with a standard deviation of 1, and the loss that each leads to."""
    r = np.linspace(-4, 4, 161)
    densities = {
        "bell": (bell(r), style.INK, 0.63, "a parabola", "left"),
        "Laplace": (laplace(r), style.GREEN, 0.52, "a V", "below right"),
    }

    def draw(figure: Figure) -> None:
        left, right = density_and_minus_ln(figure, "Two shapes of noise", "give two losses")
        for name, (density, colour, along, shape, side) in densities.items():
            (curve,) = left.plot(r, density, color=colour)
            tag(curve, name, "right", along=along, gap=9)
            (curve,) = right.plot(r, -np.log(density), color=colour)
            tag(curve, shape, side, along=0.93)
        left.set_ylim(0, 0.75)

    return Still(
        draw,
        "Left: the Laplace density is more pointed than the bell. Right: minus its logarithm is a "
        "V with straight sides, which lies below the bell's parabola for large residuals.",
        size=(9, 3.4),
    )


def _least_absolute(x: Array, y: Array) -> Array:
    """The (b, w) with the least absolute error. Some best line passes through two of the points."""
    i, j = np.transpose(list(combinations(range(len(x)), 2)))
    w = (y[j] - y[i]) / (x[j] - x[i])
    b = y[i] - w * x[i]
    best = np.abs(b[:, None] + np.outer(w, x) - y).sum(axis=1).argmin()
    return np.array([b[best], w[best]])


def outlier() -> Live:
    """One wild price pulls the least-squares line after it, but not that of least absolute error."""
    x = np.array([50.0, 65, 80, 90, 105, 120, 130, 150, 140])
    others, ends = np.array([160.0, 180, 255, 260, 325, 345, 395, 440]), np.array([40, 160])

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(
            xlim=(40, 190), ylim=(0, 1300), xlabel=AREA, ylabel=PRICE, xticks=range(40, 161, 20)
        )
        axes.set_title("How far can one house move each line?")
        colours = {"squared": style.RED, "absolute": style.GREEN}
        lines = {name: moving(axes, name, color=c, linewidth=2.4) for name, c in colours.items()}
        for name, line in lines.items():
            tag(line, f"{name} error")
        houses = moving(axes, "houses", **style.HOUSE)
        draggable(axes, y="price", at=lambda price: (x[-1], price), side="above")

        def update(price: int) -> str:
            y = np.append(others, price)
            fits = [least_squares(SquaredError(x, y)), _least_absolute(x, y)]
            for line, (b, w) in zip(lines.values(), fits):
                line.set_data(ends, b + w * ends)
            houses.set_data(x, y)
            return (
                f"With that house at {price}, the weight w is {fits[0][1]:.2f} for squared error, "
                f"and {fits[1][1]:.2f} for absolute error."
            )

        return update

    return Live(
        draw,
        "Nine houses lie close to two lines that almost coincide, one with the least squared error "
        "and one with the least absolute error. One house has a ring to drag.",
        price=slider("price of one house", 100, 1200, 440, 20),
    )
