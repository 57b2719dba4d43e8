"""Figures for lesson 06."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.classifiers import HandSigmoid
from gdlib.labs.examples import adelie, labelled_points
from gdlib.live import Live, Still, Update, draggable, moving, playable, slider, style
from gdlib.live.controls import stops
from gdlib.live.drawing import bell
from gdlib.live.labels import note, tag
from gdlib.live.marks import arrowheads, moving_area, watch
from gdlib.live.numbers import fixed_text, short_text
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.second_order import newton

Range = tuple[float, float]

NUDGE = 1e-7
MASS = "body mass (kg)"
FEMALE, MALE = style.LABEL_0["color"], style.LABEL_1["color"]
CROSS = style.NOW | {"color": style.RED, "marker": "X", "markeredgewidth": 0.6}
TANGENT: style.Style = {"color": style.GOLD, "linewidth": 2.6}
SHARES: style.Style = style.NOW | {"markersize": 8}
SLACK = 1e-9  # so that rounding cannot move a bird that stands exactly on an edge

# Ten of the Adelie penguins. The sexes overlap, or the best sigmoid would sharpen into a step.
TEN_MASSES = np.array([2.9, 3.05, 3.2, 3.35, 3.45, 3.55, 3.5, 3.8, 3.95, 4.1])
TEN_LABELS = np.repeat([0.0, 1.0], [6, 4])


def _box(left: float, right: float, low: float, high: float) -> list[tuple[float, float]]:
    return [(left, low), (right, low), (right, high), (left, high)]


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
            side.set_xy(_box(end, np.clip(edge, *self.across), *self.up))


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
            band.set_xy(_box(middle - 0.2, middle + 0.2, *axes.get_ylim()))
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


def _fit_sigmoid(mass: Array, male: Array, at: Array) -> tuple[Array, float]:
    """The best sigmoid's predictions for the masses `at`, and its boundary."""
    b, w = newton(CrossEntropy(mass, male)).theta
    return sigmoid(b + w * at), -b / w


class _Newcomer:
    """A panel in which a model is fitted to the ten birds and one heavy male."""

    GRID = np.r_[np.linspace(2.6, 5, 60), np.linspace(5.5, 8.5, 7)]

    def __init__(self, axes: Axes, name: str, fit: Callable[..., tuple[Array, float]]) -> None:
        self.fit = fit
        axes.set(xlim=self.GRID[[0, -1]], ylim=(-0.4, 1.8), yticks=[0, 0.5, 1, 1.5])
        axes.axhline(0.5, **style.GUIDE)
        note(axes, self.GRID[-1], 0.5, "threshold", "below left", gap=2, color=style.GREY)
        labelled_points(axes, TEN_MASSES, TEN_LABELS, TEN_LABELS, [(3.25, -0.23), (3.1, 1)], 1.5)
        _, self.edge_before = fit(TEN_MASSES, TEN_LABELS, self.GRID)
        self.verdicts = _Verdicts(axes, f"{name} ")
        tag(self.verdicts.boundary, "boundary", "right", along=0.08)
        self.miss = moving(axes, f"{name} miss", **style.RESIDUAL | {"linewidth": 3})
        self.miss_label = tag(self.miss, "miss", "above left", gap=3)
        self.curve = moving(axes, name, f"the {name}", endless=True, **style.MODEL)
        self.bird = moving(axes, f"{name} newcomer", **style.LABEL_1 | {"markersize": 7})
        tag(self.bird, "newcomer", "below right", gap=7)
        self.changed = moving(axes, f"{name} changed", **CROSS | {"markersize": 10})
        key = moving(axes, f"{name} key", color=style.RED, linestyle="")
        key.set_data([5.4], [0])  # clear of the curves and the boundary at every mass
        self.key = tag(key, "crosses: verdicts that have changed")
        draggable(axes, x="heavy", at=lambda heavy: (heavy, 1), says="")

    def show(self, heavy: float) -> str:
        """Fit afresh with the newcomer at this mass, and say what has come of it."""
        p, edge = self.fit(np.r_[TEN_MASSES, heavy], np.r_[TEN_LABELS, 1], np.r_[self.GRID, heavy])
        self.curve.set_data(self.GRID, p[:-1])
        self.bird.set_data([heavy], [1])
        self.miss.set_data([heavy, heavy], [1, p[-1]])
        self.miss_label.set_visible(p[-1] > 1.25)
        self.verdicts.show(edge)
        changed = (edge <= TEN_MASSES) != (self.edge_before <= TEN_MASSES)
        self.changed.set_data(TEN_MASSES[changed], TEN_LABELS[changed])
        self.key.set_visible(changed.any())
        return f"predicts {p[-1]:.2f} for him. Boundary: {edge:.2f} kg. Verdicts changed: {changed.sum()}."


