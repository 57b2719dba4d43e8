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

from gdlib.data import standardise
from gdlib.inputs import Array
from gdlib.labs.examples import adelie
from gdlib.labs.learner_paths import by_gradient, compare_paths
from gdlib.live import Live, Still, Update, draggable, log_slider, moving, playable, slider, style
from gdlib.live.drawing import chart, segments, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, is_outside, visible_parts, watch
from gdlib.live.solids import solid_surface
from gdlib.losses import CrossEntropy, Loss, SigmoidSquaredError, sigmoid
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.second_order import newton

LOOKS = {
    "squared error": style.SQUARED_ERROR | {"linewidth": 2.6},
    "cross-entropy": style.CROSS_ENTROPY | {"linewidth": 2.6},
}
DOTS = {name: style.NOW | {"color": look["color"], "zorder": 6} for name, look in LOOKS.items()}
SPAN = (-10, 10)  # of b and of w, on the landscapes
LANDMARKS = {"plateau": (-3, -9), "shelf": (-10, 1)}  # on squared error's


def _both(X: Any, y: Any) -> dict[str, Loss]:
    return {"squared error": SigmoidSquaredError(X, y), "cross-entropy": CrossEntropy(X, y)}


def slopes() -> Still:
    """Each loss and its slope against the score, for a sample labelled 0."""
    z, y = np.linspace(-10, 10, 201), np.zeros(201)

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        for name, loss in _both(z, y).items():
            for axes, heights in [(left, loss.cost(z, y)), (right, loss.slope(z, y))]:
                (line,) = axes.plot(z, heights, **LOOKS[name])
                axes.fill_between(z, heights, color=line.get_color(), alpha=0.1, linewidth=0)
                tag(watch(line, name), name, "above left", gap=8)
                axes.set(xlim=(-10, 10), xticks=range(-10, 11, 5))
                axes.set(xlabel="← sure and right     score z     sure and wrong →")
        left.set(ylim=(-0.1, 4), ylabel="loss (the label is 0)", title="Squared error levels off,")
        right.set(ylim=(-0.03, 1.15), ylabel="slope in z", title="so its slope dies away")

    return Still(
        draw,
        "Left: as the score grows more wrong, cross-entropy keeps rising, and squared error levels "
        "off at 0.5. Right: cross-entropy's slope rises to 1, and squared error's dies away.",
        size=(9, 3.2),
    )


def _neuron(axes: Axes, name: str) -> Callable[[float], None]:
    """Draw input → neuron → a bar for its output, and return what shows a given score."""
    colour = LOOKS[name]["color"]
    axes.set(xlim=(-1.3, 1.25), ylim=(-1, 1.2))
    axes.set_title(f"A neuron learns p = 0 by {name}", color=colour)
    axes.set_axis_off()
    note(axes, -1.29, -0.3, "x = 1", "right", gap=0)
    arrowheads(axes.plot(*segments([-1, -0.25], -0.3, [-0.5, -0.05], -0.3), color=style.INK)[0])
    axes.plot(-0.36, -0.3, "o", ms=23, mfc="white", mec=colour, mew=2.5)
    note(axes, -0.36, -0.3, "σ", size=13)
    bar: style.Style = {"linewidth": 13, "solid_capstyle": "butt"}
    axes.plot([0, 1], [-0.3, -0.3], color=style.PALE, alpha=0.5, **bar)
    output = moving(axes, f"{name} output", color=colour, **bar)
    weights, p = (note(axes, x, 0.6, "", color=colour, weight="bold") for x in (-0.82, 0.5))
    weights.set_animated(True)
    p.set_animated(True)

    def show(z: float) -> None:
        output.set_data([0, float(sigmoid(z))], [-0.3, -0.3])
        weights.text = f"w = b = {round(z / 2, 2) + 0:.2f}".replace("-", "−")
        p.text = f"p = {sigmoid(z):.5f}"

    return show


