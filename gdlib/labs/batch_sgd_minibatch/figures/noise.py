"""Lesson 05: the noise in a batch's gradient."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, product
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.batch_sgd_minibatch.figures.pieces import (
    EXCESS,
    FOUR,
    SIZES,
    own_gradients,
    step_arrow,
)
from gdlib.labs.examples import house_prices, least_squares
from gdlib.live import (
    Live,
    Still,
    Update,
    draggable,
    log_slider,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import PathsAndCurves, above_lowest, box, segments, troubles
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, moving_area, moving_dots
from gdlib.live.numbers import decimal_text, short_text
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.settings import decaying
from gdlib.solvers.trace import Trace


def gradient_cloud() -> Live:
    """The gradients of many random batches, round the true one."""
    loss, draws, arrows, opening = house_prices(), 150, 4, 16
    each = own_gradients(loss, np.zeros(2))
    true = each.mean(axis=0)
    rng = np.random.default_rng(0)
    running = np.cumsum([rng.permutation(each) for _ in range(draws)], axis=1)
    turn = np.linspace(0, 2 * np.pi, 73)

    @cache
    def typical_miss(batch: int) -> float:
        """Rare huge houses matter, so this measures on every whole batch of every shuffle."""
        every = np.diff(running[:, batch - 1 :: batch], axis=1, prepend=0) / batch
        return np.sqrt(((every - true) ** 2).sum(axis=2).mean())

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.2, 1])
        left.set(xlim=(-1500, 550), ylim=(-1450, 500), aspect="equal")
        left.set(title="Each dot is one batch's gradient", xticks=[-1000, 0])
        left.set(xlabel="slope for b", ylabel="slope for w", yticks=[-1000, -500, 0, 500])
        cloud = moving_dots(left, "cloud", "some batches", color=style.GREEN, ms=4.5, alpha=0.5)
        few = arrowheads(moving(left, "arrows", "some batches", color=style.GREEN, linewidth=1))
        circle = moving(left, "circle", "the circle", endless=True, color=style.INK, linewidth=1.2)
        tag(circle, "typical miss", "left", along=0.5, weight="normal")
        full = arrowheads(moving(left, "full", **style.BATCH | {"linewidth": 2}))
        full.set_data([0, true[0]], [0, true[1]])
        tag(full, "true gradient", "below right", along=0.15)

        right.set(xscale="log", xlim=(0.7, 1600), ylim=(-90, 1400))
        right.set(xlabel="batch size B", ylabel="typical miss", title="How fast does it shrink?")
        right.set_xticks([1, 4, 16, 64, 256, 1081])
        right.minorticks_off()
        misses = moving(right, "misses", color=style.GREEN, marker="o", markersize=6)
        draggable(
            right, x="batch", at=lambda batch: (batch, typical_miss(batch)), side="above right"
        )

        def update(batch: int) -> str:
            gradients, miss = running[:, batch - 1] / batch, typical_miss(batch)
            cloud.set_data(*gradients.T)
            few.set_data(*segments(0, 0, *gradients[:arrows].T))
            circle.set_data(true[0] + miss * np.cos(turn), true[1] + miss * np.sin(turn))
            # The larger sizes wait for the slider, or the opening picture gives the answer.
            sizes = [size for size in SIZES if size <= max(batch, opening)]
            misses.set_data(sizes, [typical_miss(size) for size in sizes])
            return f"A batch of {batch:,} typically misses the true gradient by {miss:,.0f}."

        return update

    alt = "A cloud of batch gradients surrounds the tip of the true gradient. Larger batches miss less."
    return Live(draw, alt, size=(9, 4.2), batch=notches("batch size", SIZES, opening))


def every_batch() -> Live:
    """The slope for b from every possible batch of the four samples, with repeats and without."""
    slopes = own_gradients(FOUR, np.zeros(2))[:, 0]
    ways: dict[str, Callable[[int], Any]] = {
        "with": lambda size: product(slopes, repeat=size),
        "without": lambda size: combinations(slopes, size),
    }

    def draw(figure: Figure) -> Update:
        bars, bands = {}, {}
        for axes, way in zip(figure.subplots(1, 2), ways):
            axes.set(xlim=(-7.5, -1.5), xlabel="the batch's slope for b", ylabel="probability")
            axes.set(ylim=(0, 0.42), title=f"Every batch, {way} replacement")
            axes.axvline(slopes.mean(), color=style.BLUE, linestyle="--", linewidth=1.5)
            note(axes, slopes.mean(), 0.39, "true slope", "left", color=style.BLUE)
            bands[way] = moving_area(axes, f"{way} spread", style.GREEN, 0.12)
            look = {"color": style.GREEN, "linewidth": 7, "solid_capstyle": "butt"}
            bars[way] = moving(axes, f"{way} bars", "a bar of probability 1", **look)

        def update(batch: int) -> str:
            said = []
            for way, batches in ways.items():
                means = np.mean(list(batches(batch)), axis=1)
                values, counts = np.unique(means, return_counts=True)
                bars[way].set_data(*segments(values, 0, values, counts / len(means)))
                low, high = means.mean() + np.array([-1, 1]) * means.std()
                bands[way].set_xy(box(low, high, 0, 1))
                said.append(
                    f"{way.capitalize()} replacement: the mean is {short_text(means.mean())} "
                    f"and the variance is {decimal_text(means.var())}."
                )
            return "\n".join(said)

        return update

    alt = (
        "Two bar charts of the slopes that a random batch can give, balanced round the true slope."
    )
    return Live(draw, alt, size=(9, 3.2), batch=slider("batch size", 1, FOUR.m, 1))


def who_is_missed() -> Live:
    """Which of the houses an epoch's worth of reading reaches, when shuffled and when drawn."""
    columns, m = 47, house_prices().m  # 1,081 houses fill 23 lines of 47
    down, across = np.divmod(np.arange(m), columns)
    picks = {
        "Shuffled": np.random.default_rng(2).permutation(m),
        "Drawn with replacement": np.random.default_rng(2).choice(np.arange(m), size=m),
    }

    def draw(figure: Figure) -> Update:
        once, again = {}, {}
        for axes, way in zip(figure.subplots(1, 2), picks):
            axes.set(xlim=(-1, columns), ylim=(down[-1] + 1, -1), title=way, aspect="equal")
            axes.set_axis_off()
            axes.plot(across, down, "o", color=style.PALE, markersize=2.5)
            once[way] = moving_dots(axes, f"{way} once", color=style.GREEN, ms=5.4)
            again[way] = moving_dots(axes, f"{way} again", color=style.INK, ms=5.4)

        def update(read: int) -> str:
            said = []
            for way, rows in picks.items():
                times = np.bincount(rows[:read], minlength=m)
                once[way].set_data(across[times == 1], down[times == 1])
                again[way].set_data(across[times > 1], down[times > 1])
                said.append(f"{(times == 0).sum():,} ({(times == 0).mean():.0%})")
            return (
                "Grey: not read yet. Green: read once. Black: read more than once.\n"
                f"After {read:,} picks, the houses not read are {said[0]} on the left "
                f"and {said[1]} on the right."
            )

        return update

    alt = "Two grids with a dot for each house. A dot is coloured in when its house is read."
    return Live(draw, alt, size=(9, 2.6), read=playable(slider("picks", 23, m, 230, 23), seconds=6))


