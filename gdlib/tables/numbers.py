"""Numbers as people write them: 1,234.5 or 1.234,5 or 1 234,5, perhaps with $ or %."""

import re
from typing import Any

import numpy as np
import pandas as pd

from gdlib.text import label

MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"}
PLACEHOLDERS = {"?", "??", "-", "--", "–", "—", ".", "..", "#DIV/0!", "#VALUE!"}
SPACES = " \u00a0\u202f\u2009'’"  # these may separate thousands
MONEY = "$€£¥￥₹₩₽₺₫₱₪₴"
OTHER_MARK = {".": ",", ",": "."}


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
BARE = re.compile(r"-?\d*[.,]?\d+([eE][-+]?\d+)?", re.ASCII)  # what pandas can read by itself


def is_number(cell: str) -> bool:
    return bool(STYLES["."].fullmatch(cell) or STYLES[","].fullmatch(cell))


class Column:
    """One column, with each distinct cell held once. Cells that are already numbers stay so."""

    def __init__(self, name: str, cells: Any, blanks: set[str]) -> None:
        self.name = name
        self.codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        self.cells = pd.Series([x.strip() if type(x) is str else x for x in distinct], dtype=object)
        self.missing = (self.cells.isna() | self.cells.isin(blanks)).to_numpy()
        self.is_text = np.array([type(x) is str for x in self.cells], bool) & ~self.missing
        # For speed, match each "shape" once: with digits 2 to 9 as 1, 35.07 has the shape 11.01.
        words = len(distinct) > 999 and not any(is_number(str(x)) for x in self.cells[:999])
        text = "\0".join(np.where(self.is_text, "x" if words else self.cells, "0").tolist())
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

    def mark_examples(self) -> dict[str, str]:
        """For each decimal mark, a cell that is a number under that mark alone, if there is one."""
        only = {a: self.fits[a] & ~self.fits[b] & self.is_numeric for a, b in OTHER_MARK.items()}
        return {mark: self.cells[alone.argmax()] for mark, alone in only.items() if alone.any()}

    def decimal_mark(self, elsewhere: set[str], sep: str | None) -> str:
        """Choose "." or "," from this column's cells, or else from the marks used `elsewhere`."""
        advice = 'Give read_table decimal="." or decimal="," to say which is the decimal mark.'
        own = self.mark_examples()
        parsed = self.cells[~self.is_text & ~self.missing]
        if sep and len(elsewhere) == 1 and len(parsed):  # pandas has already used the file's mark
            own.setdefault(min(elsewhere), str(parsed.iloc[0]))
        if len(own) == 2:
            raise ValueError(f"Column {self.name!r} has both {own['.']} and {own[',']}. {advice}")
        either = "; ".join(self.cells[self.matches(EITHER) & self.fits["."]][:3])
        # In a comma-separated file, 1.234 is a fraction, unless other cells look like "1,2".
        bare = sep == "," and not re.search(f"[,{MONEY}]", either)
        if own or not either or (bare and "," not in elsewhere):
            return min(own, default=".")
        if len(elsewhere) == 1 and not bare:
            return min(elsewhere)
        raise ValueError(f"In {self.name!r}, {either} could be thousands or a fraction. {advice}")

    def as_text(self, not_missing: list[str]) -> Any:
        words = np.array([x if type(x) is str else label(x) for x in self.cells], dtype=object)
        if all(word.lower() in ("true", "false") for word in words):
            return np.array([word.lower() == "true" for word in words])[self.codes]
        return np.where(self.missing & ~self.cells.isin(not_missing), np.nan, words)[self.codes]

    def as_numbers(self, mark: str, codes: list[float]) -> Any:
        """Floats, with NaN for the missing-value `codes`. A cell that is no number stays text."""
        good, not_number = self.fits[mark] & self.is_text, ~self.fits[mark] & self.is_text
        text = "\n".join(self.cells[good].tolist())
        units = [unit for unit in MONEY + "%" if unit in text]
        if len(units) > 1 or 0 < text.count("%") < good.sum():
            raise ValueError(f"Only some cells of {self.name!r} have {units[0]}. Make them alike.")
        plain = str.maketrans(f"{mark}．−(", "..--", f"{OTHER_MARK[mark]}{SPACES}{MONEY}%)\t")
        cells = ["0" if cell == "-" else cell for cell in text.translate(plain).split()]
        values = np.where(self.is_text | self.missing, np.nan, self.cells).astype(float)
        values[good] = [round(float(x) / 100, 15) if units == ["%"] else float(x) for x in cells]
        values[np.isin(values, codes)] = np.nan
        whole = (values == np.round(values)) & (np.abs(values) < 2**53)
        if not_number.any():
            values = np.where(not_number, self.cells, values)
            values[whole] = values[whole].astype(np.int64)
        return (values.astype(np.int64) if whole.all() else values)[self.codes]
