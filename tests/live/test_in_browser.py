"""The live figure in real JupyterLab and Notebook 7, with the real mouse, keys and touch."""

import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tools import browser
from tools.slow_link import slow_link

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("live figure")]
expect.set_options(timeout=30_000)

# The picture carries its own caption as a label, so that a test can see if the two ever part.
TOY = """import time
from gdlib.live import *
from gdlib.live.labels import tag
drawn = []

def toy(padding=0):
    def draw(figure, scale):
        axes = figure.subplots()
        axes.set(xlim=(-10, 110), ylim=(-1, 11), title=scale)
        dot = moving(axes, "dot", marker="o")
        words = tag(dot, "")
        draggable(axes, x="x", y="y")

        def update(x, y, rate, step):
            drawn.append(x)
            if x == 13:
                raise ArithmeticError("<b>$unlucky$</b>")
            while x == 77 and y == 7:
                time.sleep(0.01)
            dot.set_data([x], [y])
            dot.set_gid("dot" + "_" * padding)
            words.text = f"x={x} y={y:g} rate={rate:.5g} {scale} step={step:g}"
            return words.text

        return update

    return Live(
        draw, "A dot.", size=(8, 3),
        x=slider("x", 0, 100, 20), y=slider("y", 0, 10, 5, 0.5), rate=log_slider("rate", 0.01, 1, 0.1),
        scale=choice("scale", ["one", "two"]), step=playable(slider("step", 0, 10, 0), 3, glide=True),
    )"""
OPENING = "x=20 y=5 rate=0.1 one step=0"
RECORD = """() => {
  window.seen = [];
  const text = (selector) => document.querySelector(selector)?.textContent;
  new MutationObserver(() => seen.push([text('.gd-overlay text'), text('.gd-caption')]))
    .observe(document.querySelector('.gd-picture'), {subtree: true, childList: true});
}"""


