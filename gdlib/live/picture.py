"""The widget that shows frames. The browser says which it wants, and Python draws them in turn."""

from __future__ import annotations

import asyncio
import contextlib
import gzip
import io
import json
import signal
import threading
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from gdlib.live.controls import SHAPE, attribute, position_of, stops
from gdlib.live.scene import drawing

if TYPE_CHECKING:
    from gdlib.live.figure import Live

Key = list[Any]  # a position for each control
Frame = dict[str, Any]
HERE = Path(__file__).parent
MOST_QUEUED = 48  # of each kind; the browser asks again if an answer is slow
HUNG = 1  # seconds. An interrupt that comes sooner into a frame was meant for something else
ON_ITS_WAY = 0.3  # seconds for which a frame that was sent may not have arrived
TURN = 0.02  # seconds of drawing ahead, before the kernel looks at its messages again
PAUSE = 0.002  # seconds between turns, in which the kernel's other threads send and receive


def pack(frames: list[Frame]) -> bytes:
    """Frames as they travel."""
    return gzip.compress(json.dumps(frames).encode(), compresslevel=4)


class Picture(anywidget.AnyWidget):
    """One output of a live figure. picture.js is its other half."""

    _esm = (HERE / "picture.js").read_text(encoding="utf-8")
    _css = (HERE / "picture.css").read_text(encoding="utf-8")
    plan = traitlets.Dict().tag(sync=True)
    opening = traitlets.Bytes().tag(sync=True)

    def __init__(self, live: Live) -> None:
        self.live = live
        self._opening = dict(zip(live.controls.values(), live.key))  # where Reset goes back to
        super().__init__(**self._description())
        for control in live.controls.values():
            control.observe(self._start_afresh, SHAPE)
        self._now: list[tuple[Key, bool]] = []  # awaited on screen; the newest is drawn first
        self._later: list[Key] = []  # wanted in case; drawn in order
        self._sent: deque[tuple[Key, float]] = deque(maxlen=MOST_QUEUED)
        self._interrupted: list[Key] = []
        self._working = False
        self.add_class("gd-picture")
        with contextlib.suppress(RuntimeError):  # with no event loop there is no browser either
            loop = asyncio.get_running_loop()
            # JupyterLab may deliver a message on a second thread while a cell runs. The cell takes
            # no lock, so its plots would get our style. Draw on the cells' thread, between cells.
            self.on_msg(lambda _, wish, __: loop.call_soon_threadsafe(self._queue, wish))

    def _description(self) -> dict[str, Any]:
        live = self.live
        controls = [
            {
                "model": control.model_id,
                "attribute": attribute(control),
                "stops": stops(control),
                "opening": self._opening[control],
                "redraws": name in live.redraws,
                "film": getattr(control, "film", None),
            }
            for name, control in live.controls.items()
        ]
        plan = {"alt": live.alt, "size": live.size, "controls": controls, "made": time.time()}
        return {"opening": pack([live.frame(live.key, with_still=True)]), "plan": plan}

    def _start_afresh(self, change: Any) -> None:
        """A control has new options or limits, so the browser's frames no longer match their keys."""
        self._now, self._later = [], []
        self._sent.clear()
        control, places = change.owner, stops(change.owner)
        if (
            change.name == "options"
            or places
            and not places[0] <= self._opening[control] <= places[-1]
        ):
            self._opening[control] = position_of(control)
        with self.hold_sync():
            for name, value in self._description().items():
                setattr(self, name, value)

    def close(self) -> None:
        if self.comm:
            for control in self.live.controls.values():
                control.unobserve(self._start_afresh, SHAPE)
        super().close()

    def push(self, frames: list[Frame]) -> None:
        """Send frames to the browser."""
        self.send({}, [pack(frames)])

    def _queue(self, wish: dict[str, Any]) -> None:
        if wish["afresh"]:
            self._later = []
        now = [(key, wish["still"]) for key in wish["now"] if wish["still"] or self._is_unsent(key)]
        self._now = ([each for each in self._now if each not in now] + now)[-MOST_QUEUED:]
        if not self._interrupted:  # or the stop button might be needed again and again
            later = self._later + [key for key in wish["later"] if key not in self._later]
            self._later = [key for key in later if key not in wish["now"] and self._is_unsent(key)]
            self._later = self._later[-MOST_QUEUED:]
        if not self._working:
            self._take_turn()

    def _is_unsent(self, key: Key) -> bool:
        """A wish may cross its frame on the way, and the frame need not then be drawn twice."""
        return not any(key == sent and time.perf_counter() < until for sent, until in self._sent)

    def _take_turn(self) -> None:
        """Draw a little and then give way, so that a cell or a newer wish waits for one turn."""
        self._working = bool(self.comm and (self._now or self._later))
        if not self._working:
            return
        try:
            frames = self._draw_some()
            self._sent.extend((frame["key"], time.perf_counter() + ON_ITS_WAY) for frame in frames)
            self.push(frames)
        finally:
            asyncio.get_running_loop().call_later(PAUSE, self._take_turn)

    def _draw_some(self) -> list[Frame]:
        frames, end = [], time.perf_counter() + TURN
        with drawing(), _outside_a_cell():
            if self._now:
                return [self._frame(*self._now.pop())]
            while self._later and time.perf_counter() < end:
                frames.append(self._frame(self._later.pop(0)))
        return frames

    def _frame(self, key: Key, with_still: bool = False) -> Frame:
        while key not in self._interrupted:
            began = time.perf_counter()
            try:
                return self.live.frame(key, with_still)
            except KeyboardInterrupt:
                if time.perf_counter() - began > HUNG:
                    self._interrupted.append(key)
                    self._now, self._later = [], []
        caption = "This setting was interrupted. Run the cell again to try it afresh."
        return {"key": key, "svg": "", "caption": caption, "failed": True}


@contextlib.contextmanager
def _outside_a_cell() -> Iterator[None]:
    """Let the stop button work, as it otherwise does only in a cell, and keep prints off the page."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGINT, signal.default_int_handler)
            stack.callback(signal.signal, signal.SIGINT, before)
        yield
