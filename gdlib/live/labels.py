"""Words on the plot: beside a line or a point, inside the panel, and clear of one another."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform

from gdlib.inputs import Array
from gdlib.live import style
from gdlib.live.marks import Companion, in_panel, moving, visible_parts

SIDES = {"right": (1, 0), "above": (0, 1), "below": (0, -1), "left": (-1, 0)}
# The places that a crowded label tries, in lines. It would rather go on than back, and so keep its order.
SHIFTS = np.array(sorted(np.arange(-8, 8.5, 0.5), key=lambda lines: max(lines, -1.6 * lines)))
MARK = (6, 6)  # half the size of a ring or an edge mark, in points, less a little
HALO = 3  # points of white round each letter, so that a label can cross a line


def tag(line: Line2D, text: str, side: str = "right", along: float = 1, **look: Any) -> Label:
    """Name a line or a point where it is, in its colour. The label follows a line that moves.

    `along` is how far along the visible part it goes, from 0 to 1. `side` is "right", "left",
    "above", "below", or two of them, such as "above left". `look` may give `color`, `size`,
    `weight`, and the `gap` in points. ``update`` may change the label's `text` and `direction`.
    """
    return Label(line, text, side, along, **look)


def note(axes: Axes, x: float, y: float, text: str, side: str = "", **look: Any) -> Label:
    """Words at a fixed place, centred on it unless a `side` is given."""
    (spot,) = axes.plot([x], [y], linestyle="", color=style.INK, scalex=False, scaley=False)
    look.setdefault("weight", "normal")
    return Label(spot, text, side, 1, **look)


def blank(
    axes: Axes, name: str, x: float = np.nan, y: float = np.nan, side: str = "", **look: Any
) -> Label:
    """A place for words, in ink unless `look` gives a `color`. ``update`` sets their `text`."""
    spot = moving(axes, name, linestyle="", color=style.INK)
    spot.set_data([x], [y])
    return tag(spot, "", side, **look)


def beneath(figure: Figure, messages: Sequence[str]) -> None:
    """Words under a `Still`, which has no caption. Each message is cut to three lines."""
    width = round(11 * figure.get_figwidth())
    lines = [line for text in messages for line in textwrap.wrap(text, width, max_lines=3)]
    if lines:
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", size=11)


class Label(Companion):
    """See `tag`."""

    def __init__(
        self,
        line: Line2D,
        text: str,
        side: str,
        along: float,
        color: str | None = None,
        size: float = 11,
        weight: str = "bold",
        gap: float = 6,
        minor: bool = False,
        optional: bool = False,
    ) -> None:
        super().__init__(line, zorder=1.8 if minor else 9 + line.get_animated() + optional)
        self.text, self.along, self.size, self.weight, self.gap = text, along, size, weight, gap
        self.minor = minor  # as a contour's height is: it stays put, and others may cover it
        self.optional = optional  # it stays put, and is left out if another is in the way
        self.color = _readable(color or line.get_color())
        self.direction = np.sum([(0, 0), *(SIDES[word] for word in side.split())], axis=0)
        self.box: Array | None = None  # centre and half-size, in the panel's points

    def move_to(self, x: float, y: float) -> None:
        """Put a `blank` at another place."""
        self.line.set_data([x], [y])

    def draw(self, renderer: RendererBase) -> None:
        if self is self._peers[0]:  # it is drawn first
            self._place_peers()
        if self.box is None:
            return
        assert self.figure is not None
        x, y = self.panel.bbox.p0 + self.point * (self.box[0] - [0, 0.34 * self.size])
        if hasattr(renderer, "writer"):  # SVG: matplotlib's own text would take most of a frame
            look = (
                f"font:{self.weight} {self.size}px {style.FONT};text-anchor:middle;"
                f"fill:{self.color};stroke:#fff;stroke-width:{HALO};paint-order:stroke"
            )
            height = self.figure.bbox.height
            renderer.writer.element(
                "text", self.text, x=f"{x:.1f}", y=f"{height - y:.1f}", style=look
            )
        else:
            words = Text(x, y, self.text, ha="center", size=self.size, weight=self.weight)
            words.set(color=self.color, figure=self.figure, transform=IdentityTransform())
            words.set_path_effects([withStroke(linewidth=HALO, foreground="white")])
            words.draw(renderer)

    @cached_property
    def _rivals(self) -> list[Label]:
        labels = [artist for artist in self.panel.artists if isinstance(artist, Label)]
        return [self] if self.minor else [label for label in labels if not label.minor]

    @cached_property
    def _peers(self) -> list[Label]:
        return [label for label in self._rivals if label.zorder == self.zorder]

    @cached_property
    def _marks(self) -> list[Any]:
        """The rings and edge marks to keep off. A still label cannot dodge a moving one."""
        marks = [each for each in self.panel.get_children() if hasattr(each, "covered")]
        return [
            mark for mark in marks if not self.minor and self.get_animated() >= mark.get_animated()
        ]

    def _spot(self) -> Array | None:
        """The point of the line that is named, as a share of the panel."""
        starts, ends = visible_parts(self.line)
        if not len(starts):
            points = in_panel(self.line)
            points = points[~np.isnan(points).any(axis=1)]
            return points[-1].clip(0, 1) if len(points) else None
        piece = min(int(self.along * len(starts)), len(starts) - 1)
        return starts[piece] + (self.along * len(starts) - piece) * (ends[piece] - starts[piece])

    def _wanted(self) -> Array | None:
        """The box that the label would have alone, and one round its point. None if it does not show."""
        spot = (
            self._spot() if self.text and self.get_visible() and self.line.get_visible() else None
        )
        if spot is None:
            return None
        panel = np.divide(self.panel.bbox.size, self.point)
        half = np.array([_width(self.text, self.size, self.weight) + 4, self.size + 2]) / 2
        spot, direction = spot * panel, self.direction
        centre = spot + direction * (half + self.gap)
        if direction[0] and not half[0] <= centre[0] <= panel[0] - half[0]:  # no room at that side
            centre[1] = spot[1] + (direction[1] or 1) * (half[1] + self.gap)
        if not half[1] <= centre[1] <= panel[1] - half[1]:  # nor above, or below
            centre[1] = 2 * spot[1] - centre[1]
        return np.array([[centre, half], [spot, np.minimum(self.gap, MARK)]])

    def _place_peers(self) -> None:
        """Place the labels of this layer one after another, so that they keep their lines' order."""
        taken = [
            each.box for each in self._rivals if each.zorder < self.zorder and each.box is not None
        ]
        taken += [np.array([at, MARK]) for mark in self._marks for at in mark.covered()]
        panel, wanted = np.divide(self.panel.bbox.size, self.point), {}
        for label in self._peers:
            label.box = None
            if (boxes := label._wanted()) is not None:
                wanted[label] = boxes
        heights = {label: box[0, 1] for label, (box, _) in wanted.items()}
        way = 1 if max(heights.values(), default=0) < panel[1] / 3 else -1  # up, if all are low
        shifts = np.zeros(1) if self.optional else way * SHIFTS
        for label in heights if self.optional else sorted(heights, key=lambda k: way * heights[k]):
            box, point = wanted[label]
            kept_clear = [*taken, point] if label.direction.any() else taken
            box, is_free = _first_free(box, shifts, kept_clear, panel)
            label.box = box if is_free or not self.optional else None
            taken += [] if label.box is None else [label.box]


def _first_free(
    wanted: Array, shifts: Array, taken: list[Array], panel: Array
) -> tuple[Array, bool]:
    """The first shifted box that is clear of those taken, kept inside the panel. Was there one?"""
    centre, half = wanted
    places = np.minimum(np.maximum(centre + np.outer(shifts, [0, 2 * half[1]]), half), panel - half)
    for place in places:
        if not any((np.abs(place - box[0]) < half + box[1] - 0.1).all() for box in taken):
            return np.array([place, half]), True
    return np.array([places[0], half]), False


@lru_cache(maxsize=4096)
def _letter_width(letter: str, weight: str) -> float:
    font = FontProperties(size=1, weight=weight)
    with_it, without = (
        text_to_path.get_text_width_height_descent(f"|{middle}|", font, False)[0]
        for middle in (letter, "")
    )
    return with_it - without


def _width(text: str, size: float, weight: str) -> float:
    return size * sum(_letter_width(letter, weight) for letter in text)


def _readable(colour: Any) -> str:
    """The colour, darkened if it is too pale for text on white."""
    rgb = np.array(to_rgb(colour))
    return to_hex(tuple(rgb * min(1, 0.45 / max(rgb @ [0.3, 0.59, 0.11], 0.01))))
