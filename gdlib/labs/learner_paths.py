"""The path that a learner's own function takes, drawn over the true one."""

import math
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from gdlib.exercises.running import OutOfTime, explain, run
from gdlib.inputs import Array
from gdlib.live import Live, Update, draggable, playable, slider, style
from gdlib.live.drawing import BLOWN_UP, PathsAndCurves, trouble
from gdlib.live.figure import ALERT
from gdlib.live.labels import tag
from gdlib.live.maps import Span, contour_map, round_levels, surface
from gdlib.live.numbers import height_text
from gdlib.losses import Loss
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.trace import Trace

STEPS = 25
SECONDS = 1.0  # that one call of the learner's function may take
INVITATION = "Answer the exercise above, then run this figure's cell again to see your path."
# Given a learning rate and the path so far, the learner's next θ.
NextTheta = Callable[[float, list[Array]], Array]


class Unusable(Exception):
    """The learner's function gave nothing that can be drawn."""


class TheirFunction:
    """The learner's function, which must answer in good time and without an error."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.seconds = function, SECONDS

    def numbers(self, *arguments: Any) -> Array | None:
        """The numbers that it returns, if it returns any."""
        result = run(self.function, arguments, self.seconds)
        if isinstance(result.error, OutOfTime):
            self.seconds = SECONDS / 20  # hundreds of other settings may be drawn ahead
            raise Unusable("Your function took too long, and was stopped. Does a loop never end?")
        if result.error:
            error, _, details = explain(result.error).replace("`", "").partition("\n")
            raise Unusable(f"{error}\n" + details.replace("\n", "  ←  "))
        return result.numbers

    def like_theta(self, theta: Array, *arguments: Any) -> Array:
        """Its result, which must have the shape of θ."""
        numbers = self.numbers(theta, *arguments)
        if numbers is None or numbers.shape != theta.shape:
            got = "no numbers" if numbers is None else f"shape {numbers.shape}"
            wanted = f"{len(theta)} numbers in a flat array"
            raise Unusable(f"Your function must return {wanted}, but it returned {got}.")
        return numbers


def by_gradient(function: Callable[..., Any] | None, loss: Loss) -> NextTheta | None:
    """Steps down the learner's ``function(theta, X1, y)``."""
    if function is None:
        return None
    theirs = TheirFunction(function)
    return lambda rate, path: path[-1] - rate * theirs.like_theta(path[-1], loss.X1, loss.y)


def by_descent(function: Callable[..., Any] | None, loss: Loss) -> NextTheta | None:
    """The learner's whole loop, which returns only its end, run for 1, 2, 3 … steps."""
    if function is None:
        return None
    theirs = TheirFunction(function)
    return lambda rate, path: theirs.like_theta(path[0], loss.X1, loss.y, rate, len(path))


def _without_moving_b(loss: Loss, rate: float, path: list[Array]) -> Array:
    return path[-1] - rate * loss.gradient(path[-1]) * [0, 1]


def _their_path(next_theta: NextTheta, rate: float, start: Span) -> tuple[Array, str]:
    """The learner's path as far as it goes, and what stopped it, if their function did."""
    path, problem = [np.array(start, dtype=float)], ""
    try:
        while len(path) <= STEPS and np.isfinite(path[-1]).all():
            path.append(next_theta(rate, path))
    except Unusable as error:
        problem = str(error)
    return np.array(path), problem


def _difference(true: Array, theirs: Array, at: int) -> str:
    """What is wrong with the step that ends at row `at`, where two paths first part."""
    wanted, taken = true[at] - true[at - 1], theirs[at] - theirs[at - 1]
    if not np.isfinite(taken).all():
        return "your θ is no longer a pair of finite numbers"
    if not taken.any():
        return "yours does not move"
    if at > 1 and np.allclose(taken, true[1] - true[0], atol=0):
        return "yours repeats its first step"
    for name, other, went, should in zip("bw", "wb", taken, wanted):
        if should and np.isclose(went, should, atol=0):
            return f"the step in {name} is right, but not the step in {other}"
    ratio = np.hypot(*taken) / np.hypot(*wanted)
    if not ratio < 1e9:
        return "your step is far too long"
    times = f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.3g}"
    length = "just as long" if times == "1" else f"{times} times as long"
    turn = np.arctan2(*taken) - np.arctan2(*wanted)
    angle = round(np.degrees(np.arccos(np.cos(turn))))
    way = {0: "the right way", 180: "the opposite way"}.get(angle, f"{angle}° off course")
    return f"your step points {way}, and is {length}"


def _verdict(true: Array, theirs: Array, step: int) -> str:
    """How the learner's path compares with the true one so far."""
    count = min(step + 1, len(true), len(theirs))
    apart = ~np.isclose(theirs[:count], true[:count], rtol=1e-5).all(axis=1)
    if not apart.any():
        return "The two paths agree." if count > 1 else "Both paths start here."
    at = int(apart.argmax())
    return f"Your path leaves the true one at step {at}: {_difference(true, theirs, at)}."


