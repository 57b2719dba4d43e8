"""Are two expressions equal? Look for a counterexample at seeded points."""

import functools
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from gdlib.derivation.evaluation import Point
from gdlib.derivation.notation import Notation
from gdlib.derivation.record import Excluded, Record
from gdlib.derivation.survey import (
    Outcome,
    WrongStep,
    at,
    digits_needed,
    precisions,
    show,
    survey,
    unspecified_functions,
)


def shape(line: Any) -> tuple[Any, ...]:
    """(rows, columns), or () for a single number, which a 1×1 matrix also is."""
    if isinstance(line, sp.Derivative):
        return max(map(shape, (line.expr, *line.variables)), key=len)
    if isinstance(line, sp.Sum):
        return shape(line.function)
    if isinstance(line, sp.Eq):
        return shape(line.lhs)
    return tuple(line.shape) if line.is_Matrix and tuple(line.shape) != (1, 1) else ()


def compare(before: Any, after: Any, notation: Notation) -> int:
    """Count the seeded points at which two expressions agree; raise WrongStep if one differs."""
    if str(shape(before)) != str(shape(after)):
        was, now = (shape(line) or "a single number" for line in (before, after))
        raise WrongStep(f"its shape is {now}, where it should be {was}")
    return survey(sp.Tuple(before, after), notation, functools.partial(_judge, before, after))


def entries(line: Any, point: Point) -> Any:
    """The value of a line as a flat array, or None if it has no finite value."""
    try:
        values = np.ravel(point(line))
    except ArithmeticError:
        return None
    return values if all(map(mpmath.isfinite, values)) else None


def _judge(before: Any, after: Any, point: Point) -> tuple[Outcome, list[Record]]:
    """Compare two lines at one point. Rounding is outbid with more digits."""
    records: list[Record] = []
    earlier = None
    for digits in precisions(point, records):
        with mpmath.workdps(digits):
            first, second = point.fresh(digits=digits), point.fresh(digits=digits)
            records[:] = first.record, second.record
            try:
                old, new = entries(before, first), entries(after, second)
            except Excluded:
                return Outcome.NOTHING, records
            enough = digits >= digits_needed(point, records) - point.digits / 2
            if first.record.bad_index:
                return Outcome.NOTHING, records
            if second.record.bad_index:
                raise WrongStep(second.record.bad_index)
            if not first.record.real and not second.record.real:
                return Outcome.NOT_REAL, records
            if old is None or new is None:
                if enough:
                    lost = old is not None and first.record.real
                    return Outcome.LOST if lost else Outcome.NOTHING, records
                continue
            if len(old) != len(new):
                raise WrongStep(f"it has {len(new)} entries, where it should have {len(old)}")
            wrong = _differences(old, new, earlier, point.digits)
            if not wrong and second.record.real:
                return Outcome.AGREED if first.record.real else Outcome.NOTHING, records
            if point.on_boundary and not (first.record.real and second.record.real):
                return Outcome.NOTHING, records
            if enough and digits > point.digits:
                raise WrongStep(_complaint(before, after, wrong, point, records))
            earlier = old - new
    return Outcome.NOTHING if old is None else Outcome.TOO_FAR, records


def _differences(old: Any, new: Any, earlier: Any, digits: int) -> list[tuple[Any, Any]]:
    """The pairs of entries that differ. `earlier` holds their differences at fewer digits."""
    tolerance, floor = mpmath.mpf(10) ** (-0.4 * digits), mpmath.mpf(10) ** (-mpmath.mp.dps / 3)
    wrong = []
    for number, (a, b) in enumerate(zip(old, new)):
        gap = abs(a - b)
        # Where the true value is 0, only rounding error is left, and that shrinks as digits grow.
        shrank = earlier is not None and (not earlier[number] or gap < abs(earlier[number]) * 1e-20)
        if gap > tolerance * max(abs(a), abs(b)) and not (shrank and gap < floor):
            wrong.append((a, b))
    return wrong


def _complaint(
    before: Any, after: Any, wrong: list[Any], point: Point, records: list[Record]
) -> str:
    if warning := unspecified_functions(sp.Tuple(before, after), point.notation):
        return warning
    when = at(point, records)
    if not (records[0].real and records[1].real):
        which = "it" if records[0].real else "the line before"
        return f"{which} is not a real number{when} (if that cannot happen, say so in domains=)"
    a, b = wrong[0]
    if show(a) == show(b):
        return f"it is off by {show(b - a, 3)}{when}"
    return f"it gives {show(b)} instead of {show(a)}{when}"
