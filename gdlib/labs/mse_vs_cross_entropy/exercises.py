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
    slopes = (p - y) * p * (1 - p)
    return X1.T @ slopes / len(y)


LESSON = "08"
EXERCISES = [
    Algebra(
        "squared_cost_of_a_male",
        "A penguin is male, so $y = 1$, but the model gives him only $p = 0.2$. "
        "What is his squared error $S$?",
        answer="0.32",
        hints=["Find the residual $p - y$ first. Then square it, and halve the result."],
        why="The residual is $-0.8$, and $0.64 / 2 = 0.32$.",
        mistakes=[
            Mistake("0.64", "Our squared error is halved."),
            Mistake("0.02", "That would be the cost of a female. His label is 1."),
            Mistake("-0.8", "That is the residual. Now square it, and halve the result."),
        ],
    ),
    Algebra(
        "squared_slope",
        "Now do it with letters, for any label $y$ and any $p = \\sigma(z)$. What is the slope of "
        "$S = (p - y)^2/2$ in $z$? Give a formula in `p` and `y`.",
        answer="(p - y)*p*(1 - p)",
        hints=[
            "Multiply the slope of $S$ in $p$ by the slope of $p$ in $z$.",
            "$\\sigma' = \\sigma(1 - \\sigma)$.",
        ],
        why="The chain rule gives the residual times the sigmoid's slope.",
        mistakes=[
            Mistake("p - y", "That is the slope in p. The chain has one more stage, from p to z."),
            Mistake("p*(1 - p)", "That is the sigmoid's slope alone. How does S respond to p?"),
            Mistake(
                "(p - y)*z*(1 - z)",
                "The sigmoid's slope is written with its output, not its input.",
            ),
            Mistake("(p - y)**2*p*(1 - p)", "Taking the slope takes the square away."),
        ],
        where={"p": "sigmoid(z)"},
    ),
    Choose(
        "whose_slope_is_largest",
        "Three penguins are all male, so $y = 1$. Under squared error, "
        "whose slope in $z$ is the largest in size?",
        options=[
            Option(
                "The one with $p = 0.01$.",
                "He is the most wrong, and under cross-entropy his slope would be the largest. "
                "Here it is −0.99 × 0.01 × 0.99, or about −0.01.",
            ),
            Option(
                "The one with $p = 0.9$.",
                "He is nearly right, so his residual is only −0.1. His slope is "
                "−0.1 × 0.9 × 0.1 = −0.009.",
            ),
            Option(
                "The one with $p = 0.4$.",
                "His slope is −0.6 × 0.4 × 0.6 = −0.144. "
                "Squared error learns most from the birds that the model is unsure about.",
            ),
        ],
        answer="c",
        hints=["For each bird, multiply his residual by the sigmoid's slope."],
    ),
    Algebra(
        "steps_down_a_steady_slope",
        "Our neuron starts at $z = 30$, and learns by cross-entropy with $\\alpha = 0.05$. "
        "How many steps bring it to $z = 10$, to the nearest ten? No code is needed.",
        answer="200",
        hints=[
            "All the way from 30 to 10, $p$ is almost 1. So what is the slope?",
            "Both $b$ and $w$ move at each step, and $z$ is their sum.",
        ],
        why="The slope is almost 1, so each step lowers $z$ by $2 \\times 0.05 = 0.1$, "
        "and $20 / 0.1 = 200$.",
        mistakes=[
            Mistake("400", "Both b and w move, so z moves twice as far as each of them."),
            Mistake("300", "That would go all the way to z = 0. We stop at z = 10."),
        ],
    ),
    Write(
        sigmoid_mse_gradient,
        "Return the gradient in $\\theta$ of the mean of $S = (p - y)^2/2$ over the samples. "
        "`X1` is $\\tilde X$, and `y` holds the labels. You may use `gd.sigmoid`.",
        cases=labels(),
        hints=[
            "The scores are `X1 @ theta`. Turn them into probabilities.",
            "Find each sample's slope in $z$, with `*`, and keep them in a variable, `slopes`.",
            "Then carry them all back with `X1.T @ slopes`, and divide by `len(y)`.",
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
    Algebra(
        "rate_for_a_worse_start",
        "Now our neuron starts at a score of 14 instead of 10, still with squared error. What "
        "rate makes its first step as long as $\\alpha = 300$ did from 10? "
        "Answer to the nearest thousand.",
        answer="16000",
        hints=["Far out, each extra 2 in the score divides the slope by about 7.4."],
        why="The slope is divided by 7.4 twice, and $300 \\times 7.4^2$ is about 16,000.",
        mistakes=[
            Mistake("2000", "That would do for a score of 12. We have added 2 twice."),
            Mistake("4000", "The two factors of 7.4 multiply. They do not add."),
            *(
                Mistake(unrounded, "Your method is right. Now round to the nearest thousand.")
                for unrounded in ["16428", "16400", "16379"]
            ),
        ],
    ),
    Choose(
        "just_raise_the_rate",
        "A model is trained by squared error on two females. The first has $z = 0$ and a slope "
        "of 0.125. The second has $z = 6$ and a slope of 0.0025. We multiply $\\alpha$ by 50. "
        "In the next step, which bird pulls harder on the bias?",
        options=[
            Option(
                "The first still pulls 50 times as hard as the second.",
                "The learning rate multiplies the whole gradient, so both parts grow fiftyfold. "
                "The step is longer, but its direction is the same.",
            ),
            Option(
                "They now pull equally.",
                "The second's 0.0025 does become 0.125. What becomes of the first's 0.125?",
            ),
            Option(
                "The second pulls harder, because she is more wrong.",
                "The learning rate is one number for all the samples. It cannot tell who is wrong.",
            ),
        ],
        answer="a",
        hints=["The step is $\\alpha$ times the gradient, and both birds are in the gradient."],
    ),
    Choose(
        "chord_from_three_heights",
        "A loss has one parameter, $\\theta$. All that you know is its height in three places: "
        "8 at $\\theta = 0$, 5 at $\\theta = 1$, and 0 at $\\theta = 4$. Is it convex?",
        options=[
            Option(
                "Yes, it must be.",
                "It passes at θ = 1, where the chord from 0 to 4 has height 6. "
                "But a convex loss must pass at every point of every chord.",
            ),
            Option(
                "No, it cannot be.",
                "The chord from 0 to 4 has height 4 at its middle, but θ = 1 is only a quarter "
                "of the way along. How high is the chord there?",
            ),
            Option(
                "These three heights cannot tell us.",
                "At θ = 1 the chord has height 6, and the loss is below it. One failure would "
                "settle the matter, but one pass does not: there may be a hump elsewhere.",
            ),
        ],
        answer="c",
        hints=["Find the height at $\\theta = 1$ of the chord that runs from 0 to 4."],
    ),
    Algebra(
        "score_halfway_along_a_walk",
        "A third male has $x = -2$. On the same walk, from $(b, w) = (0, 0)$ to $(1, 3)$, "
        "what is his score halfway along?",
        answer="-2.5",
        hints=["Halfway along, $b$ and $w$ have each made half of their change."],
        why="It is $0.5 + 1.5 \\times (-2) = -2.5$. That is halfway between his first score, 0, "
        "and his last, $-5$. His score, too, changes steadily.",
        mistakes=[
            Mistake("-5", "That is his score at the end of the walk."),
            Mistake("-3", "That is w times x. The score has the bias in it too."),
        ],
    ),
    Algebra(
        "curvature_for_a_female",
        "For a female, $y = 0$, squared error's slope in $z$ is $p^2(1 - p)$. "
        "What is its curvature in $z$? Give a formula in `p`. You need not factorise it.",
        answer="p**2*(1 - p)*(2 - 3*p)",
        hints=[
            "Multiply out, to get $p^2 - p^3$. What is the slope of that in $p$?",
            "Then multiply by the slope of $p$ in $z$.",
        ],
        why="It is $(2p - 3p^2)\\,p(1 - p)$, which is negative above $p = 2/3$. Once again, "
        "the cost bends downwards where the true label gets less than a third.",
        mistakes=[
            Mistake("2*p - 3*p**2", "That is the slope in p. One more stage leads from p to z."),
            Mistake("p*(1 - p)**2*(3*p - 1)", "That is the curvature for a male, with y = 1."),
            Mistake("-2*p*p*(1 - p)", "The slope of a product is not the product of the slopes."),
        ],
        where={"p": "sigmoid(z)"},
    ),
    Algebra(
        "where_the_false_valley_moves",
        "Move the odd sample from $x = -6$ to $x = -4$. At what bias $b$ is the false valley now, "
        "to the nearest whole number? No code is needed.",
        answer="7",
        hints=[
            "The two samples on the left balance when the boundary is halfway between them.",
            "At the boundary, the score $b + x$ is 0.",
        ],
        why="Halfway between $-10$ and $-4$ is $x = -7$, and $b + x = 0$ there when $b = 7$.",
        mistakes=[
            Mistake("-7", "That is the boundary's x. Which b makes the score 0 there?"),
            Mistake("4", "That puts the boundary on the odd sample, which then pulls much harder."),
        ],
    ),
    Algebra(
        "height_of_a_shelf",
        "In another colony, 80% of the birds are male. How high is squared error's shelf where "
        "the bias is large and positive?",
        answer="0.1",
        hints=[
            "There every bird gets a $p$ of almost 1. Which birds cost something, and how much?"
        ],
        why="Every bird is called male. Only the females cost anything: $0.2 \\times 0.5 = 0.1$.",
        mistakes=[
            Mistake("0.4", "That is the other shelf. A large positive bias calls every bird male."),
            Mistake("0.2", "That is the share of birds that are wrong. What does each one cost?"),
            Mistake("0.25", "That is the height when half of the birds are male."),
        ],
    ),
    Algebra(
        "least_average_squared_error",
        "Ten birds all measure the same, and two of them are male. "
        "What is the lowest average squared error that a model can reach on them?",
        answer="0.08",
        hints=["First choose the best $p$. Then find a male's cost and a female's."],
        why="At $p = 0.2$, a male costs 0.32 and a female 0.02. "
        "The average is $0.2 \\times 0.32 + 0.8 \\times 0.02 = 0.08$.",
        mistakes=[
            Mistake("0.2", "That is the best p. What is the average cost there?"),
            Mistake("0.16", "Our squared error is halved."),
            Mistake("0.1", "That is the average at p = 0. Another p does better."),
        ],
    ),
    Choose(
        "which_punishes",
        '"Squaring punishes big mistakes hardest." A male is given $p = 0.001$ by one model, and '
        "$p = 0.000001$ by another. From the first model to the second, which cost rises more?",
        options=[
            Option(
                "Squared error.",
                "Squaring is harsh only where mistakes can be big. "
                "Here the miss goes from 0.999 to 0.999999, and the cost rises by about 0.001.",
            ),
            Option(
                "Cross-entropy.",
                "It doubles, from 6.9 to 13.8, while squared error rises by about 0.001. "
                "On probabilities squared error is bounded, and cross-entropy is not.",
            ),
            Option(
                "They rise about equally.",
                "Squared error looks at the miss, which hardly changes. "
                "Cross-entropy notices that p has become a thousand times smaller.",
            ),
        ],
        answer="b",
        hints=["Compare $(p - 1)^2/2$ with $-\\ln p$ at the two values."],
    ),
    Choose(
        "find_the_error",
        '"Cross-entropy ends vanishing gradients." Put two sigmoid neurons in a row. The first '
        "gives $a = 0.999$. The second takes that as its feature, with $z = 2a$, and gives "
        "$p = 0.88$. The label is 0. Which statement about the cost $C$ is false?",
        options=[
            Option("Its slope in $z$ is about 0.88.", "That is true: the slope in z is p − y."),
            Option(
                "Its slope in $a$ is about 1.8.",
                "That is true: z moves twice as far as a, and 2 × 0.88 = 1.76.",
            ),
            Option(
                "Its slope in the first neuron's score is about 1.8.",
                "One more stage multiplies by the first sigmoid's slope, 0.999 × 0.001, which "
                "leaves about 0.002. Cross-entropy cancels only the last sigmoid's slope. "
                "An inner neuron, called hidden, can still saturate.",
            ),
            Option(
                "Its slope in $z$ is about ten times what squared error's would be.",
                "That is true: squared error's has the extra factor 0.88 × 0.12, about a tenth.",
            ),
        ],
        answer="c",
        hints=["Go back one stage at a time: to $z$, then to $a$, then through the first sigmoid."],
    ),
]
