import re

import pytest
import sympy as sp
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

import gdlib as gd

SHAPES = {"A": "n, n", "B": "n, n"}


def latex(line, **setting):
    return re.search(r"\$\\displaystyle (.*?)\$", gd.Derivation(line, **setting)._repr_markdown_())[
        1
    ]


def cells(derivation):
    """The last row of the table, as the site's Markdown parser reads it: (kind, content) pairs."""
    parser = MarkdownIt().enable("table").use(dollarmath_plugin)
    tokens = parser.parse(derivation._repr_markdown_().partition("\n\n")[0])
    inline = [token.children for token in tokens if token.type == "inline"]
    return [[(child.type, child.content) for child in cell] for cell in inline[-4:]]


@pytest.mark.parametrize(
    "line, shown",
    [
        ("theta - alpha*g", r"\theta - \alpha \, g"),
        ("lambda_*w", r"\lambda \, w"),
        ("a - a + 0", "a - a + 0"),
        ("a - (b - c)", r"a - \left(b - c\right)"),
        ("(-a)**2", r"\left(-a\right)^{2}"),
        ("a * -b", r"a \, \left(-b\right)"),
        ("2*3", r"2 \cdot 3"),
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
        ("Eq(Rational(1, 2), x)", r"\frac{1}{2} = x"),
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
    assert shown.endswith(r"where $r = 2 \, x$, &ensp; $0 \lt x \lt \frac{1}{4}$")


@pytest.mark.parametrize("name", ["a$<b>x</b>$", "a|b", r"\href{a}{b}", "x\n\ny", "`x`", "x}%"])
@pytest.mark.parametrize(
    "kind", [sp.Symbol, lambda name: sp.Function(name)(1), lambda name: sp.IndexedBase(name)[1]]
)
def test_any_name_stays_one_symbol(name, kind):
    [(token, maths)] = cells(gd.Derivation(kind(name)))[0]
    spelt = re.search(r"\\mathtt\{((?:\w|\\unicode\{\d+\})*)\}", maths)[1]
    assert token == "math_inline"
    assert re.sub(r"\\unicode\{(\d+)\}", lambda code: chr(int(code[1])), spelt) == name


def test_a_name_in_plain_latex_is_set_as_latex():
    assert latex(sp.Symbol(r"\hat{y}_i")) == r"\hat{y}_i"


def test_reasons_sizes_and_unknowns_stay_text():
    odd = sp.Symbol("<b>$5 | $6</b>")
    for derivation in [
        gd.Derivation("a").step("a", odd.name),
        gd.Derivation(sp.MatrixSymbol("A", odd, 2)),
        gd.Derivation(sp.Eq(odd, 1)).step(sp.Eq(2 * odd, 2)),
    ]:
        row = derivation._repr_markdown_().splitlines()[-1]
        assert "<b>" not in row and "$5" not in row and row.count("|") == 5


@pytest.mark.parametrize(
    "line",
    [
        "r**2/2 if abs(r) < 1 else abs(r) - 1/2",
        sp.Piecewise((0, abs(sp.Symbol("r")) < 1), (1, True)),
    ],
)
def test_cases_stay_within_one_cell_of_the_table(line):
    [(token, maths)] = cells(gd.Derivation(line))[0]
    assert token == "math_inline" and not set("<>|") & set(maths)
    assert re.search(r"\\begin\{cases\}.*&.*\\\\.*&.*\\end\{cases\}", maths)
