"""Which line names the columns, and which lines above it are only a title."""

import re
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from gdlib.tables.numbers import PLACEHOLDERS, is_number
from gdlib.text import label

HEAD = 300  # the layout is judged from this many lines
SENTENCE = re.compile(r"[A-Z][a-z]+( [a-z]+)+:?")
Line = tuple[int, list[Any]]  # a line's number in the file, and its cells


def skip_setting(skip: list[int], *more: int) -> str:
    """The text "skip_lines=[...]" for an error message, with the lines already skipped."""
    return f"skip_lines={sorted([*skip, *more])}"


class Layout:
    """How many cells most rows have, which columns are used, and which hold numbers."""

    def __init__(self, rows: list[list[str]], blanks: set[str]) -> None:
        self.blanks = blanks | PLACEHOLDERS
        self.width = mode(map(len, reversed(rows)))
        body = [row for row in rows if len(row) == self.width]
        self.used = [j for j in range(self.width) if any(row[j] for row in body)]
        filled = {j: [x[j] for x in body[1:] or body if x[j] not in self.blanks] for j in self.used}
        self.numeric = [j for j, x in filled.items() if 2 * sum(map(is_number, x)) >= len(x) > 0]

    def numeric_cells(self, row: list[str]) -> list[str]:
        """The cells of a row that stand in columns of numbers, and are not blank."""
        return [row[j] for j in self.numeric if j < len(row) and row[j] not in self.blanks]

    def is_full(self, row: list[str]) -> bool:
        """Does the row fit the table's width, with most of its cells filled?"""
        fits = len(row) > self.used[-1] and not any(row[self.width :])
        index_name = 0.5 if row[0] == "" else 0  # pandas leaves it blank, so count half a cell
        return fits and sum(map(bool, row)) + index_name > len(self.used) / 2

    def has_names(self, row: list[str]) -> bool:
        """Does the row have words, and no numbers, in the columns of numbers?"""
        return bool(cells := self.numeric_cells(row)) and not any(map(is_number, cells))

    def is_header(self, rows: list[list[str]]) -> bool | None:
        """Is the first of these rows unlike the rest? None if that is not clear."""
        if not all(map(is_number, cells := self.numeric_cells(rows[0]))):
            return True if self.has_names(rows[0]) else None
        grid = pd.DataFrame(rows).reindex(columns=self.used).fillna("")
        words = [grid[j] for j in self.used if j not in self.numeric]
        once = [~column.duplicated(keep=False) for column in words if not column.is_unique]
        # Words in a data row usually appear again. The product is the chance that none does.
        new_words = all(x[0] for x in once) and np.prod([x.mean() for x in once]) < 0.02
        if not self.numeric:
            if new_words:
                return True
            return False if once and not any(x[0] for x in once) else None
        x = grid[self.numeric].replace(",", ".", regex=True).apply(pd.to_numeric, errors="coerce")
        x = x.loc[:, x.iloc[0].notna()]
        top, rest = x.iloc[0], x.iloc[1:]
        several = len(x.columns) > 1 and len(rows) > 2
        # Numbers can be names too. The signs: the first row is far from the rest, or it has whole
        # numbers above fractions, or it alone has new words, rising numbers, years or lower case.
        far = several and ((top - rest.median()).abs() > 2 * (rest.max() - rest.min())).all()
        whole = several and "".join(cells).isdecimal() and ((rest % 1 > 0).mean() > 0.5).all()
        rising = np.all(np.diff(x) > 0 if len(top) > 2 else x == np.arange(len(top)), axis=1)
        years = x.isin(range(1900, 2101)).all(axis=1)
        traits = [rising & several, years, *(column.str.fullmatch(r"[a-z]\D*") for column in words)]
        signs = [far, whole, new_words or any(trait[0] and trait.sum() == 1 for trait in traits)]
        if all(signs):
            return True
        return None if any(signs) else False


def find_header(lines: list[Line], blanks: set[str], skip: list[int], sep: Any) -> tuple[int, bool]:
    """The position in `lines` where the table begins, and whether that line names the columns."""
    rows = [[label(cell).strip() for cell in cells] for _, cells in lines]
    layout = Layout(rows, blanks)
    top, *later = [k for k, row in enumerate(rows) if layout.is_full(row)] or [0]
    header = layout.is_header([rows[k] for k in (top, *later)])
    if header and len(later) > 1 and layout.has_names(rows[later[0]]):
        a, b = lines[top][0], lines[later[0]][0]
        raise ValueError(
            f"Lines {a} and {b} both look like headers. Give read_table {skip_setting(skip, a)} for a "
            f"title, {skip_setting(skip, b)} for units, or header=True if line {b} is data."
        )
    sentence = sep == " " and top == 0 and SENTENCE.fullmatch(" ".join(rows[0]))
    # With no header, a line with one cell may be a data row with gaps. It is a title only if its
    # text could not belong to the first column.
    room = 0 if 0 in layout.numeric else 2 * max(len(row[0]) for row in rows[top:])
    titled = all(not any(x[1:]) and len(x[0]) > room and not is_number(x[0]) for x in rows[:top])
    if (header and later and not sentence) or (header is False and titled):
        return top, header
    raise ValueError(
        f"It is not clear whether line {lines[0][0]} names the columns. Give read_table header=True "
        f"if it does, header=False if it is data, or {skip_setting(skip, lines[0][0])} if it is a title."
    )
