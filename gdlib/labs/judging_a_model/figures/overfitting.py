"""Lesson 14: overfitting, and two cures: a penalty, and more data."""

from __future__ import annotations

from functools import cache

import numpy as np
from matplotlib.figure import Figure
from numpy.polynomial.legendre import legvander

from gdlib.inputs import Array
from gdlib.labs.judging_a_model.polynomials import (
    DAYS,
    HIGHEST_DEGREE,
    LOOKS,
    STRENGTH,
    TRAINING,
    VALIDATION,
    DaysAndCurve,
    Polynomial,
    riders_panel,
)
from gdlib.live import Live, Update, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import with_gaps
from gdlib.live.labels import blank, note, tag
from gdlib.live.numbers import decimal_text, fixed_text

SPLIT = DAYS[:20], DAYS[20:]
ROWS = dict(zip(["training", "validation"], SPLIT))


def _both_losses(training: float, validation: float) -> str:
    return f"The training loss is {training:,.0f}, and the validation loss is {validation:,.0f}."


def rising_degree() -> Live:
    """A polynomial of rising degree, beside its training and validation losses."""
    degrees = range(1, HIGHEST_DEGREE + 1)
    models = [Polynomial(ROWS["training"], degree, 0) for degree in degrees]
    losses = {name: [model.losses(rows)[0] for model in models] for name, rows in ROWS.items()}

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.25, 1])
        days = DaysAndCurve(left, "The curve sees only the training days")
        right.set(xlim=(0.3, HIGHEST_DEGREE + 0.5), ylim=(0, 1700), xticks=degrees)
        right.set(xlabel="degree", ylabel="loss", title="Is a higher degree better?")
        lines = {
            name: moving(right, name, f"part of the {name} line", **LOOKS[name]) for name in ROWS
        }
        for name, height in [("training", 450), ("validation", 920)]:
            note(
                right, 0.7, height, name, "right", color=LOOKS[name]["color"], weight="bold", gap=0
            )
        draggable(right, x="degree", at=lambda degree: (degree, 70), side="right")

        def update(degree: int) -> str:
            days.show(*SPLIT, models[degree - 1].predict(days.TEMPERATURES)[0])
            for name, line in lines.items():
                line.set_data(degrees[:degree], losses[name][:degree])
            return (
                f"Degree {degree}. {_both_losses(*(each[degree - 1] for each in losses.values()))}"
            )

        return update

    return Live(
        draw,
        "Riders against temperature, with a curve of degree 3 fitted to the training days. In a "
        "second panel, the training and validation losses both fall from degree 1 to degree 3.",
        degree=playable(slider("degree", 1, HIGHEST_DEGREE, 3), seconds=12),
    )


def penalty() -> Live:
    """The degree and the penalty's strength, with the curve and both losses."""
    strengths = [0, *(k / 10**power for power in range(8, -2, -1) for k in (1, 2, 5)), 100]
    places = np.log10(np.maximum(strengths, 1e-9))  # a log scale has no zero, so it gets a place

    @cache
    def fitted(degree: int) -> tuple[Polynomial, dict[str, Array]]:
        model = Polynomial(ROWS["training"], degree, strengths)
        return model, {name: model.losses(rows) for name, rows in ROWS.items()}

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.1, 1])
        days = DaysAndCurve(left, "The penalty calms the curve")
        right.set(xlim=(-9.4, 2.4), ylim=(0, 2000), title="Too little, or too much")
        right.set(xlabel=STRENGTH, ylabel="loss, without the penalty")
        right.set_xticks([-9, -6, -3, 0, 2], ["0", "0.000001", "0.001", "1", "100"])
        lines, dots = {}, {}
        for name, side, along in [("training", "below", 0.45), ("validation", "above right", 0.06)]:
            look, called = {"color": LOOKS[name]["color"]}, f"part of the {name} line"
            lines[name] = moving(right, name, called, **look)
            dots[name] = moving(right, f"{name} now", called, **style.NOW | look)
            tag(lines[name], name, side, along, gap=10)
        now = moving(right, "strength", **style.GUIDE)
        draggable(right, x="s", at=lambda s: (places[strengths.index(s)], 90), side="right")

        def update(degree: int, s: float) -> str:
            (model, losses), k = fitted(degree), strengths.index(s)
            days.show(*SPLIT, model.predict(days.TEMPERATURES)[k])
            for name in ROWS:
                lines[name].set_data(places, losses[name])
                dots[name].set_data([places[k]], [losses[name][k]])
            now.set_data([places[k]] * 2, [0, 2000])
            largest = np.abs(model.weights[k]).max()
            return (
                f"{_both_losses(*(each[k] for each in losses.values()))}\n"
                f"The largest weight has size {fixed_text(largest, 0 if largest >= 10 else 1)}."
            )

        return update

    return Live(
        draw,
        "A polynomial swings wildly between the training days. Beside it are the training and "
        "validation losses at each strength of the penalty.",
        degree=slider("degree", 1, HIGHEST_DEGREE, HIGHEST_DEGREE),
        s=notches("strength s", [(decimal_text(s), s) for s in strengths], 0),
    )


