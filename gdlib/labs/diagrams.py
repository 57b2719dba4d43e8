"""Diagrams that a lesson shares with the appendix: matrices, the chain rule, a walk up a bowl."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from gdlib.inputs import Array
from gdlib.live import draggable, moving, style
from gdlib.live.drawing import segments
from gdlib.live.labels import blank, tag
from gdlib.live.maps import ovals
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import short_text, vector_text


def page(figure: Figure, title: str, xlim: tuple[float, float], ylim: tuple[float, float]) -> Axes:
    """A panel with no axes, for a diagram."""
    axes = figure.subplots()
    axes.set(xlim=xlim, ylim=ylim, title=title)
    axes.set_axis_off()
    return axes


def write(axes: Axes, x: float, y: float, text: str, size: float = 14, **look: Any) -> None:
    """Words that never change, centred on a place."""
    axes.text(x, y, text, size=size, ha="center", va="center", **look)


@dataclass
class Grid:
    """A matrix, or a vector drawn as a column. Its cells are 1 by 1, and its middle is at y = 0."""

    values: Array
    left: float

    @property
    def table(self) -> Array:
        return self.values.reshape(len(self.values), -1)

    def centre(self, row: float, column: float = 0) -> tuple[float, float]:
        return self.left + column + 0.5, (len(self.values) - 1) / 2 - row

    def outline(self, rows: range, columns: range) -> Array:
        """The corners of a block of cells."""
        left, top = self.centre(rows.start - 0.5, columns.start - 0.5)
        right, bottom = left + len(columns), top - len(rows)
        return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])

    def draw(self, axes: Axes, name: str, colours: Any = "white", numbers: bool = True) -> None:
        """Draw the cells, with the name above and the shape below. `colours` is broadcast."""
        tints = np.broadcast_to(colours, self.table.shape)
        for (row, column), value in np.ndenumerate(self.table):
            x, y = self.centre(row, column)
            tint = (str(tints[row, column]), 0.2)
            axes.add_artist(
                Rectangle((x - 0.5, y - 0.5), 1, 1, facecolor=tint, edgecolor=style.GREY)
            )
            write(axes, x, y, short_text(value) if numbers else "")
        rows, columns = self.table.shape
        write(axes, *self.centre(-0.9, (columns - 1) / 2), name, 13, weight="bold")
        shape = f"shape {self.values.shape}"
        write(axes, *self.centre(rows - 0.15, (columns - 1) / 2), shape, 11, color=style.SLATE)


class Stages:
    """A nudge and the two changes that follow from it, as arrows that are measured in nudges.

    `rows` gives each quantity's letter, which also names its arrow, and its label on the axis.
    """

    COLOURS = (style.GREEN, style.BLUE, style.RED)

    def __init__(self, axes: Axes, rows: Mapping[str, str], longest: float) -> None:
        axes.set(xlim=(-0.006 * longest, 1.05 * longest), ylim=(2.6, -0.4))
        axes.set(xlabel="size of the change, counted in nudges")
        axes.set_title("Each stage multiplies the change that it is given")
        axes.set_yticks(range(3), [*rows.values()])
        axes.locator_params("x", integer=True)
        axes.tick_params("y", length=0)
        axes.spines["left"].set_visible(False)
        self.fans, self.copies, self.multipliers = [], [], []
        for k, colour in enumerate(self.COLOURS[1:]):
            self.fans.append(moving_area(axes, f"fan {k}", colour, 0.13))
            self.copies.append(moving(axes, f"copies {k}", color=colour, linewidth=0.9))
            self.multipliers.append(blank(axes, f"stage {k}", side="right", size=13, gap=14))
        self.arrows = [
            arrowheads(moving(axes, letter, color=colour, linewidth=3.5))
            for letter, colour in zip(rows, self.COLOURS)
        ]
        sides = ["above right", "above right", "below"]
        self.moves = [tag(arrow, "", side, gap=9) for arrow, side in zip(self.arrows, sides)]

    def show(self, before: Array, after: Array) -> str:
        """Draw these changes, and return the product of the multipliers, such as "3 × 4 = 12"."""
        lengths = (after - before) / (after[0] - before[0])
        for k, (arrow, words) in enumerate(zip(self.arrows, self.moves)):
            arrow.set_data([0, lengths[k]], [k, k])
            move = f"{arrow.get_gid()} goes from {before[k]:g} to {short_text(after[k], 6)}"
            words.text = f"{move}, which is {short_text(lengths[k], 3)} nudge{'s' if k else ''}"
        for k, (short, long) in enumerate(zip(lengths, lengths[1:])):
            self.fans[k].set_xy([(0, k), (short, k), (long, k + 1), (0, k + 1)])
            # Copies of the arrow above lie end to end on the one below, where they can be counted.
            ends = short * np.arange(long / short + 1e-6)
            self.copies[k].set_data(*segments(ends * short / long, k, ends, k + 1))
            self.multipliers[k].move_to((short + long) / 2, k + 0.38)
            self.multipliers[k].text = f"× {short_text(long / short, 3)}"
        first, second = (short_text(rate, 3) for rate in lengths[1:] / lengths[:-1])
        return f"{first} × {second} = {short_text(lengths[2], 3)}"


class Walk:
    """A walk from the bottom of a bowl to a ring, and the gradient where it ends.

    The ring moves the controls `x` and `y`. The gradient is drawn at `scale` times its length.
    """

    def __init__(self, axes: Axes, hessian: Array, x: str, y: str, scale: float = 1) -> None:
        self.hessian, self.scale = hessian, scale
        self.oval = moving(axes, "oval", color=style.SLATE, linewidth=1.3)
        self.walk = moving(axes, "walk", **style.MODEL | {"linewidth": 3.4})
        self.gradient = arrowheads(moving(axes, "gradient", **style.GRADIENT))
        self.words = tag(self.gradient, "", gap=5)
        draggable(axes, x=x, y=y, side="below right")

    def show(self, end: Array) -> str:
        """Draw the walk to this point, and say how the gradient lies."""
        gradient = self.hessian @ end
        self.oval.set_data(*ovals(self.hessian, [end @ gradient / 2])[0].T)
        self.walk.set_data(*np.outer(end, [0, 1]))
        self.gradient.set_data(*np.transpose([end, end + self.scale * gradient]))
        self.words.text = f"gradient {vector_text(gradient)}" if end.any() else ""
        self.words.direction = np.where(gradient < 0, -1, 1)
        if not end.any():
            return "At the bottom, the gradient is zero. Move the ring away from it."
        said = f"At {vector_text(end)}, the gradient is {vector_text(gradient)}."
        stretch = end @ gradient / (end @ end)
        if np.allclose(gradient, stretch * end):
            return f"{said} That is {short_text(stretch)} times {vector_text(end)}, so it lines up."
        return f"{said} It points off to one side."
