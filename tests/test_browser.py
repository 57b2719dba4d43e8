"""Each lesson in real JupyterLab."""

import os
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tools import browser
from tools.catalogue import LESSONS


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    careless = {"ServerApp": {"ip": "127.0.0.2"}, "IdentityProvider": {"token": ""}}
    with browser.jupyter_lab(tmp_path_factory.mktemp("course"), careless) as facts:
        yield facts


@pytest.fixture(scope="module")
def chromium():
    if not browser.CHROMIUM:
        stop = pytest.fail if os.environ.get("GDLIB_REQUIRE_BROWSER") else pytest.skip
        stop("No browser: install chromium, or set GDLIB_CHROMIUM to Chrome's path.")
    with browser.chromium() as running:
        yield running


def test_the_server_is_on_loopback_with_a_token_whatever_the_config_says(server):
    assert server["url"].startswith("http://127.0.0.1:")
    assert f"00_start_here.ipynb?token={server['token']}" in server["log"].read_text()
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(server["url"] + "api/contents")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_lesson_runs_and_a_dragged_slider_redraws(lesson, server, chromium):
    with browser.notebook(chromium, server, lesson.name) as page:
        expect(page.locator(".jp-RenderedImage img").first).to_be_attached(timeout=60_000)
        assert not page.get_by_text("Error displaying widget").count()
        browser.run_all(page)
        assert not page.locator("mjx-merror, [data-mjx-error]").count()

        lab = page.locator(".jp-OutputArea-output", has=page.locator(".noUi-handle")).first
        overlay, track = lab.locator("[role=img]"), lab.locator(".noUi-base").first
        lab.locator(".noUi-handle").first.hover()
        before, box = overlay.inner_html(), track.bounding_box()
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * 0.13, box["y"], steps=4)
        expect(overlay).not_to_have_js_property(
            "innerHTML", before, timeout=60_000
        )  # while still held
        page.mouse.up()
        assert overlay.bounding_box() == pytest.approx(lab.locator("img").bounding_box(), abs=1)
