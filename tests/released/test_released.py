"""What was released goes on working, because learners' saved notebooks still contain it.

0.1.json holds the code cells of the notebooks of commit 638608c, and the examples in its
docs/contributing.md. 0.1-answers.json holds each of its answer cells, filled in with its solution.
They are copies so that a shallow clone can be tested. Never edit them.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

import gdlib as gd

ANSWERS = json.loads(Path(__file__).with_name("0.1-answers.json").read_text(encoding="utf-8"))
RELEASED = json.loads(Path(__file__).with_name("0.1.json").read_text(encoding="utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize("name", RELEASED)
def test_it_runs_with_no_error_and_no_warning(name, tmp_path):
    notebook = new_notebook(cells=[new_code_cell(source) for source in RELEASED[name]])
    NotebookClient(notebook, store_widget_state=False).execute(cwd=tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    assert outputs and [out.text for out in outputs if out.get("name") == "stderr"] == []


def test_its_imports_work():
    sources = "\n".join(source for cells in RELEASED.values() for source in cells)
    imports = {line for line in sources.splitlines() if line.startswith("from gdlib")}
    assert len(imports) == 18
    for line in imports:
        exec(line, {})


@pytest.mark.parametrize("name", ANSWERS)
def test_a_saved_right_answer_still_passes(name):
    exec(ANSWERS[name], {"gd": gd, "np": np})
    assert gd.exercise(name).verdict.passed
