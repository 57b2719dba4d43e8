import io
import sys

import nbformat
import pytest
from jupyterlab.labapp import LabApp

from gdlib.cli import FIRST, main
from tools.catalogue import LESSONS


def test_a_second_start_keeps_everything_and_names_what_differs(tmp_path, capsys):
    main(["start", str(tmp_path), "--copy-only"])
    edited, rerun, broken, deleted = (tmp_path / lesson.name for lesson in LESSONS[:4])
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
    assert deleted.read_bytes() == LESSONS[3].read_bytes()
    assert [word for word in said.split() if ".ipynb" in word] == [edited.name, broken.name]
    assert "fresh copy" in said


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
