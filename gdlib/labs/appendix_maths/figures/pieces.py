"""What the figures of the appendix share."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdlib.live import moving, style
from gdlib.live.marks import arrowheads

FIRST, SECOND = style.MODEL, style.MODEL | {"color": style.RED}
TERMS = [style.BLUE, style.RED, style.GREEN, style.GOLD]


def moving_arrow(axes: Axes, name: str, colour: str) -> Line2D:
    return arrowheads(moving(axes, name, color=colour, linewidth=3.6))


def zero_lines(axes: Axes) -> None:
    for line in (axes.axhline, axes.axvline):
        line(0, color=style.PALE, linewidth=1, zorder=0)
