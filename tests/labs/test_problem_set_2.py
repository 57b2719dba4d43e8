"""Problem set 2: its answers, figures and numbers, against sympy, scipy and statsmodels."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, optimize, stats
from scipy.special import expit, logit
from sklearn.metrics import log_loss

import gdlib as gd
from gdlib.labs import learner_paths
from gdlib.labs import problem_set_2 as lab
from gdlib.labs.problem_set_2 import exercises, models
from gdlib.labs.problem_set_2.exercises import (
    chance_of_a_slip,
    exponential_gradient,
    fit_with_slips,
    slip_loss,
)
from tests.labs.reference import MALE, MASS, PENGUINS, close, nudged, with_ones

RIGHT_OPTIONS = {"judged_by_wrong_labels": "74%"}
quick = settings(max_examples=15, derandomize=True, deadline=None)


def answer(name, **values):
    return float(sp.sympify(gd.exercise(name).reference).subs(values))


def rounds_to(got, wanted, decimals=2):
    close(got, wanted, atol=0.5 * 10**-decimals)


def swim(v):
    return stats.invgauss(1 / v)


def exponential_loss(theta, X1, y):
    return np.mean(np.exp(np.where(y == 1, -1, 1) * (X1 @ theta)))


def doubt(z, y, s):
    """The cost D, by adding over the bird's true sex."""
    ways = [stats.bernoulli.pmf(sex, expit(z)) * np.where(sex == y, 1 - s, s) for sex in (0, 1)]
    return -np.log(sum(ways))


def bottom(function, size):
    return optimize.minimize(function, np.zeros(size), tol=1e-10).x


def words_under(figure):
    return " ".join(figure.figure.get_supxlabel().split())


def test_the_set_has_twelve_problems_and_thirty_points():
    assert (len(exercises.EXERCISES), sum(x.points for x in exercises.EXERCISES)) == (12, 30)


@quick
@given(st.floats(0.5, 4), st.floats(0.1, 3))
def test_the_answers_of_the_swim_rebuild_scipys_inverse_gaussian(v, y):
    def amount(y, eta):
        return np.exp(-1 / (2 * y) + eta * y) / np.sqrt(2 * np.pi * y**3)

    eta = answer("natural_parameter_of_a_swim", v=v)
    A = answer("log_partition_of_a_swim", eta=eta)
    close(amount(y, eta) / np.exp(A), swim(v).pdf(y))
    close(np.log(integrate.quad(amount, 0, np.inf, args=(eta,))[0]), A, atol=1e-5)
    close(answer("link_of_a_swim", mu=swim(v).mean()), eta)


def test_the_workings_of_the_swim():
    v, y, eta = *sp.symbols("v y", positive=True), sp.Symbol("eta", negative=True)
    assert sp.expand(-((1 - v * y) ** 2) / (2 * y)) == -1 / (2 * y) + v - v**2 * y / 2
    assert sp.simplify(sp.diff(-sp.sqrt(-2 * eta), eta) - 1 / sp.sqrt(-2 * eta)) == 0
    rounds_to(swim(2).pdf(0.5), 1.13)
    rounds_to(math.sqrt(9.006), 3.001, 6)
    close(answer("link_of_a_swim", mu=0.5), -2)
    assert swim(4).std() < swim(2).std() < swim(1).std()


def test_swims():
    figure = lab.swims()
    for v in np.arange(10, 41, 3) / 10:
        figure.set(v=v)
        y, heights = figure["density"].get_data()
        close(heights, swim(v).pdf(y))
        times, heights = figure["area"].get_xy()[:-3].T
        close(heights, swim(v).pdf(times))
        assert times[0] == 0.5 and f" {swim(v).sf(0.5):.0%} of swims" in figure.caption
        for k, landing in enumerate(figure["landings"].get_xydata()):
            path = figure[f"swim {k}"].get_xydata()
            close(path[[0, -1]], [(0, 0), landing])
            assert (np.diff(path[:, 0]) > 0).all() and (path[:-1, 1] < 1).all()


@pytest.mark.parametrize("theta, X1, y, s", exercises.SLIP_CASES)
def test_the_losses_and_gradients_against_nudges(theta, X1, y, s):
    wanted = nudged(lambda at: exponential_loss(at, X1, y), theta)
    close(exponential_gradient(theta, X1, y), wanted, atol=1e-6)
    close(slip_loss(theta, X1, y, s), doubt(X1 @ theta, y, s).mean())
    end = theta
    for _ in range(3):
        end = end - 0.7 * np.array(nudged(lambda at: doubt(X1 @ at, y, s).mean(), end))
    close(fit_with_slips(theta, X1, y, s, 0.7, 3), end)


