"""Displayed maths as HTML that can wrap, which MathJax's own cannot.

A long formula becomes several short ones, side by side. A derivation becomes rows, whose reasons are
ordinary text. The LaTeX is that of gdlib/derivation/layout.py, or what an author would write by hand.
"""

import re
from collections.abc import Iterator
from html import escape

from gdlib.derivation.layout import Row, width

NARROW = 15  # ems; what a phone leaves for one piece of a formula
BESIDE = 27  # ems of algebra, above which the reasons go beneath the lines
TOKEN = re.compile(
    r"\\(?:begin|end)\{\w+\*?\}|\\(?:left|right)\b *(?:\\\w+|\\?.)|\\[A-Za-z]+|\\?.", re.S
)
ALIGNED = re.compile(r"\s*\\begin\{aligned\}(.*)\\end\{aligned\}\s*", re.S)
GAPS = {r"\quad", r"\qquad"}
RELATIONS = {"=", "<", ">", r"\le", r"\ge", r"\lt", r"\gt", r"\approx", r"\leftarrow", r"\to"}
# Where a formula may break, from the best place to the worst.
BREAKS = [GAPS, RELATIONS, {"+", "-"}, {r"\times", r"\cdot"}]


def inline(latex: str) -> str:
    return f'<span class="math">\\({escape(latex)}\\)</span>'


def glue(html: str) -> str:
    """Keep each inline formula on one line with the punctuation round it."""
    formula = r'<span class="math">[^<]*</span>'
    return re.sub(
        rf"\(?{formula}[.,;:?)]+|\({formula}", r'<span class="gd-glued">\g<0></span>', html
    )


def display(latex: str) -> str:
    if found := rows(latex):
        return derivation(found)
    return f'<div class="gd-formula">{_pieces(latex)}</div>'


def derivation(lines: list[Row], row_class: str = "") -> str:
    """Rows of algebra. All but the first also get `row_class`."""
    algebra = max(width(row.left) for row in lines) + max(width(row.right) for row in lines)
    cells = [
        f'<div class="gd-row {row_class if k else ""}"><div class="gd-left">{_pieces(left)}</div>'
        f'<div class="gd-right">{_pieces(right, bool(k or left))}</div>'
        f'<div class="gd-why">{_reason(why)}</div></div>'
        for k, (left, right, why) in enumerate(lines)
    ]
    return f'<div class="gd-derivation {"gd-beneath" if algebra > BESIDE else ""}">{"".join(cells)}</div>'


def rows(latex: str) -> list[Row]:
    """The rows of an `aligned` block that has one column of algebra. Anything else has none."""
    block = ALIGNED.fullmatch(latex)
    if not block or any(depth < 0 for _, depth in _tokens(block[1])):
        return []
    found: list[Row] = []
    for line in _split(block[1], {r"\\"}, keep=False):
        line = re.sub(r"^\[-?[\d.]+\w+\]", "", line)
        left, right, gap, why, *more = [*_split(line, {"&"}, keep=False), "", "", ""]
        if gap or any(more):
            return []
        if found and right.startswith(r"\quad\;"):  # a reason beneath its line
            found[-1] = found[-1]._replace(why=right.removeprefix(r"\quad\;"))
        elif left or right:
            found.append(Row(left, right, why))
    return found


def _tokens(latex: str, brackets: bool = False) -> Iterator[tuple[str, int]]:
    """Each token, and how many groups hold it. Plain brackets count only if asked for."""
    depth = 0
    for token in TOKEN.findall(latex):
        depth -= bool(re.match(r"\}|\\end\b|\\right\b", token)) or brackets and token in ")]"
        yield token, depth
        depth += bool(re.match(r"\{|\\begin\b|\\left\b", token)) or brackets and token in "(["


def _split(latex: str, signs: set[str], keep: bool = True) -> list[str]:
    """Cut at each of the signs that stands outside every group. A kept sign begins its piece."""
    pieces, before = [""], ""
    for token, depth in _tokens(latex, brackets=keep):
        is_prefix = keep and before in {"", "^", "_", ",", "{}", *set().union(*BREAKS)}
        if token in signs and depth == 0 and not is_prefix:
            pieces.append(token if keep else "")
        else:
            pieces[-1] += token
        before = token.strip() or before
    return [piece.strip() for piece in pieces]


def _pieces(latex: str, follows: bool = False, level: int = 0) -> str:
    """Boxes within boxes, so that the browser breaks the line at the best place that will do."""
    if not latex.strip():
        return ""
    if width(latex) <= NARROW or level == len(BREAKS):
        sign = TOKEN.findall(latex)[0]
        is_between = follows and any(sign in signs for signs in BREAKS[1:])
        return inline(rf"\displaystyle {'{}' if is_between else ''}{latex} ")
    if level == 0:
        groups = filter(None, _split(latex, GAPS, keep=False))
        boxes = [_pieces(group, follows and not k, 1) for k, group in enumerate(groups)]
        return f'<span class="gd-groups">{"".join(f"<span>{box}</span>" for box in boxes)}</span>'
    pieces = _split(latex, BREAKS[level])
    boxes = [_pieces(piece, follows or k > 0, level + 1) for k, piece in enumerate(pieces)]
    return f'<span class="gd-pieces">{"".join(boxes)}</span>'


def _reason(latex: str) -> str:
    """A reason as text, with its letters as maths."""
    latex = re.sub(r"\\(begin|end)\{aligned\}|&", "", latex)
    lines = [
        re.sub(r"^(\[.*?\])?\s*\{\\small\\color\{#777\}(.*)\}$", r"\2", line)
        for line in _split(latex, {r"\\"}, keep=False)
    ]
    parts = re.split(r"\\text\{([^{}]*)\}", r"\text{ }".join(lines))
    return "".join(escape(part) if k % 2 else _sign(part.strip()) for k, part in enumerate(parts))


def _sign(latex: str) -> str:
    if found := re.fullmatch(r"\\unicode\{(\d+)\}", latex):
        return f"&#{found[1]};"
    return inline(latex) if latex else ""
