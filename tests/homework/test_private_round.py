"""A teacher's own notebook, with private solutions, through real nbgrader."""

import copy
import shutil

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from gdlib.cli import main
from tests.homework.notebooks import (
    IMPORTS,
    MEAN_MISS,
    cell,
    feedback,
    hand_out,
    marks_sheet,
    nbgrader,
    replies,
    submit,
    write,
)

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("private homework")]
NAME = "第1周 misses"
OTHERS = '''
scale = np.loadtxt("data/scale.txt")

def scaled_miss(r):
    return mean_miss(r) / scale

Write(scaled_miss, "Divide the mean miss by 4.", [(np.array([1.0, -4, 2]),)], points=4)
Algebra("cube_slope", r"""What is the slope of $x^3 \\\\cdot 1$?""", "3*x**2", why="secret power rule",
        mistakes=[Mistake("x**2", "Bring the power down.")])
Algebra("third", "What is a third of 22?", "22/3", points=5)
Choose("which_way", "Which way?", [Option("Up.", "That raises the loss."), Option("Down.", "Yes.")], "b")
Explain("why_θ", "Why?", "A secret model answer.", ["secret point", "another point"])
'''
RIGHT = {
    "mean_miss": "def mean_miss(r):\n    return sum(abs(r)) / len(r)",
    "scaled_miss": "def scaled_miss(r):\n    return mean_miss(r) / 4",
    "cube_slope": 'cube_slope = "3x²"',
    "third": 'third = "7.33"',
    "which_way": 'which_way = "B"',
}
STUDENTS = {
    "right": RIGHT,
    "blank": {},
    "one_slip": RIGHT | {"mean_miss": "def mean_miss(r):\n    return r.mean()"},
    "one_typo": RIGHT | {"mean_miss": "def mean_miss(r:"},
    "wrong": RIGHT
    | {
        "mean_miss": "def mean_miss(r:\n    return 1",
        "scaled_miss": "def scaled_miss(r):\n    raise ValueError('<b>bold</b>')",
        "cube_slope": 'cube_slope = "x^2"',
        "third": 'third = "7"',
        "which_way": 'which_way = "a"',
    },
    "own_ways": {
        "mean_miss": "import sys\nscale = 7\n\ndef mine(r):\n    print('hello', file=sys.stderr)\n"
        '    return np.abs(r).mean()\n\ngd.exercise("mean_miss").check(mine)',
        "scaled_miss": "def scaled_miss(r):\n    return mine(r) / 4",
        "cube_slope": 'cube_slope = "..."\ngd.exercise("cube_slope").check("3x^2")',
        "third": "third = 22 / 3",
        "which_way": 'which_way = "(b)"',
    },
    "deletes_cells": RIGHT,
    "pastes_elsewhere": RIGHT,
    "edits_a_test": {},
    "copies_cells": RIGHT,
    "thinks_again": RIGHT
    | {
        "mean_miss": "def mean_miss(r):\n    return sizes(r).mean()",
        "which_way": 'which_way = "a"\ngd.exercise("which_way").check(which_way)',
    },
    "moves_cells": RIGHT | {"cube_slope": 'cube_slope = "..."'},
    "loops_in_a_cell": RIGHT | {"cube_slope": "while True:\n    pass"},
    "works_below": RIGHT
    | {
        "mean_miss": "def mean_miss(r):\n    return mean(sizes(r)) * floor(1.5) * scipy.linalg.norm([1])",
        "third": 'third = "..."',
    },
    "uses_names_again": {
        name: f'{code}\ngd.exercise("{name}").check({name})'
        for name, code in (RIGHT | {"third": 'third = "7"'}).items()
    },
    "replaces_a_helper": RIGHT
    | {
        "mean_miss": "def f(r):\n    return abs(r)\n\ndef mean_miss(r):\n    return f(r).mean()\n\n"
        'gd.exercise("mean_miss").check(mean_miss)',
        "third": 'third = "7.33"\ngd.exercise("third").check(third)',
        "cube_slope": 'cube_slope = "3x^2"\ngd.exercise("cube_slope").check(cube_slope)',
    },
    "mends_later": RIGHT
    | {
        "mean_miss": "def f(r):\n    return r\n\ndef mean_miss(r):\n    return f(r).mean()",
        "cube_slope": 'cube_slope = "x"',
    },
    "answers_above": {},
    "has_two_helpers_of_one_name": RIGHT
    | {
        "mean_miss": "def f(r):\n    return abs(r)\n\ndef mean_miss(r):\n    return f(r).mean()",
        "scaled_miss": "def f(r):\n    return r / 4\n\ndef scaled_miss(r):\n    return f(abs(r)).mean()",
    },
}
# A student's own cells, each with the name of the cell that it goes under.
ADDED = {
    "thinks_again": [
        ("mean_miss", "def sizes(r):\n    return abs(r)"),
        ("which_way", 'which_way = "b) Down."'),
        ("why_u3b8", "# Because I say so."),
    ],
    "works_below": [
        ("mean_miss", "from numpy import mean"),
        ("cube_slope", "sizes = lambda r: size_of(r)"),
        ("cube_slope", "not Python at all"),
        ("which_way", "def size_of(r):\n    return abs(r)"),
        ("which_way", "import scipy.linalg"),
        ("which_way", "from math import *"),
        ("which_way", "third = np.mean([22, 0, 0])"),
    ],
    "replaces_a_helper": [
        (
            "mean_miss",
            'def f(a, b):\n    return a + b\n\ngd.exercise("mean_miss").check(mean_miss)',
        ),
        ("which_way", "mean_miss = lambda: 1"),
        ("third", "for third in [1, 2]:\n    pass\nthird = 100"),
        ("cube_slope", "def cube_slope(x):\n    return 3 * x**2"),
    ],
    "mends_later": [("cube_slope", 'def f(r):\n    return abs(r)\n\ncube_slope = r"3x^2"')],
    "answers_above": [
        ("cube_slope-question", 'gd.exercise("cube_slope").check("3x^2")'),
        *((f"{name}-question", code) for name, code in RIGHT.items() if name != "cube_slope"),
    ],
    "uses_names_again": [
        ("mean_miss", "mean_miss = mean_miss(np.ones(3))"),
        ("cube_slope", "cube_slope = 3 * 2**2"),
        ("third", "third = 7.333"),
        ("which_way", "third = 1"),
    ],
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teacher")
    (folder / "data").mkdir()
    (folder / "data/scale.txt").write_text("4", encoding="utf-8")
    notebook = write(
        folder / f"{NAME}.ipynb",
        "md:# Misses",
        IMPORTS,
        new_code_cell('print(np.loadtxt("data/scale.txt"))', metadata={"tags": ["given"]}),
        MEAN_MISS,
        'np.savetxt("secret.txt", [22 / 3])',
        'def mean_miss(r):\n    return ...\n\ngd.exercise("mean_miss").check(mean_miss)',
        OTHERS,
        'gd.exercise("cube_slope").check("3*x**2")  # the teacher tried the secret answer',
    )
    course = folder / "class"
    main(["homework", str(course), str(notebook)])
    nbgrader(course, "generate_assignment", NAME)
    for student, answers in STUDENTS.items():
        work = hand_out(course, NAME)
        for name, code in answers.items():
            cell(work, f"{name}-answer").source = code
        if student == "deletes_cells":
            for name in [
                "homework-set-up",
                "mean_miss",
                "which_way-answer",
                "which_way",
                "why_u3b8",
            ]:
                work.cells.remove(cell(work, name))
        if student == "pastes_elsewhere":
            work.cells = [new_code_cell(x.source) for x in work.cells if x.cell_type == "code"]
        if student == "edits_a_test":
            cell(work, "mean_miss").source = "pass"
        if student == "copies_cells":
            for name in ["homework-set-up", "mean_miss-answer", "mean_miss"]:
                twin = copy.deepcopy(cell(work, name))
                twin.id += "-copy"
                work.cells.insert(work.cells.index(cell(work, name)) + 1, twin)
        if student == "moves_cells":
            words = work.cells.index(cell(work, "why_u3b8"))
            work.cells.insert(words + 1, new_markdown_cell("Because I say so."))
            work.cells += [new_code_cell('cube_slope = "3x^2"')]
            for name in ["which_way-answer", "homework-set-up"]:
                work.cells.append(work.cells.pop(work.cells.index(cell(work, name))))
        for above, code in ADDED.get(student, []):
            work.cells.insert(work.cells.index(cell(work, above)) + 1, new_code_cell(code))
        submit(course, NAME, student, work)
    for command in (
        ["autograde", NAME, "--Execute.timeout=12"],
        ["generate_feedback", NAME],
        ["export"],
    ):
        nbgrader(course, *command)
    return course


def test_the_marks_sheet(course):
    scores = {student: score for student, (score, _) in marks_sheet(course, NAME).items()}
    assert {most for _, most in marks_sheet(course, NAME).values()} == {3 + 4 + 2 + 5 + 1 + 2}
    assert scores == {
        "right": 15,
        "blank": 0,
        "one_slip": 12,
        "one_typo": 12,
        "wrong": 0,
        "own_ways": 15,
        "deletes_cells": 14,
        "pastes_elsewhere": 15,
        "edits_a_test": 0,
        "copies_cells": 15,
        "thinks_again": 15,
        "moves_cells": 15,
        "loops_in_a_cell": 13,
        "works_below": 15,
        "replaces_a_helper": 15,
        "mends_later": 15,
        "answers_above": 15,
        "has_two_helpers_of_one_name": 15,
        "uses_names_again": 15,
    }


def test_one_slip_is_charged_once(course):
    said = replies(course, NAME, "one_slip")
    assert said["mean_miss"] == (0, "Not right. High and low misses cancel.")
    assert said["scaled_miss"][0] == 4 and "an earlier answer" in said["scaled_miss"][1]


def test_each_wrong_answer_is_diagnosed_and_a_students_text_stays_text(course):
    said = {name: text for name, (_, text) in replies(course, NAME, "wrong").items()}
    assert "stopped with an error" in said["mean_miss"] and "<b>bold</b>" in said["scaled_miss"]
    assert "Bring the power down." in said["cube_slope"] and "raises the loss" in said["which_way"]


def test_no_secret_reaches_a_student_but_the_marker_sees_the_guide(course):
    released = [path for path in (course / "release").rglob("*") if path.is_file()]
    assert {path.name for path in released} == {f"{NAME}.ipynb", "scale.txt"}
    texts = [path.read_text(encoding="utf-8") for path in released]
    for text in [*texts, *(feedback(course, NAME, student).text for student in STUDENTS)]:
        assert "secret" not in text and "3*x**2" not in text
    marked = course / "autograded/right" / NAME / f"{NAME}.ipynb"
    assert "secret point" in marked.read_text(encoding="utf-8")


def test_no_file_that_the_teachers_code_writes_reaches_a_student(course):
    sent = {path.name for path in (course / "feedback").rglob("*") if path.is_file()}
    assert sent == {f"{NAME}.html", "scale.txt"}


def test_a_students_own_run_notes_answers_and_judges_none(course):
    work = hand_out(course, NAME)
    answers = {"mean_miss": "r.sum()", "which_way": "Up", "cube_slope": "3x^2", "third": "r.sum()"}
    for name, answer in answers.items():
        typed = cell(work, f"{name}-answer")
        typed.source = typed.source.replace("...", answer)
    NotebookClient(work, resources={"metadata": {"path": course / "release" / NAME}}).execute()
    said = [
        out.data["text/plain"] for x in work.cells for out in x.get("outputs", []) if "data" in out
    ]
    assert [text.split(".")[0] for text in said[:-1]] == ["Noted", "Not yet", "Not yet", "Noted"]
    assert "`scaled_miss` | Not attempted" in said[-1] and "`cube_slope` | Noted" in said[-1]


def test_nbgrader_validates_the_source_and_a_finished_hand_out_but_not_a_blank_one(course):
    def validates(folder):
        return "Success!" in nbgrader(course, "validate", f"{folder}/{NAME}/{NAME}.ipynb")

    assert validates("source") and not validates("release")


def test_words_in_a_cell_of_the_students_own_wait_for_the_teacher(course):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        waiting = [x.student.id for x in book.assignment_submissions(NAME) if x.needs_manual_grade]
    assert {"moves_cells", "thinks_again"} <= {*waiting} and "blank" not in waiting


def test_when_the_marking_itself_fails_the_teacher_is_told_and_nothing_leaks(course, tmp_path):
    broken = shutil.copytree(course, tmp_path / "class")
    (broken / "source" / NAME / "data/scale.txt").unlink()
    with pytest.raises(RuntimeError, match="declares the exercises stops with FileNotFound"):
        nbgrader(broken, "autograde", NAME, "--student", "right", "--force")
    assert not (broken / "autograded/right" / NAME).exists()
