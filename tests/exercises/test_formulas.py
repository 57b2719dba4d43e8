"""Numbers and formulas, as people type them."""

import re

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import gdlib as gd
from gdlib.exercises import Algebra

p, y = sp.symbols("p y")
RIGHT = {
    "price_by_hand": ["3x + 40", "40 + 3X", "３x＋４０", "price = 3·x + 40", "40 plus 3 times x"],
    "slope_of_a_parabola": [
        "6θ + 5",
        "6θ + 5 as h -> 0",
        "6θ+5 (h→0)",
        "df/dθ = 6θ+5",
        "f'(θ) = 5 + 6 theta",
        "6\theta + 5",
    ],
    "partial_slope": ["2b+3w", "∂f/∂b = 3w + 2b (w is fixed)"],
    "limit_in_new_units": [
        "a/c²",
        "a c⁻²",
        "\frac{a}{c^2}",
        r"\frac{a}{c^{2}}",
        "a over c squared",
    ],
    "boundary": [
        "x = -b/w",
        "−b ÷ w",
        "b+wx=0, x=-b/w",
        "x₀ = -b/w",
        "the boundary is at x = -b/w",
        "-b/w = x",
        "b + wx = 0 so x = -b/w",
        "-b/w when p = 0.5",
    ],
    "odds_to_probability": [
        "75%",
        "p(male) = 0.75",
        "p/(1-p) = 3 → p = .75",
        "¾",
        "0,75",
        "3 in 4",
        "3/4 or 0.75",
        "3/4 (75%)",
        0.75,
    ],
    "log_of_a_bell": ["u - ln c", "-lnc+u", "u−ln|c|", "u + np.log(1/c)"],
    "poisson_cost": ["exp(z)-yz", "eᶻ − yz", "e^z - zy"],
    "chance_of_four_goals": ["2^4 e^-2 / 4!", "2⁴exp(-2)/(3 + 1)!", "16/(4! e²)"],
    "best_workers": ["√(W/c)", "K* = (W/c)^½", "the square root of W/c"],
    "newton_by_hand": ["⅔θ", "0.667theta", "θ - 4θ³/(12θ²)"],
    "one_sample_slope": ["x(b + wx - y)", "[b + wx - y]x"],
    "squared_slope": [
        "(p - y)p(1 - p)",
        "(p-y)σ(z)(1-σ(z))",
        "(1/(1 + e^-z) − y) * np.exp(-z) / (1 + np.exp(-z))**2",
        sp.expand((p - y) * p * (1 - p)),
    ],
    "second_step": [np.float64(0.1775), "71/400", "b ≈ 0.178", "0.35 - 0.1725 = 0.1775"],
    "steps_per_epoch": [34.0, "34 steps", "ceil(1,081/32)", "1081/32 = 33.8, round up to 34"],
    "poisson_parameter": ["ln μ = η", "natural parameter η = ln(mu)"],
    "one_hot_columns": ["07", "7 weights"],
    "secant_curvature": ["3 1/2", "3½"],
    "quiz_independence": ["0.5 x 0.2", "1e-1"],
    "fair_race": [" (A) "],
}


@pytest.mark.parametrize("name, answer", [(name, x) for name in RIGHT for x in RIGHT[name]])
def test_a_right_answer_passes_in_any_notation(name, answer):
    verdict = gd.exercise(name).check(answer)
    assert verdict.passed, verdict


@pytest.mark.parametrize(
    "name, answer, said",
    [
        ("log_of_a_bell", "-ln(c*exp(-u))", "`exp` is still in it"),
        ("log_of_a_bell", "-ln(c e^-u)", "`e` is still in it"),
        ("quiz_sum", "Sum(i**2, (i, 1, 3))", "Work it out"),
        ("squared_slope", "diff((p - y)**2/2, z)", "Work it out"),
        ("squared_slope", sp.Derivative(p**2, p), "Work it out"),
        ("slope_of_a_parabola", "3θ² + 5θ", "f itself"),
        ("slope_of_a_parabola", 6 * 90.9 + 5, "quotes"),
        ("price_by_hand", 3 * np.array([50, 60]) + 40, "quotes"),
        ("squared_slope", "(y - p)*p*(1 - p)", "sign"),
        ("squared_slope", "q - y", "contains `q`"),
        ("poisson_mean", "e^b + wx", "I read that as `w*x + exp(b)`"),
        ("limit_in_new_units", "a/c*c", "I read that as `a`"),
        ("boundary", "2x = -b/w", "still an equation"),
        ("boundary", "wx = -b/w", "still an equation"),
        ("poisson_parameter", "e^η = ln μ", "still an equation"),
        ("best_workers", "K^2 = sqrt(W/c)", "still an equation"),
        ("quiz_sum", "1e999999", "too large"),
        ("boundary", "b + wx = 0", "still an equation"),
        ("boundary", "-b/w or b/w", "one answer"),
        ("boundary", "-(b/w", "brackets"),
        ("boundary", "-b/0", "divides by zero"),
        ("boundary", "b.__class__", "cannot read"),
        ("odds_to_probability", "1 - p = 0.75", "still an equation"),
        ("odds_to_probability", "not 0.75", "cannot read `not`"),
        ("odds_to_probability", "75", "% sign"),
        ("steps_per_epoch", "34 thousand", "cannot read `thousand`"),
        ("steps_per_epoch", "1,081", "thousands or decimals"),
        ("quiz_sum", "2 7", "side by side"),
        ("quiz_slope", "2x+5", "contains `x`"),
        ("quiz_variance", "18", "It is too high."),
        ("second_step", 0.18, "three significant"),
        ("second_step", float("nan"), "finite"),
        ("second_step", "9^9^9", "too large"),
        ("second_step", "99999999999!", "too large"),
        ("second_step", "99999999999!!", "too large"),
        ("second_step", "((9^999)^999)^999", "too large"),
        ("second_step", "1+" * 200, "too long"),
        ("fair_race", 1, "one letter"),
    ],
)
def test_a_wrong_answer_is_told_its_own_cause(name, answer, said):
    verdict = gd.exercise(name).check(answer)
    assert verdict.status == "Not yet" and said in verdict.message


