"""Figures for lesson 07."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.classifiers import Confidence, HandSigmoid, LossSoFar
from gdlib.labs.examples import adelie, all_penguins, labelled_points, rows_by_step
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
from gdlib.live.drawing import chart, segments, until
from gdlib.live.labels import note, tag
from gdlib.live.marks import moving_dots
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

SEXES = {"female": style.LABEL_0["color"], "male": style.LABEL_1["color"]}
SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 333]


def each_likelihood() -> Live:
    """The probability that the curve gives to each of ten birds' true labels."""
    mass, male = (column[::15] for column in adelie())
    order = np.argsort(mass, kind="stable")
    x, y, birds = mass[order] - 3.7, male[order], np.arange(1, len(mass) + 1)

    def draw(figure: Figure) -> Update:
        left, middle, right = figure.subplots(1, 3, width_ratios=[5, 4.6, 1.2])
        left.set(title="The curve gives each bird a bar", xlim=(-0.65, 1.1), ylim=(-0.13, 1.13))
        labelled_points(left, x, y, y, [(-0.33, -0.075), (0.75, 1.07)], scale=1.8)
        curve = HandSigmoid(left)
        left.set(xticks=[-0.5, 0, 0.5, 1])
        gaps = moving(left, "gaps", **style.GUIDE)
        middle.set(title="The same bars, side by side", xlim=(0.4, 10.6), ylim=left.get_ylim())
        middle.set(xlabel="bird, from lightest to heaviest", xticks=birds, yticks=[0, 0.5, 1])
        middle.set(ylabel="probability of its true label")
        flat: style.Style = {"solid_capstyle": "butt"}
        bars = moving(middle, "bars", color=SEXES["female"], linewidth=19, **flat)
        male_bars = moving(middle, "male bars", color=SEXES["male"], linewidth=19, **flat)
        stems = [
            moving(left, f"{name} stems", color=colour, linewidth=4, alpha=0.6, **flat)
            for name, colour in SEXES.items()
        ]
        tops = [moving(middle, f"top {bird}", linestyle="", color=style.INK) for bird in birds]
        heights = [
            tag(top, "", "above", size=10, weight="normal", gap=1, minor=True) for top in tops
        ]
        right.set(title="Product", xlim=(-1, 1), xticks=[], ylim=0.05 * np.array(left.get_ylim()))
        right.set(ylabel="likelihood", yticks=[0, 0.025, 0.05], yticklabels=["0", "0.025", "0.05"])
        product = moving(right, "product", color=style.INDIGO, linewidth=30, **flat)
        its_height = tag(product, "", "above", size=10, weight="normal", gap=1)
        for axes in (middle, right):
            axes.axhline(0, color=style.GREY, linewidth=1)

        def update(w: float, b: float) -> str:
            p, likelihoods = sigmoid(b + w * x), sigmoid((2 * y - 1) * (b + w * x))
            curve.show(w, b)
            gaps.set_data(*segments(x, y, x, p))
            for label, stem in enumerate(stems):
                own = y == label
                stem.set_data(*segments(x[own], 1 - label, x[own], p[own]))
            bars.set_data(*segments(birds, 0, birds, likelihoods))
            male_bars.set_data(*segments(birds[y == 1], 0, birds[y == 1], likelihoods[y == 1]))
            for bird, top, height, value in zip(birds, tops, heights, likelihoods):
                top.set_data([bird], [value])
                height.text = f"{value:.2f}".lstrip("0")[:3]
            total = likelihoods.prod()
            product.set_data([0, 0], [0, total])
            its_height.text = f"{total:.3f}"[1:]
            shown = f"{total:.5f}" if total >= 1e-5 else "under 0.00001"
            return (
                f"Product of the bars (the likelihood): {shown}. "
                f"Mean of −ln(bar) (the loss): {-np.log(likelihoods).mean():.3f}."
            )

        return update

    return Live(
        draw,
        "Left: a gentle sigmoid through ten penguins. A male's bar rises from 0 to the curve, and a "
        "female's hangs from 1. Middle: the ten bars side by side. Right: their small product.",
        size=(10, 3.7),
        **HandSigmoid.sliders(w=2),
    )


def one_sample_loss() -> Still:
    """−ln p and −ln(1 − p)."""
    p = np.linspace(np.exp(-5), 1 - np.exp(-5), 999)

    def draw(figure: Figure) -> None:
        titles = ["A male (y = 1) costs −ln p", "A female (y = 0) costs −ln(1 − p)"]
        for axes, label, title in zip(figure.subplots(1, 2, sharey=True), [1, 0], titles):
            colour = SEXES["male" if label else "female"]
            loss = -np.log(p if label else 1 - p)
            axes.plot(p, loss, color=colour, linewidth=3)
            axes.fill_between(p, loss, color=colour, alpha=0.1, linewidth=0)
            axes.plot(abs(1 - label - np.exp(-5)), 5, "^", color=colour, ms=10, clip_on=False)
            for given, words, place, gap in [
                (0.02, "98% sure, wrong", "right" if label else "left", 8),
                (0.5, "unsure", "below left" if label else "below right", 3),
            ]:
                (dot,) = axes.plot(abs(1 - label - given), -np.log(given), **style.NOW)
                tag(dot, f"{words}: {-np.log(given):.2f}", place, weight="normal", gap=gap)
            sure, words = abs(label - 0.02), f"98% sure, right: {-np.log(0.98):.2f}"
            axes.plot(sure, -np.log(0.98), **style.NOW)
            axes.vlines(sure, 0, 1.1, color=style.INK, linewidth=0.8)
            note(axes, label, 1.1, words, "above left" if label else "above right", gap=0)
            axes.set(title=title, xlim=(-0.03, 1.03), ylim=(-0.15, 5.3))
            axes.set(xlabel="predicted probability of male, p", ylabel="loss" if label else "")

    alt = "Each curve is zero where p equals the label and climbs without limit at the other end."
    return Still(draw, alt, size=(9, 3.3))


