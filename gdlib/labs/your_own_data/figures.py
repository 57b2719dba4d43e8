"""Figures for lesson 13."""

from __future__ import annotations

import math
from contextlib import suppress
from functools import lru_cache
from unicodedata import east_asian_width

import numpy as np
from matplotlib.figure import Figure

from gdlib.fitting import FitError, Model, fit
from gdlib.inputs import Array
from gdlib.live import Live, Update, log_slider, moving, notches, playable, slider, style
from gdlib.live.drawing import segments, trouble, until
from gdlib.live.labels import note, tag
from gdlib.losses import Loss
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace
from gdlib.tables.preparing import Prepared

SAMPLE, SHOWN, STEPS = 500, 7, 100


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


def _shortened(name: object, room: int) -> str:
    """A name on one line, without its middle if it is too long. A Chinese letter counts double."""
    text = " ".join(str(name).split())
    ends = np.cumsum([0, *(2 if east_asian_width(letter) in "WF" else 1 for letter in text)])
    if ends[-1] <= room:
        return text
    head, tail = np.searchsorted(ends, [room // 2 - 1, ends[-1] - room // 2 + 1])
    return f"{text[:head]}…{text[tail:]}"


def train(data: Prepared, model: Model) -> Live:
    """Descent on the learner's rows, from the best guess that uses no feature to the best fit."""
    whole = data.loss(model.l2)
    loss, best = _rows_and_their_fit(whole, model)
    rows = f", both on a sample of {loss.m:,} of the {whole.m:,} rows" if loss.m < whole.m else ""
    start = np.zeros_like(best)
    start[:, 0] = fit(np.empty((loss.m, 0)), loss.y, data.family).intercept
    classes = [""]
    if data.family == "softmax":
        classes = [f" ({_shortened(label, 14)})" for label in data.classes[1:]]
    names = [_shortened(name, 44 - len(c)) + c for c in classes for name in ["", *model.names]]
    weights = np.flatnonzero(np.arange(best.size) % best.shape[1])
    best, start = best.ravel(), start.ravel()
    shown = weights[np.argsort(-np.abs(best[weights]), kind="stable")[:SHOWN]]
    places, reach = -np.arange(len(shown)), 1.25 * np.abs(best[shown]).max() or 1
    first, last = loss(start), loss(best)
    gap = first - last or 1
    safe = 1 / np.linalg.eigvalsh(loss.hessian(start)).max()

    @lru_cache(maxsize=8)
    def run(rate: float, batch: int) -> Trace:
        return gradient_descent(loss, rate, STEPS, None if batch == loss.m else batch, start)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.25])
        left.set(xlim=(-3, STEPS + 4), ylim=(last - 0.16 * gap, first + 0.25 * gap))
        left.set(xlabel="step", ylabel="training loss J", title="How low does the loss get?")
        left.axhspan(last - gap, last, color=style.PALE, alpha=0.35, linewidth=0)
        left.axhline(last, gid="lowest", **style.GUIDE)
        note(left, STEPS / 2, last - 0.08 * gap, "the best fit: nothing goes lower")
        curve = moving(left, "curve", "the loss", **style.BATCH)
        now = moving(left, "now", "the loss", **style.NOW)
        method = tag(now, "", "above right", gap=9)

        right.set(xlim=(-reach, reach), ylim=(places[-1] - 0.4, 0.75), yticks=[])
        right.set(xlabel="the largest weights, on scaled features")
        right.set(title="Do the bars reach the best weights (★)?")
        right.spines["left"].set_visible(False)
        right.hlines(places, -reach, reach, color=style.PALE, linewidth=0.8)
        right.plot(*segments(0, places - 0.22, 0, places + 0.22), color=style.GREY, linewidth=1)
        for place, k in zip(places, shown):  # inside the axes, so that no font can push them off
            right.text(-reach, place + 0.28, names[k], size=11, clip_on=True, in_layout=False)
        bars = moving(right, "weights", "some of the bars", linewidth=9, solid_capstyle="butt")
        tips = moving(
            right, "tips", "some of the bars", color=style.INK, linestyle=""
        )  # a mark for each
        moving(right, "best", **style.BEST, zorder=5).set_data(best[shown], places)

        def update(rate: float, batch: int, step: float) -> str:
            trace = run(rate, batch)
            kinds = {1: ("SGD", style.SGD), loss.m: ("batch", style.BATCH)}
            method.text, look = kinds.get(batch, ("mini-batch", style.MINI_BATCH))
            points = until(np.column_stack([range(trace.steps + 1), trace.losses]), step)
            curve.set(data=points.T, **look)
            now.set(data=points[-1:].T, color=look["color"])
            theta = until(trace.path[:, shown], step)[-1]
            bars.set(data=segments(0, places, theta, places), color=look["color"])
            tips.set_data(theta, places)
            reached = min(math.ceil(step), trace.steps)
            return (
                f"Step {reached}. Loss {trace.losses[reached]:.5g}, "
                f"against the best fit's {last:.5g}{rows}.\n{trouble(trace, step=step)}"
            )

        return update

    return Live(
        draw,
        "Left: the loss falls towards that of the best fit. Right: a bar for each of the largest "
        "weights has grown from zero towards a star at its best value.",
        size=(9.4, 3.9),
        rate=log_slider("learning rate", safe / 300, safe * 100, float(f"{safe:.1g}")),
        batch=notches(
            "batch size", [size for size in (1, 4, 16, 64) if size < loss.m] + [loss.m], loss.m
        ),
        step=playable(slider("step", 0, STEPS, STEPS), seconds=8, glide=True),
    )
