"""Figures for lesson 02."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from gdlib.inputs import Array
from gdlib.labs.examples import AREA, least_squares, three_houses
from gdlib.live import Live, Still, Update, draggable, moving, playable, slider, style
from gdlib.live.drawing import bell, segments, until
from gdlib.live.labels import note, tag
from gdlib.live.marks import moving_area, moving_dots
from gdlib.live.numbers import power_text
from gdlib.solvers.objective import losses_along

BIN = 0.25  # standard deviations
BARS: style.Style = {"facecolor": style.SKY, "edgecolor": "white", "linewidth": 0.5}
FROM_THE_MEAN = "standard deviations from the mean"
BELL_WIDTH = 5800  # m² on the page for each unit of density


def _bars(scores: Array, low: int, high: int) -> Array:
    """The corners of a histogram's bars, four for each. Their heights are densities."""
    counts, edges = np.histogram(scores, round((high - low) / BIN), (low, high))
    heights = np.outer(counts / len(scores) / BIN, [0, 1, 1, 0])
    return np.column_stack([np.repeat(edges, 4)[2:-2], heights.ravel()])


def _scores(values: Array) -> Array:
    """Each value's distance from the mean, in standard deviations."""
    return (values - values.mean()) / values.std()


def _with_gaps(rows: Array) -> Array:
    """The rows end to end with nan between them, so that one line draws them all."""
    return np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()


def _bell_to_compare(axes: Axes, animated: bool = False) -> None:
    z = np.linspace(-4, 4, 81)
    (curve,) = axes.plot(z, bell(z), color=style.INK, animated=animated)
    tag(curve, "a bell", "above right", along=0.63, gap=2)
    axes.set(xlabel=FROM_THE_MEAN, ylabel="density")


def many_effects() -> Live:
    """Sums of lopsided effects turn into a bell, as the effects are added one by one."""
    most, shown = 40, 8
    each = np.random.default_rng(0).exponential(size=(most, 10_000)) - 1
    totals = np.vstack([np.zeros(10_000), each.cumsum(axis=0)])
    counts, few = np.arange(most + 1), totals[:, -shown:]

    def draw(figure: Figure) -> Update:
        one, adding, sums = figure.subplots(1, 3, width_ratios=[0.85, 1.1, 1.3])
        one.add_patch(Polygon(_bars(each[0], -2, 5), **BARS)).set_facecolor(style.GREY)
        one.set(xlim=(-2, 5), ylim=(0, 1), xlabel="size of the effect", ylabel="density")
        one.set(title="One effect is lopsided", xticks=[-2, 0, 2, 4])
        note(one, -0.4, 0.72, "often below 0", "right")
        note(one, 5, 0.15, "rarely large", "left", gap=0)

        adding.plot(counts, few, color=style.PALE, linewidth=0.8)
        paths = moving(adding, "totals", color=style.BLUE, linewidth=1.4)
        ends = moving_dots(adding, "totals now", color=style.BLUE, markersize=7)
        adding.set(xlim=(0, most + 1.5), xlabel="effects added", ylabel="sum so far")
        adding.set_title("Each house adds its own")
        adding.margins(y=0.12)
        adding.locator_params("y", integer=True, nbins=5, steps=[1, 5, 10])
        note(adding, 0, 1.1 * few.max(), f"{shown} of the houses", "right", color=style.BLUE)

        histogram = moving_area(sums, "histogram", style.SKY, 1, edgecolor="white", linewidth=0.5)
        _bell_to_compare(sums, animated=True)
        sums.set(xlim=(-4, 5), ylim=(0, 1), title="What shape do the sums make?")
        note(sums, 5, 0.9, "all 10,000 houses", "left", color=style.BLUE)

        def update(effects: float) -> str:
            count, so_far = math.ceil(effects), until(few, effects)
            across = np.tile(until(counts, effects), (shown, 1))
            paths.set_data(_with_gaps(across), _with_gaps(so_far.T))
            ends.set_data([effects] * shown, so_far[-1])
            scores = _scores(totals[count] - (count - effects) * each[count - 1])
            histogram.set_xy(_bars(scores, -4, 5))
            return (
                f"With {count} effect{'s' if count > 1 else ''} for each house, "
                f"{(scores < 0).mean():.0%} of the sums lie below their mean. For a bell it is 50%."
            )

        return update

    return Live(
        draw,
        "Left: the lopsided histogram of one effect. Middle: eight houses each add up their first "
        "three effects. Right: the histogram of 10,000 such sums, with a bell curve to compare.",
        size=(10, 3.6),
        effects=playable(slider("number of effects", 1, most, 3), seconds=14, glide=True),
    )


