"""Exercises for lesson 10."""

import numpy as np

from gdlib.exercises import Algebra, Choose, Mistake, Option, Write
from gdlib.exercises.cases import labels
from gdlib.inputs import Array
from gdlib.labs.likelihood_to_cross_entropy.exercises import cross_entropy_gradient as gradient
from gdlib.losses import sigmoid


def newton_step(theta: Array, X1: Array, y: Array) -> Array:
    p = 1 / (1 + np.exp(-X1 @ theta))
    g = X1.T @ (p - y) / len(y)
    H = X1.T @ np.diag(p * (1 - p)) @ X1 / len(y)
    return theta + np.linalg.solve(H, -g)


def _hessian(theta: Array, X1: Array) -> Array:
    return (X1.T * sigmoid(X1 @ theta) * sigmoid(-X1 @ theta)) @ X1 / len(X1)


def _jump(theta: Array, X1: Array, y: Array) -> Array:
    return newton_step(theta, X1, y) - theta


LESSON = "10"
EXERCISES = [
    Algebra(
        "newton_by_hand",
        "For $J = \\theta^4$, the slope is $4\\theta^3$ and the curvature is $12\\theta^2$. Where does "
        "one Newton step from `theta` land?",
        answer="2*theta/3",
        hints=["Subtract slope divided by curvature."],
        why="The step is $4\\theta^3 / 12\\theta^2 = \\theta/3$. This loss is no parabola, so it falls short.",
        mistakes=[
            Mistake("4*theta/3", "Check the sign: the step goes against the slope."),
            Mistake(
                "theta - 3/theta",
                "The fraction is upside down: divide the slope by the curvature.",
            ),
            Mistake("theta/3", "That is how far it moves. Where does that leave it?"),
            Mistake("-theta/3", "That is the step. Add it to theta."),
            Mistake(
                "0",
                "That is the true bottom. Newton reaches it in one step only on a parabola.",
            ),
            Mistake(
                "3*theta/4",
                "That divides the loss by its slope, which seeks a zero of J, not a bottom.",
            ),
        ],
    ),
    Write(
        newton_step,
        "Return `theta` after one whole Newton step for logistic regression. `np.diag(c)` builds "
        "$\\operatorname{diag}(c)$, and `np.linalg.solve(A, v)` finds the $s$ with $As = v$.",
        cases=labels(),
        hints=[
            "You need $p$, then the gradient, then the Hessian.",
            "Both are means, so both divide by $m$.",
        ],
        why="Solving $Hs = -g$ divides by the curvature along every axis of the bowl at once.",
        mistakes=[
            Mistake(
                lambda t, X, y: t - _jump(t, X, y),
                "The step has the wrong sign, so it climbs.",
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
                "That is squared error's Hessian. Each sample needs its weight p(1 − p).",
            ),
        ],
    ),
    Choose(
        "convex_is_enough",
        "Cross-entropy is convex. Must whole Newton steps therefore reach its bottom?",
        options=[
            Option(
                "Yes: a convex loss has only one valley.",
                "There is one valley, but a step can leap across it.",
            ),
            Option(
                "Yes: every step points downhill.",
                "It sets off downhill. That says nothing about where it lands.",
            ),
            Option(
                "No: where the loss is nearly straight, the step is enormous.",
                "The step divides by the curvature, which is almost zero far out on a sigmoid.",
            ),
        ],
        answer="c",
        hints=["What is slope ÷ curvature, on a straight line?"],
    ),
    Algebra(
        "secant_curvature",
        "With one parameter, a step from $\\theta = 1$ to $\\theta = 3$ changes the slope from $-10$ "
        "to $-2$. Estimate the curvature from that, and take a Newton step from 3. Where do you land?",
        answer="3.5",
        hints=["Curvature is the change in slope divided by the change in $\\theta$."],
        why="The curvature is about $8/2 = 4$, so the step is $2/4$.",
        mistakes=[
            Mistake("4", "That is the curvature. Now use it for the step."),
            Mistake("0.5", "That is the step. Add it to where you stand."),
            Mistake("2.5", "Check the sign: the slope is still negative, so θ should rise."),
            Mistake("11", "That multiplies by the curvature. Divide by it."),
        ],
    ),
    Choose(
        "pick_a_solver",
        "A smooth loss has a million parameters, and its exact gradient is affordable. Which solver fits?",
        options=[
            Option(
                "Newton, since it needs the fewest steps.",
                "Its Hessian would hold 10¹² numbers, which is 8 terabytes.",
            ),
            Option("BFGS, since it needs no Hessian.", "It builds a matrix of the same size."),
            Option(
                "L-BFGS.",
                "Ten remembered pairs are 20 million numbers, and it still learns the curvature.",
            ),
        ],
        answer="c",
        hints=["How many numbers does each one store?"],
    ),
]
