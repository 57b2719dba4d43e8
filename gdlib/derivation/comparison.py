"""Tests whether two expressions are equal, by looking for a counterexample at random points."""

import enum
import functools
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef

from gdlib.derivation.evaluation import Excluded, Point
from gdlib.derivation.notation import Notation
from gdlib.derivation.regions import explore, regions
from gdlib.derivation.sampling import MOST_DIGITS, Sampler

SPARE_DIGITS = 500


class WrongStep(ValueError):
    """A line of a derivation does not follow from the line before it."""


class Outcome(enum.Enum):
    """The result of comparing two lines at a point that is not a counterexample."""

    AGREED = enum.auto()
    SKIPPED = enum.auto()  # the old line has no value here, or the point is excluded
    UNDEFINED = enum.auto()  # the old line has a value, and the new has none
    UNDECIDED = enum.auto()  # they seem to differ, but rounding could be the cause


Judge = Callable[[Point], Outcome | str]  # a string says how the lines differ


def shape(line: Any) -> tuple[Any, ...]:
    """(rows, columns), or () for a single number. A 1×1 matrix counts as a single number."""
    if isinstance(line, sp.Derivative):
        return max(map(shape, (line.expr, *line.variables)), key=len)
    if isinstance(line, sp.Sum | sp.Eq):
        return shape(line.args[0])
    return tuple(line.shape) if line.is_Matrix and tuple(line.shape) != (1, 1) else ()


def compare(before: Any, after: Any, notation: Notation) -> int:
    """Count the points at which two expressions agree; raise WrongStep if one differs."""
    if str(shape(before)) != str(shape(after)):
        was, now = (shape(line) or "a single number" for line in (before, after))
        raise WrongStep(f"its shape is {now}, where it should be {was}")
    judge = functools.partial(_judge, before, after)
    return check_points(sp.Tuple(before, after), notation, judge)


def check_points(lines: sp.Tuple, notation: Notation, judge: Judge) -> int:
    """Count the points at which `judge` finds agreement; raise WrongStep at a counterexample."""
    sampler = Sampler(lines, notation)
    points: dict[Outcome, list[Point]] = defaultdict(list)

    def visit(point: Point) -> Point:
        outcome, judged = _judge_precisely(point, judge, lines)
        points[outcome].append(judged)
        return judged

    first = [visit(point) for point in sampler.points()]
    explore(first, sampler, visit)
    inside = {outcome: [x for x in points[outcome] if not x.on_boundary] for outcome in Outcome}
    _require_defined(inside[Outcome.AGREED], inside[Outcome.UNDEFINED], first, sampler.sizes)
    # If an exponential is lost in rounding at every point of a region, a mistake in it is not seen.
    # So in each region, the point that needs the fewest digits must agree with that many digits.
    by_digits = sorted(inside[Outcome.AGREED] + inside[Outcome.UNDECIDED], key=_digits_needed)
    easiest = {region: point for point in reversed(by_digits) for region in regions(point).values()}
    for point in easiest.values():
        digits = _digits_needed(point)
        if digits > 2 * point.digits and (
            digits > MOST_DIGITS
            or _judge_precisely(point.fresh(digits=digits), judge, lines)[0] != Outcome.AGREED
        ):
            raise NotImplementedError("its exponentials are too large or too small to compare")
    return len(points[Outcome.AGREED])


def values(line: Any, point: Point) -> Any:
    """A line's entries, or None if it is undefined. Also sets the record's `real` and `fault`."""
    point.record.real, point.record.fault = True, ""
    point.cache.clear()
    try:
        entries = np.ravel(point(line))
    except ArithmeticError:
        return None
    return entries if all(map(mpmath.isfinite, entries)) else None


def show(number: Any, digits: int = 8) -> str:
    return mpmath.nstr(mpmath.mpmathify(number), digits).removesuffix(".0")


def show_inside(number: Any, symbol: Any, point: Point, digits: int = 8) -> str:
    """A name's value, with more digits if it would round to an end of its domain."""
    domain = point.notation.domain(symbol)
    with mpmath.workdps(point.digits):
        ends = [] if isinstance(domain, set) else [point(end) for end in domain]
    while digits < point.digits and any(show(number, digits) == show(x, digits) for x in ends):
        digits += 1
    return show(number, digits)


