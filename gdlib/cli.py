"""The commands. ``gdlib start`` copies the lessons and opens them; ``gdlib homework`` sets some."""

import argparse
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from importlib.util import find_spec
from itertools import count
from pathlib import Path

import nbformat

FIRST = "00_start_here.ipynb"


def installed_lessons() -> list[Path]:
    """The lessons in a wheel lie inside the package; those in a checkout lie beside it."""
    package = Path(__file__).parent
    inside = package / "notebooks"
    return sorted((inside if inside.is_dir() else package.parent / "notebooks").glob("*.ipynb"))


def differing_copies(folder: Path) -> list[Path]:
    """The lessons in `folder` whose cells are not the installed ones. Outputs do not count."""
    return [
        folder / lesson.name
        for lesson in installed_lessons()
        if (folder / lesson.name).exists() and _sources(folder / lesson.name) != _sources(lesson)
    ]


def move_aside(copies: list[Path], folder: Path) -> None:
    """Move these notebooks into a new, dated folder inside `folder`."""
    names = (f"earlier-{date.today()}" + (f"-{k}" if k > 1 else "") for k in count(1))
    earlier = next(folder / name for name in names if not os.path.lexists(folder / name))
    earlier.mkdir()
    print(f"Moving your earlier copies, with your answers, to {earlier.resolve()}:")
    for copy in copies:
        copy.rename(earlier / copy.name)
        print(f"  {copy.name}")
        # Jupyter's checkpoint may hold other work, and the next save would overwrite it.
        checkpoint = Path(".ipynb_checkpoints", f"{copy.stem}-checkpoint.ipynb")
        if (folder / checkpoint).exists():
            (earlier / checkpoint.parent).mkdir(exist_ok=True)
            (folder / checkpoint).rename(earlier / checkpoint)


def copy_lessons(folder: Path, fresh: bool = False) -> None:
    """Add the lessons that `folder` lacks, and report on those it has. Nothing is overwritten.

    With `fresh`, the copies that differ are first moved aside, so that they are copied anew.
    """
    folder.mkdir(parents=True, exist_ok=True)
    different = differing_copies(folder)
    if fresh and different:
        move_aside(different, folder)
    copied = 0
    for lesson in installed_lessons():
        with suppress(FileExistsError), open(folder / lesson.name, "xb") as copy:
            copy.write(lesson.read_bytes())
            copied += 1
    print(f"Your lessons are in {folder.resolve()} ({copied} newly copied).")
    if different and not fresh:
        print("These differ from the installed lessons, by your edits or a course update:")
        print(*(f"  {path.name}" for path in different), sep="\n")
        print("They were left as they are. For fresh copies, start again with --fresh")
        print("(make lab ARGS=--fresh). That moves yours to a dated folder, and deletes nothing.")


def _sources(path: Path) -> list[str] | None:
    try:
        return [cell.source for cell in nbformat.read(path, as_version=4).cells]
    except Exception:  # a file that is not a notebook is still the learner's, so it is kept
        return None


def main(arguments: list[str] | None = None) -> None:
    parser = _parser()
    ours, options = parser.parse_known_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # its encoding may lack the folder's letters
    if ours.command == "start":
        _start(ours, options)
    else:
        _homework(parser.parse_args(arguments))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="gdlib", description="A course on gradient descent.")
    commands = parser.add_subparsers(required=True, dest="command", metavar="{start,homework}")
    start = commands.add_parser(
        "start",
        usage="gdlib start [DIR] [--fresh] [--copy-only] [--no-browser] [other JupyterLab options]",
        help="copy the lessons to a working folder and open them",
        description="Copy the lessons to DIR (default: my-course), and open JupyterLab there.",
        allow_abbrev=False,
    )
    start.add_argument(
        "--fresh",
        action="store_true",
        help="move your copies that differ to a dated folder in DIR, and copy those lessons anew",
    )
    start.add_argument("--copy-only", action="store_true", help="stop after the copy")
    start.add_argument("--no-browser", action="store_true", help="only print the address")
    homework = commands.add_parser(
        "homework",
        help="write an nbgrader course, from the problem sets or your own notebooks",
        description="Write an nbgrader course into DIR. Nothing that is there is overwritten.",
    )
    homework.add_argument("folder", metavar="DIR", type=Path, help="the course's folder")
    homework.add_argument(
        "notebooks",
        metavar="NOTEBOOK",
        type=Path,
        nargs="*",
        default=[],
        help="a notebook of exercises, which will be run (default: the three problem sets)",
    )
    return parser


@contextmanager
def _writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        sys.exit(
            f"Cannot write to {error.filename or folder}: {error.strerror}. "
            "Choose another folder, or put that right and start again."
        )


def _homework(ours: argparse.Namespace) -> None:
    from gdlib.homework.course import write_course
    from gdlib.homework.parts import CannotSet

    folder, own = ours.folder.expanduser(), [path.expanduser() for path in ours.notebooks]
    if folder.suffix == ".ipynb":
        sys.exit(f"Name the course's folder first, as in: gdlib homework my-class {folder}")
    sets = [path for path in installed_lessons() if path.name.startswith("problem_set")]
    try:
        with _writing_to(folder):
            write_course(folder, own or sets, shipped=not own)
    except CannotSet as error:
        sys.exit(f"{error}\nNothing was written.")
    if not find_spec("nbgrader"):
        print("nbgrader is not installed here yet. To get it, run: pip install nbgrader")


def _start(ours: argparse.Namespace, options: list[str]) -> None:
    # DIR is not left to argparse, which would take the 9000 of "--port 9000" for it.
    named = bool(options) and not options[0].startswith("-")
    folder = Path(options.pop(0) if named else "my-course").expanduser()
    with _writing_to(folder):
        copy_lessons(folder, ours.fresh)
    if not ours.copy_only:
        sys.stdout.flush()
        if ours.no_browser:
            options.append("--no-browser")
        _open_lab(folder, options)


def _open_lab(folder: Path, options: list[str]) -> None:
    from jupyterlab.labapp import LabApp

    # Given as options, these override a Jupyter config file that would expose the server.
    defaults = {
        "ip": "--ServerApp.ip=127.0.0.1",
        "token": "--ServerApp.identity_provider_class=gdlib.server.AlwaysToken",
        "default_url": f"--LabApp.default_url=/lab/tree/{FIRST}",
        "root_dir": f"--ServerApp.root_dir={folder.resolve()}",
    }
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        defaults["allow_root"] = "--allow-root"
    given = {option.split("=")[0].split(".")[-1].strip("-").replace("-", "_") for option in options}
    LabApp.launch_instance([flag for key, flag in defaults.items() if key not in given] + options)
