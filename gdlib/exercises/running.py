"""Calling a learner's function, and explaining its errors in plain words."""

import copy
import dis
import gc
import sys
import sysconfig
import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

LIBRARY_PATHS = (str(Path(__file__).parents[1]), *map(sysconfig.get_path, ("stdlib", "purelib")))
LOGARITHM = "That is log(0), or the logarithm or root of a negative number."
MATRIX_PRODUCT = "In `A @ B`, the last size in A's shape must equal the first size in B's."
ADVICE = {
    "math range error": "That is an overflow: the exponential of a large score does not fit.",
    "math domain error": LOGARITHM,
    "expected a positive input": LOGARITHM,
    "broadcast": "Broadcasting could not match two shapes. `+`, `*` and comparisons such as `>` "
    "work entry by entry, while `@` is the matrix product. `*` and `@` go from left to right, "
    "unless you add brackets. And an (m, 1) column is not the same as a flat (m,).",
    "mismatch in its core": MATRIX_PRODUCT,
    "not aligned": MATRIX_PRODUCT,
    "truth value of an array": "`if` and `max` need one number. For arrays, use `np.where` or "
    "`np.maximum`. In place of `and`, write `(a == 1) & (b == 1)`, with those brackets.",
    "bitwise_and": "`&` joins two comparisons, and each needs brackets: `(a == 1) & (b > 0.5)`.",
    "arrays can be converted": "This needs one number, but it got an array. Use numpy's functions, "
    "which take arrays, rather than `math`'s, and check that your sums are complete.",
    "Cannot cast ufunc": "An integer array cannot hold fractions. Make it an array of floats.",
    "bitwise_xor": "In Python a power is written `**`, not `^`.",
    "for ^": "In Python a power is written `**`, not `^`.",
    "cannot access local variable": "Give that name a starting value inside the function.",
    "'ln'": "In Python the natural logarithm is `np.log`.",
    "name 'sigmoid' is not": "The course's sigmoid is `gd.sigmoid`.",
    "object is not callable": "Brackets straight after a value try to call it. A product needs "
    "`*`, and an entry needs square brackets.",
}


class OutOfTime(BaseException):
    """A call passed its time limit. It is no `Exception`, so that the call does not catch it."""


@lru_cache(maxsize=256)
def _jumps_on_the_spot(code: CodeType) -> bool:
    """``while True: pass`` on one line is a jump to itself, which never reaches a new line."""
    steps = dis.get_instructions(code)
    return any(step.opname == "JUMP_BACKWARD" and step.argval == step.offset for step in steps)


def _inside_try(frame: Any) -> bool:
    """Could a bare ``except:`` swallow an exception that is raised here, and carry on looping?"""
    while frame.f_code is not _call_within.__code__:
        guarded = dis.Bytecode(frame.f_code).exception_entries  # type: ignore[attr-defined]
        if any(part.start <= frame.f_lasti < part.end for part in guarded):
            return True
        frame = frame.f_back
    return False


def _call_within(seconds: float, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Call the function, and raise `OutOfTime` at the first line that it reaches too late.

    Tracing works on every system and thread, which an alarm signal does not. It cannot cut short
    a single call into C. Within a ``try``, it waits up to as long again for a line outside it.
    """
    deadline, before = time.monotonic() + seconds, sys.gettrace()

    def look_at_the_clock(frame: Any, event: str, argument: Any) -> Any:
        nonlocal deadline
        if frame.f_code.co_name == "_find_and_load":  # a slow import is no endless loop
            deadline = time.monotonic() + seconds
        late = time.monotonic() - deadline
        if late > seconds or (late > 0 and not _inside_try(frame)):
            raise OutOfTime
        if event == "call":
            frame.f_trace_opcodes = _jumps_on_the_spot(frame.f_code)
        return look_at_the_clock

    was_collecting = gc.isenabled()
    gc.disable()  # a finaliser would swallow the exception, and the call would then run unwatched
    sys.settrace(look_at_the_clock)
    try:
        return function(*arguments)
    finally:
        sys.settrace(before)  # a debugger's, perhaps
        if was_collecting:
            gc.enable()


@dataclass
class Run:
    """One call, made on copies of its arguments."""

    value: Any = None
    error: BaseException | None = None
    changed: int | None = None  # the position of an argument that the call altered
    warned: bool = False

    @property
    def numbers(self) -> Any:
        """The value as an array of floats, or None if it is not made of real numbers."""
        try:
            array = np.asarray(self.value)
            return None if self.value is None or array.dtype.kind in "UScM" else array.astype(float)
        except (TypeError, ValueError):
            return None


def run(function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float = 0) -> Run:
    """Call the function. If `seconds` are given and pass, it is stopped with `OutOfTime`."""
    copies = copy.deepcopy(arguments)
    result = Run()
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            result.value = _call_within(seconds, function, copies) if seconds else function(*copies)
        except (Exception, SystemExit, OutOfTime) as error:
            result.error = error
    result.warned = any("overflow" in str(warning.message) for warning in caught or ())
    for k, (before, after) in enumerate(zip(arguments, copies)):
        if _differs(before, after):
            result.changed = k
            break
    return result


def _differs(before: Any, after: Any) -> bool:
    """Has an array, a table, a list or a dict been altered? nan counts as equal to nan."""
    if hasattr(before, "equals"):
        return not before.equals(after)
    if isinstance(before, np.ndarray):
        return not np.array_equal(before, after, equal_nan=before.dtype.kind == "f")
    return isinstance(before, list | dict) and repr(before) != repr(after)


def shorten(text: str, most: int = 130) -> str:
    """The text on one line, cut off if it is long."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[:most]} …"


def explain(error: BaseException) -> str:
    """Describe the error, with the last line of the learner's code in its traceback."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(LIBRARY_PATHS)]
    where = f" at line {own[-1].lineno}, in {own[-1].name}" if own else ""
    line = f"\n`{shorten(own[-1].line, 90)}`" if own and own[-1].line else ""
    # numpy's matmul error includes a gufunc signature, which would only confuse a learner.
    said = shorten(str(error).partition(", with gufunc signature")[0])
    advice = next((f"\n{text}" for sign, text in ADVICE.items() if sign in str(error)), "")
    return f"Your code raised {type(error).__name__}{where}: {said}{line}{advice}"
