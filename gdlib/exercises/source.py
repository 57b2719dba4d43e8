"""The text of a function: to show a solution, and to tell an untouched cell from an attempt."""

import ast
import dis
import inspect
import textwrap
from typing import Any

DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}


def _definition(function: Any) -> tuple[list[str], ast.FunctionDef | None]:
    """The lines of a `def`, and their tree. There is none if Python has not kept its text."""
    try:
        text = textwrap.dedent(inspect.getsource(function))
        [node] = ast.parse(text).body
    except (OSError, TypeError, SyntaxError, ValueError):
        return [], None
    return (text.splitlines(), node) if isinstance(node, ast.FunctionDef) else ([], None)


def parameters(function: Any) -> str:
    """What stands between the brackets of the `def` line, without its annotations."""
    bare = [x.replace(annotation=x.empty) for x in inspect.signature(function).parameters.values()]
    plain = all(
        x.default is x.empty or isinstance(x.default, int | float | str | None) for x in bare
    )
    if not plain and (node := _definition(function)[1]):  # np.mean does not print as np.mean
        for argument in ast.walk(node.args):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        return ast.unparse(node.args)
    return str(inspect.Signature(bare))[1:-1]


def body(function: Any) -> str:
    """What follows the `def` line, indented."""
    lines, node = _definition(function)
    if not node:
        raise ValueError(
            f"Python has not kept the text of {function.__name__}, so it cannot be shown."
        )
    first = node.body[0].lineno - 1
    if lines[first][: node.body[0].col_offset].strip():  # all on one line
        return "    " + "; ".join(map(ast.unparse, node.body))
    while lines[first - 1].strip().startswith("#"):
        first -= 1
    return "\n".join(lines[first:])


def is_empty(function: Any) -> bool:
    """Is the body just ``pass`` or ``return ...``? Lines that can never run count as an attempt."""
    if not inspect.isfunction(function):
        return False
    node = _definition(function)[1]
    statements = node.body if node else []
    written = [x for x in statements if not isinstance(getattr(x, "value", None), ast.Constant)]
    written = [x for x in written if not isinstance(x, ast.Pass)]
    steps = dis.get_instructions(function)
    return not written and all(step.opname in DOES_NOTHING for step in steps)
