"""What a solver asks of a loss: its value, gradient and Hessian, at one θ or along a path.

A user's own loss is simply called. The course's losses give the same answers by quicker routes,
which are here so that `losses` can hold the formulas alone.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from gdlib.blocks import blocks, triangular_factor
from gdlib.inputs import Array
from gdlib.losses import Loss, SquaredError

CACHE = 4_000_000  # numbers; about as many as the processor's cache holds
AT_ONCE = 100_000  # scores and parameters to work on together, along a path


class Objective(Protocol):
    """Anything with a value and a gradient.

    It may also have ``size`` (the number of parameters, for the default start), ``m`` and
    ``gradient(theta, rows)`` (for batches), and ``hessian(theta)``.
    """

    def __call__(self, theta: Array, /) -> float: ...

    def gradient(self, theta: Array, /) -> Array: ...


def value_of(loss: Any, theta: Array) -> float:
    """The loss at θ."""
    return float(_by_blocks(loss, lambda part: part(theta)))


def gradient_of(loss: Any, theta: Array, rows: Array | None = None) -> Array:
    """The gradient, on all rows or on these, as a new array of the same shape as θ."""
    if rows is None:
        gradient = np.array(_by_blocks(loss, lambda part: part.gradient(theta)), dtype=float)
    else:
        gradient = np.array(loss.gradient(theta, rows), dtype=float)
    if gradient.shape != theta.shape:
        raise ValueError(f"The gradient has shape {gradient.shape}, not {theta.shape}.")
    return gradient


def hessian_of(loss: Any, theta: Array) -> Array:
    """The Hessian, as a matrix."""
    return np.atleast_2d(np.asarray(_by_blocks(loss, lambda part: part.hessian(theta)), float))


def losses_along(loss: Any, path: Array) -> Array:
    """The loss at each row of `path`, with nan where it is not defined."""
    if hasattr(loss, "losses_along"):  # a loss held in shards visits each of them only once
        return loss.losses_along(path)
    if not _is_built_in(loss):
        return _at_each(loss, path, np.empty(len(path)))
    with np.errstate(all="ignore"):
        if type(loss) is SquaredError and min(len(path), loss.m) > 10 * loss.size:
            loss = _with_few_rows(loss)
        length = max(AT_ONCE // (loss.m * loss.outputs + loss.size), 1)
        stretches = (path[first : first + length] for first in range(0, len(path), length))
        return np.concatenate([_by_blocks(loss, Loss.values_at, stretch) for stretch in stretches])


def gradients_along(loss: Any, path: Array) -> Array:
    """The gradient at each row of `path`, with nan where it is not defined."""
    if hasattr(loss, "gradients_along"):
        return loss.gradients_along(path)
    return _at_each(lambda theta: gradient_of(loss, theta), path, np.empty(path.shape))


def _is_built_in(loss: Any) -> bool:
    """Is it one of the course's losses, with no formula changed by a subclass or by assignment?"""
    ours = type(loss).__module__ == Loss.__module__
    return ours and not any(map(callable, vars(loss).values()))


def _by_blocks(loss: Any, quantity: Callable[..., Any], *arguments: Any) -> Any:
    """A mean over the samples, found block by block if the data is too large for the cache."""
    if not _is_built_in(loss) or loss.m * loss.size < CACHE:
        return quantity(loss, *arguments)
    parts = (loss.from_arrays(*loss.take_rows(rows), loss.penalty) for rows in blocks(loss.m))
    return sum(part.m / loss.m * quantity(part, *arguments) for part in parts)


def _with_few_rows(loss: SquaredError) -> SquaredError:
    """The same function of θ on only a few rows. If [X̃ y] = QR, then R gives ‖X̃θ − y‖ unchanged."""
    pieces = (np.column_stack(loss.take_rows(rows)) for rows in blocks(loss.m))
    R = triangular_factor(pieces, loss.size + 1)
    R *= np.sqrt(len(R) / loss.m)  # the mean now divides by len(R)
    return SquaredError.from_arrays(R[:, :-1], R[:, -1], loss.penalty)


def _at_each(function: Callable[[Array], Any], points: Array, results: Array) -> Array:
    with np.errstate(all="ignore"):
        for k, theta in enumerate(points):
            try:
                results[k] = function(theta)
            except (ArithmeticError, ValueError):  # math.log raises where np.log gives nan
                results[k] = np.nan
    return results
