"""Figures for lesson 07."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import adelie, all_penguins, labelled_points
from gdlib.live import Live, Still, Update, log_slider, moving, notches, slider, style
from gdlib.live.drawing import chart, legend, segments, trouble
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along


def each_likelihood() -> Live:
    """The probability that the curve gives to each of ten birds' true labels."""
    mass, male = (column[::15] for column in adelie())
    order = np.argsort(mass, kind="stable")
    x, y, birds = mass[order] - 3.7, male[order], np.arange(1, len(mass) + 1)
    grid = np.linspace(-1.1, 1.2, 100)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        labelled_points(left, x, y, y)
        curve = moving(left, "curve", label="p = σ(b + wx)", **style.MODEL)
        gaps = moving(left, "gaps", label="gap to the label", **style.GUIDE)
        left.set(xlim=(-1.1, 1.2), ylim=(-0.08, 1.08), ylabel="probability of male")
        left.set(xlabel="x = body mass − 3.7 (kg)")
        bars = moving(right, "bars", color=style.INDIGO, linewidth=14, solid_capstyle="butt")
        right.set(xlim=(0.3, len(x) + 0.7), ylim=(0, 1), xticks=birds)
        right.set(xlabel="bird, from lightest to heaviest", ylabel="probability of its true label")
        legend(figure)

        def update(w: float, b: float) -> str:
            likelihoods = sigmoid((2 * y - 1) * (b + w * x))
            curve.set_data(grid, sigmoid(b + w * grid))
            gaps.set_data(*segments(x, y, x, sigmoid(b + w * x)))
            bars.set_data(*segments(birds, 0, birds, likelihoods))
            return (
                f"Product of the bars (the likelihood): {likelihoods.prod():.3g}. "
                f"Mean of −ln(bar) (the loss): {-np.log(likelihoods).mean():.3f}."
            )

        return update

    return Live(
        draw,
        "Left: a sigmoid through ten penguins. Right: a bar for each, tall where the curve "
        "is close to its label.",
        w=slider("weight w", -10, 20, 2, 0.5),
        b=slider("bias b", -5, 5, 0, 0.1),
    )


def one_sample_loss() -> Still:
    """−ln p and −ln(1 − p)."""
    p = np.linspace(0.001, 0.999, 500)
    lines = {
        "y = 1: −ln p": (p, -np.log(p), style.CROSS_ENTROPY),
        "y = 0: −ln(1 − p)": (p, -np.log(1 - p), style.CROSS_ENTROPY | {"linestyle": ":"}),
    }
    alt = "Each curve is zero where p equals the label and climbs without limit at the other end."
    return chart(alt, lines, xlabel="predicted probability p", ylabel="loss", ylim=(0, 6))


def training() -> Live:
    """Mini-batch descent draws a boundary between the sexes."""
    X, y = all_penguins()
    loss, steps = CrossEntropy(X, y), 120

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        labelled_points(left, X[:, 0], X[:, 1], y)
        boundary = moving(left, "boundary", label="boundary, p = 0.5", **style.BOUNDARY)
        left.set(xlim=(-2.6, 2.6), ylim=(-2.6, 2.9))
        left.set(xlabel="bill depth (standardised)", ylabel="body mass (standardised)")
        curve = moving(right, "curve", label="cross-entropy", **style.CROSS_ENTROPY)
        now = moving(right, "now", **style.NOW)
        right.set(xlim=(-2, steps + 2), ylim=(0.2, 30), yscale="log", xlabel="step")
        right.set(yticks=[0.25, 0.5, 1, 2, 5, 10, 20], ylabel="loss J")
        legend(figure)

        def update(rate: float, batch: int, step: int) -> str:
            trace = gradient_descent(loss, rate, steps, batch, start=[0, 1, -1])
            step = min(step, trace.steps)
            theta, losses = trace.path[step], losses_along(loss, trace.path)
            b, w = theta[0], theta[1:]
            nearest, along = -b * w / (w @ w), 20 * np.array([-w[1], w[0]]) / np.hypot(*w)
            boundary.set_data(*np.transpose([nearest - along, nearest + along]))
            curve.set_data(range(len(losses)), losses)
            now.set_data([step], [losses[step]])
            accuracy = ((loss.predict(theta) >= 0.5) == y).mean()
            return f"Step {step}: loss {losses[step]:.3f}, {accuracy:.0%} right.\n{trouble(trace)}"

        return update

    return Live(
        draw,
        "Left: a straight boundary divides most female penguins from most males. "
        "Right: the loss falls and levels off.",
        size=(9, 3.7),
        rate=log_slider("learning rate", 0.01, 1000, 1),
        batch=notches("batch size", [1, 2, 4, 8, 16, 32, 64, 128, 333], 32),
        step=slider("step", 0, steps, steps),
    )


def growing_weights(plain: Array, penalised: Array) -> Still:
    """The length of w along two paths."""
    lines = {
        label: (np.arange(1, len(path)), np.linalg.norm(path[1:, 1:], axis=1), look)
        for label, path, look in [
            ("no penalty", plain, style.CROSS_ENTROPY),
            ("with a penalty", penalised, style.BOUNDARY),
        ]
    }
    alt = "Without a penalty the weights never stop growing. With one they level off."
    return chart(alt, lines, xscale="log", xlabel="step", ylabel="length of w")
