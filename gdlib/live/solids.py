"""A loss of two parameters as a solid surface."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.live import style
from gdlib.live.maps import Span, round_levels, surface
from gdlib.losses import Loss


def solid_surface(
    figure: Figure, place: Any, loss: Loss, across: Span, up: Span, **settings: Any
) -> Any:
    """A 3D panel at a grid `place`, with the loss as a solid in the map's colours.

    Lines added to it later are drawn in front. `settings` go to ``axes.set``.
    """
    axes: Any = figure.add_subplot(place, projection="3d", computed_zorder=False)
    first, second, heights = surface(loss, across, up, 41)
    levels = round_levels(heights)
    colours = style.SOLID(
        np.interp(heights, [heights.min(), *levels], np.linspace(0, 1, len(levels) + 1))
    )
    look = {"rstride": 1, "cstride": 1, "linewidth": 0, "antialiased": False, "shade": False}
    axes.plot_surface(first, second, heights, facecolors=colours, rasterized=True, zorder=1, **look)
    axes.contour(first, second, heights, levels, colors=style.SLATE, linewidths=0.5, zorder=1.5)
    for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
        axis.set_pane_color("#F5F5F5")
    axes.locator_params(nbins=3)
    axes.tick_params(pad=0, labelsize=10)
    axes.grid(False)
    axes.set(xlim=across, ylim=up, **settings)
    return axes
