"""Lesson 13: descent against the best fit, and the weights that it finds."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.fitting import FitError, Model, fit
from gdlib.fitting.prepared import Prepared
from gdlib.inputs import Array
from gdlib.labs.your_own_data.figures.pieces import (
    bare_bars,
    number_text,
    padded,
    plain_ticks,
    quoted,
    shortened,
)
from gdlib.live import Live, Still, Update, log_slider, moving, notches, playable, slider, style
from gdlib.live.drawing import by_step, segments, trouble, until
from gdlib.live.labels import note, tag
from gdlib.losses import Loss
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

SAMPLE, STEPS = 500, 100


def _rows_and_their_fit(whole: Loss, model: Model) -> tuple[Loss, Array]:
    """Few enough rows to descend on quickly, and the best fit to those same rows.

    A sample may miss a rare class or category and have no such fit. Then a larger one is tried.
    """
    size = SAMPLE
    while size < whole.m:
        part = whole.sample(size)
        with suppress(FitError):
            theta = fit(part.X1[:, 1:], part.y, model.family, l2=model.l2).theta
            if theta.shape == model.theta.shape:
                return part, theta
        size *= 4
    return whole, model.theta


def _largest(data: Prepared, model: Model, theta: Array, most: int) -> tuple[Array, list[str]]:
    """The places in the flattened θ of its largest weights, and a name for each."""
    places = np.flatnonzero(np.arange(theta.size) % theta.shape[1])
    places = places[np.argsort(-np.abs(theta.ravel()[places]), kind="stable")[:most]]
    names = []
    for score, column in zip(*np.divmod(places, theta.shape[1])):
        whose = f" ({shortened(data.classes[score + 1], 12)})" if data.family == "softmax" else ""
        names.append(shortened(model.names[column - 1], 36 - len(whose)) + whose)
    return places, names


def train(data: Prepared, model: Model) -> Live:
    """Descent on the learner's rows, from the best guess that uses no feature to the best fit."""
    whole = data.loss(model.l2)
    loss, best = _rows_and_their_fit(whole, model)
    rows = f", both on a sample of {loss.m:,} of the {whole.m:,} rows" if loss.m < whole.m else ""
    start = np.zeros_like(best)
    start[:, 0] = fit(np.empty((loss.m, 0)), loss.y, data.family).intercept
    shown, names = _largest(data, model, best, 8)
    best, start = best.ravel(), start.ravel()
    places, reach = -np.arange(len(shown)), 1.25 * np.abs(best[shown]).max() or 1
    first, last = loss(start), loss(best)
    gap = first - last or 1
    safe = 1 / max(np.linalg.eigvalsh(loss.hessian(end)).max() for end in (start, best))

    @lru_cache(maxsize=8)
    def run(rate: float, batch: int) -> Trace:
        return gradient_descent(loss, rate, STEPS, None if batch == loss.m else batch, start)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.25])
        left.set(xlim=(-3, STEPS + 4), ylim=(last - 0.22 * gap, first + 0.95 * gap))
        left.set(xlabel="step", ylabel="training loss J", title="How low does the loss get?")
        plain_ticks(left.yaxis)
        left.axhspan(last - gap, last, color=style.PALE, alpha=0.35, linewidth=0)
        left.axhline(last, gid="lowest", **style.GUIDE)
        note(left, STEPS / 2, last - 0.11 * gap, "the best fit: nothing goes lower")
        curve = moving(left, "curve", "the loss", **style.BATCH)
        now = moving(left, "now", "the loss", **style.NOW)
        method = tag(now, "", "above right", gap=9)

        right.set(xlim=(-reach, reach), ylim=(places[-1] - 0.4, 0.8), yticks=[])
        right.set(xlabel="the largest weights, on standardised features")
        right.set(title="Do the bars reach the best weights (★)?")
        plain_ticks(right.xaxis)
        right.spines["left"].set_visible(False)
        right.hlines(places, -reach, reach, color=style.PALE, linewidth=0.8)
        right.plot(*segments(0, places - 0.22, 0, places + 0.22), color=style.GREY, linewidth=1)
        for place, name in zip(places, names):  # inside the axes, so that no font can push them off
            right.text(-reach, place + 0.31, name, size=10.5, clip_on=True, in_layout=False)
        bars = moving(right, "weights", "some of the bars", linewidth=9, solid_capstyle="butt")
        # The tips have no ink. They give each bar that leaves the view its own triangle.
        tips = moving(right, "tips", "some of the bars", color=style.INK, linestyle="")
        moving(right, "best", **style.BEST, zorder=5).set_data(best[shown], places)

        def update(rate: float, batch: int, step: float) -> str:
            trace = run(rate, batch)
            kinds = {1: ("SGD", style.SGD), loss.m: ("batch", style.BATCH)}
            method.text, look = kinds.get(batch, ("mini-batch", style.MINI_BATCH))
            points = until(by_step(trace.losses), step)
            curve.set(data=points.T, **look)
            now.set(data=points[-1:].T, color=look["color"])
            theta = until(trace.path[:, shown], step)[-1]
            bars.set(data=segments(0, places, theta, places), color=look["color"])
            tips.set_data(theta, places)
            reached = min(math.ceil(step), trace.steps)
            fault, lately = trouble(trace, step=step), trace.losses[: reached + 1][-10:]
            if fault and lately.max() < last + 0.02 * gap:
                fault = "The run leapt far above the starting loss, but has since settled. "
            return (
                f"Step {reached}. Loss {number_text(trace.losses[reached], 4)}, "
                f"against the best fit's {number_text(last, 4)}{rows}.\n{fault}"
            )

        return update

    return Live(
        draw,
        "Left: the loss falls towards that of the best fit. Right: a bar for each of the largest "
        "weights grows from zero towards a star at its best value.",
        size=(9.4, 4.4),
        rate=log_slider("learning rate", safe / 300, safe * 100, float(f"{safe:.1g}")),
        batch=notches(
            "batch size", [size for size in (1, 4, 16, 64) if size < loss.m] + [loss.m], loss.m
        ),
        step=playable(slider("step", 0, STEPS, 3), seconds=8, glide=True),
    )


