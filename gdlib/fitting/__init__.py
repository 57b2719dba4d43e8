"""`fit`: the right answer for raw columns, or the reason why there is none."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from gdlib import inputs
from gdlib.errors import FitError
from gdlib.fitting import units
from gdlib.fitting.columns import Columns
from gdlib.fitting.model import Model
from gdlib.fitting.solving import least_squares, maximum_likelihood
from gdlib.fitting.targets import encode
from gdlib.frames import as_frame, as_table
from gdlib.losses import CrossEntropy, Loss, Poisson, Softmax, SquaredError
from gdlib.text import listed

__all__ = ["LOSSES", "FitError", "Model", "fit"]

LOSSES: dict[str, type[Loss]] = {
    "gaussian": SquaredError,
    "bernoulli": CrossEntropy,
    "poisson": Poisson,
    "softmax": Softmax,
}


def check_family(family: Any) -> None:
    if not isinstance(family, str) or family not in LOSSES:
        raise ValueError(f"family must be one of {listed(list(LOSSES))}, not {family!r}.")


def fit(X: Any, y: Any, family: str = "gaussian", intercept: bool = True, l2: float = 0.0) -> Model:
    """Minimise a family's mean loss plus l2·‖w‖²/2, with w in the units of X as given.

    `family` is "gaussian", "bernoulli", "poisson" or "softmax". X needs no scaling, and labels
    may be anything. Where the data has no single best fit, a FitError names the cause.
    For softmax, w is measured against the reference class, so the penalty depends on which it is.
    """
    check_family(family)
    inputs.same_order(X, y)
    X, intercept = as_table(X), bool(intercept)
    named = isinstance(X, pd.DataFrame)
    X = as_frame(X) if named else X
    target, classes = encode(y, family)
    X1 = inputs.design(X, intercept, order="F")
    target = inputs.target(target, len(X1)).astype(float)
    penalty = inputs.penalty(l2, X1.shape[1], intercept)

    fitted_in = units.of_training_rows(X, X1[:, 1:] if intercept else X1)
    columns = Columns.measure(X1, X, intercept)
    if family == "gaussian":
        theta = least_squares(X1, target, penalty, columns)
    else:
        theta = maximum_likelihood(LOSSES[family], X1, target, penalty, columns)

    names = columns.names
    bias, weights = (theta[:, 0], theta[:, 1:]) if intercept else (np.zeros(len(theta)), theta)
    if family != "softmax":
        return Model(family, float(bias[0]), weights[0], names, named, classes, l2, fitted_in)
    return Model(family, bias, weights, names, named, classes, l2, fitted_in)
