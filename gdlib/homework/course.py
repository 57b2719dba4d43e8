"""``gdlib homework``: write an nbgrader course. Nothing that is already there is overwritten."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import nbformat

from gdlib.exercises.explain import BLANK
from gdlib.homework.assignment import assignment
from gdlib.homework.cells import as_handed_out, in_points
from gdlib.homework.choosing import handed_out
from gdlib.homework.parts import CannotSet, Part
from gdlib.homework.problem import FORMULA
from gdlib.homework.trying import converted_in_a_kernel, try_out

CONFIG = f"""\
c = get_config()

# Written by `gdlib homework`. Run nbgrader's commands in this folder.

# An answer's cell keeps its `def` line and its three dots.
c.ClearSolutions.code_stub = {{"python": "# Put your answer in place of the three dots."}}
c.ClearSolutions.text_stub = "{BLANK}"

# Private solutions and marking guides are in locked cells. The hand-out and the feedback omit them.
c.ClearHiddenTests.enforce_metadata = False
c.ClearMarkScheme.enforce_metadata = False
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.GetGrades",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]

# A student who deletes, copies or moves a cell by accident loses no marks.
c.Autograde.sanitize_preprocessors = [
    "nbgrader.preprocessors.DeduplicateIds",
    "gdlib.homework.autograde.ArrangeCells",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.OverwriteKernelspec",
    "nbgrader.preprocessors.OverwriteCells",
    "nbgrader.preprocessors.CheckCellMetadata",
]

# If the marking itself fails, autograde says so, and does not give a mark of 0.
c.Autograde.autograde_preprocessors = [
    "nbgrader.preprocessors.Execute",
    "gdlib.homework.autograde.StopIfUnmarked",
    "nbconvert.preprocessors.ClearMetadataPreprocessor",
    "nbgrader.preprocessors.LimitOutput",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
    "nbgrader.preprocessors.CheckCellMetadata",
]

# The feedback shows each figure as a picture.
c.Execute.store_widget_state = False
"""


def write_course(folder: Path, notebooks: Sequence[Path], shipped: bool) -> None:
    """Add an assignment for each notebook. If one of them is refused, nothing is written.

    The `shipped` problem sets declare nothing and are tested with the course, so they are not run.
    """
    names = [_name(path) for path in notebooks]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CannotSet(f"Two of the notebooks would be called {twice[0]}. Rename one.")
    source = folder / "source"
    with tempfile.TemporaryDirectory() as scratch:
        made = {}
        for name, path in zip(names, notebooks):
            if not os.path.lexists(source / name):
                try:
                    made[name] = _prepare(path, Path(scratch, name), shipped)
                except CannotSet as error:
                    raise CannotSet(f"Cannot set {path} as homework. {error}") from error
        source.mkdir(parents=True, exist_ok=True)
        print(f"Your nbgrader course is in {folder.resolve()}")
        for name in names:
            if name in made:
                shutil.copytree(Path(scratch, name), source / name)
            kept = "already there, and left as it is. To make it anew, move that folder away"
            print(f"  source/{name}: {made.get(name, kept)}")
    _write_config(folder / "nbgrader_config.py")
    if made:
        print(f'To make a hand-out, run this there: nbgrader generate_assignment "{min(made)}"')


def _name(path: Path) -> str:
    """A problem set is renamed, so that it can lie beside a student's own copy of the set."""
    if not re.fullmatch(r"\w[\w .-]*", path.stem):  # nbgrader reads a name as a pattern
        raise CannotSet(f"Rename {path}: use only letters, digits, spaces, _ and - in its name.")
    return re.sub(r"^problem_set", "homework", path.stem)


def _prepare(path: Path, folder: Path, shipped: bool) -> str:
    """Write the assignment into the new `folder`, and say what it holds."""
    notebook = _read(path)
    fates: list[str] = []
    if shipped:
        parts = [Part(cell) for cell in notebook.cells]
        made = assignment(folder.name, parts, handed_out(parts))
    else:
        made, fates = converted_in_a_kernel(folder.name, notebook, path.parent)
    folder.mkdir()
    files = _files_named(made, path.parent)
    for file in files:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path.parent / file, folder / file)
    if not shipped:
        try_out(made, folder)
    nbformat.write(made, folder / f"{folder.name}.ipynb")
    tests = [cell.metadata.get("nbgrader", {}) for cell in made.cells]
    points = [test["points"] for test in tests if "points" in test]
    summary = f"{len(points)} problem{'' if len(points) == 1 else 's'}, {in_points(sum(points))}"
    return "\n    ".join([summary, *fates, *(f"file for students: {file}" for file in files)])


def _read(path: Path) -> Any:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        text = "\n".join(cell.source for cell in notebook.cells)
    except OSError as error:
        raise CannotSet(f"{error.strerror}.") from error
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CannotSet("It is not a Jupyter notebook.") from error
    if found := re.search(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)", text):
        raise CannotSet(f"It already has nbgrader's marks, such as {found[0]}. Take them out.")
    return notebook


def _files_named(notebook: Any, folder: Path) -> list[str]:
    """The data and pictures in `folder` that the students' code names, or their text links to."""
    texts = [(cell.cell_type, as_handed_out(cell.source)) for cell in notebook.cells]
    whole = "\n".join(text for _, text in texts)
    lines = [line for kind, text in texts if kind == "code" for line in text.splitlines()]
    code = "\n".join(line for line in lines if FORMULA not in line)  # that line holds a question
    links = map(unquote, re.findall(r"\]\(([^\s)]+)", whole))
    files = _files_among([*_possible_names(code), *links], folder)
    if unsure := sorted(_files_among(_possible_names(whole), folder) - files):
        name = unsure[0]
        raise CannotSet(
            f"The students' text names {name}, which is beside your notebook. To hand it out, link "
            f"to it, as [{name}]({quote(name)}). If it is private, keep it in another folder."
        )
    return sorted(files)


def _possible_names(text: str) -> list[str]:
    # A look-ahead lets the matches overlap, so an apostrophe cannot swallow a name.
    quoted = [name for _, name in re.findall(r"""(?=(["'`])([^\n]+?)\1)""", text)]
    return quoted + re.findall(r"[\w/.-]+\.\w+", text)


def _files_among(names: Sequence[str], folder: Path) -> set[str]:
    """Programs and notebooks do not count, since they may hold solutions."""
    inside = [x for x in map(Path, names) if not x.is_absolute() and ".." not in x.parts]
    data = [x for x in inside if x.suffix not in (".py", ".ipynb")]
    return {x.as_posix() for x in data if os.path.isfile(folder / x)}


def _write_config(path: Path) -> None:
    try:
        with open(path, "x", encoding="utf-8") as file:
            file.write(CONFIG)
    except FileExistsError:
        if b"gdlib.homework" not in path.read_bytes():
            settings = CONFIG[CONFIG.index("# An answer") :]
            print(f"{path.name} was left as it is. Add these lines to its end:\n\n{settings}")
