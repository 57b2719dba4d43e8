"""Lesson 02: likelihood, and the bell's formula."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.maximum_likelihood.figures.pieces import (
    HOUSE_SIGMA,
    THETA,
    BellsOnALine,
    densities_and_bell,
    laplace,
    random_effects,
)
from gdlib.live import Live, Still, Update, draggable, moving, playable, slider, style
from gdlib.live.drawing import bell
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import moving_area
from gdlib.live.numbers import decimal_text, equals_sign, fixed_text, power_text, short_text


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
            likelihood = math.prod(chances)
            shown = decimal_text(likelihood, 4)
            sign = equals_sign(likelihood, float(shown))
            return f"At θ = {theta:g}, L = {product} {sign} {shown}."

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
        area = blank(panels["shape"], "area", -8, 1.17, "right", color=style.BLUE)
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
    sums = random_effects("lopsided", (40, 10_000)).sum(axis=0) / np.sqrt(40)

    def draw(figure: Figure) -> None:
        axes, z = figure.subplots(), np.linspace(-4, 4, 161)
        densities_and_bell(axes, sums, -4, 4, "with the square")
        (pointed,) = axes.plot(z, laplace(z), color=style.GREEN)
        tag(pointed, "dropping the sign instead", "right", along=0.51, gap=9)
        axes.set(ylim=(0, 0.76), title="Which curve do the sums of 40 effects follow?")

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
        houses = BellsOnALine(left, "Multiply these three bars")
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
