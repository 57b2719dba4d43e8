"""Pieces of drawing that several lessons share."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.live import Still, moving, style
from gdlib.live.labels import tag
from gdlib.live.marks import arrowheads, watch
from gdlib.live.style import Style
from gdlib.solvers.trace import Trace

BLOWN_UP = 100  # times the starting loss


def above_lowest(trace: Trace, lowest: float) -> Array:
    """How far the loss is above its bottom at each step, kept positive for a log axis."""
    return np.maximum(trace.losses - lowest, 1e-9)


def steps_to_stay(heights: Array, line: float) -> int:
    """The step from which a run stays at or below a finish line. Past its end, if it does not."""
    outside = ~(heights <= line)  # so that nan is outside too
    return int(np.flatnonzero(outside).max(initial=-1)) + 1


def by_step(values: ArrayLike) -> Array:
    """A row for each step: its number, and then its value or values."""
    values = np.asarray(values)
    return np.column_stack([np.arange(len(values)), values])


def until(rows: ArrayLike, step: float) -> Array:
    """A run's rows up to a step, or all of them if it stopped sooner.

    Between two steps, as when a figure glides, the last row is that part of the way along.
    """
    rows, whole = np.asarray(rows, dtype=float), math.ceil(step)
    so_far = rows[: whole + 1].copy()
    if step < whole < len(rows):
        so_far[-1] += (whole - step) * (so_far[-2] - so_far[-1])
    return so_far


class PathsAndCurves:
    """Runs to compare: each has a path of arrows on a map, and a curve in a second panel.

    `looks` gives each run's name and style. The lines are named "<name> path" and "<name> curve",
    and the dots at their ends "<name> now" and "<name> height". Each curve carries its run's name.
    `height` is the caption's word for what the curves show.
    """

    def __init__(
        self, on_map: Axes, beside: Axes, looks: Mapping[str, Style], height: str = "loss"
    ) -> None:
        self.paths, self.curves, self.ends, self.labels = {}, {}, {}, {}
        for k, (name, look) in enumerate(looks.items()):
            size = 8 + 3 * (len(looks) - 1 - k)  # so that each shows when the dots coincide
            dot = style.dot(look) | {"markersize": size}
            path, curve = f"{name} path", f"{name} {height}"
            self.paths[name] = arrowheads(moving(on_map, path, called=path, **look))
            self.curves[name] = moving(beside, f"{name} curve", called=curve, **look)
            self.ends[name] = [
                moving(on_map, f"{name} now", called=path, **dot),
                moving(beside, f"{name} height", called=curve, **dot),
            ]
            self.labels[name] = tag(self.curves[name], name)

    def show(
        self, name: str, path: Array, heights: Array, step: float, x: ArrayLike | None = None
    ) -> None:
        """Draw a run as far as `step`, with a height for each θ: against the step, or against `x`."""
        curve = by_step(heights) if x is None else np.column_stack([x, heights])
        lines = self.paths[name], self.curves[name]
        for line, end, points in zip(
            lines, self.ends[name], [until(path, step), until(curve, step)]
        ):
            line.set_data(*points.T)
            end.set_data(*points[-1:].T)


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> tuple[Array, Array]:
    """Many strokes as one line with gaps, which draws far faster than many lines."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    return np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()


def with_gaps(rows: Array) -> Array:
    """The rows end to end with nan between them, so that one line draws them all."""
    return np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()


def box(left: float, right: float, low: float, high: float) -> list[tuple[float, float]]:
    """The corners of a rectangle, anticlockwise."""
    return [(left, low), (right, low), (right, high), (left, high)]


def valley(axes: Axes, x: Array, y: Array, **settings: Any) -> None:
    """A loss of one parameter, with the ground shaded beneath it. `settings` go to ``axes.set``."""
    axes.plot(x, y, color=style.SLATE, linewidth=1.7)
    axes.fill_between(x, y, -y.max(), color=style.LANDSCAPE(0.55), alpha=0.55, linewidth=0)
    axes.set(xlim=(x[0], x[-1]), **settings)


def chart(
    alt: str,
    lines: Mapping[str, tuple[Any, Any, Style]],
    places: Mapping[str, tuple[str, float]] | None = None,
    **settings: Any,
) -> Still:
    """A still picture of lines, each given as (x, y, style) and carrying its name.

    `places` may give a name's `side` and `along`, as for `tag`. `settings` go to ``axes.set``.
    """

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for name, (x, y, look) in lines.items():
            (line,) = axes.plot(x, y, **look)
            tag(watch(line, name), name, *(places or {}).get(name, ()))
        axes.set(**settings)

    return Still(draw, alt, size=(7.5, 3.5))


def trouble(trace: Trace, name: str = "The run", step: float = math.inf) -> str:
    """A sentence for the caption if the run has gone wrong by this step, and otherwise nothing."""
    return troubles({name: trace}, step)


def troubles(traces: Mapping[str, Trace], step: float) -> str:
    """Like `trouble`, with one sentence for all the runs that have gone wrong in the same way."""
    groups: dict[str, list[str]] = {}
    for name, trace in traces.items():
        if fault := _fault(trace, step):
            groups.setdefault(fault, []).append(name)
    said = ""
    for fault, (*others, last) in groups.items():
        names = f"{', '.join(others)} and {last}" if others else last
        said += f"{names[0].upper()}{names[1:]} {fault}. "
    return said


def _fault(trace: Trace, step: float) -> str:
    losses = trace.losses[: math.ceil(min(step, trace.steps)) + 1]
    if losses[0] < 0:  # Poisson's can be, and the tests below compare ratios
        losses = losses - 2 * losses[0]
    start = 1.001 * losses[0]  # a rise smaller than this is too small to see
    if trace.diverged and len(losses) > trace.steps:
        return "diverged, and had to be stopped early"
    if not losses[-1] <= BLOWN_UP * start:
        return "diverged: the steps overshoot by far"
    if losses[-1] > start:
        return "got worse than at the start: the steps are too long"
    if losses.max() > 2 * start:
        return "leapt far above the starting loss: the steps are too long"
    return ""


def bell(noise: Array, sigma: float = 1) -> Array:
    """The normal density, with mean zero."""
    return np.exp(-((noise / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))


def bell_area(low: float, high: float, sigma: float = 1) -> float:
    """The area under `bell` between two values."""
    normal = NormalDist(0, sigma)
    return normal.cdf(high) - normal.cdf(low)
