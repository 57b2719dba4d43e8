"""One slide: a heading, one thing from its cell, and what each click adds.

docs/site.md describes the metadata that asks for a slide.
"""

import json
import re
from html import escape
from typing import Any

import pygments
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import gdlib as gd
from gdlib.exercises.card import unbroken, with_code
from gdlib.exercises.choose import Choose
from tools.site import formulas
from tools.site.figures import figure
from tools.site.lesson import LessonError, check_keys, exercise_name
from tools.site.quotes import Prose, markdown_of

DISPLAYED = re.compile(r"\$\$(.*?)\$\$", re.S)


def _code(source: str, *_: str) -> str:
    return pygments.highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))


_reader = MarkdownIt("commonmark", {"highlight": _code}).enable("table").use(dollarmath_plugin)
_reader.add_render_rule("math_inline", lambda _, x, k, *__: formulas.inline(x[k].content))
_reader.add_render_rule("math_block", lambda _, x, k, *__: formulas.display(x[k].content.strip()))
for _rule in ("link_open", "link_close"):  # nobody follows a link from the back of a hall
    _reader.add_render_rule(_rule, lambda *_: "")
html, inline_html = _reader.render, _reader.renderInline


def body(slide: dict[str, Any], cell: Any, plan: dict[str, Any] | None, prose: Prose) -> str:
    """All of a slide but its heading and its notes."""
    check_keys(
        slide, {"heading", "show", "clicks", *(["set", "hide", "exercise"] if plan else ["lines"])}
    )
    for click in slide.get("clicks", []):
        check_keys(click, {"show", "set", "play"} if plan else {"show"})
    if plan:
        return _figure(slide, plan, prose)
    said = html(prose.passage(slide.get("show", [])))
    later = [html(prose.passage(click["show"])) for click in slide.get("clicks", [])]
    lines = slice(*slide.get("lines", [None]))
    if name := exercise_name(cell):
        thing, answer = _exercise(gd.exercise(name))
        thing = f"<div>{thing}</div>"
        later[:1] = [f'<div class="gd-answer">{later[0] if later else answer}</div>']
    elif cell.cell_type == "markdown":
        thing = ""
    elif cell.metadata.get("jupyter", {}).get("source_hidden"):
        thing = _working(cell, lines)
    else:
        code = "\n".join(cell.source.splitlines()[lines])
        thing = f"<pre><code>{_code(code)}</code></pre>"
        if "lines" not in slide and (printed := _printed(cell)):
            later.insert(0, printed)
    return said + thing + "".join(f'<div class="fragment">{each}</div>' for each in later)


def _exercise(task: Any) -> tuple[str, str]:
    """The question, and what the next click shows. A choice marks its answer in place."""
    question = html(unbroken(task.question))
    if not isinstance(task, Choose):
        solution = unbroken(task._folded_solution())
        return question, html(
            re.sub(r"^`(-?[\d./]+)`\n", r"The answer is $\1$.\n", solution)
        )  # a bare number
    options = "".join(
        f'<li class="{"gd-correct" if letter == task.reference else ""}">'
        f"<b>{letter}</b><div>{html(unbroken(text))}</div></li>"
        for letter, text in task.options.items()
    )
    answer = f"<p>{with_code(task.why)}</p>"
    return f'{question}<ul class="gd-options">{options}</ul>', answer


def _working(cell: Any, lines: slice) -> str:
    """What a folded cell shows. A derivation's lines come one to a click."""
    before, *rest = DISPLAYED.split(markdown_of(cell), maxsplit=1)
    if not (rest and (rows := formulas.rows(rest[0]))):
        return html(markdown_of(cell)) or _printed(cell)
    shown = rows[lines]
    if not shown:
        raise LessonError(f"The derivation has only {len(rows)} lines.")
    if not shown[0].left and shown[0].right.startswith("="):  # it goes on from another slide
        shown[0] = shown[0]._replace(left=rows[0].left or r"\cdots", why="")
    return html(before) + formulas.derivation(shown, "fragment") + html(rest[1])


def _printed(cell: Any) -> str:
    shown = []
    for output in cell.outputs:
        data = output.get("data", {})
        if written := data.get("text/markdown") or data.get("text/latex"):
            shown.append(html(written))
        else:
            text = output.get("text") or data.get("text/plain", "")
            shown.append(f'<pre class="gd-printed">{escape(text.rstrip())}</pre>')
    return "".join(shown)


def _figure(slide: dict[str, Any], plan: dict[str, Any], prose: Prose) -> str:
    """Each click's words take the place of the last, which leaves the figure as large as can be."""
    steps = [slide, *slide.get("clicks", [])]
    if any(step.get("play") for step in steps) and not any(x["film"] for x in plan["controls"]):
        raise LessonError("A click plays this figure, but it has no Play button.")
    texts = [html(prose.passage(step.get("show", []))) for step in steps]
    if "exercise" in slide:
        task: Any = gd.exercise(slide["exercise"])
        question, answer = _exercise(task)
        texts[0] += question
        if len(steps) == 1:
            steps, texts = [slide, {}], [*texts, ""]
        texts[1] = texts[1] or answer
        if isinstance(task, Choose):  # whose options will have gone
            right = inline_html(unbroken(task.options[task.reference]))
            texts[1] = f'<b class="gd-picked">✓ {right}</b>{texts[1]}'
    otherwise = 0 if "?" in slide.get("heading", "") else len(texts)
    first_asked = next((k for k, text in enumerate(texts) if "?" in text), otherwise)
    said = ""
    for k, (step, text) in enumerate(zip(steps, texts)):
        values = {name: str(value) for name, value in step.get("set", {}).items()}
        setting = escape(json.dumps([values, step.get("play", False)]))
        moves = f' data-setting="{setting}"' if not k or {"set", "play"} & set(step) else ""
        is_answer = k > first_asked and "?" not in text
        kind = "gd-answer" if is_answer else "gd-question"
        said += f'<div class="{kind}{" fragment" if k else ""}"{moves}>{text}</div>'
    hidden = set(slide.get("hide", []))
    check_keys(dict.fromkeys(hidden), {control["name"] for control in plan["controls"]})
    return figure(plan, "../", f'<div class="gd-said">{said}</div>', hidden)
