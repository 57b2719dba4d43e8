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


def line_slopes(b: float, w: float, x: Array, y: Array) -> list[float]:
    r = b + w * x - y
    return [r.mean(), (r * x).mean()]


def train_line(x: Array, y: Array, learning_rate: float, steps: int) -> list[float]:
    b, w = 0.0, 0.0
    for _ in range(steps):
        r = b + w * x - y
        b = b - learning_rate * r.mean()
        w = w - learning_rate * (r * x).mean()
    return [b, w]


def _one_at_a_time(x: Array, y: Array, learning_rate: float, steps: int) -> list[float]:
    b, w = 0.0, 0.0
    for _ in range(steps):
        b = b - learning_rate * line_slopes(b, w, x, y)[0]
        w = w - learning_rate * line_slopes(b, w, x, y)[1]
    return [b, w]


LESSON = "01"
EXERCISES = [
    Algebra(
        "fourth_house_residual",
        "A fourth house, of 40 m², sells for 3900. We guess $\\theta = 90$. What is its residual?",
        answer="-300",
        hints=["Find the prediction first. Then subtract the true price."],
        why="The prediction is $90 \\times 40 = 3600$, and $3600 - 3900 = -300$: too low.",
        mistakes=[
            Mistake("300", "The size is right. A residual is the prediction minus the price."),
            Mistake("3600", "That is the prediction. Now subtract the true price."),
        ],
    ),
    Choose(
        "lowest_of_three_losses",
        "Three rules are tried on three other houses. Here are their residuals. "
        "Which rule has the lowest loss?",
        options=[
            Option(
                "$-3$, $0$ and $3$.",
                "These add up to zero, but their squares do not: 9 + 0 + 9 = 18. "
                "Another rule does better.",
            ),
            Option(
                "$2$, $2$ and $2$.",
                "The squares add up to 12, against 18 and 16. "
                "This loss prefers several small misses to one large miss.",
            ),
            Option(
                "$0$, $0$ and $4$.",
                "Two houses are exactly right, but the one large miss costs 16. "
                "Another rule does better.",
            ),
        ],
        answer="b",
        hints=["Square each residual, and add up the three squares."],
    ),
    Algebra(
        "read_a_sigma",
        "Let $x_1 = 1$, $x_2 = 2$ and $x_3 = 5$. What number is $\\sum_{i=1}^{3} x_i^2$?",
        answer="30",
        hints=["Write it out in full: $x_1^2 + x_2^2 + x_3^2$."],
        why="$1^2 + 2^2 + 5^2 = 1 + 4 + 25 = 30$.",
        mistakes=[
            Mistake("64", "That adds first, and then squares. Square each number first."),
            Mistake("8", "Each number must be squared before it is added."),
            Mistake("14", "That squares the counter i. Square the values 1, 2 and 5."),
        ],
    ),
    Write(
        line_loss,
        "Return the loss $J$ of the rule $\\hat y = \\theta x$. Here `theta` is one number, "
        "and `x` and `y` are arrays of any equal length.",
        cases=CASES,
        hints=[
            "The residuals are `theta * x - y`.",
            "Call them `r`. The mean of their squares is `(r**2).mean()`. Halve that.",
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
                "Every prediction is compared with every price, which numpy calls broadcasting. "
                "Use x and y just as they are given.",
            ),
        ],
    ),
    Algebra(
        "secant_by_hand",
        "On the curve $J = \\theta^2$, start at $\\theta = -3$ and nudge by $h = 0.5$. "
        "What is the slope of the secant?",
        answer="-5.5",
        hints=[
            "The nudge takes you to $\\theta = -2.5$. Find the loss at both places.",
            "Divide the change in the loss, new minus old, by $h$.",
        ],
        why="The loss goes from 9 to 6.25, a change of $-2.75$, and $-2.75 / 0.5 = -5.5$.",
        mistakes=[
            Mistake("5.5", "The loss falls, so its change, new minus old, is negative."),
            Mistake("-2.75", "That is the change in the loss. Now divide by h."),
            Mistake("-6", "That is where the secants settle. This one still has h = 0.5."),
            Mistake("-6.5", "The nudge goes to the right: −3 + 0.5 is −2.5."),
        ],
    ),
    Algebra(
        "slope_of_a_parabola",
        "Here is a new curve, $f = 3\\theta^2 + 5\\theta$. Find a formula for its slope, by the "
        "rules or with a nudge. You can type $\\theta$ as `theta`.",
        answer="6*theta + 5",
        hints=[
            "It is a sum, so find the slope of each part, and add them.",
            "The first part is a fixed factor times $\\theta^2$. The second is a straight line.",
        ],
        why="The first part has slope $3 \\times 2\\theta$, and the straight line has slope 5.",
        mistakes=[
            Mistake("3*theta + 5", "The slope of θ² is 2θ, and the factor 3 multiplies that."),
            Mistake("3*theta**2 + 5*theta", "That is f itself: the height, not the slope."),
            Mistake("6*theta", "The part 5θ rises too."),
            Mistake("6*theta + 5*theta", "When θ grows by h, 5θ grows by 5h. Now divide by h."),
        ],
    ),
    Choose(
        "what_a_slope_tells",
        "You stand at $\\theta = 10$ on a U-shaped loss that you cannot see. The slope there is "
        "$+8$. What do you know?",
        options=[
            Option(
                "The bottom is at a larger $\\theta$.",
                "A positive slope means that the loss rises as θ grows, so that way is uphill.",
            ),
            Option(
                "The bottom is at $10 - 8 = 2$.",
                "That is the correct direction, but one slope does not give the distance. "
                "A narrow U has slope 8 close to its bottom, and a wide U has it far away.",
            ),
            Option(
                "The bottom is at a smaller $\\theta$, at an unknown distance.",
                "The loss rises to the right, so it falls to the left.",
            ),
        ],
        answer="c",
        hints=["Sketch a narrow U and a wide U. Where does each one climb steeply to the right?"],
    ),
    Algebra(
        "slope_for_one_house",
        "A house of 40 m² sold for 3000, and we guess $\\theta = 80$. "
        "What is the slope of this one house's loss?",
        answer="8000",
        hints=["Find the residual first: the prediction minus the price."],
        why="The residual is $3200 - 3000 = 200$, and $200 \\times 40 = 8000$.",
        mistakes=[
            Mistake("200", "That is the residual. Multiply it by the area."),
            Mistake("-8000", "A residual is the prediction minus the price."),
            Mistake("20000", "That is the house's loss. We want its slope."),
        ],
    ),
    Algebra(
        "next_theta",
        "Start on the other side. At $\\theta = 100$ the three residuals are 0, 500 and 1000. "
        "With $\\alpha = 0.0001$, what is the "
        "next $\\theta$? Type the calculation, or its result to two decimals.",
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
        "Train the rule $\\hat y = \\theta x$ on the arrays `x` and `y`. Start from the number "
        "`theta`, take `steps` steps of descent, and return the last `theta`. "
        "Your loop goes on new lines, above the `return`.",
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
                lambda t, x, y, a, n: t - a * (t * x - y) * x.mean(),
                "`r * x.mean()` takes the mean of x alone. Use brackets: `(r * x).mean()`.",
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
        "bottom_of_a_parabola",
        "A different loss is $J = 2\\theta^2 - 12\\theta + 25$. At which $\\theta$ is it lowest?",
        answer="3",
        hints=["Find its slope by the rules.", "Set that slope equal to zero, and solve."],
        why="The slope is $4\\theta - 12$, which is zero at $\\theta = 3$.",
        mistakes=[
            Mistake("7", "That is the lowest loss. At which θ does it happen?"),
            Mistake("6", "The slope of 2θ² is 2 × 2θ."),
            Mistake("-3", "Check the sign when you solve for θ."),
        ],
    ),
    Choose(
        "walk_along_a_contour",
        "Which of these three points has the lowest loss? Guess first from the map's long, thin "
        "valley. Then set the sliders to each point, and check in the caption.",
        options=[
            Option(
                "$b = 4500$ and $w = 20$.",
                "It is the furthest from the star, but it lies in the valley, inside the 100k "
                "contour. Its loss is 50,000.",
            ),
            Option(
                "$b = 2500$ and $w = 70$.",
                "Its bias is the best one, but it lies up the wall, between 100k and 1M.",
            ),
            Option(
                "$b = 1500$ and $w = 50$.",
                "It is near the star, but outside the 100k contour. Another point is inside.",
            ),
        ],
        answer="a",
        hints=[
            "Inside an oval, the loss is lower than on it. Which point is inside the 100k oval?"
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
    Write(
        line_slopes,
        "For the rule $\\hat y = b + wx$, return a list of two numbers: the loss's slope for $b$, "
        "and then its slope for $w$. The arrays `x` and `y` have equal length.",
        cases=[(float(theta[0]), float(theta[1]), X1[:, 1], y) for theta, X1, y in amounts()],
        hints=[
            "Find the residuals first. The prediction now includes `b`.",
            "Each slope is a `.mean()`. End with `return [slope_b, slope_w]`.",
        ],
        why="Both slopes come from the same residuals.",
        mistakes=[
            Mistake(
                lambda b, w, x, y: line_slopes(b, w, x, y)[::-1],
                "The two slopes are swapped. The slope for b comes first.",
            ),
            Mistake(
                lambda b, w, x, y: line_slopes(0, w, x, y),
                "The bias is missing from the predictions.",
            ),
            Mistake(
                lambda b, w, x, y: (b + w * x - y).mean() * np.array([1, x.mean()]),
                "Multiply each residual by its own x first, and then take the mean.",
            ),
        ],
    ),
    Choose(
        "level_move",
        "At a point on another bowl, the gradient is $(2, 5)$. Which small move keeps the loss level?",
        options=[
            Option(
                "Raise $b$ by 0.02, and lower $w$ by 0.05.",
                "The change is about 2 × 0.02 − 5 × 0.05 = −0.21, so this goes downhill.",
            ),
            Option(
                "Lower $b$ by 0.02, and lower $w$ by 0.05.",
                "That is straight against the gradient: the steepest way down.",
            ),
            Option(
                "Raise $b$ by 0.05, and raise $w$ by 0.02.",
                "Both slopes are positive, so both changes raise the loss, by about 0.2 in all.",
            ),
            Option(
                "Raise $b$ by 0.05, and lower $w$ by 0.02.",
                "The two changes cancel: 2 × 0.05 − 5 × 0.02 = 0.",
            ),
        ],
        answer="d",
        hints=["Multiply each parameter's change by its own slope, and add."],
    ),
    Algebra(
        "steepest_slope",
        "At another point, the slope for $b$ is $-5$ and the slope for $w$ is 12. "
        "What is the slope in the steepest direction uphill?",
        answer="13",
        hints=["Draw the gradient: $-5$ along $b$, and 12 along $w$. How long is that arrow?"],
        why="It is the gradient's length: $\\sqrt{(-5)^2 + 12^2} = \\sqrt{169} = 13$.",
        mistakes=[
            Mistake("12", "That moves w alone. Lowering b a little as well climbs faster."),
            Mistake("7", "The two slopes are sides of a right-angled triangle. Use Pythagoras."),
            Mistake("17", "That walks along two sides of the triangle. The arrow is the third."),
            Mistake("169", "That is the square of the length."),
        ],
    ),
    Algebra(
        "step_in_two_parameters",
        "On the practice bowl $J = \\tfrac12 b^2 + w^2$, start at $(b, w) = (4, -3)$. Take one step "
        "with $\\alpha = 0.25$. Give one number: the loss $J$ where you land.",
        answer="6.75",
        hints=[
            "The gradient is $(b, 2w)$. Put in the numbers.",
            "Subtract a quarter of each slope from its own parameter. Then work out $J$.",
        ],
        why="The gradient is $(4, -6)$, so we land at $(3, -1.5)$. The loss falls from 17 to 6.75.",
        mistakes=[
            Mistake("17", "That is the loss at the start. Take the step first."),
            Mistake("32.75", "That steps along the gradient, which is uphill."),
            Mistake("24.75", "The slope for w is negative, so w must go up."),
            Mistake("11.25", "The step is right. In the loss, b² is halved."),
        ],
    ),
    Write(
        train_line,
        "Train the rule $\\hat y = b + wx$ on the arrays `x` and `y`. Start with both parameters at "
        "0, take `steps` steps of descent, and return the list `[b, w]`.",
        cases=[(x, y, 0.05, 1) for _, x, y in CASES],
        edges=[
            ((*CASES[0][1:], 0.1, 2), "Step 1 is right, but the paths part at step 2."),
            ((*CASES[1][1:], 0.2, 30), "Two steps are right, but not thirty."),
        ],
        scaled="learning_rate",
        hints=[
            "Begin with `b = 0` and `w = 0`. Then write a loop like the one in `line_descent`.",
            "Inside the loop: find the residuals, then both slopes as in `line_slopes`, "
            "and then move both parameters.",
        ],
        why="Both slopes come from the same residuals, found before either parameter moves.",
        mistakes=[
            Mistake(
                _one_at_a_time,
                "The slope for w is found after b has moved. Find both slopes first.",
            ),
            Mistake(
                lambda x, y, a, n: train_line(x, y, a, n)[::-1],
                "The two parameters are swapped. The bias comes first.",
            ),
            Mistake(
                lambda x, y, a, n: train_line(x, y, n * a, 1),
                "Every step reuses the first slopes. Find the residuals inside the loop.",
            ),
        ],
    ),
    Choose(
        "what_we_seek",
        "A web page says that gradient descent “finds the minimum $\\theta$”. For the three houses "
        "and the rule $\\hat y = \\theta x$, which $\\theta$ are we really looking for?",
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
            "On the graph of the loss, is the best point the furthest left, or the furthest down?"
        ],
    ),
    Choose(
        "does_it_aim_at_the_bottom",
        "A video says that “minus the gradient points at the bottom of the bowl”. Is that so?",
        options=[
            Option(
                "Yes, on every bowl.",
                "On the practice bowl, the bottom lies along (−3, −2) from the point (3, 2). "
                "Minus the gradient there is (−3, −4).",
            ),
            Option(
                "On a round bowl, but not in general.",
                "It points at right angles to the contour. On a circle that is always towards the "
                "centre. On an oval it is usually not.",
            ),
            Option(
                "No, it points away from the bottom.",
                "Minus the gradient does go downhill. It is the gradient itself that goes up.",
            ),
        ],
        answer="b",
        hints=["Was the path of descent on the real houses a straight line?"],
    ),
]
