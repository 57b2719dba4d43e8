"""Lesson 09: its figures recomputed, the numbers in its prose, and the answers to its choices."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter
from scipy.stats import zscore

import gdlib as gd
from gdlib.labs import momentum_and_adam as lab
from gdlib.labs.momentum_and_adam import races
from gdlib.labs.momentum_and_adam.exercises import momentum_descent, steps_to_stay
from gdlib.live.labels import Label
from tests.labs import reference as ref
from tests.labs.reference import PRICE, close

RIGHT_OPTIONS = {
    "too_much_momentum": "Swing to and fro",
    "rmsprop_on_a_larger_loss": "stay the same",
    "what_adam_fixes": "in grams",
}

BEST = np.linalg.lstsq(ref.HUNDREDS, PRICE)[0]
CURVATURES, AXES = np.linalg.eigh(ref.HUNDREDS.T @ ref.HUNDREDS / 1081)
UPRIGHT = np.diag([1.0, 100])
SCALED = ("RMSProp", "Adam")
seeded = settings(max_examples=25, derandomize=True, deadline=None)


def house_gradient(theta):
    return ref.HUNDREDS.T @ (ref.HUNDREDS @ theta - PRICE) / 1081


def rolled(rate, beta, start=(600, 160), steps=30, gradient=house_gradient, look_ahead=0):
    """Momentum as a repeat of the last move. Nesterov's path is that of its look-ahead point."""
    theta = np.array(start, dtype=float)
    path, move = [theta], 0 * theta
    for _ in range(steps):
        move = beta * move - rate * gradient(theta + look_ahead * beta * move)
        theta = theta + move
        path.append(theta + look_ahead * beta * move)
    return np.array(path)


def scaled(name, hessian, start, rates):
    """RMSProp's or Adam's path, and each step's two numbers, as weighted means of all past slopes."""
    path, slopes, tops, typical = [np.array(start, dtype=float)], [], [], []
    for rate in rates:
        slopes.insert(0, hessian @ path[-1])
        ages, squares = np.arange(len(slopes)), np.square(slopes)
        if name == "Adam":
            tops.append(np.average(slopes, axis=0, weights=0.9**ages))
            typical.append(np.average(squares, axis=0, weights=0.999**ages) ** 0.5)
        else:
            tops.append(slopes[0])
            typical.append((0.1 * 0.9**ages @ squares) ** 0.5)
        path.append(path[-1] - rate * tops[-1] / (typical[-1] + 1e-8))
    return np.array(path), np.array(tops), np.array(typical)


def settled(offsets):
    distances = np.linalg.norm(offsets, axis=1)
    return np.flatnonzero(distances > distances[0] / 100)[-1] + 1


def test_with_memory():
    figure = lab.with_memory()
    for rate, beta, b, w, step in [(0.36, 0.6, 600, 160, 8), (0.1, 0.9, -200, 0, 30)]:
        figure.set(rate=rate, beta=beta, b=b, w=w, step=step)
        for name, share in [("plain", 0), ("momentum", beta)]:
            path = rolled(rate, share, (b, w), step)
            close(figure[f"{name} path"].get_xydata(), path)
            assert f"{name} {math.dist(path[-1], BEST):.0f}" in figure.caption
    assert "the paths are the same" in figure.set(beta=0).caption


def test_the_opening_race_is_as_the_lesson_says():
    assert "plain 125, momentum 2." in lab.with_memory().set(step=30).caption
    (_, plain), (_, calm), (along, _) = (
        ((rolled(0.36, b) - BEST) @ AXES).T for b in (0, 0.6, 0.96)
    )
    assert (plain[1:] * plain[:-1] < 0).all() and abs(calm[10:]).max() < abs(plain[10]) / 3
    assert (along / along[0]).min() < -0.5
    assert math.dist(rolled(0.36, 0.3)[-1], BEST) < 125 / 2
    assert [*BEST.round(), CURVATURES[1].round(2)] == [-24, 298, 5.31]
    assert round(CURVATURES[1] / CURVATURES[0]) == 37


