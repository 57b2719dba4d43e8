"""Lesson 06: a line, a step and a sigmoid, fitted to the penguins."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.bernoulli_to_sigmoid.figures.pieces import FEMALE, MALE, MASS, SHARES, SLACK
from gdlib.labs.classifiers import HandSigmoid
from gdlib.labs.examples import adelie, labelled_points
from gdlib.live import Live, Still, Update, draggable, moving, playable, slider, style
from gdlib.live.drawing import box
from gdlib.live.labels import note, tag
from gdlib.live.marks import moving_area, watch
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.second_order import newton

CROSS = style.NOW | {"color": style.RED, "marker": "X", "markeredgewidth": 0.6}

# Ten of the Adelie penguins. The sexes overlap, or the best sigmoid would sharpen into a step.
TEN_MASSES = np.array([2.9, 3.05, 3.2, 3.35, 3.45, 3.55, 3.5, 3.8, 3.95, 4.1])
TEN_LABELS = np.repeat([0.0, 1.0], [6, 4])
GRID = np.r_[np.linspace(2.6, 5, 60), np.linspace(5.5, 8.5, 7)]  # masses at which a fit is drawn


def _piled(x: Array, labels: Array) -> Array:
    """Each bird's label as a height, with birds of the same mass and sex piled outwards."""
    same = (x == x[:, None]) & (labels == labels[:, None])
    return labels + (2 * labels - 1) * 0.034 * (2 + np.tril(same, -1).sum(axis=1))


def _all_birds(axes: Axes) -> None:
    """The Adelie penguins by mass: males piled above 1, and females below 0."""
    mass, male = adelie()
    axes.set(xlim=(2.7, 4.9), ylim=(-0.29, 1.33), xlabel=MASS, yticks=[0, 0.25, 0.5, 0.75, 1])
    labelled_points(axes, mass, _piled(mass, male), male, [(4.2, -0.12), (3.45, 1.22)], scale=1.15)


def _in_band(middle: float) -> Array:
    """The labels of the birds within 0.2 kg of this mass."""
    mass, male = adelie()
    return male[np.abs(mass - middle) <= 0.2 + SLACK]


def _band_shares() -> tuple[Array, Array]:
    """The middle of each band, and its share of males."""
    middles = np.linspace(3, 4.6, 17)
    return middles, np.array([_in_band(middle).mean() for middle in middles])


def share_of_males() -> Live:
    """The share of males among the penguins of about one mass."""
    control = playable(slider("middle of the band (kg)", 3.0, 4.6, 3.5, 0.1))
    middles, shares = _band_shares()

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        _all_birds(axes)
        axes.set(title="Of the birds in the band, what share are male?", ylabel="share of males")
        band = moving_area(axes, "band", style.SKY, 0.22)
        trail = moving(axes, "shares", marker="o", **style.MODEL)
        now = moving(axes, "now", **style.NOW | {"color": style.BLUE})
        count = tag(now, "", "right", gap=12)
        draggable(axes, x="middle", at=lambda middle: (middle, _in_band(middle).mean()), says="")

        def update(middle: float) -> str:
            labels, passed = _in_band(middle), middles <= middle + SLACK
            band.set_xy(box(middle - 0.2, middle + 0.2, *axes.get_ylim()))
            trail.set_data(middles[passed], shares[passed])
            now.set_data([middle], [labels.mean()])
            count.text = f"{labels.sum():.0f} of {len(labels)}"
            count.direction = np.array([1, 1 if labels.mean() < 0.02 else -1])
            return (
                f"From {middle - 0.2:.1f} to {middle + 0.2:.1f} kg there are {len(labels)} birds. "
                f"The number of males is {labels.sum():.0f}, a share of {labels.mean():.2f}."
            )

        return update

    alt = "Penguins by mass, males above and females below. A trail of dots has begun to climb."
    return Live(draw, alt, size=(9, 3.8), middle=control)


def _fit_line(mass: Array, male: Array, at: Array) -> tuple[Array, float]:
    """The least-squares line's predictions for the masses `at`, and its boundary."""
    w, b = np.polyfit(mass, male, 1)
    return b + w * at, (0.5 - b) / w


