"""A ring on the plot that is tied to controls, so that dragging it moves them."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdlib.live import style
from gdlib.live.controls import SHAPE, stops, value_at
from gdlib.live.labels import Label, tag

Place = Callable[..., tuple[float, float]]
APART = 24  # points between two rings, so that a finger can take either


def draggable(
    axes: Axes,
    x: str = "",
    y: str = "",
    at: Place | None = None,
    says: str = "drag",
    side: str = "below",
) -> Handle:
    """A ring to drag. Sideways it moves the control named `x`, and up and down the one named `y`.

    With both, it sits at their two values. Otherwise `at` says where it sits, given any controls
    that it names: ``draggable(axes, x="theta", at=lambda theta: (theta, theta**2))``.
    What it `says` stands at its `side`, until it is moved.
    """
    if not (x or y) or not (at or (x and y)):
        raise ValueError("A draggable point needs both `x` and `y`, or one of them and `at`.")
    ring = Handle(x, y, at)
    axes.add_artist(ring)
    ring.invitation = tag(ring, says, side, gap=9, weight="normal")
    return ring


class Handle(Line2D):
    """The ring. The browser is told where each notch would put it, and so needs no maths."""

    invitation: Label

    def __init__(self, x: str, y: str, at: Place | None) -> None:
        super().__init__([], [], animated=True, gid=f"drag {x} {y}".replace("  ", " ").strip())
        self.set(**style.HANDLE, zorder=8, clip_on=False, in_layout=False)
        self.moves = {axis: name for axis, name in enumerate([x, y]) if name}
        self.reads = list(inspect.signature(at).parameters) if at else [x, y]
        self.at = at or (lambda **values: (values[x], values[y]))
        self._tracks: dict[int, tuple[str, list[float]]] = {}

    def tie(self, controls: Mapping[str, Any], opening: Mapping[str, Any]) -> None:
        """Learn the value that each control opens with, and refuse a name that is no control's."""
        self.opening = opening
        for name in [*self.moves.values(), *self.reads]:
            if name not in opening:
                raise ValueError(f"`draggable` names {name!r}, but the controls are {[*opening]}.")
        for name in self.moves.values():
            if not stops(controls[name]):
                raise ValueError(f"A ring needs a slider to move, and {name!r} has no notches.")

    def move(self, values: Mapping[str, Any]) -> None:
        """Go where these values say, or as near as the panel allows, so as to stay in reach."""
        assert self.axes is not None
        self.values = {name: values[name] for name in self.reads}
        is_unmoved = all(values[name] == self.opening[name] for name in self.moves.values())
        self.invitation.set_visible(is_unmoved)
        x, y = self.at(**self.values)
        self.set_data([np.clip(x, *self.axes.get_xbound())], [np.clip(y, *self.axes.get_ybound())])

    def keep_clear_of(self, others: list[Handle]) -> None:
        """Step aside from other rings, along the axis that this one's control does not use."""
        assert self.axes is not None
        taken = [other.in_points() for other in others if other.axes is self.axes]
        if len(self.moves) == 2 or not taken:
            return
        here, free = self.in_points(), 1 - next(iter(self.moves))
        inwards = 1 if here[free] < self.axes.bbox.get_points()[:, free].mean() else -1
        while any(math.dist(here, other) < APART for other in taken):
            here[free] += inwards
            self.set_data(*self.get_transform().inverted().transform([here]).T)

    def in_points(self) -> np.ndarray:
        """The ring's centre, from the figure's bottom left."""
        return self.get_transform().transform(self.get_xydata())[0]

    def covered(self) -> np.ndarray:
        """The ring's centre, in points from the panel's corner. Labels keep off it."""
        assert self.axes is not None and self.figure is not None
        centres = self.get_transform().transform(self.get_xydata())  # none before the first frame
        return (centres - self.axes.bbox.p0) * 72 / self.figure.dpi

    def describe(self, controls: Mapping[str, Any]) -> dict[str, Any]:
        """The ring, its panel and its tracks, in shares of the picture from its top left."""
        assert self.axes is not None
        corners = self._shares(self.axes.bbox.get_points())
        return {
            "at": self._shares(self.in_points()).tolist(),
            "panel": np.sort(corners, axis=0).T.tolist(),
            "tracks": [
                {
                    "axis": axis,
                    "control": list(controls).index(name),
                    "places": self._track(axis, controls[name]),
                }
                for axis, name in self.moves.items()
            ],
        }

    def _track(self, axis: int, control: Any) -> list[float]:
        """Where along one axis the ring would be at each notch, with other controls as they are."""
        name = self.moves[axis]
        others = repr(self.values | {name: [getattr(control, trait, 0) for trait in SHAPE]})
        if self._tracks.get(axis, ("",))[0] != others:
            settings = (self.values | {name: value_at(control, stop)} for stop in stops(control))
            points = self.get_transform().transform([self.at(**each) for each in settings])
            self._tracks[axis] = others, self._shares(points)[:, axis].tolist()
        return self._tracks[axis][1]

    def _shares(self, points: np.ndarray) -> np.ndarray:
        assert self.figure is not None
        shares = [0, 1] + [1, -1] * (points / self.figure.bbox.size)
        return np.nan_to_num(shares, nan=9).clip(-9, 9).round(4)  # JSON has no nan or inf
