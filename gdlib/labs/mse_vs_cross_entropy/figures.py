"""Figures for lesson 08."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import blended_transform_factory

from gdlib.data import standardise
from gdlib.inputs import Array
from gdlib.labs.examples import adelie, all_penguins, labelled_points
from gdlib.labs.learner_paths import by_gradient, compare_paths
from gdlib.live import (
    Live,
    Still,
    Update,
    draggable,
    log_slider,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import chart, segments, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, is_outside, moving_area, visible_parts
from gdlib.live.numbers import decimal_text, fixed_text, short_text
from gdlib.live.solids import solid_surface
from gdlib.losses import CrossEntropy, Loss, SigmoidSquaredError, sigmoid
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.second_order import newton

SQUARED, ENTROPY = "squared error", "cross-entropy"
LOOKS: dict[str, style.Style] = {
    SQUARED: style.SQUARED_ERROR | {"linewidth": 2.6},
    ENTROPY: style.CROSS_ENTROPY | {"linewidth": 2.6},
}
COLOURS = {name: look["color"] for name, look in LOOKS.items()}
DOTS = {name: style.NOW | {"color": colour, "zorder": 6} for name, colour in COLOURS.items()}
LARGE_SLOPE = 0.05  # a penguin with a slope above this gets a halo
HALO: style.Style = {
    "color": style.BLUE,
    "ls": "",
    "marker": "o",
    "ms": 7.5,
    "mfc": "none",
    "mew": 0.6,
}
REACH = np.array([16.0, 10.0])  # the landscapes run this far from zero, in b and in w
TEN_SAMPLES = SigmoidSquaredError(
    [-10, -6, 1, 1.5, 2, 2.5, 7, 8, 9, 10], [0, 1, 0, 0, 0, 0, 1, 1, 1, 1]
)


def _both(X: Any, y: Any) -> dict[str, Loss]:
    return {SQUARED: SigmoidSquaredError(X, y), ENTROPY: CrossEntropy(X, y)}


def _score_label(left: str, right: str) -> str:
    """The name of a score axis. Its gaps are em spaces, as a browser would close up plain ones."""
    return f"← sure and {left}\N{EM SPACE} score z \N{EM SPACE}sure and {right} →"


def _neuron(axes: Axes, name: str) -> Callable[[float], None]:
    """Draw input → neuron → a bar for its output, and return what shows a given score."""
    colour = COLOURS[name]
    axes.set(xlim=(-1.3, 1.25), ylim=(-1.6, 1.2))
    axes.set_title(f"Trained with {name}", color=colour)
    axes.set_axis_off()
    note(axes, -1.29, -0.3, "x = 1", "right", gap=0)
    arrowheads(axes.plot(*segments([-0.95, -0.25], -0.3, [-0.5, -0.05], -0.3), color=style.INK)[0])
    axes.plot(-0.36, -0.3, "o", ms=23, mfc="white", mec=colour, mew=2.5)
    note(axes, -0.36, -0.3, "σ", size=13)
    bar: style.Style = {"linewidth": 13, "solid_capstyle": "butt"}
    axes.plot([0, 1], [-0.3, -0.3], color=style.PALE, alpha=0.5, **bar)
    output = moving(axes, f"{name} output", color=colour, **bar)
    weights, p = (note(axes, x, 0.6, "", color=colour, weight="bold") for x in (-0.85, 0.5))
    weights.set_animated(True)
    p.set_animated(True)

    def show(z: float) -> None:
        output.set_data([0, float(sigmoid(z))], [-0.3, -0.3])
        weights.text, p.text = f"b = w = {fixed_text(z / 2)}", f"p = {sigmoid(z):.5f}"

    return show


def neuron_race() -> Live:
    """One neuron unlearns a mistake under each loss."""
    losses, steps = _both([1], [0]), 300

    @lru_cache(maxsize=8)
    def run(name: str, score: float, rate: float) -> Array:
        """A row for each step: its number and the score."""
        z, loss = np.full(steps + 1, score, dtype=float), losses[name]
        for k in range(steps):  # b and w both move by the rate times the slope, and z = b + w
            z[k + 1] = z[k] - 2 * rate * loss.slope(z[k], loss.y[0])
        return np.column_stack([range(steps + 1), z])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 1, height_ratios=[1.3, 3.9])
        top, bottom = grid[0].subgridspec(1, 2), grid[1].subgridspec(1, 2, width_ratios=[1, 1.5])
        neurons = {name: _neuron(figure.add_subplot(top[k]), name) for k, name in enumerate(LOOKS)}
        # A rule, or each neuron would seem to head the panel below it.
        across = blended_transform_factory(figure.transFigure, figure.axes[0].transAxes)
        figure.add_artist(
            Line2D([0.01, 0.99], [0.1, 0.1], lw=1, color=style.GREY, transform=across)
        )
        curve, outputs = figure.add_subplot(bottom[0]), figure.add_subplot(bottom[1])
        z = np.linspace(-7, 11, 91)
        curve.plot(z, sigmoid(z), color=style.GREY)
        curve.set(xlim=(-7, 11), xlabel="score z = b + w", title="Both neurons, on the sigmoid")
        draggable(
            curve,
            x="score",
            at=lambda score: (score, float(sigmoid(score))),
            says="drag the start",
            side="below right",
        )
        for axes in (curve, outputs):
            axes.axhline(0.5, **style.GUIDE)
            axes.set(ylim=(-0.17, 1.17), yticks=[0, 0.5, 1], ylabel="output p")
        outputs.set(xlim=(-10, steps + 115), xticks=range(0, steps + 1, 100))  # room for the names
        outputs.set(xlabel="step", title="How soon does p fall towards 0?")
        lines, places, ends = {}, {}, {}
        for name, size, side in [(SQUARED, 12, "above right"), (ENTROPY, 8, "below right")]:
            dot = DOTS[name] | {"markersize": size}  # so that both show at the start
            lines[name] = moving(outputs, name, **LOOKS[name])
            places[name] = moving(curve, f"{name} score", f"{name}'s score", **dot)
            ends[name] = moving(outputs, f"{name} now", **dot)
            tag(ends[name], name, side, gap=4)

        def update(score: float, rate: float, step: float) -> str:
            said = []
            for name in LOOKS:
                count, z = until(run(name, score, rate), step).T
                p = sigmoid(z)
                neurons[name](z[-1])
                lines[name].set_data(count, p)
                places[name].set_data(z[-1:], p[-1:])
                ends[name].set_data(count[-1:], p[-1:])
                answer = f"yes, since step {np.argmax(p < 0.5)}" if p[-1] < 0.5 else "not yet"
                said.append(f"{name.capitalize()}: {answer}.")
            return f"Step {math.ceil(step)}. Is p below 0.5? {' '.join(said)}"

        return update

    return Live(
        draw,
        "Two neurons, one for each loss, have set off from the same wrong score. One panel shows "
        "their places on the sigmoid, and the other traces their outputs step by step.",
        size=(9, 4.4),
        score=slider("starting score z", 0, 10, 2, 0.25),
        rate=notches("learning rate", [0.015, 0.05, 0.15, 0.5, 1.5, 5, 15, 50, 150], 0.15),
        step=playable(slider("step", 0, steps, 20, 2), seconds=10, glide=True),
    )


def slopes() -> Live:
    """Each cost and its slope against the score, for a sample labelled 0."""
    losses, z, y = _both([1], [0]), np.linspace(-6.5, 6.5, 201), np.zeros(1)

    def draw(figure: Figure) -> Update:
        panels = figure.subplots(2, 2, sharex=True, height_ratios=[1.15, 1])
        tangents, dots, labels = {}, {}, {}
        for (top, bottom), (name, loss), highest in zip(panels.T, losses.items(), [0.5, 6]):
            top.plot(z, loss.cost(z, y), **LOOKS[name])
            top.set(xlim=(z[0], z[-1]), ylim=(-0.2 * highest, 1.3 * highest), ylabel="cost")
            top.set_yticks([0, highest / 2, highest])
            top.set_title(f"{name.capitalize()}, for y = 0", color=COLOURS[name])
            bottom.plot(z, loss.slope(z, y), **LOOKS[name])
            bottom.set(ylim=(-0.1, 1.1), yticks=[0, 0.5, 1], ylabel="slope", title="Its slope")
            bottom.set(xlabel=_score_label("right", "wrong"))
            tangents[name] = moving(
                top, f"{name} tangent", "tangent", endless=True, color=style.GOLD
            )
            dots[name] = (
                moving(top, f"{name} height", **DOTS[name]),
                moving(bottom, f"{name} slope", **DOTS[name]),
            )
            labels[name] = tag(dots[name][0], "", "above left", gap=10)
            draggable(top, x="score", at=_on_curve(loss), side="below right")
        (true_size,) = panels[0, 1].plot(z, losses[SQUARED].cost(z, y), color=style.RED, alpha=0.35)
        tag(true_size, SQUARED, "below left", weight="normal", size=10, gap=3)

        def update(score: float) -> str:
            at, around, said = np.array([score]), np.array([-1.5, 1.5]), []
            for name, loss in losses.items():
                height, slope = loss.cost(at, y), loss.slope(at, y)
                tangents[name].set_data(score + around, height + slope * around)
                dots[name][0].set_data(at, height)
                dots[name][1].set_data(at, slope)
                labels[name].text = f"slope {decimal_text(slope[0])}"
                said.append(f"{decimal_text(slope[0])} for {name}")
            return (
                f"At z = {fixed_text(score)}, p = {sigmoid(score):.4f}. "
                f"The slope is {' and '.join(said)}."
            )

        return update

    return Live(
        draw,
        "Each cost against the score, with a tangent at the chosen score, and each slope beneath.",
        size=(9, 4.8),
        score=slider("score z", -6, 6, 4, 0.25),
    )


def _on_curve(loss: Loss) -> Callable[[float], tuple[float, float]]:
    """Where a ring sits on the loss of one sample. With w = 0, the bias is the score."""
    return lambda score: (score, loss([score, 0]))


def your_gradient(sigmoid_mse_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the Adelie penguins with the learner's ``sigmoid_mse_gradient``."""
    mass, male = adelie()
    loss = SigmoidSquaredError(standardise(mass), male)
    rate = log_slider("learning rate", 0.1, 1000, 20)
    steps, view = by_gradient(sigmoid_mse_gradient, loss), ((-7, 7), (-5, 11))
    return compare_paths(steps, loss, (3, -3), view, rate, newton(loss).theta)


