"""Lesson 13: cases 1 to 3 of the clinic, each with its cure behind a control; and the penalty."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses, standardise
from gdlib.inputs import Array
from gdlib.labs.examples import AREA, PRICE, house_prices, least_squares
from gdlib.labs.your_own_data.figures.pieces import CLINIC_SIZE, CURE, SYMPTOM
from gdlib.live import Live, Update, choice, moving, playable, slider, style
from gdlib.live.drawing import by_step, until, with_gaps
from gdlib.live.labels import tag
from gdlib.live.maps import RIM, ovals, shades
from gdlib.live.marks import arrowheads, moving_area
from gdlib.live.numbers import fixed_text, short_text, vector_text
from gdlib.losses import SquaredError
from gdlib.solvers.descent import gradient_descent

CURED_RATE = 0.5
SQUARE_FEET = 10.764  # in a square metre
STARTS = {"run A": (0, 0), "run B": (200, -200)}
RUN_COLOURS = {"run A": style.BLUE, "run B": style.RED}


def _by_step(values: Array, step: float) -> Array:
    """A row of steps and a row of values, as far as this step."""
    return until(by_step(values), step).T


def _lines_for_price(rate: float, steps: int) -> dict[str, Array]:
    """Descent on the area as it is, and standardised. A row has b, w per m², and the loss."""
    houses = load_houses()
    area = houses["area"]
    raw = gradient_descent(SquaredError(area, houses["price"]), rate, steps)
    scaled = gradient_descent(house_prices(), CURED_RATE, steps)
    w = scaled.path[:, 1] / area.std()
    return {
        SYMPTOM: np.column_stack([raw.path, raw.losses]),
        CURE: np.column_stack([scaled.path[:, 0] - w * area.mean(), w, scaled.losses]),
    }


def _treatment(show: str, rate: float) -> str:
    if show == CURE:
        return f"With the area standardised, at a rate of {CURED_RATE}"
    return f"At a rate of {short_text(rate, 5)}"


def case_1() -> Live:
    """Price from area in m², at a rate above the limit."""
    rate, steps, houses, ends = 6e-5, 8, load_houses(), np.array([0, 680])

    def draw(figure: Figure) -> Update:
        runs = _lines_for_price(rate, steps)
        left, right = figure.subplots(1, 2)
        left.plot(houses["area"], houses["price"], **style.DATA)
        left.set(xlim=ends, ylim=(-3500, 5000), xlabel=AREA, ylabel=PRICE)
        left.set_title("The line, step by step")
        right.set(xlim=(-0.3, steps + 0.3), yscale="log", ylim=(2e4, 9.5e8), xlabel="step")
        right.set(ylabel="loss J", title="Its loss")
        earlier = moving(left, "earlier", "earlier lines", True, color=style.SKY, linewidth=1.1)
        line = moving(left, "line", "the line", True, **style.MODEL)
        name = tag(line, "", "right", 0.85)
        curve = moving(right, "curve", **style.BATCH, marker="o")

        def update(show: str, step: int) -> str:
            rows = runs[show][: step + 1]
            heights = rows[:, :1] + rows[:, 1:2] * ends
            earlier.set_data(with_gaps(np.tile(ends, (step, 1))), with_gaps(heights[:-1]))
            line.set_data(ends, heights[-1])
            name.text = f"step {step}"
            curve.set_data(range(step + 1), rows[:, 2])
            return f"{_treatment(show, rate)}, the loss at step {step} is {rows[-1, 2]:,.0f}."

        return update

    return Live(
        draw,
        "A line swings above and below the houses, further at each step, while its loss climbs.",
        CLINIC_SIZE,
        show=choice("show", [SYMPTOM, CURE]),
        step=playable(slider("step", 0, steps, 3), seconds=5),
    )


def case_2() -> Live:
    """The same houses at a rate that is stable, and far too slow for the bias."""
    rate, steps, houses = 2e-5, 100, load_houses()
    runs = _lines_for_price(rate, steps)
    best = least_squares(SquaredError(houses["area"], houses["price"]))[0]

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(ylim=(0, 2.3e5), ylabel="loss J", title="The loss")
        left.yaxis.set_major_formatter("{x:,.0f}")
        right.set(ylim=(-30, 8), ylabel="bias b (thousand $)", title="The bias")
        for axes in (left, right):
            axes.set(xlim=(-3, steps + 3), xlabel="step")
        (goal,) = right.plot([-3, steps + 3], [best] * 2, **style.GUIDE)
        tag(goal, f"gd.fit's bias, {fixed_text(best, 1)}", "below left", weight="normal")
        loss = moving(left, "loss", **style.BATCH, marker="o", markevery=[-1])
        bias = moving(right, "bias", **style.BATCH, marker="o", markevery=[-1])

        def update(show: str, step: int) -> str:
            rows = runs[show]
            loss.set_data(*_by_step(rows[:, 2], step))
            bias.set_data(*_by_step(rows[:, 0], step))
            numbers = f"a loss of {rows[step, 2]:,.0f} and a bias of {fixed_text(rows[step, 0])}"
            return f"{_treatment(show, rate)}, step {step} has {numbers}."

        return update

    return Live(
        draw,
        "The loss drops at once and then lies level. The bias stays near zero, far from gd.fit's.",
        CLINIC_SIZE,
        show=choice("show", [SYMPTOM, CURE]),
        step=playable(slider("step", 0, steps, steps)),
    )


def _area_twice() -> SquaredError:
    """Price against the area in m² and in square feet, both standardised."""
    houses = load_houses()
    both = np.column_stack([houses["area"], SQUARE_FEET * houses["area"]])
    return SquaredError(standardise(both), houses["price"])


def case_3() -> Live:
    """Two starts end with different weights and the same loss."""
    steps, rate, runs = 40, 0.3, {}
    for name, start in STARTS.items():
        runs[SYMPTOM, name] = gradient_descent(_area_twice(), rate, steps, start=[0, *start])
        runs[CURE, name] = gradient_descent(house_prices(), rate, steps, start=[0, start[0]])

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(ylim=(0, 2.3e5), ylabel="loss J", title="The loss")
        left.yaxis.set_major_formatter("{x:,.0f}")
        right.set(ylim=(-20, 400), ylabel="weight", title="The weight of the area in m²")
        lines = {}
        for axes, quantity in [(left, "loss"), (right, "weight")]:
            axes.set(xlim=(-1, steps + 1), xticks=range(0, steps + 1, 10), xlabel="step")
            for name, side, dashes in zip(STARTS, ["below left", "above left"], ["-", (0, (3, 2))]):
                look = {"color": RUN_COLOURS[name], "linestyle": dashes, "linewidth": 2.4}
                line = moving(axes, f"{name} {quantity}", **look, marker="o", markevery=[-1])
                tag(line, name, side)
                lines[name, quantity] = line

        def update(show: str, step: float) -> str:
            said, whole = [], math.ceil(step)
            for name in STARTS:
                run = runs[show, name]
                lines[name, "loss"].set_data(*_by_step(run.losses, step))
                lines[name, "weight"].set_data(*_by_step(run.path[:, 1], step))
                w = " and ".join(fixed_text(each) for each in run.path[whole, 1:])
                said.append(f"{name} has w = {w}, and loss {run.losses[whole]:,.0f}")
            cured = " The column of square feet is left out." if show == CURE else ""
            return f"At step {whole}, {said[0]};\n{said[1]}.{cured}"

        return update

    return Live(
        draw,
        "Two runs reach the same loss, but their weights level off at different heights.",
        CLINIC_SIZE,
        show=choice("show", [SYMPTOM, CURE]),
        step=playable(slider("step", 0, steps, steps), glide=True),
    )


def penalty() -> Live:
    """Case 3's level valley, which a penalty turns into a bowl. The bias is held at its best."""
    loss, rate, steps, rises = _area_twice(), 0.3, 1500, np.array([1, 4, 9, 16, 25]) * 1500.0
    bias, total = least_squares(house_prices())
    lowest, shares = loss([bias, total, 0]), np.linspace(-150, 410, 57)
    hessian = loss.hessian(np.zeros(3))[1:, 1:]

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.15])
        left.set(xlim=(-150, 450), ylim=(-250, 300), aspect="equal", title="The loss, as a map")
        left.set(xlabel="w₁, for m²", ylabel="w₂, for square feet")
        colours = shades(len(rises) + 1)
        left.set_facecolor(colours[-1])
        bands = [
            moving_area(left, f"band {k}", colours[k], 1, edgecolor=RIM * colours[k + 1], zorder=-k)
            for k in range(len(rises))
        ]
        floor = moving(left, "floor", **style.GUIDE | {"color": style.INK})
        floor.set_data([total - 300, 450], [300, total - 450])
        paths, ends = {}, {}
        for name, colour in RUN_COLOURS.items():
            paths[name] = arrowheads(moving(left, name, color=colour, linewidth=2.2))
            tag(paths[name], name, "left", 0)
            size = 13 if name == "run A" else 8
            ends[name] = moving(
                left, f"{name} end", **style.NOW | {"color": colour, "markersize": size}
            )

        right.set(xlim=(-150, 410), ylim=(3e4, 6.6e4), title="The loss along the dotted line")
        right.set(xlabel=f"w₁, where w₁ + w₂ = {total:.2f}", ylabel="loss")
        right.yaxis.set_major_formatter("{x:,.0f}")
        (level,) = right.plot(shares, np.full(len(shares), lowest), color=style.GREY)
        tag(level, "J alone", "below", 0.5)
        added = moving_area(right, "added", style.GOLD)
        curve = moving(right, "curve", **style.MODEL | {"color": style.INK})
        words = tag(curve, "", "above", 0.5, gap=24)

        def update(strength: float) -> str:
            curvatures, directions = np.linalg.eigh(hessian + strength * np.eye(2))
            bottom = np.full(2, total / (2 + strength))
            # A level valley has no ends, so it is drawn as a very long oval.
            for band, oval in zip(bands, ovals(hessian + max(strength, 1e-4) * np.eye(2), rises)):
                band.set_xy(bottom + oval)
            # Lesson 04: along each of the bowl's axes, a step multiplies the distance by 1 − αλ.
            factors = (1 - rate * curvatures) ** np.arange(steps + 1)[:, None]
            said = []
            for name, start in STARTS.items():
                path = bottom + (factors * ((start - bottom) @ directions)) @ directions.T
                paths[name].set_data(*path.T)
                ends[name].set_data(*path[-1:].T)
                said.append(f"{name} is at {vector_text(path[-1])}")
            heights = lowest + strength / 2 * (shares**2 + (total - shares) ** 2)
            curve.set_data(shares, heights)
            added.set_xy([*zip(shares, heights), (shares[-1], lowest), (shares[0], lowest)])
            words.text = "J + penalty" if strength else ""
            return f"After {steps:,} steps with s = {short_text(strength)}, {' and '.join(said)}."

        return update

    return Live(
        draw,
        "Left: two runs stop at different places on the floor of a straight valley. Right: the loss "
        "along that floor is level.",
        (9, 3.9),
        strength=slider("strength s", 0, 0.3, 0, 0.02),
    )
