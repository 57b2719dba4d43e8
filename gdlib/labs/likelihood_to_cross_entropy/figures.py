"""Figures for lesson 07."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdlib.data import load_penguins
from gdlib.inputs import Array
from gdlib.labs.classifiers import Confidence, HandSigmoid, LossSoFar
from gdlib.labs.examples import adelie, all_penguins, labelled_points, rows_by_step
from gdlib.live import (
    Live,
    Still,
    Update,
    choice,
    draggable,
    log_slider,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import chart, segments, until
from gdlib.live.handles import Handle, Place
from gdlib.live.labels import Label, note, tag
from gdlib.live.marks import arrowheads, moving_area, moving_dots
from gdlib.live.numbers import fixed_text, short_text
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

SEXES = {"female": style.LABEL_0["color"], "male": style.LABEL_1["color"]}
SPECIES = {"other": style.SLATE, "Gentoo": style.GREEN}
LOSS: style.Style = style.CROSS_ENTROPY | {"linewidth": 3}
P_AXIS = "p, the model's probability of male"
PLANE: dict[str, Any] = {
    "xlim": (-3, 3),
    "ylim": (-3, 3),
    "xlabel": "bill depth (standardised)",
    "ylabel": "body mass (standardised)",
}


def _cross_entropy(q: float, p: Any) -> Any:
    """The average surprise of a model that says p, when the truth is q."""
    return -q * np.log(p) - (1 - q) * np.log(1 - p)


def _ten_birds() -> tuple[Array, Array]:
    """Mass less 3.7 kg, and 1 for a male, from the lightest bird to the heaviest."""
    mass, male = (column[::15] for column in adelie())
    order = np.argsort(mass, kind="stable")
    return mass[order] - 3.7, male[order]


def _of_true_label(z: Array, y: Array) -> Array:
    """The probability that each score gives to its bird's true label."""
    return sigmoid((2 * y - 1) * z)


def each_likelihood() -> Live:
    """The probability that the curve gives to each of ten birds' true labels."""
    x, y = _ten_birds()
    birds = np.arange(1, len(y) + 1)

    def draw(figure: Figure) -> Update:
        left, middle, right = figure.subplots(1, 3, width_ratios=[5.4, 4.6, 1.1])
        left.set(title="The curve gives each bird a bar", xlim=(-0.78, 1.1), ylim=(-0.13, 1.13))
        labelled_points(left, x, y, y, [(-0.3, -0.075), (0.75, 1.07)], scale=1.8)
        left.plot(*segments(x, 0, x, 1), color=style.PALE, linewidth=1, zorder=1)
        note(left, x[3], 1.07, "bird 4", color=SEXES["male"])
        curve = HandSigmoid(left)
        slide, tilt = (ring.invitation for ring in left.findobj(Handle))
        # Both go where no bar is, and there is room on the left only for the bare word.
        slide.text, slide.direction, slide.gap = "slide", np.array([-1, 1]), 5
        tilt.direction = np.array([0, 1])
        named = {0: ("1 − p", "left"), 7: ("p", "right")}
        middles = {k: moving(left, f"middle {k}", linestyle="") for k in named}
        for k, (length, side) in named.items():
            tag(middles[k], length, side, color=[*SEXES.values()][int(y[k])], gap=3)
        left.set(xticks=[-0.5, 0, 0.5, 1])
        middle.set(title="The bars, side by side", xlim=(0.4, 10.6), ylim=left.get_ylim())
        middle.set(xlabel="bird, from lightest to heaviest", xticks=birds, yticks=[0, 0.5, 1])
        middle.set(ylabel="probability of its true label")
        flat: style.Style = {"solid_capstyle": "butt"}
        stems, bars = (
            [
                moving(axes, f"{name} {part}", color=colour, linewidth=width, **flat)
                for name, colour in SEXES.items()
            ]
            for axes, part, width in [(left, "stems", 4.5), (middle, "bars", 17)]
        )
        tops = [moving(middle, f"top {bird}", linestyle="", color=style.INK) for bird in birds]
        heights = [
            tag(top, "", "above", size=10, weight="normal", gap=1, minor=True) for top in tops
        ]
        right.set(title="Product", xlim=(-1, 1), xticks=[], ylim=0.05 * np.array(left.get_ylim()))
        right.set(yticks=[0, 0.02, 0.04], yticklabels=["0", "0.02", "0.04"])
        product = moving(right, "product", color=style.BLUE, linewidth=30, **flat)
        its_height = tag(product, "", "above", size=10, weight="normal", gap=1)
        for axes in (middle, right):
            axes.axhline(0, color=style.GREY, linewidth=1)

        def update(w: float, b: float) -> str:
            p, likelihoods = sigmoid(b + w * x), _of_true_label(b + w * x, y)
            curve.show(w, b)
            for label, (stem, bar) in enumerate(zip(stems, bars)):
                own = y == label
                stem.set_data(*segments(x[own], 1 - label, x[own], p[own]))
                bar.set_data(*segments(birds[own], 0, birds[own], likelihoods[own]))
            for k, spot in middles.items():
                spot.set_data([x[k]], [(1 - y[k] + p[k]) / 2])
            for bird, top, height, value in zip(birds, tops, heights, likelihoods):
                top.set_data([bird], [value])
                height.text = f"{value:.2f}".lstrip("0")[:3]
            total = likelihoods.prod()
            product.set_data([0, 0], [0, total])
            its_height.text = f"{total:.3f}"
            shown = f"{total:.4f}" if total >= 1e-4 else "less than 0.0001"
            return f"With w = {short_text(w)} and b = {short_text(b)}, the ten bars multiply to {shown}."

        return update

    return Live(
        draw,
        "Left: a gentle sigmoid through ten penguins. A male's bar rises from 0 to the curve, and a "
        "female's hangs from 1. Middle: the ten bars side by side. Right: their small product.",
        size=(9.4, 3.7),
        **HandSigmoid.sliders(w=2),
    )


