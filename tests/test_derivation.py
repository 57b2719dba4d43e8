import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

import gdlib as gd
from gdlib.derivation.printing import latex

MODEL = {
    "shapes": {"X": "m, n", "w": "n", "y": "m", "A": "n, n"},
    "domains": {"p": (0, 1), "t": {0, 1}},
    "where": {"r": "b*ones(m) + X*w - y", "J": "Sum(r[i]**2, (i, 1, m)) / (2*m)"},
}


@pytest.mark.parametrize(
    "before, after, how",
    [
        ("(a + c)**2", "a**2 + 2*a*c + c**2", "proved"),
        ("0.1 + 0.2", "0.3", "proved"),
        ("log(p/(1 - p))", "log(p) - log(1 - p)", "proved"),
        ("p**t * (1 - p)**(1 - t)", "t*p + (1 - t)*(1 - p)", "proved by cases"),
        ("Sum(2*y[i] + 1, (i, 1, m))", "2*Sum(y[i], (i, 1, m)) + m", "proved term by term"),
        ("diff(f(a)*g(a), a)", "f(a)*diff(g(a), a) + g(a)*diff(f(a), a)", "proved"),
        ("log(Product(p[i], (i, 1, m)))", "Sum(log(p[i]), (i, 1, m))", "checked at 40 points"),
        ("diff(J, w)", "X.T*r / m", "checked at 40 points"),
        ("diff(J, w[j])", "Sum(X[i, j]*r[i], (i, 1, m)) / m", "checked at 40 points"),
        ("diff(Sum(u[i]**2, (i, 1, m)), u[k])", "2*u[k]", "checked at 40 points"),
        ("X.T*(X*(X.T*X)**-1*X.T*y - y)", "zeros(n)", "checked at 32 points"),
    ],
)
def test_right_steps_say_how_they_were_checked(before, after, how):
    assert gd.Derivation(before, **MODEL).step(after).lines[-1].check == how


@pytest.mark.parametrize(
    "before, after",
    [
        ("diff(J, w)", "-X.T*r / m"),
        ("diff(J, w)", "2*X.T*r / m"),
        ("diff(J, w)", "X*r / m"),
        ("diff(J, w)", "r.T*X / m"),
        ("A*w", "A.T*w"),
        ("diff(J, w)", "X.T*r"),
        ("Sum(y[i], (i, 1, m))**2", "Sum(y[i]**2, (i, 1, m))"),
        ("Product(y[i], (i, 1, m))", "Sum(y[i], (i, 1, m))"),
        ("Sum(y[i], (i, 1, m))", "Sum(y[i], (i, 0, m - 1))"),
        ("diff(J, b)", "0"),
        ("diff(J, b)", "r / m"),
        ("diff(J, w[k])", "Sum(X[i, 1]*r[i], (i, 1, m)) / m"),
        ("p**t * (1 - p)**(1 - t)", "p"),
        ("sqrt(a**2)", "a"),
        ("log(a*c)", "log(a) + log(c)"),
        ("a", "Min(a, 12)"),
        ("a", "a + 1e-25"),
        ("a", "a / 0"),
        ("1/3", "0.3333333333"),
    ],
)
def test_wrong_steps_raise_and_leave_no_line(before, after):
    derivation = gd.Derivation(before, **MODEL)
    with pytest.raises(gd.WrongStep, match=r"Step 1 \(my reason\)"):
        derivation.step(after, "my reason")
    assert len(derivation.lines) == 1


def test_sympy_objects_and_strings_mix():
    m, n, i = sp.symbols("m n i", positive=True, integer=True)
    X, w, y = sp.MatrixSymbol("X", m, n), sp.MatrixSymbol("w", n, 1), sp.MatrixSymbol("y", m, 1)
    gradient = gd.Derivation(sp.Derivative((X * w - y).T * (X * w - y), w))
    assert gradient.step("2*X.T*(X*w - y)").lines[-1].shape == "(n, 1)"
    assert gd.Derivation(sp.Sum(y[i, 0] ** 2, (i, 0, m - 1))).step(y.T * y).result == y.T * y
    assert gd.Derivation(sp.log(sp.Symbol("s", positive=True) ** 2)).step("2*log(s)").lines[1].check


def test_equations_must_keep_their_solutions():
    assert gd.Derivation("2*x + 1 == 7").step("x == 3").lines[1].check == "same x, proved"
    for wrong in ["x == 2", "x == 3", "x"]:
        with pytest.raises(gd.WrongStep):
            gd.Derivation("x**2 == 4").step(wrong)


@given(st.lists(st.integers(-4, 4), min_size=1, max_size=3), st.integers(0, 3))
def test_expansion_passes_and_any_changed_coefficient_fails(roots, power):
    product = "*".join(f"(x - {root})" for root in roots)
    expanded = sp.expand(product)
    derivation = gd.Derivation(product).step(expanded)
    with pytest.raises(gd.WrongStep):
        derivation.step(f"{expanded} + x**{power}/1000")


@pytest.mark.parametrize(
    "line, shown",
    [
        ("theta - alpha*g", r"\theta - \alpha \, g"),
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
    ],
)
def test_lines_are_shown_as_written(line, shown):
    assert latex(line) == shown


def test_a_reason_stays_text():
    shown = gd.Derivation("a").step("a", "<b>$5 | $6</b>")._repr_markdown_()
    assert "<b>" not in shown and "$5" not in shown and shown.splitlines()[-1].count("|") == 5
