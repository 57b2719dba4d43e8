"""Lesson 03: its figures recomputed, and the answers to its choices."""

import numpy as np
import pytest

from gdlib.labs import mse_gradient
from tests.labs import reference as ref
from tests.labs.reference import HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {"where_the_sum_went": "holds $n$ sums", "shapes_prove": "finite differences"}


def test_worked_example():
    lab = mse_gradient.worked_example()
    X1, y = ref.with_ones([1, 2, 3, 4], [2, 1, 4, 3]), np.array([6, 5, 12, 11])
    for rate, step in [(0.1, 1), (0.01, 40), (0.13, 7)]:
        path = descend(X1, y, rate, 40, start=[0, 1, 1])
        close(lab.set(rate=rate, step=step)["predictions"].get_ydata(), X1 @ path[step])
        close(lab["curve"].get_ydata(), ref.half_mse(X1, y, path))
    assert "diverged" in lab.set(rate=1).caption


def test_your_gradient():
    lab = mse_gradient.your_gradient(ref.halved(ref.squared))
    ref.shows_a_path_at_half_the_rate(lab, HUNDREDS, PRICE, [400, -100])


@pytest.mark.parametrize(
    "function, said",
    [
        (None, "Answer the exercise"),
        (lambda theta, X1, y: 1 / 0, "ZeroDivisionError at line"),
        (lambda theta, X1, y: X1, "flat array"),
        (lambda theta, X1, y: theta * np.nan, "leaves the true one"),
    ],
)
def test_a_broken_function_is_explained_in_the_caption(function, said):
    assert said in mse_gradient.your_gradient(function).caption
