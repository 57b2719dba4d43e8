"""Exercises for problem set 2."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from gdlib.exercises import Algebra, Choose, Explain, Mistake, Option, Write
from gdlib.exercises.cases import labels
from gdlib.inputs import Array
from gdlib.losses import sigmoid


def exponential_gradient(theta: Array, X1: Array, y: Array) -> Array:
    z = X1 @ theta
    slopes = -y * np.exp(-z) + (1 - y) * np.exp(z)
    return X1.T @ slopes / len(y)


def slip_loss(theta: Array, X1: Array, y: Array, s: float) -> float:
    p = 1 / (1 + np.exp(-X1 @ theta))
    q = (1 - s) * p + s * (1 - p)
    costs = -y * np.log(q) - (1 - y) * np.log(1 - q)
    return costs.mean()


def fit_with_slips(theta: Array, X1: Array, y: Array, s: float, alpha: float, steps: int) -> Array:
    for _ in range(steps):
        p = 1 / (1 + np.exp(-X1 @ theta))
        q = (1 - s) * p + s * (1 - p)
        slopes = (q - y) / (q * (1 - q)) * (1 - 2 * s) * p * (1 - p)
        theta = theta - alpha * X1.T @ slopes / len(y)
    return theta


def chance_of_a_slip(p: Array, y: Array, s: float) -> Array:
    agrees = y * p + (1 - y) * (1 - p)  # the model's probability of the written sex
    slipped = s * (1 - agrees)
    copied_rightly = (1 - s) * agrees
    return slipped / (slipped + copied_rightly)


def _gradient_from(
    slope: Callable[[Array, Array], Array], theta: Array, X1: Array, y: Array
) -> Array:
    """The gradient that follows from a wrong ``slope(z, y)``."""
    return X1.T @ slope(X1 @ theta, y) / len(y)


def _loss_from(
    chance: Callable[[Array, float], Array], theta: Array, X1: Array, y: Array, s: float
) -> float:
    """The loss that follows from a wrong q, given as ``chance(p, s)``."""
    q = chance(sigmoid(X1 @ theta), s)
    return np.mean(-y * np.log(q) - (1 - y) * np.log(1 - q))


def _with_slips(p: Array, s: float) -> Array:
    return (1 - s) * p + s * (1 - p)


def _fit_from(slope: Callable[[Array, Array, Array, float], Array]) -> Callable[..., Array]:
    """The descent that follows from a wrong ``slope(p, q, y, s)``."""

    def fit(theta: Array, X1: Array, y: Array, s: float, alpha: float, steps: int) -> Array:
        for _ in range(steps):
            p = sigmoid(X1 @ theta)
            theta = theta - alpha * X1.T @ slope(p, _with_slips(p, s), y, s) / len(y)
        return theta

    return fit


def _with_a_stale_gradient(
    theta: Array, X1: Array, y: Array, s: float, alpha: float, steps: int
) -> Array:
    return theta + steps * (fit_with_slips(theta, X1, y, s, alpha, 1) - theta)


def _with_one_minus_sign(theta: Array, X1: Array, y: Array, s: float) -> float:
    q = _with_slips(sigmoid(X1 @ theta), s)
    return np.mean(-y * np.log(q) + (1 - y) * np.log(1 - q))


def _with_one_slope_for_all(
    theta: Array, X1: Array, y: Array, s: float, alpha: float, steps: int
) -> Array:
    for _ in range(steps):
        theta = theta + (fit_with_slips(theta, X1, y, s, alpha, 1) - theta)[0]
    return theta


def _with_the_loss_for_a_gradient(
    theta: Array, X1: Array, y: Array, s: float, alpha: float, steps: int
) -> Array:
    for _ in range(steps):
        theta = theta - alpha * slip_loss(theta, X1, y, s)
    return theta


SLIP_CASES = [(*case, s) for case, s in zip(labels(), [0.2, 0.1, 0.3, 0.05])]
TOO_SOON = "That is very near. If you rounded on the way, type the whole calculation instead."
NO_MIDDLE_STAGE = (
    "One stage is missing. When p rises, q rises by less. What is the slope of q in p?"
)
ONLY_FOR_THE_BIAS = (
    "That mean suits only the bias. For a weight, first multiply each bird's slope by its feature."
)
ONLY_THE_RESIDUAL = (
    "The slope is not just q − y. Cross-entropy's slope was so short because p(1 − p) cancelled. "
    "Write out all three stages, and see whether anything cancels here."
)

LESSON = "set 2"
EXERCISES = [
    Choose(
        "judged_by_wrong_labels",
        "A model gets the true sex of 90% of birds right. You compare its verdicts with your written "
        "labels, whose slip rate is $s = 0.2$. A slip is equally likely whether the verdict is right "
        "or wrong. On average, what share of the verdicts match the written labels?",
        options=[
            Option(
                "70%",
                "That takes away all 20%, as if every slip fell on a right verdict. Some fall on "
                "wrong verdicts.",
            ),
            Option(
                "72%",
                "Those are the right verdicts whose labels did not slip. What happens when a wrong "
                "verdict meets a wrong label?",
            ),
            Option(
                "74%",
                "They match if both are right, 0.9 × 0.8 = 0.72, or if both are wrong, "
                "0.1 × 0.2 = 0.02. Even a perfect model would get only 80%. So wrong labels "
                "in a test can make a good model look poor.",
            ),
            Option("80%", "That is what a perfect model would get. This one makes mistakes too."),
            Option(
                "90%",
                "The slips do not cancel out. Most of them fall on right verdicts, and those "
                "verdicts then fail to match.",
            ),
        ],
        answer="c",
        hints=[
            "Take 100 birds. How many get a right verdict, and how many get a wrong one?",
            "Split each group into birds whose label slipped, and birds whose label did not. In "
            "which of the four groups does the verdict match the label?",
        ],
    ),
    Algebra(
        "score_behind_the_slips",
        "One page of the diary is less damaged, and has the slip rate $s = 0.1$. It lists 100 birds "
        "with the same measurements, and 22 of them are written down as male. Which score $z$ "
        "gives $q = 0.22$? Type the calculation, with `ln(...)`, or give three significant figures. "
        "Round only at the end.",
        answer="log(0.15/0.85)",
        hints=[
            "Put the numbers for $q$ and $s$ into the formula for $q$, and solve it for $p$.",
            "The sigmoid takes $z$ to $p$. Which function takes $p$ back to $z$?",
        ],
        why="Multiplying out $0.9p + 0.1(1 - p) = 0.22$ gives $0.8p = 0.12$, so $p = 0.15$. The "
        "score is the log-odds, $\\ln(0.15/0.85) = -1.73$. A model that believed every label would "
        "choose $\\ln(0.22/0.78) = -1.27$, which is nearer to zero. Slips push every share towards "
        "a half, so a model that ignores them is too unsure.",
        mistakes=[
            Mistake(
                "log(0.22/0.78)", "That score makes p equal to 0.22. It is q that should be 0.22."
            ),
            Mistake("0.15", "That is p. Which score gives it?"),
            Mistake("0.22", "That is q. Go back from q to p, and then to the score."),
            Mistake("0.15/0.85", "Those are the odds. The score is the log-odds."),
            Mistake("log(0.15/0.85)/log(10)", "That logarithm is to base 10. Use ln."),
            Mistake("-1.74", TOO_SOON),
            Mistake("log(0.18)", TOO_SOON),
            Mistake("log(0.15)", "That is ln p. The score is the logarithm of the odds."),
            Mistake(
                "log(0.276/0.724)",
                "That puts 0.22 in the place of p. The written labels already include the slips, "
                "so 0.22 is q.",
            ),
            Mistake(
                "log(0.22/0.68)",
                "That allows only for males that are written down as female. Females can slip too.",
            ),
            Mistake(
                "log(0.12/0.88)",
                "That takes 0.1 from q, and calls the result p. Multiply out the formula for q: "
                "what number multiplies p?",
            ),
            Mistake(
                "log(0.12/0.78)",
                "That takes 0.1 from q, and divides by 0.9. Collect the terms in p again: p is in "
                "both parts of the formula for q.",
            ),
        ],
    ),
    Write(
        exponential_gradient,
        "The exponential loss is the mean of the costs $E$. Return its gradient, as a flat array "
        "with one slope for each entry of `theta`. `X1` is $\\tilde X$, with its column of ones, "
        "and `y` is a flat array of labels, 0 or 1. In numpy, $e^z$ is `np.exp(z)`.",
        cases=labels(),
        hints=[
            "First find the slope of one bird's $E$ in $z$. Its label is a constant.",
            "The slope of $e^u$ is $e^u$. For $e^{-z}$, the chain rule has an inner stage too.",
            "Keep the birds' slopes in an array, and carry them back to the parameters as you "
            "did for squared error in lesson 08.",
        ],
        why="A male's slope in $z$ is $-e^{-z}$, so descent raises his score. A female's is $e^z$, "
        "so descent lowers hers. The rest is the same for every loss: multiply the slopes by "
        "$\\tilde X^\\top$, and divide by $m$. Notice that each slope is as large as the cost "
        "itself.",
        mistakes=[
            Mistake(
                partial(_gradient_from, lambda z, y: y * np.exp(-z) + (1 - y) * np.exp(z)),
                "The males' slopes have the wrong sign. What is the slope of the inner stage, −z?",
            ),
            Mistake(
                partial(_gradient_from, lambda z, y: -y * np.exp(-z) - (1 - y) * np.exp(z)),
                "The females' slopes have the wrong sign. A female's cost rises with her score.",
            ),
            Mistake(
                partial(_gradient_from, lambda z, y: (1 - 2 * y) * np.exp(z)),
                "A male's exponent has lost its minus sign. The chain rule leaves the exponent as "
                "it is, and multiplies by its slope.",
            ),
            Mistake(
                lambda theta, X1, y: exponential_gradient(theta, X1, y)[0],
                f"That is the mean of the birds' slopes in z. {ONLY_FOR_THE_BIAS}",
            ),
            Mistake(
                partial(_gradient_from, lambda z, y: -y * np.exp(-y * z)),
                "The females add nothing to your gradient. Our labels are 0 and 1, so a female's "
                "term is switched on by 1 − y.",
            ),
            Mistake(
                partial(_gradient_from, lambda z, y: sigmoid(z) - y),
                "That is cross-entropy's gradient. The cost E has no sigmoid in it.",
            ),
            Mistake(
                partial(
                    _gradient_from,
                    lambda z, y: -y * np.exp(-sigmoid(z)) + (1 - y) * np.exp(sigmoid(z)),
                ),
                "The exponent is the score itself. The cost E has no sigmoid in it.",
            ),
        ],
    ),
    Explain(
        "why_one_bird_rules",
        "The odd bird is written down as female, so her exponential cost is $E = e^z$.\n\n"
        "1. Suppose that her score is $z = 6$. Give the slope in $z$ of $E$, and of cross-entropy "
        "with $p = \\sigma(6)$. Use the two numbers to explain why she changes one fit more than "
        "the other.\n"
        "2. As her mass goes from 5 kg to 6 kg, the slope in $z$ of her cross-entropy hardly "
        "changes. Why does the cross-entropy fit's $w$ still keep falling?\n"
        "3. Your colleague says: “Descent on the exponential loss must be stuck in a false valley. "
        "Start it somewhere else.” Find the curvature of $E$ in $z$, and use it to say whether "
        "that would help.",
        answer="\n\n1. At $z = 6$, the slope of $E$ is $e^6 = 403$. Cross-entropy's slope is "
        "$p - 0 = 0.998$, and can never pass 1. At that score she pulls 400 times as hard under $E$, "
        "and that fit must flatten much more to lower her score.\n"
        "2. Her slope in $w$ is her slope in $z$ times her feature $x$. A heavier bird has a larger "
        "$x$, so she pulls harder on $w$, even though her slope in $z$ stays near 1.\n"
        "3. The curvature of $e^z$ is $e^z$, which is always positive, so her cost is convex. A "
        "male's cost is convex too. So the loss is convex in $b$ and $w$, and has no false valley. Another "
        "start would not help: the flatter curve really has the lowest exponential loss.",
        guide=[
            "The slopes are about 403 and about 1, so she pulls far harder under $E$ than under "
            "cross-entropy.",
            "Her slope in $w$ is her slope in $z$ times her feature $x$, which grows with her mass.",
            "It would not help: the curvature $e^z$ is always positive, so the loss is convex, and "
            "has no false valley.",
        ],
        hints=[
            "For question 1: cross-entropy's slope in $z$ is the residual.",
            "For question 2: the score is $z = b + wx$. How do you get from a slope in $z$ to a "
            "slope in $w$?",
            "For question 3: the curvature is the slope of the slope. What does its sign tell you?",
        ],
    ),
    Algebra(
        "natural_parameter_of_a_swim",
        "Rearrange the density $P(y)$ into the pattern, with the $h(y)$ given above. "
        "What is $\\eta$? Give a formula in `v`.",
        answer="-v**2/2",
        hints=[
            "Multiply out $(1 - vy)^2$, and divide each of its three terms by $-2y$.",
            "One of the three terms belongs to $h(y)$. Of the other two, which is a multiple of $y$?",
        ],
        why="The exponent is $-1/(2y) + v - v^2 y/2$. Its first term has no $v$, and goes into "
        "$h(y)$. Its last term is $-v^2/2$ times $y$, so that is $\\eta$. It is always negative, "
        "and a faster swimmer has a lower $\\eta$. As with the coin, lowering $\\eta$ moves "
        "probability towards the smaller outcomes, which here are the short times.",
        mistakes=[
            Mistake("v", "The exponent's term v has no y in it. η is what multiplies y."),
            Mistake("-v", "The exponent's term v has no y in it. η is what multiplies y."),
            Mistake("-v**2", "The exponent divides by 2y, so keep the 2."),
            Mistake("-v/2", "Squaring vy squares v, as well as y."),
            Mistake("-v**2*y/2", "That is the whole term ηy. Give only what multiplies y."),
        ],
        domains={"v": (0, math.inf)},
    ),
    Algebra(
        "log_partition_of_a_swim",
        "For the same density and the same $h(y)$, what is $A(\\eta)$? Give a formula in `eta`, "
        "with no `v` left in it. Write $\\sqrt{u}$ as `sqrt(u)`.",
        answer="-sqrt(-2*eta)",
        hints=[
            "In the exponent, the term with no $y$ is $-A$. That gives $A$ in terms of $v$.",
            "Solve your formula for $\\eta$ to get $v$. A speed is positive, and you can take the "
            "root only of a number that is not negative.",
        ],
        why="The term with no $y$ is $v$, so $A = -v$. From $\\eta = -v^2/2$ we get "
        "$v^2 = -2\\eta$, and a speed is positive, so $v = \\sqrt{-2\\eta}$. That looks like the "
        "root of a negative number, but $\\eta$ is negative, so $-2\\eta$ is positive. The density "
        "now matches the whole pattern, so it is in the exponential family.",
        mistakes=[
            Mistake("sqrt(-2*eta)", "The pattern subtracts A, so the term with no y is −A."),
            Mistake("-v", "That is A in terms of v. Now write v in terms of η."),
            Mistake("v", "The pattern subtracts A, so check the sign. Then write v in terms of η."),
            Mistake("-sqrt(2*eta)", "η is negative here, so 2η has no square root."),
            Mistake("sqrt(2*eta)", "η is negative here, so 2η has no square root."),
            Mistake("-sqrt(-eta)", "A factor of 2 was lost when you solved for v."),
            Mistake("-sqrt(-eta/2)", "To undo a division by 2, multiply by 2."),
            Mistake("eta**2/2", "That is the bell's A. Each distribution has its own."),
        ],
        domains={"eta": (-math.inf, 0)},
    ),
    Algebra(
        "link_of_a_swim",
        "Write $\\mu$ for the mean time of a swim. What is the canonical link, $g(\\mu)$? "
        "Give a formula in `mu`.",
        answer="-1/(2*mu**2)",
        hints=[
            "The mean is the slope of $A$. Use the chain rule, with the root as the outer stage.",
            "That gives $\\mu$ in terms of $\\eta$. A link goes the other way, so solve for $\\eta$.",
            "If you have no $A$ from problem 6, there is another way. On average the waves cancel, "
            "so ask how long the swim takes in calm water. Then use problem 5.",
        ],
        why="By the chain rule, the mean is $\\mu = A'(\\eta) = 1/\\sqrt{-2\\eta}$. That is $1/v$, "
        "the distance divided by the speed. Squaring gives $\\mu^2 = -1/(2\\eta)$, and so "
        "$\\eta = -1/(2\\mu^2)$. Now set $\\eta = b + wx$, and you have a model: a bird with the "
        "score $-2$ is predicted to take $1/\\sqrt{4} = 0.5$ minutes. Only negative scores give a "
        "prediction, which is one reason why people often choose another link for times, such "
        "as $\\ln \\mu$.",
        mistakes=[
            Mistake(
                "1/sqrt(-2*eta)",
                "That is the mean, in terms of η. The link goes the other way: from μ to η.",
            ),
            Mistake(
                "1/sqrt(-2*mu)",
                "That function takes η to the mean. The link is its inverse, so solve for η.",
            ),
            Mistake(
                "-mu**2/2",
                "In that formula, η falls as the mean time μ rises. It should rise.",
            ),
            Mistake("1/mu", "That is the speed v. The canonical link goes on from there to η."),
            Mistake("1/v", "That is the mean, in terms of v. The link takes μ to η."),
            Mistake(
                "-2/mu**2", "The 2 is in the wrong place. To undo a product with 2, divide by 2."
            ),
            Mistake(
                "1/mu**2",
                "Many books give that link, with a constant factor left out. Here we want η "
                "itself, so keep the factor.",
            ),
            Mistake("-1/(2*mu)", "To undo a square root, square both sides."),
            Mistake(
                "-1/(8*mu**2)",
                "Check the slope of A. The chain rule also multiplies by the slope of what is "
                "inside the root.",
            ),
            Mistake("log(mu)", "That is a possible link, but the canonical one takes μ to η."),
        ],
        domains={"mu": (0, math.inf)},
    ),
    Write(
        slip_loss,
        "Return the slip loss, the mean of the costs $D$, as one number. `theta` holds the "
        "parameters, `X1` is $\\tilde X$ with its "
        "column of ones, and `y` is a flat array of the written labels, 0 or 1. The slip rate `s` is "
        "above 0 and below 0.5. You may use `gd.sigmoid`. In numpy, $\\ln$ is `np.log`.",
        cases=SLIP_CASES,
        hints=[
            "Write one line for each of $z$, $p$, $q$ and $D$. Each is an array, with an entry for every bird.",
            "The labels stay as they were written. Only the prediction changes.",
        ],
        why="This is lesson 07's loss, with one more stage before the logarithm. There we needed "
        "`np.logaddexp`, because $p$ could round to 0 or 1. Here $q$ stays between $s$ and "
        "$1 - s$, so both logarithms are safe.",
        mistakes=[
            Mistake(
                partial(_loss_from, lambda p, s: p),
                "That is plain cross-entropy. The cost D takes the logarithms of q and 1 − q.",
            ),
            Mistake(
                partial(_loss_from, lambda p, s: (1 - s) * p),
                "Your q counts only the males that are copied rightly. Add the females that slip.",
            ),
            Mistake(
                partial(_loss_from, lambda p, s: s + (1 - s) * p),
                "Your q is too large. Only a female can slip to male, so s multiplies 1 − p.",
            ),
            Mistake(
                partial(_loss_from, lambda p, s: _with_slips(p, 1 - s)),
                "Male and female have changed places. `s` is the chance of a slip, and q is the "
                "chance of being written down as male.",
            ),
            Mistake(
                lambda theta, X1, y, s: slip_loss(theta, X1, _with_slips(y, s), 0),
                "You have put the slips into the labels. Leave `y` as it is, and change p into q.",
            ),
            Mistake(
                lambda theta, X1, y, s: np.mean(-y * np.log(_with_slips(sigmoid(X1 @ theta), s))),
                "Birds that are written down as female have a cost too.",
            ),
            Mistake(
                _with_one_minus_sign,
                "Birds that are written down as female get a negative cost. Both terms of D have "
                "a minus sign.",
            ),
        ],
    ),
    Algebra(
        "slope_with_slips",
        "What is the slope of $D$ in $z$? Give one formula for both labels, in `p`, `q`, `y` and "
        "`s`. You need not simplify it.",
        answer="(q - y)/(q*(1 - q)) * (1 - 2*s) * p*(1 - p)",
        hints=[
            "Find the slope of each stage: $z$ to $p$, $p$ to $q$, and $q$ to $D$. Then multiply.",
            "For the middle stage, multiply out the formula for $q$, and collect the terms in $p$.",
            "Lesson 07, section 8, has the sigmoid's slope, and the slope of cross-entropy in $p$. "
            "$D$ is the same cost, with our $q$ in place of $p$.",
        ],
        why="The sigmoid has the slope $p(1 - p)$. Since $q = s + (1 - 2s)p$, the middle stage has "
        "the slope $1 - 2s$. The last stage is cross-entropy's, with $q$ in place of $p$. Try two "
        "special cases. At $s = 0$, $q$ is $p$, and everything cancels to leave $p - y$. At "
        "$s = 0.5$ the slope is zero: the labels are then tosses of a fair coin, and teach nothing.",
        mistakes=[
            Mistake("(q - y)/(q*(1 - q)) * p*(1 - p)", NO_MIDDLE_STAGE),
            Mistake("q - y", ONLY_THE_RESIDUAL),
            Mistake("p - y", "That is plain cross-entropy's slope. It is right only when s is 0."),
            Mistake(
                "(q - y)*(1 - 2*s)",
                "The sigmoid's slope is p(1 − p), and q(1 − q) is different, so they do not cancel.",
            ),
            Mistake(
                "(q - y)/(q*(1 - q)) * (1 - s) * p*(1 - p)",
                "Check the middle stage. Both of q's terms change with p.",
            ),
            Mistake(
                "(q - y)/(q*(1 - q)) * (1 - 2*s)",
                "That is the slope in p. One more stage joins p to z.",
            ),
            Mistake(
                "(q - y)/q*(1 - q) * (1 - 2*s) * p*(1 - p)",
                "That multiplies by 1 − q, where it should divide.",
            ),
            Mistake(
                "(-y/q - (1 - y)/(1 - q)) * (1 - 2*s) * p*(1 - p)",
                "The sign is wrong for y = 0. In ln(1 − q), what is the slope of the inner stage?",
            ),
            Mistake(
                "(y/q + (1 - y)/(1 - q)) * (1 - 2*s) * p*(1 - p)",
                "The sign is wrong for y = 1. That bird's cost falls as q rises.",
            ),
            Mistake(
                "-y/q + (1 - y)/(1 - q) * (1 - 2*s) * p*(1 - p)",
                "The other stages multiply only your second term. Put brackets round the whole "
                "slope of D in q.",
            ),
            Mistake("(q - y)/(q*(1 - q))", "That is the slope in q. Two more stages join q to z."),
            Mistake(
                "(q - y) * (1 - 2*s) * p*(1 - p)",
                "The slope of D in q is not q − y. That would be squared error's.",
            ),
        ],
        where={"q": "(1 - s)*p + s*(1 - p)"},
        domains={"p": (0, 1), "s": (0, 0.5), "y": {0, 1}},
    ),
    Explain(
        "price_of_doubt",
        "Take a bird that is written down as female, with $s = 0.1$. Let her score $z$ grow without "
        "limit, so that the model becomes more and more sure that she is male.\n\n"
        "1. What number does her cost $D$ approach, and why?\n"
        "2. What happens to her slope in $z$? Say why that is useful if her label is a slip.\n"
        "3. Is $D$ convex in $z$? Give a reason, from a chord or from how the slope changes.",
        answer="\n\n1. As $p$ nears 1, $q$ nears 0.9, because even a true male is written down as "
        "female one time in ten. So $D = -\\ln(1 - q)$ rises towards $-\\ln 0.1 = 2.30$.\n"
        "2. The cost levels off, so its slope falls towards zero. A label that is very hard to believe "
        "then hardly pulls on the model, and a slip does little harm.\n3. $D$ is not convex. "
        "It is 0.69 at $z = 0$ and 2.30 at $z = 10$, so halfway the chord is at 1.50, while "
        "$D$ is 2.25. So, as with squared error in lesson 08, a model that starts "
        "sure and wrong may stall, and the loss may have a false valley.",
        guide=[
            "$q$ nears 0.9 (or $1 - q$ nears $s$), so the cost nears $-\\ln 0.1 = 2.30$.",
            "The slope nears zero, so a bird with a wrong label hardly pulls on the model.",
            "It is not convex, with a reason: a chord that the cost rises above, or that the cost "
            "climbs and then levels off, so its slope must fall somewhere.",
        ],
        hints=[
            "Follow the three stages. What does $p$ approach? Then $q$? Then $D$?",
            "Sketch $D$ against $z$, from its values at $z = 0$, 5 and 10.",
        ],
    ),
    Write(
        fit_with_slips,
        "Start at `theta`, and take `steps` steps of gradient descent on the slip loss, with the "
        "learning rate `alpha`. Use all the rows in every step. Return the last $\\theta$ as a flat "
        "array, and leave the array that you were given unchanged. `X1`, `y` and `s` are as in "
        "problem 8, and the loss is again the mean of the costs.",
        cases=[
            (*case, alpha, steps)
            for case, alpha, steps in zip(SLIP_CASES, [0.5, 0.8, 1.5, 0.3], [2, 5, 4, 9])
        ],
        hints=[
            "Begin with the loop of lesson 07, section 10. Only each bird's slope in $z$ is new.",
            "Work out $p$, $q$ and the slopes again in every step.",
            "If you have no formula from problem 9, measure the gradient. Nudge one parameter up "
            "and down by 0.00001, and divide the change in your `slip_loss` by 0.00002.",
        ],
        why="The loop is the one that you have used since lesson 03. Allowing for slips "
        "changed only each bird's slope in its score. This loss is not convex, so the start can "
        "matter. The project starts at $\\theta = 0$, where the model is not yet sure of any bird.",
        mistakes=[
            Mistake(
                _fit_from(lambda p, q, y, s: p - y),
                "That descends plain cross-entropy. Use the slope of D in z, from problem 9.",
            ),
            Mistake(_fit_from(lambda p, q, y, s: q - y), ONLY_THE_RESIDUAL),
            Mistake(
                _fit_from(lambda p, q, y, s: (q - y) / (q * (1 - q)) * p * (1 - p)),
                NO_MIDDLE_STAGE,
            ),
            Mistake(
                _fit_from(lambda p, q, y, s: (q - y) * (1 - 2 * s)),
                "The sigmoid's slope is p(1 − p), and q(1 − q) is different, so they do not cancel.",
            ),
            Mistake(
                _fit_from(lambda p, q, y, s: (q - y) / q * (1 - q) * (1 - 2 * s) * p * (1 - p)),
                "Put brackets round a divisor that is a product: `a / b * c` multiplies by `c`.",
            ),
            Mistake(
                _with_one_slope_for_all,
                f"Every parameter moves by the mean of the birds' slopes in z. {ONLY_FOR_THE_BIAS}",
            ),
            Mistake(
                _with_the_loss_for_a_gradient,
                "Each step subtracts the loss itself. Descent needs its gradient, with one slope "
                "for each parameter.",
            ),
            Mistake(
                _with_a_stale_gradient,
                "Every step repeats the first. Work out the gradient inside the loop.",
            ),
        ],
        scaled="alpha",
        points=4,
    ),
    Write(
        chance_of_a_slip,
        "`p` is a flat array with the model's probability that each bird is truly male, and `y` "
        "holds the written labels, 0 or 1. The slip rate `s` is above 0 and below 0.5. Return a "
        "flat array with, for each bird, the probability that its label is a slip, given what "
        "was written.",
        cases=[
            (np.array([0.5, 0.9, 0.25]), np.array([1.0, 0, 0]), 0.2),
            (np.array([0.03, 0.6, 0.98, 0.35, 0.8]), np.array([1.0, 1, 0, 0, 1]), 0.1),
            (np.array([0.15, 0.45, 0.7, 0.99]), np.array([0.0, 1, 0, 1]), 0.35),
        ],
        hints=[
            "There are two ways to be written down as male. Write the probability of each, in $p$ "
            "and $s$. Which way is the slip, and what share of the total is it?",
            "Do the same for a bird that is written down as female. Then let $y$ and $1 - y$ "
            "switch between your two formulas.",
        ],
        why="For a bird written down as male, the chance is $s(1 - p)/q$. For one written down as "
        "female, it is $sp/(1 - q)$. Each is the way with a slip, divided by both ways together. "
        "This is known as *Bayes' rule*. At $p = 0.5$ the model knows nothing about the bird, and "
        "the chance is just $s$.",
        mistakes=[
            Mistake(
                lambda p, y, s: np.abs(p - y),
                "That is the model's probability of the other sex, from the measurements alone. "
                "The label is evidence too, so the answer must depend on `s`.",
            ),
            Mistake(
                lambda p, y, s: s * np.abs(p - y),
                "That is a share of all the birds. Divide by the share that has this written label.",
            ),
            Mistake(
                lambda p, y, s: chance_of_a_slip(p, np.ones(len(y)), s),
                "That treats every bird as written down as male. Use `y`.",
            ),
            Mistake(
                lambda p, y, s: s * np.abs(p - y) / _with_slips(p, s),
                "q is the share written down as male. A bird written down as female belongs to "
                "the other group.",
            ),
            Mistake(
                lambda p, y, s: s * (1 - p) / np.where(y, _with_slips(p, s), _with_slips(1 - p, s)),
                "That works only for a label of 1. If a label of 0 is a slip, what is the "
                "bird's true sex?",
            ),
            Mistake(
                lambda p, y, s: 1 - chance_of_a_slip(p, y, s),
                "That is the probability that the label is right.",
            ),
            Mistake(
                lambda p, y, s: chance_of_a_slip(p, 1 - y, s),
                "The sexes have changed places. If a label of 1 is a slip, the bird is female.",
            ),
        ],
    ),
]
