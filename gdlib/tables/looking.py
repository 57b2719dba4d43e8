"""What each column of a table holds, and what may be wrong with it."""

from __future__ import annotations

import re
from typing import Any, Literal

import numpy as np
import pandas as pd

from gdlib.frames import as_frame
from gdlib.tables.arithmetic import missing_codes, total_rows
from gdlib.tables.numbers import PLACEHOLDERS
from gdlib.text import Report, label, listed

NUMBER = (float, int, np.number)
FEW_VALUES, MOST_CATEGORIES = 20, 100
EMPTY = "is mostly empty"
ID = re.compile(r"(?i)(^|[\W_])id$|^id[\W_]|(?-i:[a-z]I[Dd]$)|编号|序号|学号")
MAYBE_ID = re.compile(
    r"(?i)(^|[\W_])(no|nr|#|number|index|row|record|key)\.?$|^unnamed"
    r"|^(?!.*(aid|bid|acid|valid|solid|liquid|fluid|lipid|grid|humid|covid)$).*id$"
)
DATE_NAME = re.compile(r"(?i)(^|(?<!\bto)[\W_])(date|timestamp)($|[\W_])|日期")
DATE = re.compile(
    r"(?i)\d{1,4}[-/.年]\d\d?[-/.月]\d|\d\d?:\d\d|\d{4}-\d\d$|(19|20)\d\d(0\d|1[012])[0-3]\d$"
    r"|(\d\d?[- ])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?[- ]\d\d?"
)
AMOUNT = re.compile(r"(?!\d+$)[(<>~]?[-+]?[\d.,]+ ?\D{0,6}")
OPEN_ENDED = re.compile(r"(?i)[<>≤≥]=? ?\d+|\d+ ?(\+|(or )?more|以上)|more")
SUMMARY = re.compile(
    r"(?i)((grand |sub-? ?)?total[es]?|sum(me)?|gesamt|итого|[合总小][计計]|합계"
    r"|average|avg|mean|median|média|mittelwert|durchschnitt|moyenne|promedio|среднее|平均值?):?"
)
STATISTIC = re.compile(r"(?i)(min|max)(imum)?|sd|std|st\w*\W*dev\w*|count")  # Max may be a name


def in_rows(rows: list[Any]) -> str:
    """Words such as "in row 5" or "in rows 5, 8, 9 and 2 more"."""
    return f"in {'rows' if len(rows) > 1 else 'row'} {listed(rows, 3)}"


