"""Target leakage: features that contain the target, and so make a model look perfect."""

from typing import Any

import numpy as np
import pandas as pd

from gdlib.fitting.prepared import Prepared, category_column
from gdlib.inputs import Array

SAMPLE_ROWS, FEWEST_ROWS = 2000, 9  # with fewer than 9 rows, columns agree by chance
ROUNDING = 2e-3  # the error allowed, as a fraction of the target's standard deviation


def leaking_features(data: Prepared) -> list[Any]:
    """The features that reveal the target: a copy in any unit, its logarithm, or its parts."""
    found = _leaking_columns(*_without_far_row(data), bool(data.classes))
    return [
        name
        for name, known in data.categories.items()
        if name in found or any(category_column(name, word) in found for word in known or ())
    ]


def _without_far_row(data: Prepared) -> tuple[pd.DataFrame, Array]:
    """The training rows, less any that holds most of the target's variance, as a kept total does.

    Matching that one row would pass for matching the whole target.
    """
    X, y = data.X_train, data.y_train
    squares = (y - y.mean()) ** 2
    near = squares <= 0.6 * squares.sum()
    if data.classes or near.all():
        return X, y
    X = X.loc[near, X[near].max() > X[near].min()]
    return X / X.std(), y[near]


def _leaking_columns(X: pd.DataFrame, y: Array, labels: bool) -> list[Any]:
    rows = np.random.default_rng(0).choice(len(y), min(len(y), SAMPLE_ROWS), replace=False)
    x, y = X.iloc[rows].to_numpy(), y[rows]
    if len(y) < FEWEST_ROWS or np.ptp(y) == 0:
        return []
    if labels:  # a column with one value for each class is the label under another name
        within = np.max([np.ptp(x[y == k], axis=0) for k in np.unique(y)], axis=0)
        if (same := (within == 0) & (np.ptp(x, axis=0) > 0)).any():
            return list(X.columns[same])
    else:
        closest = np.sort(np.argsort(-np.abs((y - y.mean()) @ x))[:20])
        if copies := [X.columns[j] for j in closest if _is_rounded_copy(x[:, j], y)]:
            return copies
    x = x - x.mean(axis=0)
    for z in [y, np.log(y)] if y.min() > 0 else [y]:
        z = (z - z.mean()) / z.std()
        # With nearly as many columns as rows, any target could be matched.
        likely = np.sort(np.argsort(-np.abs(z @ x))[: min(len(y) // 3, 100)])
        weights = np.linalg.lstsq(x[:, likely], z)[0]
        if np.std(x[:, likely] @ weights - z) < ROUNDING:
            return list(X.columns[likely[np.abs(weights) > 0.01]])
    return []


def _is_rounded_copy(x: Array, y: Array) -> bool:
    """Is x nearly proportional to y, and sorted in the same (or the reverse) order?"""
    x, y = x[x != 0], y[x != 0]  # a filled gap is exactly 0 once scaled
    if len(x) < FEWEST_ROWS or np.ptp(x) == 0 or np.ptp(y) == 0:
        return False
    r = np.corrcoef(x, y)[0, 1]
    x = np.sign(r) * x
    return bool(abs(r) > 0.998 and (np.diff(x[np.lexsort((x, y))]) >= 0).all())
