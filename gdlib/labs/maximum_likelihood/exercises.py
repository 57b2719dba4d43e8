"""Exercises for lesson 02."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array


def normal_density(noise: Array, sigma: float) -> Array:
    return np.exp(-(noise**2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))


def minus_log_likelihood(r: Array, sigma: float) -> float:
    return len(r) / 2 * np.log(2 * np.pi * sigma**2) + (r**2).sum() / (2 * sigma**2)


CASES = [(np.array([-1.0, 0.5, 2]), 3.0), (np.array([0.3, -0.2, 0.9, -1.1, 0.1]), 0.7)]

LESSON = "02"
EXERCISES = [
    Choose(
        "many_residuals",
        "The noise in 100 house prices is lopsided. We collect a million more houses of the same "
        "kind. What does the histogram of their noise look like?",
        options=[
            Option(
                "A bell, by the central limit theorem.",
                "The theorem is about adding many effects within each house. "
                "More houses add nothing up: they only fill in the same histogram.",
            ),
            Option(
                "Lopsided, as before, but smoother.",
                "More data shows the true shape more clearly. It does not change the shape.",
            ),
            Option(
                "Much narrower.",
                "Each house is as noisy as before. It is their mean that becomes steadier.",
            ),
        ],
        answer="b",
        hints=["The left-hand panel already has 10,000 houses. Is it a bell?"],
    ),
    Write(
        normal_density,
        "Return the density at each entry of the array `noise`. You will need `np.exp`, `np.sqrt` and `np.pi`.",
        cases=CASES,
        hints=["Build the exponent first. Put brackets round everything that you divide by."],
        why="The exponential gives the shape, and the constant makes the area 1.",
        mistakes=[
            Mistake(
                lambda e, s: normal_density(e, s) / np.sqrt(np.pi),
                "π has slipped out of the square root. The area under that curve is 0.564.",
            ),
            Mistake(lambda e, s: normal_density(e, s) * s, "The constant in front has lost its σ."),
            Mistake(
                lambda e, s: normal_density(e, s) * 2 * np.pi,
                "√(2π) multiplies where it should divide. Put brackets round the divisor.",
            ),
            Mistake(
                lambda e, s: np.exp(-(e**2) / (2 * s**2)),
                "The shape is right, but the constant is missing.",
            ),
            Mistake(
                lambda e, s: normal_density(e * s**2, s),
                "σ² multiplies in the exponent where it should divide. "
                "Put brackets round the divisor.",
            ),
            Mistake(
                lambda e, s: normal_density(e * np.sqrt(s), s),
                "σ is not squared in the exponent.",
            ),
            Mistake(
                lambda e, s: normal_density(e * np.sqrt(2), s),
                "The 2 is missing from the exponent.",
            ),
            Mistake(
                lambda e, s: np.exp(e**2 / (2 * s**2)) / (s * np.sqrt(2 * np.pi)),
                "The exponent has lost its minus sign, so large noise is the most likely.",
            ),
        ],
    ),
    Choose(
        "density_above_one",
        "With $\\sigma = 0.1$, the density at zero is about 4. What does that mean?",
        options=[
            Option(
                "The formula is wrong, since nothing has probability 4.",
                "A density is not a probability. "
                "It is probability per unit of width, and it can be any size.",
            ),
            Option(
                "Noise of exactly zero is four times as likely as not.",
                "Any one exact value has probability zero. Only ranges have probabilities.",
            ),
            Option(
                "A range of width 0.01 round zero has a probability of about 0.04.",
                "Height times width is area.",
            ),
        ],
        answer="c",
        hints=["Probability is the area of a strip under the curve."],
    ),
    Algebra(
        "log_of_a_bell",
        "Use the rules to write $-\\ln(c \\, e^{-u})$ with no $e$ in it, for a positive $c$. Write "
        "$\\ln c$ as `ln(c)`.",
        answer="u - ln(c)",
        hints=[
            "The logarithm of a product is a sum.",
            "$\\ln e^{-u} = -u$. Then change both signs.",
        ],
        why="$\\ln(c\\,e^{-u}) = \\ln c - u$, and the minus in front reverses it.",
        mistakes=[
            Mistake(
                "u*ln(c)",
                "The logarithm turns a product into a sum, not into another product.",
            ),
            Mistake("-ln(c) - u", "The minus sign in front applies to both terms."),
            Mistake("u - c", "c is inside the logarithm too."),
        ],
        without=["exp"],
        domains={"c": (0, np.inf)},
    ),
    Write(
        minus_log_likelihood,
        "Return $-\\ln L$ for the array of residuals `r`. It must work for thousands of them. "
        "`np.log` is $\\ln$.",
        cases=CASES,
        edges=[
            (
                (np.linspace(-9, 9, 2000), 5.0),
                "It is right for a few samples, but with 2,000 the product underflows to zero, which "
                "gives log(0). Add logarithms instead of multiplying densities.",
            )
        ],
        hints=["Use the last line of the working. $m$ is `len(r)`."],
        why="Adding logarithms never forms the tiny product.",
        mistakes=[
            Mistake(
                lambda r, s: (r**2).sum() / (2 * s**2),
                "The first term is missing. It does not depend on θ, but it is part of the answer.",
            ),
            Mistake(
                lambda r, s: minus_log_likelihood(r, s) / len(r),
                "That is the mean. This one is a sum.",
            ),
            Mistake(
                lambda r, s: np.log(2 * np.pi * s**2) / 2 + (r**2).sum() / (2 * s**2),
                "The constant is counted once, but every sample brings one.",
            ),
            Mistake(lambda r, s: normal_density(r, s).prod(), "That is the likelihood itself."),
            Mistake(
                lambda r, s: minus_log_likelihood(r * s**2, s),
                "σ² multiplies where it should divide. Put brackets round the divisor.",
            ),
        ],
    ),
]
