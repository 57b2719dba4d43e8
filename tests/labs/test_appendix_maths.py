"""The appendix: its figures recomputed, and the marking of its quiz."""

import numpy as np
from scipy import stats

import gdlib as gd
from gdlib.exercises.appendix_maths import reading_list
from gdlib.labs import appendix_maths
from gdlib.labs.finding import of_lesson
from tests.labs.reference import close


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
    for h, stretch in [(0.1, "3 × 6.3 = 18.9 "), (0.095, "3 × 6.285 = 18.855 ")]:
        lab.set(nudge=h)
        close([lab[name].get_xdata()[1] for name in "xuy"], [h, 3 * h, 18 * h + 9 * h**2])
        close(lab["drag nudge"].get_xydata(), [[18 * h + 9 * h**2, 2]])
        assert stretch in lab.caption


def test_vector():
    lab = appendix_maths.vector().set(first=3, second=0.5)
    close(lab["v"].get_xydata(), [[0, 0], [3, 0.5]])
    close(lab["v after u"].get_xydata(), [[1, 2], [4, 2.5]])
    close(lab["u + v"].get_xydata(), [[0, 0], [4, 2.5]])
    assert "u · v is 4," in lab.caption and "v · v is 9.25." in lab.caption
    assert "v · v is 25." in lab.set(first=5, second=0).caption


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


def test_independence_marks_the_throws_in_both_events():
    left, right = appendix_maths.independence().figure.axes
    close(left.lines[1].get_xydata(), [(a, c) for a in (2, 4, 6) for c in (5, 6)])
    close(right.lines[1].get_xydata(), [(6, c) for c in range(1, 7)])


def test_the_reading_list_links_the_sections_of_missed_questions():
    for task in of_lesson("appendix"):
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
