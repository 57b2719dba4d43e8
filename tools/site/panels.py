"""How a phone can show a figure's panels one above another.

Most figures are cut along the gaps between their panels, which needs no more frames. The rest are drawn again.
"""

import functools
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from gdlib.live import Live
from gdlib.live.scene import drawing

WIDEST = 6  # inches. On a screen of 390 px, a label in a part this wide is 10.4 px high
MARGINS = 0.95  # inches above and below a panel, for its title and its axis
GRAZE = 4  # points by which two panels' margins may overlap, and still be cut apart


def parts(live: Live) -> list[list[float]]:
    """Each part's left, top, width and height, in shares of the picture."""
    with drawing():
        figure = live.figure
        renderer: Any = FigureCanvasAgg(figure).get_renderer()
        artists = [*figure.axes, *figure.texts, *figure.legends]
        boxes = [artist.get_tightbbox(renderer) for artist in artists if artist.get_visible()]
    whole = figure.bbox.frozen()
    cuts = _cut(whole, [box for box in boxes if box and box.width], WIDEST * figure.dpi)
    shares = [[box.x0, whole.height - box.y1, box.width, box.height] for box in cuts]
    return [[round(x / size, 4) for x, size in zip(part, [*whole.size] * 2)] for part in shares]


def can_be_cut(live: Live) -> bool:
    """Not if a part would be too wide, or would leave the numbers of its axis in another."""
    borrows = any(
        len(axes.get_shared_y_axes().get_siblings(axes)) > 1
        and axes.get_yticks().size
        and not axes.get_yticklabels()
        for axes in live.figure.axes
    )
    widths = [width * live.size[0] for _, _, width, _ in parts(live)]
    return max(widths) <= WIDEST + 0.01 and not (borrows and len(widths) > 1)


def in_one_column(live: Live, width: float) -> Live:
    """The same figure, with a row for each panel, as high as the panel was."""
    shares = [panel[0].get_position(original=True).height for panel in _places(live.figure)] or [1]
    heights = [share * live.size[1] for share in shares]
    margins = MARGINS * len(heights) + 0.3 * len(live.figure.texts)

    @functools.wraps(live.draw)  # which keeps the controls that `draw` names
    def draw(figure: Figure, **values: Any) -> Any:
        update = live.draw(figure, **values)
        grid = figure.add_gridspec(len(heights), 1, height_ratios=heights)
        for row, panel in enumerate(_places(figure)):
            for axes in panel:
                axes.set_subplotspec(grid[row])
                if len(axes.get_shared_y_axes().get_siblings(axes)) > 1:
                    axes.tick_params(labelleft=True)
                titles = {axes.get_title(side) for side in ("left", "center")} | {axes.get_xlabel()}
                for text in axes.findobj(Text):
                    text.set_wrap(text.get_text() in titles)
        return update

    return Live(draw, live.alt, (width, round(sum(heights) + margins, 2)), **live.controls)


def _places(figure: Figure) -> list[list[Any]]:
    """The axes in each panel, in reading order. Twin axes share a panel."""
    found: dict[Any, list[Any]] = {}
    for axes in figure.axes:
        if place := axes.get_subplotspec():
            found.setdefault(place, []).append(axes)
    return list(found.values())


def _cut(region: Bbox, boxes: list[Bbox], widest: float) -> list[Bbox]:
    """Cut along gutters, into columns if possible and otherwise into rows, until the parts fit."""
    if region.width <= widest:
        return [region]
    for axis in (0, 1):
        if gutters := _gutters(boxes, axis):
            centre = region.get_points()[:, axis].mean()
            at = min(gutters, key=lambda gutter: abs(gutter - centre))
            low, high = region.get_points().copy(), region.get_points().copy()
            low[1, axis] = high[0, axis] = at
            halves = [Bbox(low), Bbox(high)] if axis == 0 else [Bbox(high), Bbox(low)]
            return [
                part
                for half in halves
                for part in _cut(half, [box for box in boxes if _holds(half, box)], widest)
            ]
    return [region]


def _holds(region: Bbox, box: Bbox) -> bool:
    return region.contains(*box.get_points().mean(axis=0))


def _gutters(boxes: list[Bbox], axis: int) -> list[float]:
    """The middle of each gap that no box crosses."""
    spans = sorted(tuple(box.get_points()[:, axis]) for box in boxes)
    reached = [max(end for _, end in spans[:k]) for k in range(1, len(spans))]
    return [
        (end + start) / 2 for end, (start, _) in zip(reached, spans[1:]) if end <= start + GRAZE
    ]
