"""Reads a formula as people write it on paper, such as 6θ + 5, a/c² or 75%.

This module respells the signs and separates the names. sympy's parser does the rest.
"""

import re
import unicodedata
from collections.abc import Mapping
from tokenize import TokenError
from typing import Any

import sympy as sp
from sympy.parsing import sympy_parser as parser

from gdlib.derivation.lettering import GREEK_LETTERS

LONGEST, HIGHEST_POWER = 300, 1000
RULES = (
    parser.auto_number,
    parser.factorial_notation,
    parser.convert_xor,
    parser.implicit_multiplication,
    parser.implicit_application,
    parser.function_exponentiation,
)
WORDS: dict[str, Any] = {
    **{name: getattr(sp, name) for name in ["exp", "log", "sqrt", "sin", "cos", "tan", "tanh"]},
    **{"ln": sp.log, "abs": sp.Abs, "max": sp.Max, "min": sp.Min, "e": sp.E, "pi": sp.pi},
    **{"ceil": sp.ceiling, "floor": sp.floor, "sign": sp.sign},
    **dict.fromkeys(["pow", "power"], lambda x, n: sp.Pow(x, n, evaluate=False)),
    **dict.fromkeys(["sigmoid", "sigma"], lambda z: 1 / (1 + sp.exp(-z))),
    "square": lambda x: x**2,
    "factorial": lambda n: sp.factorial(n, evaluate=False),
}
SIGNS = {
    **dict.fromkeys("−–—", "-"),
    **dict.fromkeys("×·⋅∙•∗", "*"),
    **dict.fromkeys("÷⁄", "/"),
    **dict.fromkeys("[{", "("),
    **dict.fromkeys("]}", ")"),
    **dict.fromkeys('$\\`"“”', " "),
    **{letter: latex.replace("\\", " ") + " " for letter, latex in GREEK_LETTERS.items()},
    **{"√": " sqrt ", "%": "/100", "≈": "=", "′": "'", "’": "'"},
}
# In a Python string, the \t of \theta has already become a tab.
ESCAPES = {"\a": "\\a", "\b": "\\b", "\f": "\\f", "\r": "\\r", "\t": "\\t"}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵝᶿ"
REWRITES = [
    (r"\b(np|numpy|sp|sympy|math|gd)\.|\\(left|right)", ""),
    (r"\\d?frac\{((?:[^{}]|\{[^{}]*\})*)\}\{((?:[^{}]|\{[^{}]*\})*)\}", r"((\1)/(\2))"),
    (r"\\(cdot|times)|\btimes\b", "*"),
    (rf"[{SUPERSCRIPTS}]+", r"^(\g<0>)"),
    (r"(\d+) ?([¼½¾⅓⅔])|(\d+) +(\d+/\d+)", r"(\1\3+\2\4)"),  # 3½, or 3 1/2
    (r"[¼½¾⅓⅔]", r"(\g<0>)"),
    (r"\|([^|]+)\|", r" abs(\1)"),
    (r"\s*per ?cent\b", "%"),
    (r"(?<=\d) +(in|out of) +(?=\d)|\b(over|divided by)\b", "/"),
    (r"\bplus\b", "+"),
    (r"\bminus\b", "-"),
    (r"\s*\bsquared\b", "^2"),
    (r"(?i)\b(about|approx(imately|\.)?|roughly)|~|[.;\s]+$", ""),
]
OPERATORS = {*"+-*/^(),!", "**", "//"}
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
EQUALS = r"=+>?|->|<-|[→⇒←]|(?<=[A-Za-z]):|\b(?:is|equals|so)\b"
# Left sides that change the meaning of the right: 2x, 1/p, 1 - p and, for a formula, K^2.
MULTIPLE = r"(-|[\d.]+ *[-*/]?) *[A-Za-z]"
UNSOLVED = rf"{MULTIPLE}|[A-Za-z] *(\^|\*\*) *\(?\d\)?"
UNWORKED = r"(?i)\b(diff|derivative|sum|product|integral|limit)\s*\(|[∂Σ∑Π∏∫]|\bd\s*/\s*d"


class Unclear(ValueError):
    """An answer that cannot be judged. The message is for the learner."""


CANNOT_READ = "I cannot read that. Give one number, or one formula such as `3x + exp(x)`."
NOT_WORKED_OUT = "That still has a derivative or a sum in it. Work it out."


