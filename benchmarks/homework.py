"""nbgrader's time to mark a right submission, beside running the same notebook with no marking."""

import shutil
import tempfile
import time
from pathlib import Path

from benchmarks import table
from tools.environment import run_active

STUDENTS = 5


def seconds(folder: Path, *command: str) -> float:
    began = time.perf_counter()
    run_active(folder, *command)
    return time.perf_counter() - began


def row(solved: Path) -> list[str]:
    course, name = solved.parents[2], solved.stem
    seconds(course, "nbgrader", "generate_assignment", name)
    copies = [course / "submitted" / f"student{k}" / name / solved.name for k in range(STUDENTS)]
    for copy in copies:
        shutil.copytree(solved.parent, copy.parent)
    ours = seconds(course, "nbgrader", "autograde", name) / STUDENTS
    peer = seconds(course, "jupyter", "execute", *map(str, copies)) / STUDENTS
    return [name, f"{ours:.1f} s", f"{peer:.1f} s", f"{ours / peer:.1f}×"]


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        course = Path(scratch)
        print(f"`gdlib homework`: {seconds(course, 'gdlib', 'homework', '.'):.1f} s")
        rows = map(row, sorted(course.glob("source/*/*.ipynb")))
        table(["Assignment", "Marking one student", "Only running it", "Ratio"], rows)
