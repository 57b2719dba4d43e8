import re
import threading
import warnings
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import ipywidgets
import matplotlib
import pytest

from gdlib.live import Live, choice, moving, slider, style
from gdlib.live.picture import Picture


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


def shown(lab):
    return lab.frame(lab.key, with_still=True)


def test_a_slider_redraws_only_the_overlay(lab):
    before, after = shown(lab), shown(lab.set(power=1))
    assert after["still"] == before["still"] and after["svg"] != before["svg"]
    assert lab.caption == after["caption"] == "power 1"
    assert 'id="line"' in after["svg"] and 'id="line"' not in after["still"]


def test_a_choice_redraws_the_still_layer_and_its_text_stays_text(lab):
    still = shown(lab.set(title="<b>$x_$"))["still"]
    assert "<b>$x_$" in list(ElementTree.fromstring(still).itertext())


def test_a_frame_for_the_browser_leaves_the_figure_where_its_controls_are(lab):
    picture = lab.set(power=2).png()
    assert lab.frame([13, 1])["failed"] and lab.frame([5, 1])["caption"] == "power 5"
    assert (lab.caption, lab.error, lab.controls["power"].value) == ("power 2", None, 2)
    lab.frame([5, 1])
    assert lab["line"].get_xdata()[1] == 100 and lab.png() == picture


def test_a_control_that_is_moved_directly_moves_the_figure(lab):
    lab.controls["power"].value = 3
    assert lab.caption == "power 3" and lab["line"].get_xdata()[1] == 1000


def test_a_runaway_point_keeps_its_direction(lab):
    def slope(power):
        path = re.search(r'<path d="([^"]*)"', shown(lab.set(power=power))["svg"])[1]
        x0, y0, x1, y1 = map(float, re.findall(r"-?[\d.]+", path))
        return (y1 - y0) / (x1 - x0)

    assert slope(30) == pytest.approx(slope(0), rel=1e-2)


def test_an_error_has_no_other_settings_picture_above_it_and_then_clears(lab):
    assert "ArithmeticError: <b>unlucky" in lab.set(power=13).caption
    assert shown(lab)["svg"] == "" and shown(lab)["failed"]
    assert lab.set(power=2).error is None and lab.caption == "power 2"


def test_an_error_in_the_opening_picture_is_the_cells_own():
    with pytest.raises(ZeroDivisionError):
        Live(lambda figure: lambda x: 1 / x, "Nothing.", x=slider("x", 0, 9, 0))


def test_an_error_in_the_still_layer_is_shown_and_other_choices_still_work():
    def draw(figure, kind):
        figure.subplots().set_xscale(kind)
        return lambda: kind

    lab = Live(draw, "Axes.", kind=choice("scale", ["linear", "wrong", "log"]))
    assert shown(lab.set(kind="wrong"))["failed"] and "still" not in shown(lab)
    assert shown(lab.set(kind="log"))["caption"] == "log"


def test_numbers_in_words_keep_their_digits_and_log_ticks_are_true():
    def draw(figure):
        axes = figure.subplots()
        axes.set(
            title="123.456789", yscale="log", ylim=(1, 1e10), yticks=[2e3, 2e5, 5e6, 2e9, 1e10]
        )
        axes.text(0, 1e6, "987.654321", animated=True)
        return lambda x: ""

    frame = shown(Live(draw, "Words.", x=slider("x", 0, 9, 0)))
    words = set(ElementTree.fromstring(frame["still"]).itertext())
    assert {"123.456789", "2,000", "200k", "5M", "2×10⁹", "10¹⁰"} <= words
    assert "987.654321" in frame["svg"]


def test_a_log_axis_keeps_the_labels_that_its_figure_gives_it():
    def draw(figure):
        axes = figure.subplots()
        axes.set(xscale="log", xlim=(1, 2000), yscale="log", ylim=(1, 1e6), yticks=[1e5])
        axes.set_xticks([1, 1081], ["one", "all"])
        axes.yaxis.set_major_formatter("{x:,.0f}")
        return lambda x: ""

    frame = shown(Live(draw, "Labels.", x=slider("x", 0, 9, 0)))
    assert {"one", "all", "100,000"} <= set(ElementTree.fromstring(frame["still"]).itertext())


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


@pytest.mark.parametrize(
    "draw", [lambda figure: lambda run: run.name, lambda figure, run: lambda: run.name]
)
def test_options_that_print_alike_get_their_own_frames(draw):
    class Run:
        def __init__(self, name):
            self.name = name

        def __repr__(self):
            return "<a run>"

    lab = Live(draw, "A run.", run=ipywidgets.Dropdown(options=[Run("one"), Run("two")]))
    assert [lab.frame([k])["caption"] for k in (0, 1, 0)] == ["one", "two", "one"]


def test_a_control_cannot_take_the_name_of_the_size():
    with pytest.raises(TypeError, match="Give the control another name"):
        Live(lambda figure: lambda size: "", "Nothing.", size=slider("batch size", 1, 9, 1))


def test_reset_keeps_its_place_while_new_limits_allow_it(lab):
    picture, power = Picture(lab.set(power=2)), lab.controls["power"]
    power.value, power.max = 6, 10
    assert picture.plan["controls"][0]["opening"] == 2
    power.min = 4
    assert picture.plan["controls"][0]["opening"] == 6
