"""Each live figure has a test in its lesson's file, and that test fails if the figure is wrong."""

from importlib import import_module

import numpy as np
import pytest
from matplotlib.patches import Polygon

from gdlib.live import Live
from tools.catalogue import labs


class Misplaced(Live):
    """A figure whose moving parts are all a little out of place."""

    def __getitem__(self, name):
        artist = super().__getitem__(name)
        if isinstance(artist, Polygon):
            artist.set_xy(nudged(artist.get_xy()))
        elif hasattr(artist, "get_data_3d"):
            artist.set_data_3d(*nudged(artist.get_data_3d()))
        else:
            artist.set_data(*nudged(artist.get_data()))
        return artist


def nudged(coordinates):
    return 1.05 * np.array(coordinates, dtype=float) + 0.05


@pytest.mark.parametrize("name", labs())
def test_a_figures_own_test_notices_misplaced_points(name, monkeypatch):
    folder, function = name.split(".")
    make = getattr(import_module(f"gdlib.labs.{folder}"), function)

    def misplaced(*arguments):
        lab = make(*arguments)
        lab.__class__ = Misplaced
        return lab

    monkeypatch.setattr(import_module(make.__module__), function, misplaced)
    own_test = getattr(import_module(f"tests.labs.test_{folder}"), f"test_{function}")
    with pytest.raises(AssertionError):
        own_test()
