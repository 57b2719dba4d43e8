"""Sphinx settings, for the sources that pages.py writes."""

import json
from operator import methodcaller
from typing import Any

from docutils import nodes

from tools.site import formulas

project = html_title = "gdlib"
copyright = "The gdlib authors"
extensions = ["myst_nb", "sphinx.ext.autodoc"]

nb_execution_mode = "off"  # the lessons are committed with their outputs
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
myst_heading_slug_func = methodcaller("replace", " ", "-")  # as in Jupyter, so one link suits both
myst_update_mathjax = False
autodoc_typehints = "none"
default_role = "code"

html_theme = "furo"
html_favicon = "static/icon.svg"
html_copy_source = False
html_css_files = ["picture.css", "pages.css"]
html_js_files = [("pages.js", {"defer": "defer"})]
html_math_renderer = "wrapping"

# A lesson has hundreds of formulas, so each is set only as it comes near.
MATHJAX = {
    "loader": {"load": ["ui/lazy"]},
    "options": {
        "enableMenu": False,
        "lazyMargin": "1500px",
        "ignoreHtmlClass": "page",
        "processHtmlClass": "math",
    },
    "chtml": {"matchFontHeight": False, "scale": 1.1},
}


def write_inline(writer: Any, node: Any) -> None:
    writer.body.append(formulas.inline(node.astext()))
    raise nodes.SkipNode


def write_display(writer: Any, node: Any) -> None:
    writer.body.append(formulas.display(node.astext().strip()))
    raise nodes.SkipNode


def add_scripts(app: Any, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
    if "gd-recorded" in context.get("body", ""):
        app.add_js_file("picture.js", loading_method="defer")
    if 'class="math"' in context.get("body", ""):
        context["body"] = formulas.glue(context["body"])
        app.add_js_file(None, body=f"MathJax = {json.dumps(MATHJAX)};")
        app.add_js_file("mathjax.js", loading_method="defer")


def setup(app: Any) -> None:
    app.add_html_math_renderer("wrapping", (write_inline, None), (write_display, None))
    app.connect("html-page-context", add_scripts)
