"""Lesson 05: its figures recomputed, the numbers in its prose, and the answers to its choices."""

from itertools import permutations, product

import numpy as np
import pytest
import sympy as sp
from scipy.stats import zscore

import gdlib as gd
from gdlib.labs import batch_sgd_minibatch as lab
from tests.labs import reference as ref
from tests.labs.reference import AREA1, HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {
    "sgd_step_goes_uphill": "Nothing is wrong",
    "unshuffled_rows": "too high",
    "fair_race": "9,000 steps",
    "sgd_limit": "2/10",
}
FOUR_X, FOUR_Y = [-1, -0.5, 0.5, 1], [3, 2, 4, 7]
FEATURES = zscore(ref.HOUSES[["area", "bedrooms", "bathrooms", "year_built"]].to_numpy())
SLOPES = np.array([-3, -2, -4, -7])  # of the four samples, for b


def own_gradients(b_now, w_now):
    b, w = sp.symbols("b w")
    losses = sp.Matrix([(b + w * x - y) ** 2 / 2 for x, y in zip(FOUR_X, FOUR_Y)])
    return np.array(losses.jacobian([b, w]).subs({b: b_now, w: w_now}), dtype=float)


def test_sample_arrows():
    figure = lab.sample_arrows()
    assert "(−3, 3), (−2, 1), (−4, −2), (−7, −7).\nTheir mean is (−4, −1.25)" in figure.caption
    for theta in ([0, 0], [6.5, -1.25], [4, 2]):
        figure.set(b=theta[0], w=theta[1])
        tips = theta - 0.5 * own_gradients(*theta)
        for i, tip in enumerate(tips):
            close(figure[f"arrow {i + 1}"].get_xydata(), [theta, tip])
        close(figure["mean"].get_xydata(), [theta, tips.mean(axis=0)])
    assert "Their mean is (0, 0)" in figure.caption
    assert list(tips[:, 0] > 4) == [True, False, False, True]  # 1 and 4 want the line higher


def test_the_two_steps_by_hand():
    first = -0.5 * own_gradients(0, 0)[2]
    close([first, first - 0.5 * own_gradients(*first)[0]], [[2, 1], [3, 0]])


def test_each_valley_has_its_own_samples_arrow_and_bottom():
    valleys = [axes for axes in lab.own_losses().figure.axes if "Sample" in axes.get_title("left")]
    for axes, x, y, gradient in zip(valleys, FOUR_X, FOUR_Y, own_gradients(0, 0), strict=True):
        arrow, bottom = [line.get_xydata() for line in axes.lines if len(line.get_xdata()) == 2]
        close(arrow, [[0, 0], -0.5 * gradient])
        close(bottom @ [1, x], [y, y])


def test_arrows_at_the_best():
    (axes,) = lab.arrows_at_the_best().figure.axes
    arrows = [line.get_xydata() for line in axes.lines if len(line.get_xdata()) == 2]
    close(arrows, [[[4, 2], [4, 2] - 0.5 * gradient] for gradient in own_gradients(4, 2)])


