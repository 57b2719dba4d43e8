"""`prepare`: which rows and columns to use. Each stop ends in a setting that can be pasted."""

from collections.abc import Collection
from typing import Any

import numpy as np

from gdlib.fitting.leaks import restating
from gdlib.fitting.prepared import Prepared
from gdlib.frames import as_frame, require
from gdlib.inputs import as_list
from gdlib.tables.looking import EMPTY, MOST_CATEGORIES, Survey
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
) -> Prepared:
    """Hold out a quarter of the rows, one-hot encode text, and scale by the training rows.

    :param features: column names. None takes all the others that look suitable.
    :param family: None picks bernoulli for two values, softmax for more words, else gaussian.
    :param drop_rows: leave out totals, and rows with missing or stray cells, instead of stopping.
    :param trust: columns to use although they look suspicious, as an ID or a value of −999 does.
    :param leave_out: columns not to use.
    :param categories: columns in which each value is a category, even 1, 2, 3 or "?".
    :param fill: give a feature's missing cells the training mean, or a category of their own.
    """
    choice = Choice(table, target, trust=trust, leave_out=leave_out, categories=categories)
    summaries = choice.drop_summaries()
    choice.choose_columns(features)
    choice.refuse_missing_codes()
    rows = choice.sound_rows(drop_rows, fill, *summaries)
    amounts = {name: survey.numbers for name, survey in choice.surveys.items()}
    data = Prepared.split(choice.table, amounts, rows, family, seed, choice.notes)
    data.fill, copies = fill, restating(data)
    fault = f"The target can be worked out exactly from {listed(copies)}."
    if len(copies) == len(data.categories):  # then the table is a formula, such as °C to °F
        data.notes.append(fault)
    elif set(copies) - set(choice.lists["trust"]):
        remedy, insist = choice.adding("leave_out", *copies), choice.adding("trust", *copies)
        raise ValueError(f"{fault}\nGive prepare {remedy}. If that is fair, use {insist}.")
    return data


