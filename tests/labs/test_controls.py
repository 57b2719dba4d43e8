"""Every lab in the lessons, as it opens and with its controls at every corner."""

import math
import re
import warnings
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from gdlib.live import Live, moving, slider
from gdlib.live.controls import stops, value_at
from gdlib.live.handles import Handle
from gdlib.live.labels import Label
from gdlib.live.marks import EdgeMarks, in_panel, is_outside, visible_parts
from tools.catalogue import labs

each_lab = pytest.mark.parametrize("name", labs())


def moving_lines(axes):
    """What a reader looks for in a panel: not the star, a ring, or the place of a label."""
    return [
        line
        for line in axes.lines
        if line.get_animated()
        and line.get_visible()
        and line.get_gid() != "best"
        and not isinstance(line, Handle)
        and (line.get_linestyle(), line.get_marker(), type(line)) != ("None", "None", Line2D)
    ]


def leaves_ink(line):
    """A line through one point draws nothing, unless it has a marker."""
    is_drawn = len(line.get_xydata()) > 1 or line.get_marker() != "None" or type(line) is not Line2D
    return is_drawn and len(visible_parts(line)[0]) > 0


def faults(lab):
    """What is wrong with the picture as it stands."""
    for number, axes in enumerate(lab.figure.axes):
        lines = moving_lines(axes)
        if axes.name == "3d":
            limits = np.array([axes.get_xlim(), axes.get_ylim(), axes.get_zlim()])
            points = np.concatenate(
                [np.empty((0, 3)), *(np.transpose(k.get_data_3d()) for k in lines)]
            )
            if (
                lines
                and not ((limits[:, 0] <= points) & (points <= limits[:, 1])).all(axis=1).any()
            ):
                yield f"panel {number} is empty"
            continue
        rings = [ring.in_points() for ring in axes.findobj(Handle)]
        if any(math.dist(one, other) < 20 for one, other in combinations(rings, 2)):
            yield f"two rings in panel {number} are too close to tell apart"
        marks = {mark.line: mark for mark in axes.findobj(EdgeMarks)}
        for line in lines:
            if is_outside(in_panel(line)).any() and line not in marks:
                yield f"{line.get_gid()!r} leaves the view with no mark"
        marked = [mark for mark in marks.values() if len(mark.exits)]
        yield from (f"no word of {m.called!r}" for m in marked if m.called not in lab.caption)
        shows = any(map(leaves_ink, lines))
        shows |= any(patch.get_animated() for patch in axes.findobj(Polygon))
        has_data = any(len(line.get_xydata()) > 2 for line in axes.lines if not line.get_animated())
        if lines and not shows and not (marked and (has_data or axes.collections)):
            yield f"panel {number} is empty"


@each_lab
def test_every_corner_draws_quietly_and_shows_something(name, capsys):
    lab = labs()[name]()
    assert not list(faults(lab))
    order = sorted(lab.controls, key=lambda control: control not in lab.redraws)
    ends = [
        [value_at(lab.controls[control], stops(lab.controls[control])[end]) for end in (0, -1)]
        for control in order
    ]
    pictures = set()
    with warnings.catch_warnings(action="error"):
        for corner in product(*ends):
            values = dict(zip(order, corner))
            frame = lab.set(**values).frame(lab.key)
            assert not frame["failed"], (values, frame["caption"])
            assert lab.caption.strip() and not re.search(r"\b(nan|inf)\b|\de[-+]\d", lab.caption)
            assert not list(faults(lab)), values
            pictures.add(frame["svg"])
    assert len(pictures) > 1 and capsys.readouterr() == ("", "")
    assert all(getattr(control, "continuous_update", True) for control in lab.controls.values())


@cache
def opened(name):
    return labs()[name]()


@each_lab
def test_a_frame_is_the_same_whatever_was_drawn_before_it(name):
    lab, rng = opened(name), np.random.default_rng(0)
    first = lab.frame(lab.key)
    for _ in range(4):
        key = lab.key
        for c, (control_name, control) in enumerate(lab.controls.items()):
            if control_name not in lab.redraws:
                places = control.film["values"] if hasattr(control, "film") else stops(control)
                key[c] = places[rng.integers(len(places))]
        assert not lab.frame(key)["failed"], key
        assert lab.frame(lab.key) == first


@each_lab
def test_steps_can_be_played_and_titles_fit(name):
    lab = opened(name)
    assert "step" not in lab.controls or lab.controls["step"].film
    assert not lab.figure.legends
    titles = [axes.title if axes.get_title() else axes._left_title for axes in lab.figure.axes]
    assert all(title.get_text() for title in titles)
    boxes = [title.get_window_extent() for title in titles]
    assert all(box.x0 >= 0 and box.x1 <= lab.figure.bbox.x1 for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


@pytest.mark.parametrize(
    "name, values",
    [
        ("bernoulli_to_sigmoid.fit_by_hand", {"w": 0.5, "b": 5}),
        ("bernoulli_to_sigmoid.fit_by_hand", {"w": 0.5, "b": -5}),
        ("learning_rate.change_the_unit", {"b": 0, "w": -560}),
    ],
)
def test_rings_that_would_meet_stay_apart(name, values):
    assert not list(faults(labs()[name]().set(**values)))


@each_lab
def test_no_words_overlap_in_the_opening_picture(name):
    lab = opened(name)
    lab.frame(lab.key)
    for axes in lab.figure.axes:
        labels = [label for label in axes.findobj(Label) if label.box is not None]
        for one, other in combinations(labels, 2):
            apart = np.abs(one.box[0] - other.box[0]) - one.box[1] - other.box[1]
            assert apart.max() > -3, (one.text, other.text)  # each box has a margin


def test_the_sweep_notices_an_empty_panel_and_an_unmarked_exit():
    def draw(figure):
        axes = figure.subplots()
        line = moving(axes, "line")
        axes.set(xlim=(0, 1), ylim=(0, 1))
        return lambda y: line.set_data([0, 1], [y, y])

    lab = Live(draw, "A level line.", y=slider("y", 0, 2, 0.5, 0.5))
    assert not list(faults(lab))
    assert list(faults(lab.set(y=2))) == ["'line' leaves the view with no mark", "panel 0 is empty"]
    lab.set(y=0.5)["line"].set_data([0.5], [0.5])
    assert list(faults(lab)) == ["panel 0 is empty"]
