"""Lesson 14: the luck in choosing between models."""

from __future__ import annotations

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdlib.inputs import Array
from gdlib.labs.judging_a_model.polynomials import (
    DAYS,
    HIGHEST_DEGREE,
    LOOKS,
    STRENGTH,
    TEST_DAYS,
    VALIDATION,
    DaysAndCurve,
    Polynomial,
    days_off,
    riders_panel,
)
from gdlib.live import Live, Still, Update, moving, playable, slider, style
from gdlib.live.drawing import box, segments, with_gaps
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads, moving_area, moving_dots
from gdlib.live.numbers import fixed_text

CANDIDATES = np.array([0.001, 0.01, 0.1, 1, 10])  # the strengths to choose between
FOLDS = [(DAYS[k != DAYS // 12], DAYS[k == DAYS // 12]) for k in range(5)]
STAR: style.Style = style.BEST | {"markersize": 18, "zorder": 6}


def _fold_losses(days: Array) -> Array:
    """The validation losses of the days in this order: a row for each fold, a column a strength."""
    return np.array(
        [
            Polynomial(days[training], HIGHEST_DEGREE, CANDIDATES).losses(days[validation])
            for training, validation in FOLDS
        ]
    )


@cache
def _shuffled_losses() -> Array:
    """`_fold_losses` for each of twenty shuffles. A single split is a shuffle's last fold."""
    return np.array(
        [_fold_losses(np.random.default_rng(k).permutation(DAYS)) for k in range(1, 21)]
    )


def _show_losses(earlier: Line2D, latest: Line2D, losses: Array) -> None:
    earlier.set_data(with_gaps(np.tile(CANDIDATES, (len(losses) - 1, 1))), with_gaps(losses[:-1]))
    latest.set_data(CANDIDATES, losses[-1])


class _Tally:
    """A column of stars for each strength, with a star for each time that it wins."""

    def __init__(self, axes: Axes, title: str, name: str, most: int) -> None:
        places = range(len(CANDIDATES))
        axes.set(xlim=(-0.5, 4.5), ylim=(0, 1.18 * most), yticks=[])
        axes.set(xlabel="strength s", ylabel="wins", title=title)
        axes.set_xticks(places, [f"{s:g}" for s in CANDIDATES])
        axes.bar(places, 1.18 * most, 0.6, color=style.PALE, alpha=0.25)
        self.stars = moving(axes, name, **STAR | {"markersize": min(18, 220 / most)})
        self.totals = [blank(axes, f"{name} {k}", side="above", gap=9) for k in places]

    def show(self, winners: Array) -> None:
        wins = (winners[:, None] == range(len(CANDIDATES))).cumsum(axis=0)
        self.stars.set_data(winners, wins[range(len(winners)), winners])
        for k, (words, total) in enumerate(zip(self.totals, wins[-1])):
            words.move_to(k, total)
            words.text = str(total)


def _strengths_panel(axes: Axes, title: str) -> None:
    axes.set(xscale="log", yscale="log", xlim=(0.0006, 17), ylim=(200, 16_000), title=title)
    axes.set(xlabel=STRENGTH, ylabel="validation loss (log scale)")
    axes.set(xticks=CANDIDATES, yticks=[300, 1000, 3000, 10_000])
    axes.minorticks_off()


def one_split() -> Live:
    """The strength that wins depends on which days happen to validate."""
    losses = _shuffled_losses()[:, -1]
    winners = losses.argmin(axis=1)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.25, 1])
        _strengths_panel(left, "Which strength wins on this split?")
        earlier = moving(left, "earlier", "earlier splits", True, color=style.PALE, linewidth=1)
        line = moving(left, "losses", "this split's loss", **VALIDATION, linewidth=2.6)
        star = moving(left, "winner", **STAR)
        tally = _Tally(right, "A star for each split's winner", "tally", most=10)

        def update(split: int) -> str:
            k = split - 1
            _show_losses(earlier, line, losses[:split])
            star.set_data([CANDIDATES[winners[k]]], [losses[k].min()])
            tally.show(winners[:split])
            return (
                f"Split {split}: the winner is s = {CANDIDATES[winners[k]]:g}, "
                f"with a validation loss of {losses[k].min():,.0f}."
            )

        return update

    return Live(
        draw,
        "The validation loss at five strengths, for four splits of the days. A star marks the latest "
        "winner, and a second panel keeps count of the winners.",
        size=(9, 3.6),
        split=playable(slider("split", 1, len(losses), 4), seconds=14),
    )


def folds() -> Live:
    """Each fold validates in its turn, and then the five losses are averaged."""
    models = [Polynomial(training, HIGHEST_DEGREE, 0.01) for training, _ in FOLDS]
    losses = _fold_losses(DAYS)
    means = losses.mean(axis=0)
    best = means.argmin()

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 1, height_ratios=[1, 6])
        strip = figure.add_subplot(grid[0])
        strip.set(xlim=(-1, 60), ylim=(-1, 1.8), title="The 60 days, cut into five folds")
        strip.set_axis_off()
        strip.vlines(np.arange(11.5, 59, 12), -1, 1.8, color=style.GREY, linewidth=1)
        turn = moving_area(strip, "turn", VALIDATION["color"], 0.15)
        marks = [moving(strip, f"{name} rows", **LOOKS[name], linestyle="") for name in LOOKS]
        roles = [blank(strip, f"fold {k}", 12 * k + 5.5, 0.95) for k in range(5)]
        below = grid[1].subgridspec(1, 2)
        left, right = (figure.add_subplot(below[k]) for k in range(2))
        days = DaysAndCurve(left, "This round's curve: degree 12, s = 0.01")
        _strengths_panel(right, "Each round draws one line")
        called = "a round's loss"
        earlier = moving(right, "earlier", called, color=VALIDATION["color"], lw=1, alpha=0.45)
        line = moving(right, "losses", called, **VALIDATION)
        right.set(xlim=(0.0004, 90))  # room for the mean's name
        mean = moving(right, "mean", color=style.INDIGO, linewidth=3.4, marker="o", zorder=5)
        mean.set_data(CANDIDATES, means)
        tag(mean, "mean")
        star = moving(right, "winner", **STAR | {"markersize": 22})
        star.set_data([CANDIDATES[best]], [means[best]])
        result = [mean, star]
        for k, (s, value) in enumerate(zip(CANDIDATES, means)):
            weight = "bold" if k == best else "normal"
            number = blank(right, f"mean {k}", s, 12_000, color=style.INDIGO, weight=weight)
            number.text = fixed_text(value, 0)
            result.append(number.line)

        def update(fold: int) -> str:
            is_last, done = fold == len(FOLDS) - 1, losses[: fold + 1]
            turn.set_xy(box(12 * fold - 0.5, 12 * fold + 11.5, -1, 1.8))
            for dots, rows in zip(marks, FOLDS[fold]):
                dots.set_data(rows, np.full(len(rows), -0.35))
            for j, words in enumerate(roles):
                words.text = f"fold {j} {'validates' if j == fold else 'trains'}"
                words.weight = "bold" if j == fold else "normal"
            days.show(*FOLDS[fold], models[fold].predict(days.TEMPERATURES)[0])
            _show_losses(earlier, line, done)
            for artist in result:
                artist.set_visible(is_last)
            so_far = "; ".join(fixed_text(loss, 0) for loss in done[:, 1])
            caption = f"Fold {fold} validates. The losses so far, at s = 0.01: {so_far}."
            if is_last:
                caption += (
                    "\nEach strength's mean is written at the top. The lowest is "
                    f"{fixed_text(means[best], 0)}, at s = {CANDIDATES[best]:g}."
                )
            return caption

        return update

    return Live(
        draw,
        "Sixty days in five folds, of which the first validates. Below are the curve that the other "
        "four train, and a line of five validation losses, one for each strength.",
        size=(9, 4.7),
        fold=playable(slider("validating fold", 0, len(FOLDS) - 1, 0), seconds=9),
    )