def neuron_race() -> Live:
    """One neuron unlearns a confident mistake under each loss."""
    losses, steps = _both([1], [0]), 200

    @lru_cache(maxsize=8)
    def run(name: str, score: float, rate: float) -> Array:
        """A row for each step: its number, the score, p and the slope."""
        z, loss = np.full(steps + 1, score, dtype=float), losses[name]
        for k in range(steps):  # b and w both move by the rate times the slope, and z = b + w
            z[k + 1] = z[k] - 2 * rate * loss.slope(z[k], loss.y[0])
        return np.column_stack([range(steps + 1), z, sigmoid(z), loss.slope(z, loss.y)])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(2, 1, height_ratios=[1, 3.6], hspace=0.07)
        top, bottom = grid[0].subgridspec(1, 2), grid[1].subgridspec(1, 3, width_ratios=[1, 1.3, 1])
        neurons = {name: _neuron(figure.add_subplot(top[k]), name) for k, name in enumerate(LOOKS)}
        curve, outputs, pushes = (figure.add_subplot(bottom[k]) for k in range(3))
        z = np.linspace(-7, 11, 91)
        curve.plot(z, sigmoid(z), color=style.GREY)
        curve.set(xlim=(-7, 11), xlabel="score z = b + w", title="Their places on σ")
        draggable(
            curve, x="score", at=lambda score: (score, float(sigmoid(score))), side="below right"
        )
        for axes in (curve, outputs):
            axes.axhline(0.5, **style.GUIDE)
            axes.set(ylim=(-0.19, 1.17), yticks=[0, 0.5, 1], ylabel="output p")
        outputs.set(xlim=(-5, steps + 5), xlabel="step", title="How soon does p fall?")
        pushes.set(xlim=(-5, steps + 5), xlabel="step", title="The slope sets the pace")
        pushes.set(ylim=(-0.19, 1.17), yticks=[0, 0.5, 1], ylabel="slope in z")
        lines, dots = {}, {}
        for name, look in LOOKS.items():
            lines[name] = moving(outputs, name, **look), moving(pushes, f"{name} slope", **look)
            dots[name] = [
                moving(curve, f"{name} score", f"{name}'s score", **DOTS[name]),
                moving(outputs, f"{name} now", **DOTS[name]),
                moving(pushes, f"{name} slope now", **DOTS[name]),
            ]
        tag(lines["squared error"][0], "squared error", "above right", 0.4, gap=3)
        tag(lines["cross-entropy"][0], "cross-entropy", "below right", 0.5, gap=3)

        def update(score: float, rate: float, step: float) -> str:
            said = []
            for name in LOOKS:
                count, z, p, slope = until(run(name, score, rate), step).T
                neurons[name](z[-1])
                lines[name][0].set_data(count, p)
                lines[name][1].set_data(count, slope)
                dots[name][0].set_data(z[-1:], sigmoid(z[-1:]))
                dots[name][1].set_data(count[-1:], p[-1:])
                dots[name][2].set_data(count[-1:], slope[-1:])
                first = np.argmax(p < 0.5)
                answer = f"yes, since step {first}" if p[-1] < 0.5 else "not yet"
                said.append(f"{name.capitalize()}: {answer}.")
            ratio = 2 + 2 * math.cosh(score)
            return (
                f"Step {math.ceil(step)}. Is p below 0.5? {' '.join(said)}\n"
                f"At the start, cross-entropy's slope is {ratio:,.0f} times squared error's."
            )

        return update

    return Live(
        draw,
        "Two neurons after 200 steps from the same wrong score. Under cross-entropy the output "
        "drops at once. Under squared error, whose slope is tiny, it lingers near 1 first.",
        size=(10, 3.9),
        score=slider("starting score z", -2, 10, 3.5, 0.25),
        rate=log_slider("learning rate", 0.015, 150, 0.15),
        step=playable(slider("step", 0, steps, steps), seconds=13, glide=True),
    )


