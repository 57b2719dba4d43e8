"""Exercises of the kind "predict, or find the error"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from gdlib.exercises.base import Exercise, Verdict
from gdlib.exercises.card import option, with_code


class Option(NamedTuple):
    """One answer to a choice, and the reply to a learner who picks it."""

    text: str
    reply: str


def _letter(answer: Any) -> str:
    """The b of "B", "(b)" or "b. Down."."""
    return re.sub(r"(?s)^(\w)[.)] .*", r"\1", str(answer).strip(" ().").lower())


def not_a_letter(answer: Any, options: int) -> str:
    """What to tell a learner whose answer names none of so many options, or else ""."""
    letters = list(ascii_lowercase[:options])
    if _letter(answer) in letters:
        return ""
    return f"Answer with one letter in quotes: {', '.join(letters)}."


class Choose(Exercise):
    """A choice among `options`, which are lettered a, b, c … `answer` is the right letter.

    It needs no answer cell: a click on an option opens that option's reply.
    """

    kind = "choose"
    _lead = "Click your answer."

    def __init__(
        self,
        name: str,
        question: str,
        options: Sequence[Option],
        answer: str,
        hints: Sequence[str] = (),
        points: float = 1,
    ) -> None:
        by_text = dict(options)
        if len(by_text) < len(options):
            raise ValueError(f"Two options of {name!r} have the same text.")
        self.replies = dict(zip(ascii_lowercase, by_text.values()))
        if answer not in self.replies:
            letters = ", ".join(self.replies)
            raise ValueError(f"The answer to {name!r} must be one of {letters}, not {answer!r}.")
        self.options = dict(zip(ascii_lowercase, by_text))
        super().__init__(name, question, answer, hints, self.replies[answer], points)

    def judge(self, answer: Any) -> Verdict:
        if fault := not_a_letter(answer, len(self.options)):
            return Verdict(False, fault)
        return Verdict(_letter(answer) == self.reference, self.replies[_letter(answer)])

    def _options(self) -> list[str]:
        return [
            option(f"**{letter}.** {text}", self.replies[letter], letter == self.reference)
            for letter, text in self.options.items()
        ]

    def _folded_solution(self) -> str:
        return f"The answer is **{self.reference}**. {with_code(self.why)}"
