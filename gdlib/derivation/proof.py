"""Uses sympy to find a closed form, to find a sign, and to prove that a difference is zero."""

import contextlib
import functools
import itertools
from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.polys.polyerrors import BasePolynomialError

from gdlib.derivation.notation import Notation
from gdlib.derivation.vocabulary import Cases, Gradient, Uncancelled

MOST_OPERATIONS = 150  # simplify has no time limit, so longer differences are not attempted
HIGHEST_POWER = 30  # sympy multiplies powers out, and treats exp(400) as a 400th power


def unfold(node: Any, notation: Notation, keep: frozenset[str] = frozenset()) -> Any:
    """An expression with its named quantities written out, and plain derivatives taken."""
    if isinstance(node, Uncancelled):
        return unfold(node.args[0], notation, keep)
    if isinstance(node, Cases):
        return sp.Piecewise(*(unfold(pair, notation, keep) for pair in node.args))
    if isinstance(node, sp.Sum | sp.Product | sp.Integral):
        keep |= {index.name for index in node.variables}
    if isinstance(node, sp.Derivative) and all(x.is_Symbol for x in node.variables):
        # To differentiate by a named quantity, substitute its definition only afterwards.
        held = keep | {x.name for x in node.variables}
        inner = unfold(node.expr, notation, held)
        if inner.has(sp.MatrixExpr):  # sympy can be wrong about derivatives that involve a matrix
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
        # The j of g[j] must not be confused with a sum over j in the definition of g.
        indices = {index for total in body.atoms(sp.Sum, sp.Product) for index in total.variables}
        clashes = indices & given.free_symbols - set(definition.parameters)
        body = body.xreplace({index: sp.Dummy(index.name, integer=True) for index in clashes})
        return body.subs(list(zip(definition.parameters, given)), simultaneous=True)
    if not node.args or isinstance(node, sp.MatrixSymbol | sp.Indexed):
        return node
    return node.func(*(unfold(argument, notation, keep) for argument in node.args))


def factor_out(total: sp.Sum) -> Any:
    """Σ(a·x[i] + b) as a·Σx[i] + b·m, so that only the index is left inside a sum."""
    result = total.function
    for index, low, high in total.limits:
        terms = sp.Add.make_args(sp.expand(result))
        result = sp.S.Zero
        for term in terms:
            common, rest = term.as_independent(index, as_Add=False)
            result += common * (high - low + 1 if rest == 1 else sp.Sum(rest, (index, low, high)))
    return result


@functools.lru_cache(maxsize=64)
def closed_form(node: Any, notation: Notation) -> list[tuple[Any, Any]]:
    """An integral, limit or infinite sum as cases (value, condition). Elsewhere it may diverge."""
    bound = {x.name for x in ([node.args[1]] if isinstance(node, sp.Limit) else node.variables)}
    # Other named quantities stay, so that the result can be differentiated by them.
    keep = {name for name, needs in notation.needs.items() if not needs & bound}
    keep -= {name for name, definition in notation.definitions.items() if definition.parameters}
    node = unfold(node, notation, frozenset(keep | bound))
    positive = [x for x in node.atoms(sp.Symbol) if keeps_sign(x, notation, strictly=True) > 0]
    known = {x: sp.Symbol(x.name, positive=True) for x in positive if x.name not in bound}
    node = node.xreplace(known)
    for integral in node.atoms(sp.Integral):
        _require_no_pole(integral, notation)
    result = factor_out(node) if isinstance(node, sp.Sum) else node
    with contextlib.suppress(NotImplementedError, ValueError):
        result = _limit(node) if isinstance(node, sp.Limit) else result.doit()
    # sympy writes a > 0 as |arg(a)| < π/2.
    result = result.replace(sp.arg, lambda x: sp.Piecewise((0, x > 0), (sp.pi, True)))
    result = sp.piecewise_fold(result)
    cases = result.args if result.is_Piecewise else [(result, sp.true)]
    pairs = []
    for value, condition in cases:
        if value.has(type(node), sp.AccumBounds, sp.oo, -sp.oo, sp.zoo, sp.nan):
            break
        powers_of_zero = (x.exp > 0 for x in value.atoms(sp.Pow) if x.base == 0)
        pairs.append((value, sp.And(condition, *powers_of_zero)))
    if not pairs:
        raise NotImplementedError(f"sympy finds no closed form for {node}, which may diverge")
    return pairs


