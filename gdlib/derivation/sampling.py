"""Chooses the first points at which lines are compared. Seeds are fixed, so results repeat."""

import itertools
import math
import random
from collections.abc import Iterable, Iterator
from typing import Any

import mpmath
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation.evaluation import Point, has_infinite_range
from gdlib.derivation.notation import Notation

# Values for the first two sizes: tall, wide, square and 1×1. Any one shape hides some mistakes.
SIZES = [(3, 2), (2, 3), (2, 2), (1, 1), (4, 1)]
RADII = [2, 2, 1, 1, 3, 3, 10, 40]
DIGITS, MOST_DIGITS = 100, 8000
MOST_COMBINATIONS = 1024


def digits_for(numbers: Iterable[Any]) -> int:
    """Enough digits that each of these numbers, and its square, is not lost when added to 1."""
    span = max((abs(mpmath.mag(x)) for x in numbers if x), default=0) * math.log10(2)
    digits = DIGITS + 5 * max(0, math.ceil(span) - 8)
    if digits > MOST_DIGITS:
        raise NotImplementedError("it has a number too large or too small to work with")
    return digits


class Sampler:
    """Chooses points for some lines. A size is a name in a shape or in the range of a sum."""

    def __init__(self, lines: sp.Tuple, notation: Notation) -> None:
        self.notation = notation
        self.lines = notation.with_definitions(*lines)
        used = notation.used_by(lines)
        domains = {name: d for name, d in sorted(notation.domains.items()) if name in used}
        self.sets = {name: sorted(d) for name, d in domains.items() if isinstance(d, set)}
        numbers = sp.Tuple(self.lines, *itertools.chain(*domains.values())).atoms(sp.Rational)
        self.constants = sorted(numbers)
        self.scale = max([1, *(max(abs(x.p), x.q) for x in numbers)])

        self.ranges = [r for series in self.lines.atoms(sp.Sum, sp.Product) for r in series.limits]
        shapes = [size for matrix in self.lines.atoms(sp.MatrixExpr) for size in matrix.shape]
        self.extents = [*map(sp.sympify, shapes), *(x for _, *ends in self.ranges for x in ends)]
        self.extents += [x for x in self.lines.atoms(sp.Symbol) if x.is_integer and x.is_positive]
        # If S(n) is a sum up to n, then the m of S(m) is a size.
        for call in self.lines.atoms(AppliedUndef):
            if definition := notation.definitions.get(call.name):
                pairs = zip(definition.parameters, call.args)
                sizes = self._names(*self.extents)
                self.extents += [x for parameter, x in pairs if parameter.name in sizes]
        self.subscripts = list(self._subscripts())
        free = _free(lines)
        for name in used & notation.definitions.keys():
            definition = notation.definitions[name]
            free |= _free(definition.body) - {x.name for x in definition.parameters}
        self.sizes = sorted(self._names(*self.extents) & free)
        self.indices = sorted(self._names(*(i for i, _ in self.subscripts)) & free - {*self.sizes})
        self.counts = {*self.sizes, *self.indices, *(index.name for index, *_ in self.ranges)}

    def points(self) -> Iterator[Point]:
        """At least 40 points, with every combination of the values of the set-valued names."""
        count = math.prod(map(len, self.sets.values()))
        if count > MOST_COMBINATIONS:
            raise NotImplementedError("its domains have too many combinations of values")
        rng = random.Random(0)
        rows = [dict(zip(self.sizes, row)) for row in SIZES for _ in RADII]
        usual = rows[0]
        rows += self._rows_at_whole_numbers()
        # A size of 1 can hide a mistake, so every combination is also tried at the usual sizes.
        if count > len(RADII):
            rows += [usual] * count
        plan: list[Any] = list(zip(rows, itertools.cycle(RADII)))
        if self.scale > 10:
            far = mpmath.mpf(10 * self.scale)
            plan += [(usual, far), (usual, far), (usual, 1 / far)] * 8
        combinations = itertools.cycle(itertools.product(*self.sets.values()))
        digits = digits_for([self.scale])
        choices: dict[Any, list[int]] = {}
        for number, (row, radius) in enumerate(plan):
            chosen = dict(zip(self.sets, next(combinations)))
            fixed = {name: int(x) for name, x in chosen.items() if name in self.counts}
            for name in self.sizes:
                fixed.setdefault(name, self._size(name, row.get(name) or rng.randint(1, 4)))
            drawn: dict[Any, Any] = {(name, ()): value for name, value in chosen.items()}
            point = Point(self.notation, str(number), radius, fixed, drawn, digits)
            for name in self.indices:
                known = name, row.get(name), *map(fixed.get, self.sizes)
                if known not in choices:
                    choices[known] = self._index_choices(name, row.get(name), point)
                fixed.setdefault(name, rng.choice(choices[known]))
            yield point

    def _names(self, *nodes: Any) -> set[str]:
        """The names in these expressions, with each defined name replaced by the names it uses."""
        return self.notation.used_by(*nodes) - self.notation.definitions.keys()

    def _rows_at_whole_numbers(self) -> Iterator[dict[str, int]]:
        """Sizes and indices at, around and beyond each number that they are compared with."""
        places = self.lines.atoms(sp.Add, sp.Rel, sp.Function, sp.Max, sp.Min)
        places = {node for node in places if (used := self._names(node)) and used <= self.counts}
        places |= {*self.extents, *(subscript for subscript, _ in self.subscripts)}
        fractions = self.notation.with_definitions(*places).atoms(sp.Rational)
        numbers = {n for x in fractions for n in (abs(x.p), x.q) if n > 1}
        # Products and ratios matter too: m/9 − 8 is zero at 9·8, and 2m − 70 at 70/2.
        numbers |= {n for a, b in itertools.permutations(numbers, 2) for n in (a * b, a // b)}
        values = sorted({n + step for n in numbers for step in (-1, 0, 1) if n > 1})
        names = self.sizes + self.indices
        if not names:
            return
        for value in values:
            yield dict.fromkeys(names, value)
            if len(names) > 1:
                beyond = {size: values[-1] + 1 + n for n, size in enumerate(self.sizes)}
                yield from (beyond | {name: value} for name in names)

    def _subscripts(self) -> Iterator[tuple[Any, list[Any]]]:
        """Each subscript, with the ends of the ranges that its axis is known to cover."""
        entries = self.lines.atoms(sp.Indexed)
        axes = [((x.base.name, axis), i) for x in entries for axis, i in enumerate(x.indices)]
        summed: dict[tuple[str, int], list[Any]] = {}
        for (axis, subscript), (index, *ends) in itertools.product(axes, self.ranges):
            if subscript.free_symbols == {index} and not has_infinite_range([ends]):
                summed.setdefault(axis, []).extend(subscript.subs(index, end) for end in ends)
        yield from ((subscript, summed.get(axis, [])) for axis, subscript in axes)
        for entry in self.lines.atoms(MatrixElement):
            for subscript, size in zip((entry.i, entry.j), entry.parent.shape):
                yield subscript + 1, [sp.S.One, sp.sympify(size)]

    def _size(self, name: str, wanted: int) -> int:
        """The wanted size, moved into its domain."""
        domain = self.notation.domains.get(name)
        low, high = domain if isinstance(domain, tuple) else (0, sp.oo)
        below = math.floor(max(low, 0))
        if below + 1 >= high:
            raise ValueError(f"{name} is a count, but its domain has no whole number above 0.")
        size = wanted if wanted > below + 4 else wanted + below
        return size if size < high else math.ceil(high) - 1

    def _index_choices(self, name: str, wanted: int | None, point: Point) -> list[int]:
        """The values for a free index that keep each of its subscripts within its array."""
        limits = []
        for subscript, ends in self.subscripts:
            if _free(subscript) == {name}:
                known = [point.fresh()(end) for end in ends if _free(end) <= {*self.sizes}]
                if len(known) > 1:
                    limits.append((subscript, min(known), max(known)))
        domain = self.notation.domains.get(name)
        default_low = -1 if limits else 0
        low, high = domain if isinstance(domain, tuple) else (default_low, sp.oo)

        def fits(value: int) -> bool:
            trial = point.fresh(fixed=point.fixed | {name: value})
            return low < value < high and all(a <= trial(i) <= b for i, a, b in limits)

        if wanted is not None and fits(wanted):
            return [wanted]
        first = math.floor(max(low, -1)) + 1
        edges = [int(end) + step for _, *pair in limits for end in pair for step in (-1, 0, 1)]
        return [*filter(fits, sorted({*range(first, first + 5), *edges}))] or [first]


def _free(node: Any) -> set[str]:
    """Names not bound by a Σ or Π. sympy's free_symbols overlooks the k in ∂J/∂w[k]."""
    if isinstance(node, sp.Symbol):
        return {node.name}
    if isinstance(node, sp.Sum | sp.Product):
        names = _free(node.function)
        for index, *ends in node.limits:
            names = names - {index.name} | _free(sp.Tuple(*ends))
        return names
    return set().union(*map(_free, node.args))
