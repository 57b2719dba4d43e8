"""Figures for lesson 12."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_bikes, load_penguins, standardise
from gdlib.fitting import fit
from gdlib.inputs import Array
from gdlib.labs.classifiers import Confidence, LossSoFar
from gdlib.live import Live, Still, Update, draggable, log_slider, moving, playable, slider, style
from gdlib.live.drawing import until
from gdlib.live.labels import note, tag
from gdlib.losses import Softmax, softmax
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

SPECIES = {"Adelie": style.LABEL_0, "Chinstrap": style.LABEL_1, "Gentoo": style.LABEL_2}


def _days_off() -> tuple[Array, Array, dict[str, Array]]:
    """The days off, with the predictions of the lesson's two models."""
    bikes = load_bikes()
    X, y = np.column_stack([bikes["temperature"], bikes["working_day"]]), bikes["riders"]
    off = bikes["working_day"] == 0
    families = {"line": "gaussian", "Poisson": "poisson"}
    return X[off, 0], y[off], {name: fit(X, y, f).predict(X[off]) for name, f in families.items()}


def riders(temperature: Array, counts: Array, fitted: dict[str, Array]) -> Still:
    """The working days' counts with a line's and a Poisson model's predictions, then the days off."""
    panels = {
        "Working days: the line is too steep": (temperature, counts, fitted),
        "Days off: the same slope is too gentle": _days_off(),
    }
    looks = [style.SQUARED_ERROR | {"linewidth": 2.4, "linestyle": "--"}, style.MODEL]

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharex=True, sharey=True)
        for axes, (title, (x, y, models)) in zip([left, right], panels.items()):
            order = np.argsort(x)
            axes.plot(x, y, **style.DATA | {"markersize": 4})
            axes.axhspan(-50, 0, color=style.PALE, alpha=0.4, linewidth=0)
            highest = max(models, key=lambda name: models[name].max())
            for (name, values), look in zip(models.items(), looks):
                (line,) = axes.plot(x[order], values[order], **look)
                tag(line, name, "above", along=float(name == highest), gap=9)
            axes.set(title=title, xlabel="temperature (°C)")
        note(left, temperature.mean(), -25, "a negative count is impossible", color=style.GREY)
        left.set(ylabel="riders in the hour", ylim=(-50, None))

    alt = (
        "Riders rise with temperature, slowly on working days and fast on days off. The line has "
        "one slope for both, and dips below zero on cold working days. The Poisson curves do not."
    )
    return Still(draw, alt, size=(9, 3.4))


def regions() -> Live:
    """Which species wins where as training goes on, and the softmax for a bird that can be moved."""
    penguins, steps = load_penguins(), 40
    X = standardise(np.c_[penguins["bill_length"], penguins["bill_depth"]])
    y = np.unique(penguins["species"], return_inverse=True)[1]
    loss, colours = Softmax(X, y), {name: look["color"] for name, look in SPECIES.items()}

    @lru_cache(maxsize=4)
    def run(rate: float) -> Trace:
        return gradient_descent(loss, rate, steps, start=[0, -1, 0, 0, 0, 1])

    def draw(figure: Figure) -> Update:
        plane, bird, losses = figure.subplots(1, 3, width_ratios=[1.75, 1, 0.85])
        plane.set(title="Highest score wins: drag your bird", xlim=(-3, 3), ylim=(-3, 3))
        plane.set(xlabel="bill length (standardised)", ylabel="bill depth (standardised)")
        bird.set(
            title="Your bird's softmax",
            ylabel="probability (rounded)",
            xlim=(-0.55, 2.55),
            ylim=(0, 1.1),
        )
        bird.set_xticks(range(3), SPECIES, size=10.5)
        bird.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        bars, shares = [], []
        for k, (name, place) in enumerate(zip(SPECIES, [(-1.8, 2.55), (1.6, 2.25), (0.5, -2.5)])):
            plane.plot(*X[y == k].T, **SPECIES[name], markeredgewidth=0)
            note(plane, *place, f"{name} birds", color=colours[name], weight="bold").set_animated(
                True
            )
            look: style.Style = {"color": colours[name], "linewidth": 36, "solid_capstyle": "butt"}
            bars.append(moving(bird, f"{name} bar", **look))
            shares.append(tag(bars[-1], "", "above", gap=1))
        shading = Confidence(plane, colours, edgecolor=style.INK, linewidth=1.4, zorder=1)
        draggable(plane, x="length", y="depth", says="your bird", side="below")
        curve = LossSoFar(losses, steps)
        losses.set(
            title="Does it settle?", ylabel="loss J (log scale)", yscale="log", ylim=(0.05, 10)
        )
        losses.set(yticks=[0.1, 0.3, 1, 3, 10], xticks=[0, 20, 40])

        def update(rate: float, length: float, depth: float, step: float) -> str:
            trace, now = run(rate), math.ceil(step)
            scores = np.vstack([np.zeros(3), until(trace.path, step)[-1].reshape(2, 3)])
            shading.show(scores)
            for k, p in enumerate(softmax(scores @ [1, length, depth])):
                bars[k].set_data([k, k], [0, p])
                shares[k].text = f"{p:.0%}"
            accuracy = (loss.predict(trace.path[now]).argmax(axis=1) == y).mean()
            return (
                f"{curve.show(trace, step)}, {accuracy:.0%} right. "
                f"A region has its winner's colour, deeper past 70%, 90% and 99%.\n{curve.warning(trace, now)}"
            )

        return update

    return Live(
        draw,
        "Left: early in training, three tinted regions roughly match the three species. Middle: a "
        "bar for each species shows the probabilities for one bird. Right: the loss begins to fall.",
        size=(10, 3.75),
        rate=log_slider("learning rate", 0.03, 300, 3),
        length=slider("your bird's bill length", -2.8, 2.8, -0.5, 0.05),
        depth=slider("your bird's bill depth", -2.8, 2.8, -0.6, 0.05),
        step=playable(slider("step", 0, steps, 5), seconds=16, glide=True),
    )
