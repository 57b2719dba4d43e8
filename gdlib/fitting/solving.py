"""The bottom of each family's loss, for raw columns."""

import copy
from itertools import chain

import numpy as np
from scipy.linalg import cho_solve, solve_triangular

from gdlib.fitting.columns import Columns, triangle
from gdlib.fitting.errors import FitError, listed
from gdlib.fitting.separation import refuse_separation
from gdlib.inputs import Array
from gdlib.losses import Loss, blocks
from gdlib.solvers.second_order import newton


def least_squares(loss: Loss, columns: Columns, precision: float) -> Array:
    """By QR, which unlike the normal equation does not square the condition number."""
    X1, y, m, d = loss.X1, loss.y, loss.m, loss.size
    # A penalty is the same as d extra rows that each ask one weight to be zero.
    extra = np.c_[np.diag(np.sqrt(m * loss.penalty) / columns.spread), np.zeros(d)]
    pieces = (np.c_[columns.scale(X1[rows]), y[rows]] for rows in blocks(m))
    both = triangle(chain(pieces, [extra]), d + 1)
    R = both[:d, :d]
    if not loss.penalty.any():
        columns.refuse_dependent(R, m, precision)
    theta = columns.unscale(solve_triangular(R, both[:d, d]))

    # Scaling and unscaling each cost digits. Newton steps with the gradient summed in extended
    # precision, where the processor has it, win them back.
    for _ in range(2):
        gradient = m * loss.penalty * theta.astype(np.longdouble) / columns.spread
        for rows in blocks(m):
            exact = X1[rows].astype(np.longdouble)
            gradient += (exact @ theta - y[rows]) @ columns.scale(exact)
        theta = theta - columns.unscale(cho_solve((R, False), gradient.astype(float)))
    return theta[None]


def maximum_likelihood(loss: Loss, columns: Columns, precision: float) -> Array:
    """By Newton's method. The loss's own copy of the data is rescaled in place."""
    X1, d = loss.X1, loss.X1.shape[1]
    for rows in blocks(loss.m):
        X1[rows] = columns.scale(X1[rows])
    penalised, undo = loss.penalty.any(), np.eye(d)
    loss.penalty = (np.sqrt(loss.penalty) / np.tile(columns.spread, loss.outputs)) ** 2

    if not penalised:
        curvatures = np.linalg.eigvalsh(gram := X1.T @ X1)
        awkward = curvatures[0] <= 1e-4 * curvatures[-1]
        R = (
            triangle((X1[rows] for rows in blocks(loss.m)), d)
            if awkward
            else np.linalg.cholesky(gram).T
        )
        columns.refuse_dependent(R, loss.m, precision)
        refuse_separation(loss, columns)
        if awkward:  # nearly dependent columns are exchanged for perpendicular ones
            undo = solve_triangular(R / np.sqrt(loss.m), undo)
            for rows in blocks(loss.m):
                X1[rows] = solve_triangular(R / np.sqrt(loss.m), X1[rows].T, trans="T").T

    trace = newton(loss, _head_start(loss), steps=300)
    if not trace.converged:
        drift = np.abs((trace.path[-1] - trace.path[-2:][0]).reshape(-1, d) @ undo.T).max(axis=0)
        names = columns.named(drift >= 0.1 * drift[int(columns.intercept) :].max(initial=0))
        raise FitError(
            f"The fit did not converge: the weights of {listed(names)} would not settle. Look for "
            "extreme values there, drop a column" + (", or raise l2" if penalised else ""),
            l2_helps=not penalised,
        )
    return columns.unscale(trace.theta.reshape(-1, d) @ undo.T)


def _head_start(loss: Loss) -> Array | None:
    """The fit to a sample of a large table, which saves half of the passes over all of it."""
    if loss.m < 100_000:
        return None
    sample, rows = copy.copy(loss), np.random.default_rng(0).choice(loss.m, 30_000, replace=False)
    sample.X1, sample.y, sample.m = loss.X1[rows], loss.y[rows], len(rows)
    trace = newton(sample, steps=15)
    with np.errstate(over="ignore"):  # an outlier that the sample missed can spoil the start
        return trace.theta if trace.settled and loss(trace.theta) < trace.ends[0] else None
