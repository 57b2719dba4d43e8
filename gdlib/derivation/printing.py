"""LaTeX for a line, straight from its syntax tree: sympy would reorder and cancel it."""

import ast
import re
from typing import Any, cast

import sympy as sp
from sympy.printing.latex import LatexPrinter

from gdlib.derivation.lettering import Lettering
from gdlib.derivation.notation import Line, Notation
from gdlib.derivation.vocabulary import CONSTANTS, SYNONYMS, branches, parse

# Precedence levels, lowest first. An OPERATOR, such as Σ, applies to everything after it.
CLAUSE, SUM, SIGNED, OPERATOR, PRODUCT, FRACTION, POWER, ATOM = range(8)
Piece = tuple[str, int]  # LaTeX and its precedence

TEMPLATES = {
    "sqrt": r"\sqrt{%s}",
    "Abs": r"\left\lvert %s \right\rvert",
    "norm": r"\left\lVert %s \right\rVert",
    "eye": "I_{%s}",
    "ones": r"\mathbf{1}_{%s}",
    "zeros": r"\mathbf{0}_{%s}",
}
CALLED = {"sigmoid": r"\sigma", "log": r"\ln", "Max": r"\max", "Min": r"\min"}
# The letters that built-ins are typeset with. The author's names must not be typeset the same way.
LETTERS = {
    "e": {"exp", "E", "Exp1"},
    "i": {"ImaginaryUnit"},
    "I": {"eye", "Identity"},
    r"\delta": {"KroneckerDelta"},
    r"\pi": {"pi", "Pi"},
    r"\sigma": {"sigmoid"},
}
RANGES = {"Sum": r"\sum", "Product": r"\prod"}
# Markdown would read < and > as an HTML tag.
RELATIONS = {
    ast.Eq: "=",
    ast.NotEq: r"\ne",
    ast.Lt: r"\lt",
    ast.LtE: r"\le",
    ast.Gt: r"\gt",
    ast.GtE: r"\ge",
}


