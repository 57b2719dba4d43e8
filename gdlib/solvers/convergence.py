"""Is θ at a minimum of the loss? One test, for every solver and every loss.

A small gradient proves nothing: it is also small on a plateau, at a saddle and in a narrow valley.
So Newton's step must be short, the loss must be smooth enough to trust that step, and in any
direction that does not curve upwards the loss must be level, as it is when two columns are equal.
"""

import numpy as np

from gdlib.inputs import Array
from gdlib.solvers.objective import Objective, gradients_along, hessian_of, losses_along

CLOSE = 1e-5  # the error allowed, against the largest parameter
ROUGH = 1e-3  # the error allowed in each parameter, against its own size
TINY = 1e-11  # a scaled curvature, or a share of the largest parameter, that counts as zero
ROUNDING = 2e-15
MOST_FOR_MATRIX = 100  # the most parameters for which a whole Hessian is made


class LocalQuadratic:
    """The loss near θ, to second order. Parameters are multiplied by `scale`, to cancel units."""

    def __init__(self, loss: Objective, path: Array, value: float, gradient: Array) -> None:
        self.loss, self.path = loss, path
        self.root_loss = abs(value) ** 0.5  # in the same units as a scaled parameter
        self.extent = np.maximum(np.abs(path[0]), np.abs(path[-1]))
        self.has_matrix = len(gradient) <= MOST_FOR_MATRIX
        self.all_curved = False
        H = self._measure(gradient)
        self.found = bool(H.any() and np.isfinite(H).all())
        if self.found and self.has_matrix:
            curvatures, axes = np.linalg.eigh((H + H.T) / 2)
            curved = curvatures > TINY * abs(curvatures[-1])
            self.inverse = axes[:, curved] / curvatures[curved] @ axes[:, curved].T
            self.all_curved = bool(curved.all())

    def _measure(self, gradient: Array) -> Array:
        """Rescale to curvatures near 1. Gives H, or random sums of its rows if large, or nan."""
        count = len(gradient)
        if self.has_matrix and getattr(self.loss, "hessian", None):
            H = hessian_of(self.loss, self.path[-1])
            self._rescale(np.abs(np.diag(H)) ** 0.5)
            return H / self.scale / self.scale[:, None]
        if self.has_matrix:
            moves = np.eye(count)
        else:
            moves = np.random.default_rng(0).choice([-1, 1], (8, count))
        self._rescale(1 / np.where(self.extent > 0, self.extent, 1))
        for _ in range(16):
            H = self.hessian_times(moves, self.h)
            curvatures = np.abs(np.diag(H)) if self.has_matrix else np.abs(H).mean(axis=0)
            used = H.any(axis=0) | (gradient != 0)
            if (np.abs(np.log(curvatures[used])) < 1).all():
                return H
            # The right step h depends on the scale, so one that vanished or overflowed is retried.
            factors = np.fmin(curvatures + TINY, 1 / TINY) ** 0.5
            self._rescale(np.where(used, self.scale * factors, 0))
        return np.array(np.nan)

    def _rescale(self, scale: Array) -> None:
        self.largest = (self.extent * scale).max()
        self.size = max(self.largest, self.root_loss) or 1.0  # rounding errors grow with this
        # The step of the finite differences: too short for the curvature to change, and too long
        # to be lost in rounding.
        self.h = max(1e-5 * self.root_loss, 1e-7 * self.size)
        # A parameter with no curvature gets a scale that lets a long move test it too.
        self.scale = np.where(scale > 0, scale, self.size / np.maximum(self.extent, 1))
        self.theta = self.path[-1] * self.scale

    def values(self, moves: Array) -> Array:
        """The loss after each of these moves from θ."""
        return losses_along(self.loss, self.path[-1] + moves / self.scale)

    def gradients(self, moves: Array) -> Array:
        """The gradient after each of these moves from θ."""
        return gradients_along(self.loss, self.path[-1] + moves / self.scale) / self.scale

    def hessian_times(self, vectors: Array, length: float) -> Array:
        """H times a vector, or times each row, by central differences over this length."""
        factor = length / (np.abs(vectors).max() or 1)
        ahead, behind = np.split(self.gradients(factor * np.vstack([vectors, -vectors])), 2)
        return (ahead - behind).reshape(vectors.shape) / (2 * factor)

    def solve(self, target: Array, limit: float = np.inf) -> Array:
        """Solve Hx = target in the directions that curve upwards.

        Many parameters get the conjugate residual method, which needs no matrix and allows a
        singular one. It gives nan if it takes too long or if x grows beyond `limit`.
        """
        if self.has_matrix:
            return self.inverse @ target
        x, direction, change = np.zeros((3, len(target)))
        residual, previous = target, np.inf
        close = max(ROUNDING * self.size, 1e-9 * np.abs(target).max())
        for _ in range(1000):
            if np.abs(residual).max() <= close:
                return x
            product = self.hessian_times(residual, self.h)
            curvature = float(residual @ product)
            if curvature <= TINY * (residual @ residual):
                return x
            direction = residual + curvature / previous * direction
            change = product + curvature / previous * change
            length, previous = curvature / (change @ change), curvature
            x, residual = x + length * direction, residual - length * change
            if not np.abs(x).max() <= limit:
                break
        return np.full(len(x), np.nan)


