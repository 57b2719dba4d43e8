"""What a reader sees of a derivation: the algebra, what is new in it, and one mark for the check."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import sympy as sp

from gdlib.derivation.comparison import shape
from gdlib.derivation.layout import Row, aligned, chain
from gdlib.derivation.notation import Line, Notation
from gdlib.derivation.printing import Printer
from gdlib.derivation.vocabulary import parse

SMALL_PRINT = "display:block;text-align:right;color:#777"
NOT_EULERS = "is a variable here, not Euler's number"


@dataclass(frozen=True)
class Step:
    """One line: as written, as sympy reads it, why it follows, and how it was checked."""

    written: Line
    expression: Any
    why: str
    check: str

    @property
    def shape(self) -> str:
        sizes = shape(self.expression)
        return f"({sizes[0]}, {sizes[1]})" if sizes else "number"


def has_power_of_e(lines: list[Line], notation: Notation) -> bool:
    """Is an undefined variable e raised to a power, as if it were Euler's number?"""
    text = " ".join(map(str, lines))
    return "e" not in notation.definitions and bool(re.search(r"\be\s*\*\*", text))


def markdown(steps: list[Step], notation: Notation, explain: Collection[str] | None) -> str:
    used = notation.mentioned.union(*(notation.needs.get(x, ()) for x in notation.mentioned))
    new = used if explain is None else set(explain)
    definitions = [d.written for name, d in notation.definitions.items() if name in new]
    written = [*(step.written for step in steps), *(body for _, body in definitions)]
    latex = Printer(written, notation)

    if isinstance(steps[0].expression, sp.Eq):
        sides = [latex.sides(step.written) for step in steps]
        rows = [Row(left, f"= {right}", step.why) for (left, right), step in zip(sides, steps)]
    else:
        rows = chain([latex(step.written) for step in steps], [step.why for step in steps])

    # The outer braces keep a line of text from ending inside a definition.
    given = [rf"${{\displaystyle {latex(head)} = {latex(body)}}}$" for head, body in definitions]
    given += [_domain(latex.name(name), d) for name, d in notation.domains.items() if name in new]
    if has_power_of_e(written, notation):
        given.append(f"${latex.name('e')}$ {NOT_EULERS}")
    where = f"where {', &ensp; '.join(given)}." if given else ""
    notes = " &emsp; ".join(filter(None, [_shapes(steps, notation, latex), _mark(steps)]))
    small_print = f'<small style="{SMALL_PRINT}">{notes}</small>' if notes else ""
    return "\n\n".join(filter(None, [aligned(rows), where, small_print]))


def _mark(steps: list[Step]) -> str:
    """Every step is checked with numbers. The mark says "proved" only if every step is that too."""
    if len(steps) == 1:
        return ""
    proved = all("proved" in step.check for step in steps[1:])
    return "✓&nbsp;proved&nbsp;by&nbsp;sympy" if proved else "✓&nbsp;checked&nbsp;with&nbsp;numbers"


def _shapes(steps: list[Step], notation: Notation, latex: Printer) -> str:
    """The shape of each vector or matrix that appears whole, and the shape that all the lines share."""

    def text(rows: Any, columns: Any) -> str:
        is_flat = columns == 1 and not notation.has_columns  # as the lessons' numpy vectors are
        return f"({latex(rows)},)" if is_flat else f"({latex(rows)}, {latex(columns)})"

    by_shape: dict[str, list[str]] = {}
    for name in dict.fromkeys(name for step in steps for name in _whole_names(step.written)):
        if isinstance(matrix := notation.names.get(name), sp.MatrixSymbol):
            by_shape.setdefault(text(*matrix.shape), []).append(name)
    if not by_shape:
        return ""
    parts = [
        f"${', '.join(map(latex.name, names))}$ {'are' if names[1:] else 'is'} ${sizes}$"
        for sizes, names in by_shape.items()
    ]
    sizes = shape(steps[0].expression)
    each = f"${text(*sizes)}$" if sizes else "one number"
    return f"Shapes: {'; '.join(parts)}. Each line is {each}."


def _whole_names(line: Line) -> Iterator[str]:
    """The names in a line that are not just given a subscript, from left to right."""
    if not isinstance(line, str):
        yield from sorted(matrix.name for matrix in sp.sympify(line).atoms(sp.MatrixSymbol))
        return
    nodes = list(ast.walk(parse(line)))
    indexed = [node.value for node in nodes if isinstance(node, ast.Subscript)]
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in indexed]
    yield from (name.id for name in sorted(names, key=lambda name: name.col_offset))


def _domain(name: str, domain: Any) -> str:
    if isinstance(domain, set):
        values = (str(x) if x.is_Rational else f"${sp.latex(x)}$" for x in sorted(domain))
        return f"${name}$ is {' or '.join(values)}"
    low, high = map(sp.latex, domain)
    if domain[1] == sp.oo:
        return rf"${name} \gt {low}$"
    return rf"${low} \lt {name} \lt {high}$"