@pytest.fixture(scope="module")
def link(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    browser.write_notebook(folder / "toy.ipynb", TOY, "toy()", "")
    config = {"JupyterNotebookApp": {"expose_app_in_browser": True}}
    with (
        browser.jupyter_lab(folder, config, program=browser.PLAIN_LAB) as server,
        slow_link(server) as far,
    ):
        yield far


@contextmanager
def opened(chromium, link, view=""):
    link.round_trip = 0
    with browser.notebook(chromium, link.server, "toy.ipynb", view=view) as page:
        errors = []
        page.on("pageerror", lambda error: "blob:" in str(error.stack) and errors.append(error))
        browser.run_cell(page, 0)
        browser.run_cell(page, 1)
        expect(page.locator(".gd-caption")).to_have_text(OPENING)
        page.set_viewport_size({"width": 1280, "height": 1500})  # so that nothing scrolls
        page.wait_for_timeout(500)
        yield page
        link.round_trip = 0
        assert not errors


@pytest.fixture
def page(chromium, link):
    with opened(chromium, link) as page:
        yield page


def says(page, words):
    expect(page.locator(".gd-caption")).to_contain_text(words)


def press(page, button):
    page.get_by_role("button", name=re.compile(f"{button}$")).and_(
        page.locator(".gd-live *")
    ).click()


def type_value(page, slider, value):
    readout = page.locator(".widget-readout").nth(slider)
    readout.fill(str(value))
    readout.press("Enter")


def readouts(page):
    return page.locator(".widget-readout").all_inner_texts()


def ask(page, code):
    """What this expression is in the kernel."""
    browser.run_cell(page, 2, f"print({code})")
    return page.locator(".jp-CodeCell").nth(2).locator(".jp-OutputArea-output").inner_text().strip()


def drawn_in_the_end(page):
    """How many frames have been drawn, once no more are being asked for."""
    page.wait_for_timeout(1000)
    while (so_far := int(ask(page, "len(drawn)"))) != int(ask(page, "len(drawn)")):
        assert so_far < 1000
    return so_far


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_over_a_slow_link_the_picture_ends_exact_and_keeps_its_own_caption(page, link):
    link.round_trip = 0.3
    page.evaluate(RECORD)
    x, y = centre(page.locator(".noUi-handle").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 110, y, steps=40)
    page.mouse.up()
    type_value(page, 2, 1)
    press(page, "two")
    says(page, f"x={readouts(page)[0]} y=5 rate=1 two step=0")
    assert int(readouts(page)[0]) > 40
    assert page.evaluate(
        "async () => (await fetch(document.querySelector('.gd-stage img').src)).text()"
    ).count(">two<")
    assert all(picture == caption for picture, caption in page.evaluate("seen") if picture)
    press(page, "Reset")
    says(page, OPENING)


@pytest.mark.parametrize("slider, said", [(0, "x=25 "), (2, "rate=0.12589 ")], ids=["even", "log"])
def test_frames_are_fetched_ahead_but_only_once_the_figure_is_touched(page, link, slider, said):
    assert ask(page, "len(drawn)") == "1"
    handle = page.locator(".noUi-handle").nth(slider)
    handle.hover()
    assert drawn_in_the_end(page) >= 100
    link.round_trip = 12
    for _ in range(5):
        handle.press("ArrowRight")
    expect(page.locator(".gd-caption")).to_contain_text(said, timeout=10_000)


@pytest.mark.parametrize("view", ["", "notebooks"], ids=["JupyterLab", "Notebook 7"])
def test_play_pause_step_restart_and_the_keys(chromium, link, view):
    with opened(chromium, link, view) as page:
        press(page, "Step")
        says(page, re.compile("step=1$"))
        page.evaluate(RECORD)
        page.keyboard.press("Shift+Tab")
        page.keyboard.press("Enter")  # on Play
        says(page, re.compile("step=10$"))
        steps = [float(caption.split("=")[-1]) for _, caption in page.evaluate("seen")]
        assert steps == sorted(steps) and len(set(steps)) >= 80
        press(page, "Play")
        says(page, re.compile(r"step=[2-7]\."))
        press(page, "Pause")
        says(page, re.compile(f"step={readouts(page)[3]}$"))
        press(page, "Restart")
        says(page, OPENING)
        page.locator(".noUi-handle").first.click()
        for key in ["ArrowRight", "ArrowRight", "ArrowUp", "ArrowUp", "ArrowDown", "ArrowLeft"]:
            page.keyboard.press(key)
        says(page, "x=22 ")
        browser.wait_until_idle(
            page
        )  # a slider holds its last value until the one before is answered
        assert ask(page, "Out[2].caption") == "x=22 y=5 rate=0.1 one step=0"


def test_no_quick_click_on_step_is_lost(page, link):
    link.round_trip = 1
    page.get_by_role("button", name="Step", exact=True).click(click_count=3)
    says(page, re.compile("step=3$"))


def test_a_control_moved_during_play_takes_effect_without_stopping_it(page, link):
    link.round_trip = 0.15
    page.evaluate(RECORD)
    press(page, "Play")
    page.locator(".noUi-handle").first.press("ArrowRight")
    says(page, re.compile("x=21 .* step=10$"))
    steps = [float(caption.split("=")[-1]) for _, caption in page.evaluate("seen")]
    assert steps == sorted(steps)


@pytest.mark.parametrize("by", ["mouse", "touch"])
def test_dragging_the_ring_moves_the_sliders_and_the_point(page, by):
    x, y = centre(page.locator(".gd-grip"))
    assert (x, y) == pytest.approx(centre(page.locator("#dot use")), abs=2)
    if by == "mouse":
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 200, y - 60, steps=10)
        page.mouse.up()
    else:
        device = page.context.new_cdp_session(page)
        device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
        for k, kind in enumerate(["touchStart", *["touchMove"] * 10, "touchEnd"]):
            points = [{"x": x + 20 * k, "y": y - 6 * k}] if kind != "touchEnd" else []
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator(".gd-held")).to_have_count(0)
    across, up = readouts(page)[:2]
    says(page, f"x={across} y={float(up):g} ")
    assert centre(page.locator("#dot use")) == pytest.approx((x + 200, y - 60), abs=6)


def test_an_error_shows_as_text_and_an_endless_frame_can_be_interrupted(page):
    type_value(page, 0, 13)
    says(page, "ArithmeticError: <b>$unlucky$</b>")
    assert not page.locator(".gd-overlay svg").count()
    type_value(page, 1, 7)
    type_value(page, 0, 77)
    expect(page.locator(".gd-status")).to_contain_text("Waiting for Python")
    browser.command(page, "notebook:interrupt-kernel")
    says(page, "interrupted")
    type_value(page, 0, 30)
    says(page, "x=30 y=7 ")
    expect(page.locator(".gd-status")).to_be_empty()


@pytest.mark.parametrize("how", ["restartKernel", "shutdown"])
def test_a_stopped_kernel_says_so(page, how):
    page.evaluate(f"async () => {{ await {browser.SESSION}.{how}() }}")
    expect(page.locator(".gd-status")).to_contain_text("Python has stopped")
    page.evaluate(f"async () => {{ await {browser.SESSION}.changeKernel({{name: 'python3'}}) }}")
    page.wait_for_timeout(1500)  # a new kernel is no help to an old figure
    expect(page.locator(".gd-status")).to_contain_text("Python has stopped")
    says(page, OPENING)