def recovery(accuracies: dict[str, Array]) -> Still:
    """Accuracy along each run."""
    lines = {k: (np.arange(1, len(a)), 100 * a[1:], LOOKS[k]) for k, a in accuracies.items()}
    last = max(map(len, accuracies.values()))
    return chart(
        "From a confidently wrong start, cross-entropy recovers long before squared error does.",
        {"a coin toss": ([1, last], [50, 50], style.GUIDE)} | lines,
        {
            "a coin toss": ("above right", 0),
            "cross-entropy": ("above", 0.02),
            "squared error": ("above", 0.02),
        },
        xscale="log",
        ylim=(0, 100),
        xlabel="step (log scale)",
        ylabel="penguins labelled rightly (%)",
        title="Cross-entropy recovers far sooner",
    )


def two_minima(loss: Loss, minima: list[float], starts: Sequence[float] = ()) -> Still:
    """A loss of one weight with its minima, beside cross-entropy on the same samples.

    From each of the `starts`, an arrow sets off downhill.
    """
    w = np.linspace(-1.5, 3.3, 400)
    smooth = CrossEntropy.from_arrays(loss.X1, loss.y, loss.penalty)
    panels = [
        ("squared error", loss, minima, "Squared error: a hump between dips"),
        ("cross-entropy", smooth, newton(smooth).theta.tolist(), "Cross-entropy: one valley"),
    ]

    def draw(figure: Figure) -> None:
        for axes, (name, J, dips, title) in zip(figure.subplots(1, 2), panels):
            chord = [-1.3, 1.1] if J is smooth else [min(dips), max(dips)]
            heights, ends = losses_along(J, w[:, None]), [J(each) for each in chord]
            axes.plot(w, heights, **LOOKS[name])
            straight, between = np.interp(w, chord, ends), (chord[0] <= w) & (w <= chord[1])
            axes.fill_between(w, heights, straight, between, color=LOOKS[name]["color"], alpha=0.2)
            (line,) = axes.plot(chord, ends, color=style.INK, linewidth=1.3, linestyle="--")
            tag(
                line,
                "chord",
                "above left" if J is smooth else "below right",
                0.9 if J is smooth else 0.4,
                weight="normal",
            )
            for dip in dips:
                side = "below" if dip == min(dips) else "below right"  # clear of the chord
                tag(axes.plot(dip, J(dip), **style.BEST)[0], "minimum", side, weight="normal")
            for start in starts:
                way = start - np.sign(J.gradient(start)[0]) * np.array([0, 0.5])
                arrowheads(axes.plot(way, [J(each) for each in way], **style.GRADIENT)[0])
                side = "above left" if start > 0 else "below left" if J is smooth else "above right"
                tag(axes.plot(start, J(start), **style.NOW)[0], "start", side, weight="normal")
            axes.set(xlabel="weight w", ylabel="loss J", title=title, xlim=(w[0], w[-1]))
            axes.set_ymargin(0.17)

    return Still(
        draw,
        "Left: squared error has two dips, one just left of zero and one near 1, and rises above "
        "the straight chord between them. Right: cross-entropy has one dip, and stays below its chord.",
        size=(9, 3.2),
    )


def _on_surface(axes: Any, name: str, loss: Loss) -> Callable[[Line2D, Array], None]:
    """Add a path to a solid. Return what copies it from its line on the map, given its losses."""
    path, end, exits = (
        axes.plot([], [], [], animated=True, gid=f"{name}{part}", **look)[0]
        for part, look in [
            ("", LOOKS[name] | {"linewidth": 2.2}),
            (" end", DOTS[name]),
            (" exits", DOTS[name] | {"marker": "^", "markersize": 12}),
        ]
    )

    def lift(shares: Array) -> Array:
        thetas = np.interp(shares, (0, 1), SPAN)
        return np.column_stack([thetas, losses_along(loss, thetas)])

    def show(on_map: Line2D, heights: Array) -> None:
        points = np.column_stack([on_map.get_xydata(), heights])
        is_inside = np.abs(points[:, :2]).max(axis=1) <= SPAN[1]
        end.set_data_3d(*points[-1:][is_inside[-1:]].T)
        rim = points[:0]
        if not is_inside.all():
            shares = np.stack(visible_parts(on_map), axis=1).reshape(-1, 2)
            lifted = lift(shares)
            rim = lifted[is_outside(shares)]
            points = np.insert(lifted, range(2, len(lifted), 2), np.nan, axis=0)
        path.set_data_3d(*points.T)
        exits.set_data_3d(*np.vstack([rim[:1], rim[-1:]]).T)

    return show


