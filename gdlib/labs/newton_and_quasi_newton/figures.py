"""Figures for lesson 10."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.examples import adelie
from gdlib.live import Live, Update, choice, moving, slider, style
from gdlib.live.drawing import PathsAndCurves, contour_map, legend, trouble
from gdlib.losses import CrossEntropy
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along
from gdlib.solvers.second_order import bfgs, newton


def local_parabola() -> Live:
    """The parabola that Newton's method sees, and where it sends w."""
    loss, grid = CrossEntropy([1, 1], [0, 1], intercept=False), np.linspace(-9, 9, 181)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.plot(grid, losses_along(loss, grid[:, None]), label="loss", **style.CROSS_ENTROPY)
        parabola = moving(left, "parabola", label="local parabola", **style.BOUNDARY)
        jump = moving(left, "jump", label="Newton's steps", **style.NEWTON)
        now = moving(left, "start", label="start", **style.NOW)
        left.set(xlim=(-9, 9), ylim=(-1.5, 5), xlabel="weight w", ylabel="loss J")
        right.axhline(0, **style.GUIDE)
        path = moving(right, "path", **style.NEWTON)
        right.set(xlim=(0, 6), ylim=(-9, 9), xlabel="step", ylabel="weight w")
        legend(figure)

        def update(start: float, steps: str) -> str:
            slope, curvature, d = loss.gradient(start)[0], loss.hessian(start)[0, 0], grid - start
            parabola.set_data(grid, loss(start) + slope * d + curvature * d**2 / 2)
            trace = newton(loss, [start], steps=6, damped=steps == "line search")
            w = trace.path[:, 0]
            now.set_data([start], [loss(start)])
            jump.set_data(w[:2], losses_along(loss, trace.path[:2]))
            path.set_data(range(len(w)), w)
            return f"w: {' → '.join(f'{each:.3g}' for each in w[:4])}\n{trouble(trace)}"

        return update

    return Live(
        draw,
        "A parabola hugs the loss at the start. Its bottom lies past the true one, but nearer.",
        start=slider("starting weight", -5, 5, 1.8, 0.1),
        steps=choice("steps", ["taken whole", "line search"]),
    )


def race() -> Live:
    """Three solvers on the Adelie penguins, with mass measured from 3 kg."""
    mass, male = adelie()
    loss, steps = CrossEntropy(mass - 3, male), 30
    best = newton(loss).theta
    looks = {"descent": style.BATCH, "Newton": style.NEWTON, "BFGS": style.BFGS}
    rates = np.geomspace(0.5, 16, 16)
    rate = min(rates, key=lambda a: loss(gradient_descent(loss, a, steps, start=[2, 2]).theta))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        contour_map(
            left, loss, (-9, 4), (-3, 12), best=best, points=70, xlabel="bias b", ylabel="weight w"
        )
        panel = PathsAndCurves(left, right, looks)
        right.set(xlim=(0, steps), ylim=(1e-12, 100), yscale="log")
        right.set(xlabel="step", ylabel="distance from the best θ")
        legend(figure)

        def update(b: float, w: float) -> str:
            start = [b, w]
            runs = [gradient_descent(loss, rate, steps, start=start)]
            runs += [solver(loss, start, steps) for solver in (newton, bfgs)]
            for name, trace in zip(looks, runs):
                panel.show(name, trace.path, np.hypot(*(trace.path - best).T))
            passes = (f"{k} {run.samples_seen[-1] // loss.m}" for k, run in zip(looks, runs))
            return f"Gradients computed: {', '.join(passes)}. Descent's rate is {rate:.2g}."

        return update

    return Live(
        draw,
        "Newton's error plunges within a few steps, BFGS's a little later, and descent's barely falls.",
        b=slider("starting bias b", -8, 3, 2, 0.5),
        w=slider("starting weight w", -2, 11, 2, 0.5),
    )
