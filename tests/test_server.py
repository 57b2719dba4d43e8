"""The server extension, in a plain JupyterLab server that nobody told about it."""

import json
import subprocess
import sys
import urllib.request

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from gdlib.live import Live, slider
from gdlib.server import WIDGET, keep_pictures
from tools import browser

# Like jupytext, it replaces the contents manager. Its name makes it load after gdlib's extension.
NEIGHBOUR = """
def stamp(model, **_):
    model["content"]["metadata"]["stamped"] = True

def _load_jupyter_server_extension(server):
    server.contents_manager = server.contents_manager_class(parent=server, log=server.log)
    server.web_app.settings["contents_manager"] = server.contents_manager

def _jupyter_server_extension_points():
    return [{"module": __name__}]
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("plain")


@pytest.fixture(scope="module")
def call(folder):
    """A function that calls the server's contents API."""
    (folder / "neighbour.py").write_text(NEIGHBOUR, encoding="utf-8")
    config = {
        "ContentsManager": {"pre_save_hook": "neighbour.stamp"},
        "ServerApp": {"jpserver_extensions": {"neighbour": True}},
    }
    with browser.jupyter_lab(folder, config, program=browser.PLAIN_LAB) as server:

        def call(method, path, body=None):
            url = f"{server['url']}api/contents/{path}?token={server['token']}"
            data = json.dumps(body).encode() if body else None
            with urllib.request.urlopen(urllib.request.Request(url, data, method=method)) as reply:
                return json.loads(reply.read() or "null")

        yield call


@pytest.fixture
def notebook():
    """A live figure, and then another library's widget that also has a picture."""
    figure = Live(lambda figure: None, "Nothing.", x=slider("x", 0, 9, 0))
    ours, _ = figure._repr_mimebundle_()
    outputs = [new_output("display_data", data) for data in (ours, ours | {"text/plain": "Canvas"})]
    return new_notebook(cells=[new_code_cell(outputs=outputs)])


def has_widget(notebook):
    return [WIDGET in output["data"] for output in notebook["cells"][0]["outputs"]]


def test_saving_changes_only_our_figures_and_other_hooks_still_run(call, folder, notebook):
    call("PUT", "saved.ipynb", {"type": "notebook", "content": notebook})
    saved = nbformat.read(folder / "saved.ipynb", as_version=4)
    del notebook.cells[0].outputs[0].data[WIDGET]
    assert saved.cells == notebook.cells and saved.metadata.stamped


def test_an_old_notebook_can_be_trusted_and_then_opens_as_pictures(call, folder, notebook):
    nbformat.write(notebook, folder / "old.ipynb")
    assert not call("GET", "old.ipynb")["content"]["cells"][0]["metadata"]["trusted"]
    call("POST", "old.ipynb/trust")
    opened = call("GET", "old.ipynb")["content"]
    assert opened["cells"][0]["metadata"]["trusted"] and has_widget(opened) == [False, True]
    assert has_widget(nbformat.read(folder / "old.ipynb", as_version=4)) == [True, True]


def test_text_may_come_as_a_list_of_lines(notebook):
    for output in notebook.cells[0].outputs:
        output.data["text/plain"] = [output.data["text/plain"]]
    keep_pictures(notebook.cells)
    assert has_widget(notebook) == [False, True]


def test_the_extension_loads_no_large_package():
    code = "import sys, gdlib.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"distributed", "ipywidgets", "matplotlib", "pandas", "scipy", "sympy"} & {*loaded}
