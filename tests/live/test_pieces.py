"""Handles, edge marks, labels, maps and colours."""

import io
from itertools import combinations, permutations
from xml.etree import ElementTree

import ipywidgets
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_rgb
from PIL import Image

import gdlib as gd
from gdlib.live import Live, Still, draggable, log_slider, moving, slider, style
from gdlib.live.drawing import steps_to_stay, trouble, troubles, until
from gdlib.live.labels import Label, note, tag
from gdlib.live.maps import MovingBowl, contour_map
from gdlib.live.marks import EdgeMarks, moving_dots, visible_parts, watch
from gdlib.live.numbers import decimal_text, fixed_text, power_text, short_text, vector_text


def blank(figure, **settings):
    axes = figure.subplots()
    axes.set(**{"xlim": (0, 1), "ylim": (0, 1)} | settings)
    return axes


def svg_of(lab):
    return ElementTree.fromstring(lab.frame(lab.key)["svg"])


def test_a_track_says_where_the_ring_is_really_drawn_at_each_notch():
    def draw(figure):
        axes = blank(figure, xlim=(0.001, 10), xscale="log", ylim=(-1, 9))
        draggable(axes, x="rate", y="w", at=lambda rate, w, b: (rate, b + w**2))
        return lambda rate, w, b: ""

    sliders = {"b": slider("", 0, 2, 0), "rate": log_slider("", 0.01, 1, 0.1)}
    lab = Live(draw, "A ring.", size=(5, 4), w=slider("", 0, 2, 1, 0.5), **sliders)
    for b in (0, 2):
        across, up = lab.set(b=b).frame(lab.key)["handles"][0]["tracks"]
        assert (across["control"], up["control"]) == (2, 0)
        for rate_notch, w_notch in [(0, 4), (100, 0), (37, 2)]:
            lab.set(rate=10 ** (-2 + 0.02 * rate_notch), w=w_notch / 2)
            ring = svg_of(lab).find(".//*[@id='drag rate w']//{*}use")
            assert float(ring.get("x")) == pytest.approx(
                360 * across["places"][rate_notch], abs=0.2
            )
            assert float(ring.get("y")) == pytest.approx(288 * up["places"][w_notch], abs=0.2)


@pytest.mark.parametrize(
    "tie, said",
    [({"x": "b", "y": "v"}, "names 'v'.*'b', 'w'"), ({"x": "b"}, "one of them and `at`")],
)
def test_a_ring_that_is_tied_wrongly_says_how(tie, said):
    def draw(figure):
        draggable(blank(figure), **tie)

    with pytest.raises(ValueError, match=said):
        Live(draw, "A ring.", b=slider("", 0, 1, 0), w=slider("", 0, 1, 0))


def one_line(points, **look):
    def draw(figure):
        line = moving(blank(figure), "line", "the path", **look)
        line.set_data(*np.transpose(points))

    lab = Live(draw, "A line.")
    return lab, lab.figure.findobj(EdgeMarks)[0].exits.clip(0, 1)


@pytest.mark.parametrize(
    "points, look, places",
    [
        ([(0, 0), (1, 1)], {}, []),
        ([(0.5, 0.5), (2.5, 1.5)], {}, [(1, 0.75)]),
        ([(0.5, 0.5), (0.5, -1e300)], {}, [(0.5, 0)]),
        ([(0.2, 0.5), (0.2, 3), (0.7, 3), (0.7, 0.5)], {}, [(0.2, 1), (0.7, 1)]),
        (
            [point for x in (0.2, 0.5, 0.8) for point in [(x, 0), (x, 2), (np.nan, 0)]],
            {},
            [(0.2, 1), (0.5, 1), (0.8, 1)],
        ),
        ([(-1, 0.5), (2, 0.5)], {"endless": True}, []),
        ([(-1, 2), (2, 2)], {"endless": True}, [(0.5, 1)]),
        ([(0.1, 0.1), (0.2, 0.2), (np.nan, 0), (0.3, 2), (0.3, 3)], {}, [(0.3, 1)]),
        ([(0.5, 0.5), (0.3, 7), (-2, 0.4)], {"linestyle": "", "marker": "o"}, [(0, 0.4), (0.3, 1)]),
    ],
)
def test_what_leaves_the_view_is_marked_where_it_leaves_and_named(points, look, places):
    lab, exits = one_line(points, **look)
    assert sorted(set(map(tuple, exits.round(4).tolist()))) == places
    assert ("the path" in lab.caption) == bool(places)


