"""Finds the cause of a wrong result by experiment: change one thing, and run the function again.

Each experiment returns a message, or "" if its cause is not the one.
"""

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from itertools import permutations, product
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from gdlib.exercises.outside import names_read, rebound
from gdlib.exercises.running import OutOfTime, Run, run
from gdlib.samples import Samples
from gdlib.text import listed

Given = dict[str, Any]  # one test's arguments, by name
SECONDS = 0.1  # for each experiment
MOST_TO_REORDER, MOST_TO_REBIND = 6, 3


class Trial(NamedTuple):
    """One test: its arguments, what the learner's function did, and the right numbers."""

    given: Given
    result: Run
    wanted: Any


def is_whole(values: Any) -> bool:
    return bool((np.abs(values) < 1e12).all() and (values == np.round(values)).all())


def shape_fits(got: Any, wanted: Any) -> bool:
    return got.shape == wanted.shape or (got.size == 1 and wanted.ndim == 0)


def same(got: Any, wanted: Any) -> bool:
    if got is None or wanted is None or not shape_fits(got, wanted):
        return False
    if is_whole(wanted) and (np.abs(got - wanted) >= 0.5).any():
        return False
    return np.allclose(got, wanted, rtol=1e-6, atol=1e-9, equal_nan=True)


def own_parameters(answer: Any, usual: list[str]) -> list[str]:
    """What the learner has called the parameters."""
    theirs = list(inspect.signature(answer).parameters) if inspect.isfunction(answer) else []
    return theirs if len(theirs) == len(usual) else usual


