"""The bottom of each family's loss, for raw columns."""

import numpy as np

from gdlib.errors import FitError
from gdlib.fitting.columns import Columns, triangle
from gdlib.fitting.refinement import PreciseGradient
from gdlib.fitting.separation import refuse_separation
from gdlib.inputs import Array
from gdlib.losses import Loss, blocks
from gdlib.solvers.second_order import newton
from gdlib.text import listed


def least_squares(loss: Loss, columns: Columns) -> Array:
    """By QR, which unlike the normal equation does not square the condition number."""
    X1, y, m, d = loss.X1, loss.y, loss.m, loss.size
    both = triangle((np.c_[columns.scale(X1[rows]), y[rows]] for rows in blocks(m)), d + 1)
    R = both[:d, :d]
    if not loss.penalty.any():
        columns.refuse_dependent(R, m)
    root_l2 = _root_l2(loss, columns)
    B, _ = columns.basis(R, m, root_l2)
    with np.errstate(over="ignore", invalid="ignore"):
        theta = columns.unscale(B @ ((R @ B).T @ both[:d, d]) / m)
    if not np.isfinite(theta).all():
        raise FitError("The weights are too large to store. Give y, or X, in other units")

    # Scaling and unscaling each cost digits. Newton steps with a precise gradient win them back.
    precise_gradient = PreciseGradient(X1, y, columns)
    for _ in range(2):
        gradient = precise_gradient(theta) + root_l2**2 * (theta * columns.spread)
        theta = theta - columns.unscale(B @ (B.T @ gradient))
    return theta[None]


def _root_l2(loss: Loss, columns: Columns) -> Array:
    """The root of the penalty on each scaled column, capped so that its square fits a float."""
    return np.minimum(np.sqrt(loss.penalty[: len(columns.spread)]) / columns.spread, 1e140)


def maximum_likelihood(loss: Loss, columns: Columns) -> Array:
    """By Newton's method. The loss's own copy of the data is rescaled in place."""
    X1, m, root_l2 = loss.X1, loss.m, _root_l2(loss, columns)
    for rows in blocks(m):
        X1[rows] = columns.scale(X1[rows])
    curvatures = np.linalg.eigvalsh(gram := X1.T @ X1)
    awkward, penalised = curvatures[0] <= 1e-4 * curvatures[-1], root_l2.any()
    R = (
        triangle((X1[rows] for rows in blocks(m)), len(gram))
        if awkward
        else np.linalg.cholesky(gram).T
    )
    if not penalised:
        columns.refuse_dependent(R, m)
        refuse_separation(loss, columns)

    B, penalty = np.eye(len(R)), root_l2**2
    if awkward:  # nearly dependent columns are exchanged for perpendicular ones
        B, penalty = columns.basis(R, m, root_l2)
        for rows in blocks(m):
            X1[rows, : len(penalty)] = X1[rows] @ B
    d = len(penalty)
    loss.X1, loss.penalty, loss.size = X1[:, :d], np.tile(penalty, loss.outputs), d * loss.outputs

    trace = newton(loss, _head_start(loss), steps=300)
    if not trace.converged:
        drift = np.abs((trace.path[-1] - trace.path[-2:][0]).reshape(-1, d) @ B.T).max(axis=0)
        names = columns.named(drift >= 0.1 * drift[int(columns.intercept) :].max(initial=0))
        raise FitError(
            f"The fit did not converge: the weights of {listed(names)} would not settle. Look for "
            "extreme values there, drop a column" + (", or raise l2" if penalised else ""),
            l2_helps=not penalised,
        )
    return columns.unscale(trace.theta.reshape(-1, d) @ B.T)


def _head_start(loss: Loss) -> Array | None:
    """The fit to a sample of a large table, which saves half of the passes over all of it."""
    if loss.m < 100_000:
        return None
    trace = newton(loss.sample(30_000), steps=15)
    with np.errstate(over="ignore"):  # an outlier that the sample missed can spoil the start
        return trace.theta if trace.settled and loss(trace.theta) < trace.ends[0] else None
