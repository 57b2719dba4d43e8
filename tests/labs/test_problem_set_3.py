"""Problem set 3: its answers, figures and numbers, against independent workings."""

import re
from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import optimize, signal, special

import gdlib as gd
from gdlib.exercises import Algebra
from gdlib.labs import problem_set_3 as lab
from gdlib.labs.problem_set_3 import project
from gdlib.labs.problem_set_3.exercises import (
    EXERCISES,
    back_through_a_skip,
    clip_by_length,
    guarded_path,
    short_reports,
    step_to_keep,
)
from gdlib.live.labels import Label
from tests.labs.notebooks import left_by_open_cells, prose
from tools.catalogue import ROOT

NOTEBOOK = ROOT / "notebooks/problem_set_3.ipynb"
RIGHT_OPTIONS = {"ten_skips": "About 0.35"}
quick = settings(max_examples=30, deadline=None, derandomize=True)
close = np.testing.assert_allclose


def judged(name, answer):
    return gd.exercise(name).judge(answer)


def words_in(figure):
    return " ".join(label.text for label in figure.figure.findobj(Label))


def test_the_set_is_worth_30_points_and_no_variable_takes_an_answers_name():
    assert len(EXERCISES) == 12 and sum(task.points for task in EXERCISES) == 30
    assert not {task.name for task in EXERCISES} & set(left_by_open_cells(NOTEBOOK))


def test_adagrad_by_hand():
    def path(start, alpha, slopes):
        return start - alpha * np.cumsum(slopes / np.hypot.accumulate(slopes))

    close(path(2, 0.5, np.array([8.0, 6])), [1.5, 1.2])
    thetas = path(5, 1.3, np.array([3.0, -4, 12]))
    close(thetas, [3.7, 4.74, 3.54])
    assert judged("adagrad_by_hand", thetas[-1])
    assert "with the slopes" in judged("adagrad_by_hand", 10 - thetas[-1]).message
    assert "negative" in judged("adagrad_by_hand", path(5, 1.3, np.array([3.0, 4, 12]))[-1]).message


def test_one_huge_slope():
    figure = lab.one_huge_slope()
    for slope in (1, 100):
        g = np.r_[np.ones(19), slope, np.ones(130)]
        adagrad = g / np.hypot.accumulate(g)
        rmsprop = g / np.sqrt(signal.lfilter([0.1], [1, -0.9], g**2))
        figure.set(slope=slope)
        for name, moves in [("AdaGrad", adagrad), ("RMSProp", rmsprop)]:
            close(figure[f"{name} moves"].get_ydata(), moves)
            close(figure[name].get_ydata(), moves.cumsum())
    assert adagrad[20:].max() < 0.01 and rmsprop[-1] == pytest.approx(1, abs=0.001)


@quick
@given(arrays(float, 4, elements=st.integers(-99, 99)), st.floats(0.1, 200))
def test_clipping_limits_the_length_and_keeps_the_direction(g, limit):
    clipped, length = clip_by_length(g, limit), np.linalg.norm(g)
    close(np.linalg.norm(clipped), min(length, limit))
    close(clipped @ g, np.linalg.norm(clipped) * length)


def test_the_clipping_picture():
    assert "clipped: (4, 3)" in words_in(lab.clipping())


def test_the_reciprocal():
    a, theta = sp.symbols("a theta", positive=True)
    J = a * theta - sp.log(theta)
    landing = sp.expand(theta - J.diff(theta) / J.diff(theta, 2))
    (edge,) = sp.solve(landing, theta)
    assert judged("reciprocal_step", str(landing)) and judged("reciprocal_edge", str(edge))
    assert sp.expand(1 - a * landing - (1 - a * theta) ** 2) == 0


def test_one_third():
    figure = lab.one_third()
    for start in (0.6, 0.2):
        path = (1 - (1 - 3 * start) ** (2 ** np.arange(9))) / 3
        close(figure.set(start=start)["values"].get_ydata(), path)
        close(figure["jumps"].get_data(), [path, 3 * path - np.log(path)])
    close(1 - 3 * path[:3], [0.4, 0.16, 0.0256])
    assert "0.28, 0.3248, 0.3331" in figure.caption and f"{path[3]:.4f}" in prose(NOTEBOOK)
    assert "lost" in figure.set(start=0.8).caption


def test_the_table_of_reports():
    close(short_reports(np.tile([5.0, 2], (4, 1))), [[5, 0], [5, 0], [0, 6], [10, 0]])


@quick
@given(arrays(float, (6, 3), elements=st.integers(-9, 9)))
def test_each_report_clears_the_largest_debt(gradients):
    reports = short_reports(gradients)
    owed = gradients.cumsum(axis=0) - reports.cumsum(axis=0) + reports
    assert ((reports != 0).sum(axis=1) <= 1).all()
    close(abs(reports).max(axis=1), abs(owed).max(axis=1))
    close(reports[reports != 0], owed[reports != 0])


