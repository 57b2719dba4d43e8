"""What runs inside a homework notebook: in a student's hands, and again under nbgrader."""

from __future__ import annotations

import io
import os
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from gdlib.exercises import Write, source
from gdlib.exercises.base import DECLARED, NO_ATTEMPT, Exercise, Markdown, Verdict
from gdlib.exercises.choose import not_a_letter
from gdlib.exercises.kernel import Summary
from gdlib.homework.private import run_privately
from gdlib.labs.finding import in_the_course

NO_SOLUTION = "This is homework, so no solution is shown."
FOLLOWED_THROUGH = "This part is right. Its only fault is in an earlier answer that it uses."


class Noted(Verdict):
    """The verdict on an answer that is not judged until it is handed in."""

    @property
    def status(self) -> str:
        return "Noted"

    @property
    def colour(self) -> str:
        return "#0072B2"


class Problem(Exercise):
    """What `gd.exercise` finds in homework, in place of the exercise with its solution.

    A student's own check judges only a "checked" problem. In nbgrader, `marker` judges them all.
    """

    kind = "homework"

    def __init__(self, name: str, takes: str | int) -> None:
        super().__init__(name, NO_SOLUTION, None, [], "", 0)
        self.takes, self.has_failed = takes, False
        self.marker: Exercise | None = None

    def judge(self, answer: Any) -> Verdict:
        if self.takes == "checked":
            return in_the_course()[self.name].judge(answer)
        if source.is_empty(answer):
            return NO_ATTEMPT
        if isinstance(self.takes, int) and (fault := not_a_letter(answer, self.takes)):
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


class NoPoints(Exception):
    """nbgrader gives a test its points unless it raises. IPython shows this with no traceback."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()


PROBLEMS: dict[str, Problem] = {}


def begin(kinds: Mapping[str, str | int]) -> None:
    """Set the problems. Each is "checked", "sealed" or "words", or a choice among so many options."""
    PROBLEMS.clear()
    PROBLEMS.update({name: Problem(name, takes) for name, takes in kinds.items()})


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
    problem, stage = PROBLEMS.get(name), os.environ.get("NBGRADER_EXECUTION")
    if not (stage or problem and problem.marker):
        return
    if not problem or (stage == "autograde" and not problem.marker):
        raise NoPoints("Not marked: the homework's first code cell did not run to its end.")
    # The answer's own cell has shown what it prints, and nbgrader takes a warning for a failure.
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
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
        if verdict.attempted and not verdict.passed and _only_uses_a_failed_answer(task, answer):
            return Verdict(True, FOLLOWED_THROUGH)
        if verdict.attempted:
            return verdict
    if problem.name in variables:
        return NO_ATTEMPT
    return Verdict(
        False,
        f"There is nothing called `{problem.name}`. "
        "The answer's cell stopped with an error, or the name was changed.",
    )


def _only_uses_a_failed_answer(task: Exercise, answer: Any) -> bool:
    failed = [x.marker for x in PROBLEMS.values() if x.has_failed and isinstance(x.marker, Write)]
    return isinstance(task, Write) and task.passes_with(answer, failed)


def progress() -> Markdown | None:
    """Which answers the student has checked or recorded. nbgrader's feedback has marks instead."""
    if any(problem.marker for problem in PROBLEMS.values()):
        return None
    return Summary("homework", _progress)


def _progress() -> str:
    verdicts = {name: x.verdict for name, x in PROBLEMS.items() if x.takes != "words"}
    rows = [f"| `{name}` | {verdict.status} |" for name, verdict in verdicts.items()]
    return "\n".join(["| Your answer to | In this run of the notebook |", "|:--|:--|", *rows])
