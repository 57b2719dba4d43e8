"""Slider to paint in the browser: each lab, the same figure under `interact`, and an idle widget."""

import os
import re
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import ipywidgets as widgets
import matplotlib
import nbformat
from playwright.sync_api import Page

from benchmarks import table
from gdlib.live import Live, style
from tools import browser
from tools.catalogue import ROOT, labs

# From a key press on the handle until the new picture is decoded and a frame has been painted.
PRESS = """async ([output, key]) => {
  const state = () => output.querySelector('.bench-echo, [role=img]')?.innerHTML
      ?? output.querySelector('.jp-RenderedImage img')?.src;
  const before = state();
  await new Promise(go => setTimeout(go, 60 + 17 * Math.random()));
  const began = performance.now();
  const changed = new Promise(done => {
    const watch = new MutationObserver(() => {
      if (state() && state() != before) { watch.disconnect(); done(); }
    });
    watch.observe(output, {subtree: true, childList: true, attributes: true, characterData: true});
  });
  output.querySelector('.noUi-handle').dispatchEvent(new KeyboardEvent('keydown', {key}));
  await changed;
  await output.querySelector('.jp-RenderedImage img')?.decode();
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - began;
}"""


def with_interact(lab: Live) -> None:
    """The usual way: the same drawing code, on a new pyplot figure for each move."""
    import matplotlib.pyplot as plt

    def redraw(**values: Any) -> None:
        with matplotlib.rc_context(style.RC | {"text.parse_math": True}):
            figure = plt.figure(figsize=lab.size, layout="constrained")
            update = lab.draw(figure, **{name: values.pop(name) for name in lab.redraws})
            assert update is not None
            update(**values)
            plt.show()

    for control in lab.controls.values():
        control.unobserve(lab.on_change, "value")
    widgets.interact(redraw, **lab.controls)


def do_nothing() -> widgets.VBox:
    slider, echo = widgets.IntSlider(50), widgets.Label("50")
    echo.add_class("bench-echo")
    slider.observe(lambda change: setattr(echo, "value", str(change.new)), "value")
    return widgets.VBox([slider, echo])


def latency(page: Page, cell: int) -> float:
    output = page.locator(".jp-CodeCell .jp-OutputArea").nth(cell).first
    handle = output.locator(".noUi-handle").first
    at_left = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemin")
    output.scroll_into_view_if_needed()
    keys = ["ArrowLeft", "ArrowRight"][:: -1 if at_left else 1] * 8
    return median([page.evaluate(PRESS, [output.element_handle(), key]) for key in keys][2:])


def main() -> None:
    os.environ["PYTHONPATH"] = str(ROOT)
    with (
        tempfile.TemporaryDirectory() as folder,
        browser.jupyter_lab(Path(folder)) as server,
        browser.chromium() as chromium,
    ):

        def row(name: str) -> list[str]:
            sources = [
                "from benchmarks.sliders import *\ndo_nothing()",
                f"labs()[{name!r}]()",
                f"with_interact(labs()[{name!r}]())",
            ]
            book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
            book.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
            nbformat.write(book, Path(folder, f"{name}.ipynb"))
            with browser.notebook(chromium, server, f"{name}.ipynb") as page:
                browser.run_all(page)
                idle, ours, peer = (latency(page, cell) for cell in range(3))
            return [name, *(f"{ms:.0f}" for ms in (ours, peer, idle)), f"{peer / ours:.1f}×"]

        chosen = [name for name in labs() if re.search(os.environ.get("LAB", ""), name)]
        table(
            ["Lab", "Ours (ms)", "`interact` (ms)", "Idle widget (ms)", "Ratio"], map(row, chosen)
        )
