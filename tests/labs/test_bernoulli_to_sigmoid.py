"""Lesson 06: its figures recomputed, the numbers in its prose, and the answers to its choices."""

import numpy as np
import sympy as sp
from scipy.integrate import quad
from scipy.optimize import fsolve
from scipy.special import expit, logit
from scipy.stats import binom, geom, linregress, norm, poisson

import gdlib as gd
from gdlib.labs import bernoulli_to_sigmoid as lab
from gdlib.labs.bernoulli_to_sigmoid.figures.birds import TEN_LABELS, TEN_MASSES
from tests.labs.reference import ADELIE, MALE, MASS, close, with_ones

RIGHT_OPTIONS = {
    "line_cut_off": "stays the same",
    "where_a_sigmoid_formula_fails": "e^z)$ at $z = 800",
    "model_for_positive_prices": "another link, the square root",
    "why_not_step": "not monotone",
    "which_is_the_link": "The logit is the link",
}
U = sp.Symbol("u")


def share_in_band(kg):
    grams = round(1000 * kg)
    return MALE[ADELIE.body_mass.between(grams - 200, grams + 200)].mean()


def best_sigmoid(x, y, start):
    X1 = with_ones(x)
    return fsolve(lambda theta: X1.T @ (expit(X1 @ theta) - y), start, xtol=1e-11)


def test_share_of_males():
    figure = lab.share_of_males().set(middle=3.9)
    close(
        figure["shares"].get_xydata(), [(kg, share_in_band(kg)) for kg in np.linspace(3, 3.9, 10)]
    )
    close(figure["now"].get_xydata(), [(3.9, 33 / 46)])
    close(figure["band"].get_xy()[:2, 0], [3.7, 4.1])
    assert "46 birds" in figure.caption and "males is 33" in figure.caption
    assert "55 birds. The number of males is 20, a share of 0.36" in figure.set(middle=3.6).caption
    assert share_in_band(3.6) < 0.5 < share_in_band(3.7) < 0.52


def test_the_ten_birds_are_real():
    assert set(zip(TEN_MASSES, TEN_LABELS)) <= set(zip(MASS, MALE))


def test_far_point():
    figure = lab.far_point()
    for heavy, males_lost in [(4.3, []), (6, [3.8]), (8, [3.8, 3.95, 4.1])]:
        fit = linregress([*TEN_MASSES, heavy], [*TEN_LABELS, 1])
        x, y = figure.set(heavy=heavy)["line"].get_data()
        close(y, fit.intercept + fit.slope * x)
        close(fit.intercept + fit.slope * figure["line boundary"].get_xdata()[0], 0.5)
        his = fit.intercept + fit.slope * heavy
        close(figure["line miss"].get_xydata(), [(heavy, 1), (heavy, his)])
        close(figure["line changed"].get_xdata(), males_lost)
        for part in ["line", "line boundary", "line changed"]:
            close(figure[f"close {part}"].get_xydata(), figure[part].get_xydata())
        assert f"predicts {his:.2f}" in figure.caption
        assert (
            f"{' (the crosses)' if males_lost else 'changed'}: {len(males_lost)}." in figure.caption
        )


def test_the_opening_line_leaves_the_range_at_both_ends():
    fit = linregress([*TEN_MASSES, 4.3], [*TEN_LABELS, 1])
    assert fit.intercept + fit.slope * TEN_MASSES.min() < 0
    assert round(fit.intercept + fit.slope * 4.3, 2) == 1.16


def test_the_dashed_line_misses_the_newcomer_by_far():
    fit = linregress(TEN_MASSES, TEN_LABELS)
    close(lab.far_point().set(heavy=8)["dashed"].get_xydata(), [(8, fit.intercept + 8 * fit.slope)])
    assert round(fit.intercept + 8 * fit.slope, 1) == 5.2


def test_a_line_on_all_the_birds_gives_good_verdicts_and_impossible_probabilities():
    for mass, male in [([*MASS, 8], [*MALE, 1]), (MASS, MALE)]:
        fit = linregress(mass, male)
        p = fit.intercept + fit.slope * MASS
        assert ((p >= 0.5) == MALE).sum() == 126
    assert ((p < 0) | (p > 1)).sum() == 28


