"""The card that shows an exercise. Its folds are plain HTML, so they open with no kernel."""

import re
from collections.abc import Iterable, Mapping, Sequence

from gdlib.text import plain

# Only styles that JupyterLab allows in an untrusted notebook, and colours that suit both themes.
CARD = "border-left:4px solid #0072B2;background-color:rgba(0,114,178,0.07);padding:12px 16px 6px"
OPTION = (
    "display:block;cursor:pointer;border:1px solid #999;border-radius:6px;"
    "padding:11px 12px 0;margin:0 0 6px"
)
FOLD = "cursor:pointer;color:#777;margin:0 0 4px"
INSIDE = "margin:0 0 8px 16px"
RIGHT, WRONG = "#009E73", "#D55E00"

# Code, an escaped dollar and displayed maths come first, so that the group holds only inline maths.
INLINE_MATHS = re.compile(r"(?s)```.*?```|`[^`]*`|\\\$|\$\$.*?\$\$|\$([^$]+)\$")
LONGEST_UNBROKEN = 42  # characters of LaTeX. A longer formula may need to wrap on a narrow page.


def with_code(message: str) -> str:
    """HTML for plain text in which backticks mark code."""
    parts = enumerate(map(plain, message.split("`")))
    return "".join(f"<code>{part}</code>" if k % 2 else part for k, part in parts)


def unbroken(markdown: str) -> str:
    """The text with braces round each short formula, so that no line ends in the middle of one."""

    def braced(found: re.Match[str]) -> str:
        formula = found[1] or ""
        may_break = re.search(r".[-=+<>\\]", formula) and len(formula) <= LONGEST_UNBROKEN
        return f"${{{formula}}}$" if may_break else found[0]

    return INLINE_MATHS.sub(braced, markdown)


def option(text: str, reply: str, right: bool) -> str:
    """A choice that opens its own reply. `text` is Markdown."""
    colour, lead = (RIGHT, "✓ That is right.") if right else (WRONG, "✗ Not this one.")
    summary = f'<summary style="{OPTION}">\n\n{unbroken(text)}\n\n</summary>'
    return _details(summary, f'<b style="color:{colour}">{lead}</b> {with_code(reply)}')


def hint_folds(hints: Sequence[str]) -> dict[str, str]:
    titles = ["Hint"] if len(hints) == 1 else [f"Hint {k + 1}" for k in range(len(hints))]
    return dict(zip(titles, hints))


def card(question: str, options: Iterable[str], folds: Mapping[str, str]) -> str:
    """The question, and under it each fold's title, which opens its text."""
    folded = [
        _details(f'<summary style="{FOLD}">{title}</summary>', unbroken(text))
        for title, text in folds.items()
    ]
    return "\n\n".join([f'<div style="{CARD}">', unbroken(question), *options, *folded, "</div>"])


def _details(summary: str, inside: str) -> str:
    # Markdown is read inside HTML only between blank lines.
    return f'<details>{summary}<div style="{INSIDE}">\n\n{inside}\n\n</div></details>'