@settings(max_examples=25, deadline=None)
@given(st.lists(st.integers(-20, 30), min_size=4, max_size=4))
def test_the_visible_part_of_a_line_is_what_sampling_it_finds(numbers):
    start, end = np.reshape(numbers, (2, 2)) / 10 + [0.013, 0.027]
    starts, ends = visible_parts(one_line([start, end])[0]["line"])
    samples = np.linspace(start, end, 20001)
    inside = samples[((samples >= 0) & (samples <= 1)).all(axis=1)]
    assert len(starts) == min(len(inside), 1)
    if len(inside):
        np.testing.assert_allclose([starts[0], ends[0]], inside[[0, -1]], atol=1e-3)


@pytest.mark.parametrize("y", [0, 0.5, 1])
def test_labels_at_one_spot_stay_apart_inside_the_panel_and_stay_text(y):
    names = ["<b>one</b>", "$two$ & 二", "three"]

    def draw(figure):
        for name in names:
            line = moving(figure.gca(), name)
            line.set_data([0, 1], [y, y])
            tag(line, name)
        figure.gca().set(xlim=(0, 1), ylim=(0, 1))
        return lambda x: ""

    lab = Live(draw, "Three lines.", x=slider("", 0, 1, 0))
    texts = list(svg_of(lab).iterfind(".//{*}text"))
    assert [text.text for text in texts] == names
    heights = [float(text.get("y")) for text in texts]
    assert all(abs(one - other) >= 11 for one, other in combinations(heights, 2))
    panel = lab.figure.gca().bbox.size
    for centre, half in (label.box for label in lab.figure.findobj(Label)):
        assert (centre - half >= -1e-9).all() and (centre + half <= panel + 1e-9).all()


@pytest.mark.parametrize("marker", "osD")
def test_dots_look_like_markers(marker):
    x, y = np.random.default_rng(0).uniform(0.1, 0.9, (2, 30))

    def picture(add):
        def draw(figure):
            look = {"color": "black", "marker": marker, "markersize": 9, "markeredgewidth": 0}
            add(blank(figure), "dots", linestyle="", **look).set_data(x, y)

        return 255.0 - np.array(Image.open(io.BytesIO(Still(draw, "Dots.").png())).convert("L"))

    ours, usual = picture(moving_dots), picture(moving)
    assert np.abs(ours - usual).sum() < 0.12 * usual.sum()


def written_heights(lab):
    for label in lab.figure.findobj(Label):
        if label.minor and len(label.line.get_xydata()):
            yield (
                label.line.get_xydata()[0],
                float(label.text.replace("k", "e3").replace("M", "e6")),
            )


@pytest.mark.parametrize("scale, lift", [(0.01, 0), (1, 0), (3000, 0), (1, 40), (1, 900)])
def test_each_height_on_a_map_is_the_loss_where_it_is_written(scale, lift):
    X, y = scale * np.array([[1, 0.5], [0, 2], [0, 0]]), [0, 0, lift]
    loss = gd.SquaredError(X, y, intercept=False)
    lab = Still(lambda figure: contour_map(figure.gca(), loss, (-3, 3), (-3, 3), [0, 0]), "A map.")
    heights = list(written_heights(lab))
    assert len(heights) >= 3
    for theta, written in heights:
        floor = lift**2 / 6
        assert written - floor == pytest.approx(np.sum((X @ theta) ** 2) / 6, rel=0.02)


def test_each_height_on_a_moving_bowl_is_true():
    hessian = np.array([[3.0, 1], [1, 2]])

    def draw(figure):
        MovingBowl(blank(figure, xlim=(-5, 5), ylim=(-5, 5)), [2, 8, 20]).show(hessian)

    heights = list(written_heights(Still(draw, "A bowl.")))
    assert [written for _, written in heights] == [2, 8, 20]
    assert [e @ hessian @ e / 2 for e, _ in heights] == pytest.approx([2, 8, 20])


@pytest.mark.parametrize(
    "heights, step", [([0, 1], 0), ([5, 0, 2, 1, 0], 3), ([5, 0, 2], 3), ([5, 0, np.nan], 3)]
)
def test_a_run_finishes_only_when_it_stays_below_the_line(heights, step):
    assert steps_to_stay(np.array(heights), 1) == step


@given(st.floats(0, 6))
def test_until_ends_where_interpolation_says(step):
    rows = np.array([[0, 5], [1, 3], [4, 4], [9, -2], [7, 0]])
    wanted = [np.interp(step, range(5), column) for column in rows.T]
    np.testing.assert_allclose(
        until(rows, step), [*rows[: min(int(np.ceil(step)), 4)], wanted], atol=1e-12
    )


