"""Decides which cells of a teacher's notebook the students get."""

import re
from collections.abc import Sequence

from gdlib.exercises import Choose, Write
from gdlib.exercises.base import Exercise
from gdlib.homework.parts import CannotSet, Part, all_exercises, describe, own_exercises

KEPT_BACK = {"private", "self-study", "words"}  # tags
FOR_SELF_STUDY = r"(#.*\n)*gd\.progress\(.*\)|\*\*Your answer:\*\*(?s:.*)"
WHERE_TAGS_ARE = "In JupyterLab, tags are under the gears at the right."


def handed_out(parts: Sequence[Part]) -> list[Part]:
    """The cells that students get as they are.

    A cell that a declaration or an answer draws on may hold a solution, so it is kept back unless it
    is tagged `given`. If the students seem to need it too, only the teacher can say which it is.
    """
    tasks = all_exercises(parts)
    solving = [x for x in parts if x.is_a_declaration or x.checks or x.defines & tasks.keys()]
    for part in solving:
        if "given" in part.tags:
            raise CannotSet(
                f"{describe(part.code)} is tagged `given`, but it declares or answers an exercise. "
                "Move what students should have to a cell of its own, and tag that one."
            )
    secret = _with_their_sources(solving, parts)
    public = [part for part in parts if part not in secret and _is_for_students(part)]
    for part in parts:
        if part in secret and not part.tags & KEPT_BACK:
            _refuse_if_needed(part, parts, public, tasks)
    solutions = own_exercises(parts).keys()
    for part in public:
        if part.functions and part.uses & solutions and "given" not in part.tags:
            raise CannotSet(
                f"{describe(part.code)} has a function, and calls a solution. If it is your own "
                f"cross-check, tag it `private`. If it is for students, tag it `given`. {WHERE_TAGS_ARE}"
            )
    return public


def _is_for_students(part: Part) -> bool:
    is_for_self_study = re.fullmatch(FOR_SELF_STUDY, part.cell.source.strip())
    return not (part.cards or part.tags & KEPT_BACK or is_for_self_study)


def _with_their_sources(users: Sequence[Part], parts: Sequence[Part]) -> set[Part]:
    found, waiting = set(users), list(users)
    while waiting:
        user = waiting.pop()
        for name in user.uses:
            origin = _origin(name, user, parts)
            if origin and origin not in found and "given" not in origin.tags:
                found.add(origin)
                waiting.append(origin)
    return found


def _origin(name: str, user: Part, parts: Sequence[Part]) -> Part | None:
    """The cell that the name comes from: the nearest above, or else the nearest from here down."""
    place = parts.index(user)
    nearest_first = [*reversed(parts[:place]), *parts[place:]]
    return next((part for part in nearest_first if name in part.defines), None)


def _refuse_if_needed(
    part: Part, parts: Sequence[Part], public: Sequence[Part], tasks: dict[str, Exercise]
) -> None:
    for name in sorted(part.defines - tasks.keys()):
        lead = f"{describe(part.code)} goes into a solution, so its `{name}` is not handed out."
        give = "If students should have it, give it a cell of its own, with the tag `given`."
        for other in public:
            if name in other.uses and _origin(name, other, parts) is part:
                raise CannotSet(
                    f"{lead} {describe(other.code)} uses it.\n{give} If that second cell is "
                    f"your own working, tag it `private`. {WHERE_TAGS_ARE}"
                )
        if _is_spoken_of(name, part, public, tasks):
            raise CannotSet(
                f"{lead} But the students' text names it.\n{give} If not, tag this cell `private`. "
                f"{WHERE_TAGS_ARE}"
            )


def _is_spoken_of(
    name: str, part: Part, public: Sequence[Part], tasks: dict[str, Exercise]
) -> bool:
    texts = [other.cell.source for other in public if not other.code]
    for task in tasks.values():
        letters = task.parameters if isinstance(task, Write) else re.findall(r"\w+", task.reference)
        if name not in letters:  # there it would mean the parameter, or the formula's letter
            options = task.options.values() if isinstance(task, Choose) else ()
            texts += [task.question, *task.hints, *options]
    if part.is_a_declaration and name not in part.functions:  # `cases` is a plain word too
        texts = [code for text in texts for code in re.findall("`([^`]+)`", text)]
    return any(re.search(rf"\b{name}\b", text) for text in texts)
