"""What runs inside a homework notebook: in a student's hands, and again under nbgrader."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from typing import Any

from gdlib.exercises import Write, source
from gdlib.exercises.base import DECLARED, NO_ATTEMPT, Exercise, Markdown, Verdict
from gdlib.exercises.outside import rebound
from gdlib.homework.private import run_privately
from gdlib.labs.finding import in_the_course

NO_SOLUTION = "This is homework, so no solution is shown."


class Noted(Verdict):
    """The verdict on an answer that is not judged until it is handed in."""

    @property
    def status(self) -> str:
        return "Noted"


class Problem(Exercise):
    """What `gd.exercise` finds in homework, in place of the exercise with its solution.

    `checker` judges a student's own checks, if they are allowed. `marker` decides the points.
    """

    kind = "homework"

    def __init__(self, name: str, checker: Exercise | None = None, is_choice: bool = False) -> None:
        super().__init__(name, NO_SOLUTION, None, [], "", 0)
        self.checker, self.is_choice = checker, is_choice
        self.marker: Exercise | None = None
        self.has_failed = False

    def judge(self, answer: Any) -> Verdict:
        if self.checker:
            return self.checker.judge(answer)
        if source.is_empty(answer):
            return NO_ATTEMPT
        if self.is_choice and not re.fullmatch(r"[ (]*[A-Za-z][ ).]*", str(answer)):
            return Verdict(False, "Answer with one letter, in quotes.")
        return Noted(False, "This one is marked after you hand in.")

    def hint(self) -> Markdown:
        return Markdown("Any hints are folded under the question.")

    def solution(self) -> Markdown:
        return Markdown(NO_SOLUTION)

    def _folded_solution(self) -> str:
        return NO_SOLUTION

    def _repr_markdown_(self) -> str:
        return NO_SOLUTION


class NoPoints(Exception):
    """nbgrader gives a test its points unless it raises. IPython shows this with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


PROBLEMS: dict[str, Problem] = {}


def begin(
    checked: Sequence[str] = (), sealed: Sequence[str] = (), choices: Sequence[str] = ()
) -> None:
    """Set the problems. A student can check those in `checked`, and only record the others."""
    course = in_the_course()
    PROBLEMS.clear()
    PROBLEMS.update({name: Problem(name, course[name]) for name in checked})
    PROBLEMS.update(
        {name: Problem(name, is_choice=name in choices) for name in [*sealed, *choices]}
    )


def unseal(*cells: str) -> None:
    """Give each problem its marker: the course's exercise, or one that these cells declare.

    nbgrader takes this call out of the hand-out, and puts it back to mark.
    """
    known = in_the_course()
    before = len(DECLARED)
    namespace: dict[str, Any] = {}
    for cell in cells:
        known |= {task.name: task for task in run_privately(cell, namespace)}
    del DECLARED[before:]  # so that `gd.exercise` still finds the problems
    for name, problem in PROBLEMS.items():
        problem.marker = known[name]


def mark(name: str, variables: Mapping[str, Any]) -> None:
    """nbgrader's test of one problem. It does nothing when a student runs it."""
    problem, stage = PROBLEMS[name], os.environ.get("NBGRADER_EXECUTION")
    if not (problem.marker or stage):
        return
    if not problem.marker and stage == "autograde":
        raise NoPoints("Not marked: the homework's first code cell did not run to its end.")
    with redirect_stderr(io.StringIO()):  # nbgrader takes a warning for a failure
        verdict = _verdict(problem, variables)
    problem.has_failed = not (verdict.passed or isinstance(verdict, Noted))
    if problem.has_failed:
        raise NoPoints(f"{'Not right' if verdict.attempted else verdict.status}. {verdict.message}")
    from IPython.display import display

    display(verdict)


def _verdict(problem: Problem, variables: Mapping[str, Any]) -> Verdict:
    """The answer is the variable with the problem's name, or else what was given to `check`."""
    task = problem.marker or problem
    for answer in variables.get(problem.name), problem.answer:
        verdict = task.check(answer)
        if verdict.attempted:
            return verdict if verdict.passed else _followed_through(task, answer) or verdict
    if problem.name in variables:
        return NO_ATTEMPT
    return Verdict(
        False,
        f"There is nothing called `{problem.name}`. "
        "The answer's cell stopped with an error, or the name was changed.",
    )


def _followed_through(task: Exercise, answer: Any) -> Verdict | None:
    """A pass, if the only fault is in an answer that has already lost its points."""
    failed = [problem.marker for problem in PROBLEMS.values() if problem.has_failed]
    right = {x.name: x.reference for x in failed if isinstance(x, Write) and x is not task}
    if right and isinstance(task, Write) and task.check(rebound(answer, right)).passed:
        return Verdict(
            True, "This part is right. Its only fault is in an earlier answer that it uses."
        )
    return None
