"""LaTeX for the names of one derivation, chosen so that no two things look alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi "
    "pi rho sigma tau upsilon phi varphi chi psi omega ell nabla "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
LETTERS = {name: f"\\{name}" for name in GREEK.split()} | {"lam": r"\lambda", "lamda": r"\lambda"}
ACCENTS = "hat|bar|tilde|dot|vec"
OPERATORS = {"ln", "max", "min"}  # log, Max and Min are typeset with these names
# X1 is the course's design matrix, with its column of ones.
SPECIAL = {"X1": r"\tilde{X}", "lambda_": r"\lambda"}


class Lettering:
    """Typesets names. `arrays` are the names with subscripts; built-ins use the `taken` letters."""

    def __init__(self, names: Iterable[str], arrays: Iterable[str], taken: Iterable[str]) -> None:
        self._counts = Counter([*map(_usual, names), *taken])
        self._entries = tuple(f"{_usual(name)}_" for name in arrays)

    def __call__(self, name: str) -> str:
        """The usual form, or the name as typed if the usual form would be ambiguous."""
        usual = _usual(name)
        clash = self._counts[usual] > 1 or name in OPERATORS or usual.startswith(self._entries)
        return rf"\mathtt{{{_escaped(name)}}}" if clash else usual


def _usual(name: str) -> str:
    if name in SPECIAL:
        return SPECIAL[name]
    if name.endswith("_star") and name != "_star":  # the best value, as in θ*
        return f"{{{_usual(name.removesuffix('_star'))}^{{*}}}}"
    if _is_harmless_latex(name):
        return name
    parts = re.fullmatch(r"([^\W\d_]+)(\d*)((?:_[^\W_]+)*)", name)
    if not parts:
        return rf"\mathtt{{{_escaped(name)}}}"
    stem, number, rest = parts.groups()
    below = " ".join(_letter(part) or part for part in [number, *rest.split("_")] if part)
    accented = re.fullmatch(rf"(.+)({ACCENTS})", stem)
    if accented and _letter(accented[1]):
        top = rf"\{accented[2]}{{{_letter(accented[1])}}}"
    else:
        top = _letter(stem) or rf"\mathrm{{{stem}}}"  # upright, or "ab" would read as a times b
    return f"{top}_{{{below}}}" if below else top


def _letter(text: str) -> str | None:
    """The LaTeX for a single letter, typed as "x", "theta" or "θ"."""
    if len(text) > 1:
        return LETTERS.get(text)
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(text, ""))
    if not greek:
        return text
    return LETTERS.get(greek[2].lower() if greek[1] == "SMALL" else greek[2].title(), text)


def _is_harmless_latex(name: str) -> bool:
    """Is this name already the LaTeX for exactly one symbol, such as \\hat{y}_i?"""
    letter = rf"(?:[A-Za-z]|\\(?:{'|'.join(GREEK.split())}))"
    marked = rf"(?:{letter}|\\(?:{ACCENTS}|mathbf|mathcal|boldsymbol)\{{{letter}\}})"
    scripts = r"(?:_[A-Za-z0-9]|_\{[A-Za-z0-9,+-]+\})?(?:\^\{\([A-Za-z0-9+-]+\)\})?"
    parts = re.fullmatch(marked + scripts, name)
    return bool(parts) and not name.isidentifier()


def _escaped(name: str) -> str:
    """Escape every character that could have a meaning in LaTeX, Markdown or HTML."""
    text = "".join(c if c.isalnum() or c == "_" else rf"\unicode{{{ord(c)}}}" for c in name)
    return text.replace("_", r"\_")


GREEK_LETTERS = {letter: _usual(letter) for letter in "αβγδεζηθικλμνξπρστυφχψω"}
