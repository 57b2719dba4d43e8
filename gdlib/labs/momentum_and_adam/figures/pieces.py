"""What the figures of lesson 09 share."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from gdlib.inputs import Array
from gdlib.labs.examples import houses_in_hundreds, least_squares
from gdlib.labs.momentum_and_adam.races import ADAM, MOMENTUM, NESTEROV, PLAIN, RMSPROP
from gdlib.live import moving, style
from gdlib.live.drawing import until
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads

COLOURS = {
    PLAIN: style.BATCH["color"],
    MOMENTUM: style.MOMENTUM["color"],
    NESTEROV: style.NESTEROV["color"],
    RMSPROP: style.RMSPROP["color"],
    ADAM: style.ADAM["color"],
}
TITLES = {
    PLAIN: "Plain descent",
    MOMENTUM: "Momentum",
    NESTEROV: "Nesterov",
    RMSPROP: "RMSProp",
    ADAM: "Adam",
}
START = (600, 160)  # on the houses' map
FAR = 30  # starting distances; an exploding run is drawn no further


def dot(name: str) -> style.Style:
    """The mark at the head of a rule's run."""
    return style.dot({"color": COLOURS[name]})


def path_on(axes: Axes, name: str, width: float = 1.8) -> Callable[[Array, float], None]:
    """A rule's path of arrows, with a dot at its head. Returns what draws a path up to a step."""
    called = f"{name} path"
    line = arrowheads(moving(axes, called, called, color=COLOURS[name], linewidth=width))
    head = moving(axes, f"{name} now", called, **dot(name))

    def show(path: Array, step: float) -> None:
        so_far = until(path, step)
        line.set_data(*so_far.T)
        head.set_data(*so_far[-1:].T)

    return show


def houses_map(axes: Axes) -> None:
    """The real houses' long valley, with area in hundreds of m²."""
    loss, heights = houses_in_hundreds(), [60e3, 150e3, 300e3, 500e3]
    view = (-280, 900), (-210, 520)
    contour_map(axes, loss, *view, least_squares(loss), levels=heights, aspect="equal")
    axes.set(xlabel="bias b (thousand $)", ylabel="weight w", yticks=[0, 200, 400])


def until_far(offsets: Array) -> Array:
    """A run's offsets from the bottom, up to the first that is far off any map."""
    distances = np.hypot(*offsets.T)
    gone = np.flatnonzero(distances > FAR * max(distances[0], 100))
    return offsets[: gone[0] + 1] if len(gone) else offsets
