"""Lesson 13's report, with its pictures, beside pandas and scikit-learn fitting the same file."""

import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from IPython.core.formatters import DisplayFormatter
from sklearn.linear_model import LinearRegression, LogisticRegression

from benchmarks import race, table
from gdlib.labs import your_own_data as lab
from gdlib.labs.your_own_data import reporting

# Rows, features and classes. With no classes, the target is an amount.
SIZES = [(500, 8, 0), (500, 8, 2), (300_000, 8, 0), (300_000, 8, 2), (5000, 300, 2), (5000, 8, 30)]


def row(size: tuple[int, int, int]) -> list[str]:
    rows, features, classes = size
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, features)).round(3)).add_prefix("x")
    amount = frame.x0 + rng.normal(size=rows)
    frame["y"] = pd.qcut(amount, classes).cat.codes.map("class {}".format) if classes else amount
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        frame.to_csv(path, index=False)

        def ours() -> None:
            with patch.object(reporting, "display", DisplayFormatter().format):
                problem = lab.report(f'file="{path}"\ntarget="y"').problem
            if problem:
                raise RuntimeError(problem)

        def peer() -> object:
            read = pd.read_csv(path)
            model = LogisticRegression(C=np.inf) if classes else LinearRegression()
            return model.fit(read.drop(columns="y"), read.y)

        seconds, bare = race(ours, peer, repeats=1)
    target = f"{classes} classes" if classes else "an amount"
    return [f"{rows:,}", str(features), target, f"{seconds:.1f} s", f"{seconds / bare:.0f}×"]


def main() -> None:
    table(["Rows", "Features", "Target", "Time", "÷ a bare fit"], map(row, SIZES))
