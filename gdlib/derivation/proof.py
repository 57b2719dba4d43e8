"""Proofs by sympy that a difference is zero: outright, by cases, or a summand at a time."""

import functools
import itertools
from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.polys.polyerrors import BasePolynomialError

from gdlib.derivation.notation import Notation
from gdlib.derivation.vocabulary import Cases, Gradient, Uncancelled

LONGEST = 150  # operations; simplify has no time limit, so longer differences are not attempted
HIGHEST_POWER = 30  # sympy multiplies powers out, and takes exp(400) for one


def unfold(node: Any, notation: Notation, keep: frozenset[str] = frozenset()) -> Any:
    """An expression with its named quantities written out, and plain derivatives taken."""
    if isinstance(node, Uncancelled):
        return unfold(node.args[0], notation, keep)
    if isinstance(node, Cases):
        return sp.Piecewise(*(unfold(pair, notation, keep) for pair in node.args))
    if isinstance(node, sp.Sum | sp.Product | sp.Integral):
        keep |= {index.name for index in node.variables}
    if isinstance(node, sp.Derivative) and all(x.is_Symbol for x in node.variables):
        # To differentiate by a named quantity, leave it standing until that is done.
        held = keep | {x.name for x in node.variables}
        inner = unfold(node.expr, notation, held)
        if inner.has(sp.MatrixExpr):  # sympy's derivatives cannot be trusted through a matrix
            return sp.Derivative(inner, *node.variables)
        taken = inner.diff(*node.variables)
        named = {x: unfold(x, notation, keep) for x in node.variables if x.name not in keep}
        return taken.subs({x: y for x, y in named.items() if x != y}, simultaneous=True)
    name = node.base.name if isinstance(node, sp.Indexed) else getattr(node, "name", None)
    if name in notation.definitions and name not in keep:
        definition = notation.definitions[name]
        if definition.parameters and isinstance(node, sp.MatrixSymbol):
            return node
        given = node.indices if isinstance(node, sp.Indexed) else node.args
        given = sp.Tuple(*(unfold(x, notation, keep) for x in given if definition.parameters))
        inner = keep | {parameter.name for parameter in definition.parameters}
        body = unfold(definition.body, notation, inner)
        # The j of g[j] must not be captured by a sum over j in the definition of g.
        indices = {index for total in body.atoms(sp.Sum, sp.Product) for index in total.variables}
        clashes = indices & given.free_symbols - set(definition.parameters)
        body = body.xreplace({index: sp.Dummy(index.name, integer=True) for index in clashes})
        return body.subs(list(zip(definition.parameters, given)), simultaneous=True)
    if not node.args or isinstance(node, sp.MatrixSymbol | sp.Indexed):
        return node
    return node.func(*(unfold(argument, notation, keep) for argument in node.args))


@functools.lru_cache(maxsize=64)
def closed_form(node: Any, notation: Notation) -> Any:
    """An integral, a limit or an endless sum, worked out by sympy."""
    bound = {x.name for x in ([node.args[1]] if isinstance(node, sp.Limit) else node.variables)}
    # Other named quantities stay, so that the result can be differentiated by them.
    keep = {name for name, needs in notation.needs.items() if not needs & bound}
    keep -= {name for name, definition in notation.definitions.items() if definition.parameters}
    written_out = unfold(node, notation, frozenset(keep | bound))
    positive = {
        x: sp.Symbol(x.name, positive=True)
        for x in written_out.atoms(sp.Symbol)
        if x.name not in bound and _within(notation.domain(x)).is_positive
    }
    result = written_out.xreplace(positive).doit()
    # A Piecewise keeps the node in the case where it diverges, which the domains may rule out.
    pairs = result.args if isinstance(result, sp.Piecewise) else [(result, sp.true)]
    if pairs[0][0].has(type(node)):
        raise NotImplementedError(f"sympy finds no closed form for {written_out}")
    return Cases(*(sp.Tuple(*pair) for pair in pairs if not pair[0].has(type(node))))


def keeps_sign(expression: Any, notation: Notation) -> bool:
    """Can sympy show that this is never negative, or never positive, within the domains?"""
    if notation.with_definitions(expression).has(sp.Sum, sp.Product, sp.Trace, sp.Derivative):
        return False
    expression = _as_indexed(unfold(expression, notation, frozenset(notation.domains)))
    ranges = {x: _within(notation.domain(x)) for x in expression.atoms(sp.Symbol, sp.Indexed)}
    if expression.has(sp.MatrixExpr):
        return False
    factored = sp.factor(expression.xreplace(ranges))
    return bool(factored.is_nonnegative or factored.is_nonpositive)


