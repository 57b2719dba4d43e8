"""Reading and preparing a table of 8 columns as it grows, beside a bare pandas.read_csv."""

import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

import gdlib as gd
from benchmarks import race, table
from gdlib.labs.your_own_data import train


def row(m: int) -> list[str]:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(50, 20, (m, 7)).round(4), columns=list("abcdefy"))
    frame["town"] = rng.choice(["north", "south", "east"], m)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        frame.to_csv(path, index=False)
        ours, peer = race(
            lambda: gd.prepare(gd.read_table(path), "y"), lambda: pd.read_csv(path), repeats=1
        )
        tracemalloc.start()
        data = gd.prepare(gd.read_table(path), "y")
        peak, size = tracemalloc.get_traced_memory()[1], path.stat().st_size
        tracemalloc.stop()
    lab = train(data, gd.fit(data.X_train, data.y_train))
    (frames,) = race(lambda: lab.set(batch=16).set(batch=64))
    memory = f"{peak / 1e6:.0f} MB ({peak / size:.0f}× the file)"
    return [
        f"{m:,}",
        f"{ours:.1f} s ({ours / peer:.0f}× pandas)",
        memory,
        f"{frames / 2 * 1e3:.1f} ms",
    ]


def main() -> None:
    table(
        ["Rows", "read_table and prepare", "Peak memory", "A frame of the figure"],
        map(row, [100_000, 1_000_000]),
    )