class _Verdicts:
    """A panel's boundary, with each side tinted as the sex that it is called."""

    def __init__(self, axes: Axes, prefix: str = "") -> None:
        self.across, self.up = axes.get_xlim(), axes.get_ylim()
        self.ends = self.up[0], 1.33  # any higher, and the boundary would cut through labels
        tints = {"called female": FEMALE, "called male": MALE}
        self.sides = [moving_area(axes, prefix + name, tint, 0.1) for name, tint in tints.items()]
        self.boundary = moving(axes, prefix + "boundary", "the boundary", **style.BOUNDARY)

    def show(self, edge: float, rising: bool = True) -> None:
        """Divide the panel at `edge`. Males are on its right if the curve is `rising`."""
        self.boundary.set_data([edge, edge] if np.isfinite(edge) else [np.nan] * 2, self.ends)
        for side, end in zip(self.sides, self.across if rising else self.across[::-1]):
            side.set_xy(box(end, np.clip(edge, *self.across), *self.up))


class _TenBirds:
    """A panel with the ten birds, a model fitted to them, and the verdicts that it gives."""

    def __init__(self, axes: Axes, name: str, called: str) -> None:
        axes.axhline(0.5, **style.GUIDE)
        labelled_points(axes, TEN_MASSES, TEN_LABELS, TEN_LABELS, scale=1.5)
        self.verdicts = _Verdicts(axes, f"{name} ")
        self.curve = moving(axes, name, called, endless=True, **style.MODEL)
        self.changed = moving(axes, f"{name} changed", **CROSS | {"markersize": 11})

    def show(self, p: Array, edge: float, changed: Array) -> None:
        """Draw the predictions `p` at the masses of `GRID`, and cross out the `changed` birds."""
        self.curve.set_data(GRID, p)
        self.verdicts.show(edge)
        self.changed.set_data(TEN_MASSES[changed], TEN_LABELS[changed])


class _Newcomer:
    """A model fitted to the ten birds and one heavy male: the whole view, and the ten close up."""

    def __init__(
        self, whole: Axes, close: Axes, name: str, fit: Callable[..., tuple[Array, float]]
    ) -> None:
        self.fit = fit
        _, self.edge_before = fit(TEN_MASSES, TEN_LABELS, GRID)
        whole.set(xlim=GRID[[0, -1]], ylim=(-0.4, 1.8), yticks=[0, 0.5, 1, 1.5])
        close.set(xlim=(2.8, 4.25), ylim=whole.get_ylim(), yticks=whole.get_yticks())
        close.set(title="The ten birds, close up", yticklabels=[])
        self.panels = [
            _TenBirds(axes, prefix + name, f"the {name}")
            for axes, prefix in [(whole, ""), (close, "close ")]
        ]
        note(whole, GRID[-1], 0.5, "threshold", "below left", gap=2, color=style.GREY)
        note(close, 3.2, 0, "females", "below", color=FEMALE, weight="bold")
        note(close, 3.45, 1, "males", "left", color=MALE, weight="bold")
        tag(self.panels[1].verdicts.boundary, "boundary", "above", gap=1)
        self.miss = moving(whole, f"{name} miss", **style.RESIDUAL | {"linewidth": 3})
        self.miss_label = tag(self.miss, "miss", "above left", gap=3)
        self.bird = moving(whole, f"{name} newcomer", **style.LABEL_1 | {"markersize": 7})
        tag(self.bird, "newcomer", "below right", gap=7)
        draggable(whole, x="heavy", at=lambda heavy: (heavy, 1), says="")

    def show(self, heavy: float) -> str:
        """Fit afresh with the newcomer at this mass, and say what has come of it."""
        p, edge = self.fit(np.r_[TEN_MASSES, heavy], np.r_[TEN_LABELS, 1], np.r_[GRID, heavy])
        changed = (edge <= TEN_MASSES) != (self.edge_before <= TEN_MASSES)
        for panel in self.panels:
            panel.show(p[:-1], edge, changed)
        self.bird.set_data([heavy], [1])
        self.miss.set_data([heavy, heavy], [1, p[-1]])
        self.miss_label.set_visible(p[-1] > 1.25)
        return (
            f"predicts {p[-1]:.2f} for him. Boundary: {edge:.2f} kg. "
            f"Verdicts changed{' (the crosses)' if changed.any() else ''}: {changed.sum()}."
        )


