"""The seeded points at which lines are first compared, with their sizes and free indices."""

import itertools
import math
import random
from collections.abc import Iterator
from typing import Any

import mpmath
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation.evaluation import STEPPED, Point
from gdlib.derivation.notation import Notation
from gdlib.derivation.vocabulary import Gradient, Uncancelled

# Values for two sizes: tall, wide, square and trivial, since each hides some slip.
SIZES = [(3, 2), (2, 3), (2, 2), (1, 1), (4, 1)]
REACHES = [2, 2, 1, 1, 3, 3, 10, 40]
FAR_POINTS = 24  # drawn beyond every constant, if some constant is very large or very small
DIGITS, MOST_DIGITS = 100, 6000
MOST_COMBINATIONS = 1024  # of the values of names whose domains are sets
EVERY_SIZE_UP_TO = 12
LARGEST_GUESS = 150  # for a size that might matter, as against one that is known to


def constants(lines: sp.Tuple, notation: Notation) -> list[Any]:
    """The size of every constant in the lines and in the domains of their names."""
    used = notation.used_by(lines) & notation.domains.keys()
    found = {node for node in sp.preorder_traversal(lines) if getattr(node, "is_number", False)}
    found = {x for x in found if not x.has(sp.Sum, sp.Product, sp.Integral, sp.Limit)}
    found |= {value for name in used for value in notation.domains[name]}
    sizes = {mpmath.mpf(size) for x in found if (size := abs(x.evalf(30))).is_Float and size}
    # 1 + 1e-50 is one constant, of size 1, and only its denominator shows how fine it is.
    return sorted(sizes | {mpmath.mpf(x.q) for x in found if x.is_Rational and x.q > 10**6})


