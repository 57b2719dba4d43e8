"""Logistic regression on 20 features, against scikit-learn's quickest accurate solver."""

import tracemalloc

import numpy as np
from sklearn.linear_model import LogisticRegression

import gdlib as gd
from benchmarks import race, table


def row(m: int) -> list[str]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, 20))
    y = 1.0 * (X @ rng.normal(0, 0.5, 20) + rng.logistic(size=m) > 0)
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10)
    ours, theirs = race(lambda: gd.fit(X, y, "bernoulli"), lambda: peer.fit(X, y), repeats=5)
    tracemalloc.start()
    model = gd.fit(X, y, "bernoulli")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    np.testing.assert_allclose(model.weights, peer.coef_[0], atol=1e-8)
    return [
        f"{m:,}",
        f"{ours:.2f} s",
        f"{theirs:.2f} s",
        f"{theirs / ours:.2f}×",
        f"{peak / X.nbytes:.2f}",
    ]


def main() -> None:
    header = ["Rows", "gd.fit", "newton-cholesky", "Speed-up", "Peak extra memory ÷ data"]
    table(header, map(row, [250_000, 500_000, 1_000_000]))
