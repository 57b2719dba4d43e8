"""The lessons and their live figures, found rather than listed, so that none is overlooked."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, get_type_hints

import nbformat

import gdlib as gd
from gdlib.labs import folders
from gdlib.live import Live, Still

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
PROBLEM_SETS = [path for path in NOTEBOOKS if path.name.startswith("problem_set")]
LESSONS = [path for path in NOTEBOOKS if path not in PROBLEM_SETS]


def cells(lesson: Path, kind: str = "code") -> list[Any]:
    return [cell for cell in nbformat.read(lesson, as_version=4).cells if cell.cell_type == kind]


def folder_of(lesson: Path) -> str:
    """The lesson's folder in gdlib/labs, which is its name without the number."""
    return re.sub(r"^\d+_", "", lesson.stem)


def labs() -> dict[str, Callable[[], Live]]:
    """A maker for each figure that is declared `Live`, and not `Still`, by "folder.function"."""
    found: dict[str, Callable[[], Live]] = {}
    for folder in folders():
        lab = import_module(f"gdlib.labs.{folder}")
        for name in dir(lab):
            kind = get_type_hints(getattr(lab, name)).get("return")
            if kind not in (Live, Still):
                raise TypeError(f"{folder}.{name} must return Live or Still, or begin with _.")
            if kind is Live:
                found[f"{folder}.{name}"] = partial(_with_examples, getattr(lab, name))
    return found


def _with_examples(lab: Callable[..., Live]) -> Live:
    """The figure, with examples for the learner's own work. Other parameters keep their defaults."""
    parameters = inspect.signature(lab).parameters.values()
    return lab(**{p.name: _example(p.name) for p in parameters if p.default in (None, p.empty)})


def _example(parameter: str) -> Any:
    """The penguins as `data`, their fit as `model`, or the solution to the exercise of this name."""
    if parameter not in ("data", "model"):
        return gd.exercise(parameter).reference
    data = gd.prepare(gd.read_table(gd.example_file("penguins.csv")), "sex")
    return data if parameter == "data" else gd.fit(data.X_train, data.y_train, data.family)
