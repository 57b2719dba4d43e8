"""Figures for lesson 04."""

from __future__ import annotations

import math
from functools import lru_cache
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from gdlib.data import load_houses
from gdlib.inputs import Array
from gdlib.labs.examples import HUNDREDS_VIEW, houses_in_hundreds, least_squares, three_houses
from gdlib.live import Live, Still, Update, draggable, log_slider, moving, playable, slider, style
from gdlib.live.drawing import chart, segments, trouble, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import MovingBowl, Span, contour_map, mark_best, ovals
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import height_text
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.trace import Trace

GENTLE, SHARP = style.GOLD, style.WINE  # the colours of a bowl's two axes
HOPS = style.BATCH | {"linewidth": 1.8}


def _factor_panel(axes: Axes, curvatures: dict[str, float], rates: Span) -> list[Line2D]:
    """A curve of 1 − αλ for each colour's λ, and a ring on the sharpest that drags the rate."""
    grid, sharpest = np.geomspace(*rates, 200), max(curvatures.values())
    axes.axhspan(-1, 1, color=style.GREEN, alpha=0.12, linewidth=0)
    axes.axhspan(-2, -1, color=style.RED, alpha=0.12, linewidth=0)
    axes.axhline(0, **style.GUIDE)
    (limit,) = axes.plot([2 / sharpest] * 2, [-2, 1.4], **style.BOUNDARY)
    tag(limit, "limit", "left", gap=2, weight="normal")
    axes.set(xscale="log", xlim=(rates[0] / 1.1, rates[1] * 1.1), ylim=(-2, 1.4))
    axes.set(xlabel="learning rate α", ylabel="factor per step, 1 − αλ", yticks=[-2, -1, 0, 1])
    draggable(axes, x="rate", at=lambda rate: (rate, 1 - rate * sharpest), says="drag", side="left")
    return [axes.plot(grid, 1 - grid * lam, color=c)[0] for c, lam in curvatures.items()]


def _path(axes: Axes, name: str, called: str = "", **look: Any) -> tuple[Line2D, Line2D]:
    """A path of arrows, and a dot for its end. Give what it is `called` if it may leave the view."""
    look = HOPS | look
    dot = style.NOW | {"color": look["color"], "zorder": 6}
    line = arrowheads(moving(axes, name, called, **look))
    return line, moving(axes, f"{name} now", called, **dot)


def _show(path: tuple[Line2D, Line2D], points: Array, step: float) -> Array:
    """Draw a `_path` as far as this step, and return where it has got to."""
    so_far = until(points, step)
    path[0].set_data(*so_far.T)
    path[1].set_data(*so_far[-1:].T)
    return so_far[-1]


def _parabola(axes: Axes, x: Array, y: Array) -> None:
    axes.plot(x, y, color=style.SLATE, linewidth=1.5)
    axes.fill_between(x, y, -y.max(), color=style.LANDSCAPE(0.6), alpha=0.55, linewidth=0)


def _four_behaviours(panels: list[Axes]) -> None:
    """A sketch of each behaviour on the parabola e², from its first error and its factor."""
    sketches = {"crawl": (-1, 0.85), "land": (-1, 0), "zigzag": (-1, -0.7), "explode": (-0.4, -1.4)}
    grid = np.linspace(-1.15, 1.15)
    for axes, (name, (first, factor)) in zip(panels, sketches.items()):
        errors = first * factor ** np.arange(4)
        _parabola(axes, grid, grid**2)
        arrowheads(axes.plot(errors, errors**2, color=style.BLUE, linewidth=1.2)[0])
        axes.plot(errors, errors**2, "o", color=style.BLUE, markersize=3.5)
        axes.set(xlim=(-1.15, 1.15), ylim=(-0.1, 1.33))
        axes.set_title(name, loc="center", size=11, pad=0)
        axes.set_axis_off()


def _behaviour(factor: float) -> str:
    """What descent does when each step multiplies its error by this factor."""
    if math.isclose(factor, -1):
        return "hops between two points for ever"
    verbs = ["explodes", "zigzags", "lands", "closes in from one side", "crawls"]
    return verbs[np.searchsorted([-1, -0.01, 0.01, 0.7], factor)]


