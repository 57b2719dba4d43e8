"""Lesson 10's line search, and its runs on a loss of one parameter."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from gdlib.inputs import Array
from gdlib.live.maps import Span
from gdlib.losses import Loss
from gdlib.solvers.objective import losses_along

WHOLE, HALVED, REVERSED = "whole steps", "line search", "reversed"
MOST_HALVINGS = 20  # what is then left of a step is too short to see


@dataclass(frozen=True)
class Curve:
    """A loss as its first parameter moves and the rest are `held`, with the view that suits it."""

    loss: Loss
    name: str
    span: Span
    heights: Span
    slopes: Span
    ring_side: str
    held: tuple[float, ...] = ()

    def __call__(self, at: float) -> float:
        return self.loss([at, *self.held])

    def along(self, places: Array) -> Array:
        return losses_along(self.loss, np.array([[at, *self.held] for at in places]))

    def slope(self, at: float) -> float:
        return float(self.loss.gradient([at, *self.held])[0])

    def curvature(self, at: float) -> float:
        return float(self.loss.hessian([at, *self.held])[0, 0])

    def shows(self, at: float) -> bool:
        return self.span[0] <= at <= self.span[1]


@dataclass(frozen=True)
class Jump:
    """The parabola at one point, and the share of its whole step that is taken."""

    at: float
    height: float
    slope: float
    curvature: float
    share: float = 1

    @property
    def whole(self) -> float:
        return -self.slope / self.curvature

    @property
    def end(self) -> float:
        return self.at + self.share * self.whole

    @property
    def has_arrived(self) -> bool:
        """Whether the whole step would change no digit that the caption shows."""
        return round(self.at, 2) == round(self.at + self.whole, 2)

    def parabola(self, places: Array) -> Array:
        return self.height + (places - self.at) * (self.slope + self.line(places)) / 2

    def line(self, places: Array) -> Array:
        """The parabola's slope."""
        return self.slope + self.curvature * (places - self.at)


def share_that_passes(loss: Callable[[Any], float], here: Any, step: Any) -> float:
    """The first of 1, 1/2, 1/4 … of the step that does not raise the loss, or 0 if none is found."""
    shares, height = (0.5**k for k in range(MOST_HALVINGS)), loss(here)
    return next((share for share in shares if loss(here + share * step) <= height), 0.0)


@lru_cache(maxsize=8)
def newton_jumps(curve: Curve, at: float, rule: str, steps: int) -> list[Jump]:
    """A jump from each point of a run, until it arrives, sticks or leaves the view."""
    jumps: list[Jump] = []
    while len(jumps) <= steps and curve.shows(at):
        jump = Jump(at, curve(at), curve.slope(at), curve.curvature(at))
        if rule != WHOLE:
            sign = -1 if rule == REVERSED and jump.curvature < 0 else 1
            jump = replace(jump, share=sign * share_that_passes(curve, at, sign * jump.whole))
        jumps.append(jump)
        if jump.has_arrived or not jump.share:
            break
        at = jump.end
    return jumps


@lru_cache(maxsize=8)
def secant_jumps(curve: Curve, before: float, at: float, steps: int) -> list[Jump]:
    """Like `newton_jumps`, with each curvature estimated from the last two slopes."""
    jumps: list[Jump] = []
    while len(jumps) <= steps and not (jumps and jumps[-1].has_arrived):
        slope = curve.slope(at)
        jumps.append(Jump(at, curve(at), slope, (slope - curve.slope(before)) / (at - before)))
        before, at = at, jumps[-1].end
    return jumps
