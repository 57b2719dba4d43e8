"""One sheet of an .xlsx workbook, with its numbers kept as numbers."""

import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl

from gdlib.tables.header import Line


def sheet_lines(path: Path, sheet: str | None, skip: list[int]) -> list[Line]:
    """The rows that are not empty, of the named sheet or else of the only visible one."""
    try:
        with warnings.catch_warnings(action="ignore"):  # openpyxl warns of styles, unused here
            sheets = {(name, shown): rows for name, shown, rows in _sheets(path) if len(rows) > 1}
    except Exception as error:  # openpyxl lets each parser's own kind of error through
        cause = "is damaged" if path.read_bytes()[:2] == b"PK" else "is no workbook (is it CSV?)"
        raise ValueError(f"{path.name} {cause}. Save or upload it again.") from error
    found = [(name, shown) for name, shown in sheets if name == sheet or (sheet is None and shown)]
    if len(found) != 1 and sheets:
        names = ", ".join(f"{name!r}{'' if shown else ' (hidden)'}" for name, shown in sheets)
        longest = max(found or sheets, key=lambda key: len(sheets[key]))[0]
        raise ValueError(f"There is data in {names}. Give read_table one, as in sheet={longest!r}.")
    lines = [line for line in sheets[found[0]] if line[0] not in skip] if found else []
    if unsaved := next((n for n, row in lines if None in row), None):
        remedy = "Open the workbook in a spreadsheet program, recalculate, and save it."
        raise ValueError(f"Row {unsaved} has a formula with no saved value. {remedy}")
    width = max((len(row) for _, row in lines), default=0)
    return [(n, row + [""] * (width - len(row))) for n, row in lines]


def _sheets(path: Path) -> Iterator[tuple[str, bool, list[Line]]]:
    """Each sheet's name, whether it is visible, and its rows. An unsaved result is None."""
    with path.open("rb") as file, zipfile.ZipFile(path) as archive:
        # Programs that cannot calculate save each result as 0, and ask Excel to work it out.
        uncalculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        written, saved = (openpyxl.load_workbook(file, True, data_only=x) for x in (False, True))
        for page, results in zip(written.worksheets, saved.worksheets):
            page.reset_dimensions()  # some programs save the wrong size
            results.reset_dimensions()
            rows = [[_value(cell) for cell in row] for row in page.rows]
            saved_rows = results.rows if any(None in row for row in rows) else ()  # for formulas
            for row, cells in zip(rows, saved_rows):
                for j, cell in enumerate(cells):
                    unsaved = cell.data_type == "n" and cell.value is None
                    if row[j] is None and not (unsaved or (uncalculated and cell.value == 0)):
                        row[j] = _value(cell)
            lines = [(n, row) for n, row in enumerate(rows, 1) if any(str(x).strip() for x in row)]
            yield page.title, page.sheet_state == "visible", lines


def _value(cell: Any) -> Any:
    if cell.value is None or cell.data_type in ("e", "f"):  # an error such as #DIV/0!; a formula
        return None if cell.data_type == "f" else ""
    return cell.value if cell.data_type == "n" else str(cell.value).replace(" 00:00:00", "")
