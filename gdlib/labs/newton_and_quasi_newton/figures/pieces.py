"""What the figures of lesson 10 share."""

from __future__ import annotations

from matplotlib.axes import Axes

from gdlib.inputs import Array
from gdlib.live import style
from gdlib.live.maps import Span, contour_map
from gdlib.losses import Loss

NEWTON = style.NEWTON | {"linewidth": 2.2}
BFGS = style.BFGS | {"linewidth": 2.6}
MATCHING: style.Style = {"color": style.GREEN, "linewidth": 2.4}  # a parabola or bowl that pretends
AIM: style.Style = style.NOW | {"color": style.GREEN, "marker": "D", "markersize": 8, "zorder": 5}

ADELIE_LEVELS = [0.35, 0.45, 0.6, 1, 2, 3, 5]


def adelie_map(axes: Axes, loss: Loss, view: tuple[Span, Span], best: Array, title: str) -> None:
    """The map of a loss on the Adelie penguins."""
    axes.set(xlabel="bias b", ylabel="weight w", xticks=range(-8, 5, 4), yticks=range(0, 13, 4))
    contour_map(axes, loss, *view, best, 60, ADELIE_LEVELS, aspect="equal", title=title)
