"""Test inputs chosen so that a wrong function does not give the right result by chance.

θ is never zero, the columns are uncentred and correlated, and m is never 2 nor the number of
parameters. The first case is small and round, because a learner may be shown it.
"""

import numpy as np

from gdlib.inputs import Array

Case = tuple[Array, Array, Array]


def amounts() -> list[Case]:
    """(theta, X1, y), with any numbers for y."""
    cases = [(np.array([0.5, -1.0]), np.array([[1.0, 1], [1, 2], [1, 4]]), np.array([2.0, 3, 7.5]))]
    rng = np.random.default_rng(0)
    for m, n in [(7, 2), (5, 3), (11, 1)]:
        X = rng.normal(0.8, 0.6, (m, 1)) + rng.normal(0, 0.6, (m, n))
        cases.append((rng.normal(size=n + 1), np.c_[np.ones(m), X], rng.normal(1, 3, m)))
    return cases


def labels() -> list[Case]:
    """(theta, X1, y), with 0 and 1 for y."""
    return [(theta, X1, np.resize([1.0, 0, 1, 1, 0], len(y))) for theta, X1, y in amounts()]


def large_scores() -> list[Case]:
    """Labelled cases with scores of ±40 and ±800, both right and wrong."""
    X1, y = np.array([[1.0, 1], [1, 1], [1, -1], [1, -1], [1, 1]]), np.array([1.0, 0, 1, 0, 0])
    return [(np.array([0.0, size]), X1, y) for size in (40, 800)]
