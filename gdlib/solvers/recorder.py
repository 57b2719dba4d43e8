"""The path of a descent while it runs, and the check that stops one that diverges."""

import numpy as np

from gdlib.inputs import Array
from gdlib.solvers.objective import Objective, value_of
from gdlib.solvers.trace import Trace, blown_up

GROWTH = 10  # how many times longer the gradient must grow before the loss is looked at
ABOVE_ZERO = 1e-300  # so that a gradient that stays at zero does not count as growing


class Recorder:
    """Keeps each θ of a run. `advice` replaces the usual advice if the run diverges."""

    def __init__(self, loss: Objective, start: Array, advice: str = "") -> None:
        self.loss, self.advice = loss, advice
        self.path, self.samples_seen = [start], [0]
        self.diverged = False
        self.threshold = np.inf  # of the gradient's squared length

    def has_diverged(self, gradient: Array) -> bool:
        """Has the run blown up, given the gradient at its latest θ?

        The loss costs a pass over all the data, which would undo the point of mini-batches.
        So it is computed only when the gradient, which is free, has grown.
        """
        squared_length = gradient.dot(gradient)
        has_grown = not squared_length < self.threshold  # true of nan too
        if has_grown:
            self.diverged = not np.isfinite(gradient).all() or self._loss_has_blown_up()
        if has_grown or len(self.path) == 1:
            self.threshold = GROWTH**2 * squared_length + ABOVE_ZERO
        return self.diverged

    def _loss_has_blown_up(self) -> bool:
        return blown_up(value_of(self.loss, self.path[-1]), value_of(self.loss, self.path[0]))

    def record(self, theta: Array, batch_size: int) -> None:
        """Add a step, which read this many samples."""
        self.path.append(theta)
        self.samples_seen.append(self.samples_seen[-1] + batch_size)

    def trace(self) -> Trace:
        path, seen = np.array(self.path), np.array(self.samples_seen)
        return Trace(self.loss, path, seen, self.diverged, advice=self.advice)