class Printer:
    """Typesets the lines of one derivation, so that no two things in it look alike."""

    def __init__(self, lines: list[Line], notation: Notation) -> None:
        self._notation = notation
        self._names = notation.names.keys() | notation.functions | notation.definitions.keys()
        objects = sp.Tuple(*(line for line in lines if not isinstance(line, str)))
        in_use = notation.built_ins | {type(x).__name__ for x in sp.preorder_traversal(objects)}
        taken = {letter for letter, built_ins in LETTERS.items() if built_ins & in_use}
        self.name = Lettering(self._names, notation.arrays, taken)

    def __call__(self, line: Line) -> str:
        """LaTeX for a string as it was written, or for a sympy expression in sympy's order."""
        if isinstance(line, str):
            return self._text(parse(line))
        text = _SympyPrinter(self.name, self._names).doprint(line)
        return text.replace("|", r"\vert ").replace("<", r"\lt ").replace(">", r"\gt ")

    def sides(self, equation: Line) -> tuple[str, str]:
        """LaTeX for the left and the right of an equation."""
        if not isinstance(equation, str):
            return self(equation.lhs), self(equation.rhs)
        match parse(equation):
            case ast.Compare(left, _, [right]) | ast.Call(_, [left, right]):
                return self._text(left, SUM), self._text(right, SUM)
        raise ValueError(f"Cannot print {equation}.")

    def _text(self, node: ast.expr, lowest: int = CLAUSE) -> str:
        """LaTeX for `node`, in brackets if its precedence is below `lowest`."""
        text, precedence = self._piece(node)
        return text if precedence >= lowest else rf"\left({text}\right)"

    def _list(self, nodes: list[ast.expr]) -> str:
        return ", ".join(self._text(node) for node in nodes)

    def _piece(self, node: ast.expr) -> Piece:
        match node:
            case ast.Constant(value=bool() as truth):
                return rf"\text{{{str(truth).lower()}}}", ATOM
            case ast.Constant(value=int() as number) if number >= 10_000:
                return f"{number:,}".replace(",", "{,}"), ATOM
            case ast.Constant(value=number):
                digits, _, exponent = repr(number).partition("e")
                if exponent:
                    return rf"{digits} \times 10^{{{int(exponent)}}}", SUM
                return digits, ATOM
            case ast.Name(id=name) if name in self._names:
                return self.name(name), ATOM
            case ast.Name(id=name):
                return sp.latex(CONSTANTS[name]), ATOM
            case ast.Tuple(elts=items) | ast.List(elts=items):
                return rf"\left({self._list(items)}\right)", ATOM
            case ast.UnaryOp(op=ast.Not(), operand=inner):
                return rf"\text{{not }} {self._text(inner, ATOM)}", SUM
            case ast.UnaryOp(operand=inner):
                return "-" + self._text(inner, OPERATOR), SIGNED
            case ast.Attribute(value=inner):
                return rf"{self._text(inner, ATOM)}^{{\top}}", POWER
            case ast.Subscript(value=inner, slice=index):
                base = self._text(inner, ATOM)
                indices = self._list(getattr(index, "elts", [index]))
                if "_" in base and isinstance(inner, ast.Name | ast.Subscript):
                    base = rf"\left({base}\right)"
                elif "_" in base:
                    base = f"{{{base}}}"
                return base + f"_{{{indices}}}", ATOM
            case ast.Compare(left=left, ops=ops, comparators=rest):
                links = (f" {RELATIONS[type(op)]} {self._text(x, SUM)}" for op, x in zip(ops, rest))
                return self._text(left, SUM) + "".join(links), SUM
            case ast.BoolOp(op=connective, values=parts):
                word = r" \text{ and } " if isinstance(connective, ast.And) else r" \text{ or } "
                return word.join(self._text(part, SUM) for part in parts), CLAUSE
            case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as op, right=right):
                # The brackets of (a + b) + c change nothing, but they may be the point of the step.
                first = self._text(left, SIGNED if left.col_offset > node.col_offset else SUM)
                sign = "+" if isinstance(op, ast.Add) else "-"
                return f"{first} {sign} {self._text(right, OPERATOR)}", SUM
            case ast.BinOp(left=left, op=op, right=right):
                return self._operation(left, op, right, left.col_offset > node.col_offset)
            case ast.IfExp():
                return self._cases(branches(node))
            case ast.Call(func=ast.Name(id=name), args=arguments) if name in self._names:
                return rf"{self.name(name)}\!\left({self._list(arguments)}\right)", POWER
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._call(SYNONYMS.get(name, name), arguments)
        raise ValueError(f"Cannot print {ast.unparse(node)}.")

    def _cases(self, pairs: list[tuple[ast.expr, ast.expr]]) -> Piece:
        rows: list[str] = []
        for value, condition in pairs:
            always = isinstance(condition, ast.Constant) and condition.value is True
            # The first case that holds is the one that counts, though a later one may hold too.
            word = "else if" if rows else "if"
            when = r"\text{otherwise}" if always else rf"\text{{{word} }} {self._text(condition)}"
            rows.append(f"{self._text(value)} & {when}")
        # No closing brace shows where the cases end, so they need brackets inside a larger formula.
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", CLAUSE

    def _operation(
        self, left: ast.expr, op: ast.operator, right: ast.expr, bracketed: bool = False
    ) -> Piece:
        """A quotient, a power or a product. A `bracketed` left side stays so in (AB)C."""
        match op:
            case ast.Div() if isinstance(left, ast.UnaryOp):
                return rf"-\frac{{{self._text(left.operand)}}}{{{self._text(right)}}}", SIGNED
            case ast.Div():
                return rf"\frac{{{self._text(left)}}}{{{self._text(right)}}}", FRACTION
            case ast.Pow():
                return f"{self._text(left, ATOM)}^{{{self._text(right)}}}", POWER
        first, precedence = self._piece(left)
        signed = precedence == SIGNED and not self._ends_in_operator(left)
        if not signed:
            first = self._text(left, FRACTION if bracketed else PRODUCT)
        is_operator = isinstance(right, ast.Call) and self._piece(right)[1] == OPERATOR
        second = self._text(right, OPERATOR if is_operator else FRACTION)
        # Side by side, 2·3 would read as 23 and 2·½ as two and a half.
        dot = re.match(r"\d|\\frac", second) and not second.startswith(r"\frac{\partial")
        text = first + (r" \cdot " if dot or first in ("0", "1") else r" \, ") + second
        if signed:
            return text, SIGNED
        return text, OPERATOR if is_operator else PRODUCT

    def _ends_in_operator(self, node: ast.expr) -> bool:
        """Does this end in an operator such as Σ, which would seem to include the next factor?"""
        match node:
            case ast.UnaryOp(operand=last) | ast.BinOp(op=ast.Mult() | ast.MatMult(), right=last):
                return self._ends_in_operator(last)
        return self._piece(node)[1] == OPERATOR

    def _call(self, name: str, arguments: list[ast.expr]) -> Piece:
        match name, arguments:
            case _, [inner] if name in TEMPLATES:
                return TEMPLATES[name] % self._text(inner), ATOM
            case "exp", [inner] if not re.search(r"\\frac|\\sum|\\ln|\^", self._text(inner)):
                return f"e^{{{self._text(inner)}}}", POWER
            case "log", [inner, base]:
                return rf"\log_{{{self._text(base)}}}\!\left({self._text(inner)}\right)", POWER
            case "Piecewise", pairs:
                return self._cases([cast(Any, pair).elts for pair in pairs])
            case "Limit", [body, x, to]:
                limit = rf"\lim_{{{self._text(x)} \to {self._text(to)}}}"
                return f"{limit} {self._text(body, OPERATOR)}", OPERATOR
            case "factorial", [inner]:
                return self._text(inner, ATOM) + "!", POWER
            case "Rational", [top, bottom]:
                return self._operation(top, ast.Div(), bottom)
            case "Eq", [left, right]:
                return f"{self._text(left)} = {self._text(right)}", SUM
            case "Matrix", [ast.List(elts=rows) | ast.Tuple(elts=rows)]:
                cells = (" & ".join(map(self._text, getattr(row, "elts", [row]))) for row in rows)
                return r"\begin{bmatrix}" + r" \\ ".join(cells) + r"\end{bmatrix}", ATOM
            case "Integral", [body, ast.Tuple(elts=[x, low, high])]:
                limits = rf"\int_{{{self._text(low)}}}^{{{self._text(high)}}}"
                return rf"{limits} {self._text(body, OPERATOR)} \, d{self._text(x)}", OPERATOR
            case "Integral", [body, ast.Name() as x]:
                return rf"\int {self._text(body, OPERATOR)} \, d{self._text(x)}", OPERATOR
            case _, [body, *ranges] if name in RANGES:
                signs = ""
                for index, low, high in (cast(ast.Tuple, each).elts for each in reversed(ranges)):
                    start = f"{self._text(index)}={self._text(low)}"
                    signs += f"{RANGES[name]}_{{{start}}}^{{{self._text(high)}}} "
                return signs + self._text(body, OPERATOR), OPERATOR
            case "diff" | "slope", [body, *variables]:
                return self._derivative("d" if name == "slope" else r"\partial ", body, variables)
        spelt = name.replace("_", r"\_")
        head = CALLED.get(name, rf"\operatorname{{{spelt}}}")
        return rf"{head}\!\left({self._list(arguments)}\right)", POWER

    def _derivative(self, d: str, body: ast.expr, variables: list[ast.expr]) -> Piece:
        orders: list[tuple[ast.expr, int]] = []
        for part in (part for each in variables for part in getattr(each, "elts", [each])):
            # The part is evaluated, because sympy also accepts an order written as 1 + 1.
            if (count := self._notation.copy().read(ast.unparse(part))).is_Integer:
                orders[-1] = orders[-1][0], int(count)
            else:
                orders.append((part, 1))
        below = "".join(
            d + self._text(x, ATOM) + (f"^{{{n}}}" if n != 1 else "") for x, n in orders
        )
        order = sum(n for _, n in orders)
        above = d if order == 1 else f"{d}^{{{order}}}"
        own_function = isinstance(body, ast.Call) and ast.unparse(body.func) in self._names
        if own_function or isinstance(body, ast.Name | ast.Subscript):
            return rf"\frac{{{above}{self._text(body)}}}{{{below}}}", FRACTION
        return rf"\frac{{{above}}}{{{below}}} {self._text(body, POWER)}", OPERATOR


class _SympyPrinter(LatexPrinter):
    """sympy's own LaTeX, but with names typeset by the derivation's Lettering."""

    def __init__(self, lettering: Lettering, names: set[str]) -> None:
        super().__init__({"ln_notation": True})
        self._lettering, self._names = lettering, names

    def _print_Symbol(self, symbol: Any, style: str = "plain") -> str:
        return self._lettering(symbol.name)

    def _hprint_Function(self, name: str) -> str:
        return self._lettering(name) if name in self._names else super()._hprint_Function(name)
