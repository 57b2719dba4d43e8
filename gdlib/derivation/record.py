"""What evaluating a line can report besides its value."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

Key = tuple[str, tuple[int, ...]]  # a name and, for an entry of an array, its indices


class Undefined(ArithmeticError):
    """The line has no value at this point."""


class Excluded(Exception):
    """The derivation does not speak of this point, as a sum from 5 to m does not of m = 2."""


class Binding(NamedTuple):
    """Values for the index of a sum, or for the parameters of a function.

    Each argument is a whole number or an expression. With `entry`, it is that entry of a matrix.
    """

    symbols: tuple[Any, ...]
    arguments: tuple[Any, ...]
    entry: tuple[int, int] | None = None


class Boundary(NamedTuple):
    """A place, left = right, where a line changes: sharply if it is a `kink`, or else smoothly."""

    left: Any
    right: Any
    bindings: tuple[Binding, ...]
    kink: bool


@dataclass
class Record:
    """What was met while one line was evaluated at one point."""

    boundaries: dict[Boundary, Any] = field(default_factory=dict)  # each with its left − right
    read: dict[Key, Any] = field(default_factory=dict)  # each drawn value's symbol
    exponent: float = 0  # the size of the largest x in any exp(x)
    real: bool = True
    no_case: bool = False
    bad_index: str = ""
    terms: int = 0
