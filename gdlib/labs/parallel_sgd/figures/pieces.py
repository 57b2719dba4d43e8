"""What the figures of lesson 11 share: above all the timeline, which is the same for each scheme."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import house_prices, least_squares
from gdlib.labs.parallel_sgd.schedules import Turns
from gdlib.live import moving, notches, playable, slider, style
from gdlib.live.drawing import box, segments
from gdlib.live.labels import note
from gdlib.live.maps import Span, contour_map
from gdlib.live.marks import arrowheads, moving_area
from gdlib.solvers.objective import losses_along

HOUSES = house_prices()
BEST = least_squares(HOUSES)
LOWEST = HOUSES(BEST)

ALONE, SYNCHRONOUS, LOCAL, ASYNCHRONOUS = (
    "one computer",
    "synchronous",
    "local steps",
    "asynchronous",
)
COLOURS = {
    ALONE: style.GREY,
    SYNCHRONOUS: style.BATCH["color"],
    LOCAL: style.LOCAL_STEPS["color"],
    ASYNCHRONOUS: style.DELAYED["color"],
}
SHARD_COLOURS = (style.RED, style.GREEN)  # where there are just two
SHUFFLED, BY_PRICE = "shuffled", "sorted by price"
TALKING = "#A9B0B8"
WAITING: style.Style = {"color": style.RED, "linestyle": (0, (1, 1)), "linewidth": 2.2}
UPDATE: style.Style = {"color": style.INK, "linestyle": "", "marker": "D", "markersize": 5}
DOT: style.Style = style.NOW | {"markersize": 8, "zorder": 6}
CLOCK = "time (ms, made up)"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def clock(end: int, opening: int, notch: int = 10) -> Any:
    return playable(slider("time (ms)", 0, end, opening, notch), seconds=10, glide=True)


def slowness_slider() -> Any:
    return notches("worker 1 is", [("normal", 1), ("2× slower", 2), ("3× slower", 3)], 1)


def heights_of(path: Array) -> Array:
    """The houses' loss above the lowest, at each θ."""
    return losses_along(HOUSES, path) - LOWEST


def staircase(times: Array, heights: Array, now: float) -> tuple[Array, Array]:
    """The corners of a curve that keeps each height until the next update, as far as `now`."""
    count = int(np.searchsorted(times, now, side="right"))
    return np.r_[np.repeat(times[:count], 2)[1:], now], np.repeat(heights[:count], 2)


def block(colour: str, width: float) -> style.Style:
    """The look of a line that is drawn as a row of solid blocks."""
    return {"color": colour, "linewidth": width, "solid_capstyle": "butt", "snap": False}


def draw_key(axes: Axes, y: float, width: float, looks: dict[str, style.Style]) -> None:
    """A row of samples with their names, from x = 0 across this width."""
    for left, (name, look) in zip(np.linspace(0, width, len(looks), endpoint=False), looks.items()):
        right = left + 0.04 * width
        x = [right] if "marker" in look else [left, right]
        axes.plot(x, [y] * len(x), **look)
        note(axes, right, y, name, "right", gap=5, size=10.5)