class Survey:
    """Facts about a column. `numbers` is None for categories. `bad` marks the unusable cells."""

    def __init__(self, cells: pd.Series, kind: Literal["", "amounts", "categories"] = "") -> None:
        self.cells = cells
        self.words: list[str] = []
        self.missing_codes: list[float] = []
        self.may_be_ordinal = False  # ordered categories, such as 1, 2 and "many"
        if cells.dtype.kind in "biuf" and kind != "categories":
            self.numbers: Any = cells.to_numpy() if cells.dtype == int else cells.to_numpy(float)
        else:
            codes, found = pd.factorize(cells.to_numpy(object), use_na_sentinel=False)
            marks = PLACEHOLDERS - {"-"} if "+" in found[:3].tolist() else PLACEHOLDERS
            blank = pd.isna(found) | pd.Index(found, object).isin(() if kind else marks)
            values = np.array([x if isinstance(x, NUMBER) else np.nan for x in found], float)
            is_word = np.isnan(values) & ~blank
            self.words = [*map(label, found[is_word])]
            self.numbers = (pd.to_numeric(found, "coerce") if kind == "amounts" else values)[codes]
            few_with_words = bool(self.words) and len(found) <= FEW_VALUES
            ordinal = few_with_words and all(map(OPEN_ENDED.fullmatch, self.words))
            mostly_words = is_word[codes].sum() > np.isfinite(self.numbers).sum()
            declared = cells.dtype == "category"
            if kind == "categories" or (not kind and (ordinal or mostly_words or declared)):
                self.numbers, self.bad = None, blank[codes]
                self.distinct: Any = [*map(label, found[~blank & ~is_word]), *self.words]
                return
        self.bad = ~np.isfinite(self.numbers)
        if self.bad.any():  # an infinity would spoil the mean that fills the gaps
            self.numbers = np.where(self.bad, np.nan, self.numbers)
        self.distinct = np.unique(self.numbers[~self.bad].astype(float))  # floats sort faster
        self.missing_codes = missing_codes(self.distinct)
        self.may_be_ordinal = bool(self.words) and len(self.distinct) < FEW_VALUES

    def describe_bad_cells(self) -> str:
        """Say where cells are missing, and where they are text among numbers."""
        cells = self.cells[self.bad]
        gaps, strays = cells[cells.isna()], cells.dropna()
        gap = "gaps" if len(gaps) > 1 else "a gap"
        found = strays.unique().tolist()
        stray = f"stray values such as {found[0]!r}" if len(found) > 2 else listed(found)
        kinds = [(gap, gaps), (stray, strays)]
        return ", and ".join(f"{what} {in_rows(x.index.tolist())}" for what, x in kinds if len(x))

    def why_unsuitable(self) -> str:
        """Why this column would probably be a misleading feature, or "" if it looks fine."""
        name, values = str(self.cells.name), self.distinct
        present = (~self.bad).sum()
        if 2 * (present + len(self.words)) < len(self.bad):
            return EMPTY
        if len(values) < 2:
            return "has only one value"
        dated = len(values) > 2 and DATE_NAME.search(name)
        if dated or all(DATE.match(label(x)) for x in values[:20]):
            return "looks like a date or a time"
        text = self.numbers is None
        if text:
            amounts = sum(bool(AMOUNT.fullmatch(x)) for x in values[:50]) / len(values[:50])
            mixed = bool(self.words) and len(values) > 8 and amounts > 0.7
            id_like = len(values) > max(5, 0.6 * present)
        else:
            unique = len(values) == present and (values % 1 == 0).all()
            counting = present >= 8 and values[0] in (0, 1) and np.ptp(values) == present - 1
            mixed = sum(bool(re.search(r"\d", x)) for x in self.words) > max(2, 0.04 * present)
            id_like = unique and (counting or bool(MAYBE_ID.search(name)))
        if mixed:
            return f"looks like numbers mixed with text, such as {self.words[0]!r}"
        if id_like or ID.search(name):
            return "looks like an ID" + (f", such as {values[0]!r}" if text else "")
        return f"has {len(values):,} categories" if text and len(values) > MOST_CATEGORIES else ""

    def near_duplicates(self) -> list[str]:
        """Categories that differ only in capitals or a full stop, as "yes" and "Yes." do."""
        words = pd.Series([*dict.fromkeys(self.words[:200] if self.numbers is None else ())])
        plain = words.astype(str).str.normalize("NFKC").str.casefold().str.rstrip(".")
        return words[plain.duplicated(keep=False)].tolist()

    def summary_rows(self) -> list[int]:
        """The positions of rows such as totals, found from this column's words or numbers."""
        words = [*filter(SUMMARY.fullmatch, self.words)]
        words += filter(STATISTIC.fullmatch, self.words[-6:] if words else [])
        named = np.flatnonzero(self.cells.isin(words)).tolist() if words else []
        named = named if len(named) == len(words) else []  # a repeated word is a category
        return sorted({*named, *([] if self.numbers is None else total_rows(self.numbers))})


def overview(table: Any) -> Report:
    """A line for each column: what it holds, how it begins, and anything suspicious."""
    table = as_frame(table)
    rows = [["column", "holds", "begins", "look out"]]
    for name in table:
        survey = Survey(table[name])
        values = survey.distinct
        holds = f"text, {len(values):,} different" if len(values) else "nothing"
        if survey.numbers is not None and len(values):
            holds = f"numbers, {values[0]:.8g} to {values[-1]:.8g}"
        notes = [survey.why_unsuitable(), survey.describe_bad_cells()]
        notes += [f"{code} may mean missing" for code in survey.missing_codes]
        if similar := survey.near_duplicates():
            notes.append(f"{listed(similar)} may be the same")
        notes += [f"row {table.index[k]} may be a total" for k in survey.summary_rows()[:2]]
        begins = [round(x, 6) if isinstance(x, float) else x for x in table[name].head(2).tolist()]
        rows.append([str(name), holds, listed(begins), "; ".join(filter(None, notes))])
    title = f"Rows: {len(table):,}, numbered from 0. Columns: {table.shape[1]}."
    return Report(f"{title}\n{table.attrs.get('how_read', '')}".strip(), rows)
