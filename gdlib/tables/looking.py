"""What each column of a table holds, and what about it deserves a second look."""

import re
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from gdlib.fitting.errors import listed
from gdlib.text import Report

ID = re.compile(
    r"(?i)^(no\.?|nr\.?|#|index|row|unnamed.*)$|(^|[\W_])id$|^id[\W_]|(?-i:[a-z]I[Dd]$)|编号|序号|学号"
)
DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|timestamp)($|[\W_])|日期")
DATE = re.compile(
    r"\d{1,4}([-/.:年 ])\w{1,9}[-/.:月 ]\d{1,4}|\d{1,2}:\d\d|\d{4}-\d\d$|[A-Za-z]{3,9}\.? \d{1,2},? \d{4}"
)
AMOUNT = re.compile(r"[(<>~]?[-+]?[\d.,]+ ?\D{0,6}")


@dataclass
class Survey:
    """One column. `numbers` is None for text; `bad` marks its missing and stray cells."""

    cells: pd.Series
    numbers: Any
    bad: Any

    @classmethod
    def of(cls, cells: pd.Series) -> "Survey":
        missing = cells.isna().to_numpy()
        if pd.api.types.is_numeric_dtype(cells):
            numbers = cells.to_numpy(dtype=float, na_value=np.nan)
        else:
            numbers = np.array(
                [x if isinstance(x, Real) else np.nan for x in cells.tolist()], dtype=float
            )
            if 2 * np.isfinite(numbers).sum() < (~missing).sum():
                return cls(cells, None, missing)
        return cls(cells, numbers, ~np.isfinite(numbers))

    @cached_property
    def distinct(self) -> Any:
        return (
            self.cells[~self.bad].astype(str).unique()
            if self.numbers is None
            else np.unique(self.numbers[~self.bad])
        )

    def faults(self) -> str:
        """The bad cells, by row."""
        shown = self.cells[self.bad].head(6)
        parts = [
            f"row {row} " + ("is missing" if pd.isna(x) else f"is {x!r}")
            for row, x in shown.items()
        ]
        more = self.bad.sum() - len(shown)
        return ", ".join(parts) + (f", and {more:,} more" if more else "")

    def unfit(self) -> str:
        """Why this would probably make a misleading feature, or nothing."""
        name, present, distinct = str(self.cells.name), (~self.bad).sum(), self.distinct
        text = self.numbers is None
        if len(distinct) < 2:
            return "never varies"
        if DATE_NAME.search(name) or (text and all(DATE.match(x) for x in distinct[:20])):
            return "looks like a date or a time"
        if text and len(distinct) > 8 and all(AMOUNT.fullmatch(x) for x in distinct[:20]):
            return "looks like numbers with something attached"
        counts = not text and present >= 8 and (np.diff(self.numbers[~self.bad]) == 1).all()
        if counts or ID.search(name) or (text and len(distinct) > max(5, 0.6 * present)):
            return "looks like an ID"
        return ""

    def missing_code(self) -> float | None:
        """A value such as −999 or 9999 that stands apart from the rest."""
        if self.numbers is None or len(self.distinct) < 3:
            return None
        values = self.distinct
        for code, rest in [(values[0], values[1:]), (values[-1], values[:-1])]:
            apart = np.abs(rest - code).min() > 2 * np.ptp(rest)
            alone = code < 0 <= rest[0] and len(rest) > 3
            if re.fullmatch(r"-?99+(\.9+)?|-[19]|-[1-9]00+", f"{code:.12g}") and (apart or alone):
                return float(code)
        return None


def overview(table: pd.DataFrame) -> Report:
    """A line for each column: what it holds, how it begins, and anything suspicious."""
    rows = [["column", "holds", "begins", "look out"]]
    for name in table.columns:
        survey = Survey.of(table[name])
        values, code = survey.distinct, survey.missing_code()
        if survey.numbers is None:
            holds = f"text, {len(values):,} different"
        else:
            holds = f"numbers, {values[0]:g} to {values[-1]:g}" if len(values) else "nothing"
        notes = [survey.unfit(), survey.faults(), f"{code:g} may mean missing" if code else ""]
        rows.append(
            [str(name), holds, listed(table[name].head(2).tolist()), "; ".join(filter(None, notes))]
        )
    return Report(f"{len(table):,} rows (numbered from 0), {table.shape[1]} columns", rows)