def many_fits() -> Live:
    """Twenty training sets from one made-up truth: how far their curves miss, and how they differ."""
    sizes, sets, spread = [15, 20, 30, 50, 100, 200, 400], 20, 35
    rng, grid = np.random.default_rng(0), np.linspace(-0.99, 0.99, 100)  # the middles of 100 strips

    def truth(x: Array) -> Array:
        return 100 + 75 * np.sin(2.6 * x)

    x = rng.uniform(-1, 1, (sets, sizes[-1]))
    y = truth(x) + rng.normal(0, spread, x.shape)

    @cache
    def fitted(degree: int) -> tuple[Array, dict[str, Array]]:
        """The curves at each size, and the middle one of each size's losses."""
        # Legendre's polynomials give the same curves as plain powers, with less rounding.
        X, along = legvander(x, degree), legvander(grid, degree)
        curves, training = [], []
        for m in sizes:
            transposed = X[:, :m].mT
            theta = np.linalg.solve(transposed @ X[:, :m], transposed @ y[:, :m, None])
            curves.append((along @ theta)[..., 0])
            training.append((((X[:, :m] @ theta)[..., 0] - y[:, :m]) ** 2).mean(axis=1) / 2)
        new = (((np.array(curves) - truth(grid)) ** 2).mean(axis=2) + spread**2) / 2
        middles = np.median([training, new], axis=2)
        return np.array(curves), dict(zip(["training", "new days"], middles))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.1])
        riders_panel(left, "Twenty training sets, twenty curves")
        fits = moving(left, "curves", "some curves", color=style.BLUE, lw=1, alpha=0.5)
        true = moving(left, "truth", color=style.INK, linestyle="--", linewidth=2.4)
        true.set_data(15 + 20 * grid, truth(grid))
        blank(left, "key", 0, 290, "right").text = "dashed: the truth"
        right.set(xscale="log", xlim=(13, 1200), ylim=(0, 1700), title="Would more days help?")
        right.set(xticks=[15, 30, 100, 400], xlabel="training days (log scale)", ylabel="loss")
        right.minorticks_off()
        floor = moving(right, "floor", color=style.GREY, linestyle="--", linewidth=1.5)
        floor.set_data(sizes, np.full(len(sizes), spread**2 / 2))
        tag(floor, "the truth", weight="normal")
        lines = {}
        for name, look, side in [
            ("training", TRAINING, "below"),
            ("new days", VALIDATION, "above"),
        ]:
            lines[name] = moving(right, name, f"part of the line for {name}", **look)
            tag(lines[name], name, f"{side} left", gap=5)
        now = moving(right, "size", **style.GUIDE)

        def update(degree: int, days: int) -> str:
            (curves, losses), k = fitted(degree), sizes.index(days)
            fits.set_data(with_gaps(np.tile(15 + 20 * grid, (sets, 1))), with_gaps(curves[k]))
            for name, line in lines.items():
                line.set_data(sizes, losses[name])
            now.set_data([days, days], [0, 1700])
            return (
                f"With {days} training days, a typical loss is {losses['training'][k]:,.0f} in "
                f"training, and {losses['new days'][k]:,.0f} on new days."
            )

        return update

    return Live(
        draw,
        "Twenty straight lines, each fitted to its own training set, all miss the bends of the true "
        "curve. Beside them are the losses against the number of training days.",
        degree=slider("degree", 1, 9, 1),
        days=notches("training days", sizes, 30),
    )
