"""Reads a formula as people write it on paper, such as 6 theta + 5, 2bw or u - ln c.

This module separates the names. sympy's parser does the rest.
"""

import re
from collections.abc import Mapping, Sequence
from tokenize import TokenError
from typing import Any

import sympy as sp
from sympy.parsing import sympy_parser as parser

from gdlib.derivation.lettering import LETTERS
from gdlib.exercises.spelling import Unclear

HIGHEST_POWER = 1000
RULES = (
    parser.auto_number,
    parser.rationalize,  # or (2x)^0.5 would be rounded to 1.414… x^0.5
    parser.factorial_notation,
    parser.convert_xor,
    parser.implicit_multiplication,
    parser.implicit_application,
    parser.function_exponentiation,
)
WORDS: dict[str, Any] = {
    **{name: getattr(sp, name) for name in ["exp", "log", "sqrt", "sin", "cos", "tan", "tanh"]},
    **{name: getattr(sp, name) for name in ["sinh", "cosh", "atan", "erf"]},
    **{"ln": sp.log, "abs": sp.Abs, "max": sp.Max, "min": sp.Min, "e": sp.E, "pi": sp.pi},
    **{"ceil": sp.ceiling, "floor": sp.floor, "sign": sp.sign},
    **dict.fromkeys(["pow", "power"], lambda x, n: sp.Pow(x, n, evaluate=False)),
    **dict.fromkeys(["sigmoid", "sigma"], lambda z: 1 / (1 + sp.exp(-z))),
    "square": lambda x: x**2,
    "factorial": lambda n: sp.factorial(n, evaluate=False),
}
OPERATORS = {*"+-*/^(),!", "**", "//"}
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
UNWORKED = r"(?i)\b(diff|derivative|sum|product|integral|limit)\s*\(|[∂Σ∑Π∏∫]|\bd\s*/\s*d"


CANNOT_READ = "I cannot read that. Give one number, or one formula such as `2x + x^2`."
OUT_OF_RANGE = "That is too large or too small to work out."
NOT_WORKED_OUT = "That still has a derivative or a sum in it. Work it out."


def spelt_out(text: str, names: Mapping[str, Any], readable: Mapping[str, Any]) -> list[str]:
    """The numbers, names and signs of a formula. "2bw" is 2, b and w.

    `names` belong in the answer. `readable` has those, and any that a known mistake uses.
    """
    if re.search(UNWORKED, text):
        raise Unclear(NOT_WORKED_OUT)
    known = _known(readable)
    if not any(name.lower().startswith("x") for name in readable):  # then 0.5 x 0.2 is a product
        text = re.sub(r"(?<=[\d)]) *[xX] *(?=[\d.(])|(?<=\w) [xX] (?=[\w(])", "*", text)
    tokens: list[str] = []
    for number, word, sign in re.findall(rf"({NUMBER})|([^\W\d]\w*)|(\*\*|//|\S)", text):
        if sign and sign not in OPERATORS:
            raise Unclear(CANNOT_READ)
        if number and tokens and re.fullmatch(NUMBER, tokens[-1]):
            raise Unclear("Two numbers stand side by side. Put a sign between them.")
        if re.search(r"[eE][-+]?\d{4}", number):
            raise Unclear(OUT_OF_RANGE)
        if word not in known and word.replace("_", "") in known:  # x_1 for x1, or y_hat for yhat
            word = word.replace("_", "")
        pieces = _split(word, known) if word else [re.sub(r"^0+(?=\d)", "", number) or sign]
        if pieces is None:
            raise Unclear(unexpected(word, names))
        tokens += pieces
    return tokens


def _known(names: Mapping[str, Any]) -> dict[str, str]:
    """What each word that may be typed stands for. Capitals matter only where two names need them."""
    known = {name: name for name in [*WORDS, *names]}
    known = {name.replace("_", ""): name for name in names} | known  # x₁ arrives as x1
    known = {name.lower(): name for name in known} | known
    return known | ({"lambda": "lam"} if "lam" in names else {})


def _split(word: str, known: Mapping[str, str]) -> list[str] | None:
    """The known names and whole numbers that make up a word, taking the longest first."""
    pieces = []
    while word:
        starts = (word[:end] for end in range(len(word), 0, -1))
        first = next((x for x in starts if x in known or x.lower() in known or x.isdecimal()), "")
        if not first:
            return None
        pieces.append(known.get(first) or known.get(first.lower(), first))
        word = word[len(first) :]
    return pieces


def divides_by_a_product(tokens: Sequence[str]) -> bool:
    """Is there a part such as 1/2x, which some read as x/2 and some as 1/(2x)?"""
    divisors = re.findall(r"/ ([\w.]+) [\w(]", " ".join(tokens))
    return any(x in ("e", "pi") or x not in WORDS for x in divisors)  # 1/sqrt(x) is plain


def can_read(line: str, names: Mapping[str, Any]) -> bool:
    """Would this line of a derivation mean the same on paper? x[i] and X.T would not."""
    words = set(re.findall(r"\b[^\W\d]\w*", line))
    return "[" not in line and words <= {*WORDS, *names, "E"}


def unexpected(name: str, names: Mapping[str, Any]) -> str:
    need = f"a formula in {', '.join(sorted(names))}" if names else "a number"
    if (len(name) == 1 and name != "I") or name in LETTERS:
        return f"Your answer contains `{name}`, but it should be {need}."
    return f"I cannot read `{name[:30]}`. Give just {need}, with no words."


def parse(tokens: list[str], names: Mapping[str, Any]) -> Any:
    """The sympy expression. Only known names reach the parser, which runs what it is given."""
    if tokens.count("(") != tokens.count(")"):
        raise Unclear("The brackets do not match: each ( needs its ).")
    local = WORDS | dict(names)
    text = " ".join(tokens).replace(" !", "!")  # Python 3.11 takes that space for an error
    try:
        with sp.evaluate(False):
            written = parser.parse_expr(text, local, RULES)
        # Working out 9^9^9 would take hours, and could not be interrupted.
        if any(map(_is_huge, sp.postorder_traversal(written))):
            raise Unclear(OUT_OF_RANGE)
        return parser.parse_expr(text, local, RULES).doit()
    except Unclear:
        raise
    except (SyntaxError, TokenError, TypeError, ValueError, AttributeError, IndexError) as error:
        raise Unclear(CANNOT_READ) from error


def _is_huge(part: Any) -> bool:
    grows_fast = sp.Pow | sp.exp | sp.factorial | sp.factorial2
    if not isinstance(part, grows_fast) or not part.args[-1].is_number:
        return False
    if abs(part.args[-1].evalf()) > HIGHEST_POWER:
        return True
    size = abs(part.evalf())
    return size.is_Float and not size.is_zero and abs(sp.log(size)) > HIGHEST_POWER
