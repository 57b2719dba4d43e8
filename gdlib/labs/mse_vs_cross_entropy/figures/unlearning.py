"""Lesson 08: how fast each loss unlearns a mistake."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import blended_transform_factory

from gdlib.data import standardise
from gdlib.inputs import Array
from gdlib.labs.classifiers import where_positive, where_zero
from gdlib.labs.examples import adelie, all_penguins, labelled_points
from gdlib.labs.learner_paths import by_gradient, compare_paths
from gdlib.labs.mse_vs_cross_entropy.figures.pieces import (
    COLOURS,
    DOTS,
    ENTROPY,
    LOOKS,
    SQUARED,
    both_losses,
    ring_on_curve,
    score_label,
)
from gdlib.live import (
    Live,
    Still,
    Update,
    draggable,
    log_slider,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import box, by_step, chart, segments, until
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import decimal_text, fixed_text, short_text, vector_text
from gdlib.losses import SigmoidSquaredError, sigmoid
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.second_order import newton

LARGE_SLOPE = 0.05  # a penguin with a slope above this gets a halo
HALO: style.Style = {
    "color": style.BLUE,
    "ls": "",
    "marker": "o",
    "ms": 7.5,
    "mfc": "none",
    "mew": 0.6,
}


def _neuron(axes: Axes, name: str) -> Callable[[float], None]:
    """Draw input → neuron → a bar for its output, and return what shows a given score."""
    colour = COLOURS[name]
    axes.set(xlim=(-1.3, 1.25), ylim=(-1.6, 1.2))
    axes.set_title(f"Trained with {name}", color=colour)
    axes.set_axis_off()
    note(axes, -1.29, -0.3, "x = 1", "right", gap=0)
    arrowheads(axes.plot(*segments([-0.95, -0.25], -0.3, [-0.5, -0.05], -0.3), color=style.INK)[0])
    axes.plot(-0.36, -0.3, "o", ms=23, mfc="white", mec=colour, mew=2.5)
    note(axes, -0.36, -0.3, "σ", size=13)
    bar: style.Style = {"linewidth": 13, "solid_capstyle": "butt"}
    axes.plot([0, 1], [-0.3, -0.3], color=style.PALE, alpha=0.5, **bar)
    output = moving(axes, f"{name} output", color=colour, **bar)
    weights, p = (blank(axes, f"{name} at {x}", x, 0.6, color=colour) for x in (-0.85, 0.5))

    def show(z: float) -> None:
        output.set_data([0, float(sigmoid(z))], [-0.3, -0.3])
        weights.text, p.text = f"b = w = {fixed_text(z / 2)}", f"p = {sigmoid(z):.5f}"

    return show


def neuron_race() -> Live:
    """One neuron unlearns a mistake under each loss."""
    losses, steps = both_losses([1], [0]), 300

    @lru_cache(maxsize=8)
    def run(name: str, score: float, rate: float) -> Array:
        """A row for each step: its number and the score."""
        z, loss = np.full(steps + 1, score, dtype=float), losses[name]
        for k in range(steps):  # b and w both move by the rate times the slope, and z = b + w
            z[k + 1] = z[k] - 2 * rate * loss.slope(z[k], loss.y[0])
        return by_step(z)

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 1, height_ratios=[1.3, 3.9])
        top, bottom = grid[0].subgridspec(1, 2), grid[1].subgridspec(1, 2, width_ratios=[1, 1.5])
        neurons = {name: _neuron(figure.add_subplot(top[k]), name) for k, name in enumerate(LOOKS)}
        # A rule, or each neuron would seem to head the panel below it.
        across = blended_transform_factory(figure.transFigure, figure.axes[0].transAxes)
        figure.add_artist(
            Line2D([0.01, 0.99], [0.1, 0.1], lw=1, color=style.GREY, transform=across)
        )
        curve, outputs = figure.add_subplot(bottom[0]), figure.add_subplot(bottom[1])
        z = np.linspace(-7, 11, 91)
        curve.plot(z, sigmoid(z), color=style.GREY)
        curve.set(xlim=(-7, 11), xlabel="score z = b + w", title="Both neurons, on the sigmoid")
        draggable(
            curve,
            x="score",
            at=lambda score: (score, float(sigmoid(score))),
            says="drag the start",
            side="below right",
        )
        for axes in (curve, outputs):
            axes.axhline(0.5, **style.GUIDE)
            axes.set(ylim=(-0.17, 1.17), yticks=[0, 0.5, 1], ylabel="output p")
        outputs.set(xlim=(-10, steps + 115), xticks=range(0, steps + 1, 100))  # room for the names
        outputs.set(xlabel="step", title="How soon does p fall towards 0?")
        lines, places, ends = {}, {}, {}
        for name, size, side in [(SQUARED, 12, "above right"), (ENTROPY, 8, "below right")]:
            dot = DOTS[name] | {"markersize": size}  # so that both show at the start
            lines[name] = moving(outputs, name, **LOOKS[name])
            places[name] = moving(curve, f"{name} score", f"{name}'s score", **dot)
            ends[name] = moving(outputs, f"{name} now", **dot)
            tag(ends[name], name, side, gap=4)

        def update(score: float, rate: float, step: float) -> str:
            said = []
            for name in LOOKS:
                count, z = until(run(name, score, rate), step).T
                p = sigmoid(z)
                neurons[name](z[-1])
                lines[name].set_data(count, p)
                places[name].set_data(z[-1:], p[-1:])
                ends[name].set_data(count[-1:], p[-1:])
                answer = f"yes, since step {np.argmax(p < 0.5)}" if p[-1] < 0.5 else "not yet"
                said.append(f"{name.capitalize()}: {answer}.")
            return f"Step {math.ceil(step)}. Is p below 0.5? {' '.join(said)}"

        return update

    return Live(
        draw,
        "Two neurons, one for each loss, have set off from the same wrong score. One panel shows "
        "their places on the sigmoid, and the other traces their outputs step by step.",
        size=(9, 4.4),
        score=slider("starting score z", 0, 10, 2, 0.25),
        rate=notches("learning rate", [0.015, 0.05, 0.15, 0.5, 1.5, 5, 15, 50, 150], 0.15),
        step=playable(slider("step", 0, steps, 20, 2), seconds=10, glide=True),
    )


def slopes() -> Live:
    """Each cost and its slope against the score, for a sample labelled 0."""
    losses, z, y = both_losses([1], [0]), np.linspace(-6.5, 6.5, 201), np.zeros(1)

    def draw(figure: Figure) -> Update:
        panels = figure.subplots(2, 2, sharex=True, height_ratios=[1.15, 1])
        tangents, dots, labels = {}, {}, {}
        for (top, bottom), (name, loss), highest in zip(panels.T, losses.items(), [0.5, 6]):
            top.plot(z, loss.cost(z, y), **LOOKS[name])
            top.set(xlim=(z[0], z[-1]), ylim=(-0.2 * highest, 1.3 * highest), ylabel="cost")
            top.set_yticks([0, highest / 2, highest])
            top.set_title(f"{name.capitalize()}, for y = 0", color=COLOURS[name])
            bottom.plot(z, loss.slope(z, y), **LOOKS[name])
            bottom.set(ylim=(-0.1, 1.1), yticks=[0, 0.5, 1], ylabel="slope", title="Its slope")
            bottom.set(xlabel=score_label("right", "wrong"))
            tangents[name] = moving(
                top, f"{name} tangent", "tangent", endless=True, color=style.GOLD
            )
            dots[name] = (
                moving(top, f"{name} height", **DOTS[name]),
                moving(bottom, f"{name} slope", **DOTS[name]),
            )
            labels[name] = tag(dots[name][0], "", "above left", gap=10)
            draggable(top, x="score", at=ring_on_curve(loss), side="below right")
        (true_size,) = panels[0, 1].plot(z, losses[SQUARED].cost(z, y), color=style.RED, alpha=0.35)
        tag(true_size, SQUARED, "below left", weight="normal", size=10, gap=3)

        def update(score: float) -> str:
            at, around, said = np.array([score]), np.array([-1.5, 1.5]), []
            for name, loss in losses.items():
                height, slope = loss.cost(at, y), loss.slope(at, y)
                tangents[name].set_data(score + around, height + slope * around)
                dots[name][0].set_data(at, height)
                dots[name][1].set_data(at, slope)
                labels[name].text = f"slope {decimal_text(slope[0])}"
                said.append(f"{decimal_text(slope[0])} for {name}")
            return (
                f"At z = {fixed_text(score)}, p = {sigmoid(score):.4f}. "
                f"The slope is {' and '.join(said)}."
            )

        return update

    return Live(
        draw,
        "Each cost against the score, with a tangent at the chosen score, and each slope beneath.",
        size=(9, 4.8),
        score=slider("score z", -6, 6, 4, 0.25),
    )


def your_gradient(sigmoid_mse_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the Adelie penguins with the learner's ``sigmoid_mse_gradient``."""
    mass, male = adelie()
    loss = SigmoidSquaredError(standardise(mass), male)
    rate = log_slider("learning rate", 0.1, 1000, 20)
    steps, view = by_gradient(sigmoid_mse_gradient, loss), ((-7, 7), (-7, 11))
    return compare_paths(steps, loss, (3, -3), view, rate, newton(loss).theta)