def _require_no_pole(integral: sp.Integral, notation: Notation) -> None:
    """Refuse an integral that may cross a pole. sympy ignores a pole that depends on a name."""
    inside = [(x, _within(*ends)) for x, *ends in integral.limits if len(ends) == 2]
    for power in integral.function.replace(sp.tan, lambda x: 1 / sp.cos(x)).atoms(sp.Pow):
        base = power.base.subs(inside)
        harmless = power.exp.is_nonnegative or base == power.base
        if not (harmless or keeps_sign(base, notation, strictly=True)):
            raise NotImplementedError(f"{integral} may diverge, if {power.base} reaches 0")


def _limit(node: sp.Limit) -> Any:
    """Take a limit. sympy cannot assume |q| < 1, so qᵗ is replaced by c·exp(−st), c real, s > 0."""
    body, t, end, _ = node.args
    powers = [x for x in body.atoms(sp.Pow) if end is sp.oo and x.exp.diff(t).is_positive]
    powers = [x for x in powers if x.base.free_symbols and not x.base.has(t)]
    decays = {x: sp.Dummy(real=True) * sp.exp(-sp.Dummy(positive=True) * x.exp) for x in powers}
    value = node.xreplace(decays).doit()
    holds = sp.false if value.has(sp.Dummy) else sp.And(*(abs(x.base) < 1 for x in powers))
    return sp.Piecewise((value, holds), (node, True))


def keeps_sign(expression: Any, notation: Notation, strictly: bool = False) -> int:
    """1 or −1 if sympy can show that this has that sign (or is 0) within the domains; else 0."""
    # A named quantity with a domain is treated as a variable, unless it may be differentiated.
    keep = () if notation.with_definitions(expression).has(sp.Derivative) else notation.domains
    expression = _as_indexed(unfold(expression, notation, frozenset(keep)))
    # A sum has the sign of its terms, and vᵀv is never negative.
    signs = {x: keeps_sign(x.function, notation) for x in expression.atoms(sp.Sum)}
    products = [x.arg for x in expression.atoms(sp.Trace) if x.arg.is_MatMul]
    signs |= {sp.Trace(x): 1 for x in products if x == x.args[-1].T * x.args[-1]}
    totals = {x: sign * sp.Dummy(nonnegative=True) for x, sign in signs.items() if sign}
    expression = expression.xreplace(totals)
    if expression.has(sp.MatrixExpr, sp.Derivative, sp.Integral, sp.Limit, sp.Sum, sp.Product):
        return 0
    _, cases = _in_domains(expression, notation)
    forms = [sp.factor(sp.bottom_up(case, _bounded)) for case in cases]
    for sign in 1, -1:
        if all((sign * x).is_positive if strictly else (sign * x).is_nonnegative for x in forms):
            return sign
    return 0


def _bounded(node: Any) -> Any:
    """Replace a function by a variable over its range, where sympy does not know that range."""
    match node:
        case sp.tanh():
            return _within(-1, 1)
        case sp.log() if sp.factor(node.args[0] * (1 - node.args[0])).is_positive:
            return _within(-sp.oo, 0)
        case sp.Pow() if node.exp.is_positive and sp.factor(node.base - node.base**2).is_positive:
            return node if node.exp.is_Integer else _within(0, 1)
        case sp.Abs() if sp.factor(1 - node.args[0] ** 2).is_positive:
            return 1 - 1 / (1 + sp.Dummy(nonnegative=True))
    return node


