"""What the figures of lesson 05 share."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdlib.inputs import Array
from gdlib.labs.examples import four_samples
from gdlib.live.marks import still_arrow
from gdlib.losses import SquaredError

SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1081]
EXCESS = {"yscale": "log", "ylim": (1, 1e6), "ylabel": "loss above the lowest"}

FOUR = four_samples()
FOUR_RATE = 0.5


def own_gradients(loss: SquaredError, theta: Array) -> Array:
    """A row for each sample: the gradient of that sample's own loss."""
    return (loss.X1 @ theta - loss.y)[:, None] * loss.X1


def step_arrow(axes: Axes, start: Array, gradient: Array, colour: str) -> Line2D:
    """A still arrow: one step against a gradient of the four samples."""
    return still_arrow(axes, start - FOUR_RATE * gradient, colour, start, width=2.2)
