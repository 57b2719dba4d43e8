"""Figures for lesson 13."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.fitting import Model, fit
from gdlib.live import Live, Update, log_slider, moving, notches, style
from gdlib.live.drawing import legend, segments, trouble
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.tables.preparing import Prepared

SAMPLE, SHOWN, STEPS = 500, 7, 100


def train(data: Prepared, model: Model) -> Live:
    """Descent on the learner's rows, from the best guess that uses no feature towards `model`."""
    whole = data.loss(model.l2)
    loss, sampled = whole, ""
    if whole.m > SAMPLE:
        loss = whole.sample(SAMPLE)
        sampled = f"Drawn from a sample of {SAMPLE} of the {whole.m:,} training rows. "

    best = model.theta
    start = np.zeros_like(best)
    start[:, 0] = fit(np.empty((whole.m, 0)), whole.y, data.family).intercept
    classes = [f" ({label})" for label in data.classes[1:]] if data.family == "softmax" else [""]
    names = [f"{name}{label}" for label in classes for name in ["", *model.names]]
    weights = np.flatnonzero(np.arange(best.size) % best.shape[1])
    best, start = best.ravel(), start.ravel()
    shown = weights[np.argsort(-np.abs(best[weights]), kind="stable")[:SHOWN]]
    places, reach = -np.arange(len(shown)), 1.25 * np.abs(best[shown]).max() or 1
    first, last = loss(start), loss(best)
    gap = abs(first - last) or 1
    safe = 1 / np.linalg.eigvalsh(loss.hessian(start)).max()

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.axhline(last, label="fit's loss", **style.GUIDE)
        curve = moving(left, "curve", label="descent", **style.BATCH)
        left.set(xlim=(0, STEPS), ylim=(min(first, last) - 0.2 * gap, max(first, last) + 0.3 * gap))
        left.set(xlabel="step", ylabel="training loss J")
        bars = moving(right, "weights", color=style.BLUE, lw=6, alpha=0.6, solid_capstyle="butt")
        right.plot(best[shown], places, label="fit's weight", **style.BEST)
        for place, k in zip(places, shown):  # inside the axes, so that no font can push them off
            right.text(-0.97 * reach, place + 0.25, names[k], size=10.5, clip_on=True)
        right.set(xlim=(-reach, reach), ylim=(places[-1] - 0.4, 0.8), yticks=[])
        right.set_xlabel("the largest scaled weights")
        legend(figure)

        def update(rate: float, batch: int) -> str:
            trace = gradient_descent(loss, rate, STEPS, None if batch == loss.m else batch, start)
            curve.set_data(range(len(trace.path)), losses_along(loss, trace.path))
            bars.set_data(*segments(0, places, trace.theta[shown], places))
            return f"{sampled}Loss {trace.ends[1]:.5g}, against fit's {last:.5g}.\n{trouble(trace)}"

        return update

    return Live(
        draw,
        "Left: the loss falls towards that of the best fit. Right: each weight grows towards its best value.",
        rate=log_slider("learning rate", safe / 300, safe * 100, float(f"{safe:.1g}")),
        batch=notches(
            "batch size", [size for size in (1, 4, 16, 64) if size < loss.m] + [loss.m], loss.m
        ),
    )
