"""Runs a lesson to record its figures. A figure whose code and values are unchanged is kept."""

import contextlib
import hashlib
import io
import json
import shutil
import tempfile
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.interactiveshell import InteractiveShell
from threadpoolctl import threadpool_limits
from traitlets.config import Config

from tools.catalogue import ROOT
from tools.site.lesson import LessonError, figure_output, named_settings, settings
from tools.site.panels import WIDEST
from tools.site.recording import record

Plans = dict[str, dict[str, Any]]  # by the id of the cell
RECORDER = ["grids.py", "panels.py", "recording.py", "running.py"]


def record_lesson(lesson: Path, cache: Path, draft: bool) -> Plans:
    """Give each figure a folder in `cache`. This runs the lesson's code, so use a fresh process."""
    cells = [cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
    folders = {key: cache / lesson.stem / name for key, name in _names(cells, draft).items()}
    for old in set(cache.glob(f"{lesson.stem}/*/")) - set(folders.values()):
        shutil.rmtree(old)
    missing = {key: path for key, path in folders.items() if not (path / "plan.json").exists()}
    if missing:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            _run(lesson, cells, missing, draft)
    plans = {key: json.loads((path / "plan.json").read_bytes()) for key, path in folders.items()}
    return {
        key: plan | {"folder": f"figures/{lesson.stem}/{folders[key].name}/"}
        for key, plan in plans.items()
        if plan
    }


def _names(cells: list[Any], draft: bool) -> dict[str, str]:
    """For each figure, a name that changes with anything that could change a frame."""
    sources = [path for path in (ROOT / "gdlib").rglob("*") if path.suffix in (".py", ".csv")]
    sources += [Path(__file__).with_name(name) for name in RECORDER]
    so_far = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources)))
    so_far.update(repr(sorted({(each.name, each.version) for each in distributions()})).encode())
    names = {}
    for cell in cells:
        so_far.update(cell.source.encode())
        if figure_output(cell):
            digest = so_far.copy()
            digest.update(
                repr([named_settings(cell), settings(cell).get("phone_width"), draft]).encode()
            )
            names[cell.id] = digest.hexdigest()[:12]
    return names


def _run(lesson: Path, cells: list[Any], missing: dict[str, Path], draft: bool) -> None:
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.display_formatter.format = lambda *_, **__: ({}, {})  # the notebook has the outputs
    last = max(k for k, cell in enumerate(cells) if cell.id in missing)
    for cell in cells[: last + 1]:
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                outcome = shell.run_cell(cell.source)
            outcome.raise_error()
            if folder := missing.get(cell.id):
                folder.mkdir(parents=True, exist_ok=True)
                width = settings(cell).get("phone_width", WIDEST)
                with threadpool_limits(1):  # each core has a lesson of its own
                    plan = record(outcome.result, named_settings(cell), folder, draft, width)
                (folder / "plan.json").write_text(json.dumps(plan), encoding="ascii")
        except Exception as error:
            raise LessonError(f"{lesson.name}, cell {cell.id}: {error}") from error
