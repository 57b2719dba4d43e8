"""Exercises for lesson 09."""

from collections.abc import Callable

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array
from gdlib.labs.batch_sgd_minibatch.exercises import batch_descent
from gdlib.labs.mse_gradient.exercises import mse_gradient


def momentum_descent(
    theta: Array, X1: Array, y: Array, learning_rate: float, beta: float, steps: int
) -> Array:
    v = np.zeros(len(theta))
    for _ in range(steps):
        v = beta * v + X1.T @ (X1 @ theta - y) / len(y)
        theta = theta - learning_rate * v
    return theta


def _looping(step: Callable[..., tuple[Array, Array]]) -> Callable[..., Array]:
    """A wrong momentum_descent. `step(v, g, beta, rate)` gives the new v, and what θ steps against."""

    def descend(theta: Array, X1: Array, y: Array, rate: float, beta: float, steps: int) -> Array:
        v = 0 * theta
        for _ in range(steps):
            v, direction = step(v, mse_gradient(theta, X1, y), beta, rate)
            theta = theta - rate * direction
        return theta

    return descend


def _velocity(update: Callable[..., Array]) -> Callable[..., Array]:
    """A momentum_descent whose only fault is `update(v, g, beta, rate)`."""
    return _looping(lambda *state: (update(*state), update(*state)))


def _looking_ahead(
    theta: Array, X1: Array, y: Array, rate: float, beta: float, steps: int
) -> Array:
    v = 0 * theta
    for _ in range(steps):
        v = beta * v + mse_gradient(theta - rate * beta * v, X1, y)
        theta = theta - rate * v
    return theta


def adam_direction(v: Array, s: Array, t: int) -> Array:
    return (v / (1 - 0.9**t)) / np.sqrt(s / (1 - 0.999**t))


def _corrected_by(divisor: Callable[[float, int], float]) -> Callable[..., Array]:
    """An adam_direction that divides each mean by `divisor(beta, t)`."""
    return lambda v, s, t: v / divisor(0.9, t) / np.sqrt(s / divisor(0.999, t))


