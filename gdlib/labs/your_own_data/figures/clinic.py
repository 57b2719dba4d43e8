"""Lesson 13: six runs that go wrong. Each opens on its symptom, and keeps its cure behind a control."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.data import load_houses, load_penguins, standardise
from gdlib.fitting import fit
from gdlib.inputs import Array
from gdlib.labs.classifiers import Confidence
from gdlib.labs.examples import AREA, PRICE, all_penguins, house_prices, least_squares
from gdlib.labs.your_own_data.figures.pieces import DOT, HELD_OUT, TRAINING, bare_bars, shaken
from gdlib.labs.your_own_data.judgement import typical_miss
from gdlib.live import Live, Update, choice, moving, notches, playable, slider, style
from gdlib.live.drawing import until, with_gaps
from gdlib.live.labels import blank, note, tag
from gdlib.live.maps import RIM, ovals, shades
from gdlib.live.marks import arrowheads, moving_area, moving_dots
from gdlib.live.numbers import fixed_text, short_text, vector_text
from gdlib.losses import CrossEntropy, SquaredError
from gdlib.solvers.descent import gradient_descent

SYMPTOM, TRIAL, CURE = "the symptom", "a trial", "the cure"
CURED_RATE = 0.5
SQUARE_FEET = 10.764  # in a square metre
STARTS = {"run A": (0, 0), "run B": (200, -200)}
RUN_COLOURS = {"run A": style.BLUE, "run B": style.RED}
SIZE = (9, 3.5)
FAIR_SEED = 27  # its first 30 houses have about the same mean and spread of price as the rest


def _show(*middle: str) -> Any:
    return choice("show", [SYMPTOM, *middle, CURE])


def _by_step(values: Array, step: float) -> Array:
    """A row of steps and a row of values, as far as this step."""
    return until(np.column_stack([np.arange(len(values)), values]), step).T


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
        SIZE,
        show=_show(),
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
        SIZE,
        show=_show(),
        step=playable(slider("step", 0, steps, steps)),
    )


def _area_twice() -> SquaredError:
    """Price against the area in m² and in square feet, both standardised."""
    houses = load_houses()
    both = np.column_stack([houses["area"], SQUARE_FEET * houses["area"]])
    return SquaredError(standardise(both), houses["price"])


def case_3() -> Live:
    """Two starts end with different weights and the same loss."""
    steps, rate, runs = 20, 0.3, {}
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
            axes.set(xlim=(-0.6, steps + 0.6), xticks=range(0, steps + 1, 5), xlabel="step")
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
                w = " and ".join(fixed_text(each, 0) for each in run.path[whole, 1:])
                said.append(f"{name} has w = {w}, and loss {run.losses[whole]:,.0f}")
            cured = "\nThe column of square feet is left out." if show == CURE else ""
            return f"At step {whole}, {said[0]}; {said[1]}.{cured}"

        return update

    return Live(
        draw,
        "Two runs reach the same loss, but their weights level off at different heights.",
        SIZE,
        show=_show(),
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
        right.set(xlabel=f"w₁, where w₁ + w₂ = {total:.0f}", ylabel="loss")
        right.yaxis.set_major_formatter("{x:,.0f}")
        (level,) = right.plot(shares, np.full(len(shares), lowest), color=style.GREY)
        tag(level, "J alone", "below", 0.5)
        added = moving_area(right, "added", style.GOLD)
        curve = moving(right, "curve", **style.MODEL | {"color": style.INK})
        words = tag(curve, "", "above", 0.5, gap=9)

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
                said.append(f"{name} ends at {vector_text(path[-1], 0)}")
            heights = lowest + strength / 2 * (shares**2 + (total - shares) ** 2)
            curve.set_data(shares, heights)
            added.set_xy([*zip(shares, heights), (shares[-1], lowest), (shares[0], lowest)])
            words.text = "J + penalty" if strength else ""
            return f"With s = {short_text(strength)}, {said[0]}, and {said[1]}."

        return update

    return Live(
        draw,
        "Left: two runs stop at different places on the floor of a straight valley. Right: the loss "
        "along that floor is level.",
        (9, 3.9),
        strength=slider("strength s", 0, 0.3, 0, 0.02),
    )


def _dose(strengths: list[float]) -> Any:
    """A slider that does not say what the cure is."""
    return slider("dose of the cure", 0, len(strengths) - 1, 0)


def _prescription(strength: float) -> str:
    return f"With a penalty of strength {strength:g}. " if strength else ""


def case_4() -> Live:
    """Gentoos against the rest, which a line separates, so the weights never stop growing."""
    X, gentoo = all_penguins()[0], load_penguins()["species"] == "Gentoo"
    strengths, steps = [0, 0.001, 0.01], 1000
    paths = [gradient_descent(CrossEntropy(X, gentoo, l2=s), 5, steps).path for s in strengths]
    stops = [1, 2, 3, 5, 7, *(n * 10**k for k in (0, 1) for n in (10, 15, 20, 30, 50, 70)), steps]

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(-2.6, 2.6), ylim=(-2.5, 3), title="The birds, and how sure the model is")
        left.set(xlabel="bill depth (standardised)", ylabel="body mass (standardised)")
        colours = {"others": style.GOLD, "Gentoos": style.BLUE}
        shading = Confidence(left, colours)
        for (name, colour), rows, at in zip(
            colours.items(), [~gentoo, gentoo], [(1.9, -2.1), (-1.8, 2.6)]
        ):
            moving_dots(left, name, color=colour, markersize=4).set_data(*X[rows].T)
            blank(left, f"{name} name", *at, color=colour).text = name
        right.set(xscale="log", xlim=(0.8, 1.25 * steps), ylim=(0, 10), xlabel="step")
        right.set(ylabel="length of w", title="The size of the weights")
        curve = moving(right, "length", **style.BATCH, marker="o", markevery=[-1])

        def update(dose: int, step: int) -> str:
            path = paths[dose][1 : step + 1]
            lengths = np.hypot(*path[:, 1:].T)
            curve.set_data(range(1, step + 1), lengths)
            shading.show(np.array([np.zeros(3), path[-1]]))
            right_verdicts = ((path[-1, 0] + X @ path[-1, 1:] >= 0) == gentoo).sum()
            return (
                f"{_prescription(strengths[dose])}At step {step:,}, w has length {lengths[-1]:.1f}, "
                f"and {right_verdicts} of the {len(X)} verdicts are right."
            )

        return update

    return Live(
        draw,
        "Left: two groups of birds, with the model's shading. Right: the length of the weights is "
        "still rising after a thousand steps.",
        SIZE,
        dose=_dose(strengths),
        step=playable(notches("step", stops, steps)),
    )


def case_5() -> Live:
    """A row number that predicts the species, because the file is sorted."""
    birds = load_penguins()
    adelie, m = birds["species"] == "Adelie", len(birds["species"])
    train, test = np.split(np.random.default_rng(0).permutation(m), [250])

    def draw(figure: Figure, show: str) -> Update:
        x = birds["bill_length"] if show == CURE else np.arange(float(m))
        model = fit(x[train], adelie[train], "bernoulli", l2=0 if show == CURE else 1)
        held = m + np.arange(len(test)) if show == TRIAL else x[test]
        grid = np.linspace(*((30, 61) if show == CURE else (-10, 430)), 300)
        axes = figure.subplots()
        axes.set(xlim=grid[[0, -1]], ylim=(-0.2, 1.2), title="Is this bird an Adelie?")
        axes.set_xlabel("bill length (mm)" if show == CURE else "bird number")
        axes.set_yticks([0, 0.5, 1], ["no: 0", "0.5", "yes: 1"])
        (seen,) = axes.plot(
            x[train], shaken(adelie[train], 0, 0.1), **DOT, color=TRAINING, alpha=0.5
        )
        note(axes, grid[5], 0.78, "● training birds", "right", color=seen.get_color())
        note(axes, grid[5], 0.66, "● held-out birds", "right", color=HELD_OUT)
        moving(axes, "held out", **DOT, color=HELD_OUT).set_data(held, shaken(adelie[test], 1, 0.1))
        curve = moving(axes, "curve", **style.MODEL)
        curve.set_data(grid, model.predict(grid))
        middle = -model.intercept / model.weights[0]
        note(axes, middle, 0.5, "the model's probability", "right", color=style.BLUE, gap=14)
        right = (model.classify(held) == adelie[test]).sum()
        how = {SYMPTOM: "", TRIAL: "Numbered as newcomers, ", CURE: "From bill length, "}[show]
        said = f"{how}{right} of the {len(test)} held-out birds get the right verdict"
        return lambda: f"{said}: {right / len(test):.0%}."

    return Live(
        draw,
        "Birds laid out by their numbers. The model's curve passes through nearly all of them, "
        "training and held-out alike.",
        (9, 3.2),
        show=_show(TRIAL),
    )


def _noisy_houses(seed: int) -> tuple[Array, Array]:
    """The houses shuffled: their area and 27 random columns, scaled by the first 30; and prices."""
    houses, rng = load_houses(), np.random.default_rng(seed)
    order = rng.permutation(len(houses["area"]))
    X = np.column_stack([houses["area"][order], rng.normal(size=(len(order), 27))])
    return (X - X[:30].mean(axis=0)) / X[:30].std(axis=0), houses["price"][order]


def case_6() -> Live:
    """Nearly as many weights as training houses."""
    X, price = _noisy_houses(FAIR_SEED)
    strengths = [0, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
    parts = {"training": slice(30), "held out": slice(30, None)}
    baseline = typical_miss(price[:30].mean(), price[30:])

    @lru_cache
    def predictions_with(strength: float) -> Array:
        return fit(X[:30], price[:30], l2=strength).predict(X)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.2, 1])
        left.set(xlim=(0, 3500), ylim=(-3300, 3900), xlabel=f"true {PRICE}", ylabel="predicted")
        left.set_title("Predicted against true")
        (diagonal,) = left.plot([0, 3500], [0, 3500], color=style.INK, linewidth=1.1)
        tag(diagonal, "perfect", "below right", 0.8, weight="normal")
        right.set_yticks(range(3), [*parts, "baseline,\nheld out"])
        bare_bars(right, xlim=(0, 1300), ylim=(2.6, -0.6), title="The typical miss")
        right.bar_label(right.barh(2, baseline, 0.4, color=style.PALE), fmt="%.0f", padding=6)
        clouds, bars, words = {}, {}, {}
        for name, colour, size, alpha in [
            ("held out", HELD_OUT, 3.5, 0.4),
            ("training", style.INK, 6, 1),
        ]:
            clouds[name] = moving_dots(
                left, name, "some houses", color=colour, markersize=size, alpha=alpha
            )
            bars[name] = moving(
                right, f"{name} miss", color=colour, linewidth=25, solid_capstyle="butt"
            )
            words[name] = tag(bars[name], "", gap=4)

        def update(dose: int) -> str:
            predictions = predictions_with(strengths[dose])
            for k, (name, rows) in enumerate(parts.items()):
                miss = typical_miss(predictions[rows], price[rows])
                clouds[name].set_data(price[rows], predictions[rows])
                bars[name].set_data([0, miss], [k, k])
                words[name].text = f"{miss:,.0f}"
            return (
                f"{_prescription(strengths[dose])}The typical miss is {words['training'].text} on "
                f"the 30 training houses, and {words['held out'].text} on the rest."
            )

        return update

    return Live(
        draw,
        "The 30 training houses lie close to the line of perfect predictions. The held-out houses "
        "are scattered far above and below it.",
        SIZE,
        dose=_dose(strengths),
    )
