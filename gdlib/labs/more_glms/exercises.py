"""Exercises for lesson 12."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array
from gdlib.labs.likelihood_to_cross_entropy.exercises import cross_entropy_gradient
from gdlib.labs.mse_gradient.exercises import BROADCAST, mse_gradient


def poisson_gradient(theta: Array, X1: Array, y: Array) -> Array:
    return X1.T @ (np.exp(X1 @ theta) - y) / len(y)


def softmax(z: Array) -> Array:
    powers = np.exp(z - z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


OVERFLOW = "It is right for small scores, but large ones overflow or vanish. Shift each row by its own largest."

LESSON = "12"
EXERCISES = [
    Algebra(
        "poisson_parameter",
        "Write $\\mu^y e^{-\\mu}$ as one exponential, as lesson 06 did for the coin. What multiplies "
        "$y$? That is $\\eta$. Give a formula in `mu`.",
        answer="log(mu)",
        solve_for="eta",
        hints=["$\\mu = e^{\\ln \\mu}$."],
        why="$\\mu^y = e^{y \\ln \\mu}$, so the link is the logarithm.",
        mistakes=[
            Mistake("mu", "μ is the base of the power. Bring it inside the exponential first."),
            Mistake(
                "exp(mu)",
                "That goes the wrong way: η is found from μ by undoing an exponential.",
            ),
            Mistake("log(mu/(1 - mu))", "That was the coin's. A count's mean is not limited to 1."),
        ],
        without=["exp"],
        domains={"mu": (0, np.inf)},
    ),
    Algebra(
        "poisson_cost",
        "Put the score `z` for $\\eta$, take $-\\ln$, and drop any term with no `z` in it. What is "
        "one sample's cost, in `z` and `y`?",
        answer="exp(z) - y*z",
        hints=["$\\mu = e^z$, and $-\\ln$ of an exponential is minus its exponent."],
        why="It is $A(z) - yz$, as it was for the coin.",
        mistakes=[
            Mistake("exp(z) - y", "That is the cost's slope, which is the next step."),
            Mistake("exp(z) + y*z", "Check the sign of the term with y."),
            Mistake(
                "z - y*log(z)",
                "That would be right if z were the mean. It is the mean's logarithm.",
            ),
            Mistake(
                "exp(z) - y*z + log(factorial(y))",
                "Right, but the last term has no z in it. Drop it.",
            ),
        ],
        without=["log"],
        domains={"y": (0, np.inf)},
    ),
    Write(
        poisson_gradient,
        "Return the gradient of the mean of that cost. `y` holds counts.",
        cases=[(theta, X1, np.abs(y).round()) for theta, X1, y in amounts()],
        hints=["What is the cost's slope in $z$?", "Carry the slopes back with `X1.T`, as always."],
        why="It is prediction minus target once more, with $\\hat y = e^z$.",
        mistakes=[
            Mistake(
                mse_gradient,
                "The residual uses the score. It should use the predicted count.",
            ),
            Mistake(
                cross_entropy_gradient,
                "The sigmoid was the coin's mean. A count's mean is different.",
            ),
            Mistake(
                lambda t, X, y: X.T @ ((np.exp(X @ t) - y) * np.exp(X @ t)) / len(y),
                "That is squared error through an exponential. "
                "With the right loss, the extra factor cancels.",
            ),
            Mistake(
                lambda t, X, y: X.T @ np.exp(X @ t - y) / len(y),
                "y is subtracted inside the exponential.",
            ),
            Mistake(lambda t, X, y: X.T @ (np.exp(X @ t)[:, None] - y) / len(y), BROADCAST),
        ],
    ),
    Choose(
        "why_a_reference",
        "Three classes have the scores $(1, 2, 4)$. We add 10 to all three. What "
        "happens to their probabilities?",
        options=[
            Option("They all rise.", "They add up to 1, so they cannot all rise."),
            Option(
                "They draw closer together, since 11, 12 and 14 are nearly equal.",
                "Exponentials turn differences into ratios, and the differences are still 1 and 2.",
            ),
            Option(
                "Nothing.",
                "Every exponential gains the same factor, which cancels in the division.",
            ),
        ],
        answer="c",
        hints=["$e^{z + 10} = e^z e^{10}$, above the line and below it."],
    ),
    Write(
        softmax,
        "`z` has a row of scores for each sample. Return the table of probabilities, right for scores "
        "of ±800 too. `z.max(axis=1, keepdims=True)` is a column of each row's largest; `sum` works alike.",
        cases=[
            (np.array([[0.0, 1, 2], [1, 1, 0], [3, 0, 1]]),),
            (np.array([[0.5, -1.0], [2, 0.3], [1, 4], [-2, 0]]),),
        ],
        edges=[
            ((np.array([[800.0, 799, 0], [-800, -801, -800], [0, 1, 800], [0, 800, 1]]),), OVERFLOW)
        ],
        hints=[
            "Subtract each row's largest score, and exponentiate.",
            "Divide each row by its own sum.",
        ],
        why="After the shift the largest exponential in each row is 1, so nothing overflows.",
        mistakes=[
            Mistake(
                lambda z: np.exp(z) / np.exp(z).sum(),
                "The whole table adds up to 1. Each row should.",
            ),
            Mistake(
                lambda z: (e := np.exp(z - z.max(axis=1, keepdims=True))) / e.sum(),
                "The whole table adds up to 1. Each row should.",
            ),
            Mistake(lambda z: softmax(z.T).T, "The columns add up to 1. Each row should."),
            Mistake(lambda z: z / z.sum(axis=1, keepdims=True), "The exponential is missing."),
            Mistake(
                lambda z: 1 / (1 + np.exp(-z)),
                "That is a sigmoid for each entry, so the rows do not add up to 1.",
            ),
        ],
    ),
]
