"""Figures for lesson 09."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import houses_in_hundreds, least_squares
from gdlib.live import Live, Still, Update, choice, draggable, log_slider, playable, slider, style
from gdlib.live.drawing import BLOWN_UP, PathsAndCurves, above_lowest, chart
from gdlib.live.labels import tag
from gdlib.live.maps import MovingBowl, contour_map
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.rules import adam, momentum, nesterov, rmsprop
from gdlib.solvers.trace import Trace


def _distances(traces: dict[str, Trace], best: Array, step: float, decimals: int) -> str:
    """A caption: how far each run is from the bottom at this step, unless it has blown up."""
    said = []
    for name, trace in traces.items():
        now = min(math.ceil(step), trace.steps)
        distance = f"{math.dist(trace.path[now], best):,.{decimals}f}"
        has_blown_up = trace.losses[now] > BLOWN_UP * trace.losses[0]
        said.append(f"{name} {'has diverged' if has_blown_up else distance}")
    return f"Step {math.ceil(step)}. Distance from the best: {', '.join(said)}."


def heavy_ball() -> Live:
    """Plain descent against momentum and Nesterov in the houses' valley, at one rate."""
    loss, steps = houses_in_hundreds(), 30
    best = least_squares(loss)
    lowest = loss(best)
    looks = {
        "plain": style.BATCH,
        "momentum": style.MOMENTUM | {"linewidth": 2.8},
        "Nesterov": style.NESTEROV,
    }

    @lru_cache(maxsize=9)
    def run(name: str, rate: float, beta: float, b: int, w: int) -> Trace:
        rule = {"momentum": momentum(beta), "Nesterov": nesterov(beta)}.get(name)
        return gradient_descent(loss, rate, steps, start=[b, w], rule=rule)

    def draw(figure: Figure) -> Update:
        valley, curves = figure.subplots(1, 2, width_ratios=[1.6, 1])
        heights = [60e3, 100e3, 150e3, 220e3, 300e3]
        contour_map(valley, loss, (-230, 690), (-70, 450), best, levels=heights, aspect="equal")
        valley.set(title="One valley, one rate: does memory help?")
        valley.set(xlabel="bias b (thousand $)", ylabel="weight w (thousand $ per 100 m²)")
        draggable(valley, x="b", y="w", says="drag the start", side="above")
        runs = PathsAndCurves(valley, curves, looks)
        for name, side in zip(looks, ["above right", "below left", "below"]):
            tag(runs.ends[name][0], name, side, gap=4)
        runs.paths["plain"].set_linewidth(1.2)  # so that each stroke of the zigzag shows
        curves.set(xlim=(-1, 1.6 * steps), xticks=range(0, steps + 1, 10), xlabel="step")
        curves.set(ylim=(1e-3, 3e6), yscale="log")
        curves.set(title="Whose loss falls faster?", ylabel="loss above the lowest")

        def update(rate: float, beta: float, b: int, w: int, rival: str, step: float) -> str:
            traces = {"plain": run("plain", rate, 0, b, w)}
            for name in ["momentum", "Nesterov"]:
                runs.show(name, np.empty((0, 2)), np.empty(0), 0)
                if rival in (name, "both"):
                    traces[name] = run(name, rate, beta, b, w)
            for name, trace in traces.items():
                runs.show(name, trace.path, above_lowest(trace, lowest), step)
            if beta == 0:
                return f"Step {math.ceil(step)}. With β = 0 there is no memory: the paths coincide."
            return _distances(traces, best, step, decimals=1)

        return update

    return Live(
        draw,
        "Left: plain descent zigzags across a long valley and stops short of the bottom. At the "
        "same rate, momentum's zigzag dies out and it arrives. Right: its loss falls far faster.",
        size=(10, 3.7),
        rate=log_slider("learning rate", 0.01, 1, 0.37),
        beta=slider("momentum β", 0, 0.98, 0.6, 0.02),
        b=slider("starting bias b", -220, 660, 600, 20),
        w=slider("starting weight w", -50, 430, 120, 10),
        rival=choice("against", ["momentum", "Nesterov", "both"]),
        step=playable(slider("step", 0, steps, steps), seconds=10, glide=True),
    )


