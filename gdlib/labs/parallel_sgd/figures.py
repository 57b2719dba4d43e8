"""Figures for lesson 11."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.examples import HOUSE_AXES, HOUSE_VIEW, house_prices, least_squares
from gdlib.live import Live, Update, choice, log_slider, moving, notches, slider, style
from gdlib.live.drawing import PathsAndCurves, above_lowest, contour_map, legend, trouble
from gdlib.losses import SquaredError
from gdlib.solvers.parallel import delayed_descent, parallel_descent

ROW, MESSAGES = 0.002, 5.0  # the modelled clock, in ms: one row's gradient, and one exchange
FIXED = 9  # ms in every round on Dask, as docs/performance.md measures


def simulation() -> Live:
    """Three ways to share out the houses, on a modelled clock."""
    loss, steps, rate = house_prices(), 64, 0.2
    x, best = loss.X1[:, 1], least_squares(loss)
    orders = {
        "sorted by area": np.argsort(x, kind="stable"),
        "shuffled": np.random.default_rng(0).permutation(loss.m),
    }
    lowest = loss(best)
    looks = {"synchronous": style.BATCH, "local steps": style.LOCAL_STEPS, "delayed": style.DELAYED}

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        contour_map(left, loss, *HOUSE_VIEW, best=best, **HOUSE_AXES)
        panel = PathsAndCurves(left, right, looks)
        right.set(xlim=(0, 400), ylim=(0.1, 1e6), yscale="log")
        right.set(xlabel="modelled time (ms), not measured", ylabel="loss above the lowest")
        legend(figure)

        def update(workers: int, local: int, delay: int, rows: str) -> str:
            shards = [SquaredError(x[k], loss.y[k]) for k in np.array_split(orders[rows], workers)]
            work = ROW * shards[0].m
            runs = [
                (parallel_descent(shards, rate, steps), work + MESSAGES),
                (parallel_descent(shards, rate, steps // local, local), local * work + MESSAGES),
                (delayed_descent(shards, rate, 2 * steps, delay), (work + MESSAGES) / workers),
            ]
            troubles = ""
            for name, (trace, step_time) in zip(looks, runs):
                excess = above_lowest(loss, trace.path, lowest)
                panel.show(name, trace.path, excess, step_time * np.arange(len(excess)))
                troubles += trouble(trace, f"The {name} run")
            clock = f"The clock is modelled: {work:.1f} ms a step, {MESSAGES:g} ms an exchange."
            return f"{clock}\n{troubles}"

        return update

    return Live(
        draw,
        "Synchronous descent reaches the bottom. Local steps start faster but settle beside it, "
        "and delayed gradients circle round it.",
        size=(9, 3.6),
        workers=slider("workers", 1, 8, 4),
        local=notches("local steps", [1, 2, 4, 8, 16, 32], 4),
        delay=slider("delay", 0, 16, 3),
        rows=choice("rows are", list(orders)),
    )


def speed_up() -> Live:
    """Amdahl's law, with a cost for each worker too."""
    workers = np.arange(1, 101)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        shared = moving(left, "shared", label="computing", **style.GUIDE)
        talking = moving(left, "talking", label="communicating", **style.BOUNDARY)
        total = moving(left, "total", label="both", **style.BATCH)
        left.set(xlim=(1, 100), ylim=(1, 1e5), xscale="log", yscale="log")
        left.set(xlabel="workers", ylabel="modelled time for a round (ms)")
        gain = moving(right, "gain", **style.BATCH)
        right.axhline(1, color=style.PALE)
        right.set(xlim=(1, 100), ylim=(0.01, 100), xscale="log", yscale="log")
        right.set(xlabel="workers", ylabel="speed-up over no cluster")
        legend(figure)

        def update(work: float, each: float) -> str:
            times = work / workers + FIXED + each * workers
            shared.set_data(workers, work / workers)
            talking.set_data(workers, FIXED + each * workers)
            total.set_data(workers, times)
            gain.set_data(workers, work / times)
            return (
                f"A projection, with {FIXED} ms fixed: the best is {work / times.min():.2g} times the "
                f"speed of no cluster, with {workers[times.argmin()]} working."
            )

        return update

    return Live(
        draw,
        "More workers cut the computing but add communication, so the speed-up peaks and falls.",
        work=log_slider("computing in a round (ms)", 1, 1e5, 1000),
        each=log_slider("cost of each worker (ms)", 0.01, 10, 2.2),
    )
