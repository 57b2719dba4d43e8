"""A folder for each lesson, with its `figures.py` and its `exercises.py`."""

import inspect
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def folders() -> list[str]:
    """The name of each lesson's folder."""
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/exercises.py"))


def figures_on_first_use(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """A lesson's ``__getattr__`` and ``__dir__``, so that ``lab.race`` is ``figures.race``.

    `gd.exercise` opens every lesson's folder. If that imported the figures too, each lesson would
    wait for the libraries of all the others.
    """

    def find(name: str) -> Any:
        if name == "__all__":  # for help(lab)
            return names()
        return getattr(import_module(f"{package}.figures"), name)

    def names() -> list[str]:
        members = inspect.getmembers(import_module(f"{package}.figures"), inspect.isfunction)
        public = [(name, function) for name, function in members if not name.startswith("_")]
        return [name for name, function in public if function.__module__.endswith(".figures")]

    return find, names
