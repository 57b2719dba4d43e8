"""Further points, in every region that the kinks, cases and constants of the lines mark out.

Evaluating a line records each boundary that it meets, such as the 0 of abs(x/100 - 3). From a
point, one value at a time is moved onto each boundary and to either side of it. A point that
lands in a new region is a start for more such moves.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import mpmath

from gdlib.derivation import roots
from gdlib.derivation.evaluation import Point
from gdlib.derivation.record import Boundary, Excluded, Key, Record
from gdlib.derivation.sampling import digits_for

Visit = tuple[Point, list[Record]]  # a point, and what each line met there

MOST_REGIONS = 300
MOST_EXTRA_STARTS = 12
MOST_VALUES = 60  # to try moving, from one start
MOST_APPROACHES = 8  # values to move together towards one boundary
NEAR = 20  # further than this from its boundary, a smooth function such as tanh may look flat


def region(visit: Visit, ignored: Any = frozenset()) -> dict[frozenset[int], frozenset[Any]]:
    """The side of each boundary on which a point lies, for each term of a sum and outside them."""
    point, records = visit
    sides: dict[frozenset[int], set[Any]] = defaultdict(set)
    for line, record in enumerate(records):
        for boundary, gap in record.boundaries.items():
            if boundary.kink:
                sides[_term(boundary)].add((line, boundary[:2], mpmath.sign(gap)))
            elif boundary.left not in ignored:
                sides[_term(boundary)].add((line, boundary[:2], mpmath.sign(gap), abs(gap) < NEAR))
        for key, symbol in record.read.items():
            if isinstance(point.notation.domains.get(key[0]), set):
                term = frozenset(i + 1 if symbol.is_Matrix else i for i in key[1][:1])
                sides[term].add((key[0], point.drawn[key]))
    outside = sides.pop(frozenset(), set())
    terms = {term: frozenset(own | outside) for term, own in sides.items()}
    return terms or {frozenset(): frozenset(outside)}


class Explorer:
    """Calls `visit` at a point in each region that can be reached from some first visits."""

    def __init__(
        self, first: list[Visit], constants: list[Any], visit: Callable[[Point], Visit]
    ) -> None:
        self.first, self.constants, self.visit = first, constants, visit
        self.ignored = self._already_crossed()
        self.seen: set[Any] = set()
        self.tried: set[Any] = set()
        self.approached: set[Any] = set()

    def run(self) -> None:
        # Larger sizes go first, because a size of 1 makes many a term vanish.
        waiting = sorted(self.first, key=lambda visit: -min([3, *visit[0].fixed.values()]))
        waiting = [x for x in waiting if self._boundaries(x) and self._is_new(x, self.seen)]
        started: set[Any] = set()  # the regions, of one term, that a start has been made from
        extra = 0
        while waiting:
            # A start is needed in each region. Starts on a boundary, or with more terms in a region
            # that has had one, find rarer slips, and there can be very many of them.
            needed = [
                number
                for number, visit in enumerate(waiting)
                if not visit[0].on_boundary
                and not {*region(visit, self.ignored).values()} <= started
            ]
            start = waiting.pop(needed[0] if needed else 0)
            started |= {*region(start, self.ignored).values()}
            extra += not needed
            if len(started) > MOST_REGIONS:
                raise NotImplementedError("it has too many cases; split it into smaller steps")
            if extra > MOST_EXTRA_STARTS:
                return
            with mpmath.workdps(start[0].digits):
                points = list(self._moves(start))
            waiting += [x for x in map(self.visit, points) if self._is_new(x, self.seen)]

    def _already_crossed(self) -> set[Any]:
        """The smooth boundaries that need no search."""
        # With only small constants, the first points already cover the places of interest.
        plain = all(0.25 <= constant <= 4 for constant in self.constants)
        near: dict[Any, set[Any]] = defaultdict(set)
        for record in (record for _, records in self.first for record in records):
            for boundary, gap in record.boundaries.items():
                if not boundary.kink:
                    near[boundary.left].add(None if plain or abs(gap) > NEAR else mpmath.sign(gap))
        return {x for x, signs in near.items() if plain or x.is_number or {-1, 1} <= signs}

    def _is_new(self, visit: Visit, known: set[Any]) -> bool:
        """Is this the first time that one term, or several, or all of them, lie in some region?"""
        terms = region(visit, self.ignored)
        counts = Counter(terms.values())
        facts = {(sides, min(n, 2), n == len(terms)) for sides, n in counts.items()}
        new = not facts <= known
        known |= facts
        return new

    def _boundaries(self, visit: Visit) -> list[Boundary]:
        met = dict.fromkeys(boundary for record in visit[1] for boundary in record.boundaries)
        return [boundary for boundary in met if boundary.kink or boundary.left not in self.ignored]

    def _moves(self, start: Visit) -> Iterator[Point]:
        """The points near a start that promise a new region."""
        point, records = start
        symbols = {key: symbol for record in records for key, symbol in record.read.items()}
        domains = point.notation.domains
        listed = [key for key in symbols if isinstance(domains.get(key[0]), set)]
        moves = [
            point.fresh(drawn=point.drawn | {key: member})
            for key in listed
            for member in sorted(domains[key[0]])
        ]
        # Of the terms that lie in one region, the first stands for the rest.
        alike = {sides: term for term, sides in reversed(region(start, self.ignored).items())}
        chosen = [b for b in self._boundaries(start) if _term(b) in {frozenset(), *alike.values()}]
        free = {key: symbol for key, symbol in symbols.items() if key not in listed}
        movers = _movers(point, chosen, free)
        crossed = set()
        for key, boundaries in _two_of_each_kind(movers).items():
            scans = self._scan(point, key, free[key], boundaries)
            crossed |= {boundary for boundary, (found, _) in zip(boundaries, scans) if found}
            moves += _around(point, key, free[key], [x for found, _ in scans for x in found])
        for boundary in chosen:
            keys = {key: free[key] for key in movers if boundary in movers[key]}
            if not boundary.kink and boundary.left not in self.approached:
                # The two sides of a root that only touches zero look alike, so visit them anyway.
                self.approached.add(boundary.left)
                yield from self._approach(point, boundary, keys)
            elif boundary.kink and boundary not in crossed:
                moves += self._approach(point, boundary, keys)
        yield from (move for move in moves if self._is_new(self._forecast(start, move), self.tried))

    def _forecast(self, start: Visit, point: Point) -> Visit:
        """What a visit would find of the start's boundaries, at far less cost than the lines."""
        trial = point.fresh()
        gaps = {boundary: _gap(trial, boundary) for boundary in self._boundaries(start)}
        return point, [
            Record({b: gaps[b] for b in record.boundaries if gaps.get(b) is not None}, record.read)
            for record in start[1]
        ]

    def _approach(self, point: Point, boundary: Boundary, keys: dict[Key, Any]) -> Iterator[Point]:
        """Move each value in turn towards a boundary that none reaches alone, as p + q = 1.99."""
        # A function that only tends to its least value would lead ever further out.
        limit = 1000 * max([1, *self.constants]) / min([1, *self.constants])
        for key, symbol in list(keys.items())[:MOST_APPROACHES]:
            [(found, nearest)] = self._scan(point, key, symbol, [boundary])
            if found:
                yield from _around(point, key, symbol, found)
                return
            if nearest is None or symbol.is_integer:
                continue
            low, high = point.interval(symbol, key[0])
            room = min(high - low, 1) / limit
            within = min(max(min(max(nearest, -limit), limit), low + room), high - room)
            if within == nearest:
                yield from _around(point, key, symbol, [nearest])
            point = _moved(point, key, symbol, within)
        yield point

    def _scan(self, point: Point, key: Key, symbol: Any, boundaries: list[Boundary]) -> list[Any]:
        """For each boundary, where one value crosses it and where it comes nearest."""

        @functools.cache
        def moved(value: Any, precision: int) -> Point:
            return point.fresh(drawn=point.drawn | {key: value}, on_boundary=False)

        def gap(boundary: Boundary, value: Any) -> Any:
            return _gap(moved(value, mpmath.mp.prec), boundary._replace(kink=False))

        values = roots.grid(*point.interval(symbol, key[0]), [*self.constants, point.drawn[key]])
        # A root must still be exact at the digits that a derivative on it needs.
        digits = 3 * point.digits + 1500
        return [roots.scan(functools.partial(gap, b), values, digits) for b in boundaries]


