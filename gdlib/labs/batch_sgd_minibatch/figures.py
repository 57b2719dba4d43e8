"""Figures for lesson 05."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations, product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gdlib.data import load_houses, standardise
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
    rows_by_step,
)
from gdlib.labs.learner_paths import by_descent, compare_paths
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
from gdlib.live.drawing import PathsAndCurves, above_lowest, segments, troubles, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map, mark_best
from gdlib.live.marks import arrowheads, moving_area, moving_dots
from gdlib.live.numbers import decimal_text, short_text, vector_text
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.settings import decaying
from gdlib.solvers.trace import Trace

METHODS = {"SGD": style.SGD, "mini-batch": style.MINI_BATCH, "batch": style.BATCH}
SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1081]
EXCESS = {"yscale": "log", "ylim": (1, 1e6), "ylabel": "loss above the lowest"}

FOUR = SquaredError([-1, -0.5, 0.5, 1], [3, 2, 4, 7])
FOUR_VIEW = ((-1.0, 7.0), (-2.2, 5.0))
FOUR_RATE = 0.5
SHUFFLES, MOST_EPOCHS = 20, 20  # of the tuned race


def _own_gradients(loss: SquaredError, theta: Array) -> Array:
    """A row for each sample: the gradient of that sample's own loss."""
    return (loss.X1 @ theta - loss.y)[:, None] * loss.X1


def _arrow(axes: Axes, start: Array, gradient: Array, colour: str) -> Line2D:
    """A still arrow: one step against a gradient of the four samples."""
    points = np.column_stack([start, start - FOUR_RATE * gradient])
    return arrowheads(*axes.plot(*points, color=colour, linewidth=2.2))


def sample_arrows() -> Live:
    """The step that each of four samples asks for, and the mean of the four."""
    x, ends = FOUR.X1[:, 1], np.array([-1.4, 1.4])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.25])
        left.set(xlim=ends, ylim=(-2, 9), xlabel="feature x", ylabel="target y")
        left.set(title="Each sample has its own residual,", xticks=x)
        left.plot(x, FOUR.y, **style.NOW, zorder=4)
        for i in range(FOUR.m):
            note(left, x[i], FOUR.y[i], str(i + 1), "right", weight="bold")
        residuals = moving(left, "residuals", "a residual", **style.RESIDUAL)
        line = moving(left, "line", "the line", endless=True, **style.MODEL)

        title = "and asks for its own step"
        levels = [1.5, 3.5, 6.5, 10.5]  # no whole numbers, which would read as samples' names
        contour_map(right, FOUR, *FOUR_VIEW, levels=levels, title=title, aspect="equal")
        right.set(xlabel="bias b", ylabel="weight w")
        right.plot(*least_squares(FOUR), **style.BEST)
        look = style.SGD | {"linewidth": 1.8}
        arrows = [moving(right, f"arrow {i + 1}", "an arrow", **look) for i in range(FOUR.m)]
        arrows.append(moving(right, "mean", **style.BATCH | {"linewidth": 3.2}))
        names = [
            tag(arrowheads(arrow), name, gap=3)
            for arrow, name in zip(arrows, ["1", "2", "3", "4", "mean"])
        ]
        draggable(right, x="b", y="w", side="below left")

        def update(b: float, w: float) -> str:
            theta = np.array([b, w])
            line.set_data(ends, b + w * ends)
            residuals.set_data(*segments(x, FOUR.y, x, b + w * x))
            own = _own_gradients(FOUR, theta)
            mean = own.mean(axis=0)
            for arrow, name, gradient in zip(arrows, names, [*own, mean]):
                arrow.set_data(*np.column_stack([theta, theta - FOUR_RATE * gradient]))
                name.set_visible(gradient.any())
                name.direction = np.round(-gradient / (np.abs(gradient).max() or 1))
            return (
                f"The samples' gradients are {', '.join(vector_text(g, 3) for g in own)}.\n"
                f"Their mean is {vector_text(mean, 3)}. Each arrow is a step against a gradient, "
                f"at rate {FOUR_RATE}."
            )

        return update

    return Live(
        draw,
        "Left: four samples, a line and its residuals. Right: from that line's point on the map "
        "of the loss, four red arrows fan out, with their blue mean among them.",
        size=(9, 4.3),
        b=slider("bias b", -0.5, 6.5, 0, 0.25),
        w=slider("weight w", -1.5, 4.5, 0, 0.25),
    )


def own_losses() -> Still:
    """Each of the four samples' own losses as a map, and the bowl that is their mean."""
    start, w = np.zeros(2), np.array(FOUR_VIEW[1])
    own = _own_gradients(FOUR, start)

    def draw(figure: Figure) -> None:
        panels = figure.subplot_mosaic("12M;34M", width_ratios=[1, 1, 2.2])
        mean = panels.pop("M")
        contour_map(mean, FOUR, *FOUR_VIEW, levels=[2.5, 6.5, 10.5], aspect="equal")
        mean.set(title="Their mean is a bowl", xlabel="bias b", ylabel="weight w")
        mean.plot(*least_squares(FOUR), **style.BEST)
        _arrow(mean, start, own.mean(axis=0), style.BLUE)
        for (name, axes), (_, x), y, gradient in zip(panels.items(), FOUR.X1, FOUR.y, own):
            contour_map(axes, SquaredError([x], [y]), *FOUR_VIEW, levels=[1, 4, 9], aspect="equal")
            axes.set(title=f"Sample {name}", xticks=[0, 3, 6], yticks=[-2, 0, 2, 4])
            axes.set(xlabel="bias b" if name in "34" else "")
            axes.set(ylabel="weight w" if name in "13" else "")
            _arrow(axes, start, gradient, style.RED)
            for panel in (axes, mean):
                panel.plot(y - w * x, w, **style.GUIDE)
            named_at = {"1": 3.3, "2": 4.6, "3": -1.5, "4": 0.4}[
                name
            ]  # where no dotted lines cross
            note(mean, y - named_at * x, named_at, f"valley {name}", size=10)

    alt = (
        "Five maps. Each of the first four is a straight valley, with an arrow pointing at its "
        "dotted bottom. The fifth, their mean, is a bowl whose star lies between the dotted lines."
    )
    return Still(draw, alt, size=(9, 4.3))


