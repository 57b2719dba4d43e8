"""The columns of X̃ on a common scale, and whether they are independent of one another."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg

from gdlib.fitting.errors import FitError, listed
from gdlib.inputs import Array
from gdlib.losses import blocks

EPS = np.finfo(float).eps


@dataclass
class Columns:
    """A name, centre and spread for each column of X̃. The ones column is left as it is."""

    names: list[object]
    intercept: bool
    centre: Array
    spread: Array
    constant: Array

    @classmethod
    def measure(cls, X1: Array, names: list[object], intercept: bool) -> "Columns":
        # Any middling value will do as a centre, and a median leaves a constant exactly zero.
        centre = np.median(X1[:: len(X1) // 1000 + 1], axis=0) * intercept
        centre[: int(intercept)] = 0
        pieces = (X1[rows] - centre for rows in blocks(len(X1)))
        with np.errstate(over="ignore"):
            spread = np.sqrt(sum(np.einsum("ij,ij->j", piece, piece) for piece in pieces) / len(X1))
        for j in np.flatnonzero((spread < 1e-140) | (spread > 1e140)):  # their squares do not fit
            spread[j] = linalg.norm(X1[:, j] - centre[j]) / np.sqrt(len(X1))
        constant = spread <= 8 * EPS * np.abs(centre)
        return cls(names, intercept, centre, np.where(constant, 1, spread), constant)

    def scale(self, X1: Array) -> Array:
        return (X1 - self.centre) / self.spread

    def unscale(self, theta: Array) -> Array:
        """Parameters for scaled columns, a row per score, as parameters for the raw ones."""
        raw = theta / self.spread
        raw[..., 0] -= raw @ self.centre
        return raw

    def named(self, chosen: Array) -> list[object]:
        """The names of the features where `chosen`, which has an entry for each column of X̃."""
        return [name for name, pick in zip(self.names, chosen[int(self.intercept) :]) if pick]

    def refuse_dependent(self, R: Array, m: int, precision: float) -> None:
        """Raise if some column repeats the others, to within the rounding of the data itself."""
        if m < len(self.centre):
            raise FitError(
                f"There are fewer rows ({m}) than parameters ({len(self.centre)}), so many fits are "
                f"equally good. Add rows, drop some of the columns {listed(self.names)}",
                l2_helps=True,
            )
        if self.constant.any():
            raise FitError(
                f"A constant column has no weight to find: {listed(self.named(self.constant))}. "
                "Drop it",
                l2_helps=True,
            )
        _, sizes, axes = np.linalg.svd(R / np.sqrt(m))
        noise = 200 * EPS + (4 * EPS + precision) * (1 + np.abs(self.centre) / self.spread)
        empty = axes[sizes < np.abs(axes) @ noise]
        if len(empty):
            involved = self.named(np.abs(empty).max(axis=0) > 1e-5)
            fault = "are collinear (one is a duplicate or a combination of the rest)"
            raise FitError(
                f"The columns {listed(involved)} {fault}, so their weights cannot be told apart. "
                "Drop one of them",
                l2_helps=True,
            )


def triangle(pieces: Iterable[Array], width: int) -> Array:
    """R of the QR factorisation of the pieces stacked up, found without stacking them all."""
    R: Any = np.zeros((0, width))
    for piece in pieces:
        R = np.linalg.qr(np.vstack([R, piece]), mode="r")
    return np.vstack([R, np.zeros((width - len(R), width))])
