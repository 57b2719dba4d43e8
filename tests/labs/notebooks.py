"""What a lesson says and what its open code computes, for the tests that check either."""

import io
from contextlib import redirect_stdout
from functools import cache

import numpy as np

import gdlib as gd
from tools.catalogue import cells


def prose(lesson):
    return "\n".join(cell.source for cell in cells(lesson, "markdown"))


@cache
def left_by_open_cells(lesson):
    """The variables that the lesson's open cells leave behind."""
    names = {"np": np, "gd": gd}
    for cell in cells(lesson):
        if not (cell.metadata.get("jupyter") or {*cell.metadata.get("tags", [])} - {"given"}):
            with redirect_stdout(io.StringIO()):
                exec(cell.source, names)
    return names