def _newcomer_slider() -> Any:
    return slider("mass of the newcomer (kg)", 4.3, 8, 4.3, 0.1)


def far_point() -> Live:
    """A straight line is fitted to ten penguins, and to one more whose mass can be changed."""

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(title="A line through the labels: drag the newcomer to the right")
        axes.set(xlabel=MASS, ylabel="label, or prediction")
        panel = _Newcomer(axes, "line", _fit_line)
        (alone,) = axes.plot(panel.GRID, _fit_line(TEN_MASSES, TEN_LABELS, panel.GRID)[0])
        alone.set(color=style.SKY, linestyle="--")
        watch(alone, "the line without him", endless=True)
        tag(alone, "without him", "left", along=0.95, gap=16)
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
        "A straight line fitted to six females at height 0, four males at height 1, and a newcomer."
    )
    return Live(draw, alt, heavy=_newcomer_slider())


def heavy_bird_test() -> Live:
    """The line and the sigmoid meet the same newcomer."""

    def draw(figure: Figure) -> Update:
        top, bottom = figure.subplots(2, sharex=True)
        top.set(title="The line, as before", ylabel="prediction")
        bottom.set(title="The sigmoid, on the same birds", xlabel=MASS, ylabel="prediction")
        line, curve = _Newcomer(top, "line", _fit_line), _Newcomer(bottom, "sigmoid", _fit_sigmoid)
        return lambda heavy: f"The line {line.show(heavy)}\nThe sigmoid {curve.show(heavy)}"

    alt = "Above, a line fitted to ten penguins and a newcomer. Below, a sigmoid fitted to the same birds."
    return Live(draw, alt, size=(9, 5.2), heavy=_newcomer_slider())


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


def step_and_sigmoid() -> Still:
    """The step function beside the sigmoid."""
    z = np.linspace(-6, 6, 241)

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        left.set(title="The step: all or nothing", ylabel="output", yticks=[0, 0.5, 1])
        right.set(title="What we want: a smooth step")
        for axes in (left, right):
            axes.set(xlabel="score z", xlim=(-6, 6), ylim=(-0.08, 1.12))
        (step,) = left.plot([-6, 0, np.nan, 0, 6], [0, 0, np.nan, 1, 1], **style.MODEL)
        tag(step, "flat", "above", 0.25)
        tag(step, "flat", "below", 0.75)
        tag(left.plot([0, 0], [0, 1], **style.GUIDE)[0], "a jump", "right", 0.5)
        (curve,) = right.plot(z, sigmoid(z), **style.MODEL)
        tag(curve, "always rising", "right", 0.5, gap=12)
        tag(curve, "stays above 0", "above", 0.16, gap=16)
        tag(curve, "stays below 1", "below", 0.85, gap=10)

    alt = "The step function jumps from 0 to 1. An S-shaped curve rises smoothly from 0 to 1."
    return Still(draw, alt, size=(9, 2.8))


def _three_values(p: float) -> Array:
    """A probability, its odds and its log-odds."""
    return np.array([p, p / (1 - p), np.log(p / (1 - p))])


