"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, perhaps with $ or %."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
SPACES = " \u00a0\u202f\u2009'’"
UNITS = "$€£¥￥%"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{SPACES}]\d{{3}})+"
    grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}" * (thousands == ",")  # as in India: 12,34,567
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"(?:[-+−]?[$€£¥￥]?|[$€£¥￥]\s?[-−]?){digits}(?:\s?[{UNITS}])?")


STYLES = {".": _pattern(".．", ","), ",": _pattern(",", ".")}
EITHER = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")  # 1,234 is a number in both styles
PLAIN = {
    mark: str.maketrans({mark: ".", "．": ".", "−": "-"} | dict.fromkeys(other + SPACES + UNITS))
    for mark, other in [(".", ","), (",", ".")]
}


def is_number(cell: str) -> bool:
    return any(style.fullmatch(cell) for style in STYLES.values())


@dataclass
class Column:
    """One column's cells, each distinct spelling held once."""

    name: str
    codes: Any
    spellings: list[str]
    fits: dict[str, Any]  # for each decimal mark, which spellings are numbers under it
    missing: Any

    @classmethod
    def of(cls, name: str, cells: Any, na_values: Collection[Any]) -> "Column":
        codes, distinct = pd.factorize(cells)
        spellings, blanks = list(distinct), MISSING | {str(value) for value in na_values}
        missing = np.array([cell in blanks for cell in spellings], dtype=bool)
        dot = np.fromiter(map(bool, map(STYLES["."].fullmatch, spellings)), bool) & ~missing
        comma = np.fromiter(map(bool, map(STYLES[","].fullmatch, spellings)), bool) & ~missing
        fits = {".": dot, ",": comma}
        return cls(name, codes, spellings, fits, missing)

    @property
    def numeric(self) -> bool:
        """At least half of what is there is numbers. The rest are stray cells."""
        return bool(
            2 * (self.fits["."] | self.fits[","])[self.codes].sum()
            >= (~self.missing)[self.codes].sum()
        )

    def evidence(self) -> dict[str, str]:
        """For each decimal mark, a cell that is a number under that mark alone, if there is one."""
        only = {mark: fits & ~self.fits[".,".replace(mark, "")] for mark, fits in self.fits.items()}
        return {
            mark: self.spellings[np.argmax(alone)] for mark, alone in only.items() if alone.any()
        }

    def marks_shown(self) -> set[str]:
        """What this column says about the rest of the file. Dates such as 01.2024 say nothing."""
        dated = all(
            re.fullmatch(r"0\d\.\d+|[123]\d\.(\d\d){1,2}", cell) for cell in self.spellings[:50]
        )
        dated &= any(re.match(r"0\d|\d\d\.20\d\d", cell) for cell in self.spellings[:50])
        return set(self.evidence()) if self.numeric and not dated else set()

    def decimal_mark(self, elsewhere: Collection[str], sep: str | None) -> str:
        """This column's own evidence decides; failing that, the rest of the file's."""
        advice = 'Pass decimal="." or decimal="," to say which is the decimal mark.'
        own = self.evidence()
        if len(own) == 2:
            raise ValueError(f"Column {self.name!r} has both {own['.']} and {own[',']}. {advice}")
        if own or len(elsewhere) == 1:
            return next(iter(own or elsewhere))
        numbers = (cell for cell, fits in zip(self.spellings, self.fits["."]) if fits)
        # Between commas a point is a decimal point, but a quoted 1,250 is written both ways.
        numbers = (cell for cell in numbers if sep != "," or "," in cell or elsewhere)
        if doubtful := next(filter(EITHER.fullmatch, numbers), None):
            raise ValueError(
                f"In column {self.name!r}, {doubtful} could be thousands or a fraction. {advice}"
            )
        return "."

    def as_text(self) -> Any:
        words = np.array(self.spellings, dtype=object)
        if {word.lower() for word in words} <= {"true", "false"}:
            return np.array([word.lower() == "true" for word in words])[self.codes]
        return np.where(self.missing, np.nan, words)[self.codes]

    def as_numbers(self, mark: str, na_values: Collection[Any]) -> Any:
        """Floats, or integers if all are whole. A stray cell stays as the text that it was."""
        words, good = np.array(self.spellings, dtype=object), self.fits[mark]
        joined = "\n".join(words[good])
        units = sorted(unit for unit in UNITS if unit in joined)
        if len(units) > 1 or 0 < joined.count("%") < good.sum():
            raise ValueError(
                f"Column {self.name!r} has {' and '.join(units)} on only some cells. Make them alike."
            )
        plain = joined.translate(PLAIN[mark]).split()
        if re.search(r"(?m)^\d{16,}$", joined) and not any(sign in joined for sign in ".,eE"):
            return self.as_text()  # a long ID, whose last digits a float would lose
        values = np.full(len(words), np.nan)
        values[good] = (
            [float(Decimal(cell) / 100) for cell in plain]
            if units == ["%"]
            else [*map(float, plain)]
        )
        values[np.isin(values, [float(x) for x in na_values if STYLES["."].fullmatch(str(x))])] = (
            np.nan
        )
        whole = (values == np.round(values)) & (np.abs(values) < 2**53)
        stray = ~good & ~self.missing
        if stray.any():
            mixed = np.array(
                [int(x) if is_whole else x for x, is_whole in zip(values.tolist(), whole)], object
            )
            return np.where(stray, words, mixed)[self.codes]
        return (values.astype(np.int64) if whole.all() else values)[self.codes]
