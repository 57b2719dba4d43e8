"""The value of an expression at one random point, computed with mpmath.

Sums are added up term by term and derivatives are central differences, so nothing here depends
on sympy's algebra, which is silently wrong for some derivatives of sums and matrices.
"""

import functools
import itertools
import operator
import random
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import mpmath
import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.numbers import Infinity, NegativeInfinity
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation.notation import Notation
from gdlib.derivation.proof import closed_form
from gdlib.derivation.vocabulary import Cases, Gradient, Uncancelled

Key = tuple[str, tuple[int, ...]]  # a name and, for an entry of an array, its indices

MOST_TERMS = 60_000  # at one point
EXPONENTIAL = sp.exp | sp.sinh | sp.cosh | sp.tanh | sp.erf
GAMMA = sp.gamma | sp.loggamma | sp.factorial | sp.binomial
SMOOTH = EXPONENTIAL | GAMMA | sp.sin | sp.cos | sp.tan | sp.atan


class Excluded(Exception):
    """The derivation does not apply at this point: a sum from 5 to m excludes m = 2."""


class Binding(NamedTuple):
    """Values for the index of a sum or the parameters of a function; `entry` picks from a matrix."""

    symbols: tuple[Any, ...]
    arguments: tuple[Any, ...]
    entry: tuple[int, int] | None = None


class Boundary(NamedTuple):
    """The place left = right, where a line has a corner or jump (a `kink`) or becomes undefined."""

    left: Any
    right: Any
    bindings: tuple[Binding, ...]
    kink: bool


@dataclass
class Record:
    """Facts collected while evaluating at one point."""

    sides: dict[Boundary, int] = field(default_factory=dict)  # the sign of left − right
    read: dict[Key, Any] = field(default_factory=dict)  # each drawn value's symbol
    exponent: float = 0  # the size of the largest x in any exp(x)
    terms: int = 0
    real: bool = True
    fault: str = ""  # an error, not raised because the rest of the line may still exclude the point


