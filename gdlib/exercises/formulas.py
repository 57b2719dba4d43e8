"""Marks a number or a formula, with the engine behind derivations."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from gdlib.derivation.comparison import WrongStep, compare
from gdlib.derivation.lettering import LETTERS
from gdlib.derivation.notation import Notation
from gdlib.derivation.vocabulary import Uncancelled
from gdlib.exercises import reading, spelling
from gdlib.exercises.running import shorten
from gdlib.exercises.spelling import Unclear

SIGN = "The size is right, but the sign is the wrong way round."
MULTIPLES = {"2": "That is twice what it should be.", "1/2": "That is half of what it should be."}
QUOTES = (
    "The answer is a formula, but Python has already worked yours out with the notebook's numbers. "
    "Put it in quotes."
)
TO_WORK_OUT = (sp.Derivative, sp.Sum, sp.Product, sp.Integral, sp.Limit)
SPELLINGS = {"exp": {"exp", "e"}, "log": {"log", "ln"}, "ln": {"log", "ln"}, "/": {"/", "//"}}
NEGATIVE_POWER = r"(\^|\*\*|,)\(*-"  # the comma is that of pow(x, -1)


class Marker:
    """Holds the right answer, and says what is wrong with another."""

    def __init__(
        self,
        right: str,
        mistakes: Mapping[str, str],
        without: Sequence[str],
        unknown: str,
        setting: Mapping[str, Any],
    ) -> None:
        self.notation = Notation(**setting)
        self.wanted = self.notation.read(right)
        allowed = self.notation.used_by(self.wanted) | self.notation.domains.keys()
        self.names = {x: self.notation.read(x) for x in allowed - self.notation.functions}
        self.allowed, self.unknown = allowed, unknown
        self.on_paper = reading.can_read(right, self.names) and not self.wanted.is_Matrix
        # For a number, "twice too large" would be a coincidence as often as a cause.
        multiples = {"-1": SIGN} | ({} if self.wanted.is_number else MULTIPLES)
        wrong = [*mistakes.items(), *((f"{k}*({right})", x) for k, x in multiples.items())]
        self.mistakes = [(self.notation.read(line), reply) for line, reply in wrong]
        # A mistake may use a letter that the answer must not, such as one left to substitute.
        extra = {x for line, _ in self.mistakes for x in self.notation.used_by(line)}
        self.readable = self.names | {x: self.notation.read(x) for x in extra - allowed}
        self.banned = {word for name in without for word in SPELLINGS.get(name, {name})}

    def fault(self, answer: Any, question: str) -> str:
        """What is wrong with the answer, or "" if nothing is."""
        try:
            if not isinstance(answer, str):
                return self._fault_of_object(answer)
            if not self.on_paper:
                return self._fault_of_object(answer.replace("^", "**"))
            results = spelling.results(answer, set(self.readable), question, self.unknown)
            faults = [self._fault_of_text(result) for result in results]
            return "Give one answer, not several." if len({*faults}) > 1 else faults[0]
        except Unclear as error:
            return str(error)

    def _fault_of_object(self, answer: Any) -> str:
        """A Python number, a sympy expression, or a line in the notation of a derivation."""
        if not isinstance(answer, sp.Basic) and np.asarray(answer, dtype=object).ndim:
            return QUOTES if self.names else "That is several numbers. Give just one."
        try:
            got = self.notation.read(answer)
        except ValueError as error:
            return reading.CANNOT_READ if self.on_paper else shorten(str(error), 200)
        if got.is_number and not self.wanted.is_number and not isinstance(answer, sp.Basic | str):
            return self._named(got) or QUOTES
        if any(got.has(kind) and not self.wanted.has(kind) for kind in TO_WORK_OUT):
            return reading.NOT_WORKED_OUT
        return self._fault(got) or self._unfinished(re.findall(r"\w+|\S", str(answer)))

    def _fault_of_text(self, text: str) -> str:
        tokens = reading.spelt_out(text, self.names, self.readable)
        got = self._read(tokens)
        fault = self._fault(got, tokens)
        if fault and not self.wanted.is_number:
            unrounded = [_as_fraction(token) for token in tokens]
            if unrounded != tokens and not self._difference(self.wanted, self._read(unrounded)):
                fault = ""
        return fault or self._unfinished(tokens)

    def _read(self, tokens: list[str]) -> Any:
        got = reading.parse(tokens, self.readable)
        if not isinstance(got, sp.Expr):
            raise Unclear(reading.CANNOT_READ)
        if got.has(sp.zoo, sp.nan):
            raise Unclear("That divides by zero, or has no value for another reason.")
        return self.notation.read(got)

    def _unfinished(self, tokens: list[str]) -> str:
        if left := self.banned.intersection(tokens):
            return f"That has the right value, but `{min(left)}` is still in it. Simplify."
        if "/" in self.banned and re.search(NEGATIVE_POWER, "".join(tokens)):
            return "That has the right value, but a negative power is a division too. Simplify."
        return ""

    def _fault(self, got: Any, tokens: Sequence[str] = ()) -> str:
        if not isinstance(got, sp.Expr):
            return reading.CANNOT_READ
        if strangers := self.notation.used_by(got) - self.allowed:
            return self._named(got) or reading.unexpected(min(strangers), self.names)
        difference = self._difference(self.wanted, got)
        if not difference:
            return ""
        shown = f"{float(got):.6g}" if got.is_number and got.is_real else str(got)
        read_as = f"I read that as `{shown}`. " if len(tokens) > 2 and len(shown) < 80 else ""
        if ambiguous := reading.divides_by_a_product(tokens):
            read_as += "To divide by a whole product, put it in brackets. "
        if named := self._named(got):
            # a/c*c is a, which is not what was meant. Show the reading if a name has cancelled.
            cancelled = {*tokens} & self.names.keys() - {x.name for x in got.free_symbols}
            return read_as + named if cancelled or ambiguous else named
        if got.is_number and not self.wanted.is_number:
            return f"That is a number. The answer is a formula in {', '.join(sorted(self.names))}."
        return f"{read_as}{difference[0].upper()}{difference[1:]}."

    def _named(self, got: Any) -> str:
        """The reply to the known mistake that this is, if it is one."""
        for wrong, reply in self.mistakes:
            # A mistake such as sqrt(-x) has no real value to compare, so its form must do.
            form = wrong.replace(Uncancelled, lambda value, *_: value)
            if form == got or not self._difference(wrong, got):
                return reply
        return ""

    def _difference(self, wanted: Any, got: Any) -> str:
        """How `got` differs from `wanted`, without giving a number away; "" if it does not."""
        if not (wanted.is_number and got.is_number):
            try:
                compare(wanted, got, self.notation)
            except (WrongStep, NotImplementedError, OverflowError) as error:
                return str(error).partition(" (if that cannot")[0]  # the rest is for authors
            return ""
        if not (got.is_real and got.is_finite):
            return "it is not a finite real number"
        target, miss = float(wanted), float(got - wanted)
        allowed = 1e-9 if wanted.is_integer else 0.0051 * 10 ** math.floor(math.log10(abs(target)))
        if abs(miss) <= allowed:
            return ""
        rounded = any(math.isclose(float(got), float(f"{target:.{n}g}")) for n in (1, 2))
        if rounded and not wanted.is_integer and abs(miss) < 0.03 * abs(target):
            return "it is close: if you rounded, keep three significant figures"
        return f"it is too {'high' if miss > 0 else 'low'}"


def is_readable(answer: str, question: str) -> bool:
    """Is this a number, or a formula in the question's letters? No right answer is needed."""
    maths = re.sub(r"\\[A-Za-z]+", "", " ".join(re.findall(r"\$+(.*?)\$", question, re.S)))
    code = " ".join(re.findall(r"`(.*?)`", question))
    letters = {*LETTERS, *re.findall("[A-Za-z]", maths), *re.findall(r"\b[A-Za-z]\b", question)}
    letters |= {word.replace("_", "") for word in re.findall(r"[A-Za-z]\w*", code)}
    for names in ({}, {letter: sp.Symbol(letter) for letter in letters - {"lambda"}}):
        with suppress(Unclear):
            for result in spelling.results(answer, set(names), question, ""):
                reading.parse(reading.spelt_out(result.replace("_", ""), names, names), names)
            return True
    return False


def _as_fraction(token: str) -> str:
    """(2/3) for 0.67 or 0.667: the simple fraction that rounds to this decimal, if there is one."""
    decimal = re.fullmatch(r"\d*\.(\d{2,})", token)
    if not decimal:
        return token
    simple = Fraction(token).limit_denominator(12)
    rounds_to_it = round(simple, len(decimal[1])) == Fraction(token)
    return f"({simple})" if rounds_to_it else token
