"""`prepare`: which rows and columns to use. Errors suggest a setting that can be pasted."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from gdlib.fitting.leaks import leaking_features
from gdlib.fitting.prepared import Prepared
from gdlib.frames import as_frame, require
from gdlib.inputs import as_list
from gdlib.tables.looking import EMPTY, MOST_CATEGORIES, Survey, in_rows
from gdlib.text import listed


def prepare(
    table: Any,
    target: Any,
    features: Collection[Any] | None = None,
    family: str | None = None,
    drop_rows: bool = False,
    trust: Collection[Any] = (),
    seed: int = 0,
    leave_out: Collection[Any] = (),
    categories: Collection[Any] = (),
    fill: bool = False,
    keep_totals: bool = False,
) -> Prepared:
    """Hold out a quarter of the rows, one-hot encode text, and scale by the training rows.

    :param features: column names. None takes all the others that look suitable.
    :param family: None picks bernoulli for two values, softmax for more words, else gaussian.
    :param drop_rows: instead of stopping, drop totals and rows with gaps or words among numbers.
    :param trust: columns to use although they look suspicious, as an ID or a value of −999 does.
    :param leave_out: columns not to use.
    :param categories: columns in which each value is a category, even 1, 2, 3 or "?".
    :param fill: give a feature's missing cells the training mean, or a category of their own.
        `drop_rows` then drops only totals, and rows with no target.
    :param keep_totals: use the rows that look like totals or averages, as real samples.
    """
    choice = Choice(table, target, trust=trust, leave_out=leave_out, categories=categories)
    totals = choice.drop_summary_rows(keep_totals)
    choice.choose_columns(features)
    choice.refuse_missing_codes()
    rows = choice.usable_rows(drop_rows, fill, totals)
    amounts = {name: survey.numbers for name, survey in choice.surveys.items()}
    data = Prepared.split(choice.table, amounts, rows, family, seed, choice.notes)
    data.fill = fill
    copies = leaking_features(data)
    fault = f"The target can be worked out exactly from {listed(copies)}."
    is_formula = len(copies) == len(data.categories)  # as in a table of °C and °F
    if set(copies) - set(choice.lists["trust"]) and not is_formula:
        remedy, keep = choice.setting("leave_out", *copies), choice.setting("trust", *copies)
        raise ValueError(f"{fault}\nGive prepare {remedy}. If that is fair, use {keep}.")
    if copies:  # they may have been trusted for another reason
        data.notes.append(fault)
    return data


class Choice:
    """Chooses the rows and columns to use, and keeps `notes` of what it leaves out."""

    def __init__(self, table: Any, target: Any, **lists: Any) -> None:
        self.table, self.target = as_frame(table), target
        self.notes: list[str] = []
        self.kept_totals: list[int] = []  # their positions
        self.has_na = self.table.attrs.get("has_na", [])
        self.lists = {key: require(as_list(names), self.table) for key, names in lists.items()}
        self.surveys = {name: self.survey(name) for name in self.table}

    def survey(self, name: Any) -> Survey:
        if name in self.lists["categories"]:
            return Survey(self.table[name], "categories")
        survey = Survey(self.table[name])
        trusted = name in self.lists["trust"]
        if (trusted or name == self.target) and "".join(survey.words).isdecimal():
            return Survey(survey.cells, "amounts")
        return Survey(survey.cells, "categories") if trusted and survey.may_be_ordinal else survey

    def setting(self, key: str, *names: Any) -> str:
        """Text such as "trust=['age']" for a message: the columns already given, and `names`."""
        return f"{key}={[*self.lists[key], *names]}"

    def untrusted(self) -> list[tuple[Any, Survey]]:
        """The name and survey of each column that is not listed in `trust`."""
        return [(x, survey) for x, survey in self.surveys.items() if x not in self.lists["trust"]]

    def drop_summary_rows(self, keep: bool) -> list[Any]:
        """Take out rows such as totals, unless we are to keep them. Return those taken out."""
        places = sorted({row for _, survey in self.untrusted() for row in survey.summary_rows()})
        rows = self.table.index[places].tolist()
        if places and keep:
            self.kept_totals = places
            return []
        if places:
            self.table = self.table.iloc[np.delete(np.arange(len(self.table)), places)]
            self.surveys = {name: self.survey(name) for name in self.table}
        return rows

    def choose_columns(self, features: Any) -> None:
        given = require([self.target, *as_list(features)], self.table)[1:]
        if self.target in given + (unwanted := self.lists["leave_out"]):
            raise ValueError(f"{self.target!r} is the target: it cannot be a feature, or left out.")
        wanted = self.table if features is None else given
        self.surveys = {x: self.surveys[x] for x in [self.target, *wanted] if x not in unwanted}
        for name, survey in list(self.surveys.items()):
            why = survey.why_unsuitable()
            words, size = survey.numbers is None, len(survey.distinct)
            usable = size > 1 and not (words and size > MOST_CATEGORIES)
            accept = self.setting("categories" if words else "trust", name)
            if size > 1 and name in self.lists["trust"] + self.lists["categories"]:
                if usable:
                    continue
                why = f"has {size:,} categories, and the limit is {MOST_CATEGORIES}"
            keep = "not_missing=['NA']" if why == EMPTY and name in self.has_na else accept
            reason = f"{why} ({keep} keeps it)" if usable and "mixed" not in why else why
            if name == self.target and (not usable or (words and why not in ("", EMPTY))):
                raise ValueError(f"The target {name!r} {why}. Mend it, or choose another.")
            if why and name != self.target and (features is None or why != EMPTY):
                if features is not None and size > 1:
                    raise ValueError(f"{name!r} {reason}. Take it out of the list of features.")
                self.notes.append(f"{name!r} is left out: it {reason}.")
                del self.surveys[name]
            elif words and (similar := listed(survey.near_duplicates(), 4)):
                remedy = f"Make them alike or, if they really differ, give prepare {accept}."
                raise ValueError(f"Column {name!r} has both {similar}. {remedy}")

    def refuse_missing_codes(self) -> None:
        found = {name: s.missing_codes for name, s in self.untrusted() if s.missing_codes}
        if not found:
            return
        every = sorted(set().union(*found.values()))
        old = self.table.attrs.get("na_values", [])
        real = (self.table[x].isin({*every} - {*found.get(x, ())}).any() for x in self.surveys)
        if isinstance(old, list) and any(real):  # a code in one column is a value in another
            old = dict.fromkeys(self.table if old else (), old)
        if type(old) is dict:
            changed = {x: as_list(old.get(x)) + found[x] for x in found}
            new = old | changed
        else:
            new = old + every
        raise ValueError(
            f"In {listed([*found], 4)}, {listed(every)} may mean missing.\nIf so, give read_table "
            f"na_values={new}.\nIf not, give prepare {self.setting('trust', *found)}."
        )

    def usable_rows(self, drop: bool, fill: bool, totals: list[Any]) -> Any:
        """The positions of the rows to use. Raise if too few remain, or dropping is not allowed."""
        checked = {self.target: self.surveys[self.target]} if fill else self.surveys
        faulty = {name: survey for name, survey in checked.items() if survey.bad.any()}
        faults = [f"Column {x!r} has {faulty[x].describe_bad_cells()}." for x in [*faulty][:2]]
        if len(faulty) > 2:
            faults.append(f"In all, {len(faulty)} columns have gaps or stray values.")
        if totals:
            faults.append(f"There seems to be a total or an average {in_rows(totals)}.")
        bad = np.any([survey.bad for survey in checked.values()], axis=0)
        left, lost = (~bad).sum(), bad.sum() + len(totals)
        no_target = checked[self.target].bad
        if (targets := (~no_target).sum()) < 4:
            raise ValueError(f"Only {targets} rows have a target. It takes 4 to train and to test.")
        if left >= 4 and (drop or not lost):
            if kept := self.table.index[[k for k in self.kept_totals if not bad[k]]].tolist():
                self.notes.append(f"What looks like a total is kept, {in_rows(kept)}.")
            if lost:
                self.notes.append(" ".join([f"Rows dropped: {lost:,}.", *faults]))
            if fill:
                self.notes.append("Gaps in the features are filled.")
            return np.flatnonzero(~bad)
        if fill and no_target.any():
            faults.append("The target is never filled.")
        remedy = f"drop_rows=True to leave out {lost:,} of the {left + lost:,} rows"
        if left < max(4, 0.75 * targets):
            also = ", drop_rows=True" if (totals or no_target.any()) and not drop else ""
            remedy = f"fill=True{also}, since only {left:,} of the {len(bad):,} rows have no gap"
        advice = [" ".join(faults), f"Mend the file, or give prepare {remedy}."]
        if totals:
            advice.append(
                "If what looks like a total is a real sample, give prepare keep_totals=True."
            )
        if faulty.keys() & self.has_na:
            advice.append("If NA is a real category, give read_table not_missing=['NA'].")
        if ordinal := [x for x, s in faulty.items() if s.may_be_ordinal and x != self.target]:
            advice.append(f"For real words, give prepare {self.setting('categories', *ordinal)}.")
        raise ValueError("\n".join(advice))
