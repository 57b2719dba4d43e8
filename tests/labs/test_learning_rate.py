"""Lesson 04: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import learning_rate
from tests.labs import reference as ref
from tests.labs.reference import HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {
    "predict_the_factor": "changes sides at each step, and shrinks",
    "read_the_curve": "Standardise",
}


def test_one_parameter():
    lab = learning_rate.one_parameter()
    for rate, verb in [(2e-5, "crawls"), (4.8e-4, "zigzags"), (5.6e-4, "explodes")]:
        wanted = (80 - 1000 / 11) * (1 - rate * 11000 / 3) ** np.arange(21)
        close(lab.set(rate=rate)["errors"].get_ydata(), wanted)
        assert verb in lab.caption


def test_two_axes():
    lab, curvatures = learning_rate.two_axes(), np.linalg.svd(HUNDREDS)[1][::-1] ** 2 / 1081
    for rate in (0.02, 0.2, 0.37):
        close(
            lab.set(rate=rate)["path"].get_xydata(),
            descend(HUNDREDS, PRICE, rate, 40, None, [400, -100]),
        )
        close(lab["factors"].get_ydata(), 1 - rate * curvatures)


def test_change_the_unit():
    lab = learning_rate.change_the_unit()
    for unit in (20, 88, 200):
        x = (ref.HOUSES.area - ref.HOUSES.area.mean()).to_numpy() / unit
        best = np.polyfit(x, PRICE, 1)[::-1]
        wanted = descend(ref.with_ones(x), PRICE, 1 / max(1, x.var()), 60) - best
        close(lab.set(unit=unit)["path"].get_xydata(), wanted)
        heights = ref.half_mse(ref.with_ones(x), PRICE, lab["contours"].get_xydata()[:73] + best)
        close(heights, heights[0])
