"""Reads a teacher's notebook: what each cell defines, uses and declares."""

import ast
import re
import symtable
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from gdlib import exercises
from gdlib.exercises.base import Exercise
from gdlib.homework.private import new_namespace, run_privately
from gdlib.labs.finding import in_the_course

NAMED = r"""\bexercise\(\s*["'](\w+)["']\s*\)"""


class CannotSet(Exception):
    """This notebook cannot be made into homework. The message says why."""


@dataclass(eq=False)
class Part:
    """A cell of the notebook, and what running it showed."""

    cell: Any
    declares: Sequence[Exercise] = ()
    ran: bool = False
    error: str = ""
    values: dict[str, str] = field(default_factory=dict)  # of its variables, if it is `given`
    changes: set[str] = field(default_factory=set)  # the variables of `given` cells that it alters

    @property
    def code(self) -> str:
        return self.cell.source if self.cell.cell_type == "code" else ""

    @property
    def tags(self) -> set[str]:
        return set(self.cell.metadata.get("tags", []))

    @property
    def cards(self) -> list[str]:
        return re.findall(rf"(?m)^(?:\w+\.)?{NAMED}\s*(?:#.*)?$", self.code)

    @property
    def checks(self) -> list[str]:
        return re.findall(rf"(?m)^[^#\n]*{NAMED}\s*\.check\(", self.code)

    @property
    def is_a_declaration(self) -> bool:
        return bool(self.declares or self.uses.intersection(exercises.__all__))

    @cached_property
    def statements(self) -> list[ast.stmt]:
        try:
            return ast.parse(TransformerManager().transform_cell(self.code)).body
        except SyntaxError as error:
            raise CannotSet(f"{describe(self.code)} is not Python: {error.msg}.") from error

    @cached_property
    def defines(self) -> set[str]:
        """Its variables and functions. Imports do not count."""
        return {name for statement in self.statements for name in _assigned(statement)}

    @property
    def imports(self) -> list[ast.Import | ast.ImportFrom]:
        return [x for x in self.statements if isinstance(x, ast.Import | ast.ImportFrom)]

    @property
    def functions(self) -> set[str]:
        return {x.name for x in self.statements if isinstance(x, ast.FunctionDef)}

    @cached_property
    def uses(self) -> set[str]:
        """The names that it reads before it has given them a value itself."""
        used: set[str] = set()
        known: set[str] = set()
        for statement in self.statements:
            if isinstance(statement, ast.For):
                known |= {x.id for x in ast.walk(statement.target) if isinstance(x, ast.Name)}
            updated = [x.target for x in ast.walk(statement) if isinstance(x, ast.AugAssign)]
            used |= {*_globals_read(_scope(statement)), *map(ast.unparse, updated)} - known
            known |= _assigned(statement)
        return used


def _scope(statement: ast.stmt) -> symtable.SymbolTable:
    return symtable.symtable(ast.unparse(statement), "cell", "exec")


def _assigned(statement: ast.stmt) -> set[str]:
    return {x.get_name() for x in _scope(statement).get_symbols() if x.is_assigned()}


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (x.get_name() for x in scope.get_symbols() if x.is_referenced() and x.is_global())
    for inner in scope.get_children():
        yield from _globals_read(inner)


def first_line(source: str) -> str:
    return source.strip().partition("\n")[0][:60]


def describe(source: str) -> str:
    return f"The cell that begins {first_line(source)!r}"


def run(notebook: Any) -> list[Part]:
    """Find what each cell declares. This runs the notebook's code, so it is called in a kernel."""
    parts = [Part(cell) for cell in notebook.cells]
    named = [name for part in parts for name in [*part.cards, *part.checks]]
    namespace = new_namespace(named)
    given: dict[str, str] = {}
    for part in parts:
        # An answer would replace a solution of the same name, which later solutions may call.
        solutions = {x for x, task in own_exercises(parts).items() if callable(task.reference)}
        is_an_answer = part.checks or part.defines & solutions
        if part.is_a_declaration or (part.statements and not is_an_answer):
            try:
                part.declares, part.ran = run_privately(part.code, namespace), True
                if "given" in part.tags:
                    part.values = _values(part.defines, namespace)
            except Exception as error:  # it may only be waiting for an answer
                part.error = f"{describe(part.code)} stops with {type(error).__name__}: {error}"
            now = _values(given, namespace)
            part.changes = {name for name in now if now[name] != given[name]}
            given = now | part.values
    return parts


def refuse_other_data(parts: Sequence[Part], public: Sequence[Part]) -> None:
    """Run the students' cells alone. Their data must be the data that the solutions were given."""
    namespace = new_namespace([])
    while parts and not parts[-1].values:
        parts = parts[:-1]
    for part in parts:
        code = part.code if part in public else "\n".join(map(ast.unparse, part.imports))
        try:
            run_privately(code, namespace)
        except Exception:  # the trial of the hand-out reports errors
            continue
        for name, value in _values(part.values, namespace).items():
            if value != part.values[name]:
                raise CannotSet(
                    f"{describe(part.code)} would give students another `{name}` than your "
                    "solutions get. If it is random, seed it in that same cell."
                )


def _values(wanted: Iterable[str], namespace: dict[str, Any]) -> dict[str, str]:
    names = sorted(namespace.keys() & wanted)
    return {name: re.sub(r"0x\w+", "", repr(namespace[name])) for name in names}  # no addresses


def own_exercises(parts: Sequence[Part]) -> dict[str, Exercise]:
    own: dict[str, Exercise] = {}
    for task in (task for part in parts for task in part.declares):
        if own.setdefault(task.name, task) is not task:
            raise CannotSet(f"Two exercises are called {task.name!r}. Rename or remove one.")
    return own


def all_exercises(parts: Sequence[Part]) -> dict[str, Exercise]:
    """Each exercise that the notebook declares, shows or checks."""
    known = in_the_course() | own_exercises(parts)
    names = [x for p in parts for x in [*(task.name for task in p.declares), *p.cards, *p.checks]]
    unknown = [name for name in names if name not in known]
    failed = [part for part in parts if part.error]
    if failed and (unknown or not names or any(part.is_a_declaration for part in failed)):
        raise CannotSet(failed[0].error)  # the first failure may have caused the rest
    if unknown:
        raise CannotSet(f"It asks for the exercise {unknown[0]!r}, which no cell declares.")
    if not names:
        raise CannotSet("It has no exercises. docs/teaching.md shows how to declare one.")
    return {name: known[name] for name in names}
