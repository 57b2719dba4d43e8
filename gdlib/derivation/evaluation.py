"""The value of an expression at one seeded point, in mpmath.

Sums are added up term by term and derivatives are central differences, so nothing here leans
on sympy's algebra, which is silently wrong for some derivatives of sums and matrices.
"""

import functools
import itertools
import math
import operator
import random
from dataclasses import dataclass, field
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation import numerics
from gdlib.derivation.notation import Notation
from gdlib.derivation.proof import closed_form
from gdlib.derivation.record import Binding, Boundary, Excluded, Key, Record, Undefined
from gdlib.derivation.vocabulary import Cases, Gradient, Uncancelled

MOST_TERMS = 30_000  # in one line at one point
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NAMES = sp.Symbol | sp.Idx | sp.Indexed
DERIVATIVES = sp.Derivative | Gradient
STEPPED = sp.floor | sp.ceiling | sp.frac | sp.Mod
GROWING = sp.exp | sp.sinh | sp.cosh | sp.tanh | sp.coth | sp.sech | sp.csch


@dataclass
class Point:
    """A value for every name. Those not `fixed` or defined are drawn up to `reach` from zero."""

    notation: Notation
    seed: str
    reach: float
    fixed: dict[str, Any]
    drawn: dict[Key, Any]
    digits: int
    positive: bool = False  # draw no negative number where a positive one is allowed
    on_boundary: bool = False
    bindings: tuple[Binding, ...] = ()
    nudges: dict[Key, Any] = field(default_factory=dict)
    record: Record = field(default_factory=Record)
    cache: dict[str, Any] = field(default_factory=dict)

    def fresh(self, **changes: Any) -> "Point":
        """This point, with any changes, and with no memory of what it has evaluated."""
        return self._with(record=Record(), cache={}, **changes)

    def __call__(self, node: Any) -> Any:
        """An mpmath number, or a two-dimensional array of them."""
        if node.is_Rational:
            return mpmath.mpf(node.p) if node.q == 1 else mpmath.mpf(node.p) / node.q
        if isinstance(node, NAMES):
            return self._lookup(node, self._key(node))
        if isinstance(node, DERIVATIVES):
            return self._derivative(node)
        if node.is_Matrix:
            return self._matrix(node)
        match node:
            case Uncancelled():
                return [self(argument) for argument in node.args][0]
            case sp.Add():
                return functools.reduce(operator.add, map(_number, map(self, node.args)))
            case sp.Mul():
                return functools.reduce(self._times, map(self, node.args))
            case sp.Pow():
                return self._power(node)
            case MatrixElement():
                return self._element(node)
            case sp.Trace():
                return self(node.arg).trace()
            case sp.Determinant():
                return numerics.determinant(self(node.arg))
            case sp.Sum() | sp.Product() if not _is_endless(node):
                return self._series(node, node.limits)
            case sp.Sum() | sp.Product() | sp.Integral() | sp.Limit():
                return self(closed_form(node, self.notation))
            case sp.Subs():
                return self.bind(Binding(node.variables, node.point))(node.expr)
            case AppliedUndef():
                return self._call(node)
            case Cases() | sp.Piecewise():
                for value, condition in node.args:
                    if self._holds(condition):
                        return self(value)
                self.record.no_case = True
                raise Undefined
        return self._function(node)

    def bind(self, binding: Binding, values: Any = None) -> "Point":
        """This point inside a sum or a function. `values` saves working out the arguments again."""
        if values is None:
            values = [x if isinstance(x, int) else self(x) for x in binding.arguments]
            values = [x[binding.entry] for x in values] if binding.entry else values
        bound = {symbol.name: x for symbol, x in zip(binding.symbols, values, strict=True)}
        nudges = {key: nudge for key, nudge in self.nudges.items() if key[0] not in bound}
        bindings = (*self.bindings, binding)
        return self._with(fixed=self.fixed | bound, nudges=nudges, bindings=bindings)

    def gap(self, left: Any, right: Any = sp.S.Zero, kink: bool = True) -> Any:
        """left − right, recorded as the distance from a boundary."""
        gap = _number(self(left))
        if right is not sp.S.Zero:
            gap = gap - _number(self(right))
        if isinstance(gap, np.ndarray):
            raise NotImplementedError(f"{left} is a matrix where a number is needed")
        # On a boundary, rounding must not choose the side.
        if (kink or self.on_boundary) and numerics.is_rounding(gap):
            gap = mpmath.mpf(0)
        if gap.imag == 0 and mpmath.isfinite(gap):
            self.record.boundaries.setdefault(Boundary(left, right, self.bindings, kink), gap.real)
        return gap

    def allows(self, name: str, node: Any) -> bool:
        """Is the value of `node` in the domain of `name`?"""
        domain = self.notation.domains.get(name, (-sp.oo, sp.oo))
        if isinstance(domain, set):
            return any(self.gap(node, member) == 0 for member in sorted(domain))
        return self._side(node, domain[0]) > 0 > self._side(node, domain[1])

    def interval(self, symbol: Any, name: str) -> tuple[Any, Any]:
        """The open interval from which a name is drawn."""
        if domain := self.notation.domains.get(name):
            return self(domain[0]), self(domain[1])
        low = 0 if symbol.is_nonnegative else -mpmath.inf
        return mpmath.mpf(low), mpmath.mpf(0 if symbol.is_nonpositive else mpmath.inf)

    def _with(self, **changes: Any) -> "Point":
        # As dataclasses.replace, which would take a tenth of the time of a lesson's checks.
        return Point(**vars(self) | changes)

    def _side(self, left: Any, right: Any = sp.S.Zero) -> int:
        gap = self.gap(left, right)
        if gap.imag or mpmath.isnan(gap):
            raise Undefined
        return int(mpmath.sign(gap.real))

    def _holds(self, condition: Any) -> bool:
        if condition.is_Relational:
            return COMPARISONS[condition.rel_op](self._side(*condition.args), 0)
        # Stopping early lets "x > 0 and log(x) < 1" be false where the logarithm is undefined.
        if isinstance(condition, sp.And | sp.Or):
            parts = sorted(condition.args, key=lambda part: part.has(Uncancelled, sp.log))
            return (all if isinstance(condition, sp.And) else any)(map(self._holds, parts))
        return bool(condition.func(*map(self._holds, condition.args)))

    def _power(self, node: Any) -> Any:
        base, exponent = self.gap(node.base, kink=False), _number(self(node.exp))
        if not node.exp.is_Rational and base:
            self._grow(exponent * mpmath.log(abs(base)))
        return (
            base**exponent if node.exp.is_Integer else self._result(base**exponent, base, exponent)
        )

    def _function(self, node: Any) -> Any:
        match node:
            case sp.Abs():
                return abs(self.gap(node.args[0]))
            case sp.sign():
                return mpmath.mpf(self._side(node.args[0]))
            case sp.Heaviside():
                return self([sp.S.Zero, node.args[1], sp.S.One][self._side(node.args[0]) + 1])
            case sp.KroneckerDelta():
                return mpmath.mpf(self._side(*node.args[:2]) == 0)
            case sp.Max() | sp.Min():
                for pair in itertools.combinations(node.args, 2):
                    self._side(*pair)
                return (max if isinstance(node, sp.Max) else min)(self(x).real for x in node.args)
            case sp.DiracDelta():
                raise NotImplementedError("DiracDelta has no value to compare")
        if isinstance(node, STEPPED):
            return self._stepped(node)
        if not node.args:
            return numerics.from_sympy(node)
        if not isinstance(node, sp.Function) or not all(isinstance(x, sp.Expr) for x in node.args):
            raise NotImplementedError(f"{type(node).__name__} is not known to the checker")
        arguments = [self.gap(argument, kink=False) for argument in node.args]
        if isinstance(node, GROWING):
            self._grow(arguments[0])
        if isinstance(node, sp.erf | sp.erfc):
            self._grow(arguments[0] ** 2)
        if isinstance(node, sp.exp | sp.log | sp.tanh):  # the common ones skip the trip to sympy
            return self._result(getattr(mpmath, type(node).__name__)(*arguments), *arguments)
        return self._result(
            numerics.from_sympy(node.func(*map(numerics.to_sympy, arguments))), *arguments
        )

    def _stepped(self, node: Any) -> Any:
        top, *unit = node.args
        ratio = top / unit[0] if unit else top
        # The steps go on for ever, so those at 0 and 1 stand for the rest.
        self._side(ratio), self._side(ratio, sp.S.One)
        x = self(ratio).real
        if numerics.is_rounding(x - mpmath.nint(x)):
            x = mpmath.nint(x)
        if isinstance(node, sp.floor | sp.ceiling):
            return mpmath.floor(x) if isinstance(node, sp.floor) else mpmath.ceil(x)
        return mpmath.frac(x) * (self(unit[0]) if unit else 1)

    def _grow(self, exponent: Any) -> None:
        self.record.exponent = max(self.record.exponent, float(abs(exponent)))
        if abs(exponent) > 1e20:
            raise OverflowError

    def _result(self, value: Any, *arguments: Any) -> Any:
        if not mpmath.isfinite(value):
            raise Undefined
        if value.imag and not any(x.imag for x in arguments):
            self.record.real = False
        return value

    def _spend(self, terms: int) -> None:
        self.record.terms += terms
        if self.record.terms > MOST_TERMS:
            raise NotImplementedError("at the sizes that it needs, there are too many terms")

    def _is_count(self, node: Any) -> bool:
        """Is this a size or an index? Only they are held as Python's own integers."""
        return isinstance(node, sp.Symbol) and isinstance(self.fixed.get(node.name), int)

    def _whole(self, node: Any) -> int:
        if isinstance(node, int | sp.Integer):
            return int(node)
        if self._is_count(node):
            return self.fixed[node.name]
        if node.is_Add and all(x.is_Integer or self._is_count(x) for x in node.args):
            return sum(map(self._whole, node.args))
        value = self(node)
        if not mpmath.isint(value):
            raise Excluded(f"{node} is not a whole number")
        return int(value.real)

    def _key(self, node: Any) -> Key:
        if isinstance(node, MatrixElement):
            return getattr(node.parent, "name", ""), (self._whole(node.i), self._whole(node.j))
        if isinstance(node, sp.Indexed):
            return node.base.name, tuple(map(self._whole, node.indices))
        if not hasattr(node, "name") or isinstance(node, AppliedUndef):
            raise NotImplementedError(f"cannot differentiate by {node}; give it a name in where=")
        return node.name, ()

    def _lookup(self, symbol: Any, key: Key) -> Any:
        name, index = key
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
            value = self(value) if isinstance(value, sp.Basic) else mpmath.mpf(value)
        return value + self.nudges[key] if key in self.nudges else value

    def _defined(self, symbol: Any, key: Key) -> Any:
        name, index = key
        definition = self.notation.definitions[name]
        body, count = definition.body, len(definition.parameters)
        if symbol.is_Matrix and body.is_Matrix:
            point, value = self, self._body(name)[index]
            body = MatrixElement(body, *index) if name in self.notation.domains else body
        elif not index and not count and not body.is_Matrix:
            point, value = self, self._body(name)
        elif definition.is_indexed and (
            count == len(index) or (symbol.is_Matrix and count == symbol.shape[1] == 1)
        ):
            indices = tuple(i + 1 if symbol.is_Matrix else i for i in index[:count])
            point = self.bind(Binding(definition.parameters, indices))
            value = point(body)
        else:
            raise NotImplementedError(f"{name} is defined as {definition.written[0]}")
        if name in self.notation.domains and not point.allows(name, body):
            raise Excluded(f"{name} is outside its domain")
        return value

    def _body(self, name: str) -> Any:
        """The value of a definition, worked out once unless it mentions an index now in force."""
        body, needs = self.notation.definitions[name].body, self.notation.needs[name]
        if any(symbol.name in needs for binding in self.bindings for symbol in binding.symbols):
            return self(body)
        if name not in self.cache:
            self.cache[name] = self._with(bindings=())(body)
        return self.cache[name]

    def _draw(self, symbol: Any, key: Key) -> Any:
        rng = random.Random(f"{self.seed} {key}")
        domain = self.notation.domains.get(key[0])
        if isinstance(domain, set):
            return rng.choice(sorted(domain))
        low, high = self.interval(symbol, key[0])
        if self.positive and low < 0 < high:
            low = mpmath.mpf(0)
        size = rng.uniform(0.02, 1) * self.reach
        if high - low < mpmath.inf:
            value = low + (high - low) * rng.uniform(0.001, 0.999)
        elif low == -mpmath.inf and high == mpmath.inf:
            value = mpmath.mpf(rng.choice([-size, size]))
        else:
            value = low + size if high == mpmath.inf else high - size
        if symbol.is_integer:
            return min(math.ceil(value), mpmath.ceil(high) - 1)
        return value

    def _element(self, node: MatrixElement) -> Any:
        key = self._key(node)
        if not all(0 <= i < size for i, size in zip(key[1], self._shape(node.parent))):
            # Not raised, because the rest of the line may yet show that the point is excluded.
            self.record.bad_index = f"an index of {node.parent} runs outside its shape"
            return mpmath.mpf(1)
        if isinstance(node.parent, sp.MatrixSymbol):
            return self._lookup(node.parent, key)
        return self(node.parent)[key[1]]

    def _shape(self, matrix: Any) -> tuple[int, ...]:
        shape = tuple(map(self._whole, matrix.shape))
        if min(shape) < 1:
            raise Excluded(f"{matrix} has no entries")
        return shape

    def _fill(self, matrix: Any, entry: Any) -> Any:
        rows, columns = self._shape(matrix)
        self._spend(rows * columns)
        return np.array([[entry(i, j) for j in range(columns)] for i in range(rows)], dtype=object)

    def _matrix(self, node: Any) -> Any:
        match node:
            case sp.MatrixSymbol() if self._is_plain_definition(node.name):
                return self._body(node.name)
            case sp.MatrixSymbol():
                return self._fill(node, lambda *ij: self._lookup(node, (node.name, ij)))
            case sp.MatAdd():
                return functools.reduce(operator.add, map(self, node.args))
            case sp.MatMul():
                return functools.reduce(self._times, map(self, node.args))
            case sp.Transpose():
                return self(node.arg).T
            case sp.MatPow():
                exponent = self._whole(node.exp)
                return numerics.matrix_power(self(node.base), exponent)
            case sp.DiagMatrix():
                return np.diag(self(node.args[0]).ravel()) + mpmath.mpf(0)
            case ElementwiseApplyFunction():
                inner, f = self(node.expr), node.function

                def entry(i: int, j: int) -> Any:
                    binding = Binding(f.variables, (node.expr,), (i, j))
                    return self.bind(binding, [inner[i, j]])(f.expr)

                return self._fill(node, entry)
        return self._fill(node, lambda i, j: self(node._entry(i, j)))

    def _is_plain_definition(self, name: str) -> bool:
        """Is this matrix just its definition, with no entry nudged, restricted or overridden?"""
        definition = self.notation.definitions.get(name)
        special = {*self.fixed, *self.notation.domains, *(key[0] for key in self.nudges)}
        return bool(definition and definition.body.is_Matrix and name not in special)

    def _times(self, a: Any, b: Any) -> Any:
        if isinstance(a, np.ndarray) and isinstance(b, np.ndarray):
            self._spend(a.size * b.shape[1] // 10)  # a product is cheaper than a term of a sum
            return a @ b
        return b * a if isinstance(b, np.ndarray) else a * b

    def _series(self, node: Any, limits: Any) -> Any:
        if not limits:
            return self(node.function)
        index, *ends = limits[-1]
        low, high = map(self._whole, ends)
        if high < low - 1:
            # An inner sum may well be empty for the last few terms of an outer one.
            outer = {symbol.name for binding in self.bindings for symbol in binding.symbols}
            if not outer & self.notation.used_by(sp.Tuple(*ends)):
                raise Excluded(f"the range from {ends[0]} to {ends[1]} runs backwards")
        self._spend(max(high - low + 1, 0))
        points = (self.bind(Binding((index,), (i,))) for i in range(low, high + 1))
        terms = [point._series(node, limits[:-1]) for point in points]
        if isinstance(node, sp.Sum):
            return functools.reduce(operator.add, terms) if terms else mpmath.mpf(0)
        return functools.reduce(self._times, terms, mpmath.mpf(1))

    def _derivative(self, node: Any) -> Any:
        f, *rest = node.args[:1] + (node.args[1:] if isinstance(node, Gradient) else node.variables)
        if any(map(self._is_count, rest)):
            raise NotImplementedError("cannot differentiate by a count or an index")
        if len(rest) == 1 and rest[0].is_Matrix:
            name = self._key(rest[0])[0]
            return self._fill(rest[0], lambda *ij: _number(self._slope(f, [(name, ij)])))
        keys = [self._key(variable) for variable in rest]
        if any(not name for name, _ in keys):
            raise NotImplementedError("cannot differentiate by that entry; name it in where=")
        return self._slope(f, keys)

    def _slope(self, f: Any, keys: list[Key]) -> Any:
        if not keys:
            return self(f)
        key, bits = keys[0], 2 * self.digits
        h = mpmath.ldexp(1, -bits)

        def nudged(by: Any) -> Any:
            nudges = self.nudges | {key: self.nudges.get(key, 0) + by}
            return self._with(nudges=nudges, cache={})._slope(f, keys[1:])

        # Dividing by h costs as many bits as h has, at each order of derivative.
        with mpmath.extraprec(bits):
            middle = nudged(0) if self.on_boundary else None
            above, below = nudged(h), nudged(-h)
            slope = (above - below) / (2 * h)
            if middle is not None:
                jumps = zip(np.ravel((above - 2 * middle + below) / h), np.ravel(slope))
                if any(abs(jump) > mpmath.sqrt(h) * 1e-3 * (1 + abs(s)) for jump, s in jumps):
                    raise Undefined  # the slopes from the two sides differ
            return slope

    def _call(self, node: Any) -> Any:
        if definition := self.notation.definitions.get(node.name):
            if len(definition.parameters) != len(node.args):
                raise NotImplementedError(f"{node.name} is defined as {definition.written[0]}")
            return self.bind(Binding(definition.parameters, node.args))(definition.body)
        arguments = [x for argument in node.args for x in np.ravel(self(argument))]
        value = numerics.unremarkable_function(f"{self.seed} {node.name}", arguments)
        return abs(value) + 0.1 if self.positive else value


def _is_endless(series: Any) -> bool:
    return any(
        end is sp.oo or end is sp.S.NegativeInfinity for limit in series.limits for end in limit
    )


def _number(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
