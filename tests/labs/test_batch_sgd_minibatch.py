"""Lesson 05: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import batch_sgd_minibatch
from tests.labs import reference as ref
from tests.labs.reference import AREA1, HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {"fair_race": "a million times the work", "sgd_limit": "more sharply curved"}


def test_race():
    lab = batch_sgd_minibatch.race()
    for rate, batch in [(0.1, 16), (0.01, 512), (0.3, 2)]:
        lab.set(rate=rate, batch=batch)
        for name, size in {"batch": None, "SGD": 1, "mini-batch": batch}.items():
            path = descend(AREA1, PRICE, rate, 100, size)
            close(lab[f"{name} path"].get_xydata(), path)
            close(lab[f"{name} curve"].get_ydata(), ref.excess(AREA1, PRICE, path))
    close(lab.set(count="samples seen")["batch curve"].get_xdata(), 1081 * np.arange(101))
    assert "SGD diverged" in lab.set(rate=1.6).caption and "Batch" not in lab.caption


def test_gradient_cloud():
    lab = batch_sgd_minibatch.gradient_cloud()
    for batch in (1, 32, 1081):
        rng = np.random.default_rng(0)
        draws = [rng.permutation(1081)[:batch] for _ in range(150)]
        wanted = [-AREA1[rows].T @ PRICE[rows] / batch for rows in draws]
        close(lab.set(batch=batch)["cloud"].get_xydata(), wanted)


def test_noise_floor():
    lab = batch_sgd_minibatch.noise_floor()
    for rate, half in [(0.25, 10), (0.05, 1), (0.5, 300)]:
        lab.set(rate=rate, half=half)
        falling = rate * half / (half + np.arange(300))
        for name, rates in {"constant": rate, "decaying": falling}.items():
            path = descend(AREA1, PRICE, rates, 300, 8)
            close(lab[f"{name} path"].get_xydata(), path)
            close(lab[f"{name} curve"].get_ydata(), ref.excess(AREA1, PRICE, path))


def test_your_descent():
    def halved(theta, X1, y, rate, steps):
        return descend(X1, y, rate / 2, steps, start=theta)[-1]

    lab = batch_sgd_minibatch.your_descent(halved)
    ref.shows_a_path_at_half_the_rate(lab, HUNDREDS, PRICE, [400, -100])
