"""Figures for problem set 2."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import adelie, labelled_points
from gdlib.labs.learner_paths import Unusable
from gdlib.labs.problem_set_2 import models
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import chart
from gdlib.live.labels import beneath, note, tag
from gdlib.live.marks import moving_area
from gdlib.losses import CrossEntropy, sigmoid
from gdlib.solvers.second_order import newton

Answer = Callable[..., Any] | None
EXPONENTIAL: style.Style = {"color": style.GREEN, "linestyle": (0, (4, 1))}
RING: style.Style = {"color": style.INK, "linestyle": "", "marker": "o", "fillstyle": "none"}
SUSPECTS = 20
SLOW = 0.5  # minutes


def _swim_density(y: Any, v: float) -> Any:
    return np.exp(-((1 - v * y) ** 2) / (2 * y)) / np.sqrt(2 * np.pi * y**3)


def _share_of_slow_swims(v: float) -> float:
    """The area under the density, to the right of SLOW."""
    behind, mirrored = (math.erfc((v * SLOW + d) / math.sqrt(2 * SLOW)) / 2 for d in (-1, 1))
    return behind - math.exp(2 * v) * mirrored


def swims() -> Live:
    """Three swims through the surf, and the density of the time that a swim takes."""
    times = np.linspace(0, 2, 81)
    pushes = np.random.default_rng(79).normal(0, np.sqrt(times[1]), (3, len(times) - 1))
    waves = np.column_stack([np.zeros(3), pushes.cumsum(axis=1)])
    y, slow = np.geomspace(0.02, 2, 70), np.geomspace(SLOW, 2, 20)

    def draw(figure: Figure) -> Update:
        sea, spread = figure.subplots(1, 2)
        sea.set(xlim=(0, 2), ylim=(-0.5, 1.25), title="Three swims to the beach")
        sea.set(xlabel="time (minutes)", ylabel="distance covered (100 m)")
        sea.axhspan(1, 1.25, color=style.GOLD, alpha=0.2, linewidth=0)
        note(sea, 1.7, 1.12, "the beach")
        colours = [style.SKY, style.INDIGO, style.GREEN]
        paths = [moving(sea, f"swim {k}", color=c, linewidth=1.5) for k, c in enumerate(colours)]
        landings = moving(sea, "landings", **style.NOW)
        spread.set(xlim=(0, 2), ylim=(0, 4.6), title="The times of very many swims")
        spread.set(xlabel="time of a swim, y (minutes)", ylabel="density P(y)")
        area = moving_area(spread, "area", style.BLUE, 0.25)
        density = moving(spread, "density", **style.MODEL)
        spread.axvline(SLOW, **style.GUIDE)
        note(spread, SLOW + 0.03, 3, "slower than half a minute", "right")

        def update(v: float) -> str:
            ends = []
            for path, covered in zip(paths, v * times + waves):
                k = np.argmax(covered >= 1)
                ends.append(np.interp(1, covered[k - 1 : k + 1], times[k - 1 : k + 1]))
                path.set_data([*times[:k], ends[-1]], [*covered[:k], 1])
            landings.set_data(ends, np.ones(3))
            density.set_data(y, _swim_density(y, v))
            area.set_xy([*zip(slow, _swim_density(slow, v)), (slow[-1], 0), (SLOW, 0)])
            share = _share_of_slow_swims(v)
            return f"At the speed v = {v:.1f}, {share:.0%} of swims take more than half a minute."

        return update

    alt = (
        "Three jagged paths reach a beach at different times. Beside them is the density of those "
        "times: a hump with a long tail to the right, which narrows as the speed rises."
    )
    return Live(draw, alt, v=slider("speed v", 1.0, 4.0, 1.5, 0.1))


def two_costs() -> Still:
    """A male's exponential cost, beside his cross-entropy."""
    z = np.linspace(-2, 3, 101)
    return chart(
        "A male's two costs against his score. Both are near zero at high scores. At a score of "
        "−2, the exponential cost is 7.4 and the cross-entropy is 2.1.",
        {
            "exponential": (z, np.exp(-z), EXPONENTIAL),
            "cross-entropy": (z, np.logaddexp(0, -z), style.CROSS_ENTROPY),
        },
        {"exponential": ("above right", 0.3), "cross-entropy": ("below left", 0.2)},
        title="What a male costs",
        xlabel="his score z",
        ylabel="cost",
        xlim=(-2, 3),
        ylim=(0, 8),
    )


