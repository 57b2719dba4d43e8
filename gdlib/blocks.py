"""Work on a tall table a block of rows at a time, which is quicker and needs no large copy."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 4096  # rows; few enough to stay in the processor's cache


def blocks(m: int) -> list[slice]:
    """Slices that cover m rows."""
    return [slice(first, first + BLOCK) for first in range(0, m, BLOCK)]


def weighted_gram(X: NDArray[Any], weights: NDArray[Any]) -> Any:
    """Xᵀ diag(weights) X."""
    return sum((X[rows].T * weights[rows]) @ X[rows] for rows in blocks(len(X)))


def triangular_factor(pieces: Iterable[NDArray[Any]], width: int) -> NDArray[Any]:
    """R of the QR factorisation of the pieces stacked up, found without stacking them all."""
    R: Any = np.zeros((0, width))
    for piece in pieces:
        R = np.linalg.qr(np.vstack([R, piece]), mode="r")
    return np.vstack([R, np.zeros((width - len(R), width))])
