"""Finding an exercise by its name, and a lesson's exercises by its number."""

from __future__ import annotations

import difflib
from importlib import import_module

from gdlib.exercises.base import Exercise, Markdown
from gdlib.labs import folders


def by_lesson() -> dict[str, list[Exercise]]:
    """The `EXERCISES` in each lesson's folder, under the `LESSON` that is declared beside them."""
    found: dict[str, list[Exercise]] = {}
    declared_in: dict[str, str] = {}
    for folder in folders():
        module = import_module(f"gdlib.labs.{folder}.exercises")
        found[module.LESSON] = module.EXERCISES
        names = [f"The exercise {task.name!r}" for task in module.EXERCISES]
        for name in [f"Lesson {module.LESSON!r}", *names]:
            if name in declared_in:
                raise ValueError(
                    f"{name} is declared twice, in labs/{declared_in[name]} and in labs/{folder}."
                )
            declared_in[name] = folder
    return found


def of_lesson(lesson: str) -> list[Exercise]:
    """A lesson's exercises, in the order in which it sets them."""
    lessons = by_lesson()
    if lesson not in lessons:
        raise ValueError(f"There is no lesson {lesson!r}. Choose from {sorted(lessons)}.")
    return lessons[lesson]


def exercise(name: str) -> Exercise:
    """The exercise with this name. It remembers its hints and verdict until the kernel restarts."""
    known = {task.name: task for tasks in by_lesson().values() for task in tasks}
    if name not in known:
        nearest = difflib.get_close_matches(str(name), known, n=1, cutoff=0)[0]
        raise ValueError(f"There is no exercise {name!r}. Did you mean {nearest!r}?")
    return known[name]


def progress(lesson: str) -> Markdown:
    """What has been passed so far in a lesson, such as "03"."""
    tasks = of_lesson(lesson)
    passed = sum(task.verdict.passed for task in tasks)
    rows = "".join(f"\n| `{task.name}` | {task.kind} | {task.verdict.status} |" for task in tasks)
    header = "| Exercise | Kind | So far |\n|:--|:--|:--|"
    return Markdown(f"**{passed} of {len(tasks)} exercises passed.**\n\n{header}{rows}")
