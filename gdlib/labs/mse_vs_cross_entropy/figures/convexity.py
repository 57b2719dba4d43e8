"""Lesson 08: the chord test, and a loss with two minima."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdlib.inputs import Array
from gdlib.labs.examples import ten_samples
from gdlib.labs.mse_vs_cross_entropy.figures.pieces import (
    COLOURS,
    DOTS,
    ENTROPY,
    LOOKS,
    SQUARED,
    both_losses,
    ring_on_curve,
    score_label,
)
from gdlib.live import Live, Still, Update, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import chart, segments
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import decimal_text, fixed_text, short_text
from gdlib.losses import CrossEntropy, Loss, sigmoid

TEN_SAMPLES = ten_samples()


def chords() -> Live:
    """The chord test on both losses, for a sample labelled 1."""
    losses, z, y = both_losses([1], [1]), np.linspace(-6.5, 6.5, 201), np.ones(1)

    def panel(axes: Axes, name: str, highest: float) -> Callable[[float, float], str]:
        """Draw one loss, and return what lays a chord on it and gives the verdict."""
        loss = losses[name]
        axes.plot(z, loss.cost(z, y), **LOOKS[name])
        axes.set(xlim=(z[0], z[-1]), ylim=(-0.16 * highest, 1.16 * highest), ylabel="cost")
        axes.set(xlabel=score_label("wrong", "right"))
        axes.set_title(f"{name.capitalize()}, for y = 1", color=COLOURS[name])
        under = moving_area(axes, f"{name} under", style.SKY, 0.4)
        over = moving_area(axes, f"{name} over", style.GOLD, 0.6)
        chord = moving(axes, f"{name} chord", color=style.INK, linewidth=1.6)
        label = tag(chord, "chord", "above right", 0.5, weight="normal", gap=3)
        on_curve = ring_on_curve(loss)
        draggable(axes, x="first", at=lambda first: on_curve(first), side="left")
        draggable(axes, x="second", at=lambda second: on_curve(second), side="above")

        def show(first: float, second: float) -> str:
            between = np.linspace(first, second, 81)
            curve = loss.cost(between, y)
            straight = np.linspace(curve[0], curve[-1], len(between))
            ends = between[[0, -1]], curve[[0, -1]]
            chord.set_data(*ends)
            under.set_xy(np.column_stack([between, np.minimum(curve, straight)]))
            over.set_xy(np.column_stack([between, np.maximum(curve, straight)]))
            gap = curve - straight
            is_over = gap[len(gap) // 2] > 0
            label.direction = np.array([-1, -1] if is_over else [1, 1])  # away from the curve
            rise = gap.max()
            if rise < 1e-12:
                return f"{name.capitalize()} never rises above this chord."
            return f"{name.capitalize()} rises above this chord, by up to {decimal_text(rise, 2)}."

        return show

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        shows = [panel(left, SQUARED, 0.5), panel(right, ENTROPY, 6)]
        return lambda first, second: "\n".join(show(first, second) for show in shows)

    return Live(
        draw,
        "Both costs against the score. On each, a straight chord joins two points of the curve, "
        "and the gap between the chord and the curve is shaded.",
        size=(9, 3.7),
        first=slider("one end", -6, 6, -0.5, 0.25),
        second=slider("the other end", -6, 6, 5, 0.25),
    )


def rising_slopes() -> Still:
    """Each cost's slope against the score, for a sample labelled 1."""
    z, y = np.linspace(-6.5, 6.5, 201), np.ones(1)
    return chart(
        "Cross-entropy's slope rises from −1 to 0. Squared error's falls from 0 to a dip, then rises.",
        {name: (z, loss.slope(z, y), LOOKS[name]) for name, loss in both_losses([1], [1]).items()},
        {SQUARED: ("below left", 0.38), ENTROPY: ("below right", 0.45)},
        xlabel=score_label("wrong", "right"),
        ylabel="slope, for y = 1",
        title="Only cross-entropy's slope rises all the way",
    )


def straight_walk() -> Still:
    """Two males' costs and their mean, each with its chord, along a straight line in b and w."""
    loss, share = CrossEntropy([1, -1], [1, 1]), np.linspace(0, 1, 41)
    walk = np.outer(share, [1, 3])
    first, second = loss.cost(walk @ loss.X1.T, loss.y).T
    curves = [
        ("first bird", first, style.GREEN),
        ("second bird", second, style.WINE),
        ("their mean, J", (first + second) / 2, COLOURS[ENTROPY]),
    ]

    def draw(figure: Figure) -> None:
        flat, side = figure.subplots(1, 2, width_ratios=[1, 1.6])
        contour_map(flat, loss, (-1.5, 3), (-1, 4), levels=[0.25, 0.5, 1, 1.5, 2])
        flat.set(xlabel="bias b", ylabel="weight w", title="A straight walk on the map")
        (arrow,) = flat.plot(*walk[[0, -1]].T, **style.GRADIENT)
        tag(arrowheads(arrow), "start", "below", 0)
        tag(arrow, "end", "above")
        for name, heights, colour in curves:
            tag(side.plot(share, heights, color=colour, linewidth=2.6)[0], name)
            (chord,) = side.plot([0, 1], heights[[0, -1]], color=style.INK, linewidth=1)
            side.fill(share, heights, color=style.SKY, alpha=0.4, linewidth=0)
        tag(chord, "chord", "above", 0.75, weight="normal", gap=3)
        side.set_xticks([0, 0.5, 1], ["start", "halfway", "end"])
        side.set(xlim=(-0.03, 1.38), ylim=(-0.15, 2.3), ylabel="cost")
        side.set(xlabel="place on the walk", title="Every curve stays below its chord")

    return Still(
        draw,
        "Left: a straight walk across a map of the loss. Right: along that walk, each bird's cost "
        "sags below its chord, and so does their mean.",
        size=(9, 3.6),
    )


