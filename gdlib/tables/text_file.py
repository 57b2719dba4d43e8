"""A text file: its encoding and separator, its first lines, and its columns as pandas reads them."""

import contextlib
import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import chardet
import numpy as np
import pandas as pd

from gdlib.tables.header import HEAD, Line, skip_setting
from gdlib.tables.numbers import BARE, MISSING, Column, is_number

# If it may choose among all encodings, chardet often picks a rare one for a short header.
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs"]
ENCODINGS += ["cp874", "cp932", "cp949", *(f"cp{page}" for page in range(1250, 1257))]
# chardet judges by letters, so it would take a lone £ or ² for a Thai or a Polish one.
WESTERN_SIGNS = re.compile("([ -~\r\n]*+[£€¥°²³µ±½–’](?![^ -~\r\n]))+[ -~\r\n]*".encode("cp1252"))
END = "\x03"  # follows the last line, so it falls inside a quotation that is never closed


class TextFile:
    """The file as UTF-8. Lines to skip are emptied, so that the others keep their numbers."""

    def __init__(self, path: Path, skip: list[int], sep: Any, encoding: Any, decimal: Any) -> None:
        with path.open(encoding="latin-1", newline="") as raw:  # ASCII lines tell chardet nothing
            sample = "".join(islice((x for x in raw if not x.isascii() or "\0" in x), 2000))
        words = re.sub("[ ,;\t]+", ",", sample).encode("latin-1")  # spaces suggest Korean
        among = ["cp1252"] if WESTERN_SIGNS.fullmatch(words) else ENCODINGS
        self.encoding = encoding or chardet.detect(words, include_encodings=among)["encoding"]
        try:
            with path.open(encoding=self.encoding or "utf-8") as text:
                data = b"".join(part.encode() for part in iter(lambda: text.read(2**20), ""))
        except (UnicodeError, LookupError):
            data = b"\0"
        if b"\0" in data:
            remedy = 'Save it as CSV UTF-8, or give read_table its encoding, as in encoding="gbk".'
            tried = self.encoding or "any usual encoding"
            raise ValueError(f"{path.name} is not plain text in {tried}. {remedy}")
        lines = data.removeprefix("\ufeff".encode()).split(b"\n", max(skip, default=0))
        data = b"\n".join(b"" if n in skip else line for n, line in enumerate(lines, 1))
        self.skip, self.sep = skip, sep or _separator(data, decimal)
        empty_row = rf'\n(?:[{re.escape(self.sep)} \t]|"")+(?=\n|\Z)'
        self.data = re.sub(empty_row.encode(), b"\n", data)
        self.head = list(islice(_split(self.data, self.sep, skip), HEAD))

    def check_row_widths(self, start: int, needed: int, width: int) -> None:
        """Raise if a row has too many or too few cells. pandas would misplace them silently."""
        # For most files it is enough, and faster, to count the separators outside quotes.
        sep = self.sep.encode()
        outline = self.data.translate(None, bytes(set(range(256)) - set(sep + b'"\n')))
        shapes = [line.split(b'"') for line in set(islice(io.BytesIO(outline), start - 1, None))]
        regular = (len(x) % 2 and b"".join(x[::2]).count(sep) in (0, width - 1) for x in shapes)
        if sep != b" " and all(regular):
            return
        rows = (line for line in _split(self.data, self.sep, self.skip) if line[0] >= start)
        if odd := {n: len(row) for n, row in rows if 1 < len(row) < needed or any(row[width:])}:
            remedy = skip_setting(self.skip, *odd) if len(odd) <= 12 else "another sep="
            raise ValueError(
                f"Line {min(odd)} has {odd[min(odd)]} cells, not {width} (such lines: {len(odd):,}). "
                f"Mend it (a cell with {self.sep!r} in it needs quotes), or give read_table {remedy}."
            )

    def columns(self, start: int, sample: list[Column], marks: set[str]) -> Iterator[Any]:
        """Each column's position and cells: numbers if pandas reads them correctly, else text."""
        body = io.BytesIO(self.data)
        offset = sum(map(len, islice(body, start - 1)))
        layout = {"sep": r"\s+" if self.sep == " " else self.sep, "names": range(len(sample))}
        layout |= {"index_col": False, "skipinitialspace": True, "keep_default_na": False}

        def read(chosen: list[int], **options: Any) -> Any:
            if not chosen:
                return ()
            body.seek(offset)
            with warnings.catch_warnings(action="ignore"):  # pandas warns of a word among numbers
                return pd.read_csv(body, usecols=chosen, **layout, **options).items()

        numeric = [j for j, column in enumerate(sample) if column.is_numeric]
        bare = [j for j in numeric if (sample[j].matches(BARE) | sample[j].missing).all()]
        whole = [j for j in bare if not re.search("[.,]", "".join(sample[j].shapes))]
        for j, begins in read(whole, dtype="S2"):
            if ((two := begins.to_numpy("S2")) >= b"00").any(where=two <= b"09"):
                bare.remove(j)  # pandas would drop a code's leading zero
        # If the decimal mark is unknown, END makes pandas leave all fractions as text.
        mark = min(marks) if len(marks) == 1 else END
        if self.sep == "," and not marks:
            mark = "."
        formatted = [j for j in numeric if j not in bare]  # such as $1,200
        first = [j for j in range(len(sample)) if j not in formatted]
        text = {j: object for j in first if j not in bare}
        yield from read(first, dtype=text, na_values=dict.fromkeys(bare, MISSING), decimal=mark)
        for batch in np.array_split(formatted, 4):  # as text, numbers take seven times the memory
            yield from read(batch.tolist(), dtype=object)


