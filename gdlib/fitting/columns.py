"""The columns of X̃ on a common scale, and whether they are independent of one another."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg

from gdlib.blocks import blocks, triangular_factor
from gdlib.errors import FitError
from gdlib.inputs import Array
from gdlib.text import listed

EPS = np.finfo(float).eps
COARSE = {"float32": 2.0**-23, "float16": 2.0**-10}


@dataclass
class Columns:
    """A name, centre and spread for each column of X̃. The ones column is left as it is."""

    names: list[object]
    intercept: bool
    centre: Array
    spread: Array
    constant: Array
    precision: Array  # of each column as it was given, where that is coarser than float64

    @classmethod
    def measure(cls, X1: Array, given: Any, intercept: bool) -> "Columns":
        first = 1 if intercept else 0
        n = X1.shape[1] - first
        frame = hasattr(given, "columns")
        names = list(given.columns) if frame else [f"column {j}" for j in range(n)]
        types = given.dtypes if frame else [getattr(given, "dtype", None)] * n
        precision = np.array([0.0] * first + [COARSE.get(str(t).lower(), 0.0) for t in types])
        centre = np.zeros(X1.shape[1])
        if intercept:  # any middle value will do, and a median leaves a constant exactly zero
            centre[1:] = np.median(X1[:: len(X1) // 1000 + 1, 1:], axis=0)
        pieces = (X1[rows] - centre for rows in blocks(len(X1)))
        with np.errstate(over="ignore"):
            spread = np.sqrt(sum(np.einsum("ij,ij->j", piece, piece) for piece in pieces) / len(X1))
        for j in np.flatnonzero((spread < 1e-140) | (spread > 1e140)):  # their squares do not fit
            spread[j] = linalg.norm(X1[:, j] - centre[j]) / np.sqrt(len(X1))
        constant = spread <= 8 * EPS * np.abs(centre)
        return cls(names, intercept, centre, np.where(constant, 1, spread), constant, precision)

    def scale(self, X1: Array) -> Array:
        return (X1 - self.centre) / self.spread

    def unscale(self, theta: Array) -> Array:
        """Parameters for scaled columns, a row per score, as parameters for the raw ones."""
        raw = theta / self.spread
        raw[..., 0] -= raw @ self.centre
        return raw

    def named(self, chosen: Array) -> list[object]:
        """The names of the features where `chosen`, which has an entry for each column of X̃."""
        features = chosen[1:] if self.intercept else chosen
        return [name for name, pick in zip(self.names, features) if pick]

    def redundant(self, R: Array, m: int) -> Array:
        """The combinations of columns that are zero to within the data's own rounding, one a row."""
        _, singular_values, axes = np.linalg.svd(R / np.sqrt(m))
        noise = 200 * EPS + (4 * EPS + self.precision) * (1 + np.abs(self.centre) / self.spread)
        null_space = axes[singular_values < np.abs(axes) @ noise]
        if len(null_space):  # recombine them, so that each involves as few columns as it can
            pivots = linalg.qr(null_space, mode="r", pivoting=True)[1][: len(null_space)]
            null_space = np.linalg.solve(null_space[:, pivots], null_space)
        return np.where(np.abs(null_space) > 1e-10 + 10 * self.precision.max(), null_space, 0)

    def refuse_dependent(self, R: Array, m: int) -> None:
        """Raise if some column repeats the others."""
        if m < len(self.centre):
            raise FitError(
                f"There are fewer rows ({m}) than parameters ({len(self.centre)}), so many fits are "
                f"equally good. Add rows, drop some of the columns {listed(self.names)}",
                l2_helps=True,
            )
        involved = self.named(np.abs(self.redundant(R, m)).max(axis=0, initial=0) > 1e-5)
        if self.constant.any() or len(involved) == 1:
            flat = listed(self.named(self.constant) or involved)
            raise FitError(
                f"A constant column has no weight to find: {flat}. Drop it", l2_helps=True
            )
        if involved:
            raise FitError(
                f"The columns {listed(involved)} are collinear (one is a duplicate or a combination "
                "of the rest), so their weights cannot be told apart. Drop one of them",
                l2_helps=True,
            )

    def basis(self, R: Array, m: int, root_l2: Array) -> tuple[Array, Array]:
        """B such that θ = Bφ gives least squares a unit Hessian in φ, and the penalty on each φ.

        `root_l2` is the root of the penalty on each scaled column. The data says nothing about a
        redundant combination, so B leaves those out, at the place where the penalty is least.
        """
        B = np.eye(len(R))
        if root_l2.any() and len(null_space := self.redundant(R, m)):
            costs = null_space * root_l2
            costs = costs / np.abs(costs).max(axis=1, keepdims=True) * root_l2
            B = np.linalg.qr(costs.T, mode="complete")[0][:, len(null_space) :]
        combined = triangular_factor([R @ B / np.sqrt(m), root_l2[:, None] * B], B.shape[1])
        B = linalg.solve_triangular(combined, B.T, trans="T").T
        if not root_l2.any():
            return B, np.zeros(len(R))
        _, roots, rotation = np.linalg.svd(root_l2[:, None] * B, full_matrices=False)
        return B @ rotation.T, roots**2
