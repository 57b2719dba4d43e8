"""What the figures of lesson 13 share: anyone's names and numbers, made to fit a panel."""

from __future__ import annotations

from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from gdlib.fitting.prepared import Prepared
from gdlib.inputs import Array
from gdlib.live import style
from gdlib.live.numbers import power_text, short_text
from gdlib.text import label

MOST_DOTS = 600
CLASS_COLOURS = [look["color"] for look in (style.LABEL_0, style.LABEL_1, style.LABEL_2)]
DOT: style.Style = {"linestyle": "", "marker": "o", "markersize": 4.5, "markeredgewidth": 0}
TRAINING, HELD_OUT = style.GREY, style.RED
SYMPTOM, CURE = "the symptom", "the cure"
CLINIC_SIZE = (9, 3.5)


def shortened(name: object, room: int) -> str:
    """A name on one line, without its middle if it is too long. A Chinese letter counts double."""
    text = "".join(filter(str.isprintable, " ".join(label(name).split())))
    ends = np.cumsum([0, *(2 if east_asian_width(letter) in "WF" else 1 for letter in text)])
    if ends[-1] <= room:
        return text
    head, tail = np.searchsorted(ends, [room // 2 - 1, ends[-1] - room // 2 + 1])
    return f"{text[:head]}…{text[tail:]}"


def quoted(name: object, room: int) -> str:
    """A shortened name for a sentence, where a label such as 1 or "no" would otherwise be misread."""
    return f"“{shortened(name, room)}”"


def number_text(value: float, digits: int = 3) -> str:
    """A number of any size, to at least so many digits. A year such as 1995 gets no comma."""
    if not np.isfinite(value):
        return "too large to write"
    if value and not 1e-5 <= abs(value) < 1e10:
        return power_text(value, min(digits, 4)).replace("-", "−")
    decimals = digits - 1 - int(np.floor(np.log10(abs(value) or 1)))
    text = short_text(value, max(decimals, 0))
    return text.replace(",", "") if abs(value) < 10_000 else text


def share_text(share: float) -> str:
    """A percentage, which is never rounded to all or to nothing."""
    decimals = 0
    while 0 < share < 1 and round(100 * share, decimals) in (0, 100):
        decimals += 1
    return f"{share:.{decimals}%}"


def tick_text(value: float) -> str:
    return number_text(value, 9)


def plain_ticks(axis: Axis, most: int = 5) -> None:
    """A few ticks, each written in full, with no multiplier in the corner to overlook."""
    axis.get_major_locator().set_params(nbins=most)  # type: ignore[call-arg]
    axis.set_major_formatter(lambda value, _: tick_text(value))


def padded(values: Array, share: float = 0.05) -> tuple[float, float]:
    """Limits that leave some room on each side of the values."""
    room = share * (np.ptp(values) or abs(values[0]) or 1)
    return values.min() - room, values.max() + room


def rows_to_draw(y: Array, classes: int, most: int = MOST_DOTS) -> Array:
    """Few enough rows to draw, at random, but with some of every class or with y's extremes."""
    order = np.random.default_rng(0).permutation(len(y))
    shuffled = y[order]
    each = max(3, 40 // max(classes, 1))
    always = [order[shuffled == k][:each] for k in range(classes)] or [[y.argmin(), y.argmax()]]
    return np.unique(np.concatenate([order[:most], *always]))


def shaken(places: Array, seed: int, reach: float = 0.3) -> Array:
    """Whole numbers, each moved a little at random, so that equal ones do not hide one another."""
    return places + np.random.default_rng(seed).uniform(-reach, reach, len(places))


def target_up_the_side(axes: Axes, data: Prepared, y: Array) -> None:
    """Give a panel the target as its vertical axis: a band for each class, or a scale."""
    axes.set_ylabel(shortened(data.target, 28))
    if data.classes:
        names = [shortened(name, 18) for name in data.classes]
        axes.set_yticks(range(len(names)), names, size=11.5 if len(names) <= 12 else 9.5)
        axes.set_ylim(-0.55, len(names) - 0.45)
    else:
        axes.set_ylim(padded(y))
        plain_ticks(axes.yaxis)


def size_for(data: Prepared, height: float) -> tuple[float, float]:
    """A figure's size in inches: this tall, or taller if there are many classes to name."""
    return 9, max(height, 1.3 + 0.21 * len(data.classes))


def bare_bars(axes: Axes, **settings: Any) -> None:
    """A panel for bars that carry their own numbers, and so need no scale."""
    axes.set(xticks=[], **settings)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.tick_params("y", length=0)
