"""Each lesson's run time and peak kernel memory, beside a kernel that only imports the stack."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks import table
from tools.catalogue import NOTEBOOKS

PEAK = """\
import re, pathlib
status = pathlib.Path("/proc/self/status").read_text(encoding="utf-8")
print(re.search(r"VmHWM:\\s*(\\d+)", status)[1])"""


def family_memory() -> float:
    """Megabytes in the kernel and any Dask workers, with shared pages counted once."""
    total = 0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += child.memory_full_info().pss
    return total / 2**20


def measure(cells: list[Any]) -> tuple[float, float, float]:
    notebook = nbformat.v4.new_notebook(cells=[*cells, nbformat.v4.new_code_cell(PEAK)])
    began, family = time.perf_counter(), 0.0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(NotebookClient(notebook, store_widget_state=False).execute)
        while wait([running], timeout=0.2).not_done:
            family = max(family, family_memory())
    return (
        time.perf_counter() - began,
        int(running.result().cells[-1].outputs[0].text) / 1024,
        family,
    )


def main() -> None:
    if sys.platform != "linux":
        print("Skipped: the memory figures are read from Linux's /proc.")
        return
    imports = "import numpy, sympy, ipywidgets, matplotlib.figure"
    peer = measure([nbformat.v4.new_code_cell(imports)])

    def row(lesson: Path) -> list[str]:
        seconds, megabytes, family = measure(nbformat.read(lesson, as_version=4).cells)
        return [
            lesson.stem,
            f"{seconds:.1f} s ({seconds / peer[0]:.1f}×)",
            f"{megabytes:.0f} MB ({megabytes / peer[1]:.1f}×)"
            + f"; {family:.0f} MB with workers" * (family > megabytes),
        ]

    print(f"Imports alone: {peer[0]:.1f} s, {peer[1]:.0f} MB")
    table(["Lesson", "Time", "Peak memory"], map(row, NOTEBOOKS))
