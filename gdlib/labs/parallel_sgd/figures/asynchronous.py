"""Lesson 11: workers that never wait, and the stale gradients that they bring."""

from __future__ import annotations

import math
from functools import cache, lru_cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.parallel_sgd.figures.pieces import (
    COLOURS,
    HOUSES,
    UPDATE,
    RunOnAClock,
    clock,
    finish_line,
    heights_of,
    slowness_slider,
)
from gdlib.labs.parallel_sgd.schedules import (
    ASYNCHRONOUS,
    Turns,
    computing_times,
    without_waiting,
)
from gdlib.live import Live, Still, Update, moving, notches, playable, slider, style
from gdlib.live.drawing import box, segments, steps_to_stay, valley
from gdlib.live.labels import blank, note, tag
from gdlib.live.maps import ovals
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import counted, factor_text, fixed_text, short_text

WINE = COLOURS[ASYNCHRONOUS]
STALE: style.Style = style.NOW | {"color": style.GOLD, "markeredgecolor": style.INK, "zorder": 6}


def asynchronous_updates() -> Live:
    """Each worker's gradient is used as soon as it lands, however far θ has moved meanwhile."""
    computing, talk, end, batch, finish = 60, 20, 480, 200, 1000
    batches = np.random.default_rng(0).choice(HOUSES.m, (60, batch))

    @lru_cache(maxsize=32)
    def descend(workers: int, slowness: int, rate: float) -> tuple[Turns, Array, Array]:
        turns = without_waiting(computing_times(workers, computing, slowness), talk, end)
        path = [np.zeros(2)]
        for read, rows in zip(turns.read_from, batches):
            path.append(path[-1] - rate * HOUSES.gradient(path[read], rows))
        return turns, np.array(path), heights_of(np.array(path))

    def draw(figure: Figure) -> Update:
        view = (-60, 1150), (-130, 590)
        run = RunOnAClock(figure, ASYNCHRONOUS, "Nobody waits", 8, end, view)
        run.losses.set(ylim=(1, 1e7), yticks=10.0 ** np.arange(8))
        finish_line(run.losses, finish, 0, "below right")
        lanes, on_map = run.timeline.axes, run.map.axes
        band = moving_area(lanes, "band", style.GOLD, 0.22, zorder=0)
        frame = moving_area(lanes, "turn", "white", 0, edgecolor=style.INK, lw=1.6, zorder=5)
        missed = moving(lanes, "missed", **STALE | {"marker": UPDATE["marker"], "markersize": 6.5})
        found_at = moving(on_map, "found at", "the path", **STALE | {"markersize": 8, "zorder": 8})
        words = "● where worker 1's gradient was found"
        note(on_map, 1150, -80, words, "left", color=style.GOLD, size=10.5)

        def update(workers: int, slowness: int, rate: float, now: float) -> str:
            turns, path, heights = descend(workers, slowness, rate)
            done = run.show(turns, path, heights, now)
            landed = np.flatnonzero(turns.worker[:done] == 0)
            for mark in (band, frame, missed, found_at):
                mark.set_visible(len(landed) > 0)
            turn = landed.max(initial=0)
            read, span = turns.read_from[turn], (turns.reads[turn], turns.lands[turn])
            band.set_xy(box(*span, -0.45, workers + 0.5))
            frame.set_xy(box(*span, 0.58, 1.42))
            missed.set_data(turns.lands[read:turn], np.zeros(turn - read))
            found_at.set_data(*path[read, :, None])
            delay = (
                f"During worker 1's latest turn, {counted(turn - read, 'other update')} landed, "
                f"so its delay was {turn - read}."
                if len(landed)
                else "Worker 1's first gradient has not landed yet."
            )
            arrival, verdict = steps_to_stay(heights[: done + 1], finish), ""
            if arrival <= done:
                verdict = f" It has been below the line since {turns.updates[arrival]:.0f} ms."
            elif heights[: done + 1].max() > heights[0]:
                verdict = " It has swung above its start."
            return (
                f"{delay}\nAfter {counted(done, 'update')}, the loss is "
                f"{fixed_text(heights[done], 0)} above the lowest.{verdict}"
            )

        return update

    return Live(
        draw,
        "Three workers compute and talk at different moments, and each updates the shared parameters "
        "by itself. One turn is outlined, and the two updates that landed during it are gold.",
        size=(9.2, 5.4),
        workers=slider("workers", 1, 8, 3),
        slowness=slowness_slider(),
        rate=notches("learning rate", [0.03, 0.05, 0.07, 0.1, 0.14, 0.2, 0.3, 0.4], 0.3),
        now=clock(end, 160),
    )


