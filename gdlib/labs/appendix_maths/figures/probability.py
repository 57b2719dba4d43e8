"""The appendix: spread, density and independence."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from gdlib.labs.appendix_maths.figures.pieces import FIRST, TERMS
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import bell, bell_area, box
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import moving_area
from gdlib.live.numbers import short_text


def spread() -> Live:
    """Four numbers, their distances from the mean, and the squares of those distances."""
    counter = np.arange(1, 5)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.25])
        left.set(xlim=(0.5, 4.8), ylim=(-1, 13.5), xticks=counter, xlabel="counter i")
        left.set(ylabel="value", title="Differences from the mean")
        band = moving_area(left, "band", style.GREY, 0.15)
        level = moving(left, "mean", color=style.INK, linewidth=1.5)
        mean_label = tag(level, "", "above right", 0, gap=2)
        gaps = [moving(left, f"gap {k}", color=TERMS[k], linewidth=3) for k in range(4)]
        gap_labels = [tag(gap, "", "below right", 0.5, gap=3) for gap in gaps]
        numbers = moving(left, "numbers", **style.NOW)
        draggable(left, y="last", at=lambda last: (4, last), side="left")

        right.set(xlim=(0, 19), ylim=(-0.3, 14), aspect="equal")
        right.set_title("The variance is their mean square")
        right.set_axis_off()
        colours = [*TERMS, style.GREY]
        squares = [moving_area(right, f"square {k}", c, 0.45) for k, c in enumerate(colours)]
        areas = [blank(right, f"foot {k}", side="below", color=TERMS[k], gap=2) for k in range(4)]
        areas.append(blank(right, "foot 4", side="right", color=style.GREY))

        def update(last: float) -> str:
            x = np.array([1, 3, 5, last])
            mean, deviation, sides = x.mean(), x.std(), np.abs(x - x.mean())
            numbers.set_data(counter, x)
            level.set_data([0.5, 4.8], [mean, mean])
            mean_label.text = f"mean {short_text(mean)}"
            band.set_xy(box(0.5, 4.8, mean - deviation, mean + deviation))
            slots = np.maximum(sides, 1.9) + 0.4  # even a tiny square needs room for its number
            for k, middle in enumerate(slots.cumsum() - slots / 2):
                gaps[k].set_data([k + 1, k + 1], [mean, x[k]])
                gap_labels[k].text = short_text(x[k] - mean)
                squares[k].set_xy(
                    box(middle - sides[k] / 2, middle + sides[k] / 2, 6.8, 6.8 + sides[k])
                )
                areas[k].move_to(middle, 6.8)
                areas[k].text = short_text(sides[k] ** 2, 1)
            squares[4].set_xy(box(0.2, 0.2 + deviation, 0, deviation))
            areas[4].move_to(0.2 + deviation, deviation / 2)
            areas[4].text = f"mean area {short_text(x.var())}, side {deviation:.2f}"
            return (
                f"Variance {short_text(x.var())}, standard deviation {deviation:.2f}. "
                "The grey band is the mean ± one standard deviation."
            )

        return update

    return Live(
        draw,
        "Left: 1, 3, 5 and 11 differ from their mean by −4, −2, 0 and 6. Right: squares with those "
        "sides, and a square of their mean area, 14.",
        size=(9, 3.7),
        last=slider("the fourth number", 0, 12.4, 11, 0.2),
    )


def density() -> Live:
    """Probability as area."""

    def draw(figure: Figure) -> Update:
        axes, grid = figure.subplots(), np.linspace(-0.4, 0.4, 161)
        axes.fill_between(grid, bell(grid, 0.1), color=style.PALE, alpha=0.3, linewidth=0)
        (curve,) = axes.plot(grid, bell(grid, 0.1), **FIRST)
        tag(curve, "whole area 1", "above left", along=0.3)
        axes.set(xlim=(-0.4, 0.4), ylim=(0, 4.7), xlabel="error (cm)", ylabel="density (per cm)")
        axes.set_title("A probability is an area, not a height")
        strip = moving_area(axes, "strip", style.SKY, 0.7)
        span = moving(axes, "span", color=style.INK, marker="|", markersize=9, linewidth=1.3)
        wide = tag(span, "", "above", 0.5, weight="normal", gap=4)
        area = blank(axes, "middle", 0, 1.5, size=10.5)
        draggable(axes, x="width", at=lambda width: (width / 2, 0.7), side="right")

        def update(width: float) -> str:
            x = np.linspace(-width / 2, width / 2, 81)
            strip.set_xy([(x[0], 0), *zip(x, bell(x, 0.1)), (x[-1], 0)])
            span.set_data(x[[0, -1]], [4.2, 4.2])
            share = bell_area(x[0], x[-1], 0.1)
            wide.text, area.text = f"width {short_text(width)}", f"area {share:.3f}"
            edge = short_text(width / 2, 3)
            return f"The probability of an error between −{edge} and {edge} cm is {share:.3f}."

        return update

    return Live(
        draw,
        "A narrow bell curve nearly 4 high. A strip 0.1 wide at its centre has an area of 0.383.",
        size=(8, 3.4),
        width=slider("width of the strip", 0.01, 0.6, 0.1, 0.01),
    )


def independence() -> Still:
    """The 36 throws of two dice, with a pair of independent events and a pair of linked ones."""
    first, second = np.mgrid[1:7, 1:7].reshape(2, -1)
    even = first % 2 == 0
    cases = [
        ("Independent: 6/36 = 1/2 × 1/3", "second is 5 or 6", second > 4),
        ("Not independent: 6/36 ≠ 1/2 × 1/6", "first is 6", first == 6),
    ]

    def draw(figure: Figure) -> None:
        for axes, (title, name, event) in zip(figure.subplots(1, 2), cases):
            for column in (2, 4, 6):
                axes.add_patch(Rectangle((column - 0.45, 0.5), 0.9, 6, fc=style.SKY, alpha=0.45))
            corner = np.array([first[event].min(), second[event].min()]) - 0.35
            axes.add_patch(
                Rectangle(tuple(corner), *(6.35 - corner), fill=False, ec=style.RED, lw=2.5)
            )
            axes.plot(first, second, "o", color=style.GREY, markersize=4)
            axes.plot(first[even & event], second[even & event], **style.NOW | {"markersize": 13})
            note(axes, 6.5, 6, name, "right", color=style.RED, weight="bold")
            note(axes, 6.5, 5, f"● both: {(even & event).sum()} throws", "right")
            note(axes, 6.5, 1, "blue: first is even", "right", color=style.BLUE, weight="bold")
            axes.set(xlim=(0.4, 10.6), ylim=(0.4, 6.6), aspect="equal", title=title)
            axes.set(xticks=range(1, 7), yticks=range(1, 7), ylabel="second die")
            axes.set_xlabel("first die", x=0.32)
            axes.spines["bottom"].set_bounds(0.4, 6.6)

    return Still(
        draw,
        "Two grids of 36 throws, with the even columns shaded. Left: the top two rows cross them at "
        "six throws. Right: the last column lies wholly inside them.",
        size=(10, 3.5),
    )
