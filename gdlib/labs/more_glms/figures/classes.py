"""Lesson 12: the softmax, and softmax regression on the three species of penguin."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from gdlib.data import load_penguins, standardise
from gdlib.inputs import Array
from gdlib.labs.classifiers import Confidence
from gdlib.labs.diagrams import Grid, page, write
from gdlib.labs.more_glms.figures.pieces import COLOURS, SPECIES, bars
from gdlib.live import (
    Live,
    Still,
    Update,
    choice,
    draggable,
    log_slider,
    moving,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import by_step, trouble, until
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import arrowheads, moving_area, moving_dots, still_arrow
from gdlib.live.numbers import fixed_text, vector_text
from gdlib.losses import Softmax, softmax
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

SCORES = np.array([1.0, 0, -1])  # of the bird that the lesson follows by hand
WIDTH = 0.7  # of a species' bar
FOUR_BIRDS = np.array([[1, -1], [1, 0], [1, 1], [1, 2]])  # a column of ones, and one feature
THETA = np.array([[0, 1, -1], [0, 1, 2]])


class _SpeciesBars:
    """A bar for each species with its number, named "Adelie <what>" and so on."""

    def __init__(self, axes: Axes, what: str, gap: float = 2, **settings: Any) -> None:
        axes.set(xlim=(-0.6, 2.6), ylabel=what, **settings)
        axes.set_xticks(range(3), SPECIES, size=10.5)
        self.bars = [moving_area(axes, f"{name} {what}", c, 0.8) for name, c in COLOURS.items()]
        self.numbers = [blank(axes, f"{name} {what} number", gap=gap) for name in SPECIES]

    def show(self, heights: Array, decimals: int) -> None:
        for k, (bar, words, height) in enumerate(zip(self.bars, self.numbers, heights)):
            bar.set_xy(bars([k], [height], WIDTH))
            words.move_to(k, height)
            words.text = fixed_text(height, decimals)
            words.direction = np.array([0, -1 if height < 0 else 1])


def _probability_bars(axes: Axes, title: str, top: float = 1.14) -> _SpeciesBars:
    return _SpeciesBars(axes, "probability", title=title, ylim=(0, top), yticks=[0, 0.5, 1])


def three_scores() -> Live:
    """Three scores become three amounts, and then three probabilities."""

    def draw(figure: Figure) -> Update:
        first, second, third = figure.subplots(1, 3)
        scores = _SpeciesBars(first, "score", 9, title="Drag the scores", ylim=(-2.8, 2.8))
        amounts = _SpeciesBars(second, "amount", title="1. Take exp of each", ylim=(0, 8.4))
        shares = _probability_bars(third, "2. Divide by the total")
        first.axhline(0, color=style.GREY, linewidth=0.8)
        draggable(first, y="adelie", at=lambda adelie: (0, adelie), says="")
        draggable(first, y="chinstrap", at=lambda chinstrap: (1, chinstrap), says="")
        draggable(first, y="gentoo", at=lambda gentoo: (2, gentoo), says="")

        def update(adelie: float, chinstrap: float, gentoo: float) -> str:
            z = np.array([adelie, chinstrap, gentoo])
            scores.show(z, 1)
            amounts.show(np.exp(z), 3)
            shares.show(softmax(z), 3)
            return f"The three amounts have a total of {np.exp(z).sum():.3f}."

        return update

    return Live(
        draw,
        "Three bar charts: a score for each species, the exponential of each score, and each "
        "exponential's share of their total.",
        size=(9, 3.5),
        **{name.lower(): slider(name, -2, 2, float(z), 0.1) for name, z in zip(SPECIES, SCORES)},
    )


def _birds(axes: Axes, X: Array, species: Array, names_at: list[tuple[float, float]]) -> None:
    for (name, look), place in zip(SPECIES.items(), names_at):
        # Both are drawn with the frames, so that no tint or boundary covers them.
        moving_dots(axes, f"{name}s", **look).set_data(*X[species == name].T)
        note(axes, *place, name, color=look["color"], weight="bold").set_animated(True)


def _bill_plane(axes: Axes, title: str, X: Array, species: Array) -> Confidence:
    """Birds by their standardised bills, over tints for a model's three regions."""
    axes.set(title=title, xlim=(-3, 3), ylim=(-3, 3))
    axes.set(xlabel="bill length (standardised)", ylabel="bill depth (standardised)")
    _birds(axes, X, species, [(-1.9, 2.4), (1.7, 2.25), (0.5, -2.45)])
    return Confidence(axes, COLOURS, edgecolor=style.INK, linewidth=1.4, zorder=1)