def arrows_at_the_best() -> Still:
    """A close-up of the steps that the four samples ask for at the bottom of the bowl."""
    best = least_squares(FOUR)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        contour_map(axes, FOUR, (2.8, 5.2), (1.2, 2.8), levels=[0.6, 0.9, 1.2], aspect="equal")
        axes.set(title="At the star, every sample still pulls", xlabel="bias b", ylabel="weight w")
        for i, gradient in enumerate(own_gradients(FOUR, best)):
            side = "left" if gradient[0] > 0 else "right"
            tag(step_arrow(axes, best, gradient, style.RED), f"sample {i + 1}", side)
        axes.plot(*best, **style.BEST, zorder=5)[0].set_markersize(20)

    alt = "Four red arrows point away from the star, in four directions that cancel."
    return Still(draw, alt, size=(6, 3.8))


def noise_floor() -> Live:
    """A constant rate against a decaying one, on the same batches."""
    loss, steps, last = house_prices(), 120, 40
    best = least_squares(loss)
    lowest = loss(best)
    looks = {"constant": style.MINI_BATCH, "decaying": style.DECAYING}

    @lru_cache(maxsize=8)
    def run(rate: float, half: float | None, b: int, w: int) -> Trace:
        return gradient_descent(loss, decaying(rate, half) if half else rate, steps, 8, [b, w])

    def draw(figure: Figure) -> Update:
        *maps, curves = figure.subplots(1, 3, width_ratios=[1, 1, 1.3])
        curves.set(xlabel="step", xlim=(-5, 1.55 * steps), title="Which ends lower?", **EXCESS)
        curves.set(ylim=(0.1, 1e6), xticks=range(0, steps + 1, 40))
        panels = {}
        for axes, (name, look) in zip(maps, looks.items()):
            contour_map(axes, loss, (320, 740), (20, 540), levels=[45_000, 55_000, 70_000])
            axes.set(title=f"A {name} rate", xlabel="bias b", aspect="equal")
            star = style.BEST | {"markersize": 16, "color": style.GOLD}  # to show on a black path
            moving(axes, "best", **star, zorder=7).set_data(*best[:, None])
            panels[name] = PathsAndCurves(axes, curves, {name: look | {"linewidth": 1.1}})
        maps[0].set_ylabel("weight w")
        maps[1].tick_params(labelleft=False)
        draggable(maps[0], x="b", y="w", says="drag the start", side="below right")

        def update(rate: float, half: float, b: int, w: int, step: float) -> str:
            # As the sliders show them, so that the caption's rate can be checked by hand.
            rate, half = float(f"{rate:.3g}"), float(f"{half:.3g}")
            now, floors = math.ceil(step), []
            traces = {"constant": run(rate, None, b, w), "decaying": run(rate, half, b, w)}
            for name, trace in traces.items():
                excess = above_lowest(trace, lowest)
                panels[name].show(name, trace.path, excess, step)
                if last <= now <= trace.steps and excess[now] < 1e6:
                    floors.append(f"{name} {excess[now - last + 1 : now + 1].mean():,.0f}")
            reached = min(now, traces["decaying"].steps)
            decayed = decimal_text(decaying(rate, half)(reached), 3)
            said = f"Step {reached}: the decaying rate is {decayed}."
            if floors:
                said += f"\nLoss above the lowest, as a mean of the last {last} steps: {', '.join(floors)}."
            runs = {f"the {name} run": trace for name, trace in traces.items()}
            return f"{said}\n{troubles(runs, step)}"

        return update

    return Live(
        draw,
        "Two close-up maps of the bottom of the bowl, one for a constant rate and one for a "
        "decaying rate, and the two runs' losses.",
        size=(9.6, 3.5),
        rate=log_slider("first learning rate", 0.01, 3, 10**-0.7),
        half=log_slider("rate is halved by step", 1, 1000, 10),
        b=slider("starting bias b", 360, 700, 380, 20),
        w=slider("starting weight w", 60, 460, 100, 20),
        step=playable(slider("step", 0, steps, steps), seconds=8, glide=True),
    )
