"""Cards, verdicts and summaries, as a kernel shows them."""

import pytest
from markdown_it import MarkdownIt
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import gdlib as gd
from gdlib.exercises import Choose, Option
from gdlib.exercises.appendix_maths import reading_list
from gdlib.exercises.card import unbroken
from tools.catalogue import LESSONS, cells

WRITTEN = sum("exercise" in cell.metadata.get("tags", []) for cell in cells(LESSONS[1]))


def outputs(*sources):
    """The text that each cell shows once they have all run."""
    book = new_notebook(cells=[new_code_cell(x) for x in ["import gdlib as gd", *sources]])
    NotebookClient(book, allow_errors=True).execute()
    return [
        " ".join(out.get("ename") or out.data["text/plain"] for out in cell.outputs)
        for cell in book.cells[1:]
    ]


def answer(name, text):
    return f'gd.exercise("{name}").check({text})'


def test_an_untouched_cell_shows_nothing_and_forgotten_quotes_are_named():
    blank = [answer("boundary", "..."), answer("boundary", '"..."'), gd.exercise("sigmoid").cell()]
    unquoted = [answer("boundary", x) for x in ("-b/w", "3x + 40", "“-b/w”", '"-b/w')]
    other = ["f = 1 +\n" + answer("sigmoid", "f"), answer("boundry", "1")]
    shown = outputs(*blank, *unquoted, answer("fair_race", "a"), *other)
    assert shown[:3] == ["", "", ""]
    assert all("plain quotes" in text for text in shown[3:8])
    assert shown[8:] == ["SyntaxError", "ValueError"]


def test_the_summary_follows_answers_that_are_given_after_it():
    summary, *_ = outputs(
        'gd.progress("01")',
        answer("next_theta", '"96.67"'),
        answer("slope_of_a_parabola", '"6θ + 5"'),
        answer("slope_of_a_parabola", '"6θ"'),
        answer("partial_slope", '"2b + 3w"'),
        answer("partial_slope", "2b + 3w"),
    )
    assert f"1 of {WRITTEN} passed" in summary
    assert [line for line in summary.splitlines() if "✓" in line] == ["- `next_theta` ✓ passed"]


def test_a_new_kernel_denies_no_verdict_that_the_page_may_hold():
    gd.exercise("next_theta").check("90")
    for summary in (gd.progress("01"), reading_list()):
        assert not any(word in summary.lower() for word in ["not ", "0 of", "✓"])


def test_a_choice_counts_if_it_is_answered_in_code():
    assert "what_we_seek" not in gd.progress("01")
    gd.exercise("what_we_seek").check("c")
    assert f"1 of {WRITTEN + 1} passed" in gd.progress("01")


@pytest.mark.parametrize("name", ["line_loss", "partial_slope", "what_we_seek"])
def test_the_card_folds_each_hint_and_then_the_solution(name):
    task = gd.exercise(name)
    showing, *folds = task._repr_markdown_().split("<details>")
    *hints, solution = folds[len(getattr(task, "options", [])) :]
    assert unbroken(task.question) in showing and unbroken(task.why) not in showing
    assert all(unbroken(hint) in fold for hint, fold in zip(task.hints, hints, strict=True))
    assert "Solution" in solution and unbroken(task.why) in solution


def test_a_card_keeps_each_short_formula_on_one_line():
    options = [Option("$p = 1$", "No."), Option("$q$", "Yes.")]
    card = Choose("pick", r"Is $2 \times p$ one?", options, "b", ["$1 - p$"])._repr_markdown_()
    assert all(part in card for part in [r"${2 \times p}$", "${p = 1}$", "$q$", "${1 - p}$"])


@pytest.mark.parametrize(
    "text",
    ["`$a + b$`", "```\n$a + b$\n```", "$$a + b$$", r"\$1 + \$2", f"${'a + ' * 20}b$ - or - $c$"],
)
def test_a_card_leaves_code_money_and_long_formulas_alone(text):
    assert unbroken(f"{text} $x = 1$") == text + " ${x = 1}$"


def test_each_option_holds_its_own_reply_as_text():
    options = [Option("*One*", "<img> costs $1 or $2"), Option("Two", "Use `a < b`.")]
    page = MarkdownIt().render(Choose("pick", "Which?", options, "b")._repr_markdown_())
    _, first, second, _ = page.split("<details>")
    assert "<em>One</em>" in first and "Not this one" in first and "&lt;img&gt;" in first
    assert "That is right." in second and "<code>a &lt; b</code>" in second
