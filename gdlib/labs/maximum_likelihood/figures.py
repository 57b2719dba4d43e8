"""Figures for lesson 02."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.ticker import PercentFormatter

from gdlib.inputs import Array
from gdlib.labs.examples import AREA, PRICE, least_squares, three_houses
from gdlib.live import Live, Still, Update, choice, draggable, moving, playable, slider, style
from gdlib.live.controls import notches
from gdlib.live.drawing import bell, segments, until
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads, moving_area, moving_dots
from gdlib.live.numbers import decimal_text, fixed_text, power_text, short_text
from gdlib.losses import SquaredError
from gdlib.solvers.objective import losses_along

BIN = 0.25  # standard deviations
BARS: style.Style = {"facecolor": style.SKY, "edgecolor": "white", "linewidth": 0.5}
BELL_WIDTH = 5800  # m² on the page for each unit of density
HOUSE_SIGMA = 350
LATE, PER_MINUTE = "noise ε (minutes late)", "density (probability per minute)"
THETA = "price per m², θ"


def _rectangles(edges: Array, heights: Array) -> Array:
    """The corners of bars that stand side by side, four for each."""
    return np.column_stack([np.repeat(edges, 4)[2:-2], np.outer(heights, [0, 1, 1, 0]).ravel()])


def _histogram(values: Array, low: int, high: int) -> tuple[Array, Array]:
    """The edges of the bins, and the share of the values in each."""
    counts, edges = np.histogram(values, round((high - low) / BIN), (low, high))
    return edges, counts / len(values)


def _with_gaps(rows: Array) -> Array:
    """The rows end to end with nan between them, so that one line draws them all."""
    return np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()


def _area_between(low: float, high: float, sigma: float = 1) -> float:
    """The exact area under the bell."""
    return (math.erf(high / sigma / 2**0.5) - math.erf(low / sigma / 2**0.5)) / 2


def _laplace(noise: Array) -> Array:
    """The Laplace density with a standard deviation of 1."""
    return np.exp(-np.sqrt(2) * np.abs(noise)) / np.sqrt(2)


def _shares_of(axes: Axes, things: str) -> None:
    axes.set_ylabel(f"share of the {things}")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.locator_params("y", steps=[1, 5, 10], nbins=6)


def _bell_to_compare(axes: Axes, name: str, area: float = 1, animated: bool = False) -> Line2D:
    z = np.linspace(-4, 4, 81)
    (curve,) = axes.plot(z, area * bell(z), color=style.INK, animated=animated, gid=name)
    tag(curve, name, "above right", along=0.66, gap=3)
    axes.set_xlabel("standard deviations from the mean")
    return curve


def _densities_and_bell(axes: Axes, values: Array, low: int, high: int, name: str) -> None:
    """A histogram whose heights are densities, under the bell."""
    edges, shares = _histogram(values, low, high)
    axes.add_patch(Polygon(_rectangles(edges, shares / BIN), **BARS))
    _bell_to_compare(axes, name)
    axes.set(xlim=(low, high), ylabel="density")


class _BellsOnALine:
    """The three houses, a line to drag, and a sideways bell round each prediction."""

    ends = np.array([42.5, 82])

    def __init__(self, axes: Axes, title: str) -> None:
        loss = three_houses()
        self.x, self.y = loss.X1[:, 0], loss.y
        axes.set(xlim=(42.5, 84), ylim=(2200, 9000), xlabel=AREA, ylabel="price", title=title)
        self.shades = [moving_area(axes, f"bell {k}", style.SKY, 0.4) for k in range(3)]
        self.rims = moving(axes, "bells", color=style.SKY, lw=1.3, zorder=1.5)
        self.line = moving(axes, "line", **style.MODEL)
        tag(self.line, "prediction", "above", along=1, gap=12)
        self.noise = moving(axes, "noise", **style.RESIDUAL)
        self.bars = [
            moving(axes, f"bar {k}", color=style.INDIGO, linewidth=5, solid_capstyle="butt")
            for k in range(3)
        ]
        houses = moving(axes, "houses", **style.HOUSE)
        houses.set_data(self.x, self.y)
        tag(houses, "real price", "left", along=0, weight="normal", gap=7)
        draggable(axes, y="theta", at=lambda theta: (self.ends[1], self.ends[1] * theta))

    def show(self, theta: float, sigma: float = HOUSE_SIGMA) -> Array:
        """Move everything to this line and spread, and return the density at each real price."""
        x, y = self.x, self.y
        offsets = sigma * np.linspace(-3, 3, 43)
        across, up = x[:, None] + BELL_WIDTH * bell(offsets, sigma), theta * x[:, None] + offsets
        densities = bell(y - theta * x, sigma)
        for k, (shade, bar) in enumerate(zip(self.shades, self.bars)):
            shade.set_xy([(x[k], up[k, 0]), *zip(across[k], up[k]), (x[k], up[k, -1])])
            bar.set_data([x[k], x[k] + BELL_WIDTH * densities[k]], [y[k], y[k]])
        self.rims.set_data(_with_gaps(across), _with_gaps(up))
        self.noise.set_data(*segments(x, y, x, theta * x))
        self.line.set_data(self.ends, theta * self.ends)
        return densities


def _traced_likelihood(axes: Axes, thetas: Array, heights: Array) -> Callable[[float], None]:
    """A likelihood drawn only as far as the present θ, so that the peak is there to be found."""
    curve = moving(axes, "likelihood", color=style.INDIGO, linewidth=2.4)
    peak = moving(axes, "best", **style.BEST | {"markersize": 17})
    now = moving(axes, "likelihood now", **style.NOW)
    best = thetas[heights.argmax()]
    tag(peak, f"highest at θ = {best:g}", "above", gap=10)

    def show(theta: float) -> None:
        reached = thetas <= theta + 1e-9
        curve.set_data(thetas[reached], heights[reached])
        now.set_data([theta], [np.interp(theta, thetas, heights)])
        peak.set_data(*([[best], [heights.max()]] if theta > best else [[], []]))

    return show


def believable_prices() -> Live:
    """A bell round each prediction says how surprising each real price is."""

    def verdict(miss: float) -> str:
        sigmas = abs(miss) / HOUSE_SIGMA
        return "ordinary" if sigmas < 1.5 else "unusual" if sigmas < 2.5 else "very surprising"

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        houses = _BellsOnALine(axes, "The longer its bar, the easier a price is to believe")
        tops = [moving(axes, f"top {k}", color=style.INDIGO) for k in range(3)]
        words = [tag(top, "", "above", gap=7) for top in tops]

        def update(theta: float) -> str:
            houses.show(theta)
            misses = houses.y - theta * houses.x
            for top, label, x, miss in zip(tops, words, houses.x, misses):
                top.set_data([x + 2.5], [theta * x + max(miss, 3 * HOUSE_SIGMA)])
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


def _effects(kind: str, shape: tuple[int, int]) -> Array:
    """Random effects of one kind. Every kind has mean 0 and variance 1."""
    rng = np.random.default_rng(0)
    if kind == "lopsided":
        return rng.exponential(size=shape) - 1
    if kind == "flat":
        return rng.uniform(-np.sqrt(3), np.sqrt(3), shape)
    return rng.choice([-0.96, 0.96], shape) + rng.normal(0, 0.28, shape)


def many_effects() -> Live:
    """Sums of small effects turn into a bell, whatever the shape of one effect."""
    most, shown, houses = 40, 8, 10_000
    counts = np.arange(most + 1)

    def draw(figure: Figure, kind: str) -> Update:
        each = _effects(kind, (most, houses))
        totals = np.vstack([np.zeros(houses), each.cumsum(axis=0)])
        few = totals[:, -shown:]
        one, adding, sums = figure.subplots(1, 3, width_ratios=[0.8, 1.05, 1.35])
        single = _rectangles(*_histogram(each[0], -2, 5))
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
        target = _bell_to_compare(sums, "a bell", area=BIN, animated=True)
        _shares_of(sums, "houses")
        sums.set(xlim=(-4, 5), ylim=(0, 0.24), title="The sums of all 10,000 houses")

        def update(effects: float) -> str:
            count, so_far = math.ceil(effects), until(few, effects)
            across = np.tile(until(counts, effects), (shown, 1))
            paths.set_data(_with_gaps(across), _with_gaps(so_far.T))
            ends.set_data([effects] * shown, so_far[-1])
            part = effects - (count - 1)  # of the newest effect, while the figure glides
            spread = math.sqrt(count - 1 + part**2)
            edges, shares = _histogram((totals[count - 1] + part * each[count - 1]) / spread, -4, 5)
            histogram.set_xy(_rectangles(edges, shares))
            target.set_visible(count > 1)  # at the start it would give the answer away
            return (
                f"With {count} effect{'s' if count > 1 else ''} for each house, the sums have a "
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
            shares = np.array([_area_between(low, low + width) for low in edges[:-1]])
            k = len(shares) // 2  # the bin that begins at zero
            for name, heights in zip(bars, [shares, shares / width]):
                bars[name].set_xy(_rectangles(edges, heights))
                marked[name].set_xy(_rectangles(edges[k : k + 2], heights[k : k + 1]))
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
            strip.set_xy(np.vstack([(low, 0), _rectangles(edges, heights)]))
            curve.set_data(minutes, bell(minutes, sigma))
            name.text, name.along = f"σ = {sigma:g}", 0.5 - sigma / 12
            if low == high:
                return "A strip with no width has no area, so one exact value has probability 0."
            exact = _area_between(low, high, sigma)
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


def bent_coin() -> Live:
    """The likelihood of five tosses, for each guess at the probability of heads."""
    tosses = ["heads", "heads", "tails", "heads", "heads"]
    thetas = np.linspace(0, 1, 101)
    likelihoods = thetas**4 * (1 - thetas)

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.2])
        left.set(xlim=(-0.6, 4.6), ylim=(0, 1.12), xlabel="what we saw", ylabel="its probability")
        left.set(title="Multiply these five probabilities", xticks=range(5), xticklabels=tosses)
        colours = {"heads": style.BLUE, "tails": style.GOLD}
        bars = [
            moving(left, f"toss {k}", color=colours[toss], linewidth=34, solid_capstyle="butt")
            for k, toss in enumerate(tosses)
        ]
        numbers = [tag(bar, "", "above", gap=2) for bar in bars]
        right.set(
            xlim=(-0.03, 1.03), ylim=(-0.004, 0.1), title="to get one point of the likelihood"
        )
        right.set(xlabel="our guess θ for the probability of heads", ylabel="likelihood L")
        trace = _traced_likelihood(right, thetas, likelihoods)
        draggable(
            right,
            x="theta",
            at=lambda theta: (theta, np.interp(theta, thetas, likelihoods)),
            side="above",
        )

        def update(theta: float) -> str:
            chances = [theta if toss == "heads" else 1 - theta for toss in tosses]
            for k, chance in enumerate(chances):
                bars[k].set_data([k, k], [0, chance])
                numbers[k].text = f"{chance:.2g}"
            trace(theta)
            product = " × ".join(number.text for number in numbers)
            return f"At θ = {theta:g}, L = {product} ≈ {decimal_text(math.prod(chances), 4)}."

        return update

    return Live(
        draw,
        "Left: a bar for the probability of each of five tosses, if heads has probability 0.5. "
        "Right: their product, on a curve that is drawn only as far as that guess.",
        theta=playable(slider("probability of heads, θ", 0, 1, 0.5, 0.01), seconds=8),
    )


def powers_of_e() -> Still:
    """The graph of exp, with its values at whole numbers."""

    def draw(figure: Figure) -> None:
        axes, u = figure.subplots(), np.linspace(-3.3, 1.2, 100)
        axes.plot(u, np.exp(u), color=style.BLUE)
        for whole in range(-3, 2):
            (dot,) = axes.plot(whole, np.exp(whole), **style.NOW)
            tag(dot, f"{np.exp(whole):.2f}", "above left" if whole > 0 else "above", gap=5)
        (dot,) = axes.plot(-1.125, np.exp(-1.125), **style.NOW)
        dot.set_color(style.GOLD)
        tag(dot, f"{np.exp(-1.125):.3f}", "above left", gap=5)
        axes.set(xlim=u[[0, -1]], ylim=(0, 3.3), xlabel="the exponent u", ylabel="the power exp(u)")
        axes.set_title("Adding 1 to the exponent multiplies the power by e")

    return Still(
        draw,
        "The curve of e to the u. It is just above zero on the left, is 1 at u = 0, and "
        "climbs ever more steeply to the right.",
        size=(7.5, 3.3),
    )


def building_the_bell() -> Live:
    """The bell's formula in three stages, with one value of the noise followed through them."""
    grid = np.linspace(-8, 8, 161)
    looks = {
        "exponent": ("1. Work out the exponent", "−ε² / (2σ²)", (-8.6, 0.9)),
        "shape": ("2. Take exp of it", "exp(exponent)", (-0.04, 1.25)),
        "density": ("3. Make the area 1", "density", (-0.016, 0.5)),
    }

    def stages(noise: Array, sigma: float) -> list[Array]:
        exponent = -((noise / sigma) ** 2) / 2
        return [exponent, np.exp(exponent), bell(noise, sigma)]

    def draw(figure: Figure) -> Update:
        panels = dict(zip(looks, figure.subplots(1, 3)))
        curves, dots, numbers = {}, {}, {}
        for name, (title, label, limits) in looks.items():
            axes = panels[name]
            axes.set(xlim=(-8, 8), ylim=limits, xlabel="noise ε", ylabel=label, title=title)
            axes.set_xticks(range(-6, 7, 3))
            axes.axhline(0, color=style.PALE, linewidth=1)
            curves[name] = moving(axes, name, "the parabola", endless=True, color=style.BLUE)
            dots[name] = moving(axes, f"{name} now", **style.NOW)
            numbers[name] = tag(dots[name], "", "above right", gap=9)
        shades = {
            name: moving_area(panels[name], f"{name} area", style.SKY, 0.4)
            for name in ("shape", "density")
        }
        area = tag(moving(panels["shape"], "area", color=style.BLUE, linestyle=""), "", "right")
        area.line.set_data([-8], [1.17])
        note(panels["density"], -8, 0.468, "area 1", "right", color=style.BLUE, weight="bold")
        draggable(
            panels["exponent"],
            x="noise",
            at=lambda noise, sigma: (noise, float(stages(noise, sigma)[0])),
            side="below left",
        )

        def update(noise: float, sigma: float) -> str:
            values = np.ravel(stages(np.array(noise), sigma))
            for name, curve, value in zip(looks, stages(grid, sigma), values):
                curves[name].set_data(grid, curve)
                dots[name].set_data([noise], [value])
                numbers[name].text = decimal_text(value) if value > 0 else short_text(value, 3)
                numbers[name].direction = np.array([-1 if noise < 0 else 1, 1])
                if name in shades:
                    shades[name].set_xy([(grid[0], 0), *zip(grid, curve), (grid[-1], 0)])
            size = fixed_text(sigma * np.sqrt(2 * np.pi), 3)
            area.text = f"area {size}"
            exponent, shape, density = (label.text for label in numbers.values())
            return (
                f"At ε = {short_text(noise)} and σ = {sigma:g}, the exponent is {exponent}, and exp "
                f"of that is about {shape}.\nThe area under the middle curve is "
                f"{size}. Dividing by that gives a density of about {density}."
            )

        return update

    return Live(
        draw,
        "Three stages: an upside-down parabola, the bell of height 1 that exp makes of it, and "
        "that bell scaled to have area 1. A dot follows one value of the noise through all three.",
        size=(10, 3.5),
        noise=slider("noise ε", -4, 4, 3, 0.1),
        sigma=slider("spread σ", 1, 3, 2, 0.1),
    )


