"""Figures for lesson 06."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.classifiers import HandSigmoid
from gdlib.labs.examples import adelie, labelled_points
from gdlib.live import Live, Still, Update, choice, draggable, moving, slider, style
from gdlib.live.labels import note, tag
from gdlib.live.marks import moving_area, watch
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.second_order import newton

PENALTY = "\nA small penalty on steepness (lesson 07) stops this fit from sharpening into a step."


class _Verdicts:
    """A panel's boundary, with each side tinted as the sex that it is called."""

    def __init__(self, axes: Axes) -> None:
        self.across, self.up = axes.get_xlim(), axes.get_ylim()
        looks = {"called female": style.LABEL_0, "called male": style.LABEL_1}
        self.sides = [moving_area(axes, name, look["color"], 0.1) for name, look in looks.items()]
        self.boundary = moving(axes, "boundary", "the boundary", **style.BOUNDARY)

    def show(self, edge: float, rising: bool = True) -> None:
        """Divide the panel at `edge`. Males are on its right if the curve is `rising`."""
        self.boundary.set_data([edge, edge] if np.isfinite(edge) else [np.nan] * 2, self.up)
        (low, high), edge = self.up, np.clip(edge, *self.across)
        for side, end in zip(self.sides, self.across if rising else self.across[::-1]):
            side.set_xy([(end, low), (edge, low), (edge, high), (end, high)])


def _fitted(model: str, mass: Array, male: Array, at: Array) -> tuple[Array, float]:
    """A model's predictions for the masses `at`, and its boundary."""
    if model == "line":
        w, b = np.polyfit(mass, male, 1)
        return b + w * at, (0.5 - b) / w
    # These birds are separable, so without a penalty the curve would steepen for ever.
    b, w = newton(CrossEntropy(mass, male, l2=0.01 / len(mass))).theta
    return sigmoid(b + w * at), -b / w


def far_point() -> Live:
    """One heavy, correctly labelled bird drags a straight line's boundary, but not a sigmoid's."""
    mass, male = (column[7::15] for column in adelie())
    grid, near = np.r_[np.linspace(2.5, 5, 60), np.linspace(5.7, 13.7, 9)], (2.7, 5)

    def draw(figure: Figure, model: str) -> Update:
        name = model.split()[0]
        remark = PENALTY if name == "sigmoid" else ""
        whole, close = figure.subplots(1, 2, sharey=True, width_ratios=[1.15, 1])
        whole.set(title="Drag the newcomer", xlim=(2.5, 13.7), ylim=(-0.5, 2.1))
        whole.set(
            xlabel="body mass (kg)", ylabel="label, or prediction", yticks=[0, 0.5, 1, 1.5, 2]
        )
        close.set(title="Close up: are all ten verdicts right?", xlim=near)
        close.set(xlabel="body mass (kg)", xticks=[3, 3.5, 4, 4.5, 5])
        for low, high in [(-0.5, 0), (1, 2.1)]:
            whole.axhspan(low, high, color=style.PALE, alpha=0.3, linewidth=0)
        note(whole, 13.7, -0.25, "grey: not a probability", "left", color=style.GREY)
        labelled_points(whole, mass, male, male, scale=1.3)
        labelled_points(close, mass, male, male, [(3.2, -0.38), (4.25, 1.22)], scale=2)
        note(close, 3.2, 0, "×2", "below", size=10, gap=5, color=style.LABEL_0["color"])
        for axes in (whole, close):
            axes.axhline(0.5, **style.GUIDE)
        note(whole, 13.7, 0.5, "threshold", "below left", gap=2, color=style.GREY)
        (alone,) = whole.plot(grid, _fitted(name, mass, male, grid)[0], color=style.SKY, ls="--")
        if name == "line":
            watch(alone, "the line without him", endless=True)
            for height, word in [(1.95, "without"), (1.78, "him")]:
                note(whole, 2.6, height, word, "right", color=style.SKY, weight="bold", gap=0)
        miss = moving(whole, "miss", **style.RESIDUAL | {"linewidth": 3})
        his_miss = tag(miss, "miss", along=0.55, gap=4)
        line = moving(whole, "line", f"the {name}", endless=True, **style.MODEL)
        tag(line, name, "below right", along=0.33)
        line_close = moving(close, "close line", f"the {name}", endless=True, **style.MODEL)
        giant = moving(whole, "giant", **style.LABEL_1 | {"markersize": 7, "zorder": 9})
        tag(giant, "newcomer", "below", gap=9)
        draggable(whole, x="heavy", at=lambda heavy: (heavy, 1), says="")
        verdicts = _Verdicts(close)
        tag(verdicts.boundary, "boundary", "left")
        ring = {"markersize": 16, "markerfacecolor": "none", "markeredgecolor": style.RED}
        wrong = moving(close, "wrong", **style.NOW | ring, markeredgewidth=2)
        called = tag(wrong, "", "below left", along=0, gap=9, color=style.RED)

        def update(heavy: float) -> str:
            birds = np.append(mass, heavy), np.append(male, 1)
            p, edge = _fitted(name, *birds, np.append(grid, heavy))
            for curve in (line, line_close):
                curve.set_data(grid, p[:-1])
            giant.set_data([heavy], [1])
            miss.set_data([heavy, heavy], [1, p[-1]])
            his_miss.set_visible(p[-1] > 1.2)
            verdicts.show(edge)
            missed = np.sort(mass[(mass >= edge) != male])
            wrong.set_data(missed, np.ones(len(missed)))
            called.text = "called female" if len(missed) else ""
            return (
                f"The {name} predicts {p[-1]:.2f} for the newcomer. The boundary is at "
                f"{edge:.2f} kg. Wrong verdicts: {len(missed)} of {len(mass)}.{remark}"
            )

        return update

    return Live(
        draw,
        "Left: a line fitted to ten penguins and a 6 kg male is flatter than the line without him, "
        "and predicts more than 1 for him. Right: its boundary lies just short of the lightest male.",
        size=(9, 3.7),
        heavy=slider("mass of the newcomer (kg)", 4, 12, 6, 0.1),
        model=choice("fit a", ["line", "sigmoid (for section 3)"]),
    )


