"""Exercises for lesson 10."""

from collections.abc import Callable

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import labels
from gdlib.inputs import Array
from gdlib.labs.likelihood_to_cross_entropy.exercises import cross_entropy_gradient as gradient
from gdlib.losses import sigmoid


def newton_square_root(a: float, steps: int) -> float:
    theta = 1.0
    for _ in range(steps):
        theta = theta - (theta**2 - a) / (2 * theta)
    return theta


def _root_by(move: Callable[[float, float], float]) -> Callable[[float, int], float]:
    """`newton_square_root` with another step, which is given θ and the slope there."""

    def root(a: float, steps: int) -> float:
        theta = 1.0
        for _ in range(steps):
            theta = theta + move(theta, theta**2 - a)
        return theta

    return root


def newton_step(theta: Array, X1: Array, y: Array) -> Array:
    p = 1 / (1 + np.exp(-X1 @ theta))
    g = X1.T @ (p - y) / len(y)
    H = X1.T @ np.diag(p * (1 - p)) @ X1 / len(y)
    return theta + np.linalg.solve(H, -g)


def _hessian(theta: Array, X1: Array) -> Array:
    return (X1.T * sigmoid(X1 @ theta) * sigmoid(-X1 @ theta)) @ X1 / len(X1)


def _jump(theta: Array, X1: Array, y: Array) -> Array:
    return newton_step(theta, X1, y) - theta


def guess_from_a_path(thetas: Array, gradients: Array) -> Array:
    guess = np.eye(len(thetas[0]))
    for k in range(1, len(thetas)):
        s = thetas[k] - thetas[k - 1]
        u = gradients[k] - gradients[k - 1]
        v = guess @ s
        if s @ u > 0:
            guess = guess - np.outer(v, v) / (s @ v) + np.outer(u, u) / (s @ u)
    return guess


def _faulty_guess(thetas: Array, gradients: Array, fault: str) -> Array:
    """`guess_from_a_path` with one fault."""
    guess = np.eye(len(thetas[0]))
    outer = np.dot if fault == "dot for outer" else np.outer
    changes = gradients[1:] if fault == "u is g" else np.diff(gradients, axis=0)
    for s, u in zip(np.diff(thetas, axis=0), changes):
        v = s if fault == "v is s" else guess @ s
        if s @ u > 0 or fault == "no check":
            guess = guess - outer(v, v) / (s @ v) + outer(u, u) / (s @ u)
    return guess


_PATHS = [  # the second has a step along which the loss bends downwards
    ([[1, 2], [3, 3], [4, 1]], [[-8, 1], [-1, 5], [2, -1]]),
    (
        [[0, 1, 2], [1, 1, 3], [2, 3, 3], [2, 4, 1], [3, 4, 2]],
        [[-5, -2, -6], [-1, 1, -2], [-2, -1, 1], [0, 3, -2], [3, 2, 1]],
    ),
]

