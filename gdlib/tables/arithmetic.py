"""Find totals, and codes for a missing value, from a column's numbers alone."""

import re

import numpy as np

from gdlib.inputs import Array

MISSING_CODE = re.compile(r"-?9+[6-9](\.9+)?|-[1-9](00)?|777+|888+")


def total_rows(column: Array) -> list[int]:
    """The positions of a column's total, its subtotals, and a last row that is its average."""
    places = np.flatnonzero(np.isfinite(column) & (column != 0))
    if len(x := column[places]) < 4:
        return []
    # Subtotals stand below their groups or above them, and a grand total may come first.
    orders = np.s_[:], np.s_[1:], np.s_[::-1], np.s_[-2::-1]
    found = max(([range(len(x))[s][k] for k in _subtotals(x[s])] for s in orders), key=len)
    rest = x.sum() - x[found].sum()
    largest_and_last = {int(np.abs(x).argmax()), len(x) - 1} - set(found)
    found += [k for k in largest_and_last if _is_sum(x[k], rest - x[k], signed=x.min() < 0)]
    mean = (x.sum() - x[found].sum() - x[-1]) / max(np.isfinite(column).sum() - len(found) - 1, 1)
    # An average is likely just below a total. Elsewhere it must be exact, and an unusual number.
    below_total = len(x) - 2 in found
    unusual = x[-1] % 0.5 != 0 and x[-1] not in x[:-1]
    tolerance = 0.01 if below_total else 1e-7
    if (below_total or unusual) and abs(x[-1] - mean) < tolerance * abs(mean):
        found.append(len(x) - 1)
    return places[found].tolist()


def _subtotals(x: Array) -> list[int]:
    """The positions that hold the sum of the group above them, if such groups cover enough of x."""
    if x.min() <= 0:
        return []
    found = []
    running, top = 0.0, x.max()
    for k, value in enumerate(x):
        if _is_sum(value, running):
            found.append(k)
            running = 0
        else:
            running += value
        if running > 1.01 * top:
            break
    # A few groups may add up by chance, and all do in a cycle such as 6, 12, 18, 6, 12, 18.
    fewest = max(4, min(len(x) - 3, 10 if top > 99 else 99), 3 * len(found) - 1)
    large = x[x > 0.8 * x[found].max()] if found and found[-1] >= fewest else []
    return found if 0 < len(large) == len(set(large)) <= len(found) + 1 else []


def _is_sum(value: float, total: float, signed: bool = False) -> bool:
    """Does `value` equal `total`, apart from rounding?"""
    # Small whole numbers often add up by chance, especially if some are negative.
    unlikely_by_chance = value % 1 != 0 or abs(value) > (99 if signed else 12)
    return unlikely_by_chance and abs(value - total) <= 1e-3 * abs(value)


def missing_codes(values: Array) -> list[float]:
    """Those of a column's sorted values that look like −999 or 998, and stand apart from the rest."""
    ends = sorted({x for x in [*values[:4], *values[-4:]] if MISSING_CODE.fullmatch(f"{x:.12g}")})
    if not ends or not len(rest := values[~np.isin(values, ends)]):
        return []
    below = [x for x in ends if x < 0 <= rest[0] and len(rest) > 3]  # the only negative values
    usual = len(below) > 0 and (below[0] <= -9 or below == [-1])
    codes = below if usual and rest[0] - below[-1] > 5 * np.median(np.diff(rest)) else []
    far = 0.8 * np.ptp(rest) if rest[-1] > rest[0] else np.inf
    for x in ends:  # −999 and 99999 are common codes, so a gap of 50 is enough for them
        enough = 50 if re.fullmatch(r"-999+|99999+", f"{x:.12g}") else far
        if max(rest[0] - x, x - rest[-1]) > max(enough, 9):
            codes.append(x)
    return [float(x) if x % 1 else int(x) for x in sorted(set(codes))]