@quick
@given(st.floats(-6, 6), st.sampled_from([0, 1]), st.floats(0, 0.5))
def test_the_slope_with_slips(z, y, s):
    p = expit(z)
    got = answer("slope_with_slips", p=p, q=np.exp(-doubt(z, 1, s)), y=y, s=s)
    close([got], nudged(lambda at: doubt(at[0], y, s), np.array([z])), atol=1e-6)
    close(answer("slope_with_slips", p=p, q=p, y=y, s=0), p - y)
    assert answer("slope_with_slips", p=p, q=0.5, y=y, s=0.5) == 0


def test_the_exponential_loss_aims_at_half_the_log_odds():
    labels = np.repeat([1, 0], [9, 1])
    best = bottom(lambda b: exponential_loss(b, np.ones((10, 1)), labels), 1)
    close(2 * best, [logit(0.9)], atol=1e-5)
    rounds_to([*best, logit(0.9)], [1.10, 2.20])


def test_the_numbers_of_part_b():
    exponential, entropy = lab.two_costs().figure.axes[0].lines[:2]
    rounds_to([exponential.get_ydata()[0], entropy.get_ydata()[0]], [7.4, 2.1], 1)
    rounds_to(np.exp([-2, 2]), [0.14, 7.39])
    rounds_to(np.exp(6), 403, 0)
    rounds_to(expit(6), 0.998, 3)


def test_odd_bird():
    def fits(mass, male):
        X1 = with_ones(mass - 3.7)
        exponential = bottom(lambda theta: exponential_loss(theta, X1, male), 2)
        return {
            "cross-entropy": sm.Logit(male, X1).fit(disp=0).params,
            "exponential": 2 * exponential,
        }

    figure, without = lab.odd_bird(), fits(MASS, MALE)
    for odd in (3.5, 4.2, 6):
        figure.set(odd=odd)
        left = {}
        for name, (b, w) in fits(np.append(MASS, odd), np.append(MALE, 0)).items():
            mass, p = figure[name].get_data()
            close(p, expit(b + w * (mass - 3.7)), atol=1e-4)
            left[name] = 100 * w / without[name][1]
            close(figure[f"{name} weight"].get_xydata(), [(odd, left[name])], atol=0.01)
            assert f"{left[name]:.0f}%" in figure.caption
    assert left["exponential"] < left["cross-entropy"] / 2


def test_cross_entropys_weight_keeps_falling_while_the_odd_birds_slope_stays_near_one():
    weights = []
    for odd in np.linspace(5, 6, 6):
        b, w = sm.Logit(np.append(MALE, 0), with_ones(np.append(MASS, odd))).fit(disp=0).params
        assert expit(b + w * odd) > 0.999
        weights.append(w)
    assert (np.diff(weights) < 0).all()


def test_the_hundred_birds_can_be_counted():
    females, males = lab.hundred_birds().figure.axes[0].lines[:2]
    across, up = males.get_data()
    assert (len(females.get_xdata()), len(across)) == (38, 62)
    assert (np.sum((across < 7) & (up > 1)), np.sum((across > 7) & (up < 1))) == (56, 6)
    close(np.exp(-doubt(logit(0.7), 1, 0.2)), 0.62)
    rounds_to(doubt(logit(0.7), 1, 0.2), 0.48)
    rounds_to(chance_of_a_slip(0.7, 1, 0.2), 0.097, 3)


def test_the_numbers_of_the_slips():
    written = np.repeat([1, 0], [22, 78])
    (best,) = bottom(lambda z: doubt(z[0], written, 0.1).mean(), 1)
    close(answer("score_behind_the_slips"), best, atol=1e-5)
    rounds_to([best, expit(best), logit(0.22)], [-1.73, 0.15, -1.27])
    costs = doubt(np.array([0, 5, 10, 40]), 0, 0.1)
    rounds_to([*costs, (costs[0] + costs[2]) / 2], [0.69, 2.25, 2.30, 2.30, 1.50])


def test_chances_against_a_simulated_diary():
    rng = np.random.default_rng(0)
    male, slips = rng.random((2, 400_000)) < [[0.9], [0.2]]
    written = male != slips
    rounds_to(written.mean(), 0.74)  # "male" is a verdict that is right for 90% of these birds
    counted = [slips[written == label].mean() for label in (0, 1)]
    rounds_to(chance_of_a_slip(np.full(2, 0.9), np.array([0, 1]), 0.2), counted)
    close(chance_of_a_slip(np.full(2, 0.5), np.array([0, 1]), 0.3), [0.3, 0.3])


