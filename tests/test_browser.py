"""Each lesson in real JupyterLab."""

import os
import shutil
import urllib.error
import urllib.request

import ipykernel
import jupyterlab
import nbformat
import pytest
from packaging.version import Version
from playwright.sync_api import expect

from gdlib.server import WIDGET
from tools import browser
from tools.catalogue import NOTEBOOKS

pytestmark = pytest.mark.slow
RACE = "# Figure: the three methods race"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    careless = {"ServerApp": {"ip": "127.0.0.2"}, "IdentityProvider": {"token": ""}}
    with browser.jupyter_lab(tmp_path_factory.mktemp("course"), careless) as facts:
        yield facts


def test_the_server_is_on_loopback_with_a_token_whatever_the_config_says(server):
    assert server["url"].startswith("http://127.0.0.1:")
    assert f"00_start_here.ipynb?token={server['token']}" in server["log"].read_text(
        encoding="utf-8"
    )
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(server["url"] + "api/contents")


@pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_lesson_runs_and_a_dragged_slider_redraws(lesson, server, chromium):
    with browser.notebook(chromium, server, lesson.name) as page:
        expect(page.locator(".jp-RenderedImage img").first).to_be_attached(timeout=60_000)
        assert not page.get_by_text("Error displaying widget").count()
        browser.run_all(page)
        assert not page.locator("mjx-merror, [data-mjx-error]").count()

        lab = page.locator(".jp-OutputArea-output", has=page.locator(".noUi-handle")).first
        overlay, track = lab.locator(".gd-overlay"), lab.locator(".noUi-base").first
        lab.locator(".noUi-handle").first.hover()
        before, box = overlay.inner_html(), track.bounding_box()
        page.mouse.down()
        opens_at = (lab.locator(".noUi-handle").first.bounding_box()["x"] - box["x"]) / box["width"]
        share = 0.13 if opens_at > 0.25 else 0.6  # well away from where it is
        page.mouse.move(box["x"] + box["width"] * share, box["y"], steps=4)
        expect(overlay).not_to_have_js_property(
            "innerHTML", before, timeout=60_000
        )  # while still held
        page.mouse.up()
        still, moving = lab.evaluate(
            "lab => ['img', 'svg'].map(tag => lab.querySelector(tag).getBoundingClientRect().toJSON())"
        )
        assert moving == pytest.approx(still, abs=1)


def test_a_lab_works_by_keyboard_and_reopens_as_a_picture(server, chromium):
    name = "05_batch_sgd_minibatch.ipynb"
    with browser.notebook(chromium, server, name) as page:
        browser.run_all(page)
        cell = page.locator(".jp-CodeCell", has_text=RACE)
        overlay = cell.locator(".gd-overlay")
        handles, button = cell.locator(".noUi-handle"), cell.locator(".widget-toggle-button").last
        expect(handles).to_have_count(5, timeout=30_000)
        expect(button).to_be_visible(timeout=30_000)
        cell.locator(".jp-InputPrompt").click()
        for control, key in [
            (handles.first, "ArrowRight"),
            (handles.nth(1), "ArrowLeft"),
            (button, "Space"),
            (cell.get_by_role("button", name="Step", exact=True), "Enter"),
        ]:
            for _ in range(8):
                if not control.evaluate("control => control == document.activeElement"):
                    page.keyboard.press("Tab")
            expect(control).to_be_focused()
            before = overlay.inner_html()
            page.keyboard.press(key)
            expect(overlay).not_to_have_js_property("innerHTML", before, timeout=30_000)
        browser.command(page, "docmanager:save")
    with browser.notebook(chromium, server, name) as page:
        race = page.locator(".jp-CodeCell", has_text=RACE)
        expect(race.locator(".jp-RenderedImage img")).to_be_attached(timeout=30_000)


def test_a_plain_server_reopens_and_downloads_pictures(tmp_path, chromium):
    lesson = nbformat.read(NOTEBOOKS[0], as_version=4)
    theirs = "import ipywidgets\nipywidgets.Button(description='Not ours')"
    lesson.cells.append(nbformat.v4.new_code_cell(theirs))
    nbformat.write(lesson, tmp_path / "saved.ipynb")
    keep_state = {"@jupyter-widgets/jupyterlab-manager/plugin": {"saveState": True}}
    with browser.jupyter_lab(tmp_path, settings=keep_state, program=browser.PLAIN_LAB) as plain:
        with browser.notebook(chromium, plain, "saved.ipynb") as page:
            browser.run_all(page)
            expect(page.locator(".noUi-handle").first).to_be_attached(timeout=30_000)
            browser.command(page, "docmanager:save")
            with page.expect_download() as download:
                browser.command(page, "docmanager:download")
            downloaded = nbformat.read(download.value.path(), as_version=4)
        outputs = [
            out.get("data", {}) for cell in downloaded.cells for out in cell.get("outputs", [])
        ]
        assert [data["text/plain"][:6] for data in outputs if WIDGET in data] == ["Button"]
        with browser.notebook(chromium, plain, "saved.ipynb") as page:
            expect(page.get_by_role("button", name="Not ours")).to_be_attached(timeout=30_000)
            expect(first_figure(page).locator(".jp-RenderedImage img")).to_be_visible()


