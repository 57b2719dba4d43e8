"""The functions and constants that a written line may use, and the sympy objects behind them."""

import ast
from collections.abc import Callable
from typing import Any

import sympy as sp


class Gradient(sp.MatrixExpr):
    """The derivative of a number by a vector or matrix. sp.Derivative would lose the shape."""

    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[1].shape


class Uncancelled(sp.Expr):
    """A logarithm, root, reciprocal or inverse that sympy may not cancel.

    Otherwise sympy turns exp(log(x)) into x, which hides that the line needs x > 0. The value is
    the first argument. Any others are terms that cancelled, and that must be defined too.
    """

    is_commutative = True


class UncancelledMatrix(sp.MatrixExpr, Uncancelled):
    """An Uncancelled whose value is a vector or matrix."""

    is_commutative = False

    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[0].shape


class Cases(sp.Expr):
    """Pairs (value, condition). Unlike Piecewise, sympy neither merges them nor moves them."""

    is_commutative = True


def uncancelled(value: Any, *cancelled: Any) -> Any:
    if not cancelled and (value.is_number or isinstance(value, sp.MatrixBase)):
        return value
    kind = UncancelledMatrix if value.is_Matrix else Uncancelled
    return kind(value, *cancelled)


def cases(*pairs: tuple[Any, Any]) -> Cases:
    advice = "write cases as Piecewise((value, x < 0), (other, True))"
    if not pairs:
        raise ValueError(advice)
    for pair in pairs:
        if not isinstance(pair, tuple) or len(pair) != 2 or not is_condition(pair[1]):
            raise ValueError(advice)
        if pair[0].is_Matrix:
            raise ValueError("a case must be a single number, so write it by index")
    return Cases(*(sp.Tuple(*pair) for pair in pairs))


def is_condition(node: Any) -> bool:
    # A Symbol is a Boolean to sympy, but it is an Expr too.
    return isinstance(node, sp.logic.boolalg.Boolean) and not isinstance(node, sp.Expr)


def power(base: Any, exponent: Any) -> Any:
    if base.is_Matrix and base.shape[0] != base.shape[1]:
        raise ValueError("only a square matrix has powers")
    result = base**exponent
    always_defined = base.is_positive or (exponent.is_Integer and exponent >= 0)
    return result if always_defined else uncancelled(result)


def derivative(f: Any, x: Any, *more: Any) -> Any:
    if isinstance(x, sp.MatrixExpr):
        if isinstance(f, sp.MatrixExpr) or more:
            raise ValueError("only a single number can be differentiated by a vector")
        return Gradient(f, x)
    if isinstance(f, sp.MatrixExpr):
        raise ValueError("differentiate a vector one entry at a time, by index")
    result = sp.Derivative(f, x, *more)
    for variable, count in getattr(result, "variable_count", ()):
        if not count.is_Integer or not isinstance(variable, sp.Expr):
            raise ValueError("write a derivative as diff(f, x), diff(f, x, 2) or diff(f, x, y)")
    return result


def entrywise(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, applied to each entry if one of its arguments is a vector or matrix."""

    def apply(*arguments: Any) -> Any:
        matrices = {x for x in arguments if getattr(x, "is_Matrix", False)}
        if not matrices:
            return function(*arguments)
        if len(matrices) > 1:
            raise ValueError("write a function of two vectors by index")
        matrix = matrices.pop()
        if matrix.shape[0] == matrix.shape[1] != 1:
            raise ValueError("of a square matrix this could mean two things, so write it by index")
        return matrix.applyfunc(lambda x: function(*(x if a == matrix else a for a in arguments)))

    return apply


def _extreme(function: Callable[..., Any], *arguments: Any) -> Any:
    if len(arguments) < 2:
        raise ValueError("max and min compare two or more things, as in max(x, 0)")
    return entrywise(function)(*arguments)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "diff": derivative,
    "slope": derivative,
    "log": entrywise(lambda *arguments: uncancelled(sp.log(*arguments))),
    "sigmoid": entrywise(lambda z: 1 / (1 + sp.exp(-z))),
    "sqrt": entrywise(lambda x: power(x, sp.S.Half)),
    "Max": lambda *arguments: _extreme(sp.Max, *arguments),
    "Min": lambda *arguments: _extreme(sp.Min, *arguments),
    "Piecewise": cases,
    "norm": lambda v: sp.sqrt(sp.Trace(v.T * v)),
    "ones": lambda rows: sp.OneMatrix(rows, 1),
    "zeros": lambda rows: sp.ZeroMatrix(rows, 1),
    "eye": sp.Identity,
    "diag": sp.DiagMatrix,
    "trace": sp.Trace,
    "det": sp.Determinant,
    "Matrix": sp.ImmutableMatrix,
    "Sum": sp.Sum,
    "Product": sp.Product,
    "Integral": sp.Integral,
    "Limit": lambda f, x, to: sp.Limit(f, x, to, "+-"),
    "Eq": lambda left, right: sp.Eq(left, right, evaluate=False),
    "Rational": lambda top, bottom: sp.Rational(top, bottom),
}
CONSTANTS = {"pi": sp.pi, "E": sp.E, "oo": sp.oo, "inf": sp.oo}
SYNONYMS = {"Derivative": "diff", "ln": "log", "abs": "Abs", "max": "Max", "min": "Min"}
# Common names that would otherwise be read as an unspecified function.
WRITE_INSTEAD = {
    "sum": "Sum(x[i], (i, 1, m))",
    "mean": "Sum(x[i], (i, 1, m)) / m",
    "maximum": "max(x, y)",
    "minimum": "min(x, y)",
    "relu": "max(x, 0)",
}


def built_in(name: str) -> Callable[..., Any] | None:
    """The function of that name, ours or else sympy's; None if there is none."""
    name = SYNONYMS.get(name, name)
    if name in WRITE_INSTEAD:
        raise ValueError(f"write {WRITE_INSTEAD[name]}, or define {name} in where=")
    if name in FUNCTIONS:
        return FUNCTIONS[name]
    known = getattr(sp, name, None)
    return entrywise(known) if isinstance(known, sp.FunctionClass) else None


def parse(line: str) -> ast.expr:
    """The syntax tree of a written line, which may run over several lines of text."""
    if "#" in line:
        raise SyntaxError("a # would hide the rest of the line")
    return ast.parse(" ".join(line.split()), mode="eval").body


def branches(node: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """The pairs (value, condition) of ``a if x < 0 else b if x < 1 else c``."""
    if isinstance(node, ast.IfExp):
        return [(node.body, node.test), *branches(node.orelse)]
    return [(node, ast.Constant(True))]