def regions() -> Live:
    """Which species wins where as training goes on, and the softmax for a bird that can be moved."""
    penguins, steps = load_penguins(), 50
    X = standardise(np.column_stack([penguins["bill_length"], penguins["bill_depth"]]))
    loss = Softmax(X, np.unique(penguins["species"], return_inverse=True)[1])

    @lru_cache(maxsize=16)
    def run(rate: float) -> Trace:
        # The start is poor, but leaves each name on its own region, where it cannot mislead.
        return gradient_descent(loss, rate, steps, start=[1, 1, 0, 1.2, 0, -1])

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic("PB;PL", width_ratios=[1.75, 1])
        plane, losses = panels["P"], panels["L"]
        tints = _bill_plane(plane, "Each region goes to the highest score", X, penguins["species"])
        draggable(plane, x="length", y="depth", says="your bird")
        shares = _probability_bars(panels["B"], "Your bird's softmax", top=1.25)
        losses.set(title="The loss at each step", xlabel="step", ylabel="loss J", yscale="log")
        losses.set(xlim=(-2, steps + 2), ylim=(0.05, 20))
        losses.set_yticks([0.1, 1, 10], ["0.1", "1", "10"])
        whole = moving(losses, "whole curve", color=style.PALE)
        curve = moving(losses, "curve", "the loss", **style.CROSS_ENTROPY)
        dot = moving(losses, "now", **style.NOW | {"color": style.INDIGO})

        def update(length: float, depth: float, rate: float, step: float) -> str:
            trace, now = run(rate), math.ceil(step)
            parameters = np.vstack([np.zeros(3), until(trace.path, step)[-1].reshape(2, 3)])
            tints.show(parameters)
            z = parameters @ [1, length, depth]
            shares.show(softmax(z), 2)
            heights = by_step(trace.losses)
            so_far = until(heights, step)
            whole.set_data(*heights.T)
            curve.set_data(*so_far.T)
            dot.set_data(*so_far[-1:].T)
            right = loss.predict(trace.path[now]).argmax(axis=1) == loss.y
            return (
                f"Step {now}: the loss is {trace.losses[now]:.2f}, and {right.mean():.0%} of the "
                "birds are in their own species' region.\n"
                f"Your bird's scores are {vector_text(z)}. {trouble(trace, step=now)}"
            )

        return update

    return Live(
        draw,
        "Three species of penguin by bill length and depth, over three tinted regions that do not "
        "yet match them. Bars give the three probabilities for one more bird, and a pale curve "
        "shows how the loss will fall.",
        size=(9, 4.8),
        length=slider("your bird's bill length", -2.8, 2.8, -2.0, 0.05),
        depth=slider("your bird's bill depth", -2.8, 2.8, 0.2, 0.05),
        rate=log_slider("learning rate", 0.03, 300, 10),
        step=playable(slider("step", 0, steps, 0), seconds=14, glide=True),
    )


