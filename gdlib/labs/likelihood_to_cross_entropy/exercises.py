"""Exercises for lesson 07."""

from collections.abc import Callable

import numpy as np

import gdlib as gd
from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts, labels, large_scores
from gdlib.inputs import Array
from gdlib.labs.mse_gradient.exercises import BROADCAST, mse_gradient

PRECISION = "Type the calculation, or give three significant figures."
LARGE = (
    "It is right for small scores, but not for large ones. There p rounds to 0 or 1, giving log(0), "
    "or an exponential overflows; clipping only hides this. Work from the scores, with "
    "`np.logaddexp`."
)


def loss_from_probabilities(p: Array, y: Array) -> float:
    costs = -y * np.log(p) - (1 - y) * np.log(1 - p)
    return costs.mean()


def cross_entropy_gradient(theta: Array, X1: Array, y: Array) -> Array:
    p = gd.sigmoid(X1 @ theta)
    return X1.T @ (p - y) / len(y)


def cross_entropy(theta: Array, X1: Array, y: Array) -> float:
    z = X1 @ theta
    return (np.logaddexp(0, z) - y * z).mean()


def penalised_gradient(gradient: Array, theta: Array, strength: float) -> Array:
    from_penalty = strength * theta
    from_penalty[0] = 0
    return gradient + from_penalty


def _from_p(cost: Callable[[Array, Array], Array]) -> Callable[..., float]:
    return lambda theta, X1, y: cost(gd.sigmoid(X1 @ theta), y).mean()