class Timeline:
    """A lane for each worker, under a lane for the shared θ. Worker k is at y = k, from 1."""

    def __init__(self, axes: Axes, colour: str, title: str, lanes: int, end: float) -> None:
        self.axes, self.lanes, self.end = axes, lanes, end
        key = -0.5 - lanes / 8
        axes.set(xlim=(-0.012 * end, 1.012 * end), ylim=(lanes + 0.6, key - lanes / 14))
        axes.set(title=title, xlabel=CLOCK)
        names = ["shared θ", *(f"worker {k + 1}" for k in range(lanes))]
        axes.set_yticks(range(lanes + 1), names, size=10)
        axes.tick_params("y", length=0)
        axes.spines["left"].set_visible(False)
        axes.hlines(range(lanes + 1), 0, end, color=style.PALE, linewidth=0.6)
        samples = {"computing": block(colour, 9), "talking": block(TALKING, 9), "waiting": WAITING}
        draw_key(axes, key, end, samples | {"update": UPDATE})

        self.risers = moving(axes, "risers", color=style.GREY, linewidth=0.6)
        self.waiting = moving(axes, "waiting", **WAITING)
        self.talking = moving(axes, "talking", **block(TALKING, 6 + 40 / lanes))
        self.computing = moving(axes, "computing", **block(colour, 6 + 40 / lanes))
        self.updates = moving(axes, "updates", **UPDATE)
        self.made = moving(axes, "made", **UPDATE, zorder=5)  # so that none is half faded
        self.future = moving_area(axes, "future", "white", 0.72, zorder=4)
        self.hand = moving(axes, "hand", color=style.INK, linewidth=1.2, zorder=5)

    def show(self, turns: Turns, now: float) -> None:
        """Draw every turn, and fade what comes after `now`."""
        lane = turns.worker + 1
        for line, begins, ends in [
            (self.computing, turns.reads, turns.computed),
            (self.waiting, turns.computed, turns.talks),
            (self.talking, turns.talks, turns.lands),
        ]:
            ends = np.minimum(ends, self.end)
            seen = ends - begins > 1e-6
            line.set_data(*segments(begins[seen], lane[seen], ends[seen], lane[seen]))
        landed = turns.lands <= self.end
        times = turns.lands[landed]
        self.risers.set_data(*segments(times, lane[landed], times, 0))
        for line, last in [(self.updates, self.end), (self.made, now)]:
            moments = np.unique(times[times <= last])
            line.set_data(moments, np.zeros_like(moments))
        self.future.set_xy(box(now, 1.012 * self.end, -0.45, self.lanes + 0.5))
        self.hand.set_data([now, now], [-0.45, self.lanes + 0.5])


class PathOnTheMap:
    """The shared θ on the houses' map."""

    def __init__(self, axes: Axes, colour: str, across: Span, up: Span) -> None:
        levels = [40e3, 70e3, 120e3, 200e3, 300e3]
        contour_map(axes, HOUSES, across, up, BEST, 50, levels, aspect="equal")
        axes.set(xlabel="bias b", ylabel="weight w", title="The path of the shared θ")
        self.axes = axes
        self.path = arrowheads(moving(axes, "path", "the path", color=colour, zorder=3))
        self.place = moving(axes, "place", "the path", **DOT | {"color": colour})

    def show(self, path: Array) -> None:
        self.path.set_data(*path.T)
        self.place.set_data(*path[-1:].T)


class RunOnAClock:
    """A timeline across the top. Under it are the loss, pale where it is still to come, and the map."""

    def __init__(
        self,
        figure: Figure,
        scheme: str,
        title: str,
        lanes: int,
        end: float,
        view: tuple[Span, Span],
    ) -> None:
        colour, rows = COLOURS[scheme], [3 + lanes / 2, 8]
        panels = figure.subplot_mosaic("TT;LM", width_ratios=[1, 1.45], height_ratios=rows)
        self.timeline = Timeline(panels["T"], colour, title, lanes, end)
        self.map = PathOnTheMap(panels["M"], colour, *view)
        self.losses = panels["L"]
        self.losses.set(xlim=(-0.02 * end, 1.03 * end), xlabel=CLOCK, yscale="log")
        self.losses.set(ylabel="loss above the lowest", title="The loss at each update")
        self.losses.minorticks_off()
        self.whole = moving(self.losses, "whole run", "the loss", color=colour, alpha=0.3)
        self.curve = moving(self.losses, "curve", "the loss", color=colour, zorder=3)
        self.height = moving(self.losses, "height", "the loss", **DOT | {"color": colour})

    def show(self, turns: Turns, path: Array, heights: Array, now: float) -> int:
        """Draw the run as far as `now`, and return the number of updates so far."""
        done = turns.made_by(now)
        self.timeline.show(turns, now)
        self.map.show(path[: done + 1])
        self.whole.set_data(*staircase(turns.updates, heights, self.timeline.end))
        self.curve.set_data(*staircase(turns.updates, heights, now))
        self.height.set_data([now], [heights[done]])
        return done
