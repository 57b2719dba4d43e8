"""Exercises of the kind "do the algebra": a number or a formula."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gdlib.exercises.base import Exercise, Mistake, Verdict

if TYPE_CHECKING:
    from gdlib.exercises.formulas import Marker


class Algebra(Exercise):
    """A question whose answer is a number or a formula. `mistakes` are wrong answers to name.

    `domains` and `where` are as for a Derivation. A whole number must be exact; any other
    number must be right to three significant figures.

    :param without: functions that the learner must get rid of, as ``["exp"]``. Use it when the
        question shows a formula that equals the answer, so that copying it back does not pass.
        ``["/"]`` forbids division, and negative powers with it.
    :param solve_for: the unknown, such as ``"x"``. Then "x = 3" may pass, but not "2x = 3".
    """

    kind = "do the algebra"

    def __init__(
        self,
        name: str,
        question: str,
        answer: str | float,
        hints: Sequence[str] = (),
        why: str = "",
        mistakes: Sequence[Mistake] = (),
        without: Sequence[str] = (),
        solve_for: str = "",
        points: float = 2,
        **setting: Any,
    ) -> None:
        super().__init__(name, question, str(answer), hints, why, points)
        self.solve_for = solve_for
        self.mistakes, self.without, self.setting = dict(mistakes), without, setting

    def marker(self) -> Marker:
        """What reads and compares the answers."""
        # sympy is slow to load, so it is imported only when there is an answer to check.
        from gdlib.exercises.formulas import Marker

        return Marker(self.reference, self.mistakes, self.without, self.solve_for, self.setting)

    def judge(self, answer: Any) -> Verdict:
        fault = self.marker().fault(answer, self.question)
        return Verdict(not fault, fault or "That is right.")

    def _folded_solution(self) -> str:
        return f"`{self.reference}`\n\n{self.why}"
