"""Results that a lesson reaches in words, and so shows with no working, checked as derivations."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest

import gdlib as gd
from tests.labs.notebooks import prose
from tests.labs.results_in_prose import core, further
from tools.catalogue import LESSONS

# For each result: its lesson, how the page writes it, the lines that must be equal, and their setting.
RESULTS = core.RESULTS + further.RESULTS


@pytest.mark.parametrize("number, shown, lines, setting", RESULTS, ids=[row[1] for row in RESULTS])
def test_the_page_shows_a_true_result(number, shown, lines, setting):
    assert shown in prose(LESSONS[int(number)])
    for before, after in pairwise(lines):
        gd.Derivation(before, **setting).step(after)  # raises WrongStep if it does not follow


@pytest.mark.parametrize("m, B", [(2, 2), (5, 1), (5, 3), (7, 4)])
def test_lesson_05s_variances_are_those_of_every_possible_batch(m, B):
    slopes = np.random.default_rng(m).exponential(size=m)
    drawn, dealt = (
        np.mean([*x], axis=1) for x in (product(slopes, repeat=B), combinations(slopes, B))
    )
    assert r"= \frac{\sigma^2}{B} \times \frac{m - B}{m - 1}" in prose(LESSONS[5])
    assert [drawn.mean(), dealt.mean()] == pytest.approx([slopes.mean()] * 2)
    assert drawn.var() == pytest.approx(slopes.var() / B)
    assert dealt.var() == pytest.approx(slopes.var() / B * (m - B) / (m - 1))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_no_working_with_reasons_is_set_by_hand(lesson):
    assert "&&" not in prose(lesson)
