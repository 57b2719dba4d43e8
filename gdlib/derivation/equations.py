"""Do two equations have the same real solutions, within the domain of the unknown?

sympy proposes solutions, but it both misses some and invents some. So each one is tried in both
equations at seeded points, along with any others that a numerical search finds.
"""

from typing import Any

import mpmath
import sympy as sp
from sympy.functions.elementary.trigonometric import TrigonometricFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation import roots
from gdlib.derivation.comparison import compare, entries, shape
from gdlib.derivation.evaluation import STEPPED, Point
from gdlib.derivation.notation import Notation
from gdlib.derivation.proof import prove, unfold
from gdlib.derivation.record import Excluded, Record
from gdlib.derivation.sampling import constants
from gdlib.derivation.survey import Outcome, WrongStep, at, digits_needed, precisions, show, survey
from gdlib.derivation.systems import same_linear_system


def same_solutions(before: Any, after: Any, notation: Notation, name: str | None) -> str:
    """Say how two equations are known to have the same solutions, or raise WrongStep."""
    if not (isinstance(before, sp.Eq) and isinstance(after, sp.Eq)):
        raise WrongStep("an equation can only follow an equation, and only an equation can")
    for line in before, after:
        if str(shape(line.lhs)) != str(shape(line.rhs)):
            raise WrongStep("the two sides of an equation must have the same shape")
    used = notation.used_by(before)
    names = sorted(used & notation.names.keys() - notation.definitions.keys())
    name = name or (names[0] if len(names) == 1 else None)
    if name is None or name not in used:
        raise ValueError(f"Say which of {names} the equation is solved for: solve_for=…")
    unknown = notation.names.get(name, sp.Symbol(name, real=True))
    try:
        if unknown.is_Matrix or shape(before) or shape(after):
            how = same_linear_system(before, after, unknown, notation)
        else:
            how = _Equations(before, after, unknown, notation).justify()
    except NotImplementedError:
        # Moving terms across keeps the solutions, even if nothing can find them.
        if not (how := _rearranged(before, after, notation)):
            raise
    return f"same {name}, {how}"


def _rearranged(before: Any, after: Any, notation: Notation) -> str:
    old, new = before.lhs - before.rhs, after.lhs - after.rhs
    for side in new, -new:
        try:
            compare(side, old, notation)  # both ways, so that neither is defined more widely
            points = compare(old, side, notation)
        except WrongStep:
            continue
        return prove(old, side, notation) or f"checked at {points} points"
    return ""


class _Equations:
    """Two equations in one number, and the solutions that sympy proposes for each."""

    def __init__(self, before: Any, after: Any, unknown: Any, notation: Notation) -> None:
        self.lines, self.unknown, self.notation = (before, after), unknown, notation
        solved = [_solve(line, unknown, notation) for line in self.lines]
        self.old, self.new = (proposals for proposals, _ in solved)
        self.incomplete = [line for line, (_, complete) in zip(self.lines, solved) if not complete]
        self.landmarks = constants(notation.with_definitions(before, after), notation)
        self.confirmed: set[Any] = set()  # the proposals found to be solutions; None for any other
        self.searched: set[float] = set()

    def justify(self) -> str:
        points = survey(sp.Tuple(*self.lines, *self.old, *self.new), self.notation, self._judge)
        if not self.confirmed:
            raise NotImplementedError(
                f"no real {self.unknown} in its domain solves either equation"
            )
        proved = None not in self.confirmed and all(
            solution in others or any(prove(solution, other, self.notation) for other in others)
            for own, others in [(self.old, self.new), (self.new, self.old)]
            for solution in self.confirmed.intersection(own)
        )
        return "proved" if proved else f"checked at {points} points"

    def _judge(self, point: Point) -> tuple[Outcome, list[Record]]:
        found = []
        # A search is slow, so one at each reach must do, unless there is nothing else to go on.
        if point.reach not in self.searched or not (self.old and self.new):
            self.searched.add(point.reach)
            for line in self.incomplete:
                found += _search(line, self.unknown, point, self.landmarks)
        records: list[Record] = []
        for digits in precisions(point, records):
            here = point.fresh(digits=digits)
            records[:] = [here.record]
            try:
                with mpmath.workdps(digits):
                    difference = self._difference(here, found)
            except Excluded:
                return Outcome.NOTHING, records
            if not difference:
                return Outcome.AGREED, records
            if digits > point.digits and digits >= int(digits_needed(point, records)):
                here.record.read.pop((self.unknown.name, ()), None)
                raise WrongStep(difference + at(point, records))
        return Outcome.TOO_FAR, records

    def _difference(self, point: Point, found: list[Any]) -> str:
        """Words for a value that solves only one of the two at this point, or else nothing."""
        solutions = []
        for proposal, x in _candidates([*self.old, *self.new], found, self.unknown, point):
            was, now = (_solves(line, self.unknown, x, point) for line in self.lines)
            if point.on_boundary and None in (was, now):
                continue
            if bool(was) != bool(now):
                return f"it {'loses' if was else 'gains'} the solution {self.unknown} = {show(x)}"
            if was:
                solutions.append((proposal, x))
        proposed = [x for proposal, x in solutions if proposal is not None]
        for proposal, x in solutions:
            if proposal is not None or not any(mpmath.almosteq(x, y, 1e-30) for y in proposed):
                self.confirmed.add(proposal)
        return ""