def test_temperatures():
    scores = np.log([0.5, 0.32, 0.18]) + 7
    assert judged("softened_forecast", special.softmax(scores / 2)[0])
    close(special.softmax(scores / 2), np.array([5, 4, 3]) / 12)
    for axes, T in zip(lab.three_temperatures().figure.axes, [0.5, 1, 5]):
        close([bar.get_height() for bar in axes.patches], special.softmax(np.array([2, 1, 0]) / T))
    amounts = np.exp([4, 2, 0])
    assert f"{amounts[0]:.1f}/{amounts.sum():.0f} = {amounts[0] / amounts.sum():.2f}" in prose(
        NOTEBOOK
    )


def test_the_skips_slopes_match_finite_differences():
    for D, A, c, W in gd.exercise("back_through_a_skip").cases:

        def cost(flat, D=D, c=c, W=W):
            inputs = flat.reshape(D.shape)
            return (D * (inputs + special.expit(c + inputs @ W))).sum()

        nudged = optimize.approx_fprime(A.ravel(), cost)
        close(back_through_a_skip(D, A, c, W).ravel(), nudged, atol=1e-5)


@pytest.mark.parametrize("weight, skip, slope", [(-0.4, 1, 0.35), (0.4, 1, 2.6), (-0.4, 0, 1e-10)])
def test_ten_skips(weight, skip, slope):
    x = value = 2 + 1e-20j  # a complex step gives the slope with no cancellation
    for _ in range(10):
        bias = -weight * value.real  # puts the sigmoid at its steepest
        value = skip * value + 1 / (1 + np.exp(-bias - weight * value))
    close(value.imag / x.imag, slope, rtol=0.01)


def kept_by_windows(misses, patience):
    """The first step that is the lowest of all, up to `patience` steps after it."""
    return next(t for t in range(len(misses)) if np.argmin(misses[: t + patience + 1]) == t)


@quick
@given(arrays(float, st.integers(1, 12), elements=st.integers(0, 9)), st.integers(1, 4))
def test_patience(misses, patience):
    assert step_to_keep(misses, patience) == kept_by_windows(misses, patience)


def test_the_patience_picture():
    lines = lab.running_out_of_patience().figure.axes[0].lines
    (records,) = [line for line in lines if line.get_markersize() == 12]
    (unseen,) = [line for line in lines if line.get_linestyle() == ":"]
    assert list(records.get_xdata()) == [0, 1, 2, 4] and unseen.get_xdata()[0] == 7
    assert unseen.get_ydata()[1] < records.get_ydata()[-1]


def clip_with_max(g, limit):
    return g / max(1, np.linalg.norm(g) / limit)


def clip_in_a_list(g, limit):
    length = sum(x * x for x in g) ** 0.5
    return [x if length < limit else x / length * limit for x in g]


def reports_in_lists(gradients):
    waiting, reports = [0] * len(gradients[0]), []
    for g in gradients:
        waiting = [old + new for old, new in zip(waiting, g)]
        j = waiting.index(max(waiting, key=abs))
        reports.append([x if k == j else 0 for k, x in enumerate(waiting)])
        waiting[j] = 0
    return reports


def reports_from_totals(gradients):
    reports = np.zeros_like(gradients)
    for t in range(len(gradients)):
        owed = gradients[: t + 1].sum(axis=0) - reports.sum(axis=0)
        reports[t] = owed * (np.arange(len(owed)) == abs(owed).argmax())
    return reports


def skip_by_jacobians(D, A, c, W):
    slopes = 0.25 / np.cosh((c + A @ W) / 2) ** 2
    return [(np.eye(len(c)) + W * s) @ d for d, s in zip(D, slopes)]


def skip_in_loops(D, A, c, W):
    result = D.copy()
    for i, j, k in np.ndindex(len(A), *W.shape):
        a = 1 / (1 + np.exp(-c[k] - A[i] @ W[:, k]))
        result[i, j] += D[i, k] * a * (1 - a) * W[j, k]
    return result


def kept_by_counting(misses, patience):
    lowest, kept, waited = np.inf, 0, 0
    for t, miss in enumerate(misses):
        waited += 1
        if miss < lowest:
            lowest, kept, waited = miss, t, 0
        if waited >= patience:
            return kept
    return kept


def path_by_samples(X1, y, alpha, limit, steps):
    path, s = [np.zeros(len(X1[0]))], 0
    for _ in range(steps):
        g = clip_with_max(
            sum((np.exp(x @ path[-1]) - n) * x for x, n in zip(X1, y)) / len(y), limit
        )
        s += g * g
        path.append(path[-1] - alpha / (s**0.5 + 1e-8) * g)
    return path


def path_by_statsmodels(X1, y, alpha, limit, steps):
    model, path, seen = sm.Poisson(y, X1, check_rank=False), [np.zeros(X1.shape[1])], []
    for _ in range(steps):
        seen.append(clip_with_max(-model.score(path[-1]) / len(y), limit))
        path.append(path[-1] - alpha * seen[-1] / (np.linalg.norm(seen, axis=0) + 1e-8))
    return path


