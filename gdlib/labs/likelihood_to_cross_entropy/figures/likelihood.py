"""Lesson 07: from the likelihood of the labels to one sample's cost."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.classifiers import HandSigmoid
from gdlib.labs.examples import adelie, labelled_points
from gdlib.labs.likelihood_to_cross_entropy.figures.pieces import P_AXIS, SEXES, cross_entropy
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import segments
from gdlib.live.handles import Place
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import short_text
from gdlib.losses import sigmoid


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
        slide, tilt = curve.slide.invitation, curve.tilt.invitation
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
        heights = [
            blank(middle, f"top {bird}", side="above", size=10, weight="normal", gap=1, minor=True)
            for bird in birds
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
            for bird, height, value in zip(birds, heights, likelihoods):
                height.move_to(float(bird), value)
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
        return lambda p: (p, cross_entropy(label, p))

    def draw(figure: Figure) -> Update:
        titles = {1: "If it is male (y = 1): −ln p", 0: "If it is female (y = 0): −ln(1 − p)"}
        dots = {}
        for axes, (label, title) in zip(figure.subplots(1, 2, sharey=True), titles.items()):
            name, colour = list(SEXES.items())[label]
            axes.set(title=title, xlim=(-0.04, 1.04), ylim=(-0.25, 5.3), xlabel=P_AXIS)
            axes.set(ylabel="cost C" if label else "")
            axes.axhline(0, color=style.PALE, linewidth=1)
            axes.plot(grid, cross_entropy(label, grid), color=colour, linewidth=3)
            axes.plot(grid[label - 1], 5, "^", color=colour, markersize=10)
            dot = moving(axes, name, **style.NOW | {"color": colour})
            dots[label] = dot, tag(dot, "", "above right" if label else "above left", gap=7)
            side = "below left" if label else "below right"
            draggable(axes, x="p", at=on_curve(label), side=side)

        def update(p: float) -> str:
            for label, (dot, words) in dots.items():
                dot.set_data([p], [cross_entropy(label, p)])
                words.text = f"{cross_entropy(label, p):.2f}"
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
