import re

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

import gdlib as gd

SHAPES = {"w": "n", "A": "n, n", "B": "n, n"}


def latex(line, **setting):
    shown = gd.Derivation(line, **setting)._repr_markdown_()
    return re.search(r"\\begin\{aligned\}\n &(.*)\n", shown)[1]


def blocks(derivation):
    """The kinds of block that the site's Markdown parser finds, and the algebra in the first."""
    tokens = MarkdownIt().use(dollarmath_plugin).parse(derivation._repr_markdown_())
    return [token.type for token in tokens], tokens[0].content


@pytest.mark.parametrize(
    "line, shown",
    [
        ("theta - alpha*g", r"\theta - \alpha \, g"),
        ("lambda_*w", r"\lambda \, w"),
        ("a - a + 0", "a - a + 0"),
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("(-a)**2", r"\left(-a\right)^{2}"),
        ("a * -b", r"a \, \left(-b\right)"),
        ("1*p + 0*q", r"1 \cdot p + 0 \cdot q"),
        ("y_B[i]", r"\left(y_{B}\right)_{i}"),
        ("slope(f(z), z)", r"\frac{df\!\left(z\right)}{dz}"),
        ("(w - c_1*w)[k]", r"{\left(w - c_{1} \, w\right)}_{k}"),
        ("(a - b) + c", r"\left(a - b\right) + c"),
        ("2*(a - b + c)", r"2 \, \left(a - b + c\right)"),
        ("2*3", r"2 \cdot 3"),
        ("2000000 - 5000", "2{,}000{,}000 - 5000"),
        ("(A*B)*w", r"\left(A \, B\right) \, w"),
        ("(a - b)*c*d", r"\left(a - b\right) \, c \, d"),
        ("(1/2)*a", r"\frac{1}{2} \, a"),
        ("2*(1/2)", r"2 \cdot \frac{1}{2}"),
        ("(a**b)**c", r"\left(a^{b}\right)^{c}"),
        ("(A*B).T", r"\left(A \, B\right)^{\top}"),
        ("Sum(x, (i, 1, m)) * c", r"\left(\sum_{i=1}^{m} x\right) \, c"),
        ("-a*Sum(x, (i, 1, m)) * c", r"\left(-a \, \sum_{i=1}^{m} x\right) \, c"),
        ("Sum(x + c, (i, 1, m))", r"\sum_{i=1}^{m} \left(x + c\right)"),
        (
            "diff(x*y, (x, 2), y)",
            r"\frac{\partial ^{3}}{\partial x^{2}\partial y} \left(x \, y\right)",
        ),
        ("diff(J, x, (y, 2))", r"\frac{\partial ^{3}J}{\partial x\partial y^{2}}"),
        ("slope(J, x, 1 + 1)", r"\frac{d^{2}J}{dx^{2}}"),
        ("max(x, 0)", r"\max\!\left(x, 0\right)"),
        ("log(x, 2)", r"\log_{2}\!\left(x\right)"),
        ("Matrix(2, 1, [a, b])", r"\operatorname{Matrix}\!\left(2, 1, \left(a, b\right)\right)"),
        ("Piecewise((1, False))", r"\begin{cases} 1 & \text{if } \text{false} \end{cases}"),
        ("Limit(h, h, 0)*2", r"\left(\lim_{h \to 0} h\right) \cdot 2"),
        ("Integral(a + x, x)", r"\int \left(a + x\right) \, dx"),
        ("Rational(1, 2)", r"\frac{1}{2}"),
        ("theta - theta_star", r"\theta - {\theta^{*}}"),
        ("w_star[j]**2", r"{w^{*}}_{j}^{2}"),
        ("E*pi*exp(x)", r"e \, \pi \, e^{x}"),
        ("term + xprime", r"\mathrm{term} + \mathrm{xprime}"),
        ("yhat + theta_best + θ2", r"\hat{y} + \theta_{best} + \theta_{2}"),
        (
            "1 if 0 < x <= 1 else 0",
            r"\begin{cases} 1 & \text{if } 0 \lt x \le 1 \\ 0 & \text{otherwise} \end{cases}",
        ),
        (
            "Piecewise((1, x < 0), (2, x < 1)) + 3",
            r"\left(\begin{cases} 1 & \text{if } x \lt 0 \\ "
            r"2 & \text{else if } x \lt 1 \end{cases}\right) + 3",
        ),
        (
            "Piecewise((1, (a > 0 or b > 0) and not c != 0))",
            r"\begin{cases} 1 & \text{if } \left(a \gt 0 \text{ or } b \gt 0\right) \text{ and } "
            r"\text{not } \left(c \ne 0\right) \end{cases}",
        ),
    ],
)
def test_lines_are_shown_as_written(line, shown):
    assert latex(line, shapes=SHAPES) == shown


