"""The update rules of lesson 09. Each turns the gradient g into a direction to step against."""

import numpy as np

from gdlib.inputs import fraction

EPSILON = 1e-8  # keeps a division safe where a gradient is zero
ZERO = np.zeros(1)  # numpy stretches it to the gradient's length


class Rule:
    """Plain descent, which steps against the gradient itself. The other rules add a memory."""

    def direction(self, g: np.ndarray) -> np.ndarray:
        return g


class momentum(Rule):
    """v ← βv + g, and step against the velocity v."""

    def __init__(self, beta: float = 0.9) -> None:  # `momentum(0.8)` runs this, once
        self.beta, self.v = fraction(beta, "beta"), ZERO  # fraction checks that 0 ≤ β < 1

    def direction(self, g: np.ndarray) -> np.ndarray:
        self.v = self.beta * self.v + g
        return self.v


class nesterov(momentum):
    """v ← βv + g, and step against g + βv. Here θ is lesson 09's look-ahead point."""

    def direction(self, g: np.ndarray) -> np.ndarray:
        self.v = self.beta * self.v + g
        return g + self.beta * self.v


class rmsprop(Rule):
    """s ← βs + (1 − β)g², and step against g / √s."""

    def __init__(self, beta: float = 0.9) -> None:
        self.beta, self.s = fraction(beta, "beta"), ZERO

    def direction(self, g: np.ndarray) -> np.ndarray:
        self.s = self.beta * self.s + (1 - self.beta) * g**2
        return g / (np.sqrt(self.s) + EPSILON)


class adam(Rule):
    """Running means v of g and s of g², each corrected for starting at 0; step against v / √s."""

    def __init__(self, beta1: float = 0.9, beta2: float = 0.999) -> None:
        self.beta1, self.beta2 = fraction(beta1, "beta1"), fraction(beta2, "beta2")
        self.v, self.s, self.t = ZERO, ZERO, 0

    def direction(self, g: np.ndarray) -> np.ndarray:
        self.t += 1
        self.v = self.beta1 * self.v + (1 - self.beta1) * g
        self.s = self.beta2 * self.s + (1 - self.beta2) * g**2
        v_corrected = self.v / (1 - self.beta1**self.t)
        s_corrected = self.s / (1 - self.beta2**self.t)
        return v_corrected / (np.sqrt(s_corrected) + EPSILON)
