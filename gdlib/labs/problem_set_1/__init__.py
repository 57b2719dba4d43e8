"""Problem set 1: One zero too many."""

from gdlib.labs import figures_on_first_use

__getattr__, __dir__ = figures_on_first_use(__name__)
