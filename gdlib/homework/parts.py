"""Reads a teacher's notebook: which cells set exercises, and which would give an answer away."""

import inspect
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gdlib.exercises import Algebra, Choose, Explain, Write
from gdlib.exercises.base import Exercise
from gdlib.exercises.explain import BLANK
from gdlib.exercises.outside import names_read
from gdlib.homework.private import run_privately
from gdlib.labs.finding import in_the_course

NAMED = r"""\bexercise\(\s*["'](\w+)["']\s*\)"""
DECLARATION = r"(?m)^[^#\n]*\b(Write|Algebra|Choose|Explain)\("


class CannotSet(Exception):
    """This notebook cannot be made into homework. The message says why."""


@dataclass(eq=False)
class Part:
    """A cell of the notebook, and what running it showed."""

    cell: Any
    declares: Sequence[Exercise] = ()
    ran: bool = False
    error: str = ""

    @property
    def code(self) -> str:
        return self.cell.source if self.cell.cell_type == "code" else ""

    @property
    def cards(self) -> list[str]:
        return re.findall(rf"(?m)^(?:\w+\.)?{NAMED}\s*(?:#.*)?$", self.code)

    @property
    def checks(self) -> list[str]:
        return re.findall(rf"(?m)^[^#\n]*{NAMED}\s*\.check\(", self.code)

    @property
    def is_a_declaration(self) -> bool:
        return bool(self.declares or re.search(DECLARATION, self.code))

    def defines(self, names: Iterable[str]) -> set[str]:
        return set(re.findall(r"(?m)^\s*def\s+(\w+)", self.code)).intersection(names)


def describe(code: str) -> str:
    return f"The cell that begins {code.strip().splitlines()[0][:60]!r}"


def run(notebook: Any) -> list[Part]:
    """Find what each cell declares. This runs the notebook's code, so it is called in a kernel."""
    in_the_course()  # loaded now, so that no cell seems to declare the course's exercises
    parts = [Part(cell) for cell in notebook.cells]
    namespace: dict[str, Any] = {}
    for part in parts:
        # An answer would replace a solution of the same name, which later solutions may call.
        is_an_answer = part.checks or part.defines(own_exercises(parts))
        if part.is_a_declaration or (part.code.strip() and not is_an_answer):
            try:
                part.declares, part.ran = run_privately(part.code, namespace), True
            except Exception as error:  # it may only be waiting for an answer
                part.error = f"{describe(part.code)} stops with {type(error).__name__}: {error}"
    return parts


def own_exercises(parts: Sequence[Part]) -> dict[str, Exercise]:
    return {task.name: task for part in parts for task in part.declares}


def exercises(parts: Sequence[Part]) -> dict[str, Exercise]:
    """Each exercise that the notebook declares, shows or checks."""
    known = in_the_course() | own_exercises(parts)
    names = [x for p in parts for x in [*(task.name for task in p.declares), *p.cards, *p.checks]]
    unknown = [name for name in names if name not in known]
    failed = [part for part in parts if part.error]
    if failed and (unknown or not names or any(part.is_a_declaration for part in failed)):
        raise CannotSet(failed[0].error)  # the first failure may have caused the rest
    if unknown:
        raise CannotSet(f"It asks for the exercise {unknown[0]!r}, which no cell declares.")
    if not names:
        raise CannotSet("It has no exercises. docs/teaching.md shows how to declare one.")
    return {name: known[name] for name in names}


def handed_out(parts: Sequence[Part], tasks: dict[str, Exercise]) -> list[Part]:
    """The cells that students get as they are."""
    functions = [name for name, task in tasks.items() if isinstance(task, Write)]
    own = own_exercises(parts).values()
    answers = [task.reference for task in own if isinstance(task, Algebra | Explain)]
    public = [
        part
        for part in parts
        if not (part.is_a_declaration or part.cards or part.checks or part.defines(functions))
        and not any(f"{quote}{x}{quote}" in part.code for x in answers for quote in "\"'")
        and not _is_for_self_study(part)
    ]
    # A function that a solution calls is a part of it, unless the students are told of it.
    helpers = {name for task in own if isinstance(task, Write) for name in _functions_behind(task)}
    asked = [text for task in tasks.values() for text in _words_of(task)]

    def is_mentioned(name: str, part: Part) -> bool:
        texts = [*asked, *(other.cell.source for other in public if other is not part)]
        return any(re.search(rf"`{name}\b|\b{name}\(", text) for text in texts)

    return [part for part in public if all(is_mentioned(x, part) for x in part.defines(helpers))]


def _is_for_self_study(part: Part) -> bool:
    tagged = {"self-study", "private", "words"}.intersection(part.cell.metadata.get("tags", []))
    return bool(tagged) or part.cell.source.strip() == BLANK or "gd.progress(" in part.code


def _functions_behind(task: Write) -> set[str]:
    """The names of the known wrong versions, and of what they and the solution call."""
    versions = [task.reference, *task.mistakes]
    used = [*versions, *(x for version in versions for x in names_read(version).values())]
    return {function.__name__ for function in used if inspect.isfunction(function)}


def _words_of(task: Exercise) -> list[str]:
    options = task.options.values() if isinstance(task, Choose) else ()
    return [task.question, *task.hints, *options]
