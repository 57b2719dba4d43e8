"""Problem set 3: its answers, figures and numbers, against independent workings."""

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
    assert judged("reciprocal_step", str(landing))
    assert sp.expand(1 - a * landing - (1 - a * theta) ** 2) == 0


def test_the_start_that_lands_on_zero():
    a, theta = sp.symbols("a theta", positive=True)
    J = a * theta + 1 / theta
    assert sp.solve(J.diff(theta), theta) == [1 / sp.sqrt(a)]
    landing = theta - J.diff(theta) / J.diff(theta, 2)
    assert sp.expand(landing - theta * (3 - a * theta**2) / 2) == 0
    (start,) = sp.solve(landing, theta)
    assert judged("start_that_lands_on_zero", str(start))
    assert "whole fraction" in judged("start_that_lands_on_zero", "√3/a").message
    for low in np.linspace(0.01, 0.99, 9) * float(start.subs(a, 4)):
        close(optimize.newton(lambda x: 4 - x**-2, low, lambda x: 2 * x**-3), 0.5)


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
    whole, waits, lost = lab.carrying_over().figure.axes[0].lines[:3]
    close([whole.get_ydata()[:5], waits.get_ydata()[:5]], [[0, 2, 4, 6, 8], [0, 0, 0, 6, 6]])
    assert not lost.get_ydata().any()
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
    assert "Round" in judged("softened_forecast", "0.416").message
    assert judged("softened_forecast", "0.4166")
    close(special.softmax(scores / 2), np.array([5, 4, 3]) / 12)
    for axes, T in zip(lab.three_temperatures().figure.axes, [0.5, 1, 5]):
        close([bar.get_height() for bar in axes.patches], special.softmax(np.array([2, 1, 0]) / T))
    amounts = np.exp([4, 2, 0])
    assert f"{amounts[0]:.1f}/{amounts.sum():.0f} = {amounts[0] / amounts.sum():.3f}" in prose(
        NOTEBOOK
    )


def test_the_nudge_through_a_skip():
    rise = 2.01 + special.expit(-6 + 3 * 2.01) - 2.5
    assert f"the output rises by about {rise:.4f}" in prose(NOTEBOOK)


def test_a_reader_who_copies_lesson_15_is_told_why_it_differs():
    verdict = judged("back_through_a_skip", lambda D, A, c, W: D + (D @ W.T) * A * (1 - A))
    assert "starts from slopes in scores" in verdict.message


@pytest.mark.parametrize(
    "slip, reply",
    [
        (lambda D, Z, S, W: D * (1 + (S - S**2) @ W.T), "too late"),
        (lambda D, Z, S, W: D + (S - S**2) @ W.T, "must start from"),
        (lambda D, Z, S, W: (D + D * (S - S**2)) @ W.T, "past the weights"),
        (lambda D, Z, S, W: D + (D * S) @ W.T, "not its activation"),
        (lambda D, Z, S, W: D + (D * (Z - Z**2)) @ W.T, "not from its score"),
    ],
)
def test_slips_on_the_way_back_are_named(slip, reply):
    def answer(D, A, c, W):
        return slip(D, c + A @ W, special.expit(c + A @ W), W)

    assert reply in judged("back_through_a_skip", answer).message


def test_the_quoted_line_is_lesson_15s():
    line = "G_earlier = (G_later @ W.T) * A * (1 - A)"
    assert line in prose(NOTEBOOK) and line in prose(ROOT / "notebooks/15_backpropagation.ipynb")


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


def path_in_lists(X1, y, alpha, limit):
    path, s = [[0] * len(X1[0])], [0] * len(X1[0])
    for row, count in zip(X1, y):
        residual = np.exp(sum(x * w for x, w in zip(row, path[-1]))) - count
        g = clip_in_a_list([residual * x for x in row], limit)
        s = [old + slope**2 for old, slope in zip(s, g)]
        path.append([w - alpha * d / (total**0.5 + 1e-8) for w, d, total in zip(path[-1], g, s)])
    return path


def path_by_statsmodels(X1, y, alpha, limit):
    model, path, seen = sm.Poisson(y, X1, check_rank=False), [np.zeros(X1.shape[1])], []
    for day in range(len(y)):
        seen.append(clip_with_max(-model.score_obs(path[-1])[day], limit))
        path.append(path[-1] - alpha * seen[-1] / (np.linalg.norm(seen, axis=0) + 1e-8))
    return path


