"""The text of a function: to show a solution, and to tell an untouched cell from an attempt."""

import ast
import dis
import inspect
import textwrap
from typing import Any

DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


def _definition(function: Any) -> tuple[list[str], list[ast.stmt]]:
    """The lines and statements of a `def`. There are none if Python has not kept its text."""
    try:
        text = textwrap.dedent(inspect.getsource(function))
        [node] = ast.parse(text).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return [], []
    return (text.splitlines(), node.body) if isinstance(node, ast.FunctionDef) else ([], [])


def parameters(function: Any) -> str:
    """What stands between the brackets of the `def` line, without its annotations."""
    bare = [x.replace(annotation=x.empty) for x in inspect.signature(function).parameters.values()]
    return str(inspect.Signature(bare))[1:-1]


def body(function: Any) -> str:
    """What follows the `def` line, indented."""
    lines, statements = _definition(function)
    if not statements:
        raise ValueError(
            f"Python has not kept the text of {function.__name__}, so it cannot be shown."
        )
    first = statements[0].lineno - 1
    if lines[first][: statements[0].col_offset].strip():  # all on one line
        return "    " + "; ".join(map(ast.unparse, statements))
    while lines[first - 1].strip().startswith("#"):
        first -= 1
    return "\n".join(lines[first:])


def is_empty(function: Any) -> bool:
    """Is the body just ``pass`` or ``return ...``? Lines that can never run count as an attempt."""
    if not inspect.isfunction(function):
        return False
    statements = _definition(function)[1]
    written = [x for x in statements if not isinstance(getattr(x, "value", None), ast.Constant)]
    written = [x for x in written if not isinstance(x, ast.Pass)]
    steps = dis.get_instructions(function)
    return not written and all(step.opname in DOES_NOTHING for step in steps)
