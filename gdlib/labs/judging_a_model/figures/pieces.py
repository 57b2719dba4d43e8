"""What lesson 14's figures of a classifier share: the houses, and the panels that follow a threshold."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from gdlib.data import load_houses
from gdlib.inputs import Array
from gdlib.labs import measures
from gdlib.live import draggable, moving, notches, style
from gdlib.live.drawing import box
from gdlib.live.labels import blank, note
from gdlib.live.marks import moving_area
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.second_order import newton

# The four boxes, in the order of the confusion matrix's entries.
BOXES = {
    "left alone": style.GREY,
    "false alarms": style.BLUE,
    "misses": style.RED,
    "hits": style.GREEN,
}
KINDS = ["ordinary", "luxury"]
TEN_P = np.arange(5, 100, 10) / 100
TEN_Y = np.array([0, 0, 0, 1, 0, 0, 1, 0, 1, 1])

LARGE = [look | {"markersize": 2 * look["markersize"]} for look in (style.LABEL_0, style.LABEL_1)]


@cache
def validation_houses(feature: str = "area") -> tuple[Array, Array]:
    """The labels of the 300 validation houses, and their scores from a model of one feature."""
    houses = load_houses()
    raw, luxury = houses[feature], (houses["price"] >= 1000).astype(int)
    train, valid, _ = np.split(np.random.default_rng(0).permutation(len(raw)), [481, 781])
    x = (raw - raw[train].mean()) / raw[train].std()
    b, w = newton(CrossEntropy(x[train], luxury[train])).theta
    return luxury[valid], b + w * x[valid]


def counts_at(y: Array, p: Array, threshold: float) -> Array:
    return measures.confusion(y, p >= threshold)


def threshold_slider(value: float) -> Any:
    """Round thresholds, which lie about evenly along a stretched axis of p."""
    small = [k / 10**power for power in (4, 3, 2) for k in (2, 3, 4, 5, 6, 8, 10, 12, 15)]
    middle = [k / 100 for k in range(20, 100, 5)]
    return notches("threshold", [0, *small, *middle, 0.97, 0.98, 0.99, 0.995, 0.998, 1], value)


def lay_out(axes: Axes, title: str, split: float = 0.5) -> None:
    """A strip for the ordinary houses, above one for the luxury ones. They meet at `split`."""
    axes.set(ylim=(0, 1), title=title, xlabel="p, the model's probability of luxury")
    axes.set_yticks([(1 + split) / 2, split / 2], KINDS)
    for word, look in zip(axes.get_yticklabels(), [style.LABEL_0, style.LABEL_1]):
        word.set(color=look["color"], weight="bold")
    axes.tick_params("y", length=0)
    axes.spines["left"].set_visible(False)


class Houses:
    """Houses laid out by p, in a strip for each label. A threshold cuts them into four boxes."""

    def __init__(self, axes: Axes, title: str, split: float, narrowest: float) -> None:
        """A box's count is left out if the box has less than `narrowest` of the panel's width."""
        lay_out(axes, title, split)
        axes.set(ylim=(0, 1.2))  # room for the ring
        axes.hlines([split, 1], *axes.get_xlim(), color=style.PALE, linewidth=1)
        self.ends, self.strips = axes.get_xlim(), [(split, 1.0), (0.0, split)]
        self.narrowest = narrowest * np.ptp(self.ends)
        self.areas = [moving_area(axes, name, colour, 0.12) for name, colour in BOXES.items()]
        self.words = [blank(axes, f"{name} count", color=c) for name, c in BOXES.items()]
        self.line = moving(axes, "threshold", **style.BOUNDARY)
        self.flagged = blank(axes, "flagged", side="right", gap=11, weight="normal")
        draggable(axes, x="threshold", at=self._ring, side="left")

    def place(self, p: Any) -> Any:
        """Where a probability is drawn."""
        return p

    def _ring(self, threshold: float) -> tuple[float, float]:
        return self.place(threshold), 1.1

    def show(self, threshold: float, counts: Array, names: Sequence[str] = (*BOXES,)) -> None:
        at, (left, right) = self.place(threshold), self.ends
        self.line.set_data([at, at], [0, 1.05])
        self.flagged.move_to(at, 1.1)
        self.flagged.text = "flagged →" if right - at > 0.8 * self.narrowest else ""
        for k, count in enumerate(counts.flat):
            (start, end), (low, high) = [(left, at), (at, right)][k % 2], self.strips[k // 2]
            self.areas[k].set_xy(box(start, end, low, high))
            self.words[k].move_to((start + end) / 2, high - 0.09)
            self.words[k].text = f"{names[k]}: {count}" if end - start > self.narrowest else ""


class TenHouses(Houses):
    """The ten made-up houses."""

    def __init__(self, axes: Axes, title: str) -> None:
        axes.set(xlim=(-0.03, 1.03))
        super().__init__(axes, title, split=0.5, narrowest=0.29)
        for label, height in enumerate([0.67, 0.17]):
            p = TEN_P[label == TEN_Y]
            axes.plot(p, np.full(len(p), height), **LARGE[label])
            for each in p:
                note(axes, each, height, f"{each}", "below", size=9.5, gap=7)


class RealHouses(Houses):
    """The validation houses. The axis is even in the score, or most would be crushed against 0."""

    ENDS = (-9.3, 7.7)

    def __init__(self, axes: Axes, title: str) -> None:
        ticks = [0, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 1]
        axes.set_xticks(self.place(np.array(ticks)), [f"{tick:g}" for tick in ticks])
        axes.set(xlim=(self.ENDS[0] - 0.25, self.ENDS[1] + 0.25))
        super().__init__(axes, title, split=0.34, narrowest=0.2)
        axes.set(xlabel="p, the model's probability of luxury (the axis is stretched at its ends)")
        self.y, z = validation_houses()
        self.p = sigmoid(z)
        for label, look in enumerate([style.LABEL_0, style.LABEL_1]):
            scores, (floor, _) = np.sort(z[self.y == label]), self.strips[label]
            gap, rise, size = [(0.115, 0.031, 4.4), (0.19, 0.058, 5.4)][label]
            heights = floor + 0.05 + rise * _piled(scores, gap)
            small: style.Style = {"markersize": size, "markeredgewidth": 0}
            axes.plot(scores, heights, **look | small)

    def place(self, p: Any) -> Any:
        with np.errstate(divide="ignore"):
            return np.clip(np.log(p) - np.log1p(-p), *self.ENDS)


def _piled(places: Array, gap: float) -> Array:
    """For dots in rising order, the lowest level at which each is `gap` clear of the last."""
    last, levels = np.full(len(places), -np.inf), []
    for place in places:
        levels.append(np.argmax(place - last >= gap))
        last[levels[-1]] = place
    return np.array(levels)


class Matrix:
    """The confusion matrix, in the colours of the four boxes."""

    def __init__(self, axes: Axes) -> None:
        axes.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), title="The confusion matrix")
        axes.set_xticks([0, 1], ["not flagged", "flagged"])
        axes.set_yticks([0, 1], KINDS)
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        self.numbers = []
        for k, (name, colour) in enumerate(BOXES.items()):
            row, column = divmod(k, 2)
            corners = box(column - 0.49, column + 0.49, row - 0.49, row + 0.49)
            axes.fill(*np.transpose(corners), color=colour, alpha=0.15, linewidth=0)
            note(axes, column, row + 0.24, name, color=colour, size=10.5)
            self.numbers.append(blank(axes, f"{name} entry", column, row - 0.1, size=18))

    def show(self, counts: Array) -> None:
        for words, count in zip(self.numbers, counts.flat):
            words.text = str(count)


class Shares:
    """Precision, recall and the false-alarm rate as bars, each made of the two boxes that it counts."""

    BARS = (
        ("precision", "hits", "false alarms", "flagged"),
        ("recall", "hits", "misses", "luxury"),
        ("false-alarm rate", "false alarms", "left alone", "ordinary"),
    )

    def __init__(self, axes: Axes) -> None:
        axes.set(xlim=(0, 1), ylim=(0, 3), title="Three shares")
        axes.set_axis_off()
        self.drawn = [
            (
                low,
                [moving_area(axes, f"{name}'s {k}", BOXES[k], 0.4) for k in (part, rest)],
                [blank(axes, f"{name}'s {k} count", color=BOXES[k], size=10) for k in (part, rest)],
                blank(axes, f"{name} heading", 0, low + 0.68, "right", gap=0),
                blank(axes, f"{name} detail", 0, low + 0.44, "right", gap=0, weight="normal"),
            )
            for (name, part, rest, _), low in zip(self.BARS, [2.06, 1.04, 0.02])
        ]

    def show(self, counts: Array) -> None:
        count = dict(zip(BOXES, counts.flat))
        for (name, part, rest, whole), drawn in zip(self.BARS, self.drawn):
            low, areas, numbers, heading, detail = drawn
            total = count[part] + count[rest]
            share, end = (count[part] / total, 1) if total else (0, 0)
            spans = {part: (0, share), rest: (share, end)}
            for (kind, (left, right)), area, number in zip(spans.items(), areas, numbers):
                area.set_xy(box(left, right, low, low + 0.28))
                number.move_to((left + right) / 2, low + 0.14)
                number.text = str(count[kind] or "")
            heading.text = f"{name} {share:.0%}" if total else f"no {name}"
            detail.text = f"{count[part]} of the {total} {whole}" if total else "nothing is flagged"


def roc_panel(axes: Axes, title: str) -> None:
    axes.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    axes.set(xlabel="false-alarm rate", ylabel="recall", title=title, aspect="equal")


def roc_dot(axes: Axes) -> Line2D:
    """A dot for the present threshold."""
    return moving(axes, "point", **style.NOW | {"zorder": 6, "markersize": 11})


def roc_point(counts: Array) -> Array:
    """The false-alarm rate and the recall, as a column."""
    return counts[:, 1:] / counts.sum(axis=1, keepdims=True)
