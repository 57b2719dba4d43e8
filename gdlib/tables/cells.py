"""A file as rows of text cells, with nothing interpreted yet."""

import contextlib
import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import pandas as pd

from gdlib.fitting.errors import listed
from gdlib.tables.numbers import EITHER, is_number

LIMIT = 250_000_000  # bytes, of a text file or of a workbook once unpacked
# Left to choose among all encodings, chardet takes short Western headers for Thai or Big5.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252"]
SEPARATORS = ["\t", ";", "|", ",", " "]  # on a tie, the first

Line = tuple[int, list[str]]  # a line's number in the file, and its cells


def refuse_large(size: int, what: str) -> None:
    if size > LIMIT:
        raise ValueError(
            f"{what} is {size / 1e6:,.0f} MB, and the limit is {LIMIT / 1e6:.0f} MB. "
            "Save fewer rows or columns, as CSV."
        )


def text_lines(
    path: Path, sep: str | None, encoding: str | None, decimal: str | None
) -> tuple[list[Line], str]:
    """The lines of a text file that are not empty, and its separator."""
    data = path.read_bytes()
    encoding = (
        encoding or chardet.detect(data, include_encodings=ENCODINGS, max_bytes=LIMIT)["encoding"]
    )
    try:
        text = data.decode(encoding or "utf-8").lstrip("\ufeff")
    except (UnicodeError, LookupError):
        raise ValueError(
            f"{path.name} is not text in {encoding or 'any usual encoding'}. Save it as CSV UTF-8, or name its "
            'encoding, as in encoding="gbk".'
        ) from None
    if sep is not None and len(sep) != 1:
        raise ValueError(f'sep must be one character, such as ";", or " " for spaces, not {sep!r}.')
    sep = sep or _one_column(text[:200_000], decimal) or _separator(text[:200_000])
    try:
        return list(_split(text, sep)), sep
    except csv.Error as error:
        raise ValueError(
            f"{path.name} cannot be cut into cells: {error}. Look for a lone quote."
        ) from None


def _split(text: str, sep: str) -> Iterator[Line]:
    source = io.StringIO(text, newline=None)
    lines = (line.replace("\t", " ").strip() + "\n" for line in source) if sep == " " else source
    reader, ended = csv.reader(lines, delimiter=sep, skipinitialspace=True), 0
    for row in reader:
        began, ended = ended + 1, reader.line_num
        if ended > began and _swallows_rows(row, sep):
            raise csv.Error(
                f"a quotation mark on line {began} swallows the rows down to line {ended}"
            )
        if any(cells := [cell.strip() for cell in row]):
            yield began, cells


def _swallows_rows(row: list[str], sep: str) -> bool:
    """A cell over several lines is fine, unless those lines are just as wide as rows."""
    return any(
        "\n" in cell
        and (cell.endswith("\n") or cell.count(sep) == cell.count("\n") * (len(row) - 1))
        for cell in row
    )


def _one_column(text: str, decimal: str | None) -> str | None:
    """A separator that is not in the file, if its commas and spaces are all inside numbers."""
    first, *rest = [
        line.strip().strip('"') for line in text.strip().splitlines()[:300] if line.strip()
    ] or [""]
    if not rest or not all(map(is_number, rest)):
        return None
    if is_number(first) or "," in first or not any("," in line for line in rest):
        return "\t" if decimal == "," and is_number(first) and " " not in first else None
    if decimal is None and all(re.fullmatch(r"-?\d+,\d+", line) for line in rest):
        raise ValueError(
            f'{rest[0]} could be one number or two. For one, pass decimal="," or "."; '
            'for two, pass sep=",".'
        )
    return "\t"


def _separator(text: str) -> str:
    """The one that cuts the most lines to the same width, and leaves the numbers whole."""

    def merit(sep: str) -> float:
        rows: list[list[str]] = []
        with contextlib.suppress(csv.Error):
            rows.extend(cells for _, cells in islice(_split(text, sep), 300))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or 3 * widths.total() < len(rows):
            return 0
        numeric = sum(len(cell) + 1 for row in rows for cell in row if is_number(cell))
        share = numeric / sum(len(cell) + 1 for row in rows for cell in row)
        return (
            widths.most_common(1)[0][1]
            / len(rows)
            * (share + (0.5 if sep != " " else 0.3 * bool(share)))
        )

    return max(SEPARATORS, key=merit)


def workbook_lines(path: Path, sheet: str | None) -> list[Line]:
    """The rows of one sheet that are not empty."""
    try:
        with zipfile.ZipFile(path) as archive:
            refuse_large(
                sum(part.file_size for part in archive.infolist()), "Unpacked, the workbook"
            )
        sheets = pd.read_excel(
            path, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except (zipfile.BadZipFile, KeyError, OSError):
        raise ValueError(
            f"{path.name} is no .xlsx workbook, or is locked. Save it again as one."
        ) from None
    used = [name for name, cells in sheets.items() if not cells.empty]
    if (sheet is None and len(used) > 1) or (sheet is not None and sheet not in used):
        raise ValueError(f"The sheets with data are {listed(used)}. Choose one with sheet=.")
    rows = sheets[sheet or used[0]].to_numpy() if used else []
    lines = ((number, [_as_text(cell) for cell in row]) for number, row in enumerate(rows, start=1))
    return [line for line in lines if any(line[1])]


def _as_text(cell: Any) -> str:
    if isinstance(cell, float) and cell == cell:
        return repr(cell) + "0" * bool(EITHER.fullmatch(repr(cell)))  # 1.2340 cannot be thousands
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return str(cell).strip()
