"""Lesson 10: how many steps each method takes, and what those steps cost."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from gdlib.data import standardise
from gdlib.inputs import Array
from gdlib.labs.classifiers import quick_sigmoid
from gdlib.labs.diagrams import page
from gdlib.labs.examples import adelie, all_penguins
from gdlib.labs.newton_and_quasi_newton.figures.pieces import BFGS, NEWTON, adelie_map
from gdlib.live import (
    Live,
    Still,
    Update,
    choice,
    draggable,
    moving,
    notches,
    playable,
    slider,
    style,
)
from gdlib.live.drawing import PathsAndCurves, steps_to_stay
from gdlib.live.labels import note, tag
from gdlib.live.numbers import short_text
from gdlib.losses import CrossEntropy
from gdlib.solvers.objective import losses_along
from gdlib.solvers.second_order import bfgs, newton

FINISH = 1e-6  # above the lowest loss
FLOOR = 1e-9  # of the picture of the race
RATES = np.arange(1, 26)
STEPS = 50
PARTED = 5  # the step at which the names move from the paths, which meet, to the curves, which part
SAMPLES, PAIRS = 100_000, 10  # in the imagined large problem, and in L-BFGS's memory


def _tuned_descent(loss: CrossEntropy, start: Array, best: Array) -> tuple[int, Array]:
    """The best of `RATES`, and its path. Of runs that finish together, or never, the lowest wins."""
    # Beyond lesson 04's limit, a run that reaches the bottom cannot stay there.
    rates = RATES[RATES * np.linalg.eigvalsh(loss.hessian(best)).max() < 2]
    thetas = [np.tile(start, (len(rates), 1))]
    for _ in range(STEPS):
        p = quick_sigmoid(thetas[-1] @ loss.X1.T)
        thetas.append(thetas[-1] - rates[:, None] * ((p - loss.y) @ loss.X1) / loss.m)
    paths = np.stack(thetas, axis=1)
    excess = losses_along(loss, np.concatenate(paths)).reshape(len(rates), -1) - loss(best)
    winner = min(range(len(rates)), key=lambda k: (steps_to_stay(excess[k], FINISH), excess[k, -1]))
    return rates[winner], paths[winner]


def race() -> Live:
    """Descent at a tuned rate, BFGS and Newton's method, on the Adelie penguins."""
    masses, male = adelie()
    losses = {
        "standardised": CrossEntropy(standardise(masses), male),
        "measured from 3 kg": CrossEntropy(masses - 3, male),
    }
    looks = {"descent": style.BATCH | {"linewidth": 1.5}, "BFGS": BFGS, "Newton": NEWTON}
    name_sides = {
        "standardised": ["below right", "above left", "below"],
        "measured from 3 kg": ["below", "right", "right"],
    }

    def draw(figure: Figure, mass: str) -> Update:
        loss = losses[mass]
        best = newton(loss).theta
        lowest = loss(best)

        @lru_cache(maxsize=4)
        def runs(*start: float) -> tuple[int, list[tuple[Array, Array]]]:
            """Descent's rate; and each path until it finishes, with its heights above the lowest."""
            rate, descent = _tuned_descent(loss, np.array(start), best)
            results = []
            for path in [descent, bfgs(loss, start, STEPS).path, newton(loss, start).path]:
                excess = losses_along(loss, path) - lowest
                shown = steps_to_stay(excess, FINISH) + 1
                results.append((path[:shown], excess[:shown].clip(FLOOR)))
            return rate, results

        left, right = figure.subplots(1, 2, width_ratios=[1, 1.25])
        adelie_map(left, loss, ((-7.5, 4), (-2, 10)), best, "Three ways to the bottom")
        draggable(left, x="b", y="w", side="above")
        panel = PathsAndCurves(left, right, looks)
        on_map = {
            name: tag(panel.ends[name][0], name, side, gap=8)
            for name, side in zip(looks, name_sides[mass])
        }
        panel.labels["BFGS"].direction = np.array([1, -1])  # descent may finish just to its right
        right.axhspan(FLOOR / 3, FINISH, color=style.PALE, alpha=0.4, linewidth=0)
        note(right, STEPS, FLOOR, "finished", "left", gap=0, minor=True)
        right.set(xlim=(-1, STEPS + 1), ylim=(FLOOR / 3, 30), yscale="log", xlabel="step")
        right.set(ylabel="loss above the lowest", title="Who finishes first?")
        right.set_yticks([FINISH, 1e-3, 1])

        def update(b: float, w: float, step: float) -> str:
            rate, results = runs(b, w)
            finished = []
            for name, (path, excess) in zip(looks, results):
                panel.show(name, path, excess, step)
                on_map[name].set_visible(step < PARTED)
                panel.labels[name].set_visible(step >= PARTED)
                if excess[-1] <= FINISH and len(path) - 1 <= step:
                    finished.append((len(path) - 1, name))
            order = ", ".join(f"{name} at step {k}" for k, name in sorted(finished))
            return (
                f"Step {math.ceil(step)}. Descent's best whole-number rate from here is {rate}.\n"
                f"Finished: {order or 'none yet'}."
            )

        return update

    return Live(
        draw,
        "Left: a map of the loss, with the first two steps of three methods. Right: how far each one's "
        "loss is above the lowest, on a log axis, with a finish line at one millionth.",
        size=(9, 4),
        b=slider("starting bias b", -7, 3, -6, 0.25),
        w=slider("starting weight w", -1, 9, 4, 0.25),
        mass=choice("mass", [*losses]),
        step=playable(slider("step", 0, STEPS, 2), seconds=14, glide=True),
    )


