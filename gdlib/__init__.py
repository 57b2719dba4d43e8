"""The library behind the course. Use it as ``import gdlib as gd``."""

from importlib import import_module
from typing import Any

from gdlib.data import load_houses, load_penguins, standardise
from gdlib.losses import CrossEntropy, SigmoidSquaredError, SquaredError, sigmoid
from gdlib.solvers.descent import decaying, gradient_descent
from gdlib.solvers.trace import DivergenceWarning, Trace

# These need sympy, matplotlib or another large package, so they load on first use.
_LAZY = {
    "Derivation": "derivation",
    "WrongStep": "derivation",
    "exercise": "exercises",
    "progress": "exercises",
}

__all__ = [
    "CrossEntropy",
    "DivergenceWarning",
    "SigmoidSquaredError",
    "SquaredError",
    "Trace",
    "decaying",
    "gradient_descent",
    "load_houses",
    "load_penguins",
    "sigmoid",
    "standardise",
    *_LAZY,
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'gdlib' has no attribute {name!r}")
    return getattr(import_module(f"gdlib.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
