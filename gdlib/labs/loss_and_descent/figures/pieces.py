"""What the figures of lesson 01 share."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.labs.examples import AREA, three_houses
from gdlib.live import moving, style
from gdlib.live.drawing import segments
from gdlib.live.maps import Span

LOSS = three_houses()
X, Y = LOSS.X1[:, 0], LOSS.y
HERE: style.Style = style.NOW | {"color": style.BLUE, "zorder": 6}
TANGENT = style.GRADIENT | {"color": style.GOLD}
CORNER: style.Style = {"color": style.INK, "linewidth": 1.2}
COLOUR_OF = {"b": style.RED, "w": style.INDIGO}


def houses_panel(
    axes: Axes, across: Span, up: Span, title: str, endless: bool = True
) -> Callable[[float, float], None]:
    """The three houses. Returns a function that draws the line b + wx, and its misses."""
    axes.set(xlim=across, ylim=up, xlabel=AREA, ylabel="price", title=title)
    misses = moving(
        axes, "residuals", "the misses", **style.RESIDUAL, lw=2.6, solid_capstyle="butt"
    )
    line = moving(axes, "line", "the line", endless, **style.MODEL)
    moving(axes, "houses", **style.HOUSE).set_data(X, Y)

    def show(b: float, w: float) -> None:
        line.set_data(across, b + w * np.array(across))
        misses.set_data(*segments(X, Y, X, b + w * X))

    return show


def right_angle(at: ArrayLike, side: Array) -> Array:
    """The small square that marks a right angle, anticlockwise from one `side`."""
    other = side[::-1] * [-1, 1]
    return np.add(at, [side, side + other, other])
