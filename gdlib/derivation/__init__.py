"""Derivations in which the line displayed is the line checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp

from gdlib.derivation.comparison import WrongStep, justify, shape
from gdlib.derivation.notation import Domain, Line, Notation, Unreadable
from gdlib.derivation.printing import latex
from gdlib.derivation.proof import unfold
from gdlib.text import plain

__all__ = ["Derivation", "WrongStep"]


@dataclass(frozen=True)
class Step:
    """One line: as written, as sympy reads it, why it follows, and how that was established."""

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

    A line is a sympy expression or a string of one; a string is shown exactly as written.

    :param shapes: vectors and matrices, as ``{"X": "m, n", "w": "n"}``. Their entries
        ``X[i, j]`` and ``w[j]`` count from 1.
    :param domains: an open interval or a set of values, as ``{"p": (0, 1), "y": {0, 1}}``.
        Other names are real numbers.
    :param where: named quantities, each after those it uses, as ``{"r": "X*w - y"}``,
        ``{"r[i]": "w*x[i] - y[i]"}`` or ``{"A(eta)": "log(1 + exp(eta))"}``.
    :param solve_for: the unknown, if the lines are equations (``"2*p == z"``). Each must then
        have the same solutions as the one before.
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
        self._notation = Notation(shapes, domains, where)
        self._unknown = solve_for
        self.lines = [Step(line, self._notation.read(line), "", "")]

    def step(self, line: Line, why: str = "") -> "Derivation":
        """Add a line, or raise WrongStep if it does not follow from the last."""
        last = self.lines[-1]
        try:
            expression = self._notation.read(line)
            check = justify(last.expression, expression, self._notation, self._unknown)
        except (WrongStep, Unreadable) as error:
            raise WrongStep(
                f"Step {len(self.lines)} ({why or 'no reason given'}) does not follow: {error}.\n"
                f"  from: {last.written}\n  to:   {line}"
            ) from None
        except NotImplementedError as error:
            raise ValueError(f"The step to {line} cannot be checked: {error}.") from None
        self.lines.append(Step(line, expression, why, check))
        return self

    @property
    def result(self) -> Any:
        """The last line as a sympy expression, with named quantities written out."""
        return unfold(self.lines[-1].expression, self._notation)

    def __repr__(self) -> str:
        first, *rest = self.lines
        steps = [f"  {self._joint} {s.written}    [{s.why}; {s.shape}; {s.check}]" for s in rest]
        return "\n".join([str(first.written), *steps])

    @property
    def _joint(self) -> str:
        return "⇔" if isinstance(self.lines[0].expression, sp.Eq) else "="

    def _repr_markdown_(self) -> str:
        rows = ["| Line | Why | Shape | Check |", "|:--|:--|:--|:--|"]
        for number, step in enumerate(self.lines):
            joint = {"=": r"\quad = ", "⇔": r"\iff "}[self._joint] if number else ""
            maths = rf"$\displaystyle {joint}{latex(step.written)}$"
            rows.append(f"| {maths} | {plain(step.why)} | {step.shape} | {step.check} |")
        used = self._notation.used_by(sp.Tuple(*(step.expression for step in self.lines)))
        given = [
            f"${latex(definition.written[0])} = {latex(definition.written[1])}$"
            for name, definition in self._notation.definitions.items()
            if name in used
        ]
        given += [_in(name, d) for name, d in self._notation.domains.items() if name in used]
        return "\n".join(rows) + (f"\n\nwhere {', &ensp; '.join(given)}" if given else "")


def _in(name: str, domain: Domain) -> str:
    if isinstance(domain, set):
        return f"${latex(name)}$ is {' or '.join(map(str, sorted(domain)))}"
    low, high = (sp.nsimplify(end) for end in domain)
    if high == sp.oo:
        return rf"${latex(name)} \gt {latex(low)}$"
    return rf"${latex(low)} \lt {latex(name)} \lt {latex(high)}$"
