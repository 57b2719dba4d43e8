"""Figures for lesson 11."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import HOUSE_AXES, house_prices, least_squares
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
from gdlib.live.drawing import PathsAndCurves, above_lowest, segments
from gdlib.live.labels import note, tag
from gdlib.live.maps import Span, contour_map
from gdlib.losses import SquaredError
from gdlib.solvers.parallel import delayed_descent, parallel_descent
from gdlib.solvers.trace import Trace

ROW, MESSAGES = 0.002, 5.0  # the modelled clock, in ms: one row's gradient, and one exchange
END, WINDOW = 160, 9  # ms: the whole run, and what the timeline shows on each side of now
FIXED = 9  # ms in every round on Dask, as docs/performance.md measures
SCHEMES = {"synchronous": style.BATCH, "local steps": style.LOCAL_STEPS, "delayed": style.DELAYED}


class _Timeline:
    """A lane for each scheme, and in it a strip for each worker, which scrolls with the clock."""

    def __init__(self, axes: Axes) -> None:
        axes.set(xlim=(-WINDOW, WINDOW), ylim=(-3, 0), yticks=[], title="Who is computing?")
        axes.set(xlabel="ms from now (grey: messages)", ylabel="one strip for each worker")
        axes.set_xticks([-5, 0, 5], ["−5", "now", "+5"])
        axes.spines["left"].set_visible(False)
        self.bars = {}
        for lane, (name, look) in enumerate(SCHEMES.items()):
            note(axes, -WINDOW, -lane - 0.15, name, color=look["color"], weight="bold")
            self.bars[name] = [
                moving(axes, f"{name} {task}", color=colour, solid_capstyle="butt", snap=False)
                for task, colour in [("messages", "#E2E2E2"), ("computing", look["color"])]
            ]
        now = moving(axes, "now", color=style.INK, linewidth=1)
        now.set_data(*segments(0, -np.arange(3) - 0.27, 0, -np.arange(3) - 0.98))

    def show(self, name: str, firsts: Array, work: float, now: float) -> None:
        """Each worker begins at its time in `firsts`, then computes and sends, over and over."""
        cycle, workers = work + MESSAGES, len(firsts)
        rounds = np.arange(max((now - WINDOW) // cycle - 1, 0), (now + WINDOW) // cycle + 1)
        begins = (firsts + cycle * rounds[:, None] - now).ravel()
        rows = -list(SCHEMES).index(name) - 0.3 - 0.65 * (np.arange(workers) + 0.5) / workers
        heights = np.tile(rows, len(rounds))
        for bars, span in zip(self.bars[name], [(work, cycle), (0, work)]):
            left, right = np.add.outer(span, begins).clip(-WINDOW, WINDOW)
            seen = left < right
            bars.set_data(*segments(left[seen], heights[seen], right[seen], heights[seen]))
            bars.set_linewidth(32 / workers)


def simulation() -> Live:
    """Three ways to share out the houses, played on a modelled clock."""
    loss, rate = house_prices(), 0.2
    x, best = loss.X1[:, 1], least_squares(loss)
    orders = {
        "sorted by area": np.argsort(x, kind="stable"),
        "shuffled": np.random.default_rng(0).permutation(loss.m),
    }
    lowest = loss(best)

    @lru_cache(maxsize=24)
    def run(
        workers: int, rows: str, start: Span, local: int, delay: int | None
    ) -> tuple[Trace, float, Array]:
        """A run, the computing in each of its rounds, and the time of each θ on its path."""
        shards = [SquaredError(x[k], loss.y[k]) for k in np.array_split(orders[rows], workers)]
        work = local * ROW * shards[0].m
        cycle = work + MESSAGES
        gap = cycle if delay is None else cycle / workers
        updates = math.ceil((END - cycle) / gap) + 1
        if delay is None:
            trace = parallel_descent(shards, rate, updates, local, start=start)
        else:
            trace = delayed_descent(shards, rate, updates, delay, start)
        # Judged on all the rows at once, which is quicker than shard by shard.
        trace = Trace(loss, trace.path, trace.samples_seen)
        return trace, work, np.r_[0, cycle + gap * np.arange(trace.steps)]

    def draw(figure: Figure) -> Update:
        lanes, bowl, curves = figure.subplots(1, 3, width_ratios=[0.85, 1, 1.2])
        timeline = _Timeline(lanes)
        heights = [40e3, 60e3, 90e3, 130e3, 180e3]
        contour_map(bowl, loss, (-60, 780), (-200, 700), best, levels=heights, **HOUSE_AXES)
        bowl.set_title("Three ways down")
        draggable(bowl, x="b", y="w", side="above")
        runs = PathsAndCurves(bowl, curves, SCHEMES)
        curves.set(xlim=(-4, 1.75 * END), ylim=(0.1, 3e6), yscale="log", title="Who is ahead?")
        curves.set(xlabel="modelled time (ms)", ylabel="loss above the lowest")
        curves.set_xticks(range(0, END, 50))
        runs.curves["delayed"].set(linestyle="-", linewidth=1.1)  # dots would blur its ripples

        def update(
            workers: int, local: int, delay: int, rows: str, b: int, w: int, step: float
        ) -> str:
            counts, lost = [], ""
            for name, settings in zip(SCHEMES, [(1, None), (local, None), (1, delay)]):
                trace, work, times = run(workers, rows, (b, w), *settings)
                done = float(np.interp(step, times, range(len(times))))
                runs.show(name, trace.path, above_lowest(trace, lowest), done, times)
                stagger = (work + MESSAGES) / workers if name == "delayed" else 0
                timeline.show(name, stagger * np.arange(workers), work, step)
                counts.append(f"{name} {int(done)}")
                if trace.losses[: int(done) + 1].max() > max(2 * trace.losses[0], loss([0, 0])):
                    lost += f"The {name} run is swinging out of control. "
            return (
                f"Updates of the shared θ after {step:.0f} ms (modelled, not measured): "
                f"{', '.join(counts)}.\n{lost}"
            )

        return update

    return Live(
        draw,
        "Left: workers compute together, briefly or for longer, or else in turns. Middle and right: "
        "synchronous descent reaches the bottom. Local steps start faster but settle beside it, "
        "and delayed gradients overshoot and then circle it.",
        size=(10.4, 3.55),
        workers=slider("workers", 1, 8, 4),
        local=notches("local steps", [1, 2, 4, 8, 16, 32], 4),
        delay=slider("delay", 0, 16, 3),
        rows=choice("rows are", list(orders)),
        b=slider("starting bias b", -40, 760, 0, 20),
        w=slider("starting weight w", -160, 680, 0, 20),
        step=playable(slider("modelled time (ms)", 0, END, END), seconds=16, glide=True),
    )


def speed_up() -> Live:
    """Amdahl's law, with a cost for each worker too."""
    workers = np.arange(1, 101)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        for axes in (left, right):
            axes.set(xlim=(0.85, 118), xscale="log", yscale="log", xlabel="workers")
            axes.set_xticks([1, 3, 10, 30, 100])
        left.set(ylim=(0.5, 3e5), ylabel="modelled time for a round (ms)")
        left.set(title="More workers: less computing, more talk")
        shared = moving(left, "shared", "computing", color=style.GREEN, linestyle="--")
        talking = moving(left, "talking", color=style.RED, linestyle="-.")
        total = moving(left, "total", **style.BATCH)
        tag(shared, "computing", "below left", along=0.04, gap=2)
        tag(talking, "communicating", "below right", along=0)
        tag(total, "both", "above", along=0.12)
        draggable(left, y="work", at=lambda work: (1, work), side="above right")
        draggable(left, y="each", at=lambda each: (100, FIXED + 100 * each), side="above", says="")

        right.set(ylim=(0.01, 300), ylabel="speed-up (times)", title="Does the cluster win?")
        right.axhspan(0.01, 1, color=style.RED, alpha=0.1, linewidth=0)
        right.axhline(1, **style.GUIDE)
        note(right, 1, 0.018, "slower than no cluster", "right", color=style.RED, gap=0)
        gain = moving(right, "gain", "the speed-up", **style.BATCH)
        peak = moving(right, "peak", **style.BEST)
        best = tag(peak, "", "above")

        def update(work: float, each: float) -> str:
            times = work / workers + FIXED + each * workers
            shared.set_data(workers, work / workers)
            talking.set_data(workers, FIXED + each * workers)
            total.set_data(workers, times)
            gain.set_data(workers, work / times)
            count, most = workers[times.argmin()], work / times.min()
            peak.set_data([count], [most])
            size = f"{count} {'worker' if count == 1 else 'workers'}"
            best.text = f"best: {size}" if most > 1 else "even the best loses"
            return (
                f"Modelled, not measured. The best cluster has {size}, and {most:.3g} times the speed of "
                f"no cluster.\nCommunicating takes {FIXED} ms, plus {each:.3g} ms a worker."
            )

        return update

    return Live(
        draw,
        "Left: more workers cut the computing but add communication, so a round's time falls and "
        "then rises. Right: the speed-up peaks at about 10 times, with 21 workers.",
        size=(9.4, 3.8),
        work=log_slider("computing in a round (ms)", 1, 1e5, 1000),
        each=log_slider("cost of each worker (ms)", 0.01, 10, 2.2),
    )
