"""The stand-in that takes a student's answers in homework, in place of an exercise."""

from __future__ import annotations

import inspect
import io
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any

import numpy as np
from IPython import get_ipython

from gdlib.exercises import Write, source
from gdlib.exercises.base import NO_ATTEMPT, Exercise, Markdown, Verdict
from gdlib.exercises.choose import not_a_letter
from gdlib.labs.finding import in_the_course

CHOICE, FORMULA = "choice of ", "formula for: "  # the number of options follows, or the question
NO_SOLUTION = "This is homework, so no solution is shown."
UNREADABLE = (
    "I cannot read that. Give one number, or one formula in the question's letters, with no words. "
    "A formula goes in quotes. To have Python work out a number, leave them out."
)


class Noted(Verdict):
    """The verdict on an answer that is not judged until it is handed in."""

    @property
    def status(self) -> str:
        return "Noted"

    @property
    def colour(self) -> str:
        return "#0072B2"


class Unshown(Verdict):
    def _ipython_display_(self) -> None:
        pass


class Problem(Exercise):
    """What `gd.exercise` finds in homework, in place of the exercise with its solution.

    A student's own check judges only a "checked" problem. In nbgrader, `marker` judges them all.
    """

    kind = "homework"

    def __init__(self, name: str, takes: str) -> None:
        super().__init__(name, NO_SOLUTION, None, [], "", 0)
        self.takes = takes
        self.marker: Exercise | None = None
        self.passed_at_check: Verdict | None = None
        self._variable_at_check: Any = None

    def check(self, answer: Any = ...) -> Verdict:
        earlier = self.answer, self.verdict
        verdict = super().check(answer)
        if not verdict.attempted:  # an untouched cell does not take back an answer given above it
            self.answer, self.verdict = earlier
        elif shell := get_ipython():
            self._variable_at_check = shell.user_ns.get(self.name)
        return verdict

    def answers(self, variable: Any) -> list[Any]:
        """The last answer checked, and the variable with the problem's name. The later comes first."""
        if variable is self.answer:
            return [variable]
        if self.is_new(variable) and self._has_the_form_of_an_answer(variable):
            return [variable, self.answer]
        return [self.answer, variable]  # the variable is older, or may be scratch work

    def _has_the_form_of_an_answer(self, variable: Any) -> bool:
        if not isinstance(self.marker, Write):
            return isinstance(variable, str)
        try:
            inspect.signature(variable).bind(*self.marker.parameters)
        except (TypeError, ValueError):
            return False
        return True

    def is_new(self, variable: Any) -> bool:
        return variable is not self._variable_at_check

    def judge(self, answer: Any) -> Verdict:
        if source.is_empty(answer):
            return NO_ATTEMPT
        if self.marker:  # the test below will give the verdict
            if answer is not self.answer:
                self.passed_at_check = None
            # By then, a later cell may have replaced one of the function's helpers.
            if callable(answer) and not self.passed_at_check:
                with suppress(Exception), quiet():
                    self.passed_at_check = self.marker.judge(answer) or None
            return Unshown(False, "")
        if self.takes == "checked":
            return in_the_course()[self.name].judge(answer)
        if fault := _fault_of_form(answer, self.takes):
            return Verdict(False, fault)
        return Noted(False, "This one is marked after you hand in.")

    def hint(self) -> Markdown:
        return Markdown("Any hints are folded under the question.")

    def solution(self) -> Markdown:
        return Markdown(NO_SOLUTION)

    def _folded_solution(self) -> str:
        return NO_SOLUTION

    def _repr_markdown_(self) -> str:
        return NO_SOLUTION


def _fault_of_form(answer: Any, takes: str) -> str:
    """Why the marker could not read this answer, where a hand-out can tell. Or else ""."""
    if takes.startswith(CHOICE):
        return not_a_letter(answer, int(takes.removeprefix(CHOICE)))
    if not takes.startswith(FORMULA):
        return ""
    if not isinstance(answer, str):
        return UNREADABLE if callable(answer) or np.asarray(answer, dtype=object).ndim else ""
    from gdlib.exercises.formulas import is_readable  # sympy is slow to load

    return "" if is_readable(answer, takes.removeprefix(FORMULA)) else UNREADABLE


@contextmanager
def quiet() -> Iterator[None]:
    """What an answer prints is not feedback, and nbgrader takes a warning for a failure."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield
