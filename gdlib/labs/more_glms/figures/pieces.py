"""What the figures of lesson 12 share."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

from gdlib.data import load_bikes
from gdlib.inputs import Array
from gdlib.live import style

TEMPERATURE, RIDERS = "temperature (°C)", "riders in the hour"
SPECIES = {"Adelie": style.LABEL_0, "Chinstrap": style.LABEL_1, "Gentoo": style.LABEL_2}
COLOURS = {name: look["color"] for name, look in SPECIES.items()}


class Flock(Line2D):
    """Like `marks.Dots`, one quick stroke for many markers, but these may be squares or diamonds."""

    def draw(self, renderer: RendererBase) -> None:
        pixels = self.get_transform().transform(self.get_xydata())
        if not (len(pixels) and self.get_visible()):
            return
        # A very short stroke with square ends is a square, and a slanting one is a diamond.
        half = [0.1, 0.1 if self.get_marker() == "D" else 0]
        ends = np.stack([pixels - half, pixels + half], axis=1).reshape(-1, 2)
        path = Path(ends, [Path.MOVETO, Path.LINETO] * len(pixels))
        path.should_simplify = False
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        pen.set_linewidth(self.get_markersize())
        pen.set_capstyle("round" if self.get_marker() == "o" else "projecting")
        pen.set_snap(False)
        renderer.draw_path(pen, path, IdentityTransform())
        pen.restore()


def bike_days() -> tuple[Array, Array, Array]:
    """Each day's temperature, whether it was a day off, and its riders, from the coldest day up."""
    bikes = load_bikes()
    order = np.argsort(bikes["temperature"], kind="stable")
    return bikes["temperature"][order], bikes["working_day"][order] == 0, bikes["riders"][order]


def log_factorials(counts: Array) -> Array:
    return np.array([math.lgamma(count + 1) for count in counts])


def poisson(counts: Array, mean: float) -> Array:
    """The probability of each count. It goes by logarithms, since y! soon overflows."""
    return np.exp(counts * np.log(mean) - mean - log_factorials(counts))


def bars(places: ArrayLike, heights: ArrayLike, width: float = 0.8) -> Array:
    """The outline of a row of bars as one polygon, with four corners to a bar."""
    across = np.reshape(places, (-1, 1)) + np.array([-1, -1, 1, 1]) * width / 2
    return np.column_stack([across.ravel(), np.outer(np.asarray(heights), [0, 1, 1, 0]).ravel()])