def split_against_folds() -> Still:
    """The strengths that twenty shuffles choose, by one split and by cross-validation."""
    losses = _shuffled_losses()
    ways = {"one split": losses[:, -1], "cross-validation": losses.mean(axis=1)}

    def draw(figure: Figure) -> None:
        for axes, (name, judged) in zip(figure.subplots(1, 2), ways.items()):
            _Tally(axes, f"Twenty winners, by {name}", name, most=15).show(judged.argmin(axis=1))

    return Still(
        draw,
        "Two tallies of the winning strength in twenty shuffles. One split gives 7, 1, 9, 3 and 0 "
        "wins to the five strengths. Cross-validation gives 2, 3, 15, 0 and 0.",
        size=(9, 3.5),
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
        star = moving(one, "winner", **STAR)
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


def winner_on_test_days() -> Still:
    """The winner of the search and the baseline, each with its residuals on the test days."""
    temperature, riders = days_off()
    across, true = temperature[TEST_DAYS], riders[TEST_DAYS]
    winner, grid = Polynomial(DAYS, 3, 0.001), DaysAndCurve.TEMPERATURES
    models = {
        "winner": lambda at: winner.predict(at)[0],
        "baseline": lambda at: np.full(len(at), riders[DAYS].mean()),
    }

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 2, sharey=True)
        for axes, (name, predict) in zip(panels, models.items()):
            loss = ((predict(across) - true) ** 2).mean() / 2
            riders_panel(axes, f"The {name}'s test loss is {fixed_text(loss, 0)}")
            axes.set(ylim=(-10, 260))
            axes.label_outer()
            axes.plot(temperature[DAYS], riders[DAYS], **style.DATA)
            residuals = segments(across, true, across, predict(across))
            axes.plot(*residuals, **style.RESIDUAL, lw=1, alpha=0.6, gid="residuals")
            axes.plot(grid, predict(grid), **style.MODEL, gid="curve")
            axes.plot(across, true, "D", color=style.RED, markersize=4)
        note(panels[0], -7, 245, "55 test days", "right", color=style.RED, weight="bold")
        note(panels[0], -7, 222, "60 training days", "right", color=style.GREY)

    return Still(
        draw,
        "The 55 test days, twice. The winning curve of degree 3 rises with them, and dips in the heat. "
        "The baseline is a level line, far above the cold days and below most of the warm ones.",
        size=(9, 3.5),
    )
