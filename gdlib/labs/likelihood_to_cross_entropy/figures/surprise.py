"""Lesson 07: cross-entropy as average surprise, and its slopes."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.likelihood_to_cross_entropy.figures.pieces import LOSS, P_AXIS, SEXES, cross_entropy
from gdlib.live import Live, Still, Update, choice, draggable, moving, slider, style
from gdlib.live.drawing import box
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import moving_area
from gdlib.live.numbers import equals_sign, fixed_text, short_text
from gdlib.losses import sigmoid


def average_surprise() -> Live:
    """Average surprise as two areas, how often × how surprised, beside its curve against p."""
    tail = np.geomspace(1e-7, 0.01, 120, endpoint=False)  # the walls are very close to 0 and 1
    grid = np.concatenate([tail, np.linspace(0.01, 0.99, 99), 1 - tail[::-1]])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, sharey=True)
        left.set(title="Area = how often × how surprised", xlim=(0, 1), ylim=(0, 2.7))
        left.set(xlabel="how often (share of the birds)", ylabel="how surprised")
        right.set(title="Which p makes the total area least?", xlim=(-0.04, 1.04), xlabel=P_AXIS)
        right.set(ylabel="average surprise (the total area)")
        blocks = {}
        for name, colour in SEXES.items():
            area = moving_area(left, name, colour, 0.4, edgecolor=colour, linewidth=1.5)
            heading = moving(left, f"{name} heading", color=colour, linestyle="")
            tag(heading, f"{name}s", "")
            words = blank(left, f"{name} top", side="above", color=colour, gap=2, weight="normal")
            blocks[name] = area, heading, words
        dashed: style.Style = {"color": style.INDIGO, "linestyle": "--", "linewidth": 1.3}
        level, pointer = moving(left, "level", **dashed), moving(right, "pointer", **dashed)
        curve = moving(right, "curve", **LOSS)
        tips = moving(right, "tips", color=style.INDIGO, linestyle="", marker="^", markersize=10)
        star = moving(right, "least", **style.BEST, zorder=9)
        tag(star, "least", "below", weight="normal", gap=11)
        now = moving(right, "now", **style.NOW | {"color": style.INDIGO})
        total = tag(now, "", "above right", gap=7)
        draggable(right, x="p", at=lambda p, q: (p, cross_entropy(q, p)))

        def update(p: float, q: float, shown: str) -> str:
            spans = {"male": (0, q, -np.log(p)), "female": (q, 1, -np.log(1 - p))}
            for name, (start, end, height) in spans.items():
                area, heading, words = blocks[name]
                area.set_xy(box(start, end, 0, height))
                heading.set_data([(start + end) / 2], [2.6])
                words.move_to((start + end) / 2, height)
                words.text = f"{end - start:.1f} × {height:.2f}"
            average = cross_entropy(q, p)
            level.set_data([0, 1], [average, average])
            pointer.set_data([0, p], [average, average])
            now.set_data([p], [average])
            total.text = f"{average:.3f}"
            total.direction = np.array([1 if p <= q else -1, 1])  # inside the valley
            # At first the curve stops at p, so that the learner has to search for its bottom.
            reach = 1 if shown == "whole" else p + 1e-9
            drawn = grid[(grid < reach) & (cross_entropy(q, grid) < 2.6)]
            ends = drawn[[0, -1] if shown == "whole" else [0]]
            curve.set_data(drawn, cross_entropy(q, drawn))
            tips.set_data(ends, cross_entropy(q, ends))
            star.set_data([q if reach > q + 0.01 else np.nan], [cross_entropy(q, q)])
            males, females = round(-q * np.log(p), 3), round(-(1 - q) * np.log(1 - p), 3)
            sign = equals_sign(males + females, round(average, 3))
            return (
                f"{q:.0%} of the birds are male, and the model says {p:.0%}. Its average surprise "
                f"is {males:.3f} + {females:.3f} {sign} {average:.3f}."
            )

        return update

    return Live(
        draw,
        "Left: a wide, tall rectangle for the males and a narrow, low one for the females. Right: "
        "their total area against p, drawn only as far as the present p of 0.2.",
        size=(9, 4.1),
        p=slider("model's p", 0.1, 0.9, 0.2, 0.01),
        q=slider("true share q", 0.2, 0.8, 0.7, 0.1),
        shown=choice("curve", ["as far as p", "whole"]),
    )


def _tangent(axes: Axes, x: float, y: float, slope: float) -> tuple[Array, Array]:
    """The ends of a tangent, which looks equally long however steep it is."""
    run = 0.13 / np.hypot(1 / np.ptp(axes.get_xlim()), slope / np.ptp(axes.get_ylim()))
    return x + np.array([-run, run]), y + slope * np.array([-run, run])


def three_slopes() -> Still:
    """The average surprise for q = 0.7, with its tangent at three values of p."""
    q, grid = 0.7, np.linspace(0.3, 0.955, 200)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(title="The slope at three values of p, when q = 0.7", xlabel=P_AXIS)
        axes.set(ylabel="average surprise", xlim=(0.3, 1), ylim=(0.52, 1))
        axes.plot(grid, cross_entropy(q, grid), **LOSS, alpha=0.45)
        for p, side in [(0.5, "below left"), (0.7, "below"), (0.9, "below right")]:
            height, slope = cross_entropy(q, p), (p - q) / (p * (1 - p))
            axes.plot(*_tangent(axes, p, height, slope), color=style.INK, linewidth=1.8)
            (dot,) = axes.plot(p, height, **style.NOW)
            tag(dot, f"slope {short_text(slope, 1)}", side)

    alt = "A valley with three tangents: falling at p = 0.5, level at 0.7 and rising at 0.9."
    return Still(draw, alt, size=(7.5, 3.1))


def _four_figures(slope: float) -> str:
    """Enough decimals for a product of two slopes to be checked by hand: 0.01766 or −55.60."""
    return fixed_text(slope, 3 - math.floor(math.log10(abs(slope))))


def two_stages() -> Live:
    """A male's score moves p, and p moves his cost: the slope of each stage, and their product."""
    scores, grid = np.linspace(-7, 7, 200), np.linspace(np.exp(-6.9), 1, 600)

    def draw(figure: Figure) -> Update:
        left, middle, right = figure.subplots(1, 3)
        left.set(title="Stage 1: z moves p", xlim=(-7, 7), ylim=(-0.15, 1.15))
        left.set(xlabel="score z", ylabel="p = σ(z)", yticks=[0, 0.5, 1])
        left.plot(scores, sigmoid(scores), color=style.BLUE, linewidth=3, alpha=0.55)
        cost: style.Style = {"color": SEXES["male"], "linewidth": 3, "alpha": 0.55}
        middle.set(title="Stage 2: p moves C", xlim=(-0.08, 1.2), ylim=(-1, 7.3))
        middle.set(xlabel="probability p", ylabel="a male's cost, C = −ln p", xticks=[0, 0.5, 1])
        middle.plot(grid, -np.log(grid), **cost)
        middle.plot(grid[0], -np.log(grid[0]), "^", color=SEXES["male"], markersize=9)
        right.set(title="Together: z moves C", xlim=left.get_xlim(), ylim=middle.get_ylim())
        right.set(xlabel="score z", ylabel="cost C")
        both = moving(right, "both", **cost)
        draggable(left, x="z", at=lambda z: (z, float(sigmoid(z))), side="below right")
        stages = []
        for name, axes in [("first", left), ("second", middle), ("third", right)]:
            line = moving(axes, f"{name} tangent", color=style.INK, linewidth=2)
            dot = moving(axes, f"{name} point", **style.NOW)
            words = tag(dot, "", "above left" if axes is left else "above right", gap=7)
            stages.append((axes, line, dot, words))

        def update(z: float) -> str:
            p = float(sigmoid(z))
            first, second = p * (1 - p), -1 / p
            slopes = _four_figures(first), _four_figures(second), fixed_text(first * second, 3)
            places = [(z, p, first), (p, -np.log(p), second), (z, -np.log(p), first * second)]
            for (axes, line, dot, words), (x, y, slope), text in zip(stages, places, slopes):
                line.set_data(*_tangent(axes, x, y, slope))
                dot.set_data([x], [y])
                words.text = f"slope {text}"
                if axes is left:  # far to the left, there is room only under the sigmoid
                    words.direction = np.array([1, 0] if z < -2 else [-1, 1])
                    words.gap = 24 if z < -2 else 7
            # The curve ends a little to the left of z, so that its far slope has to be found.
            reached = scores[scores > z - 2.5]
            both.set_data(reached, np.logaddexp(0, -reached))
            sign = equals_sign(first * second, round(first * second, 3))
            return (
                f"At z = {fixed_text(z, 1)}, p is {p:.4f}. The product of the first two slopes is "
                f"{slopes[0]} × ({slopes[1]}) {sign} {slopes[2]}."
            )

        return update

    return Live(
        draw,
        "Three curves, each with its tangent for a score of 1.4: the sigmoid, a male's cost against "
        "p, and the first part of his cost against the score.",
        size=(9.4, 3.4),
        z=slider("score z", -5, 4, 1.4, 0.1),
    )


