"""What the committed notebooks show before anyone runs them."""

import ast
import re

import nbformat
import pytest

from gdlib.labs import folders
from gdlib.server import WIDGET
from tools.catalogue import NOTEBOOKS, cells, folder_of, labs

each_lesson = pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda path: path.stem)


@each_lesson
def test_committed_executed_with_pictures_and_no_widget_state(lesson):
    assert "widgets" not in nbformat.read(lesson, as_version=4).metadata
    code = cells(lesson)
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [out for out in outputs if "ename" in out or out.get("name") == "stderr"]
    assert not [out for out in outputs if WIDGET in out.get("data", {})]
    pictures = [out for out in outputs if "image/png" in out.get("data", {})]
    assert pictures and all(len(out.metadata["image/png"]["alt"]) > 30 for out in pictures)


@each_lesson
def test_only_timings_escape_nbval(lesson):
    for cell in cells(lesson):
        if "nbval" in (cell.source + str(cell.metadata)).lower():
            assert "perf_counter" in cell.source and "nbval-skip" not in str(cell.metadata)


@each_lesson
def test_links_lead_to_lessons_and_headings_that_exist(lesson):
    text = "\n".join(cell.source for cell in cells(lesson, "markdown"))
    for name, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", text):
        target = lesson.parent / name if name else lesson
        assert target in NOTEBOOKS, name
        source = "\n".join(cell.source for cell in cells(target, "markdown"))
        anchors = [title.replace(" ", "-") for title in re.findall(r"^#+ (.*)", source, re.M)]
        assert not anchor or anchor in anchors, f"{name}#{anchor}"


@each_lesson
def test_the_lesson_shows_each_live_figure_of_its_folder(lesson):
    shown = {
        f"{folder_of(lesson)}.{name}"
        for cell in cells(lesson)
        if any("<Live figure" in out.get("data", {}).get("text/plain", "") for out in cell.outputs)
        for name in re.findall(r"lab\.(\w+)\(", cell.source)
    }
    assert shown and shown == {name for name in labs() if name.startswith(f"{folder_of(lesson)}.")}


def test_each_lesson_has_one_folder_and_each_folder_a_lesson():
    assert sorted(map(folder_of, NOTEBOOKS)) == folders()


def is_folded(cell):
    return cell.metadata.get("jupyter", {}).get("source_hidden", False)


@each_lesson
def test_a_folded_cell_says_in_one_short_line_what_it_is(lesson):
    first_lines = [cell.source.partition("\n")[0] for cell in cells(lesson) if is_folded(cell)]
    assert first_lines and [x for x in first_lines if not re.fullmatch(r"# \S.{8,65}", x)] == []


def machinery(source):
    """What a beginner could not be expected to write."""
    found = re.findall(r"Derivation|catch_warnings|errstate|itertools|exercise\(\S+\)$", source)
    hard = ast.Assert | ast.Lambda | ast.Try | ast.ClassDef | ast.Starred | ast.NamedExpr
    for node in ast.walk(ast.parse(source)):
        unpacks = isinstance(node, ast.keyword) and node.arg is None
        if unpacks or isinstance(node, hard | ast.DictComp | ast.GeneratorExp | ast.JoinedStr):
            found.append(ast.unparse(node))
    return [x for x in found if ".check(" not in x]


@each_lesson
def test_open_code_is_code_that_a_beginner_could_write(lesson):
    assert [
        x for cell in cells(lesson) if not is_folded(cell) for x in machinery(cell.source)
    ] == []


@each_lesson
def test_no_definition_is_shown_twice(lesson):
    outputs = [out.get("data", {}) for cell in cells(lesson) for out in cell.outputs]
    text = "\n".join(data.get("text/markdown", "") for data in outputs)
    given = [
        x for line in re.findall(r"^where (.*)\.$", text, re.M) for x in line.split(", &ensp; ")
    ]
    assert len(given) == len(set(given))
