"""Puts an nbgrader assignment together, in the order of the teacher's notebook."""

import ast
import re
from collections.abc import Sequence
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from gdlib.homework import cells
from gdlib.homework.parts import Part, all_exercises, own_exercises

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}


def assignment(name: str, parts: Sequence[Part], public: Sequence[Part]) -> Any:
    """The notebook for nbgrader's `source` folder. `public` are the parts that students get."""
    tasks = all_exercises(parts)
    places = {x: _places(x, parts) for x in tasks}
    unseen = {x for part in parts if part.ran and part not in public for x in part.defines}
    made: list[Any] = []
    for part in parts:
        if part in public:
            # A name that lasts lets the teacher mend an assignment that is already handed out.
            made.append(_copy(part.cell, f"cell-{part.cell.get('id', len(made))}"))
        elif part.ran:
            made += _imports(part)
        for x, (asked_at, answered_at) in places.items():
            if part is asked_at:
                made.append(cells.question(tasks[x]))
            if part is answered_at:
                made += cells.answer_and_test(tasks[x], unseen)
    in_order = sorted(tasks.values(), key=lambda task: parts.index(places[task.name][1]))
    rules, set_up = cells.opening(in_order, {*own_exercises(parts)}, _private(parts))
    first = next((cell for cell in made if cell.cell_type == "code"), None)
    if first and first.source.startswith("# Set-up"):  # of two such cells, students run only one
        set_up.source += "\n\n" + first.source.partition("\n")[2]
        made.remove(first)
    made[0].source = re.sub("^# Problem set", "# Homework", made[0].source)
    top = 1 if made[0].cell_type == "markdown" and made[0].source.startswith("#") else 0
    made[top:top] = [rules, set_up]
    made += cells.ending(name)
    for number, cell in enumerate(made):
        cell.id = str(number)
    return new_notebook(cells=made, metadata={"kernelspec": KERNEL})


def _places(name: str, parts: Sequence[Part]) -> tuple[Part, Part]:
    """Where the question goes, and where its answer does.

    The question takes the first place that there is: its card, a cell that declares it alone, its
    answer's cell, or a cell that declares it with others. The answer is never above the question.
    """
    declared = [part for part in parts if name in [task.name for task in part.declares]]
    cards = [part for part in parts if name in part.cards]
    alone = [part for part in declared if len(part.declares) == 1]
    answers = [part for part in parts if name in part.checks]
    asked_at = (cards or alone or answers or declared)[0]
    later = [part for part in answers if parts.index(part) >= parts.index(asked_at)]
    return asked_at, later[0] if later else asked_at


def _private(parts: Sequence[Part]) -> list[str]:
    """The code that declares the teacher's exercises, with all that ran before it."""
    end = max((k + 1 for k, part in enumerate(parts) if part.declares), default=0)
    return [part.code for part in parts[:end] if part.ran]


def _imports(part: Part) -> list[Any]:
    """A cell with the imports of a cell that is not handed out, since later cells may need them."""
    lines = [x for x in map(ast.unparse, part.imports) if x not in cells.IMPORTS]
    lines = [x for x in lines if "gdlib.exercises" not in x]
    return [new_code_cell("\n".join(lines))] if lines else []


def _copy(cell: Any, name: str) -> Any:
    """The cell without outputs. Prose and folded code are locked; open code is there to try."""
    copy = nbformat.from_dict(dict(cell))
    copy.metadata = {key: cell.metadata[key] for key in ["jupyter"] if key in cell.metadata}
    if copy.cell_type == "code":
        copy.outputs, copy.execution_count = [], None
    is_folded = copy.cell_type == "code" and copy.metadata.get("jupyter", {}).get("source_hidden")
    return cells.for_nbgrader(copy, name) if is_folded or copy.cell_type == "markdown" else copy
