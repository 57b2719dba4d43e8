"""Lesson 06: slopes, measured along their curves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from gdlib.labs.bernoulli_to_sigmoid.figures.pieces import SLACK
from gdlib.live import Live, Update, draggable, moving, playable, slider, style
from gdlib.live.controls import stops
from gdlib.live.drawing import box
from gdlib.live.labels import tag
from gdlib.live.marks import moving_area
from gdlib.live.numbers import fixed_text
from gdlib.losses import sigmoid

Range = tuple[float, float]

NUDGE = 1e-7
TANGENT: style.Style = {"color": style.GOLD, "linewidth": 2.6}


def _slope_figure(
    name: str,
    f: Callable[[Any], Any],
    control: Any,
    heights: Range,
    slopes: Range,
    side: str = "above left",
) -> Live:
    """A curve with a tangent to drag, beside a panel that collects the slopes measured so far.

    The slider's label is the curve's letter. `heights` and `slopes` are the panels' ranges, and
    the height is written at this `side` of the ring.
    """
    letter, places = control.description, np.array(stops(control))
    reach = np.ptp(places) / 5
    view = places[0] - reach / 4, places[-1] + reach / 4

    def measured(u: Any) -> Any:
        return (f(u + NUDGE) - f(u)) / NUDGE

    def draw(figure: Figure) -> Update:
        left, right = figure.subplots(1, 2)
        left.set(title=f"Drag the ring along {name}", ylim=heights, ylabel="height")
        right.set(title="Its slope (grey: not yet measured)", ylim=slopes, ylabel="slope")
        for axes in (left, right):
            axes.set(xlim=view, xlabel=letter, axisbelow=True)
            axes.grid(color=style.PALE, alpha=0.5, linewidth=0.7)
        grid = np.linspace(*view, 200)
        left.plot(grid, f(grid), **style.MODEL)
        tangent = moving(left, "tangent", "the tangent", endless=True, **TANGENT)
        trail = moving(right, "slopes", **TANGENT)
        ahead = moving_area(right, "not measured", style.PALE, 0.3)
        point = moving(left, "point", **style.NOW | {"color": style.BLUE})
        now = moving(right, "now", **style.NOW | {"color": style.GOLD})
        height_label, slope_label = tag(point, "", side, gap=10), tag(now, "", "right", gap=8)
        draggable(left, x="at", at=lambda at: (at, f(at)), says="")

        def update(at: float) -> str:
            height, slope, passed = f(at), measured(at), places[places <= at + SLACK]
            run = np.array([-reach, reach])
            tangent.set_data(at + run, height + slope * run)
            trail.set_data(passed, measured(passed))
            ahead.set_xy(box(at, view[1], *slopes))
            point.set_data([at], [height])
            now.set_data([at], [slope])
            height_label.text, slope_label.text = fixed_text(height), fixed_text(slope)
            return (
                f"At {letter} = {fixed_text(at)}, {name} has a height of {fixed_text(height, 3)} "
                f"and a slope of {fixed_text(slope, 3)}."
            )

        return update

    alt = f"Left: the curve {name}, with a tangent. Right: the slopes measured up to that point."
    return Live(draw, alt, size=(9, 3.4), at=playable(control))


def slope_of_exp() -> Live:
    """The slope of eᵘ, measured along the curve."""
    return _slope_figure("exp(u)", np.exp, slider("u", -2, 2, 0, 0.05), (-0.5, 9), (-0.5, 9))


def slope_of_ln() -> Live:
    """The slope of ln u, measured along the curve."""
    control = slider("u", 0.3, 5, 1, 0.05)
    return _slope_figure("ln u", np.log, control, (-2.2, 2.2), (0, 4), "below right")


def slope_of_one_over_u() -> Live:
    """The slope of 1/u, measured along the curve."""
    control = slider("u", 0.5, 4, 1, 0.05)
    return _slope_figure("1/u", np.reciprocal, control, (0, 3), (-4.4, 0.6), "above right")


def slope_of_sigmoid() -> Live:
    """The slope of the sigmoid, measured along the curve."""
    control = slider("z", -5, 5, -1.4, 0.1)
    return _slope_figure("σ(z)", sigmoid, control, (-0.08, 1.15), (-0.02, 0.3))


def slope_of_a() -> Live:
    """The slope of the coin's log-partition function, measured along the curve."""
    control = slider("η", -5, 5, -0.5, 0.1)
    return _slope_figure("A(η)", lambda eta: np.logaddexp(0, eta), control, (-0.4, 5.8), (-0.1, 2))