def _where_positive(theta: Array, reach: float) -> tuple[Array, Array]:
    """The part of a square about zero in which the score is positive, and the boundary in it."""
    corners = reach * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
    scores = theta[0] + corners @ theta[1:]
    region, boundary = [], []
    for start, end, before, after in zip(corners, corners[1:], scores, scores[1:]):
        if before >= 0:
            region.append(start)
        if (before >= 0) != (after >= 0):
            boundary.append(start + (end - start) * before / (before - after))
            region.append(boundary[-1])
    return np.reshape(region or corners[0], (-1, 2)), np.reshape(boundary, (-1, 2))


def penguin_race() -> Live:
    """Both losses unlearn a wrong start on the penguins. Halos mark the birds with large slopes."""
    X, male = all_penguins()
    losses, reach = _both(X, male), 2.9
    shown = [*range(30), *range(30, 100, 5), *range(100, 500, 25), *range(500, 2001, 50)]

    @lru_cache(maxsize=8)
    def run(name: str, start: int, rate: int) -> Array:
        """The path, by a bare loop: `gradient_descent` would warn of the rates that are too large."""
        path = [np.array([0.0, start, start])]
        for _ in range(shown[-1]):
            path.append(path[-1] - rate * losses[name].gradient(path[-1]))
        return np.array(path)

    def draw(figure: Figure) -> Update:
        regions, boundaries, halos = {}, {}, {}
        for axes, name in zip(figure.subplots(1, 2), losses):
            labelled_points(axes, X[:, 0], X[:, 1], male, [(-1.8, -1.3), (2.1, 2.3)], scale=0.75)
            note(axes, -reach, -2.6, "shaded: the model says male", "right")
            axes.set(xlim=(-reach, reach), ylim=(-reach, reach))
            axes.set(xlabel="bill depth (standardised)", ylabel="body mass (standardised)")
            axes.set_title(f"Which birds teach {name}?", color=COLOURS[name])
            regions[name] = moving_area(axes, f"{name} says male", style.WINE, 0.1)
            boundaries[name] = moving(axes, f"{name} boundary", **style.BOUNDARY)
            halos[name] = moving(axes, f"{name} halos", **HALO)

        def update(start: int, rate: int, step: int) -> str:
            said = []
            for name, loss in losses.items():
                theta = run(name, start, rate)[step]
                z = loss.X1 @ theta
                region, boundary = _where_positive(theta, reach)
                is_large = np.abs(loss.slope(z, male)) > LARGE_SLOPE
                regions[name].set_xy(region)
                boundaries[name].set_data(*boundary.T)
                halos[name].set_data(*X[is_large].T)
                right = ((z >= 0) == male).mean()
                said.append(
                    f"{name.capitalize()}: {right:.0%} labelled rightly, and halos on "
                    f"{is_large.sum()} of {len(male)} birds."
                )
            return f"Step {step:,}. " + "\n".join(said)

        return update

    return Live(
        draw,
        "The penguins, drawn once for each loss. The model calls the shaded side male, which is the "
        "wrong way round. Halos mark the birds whose slopes are large.",
        size=(9, 3.9),
        start=notches("starting weights", [-24, -12, -6, -3], -6),
        rate=notches("learning rate", [1, 10, 100, 1000, 10000], 1),
        step=playable(notches("step", shown, 0), seconds=14),
    )


