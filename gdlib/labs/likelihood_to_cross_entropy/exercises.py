"""Exercises for lesson 07."""

from collections.abc import Callable

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts, labels, large_scores
from gdlib.inputs import Array
from gdlib.labs.mse_gradient.exercises import BROADCAST, mse_gradient
from gdlib.losses import sigmoid

LARGE = (
    "It is right for small scores, but not for large ones. There p rounds to 0 or 1, giving log(0), "
    "or an exponential overflows; clipping only hides this. Work from the scores, with "
    "`np.logaddexp`."
)


def cross_entropy_gradient(theta: Array, X1: Array, y: Array) -> Array:
    p = 1 / (1 + np.exp(-X1 @ theta))
    return X1.T @ (p - y) / len(y)


def cross_entropy(theta: Array, X1: Array, y: Array) -> float:
    z = X1 @ theta
    return (np.logaddexp(0, z) - y * z).mean()


def penalised_gradient(gradient: Array, theta: Array, strength: float) -> Array:
    from_penalty = strength * theta
    from_penalty[0] = 0
    return gradient + from_penalty


def _from_p(cost: Callable[[Array, Array], Array]) -> Callable[..., float]:
    return lambda theta, X1, y: cost(sigmoid(X1 @ theta), y).mean()


LESSON = "07"
EXERCISES = [
    Algebra(
        "likelihood_of_three",
        "A rival model gives the same three birds $p = (0.9, 0.6, 0.9)$. What is its likelihood?",
        answer="0.9 * 0.4 * 0.9",
        hints=["The second bird is female. What probability did the model give to that?"],
        why="It is 0.324. The rival is surer of the males, but its one mistake leaves it behind 0.336.",
        mistakes=[
            Mistake(
                "0.486",
                "That multiplies the three probabilities of being male. One bird is female.",
            ),
            Mistake("2.2", "Probabilities of independent events multiply; they do not add."),
            Mistake("0.006", "Each factor is the probability of the wrong label."),
        ],
    ),
    Choose(
        "what_is_bernoulli",
        "In logistic regression, what has a Bernoulli distribution?",
        options=[
            Option(
                "The error, $y - p$.",
                "A Bernoulli quantity is 0 or 1. The error is −p or 1 − p.",
            ),
            Option(
                "The prediction, $p$.",
                "Given the features, p is a fixed number. It is the coin's bend, not the toss.",
            ),
            Option(
                "The label, $y$, given the features.",
                "It is 1 with probability p, and 0 otherwise. For prices we added normal noise to the "
                "prediction. Here nothing is added: the label itself is the coin toss.",
            ),
        ],
        answer="c",
        hints=["Which of the three can only ever be 0 or 1?"],
    ),
    Write(
        cross_entropy_gradient,
        "Return the gradient of the cross-entropy. `X1` has its column of ones, and `y` holds 0 and "
        "1. You may use `gd.sigmoid`.",
        cases=labels(),
        hints=["Start from your `mse_gradient`. Only the prediction changes."],
        why="It is the gradient of linear regression, with $p = \\sigma(z)$ as the prediction.",
        mistakes=[
            Mistake(mse_gradient, "The residual uses the score. It should use the probability."),
            Mistake(
                lambda t, X, y: X.T @ ((p := sigmoid(X @ t)) * (1 - p) * (p - y)) / len(y),
                "The sigmoid's slope is still there. Under cross-entropy it cancels.",
            ),
            Mistake(
                lambda t, X, y: X.T @ ((X @ t >= 0) - y) / len(y),
                "The residual uses the verdict, 0 or 1. It should use the probability.",
            ),
            Mistake(
                lambda t, X, y: cross_entropy_gradient(-t, X, y),
                "Check the sign inside the sigmoid.",
            ),
            Mistake(
                lambda t, X, y: X.T @ sigmoid(X @ t - y) / len(y),
                "The label is subtracted inside the sigmoid. Check the brackets.",
            ),
            Mistake(lambda t, X, y: X.T @ (sigmoid(X @ t)[:, None] - y) / len(y), BROADCAST),
        ],
    ),
    Write(
        cross_entropy,
        "Return the mean cross-entropy as one number. It must be right for scores as large as ±800.",
        cases=labels(),
        edges=[(case, LARGE) for case in large_scores()],
        hints=[
            "Find the scores, `z = X1 @ theta`.",
            "Use the last line of the working, with `np.logaddexp` for its first term.",
        ],
        why="$\\ln(1 + e^z) - yz$ is the same loss, and `logaddexp` finds its first term safely.",
        mistakes=[
            Mistake(
                _from_p(lambda p, y: -y * np.log(p)),
                "Only the samples with y = 1 are charged. The term for y = 0 is missing.",
            ),
            Mistake(
                _from_p(lambda p, y: -(1 - y) * np.log(p) - y * np.log(1 - p)),
                "The two labels have changed places: check the sign of the score, "
                "and which term goes with y.",
            ),
            Mistake(
                _from_p(lambda p, y: -y * np.log(p) + (1 - y) * np.log(1 - p)),
                "The minus sign reaches only the term for y = 1. It belongs to both.",
            ),
            Mistake(
                _from_p(lambda p, y: y * np.log(p) - (1 - y) * np.log(1 - p)),
                "The minus sign reaches only the term for y = 0. It belongs to both.",
            ),
            Mistake(
                _from_p(lambda p, y: -y * np.log(p) - (1 - y) * (1 - np.log(p))),
                "ln(1 − p) is not 1 − ln p.",
            ),
            Mistake(
                _from_p(lambda p, y: -y * np.log(p) - (1 - y) * np.log(1 - p[:, None])),
                BROADCAST,
            ),
            Mistake(
                _from_p(lambda p, y: np.logaddexp(0, p) - y * p),
                "That formula wants the score, but it is given the probability.",
            ),
            Mistake(
                _from_p(lambda p, y: (p - y) ** 2),
                "That is squared error on the probabilities.",
            ),
            Mistake(
                lambda t, X, y: np.mean(np.logaddexp(0, -y * (X @ t))),
                "That formula is for labels −1 and 1. The labels here are 0 and 1.",
            ),
            Mistake(
                lambda t, X, y: cross_entropy(t, X, 2 * y - 1),
                "The labels are recoded as −1 and 1, but this formula is for labels 0 and 1.",
            ),
            Mistake(lambda t, X, y: cross_entropy(t, X, -y), "Check the sign of the term yz."),
            Mistake(
                lambda t, X, y: np.mean(np.logaddexp(0, -X @ t) - y * (X @ t)),
                "Check the sign of the score inside the logarithm.",
            ),
            Mistake(
                lambda t, X, y: cross_entropy(t, X, y) / np.log(2),
                "The logarithm is to base 2. We use ln, `np.log`.",
            ),
            Mistake(
                lambda t, X, y: cross_entropy(t, X, y) / np.log(10),
                "The logarithm is to base 10. We use ln, `np.log`.",
            ),
        ],
    ),
    Write(
        penalised_gradient,
        "`gradient` is the plain gradient at `theta`, and `strength` is $\\lambda$. Return the "
        "gradient of the penalised loss. Remember which entry is spared. "
        "To change one entry of an array, work on a `.copy()`.",
        cases=[(y[: len(t)], t, s) for (t, _, y), s in zip(amounts(), [0.1, 0.3, 0.25, 0.7])],
        hints=["`theta[0]` is the bias, and `theta[1:]` are the weights."],
        why="Every weight is pulled towards zero in proportion to its size. The bias is not.",
        scaled="strength",
        mistakes=[
            Mistake(
                lambda g, t, s: g + s * t,
                "The weights are right, but the bias is penalised too.",
            ),
            Mistake(
                lambda g, t, s: g + s * t * (np.arange(len(t)) != 1),
                "The wrong entry is spared. The bias is entry 0, not entry 1.",
            ),
            Mistake(
                lambda g, t, s: g + s * np.r_[t[:-1], 0],
                "The last entry is spared, but the bias is the first.",
            ),
            Mistake(
                lambda g, t, s: g + s * np.r_[0, t[1:] ** 2],
                "That adds the squares. The gradient needs their slopes.",
            ),
            Mistake(
                lambda g, t, s: np.r_[0, (g + s * t)[1:]],
                "The bias's whole slope is set to zero. It is spared only the penalty's part.",
            ),
            Mistake(
                lambda g, t, s: s * np.r_[0, t[1:]],
                "That is only the penalty's part. Add it to the gradient.",
            ),
        ],
    ),
]
