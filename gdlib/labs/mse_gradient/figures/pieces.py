"""What the figures of lesson 03 share."""

from __future__ import annotations

import numpy as np

from gdlib.live import style
from gdlib.losses import SquaredError

X, Y = np.array([[1, 2], [2, 1], [3, 4], [4, 3]]), np.array([6, 5, 12, 11])
ORDERS = SquaredError(X, Y)
GUESS, BEST = np.array([0, 1, 1]), np.array([1, 1, 2])
RESIDUALS = ORDERS.predict(GUESS) - Y
NAMES, COLOURS = ["b", "w₁", "w₂"], [style.SLATE, style.GREEN, style.WINE]
