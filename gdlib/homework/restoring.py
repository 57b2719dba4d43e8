"""A step for `nbgrader autograde`, which the course's nbgrader_config.py names."""

from pathlib import Path
from typing import Any

import nbformat
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked


class RestoreCells(NbGraderPreprocessor):
    """Put back the locked and the marked cells that a student has deleted.

    nbgrader's own `add_missing_cells` restores only tests, and fails if the cell above is gone too.
    """

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course, names = CourseDirectory(config=self.config), resources["nbgrader"]
        folder = course.format_path(course.release_directory, ".", names["assignment"])
        handed_out = nbformat.read(Path(folder, f"{names['notebook']}.ipynb"), as_version=4)
        place = len(nb.cells)  # a missing cell goes just above the next one that is there
        for cell in reversed(handed_out.cells):
            there = [_grade_id(other) for other in nb.cells]
            if _grade_id(cell) and _grade_id(cell) in there:
                place = there.index(_grade_id(cell))
            elif is_locked(cell) or is_grade(cell):
                nb.cells.insert(place, cell)
        return nb, resources


def _grade_id(cell: Any) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")
