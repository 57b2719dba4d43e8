"""The live figure: a still layer drawn once, under an overlay redrawn as the sliders move."""

from __future__ import annotations

import asyncio
import base64
import html
import inspect
import io
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter

from gdlib.live import style
from gdlib.solvers.trace import DivergenceWarning
from gdlib.text import plain

Update = Callable[..., str]
SIZE = (9, 3.9)  # inches
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
PAGE_STYLE = """<style>
.gd-overlay::before { display: none } /* a stopped kernel's icon would shift the overlay */
.gd-controls .widget-toggle-buttons { display: flex; flex-direction: row; align-items: center; gap: 8px }
</style>"""
FAR = 1e6  # points from the figure's corner; SVG viewers misdraw coordinates far beyond it
_DRAWING = threading.RLock()  # matplotlib's settings and the warning filters are process-wide


class Live:
    """A figure that follows its controls.

    ``draw(figure)`` draws what never moves, sets the limits and returns ``update``.
    ``update(**values)`` moves the artists that were made with ``animated=True`` and returns
    the caption. A control named among draw's own parameters goes to draw instead, and
    redraws the still layer. `alt` describes the picture to someone who cannot see it.
    """

    def __init__(
        self,
        draw: Callable[..., Update | None],
        alt: str,
        size: tuple[float, float] = SIZE,
        **controls: widgets.ValueWidget,
    ) -> None:
        self.draw, self.alt, self.size, self.controls = draw, alt, size, controls
        self.caption = ""
        self.error: Exception | None = None
        self.redraws = [name for name in inspect.signature(draw).parameters if name in controls]
        self._loop = _running_loop()
        if controls:
            self._build_widget()
        with _drawing():
            self._refresh(self._values(), still=True)

    def __getitem__(self, name: str) -> Any:
        """The moving artist with this name (its gid)."""
        return {artist.get_gid(): artist for artist in self._moving}[name]

    def set(self, **values: Any) -> Live:
        """Move controls from code, and redraw."""
        for name, value in values.items():
            self.controls[name].value = value
        return self

    def _build_widget(self) -> None:
        layer = {"grid_area": "1 / 1", "width": "100%", "margin": "0", "align_self": "flex-start"}
        self.still = widgets.Image(format="svg+xml", layout=layer)
        # Inline SVG with its caption is one message and no decoding: a second Image is slower.
        self.overlay = widgets.HTML(layout=layer)
        self._svg = ""
        self.widget = widgets.VBox(
            [
                widgets.HBox(
                    list(self.controls.values()), layout={"flex_flow": "row wrap"}
                ).add_class("gd-controls"),
                widgets.GridBox([self.still, self.overlay.add_class("gd-overlay")]),
                widgets.HTML(PAGE_STYLE, layout={"display": "none"}),
            ],
            layout={"max_width": f"{round(self.size[0] * 96)}px"},
        )
        for control in self.controls.values():
            control.observe(self.on_change, "value")

    def on_change(self, change: Any) -> None:
        # JupyterLab may call this on a second thread while a cell runs. The cell takes no lock,
        # so its plots would get our style. Draw on the cells' own thread, between cells.
        if self._loop and self._loop.is_running() and self._loop is not _running_loop():
            self._loop.call_soon_threadsafe(self._draw_latest)
        else:
            self._draw_latest()

    def _draw_latest(self) -> None:
        """Draw the controls' present values, unless they are the ones last drawn."""
        with _drawing():
            values = self._values()
            moved = {name for name in values if values[name] != self._drawn[name]}
            if not moved:
                return
            # Jupyter hides an error in a callback, which would look like a frozen slider.
            try:
                self._refresh(
                    values, still=bool(moved & set(self.redraws)) or self.error is not None
                )
                self.error = None
            except Exception as error:
                self.error = error
                self._show(f"This setting could not be drawn. {type(error).__name__}: {error}")

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _refresh(self, values: dict[str, Any], still: bool) -> None:
        self._drawn = values
        if still:
            self._draw_still({name: values[name] for name in self.redraws})
        others = {name: value for name, value in values.items() if name not in self.redraws}
        caption = self._update(**others) if self._update else ""
        if self.controls:
            self._svg = self._draw_overlay()
            self._show(caption)

    def _show(self, caption: str) -> None:
        self.caption = caption
        lines = "<br>".join(plain(line) for line in caption.split("\n"))
        self.overlay.value = (
            f'<div role="img" aria-label="{html.escape(self.alt)}">{self._svg}</div>'
            f'<div style="line-height:1.5;font-size:1.1em;min-height:3em">{lines}</div>'
        )

    def _draw_still(self, choices: dict[str, Any]) -> None:
        self.figure = figure = Figure(self.size, dpi=72, layout="constrained")
        self._update = self.draw(figure, **choices)
        self._moving = sorted(figure.findobj(Artist.get_animated), key=Artist.get_zorder)
        for axes in figure.axes:
            axes.set(xlim=axes.get_xlim(), ylim=axes.get_ylim())
            for axis in (axes.xaxis, axes.yaxis):
                if axis.get_scale() == "log":  # the default labels are mathtext
                    axis.set_major_formatter(_log_tick)
                    axis.set_minor_formatter(NullFormatter())
        if self.controls:
            for artist in self._moving:
                artist.set_visible(False)
            self.still.value = self._save("svg", metadata=NO_METADATA)
            figure.set_layout_engine("none")
            for artist in self._moving:
                artist.set_visible(True)

    def _draw_overlay(self) -> str:
        text = io.StringIO()
        width, height = self.figure.get_size_inches() * 72
        # Ids are shared by the whole page, so each figure salts its own.
        matplotlib.rcParams["svg.hashsalt"] = self.overlay.model_id
        renderer = RendererSVG(width, height, text, metadata=NO_METADATA)
        for artist in self._moving:
            if type(artist) is Line2D:  # not its 3D subclass
                _clip_far_points(artist)
            artist.draw(renderer)
        renderer.finalize()
        # matplotlib's one style rule is for "*", which inline would restyle all of JupyterLab.
        body = re.sub("<style.*?</style>", "", text.getvalue().partition("<svg ")[2])
        return f'<svg style="display:block;width:100%;height:auto;stroke-linejoin:round" {body}'

    def _save(self, format: str, **options: Any) -> bytes:
        data = io.BytesIO()
        self.figure.savefig(data, format=format, **options)
        return data.getvalue()

    def png(self) -> bytes:
        """The figure and its caption as they stand, for readers with no kernel."""
        width = round(self.size[0] * 11.5)
        with _drawing():
            paragraphs = self.caption.split("\n")
            lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, width)]
            note = self.figure.text(0.01, -0.02, "\n".join(lines), va="top", size=11)
            data = self._save("png", dpi=96, bbox_inches="tight", metadata={"Software": None})
            note.remove()
        return data

    def __repr__(self) -> str:
        return f"<{'Live figure' if self.controls else 'Figure'}: {self.alt}>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data: dict[str, Any] = {
            "image/png": base64.b64encode(self.png()).decode(),
            "text/plain": repr(self),
        }
        if self.controls:
            view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
            data["application/vnd.jupyter.widget-view+json"] = view
        return data, {"image/png": {"alt": self.alt}}


