"""Figures for lesson 10."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import adelie
from gdlib.live import Live, Update, choice, draggable, moving, playable, slider, style
from gdlib.live.drawing import PathsAndCurves, segments, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads
from gdlib.losses import CrossEntropy
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.second_order import bfgs, newton

JUMPS = 6
EDGE = 7.5  # of the picture, in w
ARRIVED = 1e-6  # distance from the best θ


def _up_to_first(rows: Array, is_last: Array) -> Array:
    """The rows as far as the first one that `is_last`, or all of them."""
    return rows[: is_last.argmax() + 1] if is_last.any() else rows


def _jumps_caption(w: Array, shares: Array) -> str:
    """The weights so far, and what the latest jump did. `shares` are of each whole step."""
    shown = (f"{x:,.0f}" if abs(x) >= 100 else f"{round(x, 3) + 0:.3g}" for x in w)
    if abs(w[-1]) < 0.0005:
        verdict = "It has reached the bottom."
    elif len(w) == 1:
        verdict = "The parabola has the same height, slope and curvature as the loss here."
    elif (share := shares[len(w) - 2]) < 0.75:
        verdict = f"The whole step goes too far, so the line search takes 1/{1 / share:.0f} of it."
    elif abs(w[-1]) < abs(w[-2]):
        verdict = "This jump landed nearer to the best weight."
    else:
        verdict = "Each jump lands further out: the run diverges."
    return f"w: {' → '.join(shown).replace('-', '−')}\n{verdict}"


def local_parabola() -> Live:
    """The parabola that Newton's method sees at each point, and where it sends w."""
    loss, grid = CrossEntropy([1, 1], [0, 1], intercept=False), np.linspace(-EDGE, EDGE, 121)

    def parabola(at: float, w: Array) -> Array:
        slope, curvature = loss.gradient(at)[0], loss.hessian(at)[0, 0]
        return loss(at) + slope * (w - at) + curvature * (w - at) ** 2 / 2

    @lru_cache(maxsize=4)
    def run(start: float, damped: bool) -> tuple[Array, Array, Array]:
        """Each w; the share of each whole step taken; and the route, to the parabola and back up."""
        w = newton(loss, [start], JUMPS, damped).path[:, 0]
        w = np.pad(w, (0, JUMPS + 1 - len(w)), "edge")
        w = _up_to_first(w, abs(w) > EDGE)  # much further out, the curvature rounds to zero
        heights = np.empty(2 * len(w) - 1)
        heights[::2] = losses_along(loss, w[:, None])
        whole = [-loss.gradient(here)[0] / loss.hessian(here)[0, 0] for here in w[:-1]]
        shares = np.diff(w) / whole
        bottoms = [parabola(here, there) for here, there in zip(w, w[1:])]
        heights[1::2] = np.where(shares < 0.75, heights[2::2], bottoms)  # a cut step aims at none
        route = np.column_stack([w.repeat(2)[1:], heights])
        return w, shares, _up_to_first(route, abs(route[:, 0]) > EDGE)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.75, 1])
        heights = losses_along(loss, grid[:, None])
        (curve,) = left.plot(grid, heights, **style.CROSS_ENTROPY, lw=3)
        tag(curve, "loss", "above right", 0.12, gap=2)
        left.fill_between(grid, -2, heights, color=style.INDIGO, alpha=0.07, linewidth=0)
        left.set(xlim=(-EDGE, EDGE), ylim=(-0.9, 3.8), xlabel="weight w", ylabel="loss J")
        left.set(title="Newton aims for the parabola's bottom")
        fitted = moving(left, "parabola", "the parabola", True, color=style.GREEN, lw=2.4)
        name = tag(fitted, "local parabola", "below right", 0.5, gap=13)
        bottom = moving(left, "bottom", "the parabola's bottom", color=style.GREEN, marker="o")
        jumps = arrowheads(moving(left, "jump", "the run", **style.NEWTON, lw=2.2))
        rises = moving(left, "rise", "the run", **style.NEWTON | {"linestyle": ":"})
        dot = style.NOW | {"color": style.WINE}
        now = moving(left, "now", "the run", **dot)
        first = moving(left, "start", **dot | {"markersize": 6})
        draggable(left, x="start", at=lambda start: (start, loss(start)), side="below right")

        right.axhline(0, **style.GUIDE)
        note(right, JUMPS, 0, "best", "above left")
        right.set(xlim=(-0.3, JUMPS + 0.3), ylim=(-EDGE, EDGE), xticks=range(JUMPS + 1))
        right.set(xlabel="step", ylabel="weight w", title="Does w settle at 0?")
        ahead = moving(right, "whole run", "a later step", color=style.PALE, marker="o", ms=5)
        path = moving(right, "path", "the run", **style.NEWTON, marker="o", ms=6, lw=2.4)

        def update(start: float, steps: str, step: float) -> str:
            w, shares, route = run(start, steps == "line search")
            stopped = "Stopped at step" if step > len(w) - 1 else "Step"
            step = min(step, len(w) - 1)
            # A step has three parts: the parabola moves here, w jumps, and the loss is looked up.
            k = max(math.ceil(step) - 1, 0)
            parts = [0, 0.3], [0.4, 0.8], [0.8, 1]
            moved, jumped, risen = (np.interp(step - k, part, [0, 1]) for part in parts)
            old, new = parabola(w[max(k - 1, 0)], grid), parabola(w[k], grid)
            shown = old + moved * (new - old)
            fitted.set_data(grid, shown)
            a, b, c = np.polyfit(grid, shown, 2)
            lowest = -b / (2 * a)
            bottom.set_data([lowest], [c - a * lowest**2])
            name.direction = np.array([1 if lowest < 1 else -1, -1])  # outside the curve
            so_far = until(route, 2 * k + jumped + risen)
            jumps.set_data(*segments(*so_far[:-1:2].T, *so_far[1::2].T))
            rises.set_data(*segments(*so_far[1:-1:2].T, *so_far[2::2].T))
            first.set_data(*route[:1].T)
            now.set(data=so_far[-1:].T, visible=abs(so_far[-1, 0]) <= EDGE)
            ahead.set(data=(range(len(w)), w), visible=k + jumped < len(w) - 1)
            path.set_data(*until(ahead.get_xydata(), k + jumped).T)
            return (
                f"{stopped} {math.ceil(step)}. {_jumps_caption(w[: math.ceil(step) + 1], shares)}"
            )

        return update

    return Live(
        draw,
        "Left: a parabola hugs the loss at w = 1.8, and an arrow jumps to its bottom, which is past "
        "the true one but nearer. Right: w swings from side to side and settles at 0.",
        size=(9, 3.8),
        start=slider("starting weight", -5, 5, 1.8, 0.1),
        steps=choice("steps", ["taken whole", "line search"]),
        step=playable(slider("step", 0, JUMPS, 1), seconds=12, glide=True),
    )


