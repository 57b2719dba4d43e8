"""`fit`: the right answer for raw columns, or the reason why there is none."""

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
    loss = LOSSES[family](X, target, intercept, l2)

    fitted_in = units.of_training_rows(X, loss.X1[:, intercept:])
    columns = Columns.measure(loss.X1, X, intercept)
    theta = (least_squares if family == "gaussian" else maximum_likelihood)(loss, columns)

    names = columns.names
    bias, weights = (theta[:, 0], theta[:, 1:]) if intercept else (np.zeros(len(theta)), theta)
    if family != "softmax":
        return Model(family, float(bias[0]), weights[0], names, named, classes, l2, fitted_in)
    return Model(family, bias, weights, names, named, classes, l2, fitted_in)
