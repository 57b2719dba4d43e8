"""Why a report has stopped, in words for a learner who can only add settings."""

from __future__ import annotations

import re

from gdlib.errors import FitError
from gdlib.fitting.prepared import GAP, Prepared, category_column
from gdlib.labs.your_own_data.settings import Settings
from gdlib.text import listed

TEXT = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
# The library's messages are for someone who calls its functions.
REWORDINGS = {
    r"Give (?:read_table|prepare) (?=\w+=)": "Add the line ",
    r"give (?:read_table|prepare) (?=\w+=)": "add the line ",
    r"(?<=[Gg]ive )read_table ": "",
    r"If that is fair, use ": "If you will really know that when you predict, add the line ",
    r"pass l2 above zero": "add a penalty",
}


def reworded(message: str) -> str:
    """The message as advice for the report's cell. What it quotes from the file is left alone."""
    pieces = re.split(f"({TEXT})", message)
    for words, instead in REWORDINGS.items():
        pieces[::2] = [re.sub(words, instead, piece) for piece in pieces[::2]]
    return "".join(pieces)


def explain(error: Exception, settings: Settings, data: Prepared | None) -> str:
    """The cause of an error, and what to do about it."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for this table. Try a file with fewer rows or columns."
    if isinstance(error, OSError):
        return f"The file could not be opened ({error}). If another program has it open, close it."
    if isinstance(error, FitError) and data is not None:
        return reworded(_with_remedies(str(error), data))
    if isinstance(error, ValueError):
        return reworded(str(error))
    given = listed([f"{name}={value!r}" for name, value in settings.items()], show=str)
    return (
        "Something unexpected went wrong. The fault may be in the course's code, or a setting may "
        f"have the wrong kind of value. You gave {given}.\nPython said: {error!r}"
    )


def _with_remedies(message: str, data: Prepared) -> str:
    """`fit` names one-hot columns, such as 'island = Dream', but `leave_out` needs the file's own."""
    sources = {
        category_column(name, word): name
        for name, words in data.categories.items()
        for word in words or ()
    }
    columns = [column for column in data.X_train.columns if repr(column) in message]
    named = [sources.get(column, column) for column in columns]
    if not named:
        return message
    advice, line = "", f"leave_out={named[-1:]!r}"
    if data.fill and any(category_column(name, GAP) in columns for name in named):
        advice = (
            "\nThe filled gaps may be the cause. If few rows have gaps, drop those rows instead, "
            "with the line fill=False, drop_rows=True."
        )
    if not message.startswith("The classes are separable"):
        return f"{message}{advice}\nTo drop a column, add a line such as {line}."
    # Of several columns, only the learner can tell which is at fault, if any is.
    how = f"add the line {line}" if len(set(named)) == 1 else "list it in the leave_out setting"
    # A penalty would hide a leak, so it is offered last.
    cause = message.rpartition(" Drop or merge")[0]
    return (
        f"{cause}\nFirst ask whether a named column gives the answer away. If so, {how}.{advice}\n"
        "Otherwise, add a penalty with the line l2=0.01."
    )
