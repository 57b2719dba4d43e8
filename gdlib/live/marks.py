"""Lines that move, and the marks that go with a line: arrowheads, and triangles where it leaves."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

from gdlib.inputs import Array

SLACK = 1e-6  # of the panel's width, so that a point on the edge counts as inside


def moving(axes: Axes, name: str, called: Any = "", endless: Any = False, **look: Any) -> Line2D:
    """An empty line, or set of markers, for ``update`` to fill with ``set_data``.

    If the line may leave the view, give what the caption should have it `called`: a triangle then
    marks the spot. An `endless` line, such as a tangent, is marked only when none of it shows.
    """
    (line,) = axes.plot([], [], animated=True, gid=name, **look)
    return watch(line, called, endless) if called else line


def moving_area(axes: Axes, name: str, colour: Any, alpha: float = 0.3, **look: Any) -> Polygon:
    """An empty shaded area, for ``update`` to shape with ``set_xy``."""
    area = Polygon([(0, 0)], animated=True, gid=name, facecolor=(colour, alpha), **look)
    axes.add_artist(area)
    return area


def watch(line: Line2D, called: str, endless: bool = False) -> Line2D:
    """Mark where any line leaves the view, as `moving` does."""
    EdgeMarks(line, called, endless)
    return line


def arrowheads(line: Line2D) -> Line2D:
    """End each piece of the line with an arrowhead, where there is room for one.

    An unbroken path gets them on its first ten steps and its last three.
    """
    Arrowheads(line)
    return line


def still_arrow(
    axes: Axes, tip: ArrayLike, colour: str, tail: ArrayLike = (0, 0), width: float = 2.6
) -> Line2D:
    """An arrow that never moves."""
    return arrowheads(*axes.plot(*np.array([tail, tip]).T, color=colour, linewidth=width))


def in_panel(line: Line2D) -> Array:
    """A line's points, in units in which its panel is the square from (0, 0) to (1, 1)."""
    assert line.axes is not None
    corner, opposite = line.axes.bbox.get_points()
    pixels = line.get_transform().transform(line.get_xydata())
    return ((pixels - corner) / (opposite - corner)).clip(-1e150, 1e150)


def visible_parts(line: Line2D) -> tuple[Array, Array]:
    """Where each piece of the line begins and ends once cut to the panel, as `in_panel` gives them.

    A point that stands alone counts as a piece.
    """
    points = in_panel(line)
    starts, ends = points, points
    if line.get_linestyle() != "None" and len(points) > 1:
        starts, ends = points[:-1], points[1:]
    with np.errstate(all="ignore"):
        along = ends - starts
        crossings = (np.array([-SLACK, 1 + SLACK])[:, None, None] - starts) / along
        enter = np.maximum(crossings.min(axis=0).max(axis=1), 0)[:, None]
        leave = np.minimum(crossings.max(axis=0).min(axis=1), 1)[:, None]
        seen = (enter <= leave)[:, 0]
        return (starts + enter * along)[seen], (starts + leave * along)[seen]


def is_outside(points: Array) -> Array:
    """For each point from `in_panel`, is it beyond an edge? A gap in the line is not."""
    beyond = np.abs(points - 0.5) > 0.5 + SLACK / 2
    return beyond[:, 0] | beyond[:, 1]


class Companion(Artist):
    """Something drawn with a line, in its colour, from wherever the line then is."""

    width, outline = 0.75, 0.0  # of its triangles: as a share of their length, and in points

    def __init__(self, line: Line2D, zorder: float) -> None:
        super().__init__()
        assert line.axes is not None
        self.line, self.panel = line, line.axes
        self.set(animated=line.get_animated(), in_layout=False, zorder=zorder)
        self.panel.add_artist(self)

    @property
    def point(self) -> float:
        """One printer's point, in the units that are being drawn in."""
        assert self.figure is not None
        return self.figure.dpi / 72

    def fill_triangles(self, renderer: RendererBase, tips: Array, backs: Array) -> None:
        """Draw a triangle from each back to its tip."""
        if not (len(tips) and self.get_visible() and self.line.get_visible()):
            return
        sideways = (tips - backs)[:, ::-1] * [self.width / 2, -self.width / 2]
        corners = np.stack([tips, backs + sideways, backs - sideways, tips], axis=1)
        codes = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY] * len(tips)
        pen = renderer.new_gc()
        pen.set_foreground("white")
        pen.set_linewidth(self.outline)
        pen.set_snap(False)
        path, colour = Path(corners.reshape(-1, 2), codes), to_rgba(self.line.get_color())
        renderer.draw_path(pen, path, IdentityTransform(), colour)
        pen.restore()