def test_heavy_ball():
    figure = lab.heavy_ball().set(step=30)
    paths = {
        "plain": rolled(0.2, 0),
        "momentum": rolled(0.2, 0.8),
        "Nesterov": rolled(0.2, 0.8, look_ahead=1),
    }
    for name, path in paths.items():
        close(figure[f"{name} path"].get_xydata(), path)
    swings = {name: abs((path[5:] - BEST) @ AXES[:, 1]).max() for name, path in paths.items()}
    assert swings["Nesterov"] < swings["momentum"] / 10
    order = ["Nesterov", "plain", "momentum"]
    for lost, rate in enumerate([0.2, 0.3, 0.4, 0.7]):
        caption = figure.set(rate=rate).caption
        assert [name for name in order if f"{name} has exploded" in caption] == order[:lost]


def test_fading_arrows():
    figure, gradients = lab.fading_arrows(), np.array([(1.0, 3), (1, -3)] * 15)
    close(figure.set(beta=0.5, step=3)["velocity"].get_xydata(), [(0, 0), (1.75, 2.25)])
    close(figure["older"].get_xydata()[[1, 4]], [(0.25, 0.75), (0.75, -0.75)])
    for beta, top in [(0, 1), (0.5, 2), (0.8, 5), (0.9, 10)]:
        v = lfilter([1], [1, -beta], gradients, axis=0)
        figure.set(beta=beta, step=30)
        close([figure[part].get_ydata() for part in ("along", "across")], v.T)
        close(figure["newest"].get_xydata(), [beta * v[-2], v[-1]])
        assert 0.95 * top < v[-1, 0] <= top and abs(v[:, 1]).max() == 3
    assert "v = (2, −2)" in figure.set(beta=0.5).caption


def test_creep_land_swing():
    figure, runs = lab.creep_land_swing().set(step=120), {}
    for beta in (0.3, 0.64, 0.66, 0.68, 0.9):
        runs[beta] = rolled(0.02, beta, [10], 120, lambda theta: 2 * theta)
        close(figure.set(beta=beta)["curve"].get_ydata(), runs[beta][:, 0])
        close(figure["ball"].get_xydata(), [runs[beta][-1] ** [1, 2]])
        assert f"settles at step {settled(runs[beta])}." in figure.caption
        assert ("passed the bottom" in figure.caption) == (beta > 0.64)
    assert runs[0.64].min() > 0 > runs[0.66].min() > runs[0.68].min() > -0.1
    assert runs[0.9].argmin() == 15 and "as far as −4.36" in figure.caption
    for beta, turn, factor in [(0.96, -7.3, 0.979), (0.9, -4.4, 0.946)]:
        thetas = rolled(0.02, beta, [10], 30, lambda theta: 2 * theta)
        assert (thetas.argmin(), thetas.min().round(1)) == (15, turn)
        assert round((thetas.min() / -10) ** (1 / 15), 3) == factor
    counts = [settled(rolled(0.02, k / 50, [10], 600, lambda theta: 2 * theta)) for k in range(50)]
    assert (counts[32], counts[34], np.argmin(counts)) == (30, 22, 34)
    assert f"at step {counts[-1]}." in figure.set(beta=0.98).caption


def test_the_velocity_hops_and_the_swings_halve_as_the_lesson_says():
    close(lfilter([1], [1, -0.5], [6, -6] * 20)[[0, 1, 2, 3, -2, -1]], [6, -3, 4.5, -3.75, 4, -4])
    for beta, steps in [(0.8, 6), (0.9, 13), (0.95, 27)]:
        assert round(np.log(0.5) / np.log(abs(np.roots([1, 0.5 - 1 - beta, beta])[0]))) == steps


def test_settle_map():
    figure = lab.settle_map()
    for rate, beta, count in [(0.36, 0, 86), (0.49, 0.6, 14), (0.2, 0.9, None)]:
        path = rolled(rate, beta, steps=300)
        steps, distances = settled(path - BEST), np.linalg.norm(path - BEST, axis=1)
        figure.set(rate=rate, beta=beta)
        close(figure["momentum path" if beta else "plain path"].get_xydata(), path[:121])
        close(figure["distance"].get_ydata(), distances[:121])
        close(figure["settled"].get_xydata(), [(steps, distances[steps])])
        assert f"settles in {count or steps} steps" in figure.caption
    assert "explodes" not in figure.set(rate=0.6, beta=0.6).caption
    assert "explodes" in figure.set(rate=0.61).caption