def _split(data: bytes, sep: str, skip: list[int]) -> Iterator[Line]:
    """The rows that are not empty. A quoted cell may span lines, unless they look like rows."""
    source = chain(map(bytes.decode, io.BytesIO(data)), [END])
    lines = (line.replace("\t", " ").strip() + "\n" for line in source) if sep == " " else source
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    began = 1
    try:
        for row in reader:
            if reader.line_num > began:
                for cell in (cell for cell in row if "\n" in cell):
                    if END in cell or cell.count(sep) == cell.count("\n") * (len(row) - 1):
                        raise csv.Error
            if any(row) and row != [END]:
                yield began, row
            began = reader.line_num + 1
    except csv.Error:
        remedy = f"Mend it, or give read_table {skip_setting(skip, began)}."
        raise ValueError(f"A lone quote on line {began} swallows rows. {remedy}") from None


def _separator(data: bytes, decimal: str | None) -> str:
    """The separator that splits the most lines into equally many cells, and splits no number."""
    lines = (line.decode().strip().strip('"') for line in islice(io.BytesIO(data), HEAD))
    first, *rest = [line for line in lines if line not in MISSING] or [""]
    one_cell = "," not in first or (decimal == "," and is_number(first))
    if one_cell and all(map(is_number, rest)) and "," in "".join(rest):
        if decimal is None and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in rest):
            remedy = 'Give read_table decimal="," or "." for one, or sep="," for two.'
            raise ValueError(f"{max(rest, key=len)} could be one number or two. {remedy}")
        return "\t"  # any that is not in the file

    def score(sep: str) -> float:
        rows: list[list[str]] = []
        with contextlib.suppress(ValueError):
            rows.extend(row for _, row in islice(_split(data, sep, []), 100))
        widths = Counter(len(x) for x in rows if len(x) > 1)
        cells = [cell.strip() for row in rows for cell in row]
        if not widths or 3 * widths.total() < len(rows):
            return 0
        share = sum(len(x) + 1 for x in cells if is_number(x)) / sum(len(x) + 1 for x in cells)
        bonus = 0.5
        if sep == " ":  # spaces also occur inside cells
            bonus = 0.3 if share else 0.01
        if sep == "," and widths[len(rows[0])] == len(rows) and not re.search(r", |\d,\d", first):
            bonus += 1  # commas that cut a header and every row alike are not decimal marks
        return max(widths.values()) / len(rows) * (share + bonus)

    return max("\t;|, ", key=score)  # on a tie, the first