def steps_needed(kappas: list[int], plain: list[int], heavy: list[int]) -> Still:
    """Measured steps against the condition number."""
    lines = {
        "plain descent": (kappas, plain, style.BATCH | {"marker": "o"}),
        "momentum": (kappas, heavy, style.MOMENTUM | {"marker": "s", "linewidth": 2.4}),
    }
    return chart(
        "On log scales both counts are straight lines, and momentum's is about half as steep.",
        lines,
        {"plain descent": ("above left", 0.6), "momentum": ("below right", 0.6)},
        title="The narrower the valley, the more momentum saves",
        xscale="log",
        yscale="log",
        xlabel="condition number κ",
        ylabel="steps to settle",
    )


@lru_cache(maxsize=61)
def _valley(degrees: float) -> tuple[SquaredError, Array]:
    """A bowl with curvatures 1 and 100, and a start that turns with it."""
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[c, -s], [s, c]])
    return SquaredError(np.sqrt([[2], [200]]) * turn.T, [0, 0], intercept=False), turn @ [-4, 1]


def rotate() -> Live:
    """Scaling each parameter helps only while the valley lies along one."""
    steps = 80
    looks = {"plain, tuned": style.BATCH, "RMSProp": style.RMSPROP, "Adam": style.ADAM}
    rates = log_slider("rate of RMSProp and Adam", 0.075 / 10**1.2, 0.075 * 10**1.56, 0.075)
    rates.step = 0.06  # few notches, as each costs two runs

    @lru_cache(maxsize=9)
    def run(name: str, angle: float, rate: float) -> Trace:
        loss, start = _valley(angle)
        rule = {"RMSProp": rmsprop(), "Adam": adam()}.get(name)
        return gradient_descent(loss, rate, steps, start=start, rule=rule)

    def draw(figure: Figure) -> Update:
        valley, curves = figure.subplots(1, 2, width_ratios=[1.1, 1])
        valley.set(xlim=(-5.2, 2.2), ylim=(-4.5, 1.8), aspect="equal", title="Turn the valley:")
        valley.set(xlabel="parameter θ₁", ylabel="parameter θ₂")
        bowl = MovingBowl(valley, [5, 50, 300], "below right")
        draggable(
            valley,
            y="angle",
            at=lambda angle: tuple(_valley(angle)[1]),
            says="drag down",
            side="above",
        )
        runs = PathsAndCurves(valley, curves, looks)
        runs.paths["plain, tuned"].set(linewidth=0.6, alpha=0.45)  # or its zigzag hides the rest
        runs.paths["RMSProp"].set_linewidth(2.2)
        runs.paths["Adam"].set_linewidth(1.6)
        curves.set(xlim=(-2, 1.4 * steps), ylim=(1e-6, 1e3), yscale="log", xticks=range(0, 81, 20))
        curves.set(title="whose loss curve changes?", xlabel="step", ylabel="loss J")
        runs.labels["plain, tuned"].text = "plain"

        def update(angle: float, rate: float, step: float) -> str:
            loss, start = _valley(angle)
            bowl.show(loss.hessian(start))
            traces = {}
            for name, alpha in zip(looks, [2 / 101, rate, rate]):
                trace = traces[runs.labels[name].text] = run(name, angle, alpha)
                runs.show(name, trace.path, trace.losses, step)
            return _distances(traces, np.zeros(2), step, decimals=2)

        return update

    return Live(
        draw,
        "Left: in a level valley, RMSProp and Adam run to the bottom, while plain descent zigzags "
        "and stops short. Right: their losses end far below plain descent's.",
        angle=slider("angle of the valley (°)", 0, 90, 0, 1.5),
        rate=rates,
        step=playable(slider("step", 0, steps, steps), seconds=10, glide=True),
    )