class Choice:
    """Narrows a table down, and keeps `notes` of what it leaves out."""

    def __init__(self, table: Any, target: Any, **lists: Any) -> None:
        self.table, self.notes = as_frame(table), list[str]()
        self.target, self.has_na = target, self.table.attrs.get("has_na", [])
        self.lists = {key: require(as_list(names), self.table) for key, names in lists.items()}
        self.surveys = {name: self.survey(name) for name in self.table}

    def survey(self, name: Any) -> Survey:
        if name in self.lists["categories"]:
            return Survey(self.table[name], "categories")
        survey, trusted = Survey(self.table[name]), name in self.lists["trust"]
        if (trusted or name == self.target) and "".join(survey.words).isdecimal():
            return Survey(survey.cells, "amounts")
        return Survey(survey.cells, "categories") if trusted and survey.may_be_graded else survey

    def adding(self, setting: str, *names: Any) -> str:
        """The setting to paste, with the columns that it has already."""
        return f"{setting}={[*self.lists[setting], *names]}"

    def drop_summaries(self) -> tuple[list[Any], str]:
        """Take out rows such as totals. Return them, and the setting that would keep them."""
        found = {x: s.summaries() for x, s in self.surveys.items() if x not in self.lists["trust"]}
        rows = self.table.index[places := sorted(set().union(*found.values()))].tolist()
        if places:
            self.table = self.table.iloc[np.delete(np.arange(len(self.table)), places)]
            self.surveys = {name: self.survey(name) for name in self.table}
        return rows, self.adding("trust", *(name for name in found if found[name]))

    def choose_columns(self, features: Any) -> None:
        given = require([self.target, *as_list(features)], self.table)[1:]
        if self.target in given + (unwanted := self.lists["leave_out"]):
            raise ValueError(f"{self.target!r} is the target: it cannot be a feature, or left out.")
        wanted = self.table if features is None else given
        self.surveys = {x: self.surveys[x] for x in [self.target, *wanted] if x not in unwanted}
        for name, survey in list(self.surveys.items()):
            why, words, size = survey.unfit(), survey.numbers is None, len(survey.distinct)
            usable = size > 1 and not (words and size > MOST_CATEGORIES)
            insist = self.adding("categories" if words else "trust", name)
            if usable and name in self.lists["trust"] + self.lists["categories"]:
                continue
            keep = "not_missing=['NA']" if why == EMPTY and name in self.has_na else insist
            reason = f"{why} ({keep} keeps it)" if usable and "mixed" not in why else why
            if name == self.target and (not usable or (words and why not in ("", EMPTY))):
                raise ValueError(f"The target {name!r} {why}. Mend it, or choose another.")
            if why and name != self.target and (features is None or why != EMPTY):
                if features is not None and size > 1:
                    raise ValueError(f"{name!r} {reason}. Take it out of the list of features.")
                self.notes.append(f"{name!r} is left out: it {reason}.")
                del self.surveys[name]
            elif words and (twins := listed(survey.twins(), 4)):
                remedy = f"Make them alike or, if they really differ, give prepare {insist}."
                raise ValueError(f"Column {name!r} has both {twins}. {remedy}")

    def refuse_missing_codes(self) -> None:
        doubted = {x: s.codes for x, s in self.surveys.items() if x not in self.lists["trust"]}
        if not (found := {name: codes for name, codes in doubted.items() if codes}):
            return
        every, old = sorted(set().union(*found.values())), self.table.attrs.get("na_values", [])
        real = (self.table[x].isin({*every} - {*found.get(x, ())}).any() for x in self.surveys)
        if isinstance(old, list) and any(real):  # a code in one column is a value in another
            old = dict.fromkeys(self.table if old else (), old)
        new = old | {x: as_list(old.get(x)) + found[x] for x in found} if type(old) is dict else {}
        raise ValueError(
            f"In {listed([*found], 4)}, {listed(every)} may mean missing.\nIf so, give read_table "
            f"na_values={new or old + every}.\nIf not, give prepare {self.adding('trust', *found)}."
        )

    def sound_rows(self, drop: bool, fill: bool, totals: list[Any], insist: str) -> Any:
        """The places of the rows to use."""
        checked = {self.target: self.surveys[self.target]} if fill else self.surveys
        faulty = {name: survey for name, survey in checked.items() if survey.bad.any()}
        faults = [f"In column {name!r}, {faulty[name].faults()}." for name in [*faulty][:2]]
        faults += [f"In all, {len(faulty)} columns have gaps."] if len(faulty) > 2 else []
        faults += [f"Totals or averages are in row {listed(totals, 5)}."] if totals else []
        bad, no_target = np.any([s.bad for s in checked.values()], axis=0), checked[self.target].bad
        left, lost, most = (~bad).sum(), bad.sum() + len(totals), (~no_target).sum()
        if most < 4:
            raise ValueError(f"Only {most} rows have a target. It takes 4 to train and to test.")
        if left >= 4 and (drop or not lost):
            self.notes += [" ".join([f"Rows dropped: {lost:,}.", *faults])] if lost else []
            self.notes += ["Gaps in the features are filled."] if fill else []
            return np.flatnonzero(~bad)
        remedy = f"drop_rows=True to leave out {lost:,} of the {left + lost:,} rows"
        if left < max(4, 0.75 * most):
            also = ", drop_rows=True" if (totals or no_target.any()) and not drop else ""
            remedy = f"fill=True{also}, since only {left:,} of the {len(bad):,} rows have no gap"
        advice = [" ".join(faults), f"Mend the file, or give prepare {remedy}."]
        advice += [f"If those rows are real samples, give prepare {insist}."] if totals else []
        if faulty.keys() & self.has_na:
            advice.append("If NA is a real category, give read_table not_missing=['NA'].")
        if graded := [x for x, s in faulty.items() if s.may_be_graded and x != self.target]:
            advice.append(f"For real words, give prepare {self.adding('categories', *graded)}.")
        raise ValueError("\n".join(advice))
