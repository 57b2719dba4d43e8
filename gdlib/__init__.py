"""The library behind the course. Use it as ``import gdlib as gd``."""

from importlib import import_module
from typing import Any

from gdlib.data import example_file, load_bikes, load_houses, load_penguins, standardise
from gdlib.losses import (
    CrossEntropy,
    Poisson,
    SigmoidSquaredError,
    Softmax,
    SquaredError,
    sigmoid,
    softmax,
)
from gdlib.solvers.descent import gradient_descent
from gdlib.solvers.parallel import delayed_descent, parallel_descent
from gdlib.solvers.rules import adam, momentum, nesterov, rmsprop
from gdlib.solvers.second_order import bfgs, lbfgs, newton
from gdlib.solvers.settings import decaying
from gdlib.solvers.trace import DivergenceWarning, Trace

# These need sympy, matplotlib or another large package, so they load on first use.
_LAZY = {
    "Derivation": "derivation",
    "WrongStep": "derivation",
    "FitError": "errors",
    "Model": "fitting",
    "fit": "fitting",
    "cluster_descent": "solvers.cluster",
    "local_cluster": "solvers.cluster",
    "overview": "tables.looking",
    "prepare": "tables.preparing",
    "read_table": "tables.reading",
    "exercise": "labs.finding",
    "progress": "labs.finding",
}

__all__ = [
    "CrossEntropy",
    "DivergenceWarning",
    "Poisson",
    "SigmoidSquaredError",
    "Softmax",
    "SquaredError",
    "Trace",
    "adam",
    "bfgs",
    "decaying",
    "delayed_descent",
    "example_file",
    "gradient_descent",
    "lbfgs",
    "load_bikes",
    "load_houses",
    "load_penguins",
    "momentum",
    "nesterov",
    "newton",
    "parallel_descent",
    "rmsprop",
    "sigmoid",
    "softmax",
    "standardise",
    *_LAZY,
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'gdlib' has no attribute {name!r}")
    return getattr(import_module(f"gdlib.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
