"""Descent on data split into shards. Here they take turns; `cluster` runs the same code at once."""

from collections import deque
from collections.abc import Callable, Sequence
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.inputs import Array
from gdlib.losses import Loss
from gdlib.solvers.descent import Rate, descend, schedule
from gdlib.solvers.objective import gradient_of, gradients_at, starting_point, values_at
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

    def along(self, path: Array) -> Array:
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
        return shard(theta)


def _gradient(shard: Loss, _: int, theta: Array) -> Array:
    return shard.gradient(theta)


def _values(shard: Loss, _: int, path: Array) -> Array:
    return values_at(shard, path)


def _gradients(shard: Loss, _: int, path: Array) -> Array:
    return gradients_at(shard, path)


def _hessian(shard: Loss, _: int, theta: Array) -> Array:
    with np.errstate(all="ignore"):
        return shard.hessian(theta)


def shard_batch(m: int, size: int, seed: int, number: int, step: int) -> Array:
    """A batch's rows depend only on these, so a shard that is rebuilt draws the same ones."""
    return np.random.default_rng([seed, number, step]).choice(m, size, replace=False)


def local_move(
    shard: Loss, number: int, theta: Array, rate: float, steps: range, sizes: Any, seed: int
) -> Array:
    """How far one worker descends by itself in a round. Of one step, it is α times a gradient."""
    moved = np.zeros(len(theta))
    with np.errstate(all="ignore"):
        for step in steps:
            rows = sizes and shard_batch(shard.m, sizes[number], seed, number, step)
            moved = moved + rate * gradient_of(shard, theta - moved, rows)
    return moved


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
    """Each round: send θ out, let every shard move, and take the size-weighted mean move."""
    rounds = inputs.whole(rounds, "rounds", 0)
    rates = enumerate(schedule(learning_rate, rounds))
    local_steps, seed = inputs.whole(local_steps, "local_steps", 1), inputs.whole(seed, "seed", 0)
    sizes = None
    if batch_size is not None:
        if inputs.whole(batch_size, "batch_size", 1) > loss.m:
            raise ValueError(f"batch_size is {batch_size}, but there are only {loss.m} rows.")
        sizes = [max(1, round(batch_size * weight)) for weight in loss.weights]

    def move(theta: Array) -> tuple[Array, int]:
        t, rate = next(rates)
        steps = range(t * local_steps, (t + 1) * local_steps)
        moves = loss.each(local_move, theta, rate, steps, sizes, seed)
        after_round()
        return loss.weights @ moves, local_steps * (sum(sizes) if sizes else loss.m)

    advice = "Try a smaller learning rate, or standardise the features"
    # The workers have applied the learning rate, so their mean move is taken whole.
    return descend(loss, starting_point(loss, start), repeat(1.0, rounds), move, advice)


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
    seen: deque[Array] = deque(maxlen=inputs.whole(delay, "delay", 0) + 1)
    turns = count()

    def stale_gradient(theta: Array) -> tuple[Array, int]:
        seen.append(theta)
        k = next(turns) % len(shards)
        share = len(shards) * loss.weights[k]
        return share * gradient_of(shards[k], seen[0]), round(loss.m / len(shards))

    other = "a shorter delay" if delay else "standardise the features"
    advice = f"Try a smaller learning rate, or {other}"
    return descend(loss, starting_point(loss, start), schedule(rate, steps), stale_gradient, advice)
