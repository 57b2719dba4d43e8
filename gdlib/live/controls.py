"""The sliders and buttons of a live figure, and the positions that each can take."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np

PICTURES_A_SECOND = 30  # while a figure plays
SHAPE = ["options", "min", "max", "step"]  # the traits that say where a control can go
MOST_NOTCHES = 100  # about as many frames as Python can draw while a hand reaches for the slider


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> Any:
    """An evenly spaced slider; of whole numbers, if all four numbers are ints."""
    limits = {"min": low, "max": high, "value": value, "step": step}
    if all(isinstance(number, int) for number in limits.values()):
        return widgets.IntSlider(**limits, **_labelled(label))
    decimals = len(
        np.format_float_positional(step, 6, fractional=False, trim="-").partition(".")[2]
    )
    return widgets.FloatSlider(**limits, readout_format=f".{decimals}f", **_labelled(label))


def log_slider(label: str, low: float, high: float, value: float) -> Any:
    """A slider on which each notch multiplies the value by the same factor."""
    decades = np.log10(high / low)
    step = next((step for step in (0.02, 0.025, 0.04) if decades / step < MOST_NOTCHES + 1), 0.05)
    # Notches are counted from the lowest value, so move that to put one on the opening value.
    lowest = np.log10(value) - step * round(np.log10(value / low) / step)
    limits = {"min": lowest, "max": np.log10(high), "value": value, "step": step}
    return widgets.FloatLogSlider(**limits, readout_format=".3r", **_labelled(label))


def notches(label: str, options: Sequence[Any], value: Any) -> Any:
    """A slider over a few listed values."""
    return widgets.SelectionSlider(options=options, value=value, **_labelled(label))


def choice(label: str, options: Sequence[str]) -> Any:
    """Buttons, with the first pressed. (JupyterLab steals a drop-down list's arrow keys.)"""
    buttons = widgets.ToggleButtons(options=options, **_labelled(label))
    buttons.style.button_width = "auto"
    return buttons


def playable(control: Any, seconds: float = 5, glide: bool = False) -> Any:
    """The slider, with buttons that play it from end to end in about this many seconds.

    With `glide`, ``update`` also gets the values between notches while the figure plays, such as
    step 2.25, so that a short run moves smoothly.
    """
    if len(stops(control)) < 2:
        raise ValueError("Only a slider with at least two notches can be played.")
    if glide and attribute(control) == "index":
        raise ValueError("There is nothing between listed values to glide through: use `slider`.")

    def make_film(change: Any = None) -> None:
        """The slider's position in each picture, with `every` pictures to a notch."""
        places = stops(control)
        every = max(round(PICTURES_A_SECOND * seconds / max(len(places) - 1, 1)), 1)
        times = np.arange(every * (len(places) - 1) + 1) / every  # in notches
        if glide:
            values = np.interp(times, range(len(places)), places).tolist()
            values[::every] = places  # whole steps stay ints
        else:
            values = [places[notch] for notch in np.ceil(times).astype(int)]
        control.film = {"values": values, "every": every, "rate": PICTURES_A_SECOND}

    make_film()
    control.observe(make_film, SHAPE)
    return control.add_class("gd-played")


def _labelled(label: str) -> dict[str, Any]:
    return {"description": label, "style": {"description_width": "initial"}}


def attribute(control: Any) -> str:
    """What the browser knows of a control's position: for listed options, only the index."""
    return "index" if control.has_trait("index") else "value"


def position_of(control: Any) -> Any:
    """Where a control is now, as the browser has it."""
    return control.get_state(attribute(control))[attribute(control)]


def stops(control: Any) -> list[Any]:
    """Each notch's position, as the browser knows it. A text box, say, has none."""
    if isinstance(getattr(control, "index", None), int):
        return list(range(len(control.options)))
    sliders = widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider
    if not (isinstance(control, sliders) and control.step):
        return []
    count = math.ceil((control.max - control.min) / control.step - 1e-9)
    stride = count // 2000 + 1  # a slider may have far more notches than any screen has pixels
    places = [round(control.min + k * control.step, 12) for k in range(0, count, stride)]
    places.append(control.max)
    return [control.base**place for place in places] if control.has_trait("base") else places


def value_at(control: Any, position: Any) -> Any:
    """The value that a control would have at this position."""
    if position is None:
        return None
    if attribute(control) == "index":
        options = control._options_values  # `options` itself may hold (label, value) pairs
        return (
            options[position] if isinstance(position, int) else tuple(options[k] for k in position)
        )
    if from_json := control.trait_metadata("value", "from_json"):
        return from_json(position, control)
    if isinstance(control.value, tuple):
        return tuple(map(type(control.value[0]), position))
    return float(position) if isinstance(control.value, float) else position
