"""The descent loop against bare numpy, a mini-batch step as m grows, and showing a wide run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

import gdlib as gd
from benchmarks import race, table
from gdlib.inputs import Array


def problem(m: int) -> gd.SquaredError:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, 20))
    return gd.SquaredError(X, X @ rng.normal(size=20) + rng.normal(size=m))


def bare(X1: Array, y: Array, steps: int) -> tuple[Array, Array]:
    path, seen = [np.zeros(X1.shape[1])], [0]
    for _ in range(steps):
        path.append(path[-1] - 0.1 * (X1.T @ (X1 @ path[-1] - y)) / len(y))
        seen.append(seen[-1] + len(y))
    return np.array(path), np.array(seen)


def showing(name: str, n: int, run: Callable[[], gd.Trace]) -> list[str]:
    trace = run()
    # A copy has no verdict yet, so each repeat works it out again.
    running, shown = race(run, lambda: repr(replace(trace)), repeats=3)
    times = [f"{running * 1e3:.0f} ms", f"{shown * 1e3:.1f} ms", f"{shown / running:.2f}"]
    return [f"{n:,}", name, "yes" if trace.converged else "no", *times]


def wide_runs() -> Iterator[list[str]]:
    for n in (2_000, 10_000):
        rng = np.random.default_rng(0)
        X, y = rng.normal(size=(50, n)), rng.normal(size=50)
        loss, shards = gd.SquaredError(X, y), [gd.SquaredError(X[k::2], y[k::2]) for k in (0, 1)]
        yield showing("descent", n, partial(gd.gradient_descent, loss, 0.1 / n))
        yield showing("descent", n, partial(gd.gradient_descent, loss, 25 / n))
        yield showing("two shards", n, partial(gd.parallel_descent, shards, 25 / n))
        yield showing("L-BFGS", n, partial(gd.lbfgs, loss))
        yield showing("L-BFGS, l2 = 0.01", n, partial(gd.lbfgs, gd.SquaredError(X, y, l2=0.01)))


def batch_row(m: int, steps: int) -> list[str]:
    loss = problem(m)
    ours, peer = race(
        lambda: gd.gradient_descent(loss, steps=steps), lambda: bare(loss.X1, loss.y, steps)
    )
    return [f"{m:,}", str(steps), f"{ours * 1e3:.0f}", f"{peer * 1e3:.0f}", f"{ours / peer:.2f}"]


def main() -> None:
    header = ["Rows of 20 features", "Batch steps", "Ours (ms)", "Bare numpy (ms)", "Ratio"]
    table(header, [batch_row(100_000, 200), batch_row(1_000_000, 20)])

    sizes, steps = [1_000, 100_000, 1_000_000], 100_000
    runs = [partial(gd.gradient_descent, problem(m), 0.01, steps, 32) for m in sizes]
    times = race(*runs, repeats=3)
    rows = [
        (f"{m:,}", f"{t / steps * 1e6:.1f} µs", f"{t / times[0]:.2f}") for m, t in zip(sizes, times)
    ]
    table(["Rows", "One step, batch of 32", "Ratio to 1,000 rows"], rows)

    table(["Features", "Solver", "Converged", "The run", "Showing it", "Ratio"], wide_runs())
