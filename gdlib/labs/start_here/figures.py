"""Figures for lesson 00."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses
from gdlib.labs.examples import AREA, PRICE
from gdlib.live import Live, Update, draggable, moving, slider, style
from gdlib.live.controls import stops
from gdlib.live.drawing import segments
from gdlib.live.labels import note, tag
from gdlib.live.marks import moving_dots

RING = 520  # the area at which the line is dragged


def first_slider() -> Live:
    """A line to tilt through the house prices, with some of its misses and the average of them all."""
    houses = load_houses()
    area, price = houses["area"], houses["price"]
    # For clarity only a few houses show their miss. Like the average, they are mostly small ones.
    few = np.abs(area[:, None] - np.geomspace(60, 450, 22)).argmin(axis=0)
    x, y = area[few], price[few]
    control = slider("thousand $ per m²", 0, 6, 1.5, 0.05)

    def average_miss(weight: float) -> float:
        return np.abs(weight * area - price).mean()

    best = min(stops(control), key=average_miss)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[5, 1])
        left.set(xlim=(0, 770), ylim=(-120, 4150), xlabel=AREA, ylabel=PRICE)
        left.set(title="Tilt the line to fit the houses", yticks=[0, 1000, 2000, 3000])
        note(left, 15, 3750, "Each dot is a house that was sold.", "right", color=style.SLATE)
        note(left, 15, 3470, "Red strokes show a few of the misses.", "right", color=style.RED)
        left.plot(area, price, **style.DATA | {"alpha": 0.25})
        misses = moving(left, "misses", **style.RESIDUAL, linewidth=1.8)
        # These are drawn with each frame, so that they lie on top of their misses.
        moving_dots(left, "houses", color=style.SLATE, markersize=5.5).set_data(x, y)
        line = moving(left, "line", "the line", endless=True, **style.MODEL | {"linewidth": 3.4})
        tag(line, "our guess", "right")
        draggable(left, y="weight", at=lambda weight: (RING, RING * weight), says="drag me")

        right.set(xlim=(-1, 1), ylim=(0, 720), xticks=[], yticks=[0, 200, 400, 600])
        right.set(title="Shrink this", xlabel="average miss\n(thousand $)")
        bar = moving(right, "average", color=style.RED, linewidth=44, solid_capstyle="butt")
        size = tag(bar, "", "above", size=14, gap=2)

        def update(weight: float) -> str:
            miss = average_miss(weight)
            line.set_data([0, 660], [0, 660 * weight])
            misses.set_data(*segments(x, y, x, weight * x))
            bar.set_data([0, 0], [0, miss])
            size.text = f"{miss:.0f}"
            verdict = "You found the best tilt." if np.isclose(weight, best) else ""
            return (
                f"At {weight:.2f} thousand $ per m², the average miss over all {len(area):,} houses "
                f"is {miss:.0f} thousand $.\n{verdict}"
            )

        return update

    alt = (
        "House prices rise with area. A line from the origin runs too low, and red strokes join it "
        "to a few of the houses. A bar shows the average miss over all of them."
    )
    return Live(draw, alt, size=(9, 3.7), weight=control)
