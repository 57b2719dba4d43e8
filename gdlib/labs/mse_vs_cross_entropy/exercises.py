"""Exercises for lesson 08."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import labels
from gdlib.inputs import Array
from gdlib.labs.likelihood_to_cross_entropy.exercises import cross_entropy_gradient
from gdlib.labs.mse_gradient.exercises import BROADCAST, mse_gradient
from gdlib.losses import sigmoid


def sigmoid_mse_gradient(theta: Array, X1: Array, y: Array) -> Array:
    p = 1 / (1 + np.exp(-X1 @ theta))
    return X1.T @ ((p - y) * p * (1 - p)) / len(y)


LESSON = "08"
EXERCISES = [
    Choose(
        "which_punishes",
        "As $p$ goes from 0.99 to 0.9999 for this female, which loss rises more?",
        options=[
            Option(
                "Squared error, because squaring punishes big mistakes.",
                "Only when mistakes can be big. "
                "Here the miss goes from 0.99 to 0.9999, and its square barely moves.",
            ),
            Option(
                "Cross-entropy.",
                "The probability of the true label has fallen a hundredfold, "
                "and the logarithm notices.",
            ),
            Option(
                "They rise about equally.",
                "One looks at p, which hardly changes. The other looks at 1 − p, on a log scale.",
            ),
        ],
        answer="b",
        hints=["Compare $p^2/2$ with $-\\ln(1 - p)$ at the two values."],
    ),
    Algebra(
        "squared_slope",
        "What is the slope of $S = (p - y)^2/2$ in $z$? Give a formula in `p` and `y`.",
        answer="(p - y)*p*(1 - p)",
        hints=[
            "Multiply the slope of $S$ in $p$ by the slope of $p$ in $z$.",
            "$\\sigma' = \\sigma(1 - \\sigma)$.",
        ],
        why="The chain rule gives the residual times the sigmoid's slope, and nothing cancels.",
        mistakes=[
            Mistake("p - y", "That is the slope in p. The chain has one more link, from p to z."),
            Mistake("p*(1 - p)", "That is the sigmoid's slope alone. How does S respond to p?"),
            Mistake(
                "(p - y)*z*(1 - z)",
                "The sigmoid's slope is written with its output, not its input.",
            ),
            Mistake("(p - y)**2*p*(1 - p)", "Differentiating takes the square away."),
        ],
        where={"p": "sigmoid(z)"},
    ),
    Write(
        sigmoid_mse_gradient,
        "Return the gradient in $\\theta$ of the mean of $S$ over the samples. You may use `gd.sigmoid`.",
        cases=labels(),
        hints=[
            "Find each sample's slope in $z$, with `*`.",
            "Then carry them all back with `X1.T @`.",
        ],
        why="Every gradient of ours is $\\tilde X^\\top$ times the slopes in $z$, over $m$.",
        mistakes=[
            Mistake(
                cross_entropy_gradient,
                "The sigmoid's slope is missing. That is cross-entropy's gradient.",
            ),
            Mistake(
                mse_gradient,
                "There is no sigmoid at all. That is linear regression's gradient.",
            ),
            Mistake(
                lambda t, X, y: X.T @ ((sigmoid(z := X @ t) - y) * z * (1 - z)) / len(y),
                "The sigmoid's slope is made from the score. It is made from p.",
            ),
            Mistake(
                lambda t, X, y: (
                    X.T @ (((p := sigmoid(X @ t)) - y) * sigmoid(p) * sigmoid(-p)) / len(y)
                ),
                "The sigmoid is applied twice: p is already its output.",
            ),
            Mistake(
                lambda t, X, y: X.T @ (((p := sigmoid(X @ t)) - y) * p) / len(y),
                "Half of the sigmoid's slope is missing: it has two factors.",
            ),
            Mistake(
                lambda t, X, y: X.T @ (((p := sigmoid(X @ t))[:, None] - y) * p * (1 - p)) / len(y),
                BROADCAST,
            ),
        ],
    ),
    Choose(
        "just_raise_the_rate",
        "Why can no single learning rate make squared error behave like cross-entropy?",
        options=[
            Option(
                "The gap between their slopes depends on the score.",
                "The ratio runs from 4 to many thousands, sample by sample and step by step. "
                "One constant cannot undo that.",
            ),
            Option(
                "Squared error's slope points the wrong way.",
                "p(1 − p) is positive, so each sample's two slopes have the same sign.",
            ),
            Option(
                "One can: multiply the rate by 4.",
                "That matches them at z = 0 only. "
                "At z = 10 it is still thousands of times too slow.",
            ),
        ],
        answer="a",
        hints=["Look again at the ratio of the two slopes in section 2."],
    ),
    Choose(
        "find_the_error",
        "One of these conclusions goes further than what we have shown. Which?",
        options=[
            Option(
                "Descent can be used on a loss that is not convex.",
                "That follows: it found a bottom from both starts. "
                "Only the promise of the lowest one is lost.",
            ),
            Option(
                "On probabilities, squared error is bounded.",
                "That follows: p is never more than 1 from y.",
            ),
            Option(
                "With cross-entropy, gradients can no longer vanish.",
                "It cancels only the last sigmoid's slope. Hidden sigmoids still saturate.",
            ),
            Option(
                "A flat loss curve need not mean that the model is good.",
                "That follows: the neuron's curve was flattest when it was most wrong.",
            ),
        ],
        answer="c",
        hints=["Which sigmoid did cross-entropy cancel? What if a model had two?"],
    ),
]
