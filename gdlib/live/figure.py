"""The live figure: a drawing, the controls that it follows, and how a notebook shows it."""

from __future__ import annotations

import base64
import inspect
from collections.abc import Callable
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
        self.draw, self.alt, self.size, self.controls = draw, alt, size, controls
        self.redraws = [name for name in inspect.signature(draw).parameters if name in controls]
        if sum(hasattr(control, "film") for control in controls.values()) > 1:
            raise ValueError("A figure can have only one playable slider.")
        self._scenes: dict[str, Scene] = {}
        self._drawn: dict[str, Any] | None = None
        self._opening = self._values()
        outputs.made(self)
        with drawing():
            self._move_to(self._opening)
        if self._error:
            raise self._error

    def set(self, **values: Any) -> Live:
        """Move controls from code, and redraw."""
        with drawing():
            before = self._scene_name(self._values())
            for name, value in values.items():
                self.controls[name].value = value
            self._move_to(self._values())
            # The browser cannot ask for the frame while the cell that moved the controls runs on.
            for picture in outputs.pictures_of(self):
                picture.push([self.frame(self.key, before != self._scene_name(self._values()))])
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
            values = {
                name: value_at(self.controls[name], at) for name, at in zip(self.controls, key)
            }
        except IndexError:  # asked for before a control lost some of its options
            return frame | {"caption": "This option is no longer there.", "failed": True}
        with drawing():
            self._move_to(values)
            if with_still and self._scene_name(values) in self._scenes:
                frame["still"] = self._scene.still
            if not self._error:
                try:
                    frame["svg"] = self._scene.overlay()
                    frame["handles"] = [h.describe(self.controls) for h in self._scene.handles]
                except Exception as error:
                    self._fail(error)
            return frame | {"caption": self._caption, "failed": self._error is not None}

    def png(self) -> bytes:
        """The figure and its caption as they stand, for readers with no kernel."""
        with drawing():
            return self._present().png(self._caption)

    def _values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _present(self) -> Scene:
        """The scene at the controls' own values. Frames for the browser leave it elsewhere."""
        with drawing():
            self._move_to(self._values())
            return self._scene

    def _move_to(self, values: dict[str, Any]) -> None:
        if repr(values) == repr(self._drawn):
            return
        self._drawn = None  # in case of an interrupt
        self._error: Exception | None = None
        # Jupyter hides an error outside a cell, which would look like a frozen slider.
        try:
            self._scene = self._scene_for(values)
            self._caption = self._scene.move(values, self.redraws)
        except Exception as error:
            self._fail(error)
        self._drawn = values

    def _fail(self, error: Exception) -> None:
        self._error = error
        self._caption = f"This setting could not be drawn. {type(error).__name__}: {error}"

    def _scene_name(self, values: dict[str, Any]) -> str:
        return repr([values[name] for name in self.redraws])

    def _scene_for(self, values: dict[str, Any]) -> Scene:
        name = self._scene_name(values)
        if name not in self._scenes:
            scene = Scene(partial(self.draw, **{k: values[k] for k in self.redraws}), self.size)
            for handle in scene.handles:
                handle.tie(self._opening)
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
