"""The parabola that fits a loss near θ: where its bottom is, and in which directions it is flat.

Each parameter is multiplied by its `scale`, the root of its curvature, so that the units of the
features do not matter. A few parameters get a whole Hessian. Many get only its products with
vectors, which cost two gradients each and need no matrix.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gdlib.inputs import Array
from gdlib.solvers.objective import Objective, gradients_at

FEW = 100  # parameters
FLAT = 1e-11  # a scaled curvature below this may be only rounding
DOWNWARD = -1e-4  # a scaled curvature below this is a saddle or a summit


@dataclass
class Point:
    """A θ with its loss and gradient. `extent` is each |θ| here or at the start, if larger."""

    theta: Array
    value: float
    gradient: Array
    extent: Array

    def reach(self, scale: Array) -> float:
        """The largest scaled parameter."""
        return float((self.extent * scale).max())

    def size(self, scale: Array) -> float:
        """The scaled size of the numbers in the problem, on which rounding errors depend."""
        return max(self.reach(scale), abs(self.value) ** 0.5) or 1.0


@dataclass
class Parabola:
    """Newton's step in the curved directions, and the others. Both are in the units of θ."""

    scale: Array
    step: Array
    flat: list[Array]
    curved: bool  # in at least one direction


def local_parabola(loss: Objective, here: Point, too_far: float, effort: int) -> Parabola | None:
    """The parabola at `here`, or None if it curves downwards or cannot be measured.

    With many parameters, the search for the step gives up after `effort` products, or once the
    step is longer than `too_far` times the parameters.
    """
    few, hessian = len(here.theta) <= FEW, getattr(loss, "hessian", None)
    if few and hessian is not None:
        return _from_matrix(loss, here, np.atleast_2d(np.asarray(hessian(here.theta), dtype=float)))
    measured = _measure(loss, here)
    if measured is None:
        return None
    scale, nudges, changes = measured
    if few:
        return _from_matrix(loss, here, changes / nudges[:, None])
    return _from_products(loss, here, scale, too_far, effort)


def unit_diagonal(hessian: Array) -> tuple[Array, Array]:
    """A Hessian with the parameters' units taken out, and those units."""
    scale = np.sqrt(np.abs(np.diag(hessian)))
    scale[scale < 1e-150] = 1
    return hessian / scale / scale[:, None], scale


def _from_matrix(loss: Objective, here: Point, hessian: Array) -> Parabola | None:
    """The parabola from the eigenvalues of a whole Hessian."""
    H, scale = unit_diagonal(hessian)
    unused = np.abs(np.diag(H)) < 0.5
    if here.gradient[unused].any() or not np.isfinite(H).all():
        return None
    scale = _filled(scale, unused, here)
    curvatures, axes = np.linalg.eigh((H + H.T) / 2)
    # A true Hessian is symmetric, so asymmetry shows how well this one was measured.
    error = 10 * np.abs(H - H.T).max()
    if error > 0.1 or curvatures[0] < min(DOWNWARD, -error):
        return None
    curved = curvatures > max(FLAT * curvatures[-1], error)
    inverse = axes[:, curved] / curvatures[curved] @ axes[:, curved].T
    flat = []
    if not curved.all():
        rest = _flat_axes(loss, here, scale, axes[:, ~curved], inverse)
        flat = [*(here.size(scale) * rest.T), rest @ (rest.T @ (here.theta * scale))]
    step = -inverse @ (here.gradient / scale)
    return Parabola(scale, step / scale, [v / scale for v in flat], bool(curved.any()))


def _flat_axes(loss: Objective, here: Point, scale: Array, axes: Array, inverse: Array) -> Array:
    """The Hessian's flat axes, one a column, found again with a nudge long enough to feel them.

    Rounding mixes them with the curved axes and with each other, and a way down along one would
    then be hidden by the rise along another. `inverse` is that of the curved part of the Hessian.
    """
    length = 1e-4 * here.size(scale)
    for _ in range(2):
        products = (_changes(loss, here.theta, length * axes.T / scale) / scale / length).T
        if not np.isfinite(products).all():
            return axes
        axes = axes - inverse @ products
    among = axes.T @ products
    return axes @ np.linalg.eigh(among + among.T)[1]