def race() -> Live:
    """Three solvers on the Adelie penguins, with mass measured from 3 kg."""
    mass, male = adelie()
    loss, steps = CrossEntropy(mass - 3, male), 30
    best = newton(loss).theta
    looks = {
        "descent": style.BATCH | {"linewidth": 1.5},
        "BFGS": style.BFGS | {"linewidth": 2.6},
        "Newton": style.NEWTON | {"linewidth": 2.6},
    }
    rates = np.geomspace(0.5, 16, 16)
    rate = min(rates, key=lambda a: loss(gradient_descent(loss, a, steps, start=[2, 2]).theta))

    @lru_cache(maxsize=4)
    def runs(*start: float) -> list[tuple[Array, Array, Array]]:
        """Each solver's path until it arrives, its distances, and the gradients that it has used."""
        traces = [gradient_descent(loss, rate, steps, start=start)]
        traces += [solver(loss, start, steps) for solver in (bfgs, newton)]
        results = []
        for trace in traces:
            distances = np.hypot(*(trace.path - best).T).clip(ARRIVED)
            distances = _up_to_first(distances, distances == ARRIVED)
            results.append((trace.path[: len(distances)], distances, trace.samples_seen // loss.m))
        return results

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.15, 1])
        contour_map(left, loss, (-9, 4), (-3, 12), best, 70, [0.4, 0.5, 0.7, 1, 2, 3, 5, 7])
        left.set(xlabel="bias b", ylabel="weight w", title="Three ways down a narrow valley")
        draggable(left, x="b", y="w", side="right")
        panel = PathsAndCurves(left, right, looks, "distance")
        right.axhspan(ARRIVED / 8, ARRIVED, color=style.PALE, alpha=0.4, linewidth=0)
        note(right, steps, ARRIVED / 3, "arrived", "left", gap=0)
        right.set(xlim=(-0.5, steps + 1), ylim=(ARRIVED / 8, 100), yscale="log", xlabel="step")
        right.set(ylabel="distance from the best θ", title="Who arrives first?")
        right.set_yticks([ARRIVED, 1e-4, 0.01, 1, 100])

        def update(b: float, w: float, step: float) -> str:
            used, arrivals = [], []
            for name, (path, distances, gradients) in zip(looks, runs(b, w)):
                panel.show(name, path, distances, step)
                now = min(math.ceil(step), len(path) - 1)
                used.append(f"{name} {gradients[now]}")
                if distances[now] == ARRIVED:
                    arrivals.append(f"{name} arrived at step {now}. ")
            return (
                f"Step {math.ceil(step)}. Gradients computed: {', '.join(used)}. "
                f"Descent's rate is {rate:.3g}.\n{''.join(reversed(arrivals))}"
            )

        return update

    return Live(
        draw,
        "Five steps into a race down a narrow valley. Descent zigzags across it, BFGS has made "
        "little way along it, and Newton is almost at the bottom. Right: their distances from it.",
        size=(9, 3.8),
        b=slider("starting bias b", -8, 3, 2, 0.2),
        w=slider("starting weight w", -2, 11, 2, 0.2),
        step=playable(slider("step", 0, steps, 5), seconds=12, glide=True),
    )
