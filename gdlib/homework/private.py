"""Runs a teacher's cells inside a kernel, apart from the notebook's own variables."""

import sys
from collections.abc import Iterable
from typing import Any

from IPython import get_ipython
from IPython.utils.capture import capture_output

from gdlib.exercises import Write
from gdlib.exercises.base import DECLARED, Exercise
from gdlib.labs.finding import in_the_course


def new_namespace(names: Iterable[str]) -> dict[str, Any]:
    """It holds the solutions to the course's functions among `names`, for a teacher's to call."""
    course = in_the_course()  # loaded now, so that no cell seems to declare these exercises
    tasks = [course[name] for name in names if isinstance(course.get(name), Write)]
    return {"__name__": "__main__"} | {task.name: task.reference for task in tasks}


def run_privately(cell: str, namespace: dict[str, Any]) -> list[Exercise]:
    """Run the cell in `namespace`, showing nothing, and return the exercises that it declares."""
    shell: Any = get_ipython()
    code, before = shell.transform_cell(cell), len(DECLARED)
    with capture_output():
        # Under a name from IPython's cache, a function's text can be found again.
        exec(compile(code, shell.compile.cache(code), "exec"), namespace)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")  # or they would be shown when the kernel's cell ends
    return DECLARED[before:]
