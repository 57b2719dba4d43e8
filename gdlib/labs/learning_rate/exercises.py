"""Exercises for lesson 04."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array


def rate_limit(X1: Array) -> float:
    H = X1.T @ X1 / len(X1)
    return 2 / np.linalg.eigvalsh(H).max()


def predict_new(theta: Array, x_train: Array, x_new: Array) -> Array:
    scaled = (x_new - x_train.mean()) / x_train.std()
    return theta[0] + theta[1] * scaled


def _curvatures(X1: Array) -> Array:
    return np.linalg.eigvalsh(X1.T @ X1 / len(X1))


LESSON = "04"
EXERCISES = [
    Choose(
        "predict_the_factor",
        "A loss has curvature $\\lambda = 10$, and we take $\\alpha = 0.15$. What does the error do?",
        options=[
            Option(
                "It shrinks, staying on one side.",
                "That needs a factor between 0 and 1. Work out 1 − αλ.",
            ),
            Option(
                "It changes sides at each step, and shrinks.",
                "The factor is −0.5: "
                "overshooting is harmless as long as it ends nearer than it began.",
            ),
            Option(
                "It changes sides at each step, and grows.",
                "αλ is above 1, so it overshoots. But growth needs a factor beyond −1.",
            ),
        ],
        answer="b",
        hints=["Work out $1 - \\alpha\\lambda$. Look at its sign, and at its size."],
    ),
    Algebra(
        "limit_in_new_units",
        "With areas in m², the limit on the learning rate is `a`. We switch to a smaller unit, so "
        "that every $x$ is `c` times larger. What is the limit now?",
        answer="a / c**2",
        hints=["$\\lambda$ is the mean of $x^2$. What happens to it?"],
        why="The curvature grows by $c^2$, so $2/\\lambda$ shrinks by $c^2$.",
        mistakes=[
            Mistake("a / c", "The curvature is the mean of x², not of x."),
            Mistake("a * c**2", "Larger features make a sharper bowl, which needs a smaller rate."),
            Mistake("a", "The houses are the same, but λ depends on the scaling of x."),
        ],
        domains={"a": (0, np.inf), "c": (0, np.inf)},
    ),
    Write(
        rate_limit,
        "Return the limit on the learning rate for squared error on `X1`. "
        "`np.linalg.eigvalsh(H)` gives the eigenvalues of `H`, and `len(X1)` is $m$.",
        cases=[(X1,) for _, X1, _ in amounts()],
        hints=["Build $H$ first.", "Which axis of the bowl explodes first?"],
        why="Every axis must shrink, and the sharpest is the first to fail.",
        mistakes=[
            Mistake(
                lambda X: 2 / _curvatures(X).min(),
                "That is the gentlest axis's limit. "
                "The sharpest explodes long before: the limit is 2/λmax.",
            ),
            Mistake(
                lambda X: 1 / _curvatures(X).max(),
                "That rate lands the sharpest axis in one step. "
                "The limit is a factor of 2 further on.",
            ),
            Mistake(
                lambda X: rate_limit(X) / len(X),
                "H is built from a sum, where a mean belongs.",
            ),
            Mistake(
                lambda X: rate_limit(X[:, 1:]),
                "The ones column is left out. The bias is part of the bowl.",
            ),
            Mistake(
                lambda X: 2 / (X.T @ X / len(X)).max(),
                "That uses H's largest entry, not its largest eigenvalue.",
            ),
            Mistake(
                lambda X: _curvatures(X).max(),
                "That is λmax itself. Now turn it into a rate.",
            ),
        ],
    ),
    Write(
        predict_new,
        "`theta` is the bias and weight learned on the standardised `x_train`. Return the "
        "predictions for the raw areas in the array `x_new`.",
        cases=[
            (np.array([500.0, 200]), np.array([50.0, 60, 100]), np.array([55.0, 80, 120, 90])),
            (np.array([3.0, -1.5]), np.array([1.0, 2, 4, 9, 5]), np.array([0.0, 7, 2])),
        ],
        edges=[
            ((np.array([1.0, 2]), np.array([1.0, 2, 6]), np.array([5.0])), "One new row fails.")
        ],
        hints=["The model only understands areas that were scaled exactly as in training."],
        why="The training mean and spread are part of the model, and every new row goes through them.",
        mistakes=[
            Mistake(
                lambda t, old, new: t[0] + t[1] * new,
                "Raw areas go into weights that were learned on scaled ones. "
                "Apply the training mean and spread first.",
            ),
            Mistake(
                lambda t, old, new: predict_new(t, new, new),
                "The new rows are scaled by their own mean and spread, "
                "so a price depends on its neighbours. Use the training mean and spread.",
            ),
            Mistake(
                lambda t, old, new: t[0] + t[1] * new / old.std(),
                "The training mean is not subtracted.",
            ),
            Mistake(
                lambda t, old, new: t[0] + t[1] * (new - old.mean()),
                "The training spread is not divided out.",
            ),
            Mistake(
                lambda t, old, new: t[0] + t[1] * (new - old.mean()) / old.std(ddof=1),
                "That spread divides by m − 1. Training used m, which is `ddof=0`.",
            ),
        ],
    ),
    Choose(
        "read_the_curve",
        "Your gradient passes its finite-difference check. The loss drops for three steps and then "
        "looks flat, but the parameters keep drifting. Doubling the rate makes it explode. What next?",
        options=[
            Option(
                "Stop, since it has converged.",
                "Parameters that keep drifting have not arrived.",
            ),
            Option(
                "Halve the rate.",
                "It is already stable, and a smaller rate crawls more slowly still.",
            ),
            Option(
                "Standardise the features.",
                "The sharp axis caps the rate while the gentle one crawls. "
                "Scaling brings their curvatures together.",
            ),
            Option(
                "Look for a bug in the gradient.",
                "The check has cleared it. A right gradient does just this in a narrow valley, "
                "where the limit 2/λmax is too low for the gentle axis.",
            ),
        ],
        answer="c",
        hints=["One direction is quick and another is very slow. What sets each pace?"],
    ),
]
