import json
from datetime import date

import ipywidgets as widgets
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdlib.live import Live, choice, log_slider, notches, playable, slider
from gdlib.live.controls import PICTURES_A_SECOND, stops, value_at


def test_stops_are_the_notches_and_include_an_end_that_is_off_them():
    assert stops(slider("", -0.3, 0.3, 0, 0.1)) == [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]
    assert stops(slider("", 0, 10, 0, 4)) == [0, 4, 8, 10]
    assert stops(notches("", [1, 8, 64], 8)) == [0, 1, 2]
    assert stops(widgets.Text()) == [] and len(stops(slider("", 0, 10**9, 0))) <= 2001


@given(st.floats(-8, 3), st.floats(0.1, 6), st.floats(0, 1))
def test_a_log_slider_has_a_notch_on_its_opening_value_and_few_enough_to_fetch(low, decades, share):
    value = 10 ** (low + share * decades)
    places = np.array(stops(log_slider("", 10**low, 10 ** (low + decades), value)))
    assert np.abs(places / value - 1).min() < 1e-9 and len(places) <= 123
    assert np.ptp(np.diff(np.log(places[:-1])) if len(places) > 2 else [0]) < 1e-9


def test_a_position_from_the_browser_becomes_the_controls_own_kind_of_value():
    assert repr(value_at(slider("", 0, 1, 0, 0.5), 1)) == "1.0"
    assert value_at(choice("", ["a", "b"]), 1) == "b"
    assert value_at(notches("", [("one", 1), ("ten", 10)], 1), 1) == 10


def test_a_film_lasts_as_asked_and_has_fractions_only_if_it_glides():
    plain = playable(slider("", 1, 5, 1), seconds=2).film
    gliding = playable(slider("", 1, 5, 1), seconds=2, glide=True).film
    assert len(plain["values"]) == 2 * PICTURES_A_SECOND + 1 and plain["every"] == 15
    assert set(map(repr, plain["values"])) == set("12345")
    np.testing.assert_allclose(gliding["values"], np.linspace(1, 5, 61))
    assert set(map(repr, gliding["values"][::15])) == set("12345")


def test_what_cannot_be_played_is_refused_by_name():
    with pytest.raises(ValueError, match="at least two notches"):
        playable(widgets.Checkbox())
    with pytest.raises(ValueError, match="nothing between listed values"):
        playable(notches("", [1, 2], 1), glide=True)
    one, two = (playable(slider("", 0, 9, 0)) for _ in range(2))
    with pytest.raises(ValueError, match="only one playable"):
        Live(lambda figure: None, "Nothing.", one=one, two=two)


@pytest.mark.parametrize(
    "make",
    [
        lambda: widgets.SelectMultiple(options="abc", value=["a", "c"]),
        lambda: widgets.SelectionRangeSlider(options="abc", index=(0, 2)),
        lambda: widgets.Dropdown(options=["a"], value=None),
        lambda: widgets.DatePicker(value=date(2020, 1, 2)),
        lambda: widgets.FloatSlider(2, step=None),
        lambda: widgets.FloatRangeSlider(value=(1, 2)),
        lambda: widgets.Checkbox(True),
        lambda: widgets.Text("<b>"),
    ],
)
def test_any_plain_widget_reaches_update_from_the_browser_as_it_does_from_python(make):
    lab = Live(lambda figure: lambda x: repr(x), "Nothing.", x=make())
    assert "image/png" in lab._repr_mimebundle_()[0]
    assert lab.frame(json.loads(json.dumps(lab.key)))["caption"] == repr(lab.controls["x"].value)


def test_a_film_follows_new_limits_and_a_tiny_step_has_a_readout():
    control = playable(slider("", 0, 10, 0))
    control.max = 4
    assert set(control.film["values"]) == {0, 1, 2, 3, 4}
    assert [slider("", 0, 1.0, 0, step).readout_format for step in (1e-5, 0.25, 1)] == [
        ".5f",
        ".2f",
        ".0f",
    ]
