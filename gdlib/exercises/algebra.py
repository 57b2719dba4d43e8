"""Exercises of the kind "do the algebra", judged by the engine behind derivations."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

from gdlib.exercises.base import Exercise, Mistake, Verdict

FACTORS = {
    "-1": "The size is right, but the sign is the wrong way round.",
    "2": "That is twice what it should be. Has a half gone missing?",
    "1/2": "That is half of what it should be. Has a factor of 2 gone missing?",
}


class Algebra(Exercise):
    """A question whose answer is a number or a formula. `mistakes` are wrong answers to name.

    `domains` and `where` are as for a Derivation. A whole number must be exact; any other
    number must be right to three significant figures.
    """

    kind = "do the algebra"

    def __init__(
        self,
        name: str,
        question: str,
        answer: str,
        hints: Sequence[str],
        why: str,
        mistakes: Sequence[Mistake],
        **setting: Any,
    ) -> None:
        super().__init__(name, question, answer, hints, why)
        self.mistakes, self.setting = dict(mistakes), setting

    def judge(self, answer: Any) -> Verdict:
        # sympy is slow to load, so it is imported only when there is an answer to check.
        import sympy as sp
        from sympy.core.function import AppliedUndef

        from gdlib.derivation.notation import Notation

        notation = Notation(**self.setting)
        wanted = notation.read(self.reference)
        allowed = notation.used_by(wanted) | notation.domains.keys()
        try:
            got = notation.read(_normalise(answer, allowed) if isinstance(answer, str) else answer)
            # An unknown function is nearly always a product, as in p(1 - p).
            if not isinstance(got, sp.Expr) or got.is_Matrix or got.atoms(AppliedUndef):
                raise ValueError
        except ValueError:
            advice = 'Give one number, or one formula in quotes such as `"2*x + exp(x)"`'
            return Verdict(False, f"I cannot read that. {advice}, with `*` for every product.")
        if got.has(sp.Derivative):
            return Verdict(False, "That still has a derivative in it. Work the derivative out.")
        if unexpected := notation.used_by(got) - allowed:
            need = f"use only {', '.join(sorted(allowed))}" if allowed else "be a number"
            return Verdict(False, f"Your answer contains {min(unexpected)}, but it should {need}.")

        difference = _difference(wanted, got, notation)
        if difference is None:
            return Verdict(True, "That is right.")
        multiples = {f"{k}*({self.reference})": message for k, message in FACTORS.items()}
        for wrong, message in [*self.mistakes.items(), *multiples.items()]:
            if _difference(notation.read(wrong), got, notation) is None:
                return Verdict(False, message)
        return Verdict(False, f"That is not it: {difference}. Try `{self._call}.hint()`.")


def _normalise(text: str, names: set[str]) -> str:
    """Rewrite notation from paper or numpy, such as x^2 or np.exp, so that sympy can read it."""
    text = re.sub(r"\b(np|numpy|sp|sympy|math|gd)\.", "", text).replace("^", "**")
    for sign, spelling in {"−": "-", "×": "*", "·": "*", "σ(": "sigmoid("}.items():
        text = text.replace(sign, spelling)
    for letter, name in zip("αβηθλμσκ", "alpha beta eta theta lam mu sigma kappa".split()):  # noqa: SIM905
        text = text.replace(letter, name)
    if "e" not in names:
        text = re.sub(r"\be\b", "exp(1)", text)
    return re.sub(r"\blambda\b", "lam", text)


def _difference(wanted: Any, got: Any, notation: Any) -> str | None:
    """How `got` differs from `wanted`, without giving a numeric answer away; None if it does not."""
    from gdlib.derivation import WrongStep
    from gdlib.derivation.comparison import compare

    if wanted.is_number and got.is_number:
        if not (got.is_real and got.is_finite):
            return "it is not a finite real number"
        target, miss = float(wanted), float(got - wanted)
        allowed = 1e-9 if wanted.is_integer else 0.0051 * 10 ** math.floor(math.log10(abs(target)))
        if abs(miss) <= allowed:
            return None
        if abs(miss) < 0.03 * abs(target) and not wanted.is_integer:
            return "it is close, so check that you kept three significant figures"
        return f"it is too {'high' if miss > 0 else 'low'}"
    try:
        compare(wanted, got, notation)
    except (WrongStep, NotImplementedError, OverflowError) as error:
        return str(error)
    return None
