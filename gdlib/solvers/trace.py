"""The record of a run, and the verdict on it."""

from __future__ import annotations

import inspect
import warnings
from dataclasses import InitVar, dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gdlib.inputs import Array
from gdlib.solvers.convergence import at_minimum
from gdlib.solvers.objective import Objective, gradients_along, losses_along, value_of

BLOW_UP = 1e6
BAD_START = "Try another start, or look for huge values in the data or a mistake in the formula"


class DivergenceWarning(UserWarning):
    """A run blew up, or ended far worse than it began."""


def blown_up(value: float, first: float) -> bool:
    """Is a loss non-finite, or a million times the first? A first loss near 0 counts as 0.001."""
    return not abs(value) < np.inf or value > BLOW_UP * max(abs(first), 1e-3)


@dataclass(repr=False, eq=False)
class Trace:
    """Where a solver went. Row t of `path` is θ after t steps, so row 0 is the start.

    `samples_seen` counts the rows read so far. `diverged` means that the loss or a derivative
    became non-finite, or the loss a million times the first; the run then stops, keeps its finite
    part, and warns.
    """

    loss: Objective
    path: Array
    samples_seen: NDArray[np.int64]
    diverged: bool = False
    settled: bool = False  # Newton's method saw a minimum, which saves testing for one again
    advice: str = ""  # what to try if the run went wrong
    cause: str = ""  # why the run diverged
    known_ends: InitVar[tuple[float, ...]] = ()  # `ends`, if the solver has them already
    ends: tuple[float, float] = field(init=False)  # the first and the last loss

    def __post_init__(self, known_ends: tuple[float, ...]) -> None:
        self.advice = self.advice or _usual_advice(self.loss)
        with np.errstate(all="ignore"):
            first, last = known_ends or [value_of(self.loss, self.path[k]) for k in (0, -1)]
            self.diverged = self.diverged or blown_up(last, first)
            dropped = None
            while len(self.path) > 1 and not np.isfinite([last, *self.path[-1]]).all():
                dropped = last if np.isfinite(self.path[-1]).all() else np.inf
                self.path, self.diverged = self.path[:-1], True
                last = value_of(self.loss, self.path[-1])
        self.samples_seen = self.samples_seen[: len(self.path)]
        self.ends = first, last
        if self.diverged:
            self.cause, self.advice = self._diagnosis(dropped)
        if self.diverged or (last - first > 10 * abs(first) + 1e-12 and not self.converged):
            warnings.warn(f"The run {self.outcome}.", DivergenceWarning, stacklevel=_caller_level())

    def _diagnosis(self, dropped: float | None) -> tuple[str, str]:
        """Why the run diverged, and what to try. `dropped` is the loss at the first θ discarded."""
        first, last = self.ends
        if not np.isfinite(first):
            return f"the loss {_failed(first)} at the start", BAD_START
        if blown_up(last, first):
            return self._change(), self.advice
        gradient = gradients_along(self.loss, self.theta[None])
        cause = self.cause
        if not np.isfinite(gradient).all():
            cause = f"the gradient {_failed(np.abs(gradient).max())}"
        if cause and self.steps == 0:
            return f"{cause} at the start", BAD_START
        if cause:
            return f"{cause} where the loss is {last:.4g}", self.advice
        what = "the gradient overflowed" if dropped is None else f"it {_failed(dropped)}"
        return f"the loss was {last:.4g}, and in the next step {what}", self.advice

    @property
    def theta(self) -> Array:
        """The last parameters."""
        return self.path[-1]

    @property
    def steps(self) -> int:
        """How many steps were kept."""
        return len(self.path) - 1

    @cached_property
    def losses(self) -> Array:
        """The loss on all the data at each point of the path, computed on first use."""
        return losses_along(self.loss, self.path)

    @cached_property
    def converged(self) -> bool:
        """Is there evidence that θ is at a minimum, to about five digits?

        A small gradient is not enough: the bottom of the local parabola must be close, which it
        is not on a plateau, at a saddle or in a long flat valley. The loss needs no Hessian.
        Even a minimum may give False where there is no parabola, as with absolute error or θ⁴, or
        where rounding hides it, as with a column whose mean is 100,000 times its spread.
        """
        return not self.diverged and (self.settled or at_minimum(self.loss, self.path, *self.ends))

    @property
    def outcome(self) -> str:
        """How the run ended, in words."""
        first, last = self.ends
        steps = f"{self.steps} step{'' if self.steps == 1 else 's'}"
        if self.diverged:
            return f"diverged and was stopped after {steps}: {self.cause}. {self.advice}"
        if self.converged:
            return f"converged within {steps}: {self._change()}"
        if last > first and f"{last:.4g}" != f"{first:.4g}":
            return f"ended worse than it began after {steps}: {self._change()}. {self.advice}"
        return f"has not converged after {steps}: {self._change()}"

    def _change(self) -> str:
        first, last = (f"{value:.4g}" for value in self.ends)
        if first == last:
            return f"the loss stayed at about {first}"
        return f"the loss went from {first} to {last}"

    def __repr__(self) -> str:
        return f"<Trace: {self.outcome}>"


def _usual_advice(loss: Objective) -> str:
    if getattr(loss, "m", None):
        return "Try a smaller learning rate, or standardise the features"
    return "Try a smaller learning rate"


def _failed(value: float) -> str:
    """What happened to a number that is not finite."""
    return "was not a number (nan)" if np.isnan(value) else "overflowed to infinity"


def _caller_level() -> int:
    """The `stacklevel` at which a warning points at the first line outside gdlib."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").split(".")[0] == "gdlib":
        frame, level = frame.f_back, level + 1
    return level
