"""The value of an expression at one seeded point, in mpmath.

Sums are added up term by term and derivatives are central differences, so nothing here leans
on sympy's algebra, which is silently wrong for some derivatives of sums and matrices.
"""

import functools
import operator
import random
from dataclasses import dataclass, field, replace
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.applyfunc import ElementwiseApplyFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation.notation import Gradient, Notation
from gdlib.derivation.proof import unfold

Key = tuple[str, tuple[int, ...]]  # a name and, for an entry of an array, its indices


@dataclass(frozen=True)
class Point:
    """A value for every name. Those not `fixed` or defined are drawn up to `reach` from zero."""

    notation: Notation
    seed: str
    reach: float
    fixed: dict[str, Any]
    nudges: dict[Key, Any] = field(default_factory=dict)
    drawn: dict[Key, Any] = field(default_factory=dict)

    def __call__(self, node: Any) -> Any:
        """An mpmath number, or a two-dimensional array of them."""
        if node.is_Rational:
            return mpmath.mpf(node.p) / node.q
        if isinstance(node, sp.Symbol | sp.Idx | sp.Indexed):
            return self._lookup(node, self._key(node))
        if isinstance(node, sp.Derivative | Gradient):
            return self._derivative(node)
        if node.is_Matrix:
            return self._matrix(node)
        match node:
            case sp.Add():
                return sum(map(_number, map(self, node.args)))
            case sp.Mul():
                return functools.reduce(_times, map(self, node.args))
            case sp.Pow():
                return _number(self(node.base)) ** self(node.exp)
            case sp.exp() | sp.log():
                return getattr(mpmath, type(node).__name__)(*map(self, node.args))
            case MatrixElement():
                return self._element(node)
            case sp.Trace():
                return self(node.arg).trace()
            case sp.Determinant():
                return mpmath.det(mpmath.matrix(self(node.arg).tolist()))
            case sp.Sum() | sp.Product() if not node.has(sp.oo):
                return self._series(node, node.limits)
            case sp.Sum() | sp.Product() | sp.Integral() | sp.Limit() | sp.Subs():
                return self(_closed_form(node, self.notation))
            case AppliedUndef():
                return self._call(node)
            case sp.Piecewise():
                return self(next(value for value, when in node.args if self._holds(when)))
        value = node.func(*(_to_sympy(self(argument)) for argument in node.args))
        if value in (sp.zoo, sp.nan):
            raise ZeroDivisionError
        return mpmath.mpmathify(value.evalf(mpmath.mp.dps)._to_mpmath(mpmath.mp.prec))

    def _bind(self, symbols: Any, values: Any) -> "Point":
        bound = {
            symbol.name: mpmath.mpmathify(x) for symbol, x in zip(symbols, values, strict=True)
        }
        nudges = {key: nudge for key, nudge in self.nudges.items() if key[0] not in bound}
        return replace(self, fixed=self.fixed | bound, nudges=nudges)

    def _key(self, node: Any) -> Key:
        if isinstance(node, MatrixElement):
            index = int(self(node.i)), int(self(node.j))
            if not all(0 <= i < size for i, size in zip(index, self._shape(node.parent))):
                raise IndexError(f"an index of {node.parent} runs outside its shape")
            return getattr(node.parent, "name", ""), index
        if isinstance(node, sp.Indexed):
            return node.base.name, tuple(int(self(i)) for i in node.indices)
        if not hasattr(node, "name") or isinstance(node, AppliedUndef):
            raise NotImplementedError(f"cannot differentiate by {node}; give it a name in where=")
        return node.name, ()

    def _lookup(self, symbol: Any, key: Key, offset: int = 0) -> Any:
        name, index = key
        definition = self.notation.definitions.get(name)
        if name in self.fixed and not index:
            value = mpmath.mpmathify(self.fixed[name])
        elif definition is None:
            if key not in self.drawn:
                self.drawn[key] = self._draw(symbol, key)
            value = mpmath.mpf(self.drawn[key])
        elif definition.body.is_Matrix:
            value = self(definition.body)[index]
        else:
            count = len(definition.parameters)
            if count > len(index) or (index and not count):
                raise NotImplementedError(f"{name} is defined as {definition.written[0]}")
            bound = self._bind(definition.parameters, [i + offset for i in index[:count]])
            value = bound(definition.body)
        return value + self.nudges[key] if key in self.nudges else value

    def _draw(self, symbol: Any, key: Key) -> float:
        rng = random.Random(f"{self.seed} {key}")
        domain = self.notation.domains.get(key[0])
        if isinstance(domain, set):
            return rng.choice(sorted(domain))
        if domain is None:
            low = 0 if symbol.is_nonnegative else -np.inf
            domain = low, 0 if symbol.is_nonpositive else np.inf
        low, high = map(float, domain)
        if high - low < np.inf:
            return rng.uniform(low, high)
        size = rng.uniform(0.02, 1) * self.reach
        size = np.ceil(2 * size) if symbol.is_integer else size
        if low == -np.inf and high == np.inf:
            return rng.choice([-size, size])
        return low + size if high == np.inf else high - size

    def _element(self, node: MatrixElement) -> Any:
        key = self._key(node)
        if isinstance(node.parent, sp.MatrixSymbol):
            return self._lookup(node.parent, key, offset=1)
        return self(node.parent)[key[1]]

    def _shape(self, matrix: Any) -> tuple[int, ...]:
        return tuple(int(self(sp.sympify(size))) for size in matrix.shape)

    def _fill(self, matrix: Any, entry: Any) -> Any:
        rows, columns = self._shape(matrix)
        return np.array([[entry(i, j) for j in range(columns)] for i in range(rows)], dtype=object)

    def _matrix(self, node: Any) -> Any:
        match node:
            case sp.MatrixSymbol():
                definition = self.notation.definitions.get(node.name)
                if definition and definition.body.is_Matrix:
                    nudge = self._fill(node, lambda *ij: self.nudges.get((node.name, ij), 0))
                    return self(definition.body) + nudge
                return self._fill(node, lambda *ij: self._lookup(node, (node.name, ij), offset=1))
            case sp.MatAdd():
                return sum(map(self, node.args))
            case sp.MatMul():
                return functools.reduce(_times, map(self, node.args))
            case sp.HadamardProduct():
                return functools.reduce(operator.mul, map(self, node.args))
            case sp.Transpose():
                return self(node.arg).T
            case sp.MatPow() if node.exp.is_Integer:
                return _power(self(node.base), int(node.exp))
            case sp.DiagMatrix():
                return np.diag(self(node.args[0]).ravel())
            case ElementwiseApplyFunction():
                inner, f = self(node.expr), node.function
                return self._fill(node, lambda *ij: self._bind(f.variables, [inner[ij]])(f.expr))
        concrete = node.subs({s: self.fixed[s.name] for s in sp.Tuple(*node.shape).free_symbols})
        return self._fill(node, lambda i, j: self(concrete[i, j]))

    def _series(self, node: Any, limits: Any) -> Any:
        if not limits:
            return self(node.function)
        index, low, high = limits[-1]
        span = range(int(self(low)), int(self(high)) + 1)
        terms = [self._bind([index], [i])._series(node, limits[:-1]) for i in span]
        if isinstance(node, sp.Sum):
            return sum(terms, mpmath.mpf(0))
        return functools.reduce(_times, terms, mpmath.mpf(1))

    def _derivative(self, node: Any) -> Any:
        f, *rest = node.args[:1] + (node.args[1:] if isinstance(node, Gradient) else node.variables)
        if len(rest) == 1 and rest[0].is_Matrix:
            name = self._key(rest[0])[0]
            return self._fill(rest[0], lambda *ij: _number(self._slope(f, [(name, ij)])))
        return self._slope(f, [self._key(variable) for variable in rest])

    def _slope(self, f: Any, keys: list[Key]) -> Any:
        if not keys:
            return self(f)
        key, h = keys[0], mpmath.mpf(2) ** -(mpmath.mp.prec // 4)
        above, below = (
            replace(self, nudges=self.nudges | {key: self.nudges.get(key, 0) + nudge})
            for nudge in (h, -h)
        )
        return (above._slope(f, keys[1:]) - below._slope(f, keys[1:])) / (2 * h)

    def _call(self, node: Any) -> Any:
        arguments = [self(argument) for argument in node.args]
        if definition := self.notation.definitions.get(node.name):
            return self._bind(definition.parameters, arguments)(definition.body)
        # An unspecified function must work as any function: take a smooth, unremarkable one.
        rng = random.Random(f"{self.seed} {node.name}")
        mixed = rng.random() + sum(rng.uniform(0.5, 1) * x for x in arguments)
        return mpmath.sin(mixed) * 2 + mixed / 3

    def _holds(self, condition: Any) -> bool:
        if condition.is_Relational:
            return bool(condition.func(_to_sympy(self(condition.lhs - condition.rhs)), 0))
        return bool(condition.func(*map(self._holds, condition.args)))


def _number(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


def _times(a: Any, b: Any) -> Any:
    if isinstance(b, np.ndarray):
        return a @ b if isinstance(a, np.ndarray) else b * a
    return a * b


def _power(matrix: Any, exponent: int) -> Any:
    square = mpmath.matrix(matrix.tolist())
    if exponent < 0 and mpmath.cond(square) > mpmath.mpf(10) ** (mpmath.mp.dps // 2):
        raise ZeroDivisionError("the matrix has no inverse")
    return np.array((square**exponent).tolist(), dtype=object)


def _to_sympy(value: Any) -> Any:
    return sp.Integer(int(value.real)) if mpmath.isint(value) else sp.sympify(value)


@functools.lru_cache(maxsize=64)
def _closed_form(node: Any, notation: Notation) -> Any:
    positive = {
        symbol: sp.Symbol(symbol.name, positive=True)
        for symbol in unfold(node, notation).atoms(sp.Symbol)
        if min(notation.domains.get(symbol.name, [-1])) >= 0
    }
    result = unfold(node, notation).xreplace(positive).doit()
    if result.has(type(node)):
        raise NotImplementedError(f"sympy finds no closed form for {node}")
    return result
