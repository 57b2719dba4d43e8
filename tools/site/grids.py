"""Which settings of a figure to record, when there are too many to record them all.

A *grid* lists some notches of each control, and stands for every combination of them. The first grid
moves all the controls, coarsely. Each further one moves one slider, or the two of a ring, more finely,
and leaves the others where they open. So the first thing that a reader tries is also the smoothest.
"""

import math
from dataclasses import dataclass
from typing import Any

from gdlib.live.controls import stops, value_at
from tools.site.lesson import LessonError

Grid = list[list[int]]
SMOOTH = 16  # notches; a control with this many in the first grid needs no finer one
FINER = 0.4  # a slider's finer grid, as a share of the first. A ring's is twice that
PLAYED = 2.5  # times as many notches for a played slider, since Play shows them all in turn


@dataclass
class Axis:
    """One control's notches, in the order in which a growing grid takes them."""

    order: list[int]  # the opening notch comes first
    needed: int  # how many of them every recording has
    is_played: bool


def readouts(control: Any) -> list[str]:
    """What the control shows at each notch in a notebook."""
    if control.has_trait("index"):
        return list(control._options_labels)
    values = [value_at(control, stop) for stop in stops(control)]
    if control.readout_format == ".3r":  # three significant digits, a form that Python lacks
        rounded = [float(f"{value:.3g}") for value in values]
        return [f"{x:.{max(2 - math.floor(math.log10(x)), 0)}f}" for x in rounded]
    return [format(value + 0, control.readout_format).replace("-", "−") for value in values]


def notch_of(control: Any, value: Any) -> int:
    """The notch that a reader would choose for a value in the text."""
    values = [value_at(control, stop) for stop in stops(control)]
    for known in (values, readouts(control)):
        if value in known:
            return known.index(value)
    if not (control.has_trait("index") or isinstance(value, str)):
        notch = min(range(len(values)), key=lambda k: abs(values[k] - value))
        if math.isclose(values[notch], value, rel_tol=0.06, abs_tol=1e-9):
            return notch
    raise LessonError(f"{control.description!r} cannot be {value!r}. It has {readouts(control)}.")


def axis(name: str, control: Any, named: list[Any]) -> Axis:
    """The opening value, the named ones and the ends, and then the middle of each widest gap."""
    labels = readouts(control)
    first = [notch_of(control, value) for value in [control.value, *named]]
    order = list(dict.fromkeys([*first, 0, len(labels) - 1]))
    needed = len(labels) if len(labels) <= 3 else len(order)
    power = 0.6 if name == "step" else 1  # a descent moves furthest in its first steps
    while len(order) < len(labels):
        taken = sorted(order)
        gaps = [(low, high) for low, high in zip(taken, taken[1:]) if high - low > 1]
        low, high = max(gaps, key=lambda gap: gap[1] ** power - gap[0] ** power)
        middle, margin = (low + high) / 2, max((high - low) // 3, 1)
        inside = range(low + margin, high - margin + 1)
        order.append(min(inside, key=lambda k: (_digits(labels[k]), abs(k - middle))))
    return Axis(order, needed, hasattr(control, "film"))


def _digits(readout: str) -> int:
    """Fewer for a rounder number."""
    return len(readout.replace(".", "").strip("−0"))


def grids(axes: list[Axis], rings: list[list[int]], budget: int) -> list[Grid]:
    """The grids, of which the first has up to `budget` frames. `rings` lists each ring's controls."""
    every = range(len(axes))
    played = [c for c in every if axes[c].is_played]
    first = _grown(axes, [each.needed for each in axes], [*every], budget)
    pairs = [ring for ring in rings if len(ring) == 2]
    sliders = [[c] for c in every if not any(c in pair for pair in pairs)]
    counts = [first]
    for moved in pairs + sliders:
        if any(first[c] < min(SMOOTH, len(axes[c].order)) for c in moved):
            free = sorted({*moved, *played})
            start = [first[c] if c in free else 1 for c in every]
            counts.append(_grown(axes, start, free, int(FINER * budget * len(moved))))
    found = [[sorted(each.order[:n]) for each, n in zip(axes, count)] for count in counts]
    return without_repeats(found)


def without_repeats(found: list[Grid]) -> list[Grid]:
    """The grids that are not just part of an earlier one."""

    def holds(outer: Grid, inner: Grid) -> bool:
        return all(set(some) <= set(more) for more, some in zip(outer, inner))

    return [grid for k, grid in enumerate(found) if not any(holds(x, grid) for x in found[:k])]


def _grown(axes: list[Axis], counts: list[int], free: list[int], budget: int) -> list[int]:
    """Give a notch at a time to the coarsest of the `free` controls, while the budget lasts."""
    counts = list(counts)
    while able := [
        c
        for c in free
        if counts[c] < len(axes[c].order)
        and math.prod(counts) // counts[c] * (counts[c] + 1) <= budget
    ]:
        counts[min(able, key=lambda c: counts[c] / (PLAYED if axes[c].is_played else 1))] += 1
    return counts
