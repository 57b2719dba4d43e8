"""Lesson 04: its figures recomputed, and the answers to its choices."""

import numpy as np
import pytest

from gdlib.labs import learning_rate
from gdlib.live.controls import stops
from gdlib.live.labels import Label
from tests.labs import reference as ref
from tests.labs.reference import HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {
    "predict_the_factor": "changes sides at each step, and shrinks",
    "read_the_curve": "Standardise",
}


BEST, CURVATURE = 1000 / 11, 11000 / 3
SPREAD = ref.HOUSES.area.std(ddof=0)


def nearest_notch(lab, name, value):
    return min(stops(lab.controls[name]), key=lambda stop: abs(stop - value))


def test_one_parameter():
    lab = learning_rate.one_parameter()
    assert "Off the edge" not in lab.caption
    for rate, start, step in [(3e-5, 80, 12), (4.8e-4, 100.5, 5), (5.6e-4, 88, 12), (1e-4, 80, 0)]:
        factor = 1 - rate * CURVATURE
        errors = (start - BEST) * factor ** np.arange(step + 1)
        lab.set(rate=rate, start=start, step=step)
        close(lab["errors"].get_ydata(), errors)
        close(lab["hops"].get_data(), [BEST + errors, ref.parabola(BEST + errors)])
        close(lab["drag start"].get_xydata(), [[start, ref.parabola(start)]])
        close(lab["factors"].get_xydata(), [[rate, factor]])
        close(lab["drag rate"].get_xydata(), [[rate, factor]])
        words = f"Step {step} takes the error to" if step else "At the start the error is"
        assert f"{words} {errors[-1]:.2f}" in lab.caption.replace("−", "-")


def test_each_behaviour_is_on_a_notch_and_is_named():
    lab = learning_rate.one_parameter()
    for times, said in [
        (0.1, "crawls"),
        (0.5, "closes in"),
        (1, "by 0.00: descent lands"),
        (1.5, "zigzags"),
        (2, "by −1.00: descent hops between two points"),
        (2.1, "explodes"),
    ]:
        assert said in lab.set(rate=nearest_notch(lab, "rate", times / CURVATURE)).caption
    assert "Off the edge" in lab.caption


def test_two_axes():
    lab = learning_rate.two_axes()
    _, singular, axes = np.linalg.svd(HUNDREDS, full_matrices=False)
    curvatures, best = singular[::-1] ** 2 / 1081, np.linalg.lstsq(HUNDREDS, PRICE)[0]
    for rate, b, w, step in [(0.02, 400, -100, 40), (0.2, -100, 0, 3), (0.37, 600, 200, 12)]:
        path = descend(HUNDREDS, PRICE, rate, step, None, [b, w])
        close(lab.set(rate=rate, b=b, w=w, step=step)["path"].get_xydata(), path)
        close(lab["factors"].get_ydata(), 1 - rate * curvatures)
        for name, axis in zip(["sharp", "gentle"], axes):
            first, last = (path[[0, -1]] - best) @ axis
            close(np.diff(lab[f"{name} part"].get_xydata(), axis=0), [last * axis])
            assert f"{abs(last / first):.0%} of the {name} part" in lab.caption
    assert "diverged" not in lab.set(rate=0.5, step=1).caption
    assert "diverged" in lab.set(step=40).caption


def test_bowl_axes_draws_each_vector_and_its_product():
    panels = learning_rate.bowl_axes().figure.axes
    tips = [[(1, 0), (2, 1)], [(1, 1), (3, 3)], [(1, -1), (1, -1)]]
    for axes, wanted in zip(panels, tips, strict=True):
        lines = {line.get_gid(): line.get_xydata() for line in axes.lines}
        close([lines["e"][1], lines["He"][1]], wanted)
        for k, height in enumerate([1, 4, 9]):
            ((a, c),) = lines[f"height {k}"]
            close(a * a + a * c + c * c, height)


def test_change_the_unit():
    lab = learning_rate.change_the_unit()
    for unit, b, w, step in [(25, -440, 480, 30), (88, 100, 600, 2), (200, 300, -200, 7)]:
        x = (ref.HOUSES.area - ref.HOUSES.area.mean()).to_numpy() / unit
        X1, best = ref.with_ones(x), np.polyfit(x, PRICE, 1)[::-1]
        errors = descend(X1, PRICE, 1 / max(1, x.var()), step, None, best + [b, w]) - best
        shares = np.hypot(*errors.T) / np.hypot(b, w)
        close(lab.set(unit=unit, b=b, w=w, step=step)["path"].get_xydata(), errors)
        close(lab["distance"].get_ydata(), shares)
        close(lab["round path"].get_xydata(), [[b, w]] + step * [[0, 0]])
        for points in [lab["contours"].get_xydata(), lab["drag unit"].get_xydata()]:
            close(ref.excess(X1, PRICE, points + best), 25e3)
        close(ref.excess(X1, PRICE, lab["band 1"].get_xy() + best), 75e3)
        assert f"condition number is {np.linalg.cond(X1) ** 2:.1f}" in lab.caption
        assert f": {shares[-1]:.1%} of the error" in lab.caption


def test_the_round_unit_is_on_a_notch_and_lands_at_once():
    lab = learning_rate.change_the_unit()
    assert "221 m²" in lab.caption
    assert nearest_notch(lab, "unit", SPREAD) == pytest.approx(SPREAD)
    assert "Left by step 1: 0.0%" in lab.set(unit=SPREAD, step=1).caption
    assert ": 0.0% of the error" in lab.set(b=0, w=0).caption


def test_loss_curves_are_named_and_differ_in_colour():
    curves = {f"rate {k}": np.linspace(2e5, 4e4 * k, 31) for k in range(1, 5)}
    labels = learning_rate.loss_curves(curves).figure.findobj(Label)
    assert len({label.line.get_color() for label in labels}) == 4
    for label in labels:
        close(label.line.get_ydata(), curves[label.text] / 1000)


def test_the_rate_that_clears_the_sharp_axis_leaves_a_third_of_the_gentle_part():
    gentle, sharp = np.linalg.eigvalsh(HUNDREDS.T @ HUNDREDS / len(PRICE))
    assert round(1 / sharp, 2) == 0.19 and round((1 - gentle / sharp) ** 40, 2) == 0.33
    lab = learning_rate.two_axes()
    rate = min(stops(lab.controls["rate"]), key=lambda notch: abs(notch - 0.19))
    assert "33% of the gentle part and 0% of the sharp" in lab.set(rate=rate, step=40).caption
