"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, perhaps with $ or %."""

import re
from typing import Any

import numpy as np
import pandas as pd

from gdlib.text import label

MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
PLACEHOLDERS = {"?", "??", "-", "--", "–", "—", ".", "..", "#DIV/0!", "#VALUE!"}
SPACES, MONEY = " \u00a0\u202f\u2009'’", "$€£¥￥₹₩₽₺₫₱₪₴"
OTHER = {".": ",", ",": "."}


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{SPACES}]\d{{3}})+"
    grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}" if thousands == "," else ""  # as in India: 12,34,567
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    signed = rf"(?:[-+−]?[{MONEY}]?|[{MONEY}]\s*[-−]?){digits}(?:\s?[{MONEY}%])?"
    accounting = rf"[{MONEY}]?\s*\([{MONEY}]?{digits}\)|[{MONEY}]\s*-"  # a loss, and zero
    return re.compile(f"{signed}|{accounting}")


STYLES = {".": _pattern(".．", ","), ",": _pattern(",", ".")}
EITHER = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")  # 1,234 is a number in both styles
CODE = re.compile(r"0\d+|\d{16,}")  # as a number it would lose its first or its last digits
DATES = re.compile(r"((0\d|1[012])\.(19|20)\d\d )+|(?=.*\b0\d\.)([0-3]\d\.[01]\d )+")
BARE = re.compile(r"-?\d*[.,]?\d+([eE][-+]?\d+)?", re.ASCII)  # what pandas can read unaided


def is_number(cell: str) -> bool:
    return bool(STYLES["."].fullmatch(cell) or STYLES[","].fullmatch(cell))


class Column:
    """One column, with each distinct cell held once. Cells that are already numbers stay so."""

    def __init__(self, name: str, cells: Any, blanks: set[str]) -> None:
        self.name, (self.codes, distinct) = name, pd.factorize(cells, use_na_sentinel=False)
        self.cells = pd.Series([x.strip() if type(x) is str else x for x in distinct], dtype=object)
        self.missing = (self.cells.isna() | self.cells.isin(blanks)).to_numpy()
        self.typed = np.array([type(x) is str for x in self.cells], bool) & ~self.missing
        # A million numbers have only a few shapes, such as 11.01, so the patterns look at those.
        words = len(distinct) > 999 and not any(is_number(str(x)) for x in self.cells[:999])
        text = "\0".join(np.where(self.typed, "x" if words else self.cells, "0").tolist())
        shapes = text.translate(str.maketrans("23456789", "11111111")).split("\0")
        self.shape_codes, self.shapes = pd.factorize(np.array(shapes, dtype=object))
        self.fits = {mark: self.matches(style) for mark, style in STYLES.items()}
        self.is_numeric = self._is_numeric()

    def matches(self, pattern: re.Pattern[str]) -> Any:
        found = np.array([bool(pattern.fullmatch(shape)) for shape in self.shapes])
        return found[self.shape_codes] & ~self.missing

    def _is_numeric(self) -> bool:
        """Is at least half of what is there numbers, and not codes or dates such as 01.2024?"""
        numbers = self.fits["."] | self.fits[","]
        words = ~numbers & ~self.missing & ~self.cells.isin(PLACEHOLDERS).to_numpy()
        coded = self.matches(CODE).any() and not self.matches(re.compile(r".*\d[.,]\d+")).any()
        coded |= 0 < numbers.sum() == self.matches(re.compile(r"\(.*")).sum()  # as in (0,10)
        dated = DATES.fullmatch("".join(f"{cell} " for cell in self.cells[~self.missing][:50]))
        return not (coded or dated) and numbers[self.codes].sum() >= words[self.codes].sum()

    def evidence(self) -> dict[str, str]:
        """For each decimal mark, a cell that is a number under that mark alone, if there is one."""
        only = {mark: self.fits[mark] & ~self.fits[OTHER[mark]] & self.is_numeric for mark in OTHER}
        return {mark: self.cells[alone.argmax()] for mark, alone in only.items() if alone.any()}

    def decimal_mark(self, elsewhere: set[str], sep: str | None) -> str:
        """This column's own evidence decides; failing that, the rest of the file's."""
        advice = 'Give read_table decimal="." or decimal="," to say which is the decimal mark.'
        own, parsed = self.evidence(), self.cells[~self.typed & ~self.missing]
        if sep and len(elsewhere) == 1 and len(parsed):  # pandas has already used the file's mark
            own.setdefault(min(elsewhere), str(parsed.iloc[0]))
        if len(own) == 2:
            raise ValueError(f"Column {self.name!r} has both {own['.']} and {own[',']}. {advice}")
        either = "; ".join(self.cells[self.matches(EITHER) & self.fits["."]][:3])
        # Between commas, a bare 1.234 is a fraction, unless cells such as "1,2" cast doubt on it.
        bare = sep == "," and not re.search(f"[,{MONEY}]", either)
        if own or not either or (bare and "," not in elsewhere):
            return min(own, default=".")
        if len(elsewhere) == 1 and not bare:
            return min(elsewhere)
        raise ValueError(f"In {self.name!r}, {either} could be thousands or a fraction. {advice}")

    def as_text(self, real: list[str]) -> Any:
        words = np.array([x if type(x) is str else label(x) for x in self.cells], dtype=object)
        if all(word.lower() in ("true", "false") for word in words):
            return np.array([word.lower() == "true" for word in words])[self.codes]
        return np.where(self.missing & ~self.cells.isin(real), np.nan, words)[self.codes]

    def as_numbers(self, mark: str, codes: list[float]) -> Any:
        """Floats, with NaN for the missing-value `codes`. A stray cell stays the text that it was."""
        good, stray = self.fits[mark] & self.typed, ~self.fits[mark] & self.typed
        text = "\n".join(self.cells[good].tolist())
        units = [unit for unit in MONEY + "%" if unit in text]
        if len(units) > 1 or 0 < text.count("%") < good.sum():
            raise ValueError(f"Only some cells of {self.name!r} have {units[0]}. Make them alike.")
        plain = str.maketrans(f"{mark}．−(", "..--", f"{OTHER[mark]}{SPACES}{MONEY}%)\t")
        cells = ["0" if cell == "-" else cell for cell in text.translate(plain).split()]
        values = np.where(self.typed | self.missing, np.nan, self.cells).astype(float)
        values[good] = [round(float(x) / 100, 15) if units == ["%"] else float(x) for x in cells]
        values[np.isin(values, codes)] = np.nan
        whole = (values == np.round(values)) & (np.abs(values) < 2**53)
        if stray.any():
            values = np.where(stray, self.cells, values)
            values[whole] = values[whole].astype(np.int64)
        return (values.astype(np.int64) if whole.all() else values)[self.codes]
