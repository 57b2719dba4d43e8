"""What a solver asks of a loss."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.inputs import Array


class Objective(Protocol):
    """Anything with a value and a gradient.

    It may also have ``size`` (the number of parameters, for the default start), ``m`` and
    ``gradient(theta, rows)`` (for batches), and ``hessian(theta)``.
    """

    def __call__(self, theta: Array, /) -> float: ...

    def gradient(self, theta: Array, /) -> Array: ...


def starting_point(loss: Objective, start: ArrayLike | None) -> Array:
    """A private copy of `start`, or zeros."""
    if not callable(loss) or not hasattr(loss, "gradient"):
        raise ValueError(
            "The loss must offer loss(theta) and loss.gradient(theta), "
            f"as gd.SquaredError(X, y) does; this is a {type(loss).__name__}."
        )
    size = getattr(loss, "size", None)
    if start is not None:
        return inputs.parameters(inputs.numbers(start, "start"), size, "start").copy()
    if size is None:
        raise ValueError("This loss does not say how many parameters it has: pass start=[...].")
    return np.zeros(size)
