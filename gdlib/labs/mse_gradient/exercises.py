"""Exercises for lesson 03."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array

BROADCAST = (
    "Broadcasting has struck: an (m, 1) column minus a flat (m,) vector has shape (m, m), so every "
    "prediction meets every target. Print the shape of your residuals."
)
NO_BIAS = "The bias is left out of the predictions. `X1` already has the ones column for it."
PLUS = "The targets are added to the predictions. Check the sign in the residual."


def mse_loss(theta: Array, X1: Array, y: Array) -> float:
    r = X1 @ theta - y
    return (r**2).sum() / (2 * len(y))


def mse_gradient(theta: Array, X1: Array, y: Array) -> Array:
    r = X1 @ theta - y
    return X1.T @ r / len(y)


def _broadcast_residuals(theta: Array, X1: Array, y: Array) -> Array:
    return (X1 @ theta)[:, None] - y


LESSON = "03"
EXERCISES = [
    Write(
        mse_loss,
        "Return the loss $J$ as one number. `theta` has shape `(n + 1,)`, `X1` has shape "
        "`(m, n + 1)` with its column of ones, and `y` has shape `(m,)`. Use only these three.",
        cases=amounts(),
        hints=[
            "The predictions are `X1 @ theta`.",
            "Square the residuals, add, divide by `2 * len(y)`.",
        ],
        why="It is the formula, read from the inside out: predict, subtract, square, add, divide.",
        mistakes=[
            Mistake(lambda t, X, y: np.mean(_broadcast_residuals(t, X, y) ** 2) / 2, BROADCAST),
            Mistake(
                lambda t, X, y: np.sum(_broadcast_residuals(t, X, y) ** 2) / (2 * len(y)), BROADCAST
            ),
            Mistake(
                lambda t, X, y: np.mean(X @ t - y**2) / 2,
                "Only y is squared. Put brackets round the residual.",
            ),
            Mistake(
                lambda t, X, y: np.var(X @ t - y) / 2,
                "A variance subtracts the mean residual first.",
            ),
            Mistake(
                lambda t, X, y: mse_loss(t[:2], X[:, :2], y),
                "Only the first feature is used.",
            ),
            Mistake(
                lambda t, X, y: (X @ t - y) ** 2 / (2 * len(y)),
                "You return an array of shape (m,), one cost per sample, "
                "where one number is wanted. `*` does not add up; `@` or a sum does.",
            ),
            Mistake(
                lambda t, X, y: np.sum(X @ t - y) ** 2 / (2 * len(y)),
                "The residuals are added up and then squared, so they cancel. "
                "Square each one first.",
            ),
            Mistake(lambda t, X, y: np.mean(X @ t - y) / 2, "The residuals are never squared."),
            Mistake(
                lambda t, X, y: np.mean(abs(X @ t - y)) / 2,
                "That uses the residuals' sizes, not their squares.",
            ),
            Mistake(
                lambda t, X, y: np.linalg.norm(X @ t - y) / (2 * len(y)),
                "That uses the length of r. The loss needs its squared length.",
            ),
            Mistake(
                lambda t, X, y: np.sqrt(np.mean((X @ t - y) ** 2)),
                "There is no square root in this loss.",
            ),
            Mistake(
                lambda t, X, y: mse_loss(t, X, y) * len(y) ** 2,
                "It is too large by a factor of m². "
                "`/ 2 * m` multiplies by m: a mean needs brackets round the divisor.",
            ),
            Mistake(lambda t, X, y: mse_loss(t, X, -y), PLUS),
            Mistake(lambda t, X, y: mse_loss(t[1:], X[:, 1:], y), NO_BIAS),
            Mistake(
                lambda t, X, y: mse_loss(t, X, y - t[0]),
                "The bias is added twice. `X1` already has the ones column for it.",
            ),
        ],
    ),
    Algebra(
        "one_sample_slope",
        "Try the chain rule on one sample with one feature. Its loss is $(b + wx - y)^2 / 2$. What "
        "is the slope of that in $w$? Give a formula in `b`, `w`, `x` and `y`.",
        answer="(b + w*x - y)*x",
        hints=["Call the bracket $r$. What is the slope of $r^2/2$ in $r$? And of $r$ in $w$?"],
        why="The slope of $r^2/2$ is $r$, and $r$ rises by $x$ for each unit of $w$. Multiply the two.",
        mistakes=[
            Mistake(
                "b + w*x - y",
                "That is the slope in b. How fast does the bracket move when w moves?",
            ),
            Mistake(
                "(b + w*x - y)*w",
                "The second factor is the slope of wx in w, which is not w.",
            ),
            Mistake(
                "x",
                "That is only how the residual responds to w. "
                "How does the loss respond to the residual?",
            ),
        ],
    ),
    Choose(
        "where_the_sum_went",
        "Which of these statements about the slopes is true?",
        options=[
            Option(
                "$\\partial J/\\partial b$ has shape $(m, 1)$, since each sample has a residual.",
                "Each sample gives one route from b to J, but the routes add. "
                "One parameter has one slope.",
            ),
            Option(
                "The matrix form is shorter because the sum over samples is dropped.",
                "Write out one entry of Xᵀr, and you will find all m terms, added up.",
            ),
            Option(
                "$X^\\top r$ holds $n$ sums, each over all $m$ samples.",
                "Each row of Xᵀ is one feature, and the product adds along it.",
            ),
            Option(
                "$Xr$ would do just as well as $X^\\top r$.",
                "X has n columns and r has m entries, so that product does not exist. "
                "If m = n it exists, and adds the wrong things.",
            ),
        ],
        answer="c",
        hints=["Look at the product that is written out above. How many terms are in each entry?"],
    ),
    Write(
        mse_gradient,
        "Return the gradient of $J$, with the same shape as `theta`. The arguments are as in "
        "`mse_loss`. In numpy, the transpose of `X1` is `X1.T`.",
        cases=amounts(),
        hints=[
            "First find the residuals, of shape `(m,)`.",
            "Then multiply by `X1.T`, and divide.",
        ],
        why="`X1.T @ r` adds feature times residual over the samples, for every parameter at once.",
        mistakes=[
            Mistake(lambda t, X, y: X.T @ _broadcast_residuals(t, X, y) / len(y), BROADCAST),
            Mistake(
                lambda t, X, y: (X.T @ _broadcast_residuals(t, X, y)).sum(axis=1) / len(y),
                BROADCAST,
            ),
            Mistake(
                lambda t, X, y: X.T * (X @ t - y) / len(y),
                "The result has the shape of X1.T, (n + 1, m), not (n + 1,). "
                "`*` multiplies entry by entry and never adds up; `@` does both.",
            ),
            Mistake(
                lambda t, X, y: np.full(len(t), np.mean(X @ t - y)),
                "Every parameter gets the bias's slope. "
                "A weight's slope also involves its own feature.",
            ),
            Mistake(
                lambda t, X, y: np.cumsum(mse_gradient(t, X, y)),
                "Each entry includes the ones before it. "
                "Is an accumulator never reset between parameters?",
            ),
            Mistake(
                lambda t, X, y: mse_gradient(t, X, y)[1:],
                "The result's shape is one short: the bias's slope is missing.",
            ),
            Mistake(
                lambda t, X, y: np.r_[0, mse_gradient(t, X, y)[1:]],
                "The weights' slopes are right, but the bias's is left at zero.",
            ),
            Mistake(
                lambda t, X, y: X.mean(axis=0) * np.mean(X @ t - y),
                "Features and residuals are averaged separately. "
                "Multiply them sample by sample first.",
            ),
            Mistake(
                lambda t, X, y: X.reshape(-1, len(y)) @ (X @ t - y) / len(y),
                "`reshape` is not a transpose: it refills the table in reading order.",
            ),
            Mistake(lambda t, X, y: mse_gradient(t, X, 0 * y), "The targets are never subtracted."),
            Mistake(
                lambda t, X, y: X.T @ (X @ t - y) ** 2 / len(y),
                "The residuals are still squared. Differentiating took the square away.",
            ),
            Mistake(lambda t, X, y: mse_gradient(t, X, -y), PLUS),
            Mistake(lambda t, X, y: X.T @ (X[:, 1:] @ t[1:] - y) / len(y), NO_BIAS),
        ],
    ),
    Algebra(
        "second_step",
        "Take the next step by hand, for the bias alone. With the residuals printed above and "
        "$\\alpha = 0.1$, what does $b$ become? Give three decimals.",
        answer="0.35 - 0.1*(0.3 + 1.25 + 2.2 + 3.15)/4",
        hints=[
            "The slope for $b$ is the mean of the new residuals.",
            "Step from $b = 0.35$, against it.",
        ],
        why="The mean residual is now 1.725, so the bias falls by 0.1725, to 0.1775.",
        mistakes=[
            Mistake(
                "0.7",
                "That reuses the first step's slope. It is stale: the residuals have changed.",
            ),
            Mistake(
                "0.5225",
                "That steps along the slope. Check the sign: descent steps against it.",
            ),
            Mistake("-0.34", "That uses the sum of the residuals, where the mean belongs."),
            Mistake("1.725", "That is the slope. Now use it to take the step."),
            Mistake("-0.1725", "That is the change in b. Add it to where b stands now."),
        ],
    ),
    Choose(
        "shapes_prove",
        "A friend's gradient function returns an array of the right shape. What is the best next check?",
        options=[
            Option(
                "None: if the shapes match, the formula is right.",
                "A lost 1/m or a wrong sign leaves every shape as it was.",
            ),
            Option(
                "See that it is zero at a perfect fit.",
                "At a perfect fit every residual is zero, so any multiple of the gradient passes, "
                "even a negative one.",
            ),
            Option(
                "See that the loss falls during descent.",
                "That catches a wrong sign. But a gradient that is twice too large, "
                "or has one entry stuck at zero, lowers the loss too.",
            ),
            Option(
                "Compare it with finite differences at a random $\\theta$.",
                "That tests every entry's sign and size, "
                "with no algebra that could share the mistake.",
            ),
        ],
        answer="d",
        hints=[
            "Suppose that the function returns twice the true gradient. Which check would notice?"
        ],
    ),
]