def arrows_at_the_best() -> Still:
    """A close-up of the steps that the four samples ask for at the bottom of the bowl."""
    best = least_squares(FOUR)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        contour_map(axes, FOUR, (2.8, 5.2), (1.2, 2.8), levels=[0.6, 0.9, 1.2], aspect="equal")
        axes.set(title="At the star, every sample still pulls", xlabel="bias b", ylabel="weight w")
        for i, gradient in enumerate(_own_gradients(FOUR, best)):
            side = "left" if gradient[0] > 0 else "right"
            tag(_arrow(axes, best, gradient, style.RED), f"sample {i + 1}", side)
        axes.plot(*best, **style.BEST, zorder=5)[0].set_markersize(20)

    alt = "Four red arrows point away from the star, in four directions that cancel."
    return Still(draw, alt, size=(6, 3.8))


def your_descent(batch_descent: Callable[..., Any] | None = None) -> Live:
    """The learner's ``batch_descent`` on the house prices."""
    loss, rate = houses_in_hundreds(), log_slider("learning rate", 0.003, 1, 0.3)
    steps = by_descent(batch_descent, loss)
    return compare_paths(steps, loss, (400, -100), HUNDREDS_VIEW, rate, least_squares(loss))


def shuffled_epochs() -> Live:
    """Ten rows, shuffled afresh for each epoch and cut into batches, which are used in turn."""
    m, epochs, most_steps = 10, 3, 15
    orders = np.array(rows_by_step(m, m, epochs)[1:])
    gap = 0.5  # between two batches, in rows' widths

    def draw(figure: Figure, batch: int) -> Update:
        axes = figure.subplots()
        in_batch = np.arange(m) // batch
        places, per_epoch = np.arange(m) + gap * in_batch, in_batch[-1] + 1
        axes.set(xlim=(-0.8, 11.8), ylim=(epochs - 0.5, -0.75), xticks=[])
        axes.set_title("Every epoch reads each row once, in a new order")
        axes.set_yticks(range(epochs), [f"epoch {k + 1}" for k in range(epochs)])
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)
        tile: style.Style = {"linestyle": "", "marker": "s", "markersize": 29}
        across, down = np.tile(places, epochs), np.repeat(range(epochs), m)
        steps = np.tile(in_batch, epochs) + per_epoch * down + 1  # the step that reads each tile
        axes.plot(across, down, **tile, color="white", markeredgecolor=style.GREY)
        for x, y, row in zip(across, down, orders.ravel()):
            note(axes, x, y, str(row), size=13, weight="bold")
        for k in range(1, steps[-1] + 1):
            x, y = across[steps == k].mean(), down[steps == k][0]
            note(axes, x, y - 0.44, f"step {k}", color=style.SLATE, size=10)
        read = moving(axes, "read", **tile, color=style.GREY, alpha=0.25)
        now = moving(axes, "now", **tile, color=style.GREEN, alpha=0.45)

        def update(step: int) -> str:
            read.set_data(across[steps < step], down[steps < step])
            now.set_data(across[steps == step], down[steps == step])
            if step > steps[-1]:
                return f"All {epochs} epochs are over. They took {steps[-1]} steps."
            rows = ", ".join(map(str, orders.ravel()[steps == step]))
            return f"Step {step} reads these rows: {rows}. Steps in one epoch: {per_epoch}."

        return update

    return Live(
        draw,
        "Three lines of ten numbered tiles, each line in a different order and cut into groups. "
        "The group that the present step reads is green.",
        size=(8, 2.9),
        batch=slider("batch size", 2, m, 4),
        step=playable(slider("step", 1, most_steps, 1), seconds=10),
    )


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
            spot = moving(houses, f"{name} name", color=look["color"], linestyle="")
            spot.set_data([0], [3420 - 300 * k])
            asks[name] = tag(spot, "", gap=3)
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


def gradient_cloud() -> Live:
    """The gradients of many random batches, round the true one."""
    loss, draws, arrows, opening = house_prices(), 150, 4, 16
    each = _own_gradients(loss, np.zeros(2))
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
        right.set_xticks([1, 4, 16, 64, 256, 1081], ["1", "4", "16", "64", "256", "all"])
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
    slopes = _own_gradients(FOUR, np.zeros(2))[:, 0]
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
                bands[way].set_xy([(low, 0), (high, 0), (high, 1), (low, 1)])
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


def _four_features() -> SquaredError:
    """Price against all four features, standardised."""
    houses = load_houses()
    price = houses.pop("price")
    return SquaredError(standardise(np.column_stack(list(houses.values()))), price)


@cache
def _tuning(size: int, top_rate: float) -> tuple[Array, Array]:
    """41 rates, and for each epoch and rate the loss above the lowest, as a mean over shuffles.

    All the rates and shuffles step together: run one by one, they would take minutes.
    """
    loss, rates = _four_features(), top_rate * np.geomspace(0.01, 1, 41)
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