def one_bird_learns() -> Live:
    """Descent on one bird's three scores, with a learning rate of 1."""
    steps, labels = 8, dict(zip(SPECIES, np.eye(3)))
    paths = {name: [SCORES] for name in SPECIES}
    for name, path in paths.items():
        for _ in range(steps):
            path.append(path[-1] - (softmax(path[-1]) - labels[name]))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.5, 1])
        left.set(title="Descent moves the three scores", xlabel="step", ylabel="score")
        left.set(xlim=(-2.7, steps + 0.3), xticks=range(steps + 1), ylim=(-2, 3))
        left.hlines(SCORES, 0, steps, color=style.PALE, linewidth=1, linestyle=":")
        ahead = moving(left, "true class ahead", alpha=0.25)
        lines, dots = [], []
        for (name, colour), start in zip(COLOURS.items(), SCORES):
            lines.append(arrowheads(moving(left, f"{name} path", color=colour)))
            dots.append(moving(left, f"{name} now", **style.NOW | {"color": colour}))
            note(left, 0, start, name, "left", color=colour, weight="bold")
        shares = _probability_bars(right, "The probabilities follow")
        target = moving_area(right, "label", style.PALE, 0.5, zorder=0)
        words = blank(right, "truth", side="above", weight="normal", gap=2)

        def update(species: str, step: float) -> str:
            path, y, now = paths[species], labels[species], math.ceil(step)
            so_far = until(by_step(path), step)
            for line, dot, scores in zip(lines, dots, so_far.T[1:]):
                line.set_data(so_far[:, 0], scores)
                dot.set_data(so_far[-1:, 0], scores[-1:])
            ahead.set(data=(range(steps + 1), path @ y), color=COLOURS[species])
            shares.show(softmax(so_far[-1, 1:]), 3)
            target.set_xy(bars([y.argmax()], [1], WIDTH))
            words.move_to(int(y.argmax()), 1)
            words.text = "the truth"
            said = f"Step {now}: the cost is {-np.log(softmax(path[now]) @ y):.2f}."
            if not now:
                return said
            return (
                f"{said} This step moved the scores by {vector_text(path[now] - path[now - 1], 3)}."
            )

        return update

    return Live(
        draw,
        "One bird's three scores before any step of descent, with a pale line for the rise of the "
        "true species' score. Beside them are its three probabilities.",
        size=(9, 3.5),
        species=choice("true species", ["Chinstrap", "Adelie", "Gentoo"]),
        step=playable(slider("step", 0, steps, 0), seconds=8, glide=True),
    )


def _tables(axes: Axes, tables: dict[str, Grid], signs: dict[float, str]) -> None:
    """A row of tables with signs between them. A table with a column for each class is tinted."""
    for name, grid in tables.items():
        grid.draw(axes, name, list(COLOURS.values()) if grid.table.shape[1] == 3 else "white")
    for words in axes.texts:  # a residual's five characters must fit in a cell
        words.set_fontsize(min(words.get_fontsize(), 12))
    for x, sign in signs.items():
        write(axes, x, 0, sign)


def _outline(axes: Axes, *blocks: Array) -> None:
    """Pick out the cells that the lesson follows by hand."""
    for corners in blocks:
        axes.add_artist(Polygon(corners, fill=False, edgecolor=style.INK, linewidth=2.2))


def _name_rows(axes: Axes, grid: Grid) -> None:
    for row, name in enumerate(["bias", "weight"]):
        x, y = grid.centre(row, 2.6)
        axes.text(x, y, name, size=10.5, color=style.SLATE, va="center")


def tables_to_predictions() -> Still:
    """Four birds, one feature and three classes: from the parameters to the predictions."""
    X1, Theta, Z = Grid(FOUR_BIRDS, 0), Grid(THETA, 2.9), Grid(FOUR_BIRDS @ THETA, 8)
    predicted = Grid(softmax(Z.values), 12.9)

    def draw(figure: Figure) -> None:
        axes = page(figure, "From the parameters to the predictions", (-0.2, 16), (-2.8, 2.9))
        tables = {"X̃": X1, "Θ": Theta, "scores Z": Z, "predictions Ŷ": predicted}
        _tables(axes, tables, {2.45: "@", 7.55: "="})
        _name_rows(axes, Theta)
        still_arrow(axes, (12.6, 0), style.INK, (11.25, 0), width=1.6)
        write(axes, 11.95, 0.6, "softmax", 11)
        bird, blue = range(3, 4), range(2, 3)
        _outline(axes, X1.outline(bird, range(2)), Theta.outline(range(2), blue))
        _outline(axes, Z.outline(bird, blue), predicted.outline(bird, blue))

    return Still(
        draw,
        "Tables with their shapes. The features times the parameters give the scores, and the "
        "softmax turns each row of scores into predictions.",
        size=(9, 2.6),
    )


