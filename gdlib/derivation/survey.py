"""Putting one question to every point, and deciding whether the answers amount to a check."""

import difflib
import enum
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import mpmath
import sympy as sp
from sympy.core.function import AppliedUndef

from gdlib.derivation.evaluation import Point
from gdlib.derivation.notation import Notation
from gdlib.derivation.record import Record
from gdlib.derivation.regions import Explorer, Visit, region
from gdlib.derivation.sampling import MOST_DIGITS, Sampler
from gdlib.derivation.vocabulary import FUNCTIONS


class WrongStep(ValueError):
    """A line of a derivation does not follow from the line before it."""


class Outcome(enum.Enum):
    """What a point showed, short of a counterexample."""

    AGREED = enum.auto()
    NOTHING = enum.auto()  # the old line has no value here, or the point is excluded
    NOT_REAL = enum.auto()  # neither line has a real value
    LOST = enum.auto()  # the old line has a value, and the new has none
    TOO_FAR = enum.auto()  # they seem to differ, but rounding could be the cause


Judge = Callable[[Point], tuple[Outcome, list[Record]]]


def survey(lines: sp.Tuple, notation: Notation, judge: Judge) -> int:
    """Count the points at which `judge` finds agreement. It raises WrongStep at a counterexample."""
    sampler = Sampler(lines, notation)
    visits: dict[Outcome, list[Visit]] = defaultdict(list)

    def visit(point: Point) -> Visit:
        outcome, records = judge(point)
        visits[outcome].append((point, records))
        return point, records

    first = []
    for point in sampler.points():
        first.append(visit(point))
        # Without domains, logarithms are seldom all real by chance. These two draws help them.
        for reach in point.reach, 1:
            if not all(record.real for record in first[-1][1]):
                chosen = {key: x for key, x in point.drawn.items() if isinstance(x, sp.Basic)}
                first.append(visit(point.fresh(drawn=chosen, positive=True, reach=reach)))
    Explorer(first, sampler.constants, visit).run()
    _require_enough(visits, first, sampler.sizes)
    # If some exponential was negligible at every point, a slip in it could not have shown.
    point, records = min(visits[Outcome.AGREED], key=lambda visit: digits_needed(*visit))
    digits = digits_needed(point, records)
    if digits > 2 * point.digits and (
        digits > MOST_DIGITS or judge(point.fresh(digits=int(digits)))[0] != Outcome.AGREED
    ):
        raise NotImplementedError("its exponentials are too large or too small to compare")
    return len(visits[Outcome.AGREED])


def _require_enough(
    visits: dict[Outcome, list[Visit]], first: list[Visit], sizes: list[str]
) -> None:
    agreed = [visit for visit in visits[Outcome.AGREED] if not visit[0].on_boundary]
    if not agreed:
        causes = [
            record.bad_index for _, records in first for record in records if record.bad_index
        ]
        raise WrongStep(causes[0] if causes else "one of the two is undefined at every point tried")
    for name in sizes:
        met = {point.fixed[name] for point, _ in agreed}
        if met == {1} and any(point.fixed[name] > 1 for point, _ in first):
            raise WrongStep(f"one of the two is undefined unless {name} = 1")
    # A step may divide by m − 1, or by x, and so fail at one size or on a boundary. It may not
    # fail over a whole region.
    counts = [point.fixed for point, _ in agreed]
    for point, records in visits[Outcome.LOST]:
        if records[-1].no_case:
            raise WrongStep(f"none of its cases holds{at(point, records)}")
        if not point.on_boundary and point.fixed in counts:
            raise WrongStep(f"it is undefined{at(point, records)}, but the line before is not")
    for point, _ in visits[Outcome.NOT_REAL]:
        if not point.on_boundary and not any(
            all(other[name] >= min(point.fixed[name], 3) for name in sizes) for other in counts
        ):
            raise NotImplementedError("the lines are seldom real numbers; give their domains=")
    checked = {sides for visit in agreed for sides in _kinks(visit)}
    for point, records in visits[Outcome.TOO_FAR]:
        if not point.on_boundary and not _kinks((point, records)) <= checked:
            raise NotImplementedError(f"its numbers grow too large to compare{at(point, records)}")


def _kinks(visit: Visit) -> set[Any]:
    smooth = {boundary.left for record in visit[1] for boundary in record.boundaries}
    return set(region(visit, smooth).values())


def precisions(point: Point, records: list[Record]) -> Iterator[int]:
    """Ever more digits to try, until rounding cannot explain a difference.

    `records` is read between tries, since only evaluation shows how far an exponential went.
    """
    yield point.digits
    yield point.digits + 500
    if point.digits + 500 < (needed := digits_needed(point, records)) <= MOST_DIGITS:
        yield int(needed)


def digits_needed(point: Point, records: list[Record]) -> float:
    """Enough digits to tell 1 + exp(−x) from 1, three times over, for the largest x met."""
    return point.digits + 1.5 * max(record.exponent for record in records)


def at(point: Point, records: list[Record]) -> str:
    """Words such as " when m = 3, x = 0.5", with entries too if there are only a few."""
    read = {key: symbol for record in records for key, symbol in record.read.items()}
    few = sum(1 for _, index in read if index) <= 6
    values = dict(point.fixed)
    for (name, index), symbol in read.items():
        if not index:
            values[name] = point.drawn[name, index]
        elif few:
            written = [i + 1 for i in index] if symbol.is_Matrix else list(index)
            vector = symbol.is_Matrix and symbol.shape[1] == 1
            values[f"{name}{written[:1] if vector else written}"] = point.drawn[name, index]
    listed = ", ".join(f"{name} = {show(x, 4)}" for name, x in values.items())
    return f" when {listed}" if listed else ""


def show(number: Any, digits: int = 8) -> str:
    if isinstance(number, int):
        return str(number)
    return mpmath.nstr(mpmath.mpmathify(number), digits).removesuffix(".0")


def unspecified_functions(lines: sp.Tuple, notation: Notation) -> str:
    """A warning about any function that the checker had to make up, or else nothing."""
    calls = notation.with_definitions(*lines).atoms(AppliedUndef)
    names = sorted(
        {call.name for call in calls} - notation.definitions.keys(), key=lambda x: (-len(x), x)
    )
    if not names:
        return ""
    known = [
        *FUNCTIONS,
        *notation.definitions,
        "abs",
        "max",
        "min",
        "sign",
        "tanh",
        "factorial",
    ]
    close = difflib.get_close_matches(names[0], known, 1, 0.65) if len(names[0]) > 2 else []
    advice = f"did you mean {close[0]}?" if close else "define it in where="
    return (
        f"{names[0]} is not a known function, and the step is not true of every function ({advice})"
    )