def prove(before: Any, after: Any, notation: Notation) -> str | None:
    """How sympy proved the two equal, or None if it did not.

    sympy overlooks where a line is undefined, and is sometimes wrong. So ask only about lines
    that have already agreed at points.
    """
    try:
        return _prove(before, after, notation)
    except (ArithmeticError, NotImplementedError, TypeError, ValueError, BasePolynomialError):
        return None  # sympy gives up in many ways, and the check at points still stands


def _prove(before: Any, after: Any, notation: Notation) -> str | None:
    everything = notation.with_definitions(before, after)
    arrays = frozenset(array.name for array in everything.atoms(sp.MatrixSymbol))
    # sympy's derivatives cannot be trusted through a matrix, or by an indexed variable.
    for derivative in everything.atoms(sp.Derivative):
        if arrays or not all(x.is_Symbol for x in derivative.variables):
            return None
    if before.is_Matrix or after.is_Matrix or everything.has(Gradient):
        return None
    difference = _as_indexed(unfold(before, notation, arrays) - unfold(after, notation, arrays))
    if difference.has(sp.MatrixExpr):
        return None
    summand = _summand(difference)
    if summand is not None and _vanishes(summand, notation):
        return "proved term by term"
    return _vanishes(difference, notation)


def _as_indexed(expression: Any) -> Any:
    """With the entries of named matrices as indexed numbers, which sympy handles better."""
    entries = [x for x in expression.atoms(MatrixElement) if x.parent.is_symbol]
    return expression.xreplace(
        {x: sp.IndexedBase(x.parent.name, real=True)[x.i, x.j] for x in entries}
    )


def _vanishes(difference: Any, notation: Notation) -> str | None:
    if sp.count_ops(difference) > LONGEST or any(
        series.has(sp.Indexed) for series in difference.atoms(sp.Sum, sp.Product)
    ):
        return None
    exponents = sp.Tuple(*(power.exp for power in difference.atoms(sp.Pow, sp.exp)))
    if any(max(abs(x.p), x.q) > HIGHEST_POWER for x in exponents.atoms(sp.Rational)):
        return None
    cases = {}
    arrays = {array.name for array in difference.atoms(sp.IndexedBase)}
    for x in difference.free_symbols:
        name = x.base.name if isinstance(x, sp.Indexed) else x.name
        if name in notation.domains and x.name not in arrays:
            if isinstance(notation.domains[name], set):
                cases[x] = sorted(notation.domains[name])
            else:
                difference = difference.subs(x, _within(notation.domains[name]))
    if _is_zero(difference):
        return "proved"
    each = (dict(zip(cases, values)) for values in itertools.product(*cases.values()))
    if cases and all(_is_zero(difference.subs(case)) for case in each):
        return "proved by cases"
    return None


def _within(domain: Any) -> Any:
    """An expression in a new variable that takes every value in the domain."""
    low, high = min(domain), max(domain)
    if isinstance(domain, set):
        return low + sp.Dummy(nonnegative=True)
    t = sp.Dummy("t", positive=True)
    if low.is_finite:
        return low + ((high - low) * t / (1 + t) if high.is_finite else t)
    return high - t if high.is_finite else sp.log(t)


def _summand(difference: Any) -> Any:
    """f, where the difference is Σf over one range; None if it is not of that form."""
    sums = difference.atoms(sp.Sum)
    ranges = {total.limits for total in sums}
    if len(ranges) != 1 or len(limits := ranges.pop()) != 1:
        return None
    index, low, high = limits[0]
    stand_ins = {total: sp.Dummy() for total in sums}
    outer = difference.xreplace(stand_ins)
    weights = {total: outer.diff(stand_in) for total, stand_in in stand_ins.items()}
    if outer.has(index) or any(weight.has(*stand_ins.values()) for weight in weights.values()):
        return None
    rest = outer.xreplace(dict.fromkeys(stand_ins.values(), sp.S.Zero))
    return rest / (high - low + 1) + sum(w * total.function for total, w in weights.items())


def _is_zero(difference: Any) -> bool:
    if difference.has(sp.Integral, sp.Limit, sp.Sum, sp.Product):
        difference = difference.doit()
    if sp.cancel(difference) == 0:
        return True
    if difference.has(sp.Piecewise):
        return False  # simplify is slow on cases, and careless at their boundaries
    split = difference.replace(sp.log, lambda x: sp.expand_log(sp.log(sp.factor(x))))
    if sp.cancel(sp.expand(split)) == 0 or sp.simplify(split) == 0:
        return True
    return difference.has(sp.tanh, sp.sinh, sp.cosh) and _is_zero(difference.rewrite(sp.exp))
