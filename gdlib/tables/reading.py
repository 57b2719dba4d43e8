"""`read_table`: a file as people save it, read right or refused with the reason."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gdlib.tables.cells import Line, refuse_large, text_lines, workbook_lines
from gdlib.tables.header import find_header
from gdlib.tables.numbers import Column


def read_table(
    file: str | Path,
    *,
    na_values: Any = (),
    sep: str | None = None,
    decimal: str | None = None,
    header: Any = "auto",
    skip_lines: Collection[int] = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, TXT or XLSX file of up to 250 MB.

    The layout is worked out from the file. Where it is ambiguous, the error names the argument
    that settles it. A stray word in a column of numbers is kept as it is, for `prepare` to name.

    :param na_values: further values that mean "missing", such as ``[-999, "?"]``.
    :param sep: the character between cells; a space stands for any run of spaces.
    :param decimal: ``"."`` or ``","``. The other one then separates thousands.
    :param header: True if the first line names the columns, False if no line does.
    :param skip_lines: lines to leave out, numbered from 1 as an editor shows them.
    :param encoding: as in ``"gbk"``; UTF-8, UTF-16, GBK and Western text are recognised.
    :param sheet: a sheet's name, if a workbook has several.
    """
    path = Path(file).expanduser()
    if not path.is_file():
        raise ValueError(
            f"There is no file {str(file)!r} in {Path.cwd()}. Upload it, or check its name."
        )
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise ValueError(f"{path.suffix} files cannot be read. Save {path.name} as .xlsx or CSV.")
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if isinstance(skip_lines, int | str):
        raise ValueError(f"skip_lines must be a list of line numbers, such as [{skip_lines}].")
    if isinstance(na_values, Mapping):
        raise ValueError("na_values must be a list, such as [-999]. It applies to every column.")
    blanks = [] if na_values is None else [na_values] if np.isscalar(na_values) else list(na_values)
    refuse_large(path.stat().st_size, path.name)

    if path.suffix.lower() in (".xlsx", ".xlsm"):
        lines, sep = workbook_lines(path, sheet), None
    else:
        lines, sep = text_lines(path, sep, encoding, decimal)
    lines = [line for line in lines if line[0] not in skip_lines] if skip_lines else lines
    if len(lines) < 2:
        raise ValueError(f"{path.name} is empty, or has only one line. A table needs rows of data.")
    names, first = _header(lines, header, blanks)
    cells = _grid(lines[first:], names)
    del lines

    labels = _distinct(names or [], cells.shape[1])
    kept = [j for j in range(cells.shape[1]) if any((names or [])[j : j + 1]) or cells[:, j].any()]
    columns = [Column.of(labels[j], cells[:, j], blanks) for j in kept]
    if len(columns) == 1 and sep == "\t" and "," in labels[0] and decimal is None:
        raise ValueError(
            f"Each line is one cell, as in {labels[0]!r}. Remove the quotes round the lines or, if "
            "there is really one column, pass decimal= to say how its numbers are written."
        )
    # A workbook's true numbers do not show how its owner types them.
    marks = set().union(*(column.marks_shown() for column in columns if sep))
    table = {}
    for column in columns:
        if column.numeric:
            table[column.name] = column.as_numbers(
                decimal or column.decimal_mark(marks, sep), blanks
            )
        else:
            table[column.name] = column.as_text()
    return pd.DataFrame(table)


def _header(lines: list[Line], header: Any, blanks: list[Any]) -> tuple[list[str] | None, int]:
    if header == "auto":
        return find_header(lines, blanks)
    if header is None or header is False:
        return None, 0
    if header in (True, 0):  # 0 is how pandas says it
        return lines[0][1], 1
    raise ValueError("header must be True or False. To leave out a title, pass skip_lines=[1].")


def _grid(lines: list[Line], names: list[str] | None) -> Any:
    """The data as a rectangle. A row of another width may have slipped sideways, so it is refused."""
    if not lines:
        raise ValueError("The file has a header, but no rows of data.")
    model = names or lines[0][1]
    width = len(model)
    needed = max(j + 1 for j, cell in enumerate(model) if cell) if names else width
    for number, row in lines:
        if len(row) != width:
            if any(row[width:]) or 1 < len(row) < needed:
                raise ValueError(
                    f"Line {number} has {len(row)} cells, but the table has {width} columns. Mend it "
                    f"(a comma inside a cell needs quotes), or pass skip_lines=[{number}], or another sep=."
                )
            row[:] = (row + [""] * width)[:width]
    return np.array([row for _, row in lines], dtype=object)


def _distinct(names: list[str], width: int) -> list[str]:
    labels: list[str] = []
    for j in range(width):
        label = name = " ".join("".join(names[j : j + 1]).split()) or f"column {j + 1}"
        while label in labels:
            label = f"{name} ({j + 1})" if label == name else label + "'"
        labels.append(label)
    return labels