def test_no_setting_on_the_map_beats_those_that_the_lesson_names():
    grid = np.array(np.meshgrid(np.arange(1, 81) / 100, np.arange(50) / 50, np.inf)).reshape(3, -1)
    bowl = races.Bowl(AXES * CURVATURES @ AXES.T, (600, 160) - BEST)
    counts = races.steps_to_settle(bowl, "momentum", grid, 1000).reshape(50, 80)
    assert (counts[0].min(), counts[0].argmin(), counts.min()) == (86, 35, 14)
    assert (
        np.ptp(counts[45, 10:60]) < 0.3 * counts[45, 10:60].min()
    )  # β = 0.9: the rate hardly matters


@pytest.mark.parametrize("kappa", [25, 100, 400, 1600])
def test_the_search_does_as_well_as_the_textbook_settings(kappa):
    bowl, q = races.valley(kappa), (kappa**0.5 - 1) / (kappa**0.5 + 1)
    for name, rate, beta in [("plain", 2 / (1 + kappa), 0), ("momentum", (1 - q) ** 2, q**2)]:
        found = races.tune(bowl, name, (math.inf,), most=4000, watch=8000)
        textbook, ours = (
            settled(rolled(*setting, (-4, 1), 4000, lambda theta: theta * [1, kappa]))
            for setting in [(rate, beta), (found.rate, found.beta)]
        )
        assert found.steps == ours <= textbook


def test_two_waits():
    table = [([24, 12, 6, 3], 1, 13), ([96, 48, 24, 12], 2, 27)]
    for axes, (along, best, wait) in zip(lab.two_waits().figure.axes, table, strict=True):
        lines = {line.get_gid(): line.get_ydata() for line in axes.lines}
        close(lines["along"], along)
        across = lines["across"]
        close(np.sqrt([0.8, 0.9, 0.95, 0.975]) ** across, [0.5] * 4)
        assert axes.patches[0].get_center()[0] == best
        assert axes.get_title("left").endswith(f"wait {wait} steps")
        assert np.ptp(along * across) < 0.12 * min(along * across)


def test_real_runs_halve_later_than_the_rough_reason_says():
    rate = 1 - 0.5 ** (1 / 120)  # plain descent halves the distance in 120 steps
    runs = [
        rolled(rate / k, beta, [1], 40, lambda theta: theta) for k, beta in [(1, 0.9), (4, 0.95)]
    ]
    assert [np.argmax(run <= 0.5) for run in runs] == [18, 37]


def test_the_quadratic_never_leaves_the_view():
    figure = lab.two_factors()
    for beta in (0, 0.54, 0.98):
        for product in (0.04, 0.8, 1 + beta, 2.5):
            curve = figure.set(beta=beta, product=product)["quadratic"]
            assert curve.get_ydata().min() < curve.axes.get_ylim()[1] - 0.1


def test_two_factors():
    figure = lab.two_factors()
    close(figure["roots"].get_xdata(), [0.6, 0.9])
    for beta in (0, 0.54, 0.9):
        products, sizes = figure.set(beta=beta)["factor"].get_data()
        close(sizes, [abs(np.roots([1, product - 1 - beta, beta])).max() for product in products])
    assert "no roots" in figure.set(product=1).caption and not len(figure["roots"].get_xdata())
    assert "no roots" in figure.set(beta=0.54, product=3).caption
    assert (figure.set(product=3.03)["roots"].get_xdata() < 0).sum() == 2
    close(figure.set(product=3.08)["roots"].get_xdata(), [-1, -0.54])
    close(figure.set(beta=0.4, product=0.1)["roots"].get_xdata(), [0.5, 0.8])
    t = np.arange(31)
    close(rolled(0.02, 0.54, [10], 30, lambda theta: 2 * theta)[:, 0], 12 * 0.9**t - 2 * 0.6**t)


