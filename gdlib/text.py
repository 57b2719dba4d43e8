"""Keeping other people's text as text."""

import re


def plain(text: object) -> str:
    """`text` escaped so that HTML, Markdown and MathJax all show it as it was typed."""
    escaped = re.sub(r"[&<>\"'\\`*_\[\]|~$\n]", lambda found: f"&#{ord(found[0])};", str(text))
    # MathJax reads the finished page, but never pairs delimiters across elements.
    return re.sub(r"&#(36|92);", r"<span>\g<0></span>", escaped)


def html_table(title: str, rows: list[list[str]]) -> str:
    """A titled table of plain text. The first row is its heading."""
    body = ""
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        body += "<tr>" + "".join(f"<{tag}>{plain(cell)}</{tag}>" for cell in row) + "</tr>"
    return f"<p>{plain(title)}</p><table>{body}</table>"