class Still(Live):
    """A figure with no controls."""

    def __init__(
        self, draw: Callable[[Figure], None], alt: str, size: tuple[float, float] = SIZE
    ) -> None:
        super().__init__(draw, alt, size)


def _running_loop() -> asyncio.AbstractEventLoop | None:
    """This thread's event loop. In a notebook's cell, that is the kernel's."""
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


@contextmanager
def _drawing() -> Iterator[None]:
    """The course's style, and quiet: a figure explains divergence in its own caption."""
    with (
        _DRAWING,
        matplotlib.rc_context(style.RC),
        np.errstate(all="ignore"),
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", DivergenceWarning)
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the browser has it
        yield


def _log_tick(value: float, _: float) -> str:
    if 1e-4 <= value <= 1e5:
        return f"{value:,g}"
    return "10" + f"{np.log10(value):.0f}".translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _clip_far_points(line: Line2D) -> None:
    """Move very distant points nearer, in the same direction and still well outside the view."""
    transform = line.get_transform()
    points = transform.transform(line.get_xydata())
    excess = np.abs(points).max(axis=1, initial=FAR) / FAR
    far = excess > 1
    if far.any() and line.axes and line.axes.get_xscale() == line.axes.get_yscale() == "linear":
        xy = np.array(line.get_xydata())
        xy[far] = transform.inverted().transform(points[far] / excess[far, None])
        line.set_data(*xy.T)


def moving(axes: Axes, name: str, **look: Any) -> Line2D:
    """An empty line, or set of markers, for ``update`` to fill with ``set_data``."""
    return axes.plot([], [], animated=True, gid=name, **look)[0]
