"""Lesson 06: the sigmoid, by way of odds and log-odds."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.labels import note, tag
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import fixed_text, short_text
from gdlib.losses import sigmoid


def step_and_sigmoid() -> Still:
    """The step function beside the sigmoid."""
    z = np.linspace(-6, 6, 241)

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        left.set(title="The step: all or nothing", ylabel="output", yticks=[0, 0.5, 1])
        right.set(title="What we want: a smooth step")
        for axes in (left, right):
            axes.set(xlabel="score z", xlim=(-6, 6), ylim=(-0.08, 1.12))
        (step,) = left.plot([-6, 0, np.nan, 0, 6], [0, 0, np.nan, 1, 1], **style.MODEL)
        tag(step, "flat", "above", 0.25)
        tag(step, "flat", "below", 0.75)
        tag(left.plot([0, 0], [0, 1], **style.GUIDE)[0], "a jump", "right", 0.5)
        (curve,) = right.plot(z, sigmoid(z), **style.MODEL)
        tag(curve, "always rising", "right", 0.5, gap=12)
        tag(curve, "stays above 0", "above", 0.16, gap=16)
        tag(curve, "stays below 1", "below", 0.85, gap=10)

    alt = "The step function jumps from 0 to 1. An S-shaped curve rises smoothly from 0 to 1."
    return Still(draw, alt, size=(9, 2.8))


def _three_values(p: float) -> Array:
    """A probability, its odds and its log-odds."""
    return np.array([p, p / (1 - p), np.log(p / (1 - p))])


def three_number_lines() -> Live:
    """One chance as a probability, as odds and as log-odds."""
    edge, rows = 5.2, np.array([2, 1, 0])
    # Each line has its own ruler, placed so that even chances stand in one column.
    even, unit = _three_values(0.5), np.array([3, 0.5, 1])
    lines = [
        ("probability p", (0, 1), [0, 0.25, 0.5, 0.75, 1]),
        ("odds p / (1 − p)", (0, 11.2), range(11)),
        ("log-odds", (-5.1, 5.1), range(-4, 5)),
    ]

    def places(p: float) -> Array:
        return unit * (_three_values(p) - even)

    def threads(p: float) -> tuple[Array, Array]:
        """From each line to the next. A thread starts below the ticks, so that they can be read."""
        top, middle, bottom = places(p).clip(-edge, edge)
        return np.array([top, middle, np.nan, middle, bottom]), np.array([1.73, 1, np.nan, 0.73, 0])

    def ring_on(k: int) -> Callable[[float], tuple[float, float]]:
        return lambda p: (min(places(p)[k], edge - 0.2), rows[k])  # so that the whole ring shows

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(title="One chance, written three ways", xlim=(-edge, edge), ylim=(-0.35, 2.4))
        axes.set_axis_off()
        for p in np.linspace(0.1, 0.9, 9):
            axes.plot(*threads(p), color=style.PALE, linewidth=1, zorder=1)
        for k, (name, ends, ticks) in enumerate(lines):
            start, end = unit[k] * (np.array(ends) - even[k])
            heads = ["-", "-|>", "<|-|>"][k]
            look = {"arrowstyle": heads, "color": style.INK, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", (end, rows[k]), (start, rows[k]), arrowprops=look)
            note(
                axes, -edge, rows[k] + 0.17 * (k == 2), name, "right", weight="bold", size=12, gap=0
            )
            for tick in ticks:
                x = unit[k] * (tick - even[k])
                axes.plot(x, rows[k], "|", color=style.INK, markersize=9)
                note(axes, x, rows[k], short_text(tick), "below", gap=10, minor=True)
            draggable(axes, x="p", at=ring_on(k), says="")
        thread = moving(axes, "thread", color=style.SKY, linewidth=3, alpha=0.6, zorder=1)
        dot = style.NOW | {"color": style.BLUE}
        dots = [moving(axes, name, f"the {name}", **dot) for name in ("p", "odds", "log-odds")]
        readings = [tag(dot, "", "above right", gap=8, size=12) for dot in dots]

        def update(p: float) -> str:
            values, x = _three_values(p), places(p)
            thread.set_data(*threads(p))
            for k, (dot, reading) in enumerate(zip(dots, readings)):
                dot.set_data([x[k]], [rows[k]])
                reading.text = fixed_text(values[k])
                reading.direction = np.array([-1 if k and x[k - 1] > x[k] else 1, 1])
                reading.gap = 20 if x[k] > edge - 1 and k == 1 else 8  # over the arriving thread
            return (
                f"A probability of {p:.2f} gives odds of {p:.2f} / {1 - p:.2f} = {values[1]:.2f}. "
                f"The log-odds are ln({p:.2f} / {1 - p:.2f}) = {fixed_text(values[2])}."
            )

        return update

    alt = (
        "Three number lines joined by threads: probability from 0 to 1, odds from 0 upwards, and "
        "log-odds without end both ways. A probability of 0.5 is odds of 1, and log-odds of 0."
    )
    return Live(draw, alt, p=slider("probability p", 0.01, 0.99, 0.5, 0.01))


def there_and_back() -> Still:
    """The logit, and the same curve with its axes swapped."""
    z, p = np.linspace(-5, 5, 201), 0.8
    score = math.log(p / (1 - p))

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set(title="The logit: from p to the score", xlim=(0, 1), ylim=(-5, 5))
        left.set(xlabel="probability p", ylabel="score z")
        right.set(title="The way back: from the score to p", xlim=(-5, 5), ylim=(0, 1))
        right.set(xlabel="score z", ylabel="probability p")
        left.plot(sigmoid(z), z, **style.MODEL)
        right.plot(z, sigmoid(z), **style.MODEL)
        for axes, x, y in [(left, p, score), (right, score, p)]:
            route = [x, x, axes.get_xlim()[0]], [axes.get_ylim()[0], y, y]
            (trip,) = axes.plot(*route, color=style.RED, linewidth=1.6)
            tag(arrowheads(trip), f"in: {short_text(x)}", "left", along=0.05)
            tag(trip, f"out: {short_text(y)}", "above", along=0.88)

    alt = (
        "The logit takes a probability of 0.8 to 1.39. With its axes swapped, it takes 1.39 to 0.8."
    )
    return Still(draw, alt, size=(9, 3.4))