def two_minima(loss: Loss = TEN_SAMPLES, minima: Sequence[float] = ()) -> Live:
    """Descent on a squared error with these minima, beside cross-entropy on the same samples.

    Only the first parameter moves. If that is the bias, the weight is held at 1. By default, the
    minima are where descent ends from 0 and from 12.
    """
    losses = {SQUARED: loss, ENTROPY: CrossEntropy.from_arrays(loss.X1, loss.y, loss.penalty)}
    held, steps = [1.0] * (loss.X1.shape[1] - 1), 500
    moved, letter = ("bias", "b") if held else ("weight", "w")
    rate = 4 / np.mean(loss.X1[:, 0] ** 2)  # 1 over the most that cross-entropy can curve
    titles = {SQUARED: "Squared error has two valleys", ENTROPY: "Cross-entropy has one"}

    def point(name: str, value: float) -> tuple[float, float]:
        return value, losses[name]([value, *held])

    def score(value: float) -> str:
        return f"{((loss.predict([value, *held]) >= 0.5) == loss.y).sum()} of {loss.m} right"

    @lru_cache(maxsize=8)
    def run(name: str, start: float) -> Array:
        path = [start]
        for _ in range(steps):
            path.append(path[-1] - rate * losses[name].gradient([path[-1], *held])[0])
        return np.array(path)

    minima = [*minima] or [run(SQUARED, start)[-1] for start in (0, 12)]
    reach = max(3, round(1.5 * np.abs(minima).max()))

    def panel(axes: Axes, name: str, dips: Sequence[float]) -> Line2D:
        """Draw one loss with its bottoms, and return the dot that descends it."""
        values = np.linspace(-1.1 * reach, 1.1 * reach, 265)
        axes.plot(*np.transpose([point(name, value) for value in values]), **LOOKS[name])
        for dip in dips:
            (star,) = axes.plot(*point(name, dip), **style.BEST)
            tag(star, score(dip), "below", weight="normal", gap=8)
        axes.set(xlabel=f"{moved} {letter}", ylabel="loss J", xlim=values[[0, -1]], ymargin=0.17)
        axes.set_title(titles[name], color=COLOURS[name])
        draggable(axes, x="start", at=lambda start: point(name, start), side="above left")
        return moving(axes, f"{name} now", **DOTS[name])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        dots = {
            SQUARED: panel(left, SQUARED, minima),
            ENTROPY: panel(right, ENTROPY, [run(ENTROPY, 0)[-1]]),
        }

        def update(start: float, step: int) -> str:
            said = []
            for name, dot in dots.items():
                now = run(name, start)[step]
                dot.set_data(*np.transpose([point(name, now)]))
                said.append(f"{name.capitalize()}: {letter} = {fixed_text(now, 1)}, {score(now)}.")
            return f"Step {step}. {' '.join(said)}"

        return update

    shown = [*range(20), *range(20, 100, 4), *range(100, steps + 1, 20)]
    return Live(
        draw,
        "Left: squared error has a deep valley, then a hump, then a higher valley. "
        "Right: cross-entropy has a single valley.",
        size=(9, 3.4),
        start=slider(f"starting {moved} {letter}", -reach, reach, reach, 0.5),
        step=playable(notches("step", shown, 0), seconds=6),
    )


def two_fits(loss: Loss, minima: list[float]) -> Still:
    """The samples, and the model z = b + x at each of two biases, the better one first."""
    x, feature = np.linspace(-12, 12, 241), loss.X1[:, 1]
    biases = sorted(minima, key=lambda b: loss([b, 1]))

    def draw(figure: Figure) -> None:
        for axes, name, b in zip(figure.subplots(1, 2), ["Lower", "False"], biases):
            axes.axhline(0.5, **style.GUIDE)
            axes.plot(x, sigmoid(b + x), **LOOKS[SQUARED])
            wrong = (b + feature >= 0) != loss.y
            at, labels = feature[wrong], loss.y[wrong]
            axes.plot(*segments(at, labels, at, sigmoid(b + at)), color=style.GREY, linewidth=1)
            axes.plot(feature, loss.y, **style.NOW | {"markersize": 7})
            side = "above" if labels[-1] else "below"
            note(axes, at.mean(), labels[-1], f"{wrong.sum()} wrong", side, weight="bold")
            axes.set(xlim=x[[0, -1]], ylim=(-0.22, 1.22), yticks=[0, 0.5, 1], xlabel="feature x")
            axes.set(
                ylabel="label y, and predicted p", title=f"{name} valley: b = {short_text(b, 1)}"
            )

    return Still(
        draw,
        "Ten samples, drawn twice. The lower valley's sigmoid misses only the odd sample. "
        "The false valley's sigmoid rises much further left, and misses four samples.",
        size=(9, 3.2),
    )
