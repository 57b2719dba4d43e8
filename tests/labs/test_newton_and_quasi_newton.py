"""Lesson 10: its figures recomputed, and the answers to its choices."""

import numpy as np
import pytest
from scipy.special import expit
from statsmodels.api import Logit

from gdlib.labs import newton_and_quasi_newton
from tests.labs import reference as ref
from tests.labs.reference import MALE, MASS, close

RIGHT_OPTIONS = {"convex_is_enough": "the step is enormous", "pick_a_solver": "L-BFGS"}


def height(w):
    return np.log(2 * np.cosh(w / 2))


def parabola(at, w):
    slope, curvature = np.tanh(at / 2) / 2, expit(at) * expit(-at)
    return height(at) + slope * (w - at) + curvature * (w - at) ** 2 / 2


def test_local_parabola():
    lab = newton_and_quasi_newton.local_parabola()
    for start in (-1, 1.8, 2.3):
        here = start
        for step in (1, 2):
            x, y = lab.set(start=start, step=step)["parabola"].get_data()
            close(y, parabola(here, x))
            there = here - np.sinh(here)
            jump = [[here, height(here)], [there, parabola(here, there)]]
            close(lab["jump"].get_xydata()[-3:-1], jump)
            close(lab["bottom"].get_xydata(), jump[1:])
            close(lab["now"].get_xydata(), [[there, height(there)]])
            close(lab["path"].get_xydata()[-2:], [[step - 1, here], [step, there]])
            here = there
        close(lab["drag start"].get_xydata(), [[start, height(start)]])
    assert "the parabola's bottom" in lab.set(start=5, step=0).caption


def test_the_parabola_moves_to_the_new_point_before_the_next_jump():
    lab, landed = newton_and_quasi_newton.local_parabola(), 1.8 - np.sinh(1.8)
    fitted, now = lab["parabola"], lab["now"]
    x = fitted.get_xdata()
    for step, share in [(1.15, 0.5), (1.35, 1)]:
        lab.frame([1.8, 0, step])
        close(fitted.get_ydata(), (1 - share) * parabola(1.8, x) + share * parabola(landed, x))
        close(now.get_xdata(), [landed])


@pytest.mark.parametrize("start", [2.2, 2.3, 2.5, 3, 3.5, 5, -5])
def test_every_far_start_diverges_unless_there_is_a_line_search(start):
    lab = newton_and_quasi_newton.local_parabola()
    assert "diverges" not in lab.set(start=start, step=0).caption
    for step in range(1, 7):
        assert "the run diverges" in lab.set(step=step).caption
    assert (np.diff(np.abs(lab["path"].get_ydata())) > 0).all()
    assert "Off the edge" in lab.caption and "e+" not in lab.caption
    assert "reached the bottom" in lab.set(steps="line search").caption


def test_a_near_start_closes_in():
    lab = newton_and_quasi_newton.local_parabola()
    assert "1.8 → −1.14\nThis jump landed nearer" in lab.caption
    assert "→ 0\nIt has reached the bottom" in lab.set(start=2.1, step=6).caption
    assert "3 → −7.02 → 551" in lab.set(start=3).caption


def test_race():
    X1 = ref.with_ones(MASS - 3)
    lab, peer = newton_and_quasi_newton.race(), Logit(MALE, X1)
    best = peer.fit(disp=False).params
    for start in ([0, 0], [-2, 3], [-4, 6]):
        lab.set(b=start[0], w=start[1], step=30)
        close(lab["drag b w"].get_xydata(), [start])
        close(
            lab["Newton path"].get_xydata()[1],
            start - np.linalg.solve(peer.hessian(start), peer.score(start)),
        )
        close(lab["BFGS path"].get_xydata()[-1], best, atol=1e-6)
        path = ref.descend(X1, MALE, 16 / 2 ** (1 / 3), 30, None, start, ref.entropy)
        close(lab["descent curve"].get_ydata(), np.linalg.norm(path - best, axis=1))
        close(lab.set(step=4)["descent path"].get_xydata(), path[:5])


def test_the_race_reports_only_what_has_happened_so_far():
    lab = newton_and_quasi_newton.race()
    assert "descent 5, BFGS 8, Newton 7" in lab.caption and "arrived" not in lab.caption
    assert lab.set(step=18).caption.endswith("\nNewton arrived at step 7.")
    assert lab.set(step=30).caption.endswith("BFGS arrived at step 19.")
    close(lab["descent curve"].get_ydata()[[0, -1]].round(2), [9.34, 0.14])


@pytest.mark.parametrize("start", [2.5, 3, -4, 5])
def test_a_shortened_step_lands_on_the_loss_and_says_how_much_of_it_was_taken(start):
    lab = newton_and_quasi_newton.local_parabola().set(steps="line search", start=start, step=1)
    parts = next(k for k in (1, 2, 4, 8, 16) if height(start - np.sinh(start) / k) < height(start))
    there = start - np.sinh(start) / parts
    close(lab["jump"].get_xydata()[:2], [[start, height(start)], [there, height(there)]])
    assert f"takes 1/{parts} of it" in lab.caption
    assert lab.caption.partition("): ")[2] in ("", "the parabola's bottom.")  # the run is in view
