"""The data that a loss holds. The formulas that use it are in `losses`."""

from __future__ import annotations

from copy import copy
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.inputs import Array, Rows


class Samples:
    """`X1` and `y`, with `m` rows; and a `penalty` for each of the `size` parameters."""

    def __init__(self, X: ArrayLike, y: ArrayLike, intercept: bool = True, l2: float = 0.0) -> None:
        """X is (m, n) or (m,), without a column of ones; y is (m,) or (m, 1). Both are copied.

        ``intercept=False`` means no bias b. `l2` adds the penalty l2·‖w‖²/2, which leaves b out.
        """
        inputs.same_order(X, y)
        self.X1 = inputs.design(X, intercept)
        self.m, columns = self.X1.shape
        self.y = inputs.target(inputs.numbers(y, "y"), self.m).copy()
        self.check_target(self.y)
        self.penalty = np.tile(inputs.penalty(l2, columns, intercept), self.count_outputs(self.y))
        self.size = len(self.penalty)

    @classmethod
    def from_arrays(cls, X1: Array, y: Array, penalty: Array) -> Self:
        """Use these arrays as they are, with no check and no copy."""
        samples = cls.__new__(cls)
        samples.X1, samples.y, samples.penalty = X1, y, penalty
        samples.m, samples.size = len(y), len(penalty)
        return samples

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on {self.m:,} samples>"

    @property
    def outputs(self) -> int:
        """How many scores each sample has. That is one, except in softmax regression."""
        return self.size // self.X1.shape[1]

    @staticmethod
    def check_target(y: Array) -> None:
        """Refuse targets that the model cannot produce. By default, any number will do."""

    @staticmethod
    def count_outputs(y: Array) -> int:
        """What `outputs` must be for these targets."""
        return 1

    def take_rows(self, rows: Rows | None) -> tuple[Array, Array]:
        """X1 and y at these row numbers, or whole if `rows` is None."""
        if rows is None:
            return self.X1, self.y
        y = self.y[rows]
        if y.ndim != 1:
            raise ValueError("rows must be a flat list of row numbers, such as [0, 5, 7].")
        if len(y) == 0:
            raise ValueError("rows is empty: a batch needs at least one sample.")
        return self.X1[rows], y

    def sample(self, size: int) -> Self:
        """The same loss on `size` rows, picked at random but alike on every call."""
        rows = np.random.default_rng(0).choice(self.m, size, replace=False)
        smaller = copy(self)  # so that a subclass keeps its own attributes
        smaller.X1, smaller.y = self.take_rows(rows)
        smaller.m = size
        return smaller
