"""Lesson 07: its figures recomputed, and the answers to its choices."""

import numpy as np
from scipy.special import expit
from scipy.stats import bernoulli, zscore

from gdlib.labs import likelihood_to_cross_entropy
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, close, descend

RIGHT_OPTIONS = {"what_is_bernoulli": "The label"}


def test_each_likelihood():
    lab = likelihood_to_cross_entropy.each_likelihood()
    mass, male = np.array(sorted(zip(MASS[::15], MALE[::15]))).T
    for w, b in [(2, 0), (-4, 1), (12, -2)]:
        wanted = bernoulli.pmf(male, expit(b + w * (mass - 3.7)))
        close(lab.set(w=w, b=b)["bars"].get_ydata()[1::3], wanted)


def test_training():
    lab = likelihood_to_cross_entropy.training()
    X1 = ref.with_ones(zscore(ref.PENGUINS.bill_depth), zscore(ref.PENGUINS.body_mass))
    y = (ref.PENGUINS.sex == "male").to_numpy() * 1.0
    for rate, batch, step in [(1, 32, 120), (0.1, 1, 5), (3, 333, 0)]:
        path = descend(X1, y, rate, 120, batch, [0, 1, -1], ref.entropy)
        lab.set(rate=rate, batch=batch, step=step)
        close(lab["curve"].get_ydata(), ref.log_loss(X1, y, path))
        close(ref.with_ones(*lab["boundary"].get_data()) @ path[step], 0)