def test_shuffled_epochs():
    figure, rng = lab.shuffled_epochs(), np.random.default_rng(0)
    orders = [rng.permutation(10) for _ in range(3)]
    for batch, step, epoch, positions in [
        (4, 1, 0, [0, 1, 2, 3]),
        (4, 6, 1, [8, 9]),
        (3, 12, 2, [9]),
    ]:
        figure.set(batch=batch, step=step)
        close(figure["now"].get_xydata(), [[k + k // batch / 2, epoch] for k in positions])
        assert len(figure["read"].get_xdata()) == 10 * epoch + positions[0]
        assert f"rows: {', '.join(map(str, orders[epoch][positions]))}." in figure.caption
    assert "They took 3 steps" in figure.set(batch=10, step=4).caption


def test_unshuffled_rows_end_too_high():
    theta = np.zeros(2)
    for rows in np.split(np.argsort(PRICE), range(16, 1081, 16)):
        theta = descend(AREA1[rows], PRICE[rows], 0.1, 1, start=theta)[-1]
    assert (AREA1 @ (theta - np.linalg.lstsq(AREA1, PRICE)[0]) > 0).mean() > 0.95


def test_gradient_cloud():
    figure, true = lab.gradient_cloud(), -AREA1.T @ PRICE / 1081
    assert "Off the edge" not in figure.caption
    variance = (AREA1 * PRICE[:, None]).var(axis=0).sum()
    for batch in (1, 16, 64, 512, 1081):
        rng = np.random.default_rng(0)
        draws = [rng.permutation(1081)[:batch] for _ in range(150)]
        wanted = [-AREA1[rows].T @ PRICE[rows] / batch for rows in draws]
        close(figure.set(batch=batch)["cloud"].get_xydata(), wanted)
        sizes, misses = figure["misses"].get_data()
        close([sizes[0], sizes[-1]], [1, max(16, batch)])  # and no further, or it would tell
        miss = misses[list(sizes).index(batch)]
        by_rule = np.sqrt(variance / batch * (1081 - batch) / 1080)
        assert miss == pytest.approx(by_rule, rel=0.08, abs=1e-6)
        close(np.hypot(*(figure["circle"].get_xydata() - true).T), miss)
    close((AREA1 * PRICE[:, None]).var(axis=0).round(-3), [139_000, 1_506_000])
    assert "319" in figure.set(batch=16).caption and "156" in figure.set(batch=64).caption


def test_every_batch():
    figure = lab.every_batch()
    for batch in (1, 2, 3, 4):
        figure.set(batch=batch)
        for way, factor in [("with", 1), ("without", (4 - batch) / 3)]:
            values, chances = figure[f"{way} bars"].get_xydata()[1::3].T
            variance = 3.5 / batch * factor
            close([chances.sum(), chances @ values, chances @ (values + 4) ** 2], [1, -4, variance])
            close(np.ptp(figure[f"{way} spread"].get_xy()[:, 0]), 2 * np.sqrt(variance))


def test_the_sums_of_the_tables_of_pairs():
    assert sum(map(np.mean, product(SLOPES, repeat=2))) == -64
    assert sum(map(np.mean, permutations(SLOPES, 2))) == -48
    assert sum(u * v for u, v in permutations(SLOPES + 4, 2)) == -14


def test_the_last_lines_of_the_proof():
    B, m = sp.symbols("B m")
    assert sp.simplify((B - B * (B - 1) / (m - 1)) / B**2 - (m - B) / (B * (m - 1))) == 0


def test_who_is_missed():
    figure, drawn = lab.who_is_missed(), list(np.random.default_rng(2).choice(1081, 1081))
    for read in (230, 1081):
        figure.set(read=read)
        assert len(figure["Shuffled once"].get_xdata()) == read
        times = np.array([drawn[:read].count(row) for row in range(1081)])
        for name, wanted in [("once", times == 1), ("again", times > 1)]:
            dots = figure[f"Drawn with replacement {name}"].get_xydata()
            close(dots @ [1, 47], np.flatnonzero(wanted))
    assert f"0 (0%) on the left and {1081 - len(set(drawn))} (37%)" in figure.caption


def test_tuned_race():
    loss, figure = gd.SquaredError(FEATURES, PRICE), lab.tuned_race().set(epochs=2)
    for name, size, steps in [("SGD", 1, 2162), ("mini-batch", 16, 136), ("batch", 1081, 2)]:
        ((rate, height),) = figure[f"{name} lowest"].get_xydata()
        ends = [gd.gradient_descent(loss, rate, steps, size, seed=k).theta for k in range(20)]
        close(height, ref.excess(ref.with_ones(*FEATURES.T), PRICE, ends).mean())
        close(figure[f"{name} record"].get_xydata()[-1], [2, height])


def test_each_best_rate_lies_inside_those_tried_and_the_race_ends_as_told():
    figure, names = lab.tuned_race(), ["SGD", "mini-batch", "batch"]
    assert "SGD 338 (rate 0.0021)" in figure.caption
    for epochs, name in product(range(1, 21), names):
        heights = figure.set(epochs=epochs)[f"{name} rates"].get_ydata()
        assert 0 < heights.argmin() < len(heights) - 1
    sgd, mini, batch = (figure[f"{name} record"].get_ydata() for name in names)
    assert np.argmax(batch < sgd[0]) + 1 == 5
    assert list(np.flatnonzero(batch < np.minimum(sgd, mini)) + 1) == list(range(13, 21))


def test_sgd_leads_after_a_hundred_houses_for_nine_seeds_in_ten():
    loss = gd.SquaredError(AREA1[:, 1], PRICE)
    sgd, mini = (
        np.array(
            [gd.gradient_descent(loss, 0.1, 100 // B, B, seed=k).losses[-1] for k in range(200)]
        )
        for B in (1, 16)
    )
    assert (sgd < mini).mean() > 0.9


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_noise_floors_compare_alike_for_other_seeds(seed):
    loss, best = gd.SquaredError(AREA1[:, 1], PRICE), np.linalg.lstsq(AREA1, PRICE)[0]

    def floor(rate, size, replace):
        run = gd.gradient_descent(loss, rate, 10_000, size, best, seed, replace=replace)
        return run.losses.mean() - loss(best)

    settings = [(0.02, 8), (0.04, 8), (0.04, 16)]
    drawn, shuffled = (np.array([floor(*at, way) for at in settings]) for way in (True, False))
    assert drawn[1] / drawn[[0, 2]] == pytest.approx([2, 2], rel=0.15)
    assert (shuffled < drawn).all() and shuffled.argmax() == 1
    assert floor(0.04, 120, False) > 5 * floor(0.04, 120, True)  # a last batch of one house


def test_race_by_work():
    (axes,) = lab.race_by_work().figure.axes
    stairs = [line for line in axes.lines if line.get_drawstyle() == "steps-post"]
    for line, size in zip(stairs, [1, 16, 1081], strict=True):
        close(line.get_ydata(), ref.excess(AREA1, PRICE, descend(AREA1, PRICE, 0.1, 100, size)))
        close(line.get_xdata()[1:8], size * np.arange(1, 8))
    sgd, mini, batch = (line.get_ydata() for line in stairs)
    dots = [line.get_xydata()[0] for line in axes.lines if line.get_marker() == "o"]
    close(dots, [[100, sgd[100]], [100, mini[6]], [100, batch[0]]])
    close(np.round([batch[0], mini[6], sgd[100]], -3), [184_000, 53_000, 22_000])


def test_race():
    figure = lab.race()
    for rate, batch, start, step in [
        (0.1, 16, [0, 0], 100),
        (0.01, 512, [800, 400], 37),
        (0.3, 2, [0, 60], 4),
    ]:
        figure.set(rate=rate, batch=batch, b=start[0], w=start[1], step=step)
        for name, size in {"batch": None, "SGD": 1, "mini-batch": batch}.items():
            path = descend(AREA1, PRICE, rate, step, size, start)
            close(figure[f"{name} path"].get_xydata(), path)
            close(figure[f"{name} curve"].get_ydata(), ref.excess(AREA1, PRICE, path))
            area, price = figure[f"{name} line"].get_data()
            scaled = (area - ref.HOUSES.area.mean()) / ref.HOUSES.area.std(ddof=0)
            close(price, path[-1, 0] + path[-1, 1] * scaled)
    figure.set(count="samples seen")
    close(figure["batch curve"].get_xdata()[1:], 1081 * np.arange(1, 5))
    assert "batch 4,324, mini-batch 8, SGD 4" in figure.caption


def test_the_lit_houses_are_the_ones_that_made_the_step():
    figure = lab.race()
    for step in (1, 40, 68, 69):  # step 68 is the first epoch's short last batch
        for name in ("SGD", "mini-batch"):
            before, after = figure.set(step=step)[f"{name} path"].get_xydata()[-2:]
            area, price = figure[f"{name} houses"].get_data()
            X1 = ref.with_ones((area - ref.HOUSES.area.mean()) / ref.HOUSES.area.std(ddof=0))
            close(after, before - 0.1 * X1.T @ (X1 @ before - price) / len(price))


def test_the_race_warns_of_sgd_at_every_high_rate_and_of_batch_descent_only_past_two():
    figure = lab.race().set(step=100)
    for rate in (0.603, 0.794, 1.0, 1.6):
        warning = figure.set(rate=rate).caption.split("\n")[1].partition("Off the edge")[0]
        assert "SGD" in warning and "Batch" not in warning
    assert "Batch, mini-batch and SGD diverged" in figure.set(rate=2.5).caption


def test_a_large_costly_house_throws_sgd_at_step_ten():
    figure = lab.race().set(step=100)
    assert np.hypot(*np.diff(figure["SGD path"].get_xydata(), axis=0).T).argmax() + 1 == 10
    assert figure["SGD curve"].get_ydata()[10] > figure["SGD curve"].get_ydata()[0]
    ((area, price),) = figure.set(step=10)["SGD houses"].get_xydata()
    assert area > ref.HOUSES.area.quantile(0.98) and price > np.quantile(PRICE, 0.98)


def test_noise_floor():
    figure = lab.noise_floor()
    for rate, half, start in [
        (0.25, 10, [380, 100]),
        (0.05, 1, [700, 400]),
        (0.5, 300, [380, 100]),
    ]:
        figure.set(rate=rate, half=half, b=start[0], w=start[1], step=120)
        falling = rate * half / (half + np.arange(120))
        for name, rates in {"constant": rate, "decaying": falling}.items():
            path = descend(AREA1, PRICE, rates, 120, 8, start)
            excess = ref.excess(AREA1, PRICE, path)
            close(figure[f"{name} path"].get_xydata(), path)
            close(figure[f"{name} curve"].get_ydata(), excess)
            assert f"{name} {excess[-40:].mean():,.0f}" in figure.caption


def test_your_descent():
    def halved(theta, X1, y, rate, steps):
        return descend(X1, y, rate / 2, steps, start=theta)[-1]

    figure = lab.your_descent(halved)
    ref.shows_a_path_at_half_the_rate(figure, HUNDREDS, PRICE, [400, -100])


def test_the_race_says_how_many_houses_are_lit():
    figure = lab.race()
    for step, count in enumerate([512, 512, 512, 1081 - 2 * 512, 512]):
        picture = figure.set(batch=512, step=step).frame(figure.key)["svg"]
        assert all(f">{words}<" in picture for words in ("SGD: 1", f"mini-batch: {count}"))


def test_the_races_two_extreme_batch_sizes():
    figure = lab.race().set(step=100)
    for batch, name in [(1, "SGD"), (1081, "batch")]:
        figure.set(batch=batch)
        close(figure["mini-batch path"].get_xydata(), figure[f"{name} path"].get_xydata())


def test_a_decaying_rate_closes_in_unless_it_decays_too_soon():
    figure = lab.noise_floor().set(step=120)
    assert "constant 2,157, decaying 39." in figure.caption and "Off" not in figure.caption
    assert f"the decaying rate is {0.2 / (1 + 120 / 10):.3g}." in figure.caption
    heights = figure.set(rate=0.05, half=1)["decaying curve"].get_ydata()
    assert heights[-1] > heights[0] / 2 and heights[-1] > 0.9 * heights[-40]
    assert figure["constant curve"].get_ydata()[-1] < heights[-1] / 10


def test_the_decaying_rate_against_the_best_constant_one():
    def floor(rates):
        loss = gd.SquaredError(AREA1[:, 1], PRICE)
        runs = [gd.gradient_descent(loss, rates, 120, 8, [380, 100], k) for k in range(100)]
        return round(np.mean([ref.excess(AREA1, PRICE, run.path[-40:]) for run in runs]), -1)

    constant = {rate: floor(rate) for rate in (0.02, 0.03, 0.04, 0.06)}
    assert min(constant.values()) == constant[0.03] == 280
    assert floor(gd.decaying(0.2, 10)) == 110
