"""Which units a table is in, so that scaled and unscaled rows are never mixed up.

`prepare` and `encode` mark their tables, and pandas carries the mark through any selection of rows
or columns. A bare array has no mark, and is taken to be in the units that the model expects.
"""

import zlib
from typing import Any

import numpy as np
import pandas as pd

from gdlib.inputs import Array

KEY = "units"
OWN = "own"  # as in the learner's file
STANDARD = "standard"  # unmarked, but every column has mean 0 and spread 1


def scaled_by(mean: pd.Series, spread: pd.Series) -> str:
    """The mark for rows scaled by this mean and spread. Another split gives another mark."""
    return f"scaled {zlib.crc32(np.r_[mean, spread].tobytes()):08x}"


def of_training_rows(X: Any, table: Array) -> str | None:
    """The units of an X that is being fitted, whose numbers are `table`; None if unknown."""
    if marked := getattr(X, "attrs", {}).get(KEY):
        return marked
    if all(
        abs(x[0]) <= len(x) and np.allclose([x.mean(), x.std()], [0, 1], atol=1e-6) for x in table.T
    ):
        return STANDARD
    return OWN if isinstance(X, pd.DataFrame) else None


def refuse_mixed(fitted_in: str | None, X: Any, names: list[Any]) -> None:
    """Raise if X is known to be in other units than the model was fitted in."""
    given = getattr(X, "attrs", {}).get(KEY)
    labelled = isinstance(X, pd.DataFrame | pd.Series)
    if fitted_in is None or given == fitted_in:
        return
    if fitted_in == OWN:
        if given is not None:
            raise ValueError(
                "This model works in the original units, but these rows are scaled. "
                "Give it data.encode(rows) instead."
            )
    elif given == OWN or (labelled and (fitted_in != STANDARD or _far_from_standard(X, names))):
        raise ValueError(
            "This model was fitted to scaled rows, and these rows are not scaled as those were. "
            "Use data.in_own_units(model).predict(data.encode(rows))."
        )


def _far_from_standard(X: Any, names: list[Any]) -> bool:
    """Does an unmarked table have a column that lies wholly beyond twenty standard deviations?"""
    table = X.to_frame().T if isinstance(X, pd.Series) and set(names) <= set(X.index) else X
    numbers = pd.DataFrame(table).infer_objects().select_dtypes("number")
    numbers = numbers[names] if set(names) <= set(numbers) else numbers
    return KEY not in X.attrs and bool((numbers.abs().min() > 20).any())
