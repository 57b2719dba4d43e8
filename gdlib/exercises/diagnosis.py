"""Says what is wrong with a function's results. It is judged by what it does, not by its text."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from traceback import walk_tb
from typing import Any

import numpy as np

from gdlib.exercises import source
from gdlib.exercises.experiments import (
    Experiments,
    Given,
    Trial,
    is_whole,
    own_parameters,
    same,
    shape_fits,
)
from gdlib.exercises.running import Run, explain, run, shorten

Function = Callable[..., Any]
Factor = Callable[[Given], float]

SIGN = "The sign is the wrong way round."
TWICE = "It is too large by a factor of 2."
SUM = "It is too large by a factor of m, the number of samples: a sum where a mean belongs."
FACTORS: list[tuple[Factor, str]] = [
    (lambda given: -1, SIGN),
    (lambda given: 2, TWICE),
    (lambda given: 0.5, "It is too small by a factor of 2."),
    (lambda given: len(given["y"]), SUM),
    (
        lambda given: 1 / len(given["y"]),
        "It is too small by a factor of m: the mean is taken twice.",
    ),
    (
        lambda given: len(given["y"]) ** 2,
        "It is too large by a factor of m²: it multiplies by m, where a mean divides. "
        "Put brackets round a divisor such as `2 * m`.",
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
ONE_STEP = (
    "It takes just one step, whatever `steps` is. "
    "Is `return` inside the loop, or does each pass go back to the start?"
)
LONGEST = 320  # characters of a message with an example
MOST_SHOWN = 12  # numbers in one array of a message


class Diagnosis:
    """The trials of a learner's function so far, beside the right function and known wrong ones."""

    def __init__(
        self,
        answer: Function,
        right: Function,
        mistakes: Mapping[Function, str],
        scaled: str | None,
    ) -> None:
        self.answer, self.right, self.mistakes, self.scaled = answer, right, mistakes, scaled
        self.parameters = list(inspect.signature(right).parameters)
        self.trials: list[Trial] = []

    def fault(self, meaning: str = "") -> str:
        """What is wrong so far, or "" if nothing is. `meaning` is what failing the last trial shows."""
        failed = [trial for trial in self.trials if not same(trial.result.numbers, trial.wanted)]
        if not failed:
            return self._changed_input()
        # A test that leaves out an argument with a default cannot be compared with one that gives it.
        alike = [trial for trial in self.trials if len(trial.given) == len(failed[0].given)]
        tests = Experiments(self.answer, self.right, alike)
        return (
            tests.names_out_of_order()
            or tests.stray_data()
            or tests.stray_number()
            or self._known_mistake()
            or tests.swapped_roles()
            or self._no_numbers(meaning)
            or self._changed_input()
            or tests.skipped_samples()
            or self._wrong_shape(*failed[0])
            or self._example(meaning or self._clue() or tests.ignored_parameter(), *failed[0])
        ).strip()

    def _behaves_as(self, function: Function) -> bool:
        return all(same(got.numbers, _numbers(function, given)) for given, got, _ in self.trials)

    def _no_numbers(self, meaning: str) -> str:
        for given, result, wanted in self.trials:
            if result.error:
                if _is_a_refused_call(result.error):
                    return f"Your function must have these parameters: `{source.parameters(self.right)}`."
                return f"{meaning} {_explain_error(result.error, given, self.answer)}"
            if result.value is ...:
                return "Your function still returns `...`. Put your result in its place."
            if result.value is None:
                return "Your function gives back None. Is its `return` missing?"
            if isinstance(result.value, tuple) and any(
                same(Run(part).numbers, wanted) for part in result.value
            ):
                return (
                    "Your function returns several things. Return only the one that is asked for."
                )
            if callable(result.value):
                return "Your function returns a function. To call one, add brackets: `r.mean()`."
            if result.numbers is None:
                shown = shorten(repr(result.value).replace("`", "'"), 80)
                return f"Your function should return only numbers, not `{shown}`."
        return ""

    def _changed_input(self) -> str:
        for given, result, _ in self.trials:
            if result.changed is not None:
                return (
                    f"Your function changes its input `{[*given][result.changed]}` in place, so the "
                    "caller's array is altered too. `a -= b` and `a[i] = b` do that. Write "
                    "`a = a - b`, or work on `a.copy()`."
                )
        return ""

    def _known_mistake(self) -> str:
        if any(trial.result.numbers is None for trial in self.trials):
            return ""
        versions = self._wrong_versions()
        return next((reply for wrong, reply in versions if self._behaves_as(wrong)), "")

    def _wrong_versions(self) -> Iterator[tuple[Function, str]]:
        """Each known wrong version of the function, with the reply to it."""
        known = dict(self.mistakes)
        if "steps" in self.trials[0].given:
            known[partial(self._changed, self.right, lambda _: {"steps": 1})] = ONE_STEP
        yield from known.items()
        subject = f"The term with `{self.scaled}` is" if self.scaled else "It is"
        for function, reply in {self.right: "", **known}.items():
            prefix = f"{reply} Also: " if reply else ""
            for factor, more in FACTORS:
                yield self._times(function, factor), prefix + more.replace("It is", subject)

    def _changed(
        self, function: Function, change: Callable[[Given], Given], *arguments: Any
    ) -> Any:
        given = dict(zip(self.parameters, arguments))
        return function(*(given | change(given)).values())

    def _times(self, function: Function, factor: Factor) -> Function:
        """`function`, with its result (or its `scaled` argument) multiplied by the factor."""
        if name := self.scaled:
            return partial(
                self._changed, function, lambda given: {name: given[name] * factor(given)}
            )
        names = self.parameters
        return lambda *values: np.multiply(function(*values), factor(dict(zip(names, values))))

    def _wrong_shape(self, given: Given, result: Run, wanted: Any) -> str:
        got = result.numbers
        if shape_fits(got, wanted):
            return ""
        shapes = [f"shape {x.shape}" if x.ndim else "one number" for x in (got, wanted)]
        advice = ""
        if self.scaled and got.ndim and len(got) and same(got[-1], wanted):
            advice = "That is the whole path. Return only its end."
        elif got.size == 1 and np.isclose(got.item(), wanted.flat[0]):
            advice = (
                "It is only the first entry. Are the rest left out, or is `return` inside the loop?"
            )
        elif got.size == 1 and np.isclose(got.item(), wanted.flat[-1]):
            advice = "It is only the last entry. Keep each one as you find it."
        elif got.size == wanted.size and wanted.ndim == 1:
            advice = "Keep it flat: broadcasting would turn a column minus a vector into a table."
        elif got.size > wanted.size and wanted.ndim == 0:
            advice = "Is a sum or a mean missing?"
        return f"Your function returns {shapes[0]}, not {shapes[1]}.{_shapes(given)} {advice}"

    def _clue(self) -> str:
        """What the numbers themselves suggest, when no known mistake matches."""
        pairs = [(trial.result.numbers, trial.wanted) for trial in self.trials]
        if any(np.shape(got) != wanted.shape for got, wanted in pairs):
            return ""
        whole = all(np.asarray(trial.result.value).dtype.kind in "iu" for trial in self.trials)
        whole = whole and not all(is_whole(wanted) for _, wanted in pairs)
        if (whole and pairs[0][0].ndim) or all(same(got, np.trunc(x)) for got, x in pairs):
            return "The results are whole numbers. An integer array truncates what is put in it."
        if any(np.isnan(got).any() for got, _ in pairs):
            return "It returns nan: is there a root or logarithm of a negative number, or a 0/0?"
        if all(
            np.allclose(got, wanted, rtol=0.005) and not is_whole(wanted) for got, wanted in pairs
        ):
            return "It is close, but not exact. Is something rounded or clipped on the way?"
        if all(_first_entry_only(got, wanted) for got, wanted in pairs):
            return "Only the first entry is filled in. Is `return` inside the loop?"
        if self._divides_by_a_constant():
            return (
                "Your mean divides by a fixed number, whatever the number of samples. "
                "Take that from the parameters, as `len(y)`."
            )
        return ""

    def _divides_by_a_constant(self) -> bool:
        given, result, _ = self.trials[0]
        if len({np.shape(trial.given.get("y", 0))[:1] for trial in self.trials}) < 2:
            return False  # with one number of samples, any wrong total would fit
        total = self._times(self.right, lambda given: len(given["y"]))
        origin = [*given.values()][0] if self.scaled else 0
        with np.errstate(all="ignore"):
            share = np.median((result.numbers - origin) / (_numbers(total, given) - origin))
        return 0 < share < 1 and self._behaves_as(self._times(total, lambda _: share))

    def _example(self, clue: str, given: Given, result: Run, right: Any) -> str:
        """The clue, and as much of one failing test as fits in a few lines."""
        both, entry = (result.numbers, right), ""
        if right.size > MOST_SHOWN and np.shape(both[0]) == right.shape:  # too many to show
            agree = np.isclose(both[0], right, rtol=1e-6, atol=1e-9, equal_nan=True)
            at = tuple(map(int, np.unravel_index(agree.argmin(), right.shape)))
            both, entry = (both[0][at], right[at]), f" at `{list(at)}`"
        digits = 10 if _short(both[0]) == _short(both[1]) else 5
        got, wanted = (_short(numbers, digits) for numbers in both)
        shown = ", ".join(f"{k} = {_short(x)}" for k, x in given.items() if not callable(x))
        outcome = f"it gives `{got}`{entry}, but should give `{wanted}`."
        versions = [f"{clue} With `{shown}` {outcome}", f"{clue} On one test {outcome}", clue]
        fitting = (text for text in versions if 0 < len(text) <= LONGEST)
        return next(fitting, clue or "The values are wrong, though their shape is right.")


