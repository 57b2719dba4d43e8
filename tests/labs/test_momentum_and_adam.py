"""Lesson 09: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import momentum_and_adam
from tests.labs import reference as ref
from tests.labs.reference import PRICE, close

RIGHT_OPTIONS = {"too_much_momentum": "Swing to and fro", "what_adam_fixes": "in grams"}


def test_heavy_ball():
    lab, X1 = momentum_and_adam.heavy_ball(), ref.with_ones(ref.HOUSES.area / 100)
    for rate, beta in [(0.1, 0.76), (0.01, 0.98), (0.2, 0)]:
        path = [np.array([400.0, -100])] * 2
        for _ in range(80):
            gradient = X1.T @ (X1 @ path[-1] - PRICE) / 1081
            path.append(path[-1] - rate * gradient + beta * (path[-1] - path[-2]))
        close(lab.set(rate=rate, beta=beta)["momentum path"].get_xydata(), path[1:])
        close(lab["momentum curve"].get_ydata(), ref.excess(X1, PRICE, path[1:]))


def test_rotate():
    lab = momentum_and_adam.rotate()
    for angle, rate in [(0, 0.05), (45, 0.01), (80, 0.3)]:
        turn = np.exp(1j * np.radians(angle))
        plain = (-4 * (99 / 101) ** np.arange(121) + 1j * (-99 / 101) ** np.arange(121)) * turn
        close(
            lab.set(angle=angle, rate=rate)["plain, tuned path"].get_data(),
            [plain.real, plain.imag],
        )
        theta, v, s = np.array([plain[0].real, plain[0].imag]), 0, 0
        for t in range(1, 31):
            level = complex(*theta) / turn
            g = complex(level.real, 100 * level.imag) * turn
            v, s = (
                0.9 * v + 0.1 * np.r_[g.real, g.imag],
                0.999 * s + 0.001 * np.r_[g.real, g.imag] ** 2,
            )
            theta = theta - rate * v / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
        close(lab["Adam path"].get_xydata()[30], theta)