TERMS = st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 3), st.integers(0, 3)), max_size=3)


@given(
    TERMS, st.sampled_from([["", "", "²", "³"], ["", "", "^2", "^3"]]), st.sampled_from(["", " "])
)
def test_a_polynomial_on_paper_means_what_sympy_builds(terms, powers, gap):
    w, theta = sp.symbols("w theta")
    terms = [(1, 3, 3), *(term for term in terms if term[1:] != (3, 3))]
    right = sp.Add(*(c * w**i * theta**j for c, i, j in terms))
    typed = " ".join(
        gap.join([f"{c:+}", *(name + powers[n] for name, n in [("w", i), ("θ", j)] if n)])
        for c, i, j in terms
    )
    task = Algebra("polynomial", "?", str(right))
    assert task.check(typed).passed and not task.check(typed + " + θ").passed


@given(st.text("bw0129+-*/^()., =e²√%!|x", max_size=12))
def test_no_typing_raises_an_error_or_gets_a_long_reply(typed):
    for name in ("boundary", "quiz_sum"):
        assert 0 < len(gd.exercise(name).check(typed).message) < 250


@pytest.mark.parametrize(
    "right, typed, setting",
    [
        ("2*x1 + 3*x2", "2x1 + 3x2", {}),
        ("2*x_1 + x_2", "2x₁+x₂", {}),
        ("theta_0 + theta_1*x", "θ₀ + θ_1 x", {}),
        ("yhat - y", "ŷ - y", {}),
        ("cost/n", "cost ÷ n", {}),
        ("a*t + v", "at + v", {}),
        ("I*R", "I R", {}),
        ("cosh(x)", "(e^x + e^-x)/2", {}),
        ("w*x[i] - y[i]", "x[i]*w - y[i]", {}),
        ("1 if x > 0 else 0", "0 if x <= 0 else 1", {}),
        ("A(z)", "exp(z)", {"where": {"A(u)": "exp(u)"}}),
        ("X.T*(X*w)", "X.T*X*w", {"shapes": {"X": "m, n", "w": "n"}}),
    ],
)
def test_a_teachers_own_names_and_notation(right, typed, setting):
    task = Algebra("own", "?", right, **setting)
    assert task.check(right).passed and task.check(typed).passed
    assert task.check(f"3*({right})").status == task.check("2 +").status == "Not yet"


@pytest.mark.parametrize(
    "name, answer, reply",
    [
        ("poisson_cost", "mu - yz", "That is halfway"),
        ("poisson_cost", "μ − z·y", "That is halfway"),
        ("poisson_cost", "mu + yz", "contains `mu`, but it should be a formula in y, z."),
        ("poisson_cost", "q - yz", "contains `q`, but it should be a formula in y, z."),
        ("poisson_parameter", "y ln(mu)", "That is the whole term"),
        ("best_workers", "sqrt(-W/c)", "Check the sign"),
        ("best_workers", "K = (-W/c)^(1/2)", "Check the sign"),
    ],
)
def test_a_mistake_may_have_another_letter_or_no_real_value(name, answer, reply):
    assert reply in gd.exercise(name).judge(answer).message


@pytest.mark.parametrize("typed", ["(2x)^0.5", "1/(2x)^-0.5", "(4x^2)^.25", "sqrt(0.2) sqrt(10x)"])
def test_a_decimal_is_exact_under_a_root(typed):
    task = Algebra("root", "What is it?", "sqrt(2*x)", domains={"x": (0, float("inf"))})
    assert task.check(typed), task.verdict
    assert not task.check("(2x)^0.51")


def test_a_named_mistake_says_how_an_unbracketed_divisor_was_read():
    task = Algebra("half", "What is it?", "1/(2*x)", mistakes={"x/2": "Upside down."})
    assert re.fullmatch(
        "I read that as `x/2`.* in brackets. Upside down.", task.check("1/2x").message
    )
    assert task.check("x/2").message == task.check("x/sqrt(4)").message == "Upside down."


def test_an_inequality_is_named():
    assert "inequality" in Algebra("edge", "Where?", "2/a").check("θ < 2/a").message
