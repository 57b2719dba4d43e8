"""Lesson 02: noise, densities and the bell curve."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.ticker import PercentFormatter

from gdlib.labs.maximum_likelihood.figures.pieces import (
    BARS,
    BIN,
    HOUSE_SIGMA,
    THETA,
    BellsOnALine,
    bell_to_compare,
    bin_shares,
    random_effects,
    rectangles,
)
from gdlib.live import Live, Update, choice, draggable, moving, notches, playable, slider, style
from gdlib.live.drawing import bell, bell_area, until, with_gaps
from gdlib.live.labels import blank, tag
from gdlib.live.marks import moving_area, moving_dots
from gdlib.live.numbers import counted, short_text

LATE, PER_MINUTE = "noise ε (minutes late)", "density (probability per minute)"


def believable_prices() -> Live:
    """A bell round each prediction says how surprising each real price is."""

    def verdict(miss: float) -> str:
        sigmas = abs(miss) / HOUSE_SIGMA
        return "ordinary" if sigmas < 1.5 else "unusual" if sigmas < 2.5 else "very surprising"

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        houses = BellsOnALine(axes, "The longer its bar, the easier a price is to believe")
        words = [blank(axes, f"top {k}", side="above", color=style.INDIGO, gap=7) for k in range(3)]

        def update(theta: float) -> str:
            houses.show(theta)
            misses = houses.y - theta * houses.x
            for label, x, miss in zip(words, houses.x, misses):
                label.move_to(x + 2.5, theta * x + max(miss, 3 * HOUSE_SIGMA))
                label.text = verdict(miss)
            a, b, c = (f"{abs(miss):g} {'below' if miss < 0 else 'above'}" for miss in misses)
            return f"At θ = {theta:g}, the real prices are {a}, {b} and {c} the line."

        return update

    return Live(
        draw,
        "Three houses lie above a line. A sideways bell is centred on the line at each house's "
        "area, and a bar shows how far the bell sticks out at the real price.",
        size=(9, 4.3),
        theta=slider(THETA, 76, 106, 80, 0.5),
    )


def _shares_of(axes: Axes, things: str) -> None:
    axes.set_ylabel(f"share of the {things}")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params("y", steps=[1, 5, 10], nbins=6)


def many_effects() -> Live:
    """Sums of small effects turn into a bell, whatever the shape of one effect."""
    most, shown, houses = 40, 8, 10_000
    counts = np.arange(most + 1)

    def draw(figure: Figure, kind: str) -> Update:
        each = random_effects(kind, (most, houses))
        totals = np.vstack([np.zeros(houses), each.cumsum(axis=0)])
        few = totals[:, -shown:]
        one, adding, sums = figure.subplots(1, 3, width_ratios=[0.8, 1.05, 1.35])
        single = rectangles(*bin_shares(each[0], -2, 5))
        one.add_patch(Polygon(single, **BARS)).set_facecolor(style.GREY)
        one.set(xlim=(-2, 5), ylim=(0, 0.24), xticks=[-2, 0, 2, 4])
        one.set(title="One effect", xlabel="change in price")
        _shares_of(one, "houses")

        adding.plot(counts, few, color=style.PALE, linewidth=0.8)
        paths = moving(adding, "totals", color=style.BLUE, linewidth=1.4)
        ends = moving_dots(adding, "totals now", color=style.BLUE, markersize=7)
        adding.set(xlim=(0, most + 1.5), xlabel="effects added", ylabel="sum so far")
        adding.set_title("Eight houses add theirs up")
        adding.locator_params("y", integer=True, nbins=5, steps=[1, 5, 10])

        histogram = moving_area(sums, "histogram", style.SKY, 1, edgecolor="white", linewidth=0.5)
        target = bell_to_compare(sums, "a bell", area=BIN, animated=True)
        _shares_of(sums, "houses")
        sums.set(xlim=(-4, 5), ylim=(0, 0.24), title="The sums of all 10,000 houses")

        def update(effects: float) -> str:
            count, so_far = math.ceil(effects), until(few, effects)
            across = np.tile(until(counts, effects), (shown, 1))
            paths.set_data(with_gaps(across), with_gaps(so_far.T))
            ends.set_data([effects] * shown, so_far[-1])
            part = effects - (count - 1)  # of the newest effect, while the figure glides
            spread = math.sqrt(count - 1 + part**2)
            edges, shares = bin_shares((totals[count - 1] + part * each[count - 1]) / spread, -4, 5)
            histogram.set_xy(rectangles(edges, shares))
            target.set_visible(count > 1)  # at the start it would give the answer away
            return (
                f"With {counted(count, 'effect')} for each house, the sums have a "
                f"standard deviation of {spread:.1f}."
            )

        return update

    return Live(
        draw,
        "Left: the lopsided histogram of one effect. Middle: eight houses begin to add up their "
        "effects. Right: the histogram of 10,000 houses' sums, after one effect.",
        size=(10, 3.7),
        effects=playable(slider("number of effects", 1, most, 1), seconds=14, glide=True),
        kind=choice("one effect is", ["lopsided", "flat", "two humps"]),
    )


def shares_and_densities() -> Live:
    """Thinner bins hold smaller shares, but the share per unit of width settles on the bell."""
    minutes = np.linspace(-4, 4, 129)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(title="Shares shrink with the bins")
        _shares_of(left, "buses")
        right.set(title="Share ÷ width settles on the bell", ylabel=PER_MINUTE)
        bars, marked = {}, {}
        for name, axes in [("shares", left), ("densities", right)]:
            axes.set(xlim=(-4, 4), ylim=(0, 0.44), xlabel=LATE)
            bars[name] = moving_area(axes, name, style.SKY, 1, edgecolor="white", linewidth=0.5)
            marked[name] = moving_area(axes, f"one of the {name}", style.GOLD, 1)
        moving(right, "bell", color=style.INK).set_data(minutes, bell(minutes))

        def update(width: float) -> str:
            edges = np.arange(-4, 4 + width / 2, width)
            shares = np.array([bell_area(low, low + width) for low in edges[:-1]])
            k = len(shares) // 2  # the bin that begins at zero
            for name, heights in zip(bars, [shares, shares / width]):
                bars[name].set_xy(rectangles(edges, heights))
                marked[name].set_xy(rectangles(edges[k : k + 2], heights[k : k + 1]))
            return (
                f"The gold bin, from 0 to {width:g}, holds {shares[k]:.1%} of the buses. "
                f"Its density is {shares[k]:.3f} / {width:g} ≈ {shares[k] / width:.2f} per minute."
            )

        return update

    return Live(
        draw,
        "Two histograms of the same buses, with bins half a minute wide. Left: the share in each "
        "bin. Right: each share divided by the width, which gives bars that follow a bell.",
        size=(10, 3.7),
        width=notches("width of a bin", [0.125, 0.25, 0.5, 1], 0.5),
    )


def area_under_the_bell() -> Live:
    """The probability of a range is the area of a strip, measured with rectangles."""
    width, minutes = 0.5, np.linspace(-6, 6, 193)

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(xlim=(-6.3, 6.3), ylim=(-0.11, 0.83), xticks=range(-6, 7))
        axes.set(xlabel=LATE, ylabel=PER_MINUTE)
        axes.set(title="The probability of a range is the area above it", yticks=np.arange(9) / 10)
        axes.grid(axis="y", color=style.PALE, linewidth=0.5)
        axes.axhline(0, color=style.GREY, linewidth=1)
        strip = moving_area(axes, "rectangles", style.SKY, 0.7, edgecolor=style.BLUE, linewidth=0.8)
        curve = moving(axes, "bell", color=style.INK)
        name = tag(curve, "", "above left", along=0.42)
        draggable(axes, x="start", at=lambda start: (start, 0))
        draggable(axes, x="end", at=lambda end: (end, 0))

        def update(start: float, end: float, sigma: float) -> str:
            low, high = sorted([start, end])
            edges = np.arange(low, high + width / 2, width)
            heights = bell(edges[:-1] + width / 2, sigma)
            strip.set_xy(np.vstack([(low, 0), rectangles(edges, heights)]))
            curve.set_data(minutes, bell(minutes, sigma))
            name.text, name.along = f"σ = {sigma:g}", 0.5 - sigma / 12
            if low == high:
                return "A strip with no width has no area, so one exact value has probability 0."
            exact = bell_area(low, high, sigma)
            added = " + ".join(f"{height:.3f}" for height in heights)
            if len(heights) > 4:
                added = f"{heights.sum():.3f}, the sum of {len(heights)} heights"
            return (
                f"The rectangles' area is width × heights = {width} × ({added}) ≈ "
                f"{width * heights.sum():.2f}.\nThe area under the curve itself, from "
                f"{short_text(low)} to {short_text(high)}, is {exact:.2f}: a probability of {exact:.0%}."
            )

        return update

    return Live(
        draw,
        "A bell curve. The strip under it from 0 to 1 is covered by two rectangles, and has a "
        "ring to drag at each edge.",
        size=(9, 4.2),
        start=slider("strip from", -6, 6, 0, width),
        end=slider("to", -6, 6, 1, width),
        sigma=slider("spread σ", 0.5, 2, 1, 0.1),
    )
