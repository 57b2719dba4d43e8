"""What the names in a derivation stand for, and how a written line becomes a sympy expression."""

import ast
import copy
import operator
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation import vocabulary
from gdlib.derivation.vocabulary import CONSTANTS, Uncancelled, is_condition, parse, power

Line = Any  # a sympy expression, or a string of one
Domain = tuple[float, float] | set[int]

OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.mul,
    ast.Div: lambda top, bottom: top * power(bottom, sp.S.NegativeOne),
    ast.Pow: power,
}
RELATIONS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
# A pattern in a line that cannot be read, or in the reason, and what to write instead.
HINTS = {
    "Mix of Matrix|has powers": 'To act on each entry, write f(v) with where={"f(u)": "1 - u**2"}.',
    r"\^": "Write a power as **.",
    r"[&|]": "Join conditions with and, or.",
    r"\blambda\b": "Write λ as lam.",
    r"\b(np|numpy|sp|sympy|math)\.": "Write exp(x), with no module before it.",
    r"[^=!<>]=[^=]": "Write an equation with ==.",
    r"\b\d+(?!e-?\d)[A-Za-z(]|\)\s*\(": "Write every product with *.",
}


class Unreadable(ValueError):
    """A line that is not an expression, or whose shapes do not fit together."""


@dataclass
class Definition:
    """``head = body``, as in r[i] = ŷ[i] − y[i]; `parameters` would then be (i,)."""

    written: tuple[str, Line]
    parameters: tuple[sp.Symbol, ...]
    body: sp.Basic


