"""At three settings, what each figure of lessons 00, 03 and 05 to 08 plots is recomputed."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import bernoulli, linregress, zscore

from gdlib.labs import (
    batch_sgd_minibatch,
    bernoulli_to_sigmoid,
    likelihood_to_cross_entropy,
    mse_gradient,
    mse_vs_cross_entropy,
    start_here,
)
from tests.labs import reference as ref
from tests.labs.reference import AREA1, MALE, MASS, PRICE, close, descend


def test_first_slider():
    lab = start_here.first_slider()
    for weight in (0, 2.5, 6):
        x, y = lab.set(weight=weight)["line"].get_data()
        close(y, weight * np.array(x))
        assert f" {(ref.HOUSES.area * weight - PRICE).abs().mean():.0f} " in lab.caption


def test_worked_example():
    lab = mse_gradient.worked_example()
    X1, y = ref.with_ones([1, 2, 3, 4], [2, 1, 4, 3]), np.array([6, 5, 12, 11])
    for rate, step in [(0.1, 1), (0.01, 40), (0.13, 7)]:
        path = descend(X1, y, rate, 40, start=[0, 1, 1])
        close(lab.set(rate=rate, step=step)["predictions"].get_ydata(), X1 @ path[step])
        close(lab["curve"].get_ydata(), ref.half_mse(X1, y, path))
    assert "diverged" in lab.set(rate=1).caption


def test_race():
    lab = batch_sgd_minibatch.race()
    for rate, batch in [(0.1, 16), (0.01, 512), (0.3, 2)]:
        lab.set(rate=rate, batch=batch)
        for name, size in {"batch": None, "SGD": 1, "mini-batch": batch}.items():
            path = descend(AREA1, PRICE, rate, 100, size)
            close(lab[f"{name} path"].get_xydata(), path)
            close(lab[f"{name} loss"].get_ydata(), ref.excess(AREA1, PRICE, path))
    close(lab.set(count="samples seen")["batch loss"].get_xdata(), 1081 * np.arange(101))
    assert "SGD diverged" in lab.set(rate=1.6).caption and "Batch" not in lab.caption


def test_gradient_cloud():
    lab = batch_sgd_minibatch.gradient_cloud()
    for batch in (1, 32, 1081):
        rng = np.random.default_rng(0)
        draws = [rng.permutation(1081)[:batch] for _ in range(150)]
        wanted = [-AREA1[rows].T @ PRICE[rows] / batch for rows in draws]
        close(lab.set(batch=batch)["cloud"].get_xydata(), wanted)


@pytest.mark.parametrize("rate, half", [(0.25, 10), (0.05, 1), (0.5, 300)])
def test_noise_floor(rate, half):
    lab = batch_sgd_minibatch.noise_floor().set(rate=rate, half=half)
    for name, rates in {"constant": rate, "decaying": lambda t: rate * half / (half + t)}.items():
        path = descend(AREA1, PRICE, rates, 300, 8)
        close(lab[f"{name} path"].get_xydata(), path)
        close(lab[f"{name} loss"].get_ydata(), ref.excess(AREA1, PRICE, path))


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


def test_each_likelihood():
    lab = likelihood_to_cross_entropy.each_likelihood()
    mass, male = np.array(sorted(zip(MASS[::15], MALE[::15]))).T
    for w, b in [(2, 0), (-4, 1), (12, -2)]:
        wanted = bernoulli.pmf(male, expit(b + w * (mass - 3.7)))
        close(lab.set(w=w, b=b)["bars"].get_ydata()[1::3], wanted)


def test_training():
    lab = likelihood_to_cross_entropy.training()
    X1 = ref.with_ones(zscore(ref.PENGUINS.bill_depth), zscore(ref.PENGUINS.body_mass))
    y = (ref.PENGUINS.sex == "male").to_numpy() * 1.0
    for rate, batch, step in [(1, 32, 120), (0.1, 1, 5), (3, 333, 0)]:
        path = descend(X1, y, rate, 120, batch, [0, 1, -1], ref.entropy)
        lab.set(rate=rate, batch=batch, step=step)
        close(lab["curve"].get_ydata(), ref.log_loss(X1, y, path))
        close(ref.with_ones(*lab["boundary"].get_data()) @ path[step], 0)


def test_neuron_race():
    lab = mse_vs_cross_entropy.neuron_race()
    for score, rate in [(2, 0.15), (8, 1), (-1, 10)]:
        lab.set(score=score, rate=rate)
        for name, slope in {
            "squared error": ref.sigmoid_squared,
            "cross-entropy": ref.entropy,
        }.items():
            path = descend(np.ones((1, 2)), np.zeros(1), rate, 200, None, [score / 2] * 2, slope)
            close(lab[name].get_ydata(), expit(path.sum(axis=1)))
    assert "step 52" in lab.set(score=2, rate=0.15).caption


def test_surfaces():
    lab, X1 = mse_vs_cross_entropy.surfaces(), ref.with_ones(zscore(MASS))
    for b, w, rate in [(4, -8, 1), (0, 0, 0.1), (-5, 5, 3)]:
        lab.set(b=b, w=w, rate=rate)
        path = descend(X1, MALE, rate, 150, None, [b, w], ref.entropy)
        close(lab["cross-entropy"].get_data_3d(), [*path.T, ref.log_loss(X1, MALE, path)])
        path = descend(X1, MALE, rate, 150, None, [b, w], ref.sigmoid_squared)
        heights = np.mean((expit(path @ X1.T) - MALE) ** 2, axis=1) / 2
        close(lab["squared error"].get_data_3d(), [*path.T, heights])


def test_a_learners_function_drives_the_path():
    hundreds = ref.with_ones(ref.HOUSES.area / 100), PRICE, [400, -100], ref.squared
    birds = ref.with_ones(zscore(MASS)), MALE, [3, -3], ref.sigmoid_squared

    def halved(slope):
        return lambda theta, X1, y: X1.T @ slope(X1 @ theta, y) / len(y) / 2

    def halved_descent(theta, X1, y, rate, steps):
        return descend(X1, y, rate / 2, steps, start=theta)[-1]

    for lab, (X1, y, start, slope) in [
        (mse_gradient.your_gradient(halved(ref.squared)), hundreds),
        (batch_sgd_minibatch.your_descent(halved_descent), hundreds),
        (mse_vs_cross_entropy.your_gradient(halved(ref.sigmoid_squared)), birds),
    ]:
        for rate in (0.11, 0.2, 0.33):
            lab.set(rate=rate)
            close(lab["true path"].get_xydata(), descend(X1, y, rate, 25, None, start, slope))
            close(lab["your path"].get_xydata(), descend(X1, y, rate / 2, 25, None, start, slope))
            assert "leaves the true one at step 1" in lab.caption


@pytest.mark.parametrize(
    "function, said",
    [
        (None, "Answer the exercise"),
        (lambda theta, X1, y: 1 / 0, "ZeroDivisionError at line"),
        (lambda theta, X1, y: X1, "flat array"),
        (lambda theta, X1, y: theta * np.nan, "leaves the true one"),
    ],
)
def test_a_broken_function_is_explained_in_the_caption(function, said):
    assert said in mse_gradient.your_gradient(function).caption