LESSON = "10"
EXERCISES = [
    Algebra(
        "newton_from_two_numbers",
        "You stand at $\\theta = 10$. The slope there is 12, and the curvature is 4. "
        "Where does one Newton step land?",
        answer="7",
        hints=["The slope is positive, so go left. How far must you go to lose 12 of slope?"],
        why="The step is $-12/4 = -3$, and $10 - 3 = 7$.",
        mistakes=[
            Mistake("13", "The slope is positive, so the bottom is to the left."),
            Mistake("-3", "That is the step. Add it to where you stand."),
            Mistake("3", "That is how far you move. Where does that leave you?"),
            Mistake("-38", "That multiplies the slope by the curvature. Divide by it."),
            Mistake("29/3", "The fraction is upside down: divide the slope by the curvature."),
        ],
    ),
    Algebra(
        "newton_by_hand",
        "For $J = \\theta^4$, the slope is $4\\theta^3$ and the curvature is $12\\theta^2$. "
        "Where does one Newton step from $\\theta$ land? Give a formula in `theta`.",
        answer="2*theta/3",
        hints=["Divide the slope by the curvature, and cancel. Then subtract that from $\\theta$."],
        why="Slope over curvature is $4\\theta^3/(12\\theta^2) = \\theta/3$, so we land at "
        "$\\theta - \\theta/3 = 2\\theta/3$. Every step multiplies the distance from the bottom, "
        "at 0, by the same factor, $2/3$. The step falls short because this loss bends more and "
        "more gently towards its bottom.",
        mistakes=[
            Mistake("4*theta/3", "Check the sign: the step goes against the slope."),
            Mistake(
                "theta - 3/theta", "The fraction is upside down: divide the slope by the curvature."
            ),
            Mistake("theta/3", "That is how far it moves. Where does that leave it?"),
            Mistake("-theta/3", "That is the step. Add it to theta."),
            Mistake(
                "theta - 4*theta**3/12*theta**2",
                "That divides by 12, and then multiplies by θ². Put the curvature in brackets.",
            ),
            Mistake(
                "theta - 4*theta**3",
                "That is descent at a rate of 1. Divide the slope by the curvature.",
            ),
            Mistake(
                "0", "That is the true bottom. The step goes to the matching parabola's bottom."
            ),
            Mistake(
                "3*theta/4",
                "That divides the loss by its slope. Divide the slope by the curvature.",
            ),
        ],
    ),
    Algebra(
        "curvature_of_two_samples",
        "A model with one weight has two samples. The first has $x = 2$ and $p = 0.5$. "
        "The second has $x = -1$ and $p = 0.9$. What is the curvature of the cross-entropy loss?",
        answer="0.545",
        hints=["Find each sample's $c = p(1 - p)$, and multiply it by that sample's $x^2$."],
        why="The samples give $0.25 \\times 4 = 1$ and $0.09 \\times 1 = 0.09$. Their mean is 0.545.",
        mistakes=[
            Mistake("1.09", "That is the sum. The loss is a mean, so its curvature is a mean too."),
            Mistake("0.205", "Each x counts twice, so square it."),
            Mistake("0.455", "The square of −1 is +1."),
            Mistake(
                "2.5", "That is the mean of x², as for squared error. Each sample needs its c."
            ),
            Mistake("0.17", "That is the mean of c. Multiply each c by its x² first."),
        ],
    ),
    Write(
        newton_square_root,
        "Newton's method can find square roots. The loss $J = \\theta^3/3 - a\\theta$ has the slope "
        "$\\theta^2 - a$, which is zero at $\\theta = \\sqrt{a}$. Start at $\\theta = 1$, take "
        "`steps` Newton steps, and return $\\theta$. You must work out the curvature yourself. "
        "Afterwards, try `newton_square_root(2, 3)`, and compare it with `2**0.5`.",
        cases=[(9.0, 2), (7.0, 3), (0.3, 2), (30.0, 4)],
        hints=[
            "The curvature is the slope of $\\theta^2 - a$, and $a$ is a constant.",
            "Work out both the slope and the curvature inside the loop, from the present `theta`.",
        ],
        why="The curvature is $2\\theta$. For $a = 2$ the steps give 1.5, 1.417 and 1.414216, "
        "and $\\sqrt{2}$ is 1.414214.",
        mistakes=[
            Mistake(
                _root_by(lambda theta, g: g / (2 * theta)),
                "The step goes against the slope, so subtract.",
            ),
            Mistake(
                _root_by(lambda theta, g: -g / 2),
                "Your curvature is always 2. It depends on theta, so work it out at every step.",
            ),
            Mistake(
                _root_by(lambda theta, g: -g / theta),
                "Your curvature is half of what it should be. What is the slope of θ²?",
            ),
            Mistake(
                _root_by(lambda theta, g: -g / 2 * theta),
                "Python reads `g / 2 * theta` as `(g / 2) * theta`. Put the curvature in brackets.",
            ),
            Mistake(
                _root_by(lambda theta, g: -g / (2 * theta - (theta**2 - g))),
                "Your curvature is 2θ − a. But a is a constant, so its slope is zero.",
            ),
            Mistake(
                lambda a, steps: a**0.5,
                "That is the exact root. Return the point that `steps` Newton steps reach.",
            ),
        ],
    ),
    Algebra(
        "slope_after_a_step_on_a_bowl",
        "A bowl's Hessian has the rows $(5, 2)$ and $(2, 1)$. Where you stand, the gradient is "
        "$(-6, 3)$. You take the step $s = (3, -1)$. What is the slope for $b$ where you land? "
        "Give that one number.",
        answer="7",
        hints=["The first row says how the slope for $b$ changes: take its dot product with $s$."],
        why="The slope for $b$ changes by $5 \\times 3 + 2 \\times (-1) = 13$, from $-6$ to 7.",
        mistakes=[
            Mistake("13", "That is the change. Add it to the slope that you had."),
            Mistake("9", "That counts only the move in b. The move in w changes this slope too."),
            Mistake("8", "That is the slope for w. Use the first row for b."),
            Mistake("-19", "The step adds Hs to the gradient."),
        ],
    ),
    Algebra(
        "newton_on_a_tilted_bowl",
        "Where you stand, the gradient is $(-4, 3)$. The Hessian has the rows $(2, 1)$ and "
        "$(1, 3)$. Solve $Hs = -g$. What is $s_w$, the step for the weight?",
        answer="-2",
        hints=[
            "The first row gives $2s_b + s_w = 4$. Write the second equation in the same way.",
            "Double the second equation, and subtract the first.",
        ],
        why="$2s_b + s_w = 4$ and $s_b + 3s_w = -3$ give $s_b = 3$ and $s_w = -2$.",
        mistakes=[
            Mistake("2", "Check the sign: the right-hand side is minus the gradient."),
            Mistake(
                "-1",
                "That divides one slope by one curvature. The step for b changes the slope for w "
                "too, so solve both equations together.",
            ),
            Mistake("3", "That is the step for b. What is the step for w?"),
            Mistake("-5", "That multiplies −g by the Hessian. Solve the equations instead."),
        ],
    ),
    Algebra(
        "hessian_entry_for_two_weights",
        "Now there are two features. One sample has the features $(2, 3)$ and $p = 0.5$. The other "
        "has $(1, -5)$ and $p = 0.8$. Which number in the Hessian says how fast the slope for $w_1$ "
        "rises with $w_2$?",
        answer="0.35",
        hints=["For each sample, multiply its $c$ by both of its features. Then take the mean."],
        why="The samples give $0.25 \\times 2 \\times 3 = 1.5$ and "
        "$0.16 \\times 1 \\times (-5) = -0.8$. Their mean is 0.35.",
        mistakes=[
            Mistake("0.7", "That is the sum. Every entry of the Hessian is a mean."),
            Mistake("0.5", "That would be the entry for squared error. Each sample needs its c."),
            Mistake("1.15", "Keep the minus sign of −5. Nothing is squared in this entry."),
            Mistake("-0.5", "That weights each sample by p. Use c = p(1 − p)."),
        ],
    ),
    Write(
        newton_step,
        "Return `theta` after one whole Newton step for logistic regression. `X1` is $\\tilde X$, "
        "with its column of ones, and `y` holds the labels. `np.diag(c)` makes a matrix with the "
        "numbers `c` down its diagonal, and zeros elsewhere.",
        cases=labels(),
        hints=[
            "Find $p$ from the scores, `X1 @ theta`. Then find the gradient, and then the Hessian.",
            "The gradient is $\\tilde X^\\top(p - y)/m$. The Hessian divides by $m$ too.",
            "`np.linalg.solve(H, -g)` gives the step.",
        ],
        why="The step $s$ solves $Hs = -g$, so it brings the matching bowl's gradient to zero.",
        mistakes=[
            Mistake(
                lambda t, X, y: t - _jump(t, X, y), "The step has the wrong sign, so it climbs."
            ),
            Mistake(lambda t, X, y: _jump(t, X, y), "That is the step. Add it to theta."),
            Mistake(
                lambda t, X, y: t + _jump(t, X, y) / len(y),
                "The Hessian is a sum, but the gradient is a mean.",
            ),
            Mistake(
                lambda t, X, y: t + _jump(t, X, y) * len(y),
                "The gradient is a sum, but the Hessian is a mean.",
            ),
            Mistake(
                lambda t, X, y: t - _hessian(t, X) @ gradient(t, X, y),
                "That multiplies by the Hessian. A sharper curve should make a shorter step.",
            ),
            Mistake(
                lambda t, X, y: t - gradient(t, X, y) / np.diag(_hessian(t, X)),
                "Only the Hessian's diagonal is used, which ignores the tilt of the bowl.",
            ),
            Mistake(
                lambda t, X, y: t - gradient(t, X, y) / _hessian(t, X),
                "`/` divides entry by entry, and broadcasting makes the result a table. "
                "Solve the equations instead.",
            ),
            Mistake(
                lambda t, X, y: t - np.linalg.solve(X.T @ X / len(y), gradient(t, X, y)),
                "That is squared error's Hessian. Each sample needs its c = p(1 − p).",
            ),
        ],
    ),
    Choose(
        "convex_is_enough",
        "Three runs are on three convex losses. Each run is less than 10 away from its bottom. "
        "Which one will be thrown far away by a whole Newton step?",
        options=[
            Option(
                "The one with slope 50 and curvature 25.",
                "That slope is steep, but the curvature is large too. The step is only −2.",
            ),
            Option(
                "The one with slope 0.0001 and curvature 0.0002.",
                "That curvature is tiny, but so is the slope. The step is only −0.5.",
            ),
            Option(
                "The one with slope 0.5 and curvature 0.001.",
                "The step is −500. The danger is a curvature that is small compared with the slope.",
            ),
        ],
        answer="c",
        hints=["Work out the length of each step."],
    ),
    Algebra(
        "where_the_halving_lands",
        "The loss is $J = \\theta^2$, and you stand at $\\theta = 5$. A badly chosen step of $-32$ "
        "is handed to our line search. At what $\\theta$ do you end?",
        answer="-3",
        hints=["The loss at the start is 25. Try $5 - 32$, then $5 - 16$, and so on."],
        why="The tries land at $-27$, $-11$ and $-3$. Their losses are 729, 121 and 9, and only 9 is "
        "below 25.",
        mistakes=[
            Mistake("-8", "That is the step that passes. Add it to where you stand."),
            Mistake("-27", "The whole step lands there, at a loss of 729. So halve the step."),
            Mistake(
                "-11", "The loss there is 121, which is higher than at the start. Halve again."
            ),
            Mistake("1", "That is lower still, but the search stops at the first try that passes."),
            Mistake("-3.375", "That halves the place where you land. Halve the step."),
        ],
    ),
    Choose(
        "which_step_sets_off_uphill",
        "The gradient is $(4, -1)$. Which of these steps sets off uphill, and should be reversed?",
        options=[
            Option("$(1, 6)$", "It goes uphill in b, but further downhill in w: 4 − 6 = −2."),
            Option("$(-1, -5)$", "The dot product is −4 + 5 = 1, which is positive."),
            Option("$(-2, -3)$", "It goes uphill in w, but further downhill in b: −8 + 3 = −5."),
        ],
        answer="b",
        hints=["Take each step's dot product with the gradient."],
    ),
    Algebra(
        "secant_curvature",
        "A step from $\\theta = 1$ to $\\theta = 3$ changes the slope from $-10$ to $-2$. "
        "Guess the curvature from that, and use it for the next step, from 3. Where do you land?",
        answer="3.5",
        hints=["The guess is the change in the slope, divided by the change in $\\theta$."],
        why="The guess is $8/2 = 4$, so the step is $2/4$.",
        mistakes=[
            Mistake("4", "That is the curvature. Now use it for the step."),
            Mistake("0.5", "That is the step. Add it to where you stand."),
            Mistake("2.5", "Check the sign: the slope is still negative, so θ should rise."),
            Mistake("11", "That multiplies by the curvature. Divide by it."),
            Mistake("3.25", "The slope rose by 8 over 2 units. Divide by 2 to get the curvature."),
            Mistake("5.5", "That uses the old slope. At θ = 3 the slope is −2."),
        ],
    ),
    Choose(
        "guess_that_fits_the_step",
        "On another loss, the step $s = (1, 1)$ changed the gradient by $u = (5, 3)$. "
        "Which guess meets the secant condition?",
        options=[
            Option(
                "The rows $(4, 1)$ and $(1, 2)$.", "It turns (1, 1) into (4 + 1, 1 + 2) = (5, 3)."
            ),
            Option("The rows $(5, 3)$ and $(3, 5)$.", "It turns (1, 1) into (8, 8)."),
            Option("The rows $(5, 0)$ and $(0, 5)$.", "It turns (1, 1) into (5, 5)."),
        ],
        answer="a",
        hints=["Multiply each guess by $s$: take the dot product of each row with $(1, 1)$."],
    ),
    Algebra(
        "bfgs_corner_by_hand",
        "The guess has the rows $(2, 1)$ and $(1, 1)$. The step $s = (1, 2)$ changes the gradient "
        "by $u = (6, 1)$. What is the top left entry of the guess after BFGS has corrected it?",
        answer="4.9",
        hints=[
            "First find what the guess expected, $v = \\hat H s$. Then find $s \\cdot v$ and "
            "$s \\cdot u$.",
            "The top left entry of an outer product is the first entry times the first entry.",
        ],
        why="The guess expected $v = (4, 3)$. With $s \\cdot v = 10$ and $s \\cdot u = 8$, the entry "
        "becomes $2 - 16/10 + 36/8 = 4.9$.",
        mistakes=[
            Mistake("6.3", "That uses s in place of v. Here they differ: v is the guess times s."),
            Mistake("6.5", "That puts in what happened. Also take out what the guess expected."),
            Mistake("0.4", "That takes out what the guess expected. Now put in what happened."),
            Mistake(
                "-0.9", "The signs are swapped: subtract the part with v, and add the one with u."
            ),
            Mistake("22", "Divide each outer product by its dot product with s."),
            Mistake("0.225", "That is the bottom right entry. What is the top left one?"),
        ],
    ),
    Choose(
        "pair_that_bfgs_skips",
        "After which of these steps must BFGS leave its guess alone?",
        options=[
            Option(
                "$s = (-1, -2)$, with $u = (-3, -1)$.",
                "Every entry is negative, but the dot product is 3 + 2 = 5, so the loss bent upwards.",
            ),
            Option(
                "$s = (3, -1)$, with $u = (1, 2)$.",
                "The dot product is 3 − 2 = 1. That is positive, so the loss bent upwards.",
            ),
            Option(
                "$s = (2, 1)$, with $u = (1, -3)$.",
                "The dot product is 2 − 3 = −1. On the whole, the loss bent downwards along this step.",
            ),
        ],
        answer="c",
        hints=["Work out $s \\cdot u$ for each."],
    ),
    Write(
        guess_from_a_path,
        "Rebuild BFGS's guess from the record of a run, without the loss. `thetas[0]` is the start, "
        "`thetas[1]` is the next point, and so on. `gradients[k]` is the gradient at `thetas[k]`. "
        "Begin with the identity matrix, and return the guess after the last step.",
        cases=[(np.array(thetas, float), np.array(slopes, float)) for thetas, slopes in _PATHS],
        hints=[
            "There are `len(thetas[0])` parameters, and one step fewer than there are points.",
            "Loop with `for k in range(1, len(thetas))`. Both $s$ and $u$ are a row, minus the row "
            "before it.",
        ],
        why="Each two neighbouring rows give one pair, $s$ and $u$. The guess needs nothing else.",
        mistakes=[
            Mistake(
                lambda t, g: _faulty_guess(t, g, "no check"),
                "One step here has a negative s·u. Skip its correction.",
            ),
            Mistake(
                lambda t, g: _faulty_guess(t, g, "v is s"),
                "You use s in place of v. Work out v from the latest guess, at every step.",
            ),
            Mistake(
                lambda t, g: _faulty_guess(t, g, "u is g"),
                "Your u is the new gradient. It should be the change in the gradient.",
            ),
            Mistake(
                lambda t, g: _faulty_guess(t, g, "dot for outer"),
                "For a plain vector, `.T` changes nothing, so `v @ v.T` is a dot product: one "
                "number. Use `np.outer`.",
            ),
            Mistake(
                lambda t, g: guess_from_a_path(np.vstack([t[-1], t]), np.vstack([g[-1], g])),
                "You have an extra step, from the last point to the first. At k = 0, "
                "`thetas[k - 1]` is the last point, so start k at 1.",
            ),
            Mistake(lambda t, g: guess_from_a_path(t[:-1], g[:-1]), "The last step is left out."),
            Mistake(
                lambda t, g: guess_from_a_path(t[:2], g[:2]),
                "Only the first step is used. Is `return` inside the loop?",
            ),
            Mistake(
                lambda t, g: guess_from_a_path(t[-2:], g[-2:]),
                "Only the last step counts. Make the identity once, and correct it for every step.",
            ),
        ],
    ),
    Choose(
        "pick_a_solver",
        "Your laptop has 16 GB of memory, and your model has 50,000 parameters. You could use "
        "BFGS, or L-BFGS with ten pairs. Which of them fits, and how much memory does it need?",
        options=[
            Option(
                "Both fit. BFGS needs 2.5 GB, and L-BFGS needs 1 MB.",
                "That counts one byte for each number. Each takes 8.",
            ),
            Option(
                "Only L-BFGS fits. It needs 4 MB.",
                "That counts ten vectors. Each pair is two vectors, s and u.",
            ),
            Option(
                "Only L-BFGS fits. It needs 8 MB.",
                "Ten pairs are 20 × 50,000 numbers, which is a million, or 8 MB. BFGS's guess has "
                "2.5 billion numbers, and would take 20 GB. So would Newton's Hessian.",
            ),
        ],
        answer="c",
        hints=["How many numbers does each method keep, and how many bytes is that?"],
    ),
    Algebra(
        "descent_steps_for_newtons_work",
        "A model has 200 parameters, and so many samples that the work of solving can be ignored. "
        "Newton's method needs 8 steps. How many steps of descent take the same work as that run?",
        answer="808",
        hints=["Each Newton step needs one gradient and one Hessian."],
        why="A Hessian costs $200/2 = 100$ gradients, so each step costs 101. If descent needs more "
        "than $8 \\times 101 = 808$ steps, Newton's method is the cheaper.",
        mistakes=[
            Mistake("800", "Nearly. That counts the Hessians, and each step needs a gradient too."),
            Mistake("101", "That is one Newton step. The run has eight."),
            Mistake("1600", "A Hessian costs d/2 gradients, and each step needs a gradient too."),
            Mistake("1608", "A Hessian costs d/2 gradients, and not d."),
        ],
    ),
]
