"""Vectors and matrices drawn as grids of numbers, for lesson 03's figures."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from gdlib.inputs import Array
from gdlib.live import moving, style
from gdlib.live.labels import Label, tag
from gdlib.live.numbers import short_text


def factor(value: float) -> str:
    """A number to multiply by: in brackets, if it is negative."""
    return f"({short_text(value)})" if value < 0 else short_text(value)


def page(figure: Figure, title: str, xlim: tuple[float, float], ylim: tuple[float, float]) -> Axes:
    """A panel with no axes, for a diagram."""
    axes = figure.subplots()
    axes.set(xlim=xlim, ylim=ylim, title=title)
    axes.set_axis_off()
    return axes


def write(axes: Axes, x: float, y: float, text: str, size: float = 14, **look: Any) -> None:
    """Words that never change, centred on a place."""
    axes.text(x, y, text, size=size, ha="center", va="center", **look)


def blank(
    axes: Axes, name: str, x: float, y: float, side: str = "", size: float = 14, **look: Any
) -> Label:
    """A place for words that ``update`` fills in."""
    spot = moving(axes, name, linestyle="", color=style.INK)
    spot.set_data([x], [y])
    return tag(spot, "", side, size=size, **look)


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
