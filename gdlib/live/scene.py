"""One matplotlib figure as SVG: a still layer drawn once, and a frame for each setting."""

from __future__ import annotations

import io
import re
import textwrap
import threading
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogFormatter, NullFormatter

from gdlib.live import style
from gdlib.live.handles import Handle
from gdlib.live.marks import EdgeMarks
from gdlib.live.numbers import height_text, power_text
from gdlib.solvers.trace import DivergenceWarning

Update = Callable[..., str]
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
FAR = 1e6  # points from the figure's corner; SVG viewers misdraw coordinates far beyond it
_DRAWING = threading.Lock()  # matplotlib's settings and the warning filters are process-wide
_this_thread = threading.local()


@contextmanager
def drawing() -> Iterator[None]:
    """The course's style, and quiet: a figure explains divergence in its own caption."""
    if getattr(_this_thread, "is_drawing", False):  # setting it again takes a tenth of a frame
        yield
        return
    with (
        _DRAWING,
        matplotlib.rc_context(style.RC),
        np.errstate(all="ignore"),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", DivergenceWarning)
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the browser has it
        _this_thread.is_drawing = True
        try:
            yield
        finally:
            _this_thread.is_drawing = False


class Scene:
    """What one call of a lab's ``draw`` made. Use it only inside `drawing`."""

    def __init__(self, draw: Callable[[Figure], Update | None], size: tuple[float, float]) -> None:
        self.figure = Figure(size, dpi=72, layout="constrained")
        self._update = draw(self.figure)
        self.moving = sorted(self.figure.findobj(Artist.get_animated), key=Artist.get_zorder)
        for artist in self.moving:  # above the still layer in the saved picture too
            artist.set_zorder(100 + artist.get_zorder())
        self.handles = self.figure.findobj(Handle)
        self._edge_marks = self.figure.findobj(EdgeMarks)
        self._salt = uuid.uuid4().hex  # ids in inline SVG are shared by the whole page
        self.still = ""
        for axes in self.figure.axes:
            axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
            for axis in (axes.xaxis, axes.yaxis):
                if axis.get_scale() == "log":
                    axis.set_minor_formatter(NullFormatter())
                    if isinstance(axis.get_major_formatter(), LogFormatter):  # it writes mathtext
                        axis.set_major_formatter(_log_tick)

    def draw_still(self) -> None:
        """Draw what never moves, and fix the panels' places for the frames that follow."""
        for artist in self.moving:
            artist.set_visible(False)
        svg = self._save("svg", metadata=NO_METADATA, dpi=170)  # the dpi of rasterised surfaces
        self.still = _shorten_numbers(svg.decode())
        self.figure.set_layout_engine("none")
        for artist in self.moving:
            artist.set_visible(True)

    def move(self, values: Mapping[str, Any], fixed: list[str]) -> str:
        """Put the artists where these values say, and return the caption.

        `fixed` names the controls that went to ``draw``, and so do not go to ``update``.
        """
        others = {name: value for name, value in values.items() if name not in fixed}
        caption = (self._update(**others) or "") if self._update else ""
        rings = sorted(self.handles, key=lambda ring: -len(ring.moves))  # a free ring stays put
        for k, ring in enumerate(rings):
            ring.move(values)
            ring.keep_clear_of(rings[:k])
        note = _edge_note([marks for marks in self._edge_marks if marks.find_exits()])
        separator = " " if "\n" in caption.strip() else "\n"  # to keep to two lines
        return (caption.strip() + separator + note).strip()

    def overlay(self) -> str:
        """The moving artists as they stand, to lie over the still layer."""
        text = io.StringIO()
        width, height = self.figure.get_size_inches() * 72
        matplotlib.rcParams["svg.hashsalt"] = self._salt
        renderer = RendererSVG(width, height, text, metadata=NO_METADATA)
        for artist in self.moving:
            if type(artist) is Line2D:  # not its 3D subclass
                _draw_with_far_points_nearer(artist, renderer)
            else:
                artist.draw(renderer)
        renderer.finalize()
        # matplotlib's one style rule is for "*", which inline would restyle all of JupyterLab.
        body = re.sub("<style.*?</style>", "", text.getvalue().partition("<svg ")[2], count=1)
        return _shorten_numbers(f'<svg style="stroke-linejoin:round" {body}')

    def png(self, caption: str) -> bytes:
        """Both layers as they stand, with the caption underneath."""
        width = round(self.figure.get_figwidth() * 11.5)
        lines = [line for part in caption.split("\n") for line in textwrap.wrap(part, width)]
        note = self.figure.text(0.01, -0.02, "\n".join(lines), va="top", size=11)
        data = self._save("png", dpi=96, bbox_inches="tight", metadata={"Software": None})
        note.remove()
        return data

    def _save(self, format: str, **options: Any) -> bytes:
        data = io.BytesIO()
        self.figure.savefig(data, format=format, **options)
        return data.getvalue()


def _edge_note(gone: list[EdgeMarks]) -> str:
    if not gone:
        return ""
    symbols = {symbol for marks in gone for symbol in marks.symbols()}
    hint = symbols.pop() if len(symbols) == 1 else "see the triangles"
    return f"Off the edge ({hint}): {', '.join(dict.fromkeys(marks.called for marks in gone))}."


def _shorten_numbers(svg: str) -> str:
    """Cut coordinates to a tenth of a point, which halves what is sent.

    Words keep their digits. So do numbers below ten, which may be scales or opacities.
    """
    parts = re.split(r"(<text.*?</text>|<image.*?>)", svg, flags=re.DOTALL)
    parts[::2] = [re.sub(r"(?<=\d\d\.\d)\d+", "", part) for part in parts[::2]]
    return "".join(parts)


def _log_tick(value: float, position: float) -> str:
    if 1e4 <= value < 1e9:
        return height_text(value)
    return f"{value:,g}" if 1e-4 <= value < 1e4 else power_text(value)


def _draw_with_far_points_nearer(line: Line2D, renderer: RendererSVG) -> None:
    """Draw very distant points in the same direction, and still well outside the view."""
    transform, true = line.get_transform(), np.asarray(line.get_xydata())
    points = transform.transform(true)
    excess = np.abs(points).max(axis=1, initial=FAR) / FAR
    far = excess > 1
    if far.any() and transform.is_affine:
        nearer = true.copy()
        nearer[far] = transform.inverted().transform(points[far] / excess[far, None])
        line.set_data(*nearer.T)
        line.draw(renderer)
        line.set_data(*true.T)
    else:
        line.draw(renderer)
