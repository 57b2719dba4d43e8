"""Lesson 13: cases 4 to 6 of the clinic, which look better than they are."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses, load_penguins
from gdlib.fitting import fit
from gdlib.inputs import Array
from gdlib.labs.classifiers import Confidence
from gdlib.labs.examples import PRICE, all_penguins
from gdlib.labs.your_own_data.figures.pieces import (
    CLINIC_SIZE,
    CURE,
    DOT,
    HELD_OUT,
    SYMPTOM,
    TRAINING,
    shaken,
)
from gdlib.labs.your_own_data.judgement import typical_miss
from gdlib.live import Live, Update, choice, moving, notches, playable, style
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import moving_dots
from gdlib.live.numbers import short_text
from gdlib.losses import CrossEntropy
from gdlib.solvers.descent import gradient_descent

TRIAL, STRENGTH = "a trial", "the cure: a penalty of strength"
FAIR_SEED = 27  # its first 30 houses have about the same mean and spread of price as the rest


def case_4() -> Live:
    """Gentoos against the rest, which a line separates, so the weights never stop growing."""
    X, gentoo = all_penguins()[0], load_penguins()["species"] == "Gentoo"
    strengths, steps = [0, 0.001, 0.01], 1000
    runs = {s: gradient_descent(CrossEntropy(X, gentoo, l2=s), 5, steps) for s in strengths}
    stops = [1, 2, 3, 5, 7, *(n * 10**k for k in (0, 1) for n in (10, 15, 20, 30, 50, 70)), steps]

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(-2.6, 2.6), ylim=(-2.5, 3), title="The birds, and how sure the model is")
        left.set(xlabel="bill depth (standardised)", ylabel="body mass (standardised)")
        colours = {"others": style.GOLD, "Gentoos": style.BLUE}
        shading = Confidence(left, colours)
        shading.INSET = 0.07
        boundary = moving(left, "boundary", "the boundary", endless=True, **style.BOUNDARY)
        ends = np.array(left.get_xlim())
        for (name, colour), rows, at in zip(
            colours.items(), [~gentoo, gentoo], [(1.9, -2.1), (-1.8, 2.6)]
        ):
            moving_dots(left, name, color=colour, markersize=4).set_data(*X[rows].T)
            blank(left, f"{name} name", *at, color=colour).text = name
        right.set(xscale="log", xlim=(0.8, 1.25 * steps), ylim=(0, 10), xlabel="step")
        right.set(ylabel="length of w", title="The size of the weights")
        curve = moving(right, "length", **style.BATCH, marker="o", markevery=[-1])

        def update(strength: float, step: int) -> str:
            path = runs[strength].path[1 : step + 1]
            lengths = np.hypot(*path[:, 1:].T)
            curve.set_data(range(1, step + 1), lengths)
            shading.show(np.array([np.zeros(3), path[-1]]))
            for labels in shading.labels:  # longer weights leave no room beside the boundary
                labels[0.9].text = "90%" if lengths[-1] < 4.5 else ""
            b, across, up = path[-1]
            boundary.set_data(ends, -(b + across * ends) / up)
            right_verdicts = ((path[-1, 0] + X @ path[-1, 1:] >= 0) == gentoo).sum()
            loss = "loss with its penalty" if strength else "loss"
            return (
                f"At step {step:,}, the {loss} is {runs[strength].losses[step]:.4f}, and w has "
                f"length {lengths[-1]:.1f}.\n{right_verdicts} of the {len(X)} verdicts are right."
            )

        return update

    return Live(
        draw,
        "Left: two groups of birds, with the model's boundary between them. Right: the length of "
        "the weights is still rising after a thousand steps.",
        CLINIC_SIZE,
        strength=notches(STRENGTH, strengths, 0),
        step=playable(notches("step", stops, steps)),
    )


def case_5() -> Live:
    """A row number that predicts the species, because the file is sorted."""
    birds = load_penguins()
    adelie, m = birds["species"] == "Adelie", len(birds["species"])
    train, test = np.split(np.random.default_rng(0).permutation(m), [250])

    def draw(figure: Figure, show: str) -> Update:
        x = birds["bill_length"] if show == CURE else np.arange(float(m))
        model = fit(x[train], adelie[train], "bernoulli", l2=0 if show == CURE else 1)
        held = m + np.arange(len(test)) if show == TRIAL else x[test]
        grid = np.linspace(*((30, 61) if show == CURE else (-10, 430)), 300)
        axes = figure.subplots()
        axes.set(xlim=grid[[0, -1]], ylim=(-0.2, 1.2), title="Is this bird an Adelie?")
        axes.set_xlabel("bill length (mm)" if show == CURE else "bird number")
        axes.set_yticks([0, 0.5, 1], ["no: 0", "0.5", "yes: 1"])
        (seen,) = axes.plot(
            x[train], shaken(adelie[train], 0, 0.1), **DOT, color=TRAINING, alpha=0.5
        )
        note(axes, grid[5], 0.78, "● training birds", "right", color=seen.get_color())
        note(axes, grid[5], 0.66, "● held-out birds", "right", color=HELD_OUT)
        moving(axes, "held out", **DOT, color=HELD_OUT).set_data(held, shaken(adelie[test], 1, 0.1))
        curve = moving(axes, "curve", **style.MODEL)
        curve.set_data(grid, model.predict(grid))
        middle = -model.intercept / model.weights[0]
        note(axes, middle, 0.5, "the model's probability", "right", color=style.BLUE, gap=14)
        right = (model.classify(held) == adelie[test]).sum()
        how = {SYMPTOM: "", TRIAL: "Numbered as newcomers, ", CURE: "From bill length, "}[show]
        said = f"{how}{right} of the {len(test)} held-out birds get the right verdict"
        return lambda: f"{said}: {right / len(test):.0%}."

    return Live(
        draw,
        "Birds laid out by their numbers. The model's curve passes through nearly all of them, "
        "training and held-out alike.",
        (9, 3.2),
        show=choice("show", [SYMPTOM, TRIAL, CURE]),
    )


def _noisy_houses(seed: int) -> tuple[Array, Array]:
    """The houses shuffled: their area and 27 random columns, scaled by the first 30; and prices."""
    houses, rng = load_houses(), np.random.default_rng(seed)
    order = rng.permutation(len(houses["area"]))
    X = np.column_stack([houses["area"][order], rng.normal(size=(len(order), 27))])
    return (X - X[:30].mean(axis=0)) / X[:30].std(axis=0), houses["price"][order]


def case_6() -> Live:
    """Nearly as many weights as training houses."""
    X, price = _noisy_houses(FAIR_SEED)
    strengths = [0, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
    parts = {"training": slice(30), "held out": slice(30, None)}
    baseline = typical_miss(price[:30].mean(), price[30:])
    predictions = [fit(X[:30], price[:30], l2=s).predict(X) for s in strengths]
    misses = {
        name: [typical_miss(each[rows], price[rows]) for each in predictions]
        for name, rows in parts.items()
    }

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(0, 3500), ylim=(-3500, 3600), xlabel=f"true {PRICE}", ylabel="predicted")
        left.set(xticks=range(0, 3500, 1000), title="Predicted against true")
        (diagonal,) = left.plot([0, 3500], [0, 3500], color=style.INK, linewidth=1.1)
        tag(diagonal, "perfect", "below right", 0.74, weight="normal", gap=2)
        # Each notch is about three times the last, so the strengths are evenly spaced.
        right.set_xticks(range(0, len(strengths), 2), [short_text(s) for s in strengths[::2]])
        right.set(xlim=(-0.5, len(strengths) - 0.5), ylim=(-130, 1100), xlabel="strength s")
        right.set(ylabel="thousand $", title="The typical miss")
        right.plot(right.get_xlim(), [baseline] * 2, **style.GUIDE, gid="baseline")
        level = blank(
            right, "baseline name", side="below", color=style.GREY, weight="normal", gap=4
        )
        level.text = f"baseline: {baseline:.0f}"
        gap = moving(right, "gap", color=style.PALE, linewidth=5)
        clouds, trails, dots, labels = {}, {}, {}, {}
        for name, colour, size, alpha in [
            ("held out", HELD_OUT, 3.5, 0.4),
            ("training", style.INK, 6, 1),
        ]:
            clouds[name] = moving_dots(
                left, name, "some houses", color=colour, markersize=size, alpha=alpha
            )
            trails[name] = moving(right, f"{name} trail", color=colour, alpha=0.4, linewidth=2)
            dots[name] = moving(right, f"{name} miss", **style.NOW | {"color": colour})
            labels[name] = tag(dots[name], name, gap=9)

        def update(strength: float) -> str:
            k = strengths.index(strength)
            higher = max(parts, key=lambda name: misses[name][k])
            for name, rows in parts.items():
                clouds[name].set_data(price[rows], predictions[k][rows])
                trails[name].set_data(range(k + 1), misses[name][: k + 1])
                dots[name].set_data([k], [misses[name][k]])
                labels[name].direction = np.array([1, 1 if name == higher else -1])
            gap.set_data([k, k], [misses[name][k] for name in parts])
            level.move_to(8 if k < 5 else 1.6, baseline)  # at the far end from the gap's bar
            return (
                f"The typical miss is {misses['training'][k]:.0f} on the 30 training houses, and "
                f"{misses['held out'][k]:.0f} on the rest."
            )

        return update

    return Live(
        draw,
        "Left: the 30 training houses lie close to the line of perfect predictions, and the held-out "
        "houses are scattered far from it. Right: the held-out miss is far above the training miss.",
        (9, 3.9),
        strength=notches(STRENGTH, strengths, 0),
    )
