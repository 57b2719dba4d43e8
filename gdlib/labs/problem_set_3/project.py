"""The project of problem set 3: try each learning rate, and choose on the validation days."""

from __future__ import annotations

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any, NamedTuple

import numpy as np

from gdlib.exercises.running import run
from gdlib.inputs import Array
from gdlib.labs.finding import exercise
from gdlib.labs.problem_set_3.exercises import step_to_keep

Function = Callable[..., Any]
Pile = tuple[Array, Array]  # X1 and y

RATES = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]
LIMIT, STEPS, PATIENCE = 10, 300, 30
SECONDS = 10  # for one run of the learner's function


class Candidate(NamedTuple):
    """One rate's run: its validation misses until it stopped, and the step and θ that it keeps."""

    rate: float
    misses: Array
    step: int
    theta: Array

    @property
    def miss(self) -> float:
        return float(self.misses[self.step])


class NotReady(Exception):
    """The learner's functions cannot be used yet. The message says why, to the learner."""


def typical_miss(predictions: Any, y: Array) -> Array:
    """The root of the mean squared residual, for each row of predictions."""
    return np.sqrt(((predictions - y) ** 2).mean(axis=-1))


def winner(candidates: list[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: candidate.miss)


def plain_runs(train: Pile, valid: Pile) -> list[Candidate]:
    """Plain descent at each rate, with the same patience. Some of these runs overflow."""
    (X1, y), candidates = train, []
    with np.errstate(all="ignore"):
        for rate in RATES:
            path = np.zeros((STEPS + 1, X1.shape[1]))
            for t in range(STEPS):
                path[t + 1] = path[t] - rate * X1.T @ (np.exp(X1 @ path[t]) - y) / len(y)
            candidates.append(_stopped(rate, path, valid, step_to_keep))
    return candidates


def learners_runs(
    their_path: Function | None, their_step: Function | None, train: Pile, valid: Pile
) -> list[Candidate]:
    """The learner's run at each rate. Our `step_to_keep` stands in for one that does not pass."""
    with redirect_stdout(io.StringIO()):
        if not (their_path and _passes("guarded_path", their_path)):
            raise NotReady("When your guarded_path passes, run this cell again.")
        keep = their_step if their_step and _passes("step_to_keep", their_step) else step_to_keep
        candidates = []
        for rate in RATES:
            path = run(their_path, (*train, rate, LIMIT, STEPS), SECONDS).numbers
            if np.shape(path) != (STEPS + 1, train[0].shape[1]) or not np.isfinite(path).all():
                raise NotReady(f"Your guarded_path failed on the real days, at α = {rate}.")
            candidates.append(_stopped(rate, path, valid, keep))
    return candidates


def _passes(name: str, function: Function) -> bool:
    return exercise(name).judge(function).passed


def _stopped(rate: float, path: Array, valid: Pile, keep: Function) -> Candidate:
    X1, y = valid
    misses = typical_miss(np.exp(path @ X1.T), y)
    kept = run(keep, (misses, PATIENCE), SECONDS).numbers
    if kept is None or kept.size != 1 or kept.item() not in range(len(path)):
        raise NotReady(f"Your step_to_keep failed on the real days, at α = {rate}.")
    step = int(kept.item())
    return Candidate(rate, misses[: step + PATIENCE + 1], step, path[step])
