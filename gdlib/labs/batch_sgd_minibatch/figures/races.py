"""Lesson 05: the three methods race."""

from __future__ import annotations

import math
from functools import cache, lru_cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses
from gdlib.inputs import Array
from gdlib.labs.batch_sgd_minibatch.figures.pieces import EXCESS, SIZES
from gdlib.labs.examples import (
    AREA,
    HOUSE_AXES,
    HOUSE_VIEW,
    PRICE,
    four_features,
    house_prices,
    least_squares,
    rows_by_step,
)
from gdlib.live import (
    Live,
    Still,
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
from gdlib.live.drawing import PathsAndCurves, above_lowest, troubles, until
from gdlib.live.labels import blank, note, tag
from gdlib.live.maps import contour_map, mark_best
from gdlib.live.marks import moving_dots
from gdlib.live.numbers import decimal_text
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

METHODS = {"SGD": style.SGD, "mini-batch": style.MINI_BATCH, "batch": style.BATCH}
SHUFFLES, MOST_EPOCHS = 20, 20  # of the tuned race


def race() -> Live:
    """The three methods on the house prices: the houses each reads, its line, its path, its loss."""
    loss, area, steps = house_prices(), load_houses()["area"], 100
    best = least_squares(loss)
    lowest = loss(best)
    ends = np.array([0, 680])  # of each line, in m²
    at_ends = np.column_stack([[1, 1], (ends - area.mean()) / area.std()])

    @lru_cache(maxsize=36)
    def run(rate: float, size: int | None, b: int, w: int, tens: int) -> Trace:
        """A run, only as far as it is needed. A longer one begins the same way."""
        return gradient_descent(loss, rate, 10 * tens, size, start=[b, w])

    def draw(figure: Figure, count: str) -> Update:
        houses, bowl, curves = figure.subplots(1, 3, width_ratios=[0.95, 1.55, 1.4])
        houses.plot(area, loss.y, **style.DATA | {"alpha": 0.3})
        houses.set(xlim=ends, ylim=(-300, 3600), xlabel=AREA, ylabel=PRICE)
        houses.set(title="Read the lit houses,", yticks=[0, 1000, 2000, 3000])
        houses.plot([area.mean()] * 2, [-300, 2200], **style.GUIDE)
        note(houses, area.mean(), 2350, "mean area", size=10)
        lit = {
            "mini-batch": moving_dots(houses, "mini-batch houses", color=style.GREEN, ms=6),
            "SGD": moving(
                houses, "SGD houses", **style.NOW | {"color": style.RED, "markersize": 11}
            ),
        }
        lit["SGD"].set_zorder(5)
        lines, asks = {}, {}
        for k, (name, look) in enumerate(METHODS.items()):
            lines[name] = moving(
                houses, f"{name} line", f"{name} line", endless=True, **look | {"linewidth": 2}
            )
            # The lines run too close together to carry their names.
            place = 0, 3420 - 300 * k
            asks[name] = blank(houses, f"{name} name", *place, "right", color=look["color"], gap=3)
        levels = [50_000, 70_000, 100_000, 150_000, 200_000, 300_000]  # none crowds the star
        contour_map(bowl, loss, *HOUSE_VIEW, levels=levels, title="step downhill,", **HOUSE_AXES)
        mark_best(bowl, best, "below right")
        draggable(bowl, x="b", y="w", says="drag the start", side="below right")
        runs = PathsAndCurves(bowl, curves, METHODS)
        curves.set(xlabel=count, title="and watch the loss", **EXCESS)
        curves.set(xlim=(-3, 1.6 * steps), xticks=range(0, steps + 1, 25))
        for _, dot in runs.ends.values():  # or a dot hides its curve's last few steps
            dot.set_markersize(0.6 * dot.get_markersize())
        if count == "samples seen":
            curves.set(xlim=(0.5, 2 * steps * loss.m), xscale="log", xticks=[1, 100, 10_000])
            for curve in runs.curves.values():
                curve.set_drawstyle("steps-post")  # nothing moves until a batch has been read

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
                f"Houses read so far: {', '.join(looked)}.\n{troubles(traces, step)}"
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
        step=playable(slider("step", 0, steps, 20), seconds=13, glide=True),
    )


