"""The pair of panels in which lesson 10 plays a run of jumps."""

from __future__ import annotations

import math

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from gdlib.inputs import Array
from gdlib.labs.newton_and_quasi_newton.figures.pieces import AIM, MATCHING
from gdlib.labs.newton_and_quasi_newton.jumps import Curve, Jump
from gdlib.live import draggable, moving, style
from gdlib.live.drawing import segments, until, valley
from gdlib.live.labels import tag
from gdlib.live.marks import arrowheads
from gdlib.live.numbers import short_text

LANDED, MATCHED = 0.5, 0.7  # how far through a step's film the dot lands, and gets a new parabola


class JumpPanels:
    """A loss with a run's parabola, beside the loss's slope with the parabola's slope."""

    def __init__(
        self, figure: Figure, curve: Curve, titles: tuple[str, str], look: style.Style
    ) -> None:
        self.curve, self.grid = curve, np.linspace(*curve.span, 121)
        left, self.right = figure.subplots(1, 2, width_ratios=[1.35, 1])
        valley(left, self.grid, curve.along(self.grid), ylim=curve.heights, ylabel="loss J")
        tag(left.lines[0], "loss", "below", 0.95, gap=14)
        self.right.axhline(0, **style.GUIDE)
        slopes = np.array([curve.slope(at) for at in self.grid])
        rising = np.flatnonzero((slopes[:-1] < 0) & (slopes[1:] >= 0))
        bottoms = np.array([np.interp(0, slopes[k : k + 2], self.grid[k : k + 2]) for k in rising])
        left.plot(bottoms, curve.along(bottoms), **style.BEST)
        (true_slope,) = self.right.plot(self.grid, slopes, color=style.SLATE, linewidth=1.7)
        tag(true_slope, "loss", "below", 0.93, gap=11)
        self.right.set(xlim=curve.span, ylim=curve.slopes, ylabel="slope")
        for axes, title in zip([left, self.right], titles):
            axes.set(xlabel=curve.name, title=title)
            axes.locator_params("x", integer=True, nbins=8)
        self.used = moving(left, "used parabola", "the old parabola", True, **MATCHING, alpha=0.25)
        self.parabola = moving(left, "parabola", "the parabola", True, **MATCHING)
        self.line = moving(self.right, "line", "the parabola's slope", True, **MATCHING)
        self.aim = moving(left, "aim", "the diamond", **AIM)
        self.zero = moving(self.right, "zero", "the diamond", **AIM)
        tag(self.parabola, "parabola", "above left", 1, gap=7)
        tag(self.line, "parabola", "above left", 1, gap=14)
        faded = look | {"color": to_rgba(look["color"], 0.3)}
        self.earlier = arrowheads(moving(left, "earlier jumps", "the run", **faded))
        self.arrow = arrowheads(moving(left, "jump", "the run", **look))
        self.visited = moving(left, "visited", **style.dot(look) | {"markersize": 7})
        self.rises = moving(left, "rises", "the run", **look | {"linestyle": ":", "linewidth": 1.5})
        self.now = moving(left, "now", "the run", **style.dot(look))
        self.slope_now = moving(self.right, "slope now", **style.dot(look))
        draggable(left, x="start", at=lambda start: (start, curve(start)), side=curve.ring_side)

    @staticmethod
    def matched(jumps: list[Jump], step: float) -> int:
        """Which jump's parabola shows at this moment."""
        return min(math.floor(step + 1 - MATCHED), len(jumps) - 1)

    def show(self, jumps: list[Jump], step: float, curvature: str = "curvature") -> str:
        """Draw a run as far as `step`, and return the caption, with this name for the curvature."""
        step = min(step, len(jumps) - self.curve.shows(jumps[-1].end))
        matched = self.matched(jumps, step)
        jump, before = jumps[matched], jumps[max(matched - 1, 0)]
        aim = np.array([jump.at + jump.whole])
        self.used.set(data=(self.grid, before.parabola(self.grid)), visible=matched > 0)
        self.parabola.set_data(self.grid, jump.parabola(self.grid))
        self.line.set_data(self.grid, jump.line(self.grid))
        self.aim.set_data(aim, jump.parabola(aim))
        self.zero.set_data(aim, [0])
        self.slope_now.set_data([jump.at], [jump.slope])

        done, part = divmod(step, 1)
        route = until(
            self._route(jumps), 2 * done + np.interp(part, [0, LANDED, MATCHED], range(3))
        )
        tails, tips = route[:-1:2], route[1::2]
        self.earlier.set_data(*segments(*tails[:-1].T, *tips[:-1].T))
        self.arrow.set_data(*segments(*tails[-1:].T, *tips[-1:].T))
        self.visited.set_data(*tails.T)
        rises = route[1:][[self.curve.shows(at) for at in route[1:, 0]]]
        self.rises.set_data(*segments(*rises[:-1:2].T, *rises[1::2].T))
        self.now.set(data=route[-1:].T, visible=self.curve.shows(route[-1, 0]))
        return self._caption(jumps, min(math.floor(step + 1 - MATCHED), len(jumps)), curvature)

    def _route(self, jumps: list[Jump]) -> Array:
        """The start; then for each jump, the end of its arrow, and the point on the loss there."""
        points = [(jumps[0].at, jumps[0].height)]
        for jump in jumps:
            landed = self.curve(jump.end)
            aimed = jump.parabola(np.array(jump.end)) if jump.share == 1 else landed
            points += [(jump.end, float(aimed)), (jump.end, landed)]
        return np.array(points)

    def _caption(self, jumps: list[Jump], step: int, curvature: str) -> str:
        places = [jumps[0].at, *(jump.end for jump in jumps[:step])]
        shown = " → ".join(short_text(at, 0 if abs(at) > 100 else 2) for at in places)
        said = [self._last_step(jumps, jumps[step - 1])] if step else []
        if step < len(jumps):
            said.append(_next_step(jumps[step], curvature, is_first=not step))
        return f"Step {step}. {self.curve.name.capitalize()}: {shown}\n{' '.join(said).strip()}"

    def _last_step(self, jumps: list[Jump], last: Jump) -> str:
        if self.curve(last.end) > last.height:
            runs_away = not self.curve.shows(jumps[-1].end)
            return f"That step raised the loss{': this run is a runaway' if runs_away else ''}."
        done = ["reversed"] if last.share < 0 else []
        done += [f"cut to 1/{1 / abs(last.share):.0f}"] if abs(last.share) < 1 else []
        return f"That step was {' and '.join(done)}." if done else ""


def _next_step(jump: Jump, curvature: str, is_first: bool) -> str:
    if jump.has_arrived:
        return f"It has arrived at {'a bottom' if jump.curvature > 0 else 'the top of a hump'}."
    slope, size = (  # to three significant digits
        short_text(x, 2 - math.floor(math.log10(abs(x)))) for x in (jump.slope, jump.curvature)
    )
    said = f"Here the slope is {slope}, and the {curvature} is {size}."
    if not jump.share:
        return f"{said} The step points uphill: the run is stuck."
    # The first step's direction is left for the learner to predict.
    return f"{said} Newton's step points uphill." if jump.curvature < 0 and not is_first else said
