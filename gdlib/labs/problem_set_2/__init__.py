"""Problem set 2: The diary that fell in the sea."""

from gdlib.labs import figures_on_first_use

__getattr__, __dir__ = figures_on_first_use(__name__)
