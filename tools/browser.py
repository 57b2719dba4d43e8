"""Real JupyterLab, or the site, in real Chromium, for the browser tests and the benchmarks."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Browser, Page, sync_playwright

CHROMIUM = os.environ.get("GDLIB_CHROMIUM") or shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
SESSION = "jupyterapp?.shell.currentWidget?.sessionContext"
SETTINGS: dict[str, Any] = {
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
GDLIB_START = ["-c", "from gdlib.cli import main; main()", "start", "."]
PLAIN_LAB = ["-m", "jupyterlab", "--allow-root", "--ip=127.0.0.1"]


@contextmanager
def jupyter_lab(
    folder: Path,
    config: dict[str, Any] | None = None,
    settings: dict[str, Any] | None = None,
    program: list[str] = GDLIB_START,
) -> Iterator[dict[str, Any]]:
    """Run a server in a folder, apart from the user's settings. Yields the server's facts."""
    # Windows cannot delete a file that a closing kernel still has open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home, log = Path(name), Path(name, "log")
        _write_json(home / "jupyter_server_config.json", config or {})
        for plugin, values in (SETTINGS | (settings or {})).items():
            _write_json(home / f"lab/user-settings/{plugin}.jupyterlab-settings", values)
        private = {f"JUPYTER_{kind}_DIR": name for kind in ("CONFIG", "RUNTIME", "DATA")}
        options = ["--no-browser", "--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
        with socket.create_server(("127.0.0.1", 0)) as probe:  # two servers would race for 8888
            port = probe.getsockname()[1]
        options.append(f"--port={port}")
        with open(log, "wb") as output:
            server = subprocess.Popen(
                [sys.executable, *program, *options],
                cwd=folder,
                env=os.environ | private | {"PYTHONIOENCODING": "utf-8"},
                stdout=output,
                stderr=output,
            )
        try:
            deadline = time.monotonic() + 90
            # Jupyter says that it is running a moment before it listens.
            while b"is running at" not in log.read_bytes() or not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(log.read_text(encoding="utf-8"))
                time.sleep(0.1)
            facts = json.loads(next(home.glob("jpserver-*.json")).read_text(encoding="utf-8"))
            yield facts | {"log": log}
        finally:
            server.terminate()
            server.wait(30)


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any, **__: Any) -> None:
        pass


@contextmanager
def web_server(folder: Path) -> Iterator[str]:
    """Serve a folder as ``python -m http.server`` does, with no compression. Yields its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def write_notebook(path: Path, *sources: str) -> None:
    """A notebook with a code cell for each source."""
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in sources])
    book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(book, path)


def _write_json(path: Path, values: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values), encoding="utf-8")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def notebook(
    browser: Browser, server: dict[str, Any], name: str, width: int = 1280, view: str = ""
) -> Iterator[Page]:
    """A page on one notebook, with its kernel idle. The kernel is shut down afterwards.

    The `view` "notebooks" is Notebook 7's, and the default is JupyterLab's.
    """
    page = (browser.contexts or [browser.new_context()])[0].new_page()  # one context, one cache
    page.set_viewport_size({"width": width, "height": 720})
    page.set_default_timeout(60_000)
    view = view or f"lab/workspaces/w{time.time_ns()}/tree"
    try:
        page.goto(f"{server['url']}{view}/{name}?token={server['token']}")
        # On a busy machine the page can miss the kernel's first "idle", so ask for another.
        page.wait_for_function(
            f"() => window.{SESSION}?.session?.kernel?.connectionStatus == 'connected'"
        )
        page.evaluate(f"void {SESSION}.session.kernel.requestKernelInfo()")
        wait_until_idle(page)
        yield page
    finally:
        page.evaluate("window.jupyterapp?.serviceManager.sessions.shutdownAll()")
        page.close()


def wait_until_idle(page: Page) -> None:
    page.wait_for_function(f"() => {SESSION}?.kernelDisplayStatus == 'idle'")
    page.wait_for_timeout(500)


def command(page: Page, name: str, **arguments: Any) -> None:
    """Do what a JupyterLab menu item does, and wait for it."""
    page.evaluate(
        "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }",
        [name, arguments],
    )


def run_all(page: Page) -> None:
    """Run every cell, and confirm that every cell ran."""
    command(page, "notebook:clear-all-cell-outputs")
    command(page, "notebook:run-all-cells")
    wait_until_idle(page)
    cells = page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")
    for cell in (cell for cell in cells if cell["cell_type"] == "code" and cell["source"]):
        errors = [out for out in cell["outputs"] if "ename" in out or out.get("name") == "stderr"]
        if errors or cell["execution_count"] is None:
            raise RuntimeError(f"This cell did not run cleanly:\n{cell['source']}\n{errors}")


CELLS = "jupyterapp.shell.currentWidget.content"


def run_cell(page: Page, index: int, source: str | None = None) -> None:
    """Run one cell, with new code if that is given, and wait for it."""
    if source is not None:
        page.evaluate(
            f"code => {CELLS}.model.cells.get({index}).sharedModel.setSource(code)", source
        )
    page.evaluate(f"{CELLS}.activeCellIndex = {index}")
    command(page, "notebook:run-cell")
    wait_until_idle(page)
