"""Checks on what users pass in. They are made here, so that the formulas need none."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdlib.blocks import blocks

Array = NDArray[Any]
Rows = NDArray[np.intp] | slice


def numbers(values: ArrayLike, name: str) -> Array:
    """`values` as finite floats. The result may share its memory with `values`."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked (missing) values. Drop those rows or fill them in.")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"The rows of {name} differ in length. Make them all alike.") from None
    if array.dtype.kind not in "biuf":
        for place, cell in np.ndenumerate(np.asarray(values, dtype=object)):
            if array.dtype.kind in "mM" or not _is_number(cell):
                kind = "text" if isinstance(cell, str) else "a missing value or a non-number"
                raise ValueError(
                    f"{name} must hold real numbers, but has {kind}{_at(place, values)}: "
                    f"{cell!r}. Turn it into a number, or leave it out."
                )
    array = array.astype(float, copy=False)
    if not np.isfinite(array).all():
        place = tuple(np.argwhere(~np.isfinite(array))[0])
        kind = "a missing value (NaN)" if np.isnan(array[place]) else "an infinite value"
        raise ValueError(f"{name} has {kind}{_at(place, values)}. Drop it or fill it in.")
    return array


def _is_number(cell: Any) -> bool:
    return hasattr(cell, "__float__") and not isinstance(cell, str | bytes | complex)


def _at(place: tuple[int, ...], values: Any) -> str:
    if not place:
        return ""
    if len(place) == 1:
        return f" in row {place[0]} (counting from 0)"
    column = values.columns[place[1]] if hasattr(values, "columns") else int(place[1])
    return f" in row {place[0]} (counting from 0), column {column!r}"


def features(X: ArrayLike) -> Array:
    """X as an (m, n) table; a flat list is one feature."""
    table = numbers(X, "X")
    if table.ndim not in (1, 2):
        raise ValueError(f"X must have shape (m, n) or (m,), a row per sample, not {table.shape}.")
    if len(table) == 0:
        raise ValueError("X is empty: it needs at least one row.")
    return table[:, None] if table.ndim == 1 else table


def design(X: Any, intercept: bool, order: Literal["C", "F"] = "C") -> Array:
    """A new X̃: the features, after a column of ones if there is an intercept.

    Order "C" stores it by rows, which suits mini-batches; "F" by columns, which suits whole passes.
    """
    frame = hasattr(X, "iloc") and X.ndim == 2 and len(X) > 0
    table = X if frame else features(X)
    m, n = table.shape
    if n == 0 and not intercept:
        raise ValueError("X has no columns and there is no bias: there is nothing to learn.")
    first = 1 if intercept else 0
    X1 = np.empty((m, first + n), order=order)
    X1[:, :first] = 1
    if frame:  # a column at a time, since converting a DataFrame whole makes a second copy
        for j, name in enumerate(X.columns):
            X1[:, first + j] = numbers(X.iloc[:, j], f"Column {name!r} of X")
    else:
        for rows in blocks(m):
            X1[rows, first:] = table[rows]
    return X1


def target(y: NDArray[Any], m: int) -> NDArray[Any]:
    """y with shape (m,). An (m, 1) column would broadcast against predictions into (m, m)."""
    if y.ndim == 0 or y.shape[1:] not in ((), (1,)):
        raise ValueError(f"y must have shape (m,) or (m, 1), one value per sample, not {y.shape}.")
    if len(y) != m:
        raise ValueError(f"X has {m} rows but y has {len(y)} values: their lengths must match.")
    return y.reshape(m)


