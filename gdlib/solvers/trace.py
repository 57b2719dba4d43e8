"""The record of a run, and the verdict on it."""

import warnings
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gdlib.inputs import Array
from gdlib.solvers.objective import Objective

BLOW_UP = 1e6
CLOSE = 1e-5


class DivergenceWarning(UserWarning):
    """A run blew up, or ended far worse than it began."""


def blown_up(value: float, first: float) -> bool:
    """Is a loss non-finite, or a million times the first? A first loss near 0 counts as 0.001."""
    return not abs(value) < np.inf or value > BLOW_UP * max(abs(first), 1e-3)


@dataclass(repr=False, eq=False)
class Trace:
    """Where a solver went. Row t of `path` is θ after t steps, so row 0 is the start.

    `samples_seen` counts the rows read so far. `diverged` means that the loss became non-finite
    or a million times the first; the run then stops, keeps its finite part, and warns.
    """

    loss: Objective
    path: Array
    samples_seen: NDArray[np.int64]
    diverged: bool = False
    settled: bool = False  # the solver has itself seen that θ is at the bottom
    advice: str = "Try a smaller learning rate, or standardise the features"
    ends: tuple[float, float] = field(init=False)

    def __post_init__(self) -> None:
        with np.errstate(all="ignore"):
            first, last = float(self.loss(self.path[0])), float(self.loss(self.path[-1]))
            self.diverged = self.diverged or blown_up(last, first)
            while len(self.path) > 1 and not np.isfinite([last, *self.path[-1]]).all():
                self.path, self.diverged = self.path[:-1], True
                last = float(self.loss(self.path[-1]))
        self.samples_seen = self.samples_seen[: len(self.path)]
        self.ends = first, last
        if self.diverged or last - first > 10 * abs(first) + 1e-12:
            warnings.warn(f"The run {self.outcome}.", DivergenceWarning, stacklevel=4)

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
        if hasattr(self.loss, "along"):  # a loss held in shards visits each of them only once
            return self.loss.along(self.path)
        return np.array([float(self.loss(theta)) for theta in self.path])

    @cached_property
    def converged(self) -> bool:
        """Is θ at the bottom, to about five digits?

        A small gradient is poor evidence in a long flat valley, so where there is a Hessian
        it is the distance to the bottom of the local parabola that must be small.
        """
        if self.diverged or self.settled:
            return not self.diverged
        gradient = self.loss.gradient(self.theta)
        if not hasattr(self.loss, "hessian"):
            at_start = np.linalg.norm(self.loss.gradient(self.path[0]))
            return bool(np.linalg.norm(gradient) <= max(CLOSE * at_start / 10, 1e-12))
        bowl, scale = unit_diagonal(self.loss.hessian(self.theta))
        remaining, _, rank, _ = np.linalg.lstsq(bowl, gradient / scale, rcond=1e-14)
        ends = np.abs(self.path[[0, -1]])
        reach = (ends * scale).max()
        # Saturated sigmoids are flat, but they are no bottom: curvature must not have been lost.
        at_first = np.linalg.matrix_rank(unit_diagonal(self.loss.hessian(self.path[0]))[0], 1e-12)
        unexplained = np.abs(gradient / scale - bowl @ remaining).max()
        return bool(
            rank >= max(at_first, 1)
            and np.linalg.eigvalsh(bowl)[0] > -CLOSE  # not a summit or a saddle
            and unexplained <= 1e-12 * (reach + np.sqrt(abs(self.ends[1])))
            and np.abs(remaining).max() <= max(CLOSE * reach, 1e-14)
            and np.abs(remaining / scale).max() <= max(100 * CLOSE * ends.max(), 1e-14)
        )

    @property
    def outcome(self) -> str:
        """How the run ended, in words."""
        first, last = self.ends
        steps = f"{self.steps} step{'' if self.steps == 1 else 's'}"
        change = f"the loss went from {first:.4g} to {last:.4g}"
        if self.diverged:
            return f"diverged and was stopped after {steps}: {change}. {self.advice}"
        if self.converged:
            return f"converged within {steps}: {change}"
        if last > first:
            return f"ended worse than it began after {steps}: {change}. {self.advice}"
        return f"has not converged after {steps}: {change}"

    def __repr__(self) -> str:
        return f"<Trace: {self.outcome}>"


def unit_diagonal(hessian: Array) -> tuple[Array, Array]:
    """A Hessian with the parameters' units taken out, and those units."""
    scale = np.sqrt(np.abs(np.diag(np.atleast_2d(hessian))))
    scale[scale < 1e-150] = 1
    return hessian / scale / scale[:, None], scale
