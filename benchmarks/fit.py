"""Each family on 20 features, against scikit-learn's solver of like accuracy."""

import tracemalloc
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor

import gdlib as gd
from benchmarks import race, table
from gdlib.inputs import Array

NEWTON: dict[str, Any] = {"solver": "newton-cholesky", "tol": 1e-10}
PEERS = {
    "gaussian": LinearRegression(),
    "bernoulli": LogisticRegression(C=np.inf, **NEWTON),
    "poisson": PoissonRegressor(alpha=0, **NEWTON),
    "softmax": LogisticRegression(C=np.inf, **NEWTON),
}


def problem(family: str, m: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(m, 20))
    z = X @ rng.normal(0, 0.5, 20)
    if family == "gaussian":
        return X, z + rng.normal(size=m)
    if family == "bernoulli":
        return X, np.where(z + rng.logistic(size=m) > 0, 1.0, 0.0)
    if family == "poisson":
        return X, rng.poisson(np.exp(z / 4))
    return X, np.argmax(X @ rng.normal(0, 0.3, (20, 4)) + rng.gumbel(size=(m, 4)), axis=1)


def row(family: str, m: int) -> list[str]:
    (X, y), peer = problem(family, m), PEERS[family]
    # numpy and scipy each have BLAS threads, which stay busy for a moment after their work.
    ours, theirs = race(lambda: gd.fit(X, y, family), lambda: peer.fit(X, y), repeats=5, pause=0.25)
    tracemalloc.start()
    model = gd.fit(X, y, family)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    wanted = peer.coef_[1:] - peer.coef_[0] if family == "softmax" else peer.coef_.ravel()
    np.testing.assert_allclose(model.weights, wanted, atol=1e-7)
    times = [f"{ours * 1e3:,.0f}", f"{theirs * 1e3:,.0f}", f"{theirs / ours:.2f}×"]
    return [family, f"{m:,}", *times, f"{peak / X.nbytes:.2f}"]


def main() -> None:
    header = ["Family", "Rows", "gd.fit (ms)", "scikit-learn (ms)", "Speed-up", "Memory ÷ X"]
    table(header, (row(family, m) for family in PEERS for m in (1_000, 50_000, 1_000_000)))
