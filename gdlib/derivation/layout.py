"""Sets lines of LaTeX out as aligned algebra, with their reasons, on a narrow page."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from gdlib.derivation.lettering import GREEK_LETTERS

# Widths are in ems. MathJax does not wrap, so what will fit has to be worked out here.
PAGE = 33  # what JupyterLab leaves for an output in a window of 800 px, less a margin for error
GAP = 2  # between a line and its reason
LETTER = 0.42  # of a reason
FEWEST_LETTERS, MOST_LETTERS = 20, 44  # on one line of a reason
LONGEST_LEFT = 11
POWERS = {"²": "2", "³": "3", "ᶻ": "z"}
CHARACTER = 0.6
SIGNS_BY_WIDTH = {
    0: r"\! \left \right \hat \bar \tilde \text \mathrm \mathbf \operatorname",
    0.17: r"\,",
    0.45: r"( ) i j \lVert \rVert",
    0.8: "A B C D G H K M N Q R U V W X",
    0.9: r"m \ln \cdot \sqrt",
    1.35: r"+ - = \exp \sum \prod \int",
}
WIDTHS = {sign: ems for ems, signs in SIGNS_BY_WIDTH.items() for sign in signs.split()}


class Row(NamedTuple):
    """``left = right``, because of `why`. In a chain, only the first row has a left side."""

    left: str
    right: str
    why: str


def aligned(rows: list[Row]) -> str:
    """The reasons go beside the lines if there is room, and otherwise beneath them."""
    room = _room(rows)
    lines = []
    for left, right, why in rows:
        line = f"{left} &{right}"
        if why.strip() and room >= FEWEST_LETTERS:
            line += f" && {_reason(why, room)}"
        elif why.strip():
            line += rf" \\ &\quad\; {_reason(why, MOST_LETTERS)}"
        lines.append(line)
    return "$$\n\\begin{aligned}\n" + " \\\\[0.5em]\n".join(lines) + "\n\\end{aligned}\n$$"


def chain(lines: list[str], reasons: list[str]) -> list[Row]:
    """Rows for lines that are all equal. A long first line gets a row to itself."""
    first, *rest = lines
    steps = [Row("", f"= {line}", why) for line, why in zip(rest, reasons[1:])]
    if steps and width(first) <= LONGEST_LEFT:
        joined = [steps[0]._replace(left=first), *steps[1:]]
        if width(first) <= 3 or _room(joined) >= FEWEST_LETTERS:
            return joined
    return [Row("", first, ""), *steps]


def _room(rows: list[Row]) -> int:
    """How many letters of a reason fit beside the rows."""
    used = max(width(row.left) for row in rows) + max(width(row.right) for row in rows)
    return min(MOST_LETTERS, int((PAGE - GAP - used) / LETTER))


def width(latex: str) -> float:
    """Roughly how wide MathJax sets a formula."""
    latex = re.sub(r"(?<=\\sum)_\{[^{}]*\}\^\{[^{}]*\}|\\(begin|end)\{\w+\}", "", latex)
    return _width(iter(re.findall(r"\\[A-Za-z]+|\\.|\S", latex)))


def _width(tokens: Iterator[str]) -> float:
    """The width up to the end of the current group in braces."""

    def argument() -> float:
        return _width(tokens) if next(tokens, "") == "{" else CHARACTER

    total = 0.0
    for token in tokens:
        if token == "}":
            break
        if token == "{":
            total += _width(tokens)
        elif token == r"\frac":
            total += max(argument(), argument()) + 0.4
        elif token in ("_", "^"):
            total += 0.7 * argument()
        else:
            total += WIDTHS.get(token, CHARACTER)
    return total


def _reason(why: str, room: int) -> str:
    # No line ends inside a formula such as "u = 1 + z", or on the word "a".
    glued = re.sub(r" (?=[=+−×] )|(?<= [=+−×]) |(?<=\b[aAI]) (?!is\b)", "\xa0", why)
    lines = textwrap.wrap(glued, room, break_long_words=False, break_on_hyphens=False)
    lines = [rf"{{\small\color{{#777}} {_words(line)}}}" for line in lines]
    if len(lines) == 1:
        return lines[0]
    return r"\begin{aligned} &" + r" \\[-0.3em] &".join(lines) + r" \end{aligned}"


def _words(text: str) -> str:
    """LaTeX for plain text, with lone letters as maths. Nothing in it can act as markup."""

    def outside_the_text(found: re.Match[str]) -> str:
        sign = found[0]
        if sign in POWERS:
            return rf"}}^{{{POWERS[sign]}}}\text{{"
        maths = GREEK_LETTERS.get(sign, sign) if sign.isalpha() else rf"\unicode{{{ord(sign)}}}"
        return "}" + maths + r"\text{"

    lone_letter = r"[α-ω]|(?<![A-Za-z'’])(?![aAI]\xa0[A-Za-z]{2})[A-Za-z](?![A-Za-z])"
    escaped = re.sub(
        rf"[\\{{}}$&#%_^~<>|`*\[\]{''.join(POWERS)}]|{lone_letter}", outside_the_text, text
    )
    return rf"\text{{{escaped}}}".replace("\xa0", " ")