def hill_to_valley() -> Still:
    """The ten birds' likelihood, its logarithm and the loss, which all pick the same weight."""
    x, y = _ten_birds()
    w = np.linspace(0, 20, 201)
    likelihood = _of_true_label(np.outer(w, x), y).prod(axis=1)
    best = likelihood.argmax()
    panels = [
        ("The likelihood", likelihood, style.BLUE, (0, 0.048), "above"),
        ("Take its logarithm", np.log(likelihood), style.BLUE, (-7.2, -2.3), "above"),
        (
            "Flip it, and divide by 10",
            -np.log(likelihood) / 10,
            style.INDIGO,
            (0.23, 0.72),
            "below",
        ),
    ]

    def draw(figure: Figure) -> None:
        for axes, (title, heights, colour, span, side) in zip(figure.subplots(1, 3), panels):
            axes.set(title=title, xlabel="weight w", xlim=(0, 20), ylim=span)
            axes.plot(w, heights, color=colour, linewidth=3)
            axes.axvline(w[best], **style.GUIDE)
            (star,) = axes.plot(w[best], heights[best], **style.BEST | {"markersize": 17})
            tag(star, f"best at w = {w[best]:.1f}", f"{side} right", weight="normal", gap=4)

    alt = (
        "Three curves against the weight. The likelihood and its logarithm are hills, and the loss "
        "is a valley. The two tops and the bottom are all at the same weight."
    )
    return Still(draw, alt, size=(9, 2.9))


