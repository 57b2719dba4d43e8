"""Lesson 06: coins and bells, built from the same parts."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.bernoulli_to_sigmoid.figures.pieces import FEMALE, MALE, MASS, SHARES, SLACK
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import bell, bell_area, box
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import moving_area
from gdlib.live.numbers import fixed_text, short_text
from gdlib.losses import sigmoid


class _ThreeSteps:
    """Bar charts of the amounts of the outcomes 0, 1, …, of their total, and of their shares."""

    def __init__(self, figure: Figure, tints: list[str], top: float) -> None:
        panels = figure.subplots(1, 3, width_ratios=[1, 0.8, 1])
        self.first, second, third = panels
        outcomes = range(len(tints))
        for axes in (self.first, third):
            axes.set(xlim=(-0.6, outcomes[-1] + 0.6))
            axes.set_xticks(outcomes, [f"y = {y}" for y in outcomes])
        self.first.set(title="1. Give each an amount", ylim=(0, top), ylabel="amount")
        second.set(title="2. Add them up", xlim=(-0.9, 0.9), ylim=(0, top), ylabel="amount")
        second.set_xticks([0], ["all"])
        third.set(title="3. Divide by the total", ylim=(0, 1.05), ylabel="probability")
        self.bars = [
            [moving_area(axes, f"{name} {y}", tint, 0.75) for y, tint in enumerate(tints)]
            for axes, name in zip(panels, ["amount", "stack", "probability"])
        ]
        columns = (
            [(self.first, y) for y in outcomes] + [(second, 0)] + [(third, y) for y in outcomes]
        )
        self.places = [x for _, x in columns]
        # The second bar carries the ring, so its number needs more room.
        self.words = [
            blank(axes, "top", side="above", gap=10 if k == 1 else 3)
            for k, (axes, _) in enumerate(columns)
        ]

    def show(self, amounts: Array) -> None:
        """Draw the three steps for these amounts."""
        total, below = amounts.sum(), amounts.cumsum() - amounts
        for y, (alone, stacked, share) in enumerate(zip(*self.bars)):
            alone.set_xy(box(y - 0.35, y + 0.35, 0, amounts[y]))
            stacked.set_xy(box(-0.35, 0.35, below[y], below[y] + amounts[y]))
            share.set_xy(box(y - 0.35, y + 0.35, 0, amounts[y] / total))
        heights = [*amounts, total, *amounts / total]
        for words, x, height in zip(self.words, self.places, heights):
            words.move_to(x, height)
            words.text = short_text(height)


def coin_taken_apart() -> Live:
    """A coin's probabilities are two amounts, 1 and exp(η), divided by their total."""

    def draw(figure: Figure) -> Update:
        steps = _ThreeSteps(figure, [FEMALE, MALE], top=6.4)
        draggable(steps.first, y="eta", at=lambda eta: (1, np.exp(eta)), says="")

        def update(eta: float) -> str:
            amount = np.exp(eta)
            steps.show(np.array([1, amount]))
            return (
                f"At η = {fixed_text(eta)} the amounts are 1 and exp(η) = {amount:.3f}.\n"
                f"The probability that y = 1 is {amount:.3f} / {1 + amount:.3f} = {sigmoid(eta):.2f}."
            )

        return update

    alt = "Three bar charts: an amount for each side of a coin, their total, and each one's share of it."
    return Live(draw, alt, size=(9, 3.6), eta=slider("η", -1.5, 1.5, 0, 0.05))


def two_tosses_taken_apart() -> Live:
    """The number of ones in two tosses, built from the starting amounts 1, 2 and 1."""

    def draw(figure: Figure) -> Update:
        steps = _ThreeSteps(figure, [FEMALE, MALE, style.BLUE], top=10)
        draggable(steps.first, y="factor", at=lambda factor: (1, 2 * factor), says="")

        def update(factor: float) -> str:
            amounts = np.array([1, 2, 1]) * factor ** np.arange(3)
            steps.show(amounts)
            return (
                f"With exp(η) = {short_text(factor)} the total is {short_text(amounts.sum())}. "
                f"Its logarithm is A = {np.log(amounts.sum()):.2f}."
            )

        return update

    alt = "Three bar charts: the amounts 1, 2 and 1 for no ones, one and two; their total; and their shares."
    return Live(draw, alt, size=(9, 3.6), factor=slider("exp(η)", 0.2, 2, 1, 0.1))