def _numbers(function: Function, given: Given) -> Any:
    return run(function, tuple(given.values())).numbers


def _explain_error(error: BaseException, given: Given, answer: Function) -> str:
    if type(error) is NameError:
        return f"{explain(error)}\nThe function is given only `{', '.join(own_parameters(answer, [*given]))}`."
    about_shapes = isinstance(error, ValueError | IndexError) and "math" not in str(error)
    return explain(error) + (_shapes(given) if about_shapes else "")


def _is_a_refused_call(error: BaseException) -> bool:
    """Did the call to the learner's function fail, rather than something inside it?"""
    entered = any(
        frame.f_globals is not run.__globals__ for frame, _ in walk_tb(error.__traceback__)
    )
    return isinstance(error, TypeError) and "positional argument" in str(error) and not entered


def _first_entry_only(got: Any, wanted: Any) -> bool:
    return got.ndim > 0 and len(got) > 1 and same(got[0], wanted[0]) and not got[1:].any()


def _short(value: Any, digits: int = 5) -> str:
    numbers = Run(value).numbers
    if numbers is None:
        return shorten(repr(value), 40)
    if numbers.size > MOST_SHOWN:
        return f"an array of shape {numbers.shape}"
    if numbers.ndim:
        return f"[{', '.join(_short(part, digits) for part in numbers)}]"
    return f"{numbers + 0:.{digits}g}"  # adding 0 turns -0 into 0


def _shapes(given: Given) -> str:
    lists = {name: x for name, x in given.items() if isinstance(x, list)}
    items = {f"{name}[{k}]": x for name in lists for k, x in enumerate(lists[name][:3])}
    arrays = {name: x for name, x in (given | items).items() if isinstance(x, np.ndarray)}
    shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
    return f" (The input shapes were: {shapes}.)" if shapes else ""
