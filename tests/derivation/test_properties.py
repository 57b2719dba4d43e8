"""Random steps, judged independently: by exact fractions, by numpy, or by construction."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import gdlib as gd

quick = settings(max_examples=10)


def accepted(before, after, **setting):
    try:
        gd.Derivation(before, **setting).step(after)
    except gd.WrongStep:
        return False
    return True


@quick
@given(st.lists(st.integers(-4, 4), min_size=1, max_size=3), st.integers(0, 3))
def test_expansion_passes_and_any_changed_coefficient_fails(roots, power):
    product = "*".join(f"(x - {root})" for root in roots)
    expanded = sp.expand(product)
    derivation = gd.Derivation(product).step(expanded)
    with pytest.raises(gd.WrongStep):
        derivation.step(f"{expanded} + x**{power}/1000")


@settings(max_examples=5)
@given(
    centre=st.integers(-999, 999),
    scale=st.integers(-12, 12),
    width=st.integers(0, 9),
    hiding=st.sampled_from(["x", "u", "x[i]"]),
)
def test_a_window_is_found_at_any_place_scale_and_width(centre, scale, width, hiding):
    distance = f"{hiding}/10**{scale} - {centre}"
    inside = f"1 if abs({distance}) < 10**-{width} else 0"
    outside = f"0 if ({distance})**2 >= 100**-{width} else 1"
    if hiding == "x[i]":
        inside, outside = (f"Sum({term}, (i, 1, m))" for term in (inside, outside))
    setting = {"where": {"u": "7*x + 1"}}
    assert accepted(inside, outside, **setting) and not accepted(inside, "0", **setting)


KNOTS = [-700, 0, 300]
piecewise_linear = st.recursive(
    st.just("x") | st.sampled_from(KNOTS).map(str),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["max({0}, {1})", "min({0}, {1})", "({0} if x < {1} else {1})"]),
        inner,
        inner,
    ),
    max_leaves=4,
)


@quick
@given(piecewise_linear, piecewise_linear)
def test_piecewise_lines_are_equal_just_when_they_agree_at_and_between_the_knots(first, second):
    # Each piece is x or a knot, so the knots and two values in each gap decide the matter.
    values = [knot + Fraction(step, 3) for knot in KNOTS for step in (-2, -1, 0, 1, 2)]
    for before, after in [
        (first, second),
        (first, f"min({first}, max({first}, {second}))"),
        (f"max({first}, {second})", first),
    ]:
        equal = all(eval(before, {"x": x}) == eval(after, {"x": x}) for x in values)
        try:
            assert accepted(before, after) == equal
        except ValueError as refusal:  # some of these kinks have only one side
            assert "far side" in str(refusal)


@quick
@given(st.data(), st.integers(2, 7))
def test_no_two_sizes_are_tied_or_ordered(data, count):
    sizes = "abcdfgh"[:count]
    one, other = data.draw(st.permutations(sizes))[:2]
    sums = " + ".join(f"Sum(x[i], (i, 1, {size}))" for size in sizes)
    assert not accepted(f"{sums} + max({one}, {other})", f"{sums} + {one}")


@quick
@given(st.integers(2, 60), st.sampled_from(["==", ">"]))
def test_sizes_and_indices_reach_any_whole_number_in_the_line(number, relation):
    total = "Sum(x[i], (i, 1, m))"
    assert not accepted(total, f"Sum(0 if i {relation} {number} else x[i], (i, 1, m))")
    assert not accepted(f"diff({total}, x[k])", f"0 if k {relation} {number} else 1")


@quick
@given(st.sets(st.integers(-5, 5), min_size=1, max_size=3), st.integers(-5, 5), st.integers(-6, 4))
def test_a_root_may_be_added_or_dropped_only_outside_the_domain(roots, extra, low):
    few = "*".join(f"(x - {root})" for root in [6, *roots])
    lines = f"{few} == 0", f"{few}*(x - {extra}) == 0"
    harmless = extra in roots or extra <= low
    for before, after in lines, lines[::-1]:
        assert accepted(before, after, domains={"x": (low, np.inf)}) == harmless


@quick
@given(*[st.lists(st.sampled_from(["A", "B", "A.T"]), min_size=1, max_size=3)] * 2)
def test_traces_are_equal_just_when_numpy_finds_them_so(first, second):
    matrices = dict(zip("AB", np.random.default_rng(0).normal(size=(2, 5, 5))))
    for other in second, first[1:] + first[:1], first[::-1]:
        lines = [f"trace({' @ '.join(word)})" for word in (first, other)]
        equal = np.isclose(*(eval(line, {"trace": np.trace}, matrices) for line in lines))
        assert accepted(*lines, shapes={"A": "n, n", "B": "n, n"}) == equal
