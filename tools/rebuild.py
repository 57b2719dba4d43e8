"""Re-execute lessons in place, leaving only what reads well without a kernel (`make notebooks`)."""

import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from gdlib.server import keep_pictures


def rebuild(path: Path) -> None:
    notebook: Any = nbformat.read(path, as_version=4)
    NotebookClient(
        notebook,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    notebook.metadata.pop("widgets", None)
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if "nbval-ignore-output" in cell.metadata.get("tags", []):  # it prints a timing
            cell.outputs = []
    keep_pictures(notebook.cells)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(name, flush=True)
        rebuild(Path(name))
