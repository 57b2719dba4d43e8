"""Exercises for lesson 11."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array


def combine(gradients: Array, sizes: Array) -> Array:
    return sizes @ gradients / sizes.sum()


LESSON = "11"
EXERCISES = [
    Algebra(
        "two_shards",
        "One worker has 900 rows, whose mean slope is 2. Another has 100, whose mean slope is 12. "
        "What is the mean slope over all the rows?",
        answer="3",
        hints=["Turn each mean back into a sum."],
        why="The sums are 1800 and 1200, over 1000 rows.",
        mistakes=[
            Mistake("7", "That gives each worker an equal vote. Each row should have one."),
            Mistake("14", "That adds the means. We want the mean of all the rows."),
            Mistake("11", "The sizes have changed places."),
        ],
    ),
    Write(
        combine,
        "`gradients` has one row for each shard: its mean gradient. `sizes` holds the shards' numbers "
        "of rows. Return the gradient of the whole data.",
        cases=[
            (np.array([[2.0, -1], [12, 4], [0, 3]]), np.array([900.0, 100, 500])),
            (np.array([[1.0, 2, 3], [-4, 0.5, 6]]), np.array([3.0, 8])),
        ],
        hints=[
            "Multiply each row by its size, and add the rows up.",
            "`sizes @ gradients` does that.",
        ],
        why="Size times mean is a shard's sum. Add the sums, and divide by the number of rows in all.",
        mistakes=[
            Mistake(
                lambda g, sizes: g.mean(axis=0),
                "Every shard counts equally, whatever its size.",
            ),
            Mistake(lambda g, sizes: g.sum(axis=0), "The means are simply added."),
            Mistake(
                lambda g, sizes: sizes @ g,
                "That is the sum over all the rows, where the mean belongs.",
            ),
            Mistake(
                lambda g, sizes: sizes @ g / len(sizes),
                "That divides by the number of shards, not of rows.",
            ),
            Mistake(lambda g, sizes: combine(g, sizes) / len(sizes), "The mean is taken twice."),
            Mistake(
                lambda g, sizes: g.sum(axis=0) / sizes.sum(),
                "Each gradient is already a mean, not a sum.",
            ),
        ],
    ),
    Choose(
        "average_at_the_end",
        "Each worker trains on its own shard until it converges, and then we average "
        "their parameters, weighted by size. Do we get the best $\\theta$ for all the data?",
        options=[
            Option(
                "Yes, since the gradient is a sum.",
                "Gradients add when they are taken at the same θ. "
                "These workers have gone to different places.",
            ),
            Option(
                "Yes, if the loss is convex.",
                "Two parabolas of different curvature are convex, "
                "yet the bottom of their sum lies nearer the sharper one.",
            ),
            Option(
                "Not in general.",
                "The average of the shards' bottoms is not the bottom of their average.",
            ),
        ],
        answer="c",
        hints=[
            "Sketch a narrow parabola and a wide one, with different bottoms. Where is their sum lowest?"
        ],
    ),
    Choose(
        "stale_gradients",
        "A rate works well with one worker. With thirty that never wait for one another, it explodes. Why?",
        options=[
            Option(
                "Thirty workers add thirty times the noise.",
                "Each update is as noisy as before. "
                "Even exact gradients explode if they arrive late.",
            ),
            Option(
                "Each gradient describes where $\\theta$ was about thirty updates ago.",
                "They keep pushing after the bottom has been passed. "
                "The stable rate falls roughly as 1/delay.",
            ),
            Option(
                "The shards must have unequal sizes.",
                "That can tilt the answer, but equal shards explode too.",
            ),
        ],
        answer="b",
        hints=["What happens between a worker reading $\\theta$ and its update arriving?"],
    ),
    Algebra(
        "best_workers",
        "A round takes $W/K + a + cK$ with $K$ workers. Set its slope in $K$ to zero. Which $K$ is "
        "quickest? Give a formula in `W` and `c`.",
        answer="sqrt(W/c)",
        solve_for="K",
        hints=["The slope of $1/K$ is $-1/K^2$."],
        why="$-W/K^2 + c = 0$. So a hundred times the data justifies only ten times the workers.",
        mistakes=[
            Mistake("W/c", "The slope of W/K has K squared below it."),
            Mistake(
                "sqrt(c/W)",
                "The fraction is upside down: more work should call for more workers.",
            ),
        ],
        domains={"W": (0, np.inf), "c": (0, np.inf)},
    ),
]
