"""The losses of the course: each is a mean over samples of a cost of the score z = b + Xw."""

from abc import ABC, abstractmethod
from copy import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.inputs import Array, Rows

BLOCK, CACHE = 4096, 32e6  # rows; bytes


def sigmoid(z: ArrayLike) -> Array:
    """σ(z) = 1 / (1 + e⁻ᶻ), arranged so that no exponential overflows."""
    z = np.asarray(z, dtype=float)
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def softmax(z: ArrayLike) -> Array:
    """eᶻ / Σ eᶻ along each row, shifted so that no exponential overflows."""
    powers = np.exp(z - np.max(z, axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def blocks(m: int) -> list[slice]:
    """The rows in pieces that fit the processor's cache, which is quicker and needs no big copy."""
    return [slice(first, first + BLOCK) for first in range(0, m, BLOCK)]


class Loss(ABC):
    """J(θ) on one data set, where θ = (b, w₁ … wₙ).

    X is (m, n) or (m,), without a column of ones; y is (m,) or (m, 1). Both are copied.
    ``intercept=False`` drops b, and `l2` adds the penalty l2·‖w‖²/2, which spares b.

    A model supplies its mean, and one sample's cost with its curvature; the chain rule below
    does the rest. For a GLM these are A′(z), A(z) − yz and A″(z).
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, intercept: bool = True, l2: float = 0.0) -> None:
        inputs.same_order(X, y)
        self.X1 = inputs.design(X, intercept)
        self.m, width = self.X1.shape
        self.y = inputs.target(inputs.numbers(y, "y"), self.m).copy()
        self.check_target(self.y)
        strength = (
            0.0 if np.ndim(l2) == 0 and l2 == 0 else inputs.positive(l2, "l2, if it is not 0,")
        )
        self.penalty = np.tile(strength * (np.arange(width) >= bool(intercept)), self.outputs)
        self.size = len(self.penalty)

    @property
    def outputs(self) -> int:
        """How many scores each sample has."""
        return 1

    def __call__(self, theta: ArrayLike) -> float:
        """J(θ), the mean cost."""
        theta = inputs.parameters(theta, self.size)
        pieces = blocks(self.m)
        total = sum(self.cost(self.scores(theta, self.X1[k]), self.y[k]).sum() for k in pieces)
        return float(total / self.m + self.penalty * theta @ theta / 2)

    def gradient(self, theta: ArrayLike, rows: Rows | None = None) -> Array:
        """X̃ᵀ(∂cost/∂z) / m, over all samples or over the given rows."""
        theta = inputs.parameters(theta, self.size)
        X1, y = (self.X1, self.y) if rows is None else (self.X1[rows], self.y[rows])
        if len(y) == 0:
            raise ValueError("rows is empty: a batch needs at least one sample.")
        # Data that overflows the cache goes in blocks, so that it is fetched once and not twice.
        if X1.nbytes < CACHE:
            total: Any = self.slope(self.scores(theta, X1), y).T @ X1
        else:
            total = sum(
                self.slope(self.scores(theta, X1[k]), y[k]).T @ X1[k] for k in blocks(len(y))
            )
        return np.ravel(total) / len(y) + self.penalty * theta

    def hessian(self, theta: ArrayLike) -> Array:
        """X̃ᵀ diag(∂²cost/∂z²) X̃ / m, with one such block for each pair of scores."""
        theta, k = inputs.parameters(theta, self.size), self.outputs
        total = np.zeros((self.size, self.size))
        for rows in blocks(self.m):
            X1 = self.X1[rows]
            c = self.curvature(self.scores(theta, X1), self.y[rows]).reshape(-1, k, k)
            total += np.block([[(X1.T * c[:, a, b]) @ X1 for b in range(k)] for a in range(k)])
        return total / self.m + np.diag(self.penalty)

    def predict(self, theta: ArrayLike) -> Array:
        """ŷ for every sample."""
        return self.mean(self.scores(inputs.parameters(theta, self.size), self.X1))

    def sample(self, size: int) -> Self:
        """The same loss on `size` rows, picked at random but alike on every call."""
        smaller, rows = copy(self), np.random.default_rng(0).choice(self.m, size, replace=False)
        smaller.X1, smaller.y, smaller.m = self.X1[rows], self.y[rows], size
        return smaller

    def scores(self, theta: Array, X1: Array) -> Array:
        """z = X̃θ."""
        return X1 @ theta

    def check_target(self, y: Array) -> None:  # noqa: B027 (any number will do by default)
        """Refuse targets that this model cannot produce."""

    @abstractmethod
    def mean(self, z: Array) -> Array:
        """The prediction ŷ at score z."""

    @abstractmethod
    def cost(self, z: Array, y: Array) -> Array:
        """Each sample's share of the loss."""

    def slope(self, z: Array, y: Array) -> Array:
        """∂cost/∂z, which is the residual ŷ − y for every GLM."""
        return self.mean(z) - y

    @abstractmethod
    def curvature(self, z: Array, y: Array) -> Array:
        """∂²cost/∂z²."""


class SquaredError(Loss):
    """Linear regression: J = ‖ŷ − y‖² / 2m with ŷ = z."""

    def mean(self, z: Array) -> Array:
        return z

    def cost(self, z: Array, y: Array) -> Array:
        return (z - y) ** 2 / 2

    def curvature(self, z: Array, y: Array) -> Array:
        return np.ones_like(z)


class CrossEntropy(Loss):
    """Logistic regression: J is the mean of −y ln p − (1 − y) ln(1 − p) with p = σ(z)."""

    def check_target(self, y: Array) -> None:
        inputs.zeros_and_ones(y)

    def mean(self, z: Array) -> Array:
        return sigmoid(z)

    def cost(self, z: Array, y: Array) -> Array:
        # ln(1 + eᶻ) − yz, with the sign turned for y = 1 so that nothing cancels.
        # This is np.logaddexp(0, ±z) written out, which runs several times faster.
        return np.maximum((1 - 2 * y) * z, 0) + np.log1p(np.exp(-np.abs(z)))

    def slope(self, z: Array, y: Array) -> Array:
        return _residual(z, y)

    def curvature(self, z: Array, y: Array) -> Array:
        return _sigmoid_slope(z)


class SigmoidSquaredError(Loss):
    """Squared error on a probability: J = ‖p − y‖² / 2m with p = σ(z)."""

    def check_target(self, y: Array) -> None:
        inputs.zeros_and_ones(y)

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
    """Poisson regression, for counts: A(z) = eᶻ. The constant ln y! is left out of the cost."""

    def check_target(self, y: Array) -> None:
        if (y < 0).any():
            raise ValueError(
                f"Counts cannot be negative, but y is {y.min():g} in row {y.argmin()} (counting "
                "from 0). Correct it or, if y is an amount, use squared error (gaussian)."
            )

    def mean(self, z: Array) -> Array:
        return np.exp(z)

    def cost(self, z: Array, y: Array) -> Array:
        return np.exp(z) - y * z

    def curvature(self, z: Array, y: Array) -> Array:
        return np.exp(z)


class Softmax(Loss):
    """Softmax regression, for classes numbered 0 to k − 1: A(z) = ln(1 + Σ eᶻ).

    Class 0 is the reference, whose score is always 0. θ is flat: (b, w) for class 1, then for
    class 2, and so on. A prediction is a row of k probabilities.
    """

    def check_target(self, y: Array) -> None:
        classes = np.unique(y)
        if len(classes) < 2 or (classes != np.arange(len(classes))).any():
            raise ValueError(
                "The labels in y must number two or more classes as 0, 1, 2 … with none skipped. "
                "np.unique(labels, return_inverse=True)[1] does that."
            )

    @cached_property
    def outputs(self) -> int:
        return int(self.y.max())

    def scores(self, theta: Array, X1: Array) -> Array:
        return X1 @ theta.reshape(self.outputs, -1).T

    def mean(self, z: Array) -> Array:
        return softmax(with_reference(z))

    def cost(self, z: Array, y: Array) -> Array:
        every = with_reference(z)
        own = every[np.arange(len(y)), y.astype(int)]
        return np.logaddexp.reduce(every - own[:, None], axis=1)

    def slope(self, z: Array, y: Array) -> Array:
        p, own = self.mean(z), y[:, None] == np.arange(self.outputs + 1)
        # The true class's p − 1 is minus the sum of the others, which does not round to zero.
        return np.where(own, -(p * ~own).sum(axis=1, keepdims=True), p)[:, 1:]

    def curvature(self, z: Array, y: Array) -> Array:
        p, same = self.mean(z), np.eye(self.outputs + 1)
        others = (p @ (1 - same))[:, :, None]
        return (p[:, :, None] * np.where(same, others, -p[:, None, :]))[:, 1:, 1:]


def with_reference(z: Array) -> Array:
    """Softmax scores, after a column of zeros for the reference class."""
    return np.column_stack([np.zeros(len(z)), z])


def _sigmoid_slope(z: Array) -> Array:
    """σ(z)(1 − σ(z)), which is the same at z and −z."""
    small = np.exp(-np.abs(z))
    return small / (1 + small) ** 2


def _residual(z: Array, y: Array) -> Array:
    """σ(z) − y, written as −σ(−z) for y = 1, where σ(z) − 1 would round to zero."""
    sign = 1 - 2 * y
    return sign * sigmoid(sign * z)