@lru_cache(maxsize=64)
def _late_run(delay: int, rate: float) -> Array:
    """Forty updates on θ²/2 from θ = 8, each with the slope from `delay` updates ago."""
    path = [8.0]
    for t in range(40):
        path.append(path[t] - rate * path[max(t - delay, 0)])
    return np.array(path)


def late_slopes() -> Live:
    """Descent on one parabola, with each slope taken from some updates ago."""
    steps, reach = len(_late_run(0, 1)) - 1, 15

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        theta = np.linspace(-reach, reach, 61)
        valley(left, theta, theta**2 / 2, ylim=(-22, 115), xlabel="θ", ylabel="loss")
        left.set(title="An old slope decides the next step", yticks=[0, 50, 100])
        tangent = moving(left, "tangent", "the old slope", endless=True, color=style.GOLD, lw=3)
        then = moving(left, "then", "the old slope", **STALE | {"markersize": 13})
        words = tag(then, "slope from here", gap=7)
        here = moving(left, "here", "θ", **style.NOW | {"color": WINE, "zorder": 7})
        drop = moving(left, "drop", "θ", **style.GUIDE | {"color": WINE})
        arrow = arrowheads(moving(left, "next", "θ", color=WINE, linewidth=2.6))
        tag(arrow, "next step", "below", 0.5, gap=5)
        right.set(xlim=(-1, steps + 1), ylim=(-reach, reach), xlabel="updates", ylabel="θ")
        right.set_title("Does θ settle at the bottom?")
        right.axhline(0, **style.GUIDE)
        whole = moving(right, "whole run", "the run", color=WINE, alpha=0.25, linewidth=1.5)
        trace = moving(right, "trace", "θ", color=WINE, marker="o", markersize=3.5, linewidth=1.5)
        old = moving(right, "old", "the old slope", **STALE | {"zorder": 1})

        def update(delay: int, rate: float, step: int) -> str:
            path, read = _late_run(delay, rate), max(step - delay, 0)
            now, slope, around = path[step], path[read], np.array([-2.5, 2.5])
            tangent.set_data(slope + around, slope**2 / 2 + slope * around)
            then.set_data([slope], [slope**2 / 2])
            words.direction = np.array([-np.sign(round(slope)), 1])  # inside the bowl
            here.set_data([now], [now**2 / 2])
            drop.set_data([now, now], [now**2 / 2, -7])
            arrow.set_data([now, now - rate * slope], [-7, -7])
            whole.set_data(range(steps + 1), path)
            trace.set_data(range(step + 1), path[: step + 1])
            old.set_data([read], [slope])
            if max(abs(now), abs(slope)) > 1000:
                return f"After {step} updates the run has diverged: θ has swung beyond 1,000."
            return (
                f"After {counted(step, 'update')}, θ is {short_text(now)}, and the slope that "
                f"arrives is {short_text(slope)}.\nThe next θ is {short_text(now)} − {rate:g} × "
                f"{factor_text(slope)} = {short_text(now - rate * slope)}."
            )

        return update

    return Live(
        draw,
        "Left: θ stands at 4 on a parabola, but its next step follows the tangent at 8, where it "
        "stood one update ago. Right: θ after each update, swinging a little as it settles.",
        size=(9, 3.7),
        delay=slider("delay", 0, 8, 1),
        rate=slider("learning rate", 0.05, 1.2, 0.5, 0.05),
        step=playable(slider("updates", 0, steps, 1), seconds=10),
    )


def _measured_limit(delay: int) -> float:
    """The largest αλ at which 16,384 late steps end nearer the bottom than they began."""
    low, high = 0.0, 4.0
    for _ in range(16):
        product = (low + high) / 2
        one_step = np.eye(delay + 1, k=-1)  # it acts on the recent distances, newest first
        one_step[0, 0] += 1
        one_step[0, delay] -= product
        ends = np.linalg.matrix_power(one_step, 2**14).sum(axis=1)
        low, high = (product, high) if np.abs(ends).max() < 1 else (low, product)
    return low


def limit_against_delay() -> Still:
    """The edge between runs that settle and runs that diverge, measured at each delay."""
    delays = range(11)

    def draw(figure: Figure) -> None:
        axes, limits = figure.subplots(), [_measured_limit(delay) for delay in delays]
        axes.bar(delays, limits, 0.6, color=WINE, alpha=0.8)
        for delay, limit in enumerate(limits):
            note(axes, delay, limit, short_text(limit), "above", gap=2)
        note(axes, 6, 1.2, "a run settles only if αλ is below the top of its bar", color=WINE)
        axes.set(xticks=delays, ylim=(0, 2.3), xlabel="delay", ylabel="limit on αλ")
        axes.set_title("The longer the delay, the smaller the rate must be")

    return Still(
        draw,
        "A bar for each delay from 0 to 10 gives the limit on the learning rate times the curvature. "
        "It is 2 with no delay, 1 with a delay of 1, and about 0.15 with a delay of 10.",
        size=(8, 3.1),
    )


