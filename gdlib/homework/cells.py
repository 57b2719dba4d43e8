"""The cells of an nbgrader assignment: a problem's question, its answer and its test."""

import re
from collections.abc import Sequence
from string import ascii_letters
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell

from gdlib.exercises import Algebra, Choose, Explain, Write, source
from gdlib.exercises.base import Exercise
from gdlib.exercises.card import card, hint_folds
from gdlib.exercises.outside import names_read
from gdlib.homework.problem import CHOICE, FORMULA

SET_UP = "homework-set-up"
FOLDED = {"source_hidden": True}
IMPORTS = ["import numpy as np", "import gdlib as gd"]
RULES = """\
> **This is homework, worth {points}.** Begin with **Run ▸ Run All Cells**. Put each answer in the \
cell under its question, and run that cell. You may add cells for your working.
>
> - Keep the names that the answer cells use. A number, a formula or a letter goes between the quotes.
> - The reply "Passed" means full points. "Noted" means that you will hear after you hand in.
> - Hints and further tries cost nothing.
> - A cell that uses one of your answers may show an error until you have given that answer."""
HANDING_IN = """\
## Before you hand in

Choose **Kernel ▸ Restart Kernel and Run All Cells**, as the marker will. Look for gaps in the list \
below, which leaves out any answers in words. Then save, and hand in this file, still named \
`{name}.ipynb`."""


def in_points(points: float) -> str:
    return f"{points:g} point{'' if points == 1 else 's'}"


def for_nbgrader(cell: Any, name: str, solution: bool = False, points: float | None = None) -> Any:
    """The cell as nbgrader knows it. It is locked, unless it is for a student's solution."""
    cell.metadata.nbgrader = {
        "schema_version": 3,
        "grade_id": re.sub(r"[^\x00-\x7f]", lambda letter: f"u{ord(letter[0]):x}", name),
        "grade": points is not None,
        "solution": solution,
        "locked": not solution,
        "task": False,
    } | ({} if points is None else {"points": points})
    return cell


def opening(tasks: Sequence[Exercise], own: set[str], private: Sequence[str]) -> list[Any]:
    """The rules, and the cell that sets the problems. `private` is the code that declares `own`."""
    lines = [
        "# Set-up: run this first. It sets the problems, and loads np and gd",
        *IMPORTS,
        "import gdlib.homework",
        "",
        "gdlib.homework.begin({",
        *(f"    {task.name!r}: {_takes(task, own)!r}," for task in tasks),
        "})",
        "### BEGIN HIDDEN TESTS",
        f"gdlib.homework.unseal({', '.join(map(_quoted, private))})",
        "### END HIDDEN TESTS",
    ]
    rules = RULES.format(points=in_points(sum(task.points for task in tasks)))
    return [
        for_nbgrader(new_markdown_cell(rules), "homework-rules"),
        for_nbgrader(_folded("\n".join(lines)), SET_UP),
    ]


def ending(name: str) -> list[Any]:
    answers = "# Your answers so far\nimport gdlib.homework\n\ngdlib.homework.progress()"
    return [
        for_nbgrader(new_markdown_cell(HANDING_IN.format(name=name)), "homework-handing-in"),
        for_nbgrader(_folded(answers), "homework-progress"),
    ]


def question(task: Exercise) -> Any:
    """The card without its solution, and with options that do not open."""
    options = task.options.items() if isinstance(task, Choose) else ()
    text = card(
        f"**{in_points(task.points)}.** {task.question}",
        [f"**{letter}.** {option}" for letter, option in options],
        hint_folds(task.hints),
    )
    if isinstance(task, Explain):  # nbgrader shows this to the person who marks
        text += f"\n\nBEGIN MARK SCHEME\n\n{task.solution()}\n\nEND MARK SCHEME"
    return for_nbgrader(new_markdown_cell(text), f"{task.name}-question")


def answer_and_test(task: Exercise, unseen: set[str]) -> list[Any]:
    """The cell for the answer, with the solution between nbgrader's marks, and its locked test.

    `unseen` are the names that only the teacher's cells have.
    """
    if isinstance(task, Explain):
        return [for_nbgrader(new_markdown_cell(task.reference), task.name, True, task.points)]
    name = task.name
    if isinstance(task, Write):
        solved = f"    ### BEGIN SOLUTION\n{_body(task, unseen)}\n    ### END SOLUTION"
        answer = f"def {task.signature}:\n{solved}\n    return ...\n"
    else:
        answer = (
            f'{name} = "..."\n### BEGIN SOLUTION\n{name} = {task.reference!r}\n### END SOLUTION'
        )
    answer += f'\n\ngd.exercise("{name}").check({name})'
    test = (
        f"# Marked here after you hand in: {in_points(task.points)}\n"
        f'import gdlib.homework\n\ngdlib.homework.mark("{name}", globals())'
    )
    return [
        for_nbgrader(new_code_cell(answer), f"{name}-answer", solution=True),
        for_nbgrader(_folded(test), name, points=task.points),
    ]


def as_handed_out(code: str) -> str:
    """The code without the parts that nbgrader removes."""
    return re.sub(r"(?ms)^ *### BEGIN (SOLUTION|HIDDEN TESTS)$.*?### END \1$", "", code)


def _takes(task: Exercise, own: set[str]) -> str:
    if isinstance(task, Choose):  # it is never checked, since anyone could try every letter
        return f"{CHOICE}{len(task.options)}"
    if isinstance(task, Explain):
        return "words"
    if task.name not in own:
        return "checked"
    if isinstance(task, Algebra) and task.marker().on_paper:
        from gdlib.exercises.formulas import is_readable  # sympy is slow to load

        # If the question does not have all of the answer's letters, any letter is allowed.
        for text in (task.question, f"${ascii_letters}$ {task.question}"):
            if is_readable(task.reference, text):
                return f"{FORMULA}{text}"
    return "sealed"


def _body(task: Write, unseen: set[str]) -> str:
    """The solution's own lines, or a call to it if they need names that only the teacher has."""
    if unseen.isdisjoint(names_read(task.reference)):
        return source.body(task.reference)
    return f'    return gd.exercise("{task.name}").marker.reference({", ".join(task.parameters)})'


def _folded(code: str) -> Any:
    return new_code_cell(code, metadata={"jupyter": dict(FOLDED)})


def _quoted(code: str) -> str:
    escaped = code.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    return f'"""\n{escaped}\n"""'
