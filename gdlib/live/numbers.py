"""Numbers as a beginner reads them, which is never as 1e-05."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike


def fixed_text(value: float, decimals: int = 2) -> str:
    """So many decimals, with commas and a true minus sign, and never −0: −1,234.50."""
    return f"{value:z,.{decimals}f}".replace("-", "−")


def short_text(value: float, decimals: int = 2) -> str:
    """Like `fixed_text`, without zeros at the end of the decimals: −1,234.5."""
    whole, _, fraction = fixed_text(value, decimals).partition(".")
    return f"{whole}.{fraction.rstrip('0')}".rstrip(".")


def factor_text(value: float) -> str:
    """A number to multiply by, in brackets if it is negative: (−0.5)."""
    return f"({short_text(value)})" if value < 0 else short_text(value)


def vector_text(values: Iterable[float], decimals: int = 2) -> str:
    """A point or a vector, as on paper: (3, −0.5). Its only commas are between its entries."""
    return f"({', '.join(short_text(value, decimals).replace(',', '') for value in values)})"


def counted(number: int, thing: str) -> str:
    """A number of things: 1 step, or 2 steps."""
    return f"{number} {thing}{'' if number == 1 else 's'}"


def height_text(height: float) -> str:
    """A contour's height, short enough to sit on it: 0.25, 40k or 1.5M."""
    for size, letter in [(1e6, "M"), (1e3, "k")]:
        if abs(height) >= size:
            return f"{height / size:.9g}{letter}"
    return f"{height:.9g}"


def decimal_text(value: float, digits: int = 3) -> str:
    """So many significant digits, written out: 0.0000417."""
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def power_text(value: float, digits: int = 3) -> str:
    """So many significant digits, with a power of ten: 4.17×10⁻⁵, or 10⁶."""
    first, _, power = f"{value:.{digits - 1}e}".partition("e")
    raised = str(int(power)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"10{raised}" if float(first) == 1 else f"{float(first):g}×10{raised}"


def equals_sign(worked: ArrayLike, shown: ArrayLike) -> str:
    """The sign before a caption's result: "=" if its numbers give just that, and "≈" if not."""
    return "=" if np.allclose(worked, shown, rtol=0, atol=1e-12) else "≈"
