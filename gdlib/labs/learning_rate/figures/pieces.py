"""What the figures of lesson 04 share."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.live import moving, style
from gdlib.live.drawing import until
from gdlib.live.labels import note, tag
from gdlib.live.marks import arrowheads

# A bowl's two axes, in the order in which numpy lists their curvatures.
COLOURS = {"gentle": style.GOLD, "steep": style.WINE}
UNTILTED = np.diag([2.0, 10.0])  # the Hessian of the lesson's small bowl, J = b² + 5w²
HOPS = style.BATCH | {"linewidth": 1.8}
DOTTED = HOPS | {"marker": "o", "markersize": 4.5}


def descend(hessian: ArrayLike, start: ArrayLike, rate: float, steps: int) -> Array:
    """Descent's distance δ from the bottom, a row for each step. The gradient is Hδ."""
    hessian, path = np.atleast_2d(hessian), [np.atleast_1d(start).astype(float)]
    for _ in range(steps):
        path.append(path[-1] - rate * hessian @ path[-1])
    return np.array(path)


def behaviour(factor: float) -> str:
    """What descent does when each step multiplies its distance by this factor."""
    if math.isclose(factor, -1):
        return "hops between two points for ever"
    verbs = ["explodes", "zigzags", "lands", "closes in from one side", "crawls"]
    return verbs[np.searchsorted([-1, -0.005, 0.005, 0.75], factor)]


class Run:
    """A path of arrows with a dot at its end, and a grey arrow for the step that comes next."""

    def __init__(self, axes: Axes, name: str, colour: str = style.BLUE) -> None:
        look = HOPS | {"color": colour}
        grey = look | {"color": style.GREY, "linestyle": ":"}
        self.next = arrowheads(moving(axes, f"{name} next", "the run", **grey))
        self.path = arrowheads(moving(axes, name, "the run", **look, marker="o", markersize=3.5))
        self.now = moving(axes, f"{name} now", "the run", **style.NOW | {"color": colour}, zorder=6)

    def show(self, points: Array, step: float) -> Array:
        """Draw the run as far as this step, and return where it has got to."""
        so_far = until(points, step)
        self.path.set_data(*so_far.T)
        self.now.set_data(*so_far[-1:].T)
        self.next.set_data(*points[int(step) : int(step) + 2].T)
        return so_far[-1]


def on_parabola(curvature: float, distances: Array) -> Array:
    """Points on the parabola with this curvature, whose bottom is at (0, 0)."""
    return np.column_stack([distances, curvature * distances**2 / 2])


def factor_panel(axes: Axes, highest_rate: float, title: str) -> Line2D:
    """A panel for the factor against the rate. Returns a line with which to mark the limit."""
    axes.axhspan(-1, 1, color=style.GREEN, alpha=0.12, linewidth=0)
    axes.axhspan(-3, -1, color=style.RED, alpha=0.12, linewidth=0)
    axes.axhline(0, **style.GUIDE)
    axes.set(xlim=(0, highest_rate), ylim=(-2.2, 1.5), yticks=[-2, -1, 0, 1], title=title)
    axes.set(xlabel="learning rate α", ylabel="factor, 1 − αλ")
    note(axes, 0, -0.82, "shrinks", "right", gap=2)
    note(axes, 0, -1.18, "grows", "right", gap=2)
    limit = moving(axes, "limit", **style.BOUNDARY)
    tag(limit, "limit", "left", 0.06, gap=2)
    return limit
