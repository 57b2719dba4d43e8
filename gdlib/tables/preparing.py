"""From a table to training and test rows: checked, encoded, split and scaled."""

import difflib
import re
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from gdlib import inputs
from gdlib.fitting import LOSSES, Model, check_family
from gdlib.fitting.errors import listed
from gdlib.fitting.targets import encode
from gdlib.inputs import Array
from gdlib.losses import Loss
from gdlib.tables.looking import Survey
from gdlib.text import Report

MOST_CATEGORIES = 100
TOTAL = re.compile(r"(?i)((grand )?totals?|sum|average|mean|合计|总计|平均):?")


@dataclass(repr=False)
class Prepared:
    """X_train and X_test are encoded and scaled DataFrames. Labels in y are numbered as in `classes`."""

    target: Any
    family: str
    classes: list[Any]
    categories: dict[Any, list[str] | None]  # for each feature; the first category has no column
    mean: pd.Series
    spread: pd.Series
    X_train: pd.DataFrame
    y_train: Array
    X_test: pd.DataFrame
    y_test: Array
    notes: list[str]

    def loss(self, l2: float = 0.0) -> Loss:
        """The family's loss on the training rows."""
        return LOSSES[self.family](self.X_train, self.y_train, l2=l2)

    def encode(self, table: pd.DataFrame) -> pd.DataFrame:
        """New rows with the training rows' columns, in the original units."""
        for name, known in self.categories.items():
            _require(name, table)
            if known and (new := sorted(set(table[name].astype(str).fillna("nan")) - set(known))):
                raise ValueError(
                    f"Column {name!r} has {listed(new)}, but the model knows only {listed(known)}."
                )
        return _one_hot(table, self.categories)

    def in_own_units(self, model: Model) -> Model:
        """A model fitted to the scaled rows, restated for the original units and labels."""
        weights = model.weights / self.spread.to_numpy()
        intercept = model.intercept - weights @ self.mean.to_numpy()
        return replace(model, intercept=intercept, weights=weights, classes=self.classes)

    def _report(self) -> Report:
        title = (
            f"Predicting {self.target!r} ({self.family}) from {len(self.y_train):,} training rows"
        )
        rows = [[str(k), f"{self.mean[k]:.4g}", f"{self.spread[k]:.4g}"] for k in self.mean.index]
        title = " ".join([f"{title}, with {len(self.y_test):,} held out.", *self.notes])
        return Report(title, [["feature", "training mean", "training spread"], *rows])

    def __repr__(self) -> str:
        return repr(self._report())

    def _repr_html_(self) -> str:
        return self._report()._repr_html_()


def prepare(
    table: pd.DataFrame,
    target: Any,
    features: Sequence[Any] | None = None,
    family: str | None = None,
    drop_rows: bool = False,
    trust: Collection[Any] = (),
    seed: int = 0,
) -> Prepared:
    """Hold out a quarter of the rows, one-hot encode text, and scale by the training rows.

    :param features: column names. None takes all the others, except IDs, dates and constants.
    :param family: None picks bernoulli for two values, softmax for more words, else gaussian.
    :param drop_rows: leave out rows with missing or stray cells, instead of stopping at them.
    :param trust: columns to use although they look like an ID or date, or hold a missing-value code.
    """
    if family is not None:
        check_family(family)
    features = [features] if isinstance(features, str) else features
    trust = [trust] if isinstance(trust, str) else trust or ()
    surveys, notes = _choose(table, target, features, trust)
    table = _sound_rows(table, surveys, drop_rows, notes)

    numeric = {name: survey.numbers is not None for name, survey in surveys.items()}
    y = table[target].infer_objects() if numeric[target] else table[target].astype(str)
    family = family or (
        "bernoulli" if y.nunique() == 2 else "gaussian" if numeric[target] else "softmax"
    )
    codes, classes = encode(y, family)
    train = _training_rows(codes if classes else np.zeros(len(y)), seed)

    categories: dict[Any, list[str] | None] = {}
    for name in list(surveys)[1:]:
        seen = table[name][train]
        if seen.nunique() < 2:
            notes.append(f"{name!r} is left out: it never varies in the training rows.")
        elif numeric[name]:
            categories[name] = None
        else:
            categories[name] = _categories(table[name].astype(str), train, notes)
    if not categories:
        raise ValueError(" ".join(["No feature is left to learn from.", *notes]))

    X = _one_hot(table, categories)
    mean, spread = X[train].mean(), X[train].std(ddof=0)
    X = (X - mean) / spread
    split = X[train], codes[train], X[~train], codes[~train]
    return Prepared(target, family, classes, categories, mean, spread, *split, notes)


