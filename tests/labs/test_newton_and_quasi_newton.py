"""Lesson 10: its figures recomputed, and the answers to its choices."""

import numpy as np
from scipy.special import expit
from statsmodels.api import Logit

from gdlib.labs import newton_and_quasi_newton
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, close

RIGHT_OPTIONS = {"convex_is_enough": "the step is enormous", "pick_a_solver": "L-BFGS"}


def test_local_parabola():
    lab = newton_and_quasi_newton.local_parabola()
    for start in (-1, 1.8, 3):
        x, y = lab.set(start=start)["parabola"].get_data()
        height, slope, bend = (
            np.log(2 * np.cosh(start / 2)),
            np.tanh(start / 2) / 2,
            expit(start) * expit(-start),
        )
        close(y, height + slope * (x - start) + bend * (x - start) ** 2 / 2)
        close(lab["path"].get_ydata()[:2], [start, start - np.sinh(start)])
    assert "diverged" in lab.caption and "diverged" not in lab.set(steps="line search").caption


def test_race():
    lab, peer = newton_and_quasi_newton.race(), Logit(MALE, ref.with_ones(MASS - 3))
    best = peer.fit(disp=False).params
    for start in ([0, 0], [-2, 3], [-4, 6]):
        lab.set(b=start[0], w=start[1])
        close(
            lab["Newton path"].get_xydata()[1],
            start - np.linalg.solve(peer.hessian(start), peer.score(start)),
        )
        close(lab["BFGS path"].get_xydata()[-1], best, atol=1e-6)
        close(
            lab["descent curve"].get_ydata(),
            np.linalg.norm(lab["descent path"].get_xydata() - best, axis=1),
        )
