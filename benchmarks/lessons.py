"""Each lesson's run time and peak kernel memory, beside a kernel that only imports the stack."""

import time
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from benchmarks import table
from tools.catalogue import LESSONS

PEAK = """\
import re, pathlib
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])"""


def measure(cells: list[Any]) -> tuple[float, float]:
    notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell(PEAK)])
    began = time.perf_counter()
    NotebookClient(notebook, store_widget_state=False).execute()
    return time.perf_counter() - began, int(notebook.cells[-1].outputs[0].text) / 1024


def main() -> None:
    imports = "import numpy, sympy, ipywidgets, matplotlib.figure"
    peer = measure([nbformat.v4.new_code_cell(imports)])

    def row(lesson: Path) -> list[str]:
        seconds, megabytes = measure(nbformat.read(lesson, as_version=4).cells)
        return [
            lesson.stem,
            f"{seconds:.1f} s ({seconds / peer[0]:.1f}×)",
            f"{megabytes:.0f} MB ({megabytes / peer[1]:.1f}×)",
        ]

    print(f"Imports alone: {peer[0]:.1f} s, {peer[1]:.0f} MB")
    table(["Lesson", "Time (target 15 s)", "Peak memory (target 300 MB)"], map(row, LESSONS))
