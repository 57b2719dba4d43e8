"""What the figures of lesson 11 share: above all the timeline, which is the same for each scheme."""

from __future__ import annotations

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.examples import house_prices, least_squares
from gdlib.labs.parallel_sgd.schedules import ALONE, ASYNCHRONOUS, LOCAL, SYNCHRONOUS, Turns
from gdlib.live import moving, notches, playable, slider, style
from gdlib.live.drawing import box, segments
from gdlib.live.labels import note
from gdlib.live.maps import Span, contour_map, mark_best
from gdlib.live.marks import arrowheads, moving_area
from gdlib.losses import SquaredError
from gdlib.solvers.objective import losses_along

HOUSES = house_prices()
BEST = least_squares(HOUSES)
# With the best line's predictions as the targets, this is the houses' loss above the lowest.
EXCESS = SquaredError(HOUSES.X1[:, 1], HOUSES.X1 @ BEST)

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


def clock(end: int, opening: int, notch: int = 10) -> Any:
    return playable(slider("time (ms)", 0, end, opening, notch), seconds=10, glide=True)


def slowness_slider() -> Any:
    return notches("worker 1 is", [("normal", 1), ("2× slower", 2), ("3× slower", 3)], 1)


def heights_of(path: Array) -> Array:
    """The houses' loss above the lowest, at each θ."""
    return losses_along(EXCESS, path)


def staircase(times: Array, heights: Array, now: float) -> tuple[Array, Array]:
    """The corners of a curve that keeps each height until the next update, as far as `now`."""
    count = int(np.searchsorted(times, now, side="right"))
    return np.r_[np.repeat(times[:count], 2)[1:], now], np.repeat(heights[:count], 2)


def finish_line(axes: Axes, height: float, x: float, side: str) -> None:
    axes.axhline(height, color=style.INK, linestyle=":", linewidth=1.3)
    note(axes, x, height, "finish line", side, gap=2)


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

    def __init__(self, axes: Axes, scheme: str, title: str, lanes: int, end: float) -> None:
        self.axes, self.lanes, self.end, colour = axes, lanes, end, COLOURS[scheme]
        key = -0.5 - lanes / 8
        axes.set(xlim=(-0.012 * end, 1.012 * end), ylim=(lanes + 0.6, key - lanes / 14))
        axes.set(title=title, xlabel=CLOCK)
        names = ["shared θ", *(f"worker {k + 1}" for k in range(lanes))]
        axes.set_yticks(range(lanes + 1), names, size=10)
        axes.tick_params("y", length=0)
        axes.spines["left"].set_visible(False)
        axes.hlines(range(lanes + 1), 0, end, color=style.PALE, linewidth=0.6)
        samples = {"computing": block(colour, 9), "talking": block(TALKING, 9)}
        if scheme == SYNCHRONOUS:  # nobody waits in the other two figures
            samples["waiting"] = WAITING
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
    """The shared θ on a map of the houses' loss."""

    def __init__(self, axes: Axes, colour: str) -> None:
        axes.set(xlabel="bias b", ylabel="weight w", aspect="equal")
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
        self.timeline = Timeline(panels["T"], scheme, title, lanes, end)
        contour_map(panels["M"], EXCESS, *view, None, 50, [15e3, 50e3, 110e3, 200e3])
        mark_best(panels["M"], BEST, "below right")
        panels["M"].set_title("The path, on a map of that loss")
        self.map = PathOnTheMap(panels["M"], colour)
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
