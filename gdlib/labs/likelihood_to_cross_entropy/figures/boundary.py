"""Lesson 07: descent draws a boundary between two classes."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdlib.data import load_penguins
from gdlib.inputs import Array
from gdlib.labs.classifiers import Confidence, LossSoFar, where_zero
from gdlib.labs.examples import all_penguins, rows_by_step
from gdlib.labs.likelihood_to_cross_entropy.figures.pieces import LOSS, SEXES
from gdlib.live import Live, Still, Update, log_slider, moving, notches, playable, slider, style
from gdlib.live.drawing import chart, until
from gdlib.live.labels import note, tag
from gdlib.live.marks import moving_area, moving_dots
from gdlib.live.numbers import short_text
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

SPECIES = {"other": style.SLATE, "Gentoo": style.GREEN}
PLANE: dict[str, Any] = {
    "xlim": (-3, 3),
    "ylim": (-3, 3),
    "xlabel": "bill depth (standardised)",
    "ylabel": "body mass (standardised)",
}


class _TwoClasses(Confidence):
    """The tints of two classes, with a line at each labelled level."""

    INSET = 0.1  # the panel's edge would push a label off its line

    def __init__(self, axes: Axes, colours: dict[str, str]) -> None:
        super().__init__(axes, colours)
        for colour, areas, labels in zip(colours.values(), self.areas, self.labels):
            for level, label in labels.items():
                areas[1 + self.LEVELS.index(level)].set(edgecolor=(colour, 0.9), linewidth=0.8)
                label.gap = 0

    def show_model(self, theta: Array) -> None:
        """Shade for these parameters, and keep each label on its own side of the boundary."""
        self.show(np.array([np.zeros(3), theta]))
        is_crowded = np.hypot(*theta[1:]) > 5  # the bands are then too narrow to hold a label
        for sign, labels in zip((-1, 1), self.labels):
            for level, label in labels.items():
                label.direction = sign * np.sign(theta[1:]) if is_crowded else np.zeros(2)
                label.set_visible(level == 0.99 or not is_crowded)


def _boundary(axes: Axes) -> Line2D:
    """A named line, for `where_zero` to place."""
    line = moving(axes, "boundary", "the boundary", True, **style.BOUNDARY | {"linewidth": 2})
    tag(line, "boundary", "", along=0.17)
    return line


def _squeezed_scale(axes: Axes) -> None:
    """An ordinary scale up to 1 and a short logarithmic one above, so that wild runs show too."""
    per_tenfold = 0.11

    def to_height(loss: Any) -> Array:
        return np.minimum(loss, 1) + per_tenfold * np.log10(np.maximum(loss, 1))

    def to_loss(height: Any) -> Array:
        return np.minimum(height, 1) * 10 ** (np.maximum(height - 1, 0) / per_tenfold)

    axes.set_yscale("function", functions=(to_height, to_loss))
    ticks = [0, 0.2, 0.4, 0.6, 0.8, 1, 10, 100, 1000]
    axes.set(ylim=(0, 2000), yticks=ticks, yticklabels=[short_text(tick) for tick in ticks])
    axes.axhspan(1, 2000, color=style.PALE, alpha=0.25, linewidth=0)
    axes.set(ylabel="loss J (squeezed above 1)")


def training() -> Live:
    """Mini-batch descent draws a boundary between the sexes, and grows sure of it."""
    X, y = all_penguins()
    loss, steps = CrossEntropy(X, y), 120

    @lru_cache(maxsize=4)
    def run(rate: float, batch: int) -> Trace:
        return gradient_descent(loss, rate, steps, batch, start=[0, 1, -1])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.25, 1])
        left.set(title="The deeper the colour, the surer the model", **PLANE)
        shading = _TwoClasses(left, SEXES)
        # The birds and their key are in the moving layer, or the tints would lie over them.
        box = moving_area(left, "key", "white", 1, edgecolor=style.GREY, linewidth=0.8)
        box.set_xy([(1.15, 2.05), (2.95, 2.05), (2.95, 2.95), (1.15, 2.95)])
        for label, (name, colour) in enumerate(SEXES.items()):
            birds = moving_dots(left, f"{name}s", color=colour, markersize=4.5)
            birds.set_data(*X[y == label].T)
            key = moving(left, f"{name} key", color=colour, marker="o", markersize=6)
            key.set_data([1.35], [2.3 + 0.4 * label])
            tag(key, f"= {name}", weight="normal")
        boundary = _boundary(left)
        rims = moving_dots(left, "batch", color=style.INK, markersize=9.5, zorder=3)
        lit = [
            moving_dots(left, f"lit {name}s", color=colour, markersize=7, zorder=4)
            for name, colour in SEXES.items()
        ]
        curve = LossSoFar(right, steps)
        right.set(title="When does the loss stop falling?")
        _squeezed_scale(right)

        def update(rate: float, batch: int, step: float) -> str:
            trace, now = run(rate, batch), math.ceil(step)
            theta, rows = until(trace.path, step)[-1], rows_by_step(loss.m, batch, steps)[now]
            boundary.set_data(*where_zero(theta))
            shading.show_model(theta)
            rims.set_data(*X[rows].T)
            for label, dots in enumerate(lit):
                dots.set_data(*X[rows[y[rows] == label]].T)
            accuracy = ((loss.predict(trace.path[now]) >= 0.5) == y).mean()
            short = " (an epoch's last)" if len(rows) < batch else ""
            ringed = f"Black rims mark this batch of {len(rows)}{short}." if now else ""
            return (
                f"{curve.show(trace, step)}, and {accuracy:.0%} of the verdicts are right. {ringed}\n"
                f"{LossSoFar.warning(trace, now)}"
            )

        return update

    return Live(
        draw,
        "Left: 333 penguins by bill depth and body mass, with a boundary that does not yet divide "
        "the sexes. Right: the loss against the step, falling over the first two steps.",
        size=(9, 3.9),
        step=playable(slider("step", 0, steps, 2), seconds=20, glide=True),
        rate=log_slider("learning rate", 0.01, 1000, 1),
        batch=notches("batch size", [1, 2, 4, 8, 16, 32, 64, 128, loss.m], 32),
    )


def separable() -> Live:
    """Gentoos against the rest: the sigmoid steepens without end, unless a penalty stops it."""
    X, y = all_penguins()[0], (load_penguins()["species"] == "Gentoo") * 1.0
    loss, grid = CrossEntropy(X, y), np.linspace(-3, 3, 200)
    steps = [
        *range(1, 10),
        *(k * unit for unit in (1, 10, 100) for k in (10, 15, 20, 30, 50, 70)),
        10_000,
    ]

    @lru_cache
    def path(strength: float) -> Array:
        return gradient_descent(CrossEntropy(X, y, l2=strength), 1.0, steps[-1]).path

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(title="A line can divide these birds perfectly", **PLANE)
        right.set(title="The sigmoid across the boundary", xlim=(-3, 3), ylim=(-0.15, 1.15))
        right.set(xlabel="distance from the boundary", ylabel="probability of Gentoo")
        right.set(yticks=[0, 0.5, 1])
        right.axvline(0, **style.BOUNDARY)
        rows = []
        for label, (name, colour) in enumerate(SPECIES.items()):
            left.plot(*X[y == label].T, "os"[label], color=colour, markersize=3.5)
            note(left, *[(1.6, -2.2), (-2.2, 2.2)][label], f"{name}s", color=colour, weight="bold")
            rows.append(moving_dots(right, f"{name}s", color=colour, markersize=6, alpha=0.6))
            note(right, [-1.5, 1.5][label], [-0.09, 1.09][label], f"{name}s", color=colour)
        shading, boundary = _TwoClasses(left, SPECIES), _boundary(left)
        curve = moving(right, "curve", **style.MODEL | {"linewidth": 3})

        def update(step: int, strength: float) -> str:
            theta = path(strength)[step]
            length = np.hypot(*theta[1:])
            boundary.set_data(*where_zero(theta))
            shading.show_model(theta)
            distances = loss.X1 @ theta / length
            for label, row in enumerate(rows):
                row.set_data(distances[y == label], y[y == label])
            curve.set_data(grid, sigmoid(length * grid))
            return (
                f"Step {step:,}: {((distances >= 0) == y).sum()} of {loss.m} verdicts are right. "
                f"The cross-entropy is {loss(theta):.4f}, and the length of w is {length:.2f}."
            )

        return update

    return Live(
        draw,
        "Left: the Gentoos lie apart from the other penguins, with a straight boundary between. "
        "Right: after one step, a gentle sigmoid runs from the others to the Gentoos.",
        size=(9, 3.8),
        step=playable(notches("step", steps, 1), seconds=9),
        strength=notches("penalty strength s", [0, 0.001, 0.01, 0.1], 0),
    )


def growing_weights(plain: Array, penalised: Array) -> Still:
    """The length of w along two paths."""
    lines = {
        label: (np.arange(1, len(path)), np.linalg.norm(path[1:, 1:], axis=1), look)
        for label, path, look in [
            ("no penalty", plain, LOSS),
            ("with a penalty", penalised, {"color": style.GREEN, "linewidth": 3, "ls": "--"}),
        ]
    }
    return chart(
        "Without a penalty the weights never stop growing. With one they level off.",
        lines,
        {"no penalty": ("above left", 0.4), "with a penalty": ("above", 0.3)},
        title="The penalty stops the weights from growing",
        xscale="log",
        xlabel="step (log scale)",
        ylabel="length of w",
        ylim=(0, None),
    )