def shrinking_swings() -> Still:
    """A run with a delay of 1, as the points (v, u) on the contours of Q = u² − uv + v²/2."""
    now = _late_run(1, 0.5)[:9]
    before, heights = np.r_[now[0], now[:-1]], [32, 16, 8, 4, 2]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        axes.set(xlim=(-15.5, 13), ylim=(-8.7, 9.5), aspect="equal", title="Each update halves Q")
        axes.set(xlabel="v, the distance one update ago", ylabel="u, the distance now")
        axes.set(xticks=range(-12, 13, 4), yticks=range(-8, 9, 4))
        for height, oval in zip(heights, ovals(np.array([[1, -1], [-1, 2]]), heights)):
            axes.plot(*oval.T, color=style.GREY, linewidth=0.9)
            v, u = oval[oval[:, 0].argmin()]
            note(
                axes, v, u, "Q = 32" if height == 32 else str(height), "left", gap=1, **style.HEIGHT
            )
        axes.plot(0, 0, **style.BEST)
        arrowheads(*axes.plot(before, now, color=WINE, marker="o", markersize=4, gid="run"))
        note(axes, before[0], now[0], "start", "above", color=WINE, gap=3)

    return Still(
        draw,
        "The contours of Q are slanting ovals round the point (0, 0). The run spirals inwards from "
        "(8, 8), landing on the ovals for 32, 16, 8, 4 and 2 in turn.",
        size=(6, 4),
    )


def clashes() -> Live:
    """Four workers each use three of the weights. Does another use any of worker 1's?"""
    workers, used, tries = 4, 3, 100

    @cache
    def picks(weights: int) -> Array:
        """The weights used, by (try, worker)."""
        return np.random.default_rng(1).random((tries, workers, weights)).argsort()[..., :used]

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=(0, 1), ylim=(workers + 1.4, -0.6), xticks=[])
        axes.set_title("Does anyone else touch the weights that worker 1 is using?")
        axes.set_yticks(
            range(workers + 1), ["weights", *(f"worker {k + 1}" for k in range(workers))]
        )
        axes.tick_params(length=0)
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.hlines(range(1, workers + 1), 0, 1, color=style.PALE, linewidth=0.6)
        butt: style.Style = {"solid_capstyle": "butt", "snap": False}
        cells = moving(axes, "cells", color=style.GREY, **butt)
        clear = moving(axes, "clear", color=style.GREEN, alpha=0.2, **butt)
        clash = moving(axes, "clash", color=style.RED, alpha=0.35, **butt)
        mine = moving(axes, "mine", color=WINE, **butt)
        theirs = moving(axes, "theirs", color=style.SLATE, **butt)
        verdict = blank(axes, "verdict", 0.5, workers + 1)

        def update(weights: int, step: int) -> str:
            x, so_far = (np.arange(weights) + 0.5) / weights, picks(weights)[:step]
            met = (so_far[:, 0, :, None, None] == so_far[:, None, 1:]).any(axis=(2, 3))
            own, others = x[so_far[-1, 0]], x[so_far[-1, 1:].ravel()]
            lanes = np.repeat(np.arange(2, workers + 1), used)
            cells.set_data(*segments(x, -0.25, x, 0.25))
            mine.set_data(*segments(own, 0.65, own, 1.35))
            theirs.set_data(*segments(others, lanes - 0.35, others, lanes + 0.35))
            for line, places in [(clear, own[~met[-1]]), (clash, own[met[-1]])]:
                line.set_data(*segments(places, -0.45, places, workers + 0.45))
                line.set_linewidth(530 / weights)
            for line in (cells, mine, theirs):
                line.set_linewidth(380 / weights)
            verdict.text = "a clash: worker 1's gradient is stale" if met[-1].any() else "no clash"
            missed = math.comb(weights - used, used) / math.comb(weights, used)
            return (
                f"Tries so far: {step}. Tries with a clash: {met.any(axis=1).sum()}.\n"
                f"With {weights} weights, the chance of a clash is {1 - missed ** (workers - 1):.0%}."
            )

        return update

    return Live(
        draw,
        "A row of ten weights, and under it a lane for each of four workers, with blocks at the three "
        "weights that it uses. Red stripes mark worker 1's weights that another worker uses too.",
        size=(9, 3),
        weights=notches("weights", [10, 20, 50, 100, 200], 10),
        step=playable(slider("try", 1, tries, 1), seconds=20),
    )