def bells() -> Live:
    """A bell curve round each prediction, and three ways to score θ."""
    loss, thetas = three_houses(), np.linspace(75, 107, 129)
    x, y, squared = loss.X1[:, 0], loss.y, losses_along(loss, thetas[:, None])
    (best,), ends, prices = least_squares(loss), np.array([42.5, 82]), (2700, 9000)
    scales = {
        "likelihood": ("Likelihood L: higher is better", "L ÷ peak", (-0.12, 1.2), [0, 1]),
        "minus log": ("Minus its logarithm: lower is better", "−ln L", (17, 46), [20, 40]),
        "loss": ("Squared error: lower is better", "loss J", (-4e4, 5.9e5), [0, 5e5]),
    }

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic([["houses", name] for name in scales], width_ratios=[1.4, 1])
        left = panels["houses"]
        left.set(xlim=(42.5, 84), ylim=prices, xlabel=AREA, ylabel="price")
        left.set_title("Each bar is the density at a real price")
        shades = [moving_area(left, f"bell {k}", style.SKY, 0.4) for k in range(3)]
        rims = moving(left, "bells", "a bell's tail", color=style.SKY, linewidth=1.3, zorder=1.5)
        line = moving(left, "line", **style.MODEL)
        tag(line, "prediction", "above left", along=0.93)
        noise = moving(left, "noise", **style.RESIDUAL)
        bars = moving(left, "bars", color=style.INDIGO, linewidth=5, solid_capstyle="butt")
        houses = moving(left, "houses", **style.HOUSE)
        houses.set_data(x, y)
        tag(houses, "real price", "above left", along=0, weight="normal", gap=2)
        draggable(left, y="theta", at=lambda theta: (ends[1], ends[1] * theta))

        scores, dots = {}, {}
        for name, (title, label, limits, ticks) in scales.items():
            axes = panels[name]
            axes.axvline(best, **style.GUIDE)
            axes.set(xlim=(75, 107), ylim=limits, yticks=ticks, ylabel=label, title=title)
            axes.tick_params(labelbottom=name == "loss")
            colour = style.RED if name == "loss" else style.INDIGO
            scores[name] = moving(axes, name, color=colour)
            dots[name] = moving(axes, f"{name} now", **style.NOW)
        panels["loss"].set(xlabel="θ (price per m²)", yticklabels=["0", "500k"])
        note(panels["loss"], best, 4.4e5, "best θ", "right")
        figure.align_ylabels([panels[name] for name in scales])

        def update(theta: float, sigma: int) -> str:
            centres = theta * x[:, None]
            up = centres + sigma * np.linspace(-3.5, 3.5, 43)
            across = x[:, None] + BELL_WIDTH * bell(up - centres, sigma)
            rims.set_data(_with_gaps(across), _with_gaps(up))
            for k, shade in enumerate(shades):
                shade.set_xy([(x[k], up[k, 0]), *zip(across[k], up[k]), (x[k], up[k, -1])])
            densities = bell(y - theta * x, sigma)
            reach = x + BELL_WIDTH * densities
            bars.set_data(*segments(x, y, reach, y))
            noise.set_data(*segments(x, y, x, theta * x))
            product = " × ".join(f"{d:.5f}" if d >= 1e-4 else power_text(d, 2) for d in densities)
            line.set_data(ends, theta * ends)
            minus_log = 1.5 * np.log(2 * np.pi * sigma**2) + 3 * squared / sigma**2
            curves = [np.exp(minus_log.min() - minus_log), minus_log, squared]
            for name, values in zip(scales, curves):
                scores[name].set_data(thetas, values)
                dots[name].set_data([theta], [np.interp(theta, thetas, values)])
            return (
                f"At θ = {theta:g} the three bars are multiplied: {product}.\n"
                f"So L = {power_text(densities.prod(), 2)}, and −ln L = {-np.log(densities).sum():.1f}."
                + (
                    " A bar far out in a tail is too short to see."
                    if densities.min() < 1e-4
                    else ""
                )
            )

        return update

    return Live(
        draw,
        "Left: three sideways bells centred on a line, each with a bar at a real price. Right: the "
        "likelihood peaks at the θ at which minus its logarithm and the squared error are lowest.",
        size=(10, 3.9),
        theta=slider("price per m², θ", 76, 106, 86, 0.25),
        sigma=slider("noise σ", 250, 800, 350, 10),
    )


def residual_histograms(residuals: dict[str, Array]) -> Still:
    """Each set of residuals against the bell curve, with the values that are far out marked."""
    scores = {name: _scores(values) for name, values in residuals.items()}
    together = np.concatenate([[-4, 4], *scores.values()])
    low, high = math.floor(together.min() - BIN), math.ceil(together.max() + BIN)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(scores), sharey=True, squeeze=False)[0]
        for axes, (name, z) in zip(panels, scores.items()):
            axes.add_patch(Polygon(_bars(z, low, high), **BARS))
            _bell_to_compare(axes)
            far = z[np.abs(z) > 4]
            axes.plot(far, np.full(len(far), 0.02), "o", color=style.RED, mec="white")
            words = f"{len(far) or 'none'} beyond ±4"
            note(axes, high, 0.075, words, "left", color=style.RED, weight="bold", gap=0)
            axes.set(xlim=(low, high), title=f"Noise in {name}: a bell?")
        panels[0].set_ylim(bottom=0)

    return Still(
        draw,
        "For prices, the histogram of the noise is more pointed than the bell, and has a long tail "
        "on the right. For logarithms of prices it follows the bell.",
        size=(10, 3.5),
    )