def matrix_or_pairs() -> Still:
    """A small square for each number that BFGS keeps, and for each that L-BFGS keeps."""
    d, forgotten, first = 60, 3, 84
    lefts = first + 4 * np.arange(forgotten + PAIRS)

    def draw(figure: Figure) -> None:
        axes = page(figure, f"What must we keep, for {d} parameters?", (-2, 148), (-9, d + 12))
        axes.set_aspect("equal")

        def squares(left: int, width: int, colour: str, name: str) -> None:
            edges, tints = left + np.arange(width + 1), np.full((d, width, 3), to_rgb(colour))
            axes.pcolormesh(
                edges,
                np.arange(d + 1),
                tints,
                ec="white",
                lw=0.5,
                antialiased=True,
                snap=False,
                gid=name,
            )

        squares(0, d, style.GOLD, "matrix")
        for left in lefts[:forgotten]:
            squares(left, 2, style.PALE, "forgotten")
        for left in lefts[forgotten:]:
            squares(left, 1, style.GOLD, "pairs")
            squares(left + 1, 1, style.INK, "pairs")
        middle = lefts[forgotten:].mean() + 1
        for x, name, columns, width in [
            (d / 2, "BFGS: a matrix", str(d), d),
            (middle, f"L-BFGS: the last {PAIRS} pairs", f"{PAIRS} pairs × 2", 2 * PAIRS),
        ]:
            note(axes, x, d + 4, name, "above", weight="bold")
            note(axes, x, 0, f"{columns} × {d} = {width * d:,} numbers", "below")
        for x, name, colour in [(-0.6, "s", style.GOLD), (2.6, "u", style.INK)]:
            note(axes, lefts[-1] + x, d, name, "above", gap=2, color=colour, weight="bold")
        note(axes, first, d / 2, "forgotten", "left", color=style.GREY)
        note(axes, lefts[-1] + 2, d / 2, "latest", "right")

    return Still(
        draw,
        "A large block of 3,600 small squares stands for BFGS's matrix. Beside it, ten thin pairs of "
        "columns, a gold s and a black u, hold L-BFGS's 1,200 numbers. Three older pairs are grey.",
        size=(9, 4.6),
    )


def _work_of_a_step(d: int) -> dict[str, float]:
    """Roughly the multiplications in each method's step, as a multiple of a gradient's."""
    gradient = 2 * SAMPLES * d
    extra = {
        "descent": 0,
        "L-BFGS": 4 * PAIRS * d,
        "BFGS": 4 * d**2,
        "Newton": SAMPLES * d**2 + d**3 / 3,
    }
    return {name: 1 + work / gradient for name, work in extra.items()}


def _memory_text(numbers: float) -> str:
    """The room that so many numbers take, at 8 bytes each."""
    thousands = min(int(math.log10(8 * numbers)) // 3, 3)
    unit = ["bytes", "kB", "MB", "GB"][thousands]
    return f"{short_text(8 * numbers / 1000**thousands, 1)} {unit}"


def steps_and_work() -> Live:
    """Each method's steps on all the penguins, times the work of a step as the parameters grow."""
    loss = CrossEntropy(*all_penguins())
    best = newton(loss).theta
    lowest = loss(best)
    paths = {
        "descent": _tuned_descent(loss, np.zeros(3), best)[1],
        # Here ten pairs, built on the identity, take as many steps as BFGS. gdlib's L-BFGS is
        # quicker only by resizing its first guess, which BFGS could do too.
        **dict.fromkeys(["L-BFGS", "BFGS"], bfgs(loss).path),
        "Newton": newton(loss).path,
    }
    steps = {
        name: steps_to_stay(losses_along(loss, path) - lowest, FINISH)
        for name, path in paths.items()
    }
    colours = [style.BLUE, style.GOLD, style.GOLD, style.WINE]
    titles = {"steps": "Steps", "step": "× work in a step", "run": "= work in the whole run"}

    def draw(figure: Figure) -> Update:
        panels = figure.subplots(1, 3, sharey=True, width_ratios=[1, 1.7, 1.7])
        bars = {}
        for axes, (column, title) in zip(panels, titles.items()):
            axes.set(xscale="log", xlim=(0.4, 3e8), xticks=[1, 100, 1e4, 1e6], title=title)
            axes.set(xlabel="work, counted in gradients", ylim=(3.6, -0.6))
            axes.set_yticks(range(4), [*steps])
            axes.tick_params("y", length=0)
            axes.minorticks_off()
            for name, colour in zip(steps, colours):
                bar = moving(axes, f"{name} {column}", color=colour, lw=20, solid_capstyle="butt")
                bars[name, column] = bar, tag(bar, "")
        panels[0].set(xlim=(0.4, 500), xticks=[1, 10, 100], xlabel="steps on the penguins")

        def update(parameters: int) -> str:
            for row, (name, work) in enumerate(_work_of_a_step(parameters).items()):
                for column, length in zip(titles, [steps[name], work, steps[name] * work]):
                    bar, label = bars[name, column]
                    bar.set_data([0.4, length], [row, row])
                    label.text = short_text(float(f"{length:.3g}"), 1)
            remark = (
                "They save room only with more parameters."
                if parameters < 2 * PAIRS
                else "But L-BFGS may need more steps than BFGS."
            )
            return (
                f"With {parameters:,} parameters, a Hessian, or BFGS's guess at one, takes "
                f"{_memory_text(parameters**2)} of memory.\nL-BFGS's {PAIRS} pairs take "
                f"{_memory_text(2 * PAIRS * parameters)}. {remark}"
            )

        return update

    sizes = [3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000]
    return Live(
        draw,
        "Bars for descent, L-BFGS, BFGS and Newton's method with three parameters: the number of "
        "steps on the penguins, the work in one step, and their product.",
        size=(9, 3),
        parameters=playable(notches("parameters", [(f"{d:,}", d) for d in sizes], 3), seconds=9),
    )
