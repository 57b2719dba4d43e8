"""Lesson 09: RMSProp and Adam, which give each parameter a scale of its own, and the races."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.data import load_houses, standardise
from gdlib.inputs import Array
from gdlib.labs.momentum_and_adam import races
from gdlib.labs.momentum_and_adam.figures.pieces import COLOURS, TITLES, dot, path_on
from gdlib.labs.momentum_and_adam.races import ADAM, PLAIN, RMSPROP
from gdlib.live import Live, Still, Update, choice, draggable, moving, playable, slider, style
from gdlib.live.drawing import by_step, segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.maps import MovingBowl, contour_map
from gdlib.live.numbers import fixed_text, power_text, short_text, vector_text
from gdlib.losses import SquaredError
from gdlib.solvers.rules import adam, rmsprop

KAPPA = 100
PLAIN_RATE = 0.0197  # plain descent's best in this valley


def _running_means(readings: Array, beta: float) -> Array:
    """The running mean after each reading, starting from zero."""
    means = [0 * readings[0]]
    for reading in readings:
        means.append(beta * means[-1] + (1 - beta) * reading)
    return np.array(means[1:])


def _two_bars(
    axes: Axes, name: str, title: str, rows: list[str], longest: float, colour: str
) -> Callable[[Array], None]:
    """A bar from zero for each of two numbers, with the number on the other side of zero."""
    axes.set(xlim=(-longest, longest), ylim=(1.6, -0.6), title=title)
    axes.set_yticks([0, 1], rows)
    axes.axvline(0, **style.GUIDE)
    bars = moving(axes, name, "a bar", color=colour, linewidth=15, solid_capstyle="butt")
    labels = [blank(axes, f"{name} {row}", 0, row, weight="normal", gap=3) for row in (0, 1)]

    def show(values: Array) -> None:
        bars.set_data(*segments(0, [0, 1], values, [0, 1]))
        for label, value in zip(labels, values):
            label.text = fixed_text(value)
            label.direction = np.array([1 if value < 0 else -1, 0])

    return show


def _divided_steps(name: str, top: str, longest: float, step: int, steps: int, alt: str) -> Live:
    """A run in the valley that lies along b, over bars that show the division behind its latest step."""
    hessian = races.valley(KAPPA).hessian
    loss = SquaredError(np.sqrt(2 * hessian), [0, 0], intercept=False)

    @lru_cache(maxsize=4)
    def run(rate: float, b: float, w: float) -> tuple[Array, Array, Array]:
        """The path, and each step's two numbers: the one that is divided, and its divisor."""
        rule = adam() if name == ADAM else rmsprop()
        path = races.run(races.Bowl(hessian, np.array([b, w])), rule, rate, steps)
        slopes, t = path[:-1] @ hessian, np.arange(1, steps + 1)[:, None]
        if name == RMSPROP:
            return path, slopes, np.sqrt(_running_means(slopes**2, 0.9))
        v, s = _running_means(slopes, 0.9), _running_means(slopes**2, 0.999)
        return path, v / (1 - 0.9**t), np.sqrt(s / (1 - 0.999**t))

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic("MMM;ABC", height_ratios=[3.1, 1])
        ground, colour = panels["M"], COLOURS[name]
        contour_map(ground, loss, (-5, 2), (-0.85, 1.25), (0, 0), levels=[2, 10, 25, 50])
        ground.set(aspect="equal", xlabel="b", ylabel="w", yticks=[0, 1])
        ground.set_title(f"{name} divides each {top} by the typical slope", color=colour)
        show_path = path_on(ground, name)
        draggable(ground, x="b", y="w", says="drag the start", side="right")
        rows = [top.split()[0], "typical"]
        bars = [
            _two_bars(panels["A"], "slopes of b", "For b", rows, 5.5, style.GREY),
            _two_bars(panels["B"], "slopes of w", "For w, on a wider axis", rows, 125, style.GREY),
            _two_bars(
                panels["C"], "direction", "Divided: the direction", ["b", "w"], longest, colour
            ),
        ]

        def update(rate: float, b: float, w: float, step: int) -> str:
            path, tops, typical = run(rate, b, w)
            last = step - 1
            show_path(path, step)
            direction = (path[last] - path[step]) / rate
            for show, values in zip(bars, [*np.c_[tops[last], typical[last]], direction]):
                show(values)
            move = -rate * direction.round(2)  # of the numbers shown, so that a reader can check it
            return (
                f"At step {step}, the move is −{short_text(rate)} × {vector_text(direction)} "
                f"= {vector_text(move, 4)}."
            )

        return update

    return Live(
        draw,
        alt,
        size=(9, 4.9),
        rate=slider("learning rate", 0.02, 0.4, 0.1, 0.02),
        b=slider("starting b", -4.8, 1.8, -4, 0.2),
        w=slider("starting w", -0.7, 1.1, 1, 0.1),
        step=playable(slider("step", 1, steps, step), seconds=12),
    )


