"""What a column's numbers give away by themselves: totals, and codes for a missing value."""

import re

import numpy as np

from gdlib.inputs import Array

MISSING_CODE = re.compile(r"-?9+[6-9](\.9+)?|-[1-9](00)?|777+|888+")


def total_rows(column: Array) -> list[int]:
    """The places of a column's total, its subtotals, and a last row that is its average."""
    places = np.flatnonzero(np.isfinite(column) & (column != 0))
    if len(x := column[places]) < 4:
        return []
    # Subtotals stand below their groups or above them, and a grand total may come first.
    orders = np.s_[:], np.s_[1:], np.s_[::-1], np.s_[-2::-1]
    found = max(([range(len(x))[s][k] for k in _subtotals(x[s])] for s in orders), key=len)
    rest, ends = x.sum() - x[found].sum(), {int(np.abs(x).argmax()), len(x) - 1} - set(found)
    found += [k for k in ends if _is_sum(x[k], rest - x[k], signed=x.min() < 0)]
    mean = (x.sum() - x[found].sum() - x[-1]) / max(np.isfinite(column).sum() - len(found) - 1, 1)
    near = 0.01 if len(x) - 2 in found else 1e-7 if x[-1] % 0.5 and x[-1] not in x[:-1] else 0
    found += [len(x) - 1] if abs(x[-1] - mean) < near * abs(mean) else []
    return places[found].tolist()


def _subtotals(x: Array) -> list[int]:
    """The entries that add up the run above them, if such runs cover much of the column."""
    found, running, top = [], 0.0, x.max()
    for k, value in enumerate(x if x.min() > 0 else []):
        if _is_sum(value, running):
            found.append(k)
        if (running := 0 if k in found[-1:] else running + value) > 1.01 * top:
            break
    # A few runs may add up by chance, and all do in a cycle such as 6, 12, 18, 6, 12, 18.
    fewest = max(4, min(len(x) - 3, 10 if top > 99 else 99), 3 * len(found) - 1)
    rivals = x[x > 0.8 * x[found].max()] if found and found[-1] >= fewest else []
    return found if 0 < len(rivals) == len(set(rivals)) <= len(found) + 1 else []


def _is_sum(value: float, total: float, signed: bool = False) -> bool:
    """Equal but for rounding. Small whole numbers add up by chance, above all if some cancel."""
    telling = value % 1 != 0 or abs(value) > (99 if signed else 12)
    return telling and abs(value - total) <= 1e-3 * abs(value)


def missing_codes(values: Array) -> list[float]:
    """Those of a column's sorted values that look like −999 or 998, and stand apart from the rest."""
    ends = sorted({x for x in [*values[:4], *values[-4:]] if MISSING_CODE.fullmatch(f"{x:.12g}")})
    if not ends or not len(rest := values[~np.isin(values, ends)]):
        return []
    below = [x for x in ends if x < 0 <= rest[0] and len(rest) > 3]  # the only negative values
    usual = below and (below[0] <= -9 or below == [-1])
    codes = below if usual and rest[0] - below[-1] > 5 * np.median(np.diff(rest)) else []
    for x in ends:  # −999 and 99999 are suspect after any clear gap, and the others only far out
        enough = 50 if re.fullmatch(r"-999+|99999+", f"{x:.12g}") else 0.8 * np.ptp(rest) or np.inf
        codes += [x] if max(rest[0] - x, x - rest[-1]) > max(enough, 9) else []
    return [float(x) if x % 1 else int(x) for x in sorted(set(codes))]
