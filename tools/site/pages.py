"""The sources that Sphinx makes the pages from: the manual as it is, and the lessons made ready."""

import re
import shutil
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell

from tools.catalogue import PROBLEM_SETS, ROOT
from tools.site.figures import figure
from tools.site.lesson import figure_output, settings
from tools.site.running import Plans

OPENER = "01_loss_and_descent", "lab.real_houses()"  # the front page's lesson, and its cell's code
TOP = (
    "The figures work here, and the hints and solutions open. To run the code, {download} and "
    '[install the course](../docs/install.md).{slides} <span class="gd-on-phone">On this screen, '
    "a figure's panels are stacked, so the one called left is at the top.</span>"
)
BLANK = re.compile(r'gd\.exercise\("\w+"\)\.check\("\.\.\."\)')


def write_manual(source: Path) -> None:
    shutil.copytree(ROOT / "docs", source / "docs")
    for name in ("README.md", "CHANGELOG.md", "gdlib/data/CREDITS.md"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)


def write_front_page(source: Path, lessons: dict[Path, Plans]) -> None:
    """front.md, with a figure and with the README's table of lessons."""
    opener = "".join(
        figure(plans[cell.id], "", hidden=["b", "w", "counting"])
        for lesson, plans in lessons.items()
        for cell in nbformat.read(lesson, 4).cells
        if (lesson.stem, cell.source.rpartition("\n")[2]) == OPENER
    )
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    table = "".join(
        f"{row} {_for_a_class(stem)} |\n"
        for row, stem in re.findall(r"^(\| \[.*\]\(notebooks/(\w+)\.ipynb\).*)$", readme, re.M)
    )
    text = (Path(__file__).parent / "front.md").read_text(encoding="utf-8")
    (source / "index.md").write_text(
        text.replace("FIGURE", opener).replace("LESSONS\n", table), encoding="utf-8"
    )


def _for_a_class(stem: str) -> str:
    if stem in [path.stem for path in PROBLEM_SETS]:
        return "[homework](docs/teaching.md#homework-that-marks-itself)"
    return f'<a href="slides/{stem}.html">slides</a>'


def write_lesson(lesson: Path, plans: Plans, source: Path) -> None:
    """The notebook with its figures recorded, and a line wherever it needs Python."""
    notebook: Any = nbformat.read(lesson, 4)
    download = f'<a href="{lesson.name}" download>download the notebook</a>'
    cells = []
    for cell in notebook.cells:
        if "words" in cell.metadata.get("tags", []):  # a page has nowhere to write an answer
            continue
        need = _need(cell)
        if cell.cell_type == "markdown":  # a page needs no running when its reader comes back
            cell.source = cell.source.replace("choose **Run ▸ Run All Cells**, and go on", "go on")
        elif figure_output(cell) and cell.id not in plans:
            need = "Moving this figure"
        elif output := figure_output(cell):
            output.data, output.metadata = {"text/html": figure(plans[cell.id], "../")}, {}
        if cell.metadata.get("jupyter", {}).get("source_hidden"):
            _fold(cell)
        aside = [_aside(f"{need} needs Python: {download}.")] if need else []
        if BLANK.fullmatch(cell.source) or cell.source.startswith("# Your progress"):
            cells += aside
        else:  # a figure's caption may say to run its cell, so the reader should know beforehand
            cells += [*aside, cell] if cell.id in plans else [cell, *aside]
    slides = f' There are also <a href="../slides/{lesson.stem}.html">slides</a>.'
    cells.insert(
        1, _aside(TOP.format(download=download, slides="" if lesson in PROBLEM_SETS else slides))
    )
    notebook.cells = cells
    (source / "notebooks").mkdir(exist_ok=True)
    nbformat.write(notebook, source / "notebooks" / lesson.name)


def write_download(lesson: Path, folder: Path) -> None:
    """The notebook without its outputs, which is a tenth of the size."""
    notebook: Any = nbformat.read(lesson, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    nbformat.write(notebook, folder / lesson.name)


def _need(cell: Any) -> str:
    """What the cell does that a page cannot, as the start of a sentence."""
    tags = cell.metadata.get("tags", [])
    if cell.cell_type != "code" or "needs_python" in settings(cell):
        return settings(cell).get("needs_python", "")
    if "exercise" in tags:
        return "Checking your answer"
    if "nbval-ignore-output" in tags:
        return "Timing this on your own computer"
    if "gd.progress(" in cell.source:
        return "Counting the exercises that you have passed"
    return "Trying your own function here" if re.search(r"\)\.answer\b", cell.source) else ""


def _fold(cell: Any) -> None:
    """A cell that is folded in JupyterLab is folded here too, unless it only shows a figure or a card."""
    title, _, code = cell.source.partition("\n")
    title = title.removeprefix("# ")
    is_a_call = title.startswith(("Figure:", "Exercise:")) and "\n" not in code
    cell.metadata.tags = ["remove-input" if is_a_call else "hide-input"]
    cell.metadata.mystnb = {"code_prompt_show": title, "code_prompt_hide": title}


def _aside(text: str) -> Any:
    return new_markdown_cell(f'<div class="gd-aside">\n\n{text}\n\n</div>')
