import os

import pytest


@pytest.fixture(scope="module")
def chromium():
    from tools import browser

    if not browser.CHROMIUM:
        stop = pytest.fail if os.environ.get("GDLIB_REQUIRE_BROWSER") else pytest.skip
        stop("No browser: install chromium, or set GDLIB_CHROMIUM to Chrome's path.")
    with browser.chromium() as running:
        yield running
