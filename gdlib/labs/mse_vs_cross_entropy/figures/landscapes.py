"""Lesson 08: the two landscapes, and where each is lowest."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdlib.data import standardise
from gdlib.inputs import Array
from gdlib.labs.examples import adelie
from gdlib.labs.mse_vs_cross_entropy.figures.pieces import (
    COLOURS,
    DOTS,
    ENTROPY,
    LOOKS,
    SQUARED,
    both_losses,
)
from gdlib.live import Live, Still, Update, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, is_outside, visible_parts
from gdlib.live.numbers import short_text
from gdlib.live.solids import solid_surface
from gdlib.losses import Loss
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.second_order import newton

REACH = np.array([16.0, 10.0])  # the landscapes run this far from zero, in b and in w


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
    losses, steps = both_losses(standardise(mass), male), 80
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
        size=(9, 5.45),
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
        for axes, (name, loss) in zip(figure.subplots(1, 2), both_losses([1], [1]).items()):
            average = q * loss.cost(z, np.ones(1)) + (1 - q) * loss.cost(z, np.zeros(1))
            axes.plot(p, average, **LOOKS[name])
            (star,) = axes.plot(p[average.argmin()], average.min(), **style.BEST)
            tag(
                star,
                f"least at p = {short_text(p[average.argmin()])}",
                "below",
                weight="normal",
                gap=8,
            )
            axes.set(xlim=(0, 1), ylim=(0, None), xlabel="predicted p", ylabel="average loss")
            axes.set_title(f"{name.capitalize()} aims at the truth", color=COLOURS[name])

    return Still(
        draw,
        "Each loss, averaged over birds of which 70% are male, is least at a prediction of 0.7.",
        size=(9, 3),
    )