def three_number_lines() -> Live:
    """One chance as a probability, as odds and as log-odds."""
    edge, rows = 5.2, np.array([2, 1, 0])
    # Each line has its own ruler, placed so that even chances stand in one column.
    even, unit = _three_values(0.5), np.array([3, 0.5, 1])
    lines = [
        ("probability p", (0, 1), [0, 0.25, 0.5, 0.75, 1]),
        ("odds p / (1 − p)", (0, 11.2), range(11)),
        ("log-odds", (-5.1, 5.1), range(-4, 5)),
    ]

    def places(p: float) -> Array:
        return unit * (_three_values(p) - even)

    def threads(p: float) -> tuple[Array, Array]:
        """From each line to the next. A thread starts below the ticks, so that they can be read."""
        top, middle, bottom = places(p).clip(-edge, edge)
        return np.array([top, middle, np.nan, middle, bottom]), np.array([1.73, 1, np.nan, 0.73, 0])

    def ring_on(k: int) -> Callable[[float], tuple[float, float]]:
        return lambda p: (min(places(p)[k], edge - 0.2), rows[k])  # so that the whole ring shows

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(title="One chance, written three ways", xlim=(-edge, edge), ylim=(-0.35, 2.4))
        axes.set_axis_off()
        for p in np.linspace(0.1, 0.9, 9):
            axes.plot(*threads(p), color=style.PALE, linewidth=1, zorder=1)
        for k, (name, ends, ticks) in enumerate(lines):
            start, end = unit[k] * (np.array(ends) - even[k])
            heads = ["-", "-|>", "<|-|>"][k]
            look = {"arrowstyle": heads, "color": style.INK, "lw": 1.8, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", (end, rows[k]), (start, rows[k]), arrowprops=look)
            note(
                axes, -edge, rows[k] + 0.17 * (k == 2), name, "right", weight="bold", size=12, gap=0
            )
            for tick in ticks:
                x = unit[k] * (tick - even[k])
                axes.plot(x, rows[k], "|", color=style.INK, markersize=9)
                note(axes, x, rows[k], short_text(tick), "below", gap=10, minor=True)
            draggable(axes, x="p", at=ring_on(k), says="")
        thread = moving(axes, "thread", color=style.SKY, linewidth=3, alpha=0.6, zorder=1)
        dot = style.NOW | {"color": style.BLUE}
        dots = [moving(axes, name, f"the {name}", **dot) for name in ("p", "odds", "log-odds")]
        readings = [tag(dot, "", "above right", gap=8, size=12) for dot in dots]

        def update(p: float) -> str:
            values, x = _three_values(p), places(p)
            thread.set_data(*threads(p))
            for k, (dot, reading) in enumerate(zip(dots, readings)):
                dot.set_data([x[k]], [rows[k]])
                reading.text = fixed_text(values[k])
                reading.direction = np.array([-1 if k and x[k - 1] > x[k] else 1, 1])
                reading.gap = 20 if x[k] > edge - 1 and k == 1 else 8  # over the arriving thread
            return (
                f"A probability of {p:.2f} gives odds of {p:.2f} / {1 - p:.2f} = {values[1]:.2f}. "
                f"The log-odds are ln({p:.2f} / {1 - p:.2f}) = {fixed_text(values[2])}."
            )

        return update

    alt = (
        "Three number lines joined by threads: probability from 0 to 1, odds from 0 upwards, and "
        "log-odds without end both ways. A probability of 0.5 is odds of 1, and log-odds of 0."
    )
    return Live(draw, alt, p=slider("probability p", 0.01, 0.99, 0.5, 0.01))


def there_and_back() -> Still:
    """The logit, and the same curve with its axes swapped."""
    z, example = np.linspace(-5, 5, 201), math.log(4)

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set(title="The logit: from p to the score", xlim=(0, 1), ylim=(-5, 5))
        left.set(xlabel="probability p", ylabel="score z")
        right.set(title="The way back: from the score to p", xlim=(-5, 5), ylim=(0, 1))
        right.set(xlabel="score z", ylabel="probability p")
        left.plot(sigmoid(z), z, **style.MODEL)
        right.plot(z, sigmoid(z), **style.MODEL)
        trips = [(left, 0.8, example, "0.8", "1.39"), (right, example, 0.8, "1.39", "0.8")]
        for axes, x, y, given, result in trips:
            route = [x, x, axes.get_xlim()[0]], [axes.get_ylim()[0], y, y]
            (trip,) = axes.plot(*route, color=style.RED, linewidth=1.6)
            tag(arrowheads(trip), f"in: {given}", "left", along=0.05)
            tag(trip, f"out: {result}", "above", along=0.88)

    alt = (
        "The logit takes a probability of 0.8 to 1.39. With its axes swapped, it takes 1.39 to 0.8."
    )
    return Still(draw, alt, size=(9, 3.4))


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


def _slope_figure(
    name: str,
    f: Callable[[Any], Any],
    control: Any,
    heights: Range,
    slopes: Range,
    side: str = "above left",
) -> Live:
    """A curve with a tangent to drag, beside a panel that collects the slopes measured so far.

    The slider's label is the curve's letter. `heights` and `slopes` are the panels' ranges, and
    the height is written at this `side` of the ring.
    """
    letter, places = control.description, np.array(stops(control))
    reach = np.ptp(places) / 5
    view = places[0] - reach / 4, places[-1] + reach / 4

    def measured(u: Any) -> Any:
        return (f(u + NUDGE) - f(u)) / NUDGE

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(title=f"Drag the ring along {name}", ylim=heights, ylabel="height")
        right.set(title="Its slope (grey: not yet measured)", ylim=slopes, ylabel="slope")
        for axes in (left, right):
            axes.set(xlim=view, xlabel=letter, axisbelow=True)
            axes.grid(color=style.PALE, alpha=0.5, linewidth=0.7)
        grid = np.linspace(*view, 200)
        left.plot(grid, f(grid), **style.MODEL)
        tangent = moving(left, "tangent", "the tangent", endless=True, **TANGENT)
        trail = moving(right, "slopes", **TANGENT)
        ahead = moving_area(right, "not measured", style.PALE, 0.3)
        point = moving(left, "point", **style.NOW | {"color": style.BLUE})
        now = moving(right, "now", **style.NOW | {"color": style.GOLD})
        height_label, slope_label = tag(point, "", side, gap=10), tag(now, "", "right", gap=8)
        draggable(left, x="at", at=lambda at: (at, f(at)), says="")

        def update(at: float) -> str:
            height, slope, passed = f(at), measured(at), places[places <= at + SLACK]
            run = np.array([-reach, reach])
            tangent.set_data(at + run, height + slope * run)
            trail.set_data(passed, measured(passed))
            ahead.set_xy(_box(at, view[1], *slopes))
            point.set_data([at], [height])
            now.set_data([at], [slope])
            height_label.text, slope_label.text = fixed_text(height), fixed_text(slope)
            return (
                f"At {letter} = {fixed_text(at)}, {name} has a height of {fixed_text(height, 3)} "
                f"and a slope of {fixed_text(slope, 3)}."
            )

        return update

    alt = f"Left: the curve {name}, with a tangent. Right: the slopes measured up to that point."
    return Live(draw, alt, size=(9, 3.4), at=playable(control))


def slope_of_exp() -> Live:
    """The slope of eᵘ, measured along the curve."""
    return _slope_figure("exp(u)", np.exp, slider("u", -2, 2, 0, 0.05), (-0.5, 9), (-0.5, 9))


def slope_of_ln() -> Live:
    """The slope of ln u, measured along the curve."""
    control = slider("u", 0.3, 5, 1, 0.05)
    return _slope_figure("ln u", np.log, control, (-2.2, 2.2), (0, 4), "below right")


def slope_of_one_over_u() -> Live:
    """The slope of 1/u, measured along the curve."""
    control = slider("u", 0.5, 4, 1, 0.05)
    return _slope_figure("1/u", np.reciprocal, control, (0, 3), (-4.4, 0.6), "above right")


def slope_of_sigmoid() -> Live:
    """The slope of the sigmoid, measured along the curve."""
    control = slider("z", -5, 5, -1.4, 0.1)
    return _slope_figure("σ(z)", sigmoid, control, (-0.08, 1.15), (-0.02, 0.3))


def slope_of_a() -> Live:
    """The slope of the coin's log-partition function, measured along the curve."""
    control = slider("η", -5, 5, -0.5, 0.1)
    return _slope_figure("A(η)", lambda eta: np.logaddexp(0, eta), control, (-0.4, 5.8), (-0.1, 2))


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
        self.tops = [moving(axes, "top", linestyle="", color=style.INK) for axes, _ in columns]
        # The second bar carries the ring, so its number needs more room.
        self.words = [
            tag(top, "", "above", gap=10 if k == 1 else 3) for k, top in enumerate(self.tops)
        ]

    def show(self, amounts: Array) -> None:
        """Draw the three steps for these amounts."""
        total, below = amounts.sum(), amounts.cumsum() - amounts
        for y, (alone, stacked, share) in enumerate(zip(*self.bars)):
            alone.set_xy(_box(y - 0.35, y + 0.35, 0, amounts[y]))
            stacked.set_xy(_box(-0.35, 0.35, below[y], below[y] + amounts[y]))
            share.set_xy(_box(y - 0.35, y + 0.35, 0, amounts[y] / total))
        heights = [*amounts, total, *amounts / total]
        for top, words, x, height in zip(self.tops, self.words, self.places, heights):
            top.set_data([x], [height])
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
    areas = np.array([(1 + math.erf(score / math.sqrt(2))) / 2 for score in z])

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