def penguin_race() -> Live:
    """Both losses unlearn a wrong start on the penguins. Halos mark the birds with large slopes."""
    X, male = all_penguins()
    losses, reach = both_losses(X, male), 2.9
    square = box(-reach, reach, -reach, reach)
    shown = [*range(30), *range(30, 100, 5), *range(100, 500, 25), *range(500, 2001, 50)]

    @lru_cache(maxsize=8)
    def run(name: str, start: int, rate: int) -> Array:
        return gradient_descent(losses[name], rate, shown[-1], start=[0, start, start]).path

    def draw(figure: Figure) -> Update:
        regions, boundaries, halos = {}, {}, {}
        for axes, name in zip(figure.subplots(1, 2), losses):
            labelled_points(axes, X[:, 0], X[:, 1], male, [(-1.8, -1.3), (2.1, 2.3)], scale=0.75)
            note(axes, -reach, -2.6, "shaded: the model says male", "right")
            axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
            axes.set(xlabel="bill depth (standardised)", ylabel="body mass (standardised)")
            axes.set_title(f"Which birds teach {name}?", color=COLOURS[name])
            regions[name] = moving_area(axes, f"{name} says male", style.WINE, 0.1)
            boundaries[name] = moving(
                axes, f"{name} boundary", f"{name}'s boundary", endless=True, **style.BOUNDARY
            )
            halos[name] = moving(axes, f"{name} halos", **HALO)

        def update(start: int, rate: int, step: int) -> str:
            said = []
            for name, loss in losses.items():
                theta = run(name, start, rate)[step]
                z = loss.X1 @ theta
                is_large = np.abs(loss.slope(z, male)) > LARGE_SLOPE
                regions[name].set_xy(where_positive(square, theta[None]) or square[:1])
                boundaries[name].set_data(*where_zero(theta))
                halos[name].set_data(*X[is_large].T)
                right = ((z >= 0) == male).mean()
                said.append(
                    f"{name.capitalize()}: {right:.0%} labelled rightly, and halos on "
                    f"{is_large.sum()} of {len(male)} birds. "
                    f"b = {short_text(theta[0], 1)}, w = {vector_text(theta[1:], 1)}."
                )
            return "\n".join([f"Step {step:,}.", *said])

        return update

    return Live(
        draw,
        "The penguins, drawn once for each loss. The model calls the shaded side male, which is the "
        "wrong way round. Halos mark the birds whose slopes are large.",
        size=(9, 3.9),
        start=notches("starting weights", [-24, -12, -6, -3], -6),
        rate=notches("learning rate", [1, 10, 100, 1000, 10000], 1),
        step=playable(notches("step", shown, 0), seconds=14),
    )


def recovery(accuracies: dict[str, Array]) -> Still:
    """Accuracy along each run."""
    lines = {k: (np.arange(1, len(a)), 100 * a[1:], LOOKS[k]) for k, a in accuracies.items()}
    last = max(map(len, accuracies.values()))
    return chart(
        "From a confidently wrong start, cross-entropy recovers long before squared error does.",
        {"a coin toss": ([1, last], [50, 50], style.GUIDE)} | lines,
        {"a coin toss": ("above right", 0), ENTROPY: ("above", 0.03), SQUARED: ("above", 0.02)},
        xscale="log",
        ylim=(0, 100),
        xlabel="step (log scale)",
        ylabel="penguins labelled rightly (%)",
        title="At the same learning rate, cross-entropy recovers far sooner",
    )