def same_order(X: Any, y: Any = None) -> None:
    """Rows are paired by position, so refuse pandas rows whose indexes differ.

    X may be a dict of columns, which must then agree with one another too.
    """
    parts = {f"X[{k!r}]": X[k] for k in X} if isinstance(X, Mapping) else {"X": X}
    if y is not None:
        parts["y"] = y
    indexes = {name: part.index for name, part in parts.items() if hasattr(part, "iloc")}
    names = list(indexes)
    other = next((name for name in names[1:] if not indexes[name].equals(indexes[names[0]])), None)
    if other is None:
        return

    if isinstance(X, Mapping):
        table = 'pd.concat(X, axis=1, join="inner")'
        by_position = "X = {name: list(X[name]) for name in X}"
    else:
        table, by_position = "X", "y = y.to_numpy()"
    by_label = f"X = {table}" if y is None else f'X, y = {table}.align(y, join="inner", axis=0)'

    message = f"{names[0]} and {other} {_difference(indexes[names[0]], indexes[other])}."
    shared = set.intersection(*map(set, indexes.values()))
    if shared and len(indexes) == len(parts) and all(i.is_unique for i in indexes.values()):
        message += f" If a label means the same row in each, pair them by label: `{by_label}`."
    else:
        message += " Take them from one table, after any sorting or dropping of rows."
    if len(set(map(len, indexes.values()))) == 1:
        message += f" If the rows already match and only the labels are off, use `{by_position}`."
    raise ValueError(message)


def _difference(first: Any, second: Any) -> str:
    """How two pandas indexes differ, as the end of a sentence."""
    shared = set(first) & set(second)
    alone = [label for label in (*first, *second) if label not in shared]
    if alone:
        return f"have different indexes: the row labelled {alone[0]!r} is in only one of them"
    if first.is_unique and second.is_unique:
        return "have the same rows in different orders"
    return "have different indexes, in which some labels are repeated"


def zeros_and_ones(y: Array) -> None:
    """Refuse labels other than 0 and 1."""
    if ((y != 0) & (y != 1)).any():
        found = ", ".join(f"{label:g}" for label in np.unique(y)[:6])
        raise ValueError(
            f"The labels in y must be 0 and 1 (or False and True), but they include {found}. "
            "Recode them, for example as y == positive_label."
        )


def counts(y: Array) -> None:
    """Refuse counts below zero."""
    if (y < 0).any():
        raise ValueError(
            f"Counts cannot be negative, but y is {y.min():g} in row {y.argmin()} (counting "
            "from 0). Correct it or, if y is an amount, use squared error (gaussian)."
        )


def class_numbers(y: Array) -> None:
    """Refuse labels other than 0, 1, 2 … with none skipped."""
    classes = np.unique(y)
    if len(classes) < 2 or (classes != np.arange(len(classes))).any():
        raise ValueError(
            "The labels in y must number two or more classes as 0, 1, 2 … with none skipped. "
            "np.unique(labels, return_inverse=True)[1] does that."
        )


def highest_class(y: Array) -> int:
    """k − 1, for labels that number k classes from 0."""
    return int(y.max())


def penalty(l2: Any, columns: int, intercept: bool) -> Array:
    """The strength of the penalty on each column of X̃: `l2`, except for the column of ones."""
    strengths = np.zeros(columns)
    if np.ndim(l2) != 0 or l2 != 0:
        strengths[:] = positive(l2, "l2, if it is not 0,")
    if intercept:
        strengths[0] = 0
    return strengths


def as_list(given: Any) -> list[Any]:
    """A setting that takes a list, for which a single value or None will also do."""
    if given is None:
        return []
    return [given] if np.isscalar(given) else list(given)


def positive(value: Any, name: str) -> float:
    """A finite number above zero."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number above zero, such as 0.1, not {value!r}.")
    return float(value)


def fraction(value: Any, name: str) -> float:
    """A number from 0 up to, but not including, 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < 1:
        raise ValueError(f"{name} must be at least 0 and below 1, such as 0.9, not {value!r}.")
    return float(value)


def whole(value: Any, name: str, least: int) -> int:
    """A whole number that is `least` or more."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def parameters(theta: ArrayLike, size: int | None, name: str = "theta") -> Array:
    """A flat vector of `size` parameters (of any size, if that is None)."""
    vector = np.atleast_1d(np.asarray(theta, dtype=float))
    if vector.ndim != 1 or vector.size == 0 or (size is not None and vector.size != size):
        raise ValueError(
            f"{name} must be a flat list of {size or 'one or more'} numbers, the bias (if any) "
            f"and then the weights, but its shape is {vector.shape}."
        )
    return vector