def at_minimum(loss: Objective, path: Array, first: float, value: float) -> bool:
    """Does the path end at a minimum of the loss? `first` and `value` are the loss at its ends."""
    with np.errstate(all="ignore"):
        gradient = gradients_along(loss, path[-1:])[0]
        downhill = path[-1:] - _with_length(gradient, ROUGH * np.abs(path[[0, -1]]).max())
        if losses_along(loss, downhill)[0] < value - ROUGH * abs(value):
            return False  # a cheap answer for a run that is far from done
        near = LocalQuadratic(loss, path, value, gradient)
        if not near.found:
            return False
        gradient = gradient / near.scale
        step = -near.solve(gradient, limit=10 * CLOSE * near.size)
        return (
            _is_short(near, gradient, step, first)
            and _is_smooth(near, gradient, step)
            and (near.all_curved or _is_level(near, step))
        )


def _is_short(near: LocalQuadratic, gradient: Array, step: Array, first: float) -> bool:
    """Would Newton's step hardly change θ as a whole, any parameter not near zero, or the loss?"""
    error, best, zero = np.abs(step), np.abs(near.theta + step), TINY * near.size
    whole = error.max() <= CLOSE * near.largest + zero
    each = (error <= ROUGH * np.maximum(best, near.root_loss) + zero) | (best <= zero)
    # Huge parameters that cancel can be right to five digits while the loss is far too high.
    small_fall = -gradient @ step <= ROUGH**2 * max(abs(first), near.root_loss**2) + zero**2
    return bool(whole and each.all() and small_fall)


def _is_smooth(near: LocalQuadratic, gradient: Array, step: Array) -> bool:
    """Does the gradient match the loss, and change alike on both sides of θ?

    It does not at a kink, on separable data, or if its formula is wrong.
    """
    past_step = _with_length(step, max(near.h, 10 * np.abs(step).max()))
    random_move = near.h * np.random.default_rng(0).normal(size=len(step))
    moves = np.array([past_step, random_move, -past_step, -random_move])
    changes = near.gradients(moves) - gradient
    ahead, behind = changes[:2], -changes[2:]
    alike = np.abs(ahead - behind).max(axis=1) <= 0.1 * np.abs(ahead + behind).max(axis=1)
    forwards, backwards = near.values(np.array([random_move, -random_move]))
    mismatch = (forwards - backwards) / 2 - gradient @ random_move
    return bool(alike.all() and abs(mismatch) <= ROUGH * near.size * near.h)


def _is_level(near: LocalQuadratic, step: Array) -> bool:
    """Is the loss constant far along a random direction in the Hessian's null space?"""
    move = near.size * np.random.default_rng(0).normal(size=len(step))
    # Far enough to undo a weight that has lost its curvature, even if the move barely includes it.
    far = np.array([10, -10, 1e6, -1e6])
    rounding = ROUNDING * np.abs(far) * np.linalg.norm(move)
    noise = rounding * near.root_loss + (100 * rounding) ** 2
    # Short differences find the flat directions, and long ones then remove their rounding errors.
    for length in (near.h, near.h, near.size, near.size):
        move = move - near.solve(near.hessian_times(move, length))
        values = near.values(step + np.outer([0, *far], move))
        if np.abs(move).max() <= CLOSE * near.size or (abs(values[1:] - values[0]) <= noise).all():
            return True
    return False


def _with_length(v: Array, length: float) -> Array:
    """`v` scaled so that its largest entry has this length, unless it is zero."""
    return v / (np.abs(v).max() or 1) * length