class Experiments:
    """A learner's function, the right one, and the trials so far."""

    def __init__(self, answer: Any, right: Callable[..., Any], trials: Sequence[Trial]) -> None:
        self.answer, self.right = answer, right
        self.tests = [trial.given for trial in trials]
        self.wanted = [trial.wanted for trial in trials]
        self.parameters = list(self.tests[0])
        self.theirs = own_parameters(answer, self.parameters)
        self.read = names_read(answer)
        self._timeouts = 0

    def _run(self, function: Any, given: Given) -> Run:
        """A changed input can make a loop endless. After a few of those, stop experimenting."""
        if self._timeouts >= 10:
            return Run()
        result = run(function, tuple(given.values()), SECONDS)
        self._timeouts += isinstance(result.error, OutOfTime)
        return result

    def _mends(self, attempt: Callable[[Given], Run]) -> bool:
        pairs = zip(self.tests, self.wanted)
        return all(same(attempt(given).numbers, wanted) for given, wanted in pairs)

    def names_out_of_order(self) -> str:
        """The right parameters, listed in another order."""
        theirs = self.theirs
        if theirs == self.parameters or sorted(theirs) != sorted(self.parameters):
            return ""
        return (
            f"Your parameters are in the order `{', '.join(theirs)}`, so they are given each other's "
            f"values. The order must be `{', '.join(self.parameters)}`."
        )

    def swapped_roles(self) -> str:
        """Would it be right with its arguments in another order?"""
        if len(self.parameters) > MOST_TO_REORDER:
            return ""
        for order in list(permutations(self.parameters))[1:]:
            if self._mends(partial(self._reordered, order)):
                moved = [usual for name, usual in zip(order, self.parameters) if name != usual]
                cure = f"It would be right if {_listed(moved)} changed places"
                if list(self.theirs) == list(self.parameters):
                    return f"{cure} inside the function. Its `def` line is right."
                return f"{cure}. The parameters come in the order `{', '.join(self.parameters)}`."
        return ""

    def _reordered(self, order: Sequence[str], given: Given) -> Run:
        return self._run(self.answer, {name: given[name] for name in order})

    def stray_data(self) -> str:
        """Does the result depend on an array, or a loss, that belongs to the notebook?"""
        data = [name for name, x in self.read.items() if isinstance(x, np.ndarray | list | Samples)]
        allowed = names_read(self.right)
        used = [name for name in data if name not in allowed and self._depends_on(name)]
        advice = f"Use only its own parameters: `{', '.join(self.theirs)}`."
        return f"{_stray(used)} {advice}" if used else ""

    def _depends_on(self, name: str) -> bool:
        given = self.tests[-1]
        before, after = (
            self._run(f, given) for f in (self.answer, rebound(self.answer, {name: None}))
        )
        return str(before.error) != str(after.error) or not (
            before.error or same(before.numbers, after.numbers)
        )

    def stray_number(self) -> str:
        """Would it be right if a number from the notebook were taken from its parameters instead?"""
        numbers = [name for name, x in self.read.items() if isinstance(x, Real)][:MOST_TO_REBIND]
        sources = [None, *_numbers_in(self._renamed(self.tests[0]))]
        choices = sorted(product(sources, repeat=len(numbers)), key=lambda x: -x.count(None))
        for choice in choices[1:]:
            changes = {name: source for name, source in zip(numbers, choice) if source}
            if self._mends(partial(self._with_numbers, changes)):
                return f"{_stray(list(changes))} Use {_listed(list(changes.values()))} instead."
        return ""

    def _renamed(self, given: Given) -> Given:
        return dict(zip(self.theirs, given.values()))

    def _with_numbers(self, changes: dict[str, str], given: Given) -> Run:
        values = {
            name: _numbers_in(self._renamed(given)).get(source) for name, source in changes.items()
        }
        return self._run(rebound(self.answer, values), given)

    def skipped_samples(self) -> str:
        """Which rows of the data make a difference to the result?"""
        given = max(self.tests, key=lambda given: len(_samples(given)[1]))
        names, rows = _samples(given)
        if not 3 <= len(rows) <= 20:
            return ""
        # Without targets, a row need not be a sample, and a total may use all of another array.
        groups = [names] if "y" in given else [names, *([name] for name in names)]
        for group in groups:
            if self._rows_that_count(self.right, given, group) != rows:
                continue
            counted = self._rows_that_count(self.answer, given, group)
            row = "sample" if "y" in given else f"entry of {_listed(group)}"
            if counted == rows[:1]:
                return f"Only the first {row} counts. Is `return` inside the loop?"
            if counted == rows[-1:]:
                return f"Only the last {row} counts. In a loop, is `=` written where `+=` belongs?"
            if counted == rows[1:]:
                return f"The first {row} is left out: changing it makes no difference."
            if counted == rows[:-1]:
                return f"The last {row} is left out: changing it makes no difference."
        return ""

    def _rows_that_count(self, function: Any, given: Given, names: list[str]) -> list[int]:
        before = self._run(function, given).numbers
        if before is None or not np.isfinite(before).all():
            return []
        counted = []
        for row in range(len(given[names[0]])):
            for change in (0.37, 1e3, -1e3):  # a large change shows through a `max` or a threshold
                moved = {name: given[name].copy() for name in names}
                for k, array in enumerate(moved.values(), start=1):
                    array[row] += k * change
                if not np.array_equal(self._run(function, given | moved).numbers, before):
                    counted.append(row)
                    break
        return counted

    def ignored_parameter(self) -> str:
        """Is there a parameter that makes no difference, though it should?"""
        if all(map(is_whole, self.wanted)):  # a count or a verdict often stays put
            return ""
        for name, theirs in zip(self.parameters, self.theirs):
            if self._ignores(self.answer, name) and not self._ignores(self.right, name):
                used = [
                    k for k, x in self.read.items() if isinstance(x, Real) and self._depends_on(k)
                ]
                ignored = f"Changing `{theirs}` makes no difference to the result, but it should."
                return f"{_stray(used)} {ignored}" if used else ignored
        return ""

    def _ignores(self, function: Any, name: str) -> bool:
        for given in self.tests:
            value = given[name]
            # Several changes, since a count survives a reversal, and a ranking survives a stretch.
            if isinstance(value, np.ndarray) and value.dtype.kind == "i":  # perhaps row numbers
                others = [np.flip(value), 0 * value]
            elif isinstance(value, int | float) or getattr(value, "dtype", None) == np.float64:
                others = [2 * value + 1, np.cos(7 * value)]
            else:
                return False
            before, *after = (
                self._run(function, given | {name: x}).numbers for x in [value, *others]
            )
            if before is None or not all(np.array_equal(before, each) for each in after):
                return False
        return True


def _numbers_in(given: Given) -> dict[str, Any]:
    """The numbers that a function can get from its parameters, by the code that gets each."""
    numbers = {name: x for name, x in given.items() if isinstance(x, Real)}
    arrays = [name for name, x in given.items() if isinstance(x, np.ndarray) and x.ndim]
    lengths = {f"len({name})": len(given[name]) for name in sorted(arrays, key=lambda x: x != "y")}
    return numbers | lengths


def _samples(given: Given) -> tuple[list[str], list[int]]:
    """The arrays that have a row for each sample, and the numbers of those rows."""
    arrays = {k: x for k, x in given.items() if isinstance(x, np.ndarray) and x.ndim}
    arrays = {name: x for name, x in arrays.items() if x.dtype.kind == "f"}
    if not arrays:
        return [], []
    m = len(arrays.get("y", [*arrays.values()][-1]))
    return [name for name, x in arrays.items() if len(x) == m], list(range(m))


def _stray(names: list[str]) -> str:
    kind = "a global variable" if len(names) == 1 else "global variables"
    return f"Your function uses {_listed(names[:4])}, {kind} from elsewhere in the notebook."


def _listed(names: list[str]) -> str:
    return listed(names, show="`{}`".format)