def test_the_project_uses_lesson_07s_birds_and_has_slips_only_in_the_training_labels():
    birds, order = models.birds_with_slips(0), np.random.default_rng(0).permutation(333)
    raw = PENGUINS[["bill_depth", "body_mass"]].to_numpy()[order]
    X1 = with_ones(*((raw - raw[:250].mean(axis=0)) / raw[:250].std(axis=0)).T)
    close(np.vstack([birds.written.X1, birds.held_out.X1]), X1)
    close(np.append(birds.true.y, birds.held_out.y), (PENGUINS.sex == "male").to_numpy()[order])
    assert np.sum(birds.written.y != birds.true.y) == 51


def test_the_held_out_results():
    birds = models.birds_with_slips(0)
    X1, y, test = birds.written.X1, birds.written.y, birds.held_out
    best = [
        sm.Logit(birds.true.y, X1).fit(disp=0).params,
        sm.Logit(y, X1).fit(disp=0).params,
        2 * bottom(lambda theta: exponential_loss(theta, X1, y), 3),
        bottom(lambda theta: doubt(X1 @ theta, y, 0.2).mean(), 3),
    ]
    figure = lab.held_out_test(exponential_gradient, fit_with_slips)
    losses, sure = ([bar.get_width() for bar in axes.patches] for axes in figure.figure.axes)
    right = figure.figure.axes[1].lines[0].get_xdata()
    close(right * 83 / 100, [72, 72, 73, 71])
    rounds_to(right, [87, 87, 88, 86], 0)
    rounds_to(sure, [91, 72, 71, 88], 0)
    assert not words_under(figure)
    p = expit(test.X1 @ np.transpose(best[:3]))
    close(sure[:3], 100 * np.maximum(p, 1 - p).mean(axis=0), atol=0.1)
    assert all((flattened[1:] < best[0][1:] / 3).all() for flattened in best[1:3])
    rounds_to(losses, [0.33, 0.41, 0.41, 0.33])
    # 200 steps stop a little short of the slip loss's bottom, where the result is much the same.
    wanted = [log_loss(test.y, expit(test.X1 @ theta)) for theta in best]
    close(losses[:3], wanted[:3], atol=0.001)
    close(losses[3], wanted[3], atol=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_the_slip_loss_gives_better_probabilities_for_other_slips(seed):
    birds = models.birds_with_slips(seed)
    X1, y = birds.written.X1, birds.written.y
    ours = fit_with_slips(np.zeros(3), X1, y, 0.2, models.RATE, models.STEPS)
    assert birds.held_out(ours) < birds.held_out(sm.Logit(y, X1).fit(disp=0).params)


def test_the_gap_in_right_verdicts_is_luck():
    gaps = []
    for birds in map(models.birds_with_slips, range(20)):
        X1, y, test = birds.written.X1, birds.written.y, birds.held_out
        ours = fit_with_slips(np.zeros(3), X1, y, 0.2, models.RATE, models.STEPS)
        theirs = models.by_their_gradient(exponential_gradient, birds.written)
        gaps.append(np.diff([np.sum((test.X1 @ at >= 0) == test.y) for at in (theirs, ours)]))
    assert np.min(gaps) <= -2 and np.max(gaps) >= 2 and abs(np.mean(gaps)) < 0.5


def test_the_hunt():
    figure = lab.suspects(fit_with_slips, chance_of_a_slip)
    assert "Among 20 random birds, it would find about 4." in words_under(figure)
    assert "among them: 19. The laboratory finds 19." in words_under(figure)
    assert figure.figure.axes[1].lines[-1].get_ydata()[51] > 0.75 * 51
    birds = models.birds_with_slips(0)
    rings = next(line for line in figure.figure.axes[0].lines if line.get_fillstyle() == "none")
    p = expit(birds.true.X1 @ sm.Logit(birds.true.y, birds.true.X1).fit(disp=0).params)
    for place in rings.get_xydata():
        rows = (birds.measured == place).all(axis=1)
        assert np.abs(p - birds.written.y)[rows].max() > 0.9


def test_the_figures_wait_for_answers():
    assert [len(axes.patches) for axes in lab.held_out_test().figure.axes] == [2, 2]
    assert words_under(lab.suspects()).startswith("Answer problem 12")
    stand_in = words_under(lab.suspects(None, chance_of_a_slip))
    assert "among them: 11. The laboratory finds 19." in stand_in
    assert "plain cross-entropy, which makes the forecast too low" in stand_in


def endless(*_):
    while True:
        pass


@pytest.mark.parametrize(
    "wrong, said",
    [
        (endless, "took too long"),
        (lambda *_: 1 / 0, "ZeroDivisionError"),
        (lambda *_: None, "no numbers"),
        (lambda *_: np.ones((2, 2)), "shape (2, 2)"),
        (lambda first, *_: first * np.nan, "number"),
    ],
)
def test_the_figures_survive_a_wrong_function(wrong, said, monkeypatch):
    monkeypatch.setattr(learner_paths, "SECONDS", 0.2)
    for figure in (lab.held_out_test(wrong, wrong), lab.suspects(wrong, wrong)):
        assert words_under(figure).count(said) >= 2


def gradient_by_bird(theta, X1, y):
    total = np.zeros(len(theta))
    for row, label in zip(X1, y):
        z = row @ theta
        total += row * (-math.exp(-z) if label == 1 else math.exp(z))
    return total / len(y)


def gradient_by_signs(theta, X1, y):
    signs = 2 * y - 1
    return -(signs * np.exp(-signs * (X1 @ theta))) @ X1 / len(y)


def loss_by_bird(theta, X1, y, s):
    total = 0
    for row, label in zip(X1, y):
        q = s + (1 - 2 * s) * gd.sigmoid(row @ theta)
        total -= math.log(q if label else 1 - q)
    return total / len(y)


def fit_by_nudges(theta, X1, y, s, alpha, steps):
    for _ in range(steps):
        theta = theta - alpha * np.array(nudged(lambda at: slip_loss(at, X1, y, s), theta, 1e-5))
    return theta


def fit_by_bird(theta, X1, y, s, alpha, steps):
    theta = theta.copy()
    for _ in range(steps):
        total = np.zeros(len(theta))
        for row, label in zip(X1, y):
            p = 1 / (1 + math.exp(-row @ theta))
            q = s + (1 - 2 * s) * p
            total += row * (-1 / q if label else 1 / (1 - q)) * (1 - 2 * s) * p * (1 - p)
        theta -= alpha * total / len(y)
    return theta


def chances_by_label(p, y, s):
    q = s + (1 - 2 * s) * p
    return np.where(y == 1, s * (1 - p) / q, s * p / (1 - q))


def chances_by_odds(p, y, s):
    return [expit(logit(s) + (1 - 2 * label) * logit(one)) for one, label in zip(p, y)]


@pytest.mark.parametrize(
    "name, right",
    [
        ("exponential_gradient", gradient_by_bird),
        ("exponential_gradient", gradient_by_signs),
        ("slip_loss", loss_by_bird),
        ("slip_loss", lambda theta, X1, y, s: doubt(X1 @ theta, y, s).mean()),
        ("fit_with_slips", fit_by_nudges),
        ("fit_with_slips", fit_by_bird),
        ("chance_of_a_slip", chances_by_label),
        ("chance_of_a_slip", chances_by_odds),
        ("natural_parameter_of_a_swim", "η = -0.5v²"),
        ("log_partition_of_a_swim", "A(η) = -√(-2η)"),
        ("log_partition_of_a_swim", "-(-2eta)^(1/2)"),
        ("link_of_a_swim", "g(μ) = -1/(2μ²)"),
        ("link_of_a_swim", "-0.5/mu^2"),
        ("score_behind_the_slips", "-1.73"),
        ("score_behind_the_slips", "z = ln(15/85)"),
        ("slope_with_slips", "(q-y)(1-2s)p(1-p)/(q(1-q))"),
        ("slope_with_slips", "(-y/q + (1-y)/(1-q)) * (1-2s) * p(1-p)"),
        ("slope_with_slips", "(q-y)(q-s)(1-s-q)/((1-2s)q(1-q))"),
        ("slope_with_slips", "(s+(1-2s)p-y)(1-2s)p(1-p)/(q(1-q))"),
    ],
)
def test_other_right_answers_pass(name, right):
    verdict = gd.exercise(name).judge(right)
    assert verdict.passed, verdict


@pytest.mark.parametrize(
    "name, wrong, said",
    [
        ("score_behind_the_slips", "ln(0.12/0.88)", "calls the result p"),
        ("score_behind_the_slips", "-1.74", "rounded on the way"),
        (
            "exponential_gradient",
            lambda theta, X1, y: np.mean((1 - 2 * y) * np.exp((1 - 2 * y) * (X1 @ theta))),
            "only the bias",
        ),
        ("slope_with_slips", "-y/q + (1-y)/(1-q)*(1-2s)p(1-p)", "brackets"),
        ("link_of_a_swim", "-1/2mu^2", "brackets"),
        ("slope_with_slips", "(q-y)(1-2s)p(1-p)/q(1-q)", "brackets"),
        ("slope_with_slips", "(-y/q-(1-y)/(1-q))(1-2s)p(1-p)", "wrong for y = 0"),
        ("slope_with_slips", "(p-y)(1-2s)", "p = "),
    ],
)
def test_a_wrong_answer_gets_a_reply_that_fits_it(name, wrong, said):
    verdict = gd.exercise(name).judge(wrong)
    assert not verdict.passed and verdict.message.count(said) == 1
