"""Finds the result in an answer, among its labels, working and words, and respells its signs."""

import re
import unicodedata

from gdlib.derivation.lettering import GREEK_LETTERS, LETTERS

LONGEST = 300
SIGNS = {
    **dict.fromkeys("−–—", "-"),
    **dict.fromkeys("×·⋅∙•∗", "*"),
    **dict.fromkeys("÷⁄", "/"),
    **dict.fromkeys("[{【", "("),
    **dict.fromkeys("]}】", ")"),
    **dict.fromkeys('$\\`"“”', " "),
    **{letter: latex.replace("\\", " ") + " " for letter, latex in GREEK_LETTERS.items()},
    **{"√": " sqrt ", "%": "/100", "≈": "=", "’": "'", "。": "."},
}
# In a Python string, the \t of \theta has already become a tab.
ESCAPES = {"\a": "\\a", "\b": "\\b", "\f": "\\f", "\r": "\\r", "\t": "\\t"}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵝᶿ"
GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
COUNTING = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
REWRITES = [
    (r"\b(np|numpy|sp|sympy|math|gd)\.|\\(left|right)", ""),
    (rf"\\d?frac{GROUP}{GROUP}", r"((\1)/(\2))"),
    (r"ŷ|y\u0302", " yhat "),
    (r"([A-Za-z])\u0304", r" \1bar "),
    (rf"[{SUPERSCRIPTS}]+", r"^(\g<0>)"),
    (r"(\d+) ?([¼½¾⅓⅔])|(\d+) +(?:and )?(\d+/\d+)", r"(\1\3+\2\4)"),  # 3½, or 3 1/2
    (r"[¼½¾⅓⅔]", r"(\g<0>)"),
    (r"\|([^|=]+)\|", r" abs(\1)"),
    *((rf"(?i)\b{word}\b", str(number)) for number, word in enumerate(COUNTING.split())),
    (r"(?i)\s*per ?cent\b", "%"),
    (r"(?i)\\(cdot|times)|\b(times|multiplied by)\b", "*"),
    (r"(?i)(?<=\d) +(in|out of) +(?=\d)|\b(over|divided by)\b", "/"),
    (r"(?i)\bplus\b", "+"),
    (r"(?i)\b(minus|negative)\b", "-"),
    (r"(?i)\s*\bsquared\b", "^2"),
    (r"(?i)\s*\bto the( power( of)?)?\b", "^"),
    (r"(?i)\b(?:the )?(?:square )?root of ([\w/ ]+)", r" sqrt(\1)"),
    (r"(?i)\b(square )?root\b", " sqrt "),
    (r"(^|= *)([\d./]+%?) +\(=? *([\d./]+%?)\)$", r"\1\2 or \3"),  # 3/4 (75%)
]
# Words that lead up to a result, and cannot change it as "not" or "half" would.
FILLER = (
    r"(?:I|we|you|it'?s?|that'?s?|the|my|there|are|and|then|think|answer|costs?|gets?|got|gives?|"
    r"makes?|lands?|at|round(?:ed|s)?|up|to|will|would|should|must|be|needs?|maybe|about|around|"
    r"approx(?:imately|\.)?|roughly|exactly|just)\b"
)
REMARK = (
    r"\s+\((?=[^()]*\b[A-Za-z]{2,} [A-Za-z]|[^()]*\b(?:rounded|approx|d\.?p|s\.?f)|\w+ *(?:->|→))"
    r"(?![^()]*\b(?:ln|log|exp|sqrt|theta|mu)\b)[^()]*\)$"
    r"|(?<=\S),?\s+(?:when|where|because|since|as \w+ *(?:->|→|tends|goes)).*"
    r"|(?<![A-Za-z]{2}),?\s+(?:at \w+ *=|to \d (?:d\.?p|s\.?f|dec|sig)).*"
)
EQUALS = rf"=+>?|->|<-|[→⇒←~]|(?<=[A-Za-z]):|\b(?:is|equals|so)\b|[,;] (?={FILLER})"


class Unclear(ValueError):
    """An answer that cannot be judged. The message is for the learner."""


def results(answer: str, names: set[str], question: str, unknown: str) -> list[str]:
    """What an answer ends on. In "p = 3/(1 + 3) = 3/4 or 75%", that is 3/4 and 75/100.

    `names` are those that the right answer may use. There are none if it is a number.
    `unknown` is what the question solves for, or "".
    """
    if len(answer) > LONGEST:
        raise Unclear(f"That is too long. An answer may have {LONGEST} characters.")
    text = answer.translate(str.maketrans(ESCAPES))
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans(SIGNS))
    text = re.sub(rf"\b({'|'.join(LETTERS)}) (?=[\d_])", r"\1", text)  # θ₀ is one name
    text = re.sub(REMARK, "", text.rstrip(" \n.;?")).rstrip(" .")
    parts = [part.strip() for part in re.split(EQUALS, text) if part.strip()] or [""]
    *working, last = parts
    if working and last not in names and (last in LETTERS or re.fullmatch("[A-Za-z]", last)):
        working, last = [last], working[-1]  # -b/w = x
    if unknown and working and _is_unsolved(working[-1], unknown):
        raise Unclear(f"That is still an equation. Solve it for {unknown}, and give the result.")
    if re.search("[<>≤≥]", last):
        raise Unclear("That is an inequality. Give just the number or formula, with no < or >.")
    choices = [_without_filler(choice, names) for choice in re.split(r"\s+or\s+", last)]
    return [_without_commas(x if names else _without_unit(x, question)) for x in choices]


def _is_unsolved(left: str, unknown: str) -> bool:
    """Is the unknown tangled up with something, as in 2x, wx or K^2? In "best K*" it is not."""
    left = re.split("[,;]", left)[-1]
    left = re.sub(rf"\b(?!{unknown}\b)([A-Za-z]{{3,}}|at|of|my)\b", "", left)
    alone = re.fullmatch(rf" *{unknown} *(\^?\*|_?\(?\w+\)|_\w+|\d|\(.*)? *", left)
    return unknown in left and not alone


def _without_filler(text: str, names: set[str]) -> str:
    """Drop leading words, unless they are names: "at" may be a times t."""
    while (word := re.match(rf"(?i)({FILLER})\s*(?=\S)", text)) and not (
        word[1] in names or set(word[1]) <= names
    ):
        text = text[word.end() :]
    return text


def _without_unit(text: str, question: str) -> str:
    """Drop the words after a number, if the question uses them, and a Chinese measure word."""
    text = re.sub(r"(?<=\d) *[个步次列]\w{0,2}$", "", text)
    unit = re.fullmatch(r"(-?[\d.,/]+) +((?:[A-Za-z]{3,}\b ?)+(?:m\^?\(?2\)?)?)", text)
    words = re.findall(r"[a-z]{3,}", unit[2].lower()) if unit else []
    if unit and all(word == "per" or word.rstrip("s") in question.lower() for word in words):
        return unit[1]
    return text


def _without_commas(text: str) -> str:
    """0,75 is a decimal, and the 1,081 of 1,081/32 is a thousand and more."""
    if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
        raise Unclear("That comma could mark thousands or decimals. Leave it out, or use a point.")
    if re.search(r"pow|max|min", text):
        return text
    text = re.sub(r"(?<![\d.])[1-9]\d{0,2}(,\d{3})+\b", lambda x: x[0].replace(",", ""), text)
    return re.sub(r"(?<![\d.,])(\d+),(\d+)(?![\d.,])", r"\1.\2", text)