@pytest.mark.parametrize(
    "name, answers",
    {
        "adagrad_by_hand": ["3.54", "3,54", "θ = 3.54", "5 - 1.3(1 - 4/5 + 12/13)"],
        "clip_by_length": [clip_with_max, clip_in_a_list],
        "reciprocal_step": [
            "2θ - aθ²",
            "θ(2 - aθ)",
            "theta + theta*(1 - a*theta)",
            "2θ − aθ^2",
            "θ - (a - 1/θ)θ² = 2θ - aθ²",
        ],
        "start_that_lands_on_zero": ["√(3/a)", "θ = √3/√a", "(3/a)^0.5", "sqrt(3a)/a"],
        "short_reports": [reports_in_lists, reports_from_totals],
        "softened_forecast": ["5/12", "0.417", "41.7%", "√0.5/(√0.5 + √0.32 + √0.18)"],
        "back_through_a_skip": [skip_by_jacobians, skip_in_loops],
        "step_to_keep": [kept_by_windows, kept_by_counting],
        "guarded_path": [path_in_lists, path_by_statsmodels],
    }.items(),
)
def test_other_right_answers_pass(name, answers):
    for answer in answers:
        assert judged(name, answer), (answer, judged(name, answer))


@pytest.mark.parametrize(
    "answer",
    [
        "θ - (a - 1/θ)/(1/θ^2)",
        "θ - (a - 1÷θ)θ²",
        "theta-(a-theta^-1)*theta^2",
        "theta - (a - theta**(-1))*theta**2",
        "θ − (a − θ⁻¹)θ²",
        "θ - (a - θ^{-1})θ^2",
        "theta - (a - pow(theta, -1))*theta^2",
        sp.sympify("theta - (a - 1/theta)*theta**2"),
    ],
)
def test_a_step_that_still_divides_is_sent_back(answer):
    verdict = judged("reciprocal_step", answer)
    assert not verdict.passed and "right value" in verdict.message


def test_a_tiny_number_outside_the_brackets_is_named():
    def no_brackets(X1, y, alpha, limit):
        path, s = [np.zeros(X1.shape[1])], 0
        for x, count in zip(X1, y):
            g = clip_with_max((np.exp(x @ path[-1]) - count) * x, limit)
            s = s + g**2
            path.append(path[-1] - alpha * g / np.sqrt(s) + 1e-8)
        return path

    assert "brackets" in judged("guarded_path", no_brackets).message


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


def plain_path(X1, y, alpha):
    model, path = sm.Poisson(y, X1), [np.zeros(X1.shape[1])]
    for day in range(len(y)):
        path.append(path[-1] + alpha * model.score_obs(path[-1])[day])
    return path


def test_the_notebook_and_the_ten_shuffles_make_the_same_piles():
    names = left_by_open_cells(NOTEBOOK)
    train, valid, test = project.piles(names["raw"], names["y"], 0)
    for ours, shown in zip([project.with_faults(train), valid, test], piles()):
        close(np.column_stack(ours), np.column_stack(shown))
    assert [len(y) for _, y in piles()] == [164, 100, 100]
    assert names["baseline"] == train[1].mean() and (piles()[0][1] == 9999).sum() == 4


def test_the_projects_numbers():
    (train, valid, test), baseline = piles(), left_by_open_cells(NOTEBOOK)["baseline"]
    runs = project.learners_runs(path_by_statsmodels, kept_by_windows, train, valid)
    close([x.miss for x in runs], [x.miss for x in project.our_runs("both guards", train, valid)])
    best, plain = project.winner(runs), project.winner(project.our_runs("plain SGD", train, valid))
    assert (best.rate, best.step, plain.rate, plain.step) == (0.3, 151, 0.001, 30)
    path = plain_path(train[0][:40], train[1][:40], plain.rate)
    close(path[30], plain.theta)
    assert miss(np.exp(valid[0] @ path[39]), valid[1]) < 50 and plain.misses[40] > 1e6
    shown = [miss(np.exp(X1 @ x.theta), y) for X1, y in (valid, test) for x in (best, plain)]
    shown += [miss(baseline, test[1])]
    assert [f"{x:.1f}" for x in shown] == ["22.1", "46.4", "25.5", "52.9", "52.9"]
    assert all(f"{x:.1f}" in prose(NOTEBOOK) for x in shown)
    assert all(run.miss > 0.98 * run.misses[0] for run in runs if run.rate <= 0.03)


