"""A solver's settings, checked and put in the form that its loop needs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.inputs import Array
from gdlib.solvers.objective import Objective
from gdlib.solvers.rules import Rule

Rate = float | Callable[[int], float]


def decaying(learning_rate: float, half_after: float) -> Callable[[int], float]:
    """The rate α / (1 + t / half_after): half of α at step `half_after`, a third at twice that."""
    learning_rate = inputs.positive(learning_rate, "learning_rate")
    half_after = inputs.positive(half_after, "half_after")
    return lambda step: learning_rate / (1 + step / half_after)


def learning_rates(learning_rate: Rate, steps: int) -> Iterator[float]:
    """The learning rate for each step."""
    steps = inputs.whole(steps, "steps", 0)
    if callable(learning_rate):
        return (inputs.positive(learning_rate(t), f"learning_rate({t})") for t in range(steps))
    return repeat(inputs.positive(learning_rate, "learning_rate"), steps)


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


def count_samples(loss: Objective, batch_size: int | None, seed: int) -> int:
    """The loss's m, if it allows these batches. A loss with no data counts as one sample."""
    m = getattr(loss, "m", None)
    if batch_size is None:
        return m or 1
    inputs.whole(batch_size, "batch_size", 1)
    if m is None:
        raise ValueError("batch_size needs a loss with data: one whose m is its number of rows.")
    if batch_size > m:
        raise ValueError(f"batch_size is {batch_size}, but there are only {m} rows. Use 1 to {m}.")
    inputs.whole(seed, "seed", 0)
    return m


def fresh_rule(rule: Rule | None) -> Rule:
    """A copy of the rule, so that one run's memory never reaches the next."""
    if rule is None:
        return Rule()
    if not isinstance(rule, Rule):
        raise ValueError(f"rule must be made by a call, as in rule=gd.adam(), not {rule!r}.")
    return deepcopy(rule)