def first_figure(page):
    return page.locator(".jp-CodeCell", has_text="lab.first_slider()")


def test_a_notebook_saved_without_the_extension_opens_with_pictures(tmp_path, chromium):
    shutil.copy(NOTEBOOKS[0], tmp_path / "old.ipynb")
    # Both servers trust the same notebooks, as one server would before and after an upgrade.
    (tmp_path / "secret").write_bytes(os.urandom(32))
    notary = {"db_file": str(tmp_path / "signatures"), "secret_file": str(tmp_path / "secret")}
    after = {"NotebookNotary": notary}
    before = after | {"ServerApp": {"jpserver_extensions": {"gdlib.server": False}}}
    with browser.jupyter_lab(tmp_path, before, program=browser.PLAIN_LAB) as plain:
        with browser.notebook(chromium, plain, "old.ipynb") as page:
            browser.run_all(page)
            browser.command(page, "docmanager:save")
        with browser.notebook(chromium, plain, "old.ipynb") as page:
            expect(first_figure(page)).to_contain_text("model not found", timeout=60_000)
    saved = (tmp_path / "old.ipynb").read_bytes()
    for config, trusted in [(after, True), ({}, False)]:
        with (
            browser.jupyter_lab(tmp_path, config, program=browser.PLAIN_LAB) as plain,
            browser.notebook(chromium, plain, "old.ipynb") as page,
        ):
            expect(first_figure(page).locator(".jp-RenderedImage img")).to_be_visible()
            assert page.evaluate(f"{browser.CELLS}.model.cells.get(2).trusted") == trusted
    assert (tmp_path / "old.ipynb").read_bytes() == saved


WATCH_THE_STYLE = """import matplotlib, time
while not any("subshell" in thread.name for thread in threading.enumerate()):
    time.sleep(0.1)
sizes, moved = set(), []
print("watching", flush=True)
while not moved:
    sizes.add(matplotlib.rcParams["font.size"])
    time.sleep(0.0001)
print(sizes, moved[0])"""
NOTE_THE_THREAD = """import threading
from gdlib.labs import start_here
figure, moved = start_here.first_slider(), []
for control in figure.controls.values():
    control.observe(lambda _: moved.append(threading.current_thread().name), "value")
figure"""


def test_a_slider_on_a_second_thread_leaves_a_running_cell_alone(tmp_path, chromium):
    if ipykernel.version_info < (7,) or Version(jupyterlab.__version__).release < (4, 4):
        pytest.skip("This Jupyter runs callbacks on the main thread only.")
    book = nbformat.read(NOTEBOOKS[0], as_version=4)
    book.cells = [nbformat.v4.new_code_cell(code) for code in (NOTE_THE_THREAD, WATCH_THE_STYLE)]
    nbformat.write(book, tmp_path / "threads.ipynb")
    plugin = "@jupyterlab/apputils-extension/kernels-settings"
    with (
        browser.jupyter_lab(
            tmp_path, settings={plugin: {"commsOverSubshells": "perCommTarget"}}
        ) as lab,
        browser.notebook(chromium, lab, "threads.ipynb") as page,
    ):
        browser.command(page, "notebook:run-cell-and-select-next")
        overlay = page.locator(".gd-overlay")
        opening = overlay.inner_html()
        page.locator(".noUi-handle").press("ArrowRight")  # the first move starts the second thread
        expect(overlay).not_to_have_js_property("innerHTML", opening, timeout=30_000)
        before = overlay.inner_html()
        page.evaluate(f"{browser.CELLS}.activeCellIndex = 1")
        page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
        printed = page.locator(".jp-OutputArea-output pre")
        expect(printed).to_contain_text("watching", timeout=30_000)
        page.locator(".noUi-handle").press("End")
        expect(printed).to_contain_text("{10.0} subshell", timeout=30_000)
        expect(overlay).not_to_have_js_property("innerHTML", before, timeout=30_000)
