import io
import sys
from datetime import date
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from gdlib.cli import FIRST, main
from tools.catalogue import NOTEBOOKS


def test_a_second_start_keeps_everything_and_names_what_differs(tmp_path, capsys):
    main(["start", str(tmp_path), "--copy-only"])
    edited, rerun, broken, deleted = (tmp_path / lesson.name for lesson in NOTEBOOKS[:4])
    for path, change in [(edited, {"source": "mine"}), (rerun, {"metadata": {"seen": True}})]:
        notebook = nbformat.read(path, as_version=4)
        notebook.cells[0].update(change)
        nbformat.write(notebook, path)
    broken.write_bytes(b"\xff not a notebook")
    deleted.unlink()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    capsys.readouterr()

    main(["start", "--copy-only", str(tmp_path)])
    said = capsys.readouterr().out
    assert all(path.read_bytes() == content for path, content in before.items())
    assert deleted.read_bytes() == NOTEBOOKS[3].read_bytes()
    assert [word for word in said.split() if ".ipynb" in word] == [edited.name, broken.name]
    assert "--fresh" in said


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_fresh_moves_what_differs_and_leaves_the_rest(tmp_path, capsys):
    main(["start", str(tmp_path), "--copy-only", "--fresh"])
    installed = {lesson.name: lesson.read_bytes() for lesson in NOTEBOOKS}
    assert contents(tmp_path) == installed and not list(tmp_path.glob("earlier*"))

    edited, rerun, broken = (lesson.name for lesson in NOTEBOOKS[:3])
    checkpoint = f".ipynb_checkpoints/{NOTEBOOKS[0].stem}-checkpoint.ipynb"
    moves = {
        edited: installed[edited].replace(b"return ...", b"return 1"),
        broken: b"\xff not a notebook",
        checkpoint: b"an older answer",
    }
    stays = {rerun: installed[rerun].replace(b'count": 1,', b'count": 99,'), "mine.csv": b"a,b"}
    assert stays[rerun] != installed[rerun]
    (tmp_path / ".ipynb_checkpoints").mkdir()
    for name, content in (moves | stays).items():
        (tmp_path / name).write_bytes(content)
    capsys.readouterr()

    main(["start", "--fresh", str(tmp_path), "--copy-only"])
    (earlier,) = tmp_path.glob("earlier-*")
    moved = {f"{earlier.name}/{name}": content for name, content in moves.items()}
    assert contents(tmp_path) == installed | stays | moved
    assert abs(date.fromisoformat(earlier.name[-10:]) - date.today()).days <= 1
    said = capsys.readouterr().out
    assert str(earlier) in said and "(2 newly copied)" in said and "left as they are" not in said


def test_fresh_again_keeps_every_earlier_copy(tmp_path):
    attempts = [b"first", b"second", b"third"]
    for attempt in attempts:
        (tmp_path / FIRST).write_bytes(attempt)
        main(["start", str(tmp_path), "--copy-only", "--fresh"])
    assert [path.read_bytes() for path in sorted(tmp_path.glob(f"*/{FIRST}"))] == attempts


def test_a_copy_that_cannot_be_moved_is_not_replaced(tmp_path, monkeypatch):
    def refuse(path, target):
        raise PermissionError(13, "The file is in use", str(path))

    (tmp_path / FIRST).write_bytes(b"mine")
    monkeypatch.setattr(Path, "rename", refuse)
    with pytest.raises(SystemExit, match=f"{FIRST}.*The file is in use"):
        main(["start", str(tmp_path), "--copy-only", "--fresh"])
    assert contents(tmp_path) == {FIRST: b"mine"}


def test_other_options_reach_jupyterlab(tmp_path, monkeypatch):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LabApp, "launch_instance", launched.extend)
    main(["start", "--no-browser", "--port", "9123", "--ip=localhost"])
    assert (tmp_path / "my-course" / FIRST).exists()
    assert launched[-4:] == ["--port", "9123", "--ip=localhost", "--no-browser"]
    assert not [option for option in launched if "ServerApp.ip" in option]


def test_a_folder_that_the_console_cannot_spell_is_no_error(tmp_path, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    main(["start", str(tmp_path / "课程"), "--copy-only"])
    assert b"?? (" in console.buffer.getvalue() and (tmp_path / "课程" / FIRST).exists()


def test_a_file_in_the_way_is_a_clear_error(tmp_path):
    (tmp_path / "taken").write_text("mine", encoding="utf-8")
    with pytest.raises(SystemExit, match="Choose another folder"):
        main(["start", str(tmp_path / "taken")])
