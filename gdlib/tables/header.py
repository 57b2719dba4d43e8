"""Which line names the columns, and which lines above it are only a title."""

from collections import Counter

from gdlib.tables.cells import Line
from gdlib.tables.numbers import MISSING, is_number

ADVICE = (
    "Pass header=True if the first line names the columns, or header=False if it is data. "
    "skip_lines=[...] leaves out lines by number."
)


def find_header(lines: list[Line]) -> tuple[list[str] | None, int]:
    """The column names, if there are any, and the place in `lines` at which the data begins."""
    rows = [cells for _, cells in lines[:300]]
    width = Counter(len(row) for row in reversed(rows)).most_common(1)[0][0]
    body = [row for row in rows if len(row) == width]
    used = [j for j in range(width) if any(row[j] for row in body)]
    numeric = [j for j in used if _mostly_numbers([row[j] for row in body[1:] or body])]

    def filled(row: list[str]) -> int:
        return sum(map(bool, row))

    def names_columns(row: list[str]) -> bool:
        """Words stand over the columns of numbers. pandas leaves its index's name blank."""
        cells = [row[j] for j in numeric if j < len(row)]
        full = len(row) > used[-1] and not any(row[width:]) and filled(row) >= min(2, len(used))
        full = full and filled(row) > len(used) / 2 or (full or len(used) == 2) and row[:1] == [""]
        worded = any(cell not in MISSING for cell in cells)
        return full and (worded or not numeric) and not any(map(is_number, cells))

    def is_title(row: list[str]) -> bool:
        sparse = len(row) != width or filled(row) <= max(1, len(used) / 2)
        return sparse and not is_number(next(filter(None, row)))

    top = next((k for k, row in enumerate(rows) if names_columns(row) or not is_title(row)), 0)
    first, line = rows[top], lines[top][0]
    if not numeric:
        below = [[row[j] for row in rows[top + 1 :] if len(row) > j] for j in used]
        recurs = [
            first[j] in column for j, column in zip(used, below) if len(set(column)) < len(column)
        ]
        if recurs and not any(recurs):
            return first, top + 1
        if recurs and all(recurs) and top == 0:
            return None, 0
    elif names_columns(first):
        if top + 2 < len(rows) and names_columns(rows[top + 1]):
            raise ValueError(
                f"Lines {line} and {lines[top + 1][0]} both look like headers. {ADVICE}"
            )
        return first, top + 1
    elif all(is_number(first[j]) or first[j] in MISSING for j in numeric if j < len(first)):
        numbered = _counts_up(first, numeric) and not all(
            _counts_up(row, numeric) for row in rows[top:]
        )
        # A title over bare numbers might be a header that is cut differently, or a sparse sample.
        plain_titles = all(
            len(row) == 1 or (filled(row) == 1 and 0 in numeric) for row in rows[:top]
        )
        one_column = top and width == 2 and all(cell.lstrip("-").isdigit() for cell in first)
        if not numbered and plain_titles and not one_column:
            return None, top
        line = lines[0][0]
    raise ValueError(
        f"It is not clear whether line {line} names the columns. {ADVICE} sep= sets the separator."
    )


def _mostly_numbers(cells: list[str]) -> bool:
    present = [cell for cell in cells if cell not in MISSING]
    return bool(present) and 2 * sum(map(is_number, present)) >= len(present)


def _counts_up(row: list[str], numeric: list[int]) -> bool:
    """Years in order, or 0, 1, 2 …, as in a header made of numbers."""
    values = [int(row[j]) for j in numeric if j < len(row) and row[j].isdecimal()]
    if len(values) < 2 or values != sorted(set(values)):
        return False
    return (
        values == list(range(len(numeric)))
        or 1900 <= values[0] < values[-1] <= 2100
        and len(values) == len(numeric)
    )
