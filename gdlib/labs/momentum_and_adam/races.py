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
ADAM_BETA2S = (0.5, 0.9, 0.999)
# Shares of a rule's limit. They crowd in just below it, where a narrow valley's best rate lies.
SHARES = 1 - np.geomspace(0.9, 0.0002, 44)
STRIDES = np.geomspace(0.003, 3, 40)  # RMSProp's and Adam's rates, in starting distances
DECAYS = (math.inf, 100, 10, 1)  # the step by which the rate has halved
LEADERS = 100  # how many settings are followed to the end at a time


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
    beta2: float  # only Adam has a second β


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


def rule_for(name: str, beta: ArrayLike, beta2: ArrayLike = 0.999) -> Rule:
    """gdlib's rule with this β, or with a β for each of many runs. Only Adam uses `beta2`."""
    rule = {NESTEROV: nesterov, RMSPROP: rmsprop, ADAM: adam}.get(name, momentum)()
    # The constructors take only single numbers.
    vars(rule).update({"beta1": beta, "beta2": beta2} if name == ADAM else {"beta": beta})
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

    `settings` has a column for each run: its rate, β and decay, and then Adam's β₂ if that is
    not the usual one. `scale` multiplies the start.
    """
    rates, betas, decays, *beta2s = settings
    offsets = np.outer(bowl.start, np.broadcast_to(scale, len(rates))).astype(float)
    line, rule = FINISH * bowl.distance(offsets), rule_for(name, betas, *beta2s)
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
    beta2s: ArrayLike = ADAM_BETA2S,
    most: int = 1000,
    watch: int = 2000,
) -> Setting:
    """The setting that settles soonest. With several `scales`, its slowest start is what counts.

    It must settle within `most` steps, and stay settled up to step `watch`.
    """
    is_scaled = name in (RMSPROP, ADAM)
    rates = STRIDES if is_scaled else SHARES
    grid = np.meshgrid(rates, 0 if name == PLAIN else betas, decays, beta2s if name == ADAM else 0)
    settings = np.array(grid, dtype=float).reshape(4, -1)
    settings[0] *= np.linalg.norm(bowl.start) if is_scaled else limit(name, settings[1], bowl)
    if not is_scaled:
        scales = scales[:1]  # a start twice as far gives the same path, twice as large

    def slowest(chosen: Array, steps: int) -> Array:
        runs, starts = np.tile(chosen, len(scales)), np.repeat(scales, chosen.shape[1])
        return steps_to_settle(bowl, name, runs, steps, starts).reshape(len(scales), -1).max(0)

    # Watching a run for longer can only raise its count. So every setting gets a short trial,
    # and only the leaders are followed to the end, until the first of them keeps its place.
    for trial in (most // 25, most // 8, most // 2, most):
        hopeful = settings
        for scale in scales:
            hopeful = hopeful[:, steps_to_settle(bowl, name, hopeful, trial, scale) <= trial]
        counts, is_final = slowest(hopeful, trial), np.zeros(hopeful.shape[1], dtype=bool)
        while counts.min(initial=math.inf) <= trial:
            order = np.argsort(counts, kind="stable")
            best = Setting(float(counts[order[0]]), *map(float, hopeful[:, order[0]]))
            if is_final[order[0]]:
                return best
            leaders = order[~is_final[order]][:LEADERS]
            counts[leaders] = slowest(hopeful[:, leaders], watch)
            is_final[leaders] = True
    return Setting(math.inf, *[math.nan] * 4)
