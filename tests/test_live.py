import re
from xml.etree import ElementTree

import pytest

from gdlib.live import Live, choice, moving, slider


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