def claims(answer: str, names: Mapping[str, Any], question: str) -> list[str]:
    """What an answer gives as its result. In "p = 3/(1 + 3) = 3/4 or 75%", that is 3/4 and 75%."""
    if len(answer) > LONGEST:
        raise Unclear(f"That is too long. An answer may have {LONGEST} characters.")
    text = answer.translate(str.maketrans(ESCAPES))
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans(SIGNS))
    parts = [part.strip() for part in re.split(EQUALS, text) if part.strip()]
    if len(parts) > 1 and _is_label(parts[-1], names):  # -b/w = x
        parts.pop()
    if not parts:
        raise Unclear(CANNOT_READ)
    if len(parts) == 2 and re.fullmatch(UNSOLVED if names else MULTIPLE, parts[0]):
        raise Unclear(f"That gives `{parts[0]}`. Finish solving, and give the result alone.")
    results = re.split(r"\s+or\s+", parts[-1])
    return results if names else [_bare_number(result, question) for result in results]


def _is_label(text: str, names: Mapping[str, Any]) -> bool:
    return text.isalpha() and _split(text, _known(names)) in (None, ["*"])


def _bare_number(text: str, question: str) -> str:
    """A number without its unit, if the question names that unit, and without commas."""
    unit = re.fullmatch(r"(-?[\d.,/]+) +((?:per |[A-Za-z]{3,} ?)+(?:m\^\(2\))?)", text)
    words = re.findall(r"[a-z]{3,}", unit[2].lower()) if unit else []
    if unit and all(word == "per" or word.rstrip("s") in question.lower() for word in words):
        text = unit[1]
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        raise Unclear("That comma could mark thousands or decimals. Leave it out, or use a point.")
    if re.fullmatch(r"-?\d+,\d+", text):
        return text.replace(",", ".")
    return re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)


def spelt_out(text: str, names: Mapping[str, Any]) -> list[str]:
    """The numbers, names and signs of a formula. "2bw" is 2, b and w."""
    if re.search(UNWORKED, text):
        raise Unclear(NOT_WORKED_OUT)
    known = _known(names)
    tokens: list[str] = []
    for number, word, sign in re.findall(rf"({NUMBER})|([^\W\d]\w*)|(\*\*|//|\S)", text):
        if sign and sign not in OPERATORS:
            raise Unclear(CANNOT_READ)
        if number and tokens and re.fullmatch(NUMBER, tokens[-1]):
            raise Unclear("Two numbers stand side by side. Put a sign between them.")
        pieces = _split(word, known) if word else [number or sign]
        if pieces is None:
            raise Unclear(unexpected(word, names))
        tokens += pieces
    if tokens[:1] == ["*"] or tokens[-1:] == ["*"]:
        raise Unclear(unexpected("x", names) if "x" in text.lower() else CANNOT_READ)
    return tokens


def _known(names: Mapping[str, Any]) -> dict[str, str]:
    """What each word that may be typed stands for. Capitals matter only where two names need them."""
    known = {name: name for name in [*WORDS, *names]}
    known = {"x": "*"} | {name.lower(): name for name in known} | known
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


def unexpected(name: str, names: Mapping[str, Any]) -> str:
    need = f"use only {', '.join(sorted(names))}" if names else "be a number"
    return f"Your answer contains `{name[:30]}`, but it should {need}."


def parse(tokens: list[str], names: Mapping[str, Any]) -> Any:
    """The sympy expression. Only known names reach the parser, which runs what it is given."""
    if tokens.count("(") != tokens.count(")"):
        raise Unclear("The brackets do not match: each ( needs its ).")
    local = WORDS | dict(names)
    try:
        with sp.evaluate(False):
            written = parser.parse_expr(" ".join(tokens), local, RULES)
        # Working out 9^9^9 would take hours, and could not be interrupted.
        for part in sp.postorder_traversal(written):
            size = part.args[-1] if isinstance(part, sp.Pow | sp.exp | sp.factorial) else sp.S.One
            if size.is_number and abs(size.evalf()) > HIGHEST_POWER:
                raise Unclear("That is too large to work out.")
        return parser.parse_expr(" ".join(tokens), local, RULES).doit()
    except Unclear:
        raise
    except (SyntaxError, TokenError, TypeError, ValueError, AttributeError, IndexError) as error:
        raise Unclear(CANNOT_READ) from error