def race_by_work() -> Still:
    """The race's three runs, with the loss drawn against the samples seen."""
    loss, compared = house_prices(), 100
    lowest = loss(least_squares(loss))

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xscale="log", xlim=(0.8, 130_000), xlabel="samples seen")
        axes.set(ylim=(-6_000, 215_000), ylabel=EXCESS["ylabel"])
        axes.set_yticks(range(0, 200_001, 50_000), ["0", "50k", "100k", "150k", "200k"])
        axes.set_title("At rate 0.1, small batches get down with less work")
        for seen, words in [(compared, "compare heights here"), (loss.m, "one epoch: 1,081")]:
            axes.plot([seen, seen], [-6_000, 195_000], **style.GUIDE)
            note(axes, seen, 205_000, words, size=10)
        for (name, look), size, spot in zip(
            METHODS.items(), [1, 16, None], [(4, 90_000), (140, 45_000), (4_500, 110_000)]
        ):
            trace = gradient_descent(loss, 0.1, 100, size)
            seen, heights = trace.samples_seen, above_lowest(trace, lowest)
            axes.plot(seen.clip(0.7), heights, color=look["color"], drawstyle="steps-post")
            dot = style.NOW | {"color": look["color"]}
            axes.plot(compared, heights[seen <= compared][-1], **dot, zorder=5)
            side = "left" if size == 1 else "right"
            note(axes, *spot, name, side, color=look["color"], weight="bold")

    alt = (
        "Three staircases of loss against samples seen. SGD's falls first, then mini-batch "
        "descent's. Batch descent's stays level until 1,081 samples have been seen."
    )
    return Still(draw, alt, size=(9, 3.8))


@cache
def _tuning(size: int, top_rate: float) -> tuple[Array, Array]:
    """41 rates, and for each epoch and rate the loss above the lowest, as a mean over shuffles.

    All the rates and shuffles step together: run one by one, they would take minutes.
    """
    loss, rates = four_features(), top_rate * np.geomspace(0.01, 1, 41)
    best = least_squares(loss)
    hessian = loss.hessian(best)
    generators = [np.random.default_rng(seed) for seed in range(SHUFFLES)]
    thetas, heights = np.zeros((SHUFFLES, loss.size, len(rates))), []
    for _ in range(MOST_EPOCHS):
        orders = np.array([rng.permutation(loss.m) for rng in generators])
        X1, y = loss.X1[orders], loss.y[orders, None]
        for first in range(0, loss.m, size):
            rows = slice(first, first + size)
            r = X1[:, rows] @ thetas - y[:, rows]
            thetas -= X1[:, rows].transpose(0, 2, 1) @ (r * (rates / r.shape[1]))
        distance = thetas - best[:, None]
        heights.append((distance * (hessian @ distance)).sum(axis=1).mean(axis=0) / 2)
    return rates, np.array(heights)


def tuned_race() -> Live:
    """Each method at its own best rate, for a given number of epochs."""
    tried = {"SGD": _tuning(1, 0.03), "mini-batch": _tuning(16, 0.5), "batch": _tuning(1081, 1.4)}
    # SGD and mini-batch descent end almost level, so SGD is drawn wide to show from behind.
    widths = {"SGD": 4.5, "mini-batch": 1.9, "batch": 2.4}

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.15])
        left.set(xscale="log", xlim=(0.0002, 2), xlabel="learning rate", **EXCESS)
        left.set(title="Try many rates for each method,")
        right.set(xlim=(0, MOST_EPOCHS + 8), xticks=[1, 5, 10, 15, 20], **EXCESS)
        right.set(xlabel="epochs allowed", title="and keep its best result")
        after_one = tried["SGD"][1][0].min()
        right.axhline(after_one, **style.GUIDE)
        note(right, MOST_EPOCHS + 8, after_one, "SGD, one epoch", "above left", color=style.GREY)
        curves, lowest, records = {}, {}, {}
        for name, look in METHODS.items():
            dot = style.NOW | {"color": look["color"], "zorder": 5}
            curves[name] = moving(left, f"{name} rates", f"{name} curve", **look)
            lowest[name] = moving(left, f"{name} lowest", **dot)
            tag(lowest[name], name, "below", gap=6)
            thick = {"linewidth": widths[name], "marker": "o", "markersize": widths[name] + 3}
            records[name] = moving(right, f"{name} record", **look | thick)
            tag(records[name], name)

        def update(epochs: int) -> str:
            said = []
            for name, (rates, heights) in tried.items():
                now = heights[epochs - 1]
                curves[name].set_data(rates, now)
                lowest[name].set_data([rates[now.argmin()]], [now.min()])
                records[name].set_data(range(1, epochs + 1), heights[:epochs].min(axis=1))
                said.append(
                    f"{name} {now.min():,.0f} (rate {decimal_text(rates[now.argmin()], 2)})"
                )
            return f"After epoch {epochs}: {', '.join(said)}.\n"

        return update

    return Live(
        draw,
        "Left: for each method, the final loss against the learning rate, with the best rate marked. "
        "Right: each method's best loss against the number of epochs allowed.",
        epochs=playable(slider("epochs allowed", 1, MOST_EPOCHS, 3), seconds=8),
    )