def _from_products(
    loss: Objective, here: Point, scale: Array, too_far: float, effort: int
) -> Parabola | None:
    """The parabola from products of the Hessian with vectors."""
    size, length = here.size(scale), _nudge_length(here, scale)

    def times(v: Array) -> Array:
        change = _changes(loss, here.theta, _stretched(v, length)[None] / scale)[0]
        return change / scale * (np.abs(v).max() / length)

    downhill = -here.gradient / scale
    step, flat, done = _conjugate_gradients(times, downhill, 4e-15 * size, too_far * size, effort)
    if not done:
        return None

    # Solving Hx = Hθ recovers the part of θ that lies in curved directions, so the rest is flat.
    # The random addition makes the search cover every direction, and so meet any saddle.
    random = np.random.default_rng(0).normal(size=len(scale))
    theta = here.theta * scale + _stretched(random, 1e-3 * size)
    target = times(theta)
    close = 1e-7 * np.abs(target).max()
    curved_part, also_flat, _ = _conjugate_gradients(times, target, close, np.inf, 200)
    flat += also_flat
    if not all(v @ times(v) >= DOWNWARD * (v @ v) for v in flat):
        return None
    flat = [*(_stretched(v, size) for v in flat), theta - curved_part]
    return Parabola(scale, step / scale, [v / scale for v in flat], bool(curved_part.any()))


def _conjugate_gradients(
    times: Callable[[Array], Array], target: Array, close: float, too_far: float, effort: int
) -> tuple[Array, list[Array], bool]:
    """Solve times(x) = target, stopping early at a direction that does not curve upwards.

    Returns x, a list with that direction if there was one, and False if the search gave up.
    """
    x, residual, direction = np.zeros(len(target)), target, target
    for _ in range(effort):
        if np.abs(residual).max() <= close:
            return x, [], True
        product = times(direction)
        curvature, before = direction @ product, residual @ residual
        if not curvature > FLAT * (direction @ direction):
            return x, [direction], True
        x = x + before / curvature * direction
        if np.abs(x).max() > too_far:
            break
        residual = residual - before / curvature * product
        direction = residual + (residual @ residual) / before * direction
    return x, [], False


def _measure(loss: Objective, here: Point) -> tuple[Array, Array, Array] | None:
    """Each parameter's scale, by finite differences, with the nudges and the changes they made.

    The right nudge depends on the scale, so each is improved in turn until they agree. A few
    parameters are nudged one at a time, and many all at once, with random signs.
    """
    count = len(here.theta)
    few = count <= FEW
    pattern = np.eye(count) if few else np.random.default_rng(0).choice([-1.0, 1.0], (8, count))
    nudges = 1e-6 * np.where(here.extent > 0, here.extent, 1)
    for _ in range(16):
        changes = _changes(loss, here.theta, pattern * nudges)
        response = np.abs(np.diag(changes)) if few else np.abs(changes).mean(axis=0)
        scale = np.sqrt(response) / np.sqrt(nudges)
        length = _nudge_length(here, np.where(np.isfinite(scale), scale, 0))
        factor = np.clip(np.nan_to_num(length / (scale * nudges), nan=0), 1e-6, 1e6)
        unused = ~changes.any(axis=0) & (here.gradient == 0)
        factor[unused] = 1
        if factor.min() > 1 / 4 and factor.max() < 4:
            return _filled(scale, unused, here), nudges, changes
        nudges = nudges * factor
    return None


def _filled(scale: Array, unused: Array, here: Point) -> Array:
    """The scales, with one for each parameter that has no curvature, to match it to the others."""
    size = here.size(np.where(unused, 0, scale))
    return np.where(unused, size / np.where(here.extent > 1e-150, here.extent, 1), scale)


def _nudge_length(here: Point, scale: Array) -> float:
    """A scaled step too short for the curvature to change, and too long to be lost in rounding."""
    return max(1e-5 * abs(here.value) ** 0.5, 1e-9 * here.reach(scale)) or 1e-8


def _changes(loss: Objective, theta: Array, nudges: Array) -> Array:
    """The Hessian times each row of `nudges`, by central differences of the gradient."""
    ahead, behind = np.split(gradients_at(loss, np.vstack([theta + nudges, theta - nudges])), 2)
    return (ahead - behind) / 2


def _stretched(v: Array, length: float) -> Array:
    """`v` scaled so that its largest entry has this length, unless it is zero."""
    return v / (np.abs(v).max() or 1) * length