def square_or_no_square() -> Still:
    """The sums of 40 effects, under the curve made with a square and the one made without."""
    sums = _effects("lopsided", (40, 10_000)).sum(axis=0) / np.sqrt(40)

    def draw(figure: Figure) -> None:
        axes, z = figure.subplots(), np.linspace(-4, 4, 161)
        _densities_and_bell(axes, sums, -4, 4, "with the square")
        (pointed,) = axes.plot(z, _laplace(z), color=style.GREEN)
        tag(pointed, "dropping the sign instead", "right", along=0.51, gap=9)
        axes.set(ylim=(0, 0.76), title="The sums of 40 effects follow the square")

    return Still(
        draw,
        "A histogram of sums, and two curves. The rounded bell made with a square follows the bars. "
        "The curve made by dropping the sign has a sharp point, far above them.",
        size=(7.5, 3.4),
    )


def house_likelihood() -> Live:
    """The likelihood of the three houses, for each guess at the price per m²."""
    thetas, unit = np.linspace(76, 106, 301), 1e-10

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2, width_ratios=[1.4, 1])
        houses = _BellsOnALine(left, "Multiply these three bars")
        right.set(xlim=(75, 107), ylim=(-0.15, 4.5), title="to get one point of the likelihood")
        right.set(xlabel=THETA, ylabel=f"likelihood L, in units of {power_text(unit)}")
        each = bell(houses.y - np.outer(thetas, houses.x), HOUSE_SIGMA)
        trace = _traced_likelihood(right, thetas, each.prod(axis=1) / unit)

        def update(theta: float) -> str:
            densities = houses.show(theta)
            trace(theta)
            product = " × ".join(decimal_text(density, 4) for density in densities)
            return f"At θ = {theta:g}, L = {product} ≈ {power_text(densities.prod())}."

        return update

    return Live(
        draw,
        "Left: three sideways bells on a line, each with a bar at a real price. Right: the product "
        "of the bars, on a curve that is drawn only as far as the present θ.",
        size=(10, 3.9),
        theta=playable(slider(THETA, 76, 106, 90, 0.5), seconds=8),
    )


