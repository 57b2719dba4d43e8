"""`read_table`: read a file as people save it, or say why it cannot be read correctly."""

from __future__ import annotations

import re
import zipfile
from collections.abc import Collection
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from gdlib.frames import require
from gdlib.inputs import as_list
from gdlib.tables.header import HEAD, Line, find_header
from gdlib.tables.numbers import MISSING, Column
from gdlib.tables.text_file import TextFile
from gdlib.tables.workbook import sheet_lines
from gdlib.text import label

OTHER_FORMATS = (".ods", ".numbers", ".xlsb", ".zip", ".gz", ".json", ".jsonl")
LIMIT = 250_000_000  # bytes, of a text file or of a workbook once unpacked
GUESSED = " (a guess: if the words below are garbled, give read_table encoding=)"


def read_table(
    file: str | Path,
    *,
    na_values: Any = (),
    not_missing: Collection[str] = (),
    sep: str | None = None,
    decimal: str | None = None,
    header: Any = "auto",
    skip_lines: Collection[int] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, TXT or XLSX file of up to 250 MB.

    The layout is worked out from the file. Where it is ambiguous, the error names the argument
    that settles it. A word in a column of numbers is kept as it is, for `prepare` to report.

    :param na_values: further values that mean "missing": ``[-999, "?"]``, or ``{"age": [99]}``.
    :param not_missing: words that are real categories in columns of text, such as ``["NA"]``.
    :param sep: the character between cells; a space stands for any run of spaces.
    :param decimal: ``"."`` or ``","``. The other one then separates thousands.
    :param header: True if the first line names the columns, False if no line does.
    :param skip_lines: lines to leave out, numbered from 1 as an editor shows them.
    :param encoding: as in ``"gbk"``, if `overview` shows that the guess was wrong.
    :param sheet: a sheet's name, if a workbook has several.
    """
    path = Path(file).expanduser()
    skip, not_missing = as_list(skip_lines), as_list(not_missing)
    if decimal not in (None, ".", ",") or len(sep or ",") != 1:
        raise ValueError('decimal must be "." or ",", and sep one character (" " for any spaces).')
    if header not in ("auto", None, False, True):
        raise ValueError("header must be True or False. To leave out a title, use skip_lines=[1].")
    text = None if _is_workbook(path) else TextFile(path, skip, sep, encoding, decimal)
    lines = text.head if text else sheet_lines(path, sheet, skip)
    if len(lines) < 2:
        raise ValueError(f"{path.name} is empty, or has only one line. A table needs rows of data.")
    sep = text.sep if text else None
    shared, by_column = ([], na_values) if isinstance(na_values, dict) else (as_list(na_values), {})
    top = 0
    named = header is not None and header is not False  # pandas says header=0 for line 1
    if header == "auto":
        top, named = find_header(lines[:HEAD], MISSING | set(map(str, shared)), skip, sep)
    names = lines[top][1] if named else []
    body = lines[top + 1 :] if named else lines[top:]
    if text and named and body[0][1][-1] and (sep == " " or text.data.startswith(b'"')):
        names = names[1:] if names[0] == "#" and len(names) > len(body[0][1]) else names  # savetxt
        names = ["", *names] if len(names) == len(body[0][1]) - 1 else names  # R's row names
    labels, needed, grid = _grid(names, body)
    if len(labels) == 1 and sep == "\t" and "," in labels[0] and decimal is None:
        raise ValueError(f"Each line is one cell, as in {labels[0]!r}. Remove the quotes round it.")
    require(by_column, labels)
    blanks = [MISSING | {*map(label, shared + as_list(by_column.get(name)))} for name in labels]

    columns: Any = enumerate(grid.T)
    marks: set[str] = set()
    if text:  # a workbook's true numbers do not show which decimal mark its owner types
        text.check_row_widths(body[0][0], needed, len(labels))
        sample = [Column(*column) for column in zip(labels, grid.T, blanks)]
        marks = {decimal} if decimal else {mark for x in sample for mark in x.mark_examples()}
        columns = text.columns(body[0][0], sample, marks)
    found, has_na = {}, []
    for j, cells in columns:
        numbers = [float(word) for word in blanks[j] if re.fullmatch(r"-?\d*\.?\d+", word)]
        if cells.dtype.kind in "iuf":
            found[j] = cells.mask(cells.isin(numbers)) if numbers else cells
        elif (column := Column(labels[j], np.asarray(cells, object), blanks[j])).is_numeric:
            found[j] = column.as_numbers(decimal or column.decimal_mark(marks, sep), numbers)
        else:
            found[j] = column.as_text(not_missing)
            if "NA" in set(column.cells[column.missing]) - set(not_missing):
                has_na.append(labels[j])
    kept = [j for j in sorted(found) if any(names[j : j + 1]) or pd.notna(found[j]).any()]
    table = pd.DataFrame({labels[j]: found[j] for j in kept}, copy=False)
    how = f"Names: from line {lines[top][0]}." if named else "Names: none in the file."
    if text:
        guessed = not encoding and "utf" not in str(text.encoding).lower()
        how += f" Encoding: {text.encoding}{GUESSED if guessed else ''}."
    table.attrs = {"how_read": how, "has_na": has_na, "na_values": shared or by_column or []}
    return table


def _is_workbook(path: Path) -> bool:
    """True for a workbook, False for text. Raise for any other format, or a file too large."""
    if not path.is_file():
        raise ValueError(f"There is no file {path} in {Path.cwd()}. Upload it, or check its name.")
    with path.open("rb") as file:
        begins = file.read(4)
    size, suffix = path.stat().st_size, path.suffix.lower()
    if suffix in OTHER_FORMATS or begins == b"\xd0\xcf\x11\xe0":
        cause = "has a password" if suffix == ".xlsx" else "is in a format that cannot be read"
        raise ValueError(f"{path.name} {cause}. Open it, and save it as CSV or as a plain .xlsx.")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
    if size > LIMIT:
        raise ValueError(f"{path.name} holds {size / 1e6:,.0f} MB, and the limit is 250 MB.")
    return begins == b"PK\x03\x04" or suffix in (".xlsx", ".xlsm")


def _grid(names: list[Any], lines: list[Line]) -> tuple[list[str], int, Any]:
    """A distinct name for each column, how many cells a row must have, and the rows as an array."""
    labels: list[str] = []
    width = mode(len(row) for _, row in reversed(lines))
    needed = max(j + 1 for j, cell in enumerate(names) if cell != "") if names else width
    width = max(needed, min(len(names), width))
    for j, name in enumerate((names + [""] * width)[:width], 1):
        name = " ".join(label(name).split()) or f"column {j}"
        labels.append(f"{name} ({j})" if name in labels else name)
    return labels, needed, np.array([(row + [""] * width)[:width] for _, row in lines], object)
