"""Exercises for lesson 09."""

from collections.abc import Callable

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import amounts
from gdlib.inputs import Array
from gdlib.labs.batch_sgd_minibatch.exercises import batch_descent
from gdlib.labs.mse_gradient.exercises import mse_gradient


def momentum_descent(
    theta: Array, X1: Array, y: Array, learning_rate: float, beta: float, steps: int
) -> Array:
    v = np.zeros(len(theta))
    for _ in range(steps):
        v = beta * v + X1.T @ (X1 @ theta - y) / len(y)
        theta = theta - learning_rate * v
    return theta


def _looping(step: Callable[..., tuple[Array, Array]]) -> Callable[..., Array]:
    """A wrong momentum_descent. `step(v, g, beta, rate)` gives the new v, and what θ steps against."""

    def descend(theta: Array, X1: Array, y: Array, rate: float, beta: float, steps: int) -> Array:
        v = 0 * theta
        for _ in range(steps):
            v, direction = step(v, mse_gradient(theta, X1, y), beta, rate)
            theta = theta - rate * direction
        return theta

    return descend


def _velocity(update: Callable[..., Array]) -> Callable[..., Array]:
    """A momentum_descent whose only fault is `update(v, g, beta, rate)`."""
    return _looping(lambda *state: (update(*state), update(*state)))


def _looking_ahead(
    theta: Array, X1: Array, y: Array, rate: float, beta: float, steps: int
) -> Array:
    v = 0 * theta
    for _ in range(steps):
        v = beta * v + mse_gradient(theta - rate * beta * v, X1, y)
        theta = theta - rate * v
    return theta


def _first_gradient_only(
    theta: Array, X1: Array, y: Array, rate: float, beta: float, steps: int
) -> Array:
    first = mse_gradient(theta, X1, y)
    return _velocity(lambda v, g, beta, a: beta * v + first)(theta, X1, y, rate, beta, steps)


def adam_direction(v: Array, s: Array, t: int) -> Array:
    return (v / (1 - 0.9**t)) / np.sqrt(s / (1 - 0.999**t))


def _corrected_by(divisor: Callable[[float, int], float]) -> Callable[..., Array]:
    """An adam_direction that divides each mean by `divisor(beta, t)`."""
    return lambda v, s, t: v / divisor(0.9, t) / np.sqrt(s / divisor(0.999, t))


def steps_to_stay(distances: list[float], line: float) -> int:
    answer = 0
    for t in range(len(distances)):
        if distances[t] > line:
            answer = t + 1
    return answer