def shows_the_division(figure, name):
    for rate, b, w, step in [(0.1, -4, 1, 2), (0.3, 1.2, -0.5, 9), (0.1, -4, 1, 40)]:
        path, tops, typical = scaled(name, UPRIGHT, (b, w), [rate] * step)
        close(figure.set(rate=rate, b=b, w=w, step=step)[f"{name} path"].get_xydata(), path)
        bars = {
            "slopes of b": (tops[-1, 0], typical[-1, 0]),
            "slopes of w": (tops[-1, 1], typical[-1, 1]),
            "direction": tops[-1] / typical[-1],
        }
        for bar, values in bars.items():
            close(figure[bar].get_xdata()[[1, 4]], values)
    return path, tops, typical


def test_rmsprop_steps():
    path, slopes, typical = shows_the_division(lab.rmsprop_steps(), "RMSProp")
    close(
        np.c_[slopes, typical, slopes / typical][:2, ::2].round(2),
        [[-4, 1.26, -3.16], [-3.68, 1.67, -2.2]],
    )
    close(path[1:3, 0].round(2), [-3.68, -3.46])
    assert abs(path[20:, 1]).max() < 0.03 and np.diff(path[:, 0]).min() > 0.04


def test_the_move_in_a_caption_is_the_product_of_the_numbers_shown():
    for figure in (lab.rmsprop_steps(), lab.adam_steps()):
        for step in (2, 7, 27):
            caption = figure.set(rate=0.16, b=-3.6, w=0.7, step=step).caption.replace("−", "-")
            _, rate, *numbers = map(Fraction, re.findall(r"-?\d+(?:\.\d+)?", caption))
            assert [rate * each for each in numbers[:2]] == numbers[2:] and any(numbers)


def test_adam_steps():
    path, means, typical = shows_the_division(lab.adam_steps(), "Adam")
    directions = abs(means / typical)
    assert directions[:4].min() > 0.95 and directions[20:, 1].max() < 0.35
    assert path[:, 1].min() < -0.25 and typical[:, 1].min() > 30


def test_never_settles():
    figure = lab.never_settles().set(step=160)
    for rate, schedule, tau in [
        (0.2, "fixed", np.inf),
        (0.1, "fixed", np.inf),
        (0.2, "decaying", 100),
    ]:
        rates = rate / (1 + np.arange(160) / tau)
        path, _, typical = scaled("RMSProp", np.array([[2]]), [1], rates)
        thetas = figure.set(rate=rate, schedule=schedule)["θ"].get_ydata()
        close(thetas[:40], path[:40, 0])
        close(figure["in effect"].get_ydata()[:40], (rates / typical[:, 0])[:40], atol=1e-5)
        assert abs(np.diff(thetas[-20:])).mean() == pytest.approx(rates[-10], rel=0.25)
    assert abs(thetas[14:56]).max() < 0.001 and abs(thetas[56:70]).max() > 0.2  # a later burst
    assert "is 1.9×10⁻¹²," in lab.never_settles().caption
    thetas = figure.set(rate=0.2, schedule="fixed")["θ"].get_ydata()
    assert abs(thetas[14:48]).max() < 0.001 and abs(thetas[50:56]).max() > 0.3
    assert np.argmax(figure["in effect"].get_ydata() > 1) + 1 == 25
    for rate in np.arange(3, 16) / 50:
        assert abs(figure.set(rate=rate)["θ"].get_ydata()[-20:]).max() > rate / 4


def test_starting_from_zero():
    figure = lab.starting_from_zero()
    slopes = figure.figure.axes[0].lines[0].get_ydata()
    for beta in (0.5, 0.9, 0.99):
        means = figure.set(beta=beta)["running mean"].get_ydata()
        close(means[1:], lfilter([1 - beta], [1, -beta], slopes))
        weighted = [
            np.average(slopes[:t], weights=beta ** np.arange(t)[::-1]) for t in range(1, 61)
        ]
        close(figure["corrected"].get_ydata(), weighted)
    assert means[-1] < 2.5


