"""Update rules for the descent loop: each turns gradients into directions to step against."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from gdlib import inputs
from gdlib.inputs import Array

EPSILON = 1e-8  # keeps a division safe where a gradient is zero
Directions = Generator[Any, Array, None]


@dataclass(frozen=True)
class Rule:
    """Wraps a generator in which ``g = yield direction`` answers one gradient and awaits the next.

    The generator's variables are the rule's memory, so every run starts with a clean one.
    """

    directions: Callable[[], Directions]

    def begin(self) -> Callable[[Array], Array]:
        running = self.directions()
        next(running)
        return running.send


def momentum(beta: float = 0.9) -> Rule:
    """v ← βv + g, and step against v."""
    return _with_velocity(inputs.fraction(beta, "beta"), look_ahead=False)


def nesterov(beta: float = 0.9) -> Rule:
    """v ← βv + g, and step against g + βv. The path is that of Nesterov's look-ahead points."""
    return _with_velocity(inputs.fraction(beta, "beta"), look_ahead=True)


def _with_velocity(beta: float, look_ahead: bool) -> Rule:
    def directions() -> Directions:
        g = yield None
        v = np.zeros(g.shape)
        while True:
            v = beta * v + g
            g = yield g + beta * v if look_ahead else v

    return Rule(directions)


def rmsprop(beta: float = 0.9) -> Rule:
    """s ← βs + (1 − β)g², and step against g / √s."""
    beta = inputs.fraction(beta, "beta")

    def directions() -> Directions:
        g = yield None
        s = np.zeros(g.shape)
        while True:
            s = beta * s + (1 - beta) * g**2
            g = yield g / (np.sqrt(s) + EPSILON)

    return Rule(directions)


def adam(beta1: float = 0.9, beta2: float = 0.999) -> Rule:
    """Running means v of g and s of g², each corrected for starting at 0; step against v / √s."""
    beta1, beta2 = inputs.fraction(beta1, "beta1"), inputs.fraction(beta2, "beta2")

    def directions() -> Directions:
        g = yield None
        v = s = np.zeros(g.shape)
        for t in count(1):
            v = beta1 * v + (1 - beta1) * g
            s = beta2 * s + (1 - beta2) * g**2
            g = yield v / (1 - beta1**t) / (np.sqrt(s / (1 - beta2**t)) + EPSILON)

    return Rule(directions)