def weights(data: Prepared, model: Model) -> Still:
    """The largest weights, in the file's own units and for one standard deviation."""
    shown, names = _largest(data, model, model.theta, 12)
    count = model.weights.size
    whose = quoted(data.classes[1] if data.family == "bernoulli" else data.target, 24)
    some = f" (the largest {len(shown)} of {count:,} weights)" if len(shown) < count else ""
    panels = {"For one unit": data.in_own_units(model), "For one standard deviation": model}

    def draw(figure: Figure) -> None:
        both = figure.subplots(1, 2, sharey=True)
        for axes, (title, each) in zip(both, panels.items()):
            values = each.theta.ravel()[shown]
            colours = np.where(values > 0, style.BLUE, style.RED)
            bars = axes.barh(range(len(shown)), values, 0.62, color=colours)
            words = [*map(number_text, values)]
            axes.bar_label(bars, words, padding=4, size=10.5, in_layout=False)
            axes.axvline(0, color=style.GREY, linewidth=1)
            low, high = padded(np.r_[values, 0], 0.08 * max(map(len, words)))  # room for the words
            bare_bars(axes, xlim=(low if values.min() < 0 else -high / 20, high), title=title)
        both[0].set_yticks(range(len(shown)), names, size=10.5)
        both[0].set(ylim=(len(shown) - 0.4, -0.6))
        figure.supxlabel(f"change in the score for {whose}{some}", size=11.5)

    return Still(
        draw,
        "A bar for each weight, twice: for one unit of its feature, and for one standard deviation.",
        (9, 1.1 + 0.3 * len(shown)),
    )