def bell_taken_apart() -> Live:
    """The bell at zero, multiplied by exp(ηy) and divided by the new area."""
    y = np.linspace(-4.5, 4.5, 121)

    def peak(eta: float) -> tuple[float, float]:
        return eta, math.exp(eta**2 / 2) / math.sqrt(2 * math.pi)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, sharey=True)
        left.set(title="1. Multiply h(y) by exp(ηy)", ylabel="amount, or density")
        right.set(title="2. Divide by the shaded area")
        for axes in (left, right):
            axes.set(xlim=(-4.5, 4.5), ylim=(0, 1.35), xlabel="y", xticks=range(-4, 5))
            (start,) = axes.plot(y, bell(y), color=style.PALE, linewidth=8)
            tag(start, "grey: h(y)", "above left", along=0.33, gap=8, color=style.GREY)
        shade = moving_area(left, "area", style.SKY)
        amounts = moving(left, "amounts", **style.MODEL)
        density = moving(right, "density", **style.MODEL)
        draggable(left, x="eta", at=peak, says="drag ↔", side="above")

        def update(eta: float) -> str:
            heights, area = bell(y) * np.exp(eta * y), np.exp(eta**2 / 2)
            amounts.set_data(y, heights)
            shade.set_xy(np.column_stack([np.r_[y[0], y, y[-1]], np.r_[0, heights, 0]]))
            density.set_data(y, heights / area)
            return (
                f"At η = {fixed_text(eta)} the area is {area:.2f}. "
                f"Its logarithm, A, is about {np.log(area):.2f}."
            )

        return update

    alt = "Left: a bell multiplied by exp(ηy), with its area shaded. Right: the result divided by that area."
    return Live(draw, alt, size=(9, 3.4), eta=slider("η", -1.5, 1.5, 0, 0.05))


def coins_and_bells(b: float, w: float) -> Still:
    """Three coins along σ(b + w(mass − 3.7)), and three bells along a made-up line."""
    grid, masses = np.linspace(3.33, 4.12, 80), np.array([3.5, 3.7, 3.9])
    sizes, noise = np.array([1, 2, 3]), np.linspace(-3, 3, 61)

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set(title="A coin for every mass", xlim=grid[[0, -1]], ylim=(-0.2, 1.2))
        left.set(xlabel=MASS, ylabel="label y", xticks=masses, yticks=[0, 0.5, 1])
        right.set(title="A bell for every size", xlim=(0.2, 4.1), ylim=(0, 12))
        right.set(xlabel="size x (made-up houses)", ylabel="price y", xticks=sizes)
        chances, prices = sigmoid(b + w * (masses - 3.7)), 2 + 2 * sizes
        for mass, p in zip(masses, chances):
            left.plot([mass, mass], [0, 1], **style.GUIDE)
            left.barh([0, 1], 0.19 * np.array([1 - p, p]), 0.08, mass, color=[FEMALE, MALE])
            note(left, mass, 0, f"{1 - p:.2f}", "below right", gap=6, color=FEMALE)
            note(left, mass, 1, f"{p:.2f}", "above right", gap=6, color=MALE)
        for size, price in zip(sizes, prices):
            right.plot([size, size], price + noise[[0, -1]], **style.GUIDE)
            outline = size + 1.5 * bell(noise)
            right.fill_betweenx(price + noise, size, outline, color=style.SKY, alpha=0.45)
        (curve,) = left.plot(grid, sigmoid(b + w * (grid - 3.7)), **style.MODEL)
        (line,) = right.plot([0.2, 4.1], [2.4, 10.2], **style.MODEL)
        tag(curve, "σ(b + wx)", "below", along=0.88, gap=26)
        tag(line, "b + wx", "above left", gap=2)
        left.plot(masses, chances, **SHARES)
        right.plot(sizes, prices, **SHARES)

    alt = (
        "Left: at three masses, a bar for each label, with the sigmoid through their means. "
        "Right: at three sizes, a bell on its side, with a straight line through their means."
    )
    return Still(draw, alt, size=(9, 3.6))


def another_s_curve() -> Still:
    """The area under the bell is an S as well, and very like the sigmoid."""
    z, example = np.linspace(-3.5, 3.5, 141), 1
    areas = np.array([bell_area(-math.inf, score) for score in z])

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.2])
        left.set(title="The area to the left of a score", ylim=(0, 0.45), ylabel="density")
        right.set(title="That area makes an S too", ylim=(-0.03, 1.05), ylabel="probability")
        for axes in (left, right):
            axes.set(xlim=(-3.5, 3.5), xlabel="score z", xticks=range(-3, 4))
        before = z <= example + SLACK
        area = areas[before][-1]
        left.plot(z, bell(z), color=style.INK)
        left.fill_between(z[before], bell(z[before]), color=style.GREEN, alpha=0.3, linewidth=0)
        note(left, -0.15, 0.12, f"area {area:.2f}", color=style.GREEN, weight="bold")
        (probit,) = right.plot(z, areas, color=style.GREEN, linewidth=3)
        (curve,) = right.plot(z, sigmoid(1.7 * z), **style.MODEL | {"linestyle": (0, (2, 2))})
        tag(right.plot(example, area, **style.NOW)[0], f"{area:.2f}", "above left")
        tag(probit, "the area", "left", along=0.52, gap=10)
        tag(curve, "σ(1.7z), dashed", "right", along=0.46, gap=10)

    alt = "Left: the bell, shaded up to a score of 1. Right: that area makes an S, very like a sigmoid."
    return Still(draw, alt, size=(9, 3.3))