def test_heavy_bird_test():
    figure = lab.heavy_bird_test()
    b, w = best_sigmoid(TEN_MASSES, TEN_LABELS, [-50, 14])
    unmoved = "3.55 kg. Verdicts changed: 0."
    for heavy in (4.3, 5, 8):
        b, w = best_sigmoid([*TEN_MASSES, heavy], [*TEN_LABELS, 1], [b, w])
        x, p = figure.set(heavy=heavy)["sigmoid"].get_data()
        close(p, expit(b + w * x), atol=1e-5)
        close(figure["sigmoid boundary"].get_xdata(), -b / w, atol=1e-5)
        assert figure.caption.endswith(unmoved)
    close(figure["line changed"].get_xdata(), [3.8, 3.95, 4.1])


def test_staircase():
    figure = lab.staircase()
    for jump, wrong in [(3.3, [3.35, 3.45, 3.55]), (3.7, [3.5]), (3.8, [3.5])]:
        close(figure.set(jump=jump)["wrong"].get_xdata(), wrong)
        close(figure["now"].get_xydata(), [(jump, len(wrong))])
        close(figure["step"].get_xydata()[1:3], [(jump, 0), (jump, 1)])
    for jump in (4.0, 4.02, 4.04):  # the opening place, and a notch each way
        assert figure.set(jump=jump).caption.endswith(": 3.")


def test_three_number_lines():
    figure = lab.three_number_lines()
    for p, odds, log_odds in [(0.2, 0.25, "−1.39"), (0.8, 4, "1.39"), (0.01, 1 / 99, "−4.60")]:
        places = [3 * (p - 0.5), (odds - 1) / 2, logit(p)]  # on each line's own ruler
        close(figure.set(p=p)["thread"].get_xdata()[[0, 1, 4]], places)
        close([figure[name].get_xdata()[0] for name in ("p", "odds", "log-odds")], places)
        assert f"= {odds:.2f}." in figure.caption and f") = {log_odds}." in figure.caption
    assert "Off the edge (►): the odds" in figure.set(p=0.99).caption


def test_fit_by_hand():
    figure = lab.fit_by_hand()
    for w, b, threshold in [(4, 0, 0.5), (-3, 1, 0.2), (15, -2, 0.9)]:
        x, p = figure.set(w=w, b=b, threshold=threshold)["curve"].get_data()
        close(p, expit(b + w * x))
        edge = figure["boundary"].get_xdata()[0]
        close(expit(b + w * edge), threshold)
        close(figure["called male"].get_xy()[:2, 0], [1.2 if w > 0 else -1.1, edge])
        close(figure["drag b"].get_xydata(), [(-b / w, 0.5)])
        close(figure["drag threshold"].get_ydata(), threshold)
        said = expit(b + w * (MASS - 3.7)) >= threshold
        close(figure["wrong"].get_xdata(), MASS[said != MALE] - 3.7)
        assert f"{(said == MALE).mean():.0%} right" in figure.caption
        mistakes = f"male: {(said > MALE).sum()}. Males called female: {(said < MALE).sum()}."
        assert mistakes in figure.caption


def test_the_hand_fit_that_the_lesson_names():
    gap = np.mean(
        [abs(expit(6 * (kg - 3.7)) - share_in_band(kg)) for kg in np.linspace(3, 4.6, 17)]
    )
    assert round(gap, 2) == 0.02 and "dots is 0.02." in lab.fit_by_hand().set(w=6, b=0).caption
    assert round(max(((edge <= MASS) == MALE).mean() for edge in MASS), 2) == 0.86


def test_a_level_curve_gives_every_bird_one_verdict():
    figure = lab.fit_by_hand()
    for b, side, wrong in [(0, "called male", "male: 73."), (-1, "called female", "female: 73.")]:
        close(np.ptp(figure.set(w=0, b=b)[side].get_xy()[:, 0]), 2.3)
        assert wrong in figure.caption and "Off the edge" not in figure.caption


