"""The practice bowl J = b²/2 + w², whose slopes at (3, 2) are 3 and 4, and two ways to draw it."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.live import style
from gdlib.live.drawing import segments
from gdlib.live.labels import note
from gdlib.live.maps import Span, mark_best, ovals, shades
from gdlib.losses import SquaredError

BOWL = SquaredError(np.diag([2**0.5, 2]), [0, 0], intercept=False)
RIM = 12  # the height at which the drawn bowl stops
FLOOR = -7  # low enough that the bowl hides none of its map
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]]) * [5.3, 3.8]
MAP_AXES: dict[str, Any] = {"xlabel": "b", "ylabel": "w", "aspect": "equal"}


def contour(height: float) -> Array:
    """The points (b, w) at which the bowl has this height."""
    return ovals(np.diag([1, 2]), [height])[0]


def bowl_map(axes: Axes, across: Span, up: Span, levels: Array, title: str) -> None:
    """The bowl from above, with equal scales so that angles are true.

    The heights stand in a column over the bottom, or as near to it as the view allows.
    """
    colours = shades(len(levels) + 1)
    axes.set(xlim=across, ylim=up, title=title, facecolor=colours[-1], **MAP_AXES)
    column = max(0, across[0] + 0.3)
    for k, level in enumerate(levels):
        edge: style.Style = {"edgecolor": (style.SLATE, 0.35), "linewidth": 0.8}
        axes.fill(*contour(level).T, facecolor=colours[k], zorder=-k, **edge)
        w = (level - BOWL([column, 0])) ** 0.5
        if w < up[1] - 0.1:
            note(axes, column, w, f"{level:g}", **style.HEIGHT)
    if not column:
        mark_best(axes, (0, 0), "below")
    axes.locator_params(integer=True)


def on_page(points: ArrayLike, height: ArrayLike) -> Array:
    """Where points (b, w) at a height fall on the page, seen from the front and a little above.

    matplotlib's own 3D panels can hold neither labels nor moving areas.
    """
    b, w = np.moveaxis(np.asarray(points), -1, 0)
    cos, sin = np.cos(np.radians(35)), np.sin(np.radians(35))
    across, away = cos * b - sin * w, sin * b + cos * w
    return np.stack(np.broadcast_arrays(across, 0.36 * away + 0.45 * np.asarray(height)), axis=-1)


def glass_bowl(axes: Axes, floor: float, top: float, title: str) -> None:
    """The bowl in 3D, see-through, over a floor. The view goes up to `top` on the page."""
    corners = on_page(CORNERS, floor)
    axes.set(xlim=(-8.2, 7), ylim=(corners[0, 1] - 0.9, top), aspect="equal", title=title)
    axes.set_axis_off()
    axes.fill(*corners.T, facecolor="#F3F3F3", edgecolor=style.PALE, zorder=0)

    heights = RIM * np.linspace(0, 1, 15) ** 2
    mesh = np.array([on_page(contour(height)[::3], height) for height in heights])
    tiles = np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2)
    colours = style.SOLID(np.repeat(np.linspace(0.1, 1, len(tiles)), tiles.shape[1]), alpha=0.42)
    look: style.Style = {"edgecolors": (style.SLATE, 0.13), "linewidths": 0.5, "rasterized": True}
    axes.add_collection(PolyCollection(list(tiles.reshape(-1, 4, 2)), facecolors=colours, **look))
    axes.plot(*on_page(contour(RIM), RIM).T, color=style.SLATE, linewidth=1.2)

    scale = np.arange(0, RIM + 1, 4)
    across, up = on_page(CORNERS[3], scale).T
    axes.plot(*on_page(CORNERS[3], [floor, RIM]).T, color=style.GREY, linewidth=1)
    axes.plot(*segments(across - 0.15, up, across, up), color=style.GREY, linewidth=1)
    for height, x, y in zip(scale, across, up):
        note(axes, x, y, str(height), "left", gap=3)
    note(axes, across[-1], up[-1], "loss J", "above", gap=8)
    for name, middle in [("b", (0, -5.2)), ("w", (-6.9, 0))]:
        x, y = on_page(middle, floor)
        note(axes, x, y, name)