def _solve(line: Any, unknown: Any, notation: Notation) -> tuple[list[Any], bool]:
    """sympy's solutions, and whether the equation is of a kind in which it misses none."""
    refusal = NotImplementedError(f"sympy cannot solve the equation for {unknown}")
    side = unfold(line.lhs - line.rhs, notation, frozenset({unknown.name}))
    side = side.replace(lambda node: isinstance(node, sp.Sum), _factor_out)
    opaque = side.atoms(sp.Sum, sp.Product, sp.Indexed, sp.Trace, MatrixElement)
    endless = [
        node
        for node in side.atoms(sp.Function)
        if isinstance(node, TrigonometricFunction | STEPPED)
    ]
    if any(node.has(unknown) for node in [*opaque, *endless, *side.atoms(sp.Derivative)]):
        raise refusal
    stand_ins = {node: sp.Dummy(real=True) for node in opaque}
    side = side.xreplace(stand_ins)
    try:
        solutions = sp.solve(side, unknown, check=False)
    except (NotImplementedError, TypeError, ValueError):
        raise refusal from None
    if sp.Tuple(*solutions).has(sp.CRootOf):
        raise refusal  # such roots have no formula, and take minutes to work out
    top = sp.together(side).as_numer_denom()[0]
    complete = bool(side.is_rational_function(unknown)) and sp.degree(top, unknown) <= 4
    back = {dummy: node for node, dummy in stand_ins.items()}
    return [solution.xreplace(back) for solution in solutions], complete


def _factor_out(total: sp.Sum) -> Any:
    """Σ(a·x[i] + b) as a·Σx[i] + b·m, so that an unknown inside a sum comes outside it."""
    result = total.function
    for index, low, high in total.limits:
        terms = (
            term.as_independent(index, as_Add=False) for term in sp.Add.make_args(sp.expand(result))
        )
        result = sp.Add(
            *(
                c * (high - low + 1 if rest == 1 else sp.Sum(rest, (index, low, high)))
                for c, rest in terms
            )
        )
    return result


def _candidates(proposals: list[Any], found: list[Any], unknown: Any, point: Point) -> list[Any]:
    """Pairs (proposal or None, value) for the real values in the domain that are worth trying."""
    candidates = []
    domain = point.notation.domains.get(unknown.name)
    if isinstance(domain, set):
        return [(None, point(member)) for member in sorted(domain)]
    low, high = point.interval(unknown, unknown.name)
    for proposal in proposals:
        value = entries(proposal, point)
        # The formula for a cubic reaches real roots by way of complex numbers.
        if value is None or abs(value[0].imag) > abs(value[0]) * mpmath.sqrt(mpmath.eps):
            continue
        x = value[0].real
        inside = low < x < high if value[0].imag else point.allows(unknown.name, proposal)
        if inside and low < x < high and (mpmath.isint(x) or not unknown.is_integer):
            candidates.append((proposal, x))
    point.record.real = True
    candidates += [(None, x) for x in found]
    # An equation such as abs(x) == x holds over a whole stretch, where any value will show it.
    if not point.on_boundary and unknown.name not in point.notation.definitions:
        candidates.append((None, point(unknown)))
    return candidates


def _sides(line: Any, unknown: Any, value: Any, point: Point) -> Any:
    """The two sides with the unknown at `value`, or None if either has no real value."""
    drawn = value == point.drawn.get((unknown.name, ()))
    trial = point.fresh() if drawn else point.fresh(fixed=point.fixed | {unknown.name: value})
    left, right = entries(line.lhs, trial), entries(line.rhs, trial)
    point.record.exponent = max(point.record.exponent, trial.record.exponent)
    if drawn:
        point.record.boundaries |= trial.record.boundaries
    point.record.read |= trial.record.read
    if left is None or right is None or not trial.record.real or trial.record.bad_index:
        return None
    return left[0], right[0]


def _solves(line: Any, unknown: Any, value: Any, point: Point) -> bool | None:
    """Does the equation hold at this value? None if it is undefined there."""
    if (sides := _sides(line, unknown, value, point)) is None:
        return None
    tiny = mpmath.mpf(10) ** (-point.digits / 4)
    miss = abs(sides[0] - sides[1])
    if miss <= tiny**3 * max(map(abs, sides)):
        return True
    # Against a side of 0 there is no scale, so compare with the miss a very short way off.
    for step in tiny, -tiny:
        if nearby := _sides(line, unknown, value + step * (abs(value) or 1), point):
            return miss < tiny * abs(nearby[0] - nearby[1])
    return False


def _search(line: Any, unknown: Any, point: Point, landmarks: list[Any]) -> list[Any]:
    """The values at which the two sides cross, found numerically."""

    def miss(value: Any) -> Any:
        try:
            sides = _sides(line, unknown, value, point.fresh())
        except Excluded:
            return None
        return sides and (sides[0] - sides[1]).real

    if unknown.is_integer or isinstance(point.notation.domains.get(unknown.name), set):
        return []
    with mpmath.workdps(point.digits):
        values = roots.grid(*point.interval(unknown, unknown.name), landmarks)
        return roots.scan(miss, values, point.digits + 500)[0]
