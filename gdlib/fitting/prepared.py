"""A table's usable rows, split into training and test rows, one-hot encoded and scaled."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from gdlib import inputs
from gdlib.fitting import LOSSES, Model, check_family, units
from gdlib.fitting.targets import encode
from gdlib.frames import as_frame, require
from gdlib.inputs import Array
from gdlib.losses import Loss
from gdlib.text import Report, label, listed

GAP = "(missing)"
MOST_NOTES = 12  # shown above the report; `notes` has them all
Categories = dict[Any, list[str] | None]  # for each feature; None for one that is an amount


@dataclass(repr=False)
class Prepared:
    """X_train and X_test are encoded and scaled DataFrames. Labels in y are numbered as in `classes`."""

    target: Any
    family: str
    classes: list[Any]
    categories: Categories  # the first category has no column
    mean: pd.Series
    spread: pd.Series
    X_train: pd.DataFrame
    y_train: Array
    X_test: pd.DataFrame
    y_test: Array
    notes: list[str]
    unseen: list[str]  # categories that only held-out rows have, as "town = Ulm"
    fill: bool = False

    @classmethod
    def split(
        cls,
        table: pd.DataFrame,
        amounts: dict[Any, Any],
        rows: Array,
        family: str | None,
        seed: int,
        notes: list[str],
    ) -> Self:
        """Use these `rows` of the table, and the columns in `amounts`, of which the target is first.

        `amounts` holds each column's numbers, or None for a column of categories.
        """
        target, *names = amounts
        y = table[target].iloc[rows]
        words = amounts[target] is None
        y = pd.Series(as_categories(y), y.index, name=target) if words else pd.to_numeric(y)
        if not family and y.nunique() == 2:
            family = "bernoulli"
        elif not family:
            family = "softmax" if words else "gaussian"
        features = {x: as_categories(table[x]) if amounts[x] is None else amounts[x] for x in names}
        check_family(family)
        codes, classes = encode(y, family)
        chosen = _training_rows(codes if classes else np.zeros(len(y)), seed)
        train, test = rows[chosen], rows[~chosen]
        categories, unseen = _learn_categories(features, train, test, notes)
        X_train, X_test, means, spreads = {}, {}, {}, {}
        for name, known in categories.items():
            for key, x in _one_hot(name, features[name], known).items():
                means[key] = np.nanmean(x[train])
                x = np.where(np.isnan(x), 0, x - means[key])
                spreads[key] = x[train].std()
                X_train[key], X_test[key] = x[train] / spreads[key], x[test] / spreads[key]
        mean, spread = pd.Series(means), pd.Series(spreads)
        seen = pd.DataFrame(X_train, y.index[chosen], copy=False)
        held = pd.DataFrame(X_test, y.index[~chosen], copy=False)
        seen.attrs[units.KEY] = held.attrs[units.KEY] = units.scaled_by(mean, spread)
        parts = seen, codes[chosen], held, codes[~chosen]
        return cls(target, family, classes, categories, mean, spread, *parts, notes, unseen)

    def loss(self, l2: float = 0.0) -> Loss:
        """The family's loss on the training rows."""
        return LOSSES[self.family](self.X_train, self.y_train, l2=l2)

    def encode(self, table: Any) -> pd.DataFrame:
        """New rows with the training rows' columns, in the original units."""
        if getattr(table, "attrs", {}).get(units.KEY, units.OWN) != units.OWN:
            raise ValueError("These rows are already encoded and scaled. Use rows of a table.")
        one_row = isinstance(table, pd.Series) and set(self.categories) <= set(table.index)
        table = as_frame(table.to_dict() if one_row else table)
        require(self.categories, table)
        columns: dict[Any, Array] = {}
        for name, known in self.categories.items():
            if known:
                x = as_categories(table[name])
                others = sorted(set(x.categories) - set(known) - ({GAP} if self.fill else set()))
                if new := [w for w in others if category_column(name, w) not in self.unseen]:
                    raise ValueError(
                        f"Column {name!r} has {listed(new)}, but the model knows only {listed(known)}."
                    )
            else:
                cells = table[name]
                x = pd.to_numeric(cells, errors="coerce").astype(float)
                if self.fill:  # text such as "$90" is an unread number, not a missing one
                    x = x.mask(x.isna() & ~cells.astype(str).str.contains(r"\d"), self.mean[name])
                x = x.astype(object).where(x.notna(), cells) if x.hasnans else x
                x = inputs.numbers(x, f"Column {name!r}")
            columns |= _one_hot(name, x, known)
        X = pd.DataFrame(columns, table.index, dtype=float)
        X.attrs[units.KEY] = units.OWN
        return X

    def in_own_units(self, model: Model) -> Model:
        """A model fitted to the scaled rows, restated for the original units and labels."""
        names = model.names if model.named else list(self.mean.index)
        if model.fitted_in not in (units.STANDARD, units.scaled_by(self.mean, self.spread)):
            raise ValueError(
                "This model was not fitted to this data's X_train, or is already in the original "
                "units. Use gd.fit(data.X_train, data.y_train, data.family)."
            )
        if len(names) != len(model.names) or not set(names) <= set(self.mean.index):
            raise ValueError(
                f"The model's features are {listed(model.names)}, but only X_train's own columns "
                "can be unscaled. Fit it to those, as a DataFrame."
            )
        weights = model.weights / self.spread.loc[names].to_numpy()
        intercept = model.intercept - weights @ self.mean.loc[names].to_numpy()
        classes = self.classes if len(self.classes) == len(model.classes) else model.classes
        return replace(
            model, intercept=intercept, weights=weights, classes=classes, fitted_in=units.OWN
        )

    def _report(self) -> Report:
        sizes = f"from {len(self.y_train):,} training rows, with {len(self.y_test):,} held out."
        title = [f"Predicting {self.target!r} ({self.family}) {sizes}", *self.notes[-MOST_NOTES:]]
        if len(self.notes) > MOST_NOTES:
            title.append(f"See .notes for {len(self.notes) - MOST_NOTES} more notes.")
        rows = [[str(k), f"{self.mean[k]:.4g}", f"{self.spread[k]:.4g}"] for k in self.mean.index]
        return Report("\n".join(title), [["feature", "training mean", "training spread"], *rows])

    def __repr__(self) -> str:
        return repr(self._report())

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()


