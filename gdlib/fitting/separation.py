"""Is there a direction in which the loss falls for ever? A linear programme says exactly.

Such a direction harms no sample and helps some: it never lowers a true class's score against
another's, or, for counts, it lowers only the scores of zeros. Large weights are no test of this.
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


class Escape:
    """The search for such a direction, on a growing sample of the rows."""

    def __init__(self, loss: Loss) -> None:
        self.X1, self.k = loss.X1, loss.outputs
        # Row q of contrasts[g] combines a sample's scores into a margin that must not be negative.
        if isinstance(loss, Poisson):
            self.groups, self.contrasts = 1 * (loss.y > 0), np.array([[[-1], [-1]], [[1], [-1]]])
        else:
            own = np.eye(self.k + 1)[:, 1:]
            self.groups = loss.y.astype(int)
            self.contrasts = np.array([own[g] - np.delete(own, g, 0) for g in range(self.k + 1)])
        self.rows = np.arange(0, loss.m, loss.m // 300 + 1)
        # A wild outlier squeezes the other rows of its column into what looks like a tie. Only
        # signs matter here, so the columns and then the rows may be stretched as we please.
        sizes = np.ma.median(np.ma.masked_equal(np.abs(self.X1[self.rows]), 0), axis=0).filled(1)
        if sizes.min() < 1e-2:
            self.X1 = self.X1 / sizes
            self.X1 /= np.maximum(np.maximum(self.X1.max(axis=1), -self.X1.min(axis=1)), 1)[:, None]
        self.gain = (self.contrasts.sum(axis=1)[self.groups].T @ self.X1).ravel() / loss.m

    def using(self, columns: Array) -> Array | None:
        """A direction that uses only these columns, as how much it uses each; or None."""
        reach = np.tile(columns, self.k) * 1.0
        while True:
            contrasts, X1 = self.contrasts[self.groups[self.rows]], self.X1[self.rows]
            margins = np.einsum("iqk,ij->iqkj", contrasts, X1).reshape(-1, len(reach))
            found = linprog(
                -self.gain / max(np.abs(self.gain).max(), 1e-300),
                A_ub=-margins,
                b_ub=np.zeros(len(margins)),
                bounds=np.c_[-reach, reach],
                options={"primal_feasibility_tolerance": 1e-10, "presolve": False},
            )
            # A real escape can be stretched to the bounds. With no answer, Newton has to judge.
            if found.x is None or np.abs(found.x).max() < 0.5:
                return None
            direction = found.x.reshape(self.k, -1)
            each = np.einsum("iqk,ik->iq", self.contrasts[self.groups], self.X1 @ direction.T)
            worst = each.min(axis=1)
            harmed = np.setdiff1d(np.flatnonzero(worst < -OVERLAP), self.rows, assume_unique=True)
            if len(harmed) == 0:
                clear = each.max() > 100 * OVERLAP and worst.min() >= -OVERLAP
                return np.abs(direction).max(axis=0) if clear else None
            self.rows = np.append(self.rows, harmed[np.argsort(worst[harmed])[:200]])

    def fewest(self, use: Array, first: int) -> Array:
        """The columns of an escape, less every one that it can do without."""
        needed = use > 1e-9
        needed[:first] = True
        for j in np.argsort(use) if needed.sum() <= MOST_TO_TRY else ():
            if j >= first and needed[j]:
                needed[j] = False
                needed[j] = self.using(needed) is None
        return needed


def refuse_separation(loss: Loss, columns: Columns) -> None:
    """Raise if the loss has no lowest point. X̃ must be scaled, and its columns independent."""
    escape, first = Escape(loss), int(columns.intercept)
    innocent = np.ones(loss.X1.shape[1], dtype=bool)
    while (use := escape.using(innocent)) is not None:
        guilty = escape.fewest(use, first)
        innocent[first:] &= ~guilty[first:]
        if not guilty[first:].any() or len(use) > MOST_TO_TRY:
            break
    if innocent.all():
        return
    names = listed(columns.named(~innocent))
    if isinstance(loss, Poisson):
        cause = f"A group of rows picked out by {names} has counts that are all zero"
    else:
        cause = f"The classes are separable by {names}: some rows can be labelled with no error"
    raise FitError(
        f"{cause}, so the weights would grow for ever. Drop or merge what is named", l2_helps=True
    )
