"""Lesson 14: overfitting, the penalty, and the luck in choosing between models."""

from __future__ import annotations

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.polynomial.legendre import legvander

from gdlib.inputs import Array
from gdlib.labs.judging_a_model.figures.pieces import (
    STRENGTH,
    TRAINING,
    VALIDATION,
    DaysAndCurve,
    Polynomial,
    riders_panel,
)
from gdlib.live import Live, Update, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import box, segments, with_gaps
from gdlib.live.labels import blank, tag
from gdlib.live.marks import arrowheads, moving_area, moving_dots
from gdlib.live.numbers import decimal_text

DAYS = np.arange(60)
SPLIT = DAYS[:20], DAYS[20:]
ROWS = dict(zip(["training", "validation"], SPLIT))
LOOKS = {"training": TRAINING, "validation": VALIDATION}
HIGHEST_DEGREE = 12
CANDIDATES = np.array([0.001, 0.01, 0.1, 1, 10])  # the strengths that the folds choose between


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
        right.set(xlim=(0.5, HIGHEST_DEGREE + 0.5), ylim=(0, 1700), xticks=degrees)
        right.set(xlabel="degree", ylabel="loss", title="Is a higher degree better?")
        lines = {name: moving(right, name, f"the {name} loss", **LOOKS[name]) for name in ROWS}
        tag(lines["training"], "training", "below", 0, gap=22)
        tag(lines["validation"], "validation", "above", 0, gap=12)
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
        "Riders against temperature, with a straight line fitted to the training days. A second "
        "panel has the line's training loss and validation loss.",
        degree=playable(slider("degree", 1, HIGHEST_DEGREE, 1), seconds=12),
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
            look, called = {"color": LOOKS[name]["color"]}, f"the {name} loss"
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
                f"The largest weight has size {largest:,.{0 if largest >= 10 else 1}f}."
            )

        return update

    return Live(
        draw,
        "A polynomial swings wildly between the training days. Beside it are the training and "
        "validation losses at each strength of the penalty.",
        degree=slider("degree", 1, HIGHEST_DEGREE, HIGHEST_DEGREE),
        s=notches("strength s", [(decimal_text(s), s) for s in strengths], 0),
    )


def _strengths_panel(axes: Axes, title: str) -> None:
    axes.set(xscale="log", yscale="log", xlim=(0.0006, 17), ylim=(200, 12_000), title=title)
    axes.set(xlabel=STRENGTH, ylabel="validation loss (log scale)")
    axes.set(xticks=CANDIDATES, yticks=[300, 1000, 3000])
    axes.minorticks_off()


def one_split() -> Live:
    """The strength that wins depends on which days happen to validate."""
    orders = [np.random.default_rng(seed).permutation(DAYS) for seed in range(1, 21)]
    losses = np.array(
        [Polynomial(rows[:48], HIGHEST_DEGREE, CANDIDATES).losses(rows[48:]) for rows in orders]
    )
    winners = losses.argmin(axis=1)
    heights = np.array([(winners[: k + 1] == winner).sum() for k, winner in enumerate(winners)])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.25, 1])
        _strengths_panel(left, "Which strength wins on this split?")
        earlier = moving(left, "earlier", "earlier splits", True, color=style.PALE, linewidth=1)
        line = moving(left, "losses", "this split's loss", **VALIDATION, linewidth=2.6)
        star = moving(left, "winner", **style.BEST | {"markersize": 18}, zorder=6)
        right.set(xlim=(-0.5, 4.5), ylim=(0.3, 10.7), yticks=range(2, 11, 2))
        right.set(xlabel="strength s", ylabel="wins", title="A star for each split's winner")
        right.set_xticks(range(5), [f"{s:g}" for s in CANDIDATES])
        tally = moving(right, "tally", **style.BEST | {"markersize": 18})

        def update(split: int) -> str:
            k = split - 1
            earlier.set_data(with_gaps(np.tile(CANDIDATES, (k, 1))), with_gaps(losses[:k]))
            line.set_data(CANDIDATES, losses[k])
            star.set_data([CANDIDATES[winners[k]]], [losses[k].min()])
            tally.set_data(winners[:split], heights[:split])
            return (
                f"Split {split}: the winner is s = {CANDIDATES[winners[k]]:g}, "
                f"with a validation loss of {losses[k].min():,.0f}."
            )

        return update

    return Live(
        draw,
        "The validation loss at five strengths, for one split of the days. A star marks the lowest, "
        "and a second panel keeps count of the winners.",
        size=(9, 3.6),
        split=playable(slider("split", 1, len(orders), 1), seconds=14),
    )


