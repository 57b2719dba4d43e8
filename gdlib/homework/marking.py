"""What runs inside a homework notebook: in a student's hands, and again under nbgrader."""

from __future__ import annotations

import inspect
import io
import os
import shutil
import tempfile
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from itertools import takewhile
from numbers import Real
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display

from gdlib.exercises import Write, source
from gdlib.exercises.base import DECLARED, NO_ATTEMPT, Exercise, Markdown, NoAttempt, Verdict
from gdlib.exercises.choose import not_a_letter
from gdlib.exercises.kernel import Summary
from gdlib.homework.private import new_namespace, run_privately
from gdlib.labs.finding import in_the_course

STAGE = "NBGRADER_EXECUTION"  # nbgrader sets this to "autograde" or "validate"
CHOICE, FORMULA = "choice of ", "formula for: "  # the number of options follows, or the question
NO_SOLUTION = "This is homework, so no solution is shown."
FOLLOWED_THROUGH = "This part is right. Its only fault is in an earlier answer that it uses."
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
                with suppress(Exception), _quiet():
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
def _quiet() -> Iterator[None]:
    """What an answer prints is not feedback, and nbgrader takes a warning for a failure."""
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        yield


class Stop(Exception):
    """IPython shows this with no traceback, which could hold lines of a private solution."""

    def _render_traceback_(self) -> list[str]:
        # The feedback page does not wrap an error's lines.
        return [
            part
            for line in str(self).splitlines()
            for part in textwrap.wrap(line, 90, break_on_hyphens=False)
        ]


class NoPoints(Stop):
    """The answer is wrong. nbgrader gives a test its points unless it raises."""


class CannotMark(Stop):
    """The marking itself has failed, so there is no fair mark to give."""


PROBLEMS: dict[str, Problem] = {}


def begin(kinds: Mapping[str, str]) -> None:
    """Set the problems. Each is "checked", "sealed", "words", a `CHOICE` or a `FORMULA`."""
    if any(problem.marker for problem in PROBLEMS.values()) and os.environ.get(STAGE):
        return  # a student's copy of the set-up cell must not undo `unseal`
    PROBLEMS.clear()
    PROBLEMS.update({name: Problem(name, takes) for name, takes in kinds.items()})


def unseal(*cells: str) -> None:
    """Give each problem its marker: the course's exercise, or one that these cells declare.

    nbgrader takes this call out of the hand-out, and puts it back to mark.
    """
    known, namespace, before = in_the_course(), new_namespace(PROBLEMS), len(DECLARED)
    try:
        # Any file that the cells wrote here would be copied to the student with the feedback.
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            chdir(shutil.copytree(".", scratch, dirs_exist_ok=True)),
        ):
            for cell in cells:
                known |= {task.name: task for task in run_privately(cell, namespace)}
        for name, problem in PROBLEMS.items():
            problem.marker = known[name]
    except BaseException as error:  # nbgrader's time limit arrives as an interrupt
        cause = f"{type(error).__name__}: {error}"
        raise CannotMark(f"The code that declares the exercises stops with {cause}") from error
    finally:
        del DECLARED[before:]  # so that `gd.exercise` still finds the problems


def mark(name: str, variables: Mapping[str, Any]) -> None:
    """nbgrader's test of one problem. It does nothing when a student runs it."""
    problem, stage = PROBLEMS.get(name), os.environ.get(STAGE)
    if not (stage or problem and problem.marker):
        return
    if not problem or (stage == "autograde" and not problem.marker):
        raise CannotMark("The homework's set-up cell did not run.")
    try:
        with _quiet():
            verdict = _verdict(problem, variables)
    except KeyboardInterrupt:
        verdict = Verdict(False, "Your function ran for too long, and was stopped.")
    except Exception as error:
        raise CannotMark(f"The exercise {name!r} cannot be marked. {error}") from error
    if not (verdict.passed or isinstance(verdict, Noted)):
        raise NoPoints(f"{'Not right' if verdict.attempted else verdict.status}. {verdict.message}")
    display(verdict)


def _verdict(problem: Problem, variables: Mapping[str, Any]) -> Verdict:
    """The latest answer counts. Where checks are free, an earlier one that passed is enough."""
    task, variable = problem.marker or problem, variables.get(problem.name)
    # A bare number after a check may be a second thought, or only scratch work.
    either = problem.takes == "checked" or (isinstance(variable, Real) and problem.is_new(variable))
    wrong = []
    for answer in problem.answers(variable):
        verdict = (answer is problem.answer and problem.passed_at_check) or task.check(answer)
        if verdict.passed:
            return verdict
        if verdict.attempted:
            if _fails_only_through_an_earlier_answer(task, answer):
                return Verdict(True, FOLLOWED_THROUGH)
            wrong.append(verdict)
            if not either:
                break
    if wrong:
        return wrong[0]
    if problem.name in variables:
        return NoAttempt(False, "")
    return Verdict(
        False,
        f"There is nothing called `{problem.name}`. "
        "The answer's cell stopped with an error, or the name was changed.",
    )


def _fails_only_through_an_earlier_answer(task: Exercise, answer: Any) -> bool:
    """That answer may be wrong, or scratch work may have taken its name."""
    earlier = takewhile(lambda other: other.name != task.name, PROBLEMS.values())
    functions = [x.marker for x in earlier if isinstance(x.marker, Write)]
    return isinstance(task, Write) and task.passes_with(answer, functions)


def progress() -> Markdown | None:
    """Which answers the student has checked or recorded. nbgrader's feedback has marks instead."""
    if any(problem.marker for problem in PROBLEMS.values()):
        return None
    return Summary("homework", _progress)


def _progress() -> str:
    verdicts = {name: x.verdict for name, x in PROBLEMS.items() if x.takes != "words"}
    rows = [f"| `{name}` | {verdict.status} |" for name, verdict in verdicts.items()]
    return "\n".join(["| Your answer to | In this run of the notebook |", "|:--|:--|", *rows])
