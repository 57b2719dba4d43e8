"""Exercises for lesson 02."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.inputs import Array


def normal_density(noise: Array, sigma: float) -> Array:
    return np.exp(-(noise**2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))


def minus_log_likelihood(r: Array, sigma: float) -> float:
    return len(r) * np.log(sigma * np.sqrt(2 * np.pi)) + (r**2).sum() / (2 * sigma**2)


def best_line_through_zero(x: Array, y: Array) -> float:
    return (x * y).mean() / (x**2).mean()


CASES = [(np.array([-1.0, 0.5, 2]), 3.0), (np.array([0.3, -0.2, 0.9, -1.1, 0.1]), 0.7)]

LESSON = "02"
EXERCISES = [
    Algebra(
        "spread_of_four_numbers",
        "What is the standard deviation of the four numbers 3, 9, 11 and 17?",
        answer="5",
        hints=[
            "Their mean is not zero. Find it first.",
            "Square each number's distance from the mean, take the mean of those, and then the root.",
        ],
        why="The mean is 10. The squared distances are 49, 1, 1 and 49, and their mean is 25.",
        mistakes=[
            Mistake("25", "That is the variance. Take its square root."),
            Mistake("4", "That is the mean distance. Square the distances before taking the mean."),
            Mistake("10", "That is the mean, or else the squared distances were not divided by 4."),
            Mistake("sqrt(125)", "Subtract the mean from each number before you square it."),
            Mistake("sqrt(100/3)", "Some books divide by one less than the count. We divide by 4."),
        ],
    ),
    Choose(
        "which_crate_makes_a_bell",
        "The weights of single apples are lopsided. We fill thousands of crates, and weigh each "
        "crate. Which way of filling them gives a histogram that is closest to a bell?",
        options=[
            Option(
                "Pick one apple at random, and add 99 others of just the same weight.",
                "These effects are not independent. The total is 100 times one apple, so its "
                "histogram is as lopsided as that of single apples.",
            ),
            Option(
                "Pick 100 apples at random. Then toss a coin, and on heads add a large pumpkin.",
                "One effect is far larger than the rest. The histogram has two humps: crates with "
                "a pumpkin, and crates without.",
            ),
            Option(
                "Pick 100 apples at random, and add nothing.",
                "There are many effects, they are independent, and none is much larger than the "
                "rest. The shape for one apple hardly matters.",
            ),
        ],
        answer="c",
        hints=["The theorem has three conditions. Test each way of filling against all three."],
    ),
    Algebra(
        "waiting_for_a_tram",
        "Not every density is a bell. Your wait for a tram is between 0 and 8 minutes, and its "
        "density is flat: the same height all the way from 0 to 8. What is the probability that "
        "you wait between 1 and 3 minutes?",
        answer="1/4",
        hints=[
            "Sketch the density. It is a rectangle 8 wide. What must its whole area be?",
            "That tells you the height. Now find the area of the strip from 1 to 3.",
        ],
        why="The whole area is 1, so the height is 1/8. The strip is 2 wide, so its area is 2/8.",
        mistakes=[
            Mistake("1/8", "That is the height, the density. Multiply it by the strip's width."),
            Mistake("2", "That is the strip's width. Multiply it by the height."),
            Mistake("3/8", "The strip begins at 1, so it is 2 minutes wide."),
        ],
    ),
    Algebra(
        "another_bent_coin",
        "Another coin lands **tails, heads, tails, tails, heads**. Write its likelihood as a "
        "formula in $\\theta$, the probability of heads. Type $\\theta$ as `theta`.",
        answer="theta**2 * (1 - theta)**3",
        hints=["Write down the probability of each of the five tosses, and multiply them."],
        why="Each of the two heads brings a factor $\\theta$, and each of the three tails $1 - \\theta$.",
        mistakes=[
            Mistake("theta**3 * (1 - theta)**2", "Heads and tails are swapped: θ is for heads."),
            Mistake(
                "2*theta + 3*(1 - theta)", "Independent probabilities are multiplied, not added."
            ),
            Mistake("6*theta*(1 - theta)", "Two heads give θ × θ, which is θ², and not 2θ."),
            Mistake("theta**2", "The tails are part of what we saw. Each brings a factor too."),
            Mistake("2/5", "That is the best θ. We want the likelihood of any θ, as a formula."),
            Mistake(
                "10*theta**2 * (1 - theta)**3",
                "That is for two heads in any order. We saw one particular order.",
            ),
        ],
    ),
    Choose(
        "size_of_a_power_of_e",
        "Use the curve to judge $\\exp(-0.5)$. Which of these is it closest to?",
        options=[
            Option("−1.65", "A negative exponent makes the power small, but never negative."),
            Option("0.18", "That would be below exp(−1). But −0.5 is to the right of −1."),
            Option("0.61", "The exponent is between −1 and 0, so the power is between 0.37 and 1."),
            Option("1.65", "That is exp(0.5). To the left of zero, the curve is below 1."),
        ],
        answer="c",
        hints=["Which two whole numbers is $-0.5$ between? Read the curve at both."],
    ),
    Write(
        normal_density,
        "Return the height of the bell with spread `sigma`, at each entry of the array `noise`. "
        "`np.exp(u)` is $e^u$, `np.sqrt` is the square root, and `np.pi` is $\\pi$.",
        cases=CASES,
        hints=[
            "Follow the three stages, with a line of code for each.",
            "Put brackets round all that you divide by: `a / 2 * c` multiplies by `c`.",
        ],
        why="The power of $e$ gives the shape, and the constant makes the area 1.",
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
    Algebra(
        "price_with_the_highest_density",
        "Which price $y$ makes $p(y \\mid 40;\\, 95)$ as high as it can be?",
        answer="3800",
        hints=[
            "Which number is the area, and which is $\\theta$?",
            "The bell is highest where the noise, $y - \\theta x$, is zero.",
        ],
        why="The bell is centred on the prediction, which is $95 \\times 40$.",
        mistakes=[
            Mistake("0", "That is the noise at the top of the bell. Which price has that noise?"),
            Mistake("95", "That is θ, the price of one m². This house has 40 m²."),
            Mistake("3600", "That is for θ = 90. Here θ is the number after the semicolon."),
        ],
    ),
    Choose(
        "flats_by_the_motorway",
        "Twenty of the homes in our data are flats in one building, beside a loud motorway. Our "
        "model knows only their areas. Which step of the likelihood does this put most in doubt?",
        options=[
            Option(
                "Multiplying the densities together.",
                "The motorway lowers all twenty prices at once. If one flat is below the line, the "
                "others probably are too, so their noises are not independent.",
            ),
            Option(
                "Using one σ for every home.",
                "Nothing here says that these prices are more spread out than others. They are all "
                "pushed the same way.",
            ),
            Option(
                "None, because noise is there to cover whatever the model does not know.",
                "The motorway is indeed part of the noise. But we also assumed something about how "
                "one home's noise is related to another's.",
            ),
        ],
        answer="a",
        hints=["One flat sold for far less than predicted. What do you now expect of the others?"],
    ),
    Algebra(
        "ln_by_the_rules",
        "You are told that $\\ln a = 3$ and $\\ln c = 5$. What number is $\\ln(a^2 / c)$?",
        answer="1",
        hints=["Use the rule for a quotient, and then the rule for a power."],
        why="$\\ln(a^2/c) = \\ln(a^2) - \\ln c = 2 \\times 3 - 5$.",
        mistakes=[
            Mistake("4", "The exponent comes down as a factor: ln(a²) is 2 × ln a, not (ln a)²."),
            Mistake("6/5", "Dividing the numbers subtracts their logarithms."),
            Mistake(
                "9/5",
                "Use the rules: an exponent becomes a factor, and dividing becomes subtracting.",
            ),
            Mistake("11", "Multiplying adds logarithms, but dividing subtracts them."),
        ],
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
        "Return $-\\ln L$ for the array of residuals `r`, under our three assumptions, with spread "
        "`sigma`. It must work for thousands of residuals. `np.log` is $\\ln$.",
        cases=CASES,
        edges=[
            (
                (np.linspace(-9, 9, 2000), 5.0),
                "It is right for a few samples, but with 2,000 the product underflows to zero, which "
                "gives log(0). Add logarithms instead of multiplying densities.",
            )
        ],
        hints=[
            "Add up one term for each residual, or use the RSS. $m$ is `len(r)`.",
            "For the RSS, square the array `r`, and then take its `.sum()`.",
        ],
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
    Algebra(
        "gap_between_two_lines",
        "Two lines are tested on the same houses, with $\\sigma = 2$. One has an RSS of 40, and "
        "the other has an RSS of 64. How much higher is $-\\ln L$ for the worse line?",
        answer="3",
        hints=["You are not told $m$. Write $-\\ln L$ for each line, and see what cancels."],
        why="The constant is the same for both lines, so it cancels. That leaves $(64 - 40)/8$.",
        mistakes=[
            Mistake("24", "That is the gap in the RSS. In −ln L, the RSS is divided by 2σ²."),
            Mistake("6", "The RSS is divided by 2σ², which is 2 × 2² = 8."),
            Mistake("12", "The RSS is divided by σ² as well as by 2."),
            Mistake("8", "That is the worse line's term. Take away the better line's."),
            Mistake("3/2", "In 2σ², only σ is squared."),
        ],
    ),
    Choose(
        "two_sizes_of_noise",
        "Suppose we knew that a small house's noise has $\\sigma = 100$, and a large house's has "
        "$\\sigma = 300$. Our line misses each by 300. Compare what the two misses add to "
        "$-\\ln L$, leaving out the constants. Which counts more?",
        options=[
            Option(
                "They count the same, since the residuals are the same.",
                "That is what plain squared error would say, because it assumes one σ for all. "
                "Here each square is divided by its own 2σ².",
            ),
            Option(
                "The small house's miss counts nine times as much.",
                "The parts that depend on the miss are 4.5 and 0.5. Maximum likelihood works harder "
                "to fit the samples with less noise. This is called weighted least squares.",
            ),
            Option(
                "The small house's miss counts three times as much.",
                "It does count more, but σ is squared in the formula.",
            ),
            Option(
                "The large house's miss counts more, since that house is noisier.",
                "A miss of 300 is ordinary for the large house, and very surprising for the small.",
            ),
        ],
        answer="b",
        hints=["Work out $r^2 / (2\\sigma^2)$ for each."],
    ),
    Algebra(
        "predict_from_four_means",
        "For some other plants, $\\bar x = 2$, $\\bar y = 7$, $Q = 5$ and $P = 17$. "
        "What height does their best line predict at $x = 4$?",
        answer="13",
        hints=["Find $w$ first, and then $b$.", "The prediction is $b + 4w$."],
        why="$w = (17 - 14)/(5 - 4) = 3$ and $b = 7 - 3 \\times 2 = 1$, so the height is $1 + 12$.",
        mistakes=[
            Mistake("3", "That is w. Go on to b, and then to the prediction."),
            Mistake("12", "That is w times x. Add the bias."),
            Mistake("19", "The bias is not the mean of y. Take away w times the mean of x."),
            Mistake(
                "9", "In the formula for w, the mean of x is squared before it is taken from Q."
            ),
        ],
    ),
    Write(
        best_line_through_zero,
        "The three houses had a rule with no bias, $\\hat y = \\theta x$. The slope of its loss is "
        "the mean of $rx$, where $r = \\theta x - y$. Set that to zero, and solve for $\\theta$ on paper. Then "
        "return that $\\theta$, for any arrays `x` and `y`. For the three houses it is 90.91.",
        cases=[
            (np.array([50.0, 60, 70]), np.array([5000.0, 5500, 6000])),
            (np.array([1.0, 2, 4, 7, 9]), np.array([3.0, 1, 8, 6, 14])),
        ],
        hints=[
            "Multiply out $(\\theta x - y)\\,x$, and take the mean of each part.",
            "The slope is $\\theta Q - P$.",
        ],
        why="The slope is $\\theta Q - P$, which is zero at $\\theta = P/Q$.",
        mistakes=[
            Mistake(
                lambda x, y: y.mean() / x.mean(),
                "That makes the mean residual zero. The slope is the mean of residual times x.",
            ),
            Mistake(
                lambda x, y: (y / x).mean(),
                "That is the mean of the prices per m². It does not make the slope zero.",
            ),
            Mistake(
                lambda x, y: (x * y).mean() / x.mean() ** 2,
                "Square x first, and take the mean afterwards.",
            ),
            Mistake(
                lambda x, y: np.polyfit(x, y, 1)[0],
                "That is the weight of a line with a bias. This line has none.",
            ),
        ],
    ),
    Algebra(
        "most_likely_spread",
        "A line has the residuals 3, 1, 1 and $-5$. What is the most likely $\\sigma$?",
        answer="3",
        hints=["Find the RSS. The formula gives the variance, so one more step is needed."],
        why="The RSS is 36, so the variance is $36/4 = 9$.",
        mistakes=[
            Mistake("9", "That is the variance. Take its square root."),
            Mistake("6", "Divide the RSS by m before you take the root."),
            Mistake(
                "5/2", "That is the mean size of the residuals. Normal noise needs their squares."
            ),
        ],
    ),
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
        hints=["In the figure of section 3, the left-hand panel has 10,000 houses. Is it a bell?"],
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
                "Any one exact value has probability zero, since its strip has no width.",
            ),
            Option(
                "A range of width 0.01 round zero has a probability of about 0.04.",
                "Height times width is area.",
            ),
        ],
        answer="c",
        hints=["Probability is the area of a strip under the curve."],
    ),
]
