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
from contextlib import suppress
from typing import Any

from gdlib.fitting import fit
from gdlib.inputs import as_list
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
NEW_SETTING = re.compile(r"\n(?=\s*\w+\s*[=:＝：])")
PLAIN_SIGNS = str.maketrans(
    "“”‘’＝，【】", "\"\"''=,[]"
)  # as a Chinese keyboard or a phone types them
# Kinds of value that the library leaves to Python, which takes the text "False" for true.
KINDS: dict[str, tuple[Callable[[Any], bool], str]] = {
    **dict.fromkeys(
        ["drop_rows", "fill", "keep_totals"],
        (lambda x: isinstance(x, bool), "True or False, with no quotes"),
    ),
    "seed": (lambda x: type(x) is int and x >= 0, "a whole number, from 0 up"),
    "l2": (lambda x: type(x) in (int, float), "a number, with no quotes"),
    "skip_lines": (
        lambda x: all(type(n) is int for n in as_list(x)),
        "a list of line numbers, such as [1, 2]",
    ),
}


class BadSetting(ValueError):
    """A line that the learner must change. Pasting another would not help."""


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
    for name, value in settings.items():
        if name in KINDS and not KINDS[name][0](value):
            raise BadSetting(f"Change the line for {name}: it must be {KINDS[name][1]}.")
        if name not in known:
            nearest = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0)[0]
            raise BadSetting(
                f"There is no setting called {name}. The nearest name is {nearest}.\n"
                f"The settings are {listed(known, len(known), str)}."
            )
    return settings


def _read_piece(piece: str) -> Settings:
    code = piece.rstrip(".")
    if re.match(r"file\s*=", code):  # Windows accepts either slash, and only "/" is safe in quotes
        code = code.replace("\\", "/")
    for spelling in (code, code.translate(PLAIN_SIGNS)):  # a column's name may hold such signs
        with suppress(SyntaxError, ValueError, TypeError):
            call = ast.parse(f"dict({spelling}\n)", mode="eval").body
            if isinstance(call, ast.Call) and not call.args:
                return {str(each.arg): ast.literal_eval(each.value) for each in call.keywords}
    raise BadSetting(
        f"This cannot be read as a setting:\n{piece}\nChange that line, or delete it. Write a name, "
        'an equals sign and a value, and no other words. Text needs quotes, as in "price", and a list '
        "needs square brackets. True and False begin with a capital, and a decimal has a point: 0.01."
    )
