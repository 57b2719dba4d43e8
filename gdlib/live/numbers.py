"""Numbers as a beginner reads them, which is never as 1e-05."""

import numpy as np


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