LESSON = "07"
EXERCISES = [
    Algebra(
        "likelihood_of_three",
        "A rival model says that the same three birds (male, female, male) are male with "
        "probabilities 0.9, 0.6 and 0.9. What is its likelihood?",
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
    Algebra(
        "loss_of_two_birds",
        "A model gives $p = 0.2$ to each of two birds. One is male and the other is female. What is "
        "the loss $J$? Type the calculation, with `ln(...)`, or give three significant figures: "
        "three digits, not counting zeros at the front, as in 0.364 or 1.09.",
        answer="-(ln(0.2) + ln(0.8)) / 2",
        hints=[
            "First find the probability of each bird's true label.",
            "Take $-\\ln$ of each, and then the mean of the two.",
        ],
        why="The male costs $-\\ln 0.2 = 1.609$ and the female $-\\ln 0.8 = 0.223$. The mean is 0.916.",
        mistakes=[
            Mistake(
                "-log(0.2)", "That is the male's cost. The female's label has probability 1 − p."
            ),
            Mistake("-log(0.16)", "That is the sum of the two costs. The loss is their mean."),
            Mistake("log(0.16) / 2", "The minus sign is missing. A loss is never negative."),
            Mistake("0.16", "That is the likelihood. Now take −ln of it, and divide by m."),
            Mistake("-log(0.16) / 2 / log(10)", "That logarithm is to base 10. We use ln."),
        ],
    ),
    Choose(
        "one_sure_mistake",
        "Two models meet ten birds. Shy knows nothing, and says 0.5 every time. Bold gives a "
        "probability of 0.99 to the true label of nine birds, but only one in a million to the true "
        "label of the tenth. Which has the lower loss?",
        options=[
            Option(
                "Bold, by a long way.",
                "Nine of Bold's costs are tiny. Look up the tenth in the table, and share it among "
                "the ten birds.",
            ),
            Option(
                "Shy.",
                "Shy's loss is 0.69. Bold's is (9 × 0.01 + 13.8)/10 = 1.39. One very sure mistake has "
                "made it worse than a model that knows nothing.",
            ),
            Option(
                "Bold, but only just.",
                "Work it out: add Bold's ten costs, divide by 10, and compare with −ln 0.5.",
            ),
        ],
        answer="b",
        hints=["The loss is the mean of ten costs. The table above has every cost that you need."],
    ),
    Algebra(
        "surprise_of_a_six",
        "You believe that a die is fair. You roll it twice, and get a six both times. How surprised "
        "are you in all? " + PRECISION,
        answer="2*ln(6)",
        hints=["One six has probability 1/6. The two rolls are independent."],
        why="Each six brings $-\\ln(1/6) = 1.79$, and the two add up to 3.58. That is also $-\\ln(1/36)$.",
        mistakes=[
            Mistake("log(6)", "That is the surprise of one six. There were two."),
            Mistake("log(6)**2", "Probabilities multiply, but surprises add."),
            Mistake("1/36", "That is the probability. The surprise is −ln of it."),
            Mistake(
                "log(3)", "Add the two surprises. Adding the probabilities gives 2/6, too likely."
            ),
        ],
    ),
    Algebra(
        "best_bias_alone",
        "A model has a bias and no weights, so it says $p = \\sigma(b)$ for every bird. It is trained "
        "on 10 males and 40 females. Which $b$ gives the lowest loss? " + PRECISION,
        answer="ln(1/4)",
        hints=[
            "First find the best $p$. What share of these birds is male?",
            "The score that gives a probability $p$ is its log-odds, $\\ln(p/(1 - p))$.",
        ],
        why="The best $p$ is the true share, 0.2. Its log-odds are $\\ln(0.2/0.8) = -1.39$.",
        mistakes=[
            Mistake("0.2", "That is the best p. Which b does the sigmoid turn into that p?"),
            Mistake("0.25", "Those are the odds. The score is their logarithm."),
            Mistake("log(4)", "That makes p = 0.8, the share of females. p is for a male."),
            Mistake("log(0.2)", "That is ln p. The score is the logarithm of the odds, p/(1 − p)."),
            Mistake("log(1/3)", "The share of males is 10 out of all 50 birds, not 10 out of 40."),
        ],
    ),
    Algebra(
        "three_kinds_of_weather",
        "In one town, 50% of days are sunny, 30% cloudy and 20% wet. Every day, a forecaster says "
        "60% sunny, 30% cloudy and 10% wet. What is the cross-entropy? " + PRECISION,
        answer="-0.5*ln(0.6) - 0.3*ln(0.3) - 0.2*ln(0.1)",
        hints=[
            "Think of three rectangles. The town sets their widths, and the forecaster their heights."
        ],
        why="The three areas are $0.5 \\times 0.511$, $0.3 \\times 1.204$ and $0.2 \\times 2.303$, "
        "which add up to 1.08.",
        mistakes=[
            Mistake(
                "-0.6*log(0.5) - 0.3*log(0.3) - 0.1*log(0.2)",
                "The two lists have changed places. The forecast goes inside the logarithm.",
            ),
            Mistake(
                "-0.5*log(0.5) - 0.3*log(0.3) - 0.2*log(0.2)",
                "That is for a perfect forecaster. The surprise comes from what this one says.",
            ),
            Mistake(
                "-0.6*log(0.6) - 0.3*log(0.3) - 0.1*log(0.1)",
                "That uses the forecast twice. How often each day comes is up to the town.",
            ),
            Mistake(
                "-log(0.6*0.3*0.1) / 3",
                "That counts the three kinds of day equally. Multiply each by how often it comes.",
            ),
            Mistake(
                "(-0.5*log(0.6) - 0.3*log(0.3) - 0.2*log(0.1)) / 3",
                "There is no need to divide by 3. The shares already add up to 1.",
            ),
        ],
    ),
    Write(
        loss_from_probabilities,
        "Return the loss $J$ as one number. `p` is an array of probabilities of male, and `y` is an "
        "array of labels, 0 or 1. Use either form. In numpy, $\\ln$ is `np.log`.",
        cases=[
            (np.array([0.8, 0.3, 0.6]), np.array([1.0, 0, 1])),
            *((gd.sigmoid(X1 @ theta), y) for theta, X1, y in labels()[1:]),
        ],
        hints=[
            "`np.log(p)` and `1 - y` work on every entry at once, so you need no loop.",
            "Make an array with each bird's cost, and take its `.mean()`.",
        ],
        why="That is the index form. The matrix form is "
        "`-(y @ np.log(p) + (1 - y) @ np.log(1 - p)) / len(y)`.",
        mistakes=[
            Mistake(
                lambda p, y: np.mean(-y * np.log(p)),
                "Only the males are charged. The term for y = 0 is missing.",
            ),
            Mistake(
                lambda p, y: loss_from_probabilities(p, 1 - y),
                "The two labels have changed places. A male, with y = 1, costs −ln p.",
            ),
            Mistake(
                lambda p, y: np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p)),
                "The minus sign reaches only the term for y = 1. It belongs to both.",
            ),
            Mistake(
                lambda p, y: np.mean(-y * np.log(p) - (1 - y) * (1 - np.log(p))),
                "ln(1 − p) is not 1 − ln p.",
            ),
        ],
    ),
    Algebra(
        "slope_for_one_female",
        "A female has $x = 0.4$, and the model gives her $p = 0.9$. What is "
        "$\\partial C / \\partial w$, the slope of her cost in $w$?",
        answer="0.9 * 0.4",
        hints=["Her label is $y = 0$. Find the slope in $z$, and then use $z = b + wx$."],
        why="It is $(0.9 - 0) \\times 0.4 = 0.36$. The slope is positive, so descent lowers $w$, which "
        "lowers her probability of being male.",
        mistakes=[
            Mistake("0.9", "That is the slope in z. A change in w moves z by x times as much."),
            Mistake("-0.04", "That is for a male. A female has y = 0."),
            Mistake("-0.36", "The residual is p − y, the prediction minus the label."),
            Mistake("0.9 * 0.09 * 0.4", "The sigmoid's slope has already cancelled. Leave it out."),
        ],
    ),
    Write(
        cross_entropy_gradient,
        "Return the gradient of the cross-entropy, as an array with one slope for each entry of "
        "`theta`. `X1` has its column of ones, and `y` holds 0 and 1. `gd.sigmoid(z)` gives the "
        "sigmoid of every entry of `z`.",
        cases=labels(),
        hints=[
            "Go in three steps: the scores, the probabilities, and then the gradient.",
            "The matrix product is `@`, the transpose is `X1.T`, and $m$ is `len(y)`.",
        ],
        why="It is the gradient of linear regression, with $p = \\sigma(z)$ as the prediction.",
        mistakes=[
            Mistake(mse_gradient, "The residual uses the score. It should use the probability."),
            Mistake(
                lambda t, X, y: X.T @ ((p := gd.sigmoid(X @ t)) * (1 - p) * (p - y)) / len(y),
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
                lambda t, X, y: X.T @ gd.sigmoid(X @ t - y) / len(y),
                "The label is subtracted inside the sigmoid. Check the brackets.",
            ),
            Mistake(lambda t, X, y: X.T @ (gd.sigmoid(X @ t)[:, None] - y) / len(y), BROADCAST),
        ],
    ),
    Algebra(
        "accuracy_of_five_birds",
        "Five birds are male, female, female, female and male. A model gives them $p$ = 0.9, 0.6, "
        "0.4, 0.2 and 0.45. What is its accuracy, as a number between 0 and 1?",
        answer="3/5",
        hints=["The verdict is male when $p$ is at least 0.5. Write down the five verdicts."],
        why="The second and the last verdicts are wrong, which leaves 3 out of 5. Accuracy takes no "
        "notice of how sure the model was.",
        mistakes=[
            Mistake("3", "That is the number of right verdicts. What share of the birds is it?"),
            Mistake("2/5", "Count the right verdicts. A female is right when her p is below 0.5."),
            Mistake("60", "That is a percentage. Give it as a number between 0 and 1."),
        ],
    ),
    Algebra(
        "mass_on_the_boundary",
        "Another model has $b = 1$, $w_1 = 2$ and $w_2 = 5$. A bird has $x_1 = 1.5$. For which "
        "standardised mass $x_2$ would the model give it $p = 0.5$?",
        answer="-0.8",
        hints=["Which score gives $p = 0.5$? Set $b + w_1 x_1 + w_2 x_2$ equal to it."],
        why="The score $1 + 3 + 5x_2$ is zero at $x_2 = -0.8$, which is lighter than average. With "
        "this bill, any bird heavier than that is called male.",
        mistakes=[
            Mistake(
                "-0.7", "That makes the score 0.5. It is p that is 0.5, and then the score is 0."
            ),
            Mistake("-0.6", "The bias is missing from the score."),
            Mistake("0.8", "Check the sign: 5x₂ has to cancel the rest of the score."),
        ],
    ),
    Algebra(
        "cost_of_a_sure_mistake",
        "A male has the score $z = -300$, and a female has $z = -200$. What is the sum of their two "
        "costs, to the nearest whole number? You need no calculator.",
        answer="300",
        hints=[
            "$e^{-300}$ and $e^{-200}$ are both almost zero. What is $\\ln 1$?",
            "Put in $y = 1$ for the male, and $y = 0$ for the female.",
        ],
        why="$\\ln(1 + e^z)$ is almost 0 for both. The male adds $-yz = 300$, and the female nothing: "
        "the model is sure about both birds, and wrong only about him.",
        mistakes=[
            Mistake("500", "A negative score says female, so the model is right about one bird."),
            Mistake("200", "A negative score says female. Which bird is the model wrong about?"),
            Mistake("-300", "A cost is never negative. Mind the two minus signs in −yz."),
            Mistake("0", "The logarithms are almost zero, but there is also the term −yz."),
            Mistake("150", "That is the mean of the two costs. The question asks for their sum."),
        ],
    ),
    Write(
        cross_entropy,
        "Return the loss $J$ as one number, from the parameters `theta`, the matrix `X1` with its "
        "column of ones, and the labels `y`. It must be right for scores as large as ±800.",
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
    Choose(
        "what_clipping_hides",
        "Your code clips $p$ as above. During training, the score of one female climbs from 20 to "
        "200, and nothing else changes. What does your loss curve show?",
        options=[
            Option(
                "A steep rise.",
                "The true loss does rise steeply. But what is the clipped p at each of these scores?",
            ),
            Option(
                "It jumps to `inf`.",
                "Clipping prevents that: 1 − p is never less than 0.000001.",
            ),
            Option(
                "No change at all.",
                "At both scores p is cut back to 0.999999, so she costs 13.8 each time. Her true "
                "cost has gone from 20 to 200, and the curve hides it.",
            ),
        ],
        answer="c",
        hints=["At a score of 20, $p$ is already 0.999999998."],
    ),
    Algebra(
        "divergence_of_a_fair_coin",
        "A coin is fair, but a model gives heads a probability of 0.8. What is the KL divergence? "
        + PRECISION,
        answer="0.5*ln(0.5/0.8) + 0.5*ln(0.5/0.2)",
        hints=["Here $q = 0.5$ and $p = 0.8$. Remember tails as well as heads."],
        why="The cross-entropy is 0.916 and the entropy is 0.693, which leaves 0.223.",
        mistakes=[
            Mistake("-0.5*log(0.16)", "That is the whole cross-entropy. Take the entropy away."),
            Mistake("log(2)", "That is the entropy. The divergence is what the model adds to it."),
            Mistake(
                "0.8*log(0.8/0.5) + 0.2*log(0.2/0.5)",
                "That is the other way round: a bent coin, and a model that thinks it fair.",
            ),
            Mistake("0.5*log(0.5/0.8)", "That is the term for heads. Add the one for tails."),
        ],
    ),
    Write(
        penalised_gradient,
        "Our loop kept $b$ and $w$ apart. Now they are in one array, `theta`, with the bias first. "
        "`gradient` is the plain gradient at `theta`, and `strength` is $s$. Return the gradient of "
        "the penalised loss.",
        cases=[(y[: len(t)], t, s) for (t, _, y), s in zip(amounts(), [0.1, 0.3, 0.25, 0.7])],
        hints=[
            "`theta[0]` is the bias, and `theta[1:]` are the weights.",
            "Make a new array for the penalty's slopes, and leave `theta` as it is.",
        ],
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
    Choose(
        "what_is_bernoulli",
        "Some write-ups say: “Linear regression has normal errors, and logistic regression has "
        "Bernoulli errors.” In logistic regression, what really has a Bernoulli distribution?",
        options=[
            Option(
                "The error, $y - p$.",
                "A Bernoulli quantity is 0 or 1. The error is −p or 1 − p.",
            ),
            Option(
                "The prediction, $p$.",
                "Given the features, p is a fixed number. It is the probability that the label is 1.",
            ),
            Option(
                "The label, $y$, given the features.",
                "It is 1 with probability p, and 0 otherwise. For prices we added normal noise to the "
                "prediction. Here nothing is added: the label itself is the random thing.",
            ),
        ],
        answer="c",
        hints=["Which of the three can only ever be 0 or 1?"],
    ),
]
