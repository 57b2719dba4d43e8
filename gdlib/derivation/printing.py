"""LaTeX for a line, straight from its syntax tree: sympy would reorder and cancel it."""

import ast
import re
from typing import cast

import sympy as sp

from gdlib.derivation.notation import Line, parse

# How tightly a piece holds together. An operator such as Σ reaches over all that follows it.
SUM, SIGNED, OPERATOR, PRODUCT, FRACTION, POWER, ATOM = range(7)
Piece = tuple[str, int]

NAMES = {"X1": r"\tilde{X}", "lam": r"\lambda", "E": "e", "oo": r"\infty", "RSS": r"\mathrm{RSS}"}
TEMPLATES = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left\lvert %s \right\rvert",
    "Abs": r"\left\lvert %s \right\rvert",
    "norm": r"\left\lVert %s \right\rVert",
    "ones": r"\mathbf{1}_{%s}",
    "zeros": r"\mathbf{0}_{%s}",
    "eye": "I_{%s}",
}
CALLED = {"sigmoid": r"\sigma", "log": r"\ln", "ln": r"\ln", "Max": r"\max", "Min": r"\min"}
RANGES = {"Sum": r"\sum", "Product": r"\prod"}


def latex(line: Line) -> str:
    """A string as it was written; a sympy expression as sympy holds it."""
    if isinstance(line, str):
        return _text(parse(line))
    return sp.latex(line, ln_notation=True).replace("|", r"\vert ")


def _text(node: ast.expr, needs: int = SUM) -> str:
    text, holds = _piece(node)
    return text if holds >= needs else rf"\left({text}\right)"


def _list(nodes: list[ast.expr]) -> str:
    return ", ".join(_text(node) for node in nodes)


def _name(name: str) -> str:
    return NAMES.get(name) or sp.latex(sp.Symbol(name)).replace("|", r"\vert ")


def _piece(node: ast.expr) -> Piece:
    match node:
        case ast.Constant(value=number):
            digits, _, exponent = repr(number).partition("e")
            return (rf"{digits} \times 10^{{{int(exponent)}}}", SUM) if exponent else (digits, ATOM)
        case ast.Name(id=name):
            return _name(name), ATOM
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return rf"\left({_list(items)}\right)", ATOM
        case ast.UnaryOp(operand=inner):
            return "-" + _text(inner, OPERATOR), SIGNED
        case ast.Attribute(value=inner):
            return rf"{_text(inner, ATOM)}^{{\top}}", POWER
        case ast.Subscript(value=inner, slice=index):
            base = _text(inner, ATOM)
            indices = _list(index.elts) if isinstance(index, ast.Tuple) else _text(index)
            return (f"{{{base}}}" if "_" in base else base) + f"_{{{indices}}}", ATOM
        case ast.Compare(left=left, comparators=[right]):
            return f"{_text(left)} = {_text(right)}", SUM
        case ast.BinOp(left=left, op=op, right=right):
            return _operation(left, op, right)
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return _call(name, arguments)
    raise ValueError(f"Cannot print {ast.unparse(node)}.")


def _operation(left: ast.expr, op: ast.operator, right: ast.expr) -> Piece:
    match op:
        case ast.Add() | ast.Sub():
            sign = "+" if isinstance(op, ast.Add) else "-"
            return f"{_text(left)} {sign} {_text(right, OPERATOR)}", SUM
        case ast.Div() if isinstance(left, ast.UnaryOp):
            return rf"-\frac{{{_text(left.operand)}}}{{{_text(right)}}}", SIGNED
        case ast.Div():
            return rf"\frac{{{_text(left)}}}{{{_text(right)}}}", FRACTION
        case ast.Pow():
            return f"{_text(left, ATOM)}^{{{_text(right)}}}", POWER
    first, holds = _piece(left)
    signed = holds == SIGNED and not _open_ended(left)
    first = first if signed else _text(left, PRODUCT)
    reaches = isinstance(right, ast.Call) and _piece(right)[1] == OPERATOR
    second = _text(right, OPERATOR if reaches else FRACTION)
    # Side by side, 2·3 would read as 23 and 2·½ as two and a half.
    dot = re.match(r"\d|\\frac", second) and not second.startswith(r"\frac{\partial")
    text = first + (r" \cdot " if dot else r" \, ") + second
    return text, SIGNED if signed else OPERATOR if reaches else PRODUCT


def _open_ended(node: ast.expr) -> bool:
    """Does this end in a Σ or the like, which would swallow a factor written after it?"""
    match node:
        case ast.UnaryOp(operand=last) | ast.BinOp(op=ast.Mult() | ast.MatMult(), right=last):
            return _open_ended(last)
    return _piece(node)[1] == OPERATOR


def _call(name: str, arguments: list[ast.expr]) -> Piece:
    match name, arguments:
        case _, [inner] if name in TEMPLATES:
            return TEMPLATES[name] % _text(inner), ATOM
        case "exp", [inner] if not re.search(r"\\frac|\\sum|\\ln|\^", _text(inner)):
            return f"e^{{{_text(inner)}}}", POWER
        case "factorial", [inner]:
            return _text(inner, ATOM) + "!", POWER
        case "Rational", [top, bottom]:
            return _operation(top, ast.Div(), bottom)
        case "Eq", [left, right]:
            return f"{_text(left)} = {_text(right)}", SUM
        case "Matrix", [ast.List(elts=rows)]:
            cells = (" & ".join(map(_text, getattr(row, "elts", [row]))) for row in rows)
            return r"\begin{bmatrix}" + r" \\ ".join(cells) + r"\end{bmatrix}", ATOM
        case "Integral", [body, ast.Tuple(elts=[x, low, high])]:
            limits = rf"\int_{{{_text(low)}}}^{{{_text(high)}}}"
            return rf"{limits} {_text(body, OPERATOR)} \, d{_text(x)}", OPERATOR
        case _, [body, *ranges] if name in RANGES:
            signs = ""
            for index, low, high in (cast(ast.Tuple, each).elts for each in reversed(ranges)):
                signs += f"{RANGES[name]}_{{{_text(index)}={_text(low)}}}^{{{_text(high)}}} "
            return signs + _text(body, OPERATOR), OPERATOR
        case "diff" | "Derivative" | "slope", [body, *variables]:
            return _derivative("d" if name == "slope" else r"\partial ", body, variables)
    head = CALLED.get(name) or (_name(name) if len(name) == 1 else rf"\operatorname{{{name}}}")
    return rf"{head}\!\left({_list(arguments)}\right)", POWER


def _derivative(d: str, body: ast.expr, variables: list[ast.expr]) -> Piece:
    below, order = "", 0
    for variable in variables:
        if isinstance(variable, ast.Tuple):
            return _derivative(d, body, [*variables[:-1], *variable.elts])
        if isinstance(variable, ast.Constant) and isinstance(variable.value, int):
            below, order = f"{below}^{{{variable.value}}}", order + variable.value - 1
        else:
            below, order = below + d + _text(variable, ATOM), order + 1
    above = d if order == 1 else f"{d}^{{{order}}}"
    if isinstance(body, ast.Name | ast.Subscript):
        return rf"\frac{{{above}{_text(body)}}}{{{below}}}", FRACTION
    return rf"\frac{{{above}}}{{{below}}} {_text(body, POWER)}", OPERATOR
