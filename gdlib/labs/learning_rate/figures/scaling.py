"""Lesson 04: centring and scaling the features."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses
from gdlib.labs.examples import PRICE, least_squares, three_houses
from gdlib.labs.learning_rate.figures.pieces import DOTTED, HOPS, Run, descend
from gdlib.live import Live, Still, Update, draggable, moving, playable, slider, style
from gdlib.live.labels import note, tag
from gdlib.live.maps import MovingBowl, contour_map, mark_best
from gdlib.live.marks import moving_dots
from gdlib.live.numbers import short_text
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent


def two_close_lines() -> Still:
    """Two lines whose biases are far apart, and whose prices for the three houses are close."""
    houses, ends = three_houses(), np.array([0, 80])

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for b, w, colour, side in [
            (2500, 50, style.BLUE, "below right"),
            (3100, 40, style.WINE, "above left"),
        ]:
            (line,) = axes.plot(ends, b + w * ends, color=colour, gid="line")
            tag(line, f"{b} + {w}x", side, 0.2)
        axes.plot(houses.X1[:, 0], houses.y, **style.HOUSE)
        axes.set(xlim=ends, ylim=(2000, 6700), xlabel="area x (m²)", ylabel="price")
        axes.set_title("Far apart at zero, but close at the houses")

    alt = "Two lines start 600 apart at an area of zero, and cross at the middle of three houses."
    return Still(draw, alt, size=(7, 3.5))


def change_the_unit() -> Live:
    """The real houses with their centred areas in a unit of your choice, and the bowl that results."""
    houses, steps = load_houses(), 20
    centred, spread = houses["area"] - houses["area"].mean(), houses["area"].std()
    shown = np.flatnonzero(houses["price"] < 2000)[::3]  # few enough to draw quickly

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(-4.5, 6.5), ylim=(-400, 2050), yticks=range(0, 2001, 500), ylabel=PRICE)
        left.set(
            xlabel="area minus the mean area, in your unit", title="The same houses, in a new unit"
        )
        cloud = moving_dots(left, "houses", "some houses", **style.DATA)
        bar = moving(left, "spread", color=style.WINE, marker="|", markersize=10, markeredgewidth=2)
        label = tag(bar, "", "below", 0.5)
        right.set(xlim=(-680, 680), ylim=(-680, 680), aspect="equal", title="Their bowl")
        right.set(xlabel="b minus the best b", ylabel="w minus the best w", yticks=[-500, 0, 500])
        bowl = MovingBowl(right, [25e3, 75e3, 150e3, 300e3], "below left")
        run = Run(right, "path")
        draggable(right, x="b", y="w", says="drag the start", side="above")

        def update(unit: int, b: int, w: int, step: float) -> str:
            x, curvatures = centred / unit, np.array([1, (spread / unit) ** 2])
            cloud.set_data(x[shown], houses["price"][shown])
            bar.set_data([0, x.std()], [-100, -100])
            label.text = f"standard deviation {x.std():.2f}"
            bowl.show(np.diag(curvatures))
            path = descend(np.diag(curvatures), [b, w], 1 / curvatures.max(), steps)
            run.show(path, step)
            now = math.ceil(step)
            share = math.hypot(*path[now]) / max(math.hypot(b, w), 1)
            return (
                f"In units of {unit} m² the curvatures are 1 for b and {curvatures[1]:.2f} "
                f"for w, so κ = {curvatures.max() / curvatures.min():.1f}.\n"
                f"At step {now}, {share:.0%} of the distance is left."
            )

        return update

    return Live(
        draw,
        "Left: in a large unit, the houses are squeezed into a narrow cloud round zero. Right: "
        "the contours of their bowl are tall ovals.",
        size=(9, 4.2),
        unit=slider("one unit of area, in m²", 32, 272, 200, 4),
        b=slider("start, across", -640, 640, -440, 20),
        w=slider("start, up", -640, 640, 480, 20),
        step=playable(slider("step", 0, steps, 0), seconds=6, glide=True),
    )


def before_and_after() -> Still:
    """Descent on the three houses: as measured, centred, and standardised."""
    houses = three_houses()
    areas, prices = houses.X1[:, 0], houses.y
    # For each version: its zero and its unit in m², the name of its feature, and its contours.
    versions = {
        "As measured": (0, 1, "area (m²)", [1e6, 4e6, 1e7]),
        "Centred": (areas.mean(), 1, "area − 60 (m²)", [1e7, 6e7, 2e8]),
        "Standardised": (areas.mean(), areas.std(), "(area − 60) / 8.165", [1e6, 4e6, 1e7]),
    }
    # For each run: its steps, how it ends, and the weights on its map. On equal scales the first
    # valley would look level, and its run would be one dot.
    runs = [
        (400, "400 steps: stuck", (-45, 135)),
        (400, "400 steps: nearly there", (-3000, 3000)),
        (1, "1 step: there", (-3000, 3000)),
    ]

    def draw(figure: Figure) -> None:
        columns = figure.subplots(2, 3, height_ratios=[1, 1.1], gridspec_kw={"hspace": 0.08}).T
        for (top, bowl), name, (steps, ending, weights) in zip(columns, versions, runs):
            zero, unit, feature, levels = versions[name]
            x, ends = (areas - zero) / unit, (np.array([45, 75]) - zero) / unit
            loss = SquaredError(x, prices)
            gentle, steep = np.linalg.eigvalsh(loss.hessian([0, 0]))
            path = gradient_descent(loss, 1 / steep, steps).path
            top.set(xlim=ends, ylim=(4000, 7000), xlabel=feature, title=name)
            top.set_yticks(range(4000, 7001, 1000))
            top.set_xticks(x, [short_text(value) for value in x])
            top.plot(ends, path[-1, 0] + path[-1, 1] * ends, **HOPS, gid="line")
            note(top, ends[1], 4000, ending, "above left", color=style.BLUE, weight="bold")
            top.plot(x, prices, **style.HOUSE)
            contour_map(bowl, loss, (-900, 7100), weights, points=200, levels=levels)
            mark_best(bowl, least_squares(loss), "below")
            bowl.set(box_aspect=6000 / 8000, xlabel="bias", title=f"κ = {steep / gentle:,.0f}")
            Run(bowl, "first step").path.set_data(*path[:2].T)
            bowl.plot(*path.T, **DOTTED, markevery=20, gid="path")
            note(bowl, 0, 0, "start", "below", gap=7)
        columns[0, 0].set_ylabel("price")
        columns[0, 1].set_ylabel("weight (stretched scale)")
        columns[1, 1].set_ylabel("weight")

    alt = (
        "As measured, the bowl is a tilted valley and the bias is stuck near zero. Centred, "
        "the bowl has long ovals and descent very nearly arrives. Standardised, the bowl is "
        "round, one step reaches the bottom, and the line passes through all three houses."
    )
    return Still(draw, alt, size=(9.6, 5.4))
