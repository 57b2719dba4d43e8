import re

import pytest
import sympy as sp

import gdlib as gd
from gdlib.exercises.algebra import Algebra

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


def test_a_refused_line_leaves_no_names_behind():
    derivation = gd.Derivation("a + 1")
    with pytest.raises(gd.WrongStep):
        derivation.step("tanh*a")
    assert derivation.step("a + tanh(0) + 1").lines[-1].check == "proved"


@pytest.mark.parametrize(
    "before, after, setting, message",
    [
        (
            "sigmod(z)",
            "1/(1 + exp(-z))",
            {},
            "sigmod is not a known function.*check its spelling",
        ),
        ("diff(e**x, x)", "e**x", {}, r"e is a variable here.*exp\(x\)"),
        ("x", "exp(log(x))", {}, "it is not a real number when x = -.*domains="),
        ("x", "x + 1e-25", {}, "off by 1.0e-25"),
        ("x", "Piecewise((x, x < 5), (x, x > 5))", {}, "none of its cases holds when x = 5"),
        ("w[1]", "w[1]**2", {"shapes": {"w": "n"}}, r"w\[1\] = "),
        ("w[1]", "w[0]", {"shapes": {"w": "n"}}, "outside its shape"),
        ("w", "(w*w.T)**-1*w", {"shapes": {"w": "n"}}, "instead of"),
        ("(w*w.T)**-1*w", "w/norm(w)**2", {"shapes": {"w": "n"}}, "undefined unless n = 1"),
        ("min(p, 1 - 1e-15)", "p", {"domains": {"p": (0, 1)}}, r"when p = 0\.9{15}"),
    ],
)
def test_a_refusal_names_its_cause(before, after, setting, message):
    with pytest.raises(gd.WrongStep, match=message):
        gd.Derivation(before, **setting).step(after)


@pytest.mark.parametrize(
    "before, after, reason",
    [
        ("Sum(x[i], (i, 1, m))", "Sum(x[i], (i, 1, min(m, 10**6)))", "too many terms"),
        ("min(x, 1e6)*exp(-x)", "x*exp(-x)", "too large"),
        ("x + exp(-x**2 - 10**5)", "x", "too large or too small"),
        ("x + 10**-5000", "x", "too large or too small"),
        ("diff(Sum(1, (i, 1, m)), m)", "1", "by a count"),
        ("diff(f(x)**2, f(x))", "2*f(x)", "give it a name"),
        (sp.Order(sp.Symbol("x")), "0", "Order is not known"),
        ("DiracDelta(x)", "0", "DiracDelta is not known"),
        ("Integral(f(u), (u, 0, 1))", "1", "no closed form"),
        ("Limit(1/x**2, x, 0)", "oo", "may diverge"),
        ("1/(x - x)", "1/0", "the line before has no value"),
        ("max(log(1 + exp(z)), z)", "log(1 + exp(z))", r"far side of z = log\(exp\(z\) \+ 1\)"),
    ],
)
def test_what_cannot_be_checked_is_called_neither_right_nor_wrong(before, after, reason):
    with pytest.raises(ValueError, match=f"cannot be checked: .*{reason}") as refusal:
        gd.Derivation(before).step(after)
    assert not isinstance(refusal.value, gd.WrongStep)


@pytest.mark.parametrize(
    "line, setting, advice",
    [
        ("x^2", {}, "Write a power as **"),
        ("2x", {}, "every product with *"),
        ("lambda*w", {}, "Write λ as lam"),
        ("np.exp(x)", {}, "no module"),
        ("1 if (x > 0) & (x < 1) else 0", {}, "with and, or"),
        ("x = 1", {}, "with =="),
        ("x # + 1", {}, "hide the rest"),
        ("sum(x)", {}, "write Sum(x[i], (i, 1, m))"),
        ("relu(x)", {}, "write max(x, 0)"),
        ("(x > 0)*x", {}, "write (1 if … else 0)"),
        ("x < 1", {}, "an expression or an equation"),
        ("a if b else c", {}, "not a condition"),
        ("Piecewise(x, x < 0)", {}, "write cases as"),
        ("p*p(1 - p)", {}, "write a product as p*"),
        ("beta(v + g)*beta", {}, "write a product as beta*"),
        ("gamma(x)", {"domains": {"gamma": (0, 1)}}, "write a product as gamma*"),
        ("diff(f, (x, n))", {}, "write a derivative as"),
        ("max(z)", {"shapes": {"z": "n"}}, "two or more"),
        ("max(u, v)", {"shapes": {"u": "n", "v": "n"}}, "by index"),
        ("exp(A)", {"shapes": {"A": "n, n"}}, "could mean two things"),
        ("x.T", {}, "declare it in shapes="),
        ("A[1]", {"shapes": {"A": "n, n"}}, "two indices"),
        ("diff(w, w)", {"shapes": {"w": "n"}}, "only a single number"),
        ("diff(w, x)", {"shapes": {"w": "n"}}, "one entry at a time"),
        ("w if x > 0 else -w", {"shapes": {"w": "n"}}, "write it by index"),
        ("x", {"domains": {"x": (1, 0)}}, "The domain of x"),
        ("x", {"domains": {"x": "positive"}}, "The domain of x"),
        ("x", {"shapes": {"x": 3}}, "as a string"),
        ("x", {"shapes": {"x": "a, b, c"}}, "The shape of x"),
        ("a", {"where": {"a": "b", "b": "a"}}, "in terms of itself"),
        ("a", {"where": {"a[1]": "b"}}, "cannot be defined"),
        ("a", {"where": {"a": "1", "a[i]": "2"}}, "defined twice"),
        ("J", {"shapes": {"w": "n"}, "where": {"J": "2*r", "r": "w"}}, "define it before"),
    ],
)
def test_what_cannot_be_read_comes_with_what_to_write(line, setting, advice):
    with pytest.raises(ValueError, match=re.escape(advice)):
        gd.Derivation(line, **setting)


