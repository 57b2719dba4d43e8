"""Arithmetic in mpmath, at whatever precision is in force."""

import random
from typing import Any

import mpmath
import numpy as np
import sympy as sp

from gdlib.derivation.record import Undefined


def is_rounding(value: Any) -> bool:
    """Is this so small that it may be 0 with a rounding error?"""
    return mpmath.mag(value) < -0.8 * mpmath.mp.prec


def unremarkable_function(seed: str, arguments: list[Any]) -> Any:
    """A stand-in for "any function": smooth, with no symmetry, and using each argument differently."""
    rng = random.Random(seed)
    total = mpmath.mpf(0)
    for _ in range(len(arguments) + 1):
        mixed = rng.random() + sum(rng.uniform(-1, 1) * x for x in arguments)
        total += rng.uniform(-1, 1) * mpmath.exp(mpmath.sin(mixed)) + mixed / 3
    return total


def _is_singular(square: Any) -> bool:
    try:
        return mpmath.cond(square) > mpmath.mpf(10) ** (mpmath.mp.dps // 2)
    except (ZeroDivisionError, TypeError):  # mpmath's TypeError means that it found no pivot
        return True


def determinant(matrix: Any) -> Any:
    square = mpmath.matrix(matrix.tolist())
    return mpmath.mpf(0) if _is_singular(square) else mpmath.det(square)


def matrix_power(matrix: Any, exponent: int) -> Any:
    square = mpmath.matrix(matrix.tolist())
    if exponent < 0 and _is_singular(square):
        raise Undefined
    return np.array((square**exponent).tolist(), dtype=object)


def to_sympy(value: Any) -> Any:
    # As whole numbers, so that sympy sees the pole in gamma(0); not when huge, or it expands x!.
    exact = mpmath.isint(value) and abs(value) < 1000
    return sp.Integer(int(value.real)) if exact else sp.sympify(value)


def from_sympy(number: Any) -> Any:
    if number in (sp.zoo, sp.nan):
        raise Undefined
    try:
        return mpmath.mpmathify(number.evalf(mpmath.mp.dps)._to_mpmath(mpmath.mp.prec))
    except ValueError:
        raise NotImplementedError(f"sympy gives {number.func.__name__} no value") from None