def test_a_name_of_the_authors_is_not_shown_as_the_built_in():
    assert latex("E + oo", where={"E": "1", "oo": "2"}) == r"E + \mathrm{oo}"
    assert latex("sqrt(x)", where={"sqrt(u)": "u"}) == r"\mathrm{sqrt}\!\left(x\right)"
    assert latex("Sum(E, (E, 1, 3))") == r"\sum_{E=1}^{3} E"


@pytest.mark.parametrize(
    "line, shown",
    [
        ("e + E + exp(x)", r"\mathtt{e} + e + e^{x}"),
        ("sigma + sigmoid(z)", r"\mathtt{sigma} + \sigma\!\left(z\right)"),
        ("I*eye(n)", r"\mathtt{I} \, I_{n}"),
        ("x1 + x_1", r"\mathtt{x1} + \mathtt{x\_1}"),
        ("r_i + r[i]", r"\mathtt{r\_i} + r_{i}"),
        ("lambda_ + lam", r"\mathtt{lambda\_} + \mathtt{lam}"),
        ("X1 + Xtilde", r"\mathtt{X1} + \mathtt{Xtilde}"),
        (sp.Symbol("e") * sp.exp(sp.Symbol("x")), r"\mathtt{e} e^{x}"),
        (sp.Symbol("pi") + sp.pi, r"\mathtt{pi} + \pi"),
    ],
)
def test_two_things_never_look_alike(line, shown):
    assert latex(line) == shown


def test_a_power_of_a_variable_e_says_that_it_is_one():
    assert "not Euler's number" in gd.Derivation("e**x")._repr_markdown_()
    assert "Euler" not in gd.Derivation("exp(x)")._repr_markdown_()


def test_a_name_that_cancels_is_still_explained():
    shown = gd.Derivation("r - r", where={"r": "2*x"}, domains={"x": (0, 0.25)})._repr_markdown_()
    assert shown.endswith(r"r = 2 \, x}$, &ensp; $0 \lt x \lt \frac{1}{4}$.")


@pytest.mark.parametrize("name", ["a$<b>x</b>$", "a|b", r"\href{a}{b}", "x\n\ny", "`x`", "x}%"])
@pytest.mark.parametrize(
    "kind", [sp.Symbol, lambda name: sp.Function(name)(1), lambda name: sp.IndexedBase(name)[1]]
)
def test_any_name_stays_one_symbol(name, kind):
    tokens, maths = blocks(gd.Derivation(kind(name)))
    spelt = re.search(r"\\mathtt\{((?:\w|\\unicode\{\d+\})*)\}", maths)[1]
    assert tokens == ["math_block"]
    assert re.sub(r"\\unicode\{(\d+)\}", lambda code: chr(int(code[1])), spelt) == name


def test_a_name_in_plain_latex_is_set_as_latex():
    assert latex(sp.Symbol(r"\hat{y}_i")) == r"\hat{y}_i"


def test_reasons_sizes_and_unknowns_stay_text():
    odd = sp.Symbol(r"<b>$5 | $6</b> } \href{a}{b} %")
    for derivation in [
        gd.Derivation("a").step("a", odd.name),
        gd.Derivation(sp.MatrixSymbol("A", odd, 2)),
        gd.Derivation(sp.Eq(odd, 1)).step(sp.Eq(2 * odd, 2)),
    ]:
        shown = derivation._repr_markdown_()
        assert not re.search(r"<b>|\$5|\\href|%", shown) and shown.count("{") == shown.count("}")


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126), max_size=15))
def test_any_reason_can_be_read_back(why):
    _, maths = blocks(gd.Derivation("1").step("1", why))
    pieces = re.findall(r"\\text\{([^{}\\$%]*)\}([A-Za-z]?)|\\unicode\{(\d+)\}", maths)
    read = "".join(text + letter + (code and chr(int(code))) for text, letter, code in pieces)
    assert read.split() == why.split()