def _newcomer_slider() -> Any:
    return slider("mass of the newcomer (kg)", 4.3, 8, 4.3, 0.1)


def far_point() -> Live:
    """A straight line is fitted to ten penguins, and to one more whose mass can be changed."""

    def draw(figure: Figure) -> Update:
        axes, close = figure.subplots(1, 2, width_ratios=[1.2, 1])
        axes.set(title="Drag the newcomer to the right", ylabel="label, or prediction")
        panel = _Newcomer(axes, close, "line", _fit_line)
        without_him, _ = _fit_line(TEN_MASSES, TEN_LABELS, GRID)
        for each in (axes, close):
            (alone,) = each.plot(GRID, without_him, color=style.SKY, linestyle="--")
            watch(alone, "the line without him", endless=True)
            each.set_xlabel(MASS)
        note(axes, 4.6, 1.68, "without him", "left", color=style.SKY, weight="bold", gap=0)
        for_him = moving(
            axes, "dashed", "the dashed line's prediction", color=style.SKY, linestyle=""
        )
        reading = tag(for_him, "", "below right", gap=10)

        def update(heavy: float) -> str:
            (p,), _ = _fit_line(TEN_MASSES, TEN_LABELS, np.array([heavy]))
            is_above = p > axes.get_ylim()[1]
            for_him.set_data([heavy], [p])
            reading.text = f"dashed line: {p:.1f}" if is_above else ""
            return f"The line {panel.show(heavy)}"

        return update

    alt = (
        "A straight line fitted to six females at height 0, four males at height 1, and a newcomer. "
        "A close-up shows the boundary passing just beyond the heaviest female."
    )
    return Live(draw, alt, heavy=_newcomer_slider())


def staircase() -> Live:
    """A step function on the ten birds, beside its count of wrong verdicts."""
    view = (2.7, 4.3)

    def mistakes(jump: float) -> Array:
        return (jump - SLACK <= TEN_MASSES) != TEN_LABELS

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(title="Slide the step", xlim=view, ylim=(-0.25, 1.25), yticks=[0, 1])
        left.set(xlabel=MASS, ylabel="label, or prediction")
        right.set(title="Which way is downhill?", xlim=view, ylim=(0, 6.6))
        right.set(xlabel="place of the jump (kg)", ylabel="wrong verdicts")
        labelled_points(left, TEN_MASSES, TEN_LABELS, TEN_LABELS, [(3.1, -0.14), (3.2, 1)], 1.5)
        corners = np.sort([*view, *TEN_MASSES])
        right.step(corners, [mistakes(jump).sum() for jump in corners], color=style.RED)
        step = moving(left, "step", **style.MODEL)
        wrong = moving(left, "wrong", **CROSS | {"markersize": 13})
        now = moving(right, "now", **style.NOW)
        draggable(left, x="jump", at=lambda jump: (jump, 0.5), says="drag ↔", side="left")

        def update(jump: float) -> str:
            missed = mistakes(jump)
            step.set_data([view[0], jump, jump, view[1]], [0, 0, 1, 1])
            wrong.set_data(TEN_MASSES[missed], TEN_LABELS[missed])
            now.set_data([jump], [missed.sum()])
            return f"The jump is at {jump:.2f} kg. Wrong verdicts (the crosses): {missed.sum()}."

        return update

    alt = "Left: a step function over ten birds. Right: its wrong verdicts against the place of its jump."
    return Live(draw, alt, (9, 3.5), jump=slider("place of the jump (kg)", 2.76, 4.24, 4.02, 0.02))