def category_column(name: Any, word: str) -> str:
    """The name of a category's 0/1 column, such as "town = Ulm"."""
    return f"{name} = {word}"


def as_categories(cells: pd.Series) -> pd.Categorical:
    """Each cell as the name of a category. Missing cells make one of their own."""
    codes, found = pd.factorize(cells.to_numpy(object), use_na_sentinel=False)
    names = pd.Categorical([GAP if pd.isna(cell) else label(cell) for cell in found])
    return names.take(codes)


def _training_rows(groups: Array, seed: int) -> Array:
    """Mark three quarters of each class for training, so that even a rare class is learned."""
    rng = np.random.default_rng(seed)
    train = np.ones(len(groups), dtype=bool)
    for group in np.unique(groups):
        rows = rng.permutation(np.flatnonzero(groups == group))
        train[rows[: (len(rows) + 1) // 4]] = False
    if train.all():
        raise ValueError(
            f"Only {len(train)} rows are usable, and no class has the 3 that it takes to hold one "
            "out. Add rows, or choose another target."
        )
    return train


def _learn_categories(
    features: dict[Any, Any], train: Array, test: Array, notes: list[str]
) -> tuple[Categories, list[str]]:
    """The categories of each feature that varies in training, and those only in test rows."""
    categories: Categories = {}
    unseen = []
    for name, x in features.items():
        if isinstance(x, pd.Categorical):
            known = sorted(x[train].unique(), key=lambda word: (word in (GAP, "?"), word))
            if len(known) > 1:
                categories[name] = known
                new = [word for word in x[test].unique() if word not in known]
                unseen += [category_column(name, word) for word in new]
        elif np.fmin.reduce(x[train]) < np.fmax.reduce(x[train]):
            categories[name] = None
        if name not in categories:
            notes.append(f"{name!r} is left out: it never varies in the training rows.")
    if not categories:
        raise ValueError(" ".join(["No feature is left to learn from.", *notes[:5]]))
    firsts = [category_column(name, known[0]) for name, known in categories.items() if known]
    if firsts:
        notes.append(f"Categories are one-hot encoded, against {listed(firsts, 6)}.")
    if unseen:
        notes.append(f"Only held-out rows have {listed(unseen, 3)}: these count as the reference.")
    return categories, unseen


def _one_hot(name: Any, x: Any, known: list[str] | None) -> dict[Any, Array]:
    """A feature's columns: its numbers, or a 0/1 column for each category but the first."""
    return {category_column(name, word): x == word for word in known[1:]} if known else {name: x}