def folds() -> Live:
    """Each fold validates in its turn, and then the five losses are averaged."""
    splits = [(DAYS[k != DAYS // 12], DAYS[k == DAYS // 12]) for k in range(5)]
    models = [Polynomial(training, HIGHEST_DEGREE, CANDIDATES) for training, _ in splits]
    losses = np.array([model.losses(rows) for model, (_, rows) in zip(models, splits)])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 1, height_ratios=[1, 6])
        strip = figure.add_subplot(grid[0])
        strip.set(xlim=(-1, 60), ylim=(-1, 1.8), title="The 60 days, cut into five folds")
        strip.set_axis_off()
        strip.vlines(np.arange(11.5, 59, 12), -1, 1.8, color=style.GREY, linewidth=1)
        turn = moving_area(strip, "turn", VALIDATION["color"], 0.15)
        marks = [moving(strip, f"{name} rows", **LOOKS[name], linestyle="") for name in LOOKS]
        roles = [blank(strip, f"fold {k + 1}", 12 * k + 5.5, 0.95) for k in range(5)]
        below = grid[1].subgridspec(1, 2)
        left, right = (figure.add_subplot(below[k]) for k in range(2))
        days = DaysAndCurve(left, "This round's curve, at s = 0.01")
        _strengths_panel(right, "Five rounds, then their mean")
        called = "a round's loss"
        earlier = moving(right, "earlier", called, color=VALIDATION["color"], lw=1, alpha=0.45)
        line = moving(right, "losses", called, **VALIDATION)
        mean = moving(right, "mean", color=style.INDIGO, linewidth=3.4, zorder=5)
        mean.set_data(CANDIDATES, losses.mean(axis=0))
        tag(mean, "mean", "above right", 0.05)

        def update(fold: int) -> str:
            k, is_last = fold - 1, fold == len(splits)
            turn.set_xy(box(12 * k - 0.5, 12 * k + 11.5, -1, 1.8))
            for dots, rows in zip(marks, splits[k]):
                dots.set_data(rows, np.full(len(rows), -0.35))
            for j, words in enumerate(roles):
                words.text = f"fold {j + 1} {'validates' if j == k else 'trains'}"
                words.weight = "bold" if j == k else "normal"
            days.show(*splits[k], models[k].predict(days.TEMPERATURES)[1])
            earlier.set_data(with_gaps(np.tile(CANDIDATES, (k, 1))), with_gaps(losses[:k]))
            line.set_data(CANDIDATES, losses[k])
            mean.set_visible(is_last)
            so_far = [f"{loss:.0f}" for loss in losses[:fold, 1]]
            ending = f" Their mean is {losses[:, 1].mean():.0f}." if is_last else ""
            return (
                f"Round {fold}. Validation losses so far, at s = 0.01: {', '.join(so_far)}.{ending}"
            )

        return update

    return Live(
        draw,
        "Sixty days in five folds, of which the first validates. Below are the curve that the other "
        "four train, and the validation loss at each strength.",
        size=(9, 4.7),
        fold=playable(slider("round", 1, len(splits), 1), seconds=9),
    )


def winners_luck() -> Live:
    """The best of many coin tossers looks skilful on the validation rows, and is not."""
    most, samples, contests = 100, 40, 1000
    rng = np.random.default_rng(26)  # its first contest, which is drawn, is a typical one
    tosses = rng.binomial(samples, 0.5, (2, contests, most))
    validation, test = 100 * tosses / samples
    numbers = np.arange(1, most + 1)
    winners = np.transpose([validation[:, :count].argmax(axis=1) for count in numbers])
    means = {
        name: np.take_along_axis(scores, winners, axis=1).mean(axis=0)
        for name, scores in [("validation", validation), ("test", test)]
    }
    colours = {"validation": VALIDATION["color"], "test": style.RED}

    def draw(figure: Figure) -> Update:
        one, many = figure.subplots(1, 2, sharey=True)
        for axes in (one, many):
            axes.set(xlim=(-3, most + 4), ylim=(22, 82))
            axes.axhline(50, **style.GUIDE)
        one.set(xlabel="model number", ylabel="accuracy (%)", title="One contest")
        many.set(xlabel="number of models tried", title="The winner, averaged over 1,000 contests")
        field = moving_dots(one, "models", color=colours["validation"], markersize=5, alpha=0.6)
        fall = arrowheads(moving(one, "fall", color=style.INK, linewidth=1.3))
        star = moving(one, "winner", **style.BEST | {"markersize": 17}, zorder=6)
        retried = moving(one, "winner's test", **style.NOW | {"color": style.RED}, zorder=1.9)
        tag(star, "winner", "above right", gap=3)
        tag(retried, "its test", "below right", gap=3)
        lines = {}
        for (name, colour), side in zip(colours.items(), ["above right", "below right"]):
            lines[name] = moving(
                many, name, color=colour, linewidth=2.6, marker="o", markevery=[-1]
            )
            tag(lines[name], name, side)

        def update(models: int) -> str:
            k = winners[0, models - 1]
            field.set_data(numbers[:models], validation[0, :models])
            star.set_data([k + 1], [validation[0, k]])
            retried.set_data([k + 1], [test[0, k]])
            fall.set_data(*segments(k + 1, validation[0, k], k + 1, test[0, k]))
            for name, line in lines.items():
                line.set_data(numbers[:models], means[name][:models])
            return (
                f"In this contest, the best of {models} gets {validation[0, k]:g}% in validation, "
                f"and {test[0, k]:g}% in the test.\nOn average, the winner gets "
                f"{means['validation'][models - 1]:.0f}% and {means['test'][models - 1]:.0f}%."
            )

        return update

    return Live(
        draw,
        "The validation accuracy of five models that toss coins, and the winner's in the test. A "
        "second panel has the averages over many such contests.",
        size=(9, 3.6),
        models=playable(slider("models tried", 1, most, 5), seconds=8),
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
        left, right = figure.subplots(1, 2, width_ratios=[1.1, 1])
        riders_panel(left, "Twenty training sets, twenty curves")
        fits = moving(left, "curves", "the curves", True, color=style.BLUE, lw=1, alpha=0.5)
        true = moving(left, "truth", color=style.INK, linestyle="--", linewidth=2.4)
        true.set_data(15 + 20 * grid, truth(grid))
        tag(true, "the truth", "above", 0.8, gap=12)
        right.set(xscale="log", xlim=(13, 460), ylim=(0, 1700), title="Would more days help?")
        right.set(xticks=[15, 30, 100, 400], xlabel="training days (log scale)", ylabel="loss")
        right.minorticks_off()
        (floor,) = right.plot([13, 460], [spread**2 / 2] * 2, **style.GUIDE)
        tag(floor, "the truth's loss", "below left", weight="normal", gap=12)
        lines = {}
        for name, look, side, along in [
            ("training", TRAINING, "below right", 0),
            ("new days", VALIDATION, "above left", 1),
        ]:
            lines[name] = moving(right, name, f"the loss on {name}", **look)
            tag(lines[name], name, side, along, gap=10)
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
