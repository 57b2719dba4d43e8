"""A loss of two parameters as a shaded map with heights."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.live import style
from gdlib.live.labels import note, tag
from gdlib.live.marks import moving, moving_area
from gdlib.live.numbers import height_text
from gdlib.losses import Loss
from gdlib.solvers.objective import losses_along

Span = tuple[float, float]
# A contour has the colour of the band above it, darkened by this.
RIM = np.array([0.8, 0.83, 0.86, 1])


def surface(loss: Loss, across: Span, up: Span, points: int) -> tuple[Array, Array, Array]:
    """A grid over two parameters, and the loss on it."""
    first, second = np.meshgrid(np.linspace(*across, points), np.linspace(*up, points))
    heights = losses_along(loss, np.column_stack([first.ravel(), second.ravel()]))
    return first, second, heights.reshape(first.shape)


def round_levels(heights: Array, count: int = 8) -> Array:
    """Heights for contours: round numbers, spaced so that a bowl's rings are about evenly apart."""
    low = heights.min()
    rises = (np.quantile(heights, 0.95) - low) * np.linspace(0.1, 1, count) ** 2
    units = 10 ** np.floor(np.log10(np.diff(rises, prepend=0) * 0.9))
    return np.unique(np.round((low + rises) / units) * units)


def shades(count: int) -> Array:
    """A colour for each band between contours, from the pale bottom upwards."""
    return style.LANDSCAPE(np.linspace(0, 1, count))


def contour_map(
    axes: Axes,
    loss: Loss,
    across: Span,
    up: Span,
    best: ArrayLike | None = None,
    points: int = 90,
    levels: ArrayLike | None = None,
    **settings: Any,
) -> None:
    """A shaded map with heights: θ₀ runs across, θ₁ runs up, and a star marks `best`.

    `settings` go to ``axes.set``. Give ``aspect="equal"`` wherever shape or angle is the point.
    """
    first, second, heights = surface(loss, across, up, points)
    levels = round_levels(heights) if levels is None else np.asarray(levels)
    bands = [min(heights.min(), levels[0]) - 1, *levels, max(heights.max(), levels[-1]) + 1]
    colours = shades(len(bands) - 1)
    axes.contourf(first, second, heights, bands, colors=colours, zorder=0)
    rims = RIM * colours[1:]
    lines = axes.contour(first, second, heights, levels, colors=rims, linewidths=0.8, zorder=0.5)
    axes.set(xlim=across, ylim=up, **settings)
    taken = []
    if best is not None:
        mark_best(axes, best)
        taken.append(np.asarray(best))
    for pieces, level in zip(lines.allsegs, levels):
        for place in _place_for_height(np.concatenate([np.empty((0, 2)), *pieces]), axes, taken):
            note(axes, place[0], place[1], height_text(level), **style.HEIGHT)
            taken.append(place)


def mark_best(axes: Axes, best: ArrayLike, side: str = "above left") -> None:
    """A star at the bottom. It moves with the frames, so that no path can bury it."""
    star = moving(axes, "best", **style.BEST, zorder=7)
    star.set_data(*np.reshape(best, (2, 1)))
    tag(star, "best", side, weight="normal", gap=3).set_zorder(1.9)  # but its name hides no path


def _place_for_height(contour: Array, axes: Axes, taken: list[Array]) -> Array:
    """One point of a contour, towards the top right and clear of those `taken`; or no point."""
    to_panel = axes.transLimits.transform
    shares = to_panel(contour)
    free = (np.abs(shares - 0.5) < [0.41, 0.45]).all(axis=1)
    for other in taken:
        free &= (np.abs(shares - to_panel(other)) > [0.17, 0.085]).any(axis=1)
    return contour[free][np.argsort(shares[free].sum(axis=1))[-1:]]


def ovals(hessian: Array, heights: ArrayLike) -> Array:
    """Contours of ½eᵀHe, with shape (heights, points, 2)."""
    curvatures, axes = np.linalg.eigh(hessian)
    turn = np.linspace(0, 2 * np.pi, 97)
    unit = axes @ (np.array([np.cos(turn), np.sin(turn)]) / np.sqrt(curvatures)[:, None])
    return np.sqrt(2 * np.asarray(heights))[:, None, None] * unit.T


def moving_bands(axes: Axes, count: int) -> list[Polygon]:
    """A map's shaded bands for ``update`` to shape, named "band 0", "band 1" … from the inside out."""
    colours, bands = shades(count + 1), []
    axes.set_facecolor(colours[-1])
    for k in range(count):
        look = {"edgecolor": RIM * colours[k + 1], "linewidth": 0.8, "zorder": -k}
        bands.append(moving_area(axes, f"band {k}", colours[k], 1, **look))
    return bands


class MovingBowl:
    """The shaded map of ½eᵀHe, centred on zero, for a bowl whose shape follows a slider."""

    def __init__(self, axes: Axes, heights: ArrayLike, best_side: str = "above left") -> None:
        self.axes, self.heights = axes, np.asarray(heights)
        self.bands = moving_bands(axes, len(self.heights))
        self.spots = []
        for k, height in enumerate(self.heights):
            self.spots.append(moving(axes, f"height {k}", linestyle=""))
            tag(self.spots[-1], height_text(height), "", **style.HEIGHT)
        mark_best(axes, [0, 0], best_side)

    def show(self, hessian: Array) -> None:
        """Give the bowl this shape."""
        taken = [np.zeros(2)]
        for band, spot, oval in zip(self.bands, self.spots, ovals(hessian, self.heights)):
            band.set_xy(oval)
            place = _place_for_height(oval, self.axes, taken)
            spot.set_data(*place.T)
            taken.extend(place)
