"""The target of a fit, with labels turned into class numbers."""

from typing import Any

import numpy as np
import pandas as pd

from gdlib import inputs
from gdlib.errors import FitError
from gdlib.inputs import Array
from gdlib.text import listed

MOST_CLASSES = 50


def encode(y: Any, family: str) -> tuple[Array, list[Any]]:
    """y as numbers, and the sorted labels if it has any."""
    name = "y" if getattr(y, "name", None) is None else f"The target {y.name!r}"
    if family in ("gaussian", "poisson"):
        values = inputs.numbers(y, name)
        if family == "poisson" and (values < 0).any():
            raise FitError(
                f"{name} has negative counts, first in row {np.argmax(values < 0)} (counting from "
                '0). Correct them or, if these are amounts, use family="gaussian"'
            )
        if family == "poisson" and values.size and not values.any():
            raise FitError(f"{name} has counts that are all zero. Add rows that are not")
        return values, []

    labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if np.ma.is_masked(y):
        labels = np.where(np.ma.getmask(y), np.nan, labels.astype(object))
    if labels.dtype == object and any(map(np.ndim, labels.flat[:100])):
        raise ValueError("y must hold one label for each row, not lists.")
    if labels.size == 0:
        raise ValueError("y is empty: it needs a label for every row.")
    codes, found = pd.factorize(inputs.target(labels, labels.size), sort=True)
    classes = [label.item() if isinstance(label, np.generic) else label for label in found]
    faults = []
    if (codes < 0).any():
        faults.append(f"is missing in {_rows(codes < 0)}")
    words = [k for k, label in enumerate(classes) if isinstance(label, str)]
    if 0 < len(words) < len(classes):
        odd = listed([classes[k] for k in words], 3)
        faults.append(f"has the text {odd} among its numbers in {_rows(np.isin(codes, words))}")
    elif family == "bernoulli" and len(classes) > 2:
        rare = np.argsort(np.bincount(codes[codes >= 0]), kind="stable")[:-2]
        odd = listed([classes[k] for k in rare], 3)
        faults.append(
            f"has {len(classes)} labels, not two, with {odd} in {_rows(np.isin(codes, rare))}"
        )
    if faults:
        message = f"{name} {', and '.join(faults)}. Correct or drop those rows"
        if "not two" in faults[-1]:
            message += '. For more than two classes, use family="softmax"'
        raise FitError(message)
    if len(classes) == 1:
        raise FitError(f"{name} has a single class, {classes[0]!r}. Add rows of another class")
    if len(classes) > MOST_CLASSES:
        raise FitError(
            f"{name} has {len(classes)} classes, and the limit is {MOST_CLASSES}. If these are "
            'amounts, use family="gaussian"'
        )
    return codes, classes


def _rows(chosen: Array) -> str:
    return f"row {listed(np.flatnonzero(chosen).tolist(), 5)} (counting from 0)"
