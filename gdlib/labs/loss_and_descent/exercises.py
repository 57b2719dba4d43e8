"""Exercises for lesson 01."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array

CASES = [(float(theta[0]), X1[:, 1], y) for theta, X1, y in amounts()]


def line_loss(theta: float, x: Array, y: Array) -> float:
    r = theta * x - y
    return (r**2).mean() / 2


def line_descent(theta: float, x: Array, y: Array, learning_rate: float, steps: int) -> float:
    for _ in range(steps):
        r = theta * x - y
        theta = theta - learning_rate * (r * x).mean()
    return theta


LESSON = "01"
EXERCISES = [
    Choose(
        "what_we_seek",
        "Which $\\theta$ are we looking for?",
        options=[
            Option(
                "The smallest $\\theta$.",
                "A price of 0 per m² is smaller, and far worse. "
                "It is the loss that we want to be small.",
            ),
            Option(
                "The $\\theta$ that makes the loss zero.",
                "That would be nice, but the curve never reaches zero: "
                "no one price per m² fits all three houses.",
            ),
            Option(
                "The $\\theta$ with the smallest loss.",
                "We want the place where the curve is lowest.",
            ),
        ],
        answer="c",
        hints=[
            "In the right-hand panel, is the best point the furthest left, or the furthest down?"
        ],
    ),
    Write(
        line_loss,
        "Return the loss $J$. `theta` is one number, and `x` and `y` are arrays of any equal length.",
        cases=CASES,
        hints=[
            "The residuals are `theta * x - y`.",
            "Square them, take the `.mean()`, and halve it.",
        ],
        why="The mean divides the sum by $m$ for us, and that leaves the half.",
        mistakes=[
            Mistake(
                lambda t, x, y: (t * x - y).mean() / 2,
                "The residuals are never squared, so they cancel.",
            ),
            Mistake(
                lambda t, x, y: (t * x - y).mean() ** 2 / 2,
                "The mean is squared. Square each residual first.",
            ),
            Mistake(
                lambda t, x, y: (t * x - y**2).mean() / 2,
                "Only y is squared. Put brackets round the residual.",
            ),
            Mistake(
                lambda t, x, y: abs(t * x - y).mean() / 2,
                "That uses the residuals' sizes, not their squares.",
            ),
            Mistake(
                lambda t, x, y: np.mean((t * x[:, None] - y) ** 2) / 2,
                "Broadcasting compares every prediction with every price. "
                "Keep both arrays in the shape that they came in.",
            ),
        ],
    ),
    Algebra(
        "slope_of_a_parabola",
        "Use the same trick on $f = 3\\theta^2 + 5\\theta$. Put in $\\theta + h$, subtract $f$, "
        "divide by $h$, and let $h$ vanish. What is the slope? You can type $\\theta$ as `theta`.",
        answer="6*theta + 5",
        hints=[
            "$3(\\theta + h)^2 = 3\\theta^2 + 6\\theta h + 3h^2$.",
            "The change is $6\\theta h + 3h^2 + 5h$.",
        ],
        why="Dividing the change by $h$ gives $6\\theta + 3h + 5$, and the $3h$ vanishes.",
        mistakes=[
            Mistake("3*theta + 5", "Expanding the square gives two equal middle terms, not one."),
            Mistake("3*theta**2 + 5*theta", "That is f itself: the height, not the slope."),
            Mistake("6*theta", "The part 5θ rises too."),
            Mistake("6*theta + 5*theta", "When θ grows by h, 5θ grows by 5h. Now divide by h."),
        ],
    ),
    Algebra(
        "next_theta",
        "At $\\theta = 100$ the residuals are 0, 500 and 1000. With $\\alpha = 0.0001$, what is the "
        "next $\\theta$? Give at least one decimal.",
        answer="100 - 0.0001*(500*60 + 1000*70)/3",
        hints=[
            "The slope is the mean of residual times area.",
            "It is positive, so $\\theta$ should fall.",
        ],
        why="The slope is $100{,}000/3$, so $\\theta$ falls by 3.33, to 96.67.",
        mistakes=[
            Mistake(
                "310/3",
                "That steps along the slope. Check the sign: descent steps against it.",
            ),
            Mistake("90", "That uses the sum, where the mean belongs."),
            Mistake("99.95", "Each residual must be multiplied by its house's area."),
        ],
    ),
    Write(
        line_descent,
        "Start from the number `theta`, take `steps` steps, and return where you end. To repeat "
        "something, indent it under `for _ in range(steps):`.",
        cases=[(*case, 0.05, 1) for case in CASES],
        edges=[
            ((*CASES[0], 0.1, 2), "Step 1 is right, but the paths part at step 2."),
            ((*CASES[1], 0.2, 30), "Two steps are right, but not thirty."),
        ],
        scaled="learning_rate",
        hints=["Inside the loop: find the residuals, then the slope, then the new `theta`."],
        why="The residuals change whenever $\\theta$ does, so they are found afresh in each pass.",
        mistakes=[
            Mistake(
                lambda t, x, y, a, n: t - n * a * ((t * x - y) * x).mean(),
                "Step 1 is right, but step 2 reuses its slope, which is stale by then. "
                "Find the slope inside the loop.",
            ),
            Mistake(
                lambda t, x, y, a, n: t - a * (t * x - y).mean(),
                "Each residual must be multiplied by its x.",
            ),
            Mistake(
                lambda t, x, y, a, n: t - a * line_loss(t, x, y),
                "That steps by the loss. Step by its slope.",
            ),
            Mistake(
                lambda t, x, y, a, n: -a * ((t * x - y) * x).mean(),
                "theta is replaced by the step, rather than moved by it. "
                "Check the sign: `=-` is not `-=`.",
            ),
            Mistake(
                lambda t, x, y, a, n: line_descent(t, x, y, 1, n),
                "The learning rate is never used, so the steps are far too long.",
            ),
        ],
    ),
    Algebra(
        "partial_slope",
        "Let $f = b^2 + 3bw + w^2$. What is $\\partial f / \\partial b$? Treat $w$ as a fixed number.",
        answer="2*b + 3*w",
        hints=["If $w$ were 5, $f$ would be $b^2 + 15b + 25$. What is the slope of that?"],
        why="$b^2$ has slope $2b$, $3bw$ is a straight line in $b$ with slope $3w$, and $w^2$ stays still.",
        mistakes=[
            Mistake("3*b + 2*w", "That is the slope in w."),
            Mistake(
                "2*b + 3*w + w**2",
                "w² does not change when b moves, so it adds nothing to the slope.",
            ),
            Mistake("2*b + 3", "w is fixed, but it still multiplies b."),
            Mistake("b**2 + 3*b*w + w**2", "That is f itself: the height, not the slope."),
            Mistake("2*b", "The middle term contains b too."),
        ],
    ),
]