def test_what_the_text_says_of_the_curves():
    train, valid, _ = piles()
    plain = {run.rate: run for run in project.our_runs("plain SGD", train, valid)}
    assert round(miss(1, valid[1])) == 67
    assert all(run.step < 3 and np.isnan(run.misses[20]) for x, run in plain.items() if x >= 0.01)

    names = left_by_open_cells(NOTEBOOK)
    with_true_counts = plain_path(train[0], names["y"][names["train_days"]], 0.0001)
    forecasts = np.exp(with_true_counts @ valid[0].T)
    assert forecasts.mean(axis=1).max() < valid[1].mean() / 5
    assert min(miss(row, valid[1]) for row in forecasts) > plain[0.0001].miss + 5

    misses = [miss(np.exp(valid[0] @ x), valid[1]) for x in path_by_statsmodels(*train, 0.3, 50)]
    jumps, faulty = np.diff(misses), train[1] == 9999
    assert abs(jumps[faulty]).max() < jumps[~faulty].max()
    assert f"whose miss is {misses[-1]:.1f}" in prose(NOTEBOOK)


def over_shuffles(spoil=project.with_faults, shuffles=10):
    """The test misses, with a row for each rule and a column for each shuffle."""
    names = left_by_open_cells(NOTEBOOK)
    splits = (project.piles(names["raw"], names["y"], seed) for seed in range(shuffles))
    return np.transpose([project.misses_on_test_days(spoil(a), b, c) for a, b, c in splits])


def test_ten_shuffles(monkeypatch):
    true, faulty = over_shuffles(lambda pile: pile), over_shuffles()
    names = left_by_open_cells(NOTEBOOK)
    for axes, misses in zip(lab.ten_shuffles(names["raw"], names["y"]).figure.axes, [true, faulty]):
        close([bar.get_width() for bar in axes.patches], misses.mean(axis=1))
    assert true.mean(axis=1).round().tolist() == [29, 28, 25, 25]
    plain, adagrad, clipping, both = faulty.mean(axis=1)
    assert plain > 40 and adagrad > plain - 4 and round(both) == 25 and abs(clipping - both) < 0.5
    assert (faulty[3] < faulty[0]).all() and faulty[0].argmax() == (
        faulty[0] - faulty[3]
    ).argmax() == 0
    monkeypatch.setattr(project, "FAULTY_COUNT", 300)
    assert over_shuffles()[0].mean() < true[0].mean() + 1


@pytest.mark.parametrize(
    "settings",
    [{"LIMIT": 10}, {"LIMIT": 100}, {"RATES": np.geomspace(1e-6, 3, 60), "PATIENCE": 164}],
)
def test_the_guards_win_whatever_the_settings(settings, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setattr(project, name, value)
    plain, _, _, both = over_shuffles().mean(axis=1)
    assert both < min(0.75 * plain, 27)


def test_the_guards_win_wherever_the_faults_fall():
    rng = np.random.default_rng(0)

    def spoil(pile):
        return pile[0], np.where(rng.permutation(164) < 4, 9999, pile[1])

    plain, _, _, both = over_shuffles(spoil, 30)
    assert (both < plain).mean() >= 0.9 and both.mean() < 0.75 * plain.mean()


def test_the_smallest_rates_have_labels_of_their_own():
    axes = lab.choosing_a_rate(None, None, *piles()[:2]).figure.axes[0]
    labels = [label.get_text() for label in axes.get_xticklabels()]
    assert labels == ["10⁻⁵", "0.0001", "0.001", "0.01", "0.1", "1"]


def test_the_projects_figures_show_the_learners_result():
    words = words_in(lab.choosing_a_rate(path_in_lists, step_to_keep, *piles()[:2]))
    assert all(x in words for x in ["yours: 22.1", "plain SGD: 46.4", "plain SGD explodes"])
    figure = lab.final_test(guarded_path, lambda misses, patience: 1 / 0, *piles(), 53.5)
    bars = figure.figure.axes[1].patches
    close([bar.get_height() for bar in bars], [52.9, 52.9, 25.5], atol=0.05)


def endless(X1, y, alpha, limit):
    while True:
        limit += 1


def only_small_tables(X1, y, alpha, limit):
    return guarded_path(X1, y, alpha, limit)[:20]


@pytest.mark.parametrize("wrong", [None, endless, only_small_tables, lambda *given: "no"])
def test_the_test_days_stay_hidden_from_a_wrong_function(wrong):
    figure = lab.final_test(wrong, None, *piles(), 53.5)
    (axes,) = figure.figure.axes
    assert "hidden" in axes.get_title("left") and "guarded_path" in axes.texts[0].get_text()
