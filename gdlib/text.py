"""Keeping other people's text as text."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass


def plain(text: object) -> str:
    """`text` escaped so that HTML, Markdown and MathJax all show it as it was typed."""
    escaped = re.sub(r"[&<>\"'\\`*_\[\]|~$\n]", lambda found: f"&#{ord(found[0])};", str(text))
    # MathJax reads the finished page, but never pairs delimiters across elements.
    return re.sub(r"&#(36|92);", r"<span>\g<0></span>", escaped)


def label(cell: object) -> str:
    """A table's cell as a name. 2, 2.0 and "2" are the same name, however é is stored."""
    if isinstance(cell, float):
        return str(cell).removesuffix(".0")
    return unicodedata.normalize("NFC", str(cell))


def listed(names: Sequence[object], most: int = 12, show: Callable[[object], str] = repr) -> str:
    """Names for a sentence: 'a', 'b' and 'c'."""
    shown = [show(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most} more")
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} and {shown[-1]}"


@dataclass(repr=False)
class Report:
    """A titled table of plain text. The first row is its heading."""

    title: str
    rows: list[list[str]]

    def __repr__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in self.rows)
        return "\n".join([self.title, *lines])

    def _repr_html_(self) -> str:
        body = ""
        for number, row in enumerate(self.rows):
            tag = "td" if number else "th"
            body += "<tr>" + "".join(f"<{tag}>{plain(cell)}</{tag}>" for cell in row) + "</tr>"
        title = "<br>".join(map(plain, self.title.split("\n")))
        return f"<p>{title}</p><table>{body}</table>"