class Notation:
    """The names of one derivation: their shapes, domains and definitions.

    A name that the author defines hides any built-in constant or function of that name.
    """

    def __init__(
        self,
        shapes: Mapping[str, str] | None = None,
        domains: Mapping[str, Domain] | None = None,
        where: Mapping[str, Line] | None = None,
        unknown: str | None = None,
        symmetric: Collection[str] = (),
    ) -> None:
        shapes, where = shapes or {}, where or {}
        if not all(isinstance(shape, str) for shape in shapes.values()):
            raise ValueError('Write each shape as a string, as in {"X": "m, n", "w": "n"}.')
        self.domains = {name: _exact_domain(name, d) for name, d in (domains or {}).items()}
        self.names: dict[str, Any] = {}
        self.definitions: dict[str, Definition] = {}
        self.built_ins: set[str] = set()  # the built-in constants and functions in use
        self.arrays: set[str] = set()  # the names that are given subscripts
        self.mentioned: set[str] = set()
        self.functions = {head.partition("(")[0].strip() for head in where if "(" in head}
        self.has_columns = False  # is any vector declared as a matrix with one column?
        self._from_zero: set[str] = set()  # matrices given as sympy objects are indexed from 0
        given = " ".join([*shapes, *shapes.values(), *self.domains, *where, unknown or ""])
        self._declared = set(re.findall(r"\w+", given)) - self.functions
        for name, shape in shapes.items():
            sizes = [self.read(size) for size in shape.split(",") if size.strip()]
            if len(sizes) not in (1, 2):
                raise ValueError(f'The shape of {name} must be like "m" or "m, n", not {shape!r}.')
            columns = sizes[1] if len(sizes) == 2 else 1
            self.has_columns |= sizes[1:] == [1]
            self.names[name] = sp.MatrixSymbol(name, sizes[0], columns)
        for head, body in where.items():
            self._define(head, body)
        self.symmetric = set(symmetric)
        for name in self.symmetric:
            if name not in shapes or name in self.definitions or not self.names[name].is_square:
                raise ValueError(f"To be symmetric, {name} needs a square shape and no definition.")
        self.needs = {name: self.used_by(d.body) for name, d in self.definitions.items()}
        # Start again, to collect the names in the lines as written: sympy drops the r in r - r.
        self.mentioned = set()

    def copy(self) -> "Notation":
        """A notation that can read a new line without changing this one."""
        other = copy.copy(self)
        vars(other).update({field: copy.copy(value) for field, value in vars(self).items()})
        return other

    def domain(self, symbol: Any) -> Any:
        """The set of values, or the open interval, in which a name or its entries lie."""
        name = symbol.base.name if isinstance(symbol, sp.Indexed) else symbol.name
        low = sp.S.Zero if symbol.is_nonnegative else sp.S.NegativeInfinity
        return self.domains.get(name) or (low, sp.S.Zero if symbol.is_nonpositive else sp.oo)

    def used_by(self, *lines: sp.Basic) -> set[str]:
        """Every name in the lines, and in the definitions that they use."""
        names = {x.name for x in sp.Tuple(*lines).atoms(sp.Symbol, sp.MatrixSymbol, AppliedUndef)}
        for name in names & self.definitions.keys():
            names |= self.used_by(self.definitions[name].body)
        return names

    def with_definitions(self, *lines: sp.Basic) -> sp.Tuple:
        """The lines, followed by the body of each definition that they use."""
        used = self.used_by(*lines) & self.definitions.keys()
        return sp.Tuple(*lines, *(self.definitions[name].body for name in sorted(used)))

    def read(self, line: Line) -> sp.Basic:
        """The sympy expression for a line, with decimals made exact."""
        try:
            if isinstance(line, str):
                tree = parse(line)
                self._declare(_used_as_variables(tree))
                expression = sp.sympify(self._build(tree), strict=True)
            else:
                expression = self._from_sympy(sp.sympify(line, strict=True))
            if not isinstance(expression, sp.Expr | sp.Eq):
                raise ValueError("a line must be an expression or an equation")
        except (
            SyntaxError,
            TypeError,
            AttributeError,
            IndexError,
            ValueError,
            RuntimeError,
        ) as error:
            hints = (hint for clue, hint in HINTS.items() if re.search(clue, f"{line} {error}"))
            message = f"Cannot read {line!r}: {str(error).strip().removesuffix('.')}."
            raise Unreadable(f"{message} {next(hints, '')}".strip()) from error
        return expression

    def _define(self, head: str, line: Line) -> None:
        name, _, inside = (part.strip() for part in head.replace("[", "(").partition("("))
        parameters = tuple(self.read(part) for part in inside[:-1].split(",") if part)
        if not name.isidentifier() or not all(x.is_symbol for x in parameters):
            raise ValueError(f'{head!r} cannot be defined: write a name, as "J", "r[i]" or "A(z)".')
        body = self.read(line)
        if name in self.used_by(body):
            raise ValueError(f"{name} is defined in terms of itself.")
        if name in self.definitions:
            raise ValueError(f"{name} is defined twice.")
        if body.is_Matrix:
            if parameters:
                raise ValueError(f"{head} must be a single number, but its definition is a matrix.")
            if isinstance(self.names.get(name), sp.Symbol):
                raise ValueError(f"{name} is a matrix, so define it before the names that use it.")
            self.names[name] = sp.MatrixSymbol(name, *body.shape)
        self.definitions[name] = Definition((head, line), parameters, body)

    def _declare(self, names: set[str]) -> None:
        if taken := names & self.built_ins:
            raise ValueError(f"{min(taken)} has been used as a built-in; choose another name")
        self._declared |= names

    def _from_sympy(self, expression: sp.Basic) -> sp.Basic:
        """Let later strings use the symbols of this expression, with their assumptions."""
        expression = expression.xreplace({x: x.label for x in expression.atoms(sp.Idx)})
        self._from_zero |= {x.name for x in expression.atoms(sp.MatrixSymbol)} - self.names.keys()
        self.functions |= {call.name for call in expression.atoms(AppliedUndef)}
        self.arrays |= {array.name for array in expression.atoms(sp.IndexedBase)}
        self.mentioned |= self.used_by(expression)
        for kind in (sp.MatrixSymbol, sp.IndexedBase, sp.Symbol):
            for symbol in expression.atoms(kind):
                self._declare({symbol.name})
                self.names.setdefault(symbol.name, symbol)
        same = {x: self.names[x.name] for x in expression.atoms(sp.Symbol)}
        same = {x: known for x, known in same.items() if isinstance(known, sp.Symbol)}
        return expression.xreplace(same | {x: _exact(x) for x in expression.atoms(sp.Float)})

    def _build(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=bool() as truth):
                return sp.sympify(truth)
            case ast.Constant(value=int() | float() as number):
                return sp.Rational(repr(number))
            case ast.Name(id=name):
                return self._variable(name)
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return tuple(self._build(item) for item in items)
            case ast.UnaryOp(op=ast.USub(), operand=inner):
                return -self._number(inner)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in OPERATORS:
                return _combine(OPERATORS[type(op)], self._number(left), self._number(right))
            case ast.Attribute(value=inner, attr="T"):
                matrix = self._build(inner)
                if not matrix.is_Matrix:
                    raise ValueError(f"{ast.unparse(inner)} has no shape; declare it in shapes=")
                return matrix.T
            case ast.Subscript(value=inner, slice=index):
                return self._entry(inner, self._build(index))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._function(name)(*(self._build(item) for item in arguments))
            case ast.IfExp():
                pairs = vocabulary.branches(node)
                return vocabulary.cases(*((self._number(a), self._condition(b)) for a, b in pairs))
            case ast.Compare(left, ops, rest) if all(type(op) in RELATIONS for op in ops):
                sides = [self._number(side) for side in (left, *rest)]
                links = zip(sides, sides[1:], (RELATIONS[type(op)] for op in ops))
                return sp.And(*(sp.Rel(*link, evaluate=False) for link in links), evaluate=False)
            case ast.BoolOp(op=connective, values=parts):
                join = sp.And if isinstance(connective, ast.And) else sp.Or
                return join(*map(self._condition, parts))
            case ast.UnaryOp(op=ast.Not(), operand=inner):
                return sp.Not(self._condition(inner))
        raise ValueError(f"{ast.unparse(node)} is not notation that a derivation knows")

    def _number(self, node: ast.expr) -> Any:
        if not isinstance(built := self._build(node), sp.Expr):
            advice = "; write (1 if … else 0)" if is_condition(built) else ""
            raise ValueError(f"{ast.unparse(node)} is not a number{advice}")
        return built

    def _condition(self, node: ast.expr) -> Any:
        if not is_condition(built := self._build(node)):
            raise ValueError(f"{ast.unparse(node)} is not a condition, such as x < 0")
        return built

    def _variable(self, name: str) -> Any:
        if name in CONSTANTS and name not in self._declared | self.functions:
            self.built_ins.add(name)
            return CONSTANTS[name]
        if name in self.functions or name in self.built_ins:
            raise ValueError(f"{name} is used as a function too; write a product as {name}*(…)")
        self.mentioned.add(name)
        return self.names.setdefault(name, sp.Symbol(name, real=True))

    def _entry(self, node: ast.expr, index: Any) -> Any:
        array = self._build(node)
        indices = index if isinstance(index, tuple) else (index,)
        self.arrays.add(ast.unparse(node))
        if isinstance(array, sp.Symbol):
            return sp.IndexedBase(array.name, real=True)[indices]
        if not array.is_Matrix:
            return array[indices]
        if len(indices) > 2 or (len(indices) == 1 and array.shape[1] != 1):
            raise ValueError(f"{ast.unparse(node)} is a matrix, so it needs two indices")
        names = {symbol.name for symbol in array.atoms(sp.MatrixSymbol)}
        first = 0 if names and names <= self._from_zero else 1
        row, column, *_ = [i - first for i in indices] + [0]  # a vector has only column 0
        return MatrixElement(array, row, column)

    def _function(self, name: str) -> Callable[..., Any]:
        if name not in self.functions:
            if name in self._declared or name in self.names or name in CONSTANTS:
                raise ValueError(f"{name} is not a function; write a product as {name}*(…)")
            if known := vocabulary.built_in(name):
                self.built_ins.add(name)
                return known
        self.functions.add(name)
        self.mentioned.add(name)
        if name not in self.definitions:
            return sp.Function(name)
        parameters = self.definitions[name].parameters
        function = sp.Function(name, nargs=len(parameters))
        return function if any(x.is_Matrix for x in parameters) else vocabulary.entrywise(function)