def logarithm() -> Live:
    """The graph of ln, on which the heights for two numbers add up to that for their product."""
    colours = {"a": style.BLUE, "c": style.GOLD, "a × c": style.INK}

    def draw(figure: Figure) -> Update:
        graph, stack = figure.subplots(1, 2, width_ratios=[2.2, 1], sharey=True)
        grid = np.geomspace(0.02, 5.1, 120)
        (curve,) = graph.plot(grid, np.log(grid), color=style.GREY)
        tag(curve, "ln", "below", along=0.99)
        graph.set(xlim=(-0.1, 5.1), ylim=(-2.7, 2.1), xticks=range(6), xlabel="a number")
        graph.set(ylabel="its logarithm", title="Multiply two numbers")
        stack.set(xlim=(-0.5, 2.7), xticks=range(3), xticklabels=["ln a", "+ ln c", "= ln(a × c)"])
        stack.set_title("and their logarithms add")
        for axes in (graph, stack):
            axes.axhline(0, color=style.PALE, linewidth=1, zorder=1)
        stems, names, arrows, numbers = [], [], [], []
        joins = moving(stack, "joins", **style.GUIDE)
        for name, colour in colours.items():
            stems.append(moving(graph, name, color=colour, lw=3, marker="o", markevery=[1]))
            names.append(tag(stems[-1], name, "above", gap=10))
            arrows.append(arrowheads(moving(stack, f"ln {name}", color=colour, linewidth=3)))
            numbers.append(tag(arrows[-1], "", "right", along=0.5, gap=4))
        draggable(graph, x="a", at=lambda a: (a, np.log(a)), says="")
        draggable(graph, x="c", at=lambda c: (c, np.log(c)), side="below right")

        def update(a: float, c: float) -> str:
            logs = np.log([a, c, a * c])
            for k, (number, start) in enumerate([(a, 0), (c, logs[0]), (a * c, 0)]):
                stems[k].set_data([number, number], [0, logs[k]])
                arrows[k].set_data([k, k], [start, start + logs[k]])
                numbers[k].text = fixed_text(logs[k])
                # Beside a very short arrow, the number would lie on the dotted line.
                numbers[k].direction = np.array([1, int(abs(logs[k]) < 0.3)])
            for label, log in zip(names, logs[:2]):
                label.along = float(log > 0)  # the upper end of its stem
            names[2].direction = np.array([1, -1] if logs[2] < 0 else [0, 1])
            joins.set_data(*segments([0, 1], logs[::2], [1, 2], logs[::2]))
            first, second, both = (label.text for label in numbers)
            return (
                f"To two decimals, ln {a:g} = {first} and ln {c:g} = {second}. "
                f"The product is {a * c:g}, and ln {a * c:g} = {both}."
            )

        return update

    return Live(
        draw,
        "Left: the rising curve of ln, with its heights at 1.5, 2 and 3. Right: arrows as long as the "
        "first two heights, placed end to end, reach as far as the third.",
        size=(10, 4.2),
        a=slider("a", 0.3, 2.2, 1.5, 0.1),
        c=slider("c", 0.3, 2.2, 2, 0.1),
    )


