"""Figures for lesson 05."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses
from gdlib.labs.examples import (
    AREA,
    HOUSE_AXES,
    HOUSE_VIEW,
    HUNDREDS_VIEW,
    PRICE,
    house_prices,
    houses_in_hundreds,
    least_squares,
    rows_by_step,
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
from gdlib.live.drawing import PathsAndCurves, above_lowest, segments, troubles, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, moving_dots
from gdlib.live.numbers import decimal_text
from gdlib.solvers.descent import gradient_descent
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

    @lru_cache(maxsize=36)
    def run(rate: float, size: int | None, b: int, w: int, tens: int) -> Trace:
        """A run, only as far as it is needed. A longer one begins the same way."""
        return gradient_descent(loss, rate, 10 * tens, size, start=[b, w])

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
        lines, asks = {}, {}
        for k, (name, look) in enumerate(looks.items()):
            lines[name] = moving(
                houses, f"{name} line", f"{name} line", endless=True, **look | {"linewidth": 2}
            )
            # The lines run too close together to carry their names.
            spot = moving(houses, f"{name} name", color=look["color"], linestyle="")
            spot.set_data([0], [3420 - 300 * k])
            asks[name] = tag(spot, "", gap=3)
        contour_map(bowl, loss, *HOUSE_VIEW, best=best, title="step downhill,", **HOUSE_AXES)
        draggable(bowl, x="b", y="w", says="drag the start")
        runs = PathsAndCurves(bowl, curves, looks)
        curves.set(xlabel=count, xlim=(-3, steps + 4), title="and watch the loss", **EXCESS)
        if count == "samples seen":
            curves.set(xlim=(0.5, 2 * steps * loss.m), xscale="log", xticks=[1, 100, 10_000])

        def update(rate: float, batch: int, b: int, w: int, step: float) -> str:
            looked, traces = [], {}
            for name, size in {"batch": None, "mini-batch": batch, "SGD": 1}.items():
                trace = traces[name] = run(rate, size, b, w, math.ceil(step / 10))
                now = min(math.ceil(step), trace.steps)
                # A log axis has no zero, so the start stands at its left end.
                spent = trace.samples_seen.clip(0.7) if count == "samples seen" else None
                runs.show(name, trace.path, above_lowest(trace, lowest), step, spent)
                lines[name].set_data(ends, at_ends @ until(trace.path, step)[-1])
                if size:
                    rows = rows_by_step(loss.m, size, steps)[now]
                    lit[name].set_data(area[rows], loss.y[rows])
                    size = len(rows) or size  # an epoch's last batch is short
                asks[name].text = f"{name}: {size or 'all'}"
                looked.append(f"{name} {trace.samples_seen[now]:,}")
            return (
                f"Step {math.ceil(step)} at rate {rate:.3g}. "
                f"Houses looked at so far: {', '.join(looked)}.\n{troubles(traces, step)}"
            )

        return update

    return Live(
        draw,
        "Left: three lines move through a cloud of houses, with those of the current batch lit. "
        "Middle: the three paths head down a round bowl. Right: their losses fall.",
        size=(10, 3.75),
        rate=log_slider("learning rate", 0.001, 3, 0.1),
        batch=notches("batch size", SIZES, 16),
        b=slider("starting bias b", -80, 920, 0, 20),
        w=slider("starting weight w", -120, 860, 0, 20),
        count=choice("count the work in", ["steps", "samples seen"]),
        step=playable(slider("step", 0, steps, 3), seconds=13, glide=True),
    )


def gradient_cloud() -> Live:
    """The gradients of many random batches, round the true one."""
    loss, draws, arrows = house_prices(), 150, 5
    each = -loss.X1 * loss.y[:, None]  # every sample's own gradient at θ = 0
    true, spread = each.mean(axis=0), each.var(axis=0).sum()
    rng = np.random.default_rng(0)
    running = np.cumsum([rng.permutation(each) for _ in range(draws)], axis=1)

    def typical_miss(size: Any) -> Any:
        return np.sqrt(spread / size * (loss.m - size) / (loss.m - 1))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.25, 1])
        left.set(xlim=(-1550, 100), ylim=(-2600, 700))
        left.set(title="Each dot is one batch's gradient", xticks=[-1500, -1000, -500, 0])
        left.set(xlabel="slope for b, ∂J/∂b", ylabel="slope for w, ∂J/∂w")
        cloud = moving_dots(left, "cloud", "some batches", color=style.GREEN, ms=5, alpha=0.55)
        few = moving(left, "arrows", "some batches", color=style.GREEN, linewidth=1)
        arrowheads(few)
        note(left, -1550, 450, f"{arrows} drawn as arrows", "right", color=style.GREEN)
        full = arrowheads(moving(left, "full", **style.BATCH | {"linewidth": 3.2}))
        full.set_data([0, true[0]], [0, true[1]])
        tag(full, "all the houses", "left", gap=32)
        formula = moving(right, "formula", color=style.GREY)  # only so far, or it gives the answer
        tag(formula, "from the formula", along=0.15)
        now = moving(right, "miss", **style.NOW | {"color": style.GREEN})
        tag(now, "measured", "below left", gap=7)
        draggable(
            right, x="batch", at=lambda batch: (batch, typical_miss(batch)), side="above right"
        )
        right.set(
            xscale="log",
            xlim=(0.75, 1500),
            ylim=(-160, 1400),
            title="How fast does the miss shrink?",
        )
        right.set(xlabel="batch size B", ylabel="typical miss")

        def update(batch: int) -> str:
            gradients = running[:, batch - 1] / batch
            cloud.set_data(*gradients.T)
            sizes = np.geomspace(1, batch, 60)
            formula.set_data(sizes, typical_miss(sizes))
            few.set_data(*segments(0, 0, *gradients[:arrows].T))
            # Rare huge houses matter, so measure on every whole batch of every shuffle.
            every = np.diff(running[:, batch - 1 :: batch], axis=1, prepend=0) / batch
            miss = np.sqrt(((every - true) ** 2).sum(axis=2).mean())
            now.set_data([batch], [miss])
            return (
                f"The dots are {draws} batches of {batch}. Over many more, a batch typically misses "
                f"the blue tip by {miss:,.0f}.\nThat is the root of the mean squared miss, so a few far "
                "dots raise it a lot."
            )

        return update

    alt = "A cloud of batch gradients surrounds the tip of the full gradient. Larger batches miss less."
    return Live(draw, alt, batch=notches("batch size", SIZES, 8))


def noise_floor() -> Live:
    """A constant rate against a decaying one, on the same batches."""
    loss, steps, last = house_prices(), 120, 40
    best = least_squares(loss)
    lowest = loss(best)
    looks = {"constant": style.MINI_BATCH | {"linewidth": 1.1}, "decaying": style.DECAYING}

    @lru_cache(maxsize=8)
    def run(rate: float, half: float | None, b: int, w: int) -> Trace:
        return gradient_descent(loss, decaying(rate, half) if half else rate, steps, 8, [b, w])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        view = (270, 830), (10, 520)
        levels = [50_000, 60_000, 70_000, 80_000]  # none near the bottom, where the paths are
        title = "Close up, round the best point (★)"
        contour_map(left, loss, *view, levels=levels, title=title, **HOUSE_AXES)
        star = {"markersize": 22, "color": style.GOLD}  # to show amid the black path
        moving(left, "best", **style.BEST | star, zorder=7).set_data(*best[:, None])
        draggable(left, x="b", y="w", says="drag the start")
        runs = PathsAndCurves(left, right, looks)
        right.set(
            xlabel="step", xlim=(-5, 1.4 * steps), title="Where does each level off?", **EXCESS
        )
        right.set(ylim=(0.1, 1e6), xticks=range(0, steps + 1, 40))

        def update(rate: float, half: float, b: int, w: int, step: float) -> str:
            now, floors = math.ceil(step), []
            traces = {
                "the constant run": run(rate, None, b, w),
                "the decaying run": run(rate, half, b, w),
            }
            for name, trace in zip(looks, traces.values()):
                excess = above_lowest(trace, lowest)
                runs.show(name, trace.path, excess, step)
                if last <= now <= trace.steps and excess[now] < 1e6:
                    floors.append(f"{name} {excess[now - last + 1 : now + 1].mean():,.0f}")
            reached = min(now, traces["the decaying run"].steps)
            decayed = decimal_text(decaying(rate, half)(reached), 3)
            said = f"Step {reached}: the decaying rate is {decayed}. "
            if floors:
                said += f"Mean of the last {last} heights: {', '.join(floors)}."
            return f"{said}\n{troubles(traces, step)}"

        return update

    return Live(
        draw,
        "With a constant rate the path keeps bouncing round the bottom. With a decaying rate "
        "it closes in.",
        size=(9, 3.7),
        rate=log_slider("first learning rate", 0.01, 3, 10**-0.7),
        half=log_slider("rate is halved by step", 1, 1000, 10),
        b=slider("starting bias b", 320, 780, 380, 20),
        w=slider("starting weight w", 40, 460, 100, 20),
        step=playable(slider("step", 0, steps, steps), seconds=8, glide=True),
    )


def your_descent(batch_descent: Callable[..., Any] | None = None) -> Live:
    """The learner's ``batch_descent`` on the house prices."""
    loss, rate = houses_in_hundreds(), log_slider("learning rate", 0.003, 1, 0.3)
    steps = by_descent(batch_descent, loss)
    return compare_paths(steps, loss, (400, -100), HUNDREDS_VIEW, rate, least_squares(loss))
