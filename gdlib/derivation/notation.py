"""What the names in a derivation stand for, and how a written line becomes a sympy expression."""

import ast
import copy
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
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
CONNECTIVES = {ast.And: sp.And, ast.BitAnd: sp.And, ast.Or: sp.Or, ast.BitOr: sp.Or}
# A pattern in a line that cannot be read, and what to write instead.
HINTS = {
    r"\^": "Write a power as **.",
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

    @property
    def is_indexed(self) -> bool:
        return "[" in self.written[0]


class Notation:
    """The names of one derivation: their shapes, domains and definitions.

    A name of the author's hides any built-in constant or function of that name.
    """

    def __init__(
        self,
        shapes: Mapping[str, str] | None = None,
        domains: Mapping[str, Domain] | None = None,
        where: Mapping[str, Line] | None = None,
        unknown: str | None = None,
    ) -> None:
        shapes, where = shapes or {}, where or {}
        if not all(isinstance(shape, str) for shape in shapes.values()):
            raise ValueError('Write each shape as a string, as in {"X": "m, n", "w": "n"}.')
        self.domains = {name: _exact_domain(name, d) for name, d in (domains or {}).items()}
        self.names: dict[str, Any] = {}
        self.definitions: dict[str, Definition] = {}
        self._from_zero: set[str] = set()  # matrices that came from sympy keep its numbering
        self._functions = {head.partition("(")[0].strip() for head in where if "(" in head}
        self._called = set(self._functions)  # these, and the built-in or unspecified ones in use
        self._declared = {*shapes, *self.domains, *([unknown] if unknown else [])}
        for text in [*shapes.values(), *where]:
            self._declared |= set(re.findall(r"[^\W\d]\w*", text)) - self._functions
        for name, shape in shapes.items():
            sizes = [self.read(size) for size in shape.split(",") if size.strip()]
            if len(sizes) not in (1, 2):
                raise ValueError(f'The shape of {name} must be like "m" or "m, n", not {shape!r}.')
            self.names[name] = sp.MatrixSymbol(name, *[*sizes, 1][:2])
        for head, body in where.items():
            self._define(head, body)
        self.needs = {name: self.used_by(d.body) for name, d in self.definitions.items()}

    def copy(self) -> "Notation":
        """A notation that can read a new line without changing this one."""
        other = copy.copy(self)
        vars(other).update({field: copy.copy(value) for field, value in vars(self).items()})
        return other

    def is_authors(self, name: str) -> bool:
        """Does this name stand for something of the author's, and not for something built in?"""
        in_use = name in self.names and self.names[name] is not CONSTANTS.get(name)
        return in_use or name in self._declared or name in self._functions

    def used_by(self, expression: sp.Basic) -> set[str]:
        """Every name in an expression, and in the definitions that it leans on."""
        names = {node.name for node in sp.preorder_traversal(expression) if _is_named(node)}
        for name in names & self.definitions.keys():
            names |= self.used_by(self.definitions[name].body)
        return names

    def with_definitions(self, *lines: sp.Basic) -> sp.Tuple:
        """The lines, followed by the body of each definition that they lean on."""
        used = self.used_by(sp.Tuple(*lines)) & self.definitions.keys()
        return sp.Tuple(*lines, *(self.definitions[name].body for name in sorted(used)))

    def read(self, line: Line) -> sp.Basic:
        """The sympy expression for a line, with decimals made exact."""
        try:
            if isinstance(line, str):
                tree = parse(line)
                self._declare(_used_as_variables(tree))
                expression = sp.sympify(self._build(tree), strict=True)
            else:
                expression = self._adopt(sp.sympify(line, strict=True))
            if not isinstance(expression, sp.Expr | sp.Eq):
                raise ValueError("a line must be an expression or an equation")
        except (SyntaxError, TypeError, AttributeError, IndexError, ValueError) as error:
            hints = (hint for pattern, hint in HINTS.items() if re.search(pattern, str(line)))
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

    def _declare(self, names: Iterable[str]) -> None:
        for name in names:
            if name in CONSTANTS and self.names.get(name) is CONSTANTS[name]:
                raise ValueError(f"{name} has been used as a constant; choose another name")
            if name in self._called - self._declared:
                raise ValueError(f"{name} has been used as a function; choose another name")
            self._declared.add(name)

    def _adopt(self, expression: sp.Basic) -> sp.Basic:
        """Let later strings use the symbols of this expression, assumptions and all."""
        self._from_zero |= {x.name for x in expression.atoms(sp.MatrixSymbol)} - self.names.keys()
        self._functions |= {call.name for call in expression.atoms(AppliedUndef)}
        for kind in (sp.MatrixSymbol, sp.IndexedBase, sp.Idx, sp.Symbol):
            for symbol in expression.atoms(kind):
                self._declare([symbol.name])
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
            case ast.UnaryOp(op=ast.UAdd(), operand=inner):
                return self._number(inner)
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
            case ast.Compare(left=left, ops=ops, comparators=rest) if all(
                type(op) in RELATIONS for op in ops
            ):
                sides = [self._number(side) for side in (left, *rest)]
                links = zip(sides, sides[1:], (RELATIONS[type(op)] for op in ops))
                return sp.And(*(sp.Rel(*link, evaluate=False) for link in links), evaluate=False)
            case ast.BoolOp(op=connective, values=parts):
                return CONNECTIVES[type(connective)](*map(self._condition, parts))
            case ast.BinOp(left=left, op=ast.BitAnd() | ast.BitOr() as op, right=right):
                return CONNECTIVES[type(op)](self._condition(left), self._condition(right))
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
        if name in self._called and name not in self._declared:
            raise ValueError(f"{name} is used as a function too; write a product as {name}*(…)")
        constant = name in CONSTANTS and not self.is_authors(name)
        return self.names.setdefault(
            name, CONSTANTS[name] if constant else sp.Symbol(name, real=True)
        )

    def _entry(self, node: ast.expr, index: Any) -> Any:
        array, indices = self._build(node), index if isinstance(index, tuple) else (index,)
        if isinstance(array, sp.Symbol):
            return sp.IndexedBase(array.name, real=True)[indices]
        if not array.is_Matrix:
            return array[indices]
        if len(indices) > 2 or (len(indices) == 1 and array.shape[1] != 1):
            raise ValueError(f"{ast.unparse(node)} is a matrix, so it needs two indices")
        names = {symbol.name for symbol in array.atoms(sp.MatrixSymbol)}
        first = 0 if names and names <= self._from_zero else 1
        row, column, *_ = *(i - first for i in indices), 0
        return MatrixElement(array, row, column)

    def _function(self, name: str) -> Callable[..., Any]:
        if name in self._functions:
            definition = self.definitions.get(name)
            if definition is None:
                return sp.Function(name)
            function = sp.Function(name, nargs=len(definition.parameters))
            of_vectors = any(parameter.is_Matrix for parameter in definition.parameters)
            return function if of_vectors else vocabulary.entrywise(function)
        if name in self._declared or name in self.names:
            raise ValueError(f"{name} is not a function; write a product as {name}*(…)")
        self._called.add(name)
        return vocabulary.built_in(name) or sp.Function(name)


def _combine(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    result = operation(left, right)
    if result.is_Matrix:
        # As on paper, a 1×1 product such as rᵀr is a number.
        return sp.Trace(result) if result.shape == (1, 1) else result
    cancelled = sp.Tuple(left, right).atoms(Uncancelled) - result.atoms(Uncancelled)
    return Uncancelled(result, left, right) if cancelled else result


def _is_named(node: Any) -> bool:
    # An Indexed has a name too, but that is "x[i]", and its base gives the "x".
    return hasattr(node, "name") and not isinstance(node, sp.Indexed)


def _used_as_variables(tree: ast.expr) -> Iterator[str]:
    """Names that stand where no constant could: an array, an index, a count, the x of d/dx."""
    for node in ast.walk(tree):
        places: list[ast.expr] = []
        match node:
            case ast.Subscript(value=array, slice=index):
                places = [array, *getattr(index, "elts", [index])]
            case ast.Call(func=ast.Name(id="Sum" | "Product"), args=[_, *ranges]):
                places = [part for each in ranges for part in getattr(each, "elts", [])]
                places = [x for x in places if getattr(x, "id", "") not in ("oo", "inf")]
            case ast.Call(
                func=ast.Name(id="diff" | "slope" | "Derivative" | "Integral"), args=rest
            ):
                places = [getattr(each, "elts", [each])[0] for each in rest[1:]]
            case ast.Call(func=ast.Name(id="Limit"), args=[_, variable, _]):
                places = [variable]
        yield from (place.id for place in places if isinstance(place, ast.Name))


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
