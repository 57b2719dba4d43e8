"""The live figure: a drawing, the controls that it follows, and how a notebook shows it."""

from __future__ import annotations

import base64
import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from gdlib.live import outputs
from gdlib.live.controls import position_of, value_at
from gdlib.live.picture import Frame, Key
from gdlib.live.scene import Scene, Update, drawing

SIZE = (9, 3.9)  # inches
SCENES_KEPT = 3
ALERT = "⚠"  # a caption that begins with this is set off like an error


class Live:
    """A figure that follows its controls.

    ``draw(figure)`` draws what never moves, sets the limits and returns ``update``.
    ``update(**values)`` moves the artists that were made with ``animated=True`` and returns
    the caption. It is called ahead of the sliders and in any order, so the same values must always
    give the same picture. A control named among draw's own parameters goes to draw instead, and
    redraws the still layer. `alt` describes the picture to someone who cannot see it.
    """

    def __init__(
        self,
        draw: Callable[..., Update | None],
        alt: str,
        size: tuple[float, float] = SIZE,
        **controls: widgets.ValueWidget,
    ) -> None:
        if isinstance(size, widgets.Widget):
            raise TypeError("`size` is the figure's size in inches. Give the control another name.")
        self.draw, self.alt, self.size, self.controls = draw, alt, size, controls
        self.redraws = [name for name in inspect.signature(draw).parameters if name in controls]
        if sum(hasattr(control, "film") for control in controls.values()) > 1:
            raise ValueError("A figure can have only one playable slider.")
        self._scenes: dict[str, Scene] = {}
        self._drawn: str | None = None
        self._opening = self._values(self.key)
        outputs.made(self)
        with drawing():
            self._move_to(self.key)
        if self._error:
            raise self._error

    def set(self, **values: Any) -> Live:
        """Move controls from code, and redraw."""
        with drawing():
            before = self._name(self.key, self.redraws)
            for name, value in values.items():
                self.controls[name].value = value
            self._move_to(self.key)
            # The browser cannot ask for the frame while the cell that moved the controls runs on.
            for picture in outputs.pictures_of(self):
                picture.push([self.frame(self.key, before != self._name(self.key, self.redraws))])
        return self

    def __getitem__(self, name: str) -> Any:
        """The moving artist with this name (its gid)."""
        return {artist.get_gid(): artist for artist in self._present().moving}[name]

    @property
    def figure(self) -> Figure:
        """The matplotlib figure, as the controls have it."""
        return self._present().figure

    @property
    def caption(self) -> str:
        """The words under the picture."""
        self._present()
        return self._caption

    @property
    def error(self) -> Exception | None:
        """Why the present setting could not be drawn, if it could not."""
        self._present()
        return self._error

    @property
    def key(self) -> Key:
        """The present position of each control, which names a frame."""
        return [position_of(control) for control in self.controls.values()]

    def frame(self, key: Key, with_still: bool = False) -> Frame:
        """All that the browser needs to show one setting. The controls stay where they are."""
        frame: Frame = {"key": key, "svg": ""}
        try:
            scene_name = self._name(key, self.redraws)
        except IndexError:  # asked for before a control lost some of its options
            return frame | {"caption": "This option is no longer there.", "failed": True}
        with drawing():
            self._move_to(key)
            if with_still and scene_name in self._scenes:
                if not self._scene.still:  # a figure with no controls has had no need of it
                    self._scene.draw_still()
                frame["still"] = self._scene.still
            if not self._error:
                try:
                    frame["svg"] = self._scene.overlay()
                    frame["handles"] = [h.describe(self.controls) for h in self._scene.handles]
                except Exception as error:
                    self._fail(error)
            failed = self._error is not None or self._caption.startswith(ALERT)
            return frame | {"caption": self._caption, "failed": failed}

    def png(self) -> bytes:
        """The figure and its caption as they stand, for readers with no kernel."""
        with drawing():
            return self._present().png(self._caption)

    def _values(self, key: Key) -> dict[str, Any]:
        return {name: value_at(self.controls[name], at) for name, at in zip(self.controls, key)}

    def _name(self, key: Key, controls: Iterable[str]) -> str:
        """A name for these controls' setting. Two options may print alike, and options may change."""
        positions, values = dict(zip(self.controls, key)), self._values(key)
        return repr([(positions[name], values[name]) for name in controls])

    def _present(self) -> Scene:
        """The scene at the controls' own values. Frames for the browser leave it elsewhere."""
        with drawing():
            self._move_to(self.key)
            return self._scene

    def _move_to(self, key: Key) -> None:
        name = self._name(key, self.controls)
        if name == self._drawn:
            return
        self._drawn = None  # in case of an interrupt
        self._error: Exception | None = None
        # Jupyter hides an error outside a cell, which would look like a frozen slider.
        try:
            self._scene = self._scene_for(key)
            self._caption = self._scene.move(self._values(key), self.redraws)
        except Exception as error:
            self._fail(error)
        self._drawn = name

    def _fail(self, error: Exception) -> None:
        self._error = error
        self._caption = f"This setting could not be drawn. {type(error).__name__}: {error}"

    def _scene_for(self, key: Key) -> Scene:
        name, values = self._name(key, self.redraws), self._values(key)
        if name not in self._scenes:
            scene = Scene(partial(self.draw, **{k: values[k] for k in self.redraws}), self.size)
            for handle in scene.handles:
                handle.tie(self.controls, self._opening)
            if self.controls:
                scene.draw_still()
            self._scenes = dict([*self._scenes.items(), (name, scene)][-SCENES_KEPT:])
        return self._scenes[name]

    def __repr__(self) -> str:
        return f"<{'Live figure' if self.controls else 'Figure'}: {self.alt}>"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data: dict[str, Any] = {
            "image/png": base64.b64encode(self.png()).decode(),
            "text/plain": repr(self),
        }
        if self.controls:
            box = outputs.show(self)
            view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
            data["application/vnd.jupyter.widget-view+json"] = view
        return data, {"image/png": {"alt": self.alt}}


class Still(Live):
    """A figure with no controls."""

    def __init__(
        self, draw: Callable[[Figure], None], alt: str, size: tuple[float, float] = SIZE
    ) -> None:
        super().__init__(draw, alt, size)
