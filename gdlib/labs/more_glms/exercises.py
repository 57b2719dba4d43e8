"""Exercises for lesson 12."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array
from gdlib.labs.likelihood_to_cross_entropy.exercises import cross_entropy_gradient
from gdlib.labs.mse_gradient.exercises import BROADCAST, mse_gradient
from gdlib.losses import sigmoid


def poisson_gradient(theta: Array, X1: Array, y: Array) -> Array:
    predictions = np.exp(X1 @ theta)
    return X1.T @ (predictions - y) / len(y)


def softmax(z: Array) -> Array:
    amounts = np.exp(z - z.max(axis=1, keepdims=True))
    return amounts / amounts.sum(axis=1, keepdims=True)


def softmax_cost(z: Array, y: Array) -> float:
    largest = z.max()
    A = largest + np.log(np.exp(z - largest).sum())
    return A - y @ z


WHOLE_TABLE = "Your whole table adds up to 1. Divide each row by its own total."
AMOUNTS = "Those are the amounts. Now divide each row by its own total."
KEEPDIMS = (
    "Your results for the rows are lying flat, so they are applied to the columns. "
    "Wherever you use `axis=1`, add `keepdims=True`."
)

LESSON = "12"
EXERCISES = [
    Algebra(
        "spread_of_a_busy_hour",
        "A busy railway station gets a Poisson count of passengers each hour, with a mean of 400. "
        "What is the standard deviation of that count?",
        answer="20",
        hints=["Find the variance first. The standard deviation is its square root."],
        why="The variance equals the mean, 400, and $\\sqrt{400} = 20$.",
        mistakes=[
            Mistake("400", "That is the variance. The standard deviation is its square root."),
            Mistake("200", "That is half of the variance. Take its square root instead."),
        ],
    ),
    Algebra(
        "chance_of_four_goals",
        "A football team's goals in a match are a Poisson count, with a mean of 2. What is the "
        "probability of exactly 4 goals? Give four decimal places, or type the calculation itself, "
        "with `exp(u)` for $e^u$.",
        answer="2**4 * exp(-2) / 24",
        hints=["Here $\\mu = 2$ and $y = 4$.", "$4! = 1 \\times 2 \\times 3 \\times 4$."],
        why="$2^4 = 16$, $4! = 24$ and $e^{-2} = 0.1353$, which give 0.0902.",
        mistakes=[
            Mistake("4**2 * exp(-4) / 2", "The mean and the count have changed places."),
            Mistake("2**4 * exp(-2) / 4", "Divide by 4!, which is 1 × 2 × 3 × 4."),
            Mistake("2**4 * exp(-2)", "A probability cannot be above 1. Divide by 4! as well."),
            Mistake("2**4 / 24", "The factor exp(−μ) is missing."),
        ],
    ),
    Algebra(
        "riders_ten_degrees_on",
        "In another city, a model $e^{b + wx}$ predicts 20 riders at 5 °C, and 30 riders at 15 °C. "
        "How many does it predict at 25 °C? You do not need $b$ or $w$.",
        answer="45",
        hints=["Each extra 10 °C adds the same amount to the score. What does that do to $e^z$?"],
        why="Each extra 10 °C multiplies the mean by $30/20 = 1.5$, and $30 \\times 1.5 = 45$.",
        mistakes=[
            Mistake("40", "A straight line would add 10 riders each time. This curve multiplies."),
            Mistake(
                "60", "Did the first 10 °C double the riders? Find their factor, and reuse it."
            ),
        ],
    ),
    Algebra(
        "poisson_parameter",
        "Step 1. Rearrange $P(y) = \\mu^y e^{-\\mu} / y!$ into the pattern. Put $1/y!$ in front, and "
        "write the rest as one exponential. Whatever multiplies $y$ there is $\\eta$. "
        "What is $\\eta$? Give a formula in `mu`.",
        answer="log(mu)",
        solve_for="eta",
        hints=[
            "exp undoes ln, so $\\mu^y = \\exp(\\ln(\\mu^y))$.",
            "The logarithm of a power brings the power down in front.",
        ],
        why="$\\mu^y e^{-\\mu} = \\exp(y \\ln \\mu - \\mu)$, in which $\\ln \\mu$ multiplies $y$.",
        mistakes=[
            Mistake("mu", "That was the bell's η. Here, first write μʸ as an exponential."),
            Mistake("exp(mu)", "To bring μ inside an exponential, you need what undoes exp."),
            Mistake("log(mu/(1 - mu))", "That was the coin's η. A count's mean can be above 1."),
            Mistake("y*log(mu)", "That is the whole term. η is only the part that multiplies y."),
        ],
        without=["exp"],
        domains={"mu": (0, np.inf)},
    ),
    Algebra(
        "poisson_cost",
        "Finish step 1. Match the rest of your exponent with the pattern, which gives $A$ in terms of "
        "$\\mu$. Use your last answer to change $\\mu$ into $\\eta$. Now do step 3: what is one day's "
        "cost, $A(z) - yz$? Give a formula in `z` and `y`.",
        answer="exp(z) - y*z",
        hints=[
            "The pattern's exponent ends in $-A$, and yours ends in $-\\mu$.",
            "Solve your last answer for $\\mu$. Then put $z$ in place of $\\eta$.",
        ],
        why="$A = \\mu = e^\\eta$, so $A(z) - yz$ is $e^z - yz$.",
        mistakes=[
            Mistake("exp(z) - y", "That is the cost's slope. We want the cost itself."),
            Mistake("exp(z) + y*z", "Check the sign of the term with y."),
            Mistake("mu - y*z", "That is halfway. Now write μ in terms of the score, z."),
            Mistake("z - y*z", "A is μ, but the score is not μ. Write μ in terms of z."),
            Mistake("log(z) - y*z", "A is μ, and the score is ln μ. Undo that logarithm to get μ."),
            Mistake(
                "z - y*log(z)", "That would be right if z were the mean. It is ln of the mean."
            ),
            Mistake(
                "exp(z) - y*z + log(factorial(y))",
                "That is the whole surprise. Now leave out the term that has no z in it.",
            ),
        ],
        without=["log"],
        domains={"y": (0, np.inf)},
    ),
    Algebra(
        "best_bias_for_counts",
        "A Poisson model has a bias and no features, so every score is $b$. It is trained on three "
        "days, with 2, 5 and 17 riders. At which $b$ does descent come to rest? "
        "Give two decimal places, or use `ln`.",
        answer="log(8)",
        hints=[
            "Descent rests where the slope for $b$ is zero. That slope is the mean residual.",
            "Which prediction makes the mean residual zero? And which score gives that prediction?",
        ],
        why="The prediction must be the mean count, 8. So $e^b = 8$, and $b = \\ln 8 = 2.08$.",
        mistakes=[
            Mistake("8", "That is the best prediction. Which score gives it?"),
            Mistake("log(24)", "24 is the total. The model predicts one day's riders."),
            Mistake(
                "log(170)/3",
                "That is the mean of the logarithms. The residuals use the counts themselves.",
            ),
        ],
    ),
    Write(
        poisson_gradient,
        "The Poisson loss is the mean of the days' costs. Return its gradient. "
        "`X1` is $\\tilde X$, and `y` holds the counts.",
        cases=[(theta, X1, np.abs(y).round()) for theta, X1, y in amounts()],
        hints=[
            "The scores are `X1 @ theta`. Turn them into predicted counts.",
            "Find the residuals. Multiply the transpose, `X1.T`, by them, and divide by `len(y)`.",
        ],
        why="Only the prediction is new. It is $e^z$, where logistic regression had $\\sigma(z)$.",
        mistakes=[
            Mistake(
                mse_gradient, "You subtract y from the score. Subtract it from the prediction."
            ),
            Mistake(
                cross_entropy_gradient,
                "The sigmoid predicts a probability. A predicted count can be above 1.",
            ),
            Mistake(
                lambda t, X, y: X.T @ ((np.exp(X @ t) - y) * np.exp(X @ t)) / len(y),
                "There is an extra factor, exp(z). The residual is already the whole slope in z.",
            ),
            Mistake(
                lambda t, X, y: X.T @ np.exp(X @ t - y) / len(y),
                "y is subtracted inside the exponential. Close the bracket before you subtract.",
            ),
            Mistake(
                lambda t, X, y: X.T @ (np.exp(X @ t) - y * (X @ t)) / len(y),
                "You multiply `X1.T` by the costs. It needs their slopes.",
            ),
            Mistake(lambda t, X, y: X.T @ (np.exp(X @ t)[:, None] - y) / len(y), BROADCAST),
        ],
    ),
    Algebra(
        "riders_on_a_wet_day",
        "Another Poisson model has a feature that is 1 if it rains, and 0 if not. Its weight is "
        "$-0.5$. For one dry day, the model predicts 200 riders. How many would it predict if that "
        "day were wet? Give one decimal place, or type the calculation.",
        answer="200*exp(-0.5)",
        hints=["Rain adds $-0.5$ to the score. By what factor does that multiply $e^z$?"],
        why="The factor is $e^{-0.5} = 0.607$, which leaves 121.3 riders.",
        mistakes=[
            Mistake("100", "The factor is the exponential of the weight, which is not a half."),
            Mistake(
                "199.5",
                "The weight is added to the score, so it multiplies the riders by exp(−0.5).",
            ),
            Mistake("200*exp(0.5)", "The weight is negative, so the factor is below 1."),
            Mistake("exp(-0.5)", "That is the factor. Now apply it to the 200 riders."),
        ],
    ),
    Choose(
        "which_town_multiplies",
        "In three towns, a working day has a mean of 10 riders when it is cold, and 30 when it is "
        "warm. A cold day off has 40. The towns differ only on warm days off. Which can a Poisson "
        "model with our two features match exactly?",
        options=[
            Option(
                "The town with 60 riders on a warm day off.",
                "There, warmth adds 20 riders on both kinds of day. That suits linear regression.",
            ),
            Option(
                "The town with 120.",
                "Warmth multiplies by 3, and a day off by 4, so together they give 10 × 3 × 4.",
            ),
            Option(
                "The town with 70.",
                "That adds the two factors: 10 × (3 + 4). The model applies one, and then the other.",
            ),
        ],
        answer="b",
        hints=["What does warmth do on a working day? The model must do the same on a day off."],
    ),
    Algebra(
        "top_of_a_wider_band",
        "A shop's Poisson model predicts 100 customers for tomorrow. But its counts are "
        "overdispersed: their variance is 9 times their mean. What count is two standard "
        "deviations above the prediction?",
        answer="160",
        hints=["Find the variance, and then the standard deviation."],
        why="The variance is 900, so the standard deviation is 30, and $100 + 2 \\times 30 = 160$.",
        mistakes=[
            Mistake("120", "That is the top of the Poisson band. These counts spread further."),
            Mistake(
                "280", "The variance is 9 times as large, so the band is only √9 times as wide."
            ),
            Mistake("1900", "900 is the variance. The standard deviation is its square root."),
            Mistake(
                "118", "That adds 2 × 9. The variance is 9 times the mean: find its square root."
            ),
            Mistake("130", "That is one standard deviation above the prediction."),
            Mistake("60", "That is two standard deviations. Add them to the prediction."),
        ],
    ),
    Algebra(
        "softmax_of_four_scores",
        "Four classes have the scores 0, 0, 0 and 2. What is the probability of the last class? "
        "Give three decimal places, or type the calculation.",
        answer="exp(2)/(3 + exp(2))",
        hints=["Find all four amounts. What is $e^0$?"],
        why="The amounts are 1, 1, 1 and 7.389, and $7.389/10.389 = 0.711$.",
        mistakes=[
            Mistake("1", "A score of 0 still gets a share, since its amount is exp(0) = 1."),
            Mistake(
                "sigmoid(2)", "That would be right with one rival class. Here there are three."
            ),
            Mistake("exp(2)/3", "The total includes the last class's own amount."),
        ],
    ),
    Choose(
        "why_a_reference",
        "A model gives a bird the scores $(3, 1, 4)$. We rewrite it with the first class as the "
        "reference, keeping every probability as it was. What are the bird's scores now?",
        options=[
            Option(
                "$(0, 1, 4)$",
                "Only the first score has moved, so the first class has lost probability.",
            ),
            Option(
                "$(1, 1/3, 4/3)$",
                "Dividing the scores shrinks their differences, so the probabilities draw together.",
            ),
            Option(
                "$(0, -2, 1)$",
                "We subtracted 3 from every score. The first is now 0, and no difference has changed.",
            ),
            Option(
                "$(0, 2, -1)$",
                "The subtraction is the wrong way round. The last class should still be the likeliest.",
            ),
        ],
        answer="c",
        hints=["What may we do to all the scores, without changing the probabilities?"],
    ),
    Write(
        softmax,
        "`z` is a table with a row of scores for each sample. Return the table of probabilities. "
        "It must be right even when one row has scores near 800, and another near −800.",
        # Square tables come first: on others a missing `keepdims` is an error, and cannot be named.
        cases=[
            (np.array([[0.0, 1, 2], [1, 1, 0], [3, 0, 1]]),),
            (np.array([[0.5, -1.0], [2, 0.3]]),),
        ],
        edges=[
            (
                (np.array([[0.5, -1.0], [2, 0.3], [1, 4], [-2, 0]]),),
                "It is right for a square table, but there may be more samples than classes.",
            ),
            (
                (np.array([[800.0, 799, 0], [-800, -801, -800], [0, 1, 800], [0, 800, 1]]),),
                "It is right for small scores, but far from zero the amounts overflow, or all become "
                "0. Subtract each row's own largest score first.",
            ),
        ],
        hints=[
            "`z.max(axis=1, keepdims=True)` is a column with each row's largest score.",
            "Subtract that column, and take `np.exp`. Then divide each row by its own total.",
        ],
        why="Each row's largest amount is then 1, so its total can be neither `inf` nor 0.",
        mistakes=[
            Mistake(lambda z: np.exp(z) / np.exp(z).sum(), WHOLE_TABLE),
            Mistake(
                lambda z: (a := np.exp(z - z.max(axis=1, keepdims=True))) / a.sum(), WHOLE_TABLE
            ),
            Mistake(lambda z: (a := np.exp(z - z.max(axis=1))) / a.sum(axis=1), KEEPDIMS),
            Mistake(lambda z: softmax(z - z.max(axis=1)), KEEPDIMS),
            Mistake(
                lambda z: (a := np.exp(z - z.max(axis=1, keepdims=True))) / a.sum(axis=1), KEEPDIMS
            ),
            Mistake(lambda z: np.exp(z) / np.exp(z).sum(axis=1), KEEPDIMS),
            Mistake(lambda z: softmax(z.T).T, "Your columns add up to 1. For rows, use `axis=1`."),
            Mistake(
                lambda z: z / z.sum(axis=1, keepdims=True),
                "You share out the scores themselves. Turn them into amounts first, with `np.exp`.",
            ),
            Mistake(np.exp, AMOUNTS),
            Mistake(lambda z: np.exp(z - z.max(axis=1, keepdims=True)), AMOUNTS),
            Mistake(sigmoid, "That is the sigmoid of each score, so a row need not add up to 1."),
        ],
    ),
    Algebra(
        "slope_of_log_sum_exp",
        "To keep the formula short, make Adelie the reference. Its amount is $e^0 = 1$, so "
        "$A = \\ln(1 + e^{z_1} + e^{z_2})$. What is the slope of $A$ in the Gentoo score, $z_2$? "
        "Give a formula in `z_1` and `z_2`. Do you recognise it?",
        answer="exp(z_2)/(1 + exp(z_1) + exp(z_2))",
        hints=[
            "The inner stage is the total. Which of its three terms moves when $z_2$ does?",
            "The outer stage is the logarithm, and the slope of $\\ln u$ is $1/u$. Multiply the "
            "two stages' slopes.",
        ],
        why="The total has the slope $e^{z_2}$, and the logarithm multiplies that by 1 over the "
        "total. The result is the softmax's probability for Gentoo.",
        mistakes=[
            Mistake(
                "exp(z_2)/(exp(z_0) + exp(z_1) + exp(z_2))",
                "Your slope is right. Adelie is the reference here, so write 1 for `exp(z_0)`.",
            ),
            Mistake(
                "p_2", "Yes, it is the Gentoo probability. Now write it out in `z_1` and `z_2`."
            ),
            Mistake(
                "1/(1 + exp(z_1) + exp(z_2))",
                "That is the logarithm's slope. Multiply it by the slope of the total.",
            ),
            Mistake(
                "exp(z_2)", "That is the slope of the total. Multiply it by the logarithm's slope."
            ),
            Mistake(
                "(exp(z_1) + exp(z_2))/(1 + exp(z_1) + exp(z_2))",
                "The Chinstrap score is held still, so its amount has a slope of 0.",
            ),
            Mistake(
                "exp(z_1)/(1 + exp(z_1) + exp(z_2))", "That is the slope in the Chinstrap score."
            ),
            Mistake(
                "exp(z_2)/(1 + exp(z_2))",
                "The Chinstrap amount does not move, but it is still part of the total.",
            ),
            Mistake(
                "exp(z_2)/(exp(z_1) + exp(z_2))",
                "The reference's amount, 1, is part of the total too.",
            ),
            Mistake(
                "1",
                "The logarithm of a sum cannot be split into terms. Its slope is 1 over the whole "
                "total, and only one of the total's terms moves.",
            ),
        ],
    ),
    Algebra(
        "slope_for_a_wrong_species",
        "A Gentoo has a standardised bill length of 1.5. The model gives it the probabilities 0.1 "
        "for Adelie, 0.6 for Chinstrap and 0.3 for Gentoo. What is the slope of its cost for the "
        "weight of bill length in the **Chinstrap** score?",
        answer="0.9",
        hints=["Find the slope in the Chinstrap score first. What is $y_1$ for this bird?"],
        why="The Chinstrap residual is $0.6 - 0$, and $0.6 \\times 1.5 = 0.9$. Descent lowers this weight.",
        mistakes=[
            Mistake("0.6", "That is the slope in the score. Multiply it by the weight's feature."),
            Mistake("-0.6", "The bird is not a Chinstrap, so its label's Chinstrap entry is 0."),
            Mistake("-1.05", "That is the slope for the weight in the Gentoo score."),
            Mistake("0", "The cost depends on a wrong class's score too, through the total."),
        ],
    ),
    Algebra(
        "slope_for_three_birds",
        "We train on just three birds, whose one feature is 1, 3 and $-2$. The model's probabilities "
        "that they are Gentoos are 0.2, 0.6 and 0.4. Only the second really is one. What is the "
        "slope of the loss $J$ for the weight in the Gentoo score?",
        answer="-0.6",
        hints=[
            "The Gentoo column of $Y$ is $(0, 1, 0)$. Find the Gentoo column of residuals.",
            "Multiply each residual by its bird's feature, and take the mean.",
        ],
        why="The residuals are 0.2, $-0.4$ and 0.4. Times the features, they are 0.2, $-1.2$ and "
        "$-0.8$, whose mean is $-0.6$.",
        mistakes=[
            Mistake("-1.8", "That is the sum of the slopes. The loss is a mean, so divide by m."),
            Mistake("0.6", "Check the signs. A residual is the probability minus the label."),
            Mistake("0.2/3", "That is the slope for the bias. For the weight, use the features."),
            Mistake(
                "-0.4",
                "That is the second bird's residual, or its share of the mean slope. "
                "The other two birds count as well.",
            ),
            Mistake("-1.2", "That is the Gentoo's own slope. The other two birds count as well."),
        ],
    ),
    Algebra(
        "slope_with_an_offset",
        "A count $y$ was made over $t$ hours, and the model gives it the score $z$, before the "
        "offset is added. What is the slope of its cost in $z$? Give a formula in `t`, `z` and `y`, "
        "with no logarithm in it.",
        answer="t*exp(z) - y",
        hints=["Put $z + \\ln t$ in place of $z$ in the Poisson cost. Here $t$ is a constant."],
        why="The cost is $t e^z - y(z + \\ln t)$. Its slope is still the prediction minus the target.",
        mistakes=[
            Mistake(
                "exp(z) - y", "That compares one hour's prediction with the count for t hours."
            ),
            Mistake(
                "exp(z) - y/t",
                "That is too small by a factor of t. A longer count is more evidence, and pulls harder.",
            ),
            Mistake(
                "t*(exp(z) - y)", "y is already the count for all t hours, so it needs no factor t."
            ),
            Mistake("exp(z + t) - y", "The offset is ln t, so that the mean is multiplied by t."),
        ],
        without=["log"],
        domains={"t": (0, np.inf)},
    ),
    Write(
        softmax_cost,
        "Return one sample's cost. `z` is a flat array of its scores, and `y` is its one-hot label. "
        "It must be right for scores such as 800 and −800 too.",
        cases=[
            (np.array([2.0, 0, 1]), np.array([0.0, 0, 1])),
            (np.array([0.5, -1.2, 3, 0.4]), np.array([0.0, 1, 0, 0])),
            (np.array([-0.7, -2.0, -1.5, -3, -1]), np.array([1.0, 0, 0, 0, 0])),
        ],
        edges=[
            (
                (np.array(z), np.array([0.0, 0, 1])),
                "It is right for small scores, but far from zero an amount overflows, or becomes 0. "
                "Find A with the largest score taken out, and never take ln of a probability.",
            )
            for z in ([800.0, 799, -800], [-800.0, -801, -802])
        ],
        hints=[
            "Keep `z.max()` in a variable. Subtract it before `np.exp`, and add it back after `np.log`.",
            "The true class's score is the dot product `y @ z`.",
        ],
        why="The total inside the logarithm is between 1 and the number of classes, so it is safe.",
        mistakes=[
            Mistake(
                lambda z, y: softmax_cost(z, y) - z.max(),
                "You took the largest score out of A. Add it back after the logarithm.",
            ),
            Mistake(
                lambda z, y: softmax_cost(z, y) + z.max(),
                "It is too high by the largest score. Subtract that once, inside `np.exp`, and add it "
                "back once. Use the original `z` in `y @ z`.",
            ),
            Mistake(
                lambda z, y: softmax_cost(z, y) + y @ z,
                "That is A alone. Now subtract the true class's score.",
            ),
            Mistake(lambda z, y: np.exp(z).sum() - y @ z, "A is the logarithm of the total."),
            Mistake(
                lambda z, y: np.exp(-softmax_cost(z, y)),
                "That is the true class's probability. The cost is −ln of it.",
            ),
        ],
    ),
    Choose(
        "line_through_logarithms",
        '"Poisson regression is the same as fitting a straight line to $\\ln y$." Is it?',
        options=[
            Option(
                "No. It uses the logarithm of the mean, and never the logarithm of a count.",
                "Two of our days had no riders, and ln 0 does not exist. Even without zeros the two "
                "differ: for the counts 1 and 100, Poisson regression with only a bias predicts "
                "50.5. The mean of their logarithms is 2.303, which predicts exp(2.303) = 10.",
            ),
            Option(
                "Yes, because its link is the logarithm.",
                "A link is applied to the mean of y. What would ln y be on a day with no riders?",
            ),
            Option(
                "Yes, as long as no count is 0.",
                "Try a bias alone, with the counts 1 and 100. Their mean is 50.5, but the mean of "
                "their logarithms is 2.303, which predicts exp(2.303) = 10.",
            ),
        ],
        answer="a",
        hints=["Look at the cost. Does it ever take the logarithm of $y$?"],
    ),
]