def _movers(
    point: Point, boundaries: list[Boundary], symbols: dict[Key, Any]
) -> dict[Key, list[Boundary]]:
    """For each drawn value, the boundaries whose distance changes with it."""
    here = point.fresh(on_boundary=False)
    gaps = {boundary: _gap(here, boundary) for boundary in boundaries}
    # Entries go first, since one can be moved without upsetting the other terms of a sum.
    keys = sorted(symbols.keys() & here.record.read, key=lambda key: (-len(key[1]), key))
    movers = {}
    for key in keys[:MOST_VALUES]:
        there = here.fresh(drawn=point.drawn | {key: point.drawn[key] * (1 + 1e-9) or 1e-9})
        movers[key] = [boundary for boundary, gap in gaps.items() if _gap(there, boundary) != gap]
    return movers


def _two_of_each_kind(movers: dict[Key, list[Boundary]]) -> dict[Key, list[Boundary]]:
    """Drop the values that add nothing: those that move the same boundaries as two others do."""
    kept: dict[Key, list[Boundary]] = {}
    counts: Counter[Any] = Counter()
    for key, boundaries in movers.items():
        kinds = {
            (term, frozenset(b for b in boundaries if _term(b) == term))
            for term in map(_term, boundaries)
        }
        if any(counts[kind] < 2 for kind in kinds):
            kept[key] = boundaries
            counts.update(kinds)
    return kept


