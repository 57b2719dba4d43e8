"""Where to cut a figure, so that a phone can show its panels one above another."""

from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.transforms import Bbox

from gdlib.live import Live
from gdlib.live.scene import drawing

WIDEST = 5.7  # inches. On a screen of 390 px, a label in a part this wide is 11 px high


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
    return [(end + start) / 2 for end, (start, _) in zip(reached, spans[1:]) if end <= start]
