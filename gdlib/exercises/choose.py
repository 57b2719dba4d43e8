"""Exercises of the kind "predict, or find the error"."""

from collections.abc import Sequence
from typing import Any

from gdlib.exercises.base import Exercise, Verdict


class Choose(Exercise):
    """A choice. `options` maps each option to what is said to one who picks it."""

    kind = "choose"

    def __init__(
        self, name: str, question: str, options: dict[str, str], answer: str, hints: Sequence[str]
    ) -> None:
        self.replies = dict(zip("abcdef", options.values()))
        listed = "".join(f"\n- **{letter}.** {text}" for letter, text in zip(self.replies, options))
        super().__init__(name, f"{question}\n{listed}", answer, hints, self.replies[answer])

    def judge(self, answer: Any) -> Verdict:
        letter = str(answer).strip(" ().").lower()
        if letter not in self.replies:
            return Verdict(False, f"Answer with one letter in quotes: {', '.join(self.replies)}.")
        return Verdict(letter == self.reference, self.replies[letter])
