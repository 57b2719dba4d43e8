"""A teacher's notebook, and ways to act as the teacher and the students."""

import csv
import sys

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools.catalogue import ROOT
from tools.environment import run_active

MANUAL = ROOT / "docs/teaching.md"
IMPORTS = "import numpy as np\n\nimport gdlib as gd\nfrom gdlib.exercises import *"
MEAN_MISS = """
def mean_miss(r):
    secret_sizes = np.abs(r)
    return secret_sizes.mean()

Write(
    mean_miss,
    "Return the mean size of the residuals `r`.",
    cases=[(np.array([1.0, -4, 2]),), (np.array([3.0, -1, 2, 0.5]),)],
    hints=["Drop the signs first."],
    why="secret reasoning",
    mistakes=[Mistake(lambda r: r.mean(), "High and low misses cancel.")],
)"""


def write(path, *cells):
    """A notebook. A text that begins with "md:" is Markdown, and any other is code."""
    made = [
        x
        if not isinstance(x, str)
        else new_markdown_cell(x[3:])
        if x.startswith("md:")
        else new_code_cell(x.strip())
        for x in cells
    ]
    nbformat.write(new_notebook(cells=made), path)
    return path


def nbgrader(course, *arguments):
    return run_active(course, sys.executable, "-m", "nbgrader", *arguments)


def hand_out(course, name):
    return nbformat.read(course / "release" / name / f"{name}.ipynb", 4)


def cell(notebook, grade_id):
    [found] = [
        x for x in notebook.cells if x.metadata.get("nbgrader", {}).get("grade_id") == grade_id
    ]
    return found


def submit(course, name, student, notebook):
    folder = course / "submitted" / student / name
    folder.mkdir(parents=True)
    nbformat.write(notebook, folder / f"{name}.ipynb")


def marks_sheet(course, name):
    with open(course / "grades.csv", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == name]
    return {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in rows}


def feedback(course, name, student):
    page = course / "feedback" / student / name / f"{name}.html"
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")


def replies(course, name, student):
    """What the feedback page shows under each problem's test, and the points beside it."""
    found = {}
    for label in feedback(course, name, student).select(".nbgrader-label code"):
        test = label.find_parent(class_="code_cell")
        points = float(label.parent.find_next_sibling("span").text.split()[1])
        shown = " ".join(x.text for x in test.select(".output_subarea"))
        found[label.text] = points, " ".join(shown.split())
    return found
