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

RATES = [0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3]
LIMIT, PATIENCE = 50, 50
FAULTY_ROWS, FAULTY_COUNT = slice(39, None, 40), 9999
RULES = ["plain SGD", "AdaGrad alone", "clipping alone", "both guards"]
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


def piles(raw: Array, y: Array, seed: int) -> list[Pile]:
    """The training, validation and test days of one shuffle, made as in the notebook."""
    days = np.split(np.random.default_rng(seed).permutation(len(y)), [164, 264])
    X = (raw - raw[days[0]].mean(axis=0)) / raw[days[0]].std(axis=0)
    X1 = np.column_stack([np.ones(len(y)), X])
    return [(X1[rows], y[rows]) for rows in days]


def with_faults(pile: Pile) -> Pile:
    X1, y = pile[0], pile[1].copy()
    y[FAULTY_ROWS] = FAULTY_COUNT
    return X1, y


def our_runs(rule: str, train: Pile, valid: Pile) -> list[Candidate]:
    """One of the `RULES` at every rate at once, with a row of θ for each. Some runs overflow."""
    rates = np.array(RATES)[:, None]
    theta = s = np.zeros((len(RATES), train[0].shape[1]))
    steps = [theta]
    with np.errstate(all="ignore"):
        for x, count in zip(*train):
            g = np.outer(np.exp(theta @ x) - count, x)
            if rule in ("clipping alone", "both guards"):
                g = g / np.maximum(1, np.linalg.norm(g, axis=1, keepdims=True) / LIMIT)
            if rule in ("AdaGrad alone", "both guards"):
                s = s + g**2
                g = g / (np.sqrt(s) + 1e-8)
            theta = theta - rates * g
            steps.append(theta)
    paths = np.stack(steps, axis=1)
    return [_stopped(rate, path, valid, step_to_keep) for rate, path in zip(RATES, paths)]


def learners_runs(
    their_path: Function | None, their_step: Function | None, train: Pile, valid: Pile
) -> list[Candidate]:
    """The learner's run at each rate. Our `step_to_keep` stands in for one that does not pass."""

    def keep(misses: Array, patience: int) -> int:
        kept = run(their_step or step_to_keep, (misses, patience), SECONDS).numbers
        if kept is None or kept.size != 1 or kept.item() not in range(len(misses)):
            raise NotReady("Your step_to_keep failed on the real days.")
        return int(kept.item())

    with redirect_stdout(io.StringIO()):
        if not (their_path and _passes("guarded_path", their_path)):
            raise NotReady("When your guarded_path passes, run this cell again.")
        if their_step and not _passes("step_to_keep", their_step):
            their_step = None
        (m, parameters), candidates = train[0].shape, []
        for rate in RATES:
            path = run(their_path, (*train, rate, LIMIT), SECONDS).numbers
            if np.shape(path) != (m + 1, parameters) or not np.isfinite(path).all():
                raise NotReady(f"Your guarded_path failed on the real days, at α = {rate}.")
            candidates.append(_stopped(rate, path, valid, keep))
    return candidates


def misses_on_test_days(train: Pile, valid: Pile, test: Pile) -> list[float]:
    """For each of the `RULES`, the test miss of the run that wins on the validation days."""
    winners = [winner(our_runs(rule, train, valid)) for rule in RULES]
    return [float(typical_miss(np.exp(test[0] @ best.theta), test[1])) for best in winners]


def _passes(name: str, function: Function) -> bool:
    return exercise(name).judge(function).passed


def _stopped(rate: float, path: Array, valid: Pile, keep: Function) -> Candidate:
    X1, y = valid
    with np.errstate(all="ignore"):
        misses = typical_miss(np.exp(path @ X1.T), y)
    step = keep(misses, PATIENCE)
    return Candidate(rate, misses[: step + PATIENCE + 1], step, path[step])
