"""Pictures a second in the browser: each lab, the same figure under `interact`, and an idle widget."""

import os
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import ipywidgets as widgets
import matplotlib
from playwright.sync_api import Locator, Page

from benchmarks import table
from gdlib.live import Live, style
from gdlib.live.controls import stops
from gdlib.live.scene import Scene
from tools import browser
from tools.catalogue import ROOT, labs
from tools.slow_link import Link, slow_link

ROUND_TRIP, REST, DRAG = 0.15, 2, 1.5  # seconds
LONG = 50  # notches: a drag over fewer has too few different pictures to show

# Notes each painted frame in which the picture is a new one, and when the mouse is let go.
WATCH = """output => {
  const state = () => output.querySelector('.bench-echo, [role=img] svg')?.innerHTML
      ?? output.querySelector('.jp-RenderedImage img')?.src;
  const log = window.log = {changes: [], up: Infinity};
  let last = state(), touched = false;
  const observer = new MutationObserver(() => { touched = true });
  observer.observe(output, {subtree: true, childList: true, attributes: true, characterData: true});
  const look = () => {
    const now = touched && state();
    if (now && now != last) { last = now; log.changes.push(performance.now()); }
    touched = false;
    if (window.log == log) requestAnimationFrame(look); else observer.disconnect();
  };
  look();
  addEventListener('pointerdown', () => { log.down = performance.now() }, {capture: true, once: true});
  addEventListener('pointerup', () => { log.up = performance.now() }, {capture: true, once: true});
}"""
SETTLED = f"""quiet => !document.querySelector('[role=img][aria-busy=true]')
  && {browser.SESSION}.kernelDisplayStatus == 'idle'
  && performance.now() - Math.max(log.up, ...log.changes) > quiet"""


def with_interact(lab: Live) -> None:
    """The usual way: the same drawing code, as a whole new picture for each move."""
    from IPython.display import Image, display

    opening = {name: control.value for name, control in lab.controls.items()}

    def redraw(**values: Any) -> None:
        with matplotlib.rc_context(style.RC):
            chosen = {name: values[name] for name in lab.redraws}
            scene = Scene(lambda figure: lab.draw(figure, **chosen), lab.size)
            for handle in scene.handles:
                handle.tie(lab.controls, opening)
            display(Image(scene.png(scene.move(values, lab.redraws))))

    widgets.interact(redraw, **lab.controls)


def do_nothing() -> widgets.VBox:
    slider, echo = widgets.IntSlider(50), widgets.Label("50")
    echo.add_class("bench-echo")
    slider.observe(lambda change: setattr(echo, "value", str(change.new)), "value")
    return widgets.VBox([slider, echo])


def drag(
    page: Page, output: Locator, slider: int, rest: float, quiet: float = 300
) -> tuple[float, float]:
    """Pictures a second during a drag, and milliseconds from letting go to the last picture.

    The pointer first rests on the middle of the output, not on the slider that it will take. It
    then goes to a tenth from the nearer end, and on to a tenth from the other, at a steady speed.
    """
    track = output.locator(".noUi-base").nth(slider).bounding_box()
    handle = output.locator(".noUi-handle").nth(slider).bounding_box()
    whole = output.bounding_box()
    assert track and handle and whole
    x, y = handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2
    near, far = sorted(
        (track["x"] + share * track["width"] for share in (0.1, 0.9)), key=lambda end: abs(end - x)
    )
    output.evaluate(WATCH)
    if rest:
        page.mouse.move(whole["x"] + whole["width"] / 2, whole["y"] + whole["height"] / 2)
        page.wait_for_timeout(1000 * rest)
    page.mouse.move(x, y)
    page.mouse.down()
    began, first_leg = time.perf_counter(), abs(near - x)
    while (share := (time.perf_counter() - began) / DRAG) < 1:
        gone = share * (first_leg + abs(far - near))
        if gone < first_leg:
            page.mouse.move(x + (near - x) * gone / first_leg, y)
        else:
            page.mouse.move(near + (far - near) * (gone - first_leg) / abs(far - near), y)
    page.mouse.up()
    page.wait_for_function(SETTLED, arg=quiet, polling=50)
    log = page.evaluate("log")
    during = [moment for moment in log["changes"] if log["down"] < moment <= log["up"]]
    wait = max([log["up"], *log["changes"]]) - log["up"]
    return 1000 * len(during) / (log["up"] - log["down"]), wait


