"""The names that a function takes from the notebook around it, and running it with others."""

import inspect
from collections.abc import Iterator, Mapping
from types import CellType, CodeType, FunctionType
from typing import Any


def names_read(function: Any) -> dict[str, Any]:
    """What the function, and the notebook's functions that it calls, may look up outside."""
    if not inspect.isfunction(function):
        return {}
    found: dict[str, Any] = {}
    waiting = [function]
    while waiting:
        caller = waiting.pop()
        known = function.__globals__
        seen = {name: known[name] for name in _names(caller.__code__) if name in known}
        for name, value in {**seen, **inspect.getclosurevars(caller).nonlocals}.items():
            if name not in found and _is_neighbour(value, function):
                waiting.append(value)
            found.setdefault(name, value)
    return found


def rebound(function: Any, values: Mapping[str, Any]) -> Any:
    """A copy of the function that sees these values. The notebook itself is left alone."""
    if not inspect.isfunction(function):
        return function
    namespace = dict(function.__globals__)

    def copied(original: Any) -> Any:
        cells = zip(original.__code__.co_freevars, original.__closure__ or ())
        closure = tuple(CellType(values[name]) if name in values else cell for name, cell in cells)
        copy = FunctionType(original.__code__, namespace, None, original.__defaults__, closure)
        copy.__kwdefaults__ = original.__kwdefaults__
        return copy

    for name, value in {**names_read(function), **values}.items():
        if name in values or name in namespace:
            namespace[name] = copied(value) if _is_neighbour(value, function) else value
    return copied(function)


def _is_neighbour(value: Any, function: Any) -> bool:
    return inspect.isfunction(value) and value.__globals__ is function.__globals__


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):  # a comprehension, or a function within the function
            yield from _names(inner)
