import re
import runpy
from types import SimpleNamespace

import pytest

import gdlib as gd
from gdlib.labs.finding import by_lesson
from tools.catalogue import LESSONS, ROOT, cells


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
    assert made["formula"].check("x + x").passed
    task, choice = made["task"], made["choice"]
    assert choice.check("b").passed and "raise the loss" in choice.check("a").message
    assert task.verdict.passed and "cancel" in task.check(lambda r: r.mean()).message


def test_the_teaching_plans_name_real_exercises():
    text = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    names = set(re.findall(r"`(\w+)`", text)) - {"code", "gdlib", "wheels"}
    exercises = {task.name for tasks in by_lesson().values() for task in tasks}
    assert "sigmoid" in names and names - exercises == set()


@pytest.mark.parametrize("lesson", LESSONS[1:], ids=lambda path: path.stem)
def test_the_readme_and_the_map_list_each_lesson(lesson):
    assert lesson.name in (ROOT / "README.md").read_text(encoding="utf-8")
    assert any(lesson.name in cell.source for cell in cells(LESSONS[0], "markdown"))


def test_the_api_reference_gives_a_short_name_only_to_what_gd_has():
    text = (ROOT / "docs/api.rst").read_text(encoding="utf-8")
    assert set(re.findall(r"auto\w+:: (\w+)(?:\(\))?$", text, re.M)) == set(gd.__all__)
