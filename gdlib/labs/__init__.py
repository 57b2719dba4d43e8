"""A folder for each lesson, with its `exercises.py` and its `figures.py` or `figures/`."""

import inspect
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import Any


def folders() -> list[str]:
    """The name of each lesson's folder."""
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/exercises.py"))


def figures_on_first_use(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A lesson's ``__getattr__`` and ``__dir__``, so that ``lab.race`` is its figure ``race``.

    `gd.exercise` opens every lesson's folder. If that imported the figures too, each lesson would
    wait for the libraries of all the others.
    """

    def find(name: str) -> Any:
        if name == "__all__":  # for help(lab)
            return names()
        for module in _figure_modules(package):
            if hasattr(module, name):
                return getattr(module, name)
        raise AttributeError(f"module '{package}.figures' has no attribute {name!r}")

    def names() -> list[str]:
        return sorted(
            name
            for module in _figure_modules(package)
            for name, function in inspect.getmembers(module, inspect.isfunction)
            if function.__module__ == module.__name__ and not name.startswith("_")
        )

    return find, names


def _figure_modules(package: str) -> list[ModuleType]:
    """A lesson's `figures.py`, or every module in its `figures/` except `pieces`."""
    figures = import_module(f"{package}.figures")
    if not hasattr(figures, "__path__"):
        return [figures]
    topics = [module.name for module in iter_modules(figures.__path__) if module.name != "pieces"]
    return [import_module(f"{package}.figures.{topic}") for topic in topics]
