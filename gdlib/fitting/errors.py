"""The refusal that `fit` gives in place of a meaningless answer."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any


class FitError(ValueError):
    """The data has no single best fit. `l2_helps` says whether a penalty would give it one."""

    def __init__(self, message: str, l2_helps: bool = False) -> None:
        remedy = ", or pass l2 above zero, such as l2=0.01." if l2_helps else "."
        super().__init__(message + remedy)
        self.l2_helps = l2_helps


def listed(names: Sequence[object], most: int = 12) -> str:
    """Names for a sentence: 'a', 'b' and 'c'."""
    shown = [repr(name) for name in names[:most]]
    shown += [f"{len(names) - most} more"] * (len(names) > most)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def require(names: Iterable[Any], columns: Iterable[Any]) -> list[Any]:
    """The names as a list, if all are among the columns. A near miss gets a suggestion."""
    names, columns = list(names), list(columns)
    for name in names:
        if name not in columns:
            known = {str(column).lower(): column for column in columns}
            near = difflib.get_close_matches(str(name).lower(), known, n=1)
            guess = f" Did you mean {known[near[0]]!r}?" if near else ""
            raise ValueError(f"There is no column {name!r} among {listed(columns)}.{guess}")
    return names