def _term(boundary: Boundary) -> frozenset[int]:
    """The indices of the term or entry in which a boundary was met."""
    indices = set()
    for _, arguments, entry in boundary.bindings:
        indices |= {entry[0] + 1} if entry else {x for x in arguments if isinstance(x, int)}
    return frozenset(indices)


def _gap(point: Point, boundary: Boundary) -> Any:
    """A point's distance from a boundary, or None if it has no real value."""
    point.record.terms = 0  # the limit on terms is for one evaluation
    try:
        for binding in boundary.bindings:
            point = point.bind(binding)
        gap = point.gap(boundary.left, boundary.right, boundary.kink)
    except (ArithmeticError, Excluded):
        return None
    return gap.real if not gap.imag and mpmath.isfinite(gap) else None


def _around(point: Point, key: Key, symbol: Any, crossings: Iterable[Any]) -> Iterator[Point]:
    """Points with one value on each crossing, between each two, and beyond the first and last."""
    low, high = point.interval(symbol, key[0])
    ends: list[Any] = []
    for x in sorted(crossings):
        if low < x < high and not (ends and mpmath.almosteq(x, ends[-1], 1e3 * mpmath.eps, 0)):
            ends.append(x)
    if not ends:
        return
    if symbol.is_integer:
        whole = {mpmath.nint(x) + step for x in ends for step in (-1, 0, 1)}
        yield from (_moved(point, key, symbol, x) for x in sorted(whole) if low < x < high)
        return
    fences = [max(low, ends[0] - 2 - abs(ends[0])), *ends, min(high, ends[-1] + 2 + abs(ends[-1]))]
    for a, b in zip(fences, fences[1:]):
        # Not the very middle, where two different lines often happen to meet.
        yield _moved(point, key, symbol, a + (b - a) * 0.4142135)
    for x in ends:
        yield _moved(point, key, symbol, x, on_boundary=True)


def _moved(point: Point, key: Key, symbol: Any, value: Any, on_boundary: bool = False) -> Point:
    distances = [
        value - end for end in (0, *point.interval(symbol, key[0])) if mpmath.isfinite(end)
    ]
    return point.fresh(
        drawn=point.drawn | {key: value},
        digits=max(point.digits, digits_for(distances)),
        on_boundary=on_boundary or point.on_boundary,
    )
