"""Descent on data split into shards. Here they take turns; `cluster` runs the same code at once."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from itertools import count, tee
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.inputs import Array
from gdlib.losses import Loss
from gdlib.solvers.descent import descend
from gdlib.solvers.objective import gradient_of, gradients_along, hessian_of, losses_along, value_of
from gdlib.solvers.recorder import Recorder
from gdlib.solvers.rules import Rule
from gdlib.solvers.settings import Rate, learning_rates, starting_point
from gdlib.solvers.trace import Trace

# Runs task(shard, its number, *arguments) wherever each shard is, and returns the results in order.
Each = Callable[..., list[Any]]


class Sharded:
    """The loss on all the data: the shards' losses, weighted by their sizes."""

    def __init__(self, each: Each) -> None:
        self.each = each
        shapes = each(_shape)
        sizes = [size for _, size, _ in shapes]
        if len(set(sizes)) != 1:
            raise ValueError(
                "There must be one or more shards, all with the same parameters, but their numbers "
                f"of parameters are {sizes}. Do they have the same columns?"
            )
        rows = [m for m, _, _ in shapes]
        self.size, self.m = sizes[0], sum(rows)
        self.weights = np.array(rows) / self.m
        self.hessian = self._hessian if all(has for _, _, has in shapes) else None

    def __call__(self, theta: Array) -> float:
        return float(self.weights @ self.each(_value, theta))

    def losses_along(self, path: Array) -> Array:
        return self.weights @ self.each(_values, path)

    def gradient(self, theta: Array) -> Array:
        return self.weights @ self.each(_gradient, theta)

    def gradients_along(self, path: Array) -> Array:
        return np.tensordot(self.weights, self.each(_gradients, path), axes=1)

    def _hessian(self, theta: Array) -> Array:
        return np.tensordot(self.weights, self.each(_hessian, theta), axes=1)


def _shape(shard: Loss, number: int) -> tuple[int, int, bool]:
    """A shard's numbers of rows and of parameters, and whether it has a Hessian."""
    if not callable(shard) or not all(hasattr(shard, name) for name in ("gradient", "m", "size")):
        found = type(shard).__name__
        raise ValueError(f"Shard {number} is a {found}, not a loss such as gd.SquaredError(X, y).")
    return shard.m, shard.size, getattr(shard, "hessian", None) is not None


def _value(shard: Loss, _: int, theta: Array) -> float:
    with np.errstate(all="ignore"):
        return value_of(shard, theta)


def _gradient(shard: Loss, _: int, theta: Array) -> Array:
    return gradient_of(shard, theta)


def _values(shard: Loss, _: int, path: Array) -> Array:
    return losses_along(shard, path)


def _gradients(shard: Loss, _: int, path: Array) -> Array:
    return gradients_along(shard, path)


def _hessian(shard: Loss, _: int, theta: Array) -> Array:
    with np.errstate(all="ignore"):
        return hessian_of(shard, theta)


def shard_batch(m: int, size: int, seed: int, number: int, step: int) -> Array:
    """A batch's rows depend only on these, so a shard that is rebuilt draws the same ones."""
    return np.random.default_rng([seed, number, step]).choice(m, size, replace=False)


def local_gradients(
    shard: Loss, number: int, theta: Array, rate: float, steps: range, sizes: Any, seed: int
) -> Array:
    """The sum of the gradients that a worker meets as it descends by itself from θ.

    It ends at θ − α·sum. `sizes` has each shard's batch size, or is None for all the rows.
    """
    total = np.zeros(len(theta))
    with np.errstate(all="ignore"):
        for step in steps:
            rows = shard_batch(shard.m, sizes[number], seed, number, step) if sizes else None
            total = total + gradient_of(shard, theta - rate * total, rows)
    return total


def averaged_rounds(
    loss: Sharded,
    learning_rate: Rate,
    rounds: int,
    local_steps: int,
    batch_size: int | None,
    start: ArrayLike | None,
    seed: int,
    after_round: Callable[[], object] = lambda: None,
) -> Trace:
    """Each round sends θ out, and steps against the size-weighted mean of the workers' gradients.

    With several local steps, each worker reports a sum of gradients. Stepping against the mean of
    those sums is the same as averaging the parameters at which the workers end.
    """
    rounds = inputs.whole(rounds, "rounds", 0)
    rates, workers_rates = tee(learning_rates(learning_rate, rounds))
    local_steps, seed = inputs.whole(local_steps, "local_steps", 1), inputs.whole(seed, "seed", 0)
    sizes = None
    if batch_size is not None:
        if inputs.whole(batch_size, "batch_size", 1) > loss.m:
            raise ValueError(f"batch_size is {batch_size}, but there are only {loss.m} rows.")
        sizes = [max(1, round(batch_size * weight)) for weight in loss.weights]

    firsts = count(0, local_steps)

    def mean_gradient(theta: Array) -> tuple[Array, int]:
        first = next(firsts)
        steps = range(first, first + local_steps)
        gradients = loss.each(local_gradients, theta, next(workers_rates), steps, sizes, seed)
        after_round()
        return loss.weights @ gradients, local_steps * (sum(sizes) if sizes else loss.m)

    theta = starting_point(loss, start)
    return descend(theta, rates, mean_gradient, Rule(), Recorder(loss, theta))


def _in_turn(shards: Sequence[Loss]) -> Sharded:
    return Sharded(lambda task, *given: [task(shard, k, *given) for k, shard in enumerate(shards)])


def parallel_descent(
    shards: Sequence[Loss],
    learning_rate: Rate = 0.1,
    rounds: int = 200,
    local_steps: int = 1,
    batch_size: int | None = None,
    start: ArrayLike | None = None,
    seed: int = 0,
) -> Trace:
    """Simulate a worker for each shard, averaging after every `local_steps` steps.

    With one local step this is synchronous descent. `batch_size` counts rows over all the
    shards, and is shared out in proportion to their sizes; None uses every row.
    """
    settings = learning_rate, rounds, local_steps, batch_size, start, seed
    return averaged_rounds(_in_turn(shards), *settings)


def delayed_descent(
    shards: Sequence[Loss],
    learning_rate: float = 0.1,
    steps: int = 200,
    delay: int = 1,
    start: ArrayLike | None = None,
) -> Trace:
    """Simulate workers that do not wait: each in turn applies a gradient `delay` steps old."""
    loss, rate = _in_turn(shards), inputs.positive(learning_rate, "learning_rate")
    recent: deque[Array] = deque(maxlen=inputs.whole(delay, "delay", 0) + 1)
    turns = count()

    def stale_gradient(theta: Array) -> tuple[Array, int]:
        recent.append(theta)
        k = next(turns) % len(shards)
        share = len(shards) * loss.weights[k]  # turns are equal, so a larger shard counts for more
        return share * gradient_of(shards[k], recent[0]), round(loss.m / len(shards))

    other = "a shorter delay" if delay else "standardise the features"
    theta = starting_point(loss, start)
    run = Recorder(loss, theta, f"Try a smaller learning rate, or {other}")
    return descend(theta, learning_rates(rate, steps), stale_gradient, Rule(), run)
