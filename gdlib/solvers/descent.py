"""Lesson 05's descent. `descend` is the loop, and `gradient_descent` sets it up and calls it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.solvers.objective import Objective, gradient_of
from gdlib.solvers.recorder import Recorder
from gdlib.solvers.rules import Rule
from gdlib.solvers.settings import Rate, count_samples, fresh_rule, learning_rates, starting_point
from gdlib.solvers.trace import Trace


def descend(
    theta: Array, rates: Iterable[float], next_gradient: Callable, rule: Rule, recorder: Recorder
) -> Trace:
    """Take a step for each learning rate. `recorder` keeps the path, and checks it."""
    with np.errstate(all="ignore"):  # hide numpy's warnings about huge numbers: we give our own
        for rate in rates:
            gradient, batch_size = next_gradient(theta)
            if recorder.has_diverged(gradient):
                break
            theta = theta - rate * rule.direction(gradient)  # until lesson 09, just the gradient
            recorder.record(theta, batch_size)
    return recorder.trace()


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
    rates = learning_rates(learning_rate, steps)
    m = count_samples(loss, batch_size, seed)
    batches = repeat(None) if batch_size is None else batches_of(m, int(batch_size), seed, replace)

    def next_gradient(theta: Array) -> tuple[Array, int]:  # `descend` calls this at each step
        rows = next(batches)  # one batch's row numbers; repeat(None) gives None, for all rows
        count = m if rows is None else len(rows)
        return gradient_of(loss, theta, rows), count  # loss.gradient(theta, rows), with checks

    return descend(theta, rates, next_gradient, fresh_rule(rule), Recorder(loss, theta))


def batches_of(m: int, size: int, seed: int, replace: bool) -> Iterator[Array]:
    """The row numbers of one batch after another."""
    rng = np.random.default_rng(seed)
    while True:  # it pauses at each `yield`, until `next(batches)` asks again
        if replace:
            yield rng.integers(m, size=size)
        else:
            order = rng.permutation(m)  # a new epoch; its last batch may be short
            for first in range(0, m, size):
                yield order[first : first + size]
