"""Lesson 06: its figures recomputed, and the answers to its choices."""

from scipy.special import expit
from scipy.stats import linregress

from gdlib.labs import bernoulli_to_sigmoid
from tests.labs.reference import MALE, MASS, close

RIGHT_OPTIONS = {"why_not_step": "not monotone", "which_is_the_link": "The logit is the link"}


def test_far_point():
    lab = bernoulli_to_sigmoid.far_point()
    for heavy, wrong in [(4.5, 0), (8, 2), (12, 4)]:
        fit = linregress([*MASS[7::15], heavy], [*MALE[7::15], 1])
        x, y = lab.set(heavy=heavy)["line"].get_data()
        close(y, fit.intercept + fit.slope * x)
        close(fit.intercept + fit.slope * lab["boundary"].get_xdata()[0], 0.5)
        assert f"{wrong} of 10" in lab.caption


def test_fit_by_hand():
    lab = bernoulli_to_sigmoid.fit_by_hand()
    for w, b, threshold in [(4, 0, 0.5), (-3, 1, 0.2), (15, -2, 0.9)]:
        x, p = lab.set(w=w, b=b, threshold=threshold)["curve"].get_data()
        close(p, expit(b + w * x))
        close(expit(b + w * lab["boundary"].get_xdata()[0]), threshold)
