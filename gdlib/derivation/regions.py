"""Chooses more points, so that each region between the kinks and cases of the lines is tested.

Evaluating a line records each boundary in it, such as x = 300 in abs(x/100 - 3). One value is then
moved onto the boundary and to each side of it. This is repeated from each point in a new region.
"""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import mpmath
import sympy as sp

from gdlib.derivation.evaluation import Boundary, Excluded, Key, Point
from gdlib.derivation.proof import keeps_sign, unfold
from gdlib.derivation.sampling import Sampler, digits_for

MOST_REGIONS = 300
POWERS_OF_TEN = [-60, -20, -6, -2, -1, 0, 1, 2, 6, 20, 60]


def regions(point: Point) -> dict[frozenset[int], frozenset[Any]]:
    """For each term of a sum, the side of each boundary on which it lies, and its set values."""
    sides: dict[frozenset[int], set[Any]] = defaultdict(set)
    for boundary, side in point.record.sides.items():
        if boundary.kink or side < 0:
            sides[_term(boundary)].add((boundary.left, boundary.right, side))
    for (name, index), symbol in point.record.read.items():
        if isinstance(point.notation.domains.get(name), set):
            term = frozenset(i + 1 if symbol.is_Matrix else i for i in index[:1])
            sides[term].add((name, point.drawn[name, index]))
    outside = sides.pop(frozenset(), set())
    terms = {term: frozenset(own | outside) for term, own in sides.items()}
    return terms or {frozenset(): frozenset(outside)}


def explore(first: list[Point], sampler: Sampler, visit: Callable[[Point], Point]) -> None:
    """Call `visit` at a point in each region that can be reached from some evaluated points.

    A kink that no point crosses may hide a region, so the step is then not checked.
    """
    # Larger sizes go first, because a size of 1 makes many terms zero.
    points = sorted(first, key=lambda point: any(point.fixed[x] == 1 for x in sampler.sizes))
    seen: set[Any] = set()
    reached: dict[Any, set[Any]] = defaultdict(set)  # the sides of each boundary
    for start in points:
        for boundary, side in start.record.sides.items():
            reached[boundary._replace(bindings=())].add(side)
        boundaries = _boundaries_to_cross(start, seen, sampler)
        # A root must still be exact when its point is judged again with more digits.
        with mpmath.workdps(start.digits + 700):
            moves = list(_moves(start, boundaries, sampler))
        # The other side of a kink may lie in another case, where the kink is not recorded.
        for boundary in boundaries:
            if not {-1, 1} <= (sides := reached[boundary._replace(bindings=())]):
                gaps = (_distance(move.fresh(), boundary) for move in moves if not move.on_boundary)
                sides |= {mpmath.sign(gap) for gap in gaps if gap}
        points += map(visit, moves)
    notation = sampler.notation.copy()
    notation.domains = dict.fromkeys(sampler.sizes, (sp.S.Zero, sp.oo)) | notation.domains
    for (left, right, _, kink), sides in reached.items():
        # A size or index may reach its boundary but never cross it, as i does in i < m.
        ended = 0 in sides and notation.used_by(left, right) <= sampler.counts
        if kink and not ({-1, 1} <= sides or ended or keeps_sign(left - right, notation)):
            place = " = ".join(str(unfold(x, notation)) for x in (left, right))
            raise NotImplementedError(f"no point was found on the far side of {place}")


def _boundaries_to_cross(start: Point, seen: set[Any], sampler: Sampler) -> list[Boundary]:
    """The boundaries to cross from a point: none, unless it is in a region not yet `seen`."""
    # With only small constants, the first points already show where a line is defined.
    boundaries = [b for b in start.record.sides if b.kink or sampler.scale > 4]
    terms = regions(start)
    # Some mistakes show only when two terms share a region.
    most = 1 if start.on_boundary else 2
    new = {(region, min(n, most)) for region, n in Counter(terms.values()).items()} - seen
    if not boundaries or not new:
        return []
    seen |= new
    if len(seen) > MOST_REGIONS:
        raise NotImplementedError("it has too many cases; split it into smaller steps")
    # Of the terms that lie in one region, only the last is used.
    last = {region: term for term, region in terms.items()}
    chosen = [last[region] for region, _ in new] if start.on_boundary else [*last.values()]
    return [boundary for boundary in boundaries if _term(boundary) in [frozenset(), *chosen]]


def _term(boundary: Boundary) -> frozenset[int]:
    """The indices of the term or entry in which a boundary was recorded."""
    indices = set()
    for _, arguments, entry in boundary.bindings:
        indices |= {entry[0] + 1} if entry else {x for x in arguments if isinstance(x, int)}
    return frozenset(indices)


