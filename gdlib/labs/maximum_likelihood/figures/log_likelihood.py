"""Lesson 02: the logarithm turns likelihood into squared error."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import least_squares, three_houses
from gdlib.labs.maximum_likelihood.figures.pieces import (
    HOUSE_SIGMA,
    THETA,
    BellsOnALine,
    density_and_minus_ln,
)
from gdlib.live import Live, Still, Update, draggable, moving, slider, style
from gdlib.live.drawing import bell, segments
from gdlib.live.labels import note, tag
from gdlib.live.maps import contour_map
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import decimal_text, fixed_text, power_text, short_text
from gdlib.losses import SquaredError
from gdlib.solvers.objective import losses_along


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
            hundredths = np.round(100 * logs)
            adds_up = hundredths[0] + hundredths[1] == hundredths[2]
            remark = "" if adds_up else "\nThe sum looks wrong by 0.01 only because we rounded."
            return (
                f"To two decimals, ln {a:g} = {first} and ln {c:g} = {second}. "
                f"The product is {a * c:g}, and ln {a * c:g} = {both}.{remark}"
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


def minus_ln_of_the_bell() -> Still:
    """The bell beside minus its logarithm, with the same four residuals marked on both."""

    def draw(figure: Figure) -> None:
        left, right = density_and_minus_ln(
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
        houses = BellsOnALine(panels["houses"], "Each bar is the density at a real price")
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
