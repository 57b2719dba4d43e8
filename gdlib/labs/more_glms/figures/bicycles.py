"""Lesson 12: Poisson regression on the real bicycle counts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.data import standardise
from gdlib.inputs import Array
from gdlib.labs.examples import least_squares
from gdlib.labs.learner_paths import by_gradient, compare_paths
from gdlib.labs.more_glms.figures.pieces import (
    RIDERS,
    TEMPERATURE,
    bike_days,
    log_factorials,
    poisson,
)
from gdlib.live import Live, Still, Update, choice, draggable, log_slider, moving, slider, style
from gdlib.live.drawing import segments
from gdlib.live.labels import blank, note, tag
from gdlib.live.marks import moving_area, moving_dots, still_arrow
from gdlib.losses import Poisson, SquaredError
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.second_order import newton

KINDS = {"working days": style.SLATE, "days off": style.GOLD}
DAY: style.Style = style.DATA | {"markersize": 3.7, "markeredgewidth": 0}
SPAN = (-7, 39)  # °C


def bars_along_the_curve() -> Live:
    """The mean exp(b + wx) over the working days, with Poisson bars at four temperatures."""
    temperature, off, count = bike_days()
    x, y = temperature[~off], count[~off]
    grid, stations, counts = np.linspace(*SPAN, 70), np.array([0, 10, 20, 30]), np.arange(93)
    length = 40  # °C of bar for a probability of 1

    def draw(figure: Figure) -> Update:
        axes = figure.subplots()
        moving_dots(axes, "days", f"a day with {y.max():.0f} riders", **DAY).set_data(x, y)
        axes.vlines(stations, 0, 85, color=style.PALE, linewidth=0.8)
        axes.set(xlim=SPAN, ylim=(-1, 93), xlabel=f"x = {TEMPERATURE}", ylabel=RIDERS)
        axes.set_title("Each temperature has its own Poisson bars, around the curve")
        thin: style.Style = {"color": style.SKY, "linewidth": 2, "solid_capstyle": "butt"}
        sideways = [moving(axes, f"bars at {at}", **thin) for at in stations]
        curve = moving(axes, "curve", "the curve", **style.MODEL)
        numbers = [blank(axes, f"mean at {at}", at, 88.5, color=style.BLUE) for at in stations]
        # The rings stand beyond the bars, so as to hide none.
        draggable(axes, y="b", at=lambda b, w: (-4, np.exp(b - 4 * w)), says="drag b", side="above")
        draggable(axes, y="w", at=lambda b, w: (36, np.exp(b + 36 * w)), says="drag w")

        def update(b: float, w: float) -> str:
            curve.set_data(grid, np.exp(b + w * grid))
            for at, line, words in zip(stations, sideways, numbers):
                mean = np.exp(b + w * at)
                p = poisson(counts, mean)
                likely = p > 0.001
                line.set_data(
                    *segments(at, counts[likely], at + length * p[likely], counts[likely])
                )
                words.text = f"mean {mean:.1f}"
            miss = np.abs(np.exp(b + w * x) - y).mean()
            return f"On average, the curve misses a day's count by {miss:.1f} riders."

        return update

    return Live(
        draw,
        "Riders against temperature on working days, with a rising curve that lies too low. Four "
        "sets of Poisson bars lie on their sides along the curve.",
        size=(9, 4.8),
        b=slider("bias b", 1.2, 3.5, 2.3, 0.05),
        w=slider("weight w", 0, 0.07, 0.03, 0.001),
    )


class _MeanSurprise(Poisson):
    """The Poisson loss with its constant put back, so that it is positive and suits a log axis."""

    def cost(self, z: Array, y: Array) -> Array:
        return super().cost(z, y) + log_factorials(y)


def your_gradient(poisson_gradient: Callable[..., Any] | None = None) -> Live:
    """Descent on the working days with the learner's ``poisson_gradient``."""
    temperature, off, count = bike_days()
    loss = _MeanSurprise(standardise(temperature[~off]), count[~off])
    rate = log_slider("learning rate", 0.001, 1, 0.01)
    steps, view = by_gradient(poisson_gradient, loss), ((0, 5), (-1, 2))
    return compare_paths(steps, loss, (2, -0.5), view, rate, newton(loss).theta)


def _poisson_means() -> Array:
    """The best Poisson model's prediction for each of `bike_days`, from its two features."""
    temperature, off, count = bike_days()
    loss = Poisson(standardise(np.column_stack([temperature, off])), count)
    return loss.predict(gradient_descent(loss, 0.01, 200).theta)


def _both_kinds(
    axes: Axes, days: list[tuple[Array, Array]], predictions: list[Array], alpha: float = 0.5
) -> None:
    """The working days and the days off, each in order of temperature, with a model's curves."""
    for (x, y), predicted, colour in zip(days, predictions, KINDS.values()):
        look: style.Style = DAY | {"color": colour, "alpha": alpha}
        axes.plot(x, y, **look)
        axes.plot(x, predicted, color=colour, linewidth=2.6, zorder=3)
    axes.set(xlim=SPAN, xlabel=TEMPERATURE)


def _group_means(axes: Axes, days: list[tuple[Array, Array]]) -> None:
    """A diamond for each 5 °C of each kind of day. The end groups take in the few extreme days."""
    for (x, y), (kind, colour) in zip(days, KINDS.items()):
        groups = np.digitize(x, range(5, 31, 5))
        means = [np.bincount(groups, values) / np.bincount(groups) for values in (x, y)]
        look: style.Style = {"color": colour, "markersize": 6.5, "markeredgecolor": style.INK}
        axes.plot(*means, "D", **look, zorder=3.5, gid=f"means of {kind}")


