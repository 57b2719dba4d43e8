"""What a solver asks of a loss."""

from collections.abc import Callable
from typing import Any, Protocol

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


def gradient_of(loss: Any, theta: Array, rows: Array | None = None) -> Array:
    """The gradient, on all rows or on these, as a new array of the same shape as θ."""
    given = loss.gradient(theta) if rows is None else loss.gradient(theta, rows)
    gradient = np.array(given, dtype=float)
    if gradient.shape != theta.shape:
        raise ValueError(f"The gradient has shape {gradient.shape}, not {theta.shape}.")
    return gradient


def values_at(loss: Objective, points: Array) -> Array:
    """The loss at each row of `points`, with nan where it is not defined."""
    if hasattr(loss, "along"):  # a loss held in shards visits each of them only once
        return loss.along(points)
    return _at_each(loss, points, np.empty(len(points)))


def gradients_at(loss: Objective, points: Array) -> Array:
    """The gradient at each row of `points`, with nan where it is not defined."""
    if hasattr(loss, "gradients_along"):
        return loss.gradients_along(points)
    return _at_each(loss.gradient, points, np.empty(points.shape))


def _at_each(function: Callable[[Array], Any], points: Array, results: Array) -> Array:
    with np.errstate(all="ignore"):
        for k, theta in enumerate(points):
            try:
                results[k] = function(theta)
            except (ArithmeticError, ValueError):  # math.log raises where np.log gives nan
                results[k] = np.nan
    return results