def entropy_and_divergence() -> Still:
    """The cross-entropy as entropy plus KL divergence, for 0.7 and 0.9 each way round."""
    grid = 1 - np.geomspace(0.6, 1e-5, 600)  # the wall is very close to 1

    def draw(figure: Figure) -> None:
        for axes, (q, p) in zip(figure.subplots(1, 2, sharey=True), [(0.7, 0.9), (0.9, 0.7)]):
            entropy, total = cross_entropy(q, q), cross_entropy(q, p)
            axes.set(title=f"The truth is {q}, the model says {p}", xlabel=P_AXIS)
            axes.set(xlim=(0.4, 1.02), ylim=(0, 1), ylabel="average surprise" if q < p else "")
            in_view = grid[cross_entropy(q, grid) < 0.96]
            heights = cross_entropy(q, in_view)
            axes.plot(in_view, heights, **LOSS)
            axes.plot(in_view[-1], heights[-1], "^", color=style.INDIGO, markersize=10)
            axes.axhline(entropy, **style.GUIDE)
            axes.plot(q, entropy, **style.BEST, zorder=4)
            axes.bar(p, entropy, 0.025, color=style.PALE)
            axes.bar(p, total - entropy, 0.025, entropy, color=style.RED, zorder=3)
            note(axes, p, entropy / 2, f"entropy {entropy:.3f}", "left", gap=9)
            divergence = f"KL {total - entropy:.3f}"
            look: style.Style = {"color": style.RED, "weight": "bold", "gap": 9}
            side = "above left" if q < p else "above right"
            note(axes, p, total - 0.03, divergence, side, **look)

    alt = (
        "Two curves of average surprise, each with a bar in two parts: the entropy, up to the level "
        "of the curve's bottom, and the KL divergence above it. The two divergences differ."
    )
    return Still(draw, alt, size=(9, 3.3))
