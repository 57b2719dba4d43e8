"""The checker on answers that were written without sight of it."""

import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import gdlib as gd
from gdlib.exercises import write
from tests.exercises.blind_answers import RIGHT, WRONG

# What the message must mention, for each blind answer that is of a catalogued kind.
CATALOGUED = {
    "factor of 2": "mse_divides_by_m mse_no_intercept_no_half gradient_extra_two gradient_keeps_half "
    "entropy_halved descent_in_place_and_doubled",
    "a sum where a mean": "mse_no_average gradient_no_average descent_summed_gradient entropy_summed",
    "factor of m": "mse_missing_brackets mse_averages_twice descent_averages_twice",
    "number of samples": "mse_counts_columns gradient_counts_parameters",
    "sign": "gradient_flipped_sign gradient_flipped_and_summed descent_climbs descent_replaces_theta "
    "sigmoid_missing_minus sigmoid_minus_in_denominator sigmoid_minus_outside entropy_missing_minus "
    "entropy_minus_on_first_term entropy_summed_and_negated",
    "shape": "mse_no_sum gradient_no_transpose gradient_wrong_axis entropy_no_mean",
    "roadcasting": "mse_column_targets gradient_column_result",
    "overflow": "sigmoid_overflowing_ratio sigmoid_math_overflow sigmoid_swapped_branches "
    "entropy_overflowing_softplus entropy_clipped_scores",
    "log(0)": "entropy_naive_logs entropy_clipped entropy_epsilon entropy_nanmean entropy_math_domain",
    "in place": "descent_in_place descent_slice_copy",
    "simultaneous": "descent_one_parameter_at_a_time",
    "step 2": "descent_stale_gradient descent_accumulates_gradient",
    "never reset": "gradient_total_not_reset",
    "2/λmax": "descent_no_rate descent_fixed_rate",
    "0 and 1": "entropy_signed_formula",
    "integer array": "gradient_integer_buffer",
    "`return`": "mse_prints",
}
FOUND_SINCE = {
    "first sample is left out": "mse_skips_first_row",
    "`+=`": "mse_overwrites_total",
    "rounded or clipped": "mse_rounded sigmoid_tight_clip sigmoid_short_e",
    "`steps` is ignored": "descent_fixed_steps",
    "whole path": "descent_returns_history",
    "not a transpose": "gradient_reshape_for_transpose",
    "logarithm of a negative": "entropy_no_sigmoid",
}
MENTION = {
    name: words for words, names in (CATALOGUED | FOUND_SINCE).items() for name in names.split()
}


def test_every_right_answer_passes():
    assert [f.__name__ for name, f in RIGHT if not gd.exercise(name).check(f).passed] == []


def test_every_wrong_answer_fails_and_known_kinds_are_named():
    verdicts = {f.__name__: gd.exercise(name).check(f) for name, _, f in WRONG}
    assert [name for name, verdict in verdicts.items() if verdict.status != "Not yet"] == []
    assert {
        k: verdicts[k] for k, words in MENTION.items() if words not in verdicts[k].message
    } == {}


def test_an_error_points_at_the_learners_line_and_stays_text():
    def mse_loss(theta, X1, y):
        return np.linalg.inv(np.zeros((2, 2)))

    def noisy(theta, X1, y):
        raise ValueError("<b>$x$</b>")

    message = gd.exercise("mse_loss").check(mse_loss).message
    assert f"line {mse_loss.__code__.co_firstlineno + 1}, in mse_loss" in message
    assert "<b>$" not in gd.exercise("mse_loss").check(noisy)._repr_html_()


def test_a_mean_over_a_fixed_m_is_named():
    verdict = gd.exercise("mse_gradient").check(lambda theta, X1, y: X1.T @ (X1 @ theta - y) / 4)
    assert "a fixed number" in verdict.message


def test_an_empty_body_is_no_attempt():
    def stub(z):
        pass

    assert not gd.exercise("sigmoid").check(stub).attempted


TYPED = json.loads(Path(__file__).with_name("typed_answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("typed", TYPED, ids=lambda typed: typed["exercise"])
def test_a_cell_passes_just_if_it_is_labelled_right(typed, monkeypatch):
    """Model-written and model-labelled cells, from every lesson."""
    if "endless" in typed["note"]:
        monkeypatch.setattr(write, "SECONDS", 0.1)
    lesson = {"density": lambda noise, sigma: stats.norm.pdf(noise, scale=sigma), "theta": 100}
    lesson |= dict.fromkeys(["x", "areas"], np.array([50, 60, 70]))
    with suppress(NameError):  # the quotes were deleted
        exec(typed["cell"], {"gd": gd, "np": np} | lesson)
    assert gd.exercise(typed["exercise"]).verdict.passed == (typed["label"] == "right")