@pytest.mark.parametrize(
    "path, step, said",
    [
        ([1, 0.5, 0], 2, ""),
        ([1, 0.5, 2], 1, ""),
        ([1, 0.5, 2], 2, "got worse"),
        ([1, 5, 0], 2, "leapt far above"),
        ([1, -3, 20], 2, "diverged"),
    ],
)
@pytest.mark.filterwarnings("ignore::gdlib.DivergenceWarning")
def test_trouble_judges_the_whole_run_so_far(path, step, said):
    loss = gd.SquaredError([1], [0], intercept=False)
    sentence = trouble(gd.Trace(loss, np.array(path, float)[:, None], np.arange(3)), step=step)
    assert said in sentence and bool(sentence) == bool(said)


@pytest.mark.parametrize("end, said", [(3, ""), (1.9, "got worse"), (12, "diverged")])
@pytest.mark.filterwarnings("ignore::gdlib.DivergenceWarning")
def test_trouble_judges_a_loss_that_is_below_zero(end, said):
    loss = gd.Poisson([1], [20], intercept=False)
    trace = gd.Trace(loss, np.array([[2.0], [end]]), np.arange(2))
    assert trace.losses[0] < 0 and said in trouble(trace) and bool(trouble(trace)) == bool(said)


# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear RGB.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def as_seen(colour, eye):
    """The colour in CIELAB, where a distance of 2 can just be noticed."""
    linear = np.clip(EYES[eye] @ ((np.array(to_rgb(colour)) + 0.055) / 1.055) ** 2.4, 0, 1)
    x, y, z = np.cbrt(TO_XYZ @ linear / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize(
    "together",
    [
        "BATCH SGD MINI_BATCH DECAYING",
        "BATCH MOMENTUM NESTEROV",
        "BATCH RMSPROP ADAM",
        "BATCH NEWTON BFGS",
        "BATCH LOCAL_STEPS DELAYED",
        "BATCH YOURS",
        "SQUARED_ERROR CROSS_ENTROPY",
        "LABEL_0 LABEL_1 LABEL_2",
    ],
)
def test_colours_that_share_a_figure_differ_from_each_other_and_from_the_map(together):
    colours = [getattr(style, name)["color"] for name in together.split()]
    ground = style.LANDSCAPE(np.linspace(0, 1, 5))
    for eye in EYES:
        pairs = [*combinations(colours, 2), *((c, shade) for c in colours for shade in ground)]
        assert min(np.linalg.norm(as_seen(a, eye) - as_seen(b, eye)) for a, b in pairs) > 25


def with_lines(lines, tagged=False):
    """A lab in the unit square, whose lines may leave it. Each is given as (x, y)."""

    def draw(figure):
        axes = blank(figure)
        for name, points in lines.items():
            line = moving(axes, name, called=name, marker="o")
            line.set_data(*points)
            if tagged:
                tag(line, name)
        return lambda x: ""

    lab = Live(draw, "Lines.", x=slider("", 0, 1, 0))
    lab.frame(lab.key)
    return lab


@pytest.mark.parametrize(
    "x, y, symbol", [(0.5, 2, "▲"), (0.5, -2, "▼"), (-2, 0.5, "◄"), (2, 0.5, "►"), (2, -2, "◢")]
)
def test_the_caption_shows_the_mark_as_it_points(x, y, symbol):
    assert with_lines({"dot": ([x], [y])}).caption == f"Off the edge ({symbol}): dot."


@pytest.mark.parametrize("top, marks", [(0.9, 0), (2, 1)])
def test_a_still_lines_edge_mark_reaches_the_browser(top, marks):
    def draw(figure):
        watch(*blank(figure).plot([0.5, 0.5], [0.5, top], color="#123456"), "the line")
        return lambda x: ""

    lab = Live(draw, "A line that never moves.", x=slider("x", 0, 1, 0))
    assert lab.frame(lab.key)["svg"].count("fill: #123456") == marks


def test_every_crossing_of_a_zigzag_is_marked_but_not_twice_in_one_place():
    for spread, count in [(0.8, 12), (0.001, 2)]:
        lab = with_lines({"zigzag": (0.1 + np.linspace(0, spread, 7), [-1, 2] * 3 + [-1])})
        assert len(lab.figure.findobj(EdgeMarks)[0].exits) == count


@pytest.mark.parametrize("heights", list(permutations([0.5, 0.51, 0.54])))
@pytest.mark.parametrize("lift", [-0.47, 0, 0.43])
def test_crowded_labels_keep_the_order_of_their_points(heights, lift):
    lab = with_lines({f"run {y}": ([0.5], [y + lift]) for y in heights}, tagged=True)
    placed = np.array([label.box[0, 1] for label in lab.figure.findobj(Label)])
    assert (np.diff(placed[np.argsort(heights)]) >= 11).all()


def test_marks_that_point_different_ways_get_no_symbol_in_the_caption():
    lab = with_lines({"high": ([0.5], [2]), "low": ([0.5], [-2])})
    assert lab.caption == "Off the edge (see the triangles): high, low."


@pytest.mark.parametrize("y", [0.01, 0.99, 1.5])
def test_a_label_in_a_corner_covers_neither_its_point_nor_its_edge_mark(y):
    lab = with_lines({"corner": ([0.99], [y])}, tagged=True)
    centre, half = lab.figure.findobj(Label)[0].box
    assert (np.abs(centre - lab.figure.gca().bbox.size * [0.99, min(y, 0.985)]) > half + 2).any()


@pytest.mark.parametrize("rise", np.arange(0, 0.2, 0.02))
def test_a_crowded_label_never_moves_onto_its_own_point(rise):
    def draw(figure):
        axes = blank(figure)
        note(axes, 0.5, 0.5 + rise, "in the way")
        dot = moving(axes, "dot", marker="o")
        dot.set_data([0.5], [0.5])
        tag(dot, "name", "above", gap=15)
        return lambda x: ""

    lab = Live(draw, "Words.", x=slider("", 0, 1, 0))
    svg_of(lab)
    centre, half = lab.figure.findobj(Label)[-1].box
    assert abs(centre[1] - lab.figure.gca().bbox.height / 2) > half[1] + 5


@pytest.mark.parametrize("x, words", [(0.5, ["name"]), (0.9, ["name", "99%"])])
def test_an_optional_label_is_left_out_where_another_stands(x, words):
    def draw(figure):
        axes = blank(figure)
        note(axes, x, 0.5, "99%", optional=True).set_animated(True)
        note(axes, 0.5, 0.5, "name").set_animated(True)
        return lambda x: ""

    lab = Live(draw, "Words.", x=slider("", 0, 1, 0))
    assert [text.text for text in svg_of(lab).iterfind(".//{*}text")] == words


def ring_on(**controls):
    def draw(figure):
        draggable(blank(figure), x="b", at=lambda b: (b / 10, 0.5))
        return lambda b: ""

    return Live(draw, "A ring.", **controls)


def test_a_track_follows_its_sliders_new_limits():
    lab = ring_on(b=slider("", 0, 5, 2))
    for top in (5, 10, 3):
        lab.controls["b"].max = top
        assert len(lab.frame(lab.key)["handles"][0]["tracks"][0]["places"]) == top + 1


def test_a_ring_on_a_text_box_is_refused():
    with pytest.raises(ValueError, match="'b' has no notches"):
        ring_on(b=ipywidgets.FloatText(2))


@pytest.mark.filterwarnings("ignore::gdlib.DivergenceWarning")
def test_runs_with_the_same_trouble_share_a_sentence():
    loss = gd.SquaredError([1], [0], intercept=False)
    rates = {"one": 5, "two": 0.5, "three": 6, "four": 2.001}
    said = troubles(
        {name: gd.gradient_descent(loss, rates[name], 99, start=[1]) for name in rates}, 99
    )
    assert said.startswith("One and three diverged, and had to be stopped early. Four got worse")


@given(st.floats(1e-30, 1e30), st.integers(1, 4))
@settings(derandomize=True)
def test_numbers_written_for_beginners_read_back_rightly(value, digits):
    first, _, power = power_text(value, digits).rpartition("10")
    power = power.translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
    rounded = float(f"{value:.{digits}g}")
    assert float(f"{first.rstrip('×') or 1}e{power}") == rounded
    assert float(decimal_text(value, digits)) == rounded and "e" not in decimal_text(value, digits)


@pytest.mark.parametrize(
    "value, decimals, fixed, short",
    [(-1234.5, 2, "−1,234.50", "−1,234.5"), (-0.001, 2, "0.00", "0"), (100, 0, "100", "100")],
)
def test_a_number_reads_as_on_paper(value, decimals, fixed, short):
    assert (fixed_text(value, decimals), short_text(value, decimals)) == (fixed, short)
    entry, twenty = vector_text([value, 20], decimals).strip("()").split(",")
    assert (entry, twenty) == (short.replace(",", ""), " 20")
