"""A step for `nbgrader autograde`, which the course's nbgrader_config.py names."""

from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked, is_solution


class RestoreCells(NbGraderPreprocessor):
    """Put back the locked and the marked cells that a student has deleted.

    nbgrader's own `add_missing_cells` restores only tests, and fails if the cell above is gone too.
    """

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course, names = self.parent.parent.coursedir, resources["nbgrader"]
        folder = course.format_path(course.source_directory, ".", names["assignment"])
        wanted = nbformat.read(Path(folder, f"{names['notebook']}.ipynb"), as_version=4).cells
        for cell in nb.cells:
            # A copy, or a cell that the teacher has since removed. nbgrader would stop at either.
            if not _grade_id(cell) or _grade_id(cell) not in map(_grade_id, wanted):
                cell.metadata.pop("nbgrader", None)
        place = len(nb.cells)  # a missing cell goes just above the next one that is there
        for cell in reversed(wanted):
            there = [_grade_id(other) for other in nb.cells]
            if _grade_id(cell) and _grade_id(cell) in there:
                place = there.index(_grade_id(cell))
            elif is_locked(cell) or is_grade(cell):
                if is_solution(cell):
                    cell.source = "*The cell for this answer was deleted.*"
                nb.cells.insert(place, cell)
        return nb, resources


def _grade_id(cell: Any) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")
