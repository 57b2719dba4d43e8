"""The learner's settings, read from text and shared out among `read_table`, `prepare` and `fit`.

They are text, and not keyword arguments, because Python would stop with a traceback at a missing
comma, a pasted full stop, a Windows path, or advice that repeats an earlier setting.
"""

from __future__ import annotations

import ast
import difflib
import inspect
import re
from collections.abc import Callable
from typing import Any

from gdlib.fitting import fit
from gdlib.tables.preparing import prepare
from gdlib.tables.reading import read_table
from gdlib.text import listed

Settings = dict[str, Any]
# Each function, with the arguments that the report supplies itself.
SUPPLIED: dict[Callable[..., Any], set[str]] = {
    read_table: set(),
    prepare: {"table"},
    fit: {"X", "y", "family", "intercept"},
}
NEW_SETTING = re.compile(r"\n(?=\s*\w+\s*=)")


def accepted_by(function: Callable[..., Any]) -> list[str]:
    """The settings that go to this function."""
    return [x for x in inspect.signature(function).parameters if x not in SUPPLIED[function]]


def meant_for(function: Callable[..., Any], settings: Settings) -> Settings:
    """Those of the settings that go to this function."""
    return {name: settings[name] for name in accepted_by(function) if name in settings}


def read_settings(text: str) -> Settings:
    """Lines such as ``decimal=","``. A repeated setting replaces the first, or adds to its list."""
    lines = [line for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    settings: Settings = {}
    for piece in NEW_SETTING.split("\n".join(lines)):
        for name, value in _read_piece(piece.strip()).items():
            earlier = settings.get(name)
            if isinstance(earlier, list) and isinstance(value, list):
                value = earlier + [each for each in value if each not in earlier]
            settings[name] = value
    known = [name for function in SUPPLIED for name in accepted_by(function)]
    for name in settings:
        if name not in known:
            nearest = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0)[0]
            raise ValueError(
                f"There is no setting called {name}. The nearest name is {nearest}.\n"
                f"The settings are {listed(known, len(known), str)}."
            )
    return settings


def _read_piece(piece: str) -> Settings:
    code = piece.rstrip(".")
    if re.match(r"file\s*=", code):
        code = code.replace(
            "\\", "/"
        )  # Windows accepts either, and only one means itself in quotes
    try:
        call = ast.parse(f"dict({code}\n)", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    except (SyntaxError, ValueError, TypeError):
        pass
    raise ValueError(
        f"This cannot be read as a setting:\n{piece}\nWrite a name, an equals sign and a value, and "
        'no other words. Text needs plain quotes, as in target="price", and a list needs square '
        'brackets, as in leave_out=["name", "date"].'
    )
