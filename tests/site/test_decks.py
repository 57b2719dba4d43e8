import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import gdlib as gd
from tools.catalogue import LESSONS
from tools.site.decks import deck
from tools.site.lesson import LessonError, exercise_name, figure_output, settings
from tools.site.quotes import Prose
from tools.site.slides import body

TEXT = "# A title\n\n## 1. Steps\n\nA step is short. It goes downhill.\nThen it stops.\n\nA step is cheap."


def slides_of(folder, *cells):
    nbformat.write(new_notebook(cells=list(cells)), folder / "lesson.ipynb")
    return BeautifulSoup(deck(folder / "lesson.ipynb", {}), "html.parser").select(
        "section[data-cell]"
    )


def asking(cell, *slides):
    cell.metadata["gdlib"] = {"slides": list(slides)}
    return cell


def working():
    steps = (
        gd.Derivation("(x + 1)*(x + 1) - 1")
        .step("x**2 + 2*x + 1 - 1", "expand")
        .step("x**2 + 2*x", "cancel")
        .step("x*(x + 2)", "factor")
    )
    shown = new_output("execute_result", {"text/markdown": steps._repr_markdown_()})
    return new_code_cell(
        "# The working", outputs=[shown], metadata={"jupyter": {"source_hidden": True}}
    )


@pytest.mark.parametrize(
    "quote, found",
    [
        ("It goes", "It goes"),
        ("A step is s[…]downhill.", "A step is short. It goes downhill."),
        ("It goes[…]", "It goes downhill.\nThen it stops."),
        ("is cheap[…]", "is cheap."),
    ],
)
def test_a_quote_is_the_lessons_own_words(quote, found):
    assert Prose([new_markdown_cell(TEXT)]).passage([quote]) == found


@pytest.mark.parametrize(
    "slide, said",
    [
        ({"show": ["A step is long"]}, "has 0 times"),
        ({"show": ["A step"]}, "has 2 times"),
        ({"show": ["It goes[…]uphill."]}, "does not follow"),
        ({"show": "It goes"}, "a list"),
        ({"haeding": "Steps"}, "'haeding'"),
    ],
)
def test_a_slide_that_has_drifted_stops_the_build_and_names_its_cell(tmp_path, slide, said):
    with pytest.raises(LessonError, match=f"lesson.ipynb, cell first: .*{said}"):
        slides_of(tmp_path, asking(new_markdown_cell(TEXT, id="first"), slide))


def test_a_derivation_comes_a_line_at_a_time_and_may_take_two_slides(tmp_path):
    cell = asking(
        working(), {"heading": "One", "lines": [0, 2]}, {"heading": "Two", "lines": [1, None]}
    )
    one, two = slides_of(tmp_path, new_markdown_cell(TEXT), cell)
    assert [why.text for why in one.select(".gd-row.fragment .gd-why")] == ["cancel"]
    assert [why.text for why in two.select(".gd-row.fragment .gd-why")] == ["factor"]
    assert two.select_one(".gd-left").text == one.select_one(".gd-left").text != ""


@pytest.mark.parametrize(
    "heading, quotes, answers",
    [
        ("Steps", ["Look.", "It falls."], []),
        ("Does it fall?", ["Look.", "It falls."], ["It falls."]),
        ("Does it fall?", ["Look.", "It falls.", "How far?", "A metre."], ["A metre."]),
    ],
)
def test_words_beside_a_figure_are_an_answer_only_after_a_question(heading, quotes, answers):
    cell = new_markdown_cell("Look. It falls. How far? A metre.")
    first, *clicks = ({"show": [quote]} for quote in quotes)
    plan = {"controls": [], "folder": "", "alt": "", "wide": {"size": [600, 300]}}
    shown = body(first | {"heading": heading, "clicks": clicks}, cell, plan, Prose([cell]))
    found = BeautifulSoup(shown, "html.parser").select(".gd-answer")
    assert [each.text.strip() for each in found] == answers


def test_a_lesson_that_asks_for_no_slides_gets_the_obvious_ones(tmp_path):
    cells = new_markdown_cell("# A title"), new_markdown_cell("## 1. Steps\n\nSay this."), working()
    title, steps, vote = slides_of(tmp_path, *cells, new_code_cell('gd.exercise("fair_race")'))
    assert (title.h2.text, steps.h2.text) == ("A title", "Steps")
    assert "Say this." in steps.aside.text and "Say this." not in steps.select_one(".gd-body").text
    assert "Mini-batch descent" in vote.select_one(".gd-correct").text
    assert "900,000" in vote.select_one(".fragment").text


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_every_live_figure_and_choice_has_a_slide_and_every_quote_is_found(lesson):
    cells = nbformat.read(lesson, 4).cells
    slides = [slide for cell in cells for slide in settings(cell).get("slides", [])]
    beside_figures = [slide.get("exercise") for slide in slides]
    for cell in cells:
        name, shown = exercise_name(cell), figure_output(cell)
        is_live = shown and shown.data["text/plain"].startswith("<Live")
        is_choice = name and gd.exercise(name).kind == "choose" and name not in beside_figures
        if is_choice or is_live and not re.search(r"\.answer\b", cell.source):
            assert "slides" in settings(cell), cell.id
    headings = [slide["heading"] for slide in slides[1:]]
    assert len(set(headings)) == len(headings) > 3
    prose = Prose(cells)
    for step in (step for slide in slides for step in [slide, *slide.get("clicks", [])]):
        text = prose.passage(step.get("show", [])).replace("\\$", "")
        assert text.count("$") % 2 == text.count("**") % 2 == 0, text
