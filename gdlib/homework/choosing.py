"""Decides which cells of a teacher's notebook the students get."""

import re
from collections.abc import Sequence

from gdlib.exercises import Choose, Write
from gdlib.exercises.base import Exercise
from gdlib.homework.parts import CannotSet, Part, all_exercises, describe

KEPT_BACK = {"private", "self-study", "words"}  # tags
WHERE_TAGS_ARE = "In JupyterLab, tags are under the gears at the right."


def handed_out(parts: Sequence[Part]) -> list[Part]:
    """The cells that students get as they are: the prose, and the code that is tagged `given`.

    Any other code may be the teacher's working. If the students seem to need it, only the teacher
    can say which it is.
    """
    tasks, public = all_exercises(parts), [part for part in parts if _is_for_students(part)]
    for part in parts:
        is_a_problem = part.is_a_declaration or part.cards or part.checks
        if "given" in part.tags and (is_a_problem or part.defines & tasks.keys()):
            raise CannotSet(
                f"{describe(part.code)} is tagged `given`, but it declares, shows or answers an exercise. "
                "Move what students should have to a cell of its own, and tag that one."
            )
    for part in parts:
        if part not in public and not part.tags & KEPT_BACK:
            _refuse_if_needed(part, parts, public, tasks)
            if part.changes and not part.is_a_declaration:
                raise CannotSet(
                    f"{describe(part.code)} changes `{min(part.changes)}` for your solutions, but "
                    "not for the students. If their data should change too, tag it `given`. If it "
                    f"is your own working, tag it `private`. {WHERE_TAGS_ARE}"
                )
    return public


def _is_for_students(part: Part) -> bool:
    if part.tags & KEPT_BACK:
        return False
    if part.cell.cell_type != "markdown":
        return "given" in part.tags
    return not part.cell.source.strip().startswith("**Your answer:**")


def _origin(name: str, user: Part, parts: Sequence[Part]) -> Part | None:
    """The cell that the name comes from: the nearest above, or else the nearest from here down."""
    place = parts.index(user)
    nearest_first = [*reversed(parts[:place]), *parts[place:]]
    return next((part for part in nearest_first if name in part.defines), None)


def _refuse_if_needed(
    part: Part, parts: Sequence[Part], public: Sequence[Part], tasks: dict[str, Exercise]
) -> None:
    for name in sorted(part.defines - tasks.keys()):
        lead = f"{describe(part.code)} is not tagged `given`, so its `{name}` is not handed out."
        give = "If students should have it, give it a cell of its own, with the tag `given`."
        for other in public:
            if name in other.uses and _origin(name, other, parts) is part:
                raise CannotSet(
                    f"{lead} {describe(other.code)} uses it.\n{give} If you only used the name "
                    f"again, rename it. {WHERE_TAGS_ARE}"
                )
        if words := _mention(name, part, public, tasks):
            raise CannotSet(
                f"{lead} But the students' text names it, in {words!r}.\n{give} If not, tag this "
                f"cell `private`. {WHERE_TAGS_ARE}"
            )


def _mention(name: str, part: Part, public: Sequence[Part], tasks: dict[str, Exercise]) -> str:
    """The words round the name, if the students' text has it."""
    texts = [other.cell.source for other in public if not other.code]
    for task in tasks.values():
        letters = task.parameters if isinstance(task, Write) else re.findall(r"\w+", task.reference)
        if name not in letters:  # there it would mean the parameter, or the formula's letter
            options = task.options.values() if isinstance(task, Choose) else ()
            texts += [task.question, *task.hints, *options]
    if part.is_a_declaration and name not in part.functions:  # `cases` is a plain word too
        texts = [code for text in texts for code in re.findall("`([^`]+)`", text)]
    found = re.search(rf".{{0,25}}\b{name}\b.{{0,25}}", "\n".join(texts))
    return found[0] if found else ""
