"""The figure engine: a figure that follows its controls, and the style and drawing that labs share."""

from gdlib.live.controls import choice, log_slider, notches, playable, slider
from gdlib.live.figure import Live, Still
from gdlib.live.handles import draggable
from gdlib.live.marks import moving
from gdlib.live.scene import Update

__all__ = [
    "Live",
    "Still",
    "Update",
    "choice",
    "draggable",
    "log_slider",
    "moving",
    "notches",
    "playable",
    "slider",
]