def one_parameter() -> Live:
    """The three houses' θ hopping on its parabola, its error, and the factor behind both."""
    loss, rates, steps, reach = three_houses(), (2e-5, 7.5e-4), 12, 16
    curvature, (best,) = loss.hessian([0])[0, 0], least_squares(loss)

    @lru_cache(maxsize=4)
    def run(rate: float, start: float) -> Trace:
        return gradient_descent(loss, rate, steps, start=[start])

    def draw(figure: Figure) -> Update:
        grid = figure.add_gridspec(1, 4, width_ratios=[1.35, 0.8, 1.05, 0.5])
        bowl, history, factor_panel = (figure.add_subplot(grid[k]) for k in range(3))
        margin = figure.add_subfigure(grid[3])
        _four_behaviours(list(margin.subplots(4)))

        thetas = best + np.linspace(-reach, reach, 101)
        heights = losses_along(loss, thetas[:, None])
        _parabola(bowl, thetas, heights)
        bowl.set(xlim=thetas[[0, -1]], ylim=(0, heights.max()), title="θ hops on the parabola")
        bowl.set(xlabel="θ (price per m²)", ylabel="loss J")
        bowl.yaxis.set_major_formatter(lambda height, _: height_text(height))
        star = moving(bowl, "best", **style.BEST, zorder=7)
        star.set_data([best], [loss([best])])
        tag(star, "best", "below", weight="normal")
        draggable(bowl, x="start", at=lambda start: (start, loss([start])), side="above right")
        hops = _path(bowl, "hops", "the run")

        history.axhline(0, **style.GUIDE)
        history.set(xlim=(-0.7, steps + 0.7), ylim=(-reach, reach), xticks=range(0, steps + 1, 4))
        history.set(xlabel="step", ylabel="error e = θ − best θ", title="Its error")
        errors = moving(history, "errors", "the run", **HOPS, marker="o", markersize=5)

        _factor_panel(factor_panel, {style.SLATE: curvature}, rates)
        factor_panel.set(title="The rate sets the factor", xticks=[1e-4, 5e-4])
        for factor, verb in {0.72: "crawls", 0: "lands", -0.6: "zigzags", -1.5: "explodes"}.items():
            note(factor_panel, rates[0], factor, verb, "right", gap=0)
        factors = moving(factor_panel, "factors", **style.NOW | {"color": style.BLUE})

        def update(rate: float, start: float, step: float) -> str:
            trace, factor = run(rate, start), 1 - rate * curvature
            error, now = trace.path[:, 0] - best, min(math.ceil(step), trace.steps)
            _show(hops, np.column_stack([trace.path, trace.losses]), step)
            errors.set_data(*until([*enumerate(error)], step).T)
            factors.set_data([rate], [factor])
            reached = f"Step {now} takes the error to" if now else "At the start the error is"
            return (
                f"Each step multiplies the error by {factor:z.2f}: descent {_behaviour(factor)}.\n"
                f"{reached} {error[now]:z,.2f}."
            ).replace("-", "−")

        return update

    return Live(
        draw,
        "Arrows zigzag down a parabola, and the error changes sign as it shrinks. The rate is just "
        "short of the marked limit. Four sketches show a crawl, a landing, a zigzag and an explosion.",
        size=(10.5, 3.8),
        # A whole number of notches below the limit, so that one notch is exactly on it.
        rate=log_slider("learning rate", *rates, 2 / curvature / 10**0.06),
        start=slider("starting θ", 76, 106, 78, 0.5),
        step=playable(slider("step", 0, steps, steps), seconds=7, glide=True),
    )