def _judge(before: Any, after: Any, point: Point) -> Outcome | str:
    old = values(before, point)
    was_real, fault = point.record.real, point.record.fault  # the next call overwrites both
    new = values(after, point)
    if fault or old is None:
        point.record.fault = fault
        return Outcome.SKIPPED
    if point.record.fault:
        return point.record.fault
    if new is None or (point.on_boundary and not (was_real and point.record.real)):
        return Outcome.UNDEFINED if was_real else Outcome.SKIPPED
    if was_real and not point.record.real:
        return "it is not a real number"
    point.record.real = was_real
    # A true value of 0 is computed as rounding error, which no relative tolerance accepts.
    # With spare digits that error is tiny, so an absolute tolerance is safe.
    spare = mpmath.mp.dps >= _digits_needed(point) + SPARE_DIGITS
    absolute = mpmath.mpf(10) ** (-mpmath.mp.dps / 3) if spare else 0
    for a, b in zip(*np.broadcast_arrays(old, new)):
        if not mpmath.almosteq(a, b, mpmath.mpf(10) ** (-2 * point.digits // 5), absolute):
            if not was_real:
                return "the line before is not a real number"
            if show(a) == show(b):
                return f"it is off by {show(b - a, 3)}"
            return f"it gives {show(b)} instead of {show(a)}"
    return Outcome.AGREED


def _judge_precisely(point: Point, judge: Judge, lines: sp.Tuple) -> tuple[Outcome, Point]:
    """Judge one point, raising the precision until rounding cannot explain the result."""
    digits = point.digits
    while True:
        trial = point.fresh()
        try:
            with mpmath.workdps(digits):
                outcome = judge(trial)
        except Excluded:
            return Outcome.SKIPPED, trial
        needed = _digits_needed(trial)
        if isinstance(outcome, Outcome) and (outcome is Outcome.AGREED or digits >= needed - 50):
            return outcome, trial
        if isinstance(outcome, str) and digits >= needed + SPARE_DIGITS:
            raise WrongStep(_explain(outcome, trial, lines))
        if digits > point.digits and needed > MOST_DIGITS:
            return Outcome.SKIPPED if outcome == Outcome.SKIPPED else Outcome.UNDECIDED, trial
        digits = SPARE_DIGITS + (needed if needed <= MOST_DIGITS else point.digits)


def _digits_needed(point: Point) -> int:
    """Add three times the digits needed to tell 1 + exp(−x) from 1, for the largest x seen."""
    return point.digits + int(1.5 * min(point.record.exponent, MOST_DIGITS))


def _require_defined(
    agreed: list[Point], undefined: list[Point], first: list[Point], sizes: list[str]
) -> None:
    """Refuse a step whose new line has no value over a whole region, or at nearly every size."""
    if not (agreed or undefined or first[0].record.fault):
        raise NotImplementedError("the line before has no value at any point tried")
    if not agreed:
        raise WrongStep(first[0].record.fault or "one of the two is undefined at every point tried")
    if not any(point.record.real for point in agreed):
        raise NotImplementedError("the lines are seldom real numbers; give their domains=")
    for name in sizes:
        if max(x.fixed[name] for x in agreed) == 1 < max(x.fixed[name] for x in first):
            raise WrongStep(f"one of the two is undefined unless {name} = 1")
    # A step may divide by m − 1, and so fail at every point of one size.
    for point in undefined:
        if any(point.fixed == other.fixed for other in agreed):
            raise WrongStep(f"it is undefined{_at(point)}, but the line before is not")


def _explain(difference: str, point: Point, lines: sp.Tuple) -> str:
    calls = point.notation.with_definitions(*lines).atoms(AppliedUndef)
    if unknown := sorted({call.name for call in calls} - point.notation.definitions.keys()):
        return (
            f"{max(unknown, key=len)} is not a known function, and the step is not true of "
            "every function (check its spelling, or define it in where=)"
        )
    advice = " (if that cannot happen, say so in domains=)" if "not a real" in difference else ""
    return difference + _at(point) + advice


def _at(point: Point) -> str:
    """Describe a point, as in " when m = 3, x = 0.5". Array entries are listed only if few."""
    given = dict(point.fixed)
    for (name, index), symbol in point.record.read.items():
        value = show_inside(point.drawn[name, index], symbol, point, 4)
        if not index:
            given[name] = value
        elif len(point.record.read) <= 8:
            written = [i + 1 for i in index] if symbol.is_Matrix else list(index)
            vector = symbol.is_Matrix and symbol.shape[1] == 1
            given[f"{name}{written[:1] if vector else written}"] = value
    listed = ", ".join(f"{name} = {x}" for name, x in given.items())
    return f" when {listed}" if listed else ""
