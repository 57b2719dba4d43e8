"""Finds the result in an answer, among its labels, working and words, and respells its signs."""

import re
import unicodedata

from gdlib.derivation.lettering import GREEK_LETTERS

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
    r"\s+\((?=[^()]*\b[A-Za-z]{2,} [A-Za-z]|[^()]*\b(?:rounded|approx|d\.?p|s\.?f))"
    r"(?![^()]*\b(?:ln|log|exp|sqrt|theta|mu)\b)[^()]*\)$"
    r"|(?<=\S),?\s+(?:when|where|because|since|at \w+ *=|to \d (?:d\.?p|s\.?f|dec|sig)).*"
)
EQUALS = rf"=+>?|->|<-|[→⇒←~]|(?<=[A-Za-z]):|\b(?:is|equals|so)\b|[,;] (?={FILLER})"
# Left sides that change the meaning of the right: 2x, 1/p, 1 - p and, for a formula, K^2.
MULTIPLE = r"(-|[\d.]+ *[-*/]?) *[A-Za-z]"
UNSOLVED = rf"{MULTIPLE}|[A-Za-z] *(\^|\*\*) *\(?\d\)?"


class Unclear(ValueError):
    """An answer that cannot be judged. The message is for the learner."""


def results(answer: str, names: set[str], question: str) -> list[str]:
    """What an answer ends on. In "p = 3/(1 + 3) = 3/4 or 75%", that is 3/4 and 75/100.

    `names` are those that the right answer may use. There are none if it is a number.
    """
    if len(answer) > LONGEST:
        raise Unclear(f"That is too long. An answer may have {LONGEST} characters.")
    text = answer.translate(str.maketrans(ESCAPES))
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans(SIGNS))
    text = re.sub(REMARK, "", text.rstrip(" \n.;?")).rstrip(" .")
    parts = [part.strip() for part in re.split(EQUALS, text) if part.strip()] or [""]
    *working, last = parts
    if working and len(last) == 1 and last.isalpha() and last not in names:  # -b/w = x
        *working, last = working
    unsolved = len(working) == 1 and re.fullmatch(UNSOLVED if names else MULTIPLE, working[0])
    if unsolved or (names and working and last == "0" and re.search(r"\w *[-+]", working[-1])):
        raise Unclear("That is still an equation. Solve it, and give the result.")
    choices = [re.sub(rf"(?i)^(?:{FILLER}\s*)+(?=\S)", "", x) for x in re.split(r"\s+or\s+", last)]
    return [_without_commas(x if names else _without_unit(x, question)) for x in choices]


def _without_unit(text: str, question: str) -> str:
    """Drop the words after a number, if the question uses them, and a Chinese measure word."""
    text = re.sub(r"(?<=\d) *[个步次列]\w{0,2}$", "", text)
    unit = re.fullmatch(r"(-?[\d.,/]+) +((?:[A-Za-z]{3,} ?)+(?:m\^?\(?2\)?)?)", text)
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
