"""A fitted model, in the user's own units."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from gdlib import inputs
from gdlib.fitting import units
from gdlib.frames import as_table
from gdlib.inputs import Array
from gdlib.losses import sigmoid, softmax
from gdlib.text import Report, listed

MEANS: dict[str, Any] = {
    "gaussian": lambda z: z,
    "bernoulli": sigmoid,
    "poisson": np.exp,
    "softmax": lambda z: softmax(np.column_stack([np.zeros(len(z)), z])),
}


@dataclass(frozen=True, repr=False, eq=False)
class Model:
    """What `fit` returns.

    `intercept` is a number and `weights` is (n,). For softmax they are (k − 1,) and (k − 1, n),
    a row for each of `classes` but the first, which is the reference.
    """

    family: str
    intercept: Any
    weights: Array
    names: list[Any]
    named: bool
    classes: list[Any]
    l2: float
    fitted_in: str | None = None

    @property
    def positive(self) -> Any:
        """The label whose probability a bernoulli model predicts: the later in sorted order."""
        return self.classes[1] if self.family == "bernoulli" else None

    @property
    def theta(self) -> Array:
        """A row for each score: its bias, and then its weights."""
        return np.c_[np.atleast_1d(self.intercept), np.atleast_2d(self.weights)]

    def predict(self, X: Any) -> Array:
        """ŷ for each row: an amount, a mean count, a probability, or k probabilities.

        If the model was fitted to named columns, a DataFrame's are picked by name.
        Rows that `prepare` has scaled and rows in the original units cannot be mixed up.
        """
        X = as_table(X) if isinstance(X, Mapping) else X
        units.refuse_mixed(self.fitted_in, X, self.names)
        if isinstance(X, pd.Series) and self.named and set(self.names) <= set(X.index):
            X = X.to_dict()  # one row of a table
        X = as_table(X)
        if self.named and isinstance(X, pd.DataFrame):
            if missing := [name for name in self.names if name not in X.columns]:
                raise ValueError(f"X lacks {listed(missing)}, which the model was fitted with.")
            X = X[self.names]
        table = inputs.design(X, intercept=True)[:, 1:]
        if table.shape[1] != len(self.names):
            raise ValueError(
                f"The model has {len(self.names)} features, but X has {table.shape[1]} columns. "
                "Write a single sample as a row, [[x1, x2, ...]]."
            )
        return MEANS[self.family](self.intercept + table @ self.weights.T)

    def classify(self, X: Any) -> Array:
        """The most probable label for each row."""
        if not self.classes:
            raise ValueError(f"A {self.family} model has no classes. Use predict.")
        p = self.predict(X)
        chosen = p.argmax(axis=1) if p.ndim == 2 else np.where(p >= 0.5, 1, 0)
        return np.array(self.classes)[chosen]

    def _report(self) -> Report:
        title = f"{self.family} model" + (f", l2 = {self.l2:g}" if self.l2 else "")
        headings = ["weight"]
        if self.family == "bernoulli":
            title += f"; the positive label is {self.positive!r}, against {self.classes[0]!r}"
        elif self.family == "softmax":
            title += f"; the reference class is {self.classes[0]!r}"
            headings = [str(label) for label in self.classes[1:]]
        names = ["(bias)", *map(str, self.names)]
        rows = [[name, *(f"{x:.5g}" for x in row)] for name, row in zip(names, self.theta.T)]
        return Report(title, [["feature", *headings], *rows])

    def __repr__(self) -> str:
        return repr(self._report())

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()
