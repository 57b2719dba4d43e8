"""Problem set 3: Training with nobody watching."""

from gdlib.labs import figures_on_first_use

__getattr__, __dir__ = figures_on_first_use(__name__)
