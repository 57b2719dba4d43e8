"""Separation: is there a direction in which the loss falls for ever? A linear programme decides.

Along a separating direction no sample's cost rises, and some fall: it never lowers a true class's
score against another's or, for counts, it lowers only the scores of zeros. Large weights are no
test of this.
"""

import numpy as np
from scipy.optimize import linprog

from gdlib.errors import FitError
from gdlib.fitting.columns import Columns
from gdlib.inputs import Array
from gdlib.losses import Loss, Poisson
from gdlib.text import listed

OVERLAP = 1e-9  # of a column's spread; anything less is taken for rounding
MOST_TO_TRY = 40  # columns; beyond this, naming the fewest at fault would take too long


class SeparationSearch:
    """The search for such a direction, on a growing sample of the rows."""

    def __init__(self, loss: Loss) -> None:
        self.X1, self.k = loss.X1, loss.outputs
        # Row q of contrasts[g] combines a sample's scores into a margin that must not be negative.
        if isinstance(loss, Poisson):
            self.groups = (loss.y > 0).astype(int)
            self.contrasts = np.array([[[-1], [-1]], [[1], [-1]]])
        else:
            own = np.eye(self.k + 1)[:, 1:]
            self.groups = loss.y.astype(int)
            self.contrasts = np.array([own[g] - np.delete(own, g, 0) for g in range(self.k + 1)])
        self.rows = np.arange(0, loss.m, loss.m // 300 + 1)
        # An extreme outlier squeezes the other rows of its column into what looks like a tie. Only
        # signs matter here, so the columns and then the rows may be rescaled freely.
        sizes = np.ma.median(np.ma.masked_equal(np.abs(self.X1[self.rows]), 0), axis=0).filled(1)
        if sizes.min() < 1e-2:
            self.X1 = self.X1 / sizes
            self.X1 /= np.maximum(np.maximum(self.X1.max(axis=1), -self.X1.min(axis=1)), 1)[:, None]
        self.mean_margin = (self.contrasts.sum(axis=1)[self.groups].T @ self.X1).ravel() / loss.m

    def direction_in(self, columns: Array) -> Array | None:
        """The size of each column's weight in a separating direction within `columns`, or None."""
        bound = np.tile(columns, self.k).astype(float)
        while True:
            contrasts, X1 = self.contrasts[self.groups[self.rows]], self.X1[self.rows]
            margins = np.einsum("iqk,ij->iqkj", contrasts, X1).reshape(-1, len(bound))
            found = linprog(
                -self.mean_margin / max(np.abs(self.mean_margin).max(), 1e-300),
                A_ub=-margins,
                b_ub=np.zeros(len(margins)),
                bounds=np.c_[-bound, bound],
                options={"primal_feasibility_tolerance": 1e-10, "presolve": False},
            )
            # A separating direction can be scaled up to the bounds. If linprog fails, Newton's
            # method is left to find out.
            if found.x is None or np.abs(found.x).max() < 0.5:
                return None
            direction = found.x.reshape(self.k, -1)
            each = np.einsum("iqk,ik->iq", self.contrasts[self.groups], self.X1 @ direction.T)
            worst = each.min(axis=1)
            violated = np.setdiff1d(np.flatnonzero(worst < -OVERLAP), self.rows, assume_unique=True)
            if len(violated) == 0:
                clear = each.max() > 100 * OVERLAP and worst.min() >= -OVERLAP
                return np.abs(direction).max(axis=0) if clear else None
            self.rows = np.append(self.rows, violated[np.argsort(worst[violated])[:200]])

    def needed_columns(self, weights: Array, first: int) -> Array:
        """The columns of a separating direction, less every one that it can do without."""
        needed = weights > 1e-9
        needed[:first] = True
        if needed.sum() > MOST_TO_TRY:
            return needed
        for j in np.argsort(weights):
            if j >= first and needed[j]:
                needed[j] = False
                needed[j] = self.direction_in(needed) is None
        return needed


def refuse_separation(loss: Loss, columns: Columns) -> None:
    """Raise if the loss has no lowest point. X̃ must be scaled, and its columns independent."""
    search, first = SeparationSearch(loss), int(columns.intercept)
    remaining = np.ones(loss.X1.shape[1], dtype=bool)
    while (weights := search.direction_in(remaining)) is not None:
        separating = search.needed_columns(weights, first)
        remaining[first:] &= ~separating[first:]
        if not separating[first:].any() or len(weights) > MOST_TO_TRY:
            break
    if remaining.all():
        return
    names = listed(columns.named(~remaining))
    if isinstance(loss, Poisson):
        cause = f"A group of rows picked out by {names} has counts that are all zero"
    else:
        cause = f"The classes are separable by {names}: some rows can be labelled with no error"
    raise FitError(
        f"{cause}, so the weights would grow for ever. Drop or merge what is named", l2_helps=True
    )