def riders(temperature: Array, counts: Array, fitted: dict[str, Array]) -> Still:
    """Three models of both kinds of day: lines of one slope, a line for each, and Poisson's curves.

    The arguments are for the working days. `fitted` has the predictions of "line" and "Poisson".
    """
    order, (heat, off, count) = np.argsort(temperature), bike_days()
    days = [(temperature[order], counts[order]), (heat[off], count[off])]
    line = SquaredError(np.column_stack([heat, off]), count)
    models = {
        "Linear regression adds": [fitted["line"][order], line.predict(least_squares(line))[off]],
        "A line for each kind": [np.polyval(np.polyfit(x, y, 1), x) for x, y in days],
        "Poisson multiplies": [fitted["Poisson"][order], _poisson_means()[off]],
    }

    def draw(figure: Figure) -> None:
        panels = figure.subplots(1, 3, sharey=True)
        for axes, (title, predictions) in zip(panels, models.items()):
            _both_kinds(axes, days, predictions, alpha=0.22)
            _group_means(axes, days)
            axes.axhline(0, color=style.GREY, linewidth=0.8)
            for at in (10, 25):
                low, high = (np.interp(at, x, each) for (x, _), each in zip(days, predictions))
                still_arrow(axes, (at, high - 3), style.INK, (at, low), width=1.4).set_zorder(4)
                gap = f"+ {high - low:.0f}" if axes is panels[0] else f"× {high / low:.1f}"
                if axes is panels[2] and at == 10:  # too short an arrow for words beside it
                    note(axes, at, high + 8, gap, "above left", weight="bold", gap=0)
                else:
                    note(axes, at, low + 0.6 * (high - low), gap, "right", weight="bold", gap=2)
            misses = np.concatenate([each - y for (_, y), each in zip(days, predictions)])
            note(axes, SPAN[0], 248, f"average miss {np.abs(misses).mean():.1f}", "right")
            axes.set_title(title)
        for (name, colour), place in zip(KINDS.items(), [(24, -17), (5, 215)]):
            note(panels[0], *place, name, color=colour, weight="bold")
        panels[0].set(ylabel=RIDERS, ylim=(-30, 258))

    return Still(
        draw,
        "Riders against temperature on working days and days off, with three models. Linear "
        "regression's two lines are parallel. Lines fitted separately fan out, and so do the two "
        "Poisson curves. Diamonds mark the real means, which lie below those curves at both ends.",
        size=(9, 5.4),
    )


def band_of_days() -> Live:
    """Two standard deviations around the Poisson model, against made-up days and the real ones."""
    (temperature, off, count), means = bike_days(), _poisson_means()
    data = {"made-up days": np.random.default_rng(0).poisson(means), "real days": count}

    def draw(figure: Figure) -> Update:
        parts = []
        panels = figure.subplots(1, 2)
        for axes, kind, rows, top in zip(panels, KINDS, [~off, off], [130, 360]):
            axes.set(xlim=SPAN, ylim=(-0.02 * top, top), xlabel=TEMPERATURE)
            axes.set(title=f"Does the band hold the {kind}?", ylabel=RIDERS)
            axes.plot(temperature[rows], means[rows], **style.MODEL)
            band = moving_area(axes, f"{kind} band", style.SKY, 0.3)
            held = moving_dots(axes, f"{kind} inside", color=style.SLATE, markersize=4)
            missed = moving_dots(axes, f"{kind} outside", color=style.RED, markersize=4.5)
            parts.append((rows, band, held, missed))

        def update(days: str, stretch: float) -> str:
            y, reach = data[days], 2 * stretch * np.sqrt(means)
            inside = np.abs(y - means) <= reach
            for rows, band, held, missed in parts:
                x, top, bottom = temperature[rows], (means + reach)[rows], (means - reach)[rows]
                band.set_xy(np.column_stack([np.r_[x, x[::-1]], np.r_[top, bottom[::-1].clip(0)]]))
                held.set_data(temperature[rows & inside], y[rows & inside])
                missed.set_data(temperature[rows & ~inside], y[rows & ~inside])
            return (
                f"The band holds {inside.sum()} of the {len(y)} {days}, or {inside.mean():.0%}. "
                f"Days outside it are red.\nIt holds {inside[~off].mean():.0%} of the working days, "
                f"and {inside[off].mean():.0%} of the days off."
            )

        return update

    return Live(
        draw,
        "The Poisson curve for each kind of day, inside a narrow band. Nearly all the days that "
        "were made up from the model lie in the band.",
        size=(9, 3.7),
        days=choice("show", list(data)),
        stretch=slider("stretch the band", 1, 5, 1, 0.1),
    )


def bent_curves(temperature: Array, day_off: Array, counts: Array, predicted: Array) -> Still:
    """Both kinds of day, with the predictions of a model that knows the squared temperature."""
    order = np.argsort(temperature)
    kinds = [order[day_off[order] == kind] for kind in (0, 1)]

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        days = [(temperature[rows], counts[rows]) for rows in kinds]
        _both_kinds(axes, days, [predicted[rows] for rows in kinds])
        for curve, name in zip(axes.lines[1::2], KINDS):
            tag(curve, name)
        axes.set(title="With one more feature, the curves can turn down", ylabel=RIDERS)
        axes.set(xlim=(SPAN[0], 48), xticks=range(0, 41, 10))  # room for the names

    alt = "Riders against temperature. Both fitted curves rise to a top, and fall on the hottest days."
    return Still(draw, alt, size=(7.5, 3.4))
