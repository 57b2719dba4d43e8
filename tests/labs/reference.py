"""Plain re-computations for the figure tests. They read the CSV files, and use nothing of gdlib."""

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import zscore

from tools.catalogue import ROOT

HOUSES = pd.read_csv(ROOT / "gdlib/data/houses.csv")
PENGUINS = pd.read_csv(ROOT / "gdlib/data/penguins.csv")
BIKES = pd.read_csv(ROOT / "gdlib/data/bikes.csv")
ADELIE = PENGUINS[PENGUINS.species == "Adelie"]
MASS, MALE = ADELIE.body_mass.to_numpy() / 1000, (ADELIE.sex == "male").to_numpy() * 1.0
PRICE = HOUSES.price.to_numpy()


def with_ones(*columns):
    return np.column_stack([np.ones(len(columns[0])), *columns])


AREA1 = with_ones(zscore(HOUSES.area))
HUNDREDS = with_ones(HOUSES.area / 100)
X, Y = np.array([50.0, 60, 70]), np.array([5000.0, 5500, 6000])


def parabola(theta):
    """The loss on the three houses, X and Y."""
    return (11000 * theta**2 - 2e6 * theta + 91.25e6) / 6


def squared(z, y):
    return z - y


def entropy(z, y):
    return expit(z) - y


def sigmoid_squared(z, y):
    return (expit(z) - y) * expit(z) * expit(-z)


def descend(X1, y, rate, steps, batch=None, start=None, slope=squared):
    rng, queue = np.random.default_rng(0), []
    path = [np.zeros(X1.shape[1]) if start is None else np.array(start, dtype=float)]
    for alpha in np.broadcast_to(rate, steps):
        queue = queue or list(rng.permutation(len(y)))
        rows, queue = queue[: batch or len(y)], queue[batch or len(y) :]
        gradient = np.mean(slope(X1[rows] @ path[-1], y[rows])[:, None] * X1[rows], axis=0)
        path.append(path[-1] - alpha * gradient)
    return np.array(path)


def half_mse(X1, y, path):
    return np.array([np.mean((X1 @ theta - y) ** 2) / 2 for theta in path])


def excess(X1, y, path):
    return half_mse(X1, y, path) - half_mse(X1, y, [np.linalg.lstsq(X1, y)[0]])


def log_loss(X1, y, path):
    return np.array([-np.mean(np.log(expit((2 * y - 1) * (X1 @ theta)))) for theta in path])


def nudged(function, theta, h=1e-6):
    """The slope in each parameter, by central differences."""
    return [(function(theta + e) - function(theta - e)) / (2 * h) for e in h * np.eye(len(theta))]


def close(got, wanted, atol=1e-7):
    np.testing.assert_allclose(np.asarray(got, dtype=float), wanted, rtol=1e-7, atol=atol)


def halved(slope):
    """A learner's gradient that is half of what it should be."""
    return lambda theta, X1, y: X1.T @ slope(X1 @ theta, y) / len(y) / 2


def shows_a_path_at_half_the_rate(lab, X1, y, start, slope=squared):
    for rate in (0.11, 0.2, 0.33):
        lab.set(rate=rate)
        close(lab["true path"].get_xydata(), descend(X1, y, rate, 25, None, start, slope))
        close(lab["your path"].get_xydata(), descend(X1, y, rate / 2, 25, None, start, slope))
        assert "leaves the true one at step 1" in lab.caption
