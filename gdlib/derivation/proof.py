"""Proofs by sympy that a difference is zero: outright, by cases, or a summand at a time."""

import itertools
from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from gdlib.derivation.notation import Gradient, Notation

LONGEST = 150  # operations; simplify has no time limit, so longer differences are not attempted


def unfold(node: Any, notation: Notation, keep: frozenset[str] = frozenset()) -> Any:
    """An expression with its named quantities written out, and plain derivatives taken."""
    if isinstance(node, sp.Derivative) and all(x.is_Symbol for x in node.variables):
        # To differentiate by a named quantity, leave it standing until that is done.
        held = keep | {x.name for x in node.variables}
        taken = unfold(node.expr, notation, held).diff(*node.variables)
        return unfold(taken, notation, keep) if (held - keep) & set(notation.definitions) else taken
    name = node.base.name if isinstance(node, sp.Indexed) else getattr(node, "name", None)
    if name in notation.definitions and name not in keep:
        definition = notation.definitions[name]
        if definition.parameters and isinstance(node, sp.MatrixSymbol):
            return node
        given = node.indices if isinstance(node, sp.Indexed) else node.args
        pairs = zip(definition.parameters, (unfold(x, notation, keep) for x in given))
        inner = keep | {parameter.name for parameter in definition.parameters}
        return unfold(definition.body, notation, inner).subs(list(pairs), simultaneous=True)
    if not node.args or isinstance(node, sp.MatrixSymbol | sp.Indexed):
        return node
    return node.func(*(unfold(argument, notation, keep) for argument in node.args))


def prove(before: Any, after: Any, notation: Notation) -> str | None:
    """How sympy proved the two equal, or None if it did not."""
    used = notation.used_by(sp.Tuple(before, after)) & notation.definitions.keys()
    everything = sp.Tuple(before, after, *(notation.definitions[name].body for name in used))
    arrays = frozenset(array.name for array in everything.atoms(sp.MatrixSymbol))
    # sympy's derivatives cannot be trusted through a matrix, or by an indexed variable.
    for derivative in everything.atoms(sp.Derivative):
        if arrays or not all(x.is_Symbol for x in derivative.variables):
            return None
    if before.is_Matrix or after.is_Matrix or everything.has(Gradient):
        return None
    difference = unfold(before, notation, arrays) - unfold(after, notation, arrays)
    entries = [x for x in difference.atoms(MatrixElement) if x.parent.is_symbol]
    difference = difference.xreplace(
        {x: sp.IndexedBase(x.parent.name, real=True)[x.i, x.j] for x in entries}
    )
    if difference.has(sp.MatrixExpr):
        return None
    summand = _summand(difference)
    if summand is not None and _vanishes(summand, notation):
        return "proved term by term"
    return _vanishes(difference, notation)


def _vanishes(difference: Any, notation: Notation) -> str | None:
    if sp.count_ops(difference) > LONGEST or any(
        series.has(sp.Indexed) for series in difference.atoms(sp.Sum, sp.Product)
    ):
        return None
    cases = {}
    for unknown in difference.free_symbols:
        name = unknown.base.name if isinstance(unknown, sp.Indexed) else unknown.name
        domain = notation.domains.get(name)
        if isinstance(domain, set):
            cases[unknown] = sorted(domain)
        elif domain and (isinstance(unknown, sp.Indexed) or not _indexed(difference, name)):
            difference = difference.subs(unknown, _within(*map(sp.nsimplify, domain)))
    cases = {x: v for x, v in cases.items() if not x.is_Symbol or not _indexed(difference, str(x))}
    if _is_zero(difference):
        return "proved"
    each = (dict(zip(cases, values)) for values in itertools.product(*cases.values()))
    if cases and all(_is_zero(difference.subs(case)) for case in each):
        return "proved by cases"
    return None


def _indexed(expression: Any, name: str) -> bool:
    return any(base.name == name for base in expression.atoms(sp.IndexedBase))


def _within(low: Any, high: Any) -> Any:
    """The whole interval as an expression in a positive t, which sympy can reason about."""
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
    if difference.has(sp.Integral, sp.Sum, sp.Product):
        difference = difference.doit()
    if sp.cancel(difference) == 0:
        return True
    split = difference.replace(sp.log, lambda x: sp.expand_log(sp.log(sp.factor(x))))
    if sp.cancel(sp.expand(split)) == 0 or sp.simplify(split) == 0:
        return True
    return difference.has(sp.tanh, sp.sinh, sp.cosh) and _is_zero(difference.rewrite(sp.exp))
