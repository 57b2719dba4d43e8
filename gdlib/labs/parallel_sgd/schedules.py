"""When each simulated worker computes, waits and talks. All times are made up, and in ms."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gdlib.inputs import Array

ALONE = "one computer"
SYNCHRONOUS, LOCAL, ASYNCHRONOUS = "synchronous", "local steps", "asynchronous"


@dataclass
class Turns:
    """A worker's turn: it reads θ, computes, perhaps waits, and talks until its result lands.

    Each array has an entry for each turn, in the order of landing.
    """

    worker: NDArray[np.int64]
    reads: Array
    computed: Array
    talks: Array
    lands: Array

    @property
    def updates(self) -> Array:
        """The time of each θ: 0 for the start, and then every moment at which results land."""
        return np.r_[0, np.unique(self.lands)]

    @property
    def read_from(self) -> NDArray[np.int64]:
        """For each turn, the number of updates that had been made when it read θ."""
        return np.searchsorted(self.updates, self.reads, side="right") - 1

    def made_by(self, now: float) -> int:
        """The number of updates so far."""
        return int(np.count_nonzero(self.updates <= now)) - 1


def computing_times(workers: int, each: float, slowness: float = 1) -> Array:
    """How long each worker computes in a turn. The first takes `slowness` times as long."""
    return np.r_[slowness * each, np.full(workers - 1, each)]


def in_rounds(computing: Array, talk: float, end: float) -> Turns:
    """Everyone waits for the slowest, and then all talk. The last round passes `end`."""
    length = computing.max() + talk
    number, worker = np.divmod(np.arange(int(end // length + 1) * len(computing)), len(computing))
    reads, lands = number * length, (number + 1) * length
    return Turns(worker, reads, reads + computing[worker], lands - talk, lands)


def without_waiting(computing: Array, talk: float, end: float) -> Turns:
    """Each worker keeps its own pace. Their first turns begin one after another, evenly apart."""
    lengths, workers = computing + talk, len(computing)
    number, worker = np.divmod(np.arange(int(end // lengths.min() + 1) * workers), workers)
    # The hair's breadth puts results in an order even if they would land together.
    first = worker * (lengths.min() / workers - 1e-9)
    reads, lands = first + number * lengths[worker], first + (number + 1) * lengths[worker]
    begun = np.flatnonzero(reads <= end)
    order = begun[np.argsort(lands[begun])]
    worker, reads, lands = worker[order], reads[order], lands[order]
    return Turns(worker, reads, lands - talk, lands - talk, lands)
