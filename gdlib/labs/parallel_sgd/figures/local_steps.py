"""Lesson 11: workers that take several steps alone before they are averaged."""

from __future__ import annotations

from functools import cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import least_squares
from gdlib.labs.parallel_sgd.figures.pieces import (
    BY_PRICE,
    COLOURS,
    DOT,
    HOUSES,
    SHARD_COLOURS,
    SHUFFLED,
    RunOnAClock,
    clock,
    heights_of,
    staircase,
)
from gdlib.labs.parallel_sgd.schedules import (
    LOCAL,
    SYNCHRONOUS,
    Turns,
    computing_times,
    in_rounds,
)
from gdlib.live import Live, Update, choice, moving, notches, playable, slider, style
from gdlib.live.drawing import by_step, segments, until, with_gaps
from gdlib.live.labels import note, tag
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import counted, decimal_text, fixed_text, short_text, vector_text
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent


def local_rounds() -> Live:
    """Each worker descends on its own shard for a while, and then the workers are averaged."""
    workers, rate, one_step, talk, end = 4, 0.2, 10, 40, 800
    orders = {
        SHUFFLED: np.random.default_rng(0).permutation(HOUSES.m),
        BY_PRICE: np.argsort(HOUSES.y, kind="stable"),
    }
    shards = {
        name: [SquaredError(HOUSES.X1[k, 1], HOUSES.y[k]) for k in np.array_split(order, workers)]
        for name, order in orders.items()
    }
    bottoms = {name: np.array([*map(least_squares, each)]) for name, each in shards.items()}
    hessians = {
        name: np.array([shard.hessian([0, 0]) for shard in each]) for name, each in shards.items()
    }

    synchronous = heights_of(gradient_descent(HOUSES, rate, end // one_step).path)

    @cache
    def descend(local: int, rows: str) -> tuple[Turns, Array, Array, Array]:
        """The turns, the shared path, its heights, and θ by (round, step, worker)."""
        turns = in_rounds(computing_times(workers, local * one_step), talk, end)
        path, walks = [np.zeros(2)], []
        for _ in turns.updates[1:]:
            walk = [np.tile(path[-1], (workers, 1))]
            for _ in range(local):
                gradients = np.einsum("kij,kj->ki", hessians[rows], walk[-1] - bottoms[rows])
                walk.append(walk[-1] - rate * gradients)
            walks.append(walk)
            path.append(np.average(walk[-1], 0, [shard.m for shard in shards[rows]]))
        return turns, np.array(path), heights_of(np.array(path)), np.array(walks)

    def draw(figure: Figure) -> Update:
        view = (-30, 800), (-110, 380)
        run = RunOnAClock(figure, LOCAL, "Several steps between talks", workers, end, view)
        run.losses.set(ylim=(1e-3, 1e7), yticks=10.0 ** np.arange(-2, 7, 2))
        dashes = {"color": COLOURS[SYNCHRONOUS], "linestyle": "--", "linewidth": 1.3}
        guide = moving(run.losses, "synchronous", "the dashed curve", **dashes, zorder=4)
        words = "dashed: synchronous, ignoring time"
        note(run.losses, end, 2e6, words, "left", color=dashes["color"], gap=0, size=10)
        cuts = moving(run.timeline.axes, "cuts", color="white", linewidth=0.8, zorder=3)
        on_map = run.map.axes
        own = moving(on_map, "own paths", color=style.SLATE, linewidth=1.1, zorder=4)
        places = moving(on_map, "own places", **DOT | {"color": style.SLATE, "zorder": 5})
        cross = {"linestyle": "", "marker": "x", "markersize": 9, "markeredgewidth": 2}
        crosses = moving(on_map, "own bottoms", color=style.RED, **cross)
        note(on_map, -30, -75, "● a worker, on its own path", "right", color=style.SLATE, size=10.5)
        note(on_map, 800, -75, "× a shard's own bottom", "left", color=style.RED, size=10.5)

        def update(local: int, rows: str, now: float) -> str:
            turns, path, heights, walks = descend(local, rows)
            done = run.show(turns, path, heights, now)
            guide.set_data(*staircase(turns.updates, synchronous[::local], end))
            times = np.add.outer(turns.updates, one_step * np.arange(1, local)).ravel()
            cuts.set_data(*segments(times[times < end], 0.55, times[times < end], workers + 0.45))
            # At the moment of an update, the round that has just ended is the one to see.
            shown = max(int(np.searchsorted(turns.updates, now)) - 1, 0)
            walk = until(walks[shown], (now - turns.updates[shown]) / one_step)
            own.set_data(*map(with_gaps, walk.T))
            places.set_data(*walk[-1].T)
            crosses.set_data(*bottoms[rows].T)
            height = heights[done]
            above = fixed_text(height, 0) if height > 10 else decimal_text(height, 2)
            return (
                f"A round takes {local} × {one_step} + {talk} = {local * one_step + talk} ms. "
                f"After {now:.0f} ms: {counted(done, 'round')}, holding "
                f"{counted(done * local, 'step')} by each worker.\n"
                f"The shared θ is {vector_text(path[done], 0)}, and its loss is {above} above the "
                "lowest."
            )

        return update

    return Live(
        draw,
        "Each of four workers computes four steps, and then all talk. The loss falls almost as far "
        "as with the same number of synchronous steps. On the map, the workers' paths run close "
        "together.",
        size=(9.2, 5.6),
        local=notches("local steps", [1, 2, 4, 8, 16], 4),
        rows=choice("rows are", list(orders)),
        now=clock(end, 80),
    )


def drift() -> Live:
    """Two workers leave the best θ for their own bottoms, and their mean leaves it too."""
    rate, bottoms, steps = 0.2, np.array([0, 4]), 12
    theta = np.linspace(-0.6, 5, 57)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.15, 1])
        left.set(xlim=theta[[0, -1]], ylim=(-0.9, 9), xlabel="θ", ylabel="loss")
        left.set_title("Each worker descends its own parabola")
        right.set(xlim=(-0.4, steps + 0.4), ylim=(-0.5, 4.6), xlabel="local steps", ylabel="θ")
        right.set(title="Does their mean stay at the best θ?", xticks=range(0, steps + 1, 2))
        level = moving(right, "best level", **style.GUIDE)
        tag(level, "best θ", "above left", weight="normal", gap=2)
        marker = moving(left, "best place", "the best θ", endless=True, **style.GUIDE)
        tag(marker, "best θ", "right", 0.95, weight="normal", gap=2)
        parabolas, walks, dots, traces = [], [], [], []
        for k, colour in enumerate(SHARD_COLOURS, 1):
            look = {"color": colour, "linewidth": 1.2}
            parabolas.append(moving(left, f"shard {k}", "a parabola", endless=True, **look))
            note(left, bottoms[k - 1], -0.5, f"shard {k}", color=colour, weight="bold")
            walks.append(arrowheads(moving(left, f"walk {k}", color=colour, linewidth=2.4)))
            dots.append(moving(left, f"place {k}", **style.NOW | {"color": colour}))
            traces.append(moving(right, f"worker {k}", color=colour, marker="o", markersize=4))
            tag(traces[-1], f"worker {k}", ["below right", "above right"][k - 1], gap=4)
        mean = moving(right, "mean", color=COLOURS[LOCAL], linewidth=3, marker="o", markersize=5)
        tag(mean, "their mean", "below right", gap=4)

        def update(curvature: float, step: float) -> str:
            curvatures = np.array([1, curvature])
            best = curvatures @ bottoms / curvatures.sum()
            factors = (1 - rate * curvatures) ** np.arange(steps + 1)[:, None]
            places = bottoms + (best - bottoms) * factors
            count, *so_far = until(by_step(places), step).T
            for k, own in enumerate(so_far):
                parabolas[k].set_data(theta, curvatures[k] * (theta - bottoms[k]) ** 2 / 2)
                walks[k].set_data(own, curvatures[k] * (own - bottoms[k]) ** 2 / 2)
                dots[k].set_data(*np.array(walks[k].get_data())[:, -1:])
                traces[k].set_data(count, own)
            mean.set_data(count, np.mean(so_far, axis=0))
            level.set_data([0, steps], [best, best])
            marker.set_data([best, best], [0, 9])
            ends = places[int(step)]
            return (
                f"The best θ is {short_text(best)}. After {counted(int(step), 'local step')}, the "
                f"workers are at {short_text(ends[0])} and {short_text(ends[1])}. "
                f"Their mean is {short_text(ends.mean())}."
            )

        return update

    return Live(
        draw,
        "A gentle parabola with its bottom at 0, and a sharp one with its bottom at 4. Two workers "
        "have each taken one step away from 3, the best place for both, in opposite directions.",
        size=(9, 3.7),
        curvature=slider("shard 2's curvature", 1, 4, 3, 0.5),
        step=playable(slider("local steps", 0, steps, 1), glide=True),
    )
