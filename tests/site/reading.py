"""Reads a recording back, and works a recorded figure as a reader would."""

import base64
import gzip
import json
import re
from pathlib import Path

from bs4 import BeautifulSoup
from playwright.sync_api import expect


def frames_of(folder, view):
    """Every frame of one view of a figure, by its positions."""
    frames = {}
    for name in view["files"]:
        packed = (folder / name).read_text(encoding="ascii").split('"')[1]
        file = json.loads(gzip.decompress(base64.b64decode(packed)))
        for key, row in file["rows"].items():
            frames[tuple(json.loads(key))] = json.loads("".join(file["pieces"][k] for k in row))
    return frames


def plans_on(path):
    page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
    return [json.loads(script.string) for script in page.select(".gd-recorded > script")]


def drawn(svg):
    """What a frame draws, whatever its ids and its spacing."""
    found = re.findall(r'\s(?:d|x|y|style|transform)="([^"]*)"|>([^<]+)</text', svg)
    return [re.sub(r"\s", "", value or words) for value, words in found]


def ready(figure):
    """Bring a figure into view, and wait for all its frames."""
    figure.evaluate("el => el.scrollIntoView({block: 'center'})")
    expect(figure.locator(".gd-overlay svg").first).to_be_attached(timeout=60_000)
    figure.page.wait_for_function(
        "({recorded}) => recorded.figure.store.files.length == recorded.view.files.length",
        arg=figure.element_handle(),
    )
    figure.page.wait_for_timeout(400)  # formulas above it may still be settling
    return figure


def faults(page):
    """What is wrong with the slide on show."""
    return page.evaluate(Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8"))


def readouts(figure):
    return figure.locator(".gd-readout").all_text_contents()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=8)
    page.mouse.up()


def slide_to(slider, share):
    box = slider.bounding_box()
    drag(slider.page, centre(slider), (box["x"] + share * box["width"], centre(slider)[1]))


def swipe(page, start, end):
    """With a finger."""
    touch = page.context.new_cdp_session(page)
    for k in range(9):
        x, y = (a + (b - a) * k / 8 for a, b in zip(start, end))
        kind = "touchMove" if k else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        page.wait_for_timeout(30)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_timeout(300)
