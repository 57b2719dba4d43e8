"""The figure engine: a figure that follows its controls, and the style and drawing that labs share."""

from gdlib.live.controls import choice, log_slider, notches, slider
from gdlib.live.figure import Live, Still, Update, moving

__all__ = ["Live", "Still", "Update", "choice", "log_slider", "moving", "notches", "slider"]
