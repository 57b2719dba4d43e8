"""Exercises for lesson 03."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array

BROADCAST = (
    "Broadcasting has struck: an (m, 1) column minus a flat (m,) vector has shape (m, m), so every "
    "prediction meets every target. Print the shape of your residuals."
)
NO_BIAS = "The bias is left out of the predictions. `X1` already has the ones column for it."
PLUS = "The targets are added to the predictions. Check the sign in the residual."


def mse_loss(theta: Array, X1: Array, y: Array) -> float:
    r = X1 @ theta - y
    return (r**2).sum() / (2 * len(y))


def mse_gradient(theta: Array, X1: Array, y: Array) -> Array:
    r = X1 @ theta - y
    return X1.T @ r / len(y)


def record_the_losses(theta: Array, X1: Array, y: Array, alpha: float, steps: int) -> list[float]:
    losses = []
    for _ in range(steps):
        r = X1 @ theta - y
        losses.append(r @ r / (2 * len(y)))
        theta = theta - alpha * (X1.T @ r) / len(y)
    return losses


def _broadcast_residuals(theta: Array, X1: Array, y: Array) -> Array:
    return (X1 @ theta)[:, None] - y


LESSON = "03"
EXERCISES = [
    Algebra(
        "predict_an_order",
        "Another shop charges $b = 2$ for delivery, and its prices are $w_1 = 3$ and $w_2 = 0.5$. "
        "What is the predicted bill for 4 kg of apples and 6 kg of cherries?",
        answer="2 + 3*4 + 0.5*6",
        hints=["Multiply each amount by its own price. Then add the delivery, once."],
        why="Delivery is 2, the apples cost 12 and the cherries cost 3.",
        mistakes=[
            Mistake("15", "That is the fruit alone. Add the delivery charge."),
            Mistake("22", "The prices are swapped. The first weight goes with the apples."),
            Mistake("19", "The delivery is charged once, however many kinds of fruit there are."),
        ],
    ),
    Algebra(
        "nudge_two_multipliers",
        "In another model, stage 1 multiplies a small change by 2, and stage 2 multiplies a small "
        "change by 7. A nudge of 0.01 goes into stage 1. How large a change comes out of stage 2?",
        answer="0.01 * 2 * 7",
        hints=["What comes out of stage 1? That is what goes into stage 2."],
        why="Stage 1 turns 0.01 into 0.02, and stage 2 turns 0.02 into 0.14.",
        mistakes=[
            Mistake("0.09", "The multipliers are added. Stage 2 multiplies what stage 1 gives it."),
            Mistake("14", "That is the change counted in nudges. Each nudge is 0.01."),
        ],
    ),
    Algebra(
        "two_stage_slope",
        "Here are two new stages: $r = 5w - 7$, and then $S = r^2$. What is $dS/dw$ at $w = 2$?",
        answer="5 * 2*(5*2 - 7)",
        hints=["First find $r$ at $w = 2$.", "Find the slope of each stage there, and multiply."],
        why="At $w = 2$, $r = 3$. The slopes of the stages are 5 and $2r = 6$, and their product is 30.",
        mistakes=[
            Mistake("6", "That is the second stage alone. How fast does r move when w moves?"),
            Mistake("11", "The slopes of the stages are added. They should be multiplied."),
            Mistake("20", "The second stage squares r, so its slope is 2r. You have used 2w."),
            Mistake("9", "That is the value of S. We want its slope."),
        ],
    ),
    Algebra(
        "add_the_routes",
        "A shop has had only two orders, with 2 kg and 5 kg of apples. Our guess leaves them with "
        "the residuals 3 and $-4$. What is the slope of $J$ for the price of apples?",
        answer="2*3/2 + 5*(-4)/2",
        hints=[
            "There are two routes. With two orders, $J = (r_1^2 + r_2^2)/4$.",
            "Stage 1 is the amount of apples. Stage 2 is the residual divided by 2.",
        ],
        why="The routes give $2 \\times 1.5 = 3$ and $5 \\times (-2) = -10$, which add up to $-7$.",
        mistakes=[
            Mistake("-14", "Stage 2 is the residual divided by the number of orders."),
            Mistake("-3.5", "There are two orders here, so stage 2 is r/2, and no longer r/4."),
            Mistake("-0.5", "That is the slope for the bias. Stage 1 is the amount of apples."),
            Mistake(
                "13", "Keep the sign of each residual. These two routes work against each other."
            ),
            Mistake("-30", "Multiply along a route, but add the different routes."),
        ],
    ),
    Algebra(
        "one_sample_slope",
        "Take one sample with one feature. Its loss is $(b + wx - y)^2 / 2$. What "
        "is the slope of this loss for $w$? Give a formula in `b`, `w`, `x` and `y`.",
        answer="(b + w*x - y)*x",
        hints=["Call the bracket $r$. How fast does $r^2/2$ change with $r$? And $r$ with $w$?"],
        why="The slope of $r^2/2$ is $r$, and $r$ rises by $x$ for each unit of $w$. Multiply the two.",
        mistakes=[
            Mistake(
                "b + w*x - y",
                "That is the slope for b. How fast does the bracket move when w moves?",
            ),
            Mistake(
                "(b + w*x - y)*w",
                "The second factor is the slope of wx as w changes, which is not w.",
            ),
            Mistake(
                "x",
                "That is only how the residual responds to w. "
                "How does the loss respond to the residual?",
            ),
        ],
    ),
    Algebra(
        "third_feature_slope",
        "Three samples have three features each. Sample 1 is $(2, 7, 1)$, sample 2 is $(0, 3, 4)$ "
        "and sample 3 is $(5, 6, 2)$. Their residuals are 2, 3 and $-1$. "
        "What is $\\partial J/\\partial w_3$?",
        answer="(1*2 + 4*3 + 2*(-1))/3",
        hints=["Here $j = 3$, so you need $x_{1,3}$, $x_{2,3}$ and $x_{3,3}$."],
        why="The third features are 1, 4 and 2, so the slope is $(2 + 12 - 2)/3 = 4$.",
        mistakes=[
            Mistake("26/3", "That uses all of sample 3. Take feature 3 from every sample."),
            Mistake("12", "That is the sum. Divide it by the number of samples."),
            Mistake(
                "4/3", "That is the slope for the bias. Multiply each residual by its feature."
            ),
        ],
    ),
    Algebra(
        "squared_weight_slope",
        "The method works for other models too. To stop a price from being negative, someone "
        "writes it as $w^2$. One sample then has the residual $r = w^2 x - y$, and the loss $r^2/2$. "
        "What is the slope of this loss for $w$? Use the chain rule or sympy, and give a formula "
        "in `w`, `x` and `y`.",
        answer="2*w*x*(w**2*x - y)",
        hints=[
            "Only stage 1 is new. What is the slope of $w^2 x - y$ as $w$ changes?",
            'For sympy, start a new cell with `w, x, target = sp.symbols("w x y")`. The name '
            "`target` keeps `y` free for our bills. Build the loss, and give it to `sp.diff`.",
        ],
        why="Stage 1 has the slope $2wx$, and stage 2 has the slope $r$, as before.",
        mistakes=[
            Mistake("x*(w**2*x - y)", "Stage 1 has changed: w is squared before it meets x."),
            Mistake("2*w*(w**2*x - y)", "The slope of w²x keeps the fixed factor x."),
            Mistake("2*w*x", "That is stage 1 alone. Multiply it by the slope of r²/2."),
        ],
    ),
    Algebra(
        "dot_by_hand",
        "What is the dot product of $(2, -1, 4)$ and $(3, 5, 2)$?",
        answer="2*3 - 1*5 + 4*2",
        hints=["There are three pairs to multiply, and one of the products is negative."],
        why="The products are 6, $-5$ and 8, which add up to 9.",
        mistakes=[
            Mistake("19", "The second product is negative. Keep its sign."),
            Mistake("50", "Each vector is added up first. Multiply in pairs, and add afterwards."),
        ],
    ),
    Algebra(
        "length_by_hand",
        "Three samples have the residuals $r = (2, -3, 6)$. What is the length $\\lVert r \\rVert$?",
        answer="sqrt(4 + 9 + 36)",
        hints=["Find $r \\cdot r$ first."],
        why="The squares add up to $4 + 9 + 36 = 49$, and the square root of 49 is 7.",
        mistakes=[
            Mistake("49", "That is the squared length. Take its square root."),
            Mistake("3", "That is the number of entries, which is what Python's `len` counts."),
            Mistake("11", "That adds the sizes of the entries. Pythagoras adds their squares."),
        ],
    ),
    Choose(
        "which_product_fits",
        "A matrix `A` has shape `(6, 3)`. Which statement about `A @ v` is true?",
        options=[
            Option(
                "`v` needs 6 entries, and the result has 3.",
                "Each row of A is paired with v. How long is a row?",
            ),
            Option(
                "`v` needs 3 entries, and the result has 6.",
                "A row has 3 entries to pair with those of v, and each of the 6 rows gives a number.",
            ),
            Option(
                "`v` needs 3 entries, and the result has shape `(6, 3)`.",
                "That is what `*` gives. `@` goes on to add up each row.",
            ),
            Option(
                "`v` needs 3 entries, and the result is one number.",
                "One row gives one number, but A has several rows.",
            ),
        ],
        answer="b",
        hints=["Think of 6 orders and 3 kinds of fruit. How many prices, and how many bills?"],
    ),
    Write(
        mse_loss,
        "Return the loss $J$ as one number, for any data. `theta` has shape `(n + 1,)`, `X1` has shape "
        "`(m, n + 1)` with its column of ones, and `y` has shape `(m,)`. Use only these three arguments: "
        "$m$ is `len(y)`.",
        cases=amounts(),
        hints=[
            "Find the predictions, with the matrix on the left of `@`, and subtract the targets.",
            "Square the residuals, add, divide by `2 * len(y)`.",
        ],
        why="It is the formula, read from the inside out: predict, subtract, square, add, divide.",
        mistakes=[
            Mistake(lambda t, X, y: np.mean(_broadcast_residuals(t, X, y) ** 2) / 2, BROADCAST),
            Mistake(
                lambda t, X, y: np.sum(_broadcast_residuals(t, X, y) ** 2) / (2 * len(y)), BROADCAST
            ),
            Mistake(
                lambda t, X, y: np.mean(X @ t - y**2) / 2,
                "Only y is squared. Put brackets round the residual.",
            ),
            Mistake(
                lambda t, X, y: np.var(X @ t - y) / 2,
                "A variance subtracts the mean residual first.",
            ),
            Mistake(
                lambda t, X, y: mse_loss(t[:2], X[:, :2], y),
                "Only the first feature is used.",
            ),
            Mistake(
                lambda t, X, y: (X @ t - y) ** 2 / (2 * len(y)),
                "You return an array of shape (m,), one loss per sample, "
                "where one number is wanted. `*` does not add up; `@` or a sum does.",
            ),
            Mistake(
                lambda t, X, y: np.sum(X @ t - y) ** 2 / (2 * len(y)),
                "The residuals are added up and then squared, so they cancel. "
                "Square each one first.",
            ),
            Mistake(lambda t, X, y: np.mean(X @ t - y) / 2, "The residuals are never squared."),
            Mistake(
                lambda t, X, y: np.mean(abs(X @ t - y)) / 2,
                "That uses the residuals' sizes, not their squares.",
            ),
            Mistake(
                lambda t, X, y: np.linalg.norm(X @ t - y) / (2 * len(y)),
                "That uses the length of r. The loss needs its squared length.",
            ),
            Mistake(
                lambda t, X, y: np.sqrt(np.mean((X @ t - y) ** 2)),
                "There is no square root in this loss.",
            ),
            Mistake(
                lambda t, X, y: mse_loss(t, X, y) * len(y) ** 2,
                "It is too large by a factor of m². "
                "`/ 2 * m` multiplies by m: a mean needs brackets round the divisor.",
            ),
            Mistake(lambda t, X, y: mse_loss(t, X, -y), PLUS),
            Mistake(lambda t, X, y: mse_loss(t[1:], X[:, 1:], y), NO_BIAS),
            Mistake(
                lambda t, X, y: mse_loss(t, X, y - t[0]),
                "The bias is added twice. `X1` already has the ones column for it.",
            ),
        ],
    ),
    Algebra(
        "transposed_product_by_hand",
        "A matrix $A$ has the three rows $(1, 5)$, $(2, 0)$ and $(3, 4)$, and $v = (2, 1, -1)$. "
        "What is the second entry of $A^\\top v$?",
        answer="5*2 + 0*1 + 4*(-1)",
        hints=["Write out $A^\\top$. Its second row is the second column of $A$."],
        why="The second column of $A$ is $(5, 0, 4)$, and its dot product with $v$ is $10 + 0 - 4 = 6$.",
        mistakes=[
            Mistake("1", "That is the first entry. Use the second column of A."),
            Mistake("4", "That uses the second row of A. The transpose makes us use its column."),
            Mistake("14", "The last entry of v is negative. Keep its sign."),
        ],
    ),
    Choose(
        "size_of_the_gradient",
        "A model has a bias and 7 features, and there are 500 samples. How many numbers are in $\\nabla J$?",
        options=[
            Option("500", "That is the number of residuals. Each slope adds over all of them."),
            Option("7", "Those are the slopes for the weights. One parameter is left out."),
            Option(
                "4,000", "That is the number of routes. The routes from each parameter are added."
            ),
            Option("8", "There is one slope for each parameter: the bias and 7 weights."),
        ],
        answer="d",
        hints=["What is the shape of $\\tilde X$? And of its transpose?"],
    ),
    Write(
        mse_gradient,
        "Return the gradient of $J$, with the same shape as `theta`. As in `mse_loss`, `X1` already "
        "has its column of ones, and $m$ is `len(y)`. You need no loop.",
        cases=amounts(),
        hints=[
            "First find the residuals, of shape `(m,)`.",
            "Then multiply by `X1.T`, and divide.",
        ],
        why="`X1.T @ r` adds feature times residual over the samples, for every parameter at once.",
        mistakes=[
            Mistake(lambda t, X, y: X.T @ _broadcast_residuals(t, X, y) / len(y), BROADCAST),
            Mistake(
                lambda t, X, y: (X.T @ _broadcast_residuals(t, X, y)).sum(axis=1) / len(y),
                BROADCAST,
            ),
            Mistake(
                lambda t, X, y: X.T * (X @ t - y) / len(y),
                "The result has the shape of X1.T, (n + 1, m), not (n + 1,). "
                "`*` multiplies entry by entry and never adds up; `@` does both.",
            ),
            Mistake(
                lambda t, X, y: np.full(len(t), np.mean(X @ t - y)),
                "Every parameter gets the bias's slope. "
                "A weight's slope also involves its own feature.",
            ),
            Mistake(
                lambda t, X, y: np.cumsum(mse_gradient(t, X, y)),
                "Each entry includes the ones before it. "
                "Is an accumulator never reset between parameters?",
            ),
            Mistake(
                lambda t, X, y: mse_gradient(t, X, y)[1:],
                "The result's shape is one short: the bias's slope is missing.",
            ),
            Mistake(
                lambda t, X, y: np.r_[0, mse_gradient(t, X, y)[1:]],
                "The weights' slopes are right, but the bias's is left at zero.",
            ),
            Mistake(
                lambda t, X, y: X.mean(axis=0) * np.mean(X @ t - y),
                "Features and residuals are averaged separately. "
                "Multiply them sample by sample first.",
            ),
            Mistake(
                lambda t, X, y: X.reshape(-1, len(y)) @ (X @ t - y) / len(y),
                "`reshape` is not a transpose: it refills the table in reading order.",
            ),
            Mistake(lambda t, X, y: mse_gradient(t, X, 0 * y), "The targets are never subtracted."),
            Mistake(
                lambda t, X, y: X.T @ (X @ t - y) ** 2 / len(y),
                "The residuals are still squared. Differentiating took the square away.",
            ),
            Mistake(lambda t, X, y: mse_gradient(t, X, -y), PLUS),
            Mistake(lambda t, X, y: X.T @ (X[:, 1:] @ t[1:] - y) / len(y), NO_BIAS),
        ],
    ),
    Algebra(
        "second_step",
        "Take the next step by hand, for the bias alone. With the new residuals in the table and "
        "$\\alpha = 0.1$, what does $b$ become? Give four decimals.",
        answer="0.35 - 0.1*(0.3 + 1.25 + 2.2 + 3.15)/4",
        hints=[
            "The slope for $b$ is the mean of the new residuals.",
            "Step from $b = 0.35$, against it.",
        ],
        why="The mean residual is now 1.725, so the bias falls by 0.1725, to 0.1775.",
        mistakes=[
            Mistake(
                "0.7",
                "That reuses the first step's slope. It is stale: the residuals have changed.",
            ),
            Mistake(
                "0.5225",
                "That steps along the slope. Check the sign: descent steps against it.",
            ),
            Mistake("-0.34", "That uses the sum of the residuals, where the mean belongs."),
            Mistake("1.725", "That is the slope. Now use it to take the step."),
            Mistake("-0.1725", "That is the change in b. Add it to where b stands now."),
        ],
    ),
    Write(
        record_the_losses,
        "To see whether a run converges, we watch its loss. Write descent again, this time with the "
        "single update rule for `theta`, and return a list of the loss just **before** each step. "
        "`X1` has its column of ones. `losses.append(J)` adds `J` to the end of a list called `losses`.",
        cases=[(*case, 0.1, steps) for case, steps in zip(amounts(), [3, 5, 4, 6])],
        hints=[
            "Start with the empty list `losses = []`, before the loop.",
            "Each time round: find the residuals, append their loss, and then update `theta`.",
        ],
        why="One set of residuals gives both the loss and the gradient, so the record costs little.",
        mistakes=[
            Mistake(
                lambda t, X, y, alpha, steps: record_the_losses(t, X, y, alpha, steps + 1)[1:],
                "These are the losses after each step. The first should be the loss at the start.",
            ),
            Mistake(
                lambda t, X, y, alpha, steps: [mse_loss(t, X, y)] * steps,
                "The loss never changes. Update `theta`, and find the residuals inside the loop.",
            ),
            Mistake(
                lambda t, X, y, alpha, steps: record_the_losses(t, X, y, -alpha, steps),
                "The steps go uphill. Check the sign in the update, and in the residual.",
            ),
            Mistake(
                lambda t, X, y, alpha, steps: record_the_losses(t, X, y, alpha * len(y), steps),
                "The steps are m times too long. The gradient is a mean, so divide by `len(y)`.",
            ),
        ],
    ),
    Choose(
        "hops_that_grow",
        "Here is one sample's residual at steps 0 to 4, in three runs with different learning rates. "
        "If each pattern goes on, which run diverges?",
        options=[
            Option(
                "−4, 3.6, −3.2, 2.9, −2.6",
                "This run overshoots at every step, but each miss is smaller than the last.",
            ),
            Option(
                "−4, −3.8, −3.61, −3.43, −3.26",
                "This run is slow, but the miss is shrinking. A larger rate would help.",
            ),
            Option(
                "−0.5, 0.6, −0.7, 0.9, −1.1",
                "This run starts with the smallest miss, but each miss is larger than the last.",
            ),
        ],
        answer="c",
        hints=["Ignore the signs. In each run, is the miss growing or shrinking?"],
    ),
    Algebra(
        "finite_difference_by_hand",
        "A loss is 8.00 at $w = 3$. It is 7.95 at $w = 3.01$, and 8.05 at $w = 2.99$. "
        "What does a finite difference give for its slope at $w = 3$?",
        answer="(7.95 - 8.05)/0.02",
        hints=["How far apart are the two nudged values of $w$?"],
        why="The loss changes by $-0.1$ while $w$ rises by 0.02, so the slope is $-5$.",
        mistakes=[
            Mistake("5", "Check the sign: this loss falls as w rises."),
            Mistake("-10", "The two points are 2h apart, and you have divided by h."),
            Mistake("-0.1", "That is the change in the loss. Divide it by the change in w."),
        ],
    ),
    Choose(
        "find_the_wrong_slope",
        "A friend's function says that our shop's gradient at $\\theta = (2, -1, 3)$ is "
        "$(-1.5, -5, -4)$. Put that $\\theta$ into the cell with the nudges, and run it. "
        "What do you find?",
        options=[
            Option(
                "The slope for $b$ is wrong.", "The first nudge gives −1.5, as your friend does."
            ),
            Option(
                "The slope for $w_1$ is wrong.",
                "The second nudge gives −5.5, where your friend has −5.",
            ),
            Option(
                "The slope for $w_2$ is wrong.", "The third nudge gives −4, as your friend does."
            ),
            Option("All three are right.", "The signs are right, but compare the sizes too."),
        ],
        answer="b",
        hints=[
            "Change the line that sets `theta`. The slopes are printed for $b$, $w_1$ and $w_2$."
        ],
    ),
    Choose(
        "spot_the_broadcast",
        "Your predictions come from another program, and `(y_hat - y).shape` is `(50, 50)`. "
        "There are 50 samples, and `y.shape` is `(50,)`. What should you do?",
        options=[
            Option(
                "Flatten the predictions with `y_hat.reshape(50)`, and subtract again.",
                "The predictions came as a (50, 1) column. Once flat, each meets only its own target.",
            ),
            Option(
                "Take the mean of the squares as usual, since that gives one number.",
                "It gives one number, but 2,450 of the 2,500 differences pair the wrong samples.",
            ),
            Option(
                "Keep the first row of the result.",
                "The first row is the first prediction minus every target.",
            ),
        ],
        answer="a",
        hints=["What shape must `y_hat` have, to give a square?"],
    ),
    Algebra(
        "matrix_product_entry",
        "A matrix $A$ has the rows $(1, 2)$ and $(3, 4)$. A matrix $B$ has the rows $(5, 0)$ and "
        "$(2, 6)$. Which number is in row 2, column 1 of $AB$?",
        answer="3*5 + 4*2",
        hints=["Write both matrices out. You need row 2 of $A$, and column 1 of $B$."],
        why="Row 2 of $A$ is $(3, 4)$, and column 1 of $B$ is $(5, 2)$, so the entry is $15 + 8 = 23$.",
        mistakes=[
            Mistake("15", "That uses row 1 of B. Read down its first column."),
            Mistake(
                "6", "That multiplies two single entries. Take a whole row and a whole column."
            ),
            Mistake("12", "That is row 1, column 2. The row comes from A, and the column from B."),
            Mistake("20", "That is the entry of BA. The row comes from the matrix on the left."),
        ],
    ),
    Algebra(
        "normal_equation_by_hand",
        "With one feature and no bias, the normal equation is $(x \\cdot x)\\,w = x \\cdot y$. "
        "Solve it for the features $x = (1, 2, 2)$ and the targets $y = (5, 4, 7)$. What is $w$?",
        answer="(1*5 + 2*4 + 2*7)/(1 + 4 + 4)",
        hints=["Work out the two dot products. Each is one number."],
        why="$x \\cdot x = 9$ and $x \\cdot y = 27$, so $9w = 27$ and $w = 3$.",
        mistakes=[
            Mistake("27", "That is the right-hand side. Divide it by x · x."),
            Mistake("1/3", "The division is upside down."),
            Mistake("16/5", "That divides the sum of y by the sum of x. Use the dot products."),
        ],
    ),
    Choose(
        "where_the_sum_went",
        "Sources describe the matrix form of the gradient in different ways, and some are wrong. "
        "Take 200 samples and 5 features. Which statement is true?",
        options=[
            Option(
                "$\\partial J/\\partial b$ has 200 entries, one for each residual.",
                "Each sample gives one route from b to J, but the routes add. "
                "One parameter has one slope.",
            ),
            Option(
                "$X^\\top r$ is worked out with no adding over the samples.",
                "Write out one entry of Xᵀr, and you will find all 200 terms, added up.",
            ),
            Option(
                "$X^\\top r$ holds 5 sums, each of 200 terms.",
                "Each row of Xᵀ is one feature, and the product adds along that row.",
            ),
            Option(
                "$Xr$ would do just as well as $X^\\top r$.",
                "A row of X has 5 entries and r has 200, so that product does not exist.",
            ),
        ],
        answer="c",
        hints=["What is the shape of $X^\\top$, and what is done with each of its rows?"],
    ),
    Choose(
        "shapes_prove",
        "You may read that a formula is right if its shapes match. A friend's gradient function "
        "returns the right shape. Which check would catch the most mistakes?",
        options=[
            Option(
                "See that the shapes match on other data too.",
                "A lost 1/m or a wrong sign leaves every shape as it was.",
            ),
            Option(
                "See that it is zero at a perfect fit.",
                "At a perfect fit every residual is zero, so any multiple of the gradient passes, "
                "even a negative one.",
            ),
            Option(
                "See that the loss falls during descent.",
                "That catches a wrong sign. But a gradient that is half the true size, "
                "or has one entry stuck at zero, can lower the loss too.",
            ),
            Option(
                "Compare it with finite differences at a random $\\theta$.",
                "That tests every entry's sign and size, "
                "with no algebra that could share the mistake.",
            ),
        ],
        answer="d",
        hints=[
            "Suppose that the function returns half the true gradient. Which check would notice?"
        ],
    ),
]
