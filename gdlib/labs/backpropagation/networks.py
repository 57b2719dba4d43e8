"""Lesson 15's made-up data, and networks in the form that `gradient_descent` takes.

A layer is a matrix with a column for each neuron: the bias on top, and the weights beneath it.
θ holds the layers one after another, row by row.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from gdlib.inputs import Array, Rows
from gdlib.labs.classifiers import quick_sigmoid
from gdlib.losses import CrossEntropy

SIGMOID, RELU = "sigmoid", "ReLU"


def signal_map(count: int = 100, seed: int = 0) -> tuple[Array, Array]:
    """Places, in km east and north, and 1 for each of the 40% that are near the tower."""
    rng, y = np.random.default_rng(seed), 1.0 * (np.arange(count) < 0.4 * count)
    distance = np.sqrt(np.where(y, rng.uniform(0, 1, count), rng.uniform(2.9, 6, count)))
    angle = 2.4 * np.arange(count)  # a sunflower's angle, which leaves no direction empty
    return np.column_stack([distance * np.cos(angle), distance * np.sin(angle)]), y


def four_fields() -> tuple[Array, Array]:
    """Four clouds of 20 samples. Clouds at opposite corners share a label."""
    corners = np.repeat([[1, 1], [-1, -1], [1, -1], [-1, 1]], 20, axis=0)
    X = 1.3 * corners + np.random.default_rng(0).normal(0, 0.45, corners.shape)
    return X, 1.0 * (corners.prod(axis=1) > 0)


# Each activation function, and its slope given its output.
ACTIVATIONS: dict[str, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    SIGMOID: (quick_sigmoid, lambda a: a * (1 - a)),
    RELU: (lambda u: np.maximum(u, 0), lambda a: a > 0),
}


class Network:
    """The cross-entropy of a network whose hidden layers have these `widths`."""

    def __init__(self, X: Array, y: Array, widths: list[int], activation: str = SIGMOID) -> None:
        self.X, self.y, self.cost = X, y, CrossEntropy(X, y).cost
        self.activate, self.slope_at = ACTIVATIONS[activation]
        self.shapes = [(inputs + 1, width) for inputs, width in pairwise([X.shape[1], *widths, 1])]
        self.ends = np.cumsum([0, *(rows * columns for rows, columns in self.shapes)]).tolist()
        self.size = self.ends[-1]

    def random_start(self, seed: int, spread: float = 1) -> Array:
        """Weights from a bell with this standard deviation, and biases of zero."""
        theta = np.random.default_rng(seed).normal(0, spread, self.size)
        for layer in self.layers(theta):
            layer[0] = 0
        return theta

    def layers(self, theta: Array) -> list[Array]:
        """Each layer's matrix, as a view of θ."""
        places = zip(pairwise(self.ends), self.shapes)
        return [theta[first:last].reshape(shape) for (first, last), shape in places]

    def forward(self, theta: Array, X: Array) -> tuple[list[Array], Array]:
        """What goes into each layer, and the output's scores."""
        *hidden, output = self.layers(theta)
        inputs = [X]
        for layer in hidden:
            inputs.append(self.activate(layer[0] + inputs[-1] @ layer[1:]))
        return inputs, output[0] + inputs[-1] @ output[1:, 0]

    def backward(self, theta: Array) -> tuple[list[Array], list[Array]]:
        """What goes into each layer, and each sample's slopes in that layer's scores."""
        inputs, z = self.forward(theta, self.X)
        slopes = [(quick_sigmoid(z) - self.y)[:, None]]
        for layer, A in zip(self.layers(theta)[:0:-1], inputs[::-1]):
            slopes.append(slopes[-1].dot(layer[1:].T) * self.slope_at(A))
        return inputs, slopes[::-1]

    def __call__(self, theta: Array) -> float:
        return float(self.cost(self.forward(theta, self.X)[1], self.y).mean())

    def gradient(self, theta: Array) -> Array:
        ones, parts = np.ones(len(self.y)), []
        for A, G in zip(*self.backward(theta)):
            parts += [ones @ G, (A.T @ G).ravel()]
        return np.concatenate(parts) / len(self.y)

    def right(self, theta: Array) -> int:
        """How many samples are labelled rightly."""
        return int(((self.forward(theta, self.X)[1] >= 0) == self.y).sum())


class NetworkLoss:
    """The loss of the notebook's own ``forward`` and ``backward``, on these samples."""

    def __init__(
        self, forward: Callable[..., Any], backward: Callable[..., Any], X1: Array, y: Array
    ) -> None:
        self.forward, self.backward, self.X1, self.y, self.m = forward, backward, X1, y, len(y)
        self.cost = CrossEntropy(X1, y, intercept=False).cost

    @staticmethod
    def pack(V: Array, b: float, w: Array) -> Array:
        """All the parameters in one flat vector, θ."""
        return np.concatenate([np.ravel(V), [b], w])

    def unpack(self, theta: Array) -> tuple[Array, float, Array]:
        """V, b and w, from θ."""
        rows = self.X1.shape[1]
        count = (len(theta) - 1) // (rows + 1) * rows
        return theta[:count].reshape(rows, -1), theta[count], theta[count + 1 :]

    def __call__(self, theta: Array) -> float:
        return float(self.cost(self.forward(*self.unpack(theta), self.X1)[1], self.y).mean())

    def gradient(self, theta: Array, rows: Rows | None = None) -> Array:
        batch = slice(None) if rows is None else rows
        return self.pack(*self.backward(*self.unpack(theta), self.X1[batch], self.y[batch]))