def _density_and_minus_ln(figure: Figure, first: str, second: str) -> tuple[Axes, Axes]:
    """Two panels with these titles: for densities, and for minus their logarithms."""
    left, right = figure.subplots(1, 2)
    left.set(xlim=(-4, 4), xlabel="residual r", ylabel="density", title=first)
    right.set(xlim=(-4, 4), ylim=(0, 9), xlabel="residual r", ylabel="−ln(density)", title=second)
    return left, right


def minus_ln_of_the_bell() -> Still:
    """The bell beside minus its logarithm, with the same four residuals marked on both."""

    def draw(figure: Figure) -> None:
        left, right = _density_and_minus_ln(
            figure, "Take −ln of every height of the bell", "and this is what you get"
        )
        r = np.linspace(-4, 4, 129)
        left.fill_between(r, bell(r), color=style.SKY, alpha=0.4, linewidth=0)
        left.plot(r, bell(r), color=style.BLUE)
        right.plot(r, -np.log(bell(r)), color=style.RED)
        for residual, density in enumerate(bell(np.arange(4))):
            (dot,) = left.plot(residual, density, **style.NOW, clip_on=False)
            tag(dot, decimal_text(density), "above right", gap=3)
            (dot,) = right.plot(residual, -np.log(density), **style.NOW)
            tag(dot, f"{-np.log(density):.2f}", "right" if residual else "above")
        left.set(xlim=(-4, 4.8), ylim=(0, 0.46))
        right.set_xlim(-4, 4.8)

    return Still(
        draw,
        "Left: a bell, with dots at residuals of 0, 1, 2 and 3. Right: minus the logarithm of "
        "each height, which is lowest at zero and rises ever more steeply on both sides.",
        size=(9, 3.4),
    )


