"""Exercises of the kind "predict, or find the error"."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Any, NamedTuple

from gdlib.exercises.base import Exercise, Verdict
from gdlib.exercises.card import option, with_code


class Option(NamedTuple):
    """One answer to a choice, and the reply to a learner who picks it."""

    text: str
    reply: str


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
        letter = str(answer).strip(" ().").lower()
        if letter not in self.replies:
            return Verdict(False, f"Answer with one letter in quotes: {', '.join(self.replies)}.")
        return Verdict(letter == self.reference, self.replies[letter])

    def _options(self) -> list[str]:
        return [
            option(f"**{letter}.** {text}", self.replies[letter], letter == self.reference)
            for letter, text in self.options.items()
        ]

    def _folded_solution(self) -> str:
        return f"The answer is **{self.reference}**. {with_code(self.why)}"
