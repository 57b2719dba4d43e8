"""Exercises for lesson 00."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array


def predict_prices(rate: float, areas: Array) -> Array:
    return rate * areas


def average_miss(guesses: Array, prices: Array) -> float:
    return np.abs(guesses - prices).mean()


LESSON = "00"
EXERCISES = [
    Choose(
        "tilt_the_line",
        "In the figure above, what happens to the average miss as the slider goes from 0 to 6?",
        options=[
            Option(
                "It keeps falling.",
                "Only for a while. "
                "Once the line is above most dots, tilting it further takes it away from them.",
            ),
            Option(
                "It falls, and then rises.",
                "Too low and too high are both bad. "
                "Gradient descent looks for the bottom in between.",
            ),
            Option(
                "It falls to zero, and then rises.",
                "Zero would need one line through every dot, "
                "and houses of the same area sell for different prices.",
            ),
        ],
        answer="b",
        hints=["Drag the slider slowly from end to end, and watch the caption."],
    ),
    Algebra(
        "price_by_hand",
        "A builder charges 40 for the land, plus 3 for each square metre. Write the price of a "
        "house of `x` square metres as a formula.",
        answer="40 + 3*x",
        hints=["What would 10 square metres cost? Now put `x` where you used 10."],
        why="The land is paid for once, and the 3 is paid `x` times.",
        mistakes=[
            Mistake("3*x", "That is the building alone. The land must be paid for too."),
            Mistake("43*x", "That pays for the land again with every square metre."),
            Mistake(
                "40*x + 3",
                "The two numbers have changed places. Which one is paid per square metre?",
            ),
        ],
    ),
    Write(
        predict_prices,
        "`rate` is a price per square metre, and `areas` is an array. Return the array of prices.",
        cases=[(2.5, np.array([50.0, 60, 70])), (3.1, np.array([81.5, 120, 44, 200]))],
        hints=["Each price is the rate times an area.", "A number times an array needs no loop."],
        why="numpy multiplies every entry of the array by the number.",
        mistakes=[
            Mistake(
                lambda rate, areas: rate + areas,
                "That adds the rate. Every square metre costs that much.",
            ),
            Mistake(
                lambda rate, areas: areas / rate,
                "That divides, so a higher rate would lower the price.",
            ),
            Mistake(
                lambda rate, areas: (rate * areas).sum(),
                "That is the total. Keep one price per house.",
            ),
        ],
    ),
    Write(
        average_miss,
        "`guesses` and `prices` are arrays. Return the average miss: the mean distance between "
        "each guess and its price. A distance is never negative.",
        cases=[
            (np.array([100.0, 200, 300]), np.array([110.0, 170, 305])),
            (np.array([5.0, 1, 4, 2, 9]), np.array([1.5, 3, 18, 2.5, 1])),
        ],
        hints=["Subtract, drop the signs with `np.abs(…)`, and then take the `.mean()`."],
        why="The signs must go before the mean is taken, or high and low guesses would cancel.",
        mistakes=[
            Mistake(
                lambda g, p: (g - p).mean(),
                "High and low guesses cancel. A distance has no sign.",
            ),
            Mistake(
                lambda g, p: abs((g - p).mean()),
                "The signs are dropped too late: misses have already cancelled inside the mean.",
            ),
            Mistake(
                lambda g, p: abs(g - p).sum(),
                "That is the sum of the misses, not their mean.",
            ),
            Mistake(
                lambda g, p: ((g - p) ** 2).mean(),
                "That squares the misses. We will, but not yet.",
            ),
        ],
    ),
]
