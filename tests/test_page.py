"""Cards, derivations and the summary in real JupyterLab, with the real mouse and keys."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tools import browser
from tools.catalogue import LESSONS, cells

pytestmark = pytest.mark.slow
WRITTEN = sum("exercise" in cell.metadata.get("tags", []) for cell in cells(LESSONS[1]))
TOO_WIDE = """parts => parts.filter(part => {
  const room = part.closest('.jp-Cell').getBoundingClientRect().right;
  return part.getBoundingClientRect().right > room || part.scrollWidth > part.clientWidth + 2;
}).map(part => part.closest('.jp-Cell').innerText.slice(0, 70))"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    for lesson in LESSONS:
        shutil.copy(lesson, folder)
    for name in ("cards.ipynb", "answers.ipynb"):
        shutil.copy(LESSONS[1], folder / name)
    with browser.jupyter_lab(folder, program=browser.PLAIN_LAB) as facts:
        yield facts


def cell(page, text):
    return page.locator(".jp-CodeCell", has_text=text)


def test_every_derivation_fits_800_px(server, chromium):
    for lesson in LESSONS[1:]:
        expected = lesson.read_text(encoding="utf-8").count('"\\\\begin{aligned}\\n"')
        with browser.notebook(chromium, server, lesson.name, width=800) as page:
            if not page.evaluate("jupyterapp.shell.leftCollapsed"):
                browser.command(page, "application:toggle-left-area")
            algebra = page.locator(".jp-OutputArea-output mjx-container[display=true]")
            expect(algebra).to_have_count(expected, timeout=60_000)
            assert expected and algebra.evaluate_all(TOO_WIDE) == [], lesson.stem


def test_a_card_opens_in_an_untrusted_notebook_with_nothing_run(server, chromium):
    with browser.notebook(chromium, server, "cards.ipynb") as page:
        card = cell(page, "# Exercise: what_we_seek")
        wrong, right = card.get_by_text("never reaches zero"), card.get_by_text("✓ That is right.")
        expect(wrong).to_be_hidden()
        card.get_by_text("that makes the loss zero").click()
        expect(wrong).to_be_visible()
        expect(right).to_be_hidden()
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
        expect(right).to_be_visible()

        card = cell(page, "# Exercise: line_loss")
        expect(card.locator("pre", has_text="def line_loss")).to_be_hidden()
        card.get_by_text("Solution").click()
        expect(card.locator("pre", has_text="def line_loss")).to_be_visible()
        expect(card.get_by_text("The residuals are")).to_be_hidden()
        expect(card.locator(".cm-editor")).to_be_hidden()


def type_answer(page, name, text):
    editor = cell(page, f'"{name}").check').locator(".cm-content")
    editor.click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(f'gd.exercise("{name}").check("{text}")')
    page.keyboard.press("Shift+Enter")
    browser.wait_until_idle(page)


def test_the_summary_agrees_with_the_page_today_and_tomorrow(server, chromium):
    with browser.notebook(chromium, server, "answers.ipynb") as page:
        browser.run_all(page)
        type_answer(page, "slope_of_a_parabola", "6θ + 5")
        expect(cell(page, "# Your progress")).to_contain_text(
            f"1 of {WRITTEN} passed", timeout=30_000
        )
        browser.command(page, "docmanager:save")
    saved = nbformat.read(f"{server['root_dir']}/answers.ipynb", 4).cells
    folded = [
        [x.metadata.get("jupyter") for x in book]
        for book in (saved, nbformat.read(LESSONS[1], 4).cells)
    ]
    assert folded[0] == folded[1]

    with browser.notebook(chromium, server, "answers.ipynb") as page:
        summary = cell(page, "# Your progress")
        expect(cell(page, "6θ + 5")).to_contain_text("Passed.")
        expect(summary).to_contain_text("slope_of_a_parabola ✓ passed")
        browser.run_all(page)
        type_answer(page, "partial_slope", "2b + 3w")
        expect(summary).to_contain_text(f"2 of {WRITTEN} passed", timeout=30_000)
