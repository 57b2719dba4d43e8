import pytest

from tools.browser import web_server
from tools.catalogue import ROOT


@pytest.fixture(scope="module")
def site():
    """`make test-slow` has just built it."""
    return ROOT / "site"


@pytest.fixture(scope="module")
def address(site):
    with web_server(site) as url:
        yield url


@pytest.fixture
def visit(chromium):
    """Opens a page. Any script error, failed request or request to another host fails the test."""
    contexts, faults = [], []

    def open_page(url, phone=False, **options):
        width, height = (390, 844) if phone else (1280, 720)
        size = {"width": width, "height": height}
        contexts.append(
            chromium.new_context(viewport=size, is_mobile=phone, has_touch=phone, **options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        ours = "file:", "data:", "blob:", "http://127.0.0.1:"
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
        page.on("response", lambda answer: answer.status < 400 or faults.append(answer.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