def fit_by_hand() -> Live:
    """A sigmoid and a threshold, set by hand on the Adelie penguins."""
    mass, male = adelie()
    x, view = mass - 3.7, (-1.1, 1.2)
    heights = _piled(x, male)
    middles, shares = _band_shares()

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=view, ylim=(-0.29, 1.33), title="Drag the rings: lay the curve over the dots")
        labelled_points(axes, x, heights, male, [(-0.97, -0.21), (1.0, 1.21)], scale=1.15)
        axes.plot(middles - 3.7, shares, **SHARES)
        note(axes, view[1], 0.15, "black dots: share of males", "left", weight="bold")
        verdicts, curve = _Verdicts(axes), HandSigmoid(axes)
        tag(verdicts.boundary, "boundary", "left", along=0.72)
        tag(curve.curve, "p = σ(b + wx)", "below left", gap=8)
        level = moving(axes, "threshold", **style.GUIDE)
        tag(level, "threshold", "above right", along=0.06, gap=2)
        draggable(axes, y="threshold", at=lambda threshold: (-1.02, threshold), says="")
        wrong = moving(axes, "wrong", **CROSS)

        def update(w: float, b: float, threshold: float) -> str:
            curve.show(w, b)
            level.set_data(view, [threshold, threshold])
            needed = np.log(threshold / (1 - threshold)) - b  # of wx, to be called male
            said = w * x >= needed - SLACK
            verdicts.show(needed / w if w else -np.inf if said.all() else np.inf, rising=w >= 0)
            wrong.set_data(x[said != male], heights[said != male])
            gap = np.abs(sigmoid(b + w * (middles - 3.7)) - shares).mean()
            return (
                f"The average gap between the curve and the dots is {gap:.2f}.\n"
                f"{(said == male).mean():.0%} right. Crosses are mistakes. Females called "
                f"male: {(said > male).sum()}. Males called female: {(said < male).sum()}."
            )

        return update

    return Live(
        draw,
        "An S-shaped curve rises from piles of light females at 0 to piles of heavy males at 1, "
        "beside dots for the share of males. "
        "The boundary stands where it meets the threshold, and birds on the wrong side are crossed out.",
        size=(9, 3.8),
        **HandSigmoid.sliders(w=4, b=1.5),
        threshold=slider("threshold", 0.05, 0.95, 0.5, 0.01),
    )


def _fit_sigmoid(mass: Array, male: Array, at: Array) -> tuple[Array, float]:
    """The best sigmoid's predictions for the masses `at`, and its boundary."""
    b, w = newton(CrossEntropy(mass, male)).theta
    return sigmoid(b + w * at), -b / w


def heavy_bird_test() -> Live:
    """The line and the sigmoid meet the same newcomer."""

    def draw(figure: Figure) -> Update:
        top, bottom = figure.subplots(2, 2, sharex="col", width_ratios=[1.2, 1])
        top[0].set(title="The line, as before", ylabel="prediction")
        bottom[0].set(title="The sigmoid, on the same birds", xlabel=MASS, ylabel="prediction")
        bottom[1].set(xlabel=MASS)
        line = _Newcomer(top[0], top[1], "line", _fit_line)
        curve = _Newcomer(bottom[0], bottom[1], "sigmoid", _fit_sigmoid)
        return lambda heavy: f"The line {line.show(heavy)}\nThe sigmoid {curve.show(heavy)}"

    alt = "Above, a line fitted to ten penguins and a newcomer. Below, a sigmoid fitted to the same birds."
    return Live(draw, alt, size=(9, 5.2), heavy=_newcomer_slider())


def against_the_birds(b: float, w: float) -> Still:
    """The curve σ(b + w(mass − 3.7)), beside the share of males in each band."""
    grid = np.linspace(2.7, 4.9, 150)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        _all_birds(axes)
        axes.set(
            title="Two parameters give roughly the same S as the birds",
            ylabel="share, or probability",
        )
        (curve,) = axes.plot(grid, sigmoid(b + w * (grid - 3.7)), **style.MODEL)
        (dots,) = axes.plot(*_band_shares(), **SHARES)
        tag(curve, "the fitted sigmoid", "above left", along=0.52)
        tag(dots, "share of males in a band", "below right", along=0.5, gap=10)

    alt = "The fitted sigmoid passes near the dots that give the share of males at each mass."
    return Still(draw, alt, size=(9, 3.8))