def test_a_chain_is_aligned_at_its_equals_signs_with_a_reason_for_each_line():
    _, maths = blocks(gd.Derivation("a + a").step("2*a", "add").step("a*2", "swap"))
    assert re.findall(r"^(.*) &= (.*) && .*\\text\{(\w+)\}", maths, re.M) == [
        ("a + a", r"2 \, a", "add"),
        ("", r"a \cdot 2", "swap"),
    ]


@pytest.mark.parametrize("line", ["2*x == 6", "Eq(2*x, 6)"])
def test_equations_are_aligned_at_their_own_equals_signs(line):
    _, maths = blocks(gd.Derivation(line).step("x == 3", "halve"))
    assert re.findall(r"^(.*) &= (\d)", maths, re.M) == [(r"2 \, x", "6"), ("x", "3")]


def test_a_reason_wraps_or_goes_beneath_a_wide_line():
    long = "add the two terms, which are the same as each other in every way that matters"
    _, narrow = blocks(gd.Derivation("a + a").step("2*a", long))
    _, wide = blocks(gd.Derivation("0").step(" + ".join(["a - a"] * 7), "cancel"))
    assert "&&" in narrow and narrow.count(r"\small") == 2
    assert "&&" not in wide and "cancel" in wide


def test_one_mark_says_proved_only_if_every_step_was():
    proved = gd.Derivation("a + a").step("2*a").step("a*2")._repr_markdown_()
    mixed = gd.Derivation("trace(A) + trace(A)", shapes=SHAPES).step("2*trace(A.T)")
    assert proved.count("✓") == 1 and "proved" in proved
    assert "numbers" in mixed._repr_markdown_() and "proved" not in mixed._repr_markdown_()
    assert "✓" not in gd.Derivation("a")._repr_markdown_()


def test_shapes_appear_only_with_whole_matrices():
    shapes = {"X": "m, n", "w": "n"}
    product = gd.Derivation("X*w", shapes=shapes)._repr_markdown_()
    assert "$X$ is $(m, n)$; $w$ is $(n,)$. Each line is $(m,)$." in product
    columns = gd.Derivation("X*w", shapes=shapes | {"w": "n, 1"})._repr_markdown_()
    assert "$X$ is $(m, n)$; $w$ is $(n, 1)$. Each line is $(m, 1)$." in columns
    assert "one number" in gd.Derivation("w.T*w", shapes=shapes)._repr_markdown_()
    assert "Shapes" not in gd.Derivation("X[i, j]*w[j]", shapes=shapes)._repr_markdown_()


def test_only_the_names_to_explain_are_defined():
    setting = {"where": {"r": "2*x", "J": "r**2"}, "domains": {"x": (0, 1)}}
    shown = gd.Derivation("J", explain=["r"], **setting)._repr_markdown_()
    assert shown.endswith(r"where ${\displaystyle r = 2 \, x}$.")
    assert "where" not in gd.Derivation("J", explain=[], **setting)._repr_markdown_()
    with pytest.raises(ValueError, match="'q' cannot be explained"):
        gd.Derivation("J", explain=["q"], **setting)


@pytest.mark.parametrize(
    "line",
    [
        "r**2/2 if abs(r) < 1 else abs(r) - 1/2",
        sp.Piecewise((0, abs(sp.Symbol("r")) < 1), (1, True)),
    ],
)
def test_cases_hold_nothing_that_markdown_would_read(line):
    tokens, maths = blocks(gd.Derivation(line))
    assert tokens == ["math_block"] and not set("<>|") & set(maths)
    assert re.search(r"\\begin\{cases\}.*&.*\\\\.*&.*\\end\{cases\}", maths)
