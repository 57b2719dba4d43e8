"""The lessons and their live figures, found rather than listed, so that none is overlooked."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import nbformat

import gdlib as gd
from gdlib.live import Live

ROOT = Path(__file__).parent.parent
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def cells(lesson: Path, kind: str = "code") -> list[Any]:
    return [cell for cell in nbformat.read(lesson, as_version=4).cells if cell.cell_type == kind]


def lab_module(lesson: Path) -> Any:
    return import_module("gdlib.labs." + re.sub(r"^\d+_", "", lesson.stem))


def labs() -> dict[str, Callable[[], Live]]:
    """A maker for each figure that has controls, by "module.function", as its lesson calls it."""
    found = {}
    for lesson in LESSONS:
        module = lab_module(lesson)
        for cell in cells(lesson):
            shown = "".join(out.get("data", {}).get("text/plain", "") for out in cell.outputs)
            if shown.startswith("<Live figure"):
                name = re.findall(r"lab\.(\w+)\(", cell.source)[-1]
                key = f"{module.__name__.split('.')[-1]}.{name}"
                found[key] = _maker(getattr(module, name), cell.source)
    return found


def _maker(lab: Callable[..., Live], source: str) -> Callable[[], Live]:
    if exercise := re.search(r'gd\.exercise\("(\w+)"\)\.answer', source):
        return lambda: lab(gd.exercise(exercise[1]).reference)
    if "(data, " in source:
        table = gd.read_table(gd.example_file("penguins.csv"))
        data = gd.prepare(table, "sex")
        return lambda: lab(data, gd.fit(data.X_train, data.y_train, data.family))
    return lab