def two_axes() -> Live:
    """A tilted bowl, whose sharp axis sets the limit and whose gentle axis sets the pace."""
    loss, rates, steps = houses_in_hundreds(), (0.01, 0.52), 40
    best, (curvatures, directions) = least_squares(loss), np.linalg.eigh(loss.hessian([0, 0]))
    colours = {"gentle": GENTLE, "sharp": SHARP}

    @lru_cache(maxsize=4)
    def run(rate: float, b: int, w: int) -> Trace:
        return gradient_descent(loss, rate, steps, start=[b, w])

    def draw(figure: Figure) -> Update:
        bowl, factor_panel = figure.subplots(1, 2, width_ratios=[1.25, 1])
        contour_map(bowl, loss, *HUNDREDS_VIEW, best, levels=[40e3, 90e3, 200e3, 400e3])
        bowl.set(aspect="equal", xlabel="bias b (thousand $)")
        bowl.set(
            ylabel="weight w (thousand $ per 100 m²)", title="The error has a part on each axis"
        )
        curves = _factor_panel(factor_panel, dict(zip(colours.values(), curvatures)), rates)
        factor_panel.set_title("One rate, two factors")
        note(factor_panel, rates[0], -0.8, "the error shrinks", "right", gap=0)
        note(factor_panel, rates[0], -1.2, "the error grows", "right", gap=0)
        parts = []
        for k, (name, colour) in enumerate(colours.items()):
            downwards = -np.sign(directions[1, k]) * directions[:, k]
            ends = best + np.outer([-1000, 1000], downwards)
            (axis,) = bowl.plot(*ends.T, color=colour, linestyle="--", linewidth=1.3)
            tag(axis, f"{name} axis", ["below left", "right"][k], [1, 0.08][k])
            words = f"{name}, λ = {curvatures[k]:.2f}"
            tag(curves[k], words, ["above", "below left"][k], [0.4, 0.55][k], gap=4)
            look = {"color": colour, "linewidth": 5, "solid_capstyle": "butt", "zorder": 1.9}
            parts.append(moving(bowl, f"{name} part", "the run", **look))
        path = _path(bowl, "path", "the run")
        draggable(bowl, x="b", y="w", says="drag the start")
        factors = moving(factor_panel, "factors", **style.NOW | {"color": style.BLUE})

        def update(rate: float, b: int, w: int, step: float) -> str:
            trace, factor = run(rate, b, w), 1 - rate * curvatures
            theta = _show(path, trace.path, step)
            corner = best + directions[:, 0] * (directions[:, 0] @ (theta - best))
            parts[0].set_data(*np.transpose([best, corner]))
            parts[1].set_data(*np.transpose([corner, theta]))
            factors.set_data([rate, rate], factor)
            now = min(math.ceil(step), trace.steps)
            gentle, sharp = np.abs(factor) ** now
            left = (
                f"{sharp:.0%} of the sharp part" if sharp < 2 else f"{sharp:,.0f} times the sharp"
            )
            return (
                "Factors: gentle {:z.3f}, sharp {:z.3f}. ".format(*factor).replace("-", "−")
                + f"Left by step {now}: {gentle:.0%} of the gentle part and {left}.\n"
                + trouble(trace, step=step)
            )

        return update

    return Live(
        draw,
        "Left: a path zigzags across a long valley while it creeps along it. Right: the gentle "
        "axis has a factor near 1, and the sharp axis a factor near −1.",
        size=(9.6, 3.8),
        rate=log_slider("learning rate", *rates, 2 / curvatures[1] / 10**0.04),
        b=slider("starting bias b", -220, 680, 400, 10),
        w=slider("starting weight w", -180, 480, -100, 10),
        step=playable(slider("step", 0, steps, 4), seconds=10, glide=True),
    )


def bowl_axes(letter: str = "e") -> Still:
    """A small bowl with its two axes, and what its Hessian does to three arrows, each named `letter`."""
    hessian = np.array([[2, 1], [1, 2]])
    # For each vector: the panel's title, and the sides on which it and H times it are named.
    arrows = {
        (1, 0): ("H turns (1, 0)", "below right", "above"),
        (1, 1): ("H triples (1, 1)", "below right", "left"),
        (1, -1): ("H leaves (1, −1) as it is", "above right", "below"),
    }

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 3, sharey=True)
        for axes, (vector, (title, *sides)) in zip(panels, arrows.items()):
            axes.set(xlim=(-2.6, 3.4), ylim=(-2.6, 3.4), aspect="equal", title=title)
            axes.set(xlabel="first entry", xticks=range(-2, 4), yticks=range(-2, 4))
            bowl = MovingBowl(axes, [1, 4, 9])
            bowl.show(hessian)
            for spot, height in zip(bowl.spots, bowl.heights):  # clear of the arrows
                spot.set_data([0], [math.sqrt(height)])
            for slope, colour in [(1, SHARP), (-1, GENTLE)]:
                axis = moving(axes, "axis", color=colour, linestyle="--", linewidth=1.3)
                axis.set_data([-4, 4], [-4 * slope, 4 * slope])
                if vector == (1, slope):
                    words = "sharp axis, λ = 3" if slope == 1 else "gentle axis, λ = 1"
                    tag(axis, words, "right", 0.0)
            product = style.GRADIENT | {"linewidth": 4.5}
            tips = [
                (f"H{letter}", hessian @ vector, product),
                (letter, np.array(vector), style.MODEL),
            ]
            for (name, tip, look), side in zip(tips, sides[::-1]):
                arrow = arrowheads(moving(axes, name, **look))
                arrow.set_data(*segments(0, 0, *tip))
                tag(arrow, "{} = ({}, {})".format(name, *tip).replace("-", "−"), side)
        panels[0].set_ylabel("second entry")

    alt = (
        "Three maps of one tilted bowl. H turns the arrow (1, 0) into (2, 1). It stretches (1, 1), "
        "on the sharp axis, to (3, 3), and leaves (1, −1), on the gentle axis, as it is."
    )
    return Still(draw, alt, size=(9.6, 3.6))


