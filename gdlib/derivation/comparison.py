"""Are two lines equal? Look for a counterexample at seeded points, then try for a proof."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation.evaluation import Point
from gdlib.derivation.notation import Gradient, Notation
from gdlib.derivation.proof import prove, unfold

# Values for m, n and any third size: tall, wide, square and trivial, since each hides some slip.
SIZES = [(3, 2, 4), (2, 3, 5), (2, 2, 2), (1, 1, 1), (4, 1, 3)]
REACHES = [2, 2, 1, 1, 3, 3, 10, 40]
DIGITS = [100, 600, 6000]


class WrongStep(ValueError):
    """A line of a derivation does not follow from the line before it."""


def shape(line: Any) -> tuple[Any, ...]:
    """(rows, columns), or () for a single number, which a 1×1 matrix also is."""
    if isinstance(line, sp.Derivative):
        return max(map(shape, (line.expr, *line.variables)), key=len)
    if isinstance(line, sp.Sum):
        return shape(line.function)
    return tuple(line.shape) if line.is_Matrix and tuple(line.shape) != (1, 1) else ()


def justify(before: Any, after: Any, notation: Notation, unknown: str | None = None) -> str:
    """Say how `after` is known to follow from `before`, or raise WrongStep."""
    if isinstance(before, sp.Eq) or isinstance(after, sp.Eq):
        return _same_solutions(before, after, notation, unknown)
    points = compare(before, after, notation)
    return prove(before, after, notation) or f"checked at {points} points"


def compare(before: Any, after: Any, notation: Notation) -> int:
    """Count the seeded points at which two expressions agree; raise WrongStep if one differs."""
    if str(shape(before)) != str(shape(after)):
        was, now = (shape(line) or "a single number" for line in (before, after))
        raise WrongStep(f"its shape is {now}, where it should be {was}")
    agreed = 0
    for point in _points(before, after, notation):
        try:
            agreed += _agree(before, after, point)
        except IndexError as error:
            raise WrongStep(str(error)) from None
    if agreed < len(REACHES):
        raise WrongStep("one of the two is undefined at nearly every point tried")
    return agreed


def _agree(before: Any, after: Any, point: Point) -> bool:
    """True if equal here, False if undefined here. Rounding is outbid with more digits."""
    ladder = DIGITS if point.reach > 2 else DIGITS[:2]  # only far points can need the slow rung
    for digits in ladder:
        with mpmath.workdps(digits):
            try:
                old, new = np.ravel(point(before)), np.ravel(point(after))
            except ZeroDivisionError:
                continue
            if not all(map(mpmath.isfinite, [*old, *new])):
                continue
            floor = 0 if digits == DIGITS[0] else mpmath.mpf(10) ** (-digits // 3)
            wrong = [(a, b) for a, b in zip(old, new) if not mpmath.almosteq(a, b, 1e-40, floor)]
            if not wrong:
                return True
            if digits == ladder[-1]:
                a, b = (mpmath.nstr(mpmath.mpmathify(x), 8) for x in wrong[0])
                values = point.fixed | {key[0]: x for key, x in point.drawn.items() if not key[1]}
                at = ", ".join(f"{name} = {x:.4g}" for name, x in values.items())
                raise WrongStep(f"it gives {b} instead of {a}" + (f" when {at}" if at else ""))
    return False


def _points(before: Any, after: Any, notation: Notation) -> Iterator[Point]:
    used = notation.used_by(sp.Tuple(before, after)) & notation.definitions.keys()
    parts = [before, after, *(notation.definitions[name].body for name in sorted(used))]
    nodes = [node for part in parts for node in sp.preorder_traversal(part)]
    series = [node for node in nodes if isinstance(node, sp.Sum | sp.Product)]
    ranges = [limit[1:] for node in series for limit in node.limits]
    extents = [end for ends in ranges for end in ends]
    subscripts: list[tuple[Any, Any, Any]] = []  # an index, with its lowest and highest value
    for node in nodes:
        if node.is_Matrix and not isinstance(node, sp.Derivative | Gradient):
            extents += node.shape
        elif isinstance(node, sp.Indexed):
            subscripts += [(i, *ends) for i in node.indices for ends in ranges or [(1, 3)]]
        elif isinstance(node, MatrixElement):
            subscripts += [(i, 0, n - 1) for i, n in zip((node.i, node.j), node.parent.shape)]
    sizes = sorted({s.name for s in sp.Tuple(*extents).free_symbols})
    free = set().union(*map(_free, parts)) - set(sizes)
    indices = sorted({s.name for i, *_ in subscripts for s in i.free_symbols} & free)
    # Every combination of the two-valued names gets a turn.
    listed = sorted(
        (name, sorted(domain))
        for name, domain in notation.domains.items()
        if isinstance(domain, set) and name not in notation.definitions
    )
    cases = itertools.cycle(itertools.product(*(values for _, values in listed)))

    for round, row in enumerate(SIZES):
        for turn, reach in enumerate(REACHES):
            fixed = dict(zip((name for name, _ in listed), next(cases)))
            fixed |= {k: v for k, v in zip(sizes, itertools.cycle(row)) if k not in fixed}
            point = Point(notation, f"{round} {turn}", reach, fixed)
            rng = random.Random(point.seed)
            for name in indices:
                fixed[name] = rng.choice(_legal(name, subscripts, point) or [1])
            yield point


def _free(node: Any) -> set[str]:
    """Names not bound by a Σ or Π. sympy's free_symbols overlooks the k in ∂J/∂w[k]."""
    if isinstance(node, sp.Symbol | sp.Idx):
        return {node.name}
    bound = node.variables if isinstance(node, sp.Sum | sp.Product) else ()
    return set().union(*map(_free, node.args)) - {index.name for index in bound}


def _legal(name: str, subscripts: list[tuple[Any, Any, Any]], point: Point) -> list[int]:
    """The values of an index that keep every subscript it appears in within its array."""
    mine = [
        (i, point(sp.sympify(low)), point(sp.sympify(high)))
        for i, low, high in subscripts
        if [symbol.name for symbol in i.free_symbols] == [name]
    ]
    return [
        value
        for value in range(6)
        if all(a <= int(i.xreplace(dict.fromkeys(i.free_symbols, value))) <= b for i, a, b in mine)
    ]


def _same_solutions(before: Any, after: Any, notation: Notation, unknown: str | None) -> str:
    if not (isinstance(before, sp.Eq) and isinstance(after, sp.Eq)):
        raise WrongStep("an equation can only follow an equation")
    sides = [unfold(line.lhs - line.rhs, notation) for line in (before, after)]
    names = {symbol.name: symbol for symbol in sides[0].free_symbols}
    name = unknown or (next(iter(names)) if len(names) == 1 else None)
    if name not in names:
        raise ValueError(f"Say which of {sorted(names)} the equation is solved for: solve_for=…")
    old, new = (sp.solve(side, names[name]) for side in sides)
    if not old:
        raise ValueError(f"sympy cannot solve {before} for {name}, so the step cannot be checked.")
    ways = [_first_match(solution, new, notation) for solution in old]
    if len(old) != len(new) or None in ways:
        raise WrongStep(f"it gives {name} = {new} instead of {old}")
    return f"same {name}, {min(way for way in ways if way)}"


def _first_match(solution: Any, others: list[Any], notation: Notation) -> str | None:
    for other in others:
        try:
            return justify(solution, other, notation)
        except WrongStep:
            continue
    return None
