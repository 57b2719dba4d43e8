"""Every declared exercise, and the notebooks that set them."""

import re
from copy import deepcopy
from importlib import import_module

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import gdlib as gd
from gdlib.exercises import Algebra, Choose, Explain, Write
from gdlib.labs.finding import by_lesson, in_the_course
from tools.catalogue import NOTEBOOKS, cells, folder_of

TASKS = [task for task in in_the_course().values() if not isinstance(task, Explain)]
each_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
each_lesson = pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda path: path.stem)


def set_in(lesson):
    return import_module(f"gdlib.labs.{folder_of(lesson)}.exercises").EXERCISES


@each_task
def test_the_shown_solution_passes_and_the_stub_is_not_attempted(task):
    assert gd.exercise(task.name) is task
    exec(re.search(r"```python\n(.*)```", task.solution(), re.S)[1], {"gd": gd, "np": np})
    assert task.verdict.passed, task.verdict
    exec(task.cell(), {"gd": gd})
    assert task.verdict.status == "Not attempted" and task.answer is None


@pytest.mark.parametrize(
    "task", [task for task in TASKS if not isinstance(task, Choose)], ids=lambda task: task.name
)
def test_each_declared_mistake_gets_its_own_diagnosis(task):
    assert task.mistakes
    for wrong, message in task.mistakes.items():
        verdict = task.check((lambda *a, f=wrong: f(*deepcopy(a))) if callable(wrong) else wrong)
        assert not verdict.passed and verdict.message.endswith(message)
        assert " Also: " not in verdict.message


@each_lesson
def test_only_the_option_that_the_lessons_own_test_names_passes(lesson):
    key = getattr(import_module(f"tests.labs.test_{folder_of(lesson)}"), "RIGHT_OPTIONS", {})
    choices = [task for task in set_in(lesson) if isinstance(task, Choose)]
    assert {task.name for task in choices} == set(key), "RIGHT_OPTIONS must name each choice."
    for task in choices:
        shown = task.options
        right = [letter for letter, text in shown.items() if key[task.name] in text]
        verdicts = {letter: task.check(letter) for letter in shown}
        assert len(right) == 1 and [k for k in shown if verdicts[k].passed] == right, task.name
        assert len({verdict.message for verdict in verdicts.values()}) == len(shown), (
            "A reply repeats."
        )


@pytest.mark.parametrize(
    "name, value, said",
    [
        ("LESSON", "03", "Lesson '03'"),
        ("EXERCISES", [gd.exercise("mse_loss")], "The exercise 'mse_loss'"),
    ],
)
def test_a_number_or_name_that_two_folders_declare_is_refused(name, value, said, monkeypatch):
    monkeypatch.setattr(import_module("gdlib.labs.start_here.exercises"), name, value)
    with pytest.raises(ValueError, match=f"{said} .* labs/mse_gradient and in labs/start_here"):
        by_lesson()


def test_a_mistyped_name_suggests_the_nearest():
    with pytest.raises(ValueError, match="'mse_gradient'"):
        gd.exercise("mse_gradeint")


@each_lesson
def test_a_lesson_sets_its_exercises_untouched(lesson):
    tasks = set_in(lesson)
    answers = [cell for cell in cells(lesson) if "exercise" in cell.metadata.get("tags", [])]
    written = [task for task in tasks if isinstance(task, Write | Algebra)]
    assert [(cell.source, cell.outputs) for cell in answers] == [(x.cell(), []) for x in written]
    cards = [
        cell for cell in cells(lesson) if re.search(r'^gd.exercise\("\w+"\)$', cell.source, re.M)
    ]
    shown = [cell.outputs[0].data["text/markdown"] for cell in cards]
    assert shown == [task._repr_markdown_() for task in tasks]
    assert not [cell for cell in cells(lesson) if re.search(r"\.(hint|solution)\(", cell.source)]
    if lesson.stem[0].isdigit():
        varied = len(tasks) >= 4 and {type(task) for task in tasks} == {Write, Algebra, Choose}
        assert varied, "A lesson needs four exercises, with one of each kind."
        assert any("gd.progress(" in cell.source for cell in cells(lesson)), "No gd.progress cell."


@pytest.mark.slow
@each_lesson
def test_a_lesson_runs_with_its_solutions_filled_in(lesson):
    notebook = nbformat.read(lesson, as_version=4)
    tasks = [task for task in set_in(lesson) if isinstance(task, Write | Algebra)]
    solved = {task.cell(): task.cell(solved=True) for task in tasks}
    for cell in notebook.cells:
        cell.source = solved.get(cell.source, cell.source)
    NotebookClient(notebook, store_widget_state=False).execute()
    summary = next(cell for cell in notebook.cells if "gd.progress(" in cell.source)
    assert f"{len(tasks)} of {len(tasks)} " in summary.outputs[0].data["text/markdown"]