def change_the_unit() -> Live:
    """The same houses, with the centred area in a unit of your choice and in its own spread."""
    spread, steps, span = load_houses()["area"].std(), 30, (-680, 680)
    heights = [25e3, 75e3, 150e3, 300e3]

    def in_errors(unit: float) -> SquaredError:
        """The loss above its lowest, as a function of the errors in b and w."""
        # Only the areas' mean and spread shape it, so two houses can stand for them all.
        return SquaredError([-spread / unit, spread / unit], [0, 0])

    @lru_cache(maxsize=8)
    def run(unit: float, b: int, w: int) -> tuple[Array, Array, Array]:
        """The Hessian, the errors at the rate 1/λmax, and the share of the error that is left."""
        loss = in_errors(unit)
        hessian = loss.hessian([0, 0])
        rate = 1 / np.linalg.eigvalsh(hessian).max()
        errors = gradient_descent(loss, rate, steps, start=[b, w]).path
        return hessian, errors, np.hypot(*errors.T) / max(math.hypot(b, w), 1)

    def draw(figure: Figure) -> Update:
        left, middle, right = figure.subplots(1, 3, width_ratios=[1, 1, 0.8])
        square: dict[str, Any] = {
            "aspect": "equal",
            "xlabel": "error in b (thousand $)",
            "yticks": [-500, 0, 500],
        }
        left.set(xlim=span, ylim=span, title="In the slider's unit", **square)
        left.set_ylabel("error in w (thousand $ per unit)")
        bowl = MovingBowl(left, heights)
        contour = moving(left, "contours", color=style.SLATE, linewidth=1.2, zorder=1)
        low = -math.sqrt(2 * heights[0]) / spread  # of the inner contour, for a unit of 1 m²
        draggable(left, y="unit", at=lambda unit: (0, low * unit), says="stretch", side="right")
        draggable(left, x="b", y="w", says="drag the start", side="above")
        contour_map(middle, in_errors(spread), span, span, levels=heights, **square)
        mark_best(middle, [0, 0], "below left")
        middle.set(title=f"In units of {spread:.1f} m²", yticklabels=[])
        right.set(xlim=(-1, steps + 1), ylim=(-0.12, 1.04), title="How the error falls")
        right.set(xlabel="step", ylabel="share of the error left")
        right.yaxis.set_major_formatter(PercentFormatter(1))
        paths = [
            _path(left, "path", marker="o", markersize=4),
            _path(middle, "round path", color=style.INK),
        ]
        tipped = {"marker": "o", "markevery": [-1]}
        round_curve = moving(right, "round distance", **HOPS | {"color": style.INK}, **tipped, ms=9)
        curve = moving(right, "distance", **style.BATCH, **tipped)
        tag(round_curve, f"{spread:.1f} m²", "below right", 0.15, gap=4)
        label = tag(curve, "", "above right", 0.15, gap=3)

        def update(unit: float, b: int, w: int, step: float) -> str:
            for size, path, line in zip([unit, spread], paths, [curve, round_curve]):
                _, errors, shares = run(size, b, w)
                _show(path, errors, step)
                line.set_data(*until([*enumerate(shares)], step).T)
            hessian, _, shares = run(unit, b, w)
            bowl.show(hessian)
            contour.set_data(*ovals(hessian, heights[:1])[0].T)
            label.text = f"{unit:.3g} m²"
            gentle, sharp = np.linalg.eigvalsh(hessian)
            return (
                f"In units of {unit:.3g} m² the condition number is {sharp / gentle:.1f}, "
                f"and the rate is 1/λmax = {1 / sharp:.3g}.\n"
                f"Left by step {math.ceil(step)}: {shares[math.ceil(step)]:.1%} of the error. "
                "The maps show the loss above its lowest."
            )

        return update

    return Live(
        draw,
        "In a large unit the contours are tall ovals, and descent creeps to the bottom. In units "
        "of 87.8 m² they are circles, and one step lands. Two curves show the error that is left.",
        size=(10, 3.6),
        unit=log_slider("one unit of area, in m²", 20, 250, spread * 10**0.4),
        b=slider("starting error in b", -640, 640, -440, 20),
        w=slider("starting error in w", -640, 640, 480, 20),
        step=playable(slider("step", 0, steps, steps), seconds=8, glide=True),
    )


def loss_curves(curves: dict[str, Array]) -> Still:
    """Four runs to diagnose."""
    colours = cycle([style.GOLD, style.BLUE, style.WINE, style.RED])
    lines = {
        name: (range(len(losses)), np.divide(losses, 1000), style.BATCH | {"color": colour})
        for (name, losses), colour in zip(curves.items(), colours)
    }
    return chart(
        "At rate 0.01 the loss falls slowly. At 0.3 it drops and levels off. At 0.78 it drops, and "
        "then sinks slowly. At 0.82 it dips, and then climbs off the chart.",
        lines,
        dict(zip(curves, [("above", 0.85), ("below", 0.6), ("above", 0.6), ("above left", 0.85)])),
        title="The shape of the curve tells you about the rate",
        xlabel="step",
        ylabel="loss J (thousands)",
        yscale="log",
        ylim=(22, 550),
        yticks=[30, 50, 100, 200, 300, 500],
    )
