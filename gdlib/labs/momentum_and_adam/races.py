"""Lesson 09's races: run a rule on a bowl, count its steps to settle, and find its best setting."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gdlib.inputs import Array
from gdlib.labs.examples import least_squares
from gdlib.losses import SquaredError
from gdlib.solvers.rules import Rule, adam, momentum, nesterov, rmsprop

PLAIN, MOMENTUM, NESTEROV, RMSPROP, ADAM = "plain", "momentum", "Nesterov", "RMSProp", "Adam"
FINISH = 0.01  # the finish line, as a share of the starting distance

BETAS = np.r_[np.arange(19) / 20, 0.92, 0.95, 0.98, 0.99, 0.999]
# Shares of a rule's limit. They crowd in just below it, where a narrow valley's best rate lies.
SHARES = 1 - np.geomspace(0.9, 0.0002, 44)
STRIDES = np.geomspace(0.003, 3, 40)  # RMSProp's and Adam's rates, in starting distances
DECAYS = (math.inf, 100, 10, 1)  # the step by which the rate has halved


@dataclass(frozen=True)
class Bowl:
    """The loss ½δᵀHδ, where δ is the offset from the bottom, and the δ at which runs start."""

    hessian: Array
    start: Array
    by_loss: bool = False  # measure a distance by the root of the loss, which has no feature's unit

    def distance(self, offsets: Array) -> Array:
        """How far each column of `offsets` is from the bottom."""
        return np.sqrt((offsets * (self.hessian @ offsets if self.by_loss else offsets)).sum(0))


class Setting(NamedTuple):
    """A rule's setting, and its steps to settle."""

    steps: float
    rate: float
    beta: float
    decay: float


def valley(kappa: float, degrees: float = 0) -> Bowl:
    """Curvatures 1 and `kappa`, with the start (−4, 1), both turned by an angle."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    turn = np.array([[cos, -sin], [sin, cos]])
    return Bowl(turn @ np.diag([1, kappa]) @ turn.T, turn @ [-4, 1])


def bowl_of(loss: SquaredError, start: ArrayLike, by_loss: bool = False) -> Bowl:
    """Squared error is exactly a bowl, and a step on the bowl need not read the samples."""
    best = least_squares(loss)
    return Bowl(loss.hessian(best), np.asarray(start) - best, by_loss)


def limit(name: str, beta: ArrayLike, bowl: Bowl) -> Array:
    """The rate above which plain descent (β = 0), momentum or Nesterov's rule explodes."""
    beta = np.asarray(beta)
    edge = 2 * (1 + beta) / np.linalg.eigvalsh(bowl.hessian)[-1]
    return edge / (1 + 2 * beta) if name == NESTEROV else edge


def rule_for(name: str, beta: ArrayLike) -> Rule:
    """gdlib's rule with this β, or with a β for each of many runs. Adam's β₂ stays as it is."""
    rule = {NESTEROV: nesterov, RMSPROP: rmsprop, ADAM: adam}.get(name, momentum)()
    setattr(rule, "beta1" if name == ADAM else "beta", beta)  # the constructors take one number
    return rule


def run(bowl: Bowl, rule: Rule, rates: ArrayLike, steps: int) -> Array:
    """A row for each step, with the offset from the bottom. `rates` is one rate, or one a step."""
    path = [bowl.start]
    for rate in np.broadcast_to(rates, steps):
        path.append(path[-1] - rate * rule.direction(bowl.hessian @ path[-1]))
    return np.array(path)


def steps_to_settle(
    bowl: Bowl, name: str, settings: Array, steps: int, scale: ArrayLike = 1
) -> Array:
    """The step from which each run stays inside the finish line, or infinity if it ends outside.

    `settings` has a column for each run: its rate, β and decay. `scale` multiplies the start.
    """
    rates, betas, decays = settings
    offsets = np.outer(bowl.start, np.broadcast_to(scale, len(rates))).astype(float)
    line, rule = FINISH * bowl.distance(offsets), rule_for(name, betas)
    last_outside = np.zeros(len(rates))
    with np.errstate(all="ignore"):  # a run that explodes simply loses
        for t in range(steps):
            offsets -= rates / (1 + t / decays) * rule.direction(bowl.hessian @ offsets)
            last_outside[~(bowl.distance(offsets) <= line)] = t + 1
    return np.where(last_outside < steps, last_outside + 1, np.inf)


def tune(
    bowl: Bowl,
    name: str,
    decays: tuple[float, ...] = DECAYS,
    scales: tuple[float, ...] = (1,),
    betas: ArrayLike = BETAS,
    most: int = 1000,
) -> Setting:
    """The setting that settles soonest. With several `scales`, its slowest start is what counts.

    It must settle within `most` steps, and is watched for twice that many.
    """
    is_scaled = name in (RMSPROP, ADAM)
    grid = np.meshgrid(STRIDES if is_scaled else SHARES, 0 if name == PLAIN else betas, decays)
    settings = np.array(grid, dtype=float).reshape(3, -1)
    settings[0] *= np.linalg.norm(bowl.start) if is_scaled else limit(name, settings[1], bowl)
    if not is_scaled:
        scales = scales[:1]  # a start twice as far gives the same path, twice as large

    # A run that settles by a step is inside the line at that step. So a short trial of every
    # setting leaves only a few to follow to the end, and cannot lose a winner that is that quick.
    for trial in (most // 25, most // 8, most // 4, most):
        hopeful = settings
        for scale in scales:
            hopeful = hopeful[:, steps_to_settle(bowl, name, hopeful, trial, scale) <= trial]
            if not hopeful.size:
                break
        else:
            runs, starts = np.tile(hopeful, len(scales)), np.repeat(scales, hopeful.shape[1])
            counts = steps_to_settle(bowl, name, runs, 2 * most, starts)
            counts = counts.reshape(len(scales), -1).max(axis=0)
            if counts.min() <= trial:
                return Setting(float(counts.min()), *map(float, hopeful[:, counts.argmin()]))
    return Setting(math.inf, math.nan, math.nan, math.nan)
