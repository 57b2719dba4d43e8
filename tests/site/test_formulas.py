import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

import gdlib as gd
from gdlib.derivation.layout import Row, aligned
from tools.catalogue import NOTEBOOKS
from tools.site import formulas
from tools.site.quotes import markdown_of


def parsed(latex):
    return BeautifulSoup(formulas.display(latex.strip("$\n")), "html.parser")


def bare(latex):
    """Without what only sets a formula out."""
    layout = r"\\[()]|\\displaystyle|\{\}|\\q?quad|\\(begin|end)\{aligned\}|\\\\(\[.*?\])?|\\;|&|\s"
    return re.sub(layout, "", latex)


@pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda path: path.stem)
def test_cutting_a_lessons_formulas_loses_nothing_and_leaves_every_piece_whole(lesson):
    text = "\n".join(map(markdown_of, nbformat.read(lesson, 4).cells))
    for latex in re.findall(r"\$\$(.*?)\$\$", text, re.S):
        page, rows = parsed(latex), formulas.rows(latex)
        pieces = [
            piece.text for piece in page.select(":is(.gd-formula, .gd-left, .gd-right) .math")
        ]
        for row in rows:
            latex = latex.replace(row.why, "", 1)
        assert bare("".join(pieces)) == bare(latex)
        assert not any(
            "\\" in why.text for why in page.select(".gd-why") if not why.select(".math")
        )
        for piece in pieces:
            for opens, closes in [(r"(?<!\\)\{", r"(?<!\\)\}"), (r"\\left\b", r"\\right\b")]:
                assert len(re.findall(opens, piece)) == len(re.findall(closes, piece))


def test_a_long_formula_breaks_before_its_signs_but_not_inside_a_bracket():
    page = parsed(r"J = -y \ln(p + q + r + s) - (1 - y) \ln(1 - p) + \frac{a + b}{2}")
    assert [bare(piece.text) for piece in page.select(".math")] == [
        "J",
        r"=-y\ln(p+q+r+s)",
        r"-(1-y)\ln(1-p)",
        r"+\frac{a+b}{2}",
    ]


words = st.text("abx &<>{}$%_\\#", min_size=1, max_size=12).filter(str.strip)


@given(st.lists(words, min_size=1, max_size=12).map(" ".join), st.integers(1, 40))
def test_a_reason_comes_back_as_the_same_plain_text(why, terms):
    """Whether it was beside its line or beneath it, and on one line or several."""
    page = parsed(aligned([Row("y", "= " + "+".join("x" * terms), why), Row("", "= z", "")]))
    first, second = page.select(".gd-why")
    for letter in first.select(".math"):
        letter.replace_with(letter.text[2:-2])
    assert first.text.split() == why.split() and not first.find() and not second.text


def test_a_derivation_becomes_its_rows():
    working = gd.Derivation("(x + 1)**2").step("x**2 + 2*x + 1", "multiply out")
    latex = working._repr_markdown_().split("$$")[1]
    (row,) = parsed(latex).select(".gd-row")
    assert bare(row.select_one(".gd-right").text).replace(r"\,", "") == "=x^{2}+2x+1"
    assert row.select_one(".gd-why").text == "multiply out"


def test_columns_that_are_not_a_derivation_are_left_to_mathjax():
    assert formulas.rows(r"\begin{aligned} a &= 1 & b &= 2 \end{aligned}") == []
    assert (
        formulas.rows(r"\begin{aligned} a &= 1 \end{aligned} \begin{aligned} b &= 2 \end{aligned}")
        == []
    )
