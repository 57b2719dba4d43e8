"""Finding an exercise by its name, and a lesson's exercises by its number."""

from __future__ import annotations

import difflib
from functools import partial
from importlib import import_module

from gdlib.exercises.base import DECLARED, Exercise, Markdown
from gdlib.exercises.choose import Choose
from gdlib.exercises.explain import Explain
from gdlib.exercises.kernel import COMING_BACK, Summary, score, watch_cells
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


def in_the_course() -> dict[str, Exercise]:
    """Every exercise of the lessons and the problem sets, by its name."""
    return {task.name: task for tasks in by_lesson().values() for task in tasks}


def _notebooks_own(course: dict[str, Exercise]) -> dict[str, Exercise]:
    """The exercises that were declared outside the course. Of two with one name, the later counts."""
    return {task.name: task for task in DECLARED if task is not course.get(task.name)}


def exercise(name: str) -> Exercise:
    """The exercise with this name: one that the notebook has declared, or else the course's."""
    watch_cells()
    course = in_the_course()
    known = course | _notebooks_own(course)
    if name not in known:
        nearest = difflib.get_close_matches(str(name), known, n=1, cutoff=0)[0]
        raise ValueError(f"There is no exercise {name!r}. Did you mean {nearest!r}?")
    return known[name]


def progress(lesson: str | None = None) -> Markdown:
    """What has been passed in a lesson, such as "03", or else among the notebook's own exercises.

    In a notebook the list keeps itself up to date. It never says that an exercise has *not* been
    passed, because the page may hold a verdict from before the kernel started.
    """
    return Summary(f"progress {lesson}", partial(_progress, lesson))


def _progress(lesson: str | None) -> str:
    tasks = [*_notebooks_own(in_the_course()).values()] if lesson is None else of_lesson(lesson)
    if not tasks:
        raise ValueError(
            'This notebook declares no exercises. Name a lesson, as in progress("03").'
        )
    tasks = [task for task in tasks if not isinstance(task, Explain)]
    # A click on a choice leaves no trace, so a choice counts only if it was answered by `check`.
    tasks = [task for task in tasks if task.verdict.attempted or not isinstance(task, Choose)]
    lines = [f"- `{task.name}`" + (" ✓ passed" if task.verdict.passed else "") for task in tasks]
    done = all(task.verdict.passed for task in tasks)
    note = "" if done else f"Each gets a tick here when you pass it. {COMING_BACK}"
    title = score(tasks) or "**Your written exercises**"
    return "\n\n".join([title, "\n".join(lines), note]).strip()
