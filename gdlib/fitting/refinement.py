"""The gradient of least squares with about six more digits than float64 gives, in float64 alone.

Near the best fit, both the residuals and the gradient are small differences of large sums. So
every number is split into a high part, a whole number of steps on a coarse grid, and the low part
that is left. High parts multiply and add with no rounding at all, and low parts are a million
times smaller, as are their rounding errors. This is Ozaki's error-free splitting.
"""

from fractions import Fraction
from math import fsum

import numpy as np

from gdlib.blocks import blocks
from gdlib.fitting.columns import EPS, Columns
from gdlib.inputs import Array

BITS = 20  # two high parts and a sum over a block of 2¹² rows fit in the 53 bits of a float


class PreciseGradient:
    """The gradient of ‖X̃θ − y‖² / 2m at a raw θ, with respect to the scaled parameters."""

    def __init__(self, X1: Array, y: Array, columns: Columns) -> None:
        self.X1, self.y, self.columns = X1, y, columns
        centre = columns.centre
        span = np.maximum(X1.max(axis=0) - centre, centre - X1.min(axis=0))
        self.grid = _grid(np.maximum(span, EPS * np.abs(centre)))
        # A centre that lies on the grid can be subtracted from the high parts exactly.
        self.origin = np.rint(centre / self.grid)

    def __call__(self, theta: Array) -> Array:
        weights, weights_high, weights_low = self._weights(theta)
        sums = []
        for rows in blocks(len(self.y)):
            low = self.X1[rows] / self.grid
            high = np.rint(low)
            low -= high
            high -= self.origin
            residual = (high @ weights_high - self.y[rows]) + (high @ weights_low + low @ weights)
            residual_high = _high(residual)
            sums += [residual_high @ high, (residual - residual_high) @ high + residual @ low]
        mean = np.array([fsum(column) for column in np.transpose(sums)]) / len(self.y)

        # The first column is the ones, whose share moves the others from `origin` to the centre.
        off_centre = self.origin - self.columns.centre / self.grid
        return (mean + off_centre * (mean[0] * self.grid[0])) * (self.grid / self.columns.spread)

    def _weights(self, theta: Array) -> tuple[Array, Array, Array]:
        """θ for columns counted in grid steps from `origin`, with its high and low parts."""
        weights = theta * self.grid
        shift = sum(Fraction(w) * Fraction(steps) for w, steps in zip(weights, self.origin))
        bias = Fraction(weights[0]) + shift * Fraction(self.grid[0])
        weights[0] = float(bias)
        high = _high(weights)
        low = weights - high
        low[0] = float(bias - Fraction(high[0]))
        return weights, high, low


def _grid(largest: Array) -> Array:
    """A power of two, such that `largest` is at most 2^BITS steps of it."""
    return np.maximum(np.ldexp(1.0, np.frexp(largest)[1] - BITS), np.finfo(float).tiny)


def _high(values: Array) -> Array:
    """The values rounded to one grid, which the largest of them sets."""
    grid = _grid(np.abs(values).max())
    return np.rint(values / grid) * grid