def test_rotate():
    figure, left = lab.rotate(), {}
    for angle, rate in [(0, 0.15), (45, 0.15), (90, 0.15), (45, 1)]:
        turn, t = np.exp(1j * np.radians(angle)), np.arange(81)
        plain = (-4 * (1 - 0.0197) ** t + 1j * (1 - 1.97) ** t) * turn
        close(figure.set(angle=angle, rate=rate)["plain path"].get_data(), [plain.real, plain.imag])
        steep = np.array([-turn.imag, turn.real])
        hessian, start = np.eye(2) + 99 * np.outer(steep, steep), (plain[0].real, plain[0].imag)
        for name in SCALED:
            path = figure[f"{name} path"].get_xydata()
            close(path[:11], scaled(name, hessian, start, [rate] * 10)[0], atol=1e-5)
            left[name, angle, rate] = np.hypot(*path[-1])
        assert "plain 0.82" in figure.caption
    assert all(0.03 < left[name, a, 0.15] < 0.07 for name in SCALED for a in (0, 90))
    assert round(left["RMSProp", 45, 0.15], 2) == 0.48
    assert left["Adam", 45, 0.15] > math.hypot(4, 1) / 2 > 10 * left["Adam", 45, 1]
    short_memory = races.run(races.valley(100, 45), gd.adam(0.9, 0.9), 0.15, 80)
    assert np.hypot(*short_memory[-1]) < 0.5
    assert races.tune(races.valley(100), "plain").rate == pytest.approx(0.0197, abs=5e-5)


def test_the_turned_race_is_as_the_lesson_says():
    counts = {line.get_gid(): line.get_ydata() for line in lab.turned_race().figure.axes[0].lines}
    assert [{*counts[name]} for name in ("plain", "momentum", "Nesterov")] == [{230}, {26}, {36}]
    for name in ("plain", "momentum", "Nesterov"):
        assert [races.tune(races.valley(100, a), name).steps for a in (15, 44)] == [
            *counts[name][2::2]
        ]
    assert [[*counts[name]] for name in SCALED] == [[4, 48, 126, 200, 223], [6, 16, 35, 58, 57]]
    assert len(races.BETAS) == 24 and len(races.SHARES) == 44 and len(races.STRIDES) == 40


def tuned(name, angle, **options):
    return races.tune(races.valley(100, angle), name, scales=(1, 0.5, 1.5), **options)


def test_a_longer_watch_raises_only_three_counts():
    counts = [[tuned(name, a, watch=10_000).steps for a in (0, 5, 15, 30, 44)] for name in SCALED]
    assert counts == [[4, 49, 126, 200, 223], [6, 18, 49, 58, 57]]


def test_following_only_the_leaders_loses_no_winner():
    grid = np.meshgrid(races.STRIDES * math.hypot(4, 1), [0.5, 0.9], races.DECAYS, [0.5, 0.999])
    bowl, every = races.valley(100, 15), np.array(grid).reshape(4, -1)
    best = races.tune(bowl, "Adam", betas=[0.5, 0.9], beta2s=[0.5, 0.999])
    assert best.steps == races.steps_to_settle(bowl, "Adam", every, 2000).min()


def test_the_turned_race_ends_at_an_angle_that_is_no_fluke():
    for name, count in zip(SCALED, [223, 57]):
        assert [tuned(name, a).steps for a in (40, 43)] == pytest.approx([count] * 2, rel=0.1)
    assert [tuned("RMSProp", a).steps for a in (45, 46)] == [105, 216]


def test_rmsprop_wins_by_a_leap_that_measures_the_curvatures():
    rates = 5.1 / (1 + np.arange(10_000) / 100)
    bowls = [races.Bowl(UPRIGHT, k * np.r_[-4, 1]) for k in (1, 0.5, 1.5)]
    runs = [races.run(bowl, gd.rmsprop(0.999), rates, 10_000) for bowl in bowls]
    assert max(map(settled, runs)) == 4
    close(runs[0][1].round(), [157, -160])
    typical = np.sqrt([0.999 * 0.001, 0.001] @ (runs[0][:2] @ UPRIGHT) ** 2)
    assert typical == pytest.approx([5, 500], rel=0.02)


