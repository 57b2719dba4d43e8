"""Two steps for `nbgrader autograde`, which the course's nbgrader_config.py names."""

import builtins
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_locked, is_solution

from gdlib.homework.cells import SET_UP, as_handed_out
from gdlib.homework.marking import CannotMark
from gdlib.homework.parts import CannotSet, Part


class ArrangeCells(NbGraderPreprocessor):
    """Undo what would cost a student marks unfairly: cells deleted, copied, moved or added.

    nbgrader's own `add_missing_cells` restores only tests, and fails if the cell above is gone too.
    """

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        course, names = self.parent.parent.coursedir, resources["nbgrader"]
        folder = course.format_path(course.source_directory, ".", names["assignment"])
        source = nbformat.read(Path(folder, f"{names['notebook']}.ipynb"), as_version=4).cells
        for cell in nb.cells:
            # A copy, or a cell that the teacher has since removed. nbgrader would stop at either.
            if not _grade_id(cell) or _grade_id(cell) not in map(_grade_id, source):
                cell.metadata.pop("nbgrader", None)
        _restore(nb.cells, source)
        nb.cells.sort(key=lambda cell: _grade_id(cell) != SET_UP)
        for cell in source:
            if is_solution(cell) and not is_grade(cell):
                _clear_if_answered_above(cell, nb.cells)
        for cell in [cell for cell in nb.cells if is_grade(cell)]:
            if is_solution(cell):
                _gather_words(cell, nb.cells, source)
            else:
                _follow_the_answer(cell, nb.cells, source)
        return nb, resources


class StopIfUnmarked(NbGraderPreprocessor):
    """Tell the teacher when the marking itself fails, which would otherwise pass for a mark of 0."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        for output in cell.get("outputs", []):
            if output.get("ename") == CannotMark.__name__:
                raise CannotMark(output.evalue)
        return cell, resources


def _grade_id(cell: Any) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def _restore(cells: list[Any], source: list[Any]) -> None:
    """Put each missing locked or marked cell just above the next one that is there."""
    place = len(cells)
    for cell in reversed(source):
        there = [_grade_id(other) for other in cells]
        if _grade_id(cell) and _grade_id(cell) in there:
            place = there.index(_grade_id(cell))
        elif is_locked(cell) or is_grade(cell):
            cell.id += "-restored"
            if is_solution(cell):
                cell.source = "*The cell for this answer was deleted.*"
            cells.insert(place, cell)


def _clear_if_answered_above(original: Any, cells: list[Any]) -> None:
    """An answer cell that is still as it was handed out would overwrite an answer above it."""
    name = re.escape(str(_grade_id(original)).removesuffix("-answer"))
    blank = _code_lines(as_handed_out(original.source))
    for place, cell in enumerate(cells):
        is_untouched = _code_lines(cell.source) == blank
        if is_untouched and _matching(rf"^def {name}\(|^{name} *=[^=]", cells[:place]):
            cell.source = "# This cell was not used. The answer is further up."


def _code_lines(source: str) -> list[str]:
    return [x for x in map(str.strip, source.splitlines()) if x and not x.startswith("#")]


def _added_below(cell: Any, cells: list[Any], source: list[Any]) -> list[Any]:
    """The student's own cells, from just below this one to the next of the teacher's."""
    teachers = {other.source for other in source}
    below = cells[cells.index(cell) + 1 :]
    return [*takewhile(lambda other: not _grade_id(other) and other.source not in teachers, below)]


def _gather_words(answer: Any, cells: list[Any], source: list[Any]) -> None:
    """Take in what the student added below, or nbgrader might see no answer and give 0."""
    for cell in _added_below(answer, cells, source):
        if cell.cell_type == "markdown":
            answer.source += f"\n\n{cell.source}"
            cells.remove(cell)
        elif cell.source.strip():  # it stays too, since a later answer may need it
            answer.source += f"\n\n```\n{cell.source}\n```"


def _follow_the_answer(test: Any, cells: list[Any], source: list[Any]) -> None:
    """Move the test below the last of the student's cells that gives, checks or helps its answer."""
    wanted = next(cell for cell in source if _grade_id(cell) == _grade_id(test))
    found = re.search(r'homework\.mark\("(\w+)"', wanted.source)
    if not found:  # a test that the teacher has added, or another assignment of theirs
        return
    name = found[1]
    teachers = {cell.source for cell in source if not is_solution(cell)}
    theirs = [x for x in cells[cells.index(test) :] if x.source not in teachers]
    gives = rf"""^def {name}\(|^{name} *= *([rf]?["']|lambda)|^[^#\n]*["']{name}["']\)\.check\("""
    later = _matching(gives, theirs)
    if _matching(blank := rf'^{name} = "\.\.\."', source):  # the answer is not a function
        # Further down, a number with this name is probably scratch work for another problem.
        assigns = _matching(rf"^{name} *=[^=]", theirs)
        later += [x for x in assigns if x in _added_below(test, cells, source)]
        if not later and _matching(blank, cells):
            later = assigns[-1:]
    else:
        place = cells.index(later[-1] if later else test) + 1
        later += _late_helpers(name, cells[:place], cells[place:])
    if later:
        cells.remove(test)
        cells.insert(max(map(cells.index, later)) + 1, test)


def _matching(pattern: str, cells: list[Any]) -> list[Any]:
    return [x for x in cells if x.cell_type == "code" and re.search(pattern, x.source, re.M)]


def _late_helpers(function: str, above: list[Any], below: list[Any]) -> list[Any]:
    """The cells below that supply a name which the function lacks, or mend one of its helpers."""
    known, needed, helpers = set(dir(builtins)), {function}, []
    parts = list(_readable(above))
    for part, names in [*reversed(parts), *parts]:  # a helper may be on either side of its caller
        known |= names
        if names & needed:
            needed |= part.uses | part.functions
    for part, names in _readable(below):
        lacking = needed - known
        mends = part.functions & needed and not _grade_id(part.cell)  # another answer has its own
        if names & lacking or ("*" in names and lacking) or mends:
            helpers.append(part.cell)
            needed |= part.uses
        known |= names
    return helpers


def _readable(cells: list[Any]) -> Iterator[tuple[Part, set[str]]]:
    """Each cell that is Python, with the names that it defines or imports."""
    for part in map(Part, cells):
        with suppress(CannotSet, SyntaxError):
            imported = {x.asname or x.name.split(".")[0] for y in part.imports for x in y.names}
            yield part, part.defines | imported
