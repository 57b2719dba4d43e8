"""Tests whether two equations in one unknown have the same real solutions within its domain.

sympy is given only the kinds of equation for which it finds every solution. It may also return
false solutions, so each one is substituted into both equations at random points.
"""

from typing import Any

import mpmath
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation.comparison import Outcome, WrongStep, check_points, shape, show_inside, values
from gdlib.derivation.evaluation import Binding, Point
from gdlib.derivation.notation import Notation
from gdlib.derivation.proof import factor_out, keeps_sign, prove, unfold

# The formulas for cubics and quartics are slow to check. With "incomplete" off,
# sympy does not return just the roots that it can find without those formulas.
NO_LONG_FORMULAS = {"cubics": False, "quartics": False, "incomplete": False}


def same_solutions(before: Any, after: Any, notation: Notation, name: str | None) -> str:
    """Say how two equations are known to have the same solutions, or raise WrongStep."""
    if not (isinstance(before, sp.Eq) and isinstance(after, sp.Eq)):
        raise WrongStep("an equation can only follow an equation, and only an equation can")
    used = notation.used_by(before)
    names = sorted(used & notation.names.keys() - notation.definitions.keys())
    if not name:
        name = names[0] if len(names) == 1 else None
    if name is None or name not in used:
        raise ValueError(f"Say which of {names} the equation is solved for: solve_for=…")
    unknown = notation.names[name]
    if any(map(shape, [unknown, *before.args, *after.args])):
        raise NotImplementedError("an equation must be between numbers; derive one side at a time")
    old, new = (_solve(line, unknown, notation) for line in (before, after))
    domain = notation.domain(unknown)
    # The unknown's own value is tried too, since abs(x) == x holds on a whole interval.
    candidates = sorted(domain) if isinstance(domain, set) else [*old, *new, unknown]
    columns = [sp.ImmutableMatrix(line.args) for line in (before, after)]
    solutions = set()

    def judge(point: Point) -> Outcome | str:
        for candidate in dict.fromkeys(candidates):
            try:
                if not point.allows(unknown, candidate):
                    continue
            except ArithmeticError:
                continue
            x = point(candidate).real
            binding = Binding((unknown,), (candidate,))
            was, now = (_holds(column, binding, x, point) for column in columns)
            if bool(was) != bool(now) and not (point.on_boundary and None in (was, now)):
                shown = show_inside(x, unknown, point)
                return f"it {'loses' if was else 'gains'} the solution {name} = {shown}"
            if was and not (point.on_boundary and candidate == unknown):
                solutions.add(candidate)
        point.record.real = True
        return Outcome.AGREED

    points = check_points(sp.Tuple(before, after, *old, *new), notation, judge)
    if not solutions:
        raise NotImplementedError(f"no real {name} in its domain solves either equation")
    proved = all(
        solution in side or any(prove(solution, other, notation) for other in side)
        for solution in solutions
        for side in (old, new)
    )
    return f"same {name}, " + ("proved" if proved else f"checked at {points} points")


def _solve(line: Any, unknown: Any, notation: Notation) -> list[Any]:
    """A list that includes every real solution."""
    refusal = NotImplementedError(f"sympy cannot solve the equation for {unknown}")
    side = unfold(line.lhs - line.rhs, notation, frozenset({unknown.name}))
    side = side.replace(sp.sign, lambda x: keeps_sign(x, notation, strictly=True) or sp.sign(x))
    side = side.replace(lambda node: isinstance(node, sp.Sum), factor_out)
    opaque = side.atoms(sp.Sum, sp.Product, sp.Indexed, sp.Trace, MatrixElement, sp.Derivative)
    opaque |= side.atoms(sp.Function, sp.Max, sp.Min) - side.atoms(sp.exp, sp.log, sp.tanh, sp.Abs)
    if any(node.has(unknown) for node in opaque):
        raise refusal
    placeholders = {node: sp.Dummy(real=True) for node in opaque}
    side = side.xreplace(placeholders)
    numerator = sp.factor(sp.together(side).as_numer_denom()[0])
    if any(_is_mixed(factor, unknown) for factor in sp.Mul.make_args(numerator)):
        raise refusal
    try:
        solutions = sp.solve(side, unknown, check=False, **NO_LONG_FORMULAS)
    except (NotImplementedError, TypeError, ValueError):
        raise refusal from None
    if sp.Tuple(*solutions).has(sp.CRootOf, sp.LambertW):
        raise refusal
    back = {dummy: node for node, dummy in placeholders.items()}
    return [solution.xreplace(back) for solution in solutions]


def _is_mixed(factor: Any, unknown: Any) -> bool:
    """Is the unknown both inside and outside an exponent or logarithm, as in x·eˣ − 1?"""
    for part in factor.atoms(sp.Add, sp.Pow):
        hidden = {x: sp.Dummy() for x in part.atoms(sp.exp, sp.log, sp.tanh) if x.has(unknown)}
        hidden |= {x: x.base ** sp.Dummy() for x in part.atoms(sp.Pow) if x.exp.has(unknown)}
        if hidden and part.xreplace(hidden).has(unknown):
            return True
    return False


def _holds(column: Any, binding: Binding, x: Any, point: Point) -> bool | None:
    """Are a column's two sides equal with the unknown at x? None if one is undefined there."""

    def sides(value: Any) -> Any:
        pair = values(column, point.bind(binding, [value]))
        return pair if point.record.real and not point.record.fault else None

    if (here := sides(x)) is None:
        return None
    tiny = mpmath.mpf(10) ** (-point.digits / 4)
    residual = abs(here[0] - here[1])
    if residual <= tiny**3 * max(abs(here)):
        return True
    # A relative tolerance fails if one side is 0, so compare with the residual at a nearby x.
    for step in tiny, -tiny:
        if (nearby := sides(x + step * (abs(x) or 1))) is not None:
            return residual < tiny * abs(nearby[0] - nearby[1])
    return False
