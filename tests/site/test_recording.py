import itertools
import re

import ipywidgets as widgets
import pytest

from gdlib.live import Live, Still, choice, draggable, moving, playable, slider
from tests.site.reading import frames_of
from tools.site import panels
from tools.site.figures import figure
from tools.site.lesson import LessonError
from tools.site.recording import record


def walker(size=(5, 4)):
    """A dot that walks from (0, start) to the right, on axes that fill the figure."""

    def draw(figure, scale):
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 4), ylim=(0, 10 if scale == "near" else 20))
        dot = moving(axes, "dot", marker="o")
        draggable(axes, y="start", at=lambda start: (2, start))

        def update(start, step):
            dot.set_data([step], [start])
            return f"{scale} {start} {step:.3f} </script>"

        return update

    return Live(
        draw,
        "A dot",
        size,
        scale=choice("<i>scale</i>", ["near", "far"]),
        start=slider("start", 1, 9, 3),
        step=playable(slider("step", 0, 4, 1), seconds=0.4, glide=True),
    )


def test_each_frame_draws_the_dot_where_its_positions_say(tmp_path):
    plan = record(walker(), [], tmp_path)
    frames = frames_of(tmp_path, plan["wide"])
    assert set(frames) == {key for grid in plan["grids"] for key in itertools.product(*grid)}
    assert (
        len(frames) == 2 * 9 * 5 + 8
    )  # every setting, and two pictures between each pair of steps
    for (scale, start, tick), frame in frames.items():
        assert frame["caption"].startswith(f"{['near', 'far'][scale]} {start + 1} {tick / 3:.3f}")
        x, y = re.search(r'id="dot".*?<use[^>]* x="(.*?)" y="(.*?)"', frame["svg"]).groups()
        assert float(x) == pytest.approx(360 * tick / 3 / 4, abs=0.11)
        assert float(y) == pytest.approx(288 * (1 - (start + 1) / [10, 20][scale]), abs=0.11)


def test_a_draft_has_the_named_values_in_every_combination(tmp_path):
    plan = record(walker(), [{"start": 6}, {"step": 3}], tmp_path, draft=True)
    captions = [frame["caption"] for frame in frames_of(tmp_path, plan["wide"]).values()]
    assert "far 6 3.000 </script>" in captions and len(captions) == 2 * 4 * 4


def test_a_name_that_is_no_controls_is_refused(tmp_path):
    with pytest.raises(LessonError, match=r"controls \['scale', 'start', 'step'\], not \['rate'\]"):
        record(walker(), [{"rate": 1}], tmp_path, draft=True)


def test_a_figure_with_a_text_box_has_no_plan(tmp_path):
    live = Live(lambda figure: lambda word: word, "A word", word=widgets.Text("a"))
    assert record(live, [], tmp_path, draft=True) is None


def test_labels_and_captions_stay_text(tmp_path):
    html = figure(record(walker(), [], tmp_path, draft=True) | {"folder": ""}, "")
    assert html.count("</script>") == 1 and "<i>" not in html


def test_one_wide_panel_is_recorded_again_for_a_phone(tmp_path):
    plan = record(walker((9, 4)), [], tmp_path, draft=True, phone_width=7)
    assert plan["narrow"]["size"][0] == 7 and plan["wide"]["size"] == (9, 4)
    assert set(frames_of(tmp_path, plan["narrow"])) == set(frames_of(tmp_path, plan["wide"]))


@pytest.mark.parametrize("mosaic, sharey", [("AB;CC", False), ("AB", True)])
def test_panels_that_cannot_be_cut_apart_are_stacked_with_their_numbers_and_titles(mosaic, sharey):
    def draw(figure):
        for axes in figure.subplot_mosaic(mosaic, sharey=sharey).values():
            axes.set_title("A title that is far too long for a phone, " * (2 - sharey))

    still = Still(draw, "Panels", (10, 4))
    still.frame([], with_still=True)
    assert not panels.can_be_cut(still)
    stacked = panels.in_one_column(still, 6)
    stacked.frame([], with_still=True)
    boxes = [axes.get_tightbbox() for axes in stacked.figure.axes]
    assert all(upper.y0 >= lower.y1 for upper, lower in itertools.pairwise(boxes))
    assert all(box.x0 >= 0 and box.x1 <= 6 * 72 for box in boxes)
    assert all(axes.get_yticklabels() for axes in stacked.figure.axes)


@pytest.mark.parametrize(
    "mosaic, count", [("A", 1), ("AB", 2), ("ABC", 3), ("AB;CD", 2), ("AB;CC", 3)]
)
def test_the_parts_cover_the_figure_and_cut_no_panel(mosaic, count):
    still = Still(lambda figure: figure.subplot_mosaic(mosaic) and None, "Panels", (10, 4))
    still.frame([], with_still=True)
    parts = panels.parts(still)
    assert len(parts) == count
    assert sum(width * height for _, _, width, height in parts) == pytest.approx(1, abs=0.001)
    for box in (axes.get_position() for axes in still.figure.axes):
        assert any(
            left <= box.x0
            and box.x1 <= left + width
            and top <= 1 - box.y1
            and 1 - box.y0 <= top + height
            for left, top, width, height in parts
        )