def test_the_turned_race_depends_on_beta_as_the_lesson_says():
    usual = [tuned(name, 0, betas=[0.9], beta2s=[0.999]).steps for name in (*SCALED, "momentum")]
    assert usual == [35, 67, 62]
    assert tuned("Adam", 44, betas=[0]).steps > 200  # without its momentum
    best = tuned("Adam", 0)
    rates = best.rate / (1 + np.arange(200) / best.decay)
    bowls = [races.Bowl(UPRIGHT, k * np.r_[-4, 1]) for k in (1, 0.5, 1.5)]
    runs = [races.run(bowl, gd.adam(best.beta, best.beta2), rates, 200) for bowl in bowls]
    assert best.beta == 0.1 and max(map(settled, runs)) == 6


def test_the_houses_race_is_as_the_lesson_says():
    raw, standard = (
        [x.text for x in axes.findobj(Label)] for axes in lab.houses_race().figure.axes
    )
    assert raw[:4] == ["over 1,000"] * 4 and 290 < int(raw[4]) < 320
    assert standard[:2] == ["16", "8"] and max(map(int, standard)) < 30
    X = ref.HOUSES[["area", "bedrooms", "bathrooms"]].to_numpy()
    assert np.linalg.cond(ref.with_ones(*X.T)) ** 2 == pytest.approx(700_000, rel=0.02)
    best = races.tune(races.bowl_of(gd.SquaredError(zscore(X), PRICE), np.zeros(4), True), "plain")
    X1, rates = ref.with_ones(*zscore(X).T), best.rate / (1 + np.arange(60) / best.decay)
    excess = ref.excess(X1, PRICE, ref.descend(X1, PRICE, rates, 60))
    assert np.flatnonzero(excess > excess[0] / 10_000)[-1] + 1 == 16


def test_on_the_unscaled_houses_tuned_adam_stays_but_the_open_run_bursts():
    X = ref.HOUSES[["area", "bedrooms", "bathrooms"]].to_numpy()
    bowl = races.bowl_of(gd.SquaredError(X, PRICE), np.zeros(4), True)

    def steps_outside(rule, rates, steps):
        path = races.run(bowl, rule, rates, steps)
        gaps = np.square(path @ np.linalg.qr(ref.with_ones(*X.T), "r").T).sum(axis=1)
        return np.flatnonzero(gaps > gaps[0] / 10_000)

    best = races.tune(bowl, "Adam")
    rates = best.rate / (1 + np.arange(20_000) / best.decay)
    assert best.decay < math.inf
    assert races.tune(bowl, "Adam", betas=[0]).steps == math.inf  # without its momentum
    assert steps_outside(gd.adam(best.beta, best.beta2), rates, 20_000)[-1] + 1 == best.steps
    outside = steps_outside(gd.adam(), 5, 2000)
    assert outside[outside > 1000][0] == pytest.approx(1350, abs=20)


@seeded
@given(
    st.floats(0, 0.95),
    st.floats(2, 50),
    st.floats(0, 90),
    st.sampled_from(["momentum", "Nesterov"]),
)
def test_a_run_settles_just_below_the_limit_and_not_just_above(beta, kappa, degrees, name):
    bowl = races.valley(kappa, degrees)
    rates = races.limit(name, beta, bowl) * np.array([0.97, 1.03])
    below, above = races.steps_to_settle(
        bowl, name, np.array([rates, [beta] * 2, [np.inf] * 2]), 800
    )
    assert below < above == math.inf


@seeded
@given(st.floats(0.01, 0.3), st.floats(0, 0.95), st.integers(1, 20))
def test_our_momentum_repeats_a_share_of_the_last_move(rate, beta, steps):
    theta = momentum_descent(np.array([600.0, 160]), ref.HUNDREDS, PRICE, rate, beta, steps)
    close(theta, rolled(rate, beta, steps=steps)[-1])


@seeded
@given(st.lists(st.floats(0, 3), max_size=12))
def test_our_judge_finds_the_first_step_from_which_a_run_stays(distances):
    distances = [*distances, 0.5]
    wanted = min(t for t in range(len(distances)) if max(distances[t:]) <= 1)
    assert steps_to_stay(distances, 1) == wanted
