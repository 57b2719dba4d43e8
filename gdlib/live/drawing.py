"""Pieces of drawing that several lessons share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.live import Still, moving, style
from gdlib.live.style import Style
from gdlib.losses import Loss
from gdlib.solvers.objective import losses_along
from gdlib.solvers.trace import Trace

Span = tuple[float, float]


def above_lowest(loss: Loss, path: Array, lowest: float) -> Array:
    """How far the loss is above its bottom along a path, kept positive for a log axis."""
    return np.maximum(losses_along(loss, path) - lowest, 1e-9)


def surface(loss: Loss, across: Span, up: Span, points: int) -> tuple[Array, Array, Array]:
    """A grid over two parameters, and the loss on it."""
    first, second = np.meshgrid(np.linspace(*across, points), np.linspace(*up, points))
    heights = losses_along(loss, np.column_stack([first.ravel(), second.ravel()]))
    return first, second, heights.reshape(first.shape)


def contour_map(
    axes: Axes,
    loss: Loss,
    across: Span,
    up: Span,
    best: ArrayLike | None = None,
    points: int = 200,
    **labels: Any,
) -> None:
    """Contours of a loss with two parameters: θ₀ runs across, θ₁ runs up. A star marks `best`."""
    first, second, heights = surface(loss, across, up, points)
    levels = heights.min() + np.ptp(heights) * np.linspace(0.09, 1, 12) ** 3
    axes.contour(first, second, heights, levels, colors=style.PALE, linewidths=1)
    axes.set(xlim=across, ylim=up, **labels)
    if best is not None:
        axes.plot(*np.asarray(best), label="best", **style.BEST)


class PathsAndCurves:
    """Runs to compare: each has a path in the left panel, and a curve in the right one.

    `looks` gives each run's name and style, and `path_look` changes the style of the paths alone.
    In `label`, {} stands for the name. The lines are named "<name> path" and "<name> curve".
    """

    def __init__(
        self,
        left: Axes,
        right: Axes,
        looks: Mapping[str, Style],
        label: str = "{}",
        path_look: Style | None = None,
    ) -> None:
        self.paths, self.curves = {}, {}
        for name, look in looks.items():
            on_map = look | (path_look or {})
            self.paths[name] = moving(left, f"{name} path", label=label.format(name), **on_map)
            self.curves[name] = moving(right, f"{name} curve", **look)

    def show(self, name: str, path: Array, heights: Array, x: ArrayLike | None = None) -> None:
        """Draw a run's path, and a height for each θ of it: against the step, or against `x`."""
        self.paths[name].set_data(*path.T)
        self.curves[name].set_data(np.arange(len(path)) if x is None else x, heights)


def segments(x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> tuple[Array, Array]:
    """Many strokes as one line with gaps, which draws far faster than many lines."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    return np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()


def legend(figure: Figure, columns: int = 4) -> None:
    """One legend above all panels, where nothing that moves can cover it."""
    named = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels())
    }
    key = figure.legend(named.values(), named.keys(), loc="outside upper center", ncols=columns)
    for sample in key.findobj():
        sample.set_animated(False)


def chart(alt: str, lines: Mapping[str, tuple[Any, Any, Style]], **axes: Any) -> Still:
    """A still picture of named lines, each given as (x, y, style), on one pair of axes."""

    def draw(figure: Figure) -> None:
        panel = figure.subplots()
        for label, (x, y, look) in lines.items():
            panel.plot(x, y, label=label, **look)
        panel.set(**axes)
        legend(figure, columns=3)

    return Still(draw, alt, size=(7.5, 3.5))


def trouble(trace: Trace, name: str = "The run") -> str:
    """A sentence for the caption if the run went wrong, and otherwise nothing."""
    if trace.diverged:
        return f"{name} diverged by step {trace.steps}: its steps overshoot more and more. "
    if trace.ends[1] > trace.ends[0]:
        return f"{name} ended worse than it began: its steps are too long. "
    return ""


def bell(noise: Array, sigma: float = 1) -> Array:
    """The normal density, with mean zero."""
    return np.exp(-((noise / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))


def ovals(hessian: Array, heights: ArrayLike) -> tuple[Array, Array]:
    """Contours of ½eᵀHe as one line with gaps, for a bowl whose shape moves with a slider."""
    curvatures, axes = np.linalg.eigh(hessian)
    turn = np.append(np.linspace(0, 2 * np.pi, 73), np.nan)
    unit = axes @ (np.array([np.cos(turn), np.sin(turn)]) / np.sqrt(curvatures)[:, None])
    radii = np.sqrt(2 * np.asarray(heights))
    return np.outer(radii, unit[0]).ravel(), np.outer(radii, unit[1]).ravel()
