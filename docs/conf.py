"""Sphinx settings for `make site`. The README is the front page."""

from operator import methodcaller
from typing import Any

import nbformat
from docutils import nodes

project = html_title = "gdlib"
copyright = "The gdlib authors"
root_doc = "README"
include_patterns = [
    "README.md",
    "CHANGELOG.md",
    "docs/*",
    "notebooks/*.ipynb",
    "gdlib/data/CREDITS.md",
]
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]

nb_execution_mode = "off"  # the lessons are committed with their outputs
nb_render_markdown_format = "myst"
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
myst_heading_slug_func = methodcaller("replace", " ", "-")  # as in Jupyter, so one link suits both
autodoc_typehints = "none"
default_role = "code"

html_theme = "furo"
html_static_path = ["_static"]
html_css_files = ["course.css"]
html_theme_options = {"announcement": "Run the notebooks for live sliders."}

CONTENTS = """
```{toctree}
:caption: Lessons
:glob:
:hidden:
notebooks/*
```
```{toctree}
:caption: Manual
:glob:
:hidden:
docs/*
CHANGELOG
gdlib/data/CREDITS
```
"""


def add_contents(app: Any, name: str, source: list[str]) -> None:
    if name == root_doc:
        source[0] += CONTENTS


def fold_cells(app: Any, name: str, source: list[str]) -> None:
    """A cell that is folded in JupyterLab is folded here too, under the same comment."""
    if name.startswith("notebooks/"):
        notebook = nbformat.reads(source[0], 4)
        for cell in notebook.cells:
            if cell.metadata.get("jupyter", {}).get("source_hidden"):
                title = cell.source.partition("\n")[0].removeprefix("# ")
                cell.metadata.tags = [*cell.metadata.get("tags", []), "hide-input"]
                cell.metadata.mystnb = {"code_prompt_show": title, "code_prompt_hide": title}
        source[0] = nbformat.writes(notebook)


def describe_pictures(app: Any, tree: Any) -> None:
    """myst-nb drops a figure's alt text, so take it from the notebook again."""
    path = app.env.doc2path(app.env.docname)
    if path.suffix == ".ipynb":
        outputs = (out for cell in nbformat.read(path, 4).cells for out in cell.get("outputs", []))
        alts = [
            out.metadata["image/png"]["alt"]
            for out in outputs
            if "image/png" in out.get("data", {})
        ]
        for image, alt in zip(tree.findall(nodes.image), alts, strict=True):
            image["alt"] = alt


def setup(app: Any) -> None:
    app.connect("source-read", add_contents)
    app.connect("source-read", fold_cells)
    app.connect("doctree-read", describe_pictures)
