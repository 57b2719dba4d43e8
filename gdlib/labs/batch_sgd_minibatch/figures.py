"""Figures for lesson 05."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses
from gdlib.inputs import Array
from gdlib.labs.examples import (
    AREA,
    HOUSE_AXES,
    HOUSE_VIEW,
    HUNDREDS_VIEW,
    PRICE,
    house_prices,
    houses_in_hundreds,
    least_squares,
)
from gdlib.labs.learner_paths import by_descent, compare_paths
from gdlib.live import (
    Live,
    Update,
    choice,
    draggable,
    log_slider,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import PathsAndCurves, above_lowest, segments, trouble, until
from gdlib.live.labels import tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, moving_dots
from gdlib.solvers.descent import batches_of, gradient_descent
from gdlib.solvers.settings import decaying
from gdlib.solvers.trace import Trace

SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1081]
EXCESS = {"yscale": "log", "ylim": (1, 1e6), "ylabel": "loss above the lowest"}


def race() -> Live:
    """The three methods on the house prices: the houses each asks, its line, its path, its loss."""
    loss, area, steps = house_prices(), load_houses()["area"], 100
    best = least_squares(loss)
    lowest = loss(best)
    looks = {"SGD": style.SGD, "mini-batch": style.MINI_BATCH, "batch": style.BATCH}
    ends = np.array([0, 680])  # of each line, in m²
    at_ends = np.column_stack([[1, 1], (ends - area.mean()) / area.std()])

    @lru_cache(maxsize=12)
    def run(rate: float, size: int | None, b: int, w: int) -> Trace:
        return gradient_descent(loss, rate, steps, size, start=[b, w])

    @lru_cache(maxsize=len(SIZES))
    def asked(size: int) -> list[Array]:
        """The houses that each step looks at. There are none before step 1."""
        return [np.arange(0), *islice(batches_of(loss.m, size, seed=0, replace=False), steps)]

    def draw(figure: Figure, count: str) -> Update:
        houses, bowl, curves = figure.subplots(1, 3, width_ratios=[1, 1.3, 0.85])
        houses.plot(area, loss.y, **style.DATA | {"alpha": 0.3})
        houses.set(xlim=ends, ylim=(-300, 3600), xlabel=AREA, ylabel=PRICE)
        houses.set(title="Ask the lit houses,", yticks=[0, 1000, 2000, 3000])
        lit = {
            "mini-batch": moving_dots(houses, "mini-batch houses", color=style.GREEN, ms=6),
            "SGD": moving(
                houses, "SGD houses", **style.NOW | {"color": style.RED, "markersize": 11}
            ),
        }
        lit["SGD"].set_zorder(5)
        lines = {}
        for name, look in looks.items():
            lines[name] = moving(
                houses, f"{name} line", f"{name} line", endless=True, **look | {"linewidth": 2}
            )
            tag(lines[name], name, "above left", gap=2)
        contour_map(bowl, loss, *HOUSE_VIEW, best=best, title="step downhill,", **HOUSE_AXES)
        draggable(bowl, x="b", y="w", says="drag the start")
        runs = PathsAndCurves(bowl, curves, looks)
        curves.set(xlabel=count, xlim=(-3, steps + 4), title="and the loss falls", **EXCESS)
        if count == "samples seen":
            curves.set(xlim=(0.5, 2 * steps * loss.m), xscale="log", xticks=[1, 100, 10_000])

        def update(rate: float, batch: int, b: int, w: int, step: float) -> str:
            looked, troubles = [], ""
            for name, size in {"batch": None, "mini-batch": batch, "SGD": 1}.items():
                trace = run(rate, size, b, w)
                now = min(math.ceil(step), trace.steps)
                # A log axis has no zero, so the start stands at its left end.
                spent = trace.samples_seen.clip(0.7) if count == "samples seen" else None
                runs.show(name, trace.path, above_lowest(trace, lowest), step, spent)
                lines[name].set_data(ends, at_ends @ until(trace.path, step)[-1])
                if size:
                    lit[name].set_data(area[asked(size)[now]], loss.y[asked(size)[now]])
                looked.append(f"{name} {trace.samples_seen[now]:,}")
                troubles += trouble(trace, name[0].upper() + name[1:], step)
            return (
                f"Step {math.ceil(step)} at rate {rate:.3g}. "
                f"Houses looked at so far: {', '.join(looked)}.\n{troubles}"
            )

        return update

    return Live(
        draw,
        "Left: three lines rise through a cloud of houses, with those of the current batch lit. "
        "Middle: the three paths head down a round bowl. Right: their losses fall.",
        size=(10, 3.75),
        rate=log_slider("learning rate", 0.001, 3, 0.1),
        batch=notches("batch size", SIZES, 16),
        b=slider("starting bias b", -80, 920, 0, 20),
        w=slider("starting weight w", -120, 860, 0, 20),
        count=choice("count the work in", ["steps", "samples seen"]),
        step=playable(slider("step", 0, steps, 8), seconds=13, glide=True),
    )


def your_descent(batch_descent: Callable[..., Any] | None = None) -> Live:
    """The learner's ``batch_descent`` on the house prices."""
    loss, rate = houses_in_hundreds(), log_slider("learning rate", 0.003, 1, 0.3)
    steps = by_descent(batch_descent, loss)
    return compare_paths(steps, loss, (400, -100), HUNDREDS_VIEW, rate, least_squares(loss))
