"""A loss of two parameters as a solid surface."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.artist import Artist, allow_rasterization
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from mpl_toolkits.mplot3d import proj3d
from numpy.typing import ArrayLike
from scipy.ndimage import map_coordinates

from gdlib.inputs import Array
from gdlib.live import style
from gdlib.live.maps import Span, height_text, round_levels, surface
from gdlib.losses import Loss

POINTS = 61  # along each side of the grid
LIGHT = np.array([-0.3, -0.3, 0.9])  # the direction that it comes from


def solid_surface(
    figure: Figure,
    place: Any,
    loss: Loss,
    across: Span,
    up: Span,
    levels: ArrayLike | None = None,
    **settings: Any,
) -> Any:
    """A 3D panel at a grid `place`, with the loss as a solid in the map's colours.

    Lines added to it later are drawn in front. `settings` go to ``axes.set``. Turn it with
    ``view_init``, and make room for its labels with ``set_box_aspect(..., zoom=...)``.
    """
    axes: Any = figure.add_subplot(place, projection="3d", computed_zorder=False)
    first, second, heights = surface(loss, across, up, POINTS)
    levels = round_levels(heights) if levels is None else np.asarray(levels)
    grid = np.stack([first, second, heights], axis=-1)
    axes.add_artist(Skin(grid, levels))

    flat = Figure().subplots().contour(first, second, heights, levels)
    contours = [gap := np.full((1, 3), np.nan)]
    for pieces, level in zip(flat.allsegs, levels):
        for piece in pieces:
            contours += [np.insert(piece, 2, level, axis=1), gap]
    rim = [grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]]
    axes.add_artist(OnSkin(grid, np.concatenate(contours), gid="contours", lw=0.6, alpha=0.6))
    axes.add_artist(OnSkin(grid, np.concatenate(rim), gid="rim", lw=1.1))

    for axis in (axes.xaxis, axes.yaxis, axes.zaxis):
        axis.set_pane_color("#F3F3F3")
        axis.pane.set_edgecolor(style.PALE)
        axis.line.set_color(style.GREY)
        axis.labelpad = 0
    axes.zaxis.set_major_formatter(lambda height, _: height_text(height))
    axes.locator_params(nbins=4, steps=[1, 2, 2.5, 5, 10], prune="both")  # none at a corner
    axes.tick_params(pad=-2, labelsize=10)
    axes.tick_params("z", pad=3)
    axes.zaxis.labelpad = 6
    axes.set_facecolor("none")  # or it would cover a neighbour's labels
    axes.grid(False)
    axes.set_box_aspect((1, 1, 0.7), zoom=0.88)
    axes.set(**{"xlim": across, "ylim": up, "zlim": (0, heights.max())} | settings)
    return axes


def _project(points: Array, axes: Any) -> Array:
    """Across the page, up it and into it, for each point."""
    return np.column_stack(proj3d.proj_transform(*points.T, axes.M))


class Skin(Artist):
    """The surface, as smoothly shaded triangles painted from the back to the front."""

    def __init__(self, grid: Array, levels: Array) -> None:
        super().__init__()
        self.set(zorder=1, rasterized=True, in_layout=False)
        self.points, heights = grid.reshape(-1, 3), grid[..., 2]
        cells = np.arange(heights.size).reshape(heights.shape)[:-1, :-1].reshape(-1, 1)
        self.triangles: Array = np.add(cells, [0, POINTS, 1, 1, POINTS, POINTS + 1]).reshape(-1, 3)
        marks = np.unique([heights.min(), *levels, heights.max()])
        colours = style.SOLID(np.interp(heights, marks, np.linspace(0, 1, len(marks))))
        rise_up, rise_across = np.gradient(heights / np.ptp(heights), 1 / POINTS)
        normals = np.stack([-rise_across, -rise_up, np.ones_like(heights)], axis=-1)
        lit = normals @ LIGHT / np.linalg.norm(normals, axis=-1)
        colours[..., :3] *= 0.86 + 0.14 * lit[..., None]
        self.colours = colours.reshape(-1, 4)

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        assert self.axes is not None
        seen = _project(self.points, self.axes)
        triangles = self.triangles[np.argsort(-seen[self.triangles, 2].sum(axis=1))]
        corners, colours = seen[triangles, :2], self.colours[triangles]
        is_underside = np.linalg.det(corners[:, 1:] - corners[:, :1]) > 0
        colours[is_underside, :, :3] *= 0.8
        pen = renderer.new_gc()
        renderer.draw_gouraud_triangles(pen, corners, colours, self.axes.transData.get_affine())
        pen.restore()


class OnSkin(Line2D):
    """A line on the surface, without the parts that the surface hides."""

    def __init__(self, grid: Array, points: Array, **look: Any) -> None:
        super().__init__([], [], color=style.SLATE, zorder=1.5, **look)
        self.set(in_layout=False, clip_on=False)
        self.grid, self.points = grid, points

    def draw(self, renderer: RendererBase) -> None:
        axes: Any = self.axes
        seen = _project(self.points, axes)
        nearer = np.column_stack(proj3d.inv_transform(*(seen - [0, 0, 1e-3]).T, axes.invM))
        seen[is_hidden(self.grid, self.points, nearer - self.points)] = np.nan
        self.set_data(*seen[:, :2].T)
        super().draw(renderer)


def is_hidden(grid: Array, points: Array, to_eye: Array) -> Array:
    """For each point on the surface, does its line of sight pass through the surface again?"""
    heights, corner = grid[..., 2], grid[0, 0]
    cell = (grid[1, 1] - corner)[:2]
    strides = to_eye / np.abs(to_eye[:, :2] / cell).max(axis=1, keepdims=True)  # a cell each
    rays = points + np.arange(len(grid))[:, None, None] * strides
    places = (rays[..., :2] - corner[:2]) / cell
    is_over_grid = (np.abs(places / (len(grid) - 1) - 0.5) <= 0.5).all(axis=-1)
    ground = map_coordinates(heights.T, np.nan_to_num(places).T, order=1, mode="nearest").T
    clearance = np.where(is_over_grid, rays[..., 2] - ground, 0)[1:]
    return (clearance.max(axis=0) > 0) & (clearance.min(axis=0) < 0)
