"""Pieces that the figures of classifiers share: a sigmoid to drag, tints and a loss curve."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gdlib.inputs import Array
from gdlib.live import draggable, moving, slider, style
from gdlib.live.drawing import box, by_step, until
from gdlib.live.labels import Label, tag
from gdlib.live.marks import moving_area
from gdlib.losses import sigmoid
from gdlib.solvers.trace import Trace

Corners = list[tuple[float, float]]


def quick_sigmoid(z: Array) -> Array:
    """The same values as `gd.sigmoid` in a third of the time, which a slider's new run needs."""
    return 0.5 + 0.5 * np.tanh(0.5 * z)


class HandSigmoid:
    """The curve p = σ(b + wx) across a panel, with a ring to slide it and a ring to tilt it."""

    def __init__(self, axes: Axes) -> None:
        axes.set(
            xlabel="x = body mass − 3.7 (kg)", ylabel="probability of male", yticks=[0, 0.5, 1]
        )
        self.grid = np.linspace(*axes.get_xlim(), 140)
        self.curve = moving(axes, "curve", **style.MODEL | {"linewidth": 3, "zorder": 4})

        def middle(w: float, b: float) -> tuple[float, float]:
            return -b / (w or 1), 0.5  # a level curve has no middle, but b must stay in reach

        def shoulder(w: float, b: float) -> tuple[float, float]:
            return middle(w, b)[0] + 0.25, float(sigmoid(0.25 * w))

        self.slide = draggable(axes, x="b", at=middle, says="slide ↔", side="below right")
        self.tilt = draggable(axes, y="w", at=shoulder, says="tilt ↕", side="above left")

    def show(self, w: float, b: float) -> None:
        """Draw the curve for this weight and bias."""
        self.curve.set_data(self.grid, sigmoid(b + w * self.grid))

    @staticmethod
    def sliders(w: float, b: float = 0) -> dict[str, Any]:
        """The two controls that the rings move."""
        return {"w": slider("weight w", -10, 20, w, 0.25), "b": slider("bias b", -5, 5, b, 0.1)}


def where_positive(corners: Corners, margins: Array) -> Corners:
    """The part of a convex polygon in which no margin·(1, x, y) is negative."""
    for bias, across, up in margins.tolist():
        values, kept = [bias + across * x + up * y for x, y in corners], []
        for k, (x, y) in enumerate(corners):
            if values[k - 1] * values[k] < 0:
                share, (x0, y0) = values[k - 1] / (values[k - 1] - values[k]), corners[k - 1]
                kept.append((x0 + share * (x - x0), y0 + share * (y - y0)))
            if values[k] >= 0:
                kept.append((x, y))
        corners = kept
    return corners


def where_zero(theta: Array) -> Array:
    """Two far-apart points of the line b + w·x = 0, as a row of x₁ and a row of x₂."""
    b, w = theta[0], theta[1:]
    nearest, along = -b * w / (w @ w), 20 * np.array([-w[1], w[0]]) / np.hypot(*w)
    return np.transpose([nearest - along, nearest + along])


class Confidence:
    """Two or three classes on a plane: each tints the part that it wins, more deeply where surer.

    The polygons are named "male", "male 70%" and so on. `colours` gives each class's name and tint.
    """

    LEVELS = (0.7, 0.9, 0.99)
    INSET = 0.0  # how far a label stands from the end of its band's edge, as a share of that edge

    def __init__(self, axes: Axes, colours: Mapping[str, str], **look: Any) -> None:
        self.box = box(*axes.get_xlim(), *axes.get_ylim())
        # ln(eᵃ + eᵇ) is the most that ta + (1 − t)b + entropy(t) can be, so a few values of t
        # give the tangents to a curved band. With one rival there is only one, and it is exact.
        t = sigmoid(np.array([-30, -3.5, -2.2, -1.3, -0.6, 0, 0.6, 1.3, 2.2, 3.5, 30]))
        self.mixes = np.column_stack([t, 1 - t]) if len(colours) == 3 else np.ones((1, 1))
        self.entropies = -(self.mixes * np.log(self.mixes)).sum(axis=1)
        self.areas: list[list[Any]] = []
        self.labels: list[dict[float, Label]] = []
        for name, colour in colours.items():
            won = moving_area(axes, name, colour, 0.12, **{"zorder": 0} | look)
            surer = [
                moving_area(axes, f"{name} {p:.0%}", colour, 0.075, zorder=0) for p in self.LEVELS
            ]
            self.areas.append([won, *surer])
            spots = {p: moving(axes, f"{name} {p:.0%} label", ls="") for p in (0.99, 0.9)}
            small: style.Style = {"color": colour, "size": 10, "weight": "normal", "optional": True}
            self.labels.append({p: tag(spot, f"{p:.0%}", "", **small) for p, spot in spots.items()})

    def show(self, scores: Array) -> None:
        """Shade for these scores: a row of (bias, weight across, weight up) for each class."""
        for k, (areas, labels) in enumerate(zip(self.areas, self.labels)):
            leads = scores[k] - np.delete(scores, k, axis=0)
            corners = where_positive(self.box, leads)
            areas[0].set_xy(corners or self.box[:1])
            for level, area in zip(self.LEVELS, areas[1:]):
                margins = self.mixes @ leads
                margins[:, 0] -= self.entropies + np.log(level / (1 - level))
                corners = where_positive(corners, margins)
                area.set_xy(corners or self.box[:1])
                if level in labels:
                    edge = self._edge_of_band(corners, margins)
                    place = edge[-1:] + self.INSET * (edge[:1] - edge[-1:])
                    labels[level].line.set_data(*place.T)

    @staticmethod
    def _edge_of_band(corners: Corners, margins: Array) -> Array:
        """The points of a band's edge that show. Always in one order, so that a label never hops."""
        points = np.reshape(corners, (-1, 2))
        edge = points[(margins[:, 0] + points @ margins[:, 1:].T).min(axis=1) < 1e-6]
        _, across, up = margins.mean(axis=0)
        return edge[np.argsort(edge @ [-up, across])]


class LossSoFar:
    """A panel with a run's loss as far as the present step."""

    def __init__(self, axes: Axes, steps: int) -> None:
        axes.set(xlim=(-0.03 * steps, 1.04 * steps), xlabel="step")
        self.curve = moving(axes, "curve", "the loss", **style.CROSS_ENTROPY)
        self.now = moving(axes, "now", "the loss", **style.NOW | {"color": style.INDIGO})

    def show(self, trace: Trace, step: float) -> str:
        """Draw the curve, and return the start of the caption."""
        points = until(by_step(trace.losses), step)
        self.curve.set_data(*points.T)
        self.now.set_data(*points[-1:].T)
        return f"Step {math.ceil(step)}: loss {trace.losses[math.ceil(step)]:.3f}"

    @staticmethod
    def warning(trace: Trace, step: int) -> str:
        """Like `trouble`, for a loss that can leap very high and yet never diverges."""
        highest = trace.losses[: step + 1].max()
        if highest > 1.5 * trace.losses[0]:
            return f"The steps are too long: the loss has leapt as high as {highest:,.1f}."
        return ""
