"""Derivations that check each line against the one before, and show as aligned algebra."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

import sympy as sp

from gdlib.derivation.comparison import WrongStep, compare
from gdlib.derivation.equations import same_solutions
from gdlib.derivation.notation import Domain, Line, Notation, Unreadable
from gdlib.derivation.page import NOT_EULERS, Step, has_power_of_e, markdown
from gdlib.derivation.proof import prove, unfold

__all__ = ["Derivation", "WrongStep"]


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
    :param symmetric: the square matrices that equal their transposes, as ``["H"]``.
    :param explain: the names whose definitions and domains are new to the reader, and so are shown.
        By default, all that the lines use.
    """

    def __init__(
        self,
        line: Line,
        *,
        shapes: Mapping[str, str] | None = None,
        domains: Mapping[str, Domain] | None = None,
        where: Mapping[str, Line] | None = None,
        solve_for: str | None = None,
        symmetric: Collection[str] = (),
        explain: Collection[str] | None = None,
    ) -> None:
        self._notation = Notation(shapes, domains, where, solve_for, symmetric)
        for name in explain or ():
            if name not in self._notation.definitions.keys() | self._notation.domains:
                raise ValueError(f"{name!r} cannot be explained: it is not in where= or domains=.")
        self._explain = explain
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
            lines = [*(step.written for step in self.lines), line]
            raise WrongStep(
                f"Step {len(self.lines)} ({why or 'no reason given'}) does not follow: "
                f"{str(error).removesuffix('.')}.\n  from: {last.written}\n  to:   {line}"
                + (f"\n  e {NOT_EULERS}: write exp(x)." if has_power_of_e(lines, notation) else "")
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

    def _repr_markdown_(self) -> str:
        return markdown(self.lines, self._notation, self._explain)


def _justify(before: Any, after: Any, notation: Notation, unknown: str | None) -> str:
    """Say how `after` is known to follow from `before`, or raise WrongStep."""
    if isinstance(before, sp.Eq) or isinstance(after, sp.Eq):
        return same_solutions(before, after, notation, unknown)
    points = compare(before, after, notation)
    return prove(before, after, notation) or f"checked at {points} points"