def play(page: Page, output: Locator) -> float:
    """Pictures a second over up to three seconds of Play, from the first picture on."""
    output.get_by_role("button", name="Restart").click()
    page.wait_for_timeout(400)
    output.evaluate(WATCH)
    output.get_by_role("button", name="Play").click()
    page.wait_for_timeout(3000)
    changes = page.evaluate("log.changes")
    return 1000 * (len(changes) - 1) / (changes[-1] - changes[0]) if changes[1:] else 0


def fresh_outputs(page: Page, link: Link) -> Callable[[str, float], Locator]:
    """A function that shows some code's output afresh, with nothing fetched, over a given link."""

    def fresh(code: str, round_trip: float) -> Locator:
        link.round_trip = 0
        page.mouse.move(0, 0)
        browser.run_cell(page, 1, code)
        output = page.locator(".jp-CodeCell .jp-OutputArea-output").first
        output.locator(".bench-echo, [role=img] svg, .jp-RenderedImage img").first.wait_for()
        link.round_trip = round_trip
        return output

    return fresh


def row(name: str, page: Page, fresh: Callable[[str, float], Locator], idle: float) -> list[str]:
    controls = labs()[name]().controls.values()
    lengths = [len(stops(each)) for each in controls if not isinstance(each, widgets.ToggleButtons)]
    long = [slider for slider, length in enumerate(lengths) if length >= LONG]
    ours, cells = f"labs()[{name!r}]()", ["–"] * 5
    if long:
        peer, _ = drag(
            page, fresh(f"with_interact({ours})", ROUND_TRIP), long[0], rest=0, quiet=900
        )
        rates, waits = zip(*(drag(page, fresh(ours, ROUND_TRIP), slider, REST) for slider in long))
        near, near_wait = drag(page, fresh(ours, 0), long[0], rest=0)
        cells = [f"{min(rates):.0f}", f"{peer:.1f}", f"{min(rates) / idle:.1f}×"]
        cells += [f"{max(waits):.0f}", f"{near:.0f}, {near_wait:.0f}"]
    plays = any(hasattr(control, "film") for control in controls)
    return [name, *cells, f"{play(page, fresh(ours, ROUND_TRIP)):.0f}" if plays else "–"]


def main() -> None:
    os.environ["PYTHONPATH"] = str(ROOT)
    with tempfile.TemporaryDirectory() as folder:
        browser.write_notebook(Path(folder, "bench.ipynb"), "from benchmarks.sliders import *", "")
        with (
            browser.jupyter_lab(Path(folder), program=browser.PLAIN_LAB) as server,
            slow_link(server) as link,
            browser.chromium() as chromium,
            browser.notebook(chromium, link.server, "bench.ipynb") as page,
        ):
            page.set_viewport_size({"width": 1280, "height": 900})
            browser.run_cell(page, 0)
            chosen = [name for name in labs() if re.search(os.environ.get("LAB", ""), name)]
            fresh = fresh_outputs(page, link)
            idle = median(
                drag(page, fresh("do_nothing()", ROUND_TRIP), 0, rest=0, quiet=500)[0]
                for _ in range(3)
            )
            print(f"\nThe idle widget: {idle:.1f} pictures a second")
            table(
                ["Lab", "Ours", "`interact`", "Ours ÷ idle", "Wait (ms)", "Near", "Play"],
                (row(name, page, fresh, idle) for name in chosen),
            )
