import numpy as np
import pytest
from scipy.signal import lfilter

import gdlib as gd

LOSS = gd.SquaredError([[1, 2], [2, 1], [3, 4], [4, 3]], [6, 5, 12, 11])


def run(rule, rate=0.02):
    path = gd.gradient_descent(LOSS, rate, 30, rule=rule).path
    return (
        path,
        np.array([LOSS.gradient(theta) for theta in path[:-1]]),
        -np.diff(path, axis=0) / rate,
    )


def fading(beta, values):
    return lfilter([1], [1, -beta], values, axis=0)


def test_momentum_is_a_fading_sum_of_gradients():
    _, gradients, directions = run(gd.momentum(0.8))
    np.testing.assert_allclose(directions, fading(0.8, gradients), atol=1e-11)


def test_nesterov_visits_the_look_ahead_points():
    theta, move, ahead = np.zeros(3), np.zeros(3), []
    for _ in range(31):
        ahead.append(theta + 0.8 * move)
        move = 0.8 * move - 0.02 * LOSS.gradient(ahead[-1])
        theta = theta + move
    np.testing.assert_allclose(run(gd.nesterov(0.8))[0], ahead)


def test_rmsprop_divides_by_a_running_size():
    _, g, directions = run(gd.rmsprop(0.7))
    np.testing.assert_allclose(directions, g / np.sqrt(0.3 * fading(0.7, g**2)), rtol=1e-6)


def test_adam_uses_true_weighted_means_and_starts_afresh():
    rule = gd.adam(0.8, 0.95)
    path, g, directions = run(rule)
    v, s = (fading(beta, x) / fading(beta, np.ones_like(x)) for beta, x in [(0.8, g), (0.95, g**2)])
    np.testing.assert_allclose(directions, v / np.sqrt(s), rtol=1e-6)
    assert (run(rule)[0] == path).all()


def test_senseless_rules_are_named():
    for make in (gd.momentum, gd.nesterov, gd.rmsprop, gd.adam):
        with pytest.raises(ValueError, match="beta"):
            make(1)
    for rule in ("adam", gd.adam):
        with pytest.raises(ValueError, match=r"rule=gd.adam\(\)"):
            run(rule)