def one_sample_loss() -> Live:
    """What one prediction costs if the bird is male, and if it is female."""
    grid = np.linspace(np.exp(-5), 1 - np.exp(-5), 999)

    def on_curve(label: int) -> Place:
        return lambda p: (p, _cross_entropy(label, p))

    def draw(figure: Figure) -> Update:
        titles = {1: "If it is male (y = 1): −ln p", 0: "If it is female (y = 0): −ln(1 − p)"}
        dots = {}
        for axes, (label, title) in zip(figure.subplots(1, 2, sharey=True), titles.items()):
            name, colour = list(SEXES.items())[label]
            axes.set(title=title, xlim=(-0.04, 1.04), ylim=(-0.25, 5.3), xlabel=P_AXIS)
            axes.set(ylabel="cost C" if label else "")
            axes.axhline(0, color=style.PALE, linewidth=1)
            axes.plot(grid, _cross_entropy(label, grid), color=colour, linewidth=3)
            axes.plot(grid[label - 1], 5, "^", color=colour, markersize=10)
            dot = moving(axes, name, **style.NOW | {"color": colour})
            dots[label] = dot, tag(dot, "", "above right" if label else "above left", gap=7)
            side = "below left" if label else "below right"
            draggable(axes, x="p", at=on_curve(label), side=side)

        def update(p: float) -> str:
            for label, (dot, words) in dots.items():
                dot.set_data([p], [_cross_entropy(label, p)])
                words.text = f"{_cross_entropy(label, p):.2f}"
            return (
                f"The model says {p:.0%} male. That costs {-np.log(p):.2f} if the bird is male, "
                f"and {-np.log(1 - p):.2f} if it is female."
            )

        return update

    return Live(
        draw,
        "Two curves of cost against p, mirror images of each other. A male's falls from left to "
        "right, and a female's rises. A ring sits on each at p = 0.5.",
        size=(9, 3.4),
        p=slider("p", 0.01, 0.99, 0.5, 0.01),
    )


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
            top = moving(left, f"{name} top", color=colour, linestyle="")
            heading = moving(left, f"{name} heading", color=colour, linestyle="")
            tag(heading, f"{name}s", "")
            blocks[name] = area, heading, top, tag(top, "", "above", gap=2, weight="normal")
        dashed: style.Style = {"color": style.INDIGO, "linestyle": "--", "linewidth": 1.3}
        level, pointer = moving(left, "level", **dashed), moving(right, "pointer", **dashed)
        curve = moving(right, "curve", **LOSS)
        tips = moving(right, "tips", color=style.INDIGO, linestyle="", marker="^", markersize=10)
        star = moving(right, "least", **style.BEST, zorder=9)
        tag(star, "least", "below", weight="normal", gap=11)
        now = moving(right, "now", **style.NOW | {"color": style.INDIGO})
        total = tag(now, "", "above right", gap=7)
        draggable(right, x="p", at=lambda p, q: (p, _cross_entropy(q, p)))

        def update(p: float, q: float, shown: str) -> str:
            spans = {"male": (0, q, -np.log(p)), "female": (q, 1, -np.log(1 - p))}
            for name, (start, end, height) in spans.items():
                area, heading, top, words = blocks[name]
                area.set_xy([(start, 0), (start, height), (end, height), (end, 0)])
                heading.set_data([(start + end) / 2], [2.6])
                top.set_data([(start + end) / 2], [height])
                words.text = f"{end - start:.1f} × {height:.2f}"
            average = _cross_entropy(q, p)
            level.set_data([0, 1], [average, average])
            pointer.set_data([0, p], [average, average])
            now.set_data([p], [average])
            total.text = f"{average:.3f}"
            total.direction = np.array([1 if p <= q else -1, 1])  # inside the valley
            # At first the curve stops at p, so that the learner has to search for its bottom.
            reach = 1 if shown == "whole" else p + 1e-9
            drawn = grid[(grid < reach) & (_cross_entropy(q, grid) < 2.6)]
            ends = drawn[[0, -1] if shown == "whole" else [0]]
            curve.set_data(drawn, _cross_entropy(q, drawn))
            tips.set_data(ends, _cross_entropy(q, ends))
            star.set_data([q if reach > q + 0.01 else np.nan], [_cross_entropy(q, q)])
            return (
                f"{q:.0%} of the birds are male, and the model says {p:.0%}. Its average surprise "
                f"is {-q * np.log(p):.3f} + {-(1 - q) * np.log(1 - p):.3f} ≈ {average:.3f}."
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
        axes.plot(grid, _cross_entropy(q, grid), **LOSS, alpha=0.45)
        for p, side in [(0.5, "below left"), (0.7, "below"), (0.9, "below right")]:
            height, slope = _cross_entropy(q, p), (p - q) / (p * (1 - p))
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
            return (
                f"At z = {fixed_text(z, 1)}, p is {p:.4f}. The product of the first two slopes is "
                f"{slopes[0]} × ({slopes[1]}) ≈ {slopes[2]}."
            )

        return update

    return Live(
        draw,
        "Three curves, each with its tangent for a score of 1.4: the sigmoid, a male's cost against "
        "p, and the first part of his cost against the score.",
        size=(9.4, 3.4),
        z=slider("score z", -5, 4, 1.4, 0.1),
    )


def _boundary(axes: Axes) -> Line2D:
    """A named line, for `_where_score_is_zero` to place."""
    line = moving(axes, "boundary", "the boundary", True, **style.BOUNDARY | {"linewidth": 2})
    tag(line, "boundary", "", along=0.17)
    return line


class _Shading(Confidence):
    """The tints of two classes, with a line at each labelled level."""

    def __init__(self, axes: Axes, colours: dict[str, str]) -> None:
        super().__init__(axes, colours)
        labels = {label.line: label for label in axes.findobj(Label)}
        self.levels = []
        for sign, colour, areas, spots in zip((-1, 1), colours.values(), self.areas, self.spots):
            for level, spot in spots.items():
                area = areas[1 + self.LEVELS.index(level)]
                area.set(edgecolor=(colour, 0.9), linewidth=0.8)
                labels[spot].gap = 0
                self.levels.append((sign, level, area, labels[spot]))

    def show_model(self, theta: Array) -> None:
        """Shade for these parameters, and keep each label on its own side of the boundary."""
        self.show(np.array([np.zeros(3), theta]))
        is_crowded = np.hypot(*theta[1:]) > 5  # the bands are then too narrow to hold a label
        for sign, level, area, label in self.levels:
            label.direction = sign * np.sign(theta[1:]) if is_crowded else np.zeros(2)
            label.set_visible(level == 0.99 or not is_crowded)
            for end in np.asarray(label.line.get_xydata()):
                corners = area.get_xy()
                on_line = np.isclose((corners - end) @ theta[1:], 0, atol=1e-6)
                other = max(corners[on_line], key=lambda corner: math.dist(corner, end))
                # In from the panel's edge, which would push the label off its line.
                label.line.set_data(*(end + 0.1 * (other - end))[:, None])


def _where_score_is_zero(theta: Array) -> Array:
    """Two far-apart points of the line b + w·x = 0, as a row of x₁ and a row of x₂."""
    b, w = theta[0], theta[1:]
    nearest, along = -b * w / (w @ w), 20 * np.array([-w[1], w[0]]) / np.hypot(*w)
    return np.transpose([nearest - along, nearest + along])


def _squeezed_scale(axes: Axes) -> None:
    """An ordinary scale up to 1 and a short logarithmic one above, so that wild runs show too."""
    per_tenfold = 0.11

    def to_height(loss: Any) -> Array:
        return np.minimum(loss, 1) + per_tenfold * np.log10(np.maximum(loss, 1))

    def to_loss(height: Any) -> Array:
        return np.minimum(height, 1) * 10 ** (np.maximum(height - 1, 0) / per_tenfold)

    axes.set_yscale("function", functions=(to_height, to_loss))
    ticks = [0, 0.2, 0.4, 0.6, 0.8, 1, 10, 100, 1000]
    axes.set(ylim=(0, 2000), yticks=ticks, yticklabels=[short_text(tick) for tick in ticks])
    axes.axhspan(1, 2000, color=style.PALE, alpha=0.25, linewidth=0)
    axes.set(ylabel="loss J (squeezed above 1)")


def training() -> Live:
    """Mini-batch descent draws a boundary between the sexes, and grows sure of it."""
    X, y = all_penguins()
    loss, steps = CrossEntropy(X, y), 120

    @lru_cache(maxsize=4)
    def run(rate: float, batch: int) -> Trace:
        return gradient_descent(loss, rate, steps, batch, start=[0, 1, -1])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.25, 1])
        left.set(title="The deeper the colour, the surer the model", **PLANE)
        shading = _Shading(left, SEXES)
        # The birds and their key are in the moving layer, or the tints would lie over them.
        box = moving_area(left, "key", "white", 1, edgecolor=style.GREY, linewidth=0.8)
        box.set_xy([(1.15, 2.05), (2.95, 2.05), (2.95, 2.95), (1.15, 2.95)])
        for label, (name, colour) in enumerate(SEXES.items()):
            birds = moving_dots(left, f"{name}s", color=colour, markersize=4.5)
            birds.set_data(*X[y == label].T)
            key = moving(left, f"{name} key", color=colour, marker="o", markersize=6)
            key.set_data([1.35], [2.3 + 0.4 * label])
            tag(key, f"= {name}", weight="normal")
        boundary = _boundary(left)
        rims = moving_dots(left, "batch", color=style.INK, markersize=9.5, zorder=3)
        lit = [
            moving_dots(left, f"lit {name}s", color=colour, markersize=7, zorder=4)
            for name, colour in SEXES.items()
        ]
        curve = LossSoFar(right, steps)
        right.set(title="When does the loss stop falling?")
        _squeezed_scale(right)

        def update(rate: float, batch: int, step: float) -> str:
            trace, now = run(rate, batch), math.ceil(step)
            theta, rows = until(trace.path, step)[-1], rows_by_step(loss.m, batch, steps)[now]
            boundary.set_data(*_where_score_is_zero(theta))
            shading.show_model(theta)
            rims.set_data(*X[rows].T)
            for label, dots in enumerate(lit):
                dots.set_data(*X[rows[y[rows] == label]].T)
            accuracy = ((loss.predict(trace.path[now]) >= 0.5) == y).mean()
            short = " (an epoch's last)" if len(rows) < batch else ""
            ringed = f"Black rims mark this batch of {len(rows)}{short}." if now else ""
            return (
                f"{curve.show(trace, step)}, and {accuracy:.0%} of the verdicts are right. {ringed}\n"
                f"{LossSoFar.warning(trace, now)}"
            )

        return update

    return Live(
        draw,
        "Left: 333 penguins by bill depth and body mass, with a boundary that does not yet divide "
        "the sexes. Right: the loss against the step, falling over the first two steps.",
        size=(9, 3.9),
        step=playable(slider("step", 0, steps, 2), seconds=20, glide=True),
        rate=log_slider("learning rate", 0.01, 1000, 1),
        batch=notches("batch size", [1, 2, 4, 8, 16, 32, 64, 128, loss.m], 32),
    )