class Arrowheads(Companion):
    """See `arrowheads`."""

    def __init__(self, line: Line2D) -> None:
        super().__init__(line, line.get_zorder())
        line.set_solid_capstyle("butt")

    def draw(self, renderer: RendererBase) -> None:
        points = in_panel(self.line)
        pixels = self.panel.transAxes.transform(points)
        thickness = self.point * self.line.get_linewidth()
        size = self.point * 4.5 + 2.6 * thickness
        along = np.diff(pixels, axis=0)
        lengths = np.hypot(*along.T)
        drawn = np.flatnonzero((lengths > 1.1 * size) & ~is_outside(points[1:]))
        if not np.isnan(points).any():  # one long path: heads all along it would be a thicket
            drawn = drawn[(drawn < 10) | (drawn >= len(along) - 3)]
        units = along[drawn] / lengths[drawn, None]
        tips = pixels[1:][drawn] + thickness * units  # far enough to cover the line's blunt end
        self.fill_triangles(renderer, tips, tips - size * units)


class EdgeMarks(Companion):
    """Triangles on the panel's edge, pointing to where a line has gone."""

    width, outline = 1.4, 1.2

    def __init__(self, line: Line2D, called: str, endless: bool) -> None:
        super().__init__(line, zorder=7)
        self.set_animated(True)  # even for a still line: the exits are found with each frame
        self.called, self.endless = called, endless
        self.exits = np.empty((0, 2))

    def find_exits(self) -> bool:
        """Note where the marks belong now. Are there any?"""
        points = in_panel(self.line)
        beyond = points[is_outside(points) & ~np.isnan(points).any(axis=1)]
        if not self.line.get_visible():
            beyond = beyond[:0]
        if len(beyond) and self.line.get_linestyle() != "None":
            starts, ends = visible_parts(self.line)
            crossings = np.stack([starts, ends], axis=1).reshape(-1, 2)
            crossings = crossings[is_outside(crossings)]
            if not len(starts):
                between = beyond[:-1] + np.linspace(0, 1, 21)[:, None, None] * np.diff(
                    beyond, axis=0
                )
                beyond = np.concatenate([beyond, *between])
                beyond = beyond[[np.hypot(*(beyond - 0.5).T).argmin()]]  # where it comes nearest
            elif self.endless:
                beyond = beyond[:0]
            elif len(crossings):
                beyond = crossings
        if len(beyond) > 1:  # one mark to each short stretch of the edge
            firsts = np.unique(np.round(20 * beyond.clip(0, 1)), axis=0, return_index=True)[1]
            beyond = beyond[np.sort(firsts)]
        self.exits = beyond
        return len(beyond) > 0

    def directions(self) -> Array:
        """For each mark, -1, 0 or 1 across and up: the way out of the panel."""
        return np.sign(self.exits - self.exits.clip(0, 1))

    def covered(self) -> Array:
        """The middle of each mark, in points from the panel's corner. Labels keep off these."""
        if not len(self.exits):
            return self.exits
        return self.exits.clip(0, 1) * self.panel.bbox.size / self.point - 5 * self.directions()

    def symbols(self) -> list[str]:
        """The marks as letters, for the caption."""
        rows = ["◣▼◢", "◄ ►", "◤▲◥"]
        return [rows[up + 1][across + 1] for across, up in self.directions().astype(int)]

    def draw(self, renderer: RendererBase) -> None:
        if not len(self.exits):
            return
        outwards = self.directions()
        outwards /= np.hypot(*outwards.T)[:, None]
        tips = self.panel.transAxes.transform(self.exits.clip(0, 1))
        self.fill_triangles(renderer, tips, tips - self.point * 11 * outwards)


class Dots(Line2D):
    """Hundreds of circles, squares or diamonds as one stroke, which draws twenty times faster."""

    def draw(self, renderer: RendererBase) -> None:
        pixels = self.get_transform().transform(self.get_xydata())
        if not (len(pixels) and self.get_visible()):
            return
        ends = np.repeat(pixels, 2, axis=0)
        # A stroke with no length at all may be left out. With square ends, it sets the slant too.
        length = {"s": (0.2, 0), "D": (0.2, 0.2)}.get(str(self.get_marker()))
        ends[1::2] += length or (0.11, 0)
        path = Path(ends, [Path.MOVETO, Path.LINETO] * len(pixels))
        path.should_simplify = False
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        pen.set_alpha(self.get_alpha() or 1)
        pen.set_linewidth(self.get_markersize())
        pen.set_capstyle("projecting" if length else "round")
        pen.set_snap(False)
        pen.set_clip_rectangle(self.get_clip_box())
        renderer.draw_path(pen, path, IdentityTransform())
        pen.restore()


def moving_dots(axes: Axes, name: str, called: Any = "", **look: Any) -> Line2D:
    """Like `moving`, for a cloud of markers. They are round, unless `marker` is "s" or "D"."""
    look["linestyle"] = ""
    dots = axes.add_line(Dots([], [], animated=True, gid=name, **look))
    return watch(dots, called) if called else dots
