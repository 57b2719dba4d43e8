"""A round of logistic regression on two shards: numpy on one thread, one worker, and two."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import gdlib as gd
from benchmarks import race, table


def load(number: int, m: int) -> gd.CrossEntropy:
    rng = np.random.default_rng(number)
    X = rng.normal(size=(m, 40))
    return gd.CrossEntropy(X, X[:, 0] + rng.logistic(size=m) > 0)


def per_round(descend: Callable[..., object]) -> float:
    """Median milliseconds from one round's start to the next, so that loading is left out."""
    starts = []

    def rate(_: int) -> float:
        starts.append(time.perf_counter())
        return 0.1

    descend(rate, 30)
    return float(np.median(np.diff(starts))) * 1e3


def plain_numpy(m: int) -> float:
    whole, theta = load(0, 2 * m), np.full(41, 0.1)
    X1, y = whole.X1, whole.y
    with threadpool_limits(1):
        return 1e3 * race(lambda: X1.T @ (1 / (1 + np.exp(-(X1 @ theta))) - y) / len(y))[0]


def main() -> None:
    with gd.local_cluster(1) as one, gd.local_cluster(2) as two:
        rows, crossover = [], "beyond the sizes tried"
        for m in [2_000_000, 1_000_000, 500_000, 250_000, 100_000, 10_000, 100]:
            loaders = [partial(load, number, m) for number in range(2)]
            alone, pair = (per_round(partial(gd.cluster_descent, c, loaders)) for c in (one, two))
            peer = plain_numpy(m)
            crossover = f"{m:,} rows a shard" if pair < peer else crossover
            ratios = [f"{alone / pair:.2f}×", f"{peer / pair:.2f}×"]
            rows.append([f"{m:,}", *(f"{ms:.1f}" for ms in (peer, alone, pair)), *ratios])
        times = ["numpy (ms)", "1 worker (ms)", "2 workers (ms)"]
        table(["Rows per shard", *times, "2 against 1", "2 against numpy"], reversed(rows))
        print(f"\nTwo workers beat numpy from {crossover}.")

        def empty(shards: int) -> list[object]:
            loaders = [partial(load, number, 10) for number in range(shards)]
            return [shards, f"{per_round(partial(gd.cluster_descent, two, loaders)):.1f}"]

        table(["Tiny shards", "An empty round (ms)"], map(empty, [2, 8, 32]))