def _moves(start: Point, boundaries: list[Boundary], sampler: Sampler) -> Iterator[Point]:
    """Points on and around each boundary, made by moving up to two of its inputs separately."""
    inputs = {boundary: _inputs(start, boundary) for boundary in boundaries}
    uses = Counter(key for keys in inputs.values() for key in keys)
    crossings: dict[Key, list[Any]] = defaultdict(list)
    for boundary, keys in inputs.items():
        # The least used go first, since they can be moved without crossing other boundaries.
        keys.sort(key=lambda key: (uses[key], -len(key[1]), key))
        found = 0
        for key in keys[:8]:
            if found < 2 and (roots := _crossings(start, boundary, key, sampler)):
                crossings[key] += roots
                found += 1
    for key, roots in crossings.items():
        yield from _around(start, key, roots)


def _inputs(point: Point, boundary: Boundary) -> list[Key]:
    """The drawn values, other than those from a set, that change the distance from a boundary."""
    trial = point.fresh()
    here = _distance(trial, boundary)
    domains = point.notation.domains
    keys = trial.record.read.keys() & point.record.read.keys()
    keys = {key for key in keys if not isinstance(domains.get(key[0]), set)}
    # If the distance is constant nearby, any of the values may still change it further away.
    moving = [
        key for key in keys if _distance_at(point, boundary, key, point.drawn[key] * 1.001) != here
    ]
    return moving or list(keys)


def _distance(point: Point, boundary: Boundary) -> Any:
    """left − right, or None if that has no real value."""
    try:
        for binding in boundary.bindings:
            point = point.bind(binding)
        gap = point(boundary.left) - point(boundary.right)
    except (ArithmeticError, Excluded):
        return None
    # For large z, sigmoid(z) − 1 rounds to 0 although it never reaches 0.
    rounded = not gap and point.record.exponent > mpmath.mp.dps
    return None if gap.imag or rounded else gap.real


def _distance_at(point: Point, boundary: Boundary, key: Key, value: Any) -> Any:
    return _distance(point.fresh(drawn=point.drawn | {key: value}), boundary)


def _crossings(start: Point, boundary: Boundary, key: Key, sampler: Sampler) -> list[Any]:
    """Where one input meets a boundary. The search tries powers of ten and the lines' constants."""
    gap = functools.partial(_distance_at, start, boundary, key)
    low, high = map(start, start.notation.domain(start.record.read[key]))
    steps = [0, *map(start, sampler.constants), *(mpmath.mpf(10) ** n for n in POWERS_OF_TEN)]
    grid = {
        x + sign * step for x in (mpmath.mpf(0), low, high) for step in steps for sign in (1, -1)
    }
    inside = sorted(x for x in {*grid, start.drawn[key]} if low < x < high)
    samples = [(x, y) for x in inside if (y := gap(x)) is not None]
    roots = []
    for (a, before), (b, after) in itertools.pairwise(samples):
        if (before == 0) != (after == 0):
            roots.append(b if before else a)
        elif before * after < 0:
            roots.append(_root(gap, a, b))
    return [root for root in map(mpmath.chop, roots) if low < root < high]


def _root(f: Callable[[Any], Any], a: Any, b: Any) -> Any:
    """Where f changes sign between a and b."""
    try:
        # A bracket may span many powers of ten, which is too wide for the secant method.
        while a * b > 0 and not 0.5 < a / b < 2:
            middle = mpmath.sign(a) * mpmath.sqrt(a * b)
            a, b = (middle, b) if f(middle) * f(a) > 0 else (a, middle)
        return mpmath.findroot(f, (a, b), solver="anderson", verify=False)
    except (TypeError, ZeroDivisionError):  # f has no value somewhere in the bracket
        return a


def _around(start: Point, key: Key, roots: list[Any]) -> Iterator[Point]:
    """Points with one value on each root, between each two, and beyond the first and last."""
    low, high = map(start, start.notation.domain(start.record.read[key]))

    def moved(value: Any, on_boundary: bool) -> Point:
        needed = digits_for(value - end for end in (0, low, high) if mpmath.isfinite(end))
        digits = max(start.digits, needed)
        return start.fresh(drawn=start.drawn | {key: value}, digits=digits, on_boundary=on_boundary)

    roots = sorted({mpmath.nstr(root, start.digits): root for root in roots}.values())
    first = max(low, roots[0] - 2 - abs(roots[0]))
    last = min(high, roots[-1] + 2 + abs(roots[-1]))
    for a, b in itertools.pairwise([first, *roots, last]):
        # Avoid the midpoint, where two different lines are often equal by chance.
        yield moved(a + (b - a) * 0.4142135, start.on_boundary)
    yield from (moved(root, True) for root in roots)
