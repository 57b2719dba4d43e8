"""Where a function of one number crosses zero, or comes nearest to it, over an interval."""

from collections.abc import Callable
from typing import Any

import mpmath

Function = Callable[[Any], Any]  # gives None where it has no value

POWERS = [0, 0.5, 1, 2, 4, 9, 30, 400]
MOST_ROOTS = 6


def grid(low: Any, high: Any, landmarks: list[Any]) -> list[Any]:
    """Values inside an open interval: at every scale, close to its ends, and at the landmarks."""
    scales = {mpmath.mpf(10) ** (sign * power) for power in POWERS for sign in (1, -1)}
    values = {sign * x for x in (*scales, *landmarks, mpmath.mpf(0)) for sign in (1, -1)}
    for end, inwards in (low, 1), (high, -1):
        if mpmath.isfinite(end):
            near = (
                scale for scale in scales if mpmath.mpf(10) ** (-mpmath.mp.dps * 0.7) < scale <= 1
            )
            values |= {end + inwards * scale * min(high - low, max(abs(end), 1)) for scale in near}
    return sorted(x for x in values if low < x < high)


def scan(f: Function, values: list[Any], digits: int) -> tuple[list[Any], Any]:
    """The roots of f among and between the values, to `digits`, and where f is nearest to zero."""
    samples = [(x, y) for x in values if (y := f(x)) is not None]
    if not samples:
        return [], None
    # Two roots may lie close together, in a dip between three values of the same sign.
    for (a, fa), (b, fb), (c, fc) in list(zip(samples, samples[1:], samples[2:])):
        if fa * fb > 0 < fb * fc and abs(fb) * (1 + 1e-9) < min(abs(fa), abs(fc)):
            samples.append(_dip(f, a, (b, fb), c))
    samples.sort()
    brackets = [(a, b) for (a, fa), (b, fb) in zip(samples, samples[1:]) if fa * fb < 0]
    # A run of zeros is a flat stretch, or rounding, and has no single root.
    nonzero = [(x, y, number) for number, (x, y) in enumerate(samples) if y]
    exact = []
    for (a, fa, first), (b, fb, last) in zip(nonzero, nonzero[1:]):
        if last - first > 1 and fa * fb < 0:
            brackets.append((a, b))
        elif last - first == 2:
            exact.append(samples[first + 1][0])
    brackets = sorted(brackets, key=lambda ends: min(map(abs, ends)))[:MOST_ROOTS]
    roots = [root for ends in brackets if (root := _root(f, *ends, digits)) is not None]
    return sorted(roots + exact), min(samples, key=lambda sample: abs(sample[1]))[0]


def between(a: Any, b: Any) -> Any:
    """The middle of two numbers: by ratio if they differ greatly in size, and else by distance."""
    if a * b > 0 and not 0.1 < a / b < 10:
        return mpmath.sign(a) * mpmath.sqrt(a * b)
    return (a + b) / 2


def _dip(f: Function, a: Any, lowest: tuple[Any, Any], c: Any) -> tuple[Any, Any]:
    """Close in on the least |f| between a and c, and stop as soon as f changes sign."""
    b, fb = lowest
    for _ in range(120):
        x = between(a, b) if b - a > c - b else between(b, c)
        if (y := f(x)) is None or abs(y - fb) < abs(fb) * 1e-20:
            break
        if y * fb <= 0:
            return x, y
        if abs(y) < abs(fb):
            a, c = (a, b) if x < b else (b, c)
            b, fb = x, y
        else:
            a, c = (x, c) if x < b else (a, x)
    return b, fb


def _root(f: Function, a: Any, b: Any, digits: int) -> Any:
    """Where f changes sign between a and b: by halving until it is straight, then by secants."""
    if a < 0 < b and f(mpmath.mpf(0)) == 0:
        return mpmath.mpf(0)
    fa, fb = f(a), f(b)
    for _ in range(100):
        if (y := f(x := between(a, b))) is None:
            return None
        straight = abs(y - fa - (fb - fa) * (x - a) / (b - a)) < 1e-4 * min(abs(fa), abs(fb))
        a, fa, b, fb = (x, y, b, fb) if y * fa > 0 else (a, fa, x, y)
        if straight or not y:
            break
    with mpmath.workdps(digits):
        old, new = (a, f(a)), (b, f(b))
        for _ in range(30):
            if old[1] is None or not new[1] or old[1] == new[1]:
                break
            x = new[0] - new[1] * (new[0] - old[0]) / (new[1] - old[1])
            if abs(x - b) > 2 * (b - a):
                break  # f jumps here, or has a pole
            old, new = new, (x, f(x))
        return new[0]