def recovery(accuracies: dict[str, Array]) -> Still:
    """Accuracy along each run."""
    lines = {k: (np.arange(1, len(a)), 100 * a[1:], LOOKS[k]) for k, a in accuracies.items()}
    last = max(map(len, accuracies.values()))
    return chart(
        "From a confidently wrong start, cross-entropy recovers long before squared error does.",
        {"a coin toss": ([1, last], [50, 50], style.GUIDE)} | lines,
        {"a coin toss": ("above right", 0), ENTROPY: ("above", 0.03), SQUARED: ("above", 0.02)},
        xscale="log",
        ylim=(0, 100),
        xlabel="step (log scale)",
        ylabel="penguins labelled rightly (%)",
        title="At the same learning rate, cross-entropy recovers far sooner",
    )


def chords() -> Live:
    """The chord test on both losses, for a sample labelled 1."""
    losses, z, y = _both([1], [1]), np.linspace(-6.5, 6.5, 201), np.ones(1)

    def panel(axes: Axes, name: str, highest: float) -> Callable[[float, float], str]:
        """Draw one loss, and return what lays a chord on it and gives the verdict."""
        loss = losses[name]
        axes.plot(z, loss.cost(z, y), **LOOKS[name])
        axes.set(xlim=(z[0], z[-1]), ylim=(-0.16 * highest, 1.16 * highest), ylabel="cost")
        axes.set(xlabel=_score_label("wrong", "right"))
        axes.set_title(f"{name.capitalize()}, for y = 1", color=COLOURS[name])
        under = moving_area(axes, f"{name} under", style.SKY, 0.4)
        over = moving_area(axes, f"{name} over", style.GOLD, 0.6)
        chord = moving(axes, f"{name} chord", color=style.INK, linewidth=1.6)
        label = tag(chord, "chord", "above right", 0.5, weight="normal", gap=3)
        on_curve = _on_curve(loss)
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
        {name: (z, loss.slope(z, y), LOOKS[name]) for name, loss in _both([1], [1]).items()},
        {SQUARED: ("below left", 0.38), ENTROPY: ("below right", 0.45)},
        xlabel=_score_label("wrong", "right"),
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