@pytest.mark.parametrize(
    "before, after, setting, reason",
    [
        ("r[i]", "r", {"where": {"r[i]": "x[i]"}}, "r is defined as r[i]"),
        ("g(x)", "x", {"where": {"g(u)": "f(u, u)", "f(u)": "u"}}, "f is defined as f(u)"),
        ("diff(w[1], (2*w)[1])", "1/2", {"shapes": {"w": "n"}}, "give it a name in where="),
        ("Sum(1, (i, 1, m))", "m", {"domains": {"m": (0, 1)}}, "m is a count"),
        ("a*c", "0", {"domains": {"a": range(99), "c": range(99)}}, "too many combinations"),
        ("x + y == 1", "x == 1 - y", {}, "Say which of ['x', 'y']"),
        ("x**5 == x + 1", "x == 1", {}, "cannot solve"),
        (
            "w == y",
            "w == 2*y",
            {"shapes": {"w": "n", "y": "n"}, "domains": {"w": (0, 1)}, "solve_for": "w"},
            "between numbers",
        ),
        (
            "min(w, 99) == y",
            "w == y",
            {"shapes": {"w": "n", "y": "n"}, "solve_for": "w"},
            "between numbers",
        ),
    ],
)
def test_a_setting_that_rules_out_a_check_is_named(before, after, setting, reason):
    with pytest.raises(ValueError, match=re.escape(reason)):
        gd.Derivation(before, **setting).step(after)


@pytest.mark.parametrize(
    "before, after, advice",
    [
        ("2*pi", "Sum(2*pi, (pi, 1, 1))", "pi has been used as a built-in"),
        ("gamma(3)", "Sum(2, (gamma, 1, 1))", "gamma is used as a function too"),
        ("x*x", "x^2", "Write a power as **"),
        ("v", "1 - tanh(W*v)**2", 'write f(v) with where={"f(u)"'),
        ("v", "1 - tanh(W*v)", 'write f(v) with where={"f(u)"'),
    ],
)
def test_a_step_that_cannot_be_read_is_not_called_wrong(before, after, advice):
    with pytest.raises(ValueError, match=re.escape(advice)) as refusal:
        gd.Derivation(before, shapes={"W": "h, n", "v": "n"}).step(after)
    assert not isinstance(refusal.value, gd.WrongStep)


def test_the_advice_for_a_function_of_each_entry_works():
    setting = {"shapes": {"W": "h, n", "x": "n", "v": "h"}, "where": {"f(u)": "1 - u**2"}}
    gd.Derivation("diff(v.T*tanh(W*x), x)", **setting).step("W.T*diag(f(tanh(W*x)))*v")


def test_a_search_that_is_cut_short_is_not_a_check(monkeypatch):
    monkeypatch.setattr("gdlib.derivation.regions.MOST_REGIONS", 3)
    with pytest.raises(ValueError, match="too many cases"):
        gd.Derivation("abs(a) + abs(c)").step("abs(c) + abs(a)")


def test_the_plain_text_shows_each_line_with_its_check():
    derivation = gd.Derivation("a + a").step("2*a", "add")
    assert repr(derivation) == "a + a\n  = 2*a    [add; number; proved]"


def test_the_result_leaves_a_derivative_through_a_matrix_untaken():
    setting = {"shapes": {"c": "m"}, "where": {"c[i]": "t*i"}}
    assert isinstance(gd.Derivation("diff(c.T*c, t)", **setting).result, sp.Derivative)


def test_the_result_keeps_a_free_index_apart_from_a_summed_one():
    result = gd.Derivation("g[j]", where={"g[i]": "Sum(i*j, (j, 1, 3))"}).result
    assert str(result.doit()) == "6*j"


def test_an_exercise_may_have_a_variable_called_e():
    task = Algebra("error_slope", "The slope of e²?", "2*e", ["Power rule."], "Twice e.", {})
    assert task.check("e + e").passed and not task.check("2*exp(1)").passed


def test_a_symmetric_matrix_equals_its_transpose_and_no_other_does():
    line, shapes = "diff(s.T*H*s/2, s)", {"H": "d, d", "s": "d"}
    symmetric = gd.Derivation(line, shapes=shapes, symmetric=["H"]).step("H*s").step("H.T*s")
    with pytest.raises(gd.WrongStep):
        symmetric.step("2*H*s")
    with pytest.raises(gd.WrongStep):
        gd.Derivation(line, shapes=shapes).step("H*s")
    with pytest.raises(ValueError, match="cannot differentiate by a symmetric"):
        gd.Derivation("diff(s.T*H*s, H)", shapes=shapes, symmetric=["H"]).step("s*s.T")


@pytest.mark.parametrize("shapes", [{}, {"H": "m, n"}, {"H": "d"}])
def test_only_a_square_matrix_can_be_symmetric(shapes):
    with pytest.raises(ValueError, match="square shape"):
        gd.Derivation("H", shapes=shapes, symmetric=["H"])
