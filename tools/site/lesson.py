"""What a notebook's cells say about the site, under the key "gdlib" of their metadata."""

import re
from typing import Any

KEYS = {"named", "slides", "phone_width", "needs_python"}
FIGURES = "<Live figure: ", "<Figure: "


class LessonError(Exception):
    """A cell's metadata does not match its lesson."""


def check_keys(found: dict[str, Any], known: set[str]) -> None:
    """Refuse a misspelt key, which would otherwise do nothing."""
    if unknown := set(found) - known:
        raise LessonError(f"{sorted(unknown)} means nothing here. The keys are {sorted(known)}.")


def settings(cell: Any) -> dict[str, Any]:
    found = cell.metadata.get("gdlib", {})
    check_keys(found, KEYS)
    return found


def figure_output(cell: Any) -> Any:
    """The output that is the cell's `Live` or `Still`, if the cell ends with one."""
    results = [out for out in cell.get("outputs", []) if out.output_type == "execute_result"]
    return next(
        (out for out in results if out.data.get("text/plain", "").startswith(FIGURES)), None
    )


def exercise_name(cell: Any) -> str | None:
    """The exercise whose card the cell shows."""
    found = re.search(r'^gd\.exercise\("(\w+)"\)\Z', cell.source.strip(), re.MULTILINE)
    return found[1] if found and cell.cell_type == "code" else None


def named_settings(cell: Any) -> list[dict[str, Any]]:
    """Each value that the text names for a control of the cell's figure, and what each slide sets."""
    named = settings(cell).get("named", {})
    found = [{name: value} for name, values in named.items() for value in values]
    for slide in settings(cell).get("slides", []):
        found += [step["set"] for step in [slide, *slide.get("clicks", [])] if "set" in step]
    return found