def bells() -> Live:
    """A bell curve round each prediction, and three ways to score θ."""
    loss, thetas = three_houses(), np.linspace(80.5, 101.5, 211)
    squared, (best,) = losses_along(loss, thetas[:, None]), least_squares(loss)
    scales = {
        "likelihood": ("Likelihood L: higher is better", "L ÷ peak", (-0.12, 1.2), [0, 1]),
        "minus log": ("−ln L: lower is better", "above lowest", (-0.9, 7), [0, 3, 6]),
        "loss": ("Squared error: lower is better", "loss J", (2.5e4, 2.7e5), [1e5, 2e5]),
    }

    def draw(figure: Figure) -> Update:
        panels = figure.subplot_mosaic([["houses", name] for name in scales], width_ratios=[1.4, 1])
        houses = _BellsOnALine(panels["houses"], "Each bar is the density at a real price")
        scores, stars, dots = {}, {}, {}
        for name, (title, label, limits, ticks) in scales.items():
            axes = panels[name]
            axes.axvline(best, **style.GUIDE)
            axes.set(xlim=thetas[[0, -1]], ylim=limits, yticks=ticks, ylabel=label, title=title)
            axes.tick_params(labelbottom=name == "loss")
            colour = style.RED if name == "loss" else style.INDIGO
            scores[name] = moving(axes, name, color=colour)
            star = style.BEST | {"color": colour, "markersize": 19, "zorder": 3}
            stars[name] = moving(axes, f"{name} best", **star)
            dots[name] = moving(axes, f"{name} now", **style.NOW)
        panels["loss"].set(xlabel=THETA, yticklabels=["100k", "200k"])
        note(panels["loss"], best, 2.2e5, "least J", "right")
        figure.align_ylabels([panels[name] for name in scales])

        def update(theta: float, sigma: int) -> str:
            densities = houses.show(theta, sigma)
            minus_log = -np.log(bell(houses.y - np.outer(thetas, houses.x), sigma)).sum(axis=1)
            rise = minus_log - minus_log.min()
            for name, values in zip(scales, [np.exp(-rise), rise, squared]):
                k = values.argmax() if name == "likelihood" else values.argmin()
                stars[name].set_data([thetas[k]], [values[k]])
                scores[name].set_data(thetas, values)
                dots[name].set_data([theta], [np.interp(theta, thetas, values)])
            return (
                f"At θ = {theta:g} and σ = {sigma}, L = {power_text(densities.prod(), 2)}, "
                f"−ln L = {-np.log(densities).sum():.1f} "
                f"({np.interp(theta, thetas, rise):.1f} above its lowest) and J = {loss([theta]):,.0f}."
            )

        return update

    return Live(
        draw,
        "Left: three sideways bells centred on a line, each with a bar at a real price. Right: the "
        "likelihood, minus its logarithm, and the squared error, each plotted against θ.",
        size=(10, 5.4),
        theta=slider(THETA, 81, 101, 84, 0.25),
        sigma=slider("spread σ", 300, 600, HOUSE_SIGMA, 10),
    )


