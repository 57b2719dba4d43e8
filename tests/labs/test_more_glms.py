"""Lesson 12: its figures recomputed, and the answers to its choices."""

import numpy as np
from matplotlib.path import Path
from scipy.special import log_softmax, softmax
from scipy.stats import zscore

from gdlib.labs import more_glms
from tests.labs import reference as ref
from tests.labs.reference import close

RIGHT_OPTIONS = {"why_a_reference": "Nothing"}


def test_regions():
    lab, birds = more_glms.regions(), ref.PENGUINS
    X1 = ref.with_ones(zscore(birds.bill_length), zscore(birds.bill_depth))
    names = ["Adelie", "Chinstrap", "Gentoo"]
    Y = birds.species.to_numpy()[:, None] == names
    for step, rate in [(40, 3), (0, 1), (5, 0.1)]:
        W = np.array([[0.0, 0, 0], [0, -1, 0], [0, 0, 1]])
        for _ in range(step):
            W[1:] -= rate * ((softmax(X1 @ W.T, axis=1) - Y).T @ X1)[1:] / 333
        lab.set(step=step, rate=rate)
        close(lab["now"].get_ydata(), -log_softmax(X1 @ W.T, axis=1)[Y].mean())
        for k, name in enumerate(names):
            inside = Path(lab[name].get_xy()).contains_points(X1[:, 1:])
            assert (inside == ((X1 @ W.T).argmax(axis=1) == k)).all()
