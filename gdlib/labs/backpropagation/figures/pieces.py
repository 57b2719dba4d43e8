"""What the figures of lesson 15 share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from contourpy import contour_generator  # not a dependency of ours: matplotlib requires it
from matplotlib.axes import Axes

from gdlib.inputs import Array
from gdlib.labs.backpropagation.networks import Network
from gdlib.labs.classifiers import where_zero
from gdlib.labs.examples import labelled_points
from gdlib.live import moving, playable, slider, style
from gdlib.live.labels import note
from gdlib.live.marks import moving_area
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

STEPS, RATE = 300, 3
REACH = 3  # of a map, from its centre
SURE = np.log(9)  # the score at which p is 0.9
NEURON_COLOURS = (style.BLUE, style.GREEN, style.RED)
SUBSCRIPTS = "₁₂₃"
COMPASS: dict[str, Any] = {"xlabel": "x₁ (km east)", "ylabel": "x₂ (km north)"}


def train(network: Network, rate: float = RATE, seed: int = 0, spread: float = 1) -> Trace:
    """The lesson's usual run, from a random start."""
    return gradient_descent(network, rate, STEPS, start=network.random_start(seed, spread))


def step_slider(opens_at: int, steps: int = STEPS, glide: bool = True) -> Any:
    """A hundred notches to play through."""
    return playable(slider("step", 0, steps, opens_at, steps // 100), seconds=10, glide=glide)


def sample_map(axes: Axes, X: Array, y: Array, scale: float = 1, **settings: Any) -> None:
    """A square panel with the samples, marked by label. `settings` go to ``axes.set``."""
    labelled_points(axes, X[:, 0], X[:, 1], y, scale=scale)
    axes.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), aspect="equal")
    axes.set(**{"xticks": [-2, 0, 2], "yticks": [-2, 0, 2]} | settings)
    axes.spines[["top", "right"]].set_visible(True)


def name_labels(axes: Axes, zero: str, one: str) -> None:
    """Say in the top corners of a map what its two kinds of marker mean."""
    look: dict[str, Any] = {"size": 10, "weight": "bold", "gap": 1}
    note(axes, -REACH, REACH, f"● {zero}", "below right", color=style.GOLD, **look)
    note(axes, REACH, REACH, f"◆ {one}", "below left", color=style.WINE, **look)


def _joined(curves: Iterable[Any]) -> Array:
    """Curves as one list of points, with gaps between them."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for curve in curves for part in (curve, gap))])


class Regions:
    """A boundary of any shape on a map, with each side tinted, more deeply where p is sure.

    The line is named "<name> boundary".
    """

    def __init__(self, axes: Axes, name: str, points: int = 45) -> None:
        self.side = np.linspace(-REACH, REACH, points)
        self.grid = np.column_stack([part.ravel() for part in np.meshgrid(self.side, self.side)])
        self.boundary = moving(axes, f"{name} boundary", color=style.INK, linewidth=2.2, zorder=4)
        self.tints = {
            (sign, level): moving_area(
                axes, f"{name} {sign * level:+.1f}", colour, 0.11, closed=False, zorder=0
            )
            for sign, colour in [(-1, style.GOLD), (1, style.WINE)]
            for level in (0, SURE)
        }

    def show_network(self, network: Network, theta: Array) -> None:
        # Single precision is plenty for a picture, and much quicker through many layers.
        scores = network.forward(theta.astype(np.float32), self.grid.astype(np.float32))[1]
        z = scores.reshape(len(self.side), -1)
        self.boundary.set_data(*_joined(contour_generator(self.side, self.side, z).lines(0)).T)
        # A very low rim round the grid closes every contour, so that each can be filled.
        wider = np.concatenate([[-REACH - 1], self.side, [REACH + 1]])
        rimmed = np.full((len(wider), len(wider)), -1e9)
        for (sign, level), tint in self.tints.items():
            rimmed[1:-1, 1:-1] = sign * z
            tint.set_xy(_joined(contour_generator(wider, wider, rimmed).lines(level)))


def neuron_line(neuron: Array) -> Array:
    """The part of the line on which a neuron's score is zero that lies on the map, if any does."""
    if not neuron[1:].any():
        return np.empty((2, 0))
    start, end = where_zero(neuron).T
    with np.errstate(divide="ignore"):
        crossings = (np.array([[-REACH], [REACH]]) - start) / (end - start)
    shares = np.array([crossings.min(axis=0).max(), crossings.max(axis=0).min()])
    return (start + np.outer(shares, end - start)).T if shares[0] < shares[1] else np.empty((2, 0))
