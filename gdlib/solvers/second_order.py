"""Solvers that use curvature: measured by Newton, and learned from the path by BFGS and L-BFGS."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from gdlib import inputs
from gdlib.inputs import Array
from gdlib.solvers.convergence import TINY
from gdlib.solvers.line_search import Point, evaluate, line_search
from gdlib.solvers.objective import Objective, hessian_of
from gdlib.solvers.settings import starting_point
from gdlib.solvers.trace import Trace, blown_up

ADVICE = "Try another start, or standardise the features"


def newton(
    loss: Objective, start: ArrayLike | None = None, steps: int = 100, damped: bool = True
) -> Trace:
    """Jump to the bottom of the local parabola, until the jump is tiny or `steps` are used.

    Damped, each jump goes through the line search, and is turned downhill where the loss curves
    downwards. With ``damped=False`` it is taken whole, even if that diverges.
    """
    theta = starting_point(loss, start)
    if getattr(loss, "hessian", None) is None:
        raise ValueError("Newton's method needs loss.hessian(theta). Without one, use gd.bfgs.")
    advice = ADVICE if damped else "Leave Newton's method damped, or try another start"

    with np.errstate(all="ignore"):
        points = [evaluate(loss, theta)]
        for _ in range(inputs.whole(steps, "steps", 0)):
            here = points[-1]
            if blown_up(here.value, points[0].value) or not np.isfinite(here.gradient).all():
                break
            H, scale = _unit_diagonal(hessian_of(loss, here.theta))
            if not np.isfinite(H).all():
                return _trace(loss, points, advice, cause="the Hessian overflowed or is undefined")
            jump, curved = _newton_step(H, here.gradient / scale, downhill=damped)
            jump = jump / scale
            last = _is_last(jump, scale, here, theta)
            if last or not damped:
                points.append(evaluate(loss, here.theta + jump, here.passes))
            elif there := line_search(loss, here, jump):
                points.append(there)
            else:
                break
            if last:
                # A small weight that is still growing can hide behind a large one.
                each_still = (np.abs(jump) <= 1e-4 * np.abs(here.theta)).all()
                return _trace(loss, points, advice, settled=bool(curved and each_still))
    return _trace(loss, points, advice)


def _unit_diagonal(hessian: Array) -> tuple[Array, Array]:
    """A Hessian with the parameters' units taken out, and those units."""
    scale = np.sqrt(np.abs(np.diag(hessian)))
    scale[scale < 1e-150] = 1
    return hessian / scale / scale[:, None], scale


def _newton_step(H: Array, gradient: Array, downhill: bool) -> tuple[Array, bool]:
    """−H⁻¹·gradient, found along each eigenvector of H; and whether H is positive definite.

    Where an eigenvalue is zero, the step is minus the gradient.
    """
    curvatures, axes = np.linalg.eigh(H)
    flat = np.abs(curvatures) <= 1e-15 * max(np.abs(curvatures).max(), 1)
    used = np.where(flat, 1, np.abs(curvatures) if downhill else curvatures)
    return -axes @ (axes.T @ gradient / used), bool(curvatures.min() > TINY)


def _is_last(jump: Array, scale: Array, here: Point, start: Array) -> bool:
    """Is the jump under 1e-7 of θ, both scaled and as given?

    Newton's method converges quadratically, so the next jump would be lost in rounding.
    """
    rounding = 1e-15 * max(abs(here.value) ** 0.5, np.abs(start * scale).max())
    return bool(
        np.abs(jump).max() <= 1e-7 * np.abs(here.theta).max() + 1e-15
        and np.abs(jump * scale).max() <= 1e-7 * np.abs(here.theta * scale).max() + rounding
    )


def bfgs(loss: Objective, start: ArrayLike | None = None, steps: int = 1000) -> Trace:
    """Newton's method with a guess M at the inverse Hessian, corrected after each step."""
    theta = starting_point(loss, start)
    M = np.eye(len(theta))

    def learn(s: Array, u: Array) -> None:
        rho, Mu = 1 / (s @ u), M @ u
        # (I − ρsuᵀ) M (I − ρusᵀ) + ρssᵀ, multiplied out so that it costs d² rather than d³.
        M[:] += rho * ((1 + rho * u @ Mu) * np.outer(s, s) - np.outer(s, Mu) - np.outer(Mu, s))

    return _trace(loss, _quasi_newton(loss, theta, steps, learn, lambda g: M @ g))


def lbfgs(
    loss: Objective, start: ArrayLike | None = None, steps: int = 1000, memory: int = 10
) -> Trace:
    """BFGS with no matrix: M·g is rebuilt from the last `memory` steps."""
    theta = starting_point(loss, start)
    pairs: deque[tuple[Array, Array]] = deque(maxlen=inputs.whole(memory, "memory", 1))

    def times(g: Array) -> Array:
        """M·g, by the two-loop recursion."""
        shares = []
        for s, u in reversed(pairs):
            shares.append(s @ g / (s @ u))
            g = g - shares[-1] * u
        if pairs:  # the initial M is a single number: the inverse curvature along the latest step
            s, u = pairs[-1]
            g = g * (s @ u) / (u @ u)
        for (s, u), share in zip(pairs, reversed(shares)):
            g = g + (share - u @ g / (s @ u)) * s
        return g

    return _trace(loss, _quasi_newton(loss, theta, steps, lambda *su: pairs.append(su), times))


def _quasi_newton(
    loss: Objective,
    theta: Array,
    steps: int,
    learn: Callable[[Array, Array], None],
    times: Callable[[Array], Array],
) -> list[Point]:
    """Step along −times(gradient), and learn from the step s and the gradient's change u."""
    with np.errstate(all="ignore"):
        points = [evaluate(loss, theta)]
        for _ in range(inputs.whole(steps, "steps", 0)):
            here = points[-1]
            there = line_search(loss, here, -times(here.gradient))
            if there is None:
                break
            points.append(there)
            s, u = there.theta - here.theta, there.gradient - here.gradient
            flat = np.abs(there.gradient).max() <= 1e-14 * np.abs(points[0].gradient).max()
            if flat or np.abs(s).max() <= 1e-13 * np.abs(there.theta).max():
                break
            learn(s, u)
    return points


def _trace(
    loss: Objective,
    points: list[Point],
    advice: str = ADVICE,
    settled: bool = False,
    cause: str = "",
) -> Trace:
    passes = np.array([0] + [point.passes for point in points[1:]])
    path = np.array([point.theta for point in points])
    diverged = bool(cause) or not np.isfinite(points[-1].gradient).all()
    samples_seen, ends = passes * getattr(loss, "m", 1), (points[0].value, points[-1].value)
    return Trace(loss, path, samples_seen, diverged, settled, advice, cause, ends)
