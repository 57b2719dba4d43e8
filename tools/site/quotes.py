"""A slide quotes its lesson, so that each sentence is written once and the two cannot disagree."""

import re
from typing import Any

from tools.site.lesson import LessonError

ONWARDS = "[…]"


class Prose:
    """The Markdown of a lesson's cells and of their outputs."""

    def __init__(self, cells: list[Any]) -> None:
        self.texts = {cell.id: markdown_of(cell) for cell in cells}

    def find(self, quote: str) -> tuple[str, int, int]:
        """The cell that a quote is from, and where in its text the quote begins and ends.

        A quote is some exact words. Or it is "first words[…]last words", or "first words[…]",
        which runs to the end of the paragraph.
        """
        first, onwards, last = quote.partition(ONWARDS)
        places = [
            (cell, found.start())
            for cell, text in self.texts.items()
            for found in re.finditer(re.escape(first), text)
        ]
        if len(places) != 1:
            raise LessonError(
                f"A slide quotes {first!r}, which the lesson has {len(places)} times."
            )
        ((cell, start),) = places
        text, end = self.texts[cell] + "\n\n", start + len(first)
        if onwards:
            end = text.find(last or "\n\n", end)
            if end < 0:
                raise LessonError(
                    f"A slide quotes up to {last!r}, which does not follow {first!r}."
                )
        return cell, start, end + len(last)

    def passage(self, quotes: list[str]) -> str:
        """The quoted Markdown, with a paragraph for each quote."""
        if isinstance(quotes, str):
            raise LessonError(f"`show` must be a list of quotes: write [{quotes!r}].")
        found = map(self.find, quotes)
        return "\n\n".join(self.texts[cell][start:end] for cell, start, end in found)


def markdown_of(cell: Any) -> str:
    if cell.cell_type == "markdown":
        return cell.source
    shown = (out.get("data", {}).get("text/markdown") for out in cell.get("outputs", []))
    return "\n\n".join(filter(None, shown))
