"""The appendix: its live figure recomputed, and the marking of its quiz."""

import numpy as np

import gdlib as gd
from gdlib.exercises.appendix_maths import reading_list
from gdlib.labs import appendix_maths
from gdlib.labs.finding import of_lesson
from tests.labs.reference import close


def test_tangent():
    lab = appendix_maths.tangent()
    for x in (-3, 0, 1.5):
        close(np.polyfit(*lab.set(x=x)["tangent"].get_data(), 1), [2 * x, -(x**2)])


def test_the_reading_list_links_the_sections_of_missed_questions():
    for task in of_lesson("appendix"):
        task.check(task.reference)
    assert reading_list() == "**9 of 9 right.** You can skip this appendix."
    gd.exercise("quiz_matrix").check(17)
    assert reading_list() == "**8 of 9 right.** Read: [Vectors](#Vectors), [Matrices](#Matrices)."
