"""Exercises of the kind "answer in words", which a person marks from a guide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gdlib.exercises.base import Exercise, Markdown, Verdict

BLANK = (
    "**Your answer:** *double-click here, write it in place of these words, and press Shift+Enter.*"
)


class Explain(Exercise):
    """A question that is answered in a Markdown cell. `answer` is a good answer, in Markdown.

    `guide` lists the things that an answer should say. Each is worth one point.
    """

    kind = "answer in words"
    _lead = "In your own words."
    _last_fold = "Marking guide (write your answer first)"

    def __init__(
        self, name: str, question: str, answer: str, guide: Sequence[str], hints: Sequence[str] = ()
    ) -> None:
        if isinstance(guide, str) or not guide:
            raise ValueError(f"The guide to {name!r} must be a list, with one text for each point.")
        super().__init__(name, question, answer, hints, "", len(guide))
        self.guide = guide

    def judge(self, answer: Any) -> Verdict:
        return Verdict(
            False, "The checker cannot read words. Compare yours with the marking guide."
        )

    def cell(self, solved: bool = False) -> str:
        return self.reference if solved else BLANK

    def solution(self) -> Markdown:
        return Markdown(self._folded_solution())

    def _folded_solution(self) -> str:
        guide = "\n".join(f"{k}. {point}" for k, point in enumerate(self.guide, start=1))
        lead = "Give one point for each of these, in any words."
        return f"{lead}\n\n{guide}\n\n**A full answer.** {self.reference}"
