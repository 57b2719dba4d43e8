import re
import runpy
from types import SimpleNamespace

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from scipy.optimize import least_squares

import gdlib as gd
from gdlib.labs.finding import by_lesson
from tools.catalogue import NOTEBOOKS, ROOT, cells


def test_the_contributors_examples_run(tmp_path):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/contributing.md").read_text(encoding="utf-8"), re.S
    )
    blocks.sort(key=lambda code: "__future__" not in code)  # that import has to come first
    (tmp_path / "examples.py").write_text("\n".join(blocks), encoding="utf-8")
    lab = SimpleNamespace()
    made = runpy.run_path(str(tmp_path / "examples.py"), {"gd": gd, "lab": lab})
    lab.parabola = made["parabola"]
    made["test_parabola"]()
    assert gd.exercise("slope_of_a_square").check("x + x").passed
    task, choice = gd.exercise("mean_miss"), gd.exercise("which_way")
    assert choice.check("b").passed and "raise the loss" in choice.check("a").message
    assert task.cell() + "\n" in blocks and not task.verdict.attempted
    assert "cancel" in task.check(lambda r: r.mean()).message

    x, y = made["robust"].X1[:, 1], made["robust"].y
    best = least_squares(lambda t: t[0] + t[1] * x - y, [0, 1], loss="huber", ftol=1e-14).x
    for theta in (made["trace"].theta, gd.newton(made["robust"]).theta, [0.25, 2]):
        assert theta == pytest.approx(best, abs=1e-4)


def test_a_teachers_notebook_shows_cards_and_marks_answers():
    text = (
        (ROOT / "docs/contributing.md").read_text(encoding="utf-8").partition("## Adding an ex")[2]
    )
    blocks = re.findall(r"```python\n(.*?)```", text, re.S)
    answered = [x.replace("return ...", "return sum(abs(r)) / len(r)") for x in blocks]
    book = new_notebook(cells=[new_code_cell(x) for x in [*answered, "gd.progress()"]])
    NotebookClient(book).execute()
    card, verdict, _, untouched, *_, summary = (cell.outputs for cell in book.cells)
    assert "return np.abs(r).mean()" in card[0].data["text/markdown"] and untouched == []
    assert verdict[0].data["text/plain"].startswith("Passed.")
    assert "1 of 2 passed" in summary[0].data["text/markdown"]


def test_the_teaching_plans_name_real_exercises():
    text = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    names = set(re.findall(r"`(\w+)`", text.partition("## Homework that")[0])) - {
        "code",
        "gdlib",
        "wheels",
    }
    exercises = {task.name for tasks in by_lesson().values() for task in tasks}
    assert "sigmoid" in names and names - exercises == set()


@pytest.mark.parametrize("lesson", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_the_readme_and_the_map_list_each_lesson(lesson):
    assert lesson.name in (ROOT / "README.md").read_text(encoding="utf-8")
    assert any(lesson.name in cell.source for cell in cells(NOTEBOOKS[0], "markdown"))


def test_the_api_reference_gives_a_short_name_only_to_what_gd_has():
    text = (ROOT / "docs/api.rst").read_text(encoding="utf-8")
    assert set(re.findall(r"auto\w+:: (\w+)(?:\(\))?$", text, re.M)) == set(gd.__all__)
