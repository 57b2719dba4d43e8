"""Exercises of the kind "write the function", judged only by what the function does."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from gdlib.exercises.base import Exercise, Mistake, Verdict
from gdlib.exercises.running import Run, explain, is_empty, run

Arguments = tuple[Any, ...]
Function = Callable[..., Any]
Factor = Callable[[dict[str, Any]], float]

SIGN = "The sign is the wrong way round. Look at the order of a subtraction, or for a lost minus."
TWICE = "It is too large by a factor of 2. Is a half missing, or a 2 left in that should cancel?"
SUM = "It is too large by a factor of m, the number of samples: a sum where a mean belongs."
FACTORS: list[tuple[Factor, str]] = [
    (lambda given: -1, SIGN),
    (lambda given: 2, TWICE),
    (lambda given: 0.5, "It is too small by a factor of 2. Is there one half too many?"),
    (lambda given: len(given["y"]), SUM),
    (
        lambda given: 1 / len(given["y"]),
        "It is too small by a factor of m: the mean is taken twice.",
    ),
    (
        lambda given: len(given["y"]) / len(given["theta"]),
        "The mean divides by the number of parameters. It should divide by the number of samples.",
    ),
    (
        lambda given: len(given["y"]) / (len(given["y"]) - 1),
        "The mean divides by one less than the number of samples.",
    ),
]
# Two mistakes at once, such as a sum that also lacks the half.
PAIRS = [*product(FACTORS[:1], FACTORS[1:5]), *product(FACTORS[1:3], FACTORS[3:5])]
FACTORS += [
    (lambda given, f=f, g=g: f(given) * g(given), f"{first} Also: {second}")
    for (f, first), (g, second) in PAIRS
]
SKIPPED = [
    (slice(1, None), "The first sample is left out. Python counts from 0."),
    (slice(-1), "The last sample is left out. `range(m)` already stops before m."),
    (slice(-1, None), "Only the last sample counts. Is there an `=` in a loop where `+=` belongs?"),
    (slice(1), "Only the first sample counts. Is `return` inside the loop?"),
]


class Write(Exercise):
    """A function, compared with `reference` on each tuple of arguments in `cases`.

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
        hints: Sequence[str],
        why: str,
        mistakes: Sequence[Mistake],
        edges: Sequence[tuple[Arguments, str]] = (),
        scaled: str | None = None,
    ) -> None:
        super().__init__(reference.__name__, question, reference, hints, why)
        self.cases, self.edges = cases, edges
        self.mistakes, self.scaled = dict(mistakes), scaled
        self.parameters = list(inspect.signature(reference).parameters)
        self._subject = f"The term with `{scaled}` is" if scaled else "It is"
        self.signature = f"{self.name}({', '.join(self.parameters)})"

    def cell(self, solved: bool = False) -> str:
        body = re.split(r"\)(?: -> .*)?:\n", inspect.getsource(self.reference), maxsplit=1)[1]
        body = body if solved else "    return ...\n"
        return f"def {self.signature}:\n{body}\n\n{self._call}.check({self.name})"

    def judge(self, answer: Any) -> Verdict | None:
        if not callable(answer):
            return Verdict(False, f"Pass the function itself, uncalled: `.check({self.name})`.")
        trials = [(arguments, run(answer, arguments)) for arguments in self.cases]
        first = trials[0][1]
        nothing = first.value is None and is_empty(answer)
        if nothing or first.value is ... or isinstance(first.error, NotImplementedError):
            return None
        if fault := self._diagnose(trials):
            return Verdict(False, fault)
        for arguments, meaning in self.edges:
            trials.append((arguments, run(answer, arguments)))
            if fault := self._diagnose(trials, meaning):
                return Verdict(False, fault)
        remarks = self._remarks(answer, trials)
        return Verdict(True, f"Right on all {len(trials)} test inputs.{remarks}")

    def _diagnose(self, trials: list[tuple[Arguments, Run]], meaning: str = "") -> str:
        """What is wrong with the results so far, or "" if nothing is."""
        for arguments, result in trials:
            if result.error:
                return f"{meaning} {self._explain_error(result.error, arguments)}".strip()
            if result.value is None:
                return "Your function gives back None. Is its `return` missing?"
            if result.changed is not None:
                return (
                    f"Your function changes its input `{self.parameters[result.changed]}` in place, "
                    "so the caller's array is altered too. `a -= b` and `a[i] = b` do that; "
                    "`a = a - b` makes a new array."
                )
            if result.numbers is None:
                return f"Your function should return only numbers, not `{result.value!r:.80}`."
        wrong = [trial for trial in trials if not self._behaves_as(self.reference, [trial])]
        if not wrong:
            return ""
        for wrong_version, message in self._wrong_versions():
            if self._behaves_as(wrong_version, trials):
                return message
        return self._describe_difference(*wrong[0], meaning, trials)

    def _behaves_as(self, function: Function, trials: list[tuple[Arguments, Run]]) -> bool:
        return all(_same(got.numbers, run(function, case).numbers) for case, got in trials)

    def _wrong_versions(self) -> Iterator[tuple[Function, str]]:
        """Each known wrong version of the function, with the reply to it."""
        yield from self.mistakes.items()
        if "y" in self.parameters:
            for rows, message in SKIPPED:
                yield partial(self._on_rows, rows), message
        for function, message in {self.reference: "", **self.mistakes}.items():
            prefix = f"{message} Also: " if message else ""
            for factor, reply in FACTORS:
                yield self._times(function, factor), prefix + reply.replace("It is", self._subject)

    def _on_rows(self, rows: slice, *arguments: Any) -> Any:
        """The reference, adding over only some samples but still dividing by all of them."""
        given = dict(zip(self.parameters, arguments))
        some = {name: given[name][rows] for name in ("X1", "x", "y") if name in given}
        share = len(some["y"]) / len(given["y"])
        return self._times(self.reference, lambda _: share)(*(given | some).values())

    def _times(self, function: Function, factor: Factor) -> Function:
        """`function`, with its result (or its `scaled` argument) multiplied by the factor."""

        def scaled(*arguments: Any) -> Any:
            given = dict(zip(self.parameters, arguments))
            if self.scaled is None:
                return np.multiply(function(*arguments), factor(given))
            return function(*(given | {self.scaled: given[self.scaled] * factor(given)}).values())

        return scaled

    def _describe_difference(
        self, arguments: Arguments, result: Run, meaning: str, trials: list[tuple[Arguments, Run]]
    ) -> str:
        """Say how the result differs from the right one, when no known mistake matches."""
        got, wanted = result.numbers, run(self.reference, arguments).numbers
        given = dict(zip(self.parameters, arguments))
        if got.shape != wanted.shape and not (got.size == 1 and wanted.ndim == 0):
            shapes = [f"shape {x.shape}" if x.ndim else "one number" for x in (got, wanted)]
            if self.scaled and got.ndim == 2 and _same(got[-1], wanted):
                advice = "That is the whole path. Return only its end."
            elif got.size == wanted.size:
                advice = (
                    "Keep it flat: broadcasting would turn a column minus a vector into a table."
                )
            elif got.size > wanted.size:
                advice = (
                    "Either a sum is missing (`*` or an outer product where `@` belongs), or "
                    "broadcasting has made a table from an (m, 1) column and a flat (m,)."
                )
            else:
                advice = "Has a sum or mean run over too much, or has an entry been left out?"
            return f"Your function returns {shapes[0]}, not {shapes[1]}.{_shapes(given)} {advice}"
        if not meaning and all(_whole(trial[1].numbers) for trial in trials) and not _whole(wanted):
            if np.asarray(result.value).dtype.kind in "iu" or _same(got, np.trunc(wanted)):
                meaning = (
                    "The results are whole numbers. An integer array truncates what is put in it."
                )
        elif not meaning and np.isnan(got).any():
            meaning = "It returns nan: is there a logarithm of a negative number, or a 0/0?"
        elif not meaning and np.allclose(got, wanted, rtol=0.005):
            meaning = "It is close, but not exact. Is something rounded or clipped on the way?"
        elif not meaning and self._divides_by_a_constant(trials):
            meaning = (
                "It is off by a factor that depends on the number of samples. Does your mean use an "
                "`m` from elsewhere in the notebook? Take it from the arguments, as `len(y)`."
            )
        shown = ", ".join(f"{k} = {_short(x)}" for k, x in given.items() if not callable(x))
        example = f"With `{shown}` it gives `{_short(got)}`, but should give `{_short(wanted)}`."
        return f"{meaning} {example}".strip()

    def _divides_by_a_constant(self, trials: list[tuple[Arguments, Run]]) -> bool:
        if "y" not in self.parameters:
            return False
        total = self._times(self.reference, lambda given: len(given["y"]))
        arguments, result = trials[0]
        origin = arguments[0] if self.scaled else 0
        with np.errstate(all="ignore"):
            share = np.median((result.numbers - origin) / (run(total, arguments).numbers - origin))
        return share > 0 and self._behaves_as(self._times(total, lambda _: share), trials)

    def _explain_error(self, error: BaseException, arguments: Arguments) -> str:
        if isinstance(error, TypeError) and "positional argument" in str(error):
            frames = error.__traceback__
            if frames and frames.tb_next is None:  # the call itself failed
                return f"Your function should take the arguments `{self.signature}`."
        return explain(error) + _shapes(dict(zip(self.parameters, arguments)))

    def _remarks(self, answer: Function, trials: list[tuple[Arguments, Run]]) -> str:
        """Weaknesses that are worth knowing, though the answer is right."""
        if any(result.warned for _, result in trials):
            return " At large scores numpy warns of an overflow on the way, but the values survive."
        whole = tuple(x.round().astype(int) if np.ndim(x) else x for x in self.cases[0])
        got, wanted = run(answer, whole).numbers, run(self.reference, whole).numbers
        if got is not None and np.isfinite(wanted).all() and _whole(got) and not _same(got, wanted):
            return " Beware: given integer arrays it truncates its result. `zeros_like` copies the type."
        return ""


def _same(got: Any, wanted: Any) -> bool:
    if got is None or wanted is None:
        return False
    fits = got.shape == wanted.shape or (got.size == 1 and wanted.ndim == 0)
    return fits and np.allclose(got, wanted, rtol=1e-6, atol=1e-9, equal_nan=True)


def _whole(values: Any) -> bool:
    return bool((values == np.round(values)).all())


def _short(value: Any) -> str:
    if np.ndim(value):
        return f"[{', '.join(map(_short, value))}]"
    return f"{value:.7g}"


def _shapes(given: dict[str, Any]) -> str:
    shapes = [f"{name} {np.shape(value)}" for name, value in given.items() if np.ndim(value)]
    return f" (The input shapes were: {', '.join(shapes)}.)" if shapes else ""
