"""The losses of the course: each is a mean over samples of a cost of the score z = b + Xw."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.inputs import Array, Rows


def sigmoid(z: ArrayLike) -> Array:
    """σ(z) = 1 / (1 + e⁻ᶻ), arranged so that no exponential overflows."""
    z = np.asarray(z, dtype=float)
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


class Loss(ABC):
    """J(θ) on one data set, where θ = (b, w₁ … wₙ).

    X is (m, n) or (m,), without a column of ones; y is (m,) or (m, 1). Both are copied.
    ``intercept=False`` drops b. A model supplies its mean, and one sample's cost with
    its first two derivatives in z; the chain rule below does the rest.
    """

    def __init__(self, X: ArrayLike, y: ArrayLike, intercept: bool = True) -> None:
        X = inputs.features(X)
        self.m = len(X)
        self.y = inputs.target(inputs.numbers(y, "y"), self.m).copy()
        self.check_target(self.y)
        self.X1 = np.column_stack([np.ones(self.m), X]) if intercept else X.copy()
        self.size = self.X1.shape[1]
        if self.size == 0:
            raise ValueError("X has no columns and there is no bias: there is nothing to learn.")

    def __call__(self, theta: ArrayLike) -> float:
        """J(θ), the mean cost."""
        return float(self.cost(self.scores(theta, self.X1), self.y).sum() / self.m)

    def gradient(self, theta: ArrayLike, rows: Rows | None = None) -> Array:
        """X̃ᵀ(∂cost/∂z) / m, over all samples or over the given rows."""
        X1, y = (self.X1, self.y) if rows is None else (self.X1[rows], self.y[rows])
        if len(y) == 0:
            raise ValueError("rows is empty: a batch needs at least one sample.")
        return X1.T @ self.slope(self.scores(theta, X1), y) / len(y)

    def hessian(self, theta: ArrayLike) -> Array:
        """X̃ᵀ diag(∂²cost/∂z²) X̃ / m."""
        curvature = self.curvature(self.scores(theta, self.X1), self.y)
        return (self.X1.T * curvature) @ self.X1 / self.m

    def predict(self, theta: ArrayLike) -> Array:
        """ŷ for every sample."""
        return self.mean(self.scores(theta, self.X1))

    def scores(self, theta: ArrayLike, X1: Array) -> Array:
        """z = X̃θ."""
        return X1 @ inputs.parameters(theta, self.size)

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
        return np.logaddexp(0, (1 - 2 * y) * z)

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


def _sigmoid_slope(z: Array) -> Array:
    """σ(z)(1 − σ(z)), which is the same at z and −z."""
    small = np.exp(-np.abs(z))
    return small / (1 + small) ** 2


def _residual(z: Array, y: Array) -> Array:
    """σ(z) − y, written as −σ(−z) for y = 1, where σ(z) − 1 would round to zero."""
    sign = 1 - 2 * y
    return sign * sigmoid(sign * z)