def _require(name: Any, table: pd.DataFrame) -> None:
    if not isinstance(name, Hashable):
        raise ValueError(f"Give one column's name here, not {name!r}.")
    if name not in table.columns:
        names = {str(column).lower(): column for column in table.columns}
        nearest = names[difflib.get_close_matches(str(name).lower(), names, n=1, cutoff=0)[0]]
        raise ValueError(
            f"There is no column {name!r}. Did you mean {nearest!r}? There are {listed(list(table))}."
        )


def _choose(
    table: pd.DataFrame, target: Any, features: Sequence[Any] | None, trust: Collection[Any]
) -> tuple[dict[Any, Survey], list[str]]:
    """A survey of the target and then of each feature, and notes on what was left out."""
    wanted = (
        [name for name in table.columns if name != target] if features is None else list(features)
    )
    for name in [target, *wanted, *trust]:
        _require(name, table)
    if target in wanted:
        raise ValueError(f"{target!r} is the target, so it cannot also be a feature.")
    surveys, notes = {name: Survey.of(table[name], name in trust) for name in [target, *wanted]}, []
    for name, survey in list(surveys.items()):
        insist = f"trust=[{name!r}]"
        if name in trust:
            continue
        if twins := survey.twins() if name == target else []:
            raise ValueError(
                f"The target has both {listed(twins)}. Make them alike, or pass {insist}."
            )
        if name == target and (survey.spoilt_numbers() or len(survey.distinct) < 2):
            raise ValueError(f"The target {name!r} {survey.unfit()}. Mend it, or choose another.")
        if name != target and (why := survey.unfit()):
            if features is not None and len(survey.distinct) > 1:
                raise ValueError(
                    f"Column {name!r} {why}. Leave it out or, if it is a real feature, pass {insist}."
                )
            notes.append(f"{name!r} is left out: it {why} ({insist} keeps it).")
            del surveys[name]
        elif code := survey.missing_code():
            raise ValueError(
                f"In column {name!r}, {code:g} stands apart, and probably means missing. If so, read the "
                f"file with na_values=[{code:g}]. If it is real, pass {insist}."
            )
    return surveys, notes


def _sound_rows(
    table: pd.DataFrame, surveys: dict[Any, Survey], drop: bool, notes: list[str]
) -> pd.DataFrame:
    faults = [f"In column {name!r}, {s.faults()}." for name, s in surveys.items() if s.bad.any()]
    bad = np.any([survey.bad for survey in surveys.values()], axis=0)
    if (
        len(table)
        and TOTAL.fullmatch(str(table.iloc[-1, 0]))
        and (table.iloc[:, 0] == table.iloc[-1, 0]).sum() == 1
    ):
        faults.append(f"Row {table.index[-1]} is a summary ({table.iloc[-1, 0]}), not a sample.")
        bad[-1] = True
    if faults and not drop:
        remedy = "Mend the file, leave out the column, or pass drop_rows=True "
        remedy += f"to leave out {bad.sum():,} of its {len(bad):,} rows."
        raise ValueError(" ".join([*faults, remedy]))
    if (~bad).sum() < 4:
        raise ValueError(" ".join(["Fewer than 4 usable rows are left.", *faults]))
    notes += [f"Rows dropped: {bad.sum():,}.", *faults] if faults else []
    return table.loc[~bad, list(surveys)]


def _training_rows(groups: Array, seed: int) -> Array:
    """Three quarters of each class, so that even a rare one is learned."""
    rng, train = np.random.default_rng(seed), np.ones(len(groups), dtype=bool)
    for group in np.unique(groups):
        rows = rng.permutation(np.flatnonzero(groups == group))
        train[rows[: (len(rows) + 1) // 4]] = False
    if train.all():
        raise ValueError("No class has 3 rows, so none can be held out. Is the target an ID?")
    return train


def _categories(words: pd.Series, train: Array, notes: list[str]) -> list[str]:
    known, name = sorted(set(words[train])), words.name
    if len(known) > MOST_CATEGORIES:
        raise ValueError(
            f"Column {name!r} has over {MOST_CATEGORIES} categories. Merge them, or leave it out."
        )
    notes.append(f"{name!r} is one-hot encoded, against {known[0]!r}.")
    if unseen := sorted(set(words[~train]) - set(known)):
        notes.append(f"Only held-out rows have {listed(unseen)}, so they count as {known[0]!r}.")
    if twins := Survey.of(words).twins():
        notes.append(f"{listed(twins)} count as different categories. Is that meant?")
    return known


def _one_hot(table: pd.DataFrame, categories: dict[Any, list[str] | None]) -> pd.DataFrame:
    columns = {}
    for name, known in categories.items():
        if known is None:
            columns[name] = inputs.numbers(table[name].infer_objects(), f"Column {name!r}")
        else:
            codes = pd.Index(known).get_indexer(table[name].astype(str))
            columns |= {f"{name} = {word}": 1.0 * (codes == k) for k, word in enumerate(known) if k}
    return pd.DataFrame(columns, index=table.index)