def two_zero_slopes() -> Live:
    """Each slope of the loss is zero along a line of the map. The best fit is where they cross."""
    x, y = np.array([0.0, 1, 2, 3]), np.array([2.0, 5, 4, 9])
    loss, ends = SquaredError(x, y), np.array([-0.3, 3.3])

    def draw(figure: Figure) -> Update:
        plants, bowl = figure.subplots(1, 2, width_ratios=[1, 1.35])
        plants.set(xlim=ends, ylim=(-1.7, 12), xlabel="weeks, x", ylabel="height y (cm)")
        plants.set(title="A line through four plants", xticks=x, yticks=range(0, 13, 2))
        line = moving(plants, "line", "the line", endless=True, **style.MODEL)
        misses = moving(plants, "residuals", "the end of a miss", **style.RESIDUAL)
        moving(plants, "plants", **style.NOW).set_data(x, y)

        contour_map(bowl, loss, (-2, 6), (-0.5, 4.5))
        bowl.set(xlabel="bias b", ylabel="weight w", aspect="equal")
        bowl.set_title("Where is each slope of the loss zero?")
        biases = np.linspace(-2, 6, 41)
        for name, factor, colour, along in [
            ("b", x**0, style.WINE, 0.08),
            ("w", x, style.GREEN, 0.79),
        ]:
            weights = ((factor * y).mean() - biases * factor.mean()) / (factor * x).mean()
            (level,) = bowl.plot(biases, weights, color=colour, scalex=False, scaley=False)
            tag(level, f"∂J/∂{name} = 0", "above right", along, gap=2)
        draggable(bowl, x="b", y="w", side="left")

        def update(b: float, w: float) -> str:
            r = b + w * x - y
            line.set_data(ends, b + w * ends)
            misses.set_data(*segments(x, y, x, y + r))
            listed = ", ".join(short_text(each) for each in r)
            return (
                f"At b = {short_text(b)} and w = {w:g}, the residuals are {listed}.\n"
                f"So ∂J/∂b = {fixed_text(r.mean())} and ∂J/∂w = {fixed_text((r * x).mean())}."
            )

        return update

    return Live(
        draw,
        "Left: four points and a line that misses them. Right: the contour map of the loss, crossed "
        "by one straight line where the slope for b is zero, and another where the slope for w is.",
        size=(10, 4.1),
        b=slider("bias b", -1.5, 5.5, 3.5, 0.1),
        w=slider("weight w", 0, 4, 1, 0.1),
    )


