"""Exercises for lesson 06."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array

OVERFLOW = (
    "It is right near zero, but not at large scores. There an exponential can overflow to inf, and "
    "inf/inf is nan; or a clipped value is too coarse."
)


def sigmoid(z: Array) -> Array:
    return 1 / (1 + np.exp(-z))


def verdicts_at_threshold(p: Array, threshold: float) -> Array:
    return (p >= threshold) * 1.0


def slope_per_kilogram(x: Array, b: float, w: float) -> Array:
    p = 1 / (1 + np.exp(-(b + w * x)))
    return p * (1 - p) * w


def amounts_to_probabilities(eta: float, outcomes: Array) -> Array:
    amounts = np.exp(eta * outcomes)
    return amounts / amounts.sum()


def _recipe_mistakes(slope_in_x: str) -> list[Mistake]:
    """The usual slips in going from A to a model's prediction."""
    return [
        Mistake(
            slope_in_x, "That is a slope in x. Take the slope in η, and only then put the score in."
        ),
        Mistake("b + w*x", "That is η. The prediction is the slope of A there."),
        Mistake(
            "sigmoid(b + w*x)", "The sigmoid was the slope of the coin's A. This A is different."
        ),
    ]


LESSON = "06"
EXERCISES = [
    Algebra(
        "chance_of_a_female",
        "On another island, 40 birds weigh about 3.5 kg, and 14 of them are male. "
        "Estimate ${P(y = 0 \\mid x)}$ for a bird of that mass there.",
        answer="26/40",
        hints=["Which sex has the label 0? How many of the 40 are of that sex?"],
        why="The label 0 is a female, and 26 of the 40 are female: $26/40 = 0.65$.",
        mistakes=[
            Mistake("14/40", "That is the share of males, whose label is 1."),
            Mistake("26", "That is the number of females. A probability is their share of the 40."),
            Mistake("26/14", "Divide by all the birds, and not by the males alone."),
        ],
    ),
    Write(
        verdicts_at_threshold,
        "`p` is an array of probabilities. Return an array of verdicts: 1 where the probability is "
        "at least `threshold`, and 0 elsewhere. In Python, “at least” is `>=`.",
        cases=[
            (np.array([0.1, 0.8, 0.4]), 0.5),
            (np.array([0.95, 0.6, 0.2, 0.85, 0.7]), 0.9),
            (np.array([0.25, 0.1, 0.4, 0.7]), 0.25),
        ],
        hints=[
            "Comparing an array with a number compares every entry.",
            "Multiplying by 1.0 turns `True` and `False` into 1 and 0.",
        ],
        why="The comparison is made for every entry at once, so no loop is needed.",
        mistakes=[
            Mistake(
                lambda p, threshold: (p > threshold) * 1.0,
                "A probability that equals the threshold should get the verdict 1.",
            ),
            Mistake(
                lambda p, threshold: (p >= 0.5) * 1.0,
                "That always uses 0.5. Use the threshold that is passed in.",
            ),
            Mistake(
                lambda p, threshold: (p < threshold) * 1.0,
                "The verdicts are the wrong way round: a high probability should give 1.",
            ),
        ],
    ),
    Choose(
        "line_cut_off",
        "Here is a third idea. Predict the score itself, but replace anything below 0 by 0, and "
        "anything above 1 by 1. A male has a score of −0.4, so this model gets him badly wrong. "
        "We raise $b$ by 0.01. What happens to his squared residual?",
        options=[
            Option(
                "It falls a little.",
                "His score rises to −0.39. What does the model predict for that score?",
            ),
            Option("It rises a little.", "Raising b can never lower this model's prediction."),
            Option(
                "It stays the same.",
                "The scores −0.4 and −0.39 both give a prediction of 0. He is on a flat part, so "
                "descent learns nothing from him, although he is as wrong as a bird can be.",
            ),
        ],
        answer="c",
        hints=["Work out his prediction before the nudge, and after it."],
    ),
    Algebra(
        "odds_to_probability",
        "Now go the other way. The odds that a bird is male are 3. What is the probability?",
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
            "Which formula never divides `inf` by `inf`?",
        ],
        why="At −800 numpy warns of an overflow, but `1 / inf` is 0, which is the right answer.",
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
    Choose(
        "where_a_sigmoid_formula_fails",
        "Follow each formula by hand, as numpy would, at $z = 800$ and at $z = -800$. "
        "One of the four results is `nan`. Which?",
        options=[
            Option("$e^z/(1 + e^z)$ at $z = 800$.", "The top and the bottom are both inf."),
            Option("$e^z/(1 + e^z)$ at $z = -800$.", "Here exp(z) becomes 0, and 0 / 1 is 0."),
            Option("$1/(1 + e^{-z})$ at $z = 800$.", "Here exp(−z) becomes 0, and 1 / 1 is 1."),
            Option("$1/(1 + e^{-z})$ at $z = -800$.", "Here exp(−z) overflows, but 1 / inf is 0."),
        ],
        answer="a",
        hints=["In each case, does the exponential become `inf` or 0? Put that in its place."],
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
    Algebra(
        "odds_of_a_heavier_bird",
        "In the fitted model, each extra 100 g multiplies the odds of a male by about 2.2. One bird "
        "has $p = 0.2$. What is $p$ for a bird that is 200 g heavier? Use 2.2, and give three decimals.",
        answer="1.21/2.21",
        hints=[
            "Turn 0.2 into odds first.",
            "Multiply the odds twice, and turn them back into $p$.",
        ],
        why="The odds go from $0.25$ to $0.25 \\times 2.2 \\times 2.2 = 1.21$, so $p = 1.21/2.21 = 0.548$.",
        mistakes=[
            Mistake("121/125", "It is the odds that are multiplied, and not the probability."),
            Mistake("121/100", "Those are the new odds. Turn them back into a probability."),
            Mistake(
                "11/21", "Each 100 g multiplies again, so the factor is 2.2 × 2.2, and not 4.4."
            ),
            Mistake("11/31", "That is for 100 g. This bird is 200 g heavier."),
        ],
    ),
    Algebra(
        "slope_of_a_decay",
        "What is the slope of $5e^{-2u}$? Write $e^u$ as `exp(u)`.",
        answer="-10*exp(-2*u)",
        hints=[
            "The inner stage is $-2u$. What is its slope?",
            "Multiply the slopes of the two stages. The fixed factor 5 stays in front.",
        ],
        why="The stages have slopes $-2$ and $e^{-2u}$, and the factor 5 stays.",
        mistakes=[
            Mistake("5*exp(-2*u)", "That leaves out the slope of the inner stage, −2u."),
            Mistake("-2*exp(-2*u)", "The fixed factor 5 multiplies the slope too."),
            Mistake(
                "-10*exp(u)", "The outer stage's slope is its own height, with −2u in the exponent."
            ),
            Mistake("-10*u*exp(-2*u)", "Multiply by the slope of −2u, and not by −2u itself."),
        ],
    ),
    Algebra(
        "slope_of_a_logarithm",
        "What is the slope of $\\ln(3 + u^2)$?",
        answer="2*u/(3 + u**2)",
        hints=[
            "Call the inner stage $v = 3 + u^2$. The outer stage is $\\ln v$.",
            "The slope of $u^2$ is $2u$, and the slope of a constant is 0.",
        ],
        why="The outer stage has slope $1/(3 + u^2)$, and the inner stage has slope $2u$.",
        mistakes=[
            Mistake(
                "1/(3 + u**2)", "That is the outer stage. Multiply by the inner stage's slope."
            ),
            Mistake("1/(2*u)", "The slope of ln v is 1 over v itself, and not 1 over v's slope."),
            Mistake("2*u*log(3 + u**2)", "The slope of ln v is 1/v, with no logarithm left in it."),
        ],
    ),
    Write(
        slope_per_kilogram,
        "The model is $p = \\sigma(b + wx)$. How fast does $p$ rise as a bird gets heavier? Return "
        "the slope of $p$ as $x$ is nudged, for each entry of the array `x`. You may use "
        "`gd.sigmoid`.",
        cases=[(np.array([-0.5, 0, 0.3]), 0.4, 3.0), (np.array([0.2, -0.8, 1, 0.6]), -1.0, -2.5)],
        hints=[
            "There are two stages: from $x$ to the score $z$, and from $z$ to $p$.",
            "Find `p` first. The second stage's slope can be written with `p` alone.",
        ],
        why="The score has slope $w$, and the sigmoid has slope $p(1 - p)$. The chain rule multiplies them.",
        mistakes=[
            Mistake(
                lambda x, b, w: slope_per_kilogram(x, b, w) / w,
                "That is the slope as the score is nudged. One stage is missing: from x to z.",
            ),
            Mistake(
                lambda x, b, w: slope_per_kilogram(x, b, w) / w * x,
                "That is the slope as w is nudged. We are nudging x.",
            ),
            Mistake(
                lambda x, b, w: (b + w * x) * (1 - b - w * x) * w,
                "The rule p(1 − p) needs the probability. You have put the score in it.",
            ),
            Mistake(lambda x, b, w: sigmoid(b + w * x), "That is the height p, and not its slope."),
        ],
    ),
    Write(
        amounts_to_probabilities,
        "The three steps work for more than two outcomes. A nest may hold 0, 1 or 2 chicks, say. Given "
        "the number `eta` and an array of `outcomes`, give each outcome $y$ the amount $e^{\\eta y}$, "
        "and return the array of their probabilities.",
        cases=[(0.7, np.array([0.0, 1, 2])), (-0.4, np.array([1.0, 2, 3, 4, 5, 6]))],
        hints=[
            "`np.exp` works on a whole array. Make the array of amounts first.",
            "What do you divide by, so that the results add up to 1?",
        ],
        why="Each amount is divided by the total of all the amounts, however many there are.",
        mistakes=[
            Mistake(
                lambda eta, outcomes: np.exp(eta * outcomes),
                "Those are the amounts. They do not add up to 1 yet.",
            ),
            Mistake(
                lambda eta, outcomes: np.exp(eta * outcomes) / (1 + np.exp(eta)),
                "That is the coin's total. These outcomes have a total of their own.",
            ),
            Mistake(
                lambda eta, outcomes: sigmoid(eta * outcomes),
                "The sigmoid is for two outcomes. Divide by the total of all the amounts.",
            ),
        ],
    ),
    Algebra(
        "log_partition_of_signs",
        "Some books label the two sides of a coin $y = -1$ and $y = 1$. Give each the amount "
        "$e^{\\eta y}$, as before. What is $A(\\eta)$ for this coin? Write `eta`, `exp(…)` and `ln(…)`.",
        answer="ln(exp(-eta) + exp(eta))",
        hints=[
            "Put $y = -1$, and then $y = 1$, into $e^{\\eta y}$.",
            "$A$ is made from the total.",
        ],
        why="The amounts are $e^{-\\eta}$ and $e^{\\eta}$, and $A$ is the logarithm of their total.",
        mistakes=[
            Mistake("exp(-eta) + exp(eta)", "That is the total. A is its logarithm."),
            Mistake("log(1 + exp(eta))", "The amount 1 came from y = 0. This coin has y = −1."),
            Mistake(
                "0", "The logarithm of a sum is not the sum of the logarithms. Leave it whole."
            ),
        ],
    ),
    Algebra(
        "chance_of_three_ones",
        "Now toss three coins. The counts $y = 0, 1, 2, 3$ have the starting amounts 1, 3, 3 and 1. "
        "With $e^\\eta = 2$, what is the probability that $y = 3$?",
        answer="8/27",
        hints=[
            "Each step up in $y$ doubles the factor $e^{\\eta y}$.",
            "Find all four amounts, and their total.",
        ],
        why="The amounts are 1, 6, 12 and 8, and their total is 27.",
        mistakes=[
            Mistake("8", "That is the amount. Divide it by the total."),
            Mistake(
                "1/8", "That is for fair coins. Multiply each starting amount by exp(ηy) first."
            ),
            Mistake("8/15", "That leaves out the starting amounts 1, 3, 3 and 1."),
            Mistake("6/25", "For y = 3 the factor is 2 × 2 × 2, and not 2 × 3."),
        ],
    ),
    Algebra(
        "natural_parameter_of_misses",
        "A player throws a ball at a basket until it goes in. Each throw misses with probability $q$. "
        "The number of misses, $y$, has the distribution $P(y) = q^y (1 - q)$. Rearrange this into "
        "the pattern, with $h(y) = 1$. What is $\\eta$? Give a formula in `q`.",
        answer="ln(q)",
        domains={"q": (0, 1)},
        solve_for="eta",
        hints=[
            "Write $P(y)$ as the exponential of its own logarithm. Use the rules for a product and a power.",
            "$\\eta$ is whatever multiplies $y$ inside the exponential.",
        ],
        why="$P(y) = \\exp\\big(y \\ln q + \\ln(1 - q)\\big)$, and $\\ln q$ multiplies $y$.",
        mistakes=[
            Mistake("log(q/(1 - q))", "That was the coin's. Here 1 − q has no y in its exponent."),
            Mistake("q", "That is exp(η). Move everything inside one exponential first."),
            Mistake("log(1 - q)", "That is the term with no y, which is −A."),
        ],
    ),
    Algebra(
        "log_partition_of_misses",
        "For the same player, what is $A(\\eta)$? Give a formula in `eta`, with no `q` left in it.",
        answer="-ln(1 - exp(eta))",
        domains={"eta": (-5, 0)},
        hints=[
            "Inside the exponential, the term with no $y$ is $-A$.",
            "Solve your last answer for $q$, and put the result in place of $q$.",
        ],
        why="$A = -\\ln(1 - q)$, and $q = e^\\eta$.",
        mistakes=[
            Mistake("log(1 - exp(eta))", "That is −A: the pattern subtracts A."),
            Mistake(
                "log(1 + exp(eta))", "That is the coin's A. Start from your own term with no y."
            ),
            Mistake("1/(1 - exp(eta))", "That is the total. A is its logarithm."),
        ],
    ),
    Algebra(
        "mean_of_ten_tosses",
        "Toss a coin ten times, and let $y$ be the number of ones. That count fits the pattern too, "
        "with $A(\\eta) = 10 \\ln(1 + e^\\eta)$. What is the mean of $y$ when "
        "$e^\\eta = 1.5$? Give a number.",
        answer="6",
        hints=["The mean is the slope of $A$. The fixed factor 10 stays in front."],
        why="The slope is $10 e^\\eta / (1 + e^\\eta) = 15/2.5$. Each toss has $p = 0.6$, so 6 in 10 is right.",
        mistakes=[
            Mistake("3/5", "That is the mean of one toss. Keep the factor 10."),
            Mistake("10*log(5/2)", "That is the height of A. The mean is its slope."),
            Mistake("4", "The chain rule also needs the slope of the inner stage, 1 + exp(η)."),
            Mistake("10*sigmoid(3/2)", "1.5 is exp(η), and not η."),
        ],
    ),
    Algebra(
        "poisson_mean",
        "The Poisson distribution has $A(\\eta) = e^\\eta$. Apply the three assumptions: what does "
        "its GLM predict? Give a formula in `b`, `w` and `x`. Write $e^u$ as `exp(u)`.",
        answer="exp(b + w*x)",
        hints=["Assumption 2 asks for the slope of $A$.", "Assumption 3 says what $\\eta$ is."],
        why="The mean is $A'(\\eta) = e^\\eta$, with $\\eta = b + wx$. It is never negative, as suits a count.",
        mistakes=_recipe_mistakes(slope_in_x="w*exp(b + w*x)"),
    ),
    Choose(
        "model_for_positive_prices",
        "An estate agent keeps the normal distribution for prices, and still predicts the mean. But "
        "her prices curve upwards, so she uses $\\hat y = (b + wx)^2$. All her scores are positive. "
        "What has she built?",
        options=[
            Option(
                "A GLM with the canonical link, since the distribution is still normal.",
                "The normal's canonical link leaves the mean as it is, and gives ŷ = b + wx.",
            ),
            Option(
                "A GLM with another link, the square root.",
                "Her model says that √mean = b + wx. She has changed only assumption 3.",
            ),
            Option(
                "A GLM with another link, the square.",
                "A link goes from the mean to the score. Which function takes her ŷ to b + wx?",
            ),
            Option(
                "Something that is not a GLM.",
                "Her distribution is in the family, and a smooth, rising function links its mean "
                "to the score. That is all that a GLM needs.",
            ),
        ],
        answer="b",
        hints=["Write her model in the form $g(\\text{mean}) = b + wx$."],
    ),
    Algebra(
        "mean_waiting_time",
        "These waiting times have $A(\\eta) = -\\ln(-\\eta)$. Apply assumptions 2 and 3. "
        "What is $\\hat y$? Give a formula in `b`, `w` and `x`.",
        answer="-1/(b + w*x)",
        domains={"b": (-5, -2), "w": (-1, 1), "x": (-1, 1)},  # so that the score is negative
        hints=[
            "Find the slope of $A$. The inner stage is $-\\eta$, and there is a factor $-1$ in front.",
            "Count three minus signs. Then put the score in place of $\\eta$.",
        ],
        why="$A'(\\eta) = -1/\\eta$, which is positive, as a time should be. This model makes sense only "
        "while the score stays negative, so people often choose another link for waiting times.",
        mistakes=[
            Mistake("-log(-(b + w*x))", "That is the height of A. The prediction is its slope."),
            *_recipe_mistakes(slope_in_x="-w/(b + w*x)"),
        ],
    ),
    Choose(
        "why_not_step",
        "Three of these are true of the step function. Which is **false**? (*Monotone* means that "
        "it never turns back. An *inverse* recovers the input from the output.)",
        options=[
            Option(
                "Its slope is zero, except at the jump.",
                "That is true, so descent cannot tell which way to go.",
            ),
            Option(
                "It is not monotone.",
                "A monotone function never turns back, and the step never goes down. "
                "It is monotone, though it is often said not to be.",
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
                "For a coin, the same three assumptions could just as well give the probit's S.",
                "The coin fixes A, and its slope is the sigmoid. Probit needs another assumption 3.",
            ),
            Option(
                "The logit is the link, and the sigmoid is $A'$.",
                "The logit takes p to η; A′ takes η back.",
            ),
        ],
        answer="d",
        hints=["Which function starts from $p$, and which one starts from $\\eta$?"],
    ),
]
