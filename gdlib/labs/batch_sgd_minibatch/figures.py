"""Figures for lesson 05."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.examples import (
    HOUSE_AXES,
    HOUSE_VIEW,
    HUNDREDS_VIEW,
    house_prices,
    houses_in_hundreds,
    least_squares,
)
from gdlib.labs.learner_paths import by_descent, compare_paths
from gdlib.live import Live, Update, choice, log_slider, moving, notches, style
from gdlib.live.drawing import PathsAndCurves, above_lowest, contour_map, legend, trouble
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.settings import Rate, decaying

SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1081]
EXCESS = {"yscale": "log", "ylim": (1, 1e6), "ylabel": "loss above the lowest possible"}


def race() -> Live:
    """The three methods on the house prices."""
    loss, steps = house_prices(), 100
    best = least_squares(loss)
    lowest = loss(best)
    looks = {"SGD": style.SGD, "mini-batch": style.MINI_BATCH, "batch": style.BATCH}

    def draw(figure: Figure, count: str) -> Update:
        left, right = figure.subplots(1, 2)
        contour_map(left, loss, *HOUSE_VIEW, best=best, **HOUSE_AXES)
        panel = PathsAndCurves(left, right, looks)
        right.set(xlabel=count, xlim=(0, steps), **EXCESS)
        if count == "samples seen":
            right.set(xlim=(1, steps * loss.m), xscale="log")
        legend(figure)

        def update(rate: float, batch: int) -> str:
            results, troubles = [], ""
            for name, size in {"batch": None, "mini-batch": batch, "SGD": 1}.items():
                trace = gradient_descent(loss, rate, steps, size)
                excess = above_lowest(loss, trace.path, lowest)
                spent = trace.samples_seen if count == "samples seen" else None
                panel.show(name, trace.path, excess, spent)
                results.append(f"{name} {trace.samples_seen[-1]:,}")
                troubles += trouble(trace, name[0].upper() + name[1:])
            return f"Houses looked at: {', '.join(results)}.\n{troubles}"

        return update

    return Live(
        draw,
        "Three paths to the bottom of a bowl: batch descent goes straight, mini-batch wobbles "
        "and SGD wanders. Beside them, only batch descent's loss keeps falling.",
        rate=log_slider("learning rate", 0.001, 3, 0.1),
        batch=notches("batch size", SIZES, 16),
        count=choice("count the work in", ["steps", "samples seen"]),
    )


def gradient_cloud() -> Live:
    """The gradients of many random batches, round the true one."""
    loss, draws = house_prices(), 150
    each = -loss.X1 * loss.y[:, None]  # every sample's own gradient at θ = 0
    true = each.mean(axis=0)
    rng = np.random.default_rng(0)
    running = np.cumsum([rng.permutation(each) for _ in range(draws)], axis=1)

    def draw(figure: Figure) -> Update:
        axes, right = figure.subplots(1, 2)
        sizes = np.geomspace(1, loss.m - 1, 200)
        variance = each.var(axis=0).sum() / sizes * (loss.m - sizes) / (loss.m - 1)
        right.plot(sizes, np.sqrt(variance), label="the formula", **style.GUIDE)
        now = moving(right, "miss", label="this cloud", **style.NOW)
        right.set(xscale="log", yscale="log", ylim=(5, 3000))
        right.set(xlabel="batch size B", ylabel="typical miss")
        cloud = moving(axes, "cloud", label="one batch", **style.DATA | {"color": style.GREEN})
        axes.plot([0, true[0]], [0, true[1]], label="full gradient", **style.BATCH)
        axes.plot(*true, **style.PREDICTION)
        axes.set(xlim=(-1500, 100), ylim=(-2000, 600), xlabel="∂J/∂b", ylabel="∂J/∂w")
        axes.set_xticks([-1500, -1000, -500, 0])
        legend(figure)

        def update(batch: int) -> str:
            gradients = running[:, batch - 1] / batch
            cloud.set_data(*gradients.T)
            miss = np.sqrt(((gradients - true) ** 2).sum(axis=1).mean())
            now.set_data([batch], [miss])
            return f"{draws} batches of {batch}: the typical miss is {miss:.0f}."

        return update

    alt = "A cloud of batch gradients surrounds the tip of the full gradient. Larger batches miss less."
    return Live(draw, alt, batch=notches("batch size", SIZES, 8))


def noise_floor() -> Live:
    """A constant rate against a decaying one, on the same batches."""
    loss, steps = house_prices(), 300
    best = least_squares(loss)
    lowest = loss(best)
    looks = {"constant": style.MINI_BATCH | {"linewidth": 1}, "decaying": style.DECAYING}

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        contour_map(left, loss, *HOUSE_VIEW, best=best, **HOUSE_AXES)
        left.set(xlim=(400, 700), ylim=(100, 450))
        panel = PathsAndCurves(left, right, looks, label="{} rate")
        right.set(xlabel="step", xlim=(0, steps), **EXCESS)
        legend(figure)

        def update(rate: float, half: float) -> str:
            floors, troubles = [], ""
            schedules: dict[str, Rate] = {"constant": rate, "decaying": decaying(rate, half)}
            for name, schedule in schedules.items():
                trace = gradient_descent(loss, schedule, steps, batch_size=8)
                excess = above_lowest(loss, trace.path, lowest)
                panel.show(name, trace.path, excess)
                if not trace.diverged:
                    floors.append(f"{name} {excess[-100:].mean():,.0f}")
                troubles += trouble(trace, f"The {name} run")
            summary = f"Average height over the last 100 steps: {', '.join(floors)}.\n"
            return (summary if floors else "") + troubles

        return update

    return Live(
        draw,
        "With a constant rate the path keeps bouncing round the bottom. With a decaying rate "
        "it closes in.",
        rate=log_slider("first learning rate", 0.01, 3, 10**-0.6),
        half=log_slider("rate is halved by step", 1, 1000, 10),
    )


def your_descent(batch_descent: Callable[..., Any] | None = None) -> Live:
    """The learner's ``batch_descent`` on the house prices."""
    loss, rate = houses_in_hundreds(), log_slider("learning rate", 0.003, 1, 0.3)
    return compare_paths(by_descent(batch_descent, loss), loss, (400, -100), HUNDREDS_VIEW, rate)
