"""Lesson 01: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import loss_and_descent
from tests.labs.reference import HUNDREDS, PRICE, X, Y, close, descend, parabola

RIGHT_OPTIONS = {"what_we_seek": "with the smallest loss"}


def test_move_the_line():
    lab = loss_and_descent.move_the_line()
    for theta in (70, 91, 112):
        close(lab.set(theta=theta)["now"].get_xydata(), [[theta, parabola(theta)]])
        close(lab["squares"].get_ydata()[1::6], theta * X)


def test_secant():
    lab = loss_and_descent.secant()
    for h, theta in [(15, 80), (0.01, 100), (1, 72)]:
        close(lab.set(h=h, theta=theta)["slope"].get_ydata(), (11000 * (2 * theta + h) - 2e6) / 6)
        close(np.interp(theta + h, *lab["secant"].get_data()), parabola(theta + h))


def test_step_by_step():
    lab = loss_and_descent.step_by_step()
    for step, rate in [(20, 1e-5), (5, 5e-4), (3, 1e-4)]:
        path = descend(X[:, None], Y, rate, step, start=[80])[:, 0]
        close(lab.set(step=step, rate=rate)["hops"].get_data(), [path, parabola(path)])
    assert "86.53 − 0.0001 × (-16,044) = 88.14" in lab.caption


def test_two_parameters():
    lab = loss_and_descent.two_parameters()
    for b, w in [(0, 100), (1000, 60), (2500, 50)]:
        close(lab.set(b=b, w=w)["residuals"].get_ydata()[1::3], b + w * X)
        close(lab["now"].get_xydata(), [[b, w]])
    assert lab.caption.endswith("J = 0.")


def test_real_houses():
    lab = loss_and_descent.real_houses()
    for step in (0, 5, 500):
        close(lab.set(step=step)["path"].get_xydata(), descend(HUNDREDS, PRICE, 0.1, step))
