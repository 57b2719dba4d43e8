"""The three problem sets: under nbval, and through the manual's round of real nbgrader."""

import re
import subprocess
import sys
from importlib import import_module

import nbformat
import pytest
from nbclient import NotebookClient

from gdlib.cli import main
from gdlib.exercises import Algebra, Choose, Explain, Write, source
from tests.homework.notebooks import (
    MANUAL,
    cell,
    feedback,
    hand_out,
    marks_sheet,
    nbgrader,
    replies,
    submit,
)
from tools.catalogue import PROBLEM_SETS, cells

each_set = pytest.mark.parametrize("path", PROBLEM_SETS, ids=lambda path: path.stem)
STUDENTS = ["right", "blank", "partly_wrong", "endless_loop", "no_check_lines", "second_tries"]


def tasks_of(path, kinds=Algebra | Choose | Explain | Write):
    tasks = import_module(f"gdlib.labs.{path.stem}.exercises").EXERCISES
    return [task for task in tasks if isinstance(task, kinds)]


def test_there_are_three_sets():
    assert len(PROBLEM_SETS) == 3


@each_set
def test_a_set_has_eight_to_twelve_problems_and_one_or_two_in_words(path):
    assert 8 <= len(tasks_of(path)) <= 12 and len(tasks_of(path, Explain)) in (1, 2)
    spaces = [x.source for x in cells(path, "markdown") if "words" in x.metadata.get("tags", [])]
    assert spaces == [task.cell() for task in tasks_of(path, Explain)]
    assert all(task.hints for task in tasks_of(path, Algebra | Write))


@pytest.mark.slow
@each_set
def test_nbval_runs_the_set_solved(path, tmp_path):
    notebook, tasks = nbformat.read(path, 4), tasks_of(path, Algebra | Write)
    solved = {task.cell(): task.cell(solved=True) for task in tasks}
    for part in notebook.cells:
        part.source = solved.get(part.source, part.source)
    passed = f"assert all(gd.exercise(name).verdict for name in {[task.name for task in tasks]})"
    notebook.cells.append(nbformat.v4.new_code_cell(passed))
    nbformat.write(notebook, tmp_path / path.name)
    nbval = [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", path.name]
    done = subprocess.run(nbval, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and f"{len(cells(path)) + 1} passed" in done.stdout, done.stdout


def answer(work, task, text):
    """Type into the hand-out, in place of the three dots."""
    typed = cell(work, f"{task.name}-answer")
    blank = "    return ..." if isinstance(task, Write) else "..."
    assert typed.source.count(blank) == 1
    typed.source = typed.source.replace(blank, text)


def answers_of(student, path):
    """What the student types for each problem, and the reply that each wrong answer deserves."""
    if student == "blank":
        return {}, dict.fromkeys(tasks_of(path, Algebra | Choose | Write), "Not attempted")
    typed = {task: task.reference for task in tasks_of(path, Algebra | Choose)}
    typed |= {task: source.body(task.reference) for task in tasks_of(path, Write)}
    formula, choice, function = (tasks_of(path, kind)[0] for kind in (Algebra, Choose, Write))
    if student == "second_tries":  # wrong at first, and then right in a cell of their own
        return typed | {formula: "123456"}, {}
    if student == "endless_loop":
        return typed | {function: "    while True:\n        pass"}, {function: "never ends"}
    if student == "partly_wrong":
        slip, reply = next(iter(formula.mistakes.items()))
        letter = next(letter for letter in choice.options if letter != choice.reference)
        typed |= {formula: slip, choice: letter, function: "    return undefined"}
        return typed, {formula: reply, choice: choice.replies[letter], function: "NameError"}
    return typed, {}


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(x, marks=pytest.mark.xdist_group(f"{x.stem} marked")) for x in PROBLEM_SETS
    ],
    ids=lambda path: path.stem,
)
def marked(request, tmp_path_factory):
    path, course = request.param, tmp_path_factory.mktemp("class")
    name = path.stem.replace("problem_set", "homework")
    manual = MANUAL.read_text(encoding="utf-8").replace("homework_1", name)
    first, *rest = (line.split() for line in re.findall(r"^nbgrader ([a-z_0-9 ]+)#", manual, re.M))
    main(["homework", str(course)])
    nbgrader(course, *first)
    for student in STUDENTS:
        work = hand_out(course, name)
        for task, text in answers_of(student, path)[0].items():
            answer(work, task, text)
        if student == "no_check_lines":
            for part in work.cells:
                part.source = re.sub(r".*\.check\(.*", "", part.source)
        if student == "second_tries":
            formula, function = tasks_of(path, Algebra)[0], tasks_of(path, Write)[0]
            retry = f"{formula.cell(solved=True)}\n{function.name} = 0  # scratch work"
            work.cells.append(nbformat.v4.new_code_cell(retry))
        submit(course, name, student, work)
    for command in rest:
        nbgrader(course, *command)
    return course, name, path


@pytest.mark.slow
@pytest.mark.parametrize("student", STUDENTS)
def test_each_student_gets_the_marks_and_the_feedback_that_they_deserve(marked, student):
    course, name, path = marked
    wrong, said = answers_of(student, path)[1], replies(course, name, student)
    tasks = tasks_of(path, Algebra | Choose | Write)
    earned = {task.name: 0 if task in wrong else task.points for task in tasks}
    assert {problem: points for problem, (points, _) in said.items()} == earned
    for task in tasks:
        assert wrong.get(task, "Passed.") in said[task.name][1]
        assert "Traceback" not in said[task.name][1]
    total = sum(task.points for task in tasks_of(path))
    assert marks_sheet(course, name)[student] == (sum(earned.values()), total)
    assert feedback(course, name, student).select(".output_png img")


@pytest.mark.slow
def test_the_hand_out_runs_blank_with_its_signatures_and_shows_no_solution(marked):
    course, name, path = marked
    work = hand_out(course, name)
    for task in tasks_of(path, Write):
        assert cell(work, f"{task.name}-answer").source.startswith(f"def {task.signature}:")
        assert cell(work, task.name).metadata.editable is False
    for task in tasks_of(path):
        work.cells.append(nbformat.v4.new_code_cell(f'gd.exercise("{task.name}")'))
        work.cells.append(nbformat.v4.new_code_cell(f'gd.exercise("{task.name}").solution()'))
    NotebookClient(work, store_widget_state=False).execute()
    outputs = [out.get("data", {}) for part in work.cells for out in part.get("outputs", [])]
    shown = [*(part.source for part in work.cells), *(x.get("text/markdown", "") for x in outputs)]
    secrets = [task.why for task in tasks_of(path, Algebra | Choose | Write)]
    secrets += [source.body(task.reference) for task in tasks_of(path, Write)]
    secrets += [x for task in tasks_of(path, Explain) for x in [task.reference, *task.guide]]
    assert [x for x in [*secrets, "Solution", "Marking guide"] if x in "\n".join(shown)] == []
