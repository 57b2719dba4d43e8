"""Figures for lesson 00."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses
from gdlib.labs.examples import AREA, PRICE
from gdlib.live import Live, Update, moving, slider, style
from gdlib.live.drawing import legend


def first_slider() -> Live:
    """One slider that tilts a line through the house prices."""
    houses = load_houses()
    area, price = houses["area"], houses["price"]

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.plot(area, price, label="a house that was sold", **style.DATA)
        line = moving(axes, "line", label="our guess", **style.MODEL)
        axes.set(xlim=(0, 660), ylim=(0, 3600), xlabel=AREA, ylabel=PRICE)
        legend(figure)

        def update(weight: float) -> str:
            line.set_data([0, 660], [0, 660 * weight])
            miss = np.abs(weight * area - price).mean()
            return f"At {weight:.1f} thousand $ per m² the average miss is {miss:.0f} thousand $."

        return update

    alt = "House prices rise with area. A line from the origin, tilted by a slider, runs too low."
    return Live(draw, alt, size=(7.5, 3.6), weight=slider("price per m²", 0, 6, 1.5, 0.1))
