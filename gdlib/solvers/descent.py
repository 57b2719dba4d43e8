"""Batch, stochastic and mini-batch descent: one loop."""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gdlib import inputs
from gdlib.inputs import Array
from gdlib.solvers.objective import Objective, gradient_of, starting_point
from gdlib.solvers.rules import Rule
from gdlib.solvers.trace import Trace, blown_up

Rate = float | Callable[[int], float]


def gradient_descent(
    loss: Objective,
    learning_rate: Rate = 0.1,
    steps: int = 200,
    batch_size: int | None = None,
    start: ArrayLike | None = None,
    seed: int = 0,
    replace: bool = False,
    rule: Rule | None = None,
) -> Trace:
    """Repeat θ ← θ − α·gradient `steps` times, stopping early only if the run diverges.

    `learning_rate` is a number, or a function of the step 0, 1, 2 … such as `decaying`.
    `batch_size` is None for batch descent, 1 for SGD, and anything between for mini-batches.
    Batches are cut from shuffled epochs, or drawn with replacement if `replace` is true.
    `start` is zeros by default. `rule` is `momentum()`, `nesterov()`, `rmsprop()` or `adam()`.
    """
    theta = starting_point(loss, start)
    rates = schedule(learning_rate, steps)
    m = getattr(loss, "m", None)
    draws = repeat(None) if batch_size is None else batches(m, batch_size, seed, replace)
    if not isinstance(rule, Rule | None):
        raise ValueError(f"rule must be made by a call, as in rule=gd.adam(), not {rule!r}.")

    def next_gradient(theta: Array) -> tuple[Array, int]:
        rows = next(draws)
        return gradient_of(loss, theta, rows), (m or 1) if rows is None else len(rows)

    advice = "Try a smaller learning rate" + (", or standardise the features" if m else "")
    return descend(loss, theta, rates, next_gradient, advice, rule)


def descend(
    loss: Objective,
    theta: Array,
    rates: Iterable[float],
    next_gradient: Callable[[Array], tuple[Array, int]],
    advice: str,
    rule: Rule | None = None,
) -> Trace:
    """Take a step for each rate. `next_gradient` also says how many rows it read."""
    direction = rule.begin() if rule else None
    path, seen, alarm = [theta], [0], np.inf

    with np.errstate(all="ignore"):
        for rate in rates:
            gradient, rows_read = next_gradient(theta)
            # The full loss costs a pass over the data, so it is consulted only when the
            # gradient, which is free, has grown tenfold.
            steepness = gradient.dot(gradient)
            if not steepness < alarm and (
                not np.isfinite(gradient).all() or blown_up(loss(theta), loss(path[0]))
            ):
                return Trace(loss, np.array(path), np.array(seen), diverged=True, advice=advice)
            if len(path) == 1 or steepness >= alarm:
                alarm = 100 * steepness + 1e-300
            theta = theta - rate * (direction(gradient) if direction else gradient)
            path.append(theta)
            seen.append(seen[-1] + rows_read)
    return Trace(loss, np.array(path), np.array(seen), advice=advice)


def schedule(learning_rate: Rate, steps: int) -> Iterator[float]:
    """The learning rate for each step."""
    steps = inputs.whole(steps, "steps", 0)
    if callable(learning_rate):
        return (inputs.positive(learning_rate(t), f"learning_rate({t})") for t in range(steps))
    return repeat(inputs.positive(learning_rate, "learning_rate"), steps)


def decaying(learning_rate: float, half_after: float) -> Callable[[int], float]:
    """The rate α / (1 + t / half_after): half of α at step `half_after`, a third at twice that."""
    learning_rate = inputs.positive(learning_rate, "learning_rate")
    half_after = inputs.positive(half_after, "half_after")
    return lambda step: learning_rate / (1 + step / half_after)


def batches(
    m: int | None, batch_size: int, seed: int = 0, replace: bool = False
) -> Iterator[NDArray[np.intp]]:
    """Row numbers for batch after batch, without end. An epoch's last batch may be short."""
    size = inputs.whole(batch_size, "batch_size", 1)
    if m is None:
        raise ValueError("batch_size needs a loss with data: one whose m is its number of rows.")
    if size > m:
        raise ValueError(f"batch_size is {size}, but there are only {m} rows. Use 1 to {m}.")
    rng = np.random.default_rng(inputs.whole(seed, "seed", 0))

    def draw() -> Iterator[NDArray[np.intp]]:
        while True:
            if replace:
                yield rng.integers(m, size=size)
            else:
                order = rng.permutation(m)
                yield from (order[first : first + size] for first in range(0, m, size))

    return draw()
