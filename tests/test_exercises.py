"""Every declared exercise, and the notebooks that set them."""

import re
from copy import deepcopy

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import gdlib as gd
from gdlib.exercises import LESSONS as MODULES
from gdlib.exercises import of_lesson
from gdlib.exercises.algebra import Algebra
from gdlib.exercises.choose import Choose
from gdlib.exercises.write import Write
from tools.catalogue import LESSONS, cells

TASKS = [task for lesson in MODULES for task in of_lesson(lesson)]
each_task = pytest.mark.parametrize("task", TASKS, ids=lambda task: task.name)
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


def set_in(lesson):
    return of_lesson(lesson.stem.split("_")[0])


@each_task
def test_the_shown_solution_passes_and_the_stub_is_not_attempted(task):
    assert gd.exercise(task.name) is task
    exec(re.search(r"```python\n(.*)```", task.solution(), re.S)[1], {"gd": gd, "np": np})
    assert task.verdict.passed, task.verdict
    exec(task.cell(), {"gd": gd})
    assert task.verdict.status == "Not attempted" and task.answer is None


@each_task
def test_each_declared_mistake_gets_its_own_diagnosis(task):
    if isinstance(task, Choose):
        mistakes = {k: reply for k, reply in task.replies.items() if k != task.reference}
        assert len(set(mistakes.values())) == len(mistakes)
    else:
        mistakes = task.mistakes
    assert mistakes
    for wrong, message in mistakes.items():
        verdict = task.check((lambda *a, f=wrong: f(*deepcopy(a))) if callable(wrong) else wrong)
        assert not verdict.passed and verdict.message == message


def test_hints_come_one_at_a_time_and_then_point_to_the_solution():
    task = Algebra("new", "Twice x?", "2*x", ["first", "second"], "Add.", {})
    shown = [task.hint() for _ in range(3)]
    assert "first" in shown[0] and "second" not in shown[0]
    assert "second" in shown[1] and "solution()" in shown[2]


def test_a_mistyped_name_suggests_the_nearest():
    with pytest.raises(ValueError, match="'mse_gradient'"):
        gd.exercise("mse_gradeint")


@each_lesson
def test_a_lesson_sets_its_exercises_untouched(lesson):
    tasks = set_in(lesson)
    answers = [cell for cell in cells(lesson) if "exercise" in cell.metadata.get("tags", [])]
    assert [cell.source for cell in answers] == [task.cell() for task in tasks]
    assert not [cell for cell in cells(lesson) if re.search(r"\.(hint|solution)\(", cell.source)]
    if lesson.stem[0].isdigit():
        assert len(tasks) >= 4 and {type(task) for task in tasks} == {Write, Algebra, Choose}


@each_lesson
def test_a_lesson_runs_with_its_solutions_filled_in(lesson):
    notebook, tasks = nbformat.read(lesson, as_version=4), set_in(lesson)
    solved = {task.cell(): task.cell(solved=True) for task in tasks}
    for cell in notebook.cells:
        cell.source = solved.get(cell.source, cell.source)
    NotebookClient(notebook, store_widget_state=False).execute()
    summary = next(cell for cell in notebook.cells if cell.id == "progress")
    assert f"{len(tasks)} of {len(tasks)} " in summary.outputs[0].data["text/markdown"]