def shows_slopes(figure, curve, readings):
    """The tangent and the trail agree with sympy, and with the slopes that the lesson quotes."""
    height, slope = sp.lambdify(U, curve), sp.lambdify(U, curve.diff(U))
    for at, quoted in readings.items():
        x, y = figure.set(at=at)["tangent"].get_data()
        close(y, height(at) + slope(at) * (x - at), atol=1e-5)
        x, y = figure["slopes"].get_data()
        close(y, slope(x), atol=1e-5)
        close(x[-1], at)
        close(figure["now"].get_xydata(), [(at, quoted)], atol=0.005)
        close(figure.caption.split()[-1].rstrip(".").replace("−", "-"), slope(at), atol=0.001)


def test_slope_of_exp():
    shows_slopes(lab.slope_of_exp(), sp.exp(U), {0: 1, 1: 2.72})


def test_slope_of_ln():
    shows_slopes(lab.slope_of_ln(), sp.log(U), {1: 1, 2: 0.5, 4: 0.25})


def test_slope_of_one_over_u():
    shows_slopes(lab.slope_of_one_over_u(), 1 / U, {1: -1, 2: -1 / 4, 4: -1 / 16})


def test_slope_of_sigmoid():
    shows_slopes(
        lab.slope_of_sigmoid(), 1 / (1 + sp.exp(-U)), {-2.2: 0.09, -1.4: 0.16, -0.4: 0.24, 0: 0.25}
    )


def test_slope_of_a():
    shows_slopes(lab.slope_of_a(), sp.log(1 + sp.exp(U)), {0: 0.5, 1.4: 0.8})


def test_coin_taken_apart():
    figure = lab.coin_taken_apart()
    for eta in (-1.5, 0, 1.4):
        figure.set(eta=eta)
        p = expit(eta)
        spans = {
            "amount": [(0, 1), (0, p / (1 - p))],
            "stack": [(0, 1), (1, 1 / (1 - p))],
            "probability": [(0, 1 - p), (0, p)],
        }
        for name, wanted in spans.items():
            close([figure[f"{name} {y}"].get_xy()[1:3, 1] for y in (0, 1)], wanted)
    assert figure.caption.endswith("= 0.80.")


def test_the_coins_caption_can_be_checked_by_hand():
    figure = lab.coin_taken_apart()
    for eta in np.linspace(-1.5, 1.5, 61):
        amount, _, total, _, p = figure.set(eta=eta).caption.rstrip(".").split()[-5:]
        assert f"{float(amount) / float(total):.2f}" == p


def test_a_nudge_to_the_two_tosses():
    amounts = [1, 2, 1] * np.exp((np.log(2) + 0.001) * np.arange(3))
    close([*amounts, amounts.sum()], [1, 4.004, 4.008, 9.012], atol=5e-5)
    close([np.log(amounts.sum() / 9)], [0.00133], atol=5e-6)


def test_two_tosses_taken_apart():
    figure = lab.two_tosses_taken_apart()
    for factor in (0.5, 1, 2):
        figure.set(factor=factor)
        heights = [figure[f"probability {y}"].get_xy()[2, 1] for y in range(3)]
        close(heights, binom.pmf(range(3), 2, factor / (1 + factor)))
    close([figure[f"amount {y}"].get_xy()[2, 1] for y in range(3)], [1, 4, 4])
    close([figure[f"stack {y}"].get_xy()[1:3, 1] for y in range(3)], [(0, 1), (1, 5), (5, 9)])
    assert "total is 9." in figure.caption and "A = 2.20" in figure.caption
    close(binom.mean(2, 2 / 3), 12 / 9)


def test_bell_taken_apart():
    figure = lab.bell_taken_apart()
    for eta in (-1.5, 1):
        area, _ = quad(lambda y, eta: norm.pdf(y) * np.exp(eta * y), -20, 20, args=eta)
        y, density = figure.set(eta=eta)["density"].get_data()
        close(density, norm.pdf(y, loc=eta))
        close(figure["amounts"].get_ydata(), area * norm.pdf(y, loc=eta))
        assert f"area is {area:.2f}" in figure.caption
    assert "1.65" in figure.caption and "about 0.50" in figure.caption