LESSON = "09"
EXERCISES = [
    Algebra(
        "velocity_by_hand",
        "With $\\beta = 0.9$ and $v = 0$ at the start, the gradients are 10, $-10$ and 10. What is $v$ "
        "after the third?",
        answer="9.1",
        hints=["After the first, $v = 10$. After the second, $v = 0.9 \\cdot 10 - 10$."],
        why="$v$ goes 10, $-1$, 9.1. A gradient that keeps turning round never builds up any speed.",
        mistakes=[
            Mistake("10", "That is the plain sum. The old velocity fades by β at each step."),
            Mistake("27.1", "That is for three gradients of +10. Mind the sign of the second."),
            Mistake(
                "0.91",
                "That averages, with a factor 1 − β on the gradient. "
                "Here the gradient is added whole.",
            ),
        ],
    ),
    Write(
        momentum_descent,
        "Add momentum to batch descent on squared error, starting from $v = 0$. Return the final `theta`, "
        "and leave the arrays that you are given unchanged.",
        cases=[(*case, 0.05, beta, 4) for case, beta in zip(amounts(), [0.9, 0.7, 0.8, 0.6])],
        edges=[((*amounts()[1], 0.1, 0.9, 60), "A few steps are right, but not sixty.")],
        scaled="learning_rate",
        hints=[
            "Make `v` once, before the loop.",
            "In the loop, update `v` first, and then step by it.",
        ],
        why="`v` lives outside the loop, so it carries each step's memory into the next.",
        mistakes=[
            Mistake(
                lambda t, X, y, a, beta, n: batch_descent(t, X, y, a, n),
                "Step 1 is right, but step 2 has no memory of it. "
                "Is `v` reset inside the loop, or never used?",
            ),
            Mistake(
                lambda t, X, y, a, beta, n: momentum_descent(t, X, y, a * (1 - beta), beta, n),
                "The gradient is multiplied by 1 − β. "
                "Some books do that, but our rule adds it whole.",
            ),
            Mistake(
                lambda t, X, y, a, beta, n: momentum_descent(t, X, y, a, 1, n),
                "The velocity never fades: it is an accumulator with no `beta`.",
            ),
            Mistake(
                lambda t, X, y, a, beta, n: momentum_descent(t, X, y, a, 0.9, n),
                "`beta` is ignored: it is always 0.9.",
            ),
            Mistake(
                _looping(lambda v, g, beta, a: (beta * v + g, v)),
                "theta moves by the stale velocity. Update `v` before the step.",
            ),
            Mistake(
                _looping(lambda v, g, beta, a: (beta * v + g, g + beta * (beta * v + g))),
                "That is Nesterov's rule, which steps against g + βv. Plain momentum steps against v.",
            ),
            Mistake(
                _looking_ahead,
                "That is Nesterov's rule, which takes the gradient at a look-ahead point. "
                "Plain momentum takes it at theta.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: v + beta * g),
                "β multiplies the gradient. It belongs on the old velocity, to make that fade.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: (1 - beta) * v + beta * g),
                "β multiplies the gradient, and 1 − β the velocity. "
                "Our rule keeps β of the velocity, and adds the gradient whole.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: beta * (v + g)),
                "β multiplies the gradient too. Only the old velocity fades.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: beta * v + a * g),
                "The learning rate is applied twice: inside the velocity, and again in the step.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: beta * g),
                "Each step is β times plain descent's, so the old velocity is never kept.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: g - beta * v),
                "The old velocity is subtracted. It should carry on in the same direction.",
            ),
        ],
    ),
    Choose(
        "too_much_momentum",
        "Momentum at $\\beta = 0.8$ beats plain descent on some problem. What will $\\beta = 0.999$ do?",
        options=[
            Option(
                "Arrive sooner still.",
                "It may pass the bottom sooner, but then it has to stop.",
            ),
            Option(
                "Swing to and fro for thousands of steps.",
                "The swings shrink by only √β a step, which is 0.9995.",
            ),
            Option(
                "Explode, even at the same learning rate.",
                "Raising β, while it is below 1, never makes a bowl less stable. "
                "It only removes the friction.",
            ),
        ],
        answer="b",
        hints=["Look at the factor $\\sqrt\\beta$ above."],
    ),
    Write(
        adam_direction,
        "`v` and `s` are Adam's running means after step `t` = 1, 2, …, with $\\beta_1 = 0.9$ and "
        "$\\beta_2 = 0.999$. Correct both, and return the direction. Leave out the tiny $\\varepsilon$.",
        cases=[
            (np.array([0.2, -0.5]), np.array([0.4, 0.9]), 2),
            (np.array([1.5, 0.3, -2.0]), np.array([3.0, 0.2, 7.0]), 10),
        ],
        hints=[
            "Each mean is divided by its own $1 - \\beta^t$.",
            "Correct `s` before you take its root.",
        ],
        why="Both means start from zero, so both are too small at first, and by different amounts.",
        mistakes=[
            Mistake(
                lambda v, s, t: v / np.sqrt(s),
                "Neither mean is corrected for starting at zero.",
            ),
            Mistake(lambda v, s, t: v / (1 - 0.9**t) / np.sqrt(s), "Only v is corrected."),
            Mistake(lambda v, s, t: v / np.sqrt(s / (1 - 0.999**t)), "Only s is corrected."),
            Mistake(
                lambda v, s, t: adam_direction(v, s, 1),
                "The correction ignores t. It should fade as t grows.",
            ),
            Mistake(lambda v, s, t: adam_direction(v, s, t + 1), "t already counts from 1."),
            Mistake(
                lambda v, s, t: v / (1 - 0.9**t) / (s / (1 - 0.999**t)),
                "The square root is missing.",
            ),
            Mistake(
                lambda v, s, t: v / (1 - 0.9**t) / (np.sqrt(s) / (1 - 0.999**t)),
                "s is corrected after its square root is taken. Correct it first.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 / (1 - beta**t)),
                "Each mean is multiplied by its correction, which makes it smaller still. Divide.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - beta**2),
                "The correction has β² where βᵗ belongs, so it is right only at step 2.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - beta * t),
                "The correction has β times t, where β to the power t belongs. A power is `**`.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: (1 - beta) ** t),
                "The correction is (1 − β)ᵗ, where 1 − βᵗ belongs. Only β is raised to the power.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: beta**t),
                "The correction is βᵗ, where 1 − βᵗ belongs.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - (0.9 + 0.999 - beta) ** t),
                "The two βs have changed places: 0.9 goes with v, and 0.999 with s.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - 0.9**t),
                "Both means are corrected with 0.9. s has its own β, 0.999.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - 0.999**t),
                "Both means are corrected with 0.999. v has its own β, 0.9.",
            ),
        ],
    ),
    Choose(
        "what_adam_fixes",
        "Which of these bowls does dividing each parameter's step by its own gradient size help most?",
        options=[
            Option(
                "One feature is in grams, and an unrelated one is in tonnes.",
                "That valley lies along a parameter, so one scale for each parameter can undo it.",
            ),
            Option(
                "Two standardised features are nearly copies of each other.",
                "That valley runs diagonally. "
                "Both parameters see gradients of the same size, so both are scaled alike.",
            ),
            Option(
                "The bowl is already round.",
                "Then plain descent lands in one step, and there is nothing to fix.",
            ),
        ],
        answer="a",
        hints=["Which of them is the figure at 0°, and which at 45°?"],
    ),
]
