"""How far to go along a direction. Newton, BFGS and L-BFGS share this line search."""

from dataclasses import dataclass

import numpy as np

from gdlib.inputs import Array
from gdlib.solvers.objective import Objective, gradient_of, value_of


@dataclass(frozen=True)
class Point:
    """A θ with its loss and gradient, and how many passes over the data it took to get there."""

    theta: Array
    value: float
    gradient: Array
    passes: int


def evaluate(loss: Objective, theta: Array, passes: int = 0) -> Point:
    """The loss and gradient at θ, which takes one more pass over the data."""
    return Point(theta, value_of(loss, theta), gradient_of(loss, theta), passes + 1)


def line_search(loss: Objective, here: Point, direction: Array) -> Point | None:
    """A point along `direction` that meets Wolfe's two conditions, or None if none is found.

    The whole step is tried first. It is too long if the loss has not fallen by a little of what
    the slope promised, and too short if the slope is still nearly as steep as it was.
    """
    slope = here.gradient @ direction
    rounding = 1e-13 * (1 + abs(here.value))
    short, long, t, passes = 0.0, np.inf, 1.0, here.passes
    while slope < 0 and short < t < long:
        there = evaluate(loss, here.theta + t * direction, passes)
        new_slope, passes = there.gradient @ direction, there.passes
        # At the very bottom a fall is lost in rounding, but the slope still shows an overshoot.
        if abs(there.value - here.value) <= rounding:
            short_enough = new_slope <= -0.99 * slope
        else:
            short_enough = there.value <= here.value + 1e-4 * t * slope
        if not short_enough:
            long = t
        elif new_slope < 0.9 * slope:
            short = t
        else:
            return there
        t = 2 * t if long == np.inf else (short + long) / 2
        if long - short < 1e-9 * short or (here.theta + t * direction == here.theta).all():
            break
    return None