def _outcome(theirs: Trace, step: int) -> str:
    """What has gone wrong with the learner's run so far."""
    losses = theirs.losses[: step + 1]
    if not losses[-1] < BLOWN_UP * losses[0] or (theirs.diverged and step > theirs.steps):
        return "Your run blew up. "
    if losses[-1] > 1.001 * losses[0]:
        return f"Your loss rose by {losses[-1] / losses[0] - 1:,.1%}. "
    return ""


def _warning(true: Trace, step: int) -> str:
    """What has gone wrong with the true run so far."""
    if trouble(true, step=step):
        stopped = f" It was stopped at step {true.steps}." if step > true.steps else ""
        return f"Even the true run needs a lower rate.{stopped}"
    losses = true.losses[: step + 1]
    if (np.diff(losses) > 0.001 * np.abs(losses[:-1])).any():
        return "Even the true run overshoots: some of its steps raise the loss."
    return ""


def compare_paths(
    next_theta: NextTheta | None,
    loss: Loss,
    start: Span,
    view: tuple[Span, Span],
    rate: Any,
    best: Array,
    show_a_fault: bool = False,
    **names: str,
) -> Live:
    """A map and loss curves for the true path and the learner's.

    `rate` is the slider, and `names` may give the map's `xlabel` and `ylabel`. With `show_a_fault`,
    a run that never moves b stands in for the learner's until they have an answer.
    """
    answered = next_theta is not None
    other, tagged, other_look = "your", "yours", style.YOURS
    title = "Does your path follow the true one?" if answered else "The path to match"
    alt = "The true path of descent on a map of the loss, and its loss at each step."
    if show_a_fault and not answered:
        next_theta = partial(_without_moving_b, loss)
        other, tagged, other_look = "faulty", "faulty", {"color": style.GREY, "linestyle": "--"}
        title = "In the faulty run, b never moves"
        alt += " A faulty run stops short, at a higher loss."

    @lru_cache(maxsize=16)
    def runs(rate: float, b: float, w: float) -> tuple[Trace, Trace, Array, str]:
        """The true run, the learner's run, their path with any non-finite end, and any fault."""
        true = gradient_descent(loss, rate, STEPS, start=[b, w])
        if next_theta is None:
            return true, true, true.path, ""
        path, problem = _their_path(next_theta, rate, (b, w))
        return true, Trace(loss, path, np.arange(len(path))), path, problem

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.2, 1])
        contour_map(left, loss, *view, best, 70, round_levels(heights)[1:], title=title)
        left.set(**{"xlabel": "bias b", "ylabel": "weight w"} | names)
        draggable(left, x="b", y="w", says="drag the start", side="left")
        # The true run is wide and pale, so that both show where the learner's lies on top of it.
        wide = {"color": style.SKY, "linewidth": 3.8} if answered else {"linewidth": 1.8}
        panel = PathsAndCurves(left, right, {"true": style.BATCH | wide, other: other_look})
        for label in panel.labels.values():
            label.remove()
        # On the map the true run ends at the star, whose name is above it.
        places = [("below", 12), ("below left", 5)]
        for true_dot, your_dot, (side, gap) in zip(panel.ends["true"], panel.ends[other], places):
            true_dot.set_markersize(13)
            tag(true_dot, "true", side, gap=gap)
            tag(your_dot, tagged, "above right" if answered else "below left", gap=5)
        right.set(
            xlim=(-0.8, STEPS + 1), yscale="log", ylim=(0.7 * loss(best), 1.3 * heights.max())
        )
        right.minorticks_off()
        right.set(xlabel="step", ylabel="loss J", title="The loss at each step")
        right.yaxis.set_major_locator(LogLocator(subs=[1, 2, 5]))
        right.yaxis.set_major_formatter(lambda height, _: height_text(height))

        def update(rate: float, b: float, w: float, step: float) -> str:
            true, theirs, path, problem = runs(rate, b, w)
            now = math.ceil(step)
            panel.show("true", true.path, true.losses, step)
            warning = _warning(true, now)
            if next_theta:
                panel.show(other, theirs.path, theirs.losses, step)
            if not answered:
                return f"{INVITATION}\n{warning}"
            if problem:
                return f"{ALERT} {problem}"
            return f"{_verdict(true.path, path, now)}\n{_outcome(theirs, now)}{warning}"

        return update

    heights = surface(loss, *view, 30)[2]
    return Live(
        draw,
        alt,
        size=(9, 3.7),
        b=_across(view[0], "starting bias b", start[0]),
        w=_across(view[1], "starting weight w", start[1]),
        rate=rate,
        step=playable(slider("step", 0, STEPS, STEPS), seconds=6, glide=True),
    )


def _across(span: Span, label: str, value: float) -> Any:
    """A slider over one side of the map, with round notches."""
    step = 10 if span[1] - span[0] > 100 else 0.25
    return slider(label, int(span[0]) + step, int(span[1]) - step, value, step)
