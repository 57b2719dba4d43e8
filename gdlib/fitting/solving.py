"""The minimum of each family's loss, for raw columns. `penalty` has an entry for each column."""

import numpy as np

from gdlib.blocks import blocks, triangular_factor
from gdlib.errors import FitError
from gdlib.fitting.columns import Columns
from gdlib.fitting.refinement import PreciseGradient
from gdlib.fitting.separation import refuse_separation
from gdlib.inputs import Array
from gdlib.losses import Loss
from gdlib.solvers.objective import value_of
from gdlib.solvers.second_order import newton
from gdlib.text import listed


def least_squares(X1: Array, y: Array, penalty: Array, columns: Columns) -> Array:
    """By QR, which unlike the normal equation does not square the condition number."""
    m, d = X1.shape
    pieces = (np.column_stack([columns.scale(X1[rows]), y[rows]]) for rows in blocks(m))
    both = triangular_factor(pieces, d + 1)
    R = both[:d, :d]
    if not penalty.any():
        columns.refuse_dependent(R, m)
    root_l2 = _root_l2(penalty, columns)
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


def _root_l2(penalty: Array, columns: Columns) -> Array:
    """The root of the penalty on each scaled column, capped so that its square fits a float."""
    return np.minimum(np.sqrt(penalty) / columns.spread, 1e140)


def maximum_likelihood(
    family: type[Loss], X1: Array, y: Array, penalty: Array, columns: Columns
) -> Array:
    """By Newton's method. X1 is overwritten with its scaled columns, which saves a copy."""
    m, outputs, root_l2 = len(y), family.count_outputs(y), _root_l2(penalty, columns)
    for rows in blocks(m):
        X1[rows] = columns.scale(X1[rows])
    gram = X1.T @ X1
    eigenvalues = np.linalg.eigvalsh(gram)
    ill_conditioned, penalised = eigenvalues[0] <= 1e-4 * eigenvalues[-1], root_l2.any()
    if ill_conditioned:
        R = triangular_factor((X1[rows] for rows in blocks(m)), len(gram))
    else:
        R = np.linalg.cholesky(gram).T
    if not penalised:
        columns.refuse_dependent(R, m)
        refuse_separation(family.from_arrays(X1, y, np.tile(penalty, outputs)), columns)

    B, penalty = np.eye(len(R)), root_l2**2
    if ill_conditioned:  # nearly dependent columns are exchanged for perpendicular ones
        B, penalty = columns.basis(R, m, root_l2)
        for rows in blocks(m):
            X1[rows, : len(penalty)] = X1[rows] @ B
    d = len(penalty)
    loss = family.from_arrays(X1[:, :d], y, np.tile(penalty, outputs))

    trace = newton(loss, _warm_start(loss), steps=300)
    if not trace.converged:
        previous = trace.path[max(trace.steps - 1, 0)]
        drift = np.abs((trace.theta - previous).reshape(-1, d) @ B.T).max(axis=0)
        names = columns.named(drift >= 0.1 * drift[int(columns.intercept) :].max(initial=0))
        raise FitError(
            f"The fit did not converge: the weights of {listed(names)} would not settle. Look for "
            "extreme values there, drop a column" + (", or raise l2" if penalised else ""),
            l2_helps=not penalised,
        )
    return columns.unscale(trace.theta.reshape(-1, d) @ B.T)


def _warm_start(loss: Loss) -> Array | None:
    """The fit to a tenth of a large table, which saves about half of the passes over all of it."""
    if loss.m < 30_000:
        return None
    sample = loss.sample(loss.m // 10)
    trace = newton(sample, _warm_start(sample), steps=15)
    at_zero = sample(np.zeros(loss.size))  # at θ = 0 every row has the same cost, whatever its y
    with np.errstate(over="ignore"):  # an outlier that the sample missed can spoil the start
        better = trace.settled and value_of(loss, trace.theta) < at_zero
    return trace.theta if better else None