def odd_bird() -> Live:
    """Cross-entropy and the exponential loss meet a heavy bird that is written down as female."""
    mass, male = adelie()
    kinds = {"cross-entropy": CrossEntropy, "exponential": models.Exponential}
    looks = {"cross-entropy": style.CROSS_ENTROPY, "exponential": EXPONENTIAL}
    grid = np.linspace(2.7, 6.2, 50)

    @cache
    def fitted(name: str, odd: float | None = None) -> Array:
        x, y = (mass, male) if odd is None else (np.append(mass, odd), np.append(male, 0))
        return newton(kinds[name](x - 3.7, y)).theta

    def draw(figure: Figure) -> Update:
        birds, weights = figure.subplots(1, 2, width_ratios=[3, 2])
        birds.set(xlim=(2.7, 6.2), ylim=(-0.2, 1.15), title="Two fits to the same labels")
        birds.set(xlabel="body mass (kg)", ylabel="probability of male", yticks=[0, 0.5, 1])
        labelled_points(birds, mass, male, male, [(3.3, -0.1), (4.2, 1.08)])
        odd_one = moving(birds, "odd bird", **style.LABEL_0 | {"markersize": 8})
        draggable(birds, x="odd", at=lambda odd: (odd, 0), says="the odd bird")
        weights.set(xlim=(3.4, 6.1), ylim=(0, 110), title="How steep is each fit?")
        weights.set(xlabel="the odd bird's mass (kg)", ylabel="w, as % of w without her")
        curves, trails, dots = {}, {}, {}
        for name, look in looks.items():
            curves[name] = moving(birds, name, **look)
            trails[name] = moving(weights, f"{name} trail", **look)
            dots[name] = moving(weights, f"{name} weight", **style.dot(look))
        for name, height in [("cross-entropy", 0.6), ("exponential", 0.48)]:
            note(birds, 5, height, name, "right", color=looks[name]["color"], weight="bold")

        def update(odd: float) -> str:
            odd_one.set_data([odd], [0])
            so_far, left = np.arange(35, round(10 * odd) + 1) / 10, {}
            for name, kind in kinds.items():
                b, w = fitted(name, odd)
                to_log_odds = 1 if kind is CrossEntropy else 2
                curves[name].set_data(grid, sigmoid(to_log_odds * (b + w * (grid - 3.7))))
                shares = [100 * fitted(name, at)[1] / fitted(name)[1] for at in so_far]
                trails[name].set_data(so_far, shares)
                dots[name].set_data([odd], shares[-1:])
                left[name] = shares[-1]
            return (
                f"At {odd:.1f} kg, cross-entropy keeps {left['cross-entropy']:.0f}% of its w, "
                f"and the exponential loss keeps {left['exponential']:.0f}%."
            )

        return update

    alt = (
        "Two S-shaped curves fitted to the Adelie penguins and one odd bird, whose mass can be "
        "changed. A second panel records the weight of each fit."
    )
    return Live(draw, alt, odd=slider("her mass (kg)", 3.5, 6.0, 4.2, 0.1))


def hundred_birds() -> Still:
    """How slips change the share of males, by counting and then for every score."""

    def draw(figure: Figure) -> None:
        crowd, curves = figure.subplots(1, 2)
        across, up = np.mgrid[:10, :10].reshape(2, -1).astype(float)
        male, slipped = across < 7, up < 2
        across, up = across + 0.8 * ~male, up - 0.8 * slipped
        labelled_points(crowd, across, up, 1.0 * (male != slipped), scale=1.9)
        crowd.set(xlim=(-0.7, 15.3), ylim=(-1.6, 9.7), title="100 birds, as they are written down")
        crowd.set_xticks([3, 8.8], ["70 true\nmales", "30 true\nfemales"])
        crowd.set_yticks([-0.3, 5.5], ["slips", "copied\nrightly"])
        crowd.tick_params(length=0)
        crowd.spines[:].set_visible(False)
        note(crowd, 10.3, 5.5, "written female", "right", color=style.GOLD)
        note(crowd, 10.3, -0.3, "written male", "right", color=style.WINE)
        z = np.linspace(-5, 5, 101)
        p = sigmoid(z)
        (true,) = curves.plot(z, p, **style.MODEL)
        tag(true, "p: truly male", "above left", 0.72)
        (written,) = curves.plot(z, 0.8 * p + 0.2 * (1 - p), color=style.WINE, linestyle="--")
        tag(written, "q: written male", "below right", 0.6)
        curves.set(xlim=(-5, 5), ylim=(0, 1.03), title="The same, for every score")
        curves.set(xlabel="score z", ylabel="probability")

    alt = (
        "A grid of 70 males and 30 females, in which a fifth of each are written down as the other "
        "sex. Beside it, the sigmoid p and a flatter S-shaped curve q."
    )
    return Still(draw, alt)


def _bars(axes: Axes, values: dict[int, float], colours: list[str], form: str) -> None:
    """A bar with its number, in each row that has a value."""
    axes.barh([*values], [*values.values()], 0.6, color=[colours[row] for row in values])
    behind = {"facecolor": "white", "edgecolor": "none", "boxstyle": "round,pad=0.2"}
    for row, value in values.items():
        words, across_and_row = form.format(value), axes.get_yaxis_transform()
        axes.text(0.04, row, words, transform=across_and_row, va="center", bbox=behind)
    axes.set(ylim=(len(colours) - 0.5, -0.9))


