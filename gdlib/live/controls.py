"""The sliders and buttons of a live figure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> Any:
    """An evenly spaced slider; of whole numbers, if all four numbers are ints."""
    limits = {"min": low, "max": high, "value": value, "step": step}
    if all(isinstance(number, int) for number in limits.values()):
        return widgets.IntSlider(**limits, **_labelled(label))
    decimals = len(f"{step:g}".partition(".")[2])
    return widgets.FloatSlider(**limits, readout_format=f".{decimals}f", **_labelled(label))


def log_slider(label: str, low: float, high: float, value: float) -> Any:
    """A slider on which each notch multiplies the value by the same factor."""
    # Notches are counted from the lowest value, so move that to put one on the opening value.
    lowest = np.log10(value) - 0.02 * round(np.log10(value / low) / 0.02)
    limits = {"min": lowest, "max": np.log10(high), "value": value, "step": 0.02}
    return widgets.FloatLogSlider(**limits, readout_format=".3r", **_labelled(label))


def notches(label: str, options: Sequence[Any], value: Any) -> Any:
    """A slider over a few listed values."""
    return widgets.SelectionSlider(options=options, value=value, **_labelled(label))


def choice(label: str, options: Sequence[str]) -> Any:
    """Buttons, with the first pressed. (JupyterLab steals a drop-down list's arrow keys.)"""
    buttons = widgets.ToggleButtons(options=options, **_labelled(label))
    buttons.style.button_width = "auto"
    return buttons


def _labelled(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "initial"},
        "layout": {"width": "400px", "max_width": "98%"},
    }
