"""What the figures of lesson 02 share."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from gdlib.inputs import Array
from gdlib.labs.examples import AREA, three_houses
from gdlib.live import draggable, moving, style
from gdlib.live.drawing import bell, segments, with_gaps
from gdlib.live.labels import tag
from gdlib.live.marks import moving_area

BIN = 0.25  # standard deviations
BARS: style.Style = {"facecolor": style.SKY, "edgecolor": "white", "linewidth": 0.5}
BELL_WIDTH = 5800  # m² on the page for each unit of density
HOUSE_SIGMA = 350
THETA = "price per m², θ"


def rectangles(edges: Array, heights: Array) -> Array:
    """The corners of bars that stand side by side, four for each."""
    return np.column_stack([np.repeat(edges, 4)[2:-2], np.outer(heights, [0, 1, 1, 0]).ravel()])


def bin_shares(values: Array, low: int, high: int) -> tuple[Array, Array]:
    """The edges of the bins, and the share of the values in each."""
    counts, edges = np.histogram(values, round((high - low) / BIN), (low, high))
    return edges, counts / len(values)


def laplace(noise: Array) -> Array:
    """The Laplace density with a standard deviation of 1."""
    return np.exp(-np.sqrt(2) * np.abs(noise)) / np.sqrt(2)


def bell_to_compare(axes: Axes, name: str, area: float = 1, animated: bool = False) -> Line2D:
    z = np.linspace(-4, 4, 81)
    (curve,) = axes.plot(z, area * bell(z), color=style.INK, animated=animated, gid=name)
    tag(curve, name, "above right", along=0.66, gap=3)
    axes.set_xlabel("standard deviations from the mean")
    return curve


def densities_and_bell(axes: Axes, values: Array, low: int, high: int, name: str) -> None:
    """A histogram whose heights are densities, under the bell."""
    edges, shares = bin_shares(values, low, high)
    axes.add_patch(Polygon(rectangles(edges, shares / BIN), **BARS))
    bell_to_compare(axes, name)
    axes.set(xlim=(low, high), ylabel="density")


class BellsOnALine:
    """The three houses, a line to drag, and a sideways bell round each prediction."""

    ends = np.array([42.5, 82])

    def __init__(self, axes: Axes, title: str) -> None:
        loss = three_houses()
        self.x, self.y = loss.X1[:, 0], loss.y
        axes.set(xlim=(42.5, 84), ylim=(2200, 9000), xlabel=AREA, ylabel="price", title=title)
        self.shades = [moving_area(axes, f"bell {k}", style.SKY, 0.4) for k in range(3)]
        self.rims = moving(axes, "bells", color=style.SKY, lw=1.3, zorder=1.5)
        self.line = moving(axes, "line", **style.MODEL)
        tag(self.line, "prediction", "above", along=1, gap=12)
        self.noise = moving(axes, "noise", **style.RESIDUAL)
        self.bars = [
            moving(axes, f"bar {k}", color=style.INDIGO, linewidth=5, solid_capstyle="butt")
            for k in range(3)
        ]
        houses = moving(axes, "houses", **style.HOUSE)
        houses.set_data(self.x, self.y)
        tag(houses, "real price", "left", along=0, weight="normal", gap=7)
        draggable(axes, y="theta", at=lambda theta: (self.ends[1], self.ends[1] * theta))

    def show(self, theta: float, sigma: float = HOUSE_SIGMA) -> Array:
        """Move everything to this line and spread, and return the density at each real price."""
        x, y = self.x, self.y
        offsets = sigma * np.linspace(-3, 3, 43)
        across, up = x[:, None] + BELL_WIDTH * bell(offsets, sigma), theta * x[:, None] + offsets
        densities = bell(y - theta * x, sigma)
        for k, (shade, bar) in enumerate(zip(self.shades, self.bars)):
            shade.set_xy([(x[k], up[k, 0]), *zip(across[k], up[k]), (x[k], up[k, -1])])
            bar.set_data([x[k], x[k] + BELL_WIDTH * densities[k]], [y[k], y[k]])
        self.rims.set_data(with_gaps(across), with_gaps(up))
        self.noise.set_data(*segments(x, y, x, theta * x))
        self.line.set_data(self.ends, theta * self.ends)
        return densities


def random_effects(kind: str, shape: tuple[int, int]) -> Array:
    """Random effects of one kind. Every kind has mean 0 and variance 1."""
    rng = np.random.default_rng(0)
    if kind == "lopsided":
        return rng.exponential(size=shape) - 1
    if kind == "flat":
        return rng.uniform(-np.sqrt(3), np.sqrt(3), shape)
    return rng.choice([-0.96, 0.96], shape) + rng.normal(0, 0.28, shape)


def density_and_minus_ln(figure: Figure, first: str, second: str) -> tuple[Axes, Axes]:
    """Two panels with these titles: for densities, and for minus their logarithms."""
    left, right = figure.subplots(1, 2)
    left.set(xlim=(-4, 4), xlabel="residual r", ylabel="density", title=first)
    right.set(xlim=(-4, 4), ylim=(0, 9), xlabel="residual r", ylabel="−ln(density)", title=second)
    return left, right
