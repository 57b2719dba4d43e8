"""The site that `make site` last built: what a reader downloads, and how smoothly a slider drags."""

import gzip
import json
import re
from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page

from benchmarks import table
from tools.browser import chromium, web_server
from tools.catalogue import NOTEBOOKS, ROOT

SITE = ROOT / "site"
SECONDS = 1.5  # for a drag across the track
# The peer: the same drag, on a slider of 100 notches that only writes its number.
BARE = (
    """<input type="range" style="width: 400px" oninput="nextSibling.textContent = value"><p></p>"""
)
COUNT = """(shown) => {
  let last;
  window.pictures = 0;
  const look = () => {
    if (shown.innerHTML !== last) [last, pictures] = [shown.innerHTML, pictures + 1];
    requestAnimationFrame(look);
  };
  look();
}"""


def pictures_a_second(page: Page, slider: Locator, shown: Locator) -> float:
    box = slider.bounding_box()
    assert box
    left, y = box["x"] + 2, box["y"] + box["height"] / 2
    page.mouse.move(left, y)
    page.mouse.down()
    shown.evaluate(COUNT)
    began = page.evaluate("performance.now()")
    page.mouse.move(left + box["width"] - 4, y, steps=round(60 * SECONDS))
    count, ended = page.evaluate("[pictures, performance.now()]")
    page.mouse.up()
    return 1000 * count / (ended - began)


def first_screen(page: Page, address: str, path: str) -> list[Path]:
    """The files that a page loads before its reader scrolls."""
    page.goto(address + path, wait_until="networkidle")
    urls = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    ours = {url.removeprefix(address).partition("?")[0] for url in urls if url.startswith(address)}
    return [SITE / name for name in {path, *ours} if (SITE / name).is_file()]


def largest_figure(lesson: Path) -> int:
    """In bytes. A screen loads the wide recording or the narrow one, and never both."""
    folders = (SITE / "figures" / lesson.stem).iterdir()
    views = (folder.glob(f"{view}-*") for folder in folders for view in ("wide", "narrow"))
    return max(sum(path.stat().st_size for path in view) for view in views)


def measure(page: Page, address: str, lesson: Path) -> list[object]:
    files = first_screen(page, address, f"notebooks/{lesson.stem}.html")
    plain = sum(path.stat().st_size for path in files)
    zipped = sum(len(gzip.compress(path.read_bytes())) for path in files)
    rates = []
    for figure in page.locator(".gd-recorded").all():
        plan = json.loads(figure.locator("script").text_content() or "")
        for c, control in enumerate(plan["controls"]):
            if len(control["stops"]) >= 50:
                figure.evaluate("el => el.scrollIntoView({block: 'center'})")
                page.wait_for_timeout(500)
                figure.evaluate("el => el.recorded.load().then(() => el.recorded.set())")
                slider = figure.locator(".gd-control").nth(c).locator("input")
                rates.append(pictures_a_second(page, slider, figure.locator(".gd-overlay")))
    page.goto("about:blank")
    page.set_content(BARE)
    peer = pictures_a_second(page, page.locator("input"), page.locator("p"))
    return [
        re.sub("_.*", "", lesson.stem.replace("problem_set_", "set ")),
        f"{plain / 1e6:.2f} ({zipped / 1e6:.2f})",
        f"{plain / lesson.stat().st_size:.1f}×",
        f"{largest_figure(lesson) / 1e6:.1f}",
        f"{median(rates):.0f} ({min(rates):.0f})" if rates else "–",
        f"{median(rates) / peer:.2f}×" if rates else "–",
    ]


def main() -> None:
    sizes = [path.stat().st_size for path in SITE.rglob("*") if path.is_file()]
    if not sizes:
        raise SystemExit("Run `make site` first.")
    print(f"\nThe site is {sum(sizes) / 1e6:.0f} MB, in {len(sizes):,} files.")
    header = ["Lesson", "First screen, MB (zipped)", "To the notebook", "Largest figure, MB"]
    with web_server(SITE) as address, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        rows = (measure(page, address, lesson) for lesson in NOTEBOOKS)
        table([*header, "Pictures a second (worst)", "To a bare slider"], rows)
