"""The losses of the course. After lesson 05, read `Loss` and `SquaredError`, and stop there.

A class keeps data and functions together: in `loss.gradient(theta)`, `self` is that loss.
`SquaredError(Loss)` has all that Loss has, and fills in each function marked `@abstractmethod`.
Notes such as `theta: Array` and `-> float` only say what goes in and what comes out.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.blocks import weighted_gram
from gdlib.inputs import Array, Rows
from gdlib.samples import Samples


class Loss(Samples, ABC):
    """J(θ) on one data set, where θ = (b, w₁ … wₙ).

    From `Samples` it gets `X1` (X̃, with the ones), `y`, `m`, `size` (θ's length) and `take_rows`.
    Its `penalty`, for lesson 07, is all zeros unless you ask for one.
    """

    def __call__(self, theta: ArrayLike) -> float:
        """Writing `loss(theta)` runs this. It checks the length of θ, and gives J(θ)."""
        return float(self.values_at(inputs.parameters(theta, self.size)))

    def values_at(self, theta: Array) -> Array:
        """J = average cost + penalty. For a path (one θ in each row), one J for each row."""
        costs = self.cost(self.scores(theta, self.X1), self.y)
        penalty = (self.penalty * theta * theta).sum(axis=-1) / 2  # axis=-1 adds along a row
        return costs.sum(axis=-1) / self.m + penalty

    def gradient(self, theta: ArrayLike, rows: Rows | None = None) -> Array:
        """X̃ᵀr / (number of rows), plus the penalty's slope. `rows` picks a batch; None is all."""
        theta = inputs.parameters(theta, self.size)
        X1, y = self.take_rows(rows)  # X1[rows] and y[rows]
        r = self.slope(self.scores(theta, X1), y)  # for squared error, the residuals ŷ − y
        return X1.T @ r / len(y) + self.penalty * theta

    def hessian(self, theta: ArrayLike) -> Array:
        """Lesson 04's H = X̃ᵀX̃ / m, with each sample weighted by its curvature c."""
        c = self.curvature(self.scores(inputs.parameters(theta, self.size), self.X1), self.y)
        return weighted_gram(self.X1, c) / self.m + np.diag(self.penalty)

    def predict(self, theta: ArrayLike) -> Array:
        """ŷ for every sample."""
        return self.mean(self.scores(inputs.parameters(theta, self.size), self.X1))

    def scores(self, theta: Array, X1: Array) -> Array:
        """z = b + w·x for each sample. This equals `X1 @ theta`, but also works for a path."""
        return theta @ X1.T

    @abstractmethod
    def mean(self, z: Array) -> Array:
        """The prediction ŷ: the mean of y that the model expects at score z. Not an average of z."""

    @abstractmethod
    def cost(self, z: Array, y: Array) -> Array:
        """Each sample's own loss: lesson 05's Jᵢ, and not yet their average."""

    def slope(self, z: Array, y: Array) -> Array:
        """How fast each sample's cost changes with its score z. Usually the residual, ŷ − y."""
        return self.mean(z) - y

    @abstractmethod
    def curvature(self, z: Array, y: Array) -> Array:
        """How fast each sample's slope changes with z."""


class SquaredError(Loss):
    """Linear regression (lessons 01 to 05): J = ‖ŷ − y‖² / (2m) with ŷ = z."""

    def mean(self, z: Array) -> Array:
        return z  # the prediction is the score itself

    def cost(self, z: Array, y: Array) -> Array:
        return (z - y) ** 2 / 2

    def curvature(self, z: Array, y: Array) -> Array:
        return np.ones_like(z)


# The rest of this file is for lessons 06 to 12.
def sigmoid(z: ArrayLike) -> Array:
    """σ(z) = 1 / (1 + e⁻ᶻ), of lesson 06. Below zero it is eᶻ / (1 + eᶻ), which cannot overflow."""
    z = np.asarray(z, dtype=float)
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def _residual(z: Array, y: Array) -> Array:
    """σ(z) − y. For y = 1 it is found as −σ(−z), since σ(z) − 1 would round to zero."""
    sign = 1 - 2 * y
    return sign * sigmoid(sign * z)


def _sigmoid_slope(z: Array) -> Array:
    """σ(z)(1 − σ(z)), which is the same at z and −z."""
    small = np.exp(-np.abs(z))
    return small / (1 + small) ** 2


class CrossEntropy(Loss):
    """Logistic regression (lesson 07): the cost is −y ln p − (1 − y) ln(1 − p) with p = σ(z)."""

    check_target = staticmethod(inputs.zeros_and_ones)

    def mean(self, z: Array) -> Array:
        return sigmoid(z)

    def cost(self, z: Array, y: Array) -> Array:
        # ln(1 + eᶻ) if y = 0, and ln(1 + e⁻ᶻ) if y = 1, with no overflow.
        return np.maximum((1 - 2 * y) * z, 0) + np.log1p(np.exp(-np.abs(z)))

    def slope(self, z: Array, y: Array) -> Array:
        return _residual(z, y)

    def curvature(self, z: Array, y: Array) -> Array:
        return _sigmoid_slope(z)


class SigmoidSquaredError(Loss):
    """Squared error on a probability (lesson 08): J = ‖p − y‖² / (2m) with p = σ(z)."""

    check_target = staticmethod(inputs.zeros_and_ones)

    def mean(self, z: Array) -> Array:
        return sigmoid(z)

    def cost(self, z: Array, y: Array) -> Array:
        return _residual(z, y) ** 2 / 2

    def slope(self, z: Array, y: Array) -> Array:
        return _residual(z, y) * _sigmoid_slope(z)

    def curvature(self, z: Array, y: Array) -> Array:
        p, q = sigmoid(z), sigmoid(-z)
        return p * q * (p * q + _residual(z, y) * (q - p))


class Poisson(Loss):
    """Poisson regression, for counts (lesson 12): ŷ = eᶻ. The cost omits the constant ln y!."""

    check_target = staticmethod(inputs.counts)

    def mean(self, z: Array) -> Array:
        return np.exp(z)

    def cost(self, z: Array, y: Array) -> Array:
        return np.exp(z) - y * z

    def curvature(self, z: Array, y: Array) -> Array:
        return np.exp(z)


def softmax(z: ArrayLike) -> Array:
    """eᶻ / Σ eᶻ along each row, shifted so that no exponential overflows."""
    powers = np.exp(z - np.max(z, axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


class Softmax(Loss):
    """Softmax regression, for classes numbered 0 to k − 1 (lesson 12): the cost is ln Σ eᶻ − z[y].

    Class 0 is the reference, whose score is always 0. θ is flat: (b, w) for class 1, then for
    class 2, and so on. A prediction is a row of k probabilities.
    """

    check_target = staticmethod(inputs.class_numbers)
    count_outputs = staticmethod(inputs.highest_class)

    def scores(self, theta: Array, X1: Array) -> Array:
        """A row for each class, and a column for each sample."""
        W = theta.reshape(*theta.shape[:-1], self.outputs, -1)
        return np.concatenate([np.zeros_like(W[..., :1, :]), W], axis=-2) @ X1.T

    def mean(self, z: Array) -> Array:
        return softmax(z.T)

    def cost(self, z: Array, y: Array) -> Array:
        true_class = z[..., y.astype(int), np.arange(len(y))]
        return np.logaddexp.reduce(z - true_class[..., None, :], axis=-2)

    def slope(self, z: Array, y: Array) -> Array:
        p = self.mean(z).T  # the slope is p − 1 for the true class, and p for the others
        return np.where(y == np.arange(len(p))[:, None], -_one_minus(p), p)

    def curvature(self, z: Array, y: Array) -> Array:
        p = self.mean(z).T
        return p * _one_minus(p)

    def gradient(self, theta: ArrayLike, rows: Rows | None = None) -> Array:
        theta = inputs.parameters(theta, self.size)
        X1, y = self.take_rows(rows)
        r = self.slope(self.scores(theta, X1), y)[1:]  # class 0 has no parameters
        return np.ravel(r @ X1) / len(y) + self.penalty * theta

    def hessian(self, theta: ArrayLike) -> Array:
        """A block X̃ᵀ diag(c) X̃ / m for each pair of classes."""
        z = self.scores(inputs.parameters(theta, self.size), self.X1)
        p, same_class = self.mean(z).T[1:], self.curvature(z, self.y)[1:]
        rest, d = self.outputs, self.X1.shape[1]  # the classes but class 0, and the columns
        H = np.empty((rest, d, rest, d))
        for a, b in combinations_with_replacement(range(rest), 2):
            c = same_class[a] if a == b else -p[a] * p[b]
            H[a, :, b] = H[b, :, a] = weighted_gram(self.X1, c)
        return H.reshape(self.size, self.size) / self.m + np.diag(self.penalty)


def _one_minus(p: Array) -> Array:
    """1 − p, as the sum of the other classes' probabilities, which does not round to zero."""
    return (1 - np.eye(len(p))) @ p