def held_out_test(exponential_gradient: Answer = None, fit_with_slips: Answer = None) -> Still:
    """Models trained on the written labels, and judged on held-out birds with true labels."""
    birds = models.birds_with_slips(seed=0)
    thetas = {0: models.by_cross_entropy(birds.true), 1: models.by_cross_entropy(birds.written)}
    said = []
    for row, problem, train, answer in [
        (2, 3, models.by_their_gradient, exponential_gradient),
        (3, 11, models.by_their_fit, fit_with_slips),
    ]:
        if answer is None:
            said.append(f"Answer problem {problem}, then run this cell again to add your model.")
            continue
        try:
            thetas[row] = train(answer, birds.written)
        except Unusable as error:
            said.append(f"Problem {problem}: {error}")

    def draw(figure: Figure) -> None:
        losses, sureness = figure.subplots(1, 2, sharey=True)
        test = birds.held_out
        colours = [style.PALE, style.INDIGO, style.GREEN, style.RED]
        names = ["cross-entropy,\nwith no slips", "cross-entropy", "your exponential loss"]
        _bars(losses, {row: test(theta) for row, theta in thetas.items()}, colours, "{:.2f}")
        losses.axvline(test(thetas[0]), **style.GUIDE | {"color": style.INK})
        note(losses, test(thetas[0]), -0.6, "the aim", "left")
        losses.set_yticks(range(4), [*names, "your slip loss"])
        losses.set(title="Are the probabilities good?", xlabel="cross-entropy (lower is better)")
        scores = {row: test.X1 @ theta for row, theta in thetas.items()}
        sure = {row: 100 * sigmoid(np.abs(z)).mean() for row, z in scores.items()}
        right = [100 * np.mean((z >= 0) == test.y) for z in scores.values()]
        _bars(sureness, sure, colours, "{:.0f}% sure")
        sureness.plot(right, [*scores], "|", color=style.INK, markersize=36, markeredgewidth=2.5)
        note(sureness, right[0], -0.6, "verdicts that are right", "left")
        sureness.set(xlim=(0, 100), title="Is it as sure as it should be?", xlabel="per cent")
        beneath(figure, said)

    alt = (
        "Bars compare the models on 83 held-out birds: by cross-entropy, and by how sure each is "
        "of its verdicts, beside the share of them that are right."
    )
    return Still(draw, alt)


def suspects(fit_with_slips: Answer = None, chance_of_a_slip: Answer = None) -> Still:
    """The labels that the learner's functions doubt most, and how many of them really slipped."""
    birds = models.birds_with_slips(seed=0)
    theta, said = models.by_cross_entropy(birds.written), []
    slipped = birds.written.y != birds.true.y
    chances = None
    if chance_of_a_slip is None:
        said.append("Answer problem 12, then run this cell again to see your suspects.")
    else:
        try:
            if fit_with_slips is None:
                raise Unusable("It has no answer yet.")
            theta = models.by_their_fit(fit_with_slips, birds.written)
        except Unusable as error:
            said.append(f"Problem 11: {error}")
            said.append("So p comes from plain cross-entropy, which makes the forecast too low.")
        try:
            chances = models.their_chances(chance_of_a_slip, theta, birds.written)
        except Unusable as error:
            said.append(f"Problem 12: {error}")

    def draw(figure: Figure) -> None:
        page, hunt = figure.subplots(1, 2, width_ratios=[5, 4])
        depth, mass = birds.measured.T
        labelled_points(page, depth, mass, birds.written.y)
        note(page, 14.3, 3.3, "written female", color=style.GOLD, weight="bold")
        note(page, 19.8, 5.9, "written male", color=style.WINE, weight="bold")
        page.set(
            title="The labels, as you wrote them", xlabel="bill depth (mm)", ylabel="body mass (kg)"
        )
        checked = np.arange(len(slipped) + 1)
        (by_luck,) = hunt.plot(checked, checked * slipped.mean(), **style.GUIDE)
        tag(by_luck, "in a random order", "below right", 0.35)
        hunt.set(xlim=(0, len(slipped)), ylim=(0, 1.1 * slipped.sum()))
        hunt.set(title=f"Finding the {slipped.sum()} slips")
        hunt.set(xlabel="labels checked", ylabel="slips found")
        found_text = []
        if chances is not None:
            order = np.argsort(-chances, kind="stable")
            first, found = order[:SUSPECTS], np.append(0, slipped[order].cumsum())
            page.plot(depth[first], mass[first], **RING, markersize=11)
            (yours,) = hunt.plot(checked, found, **style.YOURS)
            tag(yours, "in your order", "below right", 0.35)
            found_text = [
                f"Rings mark your {SUSPECTS} suspects. Your forecast of the slips among them: "
                f"{chances[first].sum():.0f}. The laboratory finds {found[SUSPECTS]}.",
                f"Among {SUSPECTS} random birds, it would find about "
                f"{SUSPECTS * slipped.mean():.0f}.",
            ]
        beneath(figure, found_text + said)

    alt = (
        "The 250 training birds by bill depth and body mass, marked with their written sex. A "
        "second panel counts the slips that are found as more labels are checked."
    )
    return Still(draw, alt, size=(9, 4.3))
