"""Decides which cells of a teacher's notebook the students get."""

import ast
import re
from collections.abc import Sequence

from gdlib.exercises import Choose, Write
from gdlib.exercises.base import Exercise
from gdlib.exercises.explain import BLANK
from gdlib.homework.parts import CannotSet, Part, describe

KEPT_BACK = {"private", "self-study", "words"}  # tags
PROGRESS = r"(#.*\n)*gd\.progress\(.*\)"


def handed_out(parts: Sequence[Part], tasks: dict[str, Exercise]) -> list[Part]:
    """The cells that students get as they are.

    A cell that a declaration draws on may hold an answer, so it is kept back unless it is tagged
    `given`. If the students seem to need it too, only the teacher can say which it is.
    """
    functions = {name for name, task in tasks.items() if isinstance(task, Write)}
    secret = [part for part in parts if part.is_a_declaration]
    for part in secret:  # the list grows as the loop goes
        for name in sorted(part.uses):
            origin = _origin(name, part, parts)
            if origin and origin not in secret and "given" not in origin.tags:
                secret.append(origin)
    public = [
        part
        for part in parts
        if not (part in secret or part.cards or part.checks or part.defines & functions)
        and not (part.tags & KEPT_BACK or part.cell.source.strip() == BLANK)
        and not re.fullmatch(PROGRESS, part.code.strip())
    ]
    for part in secret:
        names = sorted(part.defines - tasks.keys())
        wanted = [x for x in names if _is_wanted(x, part, parts, public, tasks)]
        if wanted and not part.tags & KEPT_BACK:
            cure = "put it in a cell of its own, with" if part.is_a_declaration else "give the cell"
            raise CannotSet(
                f"{describe(part.code)} goes into an exercise, so it is not handed out. But the "
                f"students' text or code names its `{wanted[0]}`.\nIf they should have that, {cure} "
                "the tag `given`. If not, give the cell the tag `private`. In JupyterLab, tags are "
                "under the gears at the right."
            )
    return public


def _origin(name: str, user: Part, parts: Sequence[Part]) -> Part | None:
    """The cell that the name comes from: the nearest above, or else the nearest below."""
    place = parts.index(user)
    nearest_first = [*reversed(parts[:place]), *parts[place + 1 :]]
    return next((part for part in nearest_first if name in part.defines), None)


def _is_wanted(
    name: str, part: Part, parts: Sequence[Part], public: Sequence[Part], tasks: dict[str, Exercise]
) -> bool:
    """Does the students' code use this name of the cell's, or their text speak of it?"""
    if any(name in other.uses and _origin(name, other, parts) is part for other in public):
        return True
    texts = [other.cell.source for other in public if not other.code]
    for task in tasks.values():
        letters = task.parameters if isinstance(task, Write) else re.findall(r"\w+", task.reference)
        if name not in letters:  # there it would mean the parameter, or the formula's letter
            options = task.options.values() if isinstance(task, Choose) else ()
            texts += [task.question, *task.hints, *options]
    is_a_function = any(isinstance(x, ast.FunctionDef) and x.name == name for x in part.statements)
    if not is_a_function:  # a variable's name is often a plain word, so only backticks count
        texts = [code for text in texts for code in re.findall("`([^`]+)`", text)]
    return any(re.search(rf"\b{name}\b", text) for text in texts)