def surfaces() -> Live:
    """Both landscapes on the Adelie penguins, each with its path, and a map to start from."""
    mass, male = adelie()
    losses, steps = _both(standardise(mass), male), 80
    squared = losses["squared error"]
    levels = {
        "squared error": [0.06, 0.1, 0.15, 0.2, 0.3],
        "cross-entropy": [0.5, 1, 2, 4, 6, 8],
    }
    tops = {"squared error": 0.5, "cross-entropy": 10}
    titles = {
        "squared error": "Squared error levels off",
        "cross-entropy": "Cross-entropy keeps rising",
    }
    names = {"xlabel": "bias b", "ylabel": "weight w", "xticks": [-8, 0, 8], "yticks": [-8, 0, 8]}
    rates = log_slider("learning rate", 0.01, 1000, 1)
    rates.step = 0.1  # few notches, as each costs two runs

    @lru_cache(maxsize=8)
    def run(name: str, b: float, w: float, rate: float) -> Array:
        """A row for each step: b, w and the loss."""
        trace = gradient_descent(losses[name], rate, steps, start=[b, w])
        return np.column_stack([trace.path, trace.losses])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(1, 3, width_ratios=[0.8, 1, 1])
        flat = figure.add_subplot(grid[0])
        best = newton(squared).theta
        contour_map(flat, squared, SPAN, SPAN, best, 70, levels["squared error"], **names)
        flat.set(title="Squared error from above")
        for word, theta in [("shelf", (-7, 0.5)), ("shelf", (7, 0.5)), ("plateau", (-3, -4.6))]:
            note(flat, *theta, word, color=style.SLATE, size=10.5, minor=True)
        draggable(flat, x="b", y="w", says="drag the start", side="left")
        paths, ends, solids = {}, {}, {}
        for place, (name, loss) in enumerate(losses.items(), start=1):
            axes = solid_surface(figure, grid[place], loss, SPAN, SPAN, levels[name], **names)
            axes.set(
                title=titles[name], zlim=(0, tops[name]), zticks=[0, tops[name] / 2, tops[name]]
            )
            axes.text2D(-0.06, 0.83, "loss J", transform=axes.transAxes)
            axes.view_init(elev=27, azim=36)
            axes.set_box_aspect((1, 1.2, 0.85), zoom=1)
            for word, theta in LANDMARKS.items() if loss is squared else []:
                axes.text(*theta, loss(theta) + 0.035, word, ha="center", weight="bold", zorder=3)
            bottom = newton(loss).theta
            axes.plot(*bottom, loss(bottom), **style.BEST)
            solids[name] = _on_surface(axes, name, loss)
            called = f"{name} path"
            paths[name] = arrowheads(moving(flat, called, called, **LOOKS[name] | {"linewidth": 2}))
            ends[name] = moving(flat, f"{name} now", called, **DOTS[name])
        tag(ends["squared error"], "squared error", "below", gap=15)
        tag(ends["cross-entropy"], "cross-entropy", "above", gap=17)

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
        "A map with both paths, and two solid surfaces. Squared error's has a high, flat plateau on "
        "which its path stalls. Cross-entropy's is one bowl, and its path runs to the bottom.",
        size=(10.5, 3.7),
        b=slider("starting bias b", -8.8, 8.8, 4, 0.4),
        w=slider("starting weight w", -8.8, 8.8, -8, 0.4),
        rate=rates,
        step=playable(slider("step", 0, steps, steps), seconds=7, glide=True),
    )


def your_gradient(sigmoid_mse_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the Adelie penguins with the learner's ``sigmoid_mse_gradient``."""
    mass, male = adelie()
    loss = SigmoidSquaredError(standardise(mass), male)
    rate = log_slider("learning rate", 0.1, 1000, 20)
    steps, view = by_gradient(sigmoid_mse_gradient, loss), ((-7, 7), (-5, 11))
    return compare_paths(steps, loss, (3, -3), view, rate, newton(loss).theta)
