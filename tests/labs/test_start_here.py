"""Lesson 00: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import start_here
from tests.labs import reference as ref
from tests.labs.reference import PRICE, close

RIGHT_OPTIONS = {"tilt_the_line": "It falls, and then rises"}
AREA = ref.HOUSES.area.to_numpy()


def test_first_slider():
    lab = start_here.first_slider()
    for weight in (0, 2.5, 6):
        x, y = lab.set(weight=weight)["line"].get_data()
        close(y, weight * np.array(x))
        few = lab["houses"].get_xydata()
        assert len(few) > 20 and set(map(tuple, few)) <= set(zip(AREA, PRICE))
        close(lab["misses"].get_xydata()[0::3], few)
        close(lab["misses"].get_xydata()[1::3], few[:, :1] * [1, weight])
        close(lab["drag weight"].get_xydata(), [[520, 520 * weight]])
        miss = np.abs(weight * AREA - PRICE).mean()
        close(lab["average"].get_ydata(), [0, miss])
        assert f" {miss:.0f} " in lab.caption


def test_a_frame_is_small():
    assert len(start_here.first_slider().frame([2.5])["svg"].encode()) < 15_000


def test_only_the_best_tilt_is_praised():
    lab, weights = start_here.first_slider(), np.arange(121) / 20
    best = weights[np.abs(weights[:, None] * AREA - PRICE).mean(axis=1).argmin()]
    praised = ["best tilt" in lab.set(weight=best + off).caption for off in (-0.05, 0, 0.05)]
    assert praised == [False, True, False]