def step_and_sigmoid() -> Still:
    """The step function beside the sigmoid."""
    z = np.linspace(-6, 6, 241)

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        left.set(title="The step: all or nothing", ylabel="output", yticks=[0, 0.25, 0.5, 0.75, 1])
        right.set(title="Section 3's sigmoid: a smooth step")
        for axes in (left, right):
            axes.set(xlabel="score z", xlim=(-6, 6), ylim=(-0.06, 1.12))
        bold = {"color": style.INK, "linewidth": 3}
        (step,) = left.plot([-6, 0, np.nan, 0, 6], [0, 0, np.nan, 1, 1], **bold)
        tag(step, "step function", "below", 0.75)
        left.plot([0, 0], [0, 1], color=style.PALE, linewidth=1, zorder=1)
        left.plot(0, 1, **style.NOW)
        left.plot(0, 0, "o", color=style.INK, markerfacecolor="white", markersize=7)
        (curve,) = right.plot(z, sigmoid(z), **style.MODEL | {"linewidth": 3})
        tag(curve, "sigmoid σ(z)", "below right", 0.68)
        (slope,) = right.plot(z, sigmoid(z) * sigmoid(-z), **style.GUIDE | {"linewidth": 2.4})
        right.fill_between(z, slope.get_ydata(), color=style.PALE, alpha=0.35, linewidth=0)
        tag(slope, "its slope", "above right", 0.62, gap=3)
        tag(right.plot(0, 0.5, **style.NOW)[0], "σ(0) = 0.5", "left", weight="normal", gap=9)

    alt = "The step function jumps from 0 to 1. The sigmoid rises smoothly, steepest at zero."
    return Still(draw, alt, size=(9, 3.2))


def _piled(x: Array, labels: Array) -> Array:
    """Each bird's label as a height, with birds of the same mass and sex piled away from the curve."""
    same = (x == x[:, None]) & (labels == labels[:, None])
    return labels + (2 * labels - 1) * 0.036 * (1 + np.tril(same, -1).sum(axis=1))


def fit_by_hand() -> Live:
    """A sigmoid and a threshold, set by hand on the Adelie penguins."""
    mass, male = adelie()
    x, view = mass - 3.7, (-1.1, 1.2)
    heights = _piled(x, male)

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=view, ylim=(-0.29, 1.33), title="Drag the rings: how many can you get right?")
        labelled_points(axes, x, heights, male, [(-0.95, -0.17), (1.0, 1.17)], scale=1.15)
        verdicts, curve = _Verdicts(axes), HandSigmoid(axes)
        tag(verdicts.boundary, "boundary", "left", along=0.72)
        tag(curve.curve, "p = σ(b + wx)", "below left", gap=8)
        level = moving(axes, "threshold", **style.GUIDE)
        tag(level, "threshold", "above right", along=0.06, gap=2)
        draggable(axes, y="threshold", at=lambda threshold: (-1.02, threshold), says="")
        wrong = moving(
            axes, "wrong", ls="", marker="X", color=style.INK, mec="white", mew=0.6, ms=9
        )

        def update(w: float, b: float, threshold: float) -> str:
            curve.show(w, b)
            level.set_data(view, [threshold, threshold])
            needed = np.log(threshold / (1 - threshold)) - b  # of wx, to be called male
            said = w * x >= needed - 1e-9  # a bird exactly on the boundary is called male
            verdicts.show(needed / w if w else -np.inf if said.all() else np.inf, rising=w >= 0)
            wrong.set_data(x[said != male], heights[said != male])
            return (
                f"{(said == male).mean():.0%} right. Crosses are mistakes. Females called "
                f"male: {(said > male).sum()}. Males called female: {(said < male).sum()}."
            )

        return update

    return Live(
        draw,
        "An S-shaped curve rises from piles of light females at 0 to piles of heavy males at 1. "
        "The boundary stands where it meets the threshold, and birds on the wrong side are crossed out.",
        size=(9, 3.8),
        **HandSigmoid.sliders(w=4, b=1.5),
        threshold=slider("threshold", 0.05, 0.95, 0.5, 0.01),
    )
