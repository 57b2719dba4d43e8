"""Lesson 09: choosing momentum's rate and β, and what the best choice gains."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import houses_in_hundreds, least_squares
from gdlib.labs.momentum_and_adam import races
from gdlib.labs.momentum_and_adam.figures.pieces import (
    COLOURS,
    START,
    TITLES,
    dot,
    houses_map,
    path_on,
    until_far,
)
from gdlib.labs.momentum_and_adam.races import MOMENTUM, PLAIN
from gdlib.live import Live, Still, Update, draggable, log_slider, moving, slider, style
from gdlib.live.drawing import by_step, chart
from gdlib.live.labels import blank, note, tag
from gdlib.live.numbers import fixed_text, short_text

PALE_RED = "#F9E3DD"  # behind the settings that explode


def settle_map() -> Live:
    """Momentum's steps to settle in the houses' valley, for every learning rate and β."""
    loss, watched, shown = houses_in_hundreds(), 1000, 120
    best, bowl = least_squares(loss), races.bowl_of(loss, START)
    rates, betas = np.arange(1, 81) / 100, np.arange(50) / 50
    grid = np.array(np.meshgrid(rates, betas, math.inf)).reshape(3, -1)
    counts = races.steps_to_settle(bowl, MOMENTUM, grid, watched).reshape(len(betas), -1)

    def draw_counts(axes: Axes) -> None:
        levels = [0, 20, 30, 50, 100, 200, 2 * watched]
        colours = ["#FFFDF0", "#FBEFB8", "#EED68A", "#D5B877", "#B39C7A", "#938779"]
        bands = axes.contourf(rates, betas, counts.clip(max=watched), levels, colors=colours)
        key = axes.figure.colorbar(bands, ax=axes, ticks=levels[1:-1], pad=0.02, aspect=28)
        key.ax.set_title("Steps")
        for level, row in zip(levels[1:-1], [29, 24, 18, 12, 8]):  # on each band's left edge
            note(axes, rates[np.argmax(counts[row] <= level)], betas[row], str(level))
        edge = races.limit(MOMENTUM, betas, bowl)
        axes.fill_betweenx(betas, edge, 1, color=PALE_RED, linewidth=0)
        axes.plot(edge, betas, **style.BOUNDARY)
        note(axes, 0.66, 0.25, "explodes", color=style.RED, weight="bold")
        axes.plot([rates[0], edge[0]], [0, 0], color=COLOURS[PLAIN], linewidth=4)
        note(axes, 0.02, -0.045, "plain descent", "right", color=COLOURS[PLAIN], weight="bold")
        axes.set(
            xlim=(rates[0], rates[-1]),
            ylim=(-0.09, betas[-1]),
            title="How soon does each setting settle?",
        )
        axes.set(xlabel="learning rate α", ylabel="momentum β")

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic("AB;AC", width_ratios=[1.3, 1], height_ratios=[1.5, 1])
        settings, ground, history = (panels[letter] for letter in "ABC")
        draw_counts(settings)
        draggable(settings, x="rate", y="beta", side="above")
        houses_map(ground)
        ground.set_title("The run at the ring")
        paths = {name: path_on(ground, name, 1.4) for name in (PLAIN, MOMENTUM)}
        history.set(xlim=(0, shown), yscale="log", ylim=(0.05, 5000), xlabel="step")
        history.set(ylabel="distance", yticks=[1, 10, 100, 1000], title="When does it stay inside?")
        finish = races.FINISH * math.hypot(*bowl.start)
        history.axhspan(0.01, finish, color=style.GREEN, alpha=0.15, linewidth=0)
        note(history, shown, 0.14, "inside the finish line", "left", color=style.GREEN, gap=0)
        curve = moving(history, "distance", "distance", endless=True)
        settled = moving(history, "settled", **style.NOW | {"markersize": 8})

        def update(rate: float, beta: float) -> str:
            offsets = until_far(races.run(bowl, races.rule_for(MOMENTUM, beta), rate, shown))
            distances = np.hypot(*offsets.T)
            count = counts[round(50 * beta), round(100 * rate) - 1]
            chosen = PLAIN if beta == 0 else MOMENTUM
            for name, show in paths.items():
                show(best + (offsets if name == chosen else offsets[:0]), shown)
            curve.set_color(COLOURS[chosen])
            curve.set_data(*by_step(distances).T)
            settled.set_data(*by_step(distances)[np.arange(len(distances)) == count].T)
            if rate > races.limit(MOMENTUM, beta, bowl):
                result = "explodes"
            elif count < math.inf:
                result = f"settles in {count:.0f} steps"
            else:
                result = f"has not settled after {watched:,} steps"
            rule = TITLES[chosen].lower()
            return f"With α = {short_text(rate)} and β = {short_text(beta)}, {rule} {result}."

        return update

    return Live(
        draw,
        "Left: a map with the learning rate across and β up, shaded by the steps needed to settle. "
        "Right: the path and the distance from the bottom, for the chosen setting.",
        size=(9.6, 4.9),
        rate=slider("learning rate α", 0.01, 0.8, 0.3, 0.01),
        beta=slider("momentum β", 0, 0.98, 0, 0.02),
    )


def steps_needed(kappas: list[int], plain: list[int], heavy: list[int]) -> Still:
    """Measured steps against the condition number."""
    lines = {
        "plain descent": (kappas, plain, style.BATCH | {"marker": "o"}),
        "momentum": (kappas, heavy, style.MOMENTUM | {"marker": "s", "linewidth": 2.4}),
    }
    return chart(
        "On log scales both counts are nearly straight lines, and momentum's is half as steep.",
        lines,
        {"plain descent": ("above left", 0.6), "momentum": ("below right", 0.6)},
        title="The narrower the valley, the more momentum saves",
        xscale="log",
        yscale="log",
        xticks=kappas,
        ylim=(min(heavy) / 2, 3 * max(plain)),
        xlabel="condition number κ (log scale)",
        ylabel="steps to settle (log scale)",
    )


def two_waits() -> Still:
    """Roughly how long the creep and the swings take to halve, in a valley and in a narrower one."""
    places = np.arange(4)
    boosts = 5 * 2**places
    betas = 1 - 1 / boosts
    swings = math.log(0.5) / np.log(np.sqrt(betas))

    def draw_valley(axes: Axes, title: str, creep: Array) -> None:
        longer = np.maximum(creep, swings)
        for name, waits, colour in [("along", creep, style.GOLD), ("across", swings, style.SLATE)]:
            (line,) = axes.plot(places, waits, color=colour, marker="o", linewidth=2.2, gid=name)
            tag(line, name, gap=9)
            for place, wait in enumerate(waits):
                side = "above" if wait == longer[place] else "below"
                note(axes, place, wait, f"{wait:.0f}", side, color=colour)
        best = int(longer.argmin())
        axes.axvspan(best - 0.25, best + 0.25, color=style.GREEN, alpha=0.15, linewidth=0)
        note(axes, best, 120, "best", color=style.GREEN, weight="bold")
        axes.set(xlim=(-0.35, 3.9), yscale="log", ylim=(1.8, 170), yticks=[3, 10, 30, 100])
        axes.set_xticks(places, [f"{beta:g}\n({boost})" for beta, boost in zip(betas, boosts)])
        axes.set(
            xlabel="momentum β (and its boost)", title=f"{title}: wait {longer[best]:.0f} steps"
        )

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, sharey=True)
        draw_valley(left, "The table's valley", 120 / boosts)
        draw_valley(right, "With 4 times the κ", 480 / boosts)
        left.set_ylabel("steps to halve (log scale)")

    return Still(
        draw,
        "As β grows, the wait along the valley falls and the wait across it rises. The two lines "
        "cross near 13 steps. With 4 times the κ, they cross at a larger β, and about twice as high.",
        size=(9, 3.7),
    )


def two_factors() -> Live:
    """The quadratic whose roots are momentum's factors, and the slower factor for every αλ."""

    def slower(beta: float, alpha_lambda: Array) -> Array:
        half = np.abs(1 + beta - alpha_lambda) / 2
        return np.maximum(half + np.sqrt(np.maximum(half**2 - beta, 0)), math.sqrt(beta))

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.3])
        q, products = np.linspace(-1.3, 1.3, 131), np.geomspace(0.005, 4.5, 500)
        # The quadratic's lowest point rises as high as β, and must stay in view.
        left.set(xlim=(-1.3, 1.3), ylim=(-0.12, 1.1), xlabel="factor q", ylabel="q² − cq + β")
        left.set_title("Where is the quadratic zero?")
        left.axhline(0, **style.GUIDE)
        quadratic = moving(left, "quadratic", "the quadratic", endless=True, color=style.SLATE)
        roots = moving(left, "roots", "a root", **dot(MOMENTUM))
        right.set(xscale="log", xlim=(products[0], products[-1]), ylim=(0, 1.25))
        right.set(xlabel="αλ (log scale)", ylabel="size of the factor")
        right.set_title("How much is left after each step?")
        right.axhspan(1, 2, color=PALE_RED, linewidth=0)
        note(right, 0.03, 1.15, "explodes", color=style.RED)
        (plain,) = right.plot(products, slower(0, products), color=COLOURS[PLAIN], linewidth=1.4)
        tag(plain, "plain descent", "left", 0.8)
        curve = moving(right, "factor", "momentum", endless=True, color=style.GOLD, linewidth=2.6)
        name = blank(right, "name", side="below", color=style.GOLD)
        name.text = MOMENTUM
        stretch = blank(right, "stretch", side="below", color=style.GOLD, weight="normal", size=10)
        draggable(
            right,
            x="product",
            at=lambda beta, product: (product, float(slower(beta, np.array(product)))),
            side="above",
        )

        def update(beta: float, product: float) -> str:
            c = 1 + beta - product
            gap = round(c**2 / 4 - beta, 12)  # so that rounding cannot lose a double root
            found = c / 2 + np.array([-1, 1]) * math.sqrt(gap) if gap >= 0 else np.empty(0)
            quadratic.set_data(q, q**2 - c * q + beta)
            roots.set_data(found, 0 * found)
            curve.set_data(products, slower(beta, products))
            name.move_to(0.03, float(slower(beta, np.array(0.06))))
            # The words go between the blue curve's arms, which are too close at a small β.
            stretch.text = "level stretch" if beta >= 0.5 else ""
            stretch.move_to(0.7, math.sqrt(beta))
            if gap < 0:
                return f"There are no roots. The swings shrink by the factor {math.sqrt(beta):.3f}."
            return f"The roots are {fixed_text(found[0], 3)} and {fixed_text(found[1], 3)}."

        return update

    return Live(
        draw,
        "Left: the quadratic crosses zero at two factors. Right: momentum's factor against αλ has "
        "a long level stretch, where plain descent's has a single sharp dip.",
        size=(9.4, 4.4),
        product=log_slider("αλ", 0.005, 4, 0.04),
        beta=slider("momentum β", 0, 0.98, 0.54, 0.02),
    )
