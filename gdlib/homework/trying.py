"""Runs a teacher's notebook in a kernel: to read its exercises, and to try the homework out."""

import copy
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from IPython.display import display
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from gdlib.exercises import Algebra, Write
from gdlib.homework.assignment import assignment
from gdlib.homework.cells import as_handed_out
from gdlib.homework.choosing import WHERE_TAGS_ARE, handed_out
from gdlib.homework.parts import (
    CannotSet,
    Part,
    describe,
    first_line,
    own_exercises,
    refuse_other_data,
    run,
)
from gdlib.text import listed

SECONDS = 30  # that nbgrader allows a cell
ADVICE = {
    "NameError": "Students get only the code cells that are tagged `given`.",
    "ModuleNotFoundError": "Your own modules are not handed out, since they may hold solutions. "
    "Put the code in a cell.",
    "FileNotFoundError": "If students should have the file, link to it in the text, or name it in "
    'one piece in a `given` cell, as "data/rows.csv". Name a private file by its full path.',
}


def converted_in_a_kernel(name: str, notebook: Any, folder: Path) -> tuple[Any, list[str]]:
    """The assignment, and what became of the code cells. Making it runs their code, hence a kernel."""
    text = nbformat.writes(notebook)
    call = f"from gdlib.homework.trying import convert\nconvert({name!r}, {text!r})"
    [cell] = _execute(new_notebook(cells=[new_code_cell(call)]), folder).cells
    for output in cell.outputs:
        if output.output_type == "error":
            raise CannotSet(output.evalue)
    made, fates = cell.outputs[-1].data["application/json"]
    return nbformat.from_dict(made), fates


def convert(name: str, text: str) -> None:
    parts = run(nbformat.reads(text, as_version=4))
    for task in own_exercises(parts).values():
        if isinstance(task, Write) and task.judge(_times_zero(task)).passed:
            raise CannotSet(f"Every result of {task.name!r} is within 1e-9 of 0, so 0 would pass.")
        if isinstance(task, Algebra) and re.fullmatch(
            r"-?[\d.]+e-(1[2-9]|[2-9]\d)", task.reference
        ):
            raise CannotSet(
                f"The answer to {task.name!r} is {task.reference}, so 0 would fail. If that is a "
                "rounding error, write 0. If not, write it as a formula, such as '0.25**20'."
            )
    public = handed_out(parts)
    refuse_other_data(parts, public)
    code = [part for part in parts if len(part.statements) > len(part.imports) and not part.cards]
    fates = [_fate(part, part in public) for part in code]
    if any(not (x in public or x.tags or x.is_a_declaration or x.checks) for x in code):
        fates.append(f"To hand a code cell out, tag it `given`. {WHERE_TAGS_ARE}")
    display({"application/json": [assignment(name, parts, public), fates]}, raw=True)


def _fate(part: Part, is_handed_out: bool) -> str:
    names = f"  (defines {listed(sorted(part.defines), 5, str)})" if part.defines else ""
    return f"{'handed out' if is_handed_out else 'kept back '}  {first_line(part.code)}{names}"


def _times_zero(task: Write) -> Any:
    return lambda *arguments: np.multiply(0, task.reference(*arguments))


def try_out(made: Any, folder: Path) -> None:
    """Refuse homework whose hand-out lacks something that it needs, or whose solutions fail.

    A cell that fails only for want of an answer is tagged, so that Run All goes on past it.
    """
    blank = copy.deepcopy(made)
    for cell in blank.cells:
        cell.source = as_handed_out(cell.source)
    waiting: set[str] = set()
    for cell, error in _errors(blank, folder):
        if error.ename in ADVICE and not (waiting and error.ename == "NameError"):
            raise CannotSet(_explained(cell, error))
        waiting.add(cell.id)
    for cell in made.cells:
        if cell.id in waiting:
            cell.metadata.tags = ["raises-exception"]
    for cell, error in _errors(copy.deepcopy(made), folder):
        raise CannotSet(_explained(cell, error))


def _errors(notebook: Any, folder: Path) -> list[tuple[Any, Any]]:
    with tempfile.TemporaryDirectory() as scratch:  # the cells may write files
        cells = _execute(notebook, shutil.copytree(folder, Path(scratch, "trial"))).cells
    return [(cell, out) for cell in cells for out in cell.get("outputs", []) if "ename" in out]


def _explained(cell: Any, error: Any) -> str:
    name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
    if error.ename == "NoPoints":
        said = f"The solution to {name!r} fails its own test. Seed any random numbers that it uses."
        return f"{said} The checker says: {error.evalue}"
    where = describe(cell.source)
    if name.endswith("-answer"):
        where = f"The answer cell of {name.removesuffix('-answer')!r}"
    said = f"{where} would stop with {error.ename}: {error.evalue}"
    if error.ename == "CannotMark":  # its message names the first error
        return "\n".join([error.evalue, *(x for kind, x in ADVICE.items() if kind in error.evalue)])
    return f"{said}\n{ADVICE.get(error.ename, '')}".strip()


def _execute(notebook: Any, folder: Path) -> Any:
    client = NotebookClient(
        notebook,
        timeout=SECONDS,
        allow_errors=True,
        store_widget_state=False,
        shutdown_kernel="immediate",
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": folder}},
    )
    try:
        return client.execute()
    except CellTimeoutError as error:
        raise CannotSet(
            f"Its code runs for over {SECONDS} s in all, and nbgrader would stop it for every "
            "student. Take out the slow cells, or save their results to a file."
        ) from error
    except DeadKernelError as error:
        raise CannotSet("Its code stops the kernel.") from error
