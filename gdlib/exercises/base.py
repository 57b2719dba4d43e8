"""What every kind of exercise shares: the question, the hints and the verdict."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from gdlib.exercises.card import card, hint_folds, with_code

# Every exercise that has been made, oldest first. `gd.exercise` finds a notebook's own here.
DECLARED: list[Exercise] = []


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
    attempted: ClassVar[bool] = True

    @property
    def status(self) -> str:
        if self.passed:
            return "Passed"
        return "Not yet" if self.attempted else "Not attempted"

    @property
    def colour(self) -> str:
        return "#009E73" if self.passed else "#E69F00"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{self.status}. {self.message}"

    def _repr_html_(self) -> str:
        look = f"border-left:4px solid {self.colour};padding:4px 12px;white-space:pre-wrap"
        return f'<div style="{look}"><b>{self.status}.</b> {with_code(self.message)}</div>'


class NoAttempt(Verdict):
    """The verdict on an untouched cell. A notebook shows nothing for it."""

    attempted = False

    def _ipython_display_(self) -> None:
        pass


NO_ATTEMPT = NoAttempt(False, "Put your answer in place of `...`.")


class Exercise(ABC):
    """A question, a way to judge answers, hints, and the reasoning behind the solution.

    `points` is what it is worth when it is set as homework.
    """

    kind: ClassVar[str]
    _lead = "Your turn."
    _last_fold = "Solution"

    def __init__(
        self,
        name: str,
        question: str,
        reference: Any,
        hints: Sequence[str],
        why: str,
        points: float,
    ) -> None:
        if not name.isidentifier():
            raise ValueError(f"An exercise needs a name such as mean_miss, not {name!r}.")
        if not (isinstance(points, int | float) and 0 <= points < math.inf):
            raise ValueError(f"The points for {name!r} must be a number from 0 up, not {points!r}.")
        self.name, self.question, self.reference, self.points = name, question, reference, points
        self.hints, self.why = [hints] if isinstance(hints, str) else hints, why
        self.answer: Any = None
        self.verdict: Verdict = NO_ATTEMPT
        self._hints_given = 0
        # Running a declaring cell again leaves the old verdict on the page, so it is kept here too.
        for earlier in DECLARED:
            if (earlier.name, earlier.question) == (name, question):
                self.verdict, self.answer = earlier.verdict, earlier.answer
        DECLARED.append(self)

    def check(self, answer: Any = ...) -> Verdict:
        """Judge an answer. An attempt is kept in ``answer``, for the figures that run it."""
        blank = answer is ... or answer is None
        blank = blank or (isinstance(answer, str) and not answer.strip(" .…"))
        self.verdict = NO_ATTEMPT if blank else self.judge(answer)
        self.answer = answer if self.verdict.attempted else None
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
        """The code that answers this exercise: blank, or with the solution filled in."""
        answer = self.reference if solved else "..."
        return f'{self._call}.check("{answer}")'

    @abstractmethod
    def judge(self, answer: Any) -> Verdict:
        """The verdict on an answer."""

    @abstractmethod
    def _folded_solution(self) -> str:
        """The solution as the card shows it, in Markdown."""

    def _options(self) -> list[str]:
        return []

    @property
    def _call(self) -> str:
        return f'gd.exercise("{self.name}")'

    def __repr__(self) -> str:
        return f"<Exercise {self.name}: {self.kind}>"

    def _repr_markdown_(self) -> str:
        question = f"**{self._lead}** {self.question}"
        folds = hint_folds(self.hints) | {self._last_fold: self._folded_solution()}
        return card(question, self._options(), folds)
