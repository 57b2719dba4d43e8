"""The measures of a classifier, which lesson 14 teaches and lesson 13 reports."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from gdlib.inputs import Array


def confusion(y: ArrayLike, verdicts: ArrayLike, classes: int = 2) -> Array:
    """How many samples have each label (a row) and each verdict (a column), counting from 0."""
    cells = classes * np.asarray(y, dtype=int) + np.asarray(verdicts, dtype=int)
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def precisions(counts: Array) -> Array:
    """For each class, the share of its verdicts that were right, or nan if it had none."""
    return _shares(counts.diagonal(), counts.sum(axis=0))


def recalls(counts: Array) -> Array:
    """For each class, the share of its samples that were found, or nan if it has none."""
    return _shares(counts.diagonal(), counts.sum(axis=1))


def roc(y: ArrayLike, p: ArrayLike) -> tuple[Array, Array]:
    """The false-alarm rate and the recall, as the threshold falls past each value of p."""
    values, place = np.unique(-np.asarray(p, dtype=float), return_inverse=True)
    rates = []
    for label in (0, 1):
        flagged = np.bincount(place[np.asarray(y) == label], minlength=len(values)).cumsum()
        rates.append(_shares(np.r_[0, flagged], flagged[-1]))
    return rates[0], rates[1]


def area_under_roc(y: ArrayLike, p: ArrayLike) -> float:
    """The chance that a sample labelled 1 has a higher p than one labelled 0. A tie counts half."""
    false_alarms, found = roc(y, p)
    return float(np.trapezoid(found, false_alarms))


def _shares(parts: Array, wholes: ArrayLike) -> Array:
    with np.errstate(invalid="ignore"):
        return parts / wholes