LESSON = "09"
EXERCISES = [
    Algebra(
        "velocity_by_hand",
        "With $\\beta = 0.9$ and $v = 0$ at the start, the gradients are 10, $-10$ and 10. What is $v$ "
        "after the third?",
        answer="9.1",
        hints=["After the first, $v = 10$. After the second, $v = 0.9 \\cdot 10 - 10$."],
        why="$v$ goes 10, $-1$, 9.1. A gradient that keeps turning round never builds up any speed.",
        mistakes=[
            Mistake("10", "That is the plain sum. The old velocity fades by β at each step."),
            Mistake("-1", "That is v after the second gradient. There is one more to add."),
            Mistake("27.1", "That is for three gradients of +10. Mind the sign of the second."),
            Mistake(
                "0.91",
                "That averages, with a factor 1 − β on the gradient. "
                "Here the gradient is added whole.",
            ),
        ],
    ),
    Algebra(
        "velocity_on_a_steady_slope",
        "On a long, straight hillside, the slope is 3 at every step. With $\\beta = 0.95$, at what "
        "value does the velocity level off?",
        answer="60",
        hints=[
            "At each step, a share of the velocity fades away. When is that as much as the 3 gained?"
        ],
        why="Each step takes away 0.05 of the velocity, and adds 3. They balance at $3/0.05 = 60$.",
        mistakes=[
            Mistake("20", "That is the boost. Multiply it by the slope."),
            Mistake("3/0.95", "That divides by β. The share that fades is 1 − β."),
            Mistake("0.15", "That multiplies by 1 − β. The gradients add up, so v is more than 3."),
            Mistake("5.85", "That is the velocity after two steps. It goes on growing."),
        ],
    ),
    Algebra(
        "momentum_fourth_step",
        "Carry the table on by one row, with the same $\\alpha = 0.1$ and $\\beta = 0.5$. "
        "What is $\\theta$ after step 4?",
        answer="1.226",
        hints=["The slope at 3.02 is 6.04. Find the new velocity before you move."],
        why="$v = 0.5 \\times 23.8 + 6.04 = 17.94$, and $3.02 - 1.794 = 1.226$.",
        mistakes=[
            Mistake("2.416", "That is a plain step, against the slope. Step against the velocity."),
            Mistake("0.64", "That steps against the old velocity. Update v first."),
            Mistake("0.036", "The old velocity must fade by β before the slope is added."),
            Mistake("17.94", "That is the new velocity. Now take the step."),
            Mistake("-1.794", "That is the move. Add it to θ."),
        ],
    ),
    Write(
        momentum_descent,
        "Write momentum for linear regression, starting from $v = 0$. The gradient is "
        "`X1.T @ (X1 @ theta - y) / len(y)`, as in lesson 03. Return the final `theta`, "
        "and leave the arrays that you are given unchanged.",
        cases=[(*case, 0.05, beta, 4) for case, beta in zip(amounts(), [0.9, 0.7, 0.8, 0.6])],
        edges=[((*amounts()[1], 0.1, 0.9, 60), "A few steps are right, but not sixty.")],
        scaled="learning_rate",
        hints=[
            "Make `v` once, before the loop: `np.zeros(len(theta))`.",
            "In the loop, update `v` first, and then step by it.",
        ],
        why="`v` lives outside the loop, so it carries each step's memory into the next.",
        mistakes=[
            Mistake(
                lambda t, X, y, a, beta, n: batch_descent(t, X, y, a, n),
                "Step 1 is right, but step 2 has no memory of it. "
                "Is `v` reset inside the loop, or never used?",
            ),
            Mistake(
                lambda t, X, y, a, beta, n: momentum_descent(t, X, y, a * (1 - beta), beta, n),
                "The gradient is multiplied by 1 − β. "
                "Some books do that, but our rule adds it whole.",
            ),
            Mistake(
                lambda t, X, y, a, beta, n: momentum_descent(t, X, y, a, 1, n),
                "The velocity never fades: it is an accumulator with no `beta`.",
            ),
            Mistake(
                lambda t, X, y, a, beta, n: momentum_descent(t, X, y, a, 0.9, n),
                "`beta` is ignored: it is always 0.9.",
            ),
            Mistake(
                _looping(lambda v, g, beta, a: (beta * v + g, v)),
                "theta moves by the stale velocity. Update `v` before the step.",
            ),
            Mistake(
                _looping(lambda v, g, beta, a: (beta * v + g, g + beta * (beta * v + g))),
                "That is Nesterov's rule, which steps against g + βv. Plain momentum steps against v.",
            ),
            Mistake(
                _first_gradient_only,
                "Every step uses the gradient from the start. Find it afresh inside the loop.",
            ),
            Mistake(
                _looking_ahead,
                "That is Nesterov's rule, which takes the gradient at a look-ahead point. "
                "Plain momentum takes it at theta.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: v + beta * g),
                "β multiplies the gradient. It belongs on the old velocity, to make that fade.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: (1 - beta) * v + beta * g),
                "β multiplies the gradient, and 1 − β the velocity. "
                "Our rule keeps β of the velocity, and adds the gradient whole.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: beta * (v + g)),
                "β multiplies the gradient too. Only the old velocity fades.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: beta * v + a * g),
                "The learning rate is applied twice: inside the velocity, and again in the step.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: beta * g),
                "Each step is β times plain descent's, so the old velocity is never kept.",
            ),
            Mistake(
                _velocity(lambda v, g, beta, a: g - beta * v),
                "The old velocity is subtracted. It should carry on in the same direction.",
            ),
        ],
    ),
    Choose(
        "too_much_momentum",
        "On some bowl, momentum with $\\beta = 0.8$ settles in about 40 steps. A friend keeps "
        "the learning rate, and raises $\\beta$ to 0.999. What will the run do?",
        options=[
            Option(
                "Settle sooner, since the boost is now 1,000.",
                "It may pass the bottom sooner, but then it has to stop.",
            ),
            Option(
                "Swing to and fro for thousands of steps.",
                "Each step multiplies the size of the swings by √0.999, or 0.9995. "
                "Even after 1,000 steps, 61% of a swing is left.",
            ),
            Option(
                "Explode, even at the same learning rate.",
                "The swings still shrink, because √β is below 1. "
                "On a bowl, raising β towards 1 does not make a run explode.",
            ),
        ],
        answer="b",
        hints=["Work out $\\sqrt\\beta$. What does it say about the swings?"],
    ),
    Algebra(
        "momentum_rate_limit",
        "On some bowl, plain descent explodes at any rate above 0.05. Above what rate does momentum "
        "explode there, with $\\beta = 0.8$?",
        answer="0.09",
        hints=["Plain descent's limit is $2/\\lambda_{\\max}$. Find that inside momentum's limit."],
        why="Momentum's limit is $1 + \\beta$ times plain descent's: $1.8 \\times 0.05 = 0.09$.",
        mistakes=[
            Mistake("0.25", "That uses the boost, 1/(1 − β). At the limit the slopes alternate."),
            Mistake("0.01", "That multiplies by 1 − β. Memory raises the limit."),
            Mistake("0.05", "That is plain descent's limit. Memory raises it."),
            Mistake("0.04", "That multiplies by β, which lowers the limit. Memory raises it."),
            Mistake("0.18", "The 0.05 is 2/λ, so it already holds the 2."),
            Mistake("72", "That takes 0.05 as the curvature. It is the limit, 2/λ."),
        ],
    ),
    Algebra(
        "momentum_in_a_narrower_valley",
        "Tuned momentum settles in 40 steps on some bowl. A change of units multiplies $\\kappa$ "
        "by 25. About how many steps will momentum need, once it is tuned again?",
        answer="200",
        hints=["If $\\kappa$ is multiplied by 25, what is $\\sqrt\\kappa$ multiplied by?"],
        why="The count grows by about $\\sqrt{25} = 5$ times. Plain descent's would grow by 25 times.",
        mistakes=[
            Mistake("1000", "That grows like κ, as plain descent's count does."),
            Mistake("5", "That is how many times the count grows. It was 40 before."),
            Mistake("8", "A larger κ is a narrower valley, which takes more steps."),
        ],
    ),
    Algebra(
        "nesterov_step_by_hand",
        "On $J = \\theta^2$, we are at $\\theta = 3$, and our last move was $-10$. With "
        "$\\beta = 0.8$ and $\\alpha = 0.1$, where does Nesterov's rule take us next?",
        answer="-4",
        hints=["Repeat 0.8 of the last move. Then read the slope, $2\\theta$, at that point."],
        why="The repeated move is $-8$, to $-5$. The slope there is $-10$, so the push is $+1$.",
        mistakes=[
            Mistake(
                "-5.6", "That is momentum's step, with the slope read at 3. Read it further on."
            ),
            Mistake("-5", "That is the look-ahead point. Now add the slope's push."),
            Mistake("-6", "The slope at −5 is negative, so its push is to the right."),
        ],
    ),
    Algebra(
        "rmsprop_step_by_hand",
        "Part of the way through a run, a parameter is at $\\theta = 1$, with $s = 15$. Its new slope "
        "is 5. With $\\beta_2 = 0.9$ and $\\alpha = 0.4$, where does RMSProp move it to?",
        answer="0.5",
        hints=[
            "Update $s$ first, with the square of the slope. Then divide the slope by $\\sqrt s$."
        ],
        why="$s = 0.9 \\times 15 + 0.1 \\times 25 = 16$, so the direction is $5/4$, and the move "
        "is $-0.5$.",
        mistakes=[
            Mistake("-0.5", "That is the move. Add it to θ."),
            Mistake("1.25", "That is the direction. Now step against it, by α times as much."),
            Mistake("0.875", "That divides by s. The typical slope is the square root of s."),
            *[
                Mistake(wrong, "That uses the old s. Update s first.")
                for wrong in ("1 - 2/sqrt(15)", "0.48")
            ],
            *[
                Mistake(wrong, "Square the slope before it goes into s.")
                for wrong in ("1 - 2/sqrt(14)", "0.47")
            ],
            Mistake("-1", "That is a plain step. Divide the slope by its typical size."),
            Mistake(
                "0.6", "That takes the direction as 1. Here the slope is above its typical size."
            ),
            *[
                Mistake(wrong, "That adds all of g² to all of s. Their shares are 0.1 and 0.9.")
                for wrong in ("1 - 2/sqrt(40)", "0.68")
            ],
            Mistake("1.5", "The slope is positive, so θ must go down."),
        ],
    ),
    Choose(
        "rmsprop_on_a_larger_loss",
        "A friend forgets to divide the loss by $m = 1000$, so every slope is 1,000 times too large. "
        "What happens to RMSProp's steps?",
        options=[
            Option(
                "They become 1,000 times as long.",
                "Plain descent's steps would. What happens to the typical slope that we divide by?",
            ),
            Option(
                "They become 1,000 times as short.",
                "That would happen if we divided by s, which grows a million times. "
                "We divide by its square root.",
            ),
            Option(
                "They stay the same.",
                "The slope and the typical slope both grow 1,000 times, so the direction is unchanged.",
            ),
        ],
        answer="c",
        hints=["Follow the 1,000 through $g^2$, then $s$, then $\\sqrt s$."],
    ),
    Algebra(
        "corrected_running_mean",
        "A running mean starts at 0, and keeps the share 0.5 at each step. It is given the slope 6, "
        "and then the slope 12. What is its corrected value after those two steps?",
        answer="10",
        hints=[
            "After the first slope, the running mean is 3. Carry on from that uncorrected value.",
            "After two steps, what share still belongs to the starting zero?",
        ],
        why="The running mean goes 3, 7.5. Dividing by $1 - 0.5^2 = 0.75$ gives 10. That lies between "
        "the two slopes, and nearer to the newer one.",
        mistakes=[
            Mistake("7.5", "That is the running mean. Now correct it."),
            Mistake("9", "That gives both slopes the same share. The older one should have faded."),
            Mistake("15", "That divides by 1 − 0.5, which is the correction for step 1."),
            Mistake("5.625", "That multiplies by the correction. The mean is too low, so divide."),
            Mistake("30", "That divides by the zero's share, 0.25. Divide by the slopes' share."),
            Mistake("12", "Carry on from the uncorrected mean, 3, and correct only at the end."),
        ],
    ),
    Algebra(
        "adam_first_step",
        "A parameter starts at $\\theta = 3$, where its slope is $-200$. Adam has its usual "
        "$\\beta_1$ and $\\beta_2$, and $\\alpha = 0.5$. Where is $\\theta$ after the first step?",
        answer="3.5",
        hints=[
            "Line 2 gives $v = -20$, and line 3 gives $s = 40$.",
            "At $t = 1$, the corrections divide by 0.1 and by 0.001.",
        ],
        why="$\\hat v = -200$ and $\\hat s = 40000$, so the direction is $-200/200 = -1$, "
        "and $\\theta$ moves up by 0.5.",
        mistakes=[
            Mistake("2.5", "The slope is negative, so θ must go up."),
            Mistake("0.5", "That is the move. Add it to θ."),
            Mistake("-1", "That is the direction. Now step against it, by α times as much."),
            Mistake("103", "That is a plain step. Adam divides by the typical slope."),
            Mistake("3 + 10/sqrt(40)", "That leaves out both corrections."),
            Mistake("3.05", "That corrects only s. Correct v too."),
            Mistake("3 + 100/sqrt(40)", "That corrects only v. Correct s too."),
            Mistake("3.0025", "That divides by the corrected s. Take its square root first."),
        ],
    ),
    Write(
        adam_direction,
        "`v` and `s` are Adam's running means after step `t` = 1, 2, …, with $\\beta_1 = 0.9$ and "
        "$\\beta_2 = 0.999$. Correct both, and return the direction, which line 5 multiplies by "
        "$\\alpha$. Leave out the tiny $10^{-8}$.",
        cases=[
            (np.array([0.2, -0.5]), np.array([0.4, 0.9]), 2),
            (np.array([1.5, 0.3, -2.0]), np.array([3.0, 0.2, 7.0]), 10),
        ],
        hints=[
            "Each mean is divided by its own $1 - \\beta^t$.",
            "Correct `s` before you take its root.",
        ],
        why="Both means start from zero, so both are too small at first, and by different amounts.",
        mistakes=[
            Mistake(
                lambda v, s, t: v / np.sqrt(s),
                "Neither mean is corrected for starting at zero.",
            ),
            Mistake(lambda v, s, t: v / (1 - 0.9**t) / np.sqrt(s), "Only v is corrected."),
            Mistake(lambda v, s, t: v / np.sqrt(s / (1 - 0.999**t)), "Only s is corrected."),
            Mistake(
                lambda v, s, t: adam_direction(v, s, 1),
                "The correction ignores t. It should fade as t grows.",
            ),
            Mistake(lambda v, s, t: adam_direction(v, s, t + 1), "t already counts from 1."),
            Mistake(
                lambda v, s, t: v / (1 - 0.9**t) / (s / (1 - 0.999**t)),
                "The square root is missing.",
            ),
            Mistake(
                lambda v, s, t: v / (1 - 0.9**t) / (np.sqrt(s) / (1 - 0.999**t)),
                "s is corrected after its square root is taken. Correct it first.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 / (1 - beta**t)),
                "Each mean is multiplied by its correction, which makes it smaller still. Divide.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - beta**2),
                "The correction has β² where βᵗ belongs, so it is right only at step 2.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - beta * t),
                "The correction has β times t, where β to the power t belongs. A power is `**`.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: (1 - beta) ** t),
                "The correction is (1 − β)ᵗ, where 1 − βᵗ belongs. Only β is raised to the power.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: beta**t),
                "The correction is βᵗ, where 1 − βᵗ belongs.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - (0.9 + 0.999 - beta) ** t),
                "The two βs have changed places: 0.9 goes with v, and 0.999 with s.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - 0.9**t),
                "Both means are corrected with 0.9. s has its own β, 0.999.",
            ),
            Mistake(
                _corrected_by(lambda beta, t: 1 - 0.999**t),
                "Both means are corrected with 0.999. v has its own β, 0.9.",
            ),
        ],
    ),
    Choose(
        "what_adam_fixes",
        "Here are three data sets for linear regression. On which one will RMSProp's scaling help most?",
        options=[
            Option(
                "Two unrelated features are centred, but one is in grams and the other in tonnes.",
                "That valley lies along a parameter, so one scale for each parameter can undo it.",
            ),
            Option(
                "Two standardised features are nearly copies of each other.",
                "That valley runs diagonally. "
                "Both weights have slopes of about the same size, so both are scaled alike.",
            ),
            Option(
                "Two unrelated features are both standardised.",
                "That bowl is round, so plain descent can land in one step. There is nothing to mend.",
            ),
        ],
        answer="a",
        hints=[
            "A bowl is tilted when one weight can undo another. Which has a valley, but no tilt?"
        ],
    ),
    Write(
        steps_to_stay,
        "Count the steps to settle. `distances[t]` is a run's distance from the bottom at step "
        "`t` = 0, 1, 2, …, and the last one is inside the finish line. Return the first step from "
        "which every distance is at most `line`. For `[5, 0.5, 2, 0.8, 0.3]` and a `line` of 1, "
        "that is step 3.",
        cases=[
            ([9, 4, 0.5, 3, 2, 0.8, 0.2], 1),
            ([50, 1, 20, 1.5, 0.3, 6, 2, 1, 0.1], 2),
            ([8, 5, 3, 0.4, 0.1], 0.5),
            ([0.3, 0.2, 0.1], 0.5),
        ],
        hints=[
            "Go through the steps with `for t in range(len(distances)):`.",
            "Whenever a distance is outside the line, the answer must be at least `t + 1`.",
        ],
        why="The run has settled one step after it was last outside the line.",
        mistakes=[
            Mistake(
                lambda distances, line: int(np.argmax(np.array(distances) <= line)),
                "That is the first step inside the line. The run may leave again.",
            ),
            Mistake(
                lambda distances, line: max(steps_to_stay(distances, line) - 1, 0),
                "That is the last step outside the line. The run settles one step later.",
            ),
            Mistake(
                lambda distances, line: sum(distance > line for distance in distances),
                "That counts the steps outside the line. An early visit inside does not shorten the run.",
            ),
            Mistake(
                lambda distances, line: steps_to_stay(distances, np.nextafter(line, 0)),
                "A distance exactly on the line counts as inside. Only a larger one is outside.",
            ),
        ],
    ),
    Algebra(
        "momentum_slower_factor",
        "On another parabola, $\\alpha\\lambda = 0.1$ and $\\beta = 0.4$. Find momentum's two "
        "factors on paper. Type only the one that sets the pace.",
        answer="0.8",
        hints=[
            "First find $c = 1 + \\beta - \\alpha\\lambda$.",
            "The roots of $q^2 - cq + \\beta$ are $(c \\pm \\sqrt{c^2 - 4\\beta})/2$.",
        ],
        why="$c = 1.3$, so the roots are $(1.3 \\pm 0.3)/2$, or 0.8 and 0.5. The part with 0.5 dies "
        "sooner, so 0.8 sets the pace.",
        mistakes=[
            Mistake("0.5", "That is one factor, but its part dies sooner. Find the other."),
            Mistake("0.9", "That is plain descent's factor, 1 − αλ."),
            Mistake("1.3", "That is c. Now solve q² − cq + β = 0."),
            Mistake("1.6", "The formula for the roots ends by dividing by 2."),
            Mistake("-0.8", "The quadratic has −cq, so the formula for its roots starts with +c."),
            *[
                Mistake(wrong, "That is √β, the factor for a run that swings. This one creeps.")
                for wrong in ("sqrt(0.4)", "0.63")
            ],
        ],
    ),
    Algebra(
        "best_beta_for_a_bowl",
        "A bowl has the curvatures 2 and 32. Which $\\beta$ makes the level stretch just wide enough for both?",
        answer="0.36",
        hints=["Find $\\kappa$, and then $q$. Remember that $q$ is $\\sqrt\\beta$."],
        why="$\\kappa = 16$, so $q = 3/5$, and $\\beta = q^2 = 0.36$.",
        mistakes=[
            Mistake("0.6", "That is the factor q, which is √β."),
            *[
                Mistake(wrong, "That is the square root of q. Since q is √β, square q instead.")
                for wrong in ("sqrt(0.6)", "0.77")
            ],
            *[
                Mistake(wrong, "The formula has √κ, where you have used κ.")
                for wrong in ("(15/17)**2", "0.78")
            ],
        ],
    ),
]
