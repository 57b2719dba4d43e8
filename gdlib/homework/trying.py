"""Runs a teacher's notebook in a kernel: to read its exercises, and to try the homework out."""

import copy
import shutil
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from gdlib.homework.assignment import assignment
from gdlib.homework.cells import as_handed_out
from gdlib.homework.parts import CannotSet, describe, run

SECONDS = 30  # that nbgrader allows a cell
FILES = (
    "Students get the files that their cells name, from the notebook's folder. "
    "Name a private file by its full path."
)
MODULES = (
    "Your own modules are not handed out, since they may hold solutions. Put the code in a cell."
)
ADVICE = {
    "NameError": "A cell that declares or answers an exercise is not handed out. "
    "Put what students need in a cell of its own.",
    "ModuleNotFoundError": MODULES,
    "FileNotFoundError": FILES,
}


def converted_in_a_kernel(name: str, notebook: Any, folder: Path) -> Any:
    """The assignment. A kernel of its own makes it, since that means running the teacher's code."""
    call = f"from gdlib.homework.trying import convert\nconvert({name!r}, {nbformat.writes(notebook)!r})"
    [cell] = _execute(new_notebook(cells=[new_code_cell(call)]), folder).cells
    for output in cell.outputs:
        if output.output_type == "error":
            raise CannotSet(output.evalue)
    return nbformat.from_dict(cell.outputs[-1].data["application/json"])


def convert(name: str, text: str) -> None:
    from IPython.display import display

    made = assignment(name, run(nbformat.reads(text, as_version=4)))
    display({"application/json": made}, raw=True)


def try_out(made: Any, folder: Path) -> None:
    """Refuse homework whose solutions fail, or whose hand-out lacks something that it needs."""
    blank = copy.deepcopy(made)
    for cell in blank.cells:
        cell.source = as_handed_out(cell.source)
    for notebook in blank, copy.deepcopy(made):
        with tempfile.TemporaryDirectory() as scratch:  # the cells may write files
            cells = _execute(notebook, shutil.copytree(folder, Path(scratch, "trial"))).cells
        errors = [(x, out) for x in cells for out in x.get("outputs", []) if "ename" in out]
        for cell, error in errors:
            if notebook is not blank or error.ename in ADVICE:  # others may just await an answer
                where = describe(cell.source)
                if "unseal(" in cell.source:
                    where = "The code that declares the exercises"
                said = f"{where} would stop with {error.ename}: {error.evalue}"
                raise CannotSet(f"{said}\n{ADVICE.get(error.ename, '')}".strip())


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
            f"Its code runs for over {SECONDS} s, which is nbgrader's limit."
        ) from error
    except DeadKernelError as error:
        raise CannotSet("Its code stops the kernel.") from error
