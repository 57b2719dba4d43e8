"""The appendix: its figures recomputed, and the marking of its quiz."""

from fractions import Fraction

import numpy as np
import sympy
from scipy import stats

import gdlib as gd
from gdlib.exercises.appendix_maths import reading_list
from gdlib.labs import appendix_maths
from gdlib.labs.appendix_maths.exercises import QUIZ
from gdlib.live.labels import Label
from tests.labs.reference import close

RIGHT_OPTIONS = {"try_two_routes": "$7$", "try_shapes": "3 entries"}


def test_tangent():
    lab = appendix_maths.tangent()
    for x in (-3, 0, 1.5):
        close(np.polyfit(*lab.set(x=x)["tangent"].get_data(), 1), [2 * x, -(x**2)])
        close(lab["rise"].get_xydata(), [[x + 1, x**2], [x + 1, x**2 + 2 * x]])
        close(lab["drag x"].get_xydata(), [[x, x**2]])
    assert lab.set(x=-1e-16).caption == "At x = 0 the slope is 0."


def test_logarithms():
    lab = appendix_maths.logarithms()
    assert lab.figure.axes[0].get_aspect() == 1
    assert lab.caption == "exp turns 2 into 7.389, and ln turns 7.389 back into 2."
    for x in (-2, 0, 1.5):
        close(lab.set(x=x)["on ln"].get_xydata(), [[np.e**x, x]])
        close(lab["drag x"].get_xydata(), [[x, np.e**x]])


def test_chain():
    lab = appendix_maths.chain()
    for h, stretch in [(0.1, "3 × 6.3 = 18.9 "), (0.01, "3 × 6.03 = 18.09 ")]:
        lab.set(nudge=h)
        close([lab[name].get_xdata()[1] for name in "xuy"], [1, 3, 18 + 9 * h])
        close(lab["drag nudge"].get_xydata(), [[18 + 9 * h, 2]])
        assert stretch in lab.caption


def test_vector():
    lab = appendix_maths.vector().set(first=3, second=0.5)
    close(lab["v"].get_xydata(), [[0, 0], [3, 0.5]])
    close(lab["v after u"].get_xydata(), [[1, 2], [4, 2.5]])
    close(lab["u + v"].get_xydata(), [[0, 0], [4, 2.5]])
    assert "3² + 0.5² = 9.25." in lab.caption


def test_no_name_in_a_sum_of_vectors_lies_on_another_arrow():
    lab = appendix_maths.vector()
    for first, second in [(4, 3), (5.5, 0), (0, 3), (0, 4), (0.5, 4), (1, 4)]:
        axes = lab.set(first=first, second=second).figure.axes[1]
        lab.frame(lab.key)
        for label in axes.findobj(Label):
            centre, half = label.box
            for arrow in {lab["u"], lab["v after u"], lab["u + v"]} - {label.line}:
                pixels = axes.transData.transform(np.linspace(*arrow.get_xydata(), 200))
                points = (pixels - axes.bbox.p0) / label.point
                assert (abs(points - centre) > half).any(axis=1).all(), (first, second, label.text)


def test_growth():
    lab = appendix_maths.growth()
    for base, ratio in [(2, "0.69"), (2.72, "1.00"), (3, "1.10")]:
        x, heights = lab.set(base=base)["power"].get_data()
        close(heights, base**x)
        nudged = (base ** (x + 1e-6) - base ** (x - 1e-6)) / 2e-6
        np.testing.assert_allclose(lab["slope"].get_ydata(), nudged, rtol=1e-7)
        assert f"{ratio} times" in lab.caption


def test_dot_product():
    lab = appendix_maths.dot_product()
    for v, foot, dot in [
        ((1, 2), (1.6, 1.2), "10"),
        ((-3, 4), (0, 0), "0"),
        ((-4, -3), (-4, -3), "−25"),
    ]:
        close(lab.set(first=v[0], second=v[1])["shadow"].get_xydata(), [(0, 0), foot])
        close(lab["drop"].get_xydata(), [v, foot])
        assert f"= {dot}. " in lab.caption


def test_four_directions():
    panel = appendix_maths.four_directions().figure.axes[0]
    labelled = [label for label in panel.findobj(Label) if ":" in label.text]
    assert [label.text.split(": ")[1] for label in labelled] == ["12", "9", "15", "0"]
    for label in labelled:
        here, tip = label.line.get_xydata()
        (a, c), slope = here + 1e-7 * (tip - here), float(label.text.split(": ")[1])
        close([np.hypot(*tip - here), (a**2 * c - 18) / 1e-7], [1, slope], atol=1e-4)


def test_each_side_in_two_shadows_is_as_long_as_it_says():
    for panel in appendix_maths.two_shadows().figure.axes:
        corners = panel.patches[0].get_xy()
        sides = [label for label in panel.findobj(Label) if label.text[0].isdigit()]
        close([float(Fraction(side.text)) for side in sides], np.hypot(*np.diff(corners, axis=0).T))
        close([side.line.get_xydata()[0] for side in sides], (corners[:-1] + corners[1:]) / 2)


