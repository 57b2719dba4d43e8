"""What every kind of exercise shares: the question, the hints and the verdict."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from gdlib.text import plain


class Markdown(str):
    """Text that a notebook shows formatted."""

    def _repr_markdown_(self) -> str:
        return str(self)


class Mistake(NamedTuple):
    """A wrong answer (a formula or a function), and the reply to a learner who gives it."""

    answer: Any
    reply: str


@dataclass(frozen=True, repr=False)
class Verdict:
    """The outcome of a check. In `message`, backticks mark code."""

    passed: bool
    message: str
    attempted: bool = True

    @property
    def status(self) -> str:
        if self.passed:
            return "Passed"
        return "Not yet" if self.attempted else "Not attempted"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{self.status}. {self.message}" if self.attempted else self.message

    def _repr_html_(self) -> str:
        colour = {"Passed": "#009E73", "Not yet": "#E69F00", "Not attempted": "#999999"}[
            self.status
        ]
        parts = enumerate(map(plain, self.message.split("`")))
        text = "".join(f"<code>{part}</code>" if k % 2 else part for k, part in parts)
        lead = f"<b>{self.status}.</b> " if self.attempted else ""
        look = f"border-left:4px solid {colour};padding:4px 12px;white-space:pre-wrap"
        return f'<div style="{look}">{lead}{text}</div>'


class Exercise(ABC):
    """A question, a way to judge answers, hints, and the reasoning behind the solution."""

    kind: ClassVar[str]

    def __init__(
        self, name: str, question: str, reference: Any, hints: Sequence[str], why: str
    ) -> None:
        self.name, self.question, self.reference = name, question, reference
        self.hints, self.why = hints, why
        self.answer: Any = None
        self.verdict = self._not_attempted()
        self._hints_given = 0

    def check(self, answer: Any) -> Verdict:
        """Judge an answer. An attempt is kept in ``answer``, for the figures that run it."""
        verdict = None if answer is ... or answer is None else self.judge(answer)
        self.answer = None if verdict is None else answer
        self.verdict = self._not_attempted() if verdict is None else verdict
        return self.verdict

    def hint(self) -> Markdown:
        """The next hint."""
        if self._hints_given == len(self.hints):
            every = "".join(f"{k}. {hint}\n" for k, hint in enumerate(self.hints, start=1))
            return Markdown(f"{every}\nThat is all. For the answer, run `{self._call}.solution()`.")
        self._hints_given += 1
        hint = self.hints[self._hints_given - 1]
        return Markdown(f"**Hint {self._hints_given} of {len(self.hints)}.** {hint}")

    def solution(self) -> Markdown:
        """The answer that the checker itself uses, with its reasoning."""
        return Markdown(f"**Solution.** {self.why}\n\n```python\n{self.cell(solved=True)}\n```")

    def cell(self, solved: bool = False) -> str:
        """The notebook cell in which this exercise is answered."""
        answer = f'"{self.reference}"' if solved else "..."
        return f"{self._call}.check({answer})"

    @abstractmethod
    def judge(self, answer: Any) -> Verdict | None:
        """The verdict, or None if the answer is no attempt."""

    @property
    def _call(self) -> str:
        return f'gd.exercise("{self.name}")'

    def _not_attempted(self) -> Verdict:
        advice = f"Put your answer in place of `...`. For a nudge, run `{self._call}.hint()`."
        return Verdict(False, f"Not attempted yet. {advice}", attempted=False)

    def __repr__(self) -> str:
        return f"<Exercise {self.name}: {self.kind}>"

    def _repr_markdown_(self) -> str:
        return f"**Exercise: {self.kind}.** {self.question}"
