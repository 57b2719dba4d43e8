"""What each column of a table holds, and what about it deserves a second look."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from gdlib.fitting.errors import listed
from gdlib.text import Report

ID = re.compile(r"(?i)(^|[\W_])id$|^id[\W_]|(?-i:[a-z]I[Dd]$)|编号|序号|学号")
MAYBE_ID = re.compile(r"(?i)(^|[\W_])(no|nr|#|number|index|row|record|key)\.?$|id$|^unnamed")
DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|timestamp)($|[\W_])|日期")
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"(?i)\d{{1,4}}[-/.年]\d\d?[-/.月]\d|\d\d?:\d\d|\d{{4}}-\d\d$|(\d\d?[- ])?{MONTH}[- ]\d\d?"
    r"|(19|20)\d\d(0\d|1[012])[0-3]\d$"
)
AMOUNT = re.compile(r"[(<>~]?[-+]?[\d.,]+ ?\D{0,6}")


@dataclass
class Survey:
    """One column. `numbers` is None for text; `bad` marks its missing and stray cells."""

    cells: pd.Series
    numbers: Any
    bad: Any

    @classmethod
    def of(cls, cells: pd.Series, trusted: bool = False) -> "Survey":
        missing = cells.isna().to_numpy()
        if pd.api.types.is_numeric_dtype(cells):
            numbers = cells.to_numpy(dtype=float, na_value=np.nan)
        else:
            numbers = np.array(
                [x if isinstance(x, Real) else np.nan for x in cells.tolist()], dtype=float
            )
            found, present = np.isfinite(numbers).sum(), (~missing).sum()
            # Trusted, a few values such as 0, 1, 2 and "3+" are categories rather than strays.
            if 2 * found < present or (trusted and found < present and cells.nunique() <= 20):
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
        name, distinct, text = str(self.cells.name), self.distinct, self.numbers is None
        if len(distinct) < 2:
            return "has only one value"
        spelled = [x if text else f"{x:.12g}" for x in distinct[:20]]
        if all(map(DATE.match, spelled)) or (DATE_NAME.search(name) and len(distinct) > 2):
            return "looks like a date or a time"
        if self.spoilt_numbers():
            return "looks like numbers mixed with text"
        present = (~self.bad).sum()
        if text:
            numbered = len(distinct) > max(5, 0.6 * present)
        else:
            unique = len(distinct) == present and (distinct % 1 == 0).all()
            counting = present >= 8 and distinct[0] in (0, 1) and np.ptp(distinct) == present - 1
            numbered = unique and (counting or bool(MAYBE_ID.search(name)))
        return "looks like an ID" if numbered or ID.search(name) else ""

    def spoilt_numbers(self) -> bool:
        """Text that is mostly numbers, such as "12 kg", or a column with more "?" than values."""
        words = self.distinct[:50] if self.numbers is None else []
        return len(words) > 8 and sum(bool(AMOUNT.fullmatch(x)) for x in words) > 0.7 * len(words)

    def twins(self) -> list[str]:
        """Categories that differ only in capitals or a full stop, as "yes" and "Yes." do."""
        groups: dict[str, list[str]] = {}
        for word in self.distinct[:200] if self.numbers is None else []:
            groups.setdefault(
                unicodedata.normalize("NFKC", word).casefold().rstrip("."), []
            ).append(word)
        return next((group for group in groups.values() if len(group) > 1), [])

    def missing_code(self) -> float | None:
        """A value such as −999 or 9999 that stands apart from the rest."""
        values = self.distinct
        if self.numbers is None or len(values) < 2:
            return None
        for code, rest in [(values[0], values[1:]), (values[-1], values[:-1])]:
            apart = len(rest) > 1 and np.abs(rest - code).min() > 2 * np.ptp(rest)
            alone = len(rest) > 3 and code < 0 <= rest[0] and rest[0] - code > 1
            if re.fullmatch(r"-999+|99999+", spelled := f"{code:.12g}") or (
                re.fullmatch(r"-?99+(\.9+)?|-[19]|-[1-9]00+", spelled) and (apart or alone)
            ):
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
            holds = f"numbers, {values[0]:.8g} to {values[-1]:.8g}" if len(values) else "nothing"
        notes = [survey.unfit(), survey.faults(), f"{code:g} may mean missing" if code else ""]
        notes += [f"{listed(twins)} may be the same"] if (twins := survey.twins()) else []
        begins = [round(x, 6) if isinstance(x, float) else x for x in table[name].head(2).tolist()]
        rows.append([str(name), holds, listed(begins), "; ".join(filter(None, notes))])
    return Report(f"Rows: {len(table):,}, numbered from 0. Columns: {table.shape[1]}.", rows)
