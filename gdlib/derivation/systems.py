"""Do two equations between vectors, both linear in the unknown, have the same solutions?"""

import functools
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from gdlib.derivation.evaluation import Point
from gdlib.derivation.notation import Notation
from gdlib.derivation.record import Excluded, Key, Record
from gdlib.derivation.survey import Outcome, WrongStep, at, survey


def same_linear_system(before: Any, after: Any, unknown: Any, notation: Notation) -> str:
    """Two systems A·w = b have the same solutions if their rows [A | b] span the same space."""
    if unknown.name in notation.domains or unknown.name in notation.definitions:
        raise NotImplementedError(f"a vector equation needs {unknown} to be free, with no domain")
    judge = functools.partial(_judge, before, after, unknown)
    return f"checked at {survey(sp.Tuple(before, after), notation, judge)} points"


def _judge(before: Any, after: Any, unknown: Any, point: Point) -> tuple[Outcome, list[Record]]:
    with mpmath.workdps(point.digits):
        here = point.fresh()
        try:
            old, new = (_rows(line, unknown, here) for line in (before, after))
        except (ArithmeticError, Excluded):
            return Outcome.NOTHING, [here.record]
        if not here.record.real or here.record.bad_index:
            return Outcome.NOTHING, [here.record]
        if not _rank(old) == _rank(new) == _rank(np.vstack([old, new])):
            raise WrongStep(f"it has other solutions for {unknown}{at(point, [here.record])}")
    return Outcome.AGREED, [here.record]


def _rows(line: Any, unknown: Any, point: Point) -> Any:
    """[A | b], where the equation is A·w + b = 0."""
    start = np.array(point(unknown), dtype=object)
    keys: list[Key] = [(unknown.name, index) for index in np.ndindex(start.shape)]

    def miss(values: Any) -> Any:
        trial = point.fresh(drawn=point.drawn | dict(zip(keys, values)))
        return np.ravel(trial(line.lhs)) - np.ravel(trial(line.rhs))

    actual = np.ravel(point(line.lhs)) - np.ravel(point(line.rhs))
    refusal = NotImplementedError(f"the equation is not linear in {unknown}")
    for boundary in point.record.boundaries:
        if boundary.kink and (
            boundary.bindings or unknown.name in point.notation.used_by(sp.Tuple(*boundary[:2]))
        ):
            raise refusal
    try:
        offset = miss([0] * len(keys))
        slopes = np.column_stack([miss(unit) - offset for unit in np.eye(len(keys)).tolist()])
    except ArithmeticError:
        raise refusal from None
    rows = np.column_stack([slopes, offset])
    if np.abs(slopes @ start.ravel() + offset - actual).max() > np.abs(rows).max() * _noise():
        raise refusal
    return rows / (np.abs(rows).max() or 1)


def _noise() -> Any:
    return mpmath.mpf(10) ** (-mpmath.mp.dps / 2)


def _rank(rows: Any) -> int:
    sizes = mpmath.svd(mpmath.matrix(rows.tolist()), compute_uv=False)
    return sum(size > _noise() for size in sizes)