def _squeezed_scale(axes: Axes) -> None:
    """A log scale with half its room below a loss of 1, so that good and wild runs both show."""
    logs, shares = np.log([0.2, 1, 2000]), [0, 0.48, 1]

    def to_share(loss: Any) -> Array:
        return np.interp(np.log(np.maximum(loss, 0.2)), logs, shares)

    axes.set_yscale("function", functions=(to_share, lambda s: np.exp(np.interp(s, shares, logs))))
    ticks = [0.25, 0.5, 1, 10, 100, 1000]
    axes.set(ylim=(0.2, 2000), yticks=ticks, yticklabels=[f"{tick:g}" for tick in ticks])
    axes.axhspan(1, 2000, color=style.RED, alpha=0.07, linewidth=0)
    note(axes, 123, 2000, "squeezed scale above 1", "below left", color=style.RED, gap=1)


def training() -> Live:
    """Mini-batch descent draws a boundary between the sexes, and grows sure of it."""
    X, y = all_penguins()
    loss, steps = CrossEntropy(X, y), 120

    @lru_cache(maxsize=4)
    def run(rate: float, batch: int, tilt: float) -> Trace:
        return gradient_descent(loss, rate, steps, batch, start=[0, tilt, -1])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.25, 1])
        left.set(title="The deeper the tint, the surer the model", xlim=(-3, 3), ylim=(-3, 3))
        left.set(xlabel="bill depth (standardised)", ylabel="body mass (standardised)")
        labelled_points(left, X[:, 0], X[:, 1], y, [(-2.25, -0.8), (0.5, 2.2)], scale=0.95)
        shading = Confidence(left, SEXES)
        start = moving(left, "start", "the start", endless=True, **style.GUIDE)
        tag(start, "start", "", along=0.07, weight="normal")
        draggable(left, y="tilt", at=lambda tilt: (2.6, 2.6 * tilt), says="drag down")
        boundary = moving(
            left, "boundary", "the boundary", True, **style.BOUNDARY | {"linewidth": 2}
        )
        tag(boundary, "boundary", "", along=0.17)
        rims = moving_dots(left, "batch", color=style.INK, markersize=9.5, zorder=3)
        lit = [
            moving_dots(left, f"lit {name}s", color=colour, markersize=7, zorder=4)
            for name, colour in SEXES.items()
        ]
        curve = LossSoFar(right, steps)
        right.set(title="Does the loss settle?", ylabel="loss J")
        _squeezed_scale(right)

        def update(rate: float, batch: int, tilt: float, step: float) -> str:
            trace, now = run(rate, batch, tilt), math.ceil(step)
            theta, rows = until(trace.path, step)[-1], rows_by_step(loss.m, batch, steps)[now]
            b, w = theta[0], theta[1:]
            nearest, along = -b * w / (w @ w), 20 * np.array([-w[1], w[0]]) / np.hypot(*w)
            boundary.set_data(*np.transpose([nearest - along, nearest + along]))
            start.set_data([-3, 3], [-3 * tilt, 3 * tilt])
            shading.show(np.array([np.zeros(3), theta]))
            rims.set_data(*X[rows].T)
            for label, dots in enumerate(lit):
                dots.set_data(*X[rows[y[rows] == label]].T)
            accuracy = ((loss.predict(trace.path[now]) >= 0.5) == y).mean()
            short = " (an epoch's last)" if len(rows) < batch else ""
            ringed = f"Black rims mark this step's batch of {len(rows)}{short}." if now else ""
            return (
                f"{curve.show(trace, step)}, {accuracy:.0%} right. {ringed}\n"
                f"{LossSoFar.warning(trace, now)}"
            )

        return update

    return Live(
        draw,
        "Left: a straight boundary divides most female penguins from most males, and the tint on "
        "each side deepens away from it. Right: the loss falls and levels off.",
        size=(9, 3.75),
        rate=log_slider("learning rate", 0.01, 1000, 1),
        batch=notches("batch size", SIZES, 32),
        tilt=slider("starting tilt", -1, 1, 1, 0.02),
        step=playable(slider("step", 0, steps, steps), seconds=20, glide=True),
    )


def growing_weights(plain: Array, penalised: Array) -> Still:
    """The length of w along two paths."""
    lines = {
        label: (np.arange(1, len(path)), np.linalg.norm(path[1:, 1:], axis=1), look)
        for label, path, look in [
            ("no penalty", plain, style.CROSS_ENTROPY | {"linewidth": 3}),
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