def rmsprop_steps() -> Live:
    """RMSProp divides each slope by its own typical size."""
    alt = (
        "A narrow valley along b, with RMSProp's first two steps. Below, bars show each "
        "parameter's slope and typical slope. Those of w are far larger, yet the directions are alike in size."
    )
    return _divided_steps(RMSPROP, "slope", 3.4, 2, 50, alt)


def adam_steps() -> Live:
    """Adam divides the mean slope by the typical slope."""
    alt = (
        "The same valley, with Adam's first six steps. Below, bars show each parameter's mean "
        "slope, its typical slope, and their quotient."
    )
    return _divided_steps(ADAM, "mean slope", 1.3, 6, 80, alt)


def never_settles() -> Live:
    """RMSProp on J = θ², beside the rate at which plain descent would take the same step."""
    bowl, steps = races.Bowl(np.array([[2.0]]), np.array([1.0])), 160

    @lru_cache(maxsize=4)
    def run(rate: float, schedule: str) -> tuple[Array, Array]:
        rates = rate / (1 + np.arange(steps) / (100 if schedule == "decaying" else math.inf))
        thetas = races.run(bowl, rmsprop(), rates, steps)[:, 0]
        return thetas, rates / np.sqrt(_running_means((2 * thetas[:-1]) ** 2, 0.9))

    def draw(figure: Figure) -> Update:
        history, rates = figure.subplots(1, 2, width_ratios=[1.3, 1])
        history.set(xlim=(-3, steps + 3), ylim=(-0.75, 1.05), xlabel="step", ylabel="θ")
        history.set_title("Does RMSProp stay at the bottom?")
        history.axhline(0, **style.GUIDE)
        rates.set(xlim=(-3, steps + 3), ylim=(0, 6), xlabel="step", ylabel="α ÷ typical slope")
        rates.set_title("Is the rate in effect safe?")
        tag(rates.axhline(1, **style.BOUNDARY), "limit", "above right", 0, gap=2, weight="normal")
        look = {"color": COLOURS[RMSPROP], "linewidth": 1.3}
        curve, head = moving(history, "θ", "θ", **look), moving(history, "now", **dot(RMSPROP))
        in_effect = moving(rates, "in effect", "the rate", **look | {"linewidth": 2})

        def update(rate: float, schedule: str, step: int) -> str:
            thetas, effective = run(rate, schedule)
            curve.set_data(*by_step(thetas[: step + 1]).T)
            head.set_data([step], [thetas[step]])
            in_effect.set_data(np.arange(1, step + 1), effective[:step])
            distance = abs(thetas[step])
            said = power_text(distance, 2) if distance < 0.001 else fixed_text(distance, 3)
            return (
                f"Step {step}. The distance from the bottom is {said}, "
                f"and the rate in effect is {fixed_text(effective[step - 1])}."
            )

        return update

    return Live(
        draw,
        "Left: under RMSProp, θ has fallen from 1 almost to the bottom within a few steps. Right: "
        "the learning rate divided by the typical slope, which is below the limit so far.",
        size=(9, 3.5),
        rate=slider("learning rate α", 0.06, 0.3, 0.2, 0.02),
        schedule=choice("the rate is", ["fixed", "decaying"]),
        step=playable(slider("step", 2, steps, 14, 2), seconds=8),
    )


def starting_from_zero() -> Live:
    """A running mean of slopes that are all near 5, with and without its correction."""
    steps = 60
    t, slopes = np.arange(1, steps + 1), 5 + np.random.default_rng(3).uniform(-1.2, 1.2, steps)

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=(0, 1.24 * steps), ylim=(0, 7.2), xticks=range(0, steps + 1, 10))
        axes.set(
            xlabel="step t", ylabel="slope", title="A running mean that starts at 0 is too low"
        )
        axes.plot(t, slopes, **style.DATA)[0].set_markersize(5)
        note(axes, 10, 6.7, "the slopes", color=style.GREY, weight="bold")
        raw = moving(axes, "running mean", color=style.GOLD, linewidth=2.6)
        corrected = moving(axes, "corrected", color=COLOURS[ADAM], linewidth=2.2)
        tag(raw, "running mean")
        tag(corrected, "corrected")

        def update(beta: float) -> str:
            means = _running_means(slopes, beta)
            raw.set_data(np.r_[0, t], np.r_[0, means])
            corrected.set_data(t, means / (1 - beta**t))
            return (
                f"After 10 steps, the running mean is {means[9]:.2f}. "
                f"Corrected, it is {means[9] / (1 - beta**10):.2f}."
            )

        return update

    return Live(
        draw,
        "Slopes scattered round 5. Their running mean starts at 0 and climbs slowly towards them. "
        "The corrected mean is among them from the first step.",
        size=(8.5, 3.4),
        beta=slider("share that is kept", 0.5, 0.99, 0.9, 0.01),
    )


