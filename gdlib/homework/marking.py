"""What runs inside a homework notebook: in a student's hands, and again under nbgrader."""

from __future__ import annotations

import os
import shutil
import tempfile
import textwrap
from collections.abc import Mapping
from contextlib import chdir
from itertools import takewhile
from numbers import Real
from typing import Any

from IPython.display import display

from gdlib.exercises import Write
from gdlib.exercises.base import DECLARED, Exercise, Markdown, NoAttempt, Verdict
from gdlib.exercises.kernel import Summary
from gdlib.homework.private import new_namespace, run_privately
from gdlib.homework.problem import Noted, Problem, quiet
from gdlib.labs.finding import in_the_course

STAGE = "NBGRADER_EXECUTION"  # nbgrader sets this to "autograde" or "validate"
FOLLOWED_THROUGH = "This part is right. Its only fault is in an earlier answer that it uses."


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
        with quiet():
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