def digits_for(numbers: list[Any]) -> int:
    """Enough digits that each of these numbers, and its square, would show beside 1."""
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
        self.constants = constants(self.lines, notation)
        self.nodes = list(sp.preorder_traversal(self.lines))
        series = [node for node in self.nodes if isinstance(node, sp.Sum | sp.Product)]
        self.ranges = [limit for node in series for limit in node.limits]
        self.shapes = [
            sp.sympify(size)
            for node in self.nodes
            if node.is_Matrix and not isinstance(node, sp.Derivative | Gradient)
            for size in node.shape
        ]
        definitions = [
            notation.definitions[name] for name in notation.used_by(lines) & notation.needs.keys()
        ]
        free = _free(lines) | _free(sp.Tuple(*self.shapes))
        for definition in definitions:
            free |= _free(definition.body) - {parameter.name for parameter in definition.parameters}
        extents = [*self.shapes, *(end for _, *ends in self.ranges for end in ends)]
        # If S(n) is a sum up to n, then the m of S(m) is a size.
        for call in self.lines.atoms(AppliedUndef):
            if call.name in notation.definitions:
                pairs = zip(notation.definitions[call.name].parameters, call.args)
                extents += [x for parameter, x in pairs if parameter.name in self._names(*extents)]
        self.sizes = sorted(self._names(*extents) & free)
        self.subscripts = list(self._subscripts())
        self.indices = sorted(self._names(*(i for i, _ in self.subscripts)) & free - {*self.sizes})
        self._choices: dict[Any, list[int]] = {}

    def points(self) -> Iterator[Point]:
        """At least 40 points, with every combination of the values of the set-valued names."""
        sets = {
            name: sorted(domain)
            for name, domain in sorted(self.notation.domains.items())
            if isinstance(domain, set) and name in self._names(self.lines)
        }
        count = math.prod(map(len, sets.values()))
        if count > MOST_COMBINATIONS:
            raise NotImplementedError("its domains have too many combinations of values")
        rows = list(self._rows())
        # Were a row to get only some combinations, the sizes of 1 might hide a slip in those.
        if count > len(REACHES):
            rows += [rows[0]] * count
        combinations = itertools.cycle(itertools.product(*sets.values()))
        digits = digits_for(self.constants)
        plan = list(zip(rows, itertools.cycle(REACHES)))
        scale = max([1, *self.constants, *(1 / constant for constant in self.constants)])
        if scale > 10:
            plan += [(rows[0], 10 * scale)] * FAR_POINTS
        for number, (row, reach) in enumerate(plan):
            chosen = dict(zip(sets, next(combinations)))
            fixed = {name: self._size(name, row[name]) for name in self.sizes if name not in sets}
            fixed |= {name: int(chosen[name]) for name in self.sizes if name in sets}
            drawn: dict[Any, Any] = {(name, ()): value for name, value in chosen.items()}
            point = Point(
                self.notation,
                f"{number // len(REACHES)} {number % len(REACHES)}",
                reach,
                fixed,
                drawn,
                digits,
            )
            rng = random.Random(number)
            for name in self.indices:
                if name not in sets:
                    fixed[name] = self._index(name, row.get(name), point, rng)
            yield point

    def _names(self, *nodes: Any) -> set[str]:
        """The names in these expressions, with those behind each definition in its place."""
        return self.notation.used_by(sp.Tuple(*nodes)) - self.notation.definitions.keys()

    def _rows(self) -> Iterator[dict[str, int]]:
        """For each point its sizes, and any index that should have a particular value."""
        rng = random.Random(0)
        if len(self.sizes) <= 2:
            kinds = [dict(zip(self.sizes, row)) for row in SIZES]
            yield from (row for row in kinds for _ in REACHES)
        else:
            count = len(self.sizes)
            # Each size is the largest once, so no pair is always tied or always in one order.
            rows = [[2 + (i == j) for j in range(count)] for i in range(count)]
            rows += [[2] * count, [1] * count, rng.sample(range(1, count + 1), count)]
            kinds = [dict(zip(self.sizes, row)) for row in rows]
            yield from kinds
            for _ in range(max(len(SIZES) * len(REACHES) - len(kinds), 20)):
                yield {name: rng.randint(1, 4) for name in self.sizes}
        landmarks = self._landmarks()
        if not landmarks:
            return
        tops = {name: max(values) for name, values in landmarks.items()}
        beyond = [{name: n + tops.get(name, 0) for name, n in row.items()} for row in kinds]
        indices = {name: tops[name] + 1 for name in self.indices if name in tops}
        for row in beyond:
            yield row | indices
            yield row
        for name, values in landmarks.items():
            for value in sorted(values):
                yield beyond[0] | {name: value}
                yield beyond[0] | {other: value for other in tops if value in landmarks[other]}

    def _landmarks(self) -> dict[str, set[int]]:
        """For each size or free index, the values around the whole numbers that it is set against."""
        counting = {*self.sizes, *self.indices, *(index.name for index, *_ in self.ranges)}
        bounded = {
            name
            for name, domain in self.notation.domains.items()
            if all(value.is_finite for value in domain)
        }
        marks: dict[str, set[int]] = {}
        for quantity, must_pass in self._quantities():
            quantity = self._written_out(quantity)
            names = self._names(quantity)
            if must_pass and names - counting and names - counting <= bounded:
                # Values in (0, 1) may add up to 50 only when there are many of them.
                for name in self._counts_in(quantity):
                    most = max(self.constants[-1:] + [1 / x for x in self.constants[:1]], default=1)
                    marks.setdefault(name, set()).add(int(min(3 * most, LARGEST_GUESS)))
            if not names <= counting or (not names and not must_pass):
                continue
            numbers = [n for x in quantity.atoms(sp.Rational) for n in (abs(x.p), x.q) if n > 1]
            if not numbers:
                continue
            # The product is past the root of m/9 − 9, and no less than the sum.
            top = math.prod(numbers) + 1
            values = set(range(1, min(top, EVERY_SIZE_UP_TO) + 1))
            if must_pass:
                roots = [
                    abs(a / b)
                    for a, b in itertools.permutations(quantity.atoms(sp.Rational), 2)
                    if b
                ]
                near = [*numbers, *map(int, roots), top - 1]
                values |= {n + step for n in near for step in (-1, 0, 1) if 0 < n + step <= top}
            for name in self._limiting(names) if names else self.sizes + self.indices:
                marks.setdefault(name, set()).update(values)
        return dict(sorted(marks.items()))

    def _quantities(self) -> Iterator[tuple[Any, bool]]:
        """Expressions whose zero may matter to a count, and whether it must be passed however far."""
        for _, low, high in self.ranges:
            if not (high - low).has(sp.oo, -sp.oo) and self._names(low, high):
                yield high - low, True
                yield low if self._names(low) else high, True
        yield from ((size, True) for size in self.shapes if size.free_symbols)
        for subscript, extents in self.subscripts:
            # x[7] matters only if some other subscript might come to 7.
            if self._names(subscript, *(end for ends in extents for end in ends)) or self.indices:
                yield subscript, True
        for node in self.nodes:
            if node.is_Relational or isinstance(
                node, sp.Max | sp.Min | sp.KroneckerDelta | sp.binomial
            ):
                pairs = itertools.combinations(node.args, 2)
                found = [a - b for a, b in pairs if not a.is_Matrix and not b.is_Matrix]
            elif isinstance(node, sp.Abs | sp.sign | sp.Heaviside | STEPPED):
                found = [node]
            elif isinstance(node, sp.Add) and not node.is_Matrix:
                yield node, False
                continue
            else:
                continue
            yield from ((x, True) for x in found if self._names(self._written_out(x)))

    def _written_out(self, quantity: Any) -> Any:
        """The quantity with plain definitions put in, so that their numbers show."""
        bodies = {
            symbol: self._written_out(definition.body)
            for symbol in quantity.atoms(sp.Symbol)
            if (definition := self.notation.definitions.get(symbol.name))
            and not definition.parameters
            and not definition.body.has(sp.MatrixExpr, sp.Indexed, sp.Derivative)
        }
        return quantity.xreplace(bodies).replace(Uncancelled, lambda inner, *_: inner)

    def _counts_in(self, quantity: Any) -> set[str]:
        """The sizes on which a quantity depends, other than as the shape of an array it indexes."""
        entries = quantity.atoms(sp.Indexed, MatrixElement)
        return self._names(quantity.xreplace({x: sp.Dummy() for x in entries})) & {*self.sizes}

    def _limiting(self, names: set[str]) -> set[str]:
        """The sizes and free indices among `names`, and the sizes that the indices run up to."""
        ends = [end for index, *ends in self.ranges if index.name in names for end in ends]
        for subscript, extents in self.subscripts:
            if self._names(subscript) & names & {*self.indices}:
                ends += [end for pair in extents for end in pair]
        more = self._names(*ends) - names
        return self._limiting(names | more) if more else names & {*self.sizes, *self.indices}

    def _subscripts(self) -> Iterator[tuple[Any, list[tuple[Any, Any]]]]:
        """Each subscript, counted as it was written, with the ranges that its axis is known to cover."""
        entries = [node for node in self.nodes if isinstance(node, sp.Indexed)]
        summed: dict[tuple[str, int], list[tuple[Any, Any]]] = {}
        for entry, (index, *ends) in itertools.product(entries, self.ranges):
            for axis, subscript in enumerate(entry.indices):
                if subscript.free_symbols == index.free_symbols and not sp.Tuple(*ends).has(sp.oo):
                    low, high = (subscript.xreplace({index: end}) for end in ends)
                    summed.setdefault((entry.base.name, axis), []).append((low, high))
        for node in self.nodes:
            if isinstance(node, sp.Indexed):
                for axis, subscript in enumerate(node.indices):
                    yield subscript, summed.get((node.base.name, axis), [])
            elif isinstance(node, MatrixElement):
                for subscript, size in zip((node.i, node.j), node.parent.shape):
                    yield subscript + 1, [(sp.S.One, sp.sympify(size))]

    def _size(self, name: str, wanted: int) -> int:
        """The wanted size, moved into its domain."""
        low, high = self.notation.domains.get(name, (0, sp.oo))
        first = int(sp.floor(max(low, 0))) + 1
        size = wanted if wanted > first + 3 else first + wanted - 1
        if first >= high:
            raise ValueError(f"{name} is a count, but its domain has no whole number above 0.")
        return size if size < high else int(sp.ceiling(high)) - 1

    def _index(self, name: str, wanted: int | None, point: Point, rng: random.Random) -> int:
        """A value for a free index that keeps each subscript within its array, if one does."""
        known = name, tuple(point.fixed[size] for size in self.sizes), wanted
        if known not in self._choices:
            self._choices[known] = self._index_choices(name, wanted, point)
        return rng.choice(self._choices[known])

    def _index_choices(self, name: str, wanted: int | None, point: Point) -> list[int]:
        limits = []
        for subscript, extents in self.subscripts:
            if {symbol.name for symbol in subscript.free_symbols} == {name}:
                known = [ends for ends in extents if self._names(*ends) <= {*self.sizes}]
                if ends := [point.fresh()(end) for pair in known for end in pair]:
                    limits.append((subscript, min(ends), max(ends)))
        low, high = self.notation.domains.get(name, (-1 if limits else 0, sp.oo))

        def fits(value: int) -> bool:
            trial = point.fresh(fixed=point.fixed | {name: value})
            return low < value < high and all(a <= trial(i) <= b for i, a, b in limits)

        if wanted is not None and fits(wanted):
            return [wanted]
        first = int(sp.floor(max(low, -1))) + 1
        edges = [int(end) + step for _, *pair in limits for end in pair for step in (-1, 0, 1)]
        return [*filter(fits, sorted({*range(first, first + 5), *edges}))] or [first]


def _free(node: Any) -> set[str]:
    """Names not bound by a Σ or Π. sympy's free_symbols overlooks the k in ∂J/∂w[k]."""
    if isinstance(node, sp.Symbol | sp.Idx):
        return {node.name}
    if isinstance(node, sp.Sum | sp.Product):
        names = _free(node.function)
        for index, *ends in node.limits:
            names = names - {index.name} | _free(sp.Tuple(*ends))
        return names
    return set().union(*map(_free, node.args))