def two_minima(loss: Loss = TEN_SAMPLES, minima: Sequence[float] = (-4.84, 7.99)) -> Live:
    """Descent on a squared error with these minima, beside cross-entropy on the same samples.

    Only the first parameter moves. If that is the bias, the weight is held at 1.
    """
    losses = {SQUARED: loss, ENTROPY: CrossEntropy.from_arrays(loss.X1, loss.y, loss.penalty)}
    held, steps = [1.0] * (loss.X1.shape[1] - 1), 500
    moved, letter = ("bias", "b") if held else ("weight", "w")
    reach = max(3, round(1.5 * np.abs(minima).max()))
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


def _on_surface(axes: Any, name: str, loss: Loss) -> Callable[[Line2D, Array], None]:
    """Add a path to a solid. Return what copies it from its line on the map, given its losses."""
    path, end, exits = (
        axes.plot([], [], [], animated=True, gid=f"{name}{part}", **look)[0]
        for part, look in [
            ("", LOOKS[name]),
            (" end", DOTS[name]),
            (" exits", DOTS[name] | {"marker": "^", "markersize": 12}),
        ]
    )

    def show(on_map: Line2D, heights: Array) -> None:
        points = np.column_stack([on_map.get_xydata(), heights])
        is_inside = (np.abs(points[:, :2]) <= REACH).all(axis=1)
        end.set_data_3d(*points[-1:][is_inside[-1:]].T)
        rim = points[:0]
        if not is_inside.all():
            shares = np.stack(visible_parts(on_map), axis=1).reshape(-1, 2)
            thetas = (1 - 2 * shares) * REACH  # the map's axes run backwards
            lifted = np.column_stack([thetas, losses_along(loss, thetas)])
            rim = lifted[is_outside(shares)]
            points = np.insert(lifted, range(2, len(lifted), 2), np.nan, axis=0)
        path.set_data_3d(*points.T)
        exits.set_data_3d(*np.vstack([rim[:1], rim[-1:]]).T)

    return show


