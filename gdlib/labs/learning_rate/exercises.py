"""Exercises for lesson 04."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array


def rate_limit(X1: Array) -> float:
    H = X1.T @ X1 / len(X1)
    return 2 / np.linalg.eigvalsh(H).max()


def predict_new(theta: Array, x_train: Array, x_new: Array) -> Array:
    scaled = (x_new - x_train.mean()) / x_train.std()
    return theta[0] + theta[1] * scaled


def _curvatures(X1: Array) -> Array:
    return np.linalg.eigvalsh(X1.T @ X1 / len(X1))


LESSON = "04"
EXERCISES = [
    Algebra(
        "three_steps_by_factor",
        "On the parabola $J = \\theta^2$ we start at $\\theta = 8$, with the rate $\\alpha = 0.75$. "
        "Where is $\\theta$ after three steps?",
        answer="-1",
        hints=["Take one step. What number was $\\theta$ multiplied by? Use it twice more."],
        why="The factor is $1 - 0.75 \\times 2 = -0.5$, so $\\theta$ goes 8, −4, 2, −1.",
        mistakes=[
            Mistake("-4", "That is θ after one step. Take two more."),
            Mistake("2", "That is θ after two steps. Take one more."),
            Mistake("1", "The size is right. A negative factor changes the sign at every step."),
            Mistake("1/8", "That takes the slope to be θ. The slope of θ² is 2θ."),
            Mistake("-28", "The slope changes as θ moves, so work it out afresh at each step."),
        ],
    ),
    Choose(
        "predict_the_factor",
        "A parabola has the curvature $\\lambda = 40$, and we take $\\alpha = 0.04$. What does the "
        "distance from the bottom do?",
        options=[
            Option(
                "It shrinks, staying on one side.",
                "That needs a factor between 0 and 1. A rate is small or large only compared "
                "with the curvature, so work out 1 − αλ.",
            ),
            Option(
                "It changes sides at each step, and shrinks.",
                "The factor is 1 − 1.6 = −0.6. Each step passes the bottom, but ends nearer to it.",
            ),
            Option(
                "It changes sides at each step, and grows.",
                "αλ is above 1, so each step does pass the bottom. But growth needs a factor below −1.",
            ),
        ],
        answer="b",
        hints=["Work out $1 - \\alpha\\lambda$. Look at its sign, and at its size."],
    ),
    Algebra(
        "limit_of_a_parabola",
        "What is the limit on the learning rate for the loss $J = 8\\theta^2 - 3\\theta + 7$?",
        answer="1/8",
        hints=[
            "Find the slope, a term at a time.",
            "How much does that slope grow when $\\theta$ goes up by 1?",
        ],
        why="The slope is $16\\theta - 3$, so $\\lambda = 16$ and the limit is $2/16$. "
        "The 3 and the 7 move the parabola without changing its shape.",
        mistakes=[
            Mistake(
                "1/4", "The curvature is not 8. The slope of θ² is 2θ, so what is that of 8θ²?"
            ),
            Mistake("1/16", "That is 1/λ, the rate that lands in one step. The limit is higher."),
            Mistake("16", "That is the curvature. Now turn it into a rate."),
            Mistake("2/13", "13 is the slope at θ = 1. The curvature is how fast the slope grows."),
        ],
    ),
    Algebra(
        "limit_in_new_units",
        "With areas in m², the limit on the learning rate is some number `a`. We change the unit, so "
        "that every $x$ is multiplied by `c`. (If `c` is 10, the 50 becomes 500.) What is the limit "
        "now? Give a formula in `a` and `c`.",
        answer="a / c**2",
        hints=["$\\lambda$ is the mean of $x^2$. What happens to it?"],
        why="The curvature grows by $c^2$, so $2/\\lambda$ shrinks by $c^2$.",
        mistakes=[
            Mistake("a / c", "The curvature is the mean of x², not of x."),
            Mistake(
                "a * c**2", "Larger features make a narrower parabola, which needs a smaller rate."
            ),
            Mistake("a", "The houses are the same, but λ depends on the scaling of x."),
        ],
        domains={"a": (0, np.inf), "c": (0, np.inf)},
    ),
    Algebra(
        "gentle_axis_factor",
        "Another bowl has the curvatures 0.5 and 20. We choose the rate that lands its steep axis in "
        "one step. What is the factor for its gentle axis?",
        answer="39/40",
        hints=["First find the rate that makes the steep axis's factor zero."],
        why="The rate is $1/20$, so the gentle factor is $1 - 0.5/20 = 0.975$.",
        mistakes=[
            Mistake("1/40", "That is the share that a step removes. The factor is the share left."),
            Mistake("19/20", "Use the rate 1/20 together with the gentle curvature, 0.5."),
            Mistake("0", "That is the steep axis's factor. The gentle axis has its own."),
            Mistake("-39", "That lands the gentle axis, and gives the steep axis's factor."),
            Mistake("40", "That is the condition number. The factor is 1 − αλ."),
        ],
    ),
    Algebra(
        "limit_of_a_turned_bowl",
        "We take the bowl $J = 4b^2 + w^2$, and turn it by 30°. What is the limit on the learning "
        "rate for the turned bowl?",
        answer="1/4",
        hints=["Find the two curvatures before the turn. Which of them sets the limit?"],
        why="The curvatures are 8 and 2, however the bowl is turned, so the limit is $2/8$.",
        mistakes=[
            Mistake("1", "That is the gentle axis's limit. The steep axis fails sooner."),
            Mistake("1/2", "The slope of 4b² is 8b, so its curvature is 8. The limit is 2/λmax."),
            Mistake("1/8", "That is the safe rate, which is half of the limit."),
            Mistake("8", "That is the steep curvature. Now turn it into a rate."),
        ],
    ),
    Algebra(
        "hessian_entry_by_nudge",
        "On another bowl, the slopes for $b$ and $w$ at some point are $(5, 1)$. We raise $w$ by 0.5, "
        "and they become $(6.5, 8)$. What is the top right entry of the Hessian?",
        answer="3",
        hints=[
            "Which slope is the top row about? Which parameter is the right column about?",
            "An entry is the change for a nudge of 1, and our nudge was 0.5.",
        ],
        why="The slope for $b$ rose by 1.5 when $w$ rose by 0.5, and $1.5 / 0.5 = 3$.",
        mistakes=[
            Mistake("3/2", "That is the change for a nudge of 0.5. An entry is for a nudge of 1."),
            Mistake("14", "That is the bottom right entry. The top row is about the slope for b."),
            Mistake(
                "7", "That is the change in the slope for w. The top row is about the slope for b."
            ),
            Mistake("13/2", "That is the new slope. The Hessian says how much a slope changes."),
            Mistake(
                "13", "Subtract the old slope first. The Hessian says how much a slope changes."
            ),
        ],
    ),
    Algebra(
        "hessian_of_two_samples",
        "We fit a line $b + wx$ to two samples, with $x = 2$ and $x = 6$. Write down $\\tilde X$, "
        "and work out the Hessian on paper. What do its four entries add up to?",
        answer="29",
        hints=[
            "$\\tilde X$ has the rows $(1, 2)$ and $(1, 6)$.",
            "Work out the four dot products in $\\tilde X^\\top \\tilde X$, and divide each by $m$.",
        ],
        why="The dot products are 2, 8, 8 and 40. Divided by $m = 2$, they are 1, 4, 4 and 20.",
        mistakes=[
            Mistake("58", "Those are the four sums. Divide by the number of samples."),
            Mistake(
                "25",
                "The entries are 1, the mean of x twice, and the mean of x². "
                "For the last, square each x before you take the mean.",
            ),
            Mistake("20", "That is the bottom right entry. Add the other three."),
            Mistake("21", "That is the diagonal. Add the other two entries."),
        ],
    ),
    Write(
        rate_limit,
        "Return the limit on the learning rate for linear regression, on any data. `X1` is the matrix "
        "$\\tilde X$, which already has its column of ones. `len(X1)` counts its rows, and so gives "
        "$m$. There may be more than two eigenvalues. An array's `.min()` and `.max()` give its "
        "smallest and largest entries.",
        cases=[(X1,) for _, X1, _ in amounts()],
        hints=[
            "There are three stages: the Hessian, its eigenvalues, and the limit.",
            "`X1.T` is the transpose, and `@` multiplies matrices.",
            "Which axis of the bowl explodes first?",
        ],
        why="Every axis must shrink, and the steepest is the first to fail.",
        mistakes=[
            Mistake(
                lambda X: 2 / _curvatures(X).min(),
                "That is the gentlest axis's limit. "
                "The steepest explodes long before: the limit is 2/λmax.",
            ),
            Mistake(
                lambda X: 2 / _curvatures(X)[1],
                "That takes the second eigenvalue, which is the largest only when there are two.",
            ),
            Mistake(
                lambda X: 1 / _curvatures(X).max(),
                "That rate lands the steepest axis in one step. The limit is twice that rate.",
            ),
            Mistake(
                lambda X: rate_limit(X) / len(X),
                "H is built from a sum, where a mean belongs.",
            ),
            Mistake(
                lambda X: rate_limit(X[:, 1:]),
                "The ones column is left out. The bias is part of the bowl.",
            ),
            Mistake(
                lambda X: 2 / (X.T @ X / len(X)).max(),
                "That uses H's largest entry, not its largest eigenvalue.",
            ),
            Mistake(
                lambda X: _curvatures(X).max(),
                "That is λmax itself. Now turn it into a rate.",
            ),
        ],
    ),
    Algebra(
        "curvature_after_centring",
        "Four samples have $x$ = 17, 19, 21 and 23. After centring, what is the bottom right entry "
        "of their Hessian?",
        answer="5",
        hints=["Subtract the mean from each $x$. The entry is the mean of the new squares."],
        why="The mean is 20, so $x$ becomes −3, −1, 1 and 3, and $(9 + 1 + 1 + 9)/4 = 5$.",
        mistakes=[
            Mistake("405", "That is the entry before centring. Subtract the mean first."),
            Mistake("20", "Subtract the mean, square, and then take the mean of the four squares."),
            Mistake("0", "That is the mean of the new x. This entry is the mean of their squares."),
        ],
    ),
    Algebra(
        "standardise_by_hand",
        "Five houses are 1, 3, 4, 5 and 7 km from a station. We standardise this feature. "
        "What does the 7 become?",
        answer="3/2",
        hints=[
            "The variance is the mean of the squared distances from the mean, and $\\sigma$ is its square root."
        ],
        why="The mean is 4. The variance is $(9 + 1 + 0 + 1 + 9)/5 = 4$, so $\\sigma = 2$, "
        "and $(7 - 4)/2 = 1.5$.",
        mistakes=[
            Mistake("3", "That is centred. Now divide by the standard deviation."),
            Mistake("3/4", "That divides by the variance. Divide by its square root."),
            Mistake("7/2", "Subtract the mean before you divide."),
            Mistake("3/sqrt(5)", "That variance divides by m − 1 = 4. Ours divides by m = 5."),
        ],
    ),
    Write(
        predict_new,
        "A model was trained on the areas `x_train`, after they had been standardised. It learned the "
        "bias `theta[0]` and the weight `theta[1]`. Return its prices for some new houses, whose "
        "areas are in the array `x_new`. Both arrays are in m².",
        cases=[
            (np.array([500.0, 200]), np.array([50.0, 60, 100]), np.array([55.0, 80, 120, 90])),
            (np.array([3.0, -1.5]), np.array([1.0, 2, 4, 9, 5]), np.array([0.0, 7, 2])),
        ],
        edges=[
            ((np.array([1.0, 2]), np.array([1.0, 2, 6]), np.array([5.0])), "One new row fails.")
        ],
        hints=[
            "The model expects a standardised area, so convert `x_new` first.",
            "A house of 60 m² must get the same standardised area as it would have had in training. "
            "Whose mean and standard deviation does that need?",
        ],
        why="The training mean and spread are part of the model, and every new row goes through them.",
        mistakes=[
            Mistake(
                lambda t, old, new: t[0] + t[1] * new,
                "Raw areas go into weights that were learned on scaled ones. "
                "Apply the training mean and spread first.",
            ),
            Mistake(
                lambda t, old, new: predict_new(t, new, new),
                "The new rows are scaled by their own mean and spread, "
                "so a price depends on its neighbours. Use the training mean and spread.",
            ),
            Mistake(
                lambda t, old, new: t[0] + t[1] * new / old.std(),
                "The training mean is not subtracted.",
            ),
            Mistake(
                lambda t, old, new: t[0] + t[1] * (new - old.mean()),
                "The training spread is not divided out.",
            ),
            Mistake(
                lambda t, old, new: t[0] + t[1] * (new - old.mean()) / old.std(ddof=1),
                "That spread divides by m − 1. Training used m, which is `ddof=0`.",
            ),
        ],
    ),
    Algebra(
        "read_a_log_axis",
        "On a log axis, a loss curve is a straight line. The loss is 5000 at step 0, and 500 at step "
        "20. If the line stays straight, what is the loss at step 60?",
        answer="5",
        hints=["What do 20 steps do to the loss? On a straight line, the next 20 do the same."],
        why="Every 20 steps divide the loss by 10, so it goes 5000, 500, 50, 5.",
        mistakes=[
            Mistake(
                "-8500",
                "On a log axis, equal drops divide by the same number. They do not subtract it.",
            ),
            Mistake("50", "That is the loss at step 40."),
            Mistake("1/2", "That is the loss at step 80."),
            Mistake("500/3", "Dividing by 10 three times is not the same as dividing by 30."),
        ],
    ),
    Choose(
        "choose_from_trials",
        "You make four short runs of linear regression. Which rate do you take for a long run?\n\n"
        "| Rate | Loss at step 20 | Loss at step 30 |\n"
        "|:-:|:-:|:-:|\n"
        "| 0.003 | 800 | 755 |\n"
        "| 0.01 | 609 | 501 |\n"
        "| 0.03 | 280 | 161 |\n"
        "| 0.1 | 38 | 52 |",
        options=[
            Option(
                "0.003",
                "It will get there, but larger rates are also still falling, and are far ahead.",
            ),
            Option(
                "0.1",
                "Its loss rose from 38 to 52, so it is past the limit. A long run would explode.",
            ),
            Option(
                "0.3",
                "Look again at the run with 0.1. If a rate is past the limit, so is every larger one.",
            ),
            Option(
                "0.03",
                "The run with 0.1 has begun to climb, so it is past the limit. Of the runs that are "
                "still falling, this one is the lowest.",
            ),
        ],
        answer="d",
        hints=["Which way is each loss moving at the end?"],
    ),
    Choose(
        "read_the_curve",
        "You predict the price of a used car from its age in years and the kilometres that it has "
        "been driven. Your gradient agrees with finite differences. From step 10 to step 1000 the "
        "loss hardly changes, while the bias rises steadily. At three times the rate, the run "
        "explodes. What should you do next?",
        options=[
            Option(
                "Stop, since it has converged.", "A parameter that keeps rising has not arrived."
            ),
            Option(
                "Halve the rate.",
                "The run is already below the limit, and the bias would rise at half the speed.",
            ),
            Option(
                "Standardise the features.",
                "Kilometres run to 100,000 and ages to about 10, so the bowl is a long valley. The "
                "steep axis keeps the rate low, and the gentle axis crawls.",
            ),
            Option(
                "Look for a bug in the gradient.",
                "Finite differences have cleared it. A right gradient does just this in a long valley.",
            ),
        ],
        answer="c",
        hints=["How large are the numbers in each of the two features?"],
    ),
]
