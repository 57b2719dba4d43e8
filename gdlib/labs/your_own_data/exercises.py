"""Exercises for lesson 13."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array


def scale_test(X_train: Array, X_test: Array) -> Array:
    return (X_test - X_train.mean(axis=0)) / X_train.std(axis=0)


TRAINING = "Use the training mean and spread, one of each for every column."

LESSON = "13"
EXERCISES = [
    Algebra(
        "one_hot_columns",
        "A table has 2 features that are numbers, one text feature with 4 categories, and another "
        "with 3. How many weights will a gaussian model have, not counting the bias?",
        answer="7",
        hints=["Each text feature's first category gets no column."],
        why="It is $2 + 3 + 2$. The bias covers the two reference categories.",
        mistakes=[
            Mistake(
                "9",
                "A column for every category would add up to the ones column, and be collinear.",
            ),
            Mistake("4", "Numbering the categories 0, 1, 2 … would claim that they have an order."),
            Mistake(
                "8",
                "That is one too many. Both text features lose a column, and the bias is not counted.",
            ),
        ],
    ),
    Write(
        scale_test,
        "Both arguments are arrays with a column for each feature. Return `X_test`, standardised "
        "for a model that was trained on the standardised `X_train`.",
        cases=[
            (np.array([[1.0, 10], [2, 40], [6, 10]]), np.array([[3.0, 30], [5, 0]])),
            (
                np.array([[0.0, 5, 1], [4, 7, 1], [1, 9, 3], [3, 2, 8]]),
                np.array([[2.0, 2, 2], [9, 1, 0]]),
            ),
        ],
        hints=["`X_train.mean(axis=0)` gives a mean for each column."],
        why="The test rows stand in for the future, so nothing may be learned from them.",
        mistakes=[
            Mistake(
                lambda a, b: scale_test(b, b),
                f"The test rows are scaled by their own figures. {TRAINING}",
            ),
            Mistake(
                lambda a, b: scale_test(np.r_[a, b], b),
                f"The test rows leak into the scaling. {TRAINING}",
            ),
            Mistake(
                lambda a, b: (b - a.mean()) / a.std(),
                f"All the columns share one mean. {TRAINING}",
            ),
            Mistake(
                lambda a, b: scale_test(a, a),
                "That is the training rows, scaled. Return the test rows.",
            ),
            Mistake(
                lambda a, b: (b - a.mean(0)) / a.std(0, ddof=1),
                "That spread divides by m − 1. We use `ddof=0`.",
            ),
        ],
    ),
    Choose(
        "clinic_explodes",
        "Case 1: what is wrong?",
        options=[
            Option(
                "The data is separable.",
                "That is a trouble of classifiers, and it makes the loss fall, not rise.",
            ),
            Option(
                "The rate is above the limit for these unscaled features.",
                "Raw areas make λmax tens of thousands, so the limit 2/λmax is tiny. Standardise.",
            ),
            Option("The model needs more steps.", "Every step makes it worse."),
        ],
        answer="b",
        hints=["How large are areas in m², and what does that do to the curvature?"],
    ),
    Choose(
        "clinic_crawls",
        "Case 2: the same data, with the rate lowered until it is stable. What is wrong now?",
        options=[
            Option(
                "The valley is narrow: the scaling is still bad.",
                "The rate suits the sharp axis, and the bias barely moves along the gentle one. "
                "Standardise.",
            ),
            Option(
                "Nothing, since the loss has stopped falling.",
                "Compare its bias with the best one.",
            ),
            Option(
                "It is stuck in a local minimum.",
                "Squared error on a line is convex: there is one bottom.",
            ),
        ],
        answer="a",
        hints=["Which parameter has hardly left zero?"],
    ),
    Choose(
        "clinic_two_answers",
        "Case 3: two starts give different weights, and the same loss. Why?",
        options=[
            Option(
                "One run has not converged.",
                "Their losses are equal, and both are the lowest possible.",
            ),
            Option(
                "The loss is not convex.",
                "It is convex, but its bottom is a level trough rather than a point.",
            ),
            Option(
                "The two columns are collinear.",
                "They say the same thing, so only the sum of their weights matters. "
                "Drop one, or add `l2`.",
            ),
        ],
        answer="c",
        hints=["Add up the two weights in each run."],
    ),
    Choose(
        "clinic_never_stops",
        "Case 4: accuracy is perfect, yet the weights grow however long we train. What should we do?",
        options=[
            Option(
                "Lower the rate, since it is diverging.",
                "The loss is falling, so this is not divergence.",
            ),
            Option(
                "Add a penalty, since the classes are separable.",
                "Surer is always better here, so there is no bottom until `l2` makes one.",
            ),
            Option(
                "Train until they settle.",
                "They never will: doubling them always lowers the loss.",
            ),
        ],
        answer="b",
        hints=["What does doubling $\\theta$ do, when every sample is on its right side?"],
    ),
    Choose(
        "clinic_too_good",
        "Case 5: the row number predicts the species, even on held-out rows. Will it work on a new bird?",
        options=[
            Option("Yes: that is what held-out rows prove.", "They share the same sorted file."),
            Option("No: the model has overfitted.", "One weight cannot memorise hundreds of rows."),
            Option(
                "No: the file was sorted, so the ID leaks the answer.",
                "A new bird's number says nothing about it. "
                "Use only what you would know at the time of predicting.",
            ),
        ],
        answer="c",
        hints=["What row number would tomorrow's bird get?"],
    ),
    Choose(
        "clinic_memorised",
        "Case 6: the training error is tiny, and the test error is huge. What helps?",
        options=[
            Option(
                "A penalty, fewer features, or more rows.",
                "It has overfitted: with nearly as many weights as rows, it learned the noise.",
            ),
            Option(
                "More steps, or a better solver.",
                "It is already at the very bottom of the training loss. That is the trouble.",
            ),
            Option(
                "More features.",
                "That gives it still more ways to memorise the training rows.",
            ),
        ],
        answer="a",
        hints=["Count the weights, and count the rows."],
    ),
]