def surfaces() -> Live:
    """Both landscapes on the Adelie penguins, as solids and as maps, each with its path."""
    mass, male = adelie()
    losses, steps = _both(standardise(mass), male), 80
    across, up = ((-reach, reach) for reach in REACH)
    levels = {SQUARED: [0.06, 0.12, 0.2, 0.27, 0.35], ENTROPY: [0.5, 1, 2, 4, 6, 8]}
    tops = {SQUARED: 0.5, ENTROPY: 14}
    titles = {SQUARED: "Squared error levels off", ENTROPY: "Cross-entropy keeps rising"}
    landmarks = [("plateau", (-3.8, -6.5)), ("shelf", (-12, 1)), ("shelf", (12, 1))]
    names = {"xlabel": "bias b", "ylabel": "weight w", "xticks": [-10, 0, 10], "yticks": [-8, 0, 8]}

    @lru_cache(maxsize=8)
    def run(name: str, b: float, w: float, rate: float) -> Array:
        """A row for each step: b, w and the loss."""
        trace = gradient_descent(losses[name], rate, steps, start=[b, w])
        return np.column_stack([trace.path, trace.losses])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 2, height_ratios=[1.7, 1])
        paths, ends, solids = {}, {}, {}
        for place, (name, loss) in enumerate(losses.items()):
            best = newton(loss).theta
            solid = solid_surface(figure, grid[0, place], loss, across, up, levels[name], **names)
            solid.set(zlim=(0, tops[name]), zticks=[0, tops[name] / 2, tops[name]])
            solid.set_title(titles[name], color=COLOURS[name])
            solid.zaxis.set_rotate_label(False)
            solid.set_zlabel("loss J", rotation=90)
            solid.zaxis.set_ticks_position("upper")  # away from the weight's ticks
            solid.zaxis.set_label_position("upper")
            solid.view_init(elev=22, azim=104)  # from the valley's mouth, so that no hill hides it
            solid.set_box_aspect((1.6, 1.2, 0.95), zoom=1.12)
            solid.plot(*best, loss(best), **style.BEST)
            flat = figure.add_subplot(grid[1, place])
            contour_map(flat, loss, across, up, best, 70, levels[name], title="From above", **names)
            flat.set(xlim=across[::-1], ylim=up[::-1])  # the same way round as the solid
            for word, theta in landmarks if name == SQUARED else []:
                solid.text(*theta, loss(theta), word, ha="center", weight="bold", zorder=3)
                note(flat, *theta, word, color=style.SLATE, minor=True)
            draggable(flat, x="b", y="w", side="right")
            solids[name] = _on_surface(solid, name, loss)
            called = f"{name} path"
            paths[name] = arrowheads(moving(flat, called, called, **LOOKS[name] | {"linewidth": 2}))
            ends[name] = moving(flat, f"{name} now", called, **DOTS[name])

        def update(b: float, w: float, rate: float, step: float) -> str:
            results = []
            for name, loss in losses.items():
                rows = until(run(name, b, w, rate), step)
                paths[name].set_data(*rows[:, :2].T)
                ends[name].set_data(*rows[-1:, :2].T)
                solids[name](paths[name], rows[:, 2])
                results.append(f"{name} {((loss.predict(rows[-1, :2]) >= 0.5) == male).mean():.0%}")
            return f"Step {math.ceil(step)}. Penguins labelled rightly: {', '.join(results)}."

        return update

    return Live(
        draw,
        "Each loss as a landscape, with its map beneath. Squared error has a high plateau, two "
        "level shelves and a narrow valley. Cross-entropy is one wide bowl.",
        size=(9, 5.9),
        b=slider("starting bias b", -14, 14, 4, 0.5),
        w=slider("starting weight w", -9, 9, -8, 0.5),
        rate=notches("learning rate", [0.1, 0.3, 1, 3, 10, 30, 100], 1),
        step=playable(slider("step", 0, steps, 0), seconds=7, glide=True),
    )


def same_aim() -> Still:
    """Each loss, averaged over birds of which 70% are male, against the probability given."""
    p, q = np.linspace(0.1, 0.97, 88), 0.7
    z = np.log(p / (1 - p))

    def draw(figure: Figure) -> None:
        for axes, (name, loss) in zip(figure.subplots(1, 2), _both([1], [1]).items()):
            average = q * loss.cost(z, np.ones(1)) + (1 - q) * loss.cost(z, np.zeros(1))
            axes.plot(p, average, **LOOKS[name])
            (star,) = axes.plot(p[average.argmin()], average.min(), **style.BEST)
            tag(star, "least at p = 0.7", "below", weight="normal", gap=8)
            axes.set(xlim=(0, 1), ylim=(0, None), xlabel="predicted p", ylabel="average loss")
            axes.set_title(f"{name.capitalize()} aims at the truth", color=COLOURS[name])

    return Still(
        draw,
        "Each loss, averaged over birds of which 70% are male, is least at a prediction of 0.7.",
        size=(9, 3),
    )
