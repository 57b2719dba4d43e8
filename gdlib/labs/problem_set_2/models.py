"""The birds of problem set 2, with slips in their labels, and the models fitted to them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gdlib.data import load_penguins
from gdlib.inputs import Array
from gdlib.labs.learner_paths import TheirFunction, Unusable
from gdlib.losses import CrossEntropy, Loss, sigmoid
from gdlib.solvers.descent import gradient_descent

SLIP_RATE = 0.2
STEPS, RATE = 200, 5.0
EXPONENTIAL_RATE = 1.0  # this loss is more sharply curved
PATIENCE = 20.0  # seconds for a whole fit, which may loop over the birds one by one


class Exponential(Loss):
    """The exponential loss. Its best score is half the log-odds."""

    def mean(self, z: Array) -> Array:
        return sigmoid(2 * z)

    def cost(self, z: Array, y: Array) -> Array:
        return np.exp((1 - 2 * y) * z)

    def slope(self, z: Array, y: Array) -> Array:
        return (1 - 2 * y) * self.cost(z, y)

    def curvature(self, z: Array, y: Array) -> Array:
        return self.cost(z, y)


class Birds(NamedTuple):
    """Lesson 07's split of the penguins, with slips in the training labels."""

    measured: Array  # the training birds' bill depth in mm, and body mass in kg
    written: CrossEntropy
    true: CrossEntropy
    held_out: CrossEntropy


def birds_with_slips(seed: int) -> Birds:
    """The seed chooses which labels slip. The split is always the same."""
    penguins = load_penguins()
    raw = np.column_stack([penguins["bill_depth"], penguins["body_mass"] / 1000])
    male = (penguins["sex"] == "male") * 1.0
    train, test = np.split(np.random.default_rng(0).permutation(len(male)), [250])
    X = (raw - raw[train].mean(axis=0)) / raw[train].std(axis=0)
    slips = np.random.default_rng(seed).random(len(train)) < SLIP_RATE
    return Birds(
        measured=raw[train],
        written=CrossEntropy(X[train], np.where(slips, 1 - male[train], male[train])),
        true=CrossEntropy(X[train], male[train]),
        held_out=CrossEntropy(X[test], male[test]),
    )


def by_cross_entropy(loss: CrossEntropy) -> Array:
    """The θ that plain logistic regression reaches."""
    return gradient_descent(loss, RATE, STEPS).theta


def by_their_gradient(exponential_gradient: Callable[..., Any], data: Loss) -> Array:
    """Descent with the learner's gradient. θ is doubled, so that it gives log-odds."""
    theirs, theta = TheirFunction(exponential_gradient), np.zeros(3)
    for _ in range(STEPS):
        gradient = theirs.like_theta(theta, data.X1, data.y)
        theta = _within_reason(theta - EXPONENTIAL_RATE * gradient)
    return 2 * theta


def by_their_fit(fit_with_slips: Callable[..., Any], data: Loss) -> Array:
    """The learner's own descent. One short step comes first, to catch an endless loop soon."""
    theirs, start = TheirFunction(fit_with_slips), np.zeros(3)
    theirs.like_theta(start, data.X1, data.y, SLIP_RATE, RATE, 1)
    theirs.seconds = PATIENCE
    return _within_reason(theirs.like_theta(start, data.X1, data.y, SLIP_RATE, RATE, STEPS))


def their_chances(chance_of_a_slip: Callable[..., Any], theta: Array, data: Loss) -> Array:
    """Each bird's probability of a slip, by the learner's function."""
    theirs = TheirFunction(chance_of_a_slip)
    chances = theirs.like_theta(data.predict(theta), data.y, SLIP_RATE)
    if not ((chances >= 0) & (chances <= 1)).all():
        raise Unusable("Each probability must be a number from 0 to 1.")
    return chances


def _within_reason(theta: Array) -> Array:
    if not (np.abs(theta) < 1000).all():
        raise Unusable("The parameters ran away, or stopped being numbers.")
    return theta
