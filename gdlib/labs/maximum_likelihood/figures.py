"""Figures for lesson 02."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import AREA, three_houses
from gdlib.live import Live, Still, Update, moving, notches, slider, style
from gdlib.live.drawing import bell, legend
from gdlib.solvers.objective import losses_along

EDGES = np.linspace(-5, 8, 66)


def _outline(values: Array) -> tuple[Array, Array]:
    """A histogram of standardised values, with area 1, as one line."""
    counts = np.histogram((values - values.mean()) / values.std(), EDGES)[0]
    return np.repeat(EDGES, 2)[1:-1], np.repeat(counts / len(values) / 0.2, 2)


def many_effects() -> Live:
    """Sums of lopsided effects turn into a bell."""
    totals = np.cumsum(np.random.default_rng(0).exponential(size=(100, 10_000)) - 1, axis=0)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.plot(*_outline(totals[0]), color=style.GREY)
        z = np.linspace(-5, 5, 200)
        right.plot(z, bell(z), label="the bell curve", **style.GUIDE)
        outline = moving(right, "histogram", label="10,000 houses", **style.MODEL)
        for axes, title in [(left, "one effect"), (right, "the sum")]:
            axes.set(xlim=(-5, 5), ylim=(0, 1), title=title, ylabel="density")
            axes.set_xlabel("standard deviations from the mean")
        legend(figure)

        def update(effects: int) -> str:
            noise = totals[effects - 1]
            outline.set_data(*_outline(noise))
            below = (noise < noise.mean()).mean()
            return f"{below:.0%} of the sums lie below their mean. For a bell curve it is 50%."

        return update

    alt = "One effect has a lopsided histogram. The sum of twenty is close to a bell curve."
    return Live(draw, alt, effects=notches("number of effects", [1, 2, 3, 5, 10, 20, 50, 100], 20))


def bells() -> Live:
    """A bell curve round each prediction, and three ways to score θ."""
    loss, thetas = three_houses(), np.linspace(75, 107, 129)
    x, y, squared = loss.X1[:, 0], loss.y, losses_along(loss, thetas[:, None])
    titles = {
        "likelihood": "likelihood ÷ its peak",
        "minus log": "−ln(likelihood)",
        "loss": "loss J",
    }

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic([["houses", name] for name in titles])
        left = panels["houses"]
        left.plot(x, y, label="a house", **style.HOUSE)
        line = moving(left, "line", label="prediction", **style.MODEL)
        curves = moving(left, "bells", label="density of prices", color=style.GREY, linewidth=1)
        bars = moving(left, "bars", label="density at the real price", color=style.INDIGO, lw=3)
        left.set(xlim=(46, 82), ylim=(2800, 8500), xlabel=AREA, ylabel="price")
        scores = {name: moving(panels[name], name, color=style.INDIGO) for name in titles}
        dots = {name: moving(panels[name], f"{name} now", **style.NOW) for name in titles}
        for (name, title), heights in zip(titles.items(), [(0, 1.15), (20, 36), (0, 5.5e5)]):
            panels[name].axvline(1000 / 11, **style.GUIDE)
            panels[name].set(xlim=(75, 107), ylim=heights, yticks=[], xticks=[])
            panels[name].set_title(title, loc="left", size=11, pad=2)
        panels["loss"].set(xticks=[80, 85, 90, 95, 100, 105], xlabel="θ (price per m²)")
        legend(figure)

        def update(theta: float, sigma: int) -> str:
            offsets, gap = np.append(np.linspace(-4, 4, 49) * sigma, np.nan), np.full(3, np.nan)
            wide = 6000  # m² on the page per unit of density
            across = x[:, None] + wide * bell(offsets, sigma)
            curves.set_data(across.ravel(), (theta * x[:, None] + offsets).ravel())
            each = bell(y - theta * x, sigma)
            bars.set_data(np.c_[x, x + wide * each, gap].ravel(), np.c_[y, y, gap].ravel())
            line.set_data([46, 82], [46 * theta, 82 * theta])
            minus_log = 1.5 * np.log(2 * np.pi * sigma**2) + 3 * squared / sigma**2
            for name, values in zip(
                titles, [np.exp(minus_log.min() - minus_log), minus_log, squared]
            ):
                scores[name].set_data(thetas, values)
                dots[name].set_data([theta], [np.interp(theta, thetas, values)])
            return f"Likelihood {each.prod():.2e}; minus its logarithm {-np.log(each).sum():.2f}."

        return update

    return Live(
        draw,
        "Left: sideways bell curves centred on a line. Right: the likelihood peaks at the same θ "
        "at which its negative logarithm and the squared error are lowest.",
        size=(9, 4.1),
        theta=slider("price per m², θ", 76, 106, 86, 0.5),
        sigma=slider("noise σ", 250, 800, 350, 25),
    )


def residual_histograms(residuals: dict[str, Array]) -> Still:
    """Each set of residuals against the bell curve."""

    def draw(figure: Figure) -> None:
        z = np.linspace(-5, 5, 200)
        for axes, (title, values) in zip(figure.subplots(1, 2, sharey=True), residuals.items()):
            axes.plot(z, bell(z), label="the bell curve", **style.GUIDE)
            axes.plot(*_outline(values), label="real noise", **style.MODEL)
            axes.set(title=title, xlabel="standard deviations from the mean")
        figure.axes[0].set_ylabel("density")
        legend(figure)

    return Still(
        draw, "Raw prices give a histogram that is too pointed. Log prices fit the bell well."
    )
