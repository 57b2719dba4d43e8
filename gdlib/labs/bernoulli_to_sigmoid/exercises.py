"""Exercises for lesson 06."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array

OVERFLOW = (
    "It is right near zero, but not at large scores. There an exponential can overflow to inf, and "
    "inf/inf is nan; or a clipped value is too coarse."
)


def sigmoid(z: Array) -> Array:
    small = np.exp(-np.abs(z))
    return np.where(z >= 0, 1 / (1 + small), small / (1 + small))


LESSON = "06"
EXERCISES = [
    Choose(
        "why_not_step",
        "Three of these are true of the step function. Which is **false**? (*Monotone* means that "
        "it never turns back. An *inverse* recovers the input from the output.)",
        options=[
            Option(
                "Its slope is zero almost everywhere.",
                "That is true, and fatal: descent gets no signal.",
            ),
            Option(
                "It is not monotone.",
                "A monotone function never turns back, and the step never goes down. "
                "It is monotone, though this is often listed among its faults.",
            ),
            Option(
                "It jumps.",
                "That is true: a tiny change in the score can reverse a certain verdict.",
            ),
            Option("It has no inverse.", "That is true: all positive scores give the same output."),
        ],
        answer="b",
        hints=["Follow the graph from left to right. Does it ever go down?"],
    ),
    Algebra(
        "odds_to_probability",
        "Try it with a number first. The odds that a bird is male are 3. What is the probability?",
        answer="3/4",
        solve_for="p",
        hints=["Solve $p/(1 - p) = 3$: multiply both sides by $1 - p$."],
        why="Odds of three to one mean three males in every four birds.",
        mistakes=[
            Mistake("1/3", "Odds above 1 mean more likely than not."),
            Mistake("75", "A probability lies between 0 and 1. For a percentage, add the % sign."),
            Mistake("1/4", "That is the probability of a female."),
            Mistake("2/3", "Odds of 3 compare males with females, not with all the birds."),
            Mistake("sigmoid(3)", "That treats 3 as the log-odds. It is the odds themselves."),
        ],
    ),
    Write(
        sigmoid,
        "Return the sigmoid of each entry of the array `z`. It must give the right values for scores "
        "as large as ±800. `np.exp(u)` is $e^u$.",
        cases=[(np.array([-2.0, 0, 1]),), (np.array([0.3, -0.7, 5.5, -4.2, 2.0]),)],
        edges=[((np.array([-size, size]),), OVERFLOW) for size in (12.0, 40.0, 800.0)],
        hints=[
            "Start with the formula as it is written. Mind the brackets round the denominator.",
            "$e^{-|z|}$ never overflows. `np.where(z >= 0, a, b)` picks between two arrays.",
        ],
        why="$1/(1 + e^{-z})$ is safe for positive scores, and $e^z/(1 + e^z)$ for negative ones. "
        "Both need only $e^{-|z|}$.",
        mistakes=[
            Mistake(
                lambda z: sigmoid(-z),
                "It falls where it should rise. Check the sign in the exponent.",
            ),
            Mistake(
                lambda z: 1 + np.exp(-z),
                "That is the denominator alone. Without brackets, `1/1 + u` is `1 + u`.",
            ),
            Mistake(
                lambda z: 1 / (1 - np.exp(-z)),
                "Check the sign in the denominator: at z = 0 it divides by zero.",
            ),
            Mistake(
                lambda z: 1 / (1 - np.exp(z)),
                "The minus sign belongs inside the exponential.",
            ),
            Mistake(
                lambda z: np.where(z >= 0, 1.0, 0.0),
                "That is the step function's verdict, not a probability.",
            ),
            Mistake(
                lambda z: sigmoid(z - z.max()),
                "Subtracting the largest score changes the answer.",
            ),
            Mistake(
                lambda z: sigmoid(abs(z)),
                "Positive scores are right, but negative ones give the same values. "
                "The sign of z has been lost.",
            ),
            Mistake(
                lambda z: sigmoid(-abs(z)),
                "Negative scores are right, but positive ones give the same values. "
                "The sign of z has been lost.",
            ),
            Mistake(
                lambda z: sigmoid(z) * sigmoid(-z),
                "That is the sigmoid's slope, not the sigmoid.",
            ),
            Mistake(
                lambda z: np.tanh(z),
                "That is tanh, an S that runs from −1 to 1, not from 0 to 1.",
            ),
            Mistake(lambda z: sigmoid(2 * z), "The S is twice too steep: z is doubled somewhere."),
            Mistake(
                lambda z: np.exp(z) / np.exp(z).sum(),
                "The entries are made to add up to 1. "
                "Each score's probability should depend on that score alone.",
            ),
        ],
    ),
    Algebra(
        "boundary",
        "With a threshold of 0.5, at what $x$ is the boundary? Give a formula in `b` and `w`.",
        answer="-b/w",
        solve_for="x",
        hints=["At which score is the sigmoid 0.5?", "Set $b + wx$ equal to that score."],
        why="$p = 0.5$ means log-odds of zero, so $b + wx = 0$.",
        mistakes=[
            Mistake(
                "(0.5 - b)/w",
                "That is where the score is 0.5. We want the probability to be 0.5.",
            ),
            Mistake("-w/b", "The fraction is upside down. Solve for x one step at a time."),
            Mistake("-b", "That is right only when w = 1."),
        ],
    ),
    Choose(
        "which_is_the_link",
        "Three of these statements are common, and wrong. Which one is right?",
        options=[
            Option(
                "The sigmoid is the link function.",
                "The link goes from the mean to the score. The sigmoid goes the other way.",
            ),
            Option(
                "$A(\\eta)$ is the partition function.",
                "The partition function is the total, 1 + exp(η). A is its logarithm.",
            ),
            Option(
                "Any S-shaped curve can be $A'$ for the Bernoulli distribution.",
                "Rewriting the coin left no choice about A, and A has only one slope.",
            ),
            Option(
                "The logit is the link, and the sigmoid is $A'$.",
                "The logit takes p to η; A′ takes η back.",
            ),
        ],
        answer="d",
        hints=["Which function starts from $p$, and which one starts from $\\eta$?"],
    ),
    Algebra(
        "poisson_mean",
        "A distribution for counts has $A(\\eta) = e^\\eta$. Apply the three assumptions: what does "
        "its GLM predict? Give a formula in `b`, `w` and `x`. Write $e^u$ as `exp(u)`.",
        answer="exp(b + w*x)",
        hints=["Assumption 2 asks for the slope of $A$.", "Assumption 3 says what $\\eta$ is."],
        why="The mean is $A'(\\eta) = e^\\eta$, with $\\eta = b + wx$. It is never negative, as suits a count.",
        mistakes=[
            Mistake(
                "w*exp(b + w*x)",
                "That is a slope in x. Take the slope in η, and only then put the score in.",
            ),
            Mistake("b + w*x", "That is η. The prediction is the slope of A there."),
            Mistake(
                "sigmoid(b + w*x)",
                "The sigmoid was the slope of the coin's A. This A is different.",
            ),
        ],
    ),
]
