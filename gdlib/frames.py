"""Checks on tables with named columns, for both `tables` and `fitting`."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from gdlib import inputs
from gdlib.errors import FitError
from gdlib.text import listed


def as_frame(table: Any) -> pd.DataFrame:
    """A DataFrame, from one or from a dict of columns such as `load_houses` gives."""
    frame = as_table(table)
    if not isinstance(frame, pd.DataFrame):
        found = type(table).__name__
        raise ValueError(
            f"This needs a table with named columns, as read_table gives, not a {found}."
        )
    if frame.columns.has_duplicates:
        twice = listed(list(frame.columns[frame.columns.duplicated()]))
        raise FitError(f"There are duplicate columns named {twice}. Drop or rename one")
    return frame


def as_table(X: Any) -> Any:
    """A dict of columns, or a named Series, as a DataFrame; anything else as it is."""
    if isinstance(X, Mapping):
        inputs.same_order(X)
        X = {name: np.atleast_1d(column) for name, column in X.items()}
        if len(set(map(len, X.values()))) > 1:
            raise ValueError(f"The columns of X differ in length: {[*map(len, X.values())]}.")
        return pd.DataFrame(X)
    return X.to_frame() if isinstance(X, pd.Series) and X.name is not None else X


def require(names: Iterable[Any], columns: Iterable[Any]) -> list[Any]:
    """The names as a list. Raise if one is not a column, and suggest a similar name."""
    names, columns = list(names), list(columns)
    for name in names:
        if name not in columns:
            known = {str(column).lower(): column for column in columns}
            near = difflib.get_close_matches(str(name).lower(), known, n=1)
            guess = f" Did you mean {known[near[0]]!r}?" if near else ""
            raise ValueError(f"There is no column {name!r} among {listed(columns)}.{guess}")
    return names
