"""Lesson 12: the Poisson distribution, and what one count costs."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.labs.more_glms.figures.pieces import RIDERS, bars, log_factorials, poisson
from gdlib.live import Live, Update, choice, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import segments, valley
from gdlib.live.labels import blank, tag
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import fixed_text, short_text

TOWNS = {"300 people": (20, 15), "1,200 people": (40, 30)}  # people across, and people up
MEAN, HOURS = 3, 10_000
LAST_BAR = 10  # it holds the larger counts too


def town() -> Live:
    """Hour after hour, a few people out of many hire a bicycle, and a histogram keeps the tally."""
    shown = [*range(1, 30), *range(30, 100, 5), *range(100, 1000, 50), *range(1000, HOURS + 1, 500)]
    places = np.arange(LAST_BAR + 1)

    def draw(figure: Figure, people: str) -> Update:
        across, up = TOWNS[people]
        homes = np.indices([across, up]).reshape(2, -1)
        size = across * up
        # A seed for each town. With one seed, the two would have the same count in most hours.
        counts = np.random.default_rng(size).binomial(size, MEAN / size, HOURS)

        left, right = figure.subplots(1, 2, width_ratios=[1, 1.45])
        left.plot(*homes, "o", color=style.PALE, markersize=130 / across, markeredgewidth=0)
        left.set(title=f"Each person: a chance of 1 in {size // MEAN}", aspect="equal", anchor="N")
        left.set_axis_off()
        hirers = moving(left, "riders", **style.NOW | {"color": style.RED, "markersize": 12})
        right.set(title="How many hours had each count?", xlim=(-0.6, LAST_BAR + 0.6))
        right.set(xlabel=RIDERS, ylim=(0, 1.12), yticks=[])
        right.set_xticks(places, [*map(str, places[:-1]), f"{LAST_BAR}+"])
        right.spines["left"].set_visible(False)
        histogram = moving_area(right, "histogram", style.SKY, 0.8)
        latest = moving_area(right, "latest", style.RED, 0.9)
        numbers = [
            blank(right, f"tally {y}", side="above", gap=1, size=9.5, weight="normal")
            for y in places
        ]

        def update(hour: int) -> str:
            count = counts[hour - 1]
            who = np.random.default_rng(hour).choice(size, count, replace=False)
            hirers.set_data(*homes[:, who])
            tally = np.bincount(counts[:hour].clip(max=LAST_BAR), minlength=len(places))
            block = 1 / max(tally.max(), 6)  # one hour's height, which shrinks to keep all in view
            histogram.set_xy(bars(places, block * tally))
            bar = min(count, LAST_BAR)
            latest.set_xy(bars([bar], [block]) + np.array([0, block * (tally[bar] - 1)]))
            for y, words in enumerate(numbers):
                words.move_to(y, block * tally[y])
                words.text = f"{tally[y]:,}" if tally[y] else ""
            return (
                f"In hour {hour:,} the count is {count} (red). "
                f"The mean count so far is {counts[:hour].mean():.2f}."
            )

        return update

    return Live(
        draw,
        "A town drawn as grey dots, with this hour's few riders in red. Beside it is a histogram "
        "of the counts in the first few hours.",
        size=(9, 3.3),
        hour=playable(notches("hour", shown, 10), seconds=14),
        people=choice("town", list(TOWNS)),
    )


def _count_axes(axes: Axes, most: int, top: float, title: str) -> None:
    axes.set(xlim=(-0.8, most + 0.8), ylim=(0, top), title=title)
    axes.set(xlabel="count y", ylabel="probability P(y)")


def poisson_bars() -> Live:
    """The Poisson distribution for any mean, with its standard deviation."""
    counts, level = np.arange(41), 0.42

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        _count_axes(axes, counts[-1], 0.5, "The mean alone decides every bar")
        probabilities = moving_area(axes, "bars", style.SKY, 0.8)
        middle = moving(axes, "mean", **style.GUIDE)
        spread = arrowheads(moving(axes, "spread", color=style.BLUE, linewidth=1.6))
        words = tag(spread, "", gap=8)
        draggable(axes, x="mean", at=lambda mean: (mean, level), says="drag the mean", side="above")

        def update(mean: float) -> str:
            heights, deviation = poisson(counts, mean), np.sqrt(mean)
            probabilities.set_xy(bars(counts, heights))
            middle.set_data([mean, mean], [0, level])
            ends = [mean - deviation, mean + deviation]
            spread.set_data(*segments(mean, level - 0.04, ends, level - 0.04))
            words.text = f"standard deviation {short_text(deviation)}"
            return (
                f"The mean is {short_text(mean)}. The highest probability is {heights.max():.3f}."
            )

        return update

    return Live(
        draw,
        "A bar for the probability of each count, when the mean is 3. Arrows reach one standard "
        "deviation to each side of the mean.",
        size=(9, 3.5),
        mean=slider("mean μ", 1, 25, 3, 0.25),
    )


def cost_of_a_count() -> Live:
    """The bar of the count that happened, and the surprise that it causes at each score."""
    counts, z, seen = np.arange(31), np.linspace(-0.2, 3.2, 120), 6
    constant = log_factorials(counts)[seen]

    def surprise(score: Any) -> Any:
        return np.exp(score) - seen * score + constant

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        _count_axes(left, counts[-1], 0.4, f"{seen} riders came. How likely was that?")
        left.set_xticks(range(0, 31, seen))
        others = moving_area(left, "bars", style.SKY, 0.8)
        happened = moving_area(left, "happened", style.RED, 1)
        pointer = moving(left, "pointer", **style.GUIDE | {"color": style.RED})
        chance = tag(pointer, "", gap=2)
        valley(right, z, surprise(z), ylim=(0, 12), title="The surprise at each score")
        right.set(xlabel="score z", ylabel=f"surprise, −ln P({seen})")
        tangent = moving(right, "tangent", "tangent", endless=True, color=style.GOLD, linewidth=2.6)
        draggable(right, x="score", at=lambda score: (score, surprise(score)), side="above right")

        def update(score: float) -> str:
            mean, around = np.exp(score), np.array([-0.4, 0.4])
            heights = poisson(counts, mean)
            others.set_xy(bars(counts, heights))
            happened.set_xy(bars([seen], [heights[seen]]))
            pointer.set_data([seen, seen + 3], [heights[seen], 0.22])  # clear of the bars beyond
            chance.text = f"P({seen}) = {heights[seen]:.4f}"
            tangent.set_data(score + around, surprise(score) + (mean - seen) * around)
            return (
                f"At z = {fixed_text(score)} the predicted mean is {mean:.2f}. The surprise is "
                f"{surprise(score):.2f}, and its slope is {fixed_text(mean - seen)}."
            )

        return update

    return Live(
        draw,
        "Poisson bars, with the bar for six riders in red. Beside them, the surprise at six riders "
        "is drawn against the score, with a tangent at the present score.",
        size=(9, 3.5),
        score=slider("score z", 0, 3, 0.7, 0.05),
    )
