"""What the names in a derivation stand for, and how a written line becomes a sympy expression."""

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp

Line = Any  # a sympy expression, or a string of one
Domain = tuple[float, float] | set[int]


class Gradient(sp.MatrixExpr):
    """The derivative of a number by a vector or matrix. sympy's own forgets its shape."""

    @property
    def shape(self) -> tuple[Any, Any]:
        return self.args[1].shape


@dataclass
class Definition:
    """``head = body``, as in r[i] = ŷ[i] − y[i]; `parameters` would then be (i,)."""

    written: tuple[str, Line]
    parameters: tuple[sp.Symbol, ...]
    body: sp.Basic


def derivative(f: Any, x: Any, *more: Any) -> Any:
    if isinstance(x, sp.MatrixExpr):
        if isinstance(f, sp.MatrixExpr) or more:
            raise ValueError("only a single number can be differentiated by a vector")
        return Gradient(f, x)
    if isinstance(f, sp.MatrixExpr):
        raise ValueError("differentiate a vector one entry at a time, by index")
    return sp.Derivative(f, x, *more)


def _each(function: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda x: x.applyfunc(function) if x.is_Matrix else function(x)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "diff": derivative,
    "Derivative": derivative,
    "slope": derivative,
    "exp": _each(sp.exp),
    "log": _each(sp.log),
    "ln": _each(sp.log),
    "sigmoid": _each(lambda z: 1 / (1 + sp.exp(-z))),
    "sqrt": sp.sqrt,
    "abs": sp.Abs,
    "norm": lambda v: sp.sqrt(sp.Trace(v.T * v)),
    "ones": lambda rows: sp.OneMatrix(rows, 1),
    "zeros": lambda rows: sp.ZeroMatrix(rows, 1),
    "eye": sp.Identity,
    "diag": sp.DiagMatrix,
    "Matrix": sp.ImmutableMatrix,
    **{
        name: getattr(sp, name)
        for name in ("Sum", "Product", "Integral", "Eq", "Rational", "Max", "Min")
    },
}
CONSTANTS = {"pi": sp.pi, "E": sp.E, "oo": sp.oo}
OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def parse(line: str) -> ast.expr:
    """The syntax tree of a written line, which may run over several lines of text."""
    return ast.parse(" ".join(line.split()), mode="eval").body


class Notation:
    """The names of one derivation: their shapes, domains and definitions."""

    def __init__(
        self,
        shapes: Mapping[str, str] | None = None,
        domains: Mapping[str, Domain] | None = None,
        where: Mapping[str, Line] | None = None,
    ) -> None:
        self.domains = dict(domains or {})
        self.names: dict[str, Any] = {}
        self.definitions: dict[str, Definition] = {}
        self._from_one = set(shapes or ())
        for name, shape in (shapes or {}).items():
            rows, columns, *_ = [self.read(size) for size in shape.split(",") if size] + [1]
            self.names[name] = sp.MatrixSymbol(name, rows, columns)
        for head, body in (where or {}).items():
            self._define(head, body)

    def _define(self, head: str, line: Line) -> None:
        name, _, inside = head.replace("[", "(").partition("(")
        parameters = tuple(self.read(part) for part in inside[:-1].split(",") if part)
        body = self.read(line)
        if name in self.used_by(body):
            raise ValueError(f"{name} is defined in terms of itself.")
        if body.is_Matrix:
            if parameters:
                raise ValueError(f"{head} must be a single number, but its definition is a matrix.")
            self.names[name] = sp.MatrixSymbol(name, *body.shape)
            self._from_one.add(name)
        self.definitions[name] = Definition((head, line), parameters, body)

    def used_by(self, expression: sp.Basic) -> set[str]:
        """Every name in an expression, and in the definitions that it leans on."""
        names = {node.name for node in sp.preorder_traversal(expression) if hasattr(node, "name")}
        for name in names & self.definitions.keys():
            names |= self.used_by(self.definitions[name].body)
        return names

    def read(self, line: Line) -> sp.Basic:
        """The sympy expression for a line, with decimals made exact."""
        if not isinstance(line, str):
            return self._adopt(sp.sympify(line, strict=True))
        try:
            return sp.sympify(self._build(parse(line)), strict=True)
        except (SyntaxError, TypeError, AttributeError, IndexError, ValueError) as error:
            raise Unreadable(f"Cannot read {line!r}: {error}") from error

    def _adopt(self, expression: sp.Basic) -> sp.Basic:
        """Let later strings use the symbols of this expression, assumptions and all."""
        for kind in (sp.MatrixSymbol, sp.IndexedBase, sp.Idx, sp.Symbol):
            for symbol in expression.atoms(kind):
                self.names.setdefault(symbol.name, symbol)
        same = {x: self.names[x.name] for x in expression.atoms(sp.Symbol)}
        same = {x: known for x, known in same.items() if isinstance(known, sp.Symbol)}
        exact = {x: sp.nsimplify(x, rational=True) for x in expression.atoms(sp.Float)}
        return expression.xreplace(same | exact)

    def _build(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number):
                return sp.Rational(repr(number))
            case ast.Name(id=name):
                return self.names.setdefault(name, CONSTANTS.get(name, sp.Symbol(name, real=True)))
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return tuple(self._build(item) for item in items)
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                return -self._build(inner)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                result = OPERATORS[type(op)](self._build(left), self._build(right))
                # As on paper, a 1×1 product such as rᵀr is a number.
                return sp.Trace(result) if result.is_Matrix and result.shape == (1, 1) else result
            case ast.Attribute(value=inner, attr="T"):
                matrix = self._build(inner)
                if not matrix.is_Matrix:
                    raise ValueError(f"{ast.unparse(inner)} has no shape; declare it in shapes=")
                return matrix.T
            case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
                return sp.Eq(self._build(left), self._build(right), evaluate=False)
            case ast.Subscript(value=inner, slice=index):
                return self._entry(inner, self._build(index))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._function(name)(*(self._build(item) for item in arguments))
        hint = " Write a power as **." if "^" in ast.unparse(node) else ""
        raise ValueError(f"{ast.unparse(node)} is not notation that a derivation knows.{hint}")

    def _entry(self, node: ast.expr, index: Any) -> Any:
        array, indices = self._build(node), index if isinstance(index, tuple) else (index,)
        if isinstance(array, sp.Symbol):
            return sp.IndexedBase(array.name, real=True)[indices]
        if not array.is_Matrix:
            return array[indices]
        if len(indices) == 1 and array.shape[1] != 1:
            raise ValueError(f"{ast.unparse(node)} is a matrix, so it needs two indices")
        first = int(any(symbol.name in self._from_one for symbol in array.atoms(sp.MatrixSymbol)))
        row, column, *_ = *(i - first for i in indices), 0
        return sp.matrices.expressions.matexpr.MatrixElement(array, row, column)

    def _function(self, name: str) -> Callable[..., Any]:
        if name in self.definitions and self.definitions[name].parameters:
            return sp.Function(name, nargs=len(self.definitions[name].parameters))
        if name in self.definitions or name in self.names:
            raise ValueError(f"{name} is not a function; write a product as {name}*(…)")
        if name in FUNCTIONS:
            return FUNCTIONS[name]
        known = getattr(sp, name, None)
        return known if isinstance(known, sp.FunctionClass) else sp.Function(name)


class Unreadable(ValueError):
    """A line that is not an expression, or whose shapes do not fit together."""