def _combine(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    result = operation(left, right)
    if sp.Tuple(left, right).atoms(Uncancelled) - result.atoms(Uncancelled):
        result = vocabulary.uncancelled(result, left, right)
    # As on paper, a 1×1 product such as rᵀr is a number.
    return sp.Trace(result) if result.is_Matrix and result.shape == (1, 1) else result


def _used_as_variables(tree: ast.expr) -> set[str]:
    """Which of pi and E are used as variables: as an array, an index, a size or the x of d/dx."""
    places: list[ast.expr] = []
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(value=ast.Name()):
                places.append(node)
            case ast.Call(func=ast.Name(id="Sum" | "Product" | "diff" | "slope" | "Derivative")):
                places += node.args[1:]
    return {getattr(x, "id", "") for place in places for x in ast.walk(place)} & {"pi", "E"}


def _exact(number: Any) -> Any:
    """The decimal that was typed, rather than the nearest float to it."""
    number = sp.sympify(number, strict=True)
    return sp.Rational(str(number)) if number.is_Float else number


def _exact_domain(name: str, domain: Any) -> Any:
    """A set of sympy numbers, or a pair (low, high) of them."""
    try:
        values = [_exact(value) for value in domain]
        if values and all(value.is_comparable for value in values):
            if isinstance(domain, set | frozenset | range):
                return set(values)
            if len(values) == 2 and values[0] < values[1]:
                return tuple(values)
    except (TypeError, AttributeError, sp.SympifyError):
        pass
    raise ValueError(f"The domain of {name} must be like (0, 1) or {{0, 1}}, not {domain!r}.")
