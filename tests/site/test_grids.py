import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gdlib.live import choice, log_slider, notches, playable, slider
from tools.site import grids
from tools.site.lesson import LessonError


@st.composite
def controls(draw):
    """Sliders of whole numbers from 0, each with the values that a text names."""
    made = []
    for k in range(draw(st.integers(1, 5))):
        high = draw(st.integers(1, 120))
        values = st.integers(0, high)
        control = slider("x", 0, high, draw(values))
        is_played = k == 0 and draw(st.booleans())
        made.append(
            (playable(control) if is_played else control, draw(st.lists(values, max_size=3)))
        )
    return made


@given(controls(), st.integers(1, 3000), st.booleans())
def test_the_first_grid_has_what_is_named_and_keeps_to_its_budget(made, budget, has_ring):
    axes = [grids.axis("x", control, named) for control, named in made]
    first, *finer = grids.grids(axes, [[0, 1]] if has_ring and len(axes) > 1 else [], budget)
    wanted = [{0, control.max, control.value, *named} for control, named in made]
    assert all(some <= set(taken) for some, taken in zip(wanted, first))
    least = math.prod(max(len(some), min(x.max + 1, 3)) for some, (x, _) in zip(wanted, made))
    assert math.prod(map(len, first)) <= max(budget, least)
    if math.prod(control.max + 1 for control, _ in made) <= budget:
        assert first == [list(range(control.max + 1)) for control, _ in made] and not finer
    for grid in finer:  # the page counts on this, to move a slider without losing a named value
        for (control, _), coarse, fine in zip(made, first, grid):
            assert fine == [control.value] or set(coarse) <= set(fine)


def test_a_thinned_slider_is_evenly_spread_and_prefers_round_numbers():
    (grid,) = grids.grids([grids.axis("x", slider("x", 0, 100, 0), [])], [], 5)
    assert grid == [[0, 20, 50, 70, 100]]


def test_readouts_are_as_the_notebook_writes_them():
    assert grids.readouts(slider("x", -0.5, 0.5, 0.0, 0.25)) == [
        "−0.50",
        "−0.25",
        "0.00",
        "0.25",
        "0.50",
    ]
    shown = grids.readouts(log_slider("x", 0.001, 1000, 1))
    assert (shown[0], shown[60], shown[-1]) == ("0.00100", "1.00", "1000")


@pytest.mark.parametrize(
    "control, value, notch",
    [
        (slider("x", 0, 1, 0.5, 0.1), 0.3, 3),
        (log_slider("x", 0.01, 1, 0.1), 0.05, 35),
        (notches("x", [1, 16, 1081], 1), 1081, 2),
        (choice("x", ["steps", "samples"]), "samples", 1),
    ],
)
def test_a_named_value_finds_its_notch(control, value, notch):
    assert grids.notch_of(control, value) == notch


@pytest.mark.parametrize(
    "control, value",
    [(slider("x", 0, 10, 5), 12), (slider("x", 0, 10, 5), 2.5), (notches("x", [1, 16], 1), 8)],
)
def test_a_value_that_the_slider_lacks_is_refused(control, value):
    with pytest.raises(LessonError, match="'x' cannot be"):
        grids.notch_of(control, value)