def rounded_cost() -> Still:
    """A female's cost against her score: as it is, and as the computer finds it by way of p."""
    z = np.linspace(-10, 50, 1201)
    with np.errstate(divide="ignore"):
        by_way_of_p = -np.log(1 - sigmoid(z))
    last = np.flatnonzero(np.isfinite(by_way_of_p))[-1]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(title="By way of p, a large cost turns into infinity", xlim=(-10, 50))
        axes.set(xlabel="score z", ylabel="cost C of a female", ylim=(-3, 58))
        (true,) = axes.plot(z, np.logaddexp(0, z), color=SEXES["female"], linewidth=6, alpha=0.7)
        tag(true, "true cost", "below right", along=0.87, gap=3)
        (found,) = axes.plot(z, by_way_of_p, color=style.INK, linewidth=1.4)
        tag(found, "the computer's −ln(1 − p)", "above left", along=0.65, gap=2)
        (leap,) = axes.plot([z[last]] * 2, [by_way_of_p[last], 56], color=style.INK, linewidth=1.4)
        tag(arrowheads(leap), f"infinite beyond z = {z[last]:.1f}", "left", along=0.8)

    alt = (
        "The true cost is near zero for negative scores, and then climbs in a straight line. The "
        "computer's cost follows it until a score of about 37, and there leaps to infinity."
    )
    return Still(draw, alt, size=(7.5, 3.3))


