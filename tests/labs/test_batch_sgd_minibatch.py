"""Lesson 05: its figures recomputed, and the answers to its choices."""

import numpy as np

from gdlib.labs import batch_sgd_minibatch
from tests.labs import reference as ref
from tests.labs.reference import AREA1, HUNDREDS, PRICE, close, descend

RIGHT_OPTIONS = {"fair_race": "a million times the work", "sgd_limit": "more sharply curved"}


def test_race():
    lab = batch_sgd_minibatch.race()
    for rate, batch, start, step in [
        (0.1, 16, [0, 0], 100),
        (0.01, 512, [800, 400], 37),
        (0.3, 2, [0, 60], 4),
    ]:
        lab.set(rate=rate, batch=batch, b=start[0], w=start[1], step=step)
        for name, size in {"batch": None, "SGD": 1, "mini-batch": batch}.items():
            path = descend(AREA1, PRICE, rate, step, size, start)
            close(lab[f"{name} path"].get_xydata(), path)
            close(lab[f"{name} curve"].get_ydata(), ref.excess(AREA1, PRICE, path))
            area, price = lab[f"{name} line"].get_data()
            scaled = (area - ref.HOUSES.area.mean()) / ref.HOUSES.area.std(ddof=0)
            close(price, path[-1, 0] + path[-1, 1] * scaled)
    lab.set(count="samples seen")
    close(lab["batch curve"].get_xdata()[1:], 1081 * np.arange(1, 5))
    assert "batch 4,324, mini-batch 8, SGD 4" in lab.caption


def test_the_lit_houses_are_the_ones_that_made_the_step():
    lab = batch_sgd_minibatch.race()
    for step in (1, 40, 68, 69):  # step 68 is the first epoch's short last batch
        for name in ("SGD", "mini-batch"):
            before, after = lab.set(step=step)[f"{name} path"].get_xydata()[-2:]
            area, price = lab[f"{name} houses"].get_data()
            X1 = ref.with_ones((area - ref.HOUSES.area.mean()) / ref.HOUSES.area.std(ddof=0))
            close(after, before - 0.1 * X1.T @ (X1 @ before - price) / len(price))


def test_the_race_warns_of_sgd_at_every_high_rate_and_of_batch_descent_only_past_two():
    lab = batch_sgd_minibatch.race().set(step=100)
    for rate in (0.603, 0.794, 1.0, 1.6):
        warning = lab.set(rate=rate).caption.split("\n")[1].partition("Off the edge")[0]
        assert "SGD" in warning and "Batch" not in warning
    assert "Batch, mini-batch and SGD diverged" in lab.set(rate=2.5).caption


def test_gradient_cloud():
    lab = batch_sgd_minibatch.gradient_cloud()
    for batch in (1, 32, 1081):
        rng = np.random.default_rng(0)
        draws = [rng.permutation(1081)[:batch] for _ in range(150)]
        wanted = [-AREA1[rows].T @ PRICE[rows] / batch for rows in draws]
        close(lab.set(batch=batch)["cloud"].get_xydata(), wanted)
        close(lab["formula"].get_xdata()[[0, -1]], [1, batch])  # and no further, or it would tell


def test_the_measured_miss_is_near_the_formulas_at_every_size():
    lab = batch_sgd_minibatch.gradient_cloud()
    for batch in lab.controls["batch"].options[:-1]:
        measured = lab.set(batch=batch)["miss"].get_ydata()[0]
        assert abs(measured / lab["formula"].get_ydata()[-1] - 1) < 0.08, batch


def test_a_large_costly_house_throws_sgd_at_step_ten():
    lab = batch_sgd_minibatch.race().set(step=100)
    assert np.hypot(*np.diff(lab["SGD path"].get_xydata(), axis=0).T).argmax() + 1 == 10
    ((area, price),) = lab.set(step=10)["SGD houses"].get_xydata()
    assert area > ref.HOUSES.area.quantile(0.98) and price > np.quantile(PRICE, 0.98)


def test_noise_floor():
    lab = batch_sgd_minibatch.noise_floor()
    for rate, half, start in [
        (0.25, 10, [380, 100]),
        (0.05, 1, [700, 400]),
        (0.5, 300, [380, 100]),
    ]:
        lab.set(rate=rate, half=half, b=start[0], w=start[1])
        falling = rate * half / (half + np.arange(120))
        for name, rates in {"constant": rate, "decaying": falling}.items():
            path = descend(AREA1, PRICE, rates, 120, 8, start)
            excess = ref.excess(AREA1, PRICE, path)
            close(lab[f"{name} path"].get_xydata(), path)
            close(lab[f"{name} curve"].get_ydata(), excess)
            assert f"{name} {excess[-40:].mean():,.0f}" in lab.caption


def test_your_descent():
    def halved(theta, X1, y, rate, steps):
        return descend(X1, y, rate / 2, steps, start=theta)[-1]

    lab = batch_sgd_minibatch.your_descent(halved)
    ref.shows_a_path_at_half_the_rate(lab, HUNDREDS, PRICE, [400, -100])


def test_the_cloud_opens_with_every_batch_in_view():
    assert "Off the edge" not in batch_sgd_minibatch.gradient_cloud().caption


def test_the_race_says_how_many_houses_are_lit():
    lab = batch_sgd_minibatch.race()
    for step, count in enumerate([512, 512, 512, 1081 - 2 * 512, 512]):
        picture = lab.set(batch=512, step=step).frame(lab.key)["svg"]
        assert all(f">{words}<" in picture for words in ("SGD: 1", f"mini-batch: {count}"))