@dataclass
class Point:
    """A value for every name. Names not `fixed` or defined get random values of scale `radius`."""

    notation: Notation
    seed: str
    radius: float
    fixed: dict[str, Any]
    drawn: dict[Key, Any]
    digits: int
    on_boundary: bool = False
    bindings: tuple[Binding, ...] = ()
    offsets: dict[Key, Any] = field(default_factory=dict)
    record: Record = field(default_factory=Record)
    cache: dict[str, Any] = field(default_factory=dict)

    def fresh(self, **changes: Any) -> "Point":
        """A copy of this point, with the given changes and with an empty record and cache."""
        return self._with(record=Record(), cache={}, **changes)

    def __call__(self, node: Any) -> Any:
        """Evaluate `node`, giving an mpmath number or a two-dimensional array of them."""
        if node.is_Rational:
            return mpmath.mpf(node.p) if node.q == 1 else mpmath.mpf(node.p) / node.q
        match node:
            case sp.Symbol() | sp.Indexed():
                return self._lookup(node, self._key(node))
            case sp.Add():
                return functools.reduce(operator.add, map(self, node.args))
            case sp.Mul():
                return functools.reduce(_times, map(self, node.args))
            case sp.Pow():
                return self._power(node)
            case Infinity() | NegativeInfinity():
                return mpmath.inf if node is sp.oo else mpmath.ninf
            case Uncancelled():
                value, *_ = [self(x) for x in node.args]  # the cancelled terms must be defined too
                return value
            case MatrixElement():
                return self._element(node)
            case sp.Derivative() | Gradient():
                return self._derivative(node)
            case sp.MatrixExpr():
                return self._matrix(node)
            case sp.Trace():
                return self(node.arg).trace()
            case sp.Sum() | sp.Product() if not has_infinite_range(node.limits):
                return self._series(node, node.limits)
            case sp.Sum() | sp.Product() | sp.Integral() | sp.Limit():
                return self._from_closed_form(node)
            case AppliedUndef():
                return self._call(node)
        return self._function(node)

    def bind(self, binding: Binding, values: Any = None) -> "Point":
        """This point inside a sum or a function. `values` saves working out the arguments again."""
        if values is None:
            values = [x if isinstance(x, int) else self(x) for x in binding.arguments]
            if binding.entry:
                values = [x[binding.entry] for x in values]
        bound = {symbol.name: x for symbol, x in zip(binding.symbols, values, strict=True)}
        offsets = {key: offset for key, offset in self.offsets.items() if key[0] not in bound}
        bindings = (*self.bindings, binding)
        return self._with(fixed=self.fixed | bound, offsets=offsets, bindings=bindings)

    def allows(self, symbol: Any, node: Any) -> bool:
        """Is the value of `node` in the domain of `symbol`?"""
        domain = self.notation.domain(symbol)
        if isinstance(domain, set):
            return any(self._side(node, member, kink=False) == 0 for member in domain)
        low, high = domain
        return self._side(node, low, kink=False) > 0 and self._side(node, high, kink=False) < 0

    def _with(self, **changes: Any) -> "Point":
        # dataclasses.replace would do this, but take a tenth of the time of a lesson's checks.
        return Point(**vars(self) | changes)

    def _gap(self, left: Any, right: Any = sp.S.Zero, kink: bool = True) -> Any:
        """Return left − right, and store its sign in the record."""
        gap = _number(self(left)) - self(right)
        if _is_rounding_error(gap) and (kink or self.on_boundary):
            gap = mpmath.mpf(0)
        if not gap.imag and mpmath.isfinite(gap):
            boundary = Boundary(left, right, self.bindings, kink)
            self.record.sides.setdefault(boundary, int(mpmath.sign(gap.real)))
        return gap

    def _side(self, left: Any, right: Any = sp.S.Zero, kink: bool = True) -> int:
        gap = self._gap(left, right, kink)
        if not _is_rounding_error(gap.imag) or mpmath.isnan(gap):
            raise ArithmeticError
        return 0 if _is_rounding_error(gap) else int(mpmath.sign(gap.real))

    def _holds(self, condition: Any) -> bool:
        if condition.is_Relational:
            return bool(condition.func(self._side(*condition.args), 0))
        # Stopping early lets "x > 0 and log(x) < 1" be false where the logarithm is undefined.
        if isinstance(condition, sp.And | sp.Or):
            parts = sorted(condition.args, key=lambda part: part.has(Uncancelled, sp.log))
            results = map(self._holds, parts)
            return all(results) if isinstance(condition, sp.And) else any(results)
        return bool(condition.func(*map(self._holds, condition.args)))

    def _power(self, node: Any) -> Any:
        if node.exp.is_Integer and abs(node.exp.p) < 10 and not self.on_boundary:
            return _number(self(node.base)) ** node.exp.p
        base = self._gap(node.base, kink=False)
        exponent = self(node.exp)
        if base:
            self._note_exponent(exponent * mpmath.log(abs(base)))
        return self._checked(base**exponent)

    def _function(self, node: Any) -> Any:
        match node:
            case Cases() | sp.Piecewise():
                for value, condition in node.args:
                    if self._holds(condition):
                        return self(value)
                self.record.fault = "none of its cases holds"
                raise ArithmeticError
            case sp.Abs():
                return abs(self._gap(node.args[0]))
            case sp.sign():
                return mpmath.mpf(self._side(node.args[0]))
            case sp.Heaviside():
                side = self._side(node.args[0])
                if side == 0:
                    return self(node.args[1])
                return mpmath.mpf(1 if side > 0 else 0)
            case sp.KroneckerDelta():
                return mpmath.mpf(1 if self._side(*node.args[:2]) == 0 else 0)
            case sp.Max() | sp.Min():
                for pair in itertools.combinations(node.args, 2):
                    self._side(*pair)  # records the kink where the two are equal
                values = [self(x).real for x in node.args]
                return max(values) if isinstance(node, sp.Max) else min(values)
            case sp.log():
                return self._checked(mpmath.log(self._gap(node.args[0], kink=False)))
        if node is sp.zoo or node is sp.nan:
            raise ArithmeticError
        if node.is_Atom and node.is_number:
            return node._to_mpmath(mpmath.mp.prec)
        if not isinstance(node, SMOOTH):
            raise NotImplementedError(f"{type(node).__name__} is not known to the checker")
        arguments = [_number(self(argument)) for argument in node.args]
        if isinstance(node, EXPONENTIAL):
            self._note_exponent(arguments[0] ** (2 if isinstance(node, sp.erf) else 1))
        try:
            return self._checked(getattr(mpmath, type(node).__name__)(*arguments))
        except ValueError:  # mpmath raises this at a pole of the gamma function
            raise ArithmeticError from None

    def _note_exponent(self, exponent: Any) -> None:
        self.record.exponent = max(self.record.exponent, float(abs(exponent)))
        if abs(exponent) > 1e20:
            raise OverflowError

    def _checked(self, value: Any) -> Any:
        if not mpmath.isfinite(value):
            raise ArithmeticError
        if value.imag:
            self.record.real = False
        return value

    def _count_terms(self, terms: int) -> None:
        self.record.terms += terms
        if self.record.terms > MOST_TERMS:
            raise NotImplementedError("at the sizes that it needs, there are too many terms")

    def _is_count(self, node: Any) -> bool:
        """Is this a size or an index? Only sizes and indices are stored as Python ints."""
        return isinstance(node, sp.Symbol) and isinstance(self.fixed.get(node.name), int)

    def _integer(self, node: Any) -> int:
        if isinstance(node, (int, sp.Integer)):
            return int(node)
        if self._is_count(node):
            return self.fixed[node.name]
        if node.is_Add and all(x.is_Integer or self._is_count(x) for x in node.args):
            return sum(map(self._integer, node.args))
        value = self(node)
        if not mpmath.isint(value):
            raise Excluded
        return int(value.real)

    def _key(self, node: Any) -> Key:
        if isinstance(node, MatrixElement) and node.parent.is_symbol:
            return node.parent.name, (self._integer(node.i), self._integer(node.j))
        if isinstance(node, sp.Indexed):
            return node.base.name, tuple(map(self._integer, node.indices))
        if not isinstance(node, sp.Symbol | sp.MatrixSymbol):
            raise NotImplementedError(f"cannot differentiate by {node}; give it a name in where=")
        return node.name, ()

    def _lookup(self, symbol: Any, key: Key) -> Any:
        name, index = key
        if name in self.notation.symmetric:
            key = name, tuple(sorted(index))
        given = self.fixed.get(name)
        if given is not None and isinstance(given, np.ndarray) == bool(index):
            value = mpmath.mpmathify(given[index] if index else given)
        elif name in self.notation.definitions:
            value = self._defined(symbol, key)
        else:
            if key not in self.drawn:
                self.drawn[key] = self._draw(symbol, key)
            self.record.read[key] = symbol
            value = self.drawn[key]
            value = self(value) if isinstance(value, sp.Basic) else value
        return value + self.offsets[key] if key in self.offsets else value

    def _defined(self, symbol: Any, key: Key) -> Any:
        name, index = key
        definition = self.notation.definitions[name]
        body = definition.body
        count = len(definition.parameters)
        point = self
        if symbol.is_Matrix and body.is_Matrix:
            value = self._body(name)[index]
            if name in self.notation.domains:
                body = MatrixElement(body, *index)
        elif not index and not count and not body.is_Matrix:
            value = self._body(name)
        elif "[" in definition.written[0] and (
            count == len(index) or (symbol.is_Matrix and count == symbol.shape[1] == 1)
        ):
            indices = tuple(i + 1 if symbol.is_Matrix else i for i in index[:count])
            point = self.bind(Binding(definition.parameters, indices))
            value = point(body)
        else:
            raise NotImplementedError(f"{name} is defined as {definition.written[0]}")
        if name in self.notation.domains and not point.allows(symbol, body):
            raise Excluded
        return value

    def _body(self, name: str) -> Any:
        """The value of a definition. It is cached unless it uses a name that is currently bound."""
        body, needs = self.notation.definitions[name].body, self.notation.needs[name]
        if any(symbol.name in needs for binding in self.bindings for symbol in binding.symbols):
            return self(body)
        if name not in self.cache:
            self.cache[name] = self._with(bindings=())(body)
        return self.cache[name]

    def _draw(self, symbol: Any, key: Key) -> Any:
        rng = random.Random(f"{self.seed} {key}")
        domain = self.notation.domain(symbol)
        if isinstance(domain, set):
            return rng.choice(sorted(domain))
        low, high = map(self, domain)
        size = mpmath.mpf(rng.uniform(0.02, 1)) * self.radius
        if high - low < mpmath.inf:
            inwards = (high - low) * rng.uniform(0.001, 0.999) * min(self.radius, 1)
            return rng.choice([low + inwards, high - inwards])
        if low == -high:
            return rng.choice([-size, size])
        return low + size if high == mpmath.inf else high - size

    def _element(self, node: MatrixElement) -> Any:
        index = self._integer(node.i), self._integer(node.j)
        if not all(0 <= i < self._integer(size) for i, size in zip(index, node.parent.shape)):
            self.record.fault = f"an index of {node.parent} runs outside its shape"
            return mpmath.mpf(1)
        if isinstance(node.parent, sp.MatrixSymbol):
            return self._lookup(node.parent, (node.parent.name, index))
        return self(node.parent)[index]

    def _fill(self, matrix: Any, entry: Any) -> Any:
        rows, columns = map(self._integer, matrix.shape)
        if min(rows, columns) < 1:
            raise Excluded
        self._count_terms(rows * columns)
        return np.array([[entry(i, j) for j in range(columns)] for i in range(rows)], dtype=object)

    def _matrix(self, node: Any) -> Any:
        match node:
            case sp.MatrixSymbol():
                return self._fill(node, lambda *ij: self._lookup(node, (node.name, ij)))
            case sp.Transpose():
                return self(node.arg).T
            case sp.MatPow():
                return _matrix_power(self(node.base), self._integer(node.exp))
            case sp.DiagMatrix():
                return np.diag(self(node.args[0]).ravel()) + mpmath.mpf(0)
            case ElementwiseApplyFunction():
                inner, f = self(node.expr), node.function

                def entry(i: int, j: int) -> Any:
                    binding = Binding(f.variables, (node.expr,), (i, j))
                    return self.bind(binding, [inner[i, j]])(f.expr)

                return self._fill(node, entry)
        return self._fill(node, lambda i, j: self(node._entry(i, j)))

    def _series(self, node: Any, limits: Any) -> Any:
        if not limits:
            return self(node.function)
        index, *ends = limits[-1]
        low, high = map(self._integer, ends)
        if high < low - 1:
            # An inner sum may well be empty for the last few terms of an outer one.
            outer = {symbol.name for binding in self.bindings for symbol in binding.symbols}
            if not outer & self.notation.used_by(*ends):
                raise Excluded
        self._count_terms(max(high - low + 1, 0))
        points = (self.bind(Binding((index,), (i,))) for i in range(low, high + 1))
        terms = [point._series(node, limits[:-1]) for point in points]
        if isinstance(node, sp.Sum):
            return functools.reduce(operator.add, terms) if terms else mpmath.mpf(0)
        return functools.reduce(_times, terms, mpmath.mpf(1))

    def _from_closed_form(self, node: Any) -> Any:
        """Evaluate an integral, limit or infinite sum. It may diverge only on a boundary."""
        pairs = closed_form(node, self.notation)
        for value, condition in pairs:
            if self._holds(condition):
                return self(value)
        if self.on_boundary:
            raise ArithmeticError
        needed = " or ".join(str(condition) for _, condition in pairs)
        raise NotImplementedError(f"a line may diverge unless {needed}; say so in domains=")

    def _derivative(self, node: Any) -> Any:
        f = node.args[0]
        variables = node.args[1:] if isinstance(node, Gradient) else node.variables
        if any(map(self._is_count, variables)):
            raise NotImplementedError("cannot differentiate by a count or an index")
        keys = [self._key(variable) for variable in variables]
        if any(name in self.notation.symmetric for name, _ in keys):
            raise NotImplementedError("cannot differentiate by a symmetric matrix")
        if len(keys) == 1 and variables[0].is_Matrix:
            name = variables[0].name
            return self._fill(variables[0], lambda *ij: _number(self._slope(f, [(name, ij)])))
        return self._slope(f, keys)

    def _slope(self, f: Any, keys: list[Key]) -> Any:
        if not keys:
            return self(f)
        key = keys[0]
        bits = mpmath.mp.prec * 3 // 5
        h = mpmath.ldexp(1, -bits)

        def shifted(by: Any) -> Any:
            offsets = self.offsets | {key: self.offsets.get(key, 0) + by}
            return self._with(offsets=offsets, cache={})._slope(f, keys[1:])

        # Each division by h = 2**-bits loses that many bits of precision.
        with mpmath.extraprec(bits):
            middle = shifted(0) if self.on_boundary else None
            above, below = shifted(h), shifted(-h)
            if middle is not None and np.max(np.abs(above - 2 * middle + below)) > h**1.5:
                raise ArithmeticError  # the slopes from the two sides differ
            return (above - below) / (2 * h)

    def _call(self, node: Any) -> Any:
        if definition := self.notation.definitions.get(node.name):
            if len(definition.parameters) != len(node.args):
                raise NotImplementedError(f"{node.name} is defined as {definition.written[0]}")
            return self.bind(Binding(definition.parameters, node.args))(definition.body)
        # An unspecified function is replaced by a random one that is smooth, has no symmetry,
        # and depends on each argument differently.
        arguments = [x for argument in node.args for x in np.ravel(self(argument))]
        rng = random.Random(f"{self.seed} {node.name}")
        total = mpmath.mpf(0)
        for _ in range(len(arguments) + 1):
            mixed = rng.random() + sum(rng.uniform(-1, 1) * x for x in arguments)
            total += rng.uniform(-1, 1) * mpmath.exp(mpmath.sin(mixed)) + mixed / 3
        return total


def has_infinite_range(limits: Any) -> bool:
    """Does any of these ranges run to infinity?"""
    return any(isinstance(end, Infinity | NegativeInfinity) for limit in limits for end in limit)


def _is_rounding_error(value: Any) -> bool:
    return mpmath.mag(value) < -0.8 * mpmath.mp.prec


def _number(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.size > 1:
        raise NotImplementedError("it has a matrix where a number is needed")
    return value.item() if isinstance(value, np.ndarray) else value


def _times(a: Any, b: Any) -> Any:
    if isinstance(b, np.ndarray):
        return a @ b if isinstance(a, np.ndarray) else b * a
    return a * b


def _matrix_power(matrix: Any, exponent: int) -> Any:
    square = mpmath.matrix(matrix.tolist())
    try:
        if exponent < 0 and mpmath.cond(square) > mpmath.mpf(10) ** (mpmath.mp.dps // 2):
            raise ArithmeticError
    except TypeError:  # mpmath found no pivot
        raise ArithmeticError from None
    return np.array((square**exponent).tolist(), dtype=object)
