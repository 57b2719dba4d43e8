"""Lesson 00: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import start_here
from tests.labs import reference as ref
from tests.labs.reference import PRICE, close

RIGHT_OPTIONS = {"tilt_the_line": "It falls, and then rises"}


def test_first_slider():
    lab = start_here.first_slider()
    for weight in (0, 2.5, 6):
        x, y = lab.set(weight=weight)["line"].get_data()
        close(y, weight * np.array(x))
        assert f" {(ref.HOUSES.area * weight - PRICE).abs().mean():.0f} " in lab.caption
