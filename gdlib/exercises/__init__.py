"""Exercises that name the learner's mistake: a checker for each kind, and a module per lesson."""

import difflib
from importlib import import_module

from gdlib.exercises.base import Exercise, Markdown

LESSONS = {
    "00": "start_here",
    "01": "loss_and_descent",
    "02": "maximum_likelihood",
    "03": "mse_gradient",
    "04": "learning_rate",
    "05": "batch_sgd_minibatch",
    "06": "bernoulli_to_sigmoid",
    "07": "likelihood_to_cross_entropy",
    "08": "mse_vs_cross_entropy",
    "09": "momentum_and_adam",
    "10": "newton_and_quasi_newton",
    "11": "parallel_sgd",
    "12": "more_glms",
    "13": "your_own_data",
    "appendix": "appendix_maths",
}


def of_lesson(lesson: str) -> list[Exercise]:
    """A lesson's exercises, in the order in which it sets them."""
    if lesson not in LESSONS:
        raise ValueError(f"There is no lesson {lesson!r}. Choose from {list(LESSONS)}.")
    return import_module(f"gdlib.exercises.{LESSONS[lesson]}").EXERCISES


def exercise(name: str) -> Exercise:
    """The exercise with this name. It remembers its hints and verdict until the kernel restarts."""
    known = {task.name: task for lesson in LESSONS for task in of_lesson(lesson)}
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
