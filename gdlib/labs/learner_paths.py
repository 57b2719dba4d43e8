"""The path that a learner's own function takes, drawn over the true one."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from gdlib.exercises.running import explain, run
from gdlib.inputs import Array
from gdlib.live import Live, Update, draggable, playable, slider, style
from gdlib.live.drawing import BLOWN_UP, PathsAndCurves, trouble
from gdlib.live.maps import Span, contour_map, surface
from gdlib.losses import Loss
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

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


def _their_path(next_theta: NextTheta, rate: float, start: Span) -> tuple[Array, str]:
    """The learner's path as far as it goes, and what stopped it, if their function did."""
    path, problem = [np.array(start, dtype=float)], ""
    try:
        while len(path) <= STEPS and np.isfinite(path[-1]).all():
            path.append(next_theta(rate, path))
    except Unusable as error:
        problem = str(error)
    if not (problem or np.isfinite(path[-1]).all()):
        problem = f"At step {len(path) - 1} your θ is no longer a pair of finite numbers."
    return np.array([theta for theta in path if np.isfinite(theta).all()]), problem


def _verdict(true: Trace, theirs: Trace, problem: str, step: float) -> str:
    """How the learner's run compares with the true one so far."""
    count = min(math.ceil(step), true.steps, theirs.steps) + 1
    apart = ~np.isclose(theirs.path[:count], true.path[:count], rtol=1e-5).all(axis=1)
    if not apart.any():
        return problem or ("The two paths agree." if count > 1 else "Both paths start here.")
    said = f"Your path leaves the true one at step {apart.argmax()}. "
    losses = theirs.losses[: math.ceil(step) + 1]
    if not losses[-1] < BLOWN_UP * losses[0]:
        said += "Your run blew up. "
    elif losses[-1] > losses[0]:
        said += f"Your loss rose from {losses[0]:,.6g} to {losses[-1]:,.6g}. "
    elif (theirs.path[:count] == theirs.path[0]).all():
        said += "Yours never moves. "
    return said + problem


def compare_paths(
    next_theta: NextTheta | None,
    loss: Loss,
    start: Span,
    view: tuple[Span, Span],
    rate: Any,
    best: Array,
) -> Live:
    """A map and loss curves for the true path and the learner's. `rate` is the slider."""

    @lru_cache(maxsize=2)
    def runs(rate: float, b: float, w: float) -> tuple[Trace, Trace | None, str]:
        true = gradient_descent(loss, rate, STEPS, start=[b, w])
        if next_theta is None:
            return true, None, "Answer the exercise above and run this cell again to see your path."
        path, problem = _their_path(next_theta, rate, (b, w))
        return true, Trace(loss, path, np.arange(len(path))), problem

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        title = "Does your path follow the true one?" if next_theta else "The path to match"
        contour_map(left, loss, *view, best, 70, title=title, xlabel="bias b", ylabel="weight w")
        draggable(left, x="b", y="w", says="drag the start")
        looks = {"true": style.BATCH | {"linewidth": 3.5 if next_theta else 2}, "your": style.YOURS}
        panel = PathsAndCurves(left, right, looks)
        panel.labels["your"].text = "yours"
        right.set(xlim=(-0.5, STEPS + 1), ylim=(0.7 * loss(best), 1.5 * highest), yscale="log")
        right.set(xlabel="step", ylabel="loss J", title="A good run's loss falls")
        right.yaxis.set_major_locator(LogLocator(subs=[1, 2, 5]))

        def update(rate: float, b: float, w: float, step: float) -> str:
            true, theirs, problem = runs(rate, b, w)
            panel.show("true", true.path, true.losses, step)
            if theirs:
                panel.show("your", theirs.path, theirs.losses, step)
            said = _verdict(true, theirs, problem, step) if theirs else problem
            warning = trouble(true, "The true run", step)
            limit = "Even a right function needs a small enough rate." if warning else ""
            return f"Step {math.ceil(step)}. {said}\n{warning}{limit}"

        return update

    highest = surface(loss, *view, 9)[2].max()
    return Live(
        draw,
        "The true path of descent on a map of the loss, and its falling loss curve.",
        size=(9, 3.7),
        b=_across(view[0], "starting bias b", start[0]),
        w=_across(view[1], "starting weight w", start[1]),
        rate=rate,
        step=playable(slider("step", 0, STEPS, STEPS), seconds=6, glide=True),
    )


def _across(span: Span, label: str, value: float) -> Any:
    """A slider over one side of the map, with round notches."""
    step = 25 if span[1] - span[0] > 100 else 0.25
    return slider(label, int(span[0]) + step, int(span[1]) - step, value, step)