def tables_to_slopes() -> Still:
    """The same four birds: from the predictions to the residuals, and on to the slopes."""
    predicted, Y = softmax(FOUR_BIRDS @ THETA), np.eye(3)[[0, 1, 1, 2]]
    residuals = (predicted - Y).round(2)  # so that arithmetic on the digits shown comes out right
    features, R = Grid(FOUR_BIRDS.T, 0), Grid(residuals, 4.8)
    sums = Grid(features.values @ residuals, 8.6)

    def draw(figure: Figure) -> None:
        top, bottom = figure.subplots(2, 1)
        titles = ["1. Subtract the labels", "2. Multiply by the features, and add over the birds"]
        for axes, title in zip([top, bottom], titles):
            axes.set(xlim=(-0.1, 12.6), ylim=(-2.8, 2.9), title=title)
            axes.set_axis_off()
        tables = {"predictions Ŷ": Grid(predicted, 1), "labels Y": Grid(Y, 4.8)}
        _tables(top, tables | {"residuals": Grid(residuals, 8.6)}, {4.4: "−", 8.2: "="})
        tables = {"X̃ᵀ": features, "residuals": R, "sums of slopes": sums}
        _tables(bottom, tables, {4.4: "@", 8.2: "="})
        _name_rows(bottom, sums)
        weight, blue = range(1, 2), range(2, 3)
        _outline(bottom, features.outline(weight, range(4)), R.outline(range(4), blue))
        _outline(bottom, sums.outline(weight, blue))

    return Still(
        draw,
        "Tables with their shapes. The predictions minus the labels give the residuals. The "
        "transposed features times the residuals give a table shaped like the parameters.",
        size=(9, 5),
    )


def held_out_birds(X: Array, species: Array, Theta: Array) -> Still:
    """A trained model's regions under the held-out birds, with a ring round each that it misnames."""
    verdicts = np.array(list(SPECIES))[(Theta[0] + X @ Theta[1:]).argmax(axis=1)]
    missed = X[verdicts != species]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        title = f"The model misnames {len(missed)} of the {len(X)} held-out birds (ringed)"
        _bill_plane(axes, title, X, species).show(Theta.T)
        axes.plot(*missed.T, "o", color=style.RED, markersize=13, fillstyle="none", animated=True)

    return Still(
        draw,
        "The held-out birds by bill length and depth, over the trained model's three regions. The "
        "few birds that are outside their own species' region are ringed.",
        size=(6.5, 4.4),
    )


def gentoos_apart() -> Still:
    """Bill depth and body mass, on which one line divides the Gentoos from the other species."""
    penguins, depth = load_penguins(), np.array([13, 21])
    X = np.column_stack([penguins["bill_depth"], penguins["body_mass"] / 1000])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _birds(axes, X, penguins["species"], [(20.8, 3.2), (20.8, 2.85), (13.8, 5.9)])
        (line,) = axes.plot(depth, 0.5 * depth - 3.7, **style.BOUNDARY)
        tag(line, "u = 0", "below right", along=0.8)
        axes.set(
            xlim=(12.8, 22), ylim=(2.5, 6.5), xlabel="bill depth (mm)", ylabel="body mass (kg)"
        )
        axes.set_title("One line divides the Gentoos from all the rest")

    alt = "Body mass against bill depth. Every Gentoo is above a line, and every other bird below."
    return Still(draw, alt, size=(7.5, 3.4))
