"""The path that a learner's own function takes, drawn over the true one."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.exercises.running import explain, run
from gdlib.inputs import Array
from gdlib.live import Live, Update, style
from gdlib.live.drawing import PathsAndCurves, Span, contour_map, legend, trouble
from gdlib.losses import Loss
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.objective import losses_along

STEPS = 25
# Given a learning rate and the path so far, the learner's next θ.
NextTheta = Callable[[float, list[Array]], Array]


class Unusable(Exception):
    """The learner's function gave nothing that can be drawn."""


def _call(function: Callable[..., Any], theta: Array, *arguments: Any) -> Array:
    result = run(function, (theta, *arguments))
    if result.error:
        raise Unusable(explain(result.error).replace("`", ""))
    if result.numbers is None or result.numbers.shape != theta.shape:
        raise Unusable(f"Your function must return {len(theta)} numbers in a flat array.")
    return result.numbers


def by_gradient(function: Callable[..., Any] | None, loss: Loss) -> NextTheta | None:
    """Steps down the learner's ``function(theta, X1, y)``."""
    if function is None:
        return None
    return lambda rate, path: path[-1] - rate * _call(function, path[-1], loss.X1, loss.y)


def by_descent(function: Callable[..., Any] | None, loss: Loss) -> NextTheta | None:
    """The learner's whole loop, which returns only its end, run for 1, 2, 3 … steps."""
    if function is None:
        return None
    return lambda rate, path: _call(function, path[0], loss.X1, loss.y, rate, len(path))


def compare_paths(
    next_theta: NextTheta | None,
    loss: Loss,
    start: Span,
    view: tuple[Span, Span],
    rate: Any,
    grid: int = 200,
) -> Live:
    """Contours and loss curves for the true path and the learner's.

    `rate` is the slider, and `grid` the number of points along each side of the map.
    """

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        contour_map(left, loss, *view, points=grid, xlabel="bias b", ylabel="weight w")
        looks = {"true": style.BATCH | {"linewidth": 4, "alpha": 0.6}, "your": style.YOURS}
        panel = PathsAndCurves(left, right, looks, label="{} path")
        right.set(xlim=(0, STEPS), ylim=(0, 1.5 * loss(start)), xlabel="step", ylabel="loss J")
        legend(figure)

        def update(rate: float) -> str:
            trace = gradient_descent(loss, rate, STEPS, start=start)
            path, caption = [trace.path[0]], ""
            try:
                while next_theta and len(path) <= trace.steps and np.isfinite(path[-1]).all():
                    path.append(next_theta(rate, path))
            except Unusable as error:
                caption = str(error)
            for name, points in {"true": trace.path, "your": np.array(path)}.items():
                panel.show(name, points, losses_along(loss, points))
            apart = ~np.isclose(path, trace.path[: len(path)], rtol=1e-5).all(axis=1)
            if next_theta is None:
                caption = "Answer the exercise above and run this cell again to see your own path."
            elif apart.any():
                caption = f"Your path leaves the true one at step {apart.argmax()}. {caption}"
            limit = "Even a right function needs a small enough rate." if trace.diverged else ""
            return f"{caption or 'The two paths agree.'}\n{trouble(trace, 'The true run')}{limit}"

        return update

    alt = "The true path of descent over the loss's contours, and its falling loss curve."
    return Live(draw, alt, size=(9, 3.7), rate=rate)