def rotate() -> Live:
    """Scaling each parameter helps most while the valley lies along one."""
    names, steps = [PLAIN, RMSPROP, ADAM], 80

    def draw(figure: Figure) -> Update:
        panels, bowls, paths = figure.subplots(1, 3), [], {}
        figure.suptitle("Which rules notice when the valley turns?", size=12, weight="bold")
        for axes, name in zip(panels, names):
            # The view follows the run, so that the run can fill it. Ticks could not follow.
            axes.set(aspect="equal", xlabel="b", ylabel="w", xticks=[], yticks=[])
            axes.spines[:].set_visible(False)
            axes.set_title(TITLES[name], color=COLOURS[name])
            bowls.append(MovingBowl(axes, [20, 70, 150], "above right"))
            paths[name] = path_on(axes, name, 0.8 if name == PLAIN else 1.8)

        def update(angle: float, rate: float) -> str:
            bowl, said = races.valley(KAPPA, angle), []
            middle = -1.8 * np.array([math.cos(math.radians(angle)), math.sin(math.radians(angle))])
            across, up = middle[:, None] + [-2.6, 2.6]
            for axes, name, shown in zip(panels, names, bowls):
                axes.set(xlim=across, ylim=up)
                beta, alpha = (0, PLAIN_RATE) if name == PLAIN else (0.9, rate)
                path = races.run(bowl, races.rule_for(name, beta), alpha, steps)
                shown.show(bowl.hessian)
                paths[name](path, steps)
                said.append(f"{name} {math.hypot(*path[-1]):.2f}")
            return f"Turned by {angle:.0f}°. Distance left: {', '.join(said)}."

        return update

    return Live(
        draw,
        "Three maps of a valley that lies along b. Plain descent zigzags, and stops short of the bottom. "
        "RMSProp and Adam both reach it.",
        size=(9.4, 3.8),
        angle=playable(slider("turn (°)", 0, 90, 0, 3), seconds=8),
        rate=slider("rate of RMSProp and Adam", 0.05, 1, 0.15, 0.05),
    )


def turned_race() -> Still:
    """Each rule's steps to settle, tuned afresh at each angle of the valley."""
    # Not 45°, where exact symmetry lets one setting of RMSProp take half the steps of 44° or 46°.
    angles, scales = [0, 5, 15, 30, 44], (1, 0.5, 1.5)

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for name, colour in COLOURS.items():
            # The other rules' paths turn with the valley, so one tuning serves for every angle.
            turns = angles if name in (RMSPROP, ADAM) else [0]
            counts = [races.tune(races.valley(KAPPA, a), name, scales=scales).steps for a in turns]
            (line,) = axes.plot(
                angles, np.resize(counts, len(angles)), color=colour, marker="o", gid=name
            )
            if counts[0] != counts[-1]:
                tag(line, f"{counts[0]:.0f}", "left", 0)
            tag(line, f"{counts[-1]:.0f}  {name}")
        axes.set(
            xlim=(-3, 56), xticks=angles, yscale="log", ylim=(3, 400), yticks=[3, 10, 30, 100, 300]
        )
        axes.set(xlabel="turn of the valley (°)", ylabel="steps to settle (log scale)")
        axes.set_title("RMSProp and Adam lose their lead as the valley turns")

    return Still(
        draw,
        "Steps to settle against the valley's angle. The lines of plain descent, momentum and "
        "Nesterov are level. RMSProp and Adam are far the quickest at 0°. At 44°, both are well "
        "behind momentum, and RMSProp is about as slow as plain descent.",
        size=(8.5, 4.2),
    )


def houses_race() -> Still:
    """Each rule's steps to settle on the real houses, tuned, before and after standardising."""
    houses = load_houses()
    raw = np.column_stack([houses["area"], houses["bedrooms"], houses["bathrooms"]])
    tables = {"Unscaled: all are slow": raw, "Standardised: all are quick": standardise(raw)}

    def draw(figure: Figure) -> None:
        for axes, (title, X) in zip(figure.subplots(1, 2, sharey=True), tables.items()):
            bowl = races.bowl_of(SquaredError(X, houses["price"]), np.zeros(4), by_loss=True)
            for row, (name, colour) in enumerate(COLOURS.items()):
                count = races.tune(bowl, name).steps
                length, has_settled = min(count, 1000), count < math.inf
                axes.barh(row, length, 0.65, color=colour, alpha=1 if has_settled else 0.3)
                note(axes, length, row, f"{count:.0f}" if has_settled else "over 1,000", "right")
            axes.set(xscale="log", xlim=(1, 15_000), xticks=[1, 10, 100, 1000], title=title)
            axes.set(xlabel="steps to settle (log scale)", ylim=(4.6, -0.6))
            axes.minorticks_off()
            axes.set_yticks(range(len(TITLES)), list(TITLES.values()))

    return Still(
        draw,
        "Two bar charts. On the unscaled features, only Adam settles within 1,000 steps. "
        "On standardised features, every rule settles within 30.",
        size=(9, 2.9),
    )
