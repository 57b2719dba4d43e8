"""Exercises as a teacher declares them: with lists of `Mistake` and `Option`, or with dicts."""

import numpy as np
import pandas as pd
import pytest

import gdlib as gd
from gdlib.exercises import Algebra, Choose, Mistake, Option, Write

each_form = pytest.mark.parametrize("form", [list, dict])


@each_form
def test_each_option_has_its_own_letter_and_reply(form):
    options = [Option("Three.", "Too few."), Option("Four.", "Yes."), Option("Five.", "Too many.")]
    task = Choose("sum", "2 + 2?", form(options), answer="b", hints=[])
    assert task.options == {"a": "Three.", "b": "Four.", "c": "Five."}
    assert [repr(task.check(letter)) for letter in "abcd"] == [
        "Not yet. Too few.",
        "Passed. Yes.",
        "Not yet. Too many.",
        "Not yet. Answer with one letter in quotes: a, b, c.",
    ]
    assert task.solution().startswith("**Solution.** Yes.")


@each_form
def test_a_declared_formula_is_recognised_in_another_spelling(form):
    task = Algebra("twice", "Twice x?", "2*x", [], "Add.", form([Mistake("x**2", "Squared.")]))
    assert repr(task.check("x*x")) == "Not yet. Squared." and task.check("x + x").passed


@each_form
def test_a_declared_function_is_recognised_by_what_it_does(form):
    def twice(x):
        return 2 * x

    mistakes = form([Mistake(lambda x: x**2, "Squared.")])
    task = Write(twice, "Return twice x.", [(3.0,), (-0.5,)], [], "Add.", mistakes)
    assert repr(task.check(lambda x: x * x)) == "Not yet. Squared."
    assert task.check(lambda x: x + x).passed


@pytest.mark.parametrize(
    "texts, answer, said", [("xy", "c", "one of a, b, not 'c'"), ("xyx", "a", "same text")]
)
def test_a_faulty_choice_is_refused(texts, answer, said):
    with pytest.raises(ValueError, match=said):
        Choose("faulty", "Which?", [Option(text, "So.") for text in texts], answer, [])


def test_hints_come_one_at_a_time_and_then_point_to_the_solution():
    task = Algebra("new", "Twice x?", "2*x", ["first", "second"], "Add.", [])
    shown = [task.hint() for _ in range(3)]
    assert "first" in shown[0] and "second" not in shown[0]
    assert "second" in shown[1] and "solution()" in shown[2]


def test_a_declared_exercise_is_found_by_its_own_cell_and_hides_the_courses():
    def sigmoid(z, steepness=2):  # a comment on this line
        # is no part of the body
        return steepness * z

    course = gd.exercise("sigmoid")
    task = Write(sigmoid, "Return twice z.", [(3.0,), (-0.5,)])
    assert gd.exercise("sigmoid") is task is not course
    exec(task.cell(), {"gd": gd})
    assert not task.verdict.attempted
    exec(task.cell(solved=True), {"gd": gd})
    assert task.verdict.passed and "1 of 1 passed" in gd.progress()


def test_a_mistake_still_means_the_reference_after_a_learner_takes_its_name():
    notebook = {"np": np}
    exec("def twice(x):\n    return 2 * x\nwrong = lambda x: twice(x) + 1", notebook)
    task = Write(
        notebook["twice"], "?", [(3.0,)], mistakes=[Mistake(notebook["wrong"], "One over.")]
    )
    exec("def twice(x):\n    return 2 * x + 1", notebook)
    assert task.check(notebook["twice"]).message == "One over."


def test_a_faulty_declaration_is_not_blamed_on_the_learner():
    def half(x):
        return x / 2

    with pytest.raises(ValueError, match="list of tuples"):
        Write(half, "?", [np.ones(3)])
    with pytest.raises(ValueError, match="needs a name"):
        Write(lambda x: x, "?", [(1,)])
    with pytest.raises(ValueError, match="its own cases"):
        Write(half, "?", [(1, 2)]).check(half)


def test_a_learners_cells_cannot_change_the_reference():
    notebook = {}
    exec(
        "k = 2\ndef helper(z):\n    return k * z\ndef prob(z):\n    return helper(z) + 1", notebook
    )
    task = Write(notebook["prob"], "?", [(3.0,)])
    exec("k = 5\ndef helper(z):\n    return ...", notebook)
    assert task.check(lambda z: 2 * z + 1).passed and not task.check(lambda z: 5 * z + 1).passed


def test_declaring_again_keeps_the_verdict():
    Algebra("again", "Twice 2?", "4").check(4)
    assert Algebra("again", "Twice 2?", "4").verdict.passed
    assert not Algebra("again", "Twice 3?", "6").verdict.attempted


@pytest.mark.parametrize(
    "right, wrong, cases",
    [
        (lambda xs: sum(xs) / 7, lambda xs: max(xs), [([1, 2, 3],), ([4, 5, 7, 1],)]),
        (lambda t: t.a.sum() / 7, lambda t: t.a.max(), [(pd.DataFrame({"a": [1, 2, 3]}),)]),
        (lambda x, y: x * y / 7, lambda x, y: x + y, [(2, 3), (4, 5)]),
        (lambda x: np.nanmean(x), lambda x: np.nanmax(x), [(np.array([1, np.nan, 4]),)]),
        (lambda x: len(x[0]), lambda x: 7, [([[1, 2], [3]],)]),
        (lambda rng: rng.normal(), lambda rng: 0.3, [(np.random.default_rng(0),)]),
        (lambda t, a=0.1: t - a, lambda t, a=0.3: t - a, [(1.0, 0.5), (1.0,)]),
        (lambda p: (p >= 0.5) * 1, lambda p: (p > 0.5) * 1, [(np.array([0.5, 0.9, 0.7, 0.8]),)]),
        (lambda a, lam: a < 2 / lam, lambda a, lam: a < 1 / lam, [(0.1, 3), (1, 3), (0.5, 3)]),
        (lambda n: n * n, lambda n: n * n + 1, [(2000,), (5000,)]),
    ],
)
def test_any_kind_of_argument_or_result_is_judged_and_nothing_false_is_said(right, wrong, cases):
    right.__name__ = "own"
    task = Write(right, "?", cases)
    assert task.check(right).passed
    assert task.check(wrong).message.startswith("With `")
