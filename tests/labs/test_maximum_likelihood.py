"""Lesson 02: its figures recomputed, and the answers to its choices."""

import numpy as np
from scipy import stats

from gdlib.labs import maximum_likelihood
from tests.labs.reference import X, Y, close

RIGHT_OPTIONS = {
    "many_residuals": "Lopsided, as before",
    "density_above_one": "a probability of about 0.04",
}


def test_many_effects():
    lab = maximum_likelihood.many_effects()
    for k in (1, 5, 100):
        edges, heights = lab.set(effects=k)["histogram"].get_data()
        share = np.diff(stats.gamma.cdf(k + np.sqrt(k) * np.unique(edges), k))
        close(heights[::2] * 0.2, share, atol=0.015)


def test_bells():
    lab = maximum_likelihood.bells()
    for theta, sigma in [(86, 350), (100, 250), (76, 800)]:
        thetas, curve = lab.set(theta=theta, sigma=sigma)["minus log"].get_data()
        close(curve, [-stats.norm.logpdf(Y, t * X, sigma).sum() for t in thetas])
        close(lab["bars"].get_xdata()[1::3], X + 6000 * stats.norm.pdf(Y, theta * X, sigma))
        close(lab["likelihood"].get_ydata(), np.exp(curve.min() - curve))