def test_set_moves_the_picture_while_its_cell_still_runs(page):
    code = "Out[2].set(x=60, scale='two'); time.sleep(100)"
    page.evaluate(f"code => {browser.CELLS}.model.cells.get(2).sharedModel.setSource(code)", code)
    page.evaluate(f"{browser.CELLS}.activeCellIndex = 2")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    says(page, "x=60 y=5 rate=0.1 two")


def test_running_a_cell_again_leaves_nothing_behind(page):
    def count():
        kinds = "'Live', 'Figure', 'Picture', 'Layout', 'IntSlider'"
        census = f"sorted(n for o in gc.get_objects() if (n := type(o).__name__) in ({kinds}))"
        browser.run_cell(page, 2, "import gc; gc.collect();")
        kernel = f"{browser.SESSION}.session.kernel"
        widgets = page.evaluate(f"async () => (await {kernel}.requestCommInfo({{}})).content.comms")
        return ask(page, census), len(widgets)

    for _ in range(2):  # IPython keeps the last three results, as _, __ and ___
        browser.run_cell(page, 1)
    before = count()
    for _ in range(4):
        browser.run_cell(page, 1)
        page.locator(".noUi-handle").first.press("ArrowRight")
        says(page, "x=21 ")
    assert count() == before and "'Live'" in before[0]


def test_a_figure_kept_in_a_name_can_be_shown_again(page):
    browser.run_cell(page, 2, "kept = toy()")
    for x in (21, 22, 23):
        browser.run_cell(page, 1, "kept")
        page.locator(".noUi-handle").first.press("ArrowRight")
        says(page, f"x={x} ")


def test_new_options_replace_the_kept_frames_and_a_named_control_outlives_its_figure(page):
    browser.run_cell(page, 2, "kind = notches('kind', ['a', 'b'], 'a'); kind")
    for _ in range(2):
        browser.run_cell(page, 1, "Live(lambda figure: lambda kind: kind, 'Nothing.', kind=kind)")
    expect(page.locator(".noUi-handle")).to_have_count(2)
    page.locator(".noUi-handle").first.press("ArrowRight")
    says(page, "b")
    browser.run_cell(page, 2, "kind.options = ['c', 'd']; kind.index = 1")
    says(page, "d")
    page.locator(".noUi-handle").first.press("ArrowLeft")
    says(page, "c")


def test_the_browser_keeps_a_bounded_number_of_frames(page):
    browser.run_cell(page, 1, "toy(padding=1_000_000)")  # a megabyte for each frame
    device = page.context.new_cdp_session(page)

    def megabytes():
        device.send("HeapProfiler.collectGarbage")
        return device.send("Runtime.getHeapUsage")["usedSize"] / 1e6

    before = megabytes()
    page.evaluate(RECORD)
    page.locator(".noUi-handle").first.hover()
    assert drawn_in_the_end(page) >= 100 and megabytes() - before < 50
    assert not [caption for _, caption in page.evaluate("seen") if caption != OPENING]


def test_reset_goes_back_to_the_opening_in_a_view_that_was_made_later(page):
    type_value(page, 0, 31)
    says(page, "x=31 ")
    page.evaluate(f"{browser.CELLS}.activeCellIndex = 1")
    browser.command(page, "notebook:create-output-view")
    second = page.locator(".jp-LinkedOutputView")
    expect(second.locator(".gd-caption")).to_contain_text("x=31 ")
    second.get_by_role("button", name="Reset").click()
    expect(page.locator(".gd-caption")).to_have_text([OPENING] * 2)


def test_reset_restores_controls_that_are_not_sliders(page):
    code = """import datetime, ipywidgets as w
lab = Live(lambda figure: lambda day, name: f"{day} {name}", "Nothing.",
           day=w.DatePicker(value=datetime.date(2020, 2, 3)), name=w.Text("one")); lab"""
    browser.run_cell(page, 1, code)
    page.locator(".gd-live input[type=date]").fill("2021-04-05")
    page.locator(".gd-live input[type=text]").fill("two")
    says(page, "2021-04-05 two")
    press(page, "Reset")
    says(page, "2020-02-03 one")
    browser.wait_until_idle(page)
    assert ask(page, "lab.controls['day'].value") == "2020-02-03"


def test_a_quick_drag_near_the_kernel_ends_on_the_exact_picture(page):
    track = page.locator(".noUi-base").first.bounding_box()
    x, y = centre(page.locator(".noUi-handle").first)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(track["x"] + 0.91 * track["width"], y, steps=9)
    says(page, f"x={readouts(page)[0]} ")  # with the button still down
    page.mouse.move(track["x"] + 0.43 * track["width"], y, steps=5)
    page.mouse.up()
    says(page, f"x={readouts(page)[0]} ")
    assert 38 < int(readouts(page)[0]) < 48
