"""The race of lesson 11: each scheme is run at every setting and seed at once, and its best is kept."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from gdlib.inputs import Array
from gdlib.labs.examples import four_features, least_squares
from gdlib.labs.parallel_sgd.schedules import (
    ALONE,
    ASYNCHRONOUS,
    LOCAL,
    SYNCHRONOUS,
    computing_times,
    without_waiting,
)
from gdlib.live.drawing import steps_to_stay

WORKERS, BATCH, GRADIENT_MS = 4, 32, 10
# Every pairing of a first rate with the step by which that rate has halved.
RATES, HALF_AFTER = np.array(
    list(product([0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.4, 2], [1, 2, 4, 8, 16, 32]))
).T
LOCAL_STEPS = (2, 4, 8, 16, 32)
SEEDS, TURNS = 20, 160  # a run ends when a worker has found this many gradients
FINISH = 400  # above the lowest loss

LOSS = four_features()
BEST = least_squares(LOSS)
ROOT = np.linalg.cholesky(LOSS.hessian(BEST)).T  # the loss above the lowest is ‖ROOT δ‖² / 2


@dataclass
class Run:
    """A scheme at one setting: the time of each θ, and its loss above the lowest, over the seeds."""

    times: Array
    heights: Array
    rate: float
    half_after: float
    local_steps: int = 1

    @property
    def finish(self) -> float:
        """When it goes below the line for good. A dip in the run's last third proves too little."""
        arrival = steps_to_stay(self.heights, FINISH)
        return self.times[arrival] if arrival <= 2 / 3 * len(self.times) else np.inf


def _tuned(runs: list[Run]) -> Run:
    """The first to finish or, if none does, the one that ends lowest."""
    return min(runs, key=lambda run: (run.finish, np.nan_to_num(run.heights[-1], nan=np.inf)))


def draw_rows(workers: int, by_price: bool, seed: int) -> Array:
    """The rows of every mini-batch, with the shape (turns, seeds, workers, batch)."""
    rng, drawn = np.random.default_rng(seed), []
    for _ in range(SEEDS):
        order = np.argsort(LOSS.y, kind="stable") if by_price else rng.permutation(LOSS.m)
        shards = np.array_split(order, workers)
        drawn.append([rng.choice(shard, (TURNS, BATCH)) for shard in shards])
    return np.moveaxis(np.array(drawn), 2, 0)


@cache
def _batches(workers: int, by_price: bool, seed: int) -> tuple[Array, Array]:
    """Each batch's Hessian, and its gradient at the best θ. At a distance δ, add Hessian × δ."""
    hessians, at_best = [], []
    for rows in draw_rows(workers, by_price, seed):  # a turn at a time, to spare memory
        X1 = LOSS.X1.take(rows, axis=0)
        hessians.append(X1.mT @ X1 / BATCH)
        at_best.append(X1.mT @ (X1 @ BEST - LOSS.y[rows])[..., None] / BATCH)
    return np.array(hessians), np.array(at_best)


def _rates(step: int) -> Array:
    return RATES / (1 + step / HALF_AFTER)


def _start() -> Array:
    """The distance δ of θ = 0 from the best, with the shape (seeds, parameters, rates)."""
    return np.tile(-BEST[:, None], (SEEDS, 1, len(RATES)))


def _heights(distances: list[Array]) -> Array:
    """For each rate, the loss above the lowest along the run, as a mean over the seeds."""
    scaled = (ROOT @ each for each in distances)  # one at a time, to spare memory
    return np.transpose([np.einsum("spr,spr->r", each, each) for each in scaled]) / (2 * SEEDS)


@cache
def _averaging(workers: int, local_steps: int, by_price: bool, seed: int) -> Array:
    """The heights of runs that average their workers after every so many steps."""
    shared = [_start()]
    own = shared[0][:, None]
    for step, (hessian, at_best) in enumerate(zip(*_batches(workers, by_price, seed))):
        own = own - _rates(step) * (hessian @ own + at_best)
        if (step + 1) % local_steps == 0:
            shared.append(own.mean(axis=1))
            own = shared[-1][:, None]
    return _heights(shared)


def _runs(times: Array, heights: Array, local_steps: int = 1) -> list[Run]:
    return [
        Run(times, each, rate, half_after, local_steps)
        for each, rate, half_after in zip(heights, RATES, HALF_AFTER)
    ]


def _in_rounds(heights: Array, length: float, local_steps: int = 1) -> list[Run]:
    return _runs(length * np.arange(heights.shape[1]), heights, local_steps)


def _asynchronous(talk: float, slowness: float, by_price: bool, seed: int) -> list[Run]:
    end = (TURNS - 1) * (GRADIENT_MS + talk)
    turns = without_waiting(computing_times(WORKERS, GRADIENT_MS, slowness), talk, end)
    (hessians, at_best), taken, path = _batches(WORKERS, by_price, seed), [0] * WORKERS, [_start()]
    for step, (k, read) in enumerate(zip(turns.worker, turns.read_from)):
        gradient = hessians[taken[k], :, k] @ path[read] + at_best[taken[k], :, k]
        path.append(path[-1] - _rates(step) * gradient)
        taken[k] += 1
    return _runs(turns.updates, _heights(path))


@cache
def race(talk: float, slowness: float, by_price: bool, seed: int = 0) -> dict[str, Run]:
    """The best run of each scheme, and of one computer of the usual speed that holds all the rows."""
    slowest = slowness * GRADIENT_MS
    with np.errstate(all="ignore"):
        local = []
        for steps in LOCAL_STEPS:
            heights = _averaging(WORKERS, steps, by_price, seed)
            local += _in_rounds(heights, steps * slowest + talk, steps)
        entries = {
            ALONE: _in_rounds(_averaging(1, 1, False, seed), GRADIENT_MS),
            SYNCHRONOUS: _in_rounds(_averaging(WORKERS, 1, by_price, seed), slowest + talk),
            LOCAL: local,
            ASYNCHRONOUS: _asynchronous(talk, slowness, by_price, seed),
        }
    return {name: _tuned(runs) for name, runs in entries.items()}