def entropy_and_divergence() -> Still:
    """The cross-entropy as entropy plus KL divergence, for 0.7 and 0.9 each way round."""
    grid = 1 - np.geomspace(0.6, 1e-5, 600)  # the wall is very close to 1

    def draw(figure: Figure) -> None:
        for axes, (q, p) in zip(figure.subplots(1, 2, sharey=True), [(0.7, 0.9), (0.9, 0.7)]):
            entropy, total = _cross_entropy(q, q), _cross_entropy(q, p)
            axes.set(title=f"The truth is {q}, the model says {p}", xlabel=P_AXIS)
            axes.set(xlim=(0.4, 1.02), ylim=(0, 1), ylabel="average surprise" if q < p else "")
            in_view = grid[_cross_entropy(q, grid) < 0.96]
            heights = _cross_entropy(q, in_view)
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


def separable() -> Live:
    """Gentoos against the rest: the sigmoid steepens without end, unless a penalty stops it."""
    X, y = all_penguins()[0], (load_penguins()["species"] == "Gentoo") * 1.0
    loss, grid = CrossEntropy(X, y), np.linspace(-3, 3, 200)
    steps = [
        *range(1, 10),
        *(k * unit for unit in (1, 10, 100) for k in (10, 15, 20, 30, 50, 70)),
        10_000,
    ]

    @lru_cache
    def path(strength: float) -> Array:
        return gradient_descent(CrossEntropy(X, y, l2=strength), 1.0, steps[-1]).path

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(title="A line can divide these birds perfectly", **PLANE)
        right.set(title="The sigmoid across the boundary", xlim=(-3, 3), ylim=(-0.15, 1.15))
        right.set(xlabel="distance from the boundary", ylabel="probability of Gentoo")
        right.set(yticks=[0, 0.5, 1])
        right.axvline(0, **style.BOUNDARY)
        rows = []
        for label, (name, colour) in enumerate(SPECIES.items()):
            left.plot(*X[y == label].T, "os"[label], color=colour, markersize=3.5)
            note(left, *[(1.6, -2.2), (-2.2, 2.2)][label], f"{name}s", color=colour, weight="bold")
            rows.append(moving_dots(right, f"{name}s", color=colour, markersize=6, alpha=0.6))
            note(right, [-1.5, 1.5][label], [-0.09, 1.09][label], f"{name}s", color=colour)
        shading, boundary = _Shading(left, SPECIES), _boundary(left)
        curve = moving(right, "curve", **style.MODEL | {"linewidth": 3})

        def update(step: int, strength: float) -> str:
            theta = path(strength)[step]
            length = np.hypot(*theta[1:])
            boundary.set_data(*_where_score_is_zero(theta))
            shading.show_model(theta)
            distances = loss.X1 @ theta / length
            for label, row in enumerate(rows):
                row.set_data(distances[y == label], y[y == label])
            curve.set_data(grid, sigmoid(length * grid))
            return (
                f"Step {step:,}: {((distances >= 0) == y).sum()} of {loss.m} verdicts are right. "
                f"The cross-entropy is {loss(theta):.4f}, and the length of w is {length:.2f}."
            )

        return update

    return Live(
        draw,
        "Left: the Gentoos lie apart from the other penguins, with a straight boundary between. "
        "Right: after one step, a gentle sigmoid runs from the others to the Gentoos.",
        size=(9, 3.8),
        step=playable(notches("step", steps, 1), seconds=9),
        strength=notches("penalty strength s", [0, 0.001, 0.01, 0.1], 0),
    )


def growing_weights(plain: Array, penalised: Array) -> Still:
    """The length of w along two paths."""
    lines = {
        label: (np.arange(1, len(path)), np.linalg.norm(path[1:, 1:], axis=1), look)
        for label, path, look in [
            ("no penalty", plain, LOSS),
            ("with a penalty", penalised, {"color": style.GREEN, "linewidth": 3, "ls": "--"}),
        ]
    }
    return chart(
        "Without a penalty the weights never stop growing. With one they level off.",
        lines,
        {"no penalty": ("above left", 0.4), "with a penalty": ("above", 0.3)},
        title="The penalty stops the weights from growing",
        xscale="log",
        xlabel="step (log scale)",
        ylabel="length of w",
        ylim=(0, None),
    )