def choosing_sigma() -> Still:
    """The negative log-likelihood of the three houses at their best line, against σ."""
    loss = three_houses()
    r = loss.X1 @ least_squares(loss) - loss.y

    def minus_log(sigmas: Array) -> Array:
        return -np.log(bell(r[:, None] / sigmas) / sigmas).sum(axis=0)

    def draw(figure: Figure) -> None:
        axes, sigmas = figure.subplots(), np.arange(140, 1201)
        (curve,) = axes.plot(sigmas, minus_log(sigmas), color=style.INDIGO)
        tag(curve, "bells too narrow", "right", along=0.01)
        tag(curve, "bells too wide", "above left", along=0.97)
        best = sigmas[[minus_log(sigmas).argmin()]]
        (star,) = axes.plot(best, minus_log(best), **style.BEST)
        tag(star, f"σ = {best[0]}", "below", gap=8)
        axes.set(xlim=(0, 1200), ylim=(21, 26.5), xlabel="spread σ", ylabel="−ln L")
        axes.set_title("One width of bell suits the three houses best")

    return Still(
        draw,
        "The negative log-likelihood against σ. It falls steeply to its lowest point at 337, and "
        "then rises slowly.",
        size=(7.5, 3.3),
    )


def residual_histograms(residuals: dict[str, Array]) -> Still:
    """Each set of residuals against the bell curve, with the values that are far out marked."""
    scores = {name: (values - values.mean()) / values.std() for name, values in residuals.items()}
    together = np.concatenate([[-4, 4], *scores.values()])
    low, high = math.floor(together.min() - BIN), math.ceil(together.max() + BIN)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(scores), sharey=True, squeeze=False)[0]
        for axes, (name, z) in zip(panels, scores.items()):
            _densities_and_bell(axes, z, low, high, "a bell")
            far = z[z > 4]
            axes.plot(far, np.full(len(far), 0.02), "o", color=style.RED, mec="white")
            words = f"{len(far) or 'none'} above +4"
            note(axes, high, 0.07, words, "left", color=style.RED, weight="bold", gap=0)
            axes.set_title(f"Noise in {name}: a bell?")
            axes.label_outer()
        panels[0].set_ylim(bottom=0)

    return Still(
        draw,
        "For prices, the histogram of the noise is more pointed than the bell, and has a long tail "
        "on the right. For logarithms of prices it follows the bell.",
        size=(10, 3.5),
    )