def prove(before: Any, after: Any, notation: Notation) -> str | None:
    """How sympy proved the two equal, or None if it did not.

    sympy overlooks where a line is undefined, and is sometimes wrong. So ask only about lines
    that have already agreed at points.
    """
    everything = notation.with_definitions(before, after)
    arrays = frozenset(array.name for array in everything.atoms(sp.MatrixSymbol))
    # sympy can be wrong about derivatives that involve a matrix, or are by an indexed variable.
    for derivative in everything.atoms(sp.Derivative):
        if arrays or not all(x.is_Symbol for x in derivative.variables):
            return None
    if before.is_Matrix or after.is_Matrix or everything.has(Gradient):
        return None
    try:
        difference = _as_indexed(unfold(before, notation, arrays) - unfold(after, notation, arrays))
        if difference.has(sp.MatrixExpr):
            return None
        summand = _summand(difference)
        if summand is not None and _prove_zero(summand, notation):
            return "proved term by term"
        return _prove_zero(difference, notation)
    except (ArithmeticError, NotImplementedError, TypeError, ValueError, BasePolynomialError):
        return None  # sympy fails with many kinds of error; the check at points is still valid


def _as_indexed(expression: Any) -> Any:
    """Rewrite the entries of named matrices as indexed numbers, which sympy handles better."""
    entries = [x for x in expression.atoms(MatrixElement) if x.parent.is_symbol]
    indexed = {x: sp.IndexedBase(x.parent.name, real=True)[x.i, x.j] for x in entries}
    return expression.xreplace(indexed)


def _prove_zero(difference: Any, notation: Notation) -> str | None:
    series = difference.atoms(sp.Sum, sp.Product)
    if sp.count_ops(difference) > MOST_OPERATIONS or any(x.has(sp.Indexed) for x in series):
        return None
    exponents = sp.Tuple(*(power.exp for power in difference.atoms(sp.Pow, sp.exp)))
    if any(max(abs(x.p), x.q) > HIGHEST_POWER for x in exponents.atoms(sp.Rational)):
        return None
    difference, cases = _in_domains(difference, notation)
    if _is_zero(difference):
        return "proved"
    return "proved by cases" if cases != [difference] and all(map(_is_zero, cases)) else None


def _in_domains(expression: Any, notation: Notation) -> tuple[Any, list[Any]]:
    """Restrict names to their intervals. Also return one case for each choice of set values."""
    arrays = {array.label for array in expression.atoms(sp.IndexedBase)}
    sets = {}
    for x in sorted(expression.free_symbols - arrays, key=str):
        domain = notation.domains.get(x.base.name if isinstance(x, sp.Indexed) else x.name)
        if isinstance(domain, set):
            sets[x] = sorted(domain)
        elif domain:
            expression = expression.subs(x, _within(*domain))
    choices = itertools.product(*sets.values())
    return expression, [expression.subs(dict(zip(sets, choice))) for choice in choices]


def _within(low: Any, high: Any) -> Any:
    """An expression in a new variable that takes every value between two ends."""
    t = sp.Dummy(positive=True)
    if abs(low) is sp.oo:
        return sp.log(t) if abs(high) is sp.oo else _within(high, low)
    if abs(high) is sp.oo:
        return low + sp.sign(high) * t
    return low + (high - low) * t / (1 + t)


def _summand(difference: Any) -> Any:
    """f, where the difference is Σf over one range; None if it is not of that form."""
    sums = difference.atoms(sp.Sum)
    ranges = {total.limits for total in sums}
    if len(ranges) != 1 or len(limits := ranges.pop()) != 1:
        return None
    index, low, high = limits[0]
    placeholders = {total: sp.Dummy() for total in sums}
    outer = difference.xreplace(placeholders)
    weights = {total: outer.diff(placeholder) for total, placeholder in placeholders.items()}
    if outer.has(index) or any(weight.has(*placeholders.values()) for weight in weights.values()):
        return None
    rest = outer.xreplace(dict.fromkeys(placeholders.values(), sp.S.Zero))
    return rest / (high - low + 1) + sum(w * total.function for total, w in weights.items())


def _is_zero(difference: Any) -> bool:
    if difference.has(sp.Integral, sp.Limit, sp.Sum, sp.Product):
        difference = difference.doit()
    if sp.cancel(difference) == 0:
        return True
    if difference.has(sp.Piecewise):
        return False  # simplify is slow on cases, and can be wrong at their boundaries
    split = difference.replace(sp.log, lambda x: sp.expand_log(sp.log(sp.factor(x))))
    if sp.cancel(sp.expand(split)) == 0 or sp.simplify(split) == 0:
        return True
    return difference.has(sp.tanh, sp.sinh, sp.cosh) and _is_zero(difference.rewrite(sp.exp))