def test_turn_the_cut():
    t, lab = sympy.Symbol("t"), appendix_maths.turn_the_cut()
    for angle, curvature in [(0, 2), (45, 3), (135, 1)]:
        a, c = t * sympy.cos(sympy.rad(angle)), t * sympy.sin(sympy.rad(angle))
        J = a**2 + a * c + c**2
        assert J.diff(t, 2).expand() == curvature
        assert lab.set(angle=angle).caption.endswith(f"curvature is {curvature}.")
        close(lab["cut"].get_xydata(), [[float(x.subs(t, end)) for x in (a, c)] for end in (-2, 2)])
        tangent = J.subs(t, 1) + J.diff(t).subs(t, 1) * (t - 1)
        for name, formula in [("parabola", J), ("tangent", tangent), ("touch", J)]:
            distances, heights = lab[name].get_xydata().T
            close(heights, sympy.lambdify(t, formula)(distances))


def test_bowl_axes():
    a, c = sympy.symbols("a c")
    J, lab = a**2 + a * c + c**2, appendix_maths.bowl_axes()
    for v, said in [((1, 0), "one side"), ((0.7, 0.7), "3 times"), ((0.5, -0.5), "1 times")]:
        at = dict(zip((a, c), v))
        slopes = [float(J.diff(x).subs(at)) for x in (a, c)]
        close(lab.set(a=v[0], c=v[1])["gradient"].get_xydata(), [v, np.add(v, slopes)])
        close(lab["walk"].get_xydata(), [(0, 0), v])
        close(sympy.lambdify((a, c), J)(*lab["oval"].get_data()), float(J.subs(at)))
        assert said in lab.caption
    rings = lab.figure.axes[0].collections[-1]
    for level, (ring, *_) in zip(rings.levels, rings.allsegs):
        np.testing.assert_allclose(sympy.lambdify((a, c), J)(*ring.T), level, atol=0.01)


def test_spread():
    lab = appendix_maths.spread()
    for last, sides in [(11, [4, 2, 0, 6, 14**0.5]), (3, [2, 0, 2, 0, 2**0.5])]:
        lab.set(last=last)
        for k, side in enumerate(sides):
            close(np.ptp(lab[f"square {k}"].get_xy(), axis=0), [side, side])
        assert f"Variance {sides[4] ** 2:.0f}, standard deviation {sides[4]:.2f}" in lab.caption


def test_density():
    lab = appendix_maths.density()
    for width in (0.01, 0.1, 0.6):
        x, heights = lab.set(width=width)["strip"].get_xy()[1:-2].T
        close(x[[0, -1]], [-width / 2, width / 2])
        close(heights, stats.norm.pdf(x, scale=0.1))
        assert f"is {2 * stats.norm.cdf(width / 2, scale=0.1) - 1:.3f}." in lab.caption


def test_sums_has_a_square_for_each_unit():
    adding, copying = appendix_maths.sums().figure.axes
    assert (len(adding.patches), len(copying.patches)) == (2 + 5 + 9, 2 + 6 + 24)


def test_slices_lie_on_the_surface_and_their_triangles_have_its_slopes():
    solid, *cuts = appendix_maths.slices().figure.axes
    for line in solid.lines[-3:]:
        a, c, f = map(np.array, line.get_data_3d())
        close(f, a * a * c)
    for axes, slope in zip(cuts, [2 * 3 * 2, 3**2], strict=True):
        close(np.ptp(axes.patches[0].get_xy(), axis=0), [1, slope])


def test_the_two_strips_have_the_areas_written_on_them():
    whole, top, side, corner = (
        part.get_width() * part.get_height()
        for part in appendix_maths.two_strips().figure.axes[0].patches
    )
    h = 0.2
    close([top, side, whole + top + side + corner], [8 * h, 2 * h, 2 * (1 + h) * (4 + h)])


def test_independence_marks_the_throws_in_both_events():
    left, right = appendix_maths.independence().figure.axes
    close(left.lines[1].get_xydata(), [(a, c) for a in (2, 4, 6) for c in (5, 6)])
    close(right.lines[1].get_xydata(), [(6, c) for c in range(1, 7)])


def test_the_reading_list_links_the_sections_of_missed_questions():
    for task in QUIZ:
        task.check(task.reference)
    assert "9 of 9 passed" in reading_list() and "You can skip" in reading_list()
    gd.exercise("quiz_matrix").check(17)
    assert "8 of 9 passed" in reading_list()
    assert ": [Vectors](#Vectors), [Matrices](#Matrices)." in reading_list()


def test_the_tip_reaches_the_other_whole_vectors_of_length_five():
    lab = appendix_maths.vector()
    for v in [(3, 4), (5, 0)]:
        close(lab.set(first=v[0], second=v[1])["v"].get_xydata()[-1], v)
        assert lab["u + v"].get_ydata()[-1] < lab["u + v"].axes.get_ylim()[1]
