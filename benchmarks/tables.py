"""Reading and preparing files of several kinds, beside a bare pandas.read_csv."""

import tempfile
import tracemalloc
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import gdlib as gd
from benchmarks import race, table

File = tuple[str, pd.DataFrame, dict[str, Any]]  # its name, its rows, and how pandas writes it


def files() -> Iterator[File]:
    rng, m = np.random.default_rng(0), 1_000_000
    plain = pd.DataFrame(rng.normal(50, 20, (m, 7)).round(4), columns=list("abcdefy"))
    plain["town"] = rng.choice(["north", "south", "east"], m)
    yield "7 numbers and a town", plain.head(10_000), {}
    yield "7 numbers and a town", plain.head(100_000), {}
    yield "7 numbers and a town", plain, {}
    yield "Semicolons, decimal commas", plain, {"sep": ";", "decimal": ","}
    yield (
        "Gaps, and a stray word",
        plain.mask(rng.random(plain.shape) < 0.01).assign(
            a=plain.a.astype(object).mask(plain.index == m // 2, "unknown")
        ),
        {},
    )
    yield "With a text ID", plain.assign(ticket=[f"T{k}" for k in rng.permutation(m)]), {}
    money = plain.assign(a=(plain.a.abs() * 1000).map("${:,.2f}".format))
    yield "With prices such as $1,234.50", money, {}
    whole = pd.DataFrame(rng.integers(100_000, size=(m, 8)), columns=list("abcdefgy"))
    yield "8 whole numbers", whole, {}
    yield "8 single digits", whole % 10, {}
    wide = pd.DataFrame(rng.normal(50, 20, (20_000, 300)).round(4)).add_prefix("x")
    yield "300 numbers", wide.rename(columns={"x0": "y"}), {}


def row(file: File) -> list[str]:
    name, frame, spelling = file
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        frame.to_csv(path, index=False, **spelling)

        def read_and_prepare() -> object:
            return gd.prepare(gd.read_table(path), "y", drop_rows=True)

        ours, peer = race(read_and_prepare, lambda: pd.read_csv(path, **spelling), repeats=3)
        tracemalloc.start()
        read_and_prepare()
        peak, size = tracemalloc.get_traced_memory()[1], path.stat().st_size
        tracemalloc.stop()
    times = [f"{ours:.2f} s", f"{ours / peer:.1f}×", f"{peak / size:.1f}×"]
    return [name, f"{len(frame):,}", f"{size / 1e6:.1f}", *times]


def main() -> None:
    heading = ["File", "Rows", "MB", "Time", "÷ pandas", "Memory ÷ file"]
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        table(heading, map(row, files()))