def test_probit_is_within_a_hundredth_of_a_sigmoid():
    z, areas = lab.another_s_curve().figure.axes[1].lines[0].get_data()
    close(areas, norm.cdf(z))
    z = np.linspace(-10, 10, 2001)
    assert np.abs(norm.cdf(z) - expit(1.7 * z)).max() < 0.01


def test_the_fit_to_all_the_birds():
    b, w = best_sigmoid(MASS - 3.7, MALE, [0, 5])
    assert (round(w, 2), round(np.exp(0.1 * w), 1)) == (7.81, 2.2)
    assert ((b + w * (MASS - 3.7) >= 0) == MALE).sum() == 122
    assert round(b, 2) == 0.16
    curve, dots = lab.against_the_birds(b, w).figure.axes[0].lines[-2:]
    close(curve.get_ydata(), expit(b + w * (curve.get_xdata() - 3.7)))
    close(dots.get_ydata(), [share_in_band(kg) for kg in dots.get_xdata()])


def test_coins_and_bells():
    left, right = lab.coins_and_bells(0.16, 7.81).figure.axes
    bars = np.reshape([bar.get_width() for bar in left.patches], (3, 2))
    means = bars[:, 1] / bars.sum(axis=1)
    close(means, [0.2, 0.54, 0.85], atol=0.005)
    close(left.lines[-1].get_ydata(), means)
    line, dots = right.lines[-2:]
    close(np.interp(dots.get_xdata(), *line.get_data()), dots.get_ydata())
    for shape, (size, mean) in zip(right.collections, dots.get_xydata(), strict=True):
        x, y = shape.get_paths()[0].vertices.T
        close(x[x > size] - size, 1.5 * norm.pdf(y[x > size], mean))


def test_the_numbers_in_the_prose():
    assert round(np.exp(1.72), 1) == 5.6
    line = linregress(np.r_[TEN_MASSES, 4.3], np.r_[TEN_LABELS, 1])
    assert (line.intercept + line.slope * TEN_MASSES < 0).sum() == 2
    close([np.exp(0.001), 2**0.001], [1.0010005, 1.00069], atol=4e-6)
    close([expit(3.5), expit(-2.2), expit(1.39), np.log(5)], [0.97, 0.1, 0.8, 1.61], atol=0.005)
    assert round(np.log(1.001), 7) == 0.0009995
    close(logit([0.9, 0.99]), [2.2, 4.6], atol=0.005)
    close([np.exp(-2), expit(2)], [0.135, 0.88], atol=0.001)
    close(quad(lambda y: np.exp(-2 * y), 0, np.inf)[0], 1 / 2)
    assert 709.5 < np.log(np.finfo(float).max) < 710
    close(poisson.pmf(3, 2), 2**3 / 6 / np.exp(2))


def test_the_worded_exercises_have_the_answers_that_scipy_gives():
    heavier = expit(logit(0.2) + 2 * np.log(2.2))
    assert gd.exercise("odds_of_a_heavier_bird").check(f"{heavier:.3f}").passed
    mean = binom.mean(10, expit(np.log(1.5)))
    assert gd.exercise("mean_of_ten_tosses").check(f"{mean:.3f}").passed
    assert gd.exercise("chance_of_three_ones").check(f"{binom.pmf(3, 3, 2 / 3):.3f}").passed


def test_the_misses_fit_the_pattern():
    eta = sp.sympify(gd.exercise("natural_parameter_of_misses").reference).subs("q", 0.3)
    a = sp.sympify(gd.exercise("log_partition_of_misses").reference).subs("eta", eta)
    y = np.arange(5)
    close(np.exp(float(eta) * y - float(a)), geom.pmf(y + 1, 0.7))


def test_only_the_safer_formula_passes_the_sigmoid_exercise():
    assert not gd.exercise("sigmoid").check(lambda z: np.exp(z) / (1 + np.exp(z))).passed
    assert gd.exercise("sigmoid").check(lambda z: 1 / (1 + np.exp(-z))).passed
