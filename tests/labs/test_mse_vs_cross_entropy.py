"""Lesson 08: its figures recomputed, and the answers to its choices."""

import numpy as np
from scipy.special import expit
from scipy.stats import zscore

from gdlib.labs import mse_vs_cross_entropy
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, close, descend

RIGHT_OPTIONS = {
    "which_punishes": "Cross-entropy",
    "just_raise_the_rate": "depends on the score",
    "find_the_error": "can no longer vanish",
}


def test_neuron_race():
    lab = mse_vs_cross_entropy.neuron_race()
    for score, rate in [(2, 0.15), (8, 1), (-1, 10)]:
        lab.set(score=score, rate=rate)
        for name, slope in {
            "squared error": ref.sigmoid_squared,
            "cross-entropy": ref.entropy,
        }.items():
            path = descend(np.ones((1, 2)), np.zeros(1), rate, 200, None, [score / 2] * 2, slope)
            close(lab[name].get_ydata(), expit(path.sum(axis=1)))
    assert "step 52" in lab.set(score=2, rate=0.15).caption


def test_surfaces():
    lab, X1 = mse_vs_cross_entropy.surfaces(), ref.with_ones(zscore(MASS))
    for b, w, rate in [(4, -8, 1), (0, 0, 0.1), (-5, 5, 3)]:
        lab.set(b=b, w=w, rate=rate)
        path = descend(X1, MALE, rate, 150, None, [b, w], ref.entropy)
        close(lab["cross-entropy"].get_data_3d(), [*path.T, ref.log_loss(X1, MALE, path)])
        path = descend(X1, MALE, rate, 150, None, [b, w], ref.sigmoid_squared)
        heights = np.mean((expit(path @ X1.T) - MALE) ** 2, axis=1) / 2
        close(lab["squared error"].get_data_3d(), [*path.T, heights])


def test_your_gradient():
    lab = mse_vs_cross_entropy.your_gradient(ref.halved(ref.sigmoid_squared))
    X1 = ref.with_ones(zscore(MASS))
    ref.shows_a_path_at_half_the_rate(lab, X1, MALE, [3, -3], ref.sigmoid_squared)
