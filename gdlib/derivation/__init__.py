"""Derivations that check each line against the one before, and show those lines in a table."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp

from gdlib.derivation.comparison import WrongStep, compare, shape
from gdlib.derivation.equations import same_solutions
from gdlib.derivation.notation import Domain, Line, Notation, Unreadable
from gdlib.derivation.printing import Printer
from gdlib.derivation.proof import prove, unfold
from gdlib.text import plain

__all__ = ["Derivation", "WrongStep"]

NOT_EULERS = "is a variable here, not Euler's number"


@dataclass(frozen=True)
class Step:
    """One line: as written, as sympy reads it, why it follows, and how it was checked."""

    written: Line
    expression: Any
    why: str
    check: str

    @property
    def shape(self) -> str:
        sizes = shape(self.expression)
        return f"({sizes[0]}, {sizes[1]})" if sizes else "number"


class Derivation:
    """A chain of equal expressions, each checked against the one before.

    A line is a sympy expression or a string of one; a string is shown exactly as written. Write
    cases as ``"r**2/2 if abs(r) <= 1 else abs(r) - 1/2"``. A name that you define hides any
    built-in constant or function of that name.

    :param shapes: vectors and matrices, as ``{"X": "m, n", "w": "n"}``. Their entries
        ``X[i, j]`` and ``w[j]`` count from 1.
    :param domains: an open interval or a set of values, as ``{"p": (0, 1), "y": {0, 1}}``.
        Other names are real numbers.
    :param where: named quantities, each after those it uses, as ``{"r": "X*w - y"}``,
        ``{"r[i]": "w*x[i] - y[i]"}`` or ``{"A(eta)": "log(1 + exp(eta))"}``.
    :param solve_for: the unknown, if the lines are equations (``"2*p == z"``). Each must then
        have the same real solutions in its domain as the one before.
    """

    def __init__(
        self,
        line: Line,
        *,
        shapes: Mapping[str, str] | None = None,
        domains: Mapping[str, Domain] | None = None,
        where: Mapping[str, Line] | None = None,
        solve_for: str | None = None,
    ) -> None:
        self._notation = Notation(shapes, domains, where, solve_for)
        self._unknown = solve_for
        self.lines = [Step(line, self._notation.read(line), "", "")]
        self._relation = "⇔" if isinstance(self.lines[0].expression, sp.Eq) else "="

    def step(self, line: Line, why: str = "") -> Derivation:
        """Add a line. Raise WrongStep if it does not follow, ValueError if it cannot be checked."""
        last = self.lines[-1]
        notation = self._notation.copy()  # so that the names in a refused line are not kept
        try:
            expression = notation.read(line)
            check = _justify(last.expression, expression, notation, self._unknown)
        except (WrongStep, Unreadable) as error:
            # Mismatched shapes make a line wrong. Any other unreadable line may still be true.
            if isinstance(error, Unreadable) and not isinstance(error.__cause__, sp.ShapeError):
                raise
            raise WrongStep(
                f"Step {len(self.lines)} ({why or 'no reason given'}) does not follow: "
                f"{str(error).removesuffix('.')}.\n  from: {last.written}\n  to:   {line}"
                + (f"\n  e {NOT_EULERS}: write exp(x)." if self._has_power_of_e(line) else "")
            ) from None
        except NotImplementedError as error:
            raise ValueError(f"The step to {line} cannot be checked: {error}.") from None
        self._notation = notation
        self.lines.append(Step(line, expression, why, check))
        return self

    @property
    def result(self) -> Any:
        """The last line as a sympy expression, with named quantities written out."""
        return unfold(self.lines[-1].expression, self._notation)

    def __repr__(self) -> str:
        first, *rest = self.lines
        steps = [f"  {self._relation} {s.written}    [{s.why}; {s.shape}; {s.check}]" for s in rest]
        return "\n".join([str(first.written), *steps])

    def _has_power_of_e(self, *more: Line) -> bool:
        """Is an undefined variable e raised to a power, as if it were Euler's number?"""
        text = " ".join(map(str, [*(step.written for step in self.lines), *more]))
        return "e" not in self._notation.definitions and bool(re.search(r"\be\s*\*\*", text))

    def _repr_markdown_(self) -> str:
        notation = self._notation
        used = notation.mentioned.union(*(notation.needs.get(x, ()) for x in notation.mentioned))
        definitions = [d.written for name, d in notation.definitions.items() if name in used]
        bodies = [body for _, body in definitions]
        latex = Printer([*(step.written for step in self.lines), *bodies], notation)

        rows = ["| Line | Why | Shape | Check |", "|:--|:--|:--|:--|"]
        for number, step in enumerate(self.lines):
            relation = {"=": r"\quad = ", "⇔": r"\iff "}[self._relation] if number else ""
            maths = rf"$\displaystyle {relation}{latex(step.written)}$"
            words = " | ".join(map(plain, [step.why, step.shape, step.check]))
            rows.append(f"| {maths} | {words} |")
        given = [f"${latex(head)} = {latex(body)}$" for head, body in definitions]
        for name, domain in notation.domains.items():
            if name in used:
                given.append(_describe_domain(latex.name(name), domain))
        if self._has_power_of_e(*bodies):
            given.append(f"${latex.name('e')}$ {NOT_EULERS}")
        return "\n".join(rows) + (f"\n\nwhere {', &ensp; '.join(given)}" if given else "")


def _justify(before: Any, after: Any, notation: Notation, unknown: str | None) -> str:
    """Say how `after` is known to follow from `before`, or raise WrongStep."""
    if isinstance(before, sp.Eq) or isinstance(after, sp.Eq):
        return same_solutions(before, after, notation, unknown)
    points = compare(before, after, notation)
    return prove(before, after, notation) or f"checked at {points} points"


def _describe_domain(name: str, domain: Any) -> str:
    if isinstance(domain, set):
        values = (str(x) if x.is_Rational else f"${sp.latex(x)}$" for x in sorted(domain))
        return f"${name}$ is {' or '.join(values)}"
    low, high = map(sp.latex, domain)
    if domain[1] == sp.oo:
        return rf"${name} \gt {low}$"
    return rf"${low} \lt {name} \lt {high}$"
