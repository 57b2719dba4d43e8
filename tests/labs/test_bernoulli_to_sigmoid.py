"""Lesson 06: its figures recomputed, and the answers to its choices."""

import numpy as np
from scipy.optimize import fsolve
from scipy.special import expit
from scipy.stats import linregress

from gdlib.labs import bernoulli_to_sigmoid
from tests.labs.reference import MALE, MASS, close

RIGHT_OPTIONS = {"why_not_step": "not monotone", "which_is_the_link": "The logit is the link"}


def test_far_point():
    lab = bernoulli_to_sigmoid.far_point()
    assert "0 of 10" in lab.caption and (MASS[7::15] == 3.2).sum() == 2
    for heavy, wrong in [(4.5, 0), (8, 2), (12, 4)]:
        fit = linregress([*MASS[7::15], heavy], [*MALE[7::15], 1])
        lab.set(heavy=heavy)
        for name in ["line", "close line"]:
            x, y = lab[name].get_data()
            close(y, fit.intercept + fit.slope * x)
        close(fit.intercept + fit.slope * lab["boundary"].get_xdata()[0], 0.5)
        his = fit.intercept + fit.slope * heavy
        close(lab["miss"].get_xydata(), [(heavy, 1), (heavy, his)])
        close(lab["drag heavy"].get_xydata(), [(heavy, 1)])
        close(lab["wrong"].get_xdata(), [3.95, 4.15, 4.25, 4.475][:wrong])
        assert f"{wrong} of 10" in lab.caption and f"predicts {his:.2f}" in lab.caption


def test_the_newcomer_does_not_move_the_sigmoid():
    X1, y = np.c_[np.ones(10), MASS[7::15]], MALE[7::15]
    b, w = fsolve(lambda theta: X1.T @ (expit(X1 @ theta) - y) + [0, 0.01] * theta, [-30, 8])
    lab = bernoulli_to_sigmoid.far_point().set(model="sigmoid (for section 3)")
    for heavy in (6, 12):
        x, p = lab.set(heavy=heavy)["line"].get_data()
        close(p, expit(b + w * x), atol=1e-5)
        close(lab["boundary"].get_xdata(), -b / w, atol=1e-5)
        assert "0 of 10" in lab.caption and "predicts 1.00" in lab.caption
        assert "penalty" in lab.caption
    assert "penalty" not in lab.set(model="line").caption


def test_fit_by_hand():
    lab = bernoulli_to_sigmoid.fit_by_hand()
    for w, b, threshold in [(4, 0, 0.5), (-3, 1, 0.2), (15, -2, 0.9)]:
        x, p = lab.set(w=w, b=b, threshold=threshold)["curve"].get_data()
        close(p, expit(b + w * x))
        edge = lab["boundary"].get_xdata()[0]
        close(expit(b + w * edge), threshold)
        close(lab["called male"].get_xy()[:2, 0], [1.2 if w > 0 else -1.1, edge])
        close(lab["drag b"].get_xydata(), [(-b / w, 0.5)])
        close(lab["drag w"].get_ydata(), expit(b + w * lab["drag w"].get_xdata()[0]))
        close(lab["drag threshold"].get_ydata(), threshold)
        said = expit(b + w * (MASS - 3.7)) >= threshold
        close(lab["wrong"].get_xdata(), MASS[said != MALE] - 3.7)
        assert len(np.unique(lab["wrong"].get_xydata(), axis=0)) == (said != MALE).sum()
        assert f"{(said == MALE).mean():.0%} right" in lab.caption
        assert (
            f"male: {(said > MALE).sum()}. Males called female: {(said < MALE).sum()}."
            in lab.caption
        )


def test_a_level_curve_gives_every_bird_one_verdict():
    lab = bernoulli_to_sigmoid.fit_by_hand()
    for b, side, wrong in [(0, "called male", "male: 73."), (-1, "called female", "female: 73.")]:
        close(np.ptp(lab.set(w=0, b=b)[side].get_xy()[:, 0]), 2.3)
        assert wrong in lab.caption and "Off the edge" not in lab.caption
