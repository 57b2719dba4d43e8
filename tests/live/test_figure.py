import asyncio
import re
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import pytest

from gdlib.live import Live, choice, moving, slider, style


@pytest.fixture
def lab():
    def draw(figure, title):
        axes = figure.subplots()
        axes.set(xlim=(0, 1), ylim=(0, 1), title=title)
        line = moving(axes, "line")

        def update(power):
            line.set_data([0, 10.0**power], [0, 10.0**power / 2])
            if power == 13:
                raise ArithmeticError("<b>unlucky</b>")
            return f"power {power}"

        return update

    titles = choice("title", ["first", "<b>$x_$"])
    return Live(draw, "A line.", power=slider("power", 0, 40, 0), title=titles)


def test_a_slider_redraws_only_the_overlay(lab):
    still, overlay = bytes(lab.still.value), lab.overlay.value
    lab.set(power=1)
    assert lab.still.value == still and lab.overlay.value != overlay and lab.caption == "power 1"
    assert 'id="line"' in overlay and b'id="line"' not in still


def test_a_choice_redraws_the_still_layer_and_its_text_stays_text(lab):
    lab.set(title="<b>$x_$")
    assert "<b>$x_$" in list(ElementTree.fromstring(lab.still.value).itertext())


def test_a_runaway_point_keeps_its_direction(lab):
    def slope(power):
        path = re.search(r'<path d="([^"]*)"', lab.set(power=power).overlay.value)[1]
        x0, y0, x1, y1 = map(float, re.findall(r"-?[\d.]+", path))
        return (y1 - y0) / (x1 - x0)

    assert slope(30) == pytest.approx(slope(0), rel=1e-3)


def test_an_error_shows_under_the_figure_and_then_clears(lab):
    assert "ArithmeticError: <b>unlucky" in lab.set(power=13).caption
    assert "<b>" not in lab.overlay.value
    assert lab.set(power=2).error is None and lab.caption == "power 2"


@pytest.mark.parametrize("second", ["another figure", "the same slider", "the same picture"])
def test_a_second_thread_waits_for_a_drawing_to_end(second):
    drawing, finished, overlapped = threading.Event(), threading.Event(), []

    def update(x):
        if x == 1:
            drawing.set()
            overlapped.append(finished.wait(1))
        return f"{x} at size {matplotlib.rcParams['font.size']}"

    lab = Live(lambda figure: update, "Nothing.", x=slider("x", 0, 9, 0))
    actions = {
        "another figure": lambda: Live(lambda figure: None, "Nothing."),
        "the same slider": lambda: lab.set(x=2),
        "the same picture": lab.png,
    }
    before = matplotlib.rcParams["font.size"], list(warnings.filters)
    with ThreadPoolExecutor(1) as thread:
        thread.submit(lab.set, x=1)
        assert drawing.wait(30)
        actions[second]()
        finished.set()
    assert overlapped == [False]
    assert lab.caption == f"{lab.controls['x'].value} at size {style.RC['font.size']}"
    assert (matplotlib.rcParams["font.size"], warnings.filters) == before


def test_a_drawing_may_draw_another_figure(lab):
    def draw(figure):
        lab.set(power=3).png()

    thread = threading.Thread(target=Live, args=(draw, "Nothing."), daemon=True)
    thread.start()
    thread.join(30)
    assert not thread.is_alive() and lab.caption == "power 3"


def test_moves_from_another_thread_wait_for_the_cell_and_are_drawn_once():
    drawn = []

    def update(x):
        drawn.append((x, threading.current_thread()))
        return ""

    async def kernel():
        lab = Live(lambda figure: update, "Nothing.", x=slider("x", 0, 9, 0))
        with ThreadPoolExecutor(1) as thread:
            thread.submit(lambda: lab.set(x=1).set(x=2)).result()
        assert len(drawn) == 1
        await asyncio.sleep(0)  # the cell ends
        lab.set(x=3)  # from a cell, a move is drawn at once
        assert drawn == [(x, threading.current_thread()) for x in (0, 2, 3)]

    with ThreadPoolExecutor(1) as main:  # the browser tests keep a loop running on this thread
        main.submit(asyncio.run, kernel()).result()