def residuals_by_area(area: Array, residuals: dict[str, Array]) -> Still:
    """Each set of residuals against area in m², with their spread in each quarter of the houses."""
    edges = np.quantile(area, np.linspace(0, 1, 5))
    quarter = np.digitize(area, edges[1:-1], right=True)

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, len(residuals), squeeze=False)[0]
        for axes, (name, values) in zip(panels, residuals.items()):
            groups = [values[quarter == k] for k in range(4)]
            means, spreads = np.transpose([(group.mean(), group.std()) for group in groups])
            axes.plot(area, values, **style.DATA | {"alpha": 0.35, "markeredgewidth": 0})
            across = np.repeat(edges, 2)[1:-1]
            down, up = np.repeat([means - spreads, means + spreads], 2, axis=1)
            axes.fill_between(across, down, up, color=style.SKY, alpha=0.25, linewidth=0)
            axes.plot(across, down, color=style.BLUE)
            (top,) = axes.plot(across, up, color=style.BLUE)
            tag(top, f"σ = {spreads[0]:.3g}", "above", along=0.05, gap=16)
            tag(top, f"σ = {spreads[-1]:.3g}", "above", along=0.97, gap=16)
            axes.set(xlim=(0, None), xlabel=AREA, ylabel="noise", title=f"Noise in {name}: one σ?")

    return Still(
        draw,
        "The noise plotted against area. For prices it fans out, and is three times as wide for the "
        "largest houses as for the smallest. For logarithms of prices it stays in a band of nearly one width.",
        size=(10, 3.7),
    )


def laplace_and_bell() -> Still:
    """Two densities with a standard deviation of 1, and the loss that each leads to."""
    r = np.linspace(-4, 4, 161)
    densities = {
        "bell": (bell(r), style.INK, 0.63, "a parabola", "left"),
        "Laplace": (_laplace(r), style.GREEN, 0.52, "a V", "below right"),
    }

    def draw(figure: Figure) -> None:
        left, right = _density_and_minus_ln(figure, "Two shapes of noise", "give two losses")
        for name, (density, colour, along, shape, side) in densities.items():
            (curve,) = left.plot(r, density, color=colour)
            tag(curve, name, "right", along=along, gap=9)
            (curve,) = right.plot(r, -np.log(density), color=colour)
            tag(curve, shape, side, along=0.93)
        left.set_ylim(0, 0.75)

    return Still(
        draw,
        "Left: the Laplace density is more pointed than the bell. Right: minus its logarithm is a "
        "V with straight sides, which lies below the bell's parabola for large residuals.",
        size=(9, 3.4),
    )


def _least_absolute(x: Array, y: Array) -> Array:
    """The (b, w) with the least absolute error. Some best line passes through two of the points."""
    i, j = np.transpose(list(combinations(range(len(x)), 2)))
    w = (y[j] - y[i]) / (x[j] - x[i])
    b = y[i] - w * x[i]
    best = np.abs(b[:, None] + np.outer(w, x) - y).sum(axis=1).argmin()
    return np.array([b[best], w[best]])


def outlier() -> Live:
    """One wild price pulls the least-squares line after it, but not that of least absolute error."""
    x = np.array([50.0, 65, 80, 90, 105, 120, 130, 150, 140])
    others, ends = np.array([160.0, 180, 255, 260, 325, 345, 395, 440]), np.array([40, 160])

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        axes.set(
            xlim=(40, 190), ylim=(0, 1300), xlabel=AREA, ylabel=PRICE, xticks=range(40, 161, 20)
        )
        axes.set_title("How far can one house move each line?")
        colours = {"squared": style.RED, "absolute": style.GREEN}
        lines = {name: moving(axes, name, color=c, linewidth=2.4) for name, c in colours.items()}
        for name, line in lines.items():
            tag(line, f"{name} error")
        houses = moving(axes, "houses", **style.HOUSE)
        draggable(axes, y="price", at=lambda price: (x[-1], price), side="above")

        def update(price: int) -> str:
            y = np.append(others, price)
            fits = [least_squares(SquaredError(x, y)), _least_absolute(x, y)]
            for line, (b, w) in zip(lines.values(), fits):
                line.set_data(ends, b + w * ends)
            houses.set_data(x, y)
            return (
                f"With that house at {price}, the weight w is {fits[0][1]:.2f} for squared error, "
                f"and {fits[1][1]:.2f} for absolute error."
            )

        return update

    return Live(
        draw,
        "Nine houses lie close to two lines that almost coincide, one with the least squared error "
        "and one with the least absolute error. One house has a ring to drag.",
        price=slider("price of one house", 100, 1200, 440, 20),
    )
