"""Is θ at the bottom of the loss? One test, for every solver and every loss.

A small gradient proves nothing: it is also small on a plateau, at a saddle and along a narrow
valley. So the bottom of the local parabola must be close, the loss must behave as that parabola
says, and wherever the parabola is flat the loss itself must show that there is no way down.
"""

import numpy as np

from gdlib.inputs import Array
from gdlib.solvers.curvature import Parabola, Point, local_parabola
from gdlib.solvers.objective import Objective, gradients_at, values_at

CLOSE = 1e-5  # the error allowed in the parameters as a whole
ROUGH = 1e-3  # the error allowed in each one, against its own size
ROUNDING = 1e-12
DISTANCES = np.array([3e-5, 3e-4, 3e-3, 0.03, 0.2, 1, 5, 25])  # at which a flat direction is tried


def at_bottom(loss: Objective, path: Array, first: float, value: float) -> bool:
    """Does the path end at a minimum of the loss? `first` and `value` are the loss at its ends."""
    theta = path[-1]
    with np.errstate(all="ignore"):
        gradient = gradients_at(loss, theta[None])[0]
        here = Point(theta, value, gradient, np.maximum(np.abs(theta), np.abs(path[0])))
        if not np.isfinite(gradient).all() or _still_falling(loss, here):
            return False
        parabola = local_parabola(loss, here, 10 * CLOSE, effort=200 + len(path))
        return (
            parabola is not None
            and _step_is_short(here, parabola)
            and _fall_is_small(here, parabola, first)
            and _gradient_agrees(loss, here, parabola)
            and _no_way_down(loss, here, parabola)
        )


def _still_falling(loss: Objective, here: Point) -> bool:
    """Is the loss clearly lower a little way downhill, or with every parameter a little larger?

    The first answers most unfinished runs cheaply. The second is the way down on separable data.
    """
    downhill = -here.gradient / (np.abs(here.gradient).max() or 1) * here.extent.max()
    nearby = values_at(loss, here.theta + ROUGH * np.array([downhill, here.theta]))
    return bool((nearby < here.value - ROUGH * abs(here.value)).any())


def _step_is_short(here: Point, parabola: Parabola) -> bool:
    """Is Newton's step small, with the parameters scaled, as they are given, and one by one?"""
    scale, reach = parabola.scale, here.reach(parabola.scale)
    error, best = np.abs(parabola.step) * scale, np.abs(here.theta + parabola.step) * scale
    short = (error <= CLOSE * reach) & (np.abs(parabola.step) <= ROUGH * here.extent.max())
    # One huge parameter, or a distant start, must not excuse a wrong one. But a parameter whose
    # best value is zero has no digits to get right, and nor has one that the loss hardly feels.
    short &= (error <= ROUGH * np.maximum(best, abs(here.value) ** 0.5)) | (best <= 1e-9 * reach)
    return bool((short | (error <= ROUNDING * here.size(scale))).all())


def _fall_is_small(here: Point, parabola: Parabola, first: float) -> bool:
    """Would Newton's step hardly lower the loss? Huge parameters that cancel can hide a large fall."""
    fall, rounding = -here.gradient @ parabola.step / 2, (1e-14 * here.size(parabola.scale)) ** 2
    perfect_fit = abs(here.value - fall) <= ROUGH * fall  # then all that is left is always to come
    return bool(perfect_fit or fall <= max(ROUGH * abs(here.value), 1e-6 * first, rounding))


def _gradient_agrees(loss: Objective, here: Point, parabola: Parabola) -> bool:
    """Does the gradient shrink at the parabola's bottom, and point back from well beyond it?

    It does not at a kink, which finite differences mistake for a very sharp curve.
    """
    scale, step = parabola.scale, parabola.step
    steepness = np.abs(here.gradient / scale).max()
    # The second term allows for a gradient that was itself worked out by finite differences.
    rounding = ROUNDING * here.size(scale) + 1e-7 * abs(here.value) ** 0.5
    if steepness <= rounding:
        return True
    there, beyond = gradients_at(loss, here.theta + np.outer([1, 100], step))
    shrinks = np.abs(there / scale).max() <= max(steepness / 2, rounding)
    return bool(shrinks and beyond @ step > -10 * here.gradient @ step)


def _no_way_down(loss: Objective, here: Point, parabola: Parabola) -> bool:
    """Try the loss itself in each direction about which the parabola says too little.

    It may rise both ways, as in a valley, or neither way, as when two columns are the same.
    If it falls, or rises one way only as it does on separable data, this is no minimum.
    """
    bottom, directions = here.theta + parabola.step, parabola.flat
    # A weight that grows for ever loses its curvature, and so its step looks short when scaled.
    drifting = np.abs(parabola.step) > ROUGH * np.abs(here.theta)
    if drifting.any():
        directions = [*directions, here.theta * drifting]
    if not directions:
        return True

    moves = np.array([side * t * v for v in directions for side in (1, -1) for t in DISTANCES])
    values = values_at(loss, np.vstack([bottom, bottom + moves]))
    rises = np.where(np.isnan(values[1:]), np.inf, values[1:] - values[0])
    rises, noise = rises.reshape(len(directions), 2, -1), _noise(loss, here, parabola)
    if not rises[:, :, DISTANCES <= 1].min() >= -noise:  # further off, there is more rounding
        return False

    lower, higher = np.sort(rises, axis=1).swapaxes(0, 1)
    gentle = lower <= noise + ROUGH * abs(here.value)
    one_way = gentle & (higher > 1e4 * np.maximum(lower, noise))
    if parabola.curved:
        return not one_way.any()
    # A level floor, such as absolute error has between two middle values, needs walls all round.
    return bool(not one_way[:, -1].any() and (lower > noise).any())


def _noise(loss: Objective, here: Point, parabola: Parabola) -> float:
    """The largest change in the loss, near the parabola's bottom, that means nothing."""
    size, height = here.size(parabola.scale), abs(here.value)
    expected = 1e-15 * size * (height**0.5 + 1e-15 * size)
    # A formula whose terms cancel has more rounding than that, which changing θ's last digits shows.
    digits = 1e-14 * here.extent * np.random.default_rng(0).normal(size=(6, len(here.theta)))
    measured = 4 * np.ptp(values_at(loss, here.theta + parabola.step + digits))
    # The loss is not exactly a parabola, so Newton's step leaves a little of the fall undone.
    undone = 1e-4 * abs(here.gradient @ parabola.step)
    return float(expected + measured + undone)
