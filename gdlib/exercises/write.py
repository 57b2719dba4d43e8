"""Exercises of the kind "write the function"."""

from __future__ import annotations

import inspect
import io
from collections.abc import Iterable, Sequence
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from gdlib.exercises import source
from gdlib.exercises.base import DECLARED, NO_ATTEMPT, Exercise, Mistake, Verdict
from gdlib.exercises.diagnosis import Diagnosis, Function
from gdlib.exercises.experiments import Trial, same
from gdlib.exercises.outside import names_read, rebound
from gdlib.exercises.running import OutOfTime, run, shorten

Arguments = tuple[Any, ...]
SECONDS = 2  # that one call of the learner's function may take
MOST_PRINTED = 12  # lines
ENDLESS = (
    f"Your function was still running after {SECONDS} seconds, so I stopped it. Is there a loop "
    "that never ends? A `while` loop must change what it tests."
)


class Write(Exercise):
    """A function, compared with `reference` on each tuple of arguments in `cases`.

    Results must agree to one part in a million, or to within 1e-9.

    :param mistakes: wrong versions of the function, each with its diagnosis.
    :param edges: edge cases: more arguments, each with the message to give if it fails first.
    :param scaled: the argument that a wrong constant factor multiplies, if not the result:
        in descent, twice the gradient acts like twice the learning rate.
    """

    kind = "write the function"

    def __init__(
        self,
        reference: Function,
        question: str,
        cases: Sequence[Arguments],
        hints: Sequence[str] = (),
        why: str = "",
        mistakes: Sequence[Mistake] = (),
        edges: Sequence[tuple[Arguments, str]] = (),
        scaled: str | None = None,
        points: float = 3,
    ) -> None:
        self.parameters = list(inspect.signature(reference).parameters)
        if not cases or not all(isinstance(case, tuple | list) for case in cases):
            raise ValueError("cases must be a list of tuples. With one parameter, write [(x,)].")
        super().__init__(reference.__name__, question, reference, hints, why, points)
        self.cases, self.edges = cases, edges
        self.mistakes, self.scaled = dict(mistakes), scaled
        # In a teacher's notebook, a learner's cells may redefine the names that these functions use.
        self._as_declared = [(f, names_read(f)) for f in [reference, *self.mistakes]]
        self.signature = f"{self.name}({source.parameters(reference)})"

    def cell(self, solved: bool = False) -> str:
        body = source.body(self.reference) if solved else "    return ..."
        return f"def {self.signature}:\n{body}\n\n\n{self._call}.check({self.name})"

    def _folded_solution(self) -> str:
        return f"{self.why}\n\n```python\ndef {self.signature}:\n{source.body(self.reference)}\n```"

    def judge(self, answer: Any) -> Verdict:
        if not callable(answer):
            return Verdict(False, f"Pass the function by its name alone: `.check({self.name})`.")
        # The function is run many times. A learner's `print` is shown for the first run only.
        with redirect_stdout(io.StringIO()) as printed:
            first = run(answer, tuple(self.cases[0]), SECONDS)
        with redirect_stdout(io.StringIO()):
            nothing = (first.value is None or first.value is ...) and source.is_empty(answer)
            if nothing or isinstance(first.error, NotImplementedError):
                return NO_ATTEMPT
            stuck = isinstance(first.error, OutOfTime)
            verdict = Verdict(False, ENDLESS) if stuck else self._try(answer)
            if not verdict.passed:
                verdict = Verdict(False, self._fault_of_another_answer(answer) or verdict.message)
        _show(printed.getvalue())
        return verdict

    def passes_with(self, answer: Function, others: Iterable[Write]) -> bool:
        """Would the answer be right, if it called the solutions to these other exercises?"""
        right = {other.name: other.reference for other in others if other.name != self.name}
        return bool(right) and self._try(rebound(answer, right)).passed

    def _fault_of_another_answer(self, answer: Function) -> str:
        called = names_read(answer).keys() - {self.name}
        others = {x.name: x for x in DECLARED if isinstance(x, Write) and x.name in called}
        if not self.passes_with(answer, others.values()):
            return ""
        names = " or ".join(f"`{name}`" for name in others)
        return (
            f"This function is right in itself. The fault is in your {names}, so mend that first."
        )

    def _try(self, answer: Function) -> Verdict:
        right, *wrong = (rebound(function, seen) for function, seen in self._as_declared)
        diagnosis = Diagnosis(answer, right, dict(zip(wrong, self.mistakes.values())), self.scaled)
        rounds = [(self.cases, ""), *(([case], meaning) for case, meaning in self.edges)]
        for cases, meaning in rounds:
            for case in cases:
                wanted = self._wanted(right, case)
                result = run(answer, tuple(case), SECONDS)
                if isinstance(result.error, OutOfTime):
                    return Verdict(False, ENDLESS)
                diagnosis.trials.append(Trial(dict(zip(self.parameters, case)), result, wanted))
            if fault := diagnosis.fault(meaning):
                return Verdict(False, fault)
        count, remark = len(diagnosis.trials), self._remark(answer, diagnosis.trials)
        return Verdict(
            True,
            f"Right on {f'all {count} test inputs' if count > 1 else 'the test input'}.{remark}",
        )

    def _wanted(self, reference: Function, case: Arguments) -> Any:
        """The right numbers. A fault in the exercise must not be blamed on the learner."""
        result = run(reference, tuple(case))
        if result.numbers is None:
            message = f"The solution to {self.name!r} gives no numbers for one of its own cases."
            cause = result.error or "It must return one number or one array, not several of them."
            raise ValueError(f"{message} {cause}") from result.error
        return result.numbers

    def _remark(self, answer: Function, trials: list[Trial]) -> str:
        """A weakness that is worth knowing, though the answer is right."""
        if any(trial.result.warned for trial in trials):
            return " At large scores numpy warns of an overflow on the way, but the values survive."
        integers, floats = (
            tuple(x.round().astype(kind) if _can_be_rounded(x) else x for x in self.cases[0])
            for kind in (int, float)
        )
        got, wanted = run(answer, integers, SECONDS).numbers, run(answer, floats, SECONDS).numbers
        if got is None or wanted is None or not np.isfinite(wanted).all() or same(got, wanted):
            return ""
        if (got == got.round()).all():
            return " Beware: given integer arrays it truncates its result. `zeros_like` copies the type."
        return ""


def _can_be_rounded(value: Any) -> bool:
    return (
        isinstance(value, np.ndarray) and value.dtype.kind == "f" and bool(np.isfinite(value).all())
    )


def _show(printed: str) -> None:
    lines = printed.splitlines()
    for line in lines[:MOST_PRINTED]:
        print(line if len(line) < 200 else shorten(line, 200))
    if len(lines) > MOST_PRINTED:
        print("… and more, which is not shown")
