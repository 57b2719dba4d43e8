"""Which line names the columns, and which lines above it are only a title."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from gdlib.tables.cells import Line
from gdlib.tables.numbers import MISSING, is_number

PLACEHOLDERS = {"?", "-", "--", "–", "—", ".", "#DIV/0!", "#VALUE!"}


class Layout:
    """The usual shape of a row, judged from the first few hundred."""

    def __init__(self, rows: list[list[str]], na_values: Collection[object]) -> None:
        self.blanks = MISSING | PLACEHOLDERS | set(map(str, na_values))
        self.width = Counter(len(row) for row in reversed(rows)).most_common(1)[0][0]
        body = [row for row in rows if len(row) == self.width]
        self.used = [j for j in range(self.width) if any(row[j] for row in body)]
        self.numeric = []
        for j in self.used:
            present = [row[j] for row in body[1:] or body if row[j] not in self.blanks]
            if present and 2 * sum(map(is_number, present)) >= len(present):
                self.numeric.append(j)

    def over_numbers(self, row: list[str]) -> list[str]:
        """The cells of a row that stand in columns of numbers, and are not blank."""
        return [row[j] for j in self.numeric if j < len(row) and row[j] not in self.blanks]

    def is_sparse(self, row: list[str]) -> bool:
        return len(row) != self.width or sum(map(bool, row)) <= len(self.used) / 2

    def names_columns(self, row: list[str]) -> bool:
        """A full row with words over the numbers. pandas leaves its index's name blank."""
        fits = len(row) > self.used[-1] and not any(row[self.width :])
        full = sum(map(bool, row)) + (row[0] == "") / 2 > len(self.used) / 2
        cells = self.over_numbers(row)
        return fits and full and bool(cells or not self.numeric) and not any(map(is_number, cells))

    def is_numbered(self, row: list[str]) -> bool:
        """Years, 0, 1, 2 …, or a label and then even steps, as in a header made of numbers."""
        cells = self.over_numbers(row)
        if not cells or not all(cell.isdecimal() for cell in cells):
            return False
        values, labelled = [int(cell) for cell in cells], len(self.numeric) < len(self.used)
        years = all(1900 <= value <= 2100 for value in values)
        even = labelled and len(values) > 2 and len(set(np.diff(values)) - {0}) == 1
        return years or even or values == list(range(max(len(values), 2)))


def find_header(lines: list[Line], na_values: Collection[object]) -> tuple[list[str] | None, int]:
    """The column names, if there are any, and the place in `lines` at which the data begins."""
    rows = [cells for _, cells in lines[:300]]
    layout = Layout(rows, na_values)
    solid = [
        k for k, row in enumerate(rows) if layout.names_columns(row) or not layout.is_sparse(row)
    ]
    top, *later = solid or [0]
    first, titles = rows[top], rows[:top]

    if not layout.numeric:
        columns = {j: [row[j] for row in rows[top + 1 :] if len(row) > j] for j in layout.used}
        recurs = [first[j] in below for j, below in columns.items() if len(set(below)) < len(below)]
        if recurs and not any(recurs):
            return first, top + 1
        if recurs and all(recurs) and not titles:
            return None, 0
    elif layout.names_columns(first):
        if len(later) > 1 and layout.names_columns(rows[later[0]]):
            a, b = lines[top][0], lines[later[0]][0]
            raise ValueError(
                f"Lines {a} and {b} both look like headers. Leave out the title or the units, with "
                f"skip_lines=[{a}] or skip_lines=[{b}]. If line {b} is data, pass header=True."
            )
        return first, top + 1
    elif all(map(is_number, layout.over_numbers(first))):
        # What stands over bare numbers might be a header that is cut differently, or a sparse sample.
        lone = all(
            len(row) == 1 or (sum(map(bool, row)) == 1 and 0 in layout.numeric) for row in titles
        )
        wordy = not any(is_number(cell) for row in titles for cell in row)
        numbered = layout.is_numbered(first) and not (later and layout.is_numbered(rows[later[0]]))
        if lone and wordy and not numbered:
            return None, top
    raise ValueError(
        f"It is not clear whether line {lines[0][0]} names the columns. Pass header=True if it does, "
        f"header=False if it is data, or skip_lines=[{lines[0][0]}] if it is a title."
    )