@pytest.mark.parametrize(
    "name, answers",
    {
        "adagrad_by_hand": ["3.54", "3,54", "θ = 3.54", "5 - 1.3(1 - 4/5 + 12/13)"],
        "clip_by_length": [clip_with_max, clip_in_a_list],
        "reciprocal_step": ["2θ - aθ²", "θ(2 - aθ)", "theta + theta*(1 - a*theta)", "2θ − aθ^2"],
        "reciprocal_edge": ["2/a", "θ = 2/a", "2*(1/a)", "2a^-1"],
        "short_reports": [reports_in_lists, reports_from_totals],
        "softened_forecast": ["5/12", "0.417", "41.7%", "√0.5/(√0.5 + √0.32 + √0.18)"],
        "back_through_a_skip": [skip_by_jacobians, skip_in_loops],
        "step_to_keep": [kept_by_windows, kept_by_counting],
        "guarded_path": [path_by_samples, path_by_statsmodels],
    }.items(),
)
def test_other_right_answers_pass(name, answers):
    for answer in answers:
        assert judged(name, answer), (answer, judged(name, answer))


def test_a_step_that_still_divides_is_sent_back():
    assert "`/` is still in it" in judged("reciprocal_step", "θ - (a - 1/θ)/(1/θ^2)").message


def test_no_hint_holds_an_answer():
    for task in EXERCISES:
        if isinstance(task, Algebra):
            assert task.reference not in " ".join([*task.hints, prose(NOTEBOOK)])


@cache
def piles():
    names = left_by_open_cells(NOTEBOOK)
    return names["train"], names["valid"], names["test"]


def miss(predictions, y):
    return sm.tools.eval_measures.rmse(predictions, y)


def test_the_projects_numbers():
    train, valid, test = piles()
    assert [len(y) for _, y in piles()] == [164, 100, 100]
    runs = project.learners_runs(path_by_statsmodels, kept_by_windows, train, valid)
    best, plain = project.winner(runs), project.plain_runs(train, valid)
    assert (best.rate, best.step, len(best.misses) - 1) == (0.3, 49, 79)
    shown = [miss(np.exp(X1 @ best.theta), y) for X1, y in (valid, test)]
    shown += [miss(train[1].mean(), y) for _, y in (valid, test)]
    shown += [project.winner(plain).miss]
    assert [f"{x:.1f}" for x in shown] == ["20.2", "27.1", "46.7", "52.9", "20.3"]
    assert all(f"{x:.1f}" in prose(NOTEBOOK) for x in shown)
    exact = sm.GLM(train[1], train[0], sm.families.Poisson()).fit()
    close(miss(exact.predict(valid[0]), valid[1]), [shown[0], shown[-1]], atol=0.4)
    assert [run.step for run in plain if run.rate >= 0.1] == [0] * 5
    assert [run.rate for run in plain if run.miss < shown[2]] == [0.001, 0.003, 0.01]
    assert [run.rate for run in runs if run.miss < shown[2]] == [0.1, 0.3, 1, 3]


def test_ten_shuffles():
    names, misses = left_by_open_cells(NOTEBOOK), []
    raw, y = names["raw"], names["y"]
    for seed in range(10):
        days = np.split(np.random.default_rng(seed).permutation(364), [164, 264])
        X1 = sm.add_constant((raw - raw[days[0]].mean(axis=0)) / raw[days[0]].std(axis=0))
        train, valid, test = [(X1[rows], y[rows]) for rows in days]
        best = project.winner(project.learners_runs(guarded_path, None, train, valid))
        misses.append(miss(np.exp(test[0] @ best.theta), test[1]))
        assert misses[-1] < miss(train[1].mean(), test[1])
    low, high = re.search(r"runs from about (\d+) to (\d+)", prose(NOTEBOOK)).groups()
    assert (round(min(misses)), round(max(misses))) == (int(low), int(high))


def test_the_projects_figures_show_the_learners_result():
    assert "step 49: 20.2" in words_in(
        lab.choosing_a_rate(guarded_path, step_to_keep, *piles()[:2])
    )
    bars = lab.final_test(guarded_path, lambda misses, patience: 1 / 0, *piles()).figure.axes[1]
    close([bar.get_height() for bar in bars.patches], [52.9, 27.1], atol=0.05)


def endless(X1, y, alpha, limit, steps):
    while True:
        steps += 1


def only_small_tables(X1, y, alpha, limit, steps):
    return guarded_path(X1, y, alpha, limit, steps)[:20]


@pytest.mark.parametrize("wrong", [None, endless, only_small_tables, lambda *given: "no"])
def test_the_test_days_stay_hidden_from_a_wrong_function(wrong):
    figure = lab.final_test(wrong, None, *piles())
    (axes,) = figure.figure.axes
    assert "hidden" in axes.get_title("left") and "guarded_path" in axes.texts[0].get_text()
