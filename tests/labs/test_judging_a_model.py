"""Lesson 14: its figures, solutions and numbers, held to scikit-learn's."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from scipy.stats import binom
from sklearn import metrics
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import gdlib as gd
from gdlib.labs import judging_a_model as lab
from gdlib.labs.judging_a_model import exercises
from gdlib.labs.judging_a_model.figures import choosing
from tests.labs.notebooks import left_by_open_cells, prose
from tests.labs.reference import BIKES, HOUSES, close
from tools.catalogue import LESSONS

RIGHT_OPTIONS = {
    "what_the_filter_promises": "a precision of 99%",
    "an_area_far_below_half": "0.9",
    "every_probability_halved": "the same, and the recall falls",
    "one_more_look_at_the_test": "More than",
    "which_model_overfits": "Training loss 5,",
    "where_the_folds_leak": "keep only the 10",
}
PROSE = prose(LESSONS[14])
seeds = st.integers(0, 10_000)

AREA, LUXURY = HOUSES[["area"]].to_numpy(), (HOUSES.price >= 1000).to_numpy() * 1
TRAIN, VALID, TEST = np.split(np.random.default_rng(0).permutation(1081), [481, 781])
CLASSIFIER = LogisticRegression(C=1e15, solver="newton-cholesky", tol=1e-12)
SCORES = CLASSIFIER.fit(AREA[TRAIN], LUXURY[TRAIN]).decision_function(AREA)
Y, P = LUXURY[VALID], expit(SCORES[VALID])
TEN_Y = np.array([1, 1, 0, 1, 0, 0, 1, 0, 0, 0])
TEN_P = np.array([0.95, 0.85, 0.75, 0.65, 0.55, 0.45, 0.35, 0.25, 0.15, 0.05])

OFF = BIKES.query("working_day == 0")
X, RIDERS = (OFF[["temperature"]].to_numpy() - 15) / 20, OFF.riders.to_numpy()
POOL, TEST_DAYS = np.split(np.random.default_rng(1).permutation(115), [60])
STRENGTHS = [0.001, 0.01, 0.1, 1, 10]


def says(*phrases):
    assert [phrase for phrase in phrases if phrase not in PROSE] == []


def bill(y, p, threshold, miss=900):
    (_, false_alarms), (misses, _) = metrics.confusion_matrix(y, p >= threshold)
    return 100 * false_alarms + miss * misses


def ridge(degree, s, m):
    powers = PolynomialFeatures(degree, include_bias=False)
    return make_pipeline(powers, StandardScaler(), Ridge(m * s, solver="svd"))


def fitted(degree, s, rows):
    return ridge(degree, s, len(rows)).fit(X[rows], RIDERS[rows])


def loss(model, rows):
    return metrics.mean_squared_error(RIDERS[rows], model.predict(X[rows])) / 2


def by_folds(model, x, y, folds=5):
    return -cross_val_score(model, x, y, cv=folds, scoring="neg_mean_squared_error") / 2


def shows_the_curve(figure, model):
    temperature, riders = figure["curve"].get_data()
    close(riders, model.predict((temperature[:, None] - 15) / 20), atol=1e-3)


def words(figure, name):
    """The text at the `blank` with this name."""
    spot = figure[name]
    (label,) = (each for each in spot.axes.artists if getattr(each, "line", None) is spot)
    return label.text


def shows_the_matrix(figure, y, verdicts):
    names = ["left alone", "false alarms", "misses", "hits"]
    shown = [int(words(figure, f"{name} entry")) for name in names]
    assert shown == metrics.confusion_matrix(y, verdicts).ravel().tolist()


def right_edge(area):
    return area.get_xy()[:, 0].max()


def roc_point(y, verdicts):
    return [[1 - metrics.recall_score(y, verdicts, pos_label=0), metrics.recall_score(y, verdicts)]]


def notebook():
    return left_by_open_cells(LESSONS[14])


def test_rare_class():
    figure, accuracies = lab.rare_class(), {}
    for threshold in figure.controls["threshold"].options:
        accuracies[threshold] = metrics.accuracy_score(Y, threshold <= P)
        close(right_edge(figure.set(threshold=threshold)["accuracy"]), accuracies[threshold])
    close(figure.set(threshold=0.1)["threshold"].get_xdata(), logit(0.1))
    ordinary, luxury = (k for k in figure.figure.axes[0].lines if len(k.get_xdata()) > 2)
    for label, dots in enumerate([ordinary, luxury]):
        close(dots.get_xdata(), np.sort(logit(P[label == Y])), atol=1e-6)
    says(f"from {accuracies[0.5]:.1%} to {accuracies[1]:.1%}", f"Only {Y.sum()} of the 300")
    assert min(accuracies.values()) < 0.08
    says(f"from under 8% to {max(accuracies.values()):.0%}")


def test_ten_houses():
    figure = lab.ten_houses()
    for threshold in (0, 0.3, 0.5, 0.8, 1):
        shows_the_matrix(figure.set(threshold=threshold), TEN_Y, threshold <= TEN_P)
        close(right_edge(figure["misses"]), threshold)
    says(f"1.35 = {metrics.f1_score(TEN_Y, TEN_P >= 0.5):.2f}")


def test_two_shares():
    figure = lab.two_shares()
    for threshold in (0.008, 0.1, 0.5, 0.75):
        flagged = threshold <= P
        figure.set(threshold=threshold)
        for name, score in [
            ("precision", metrics.precision_score),
            ("recall", metrics.recall_score),
        ]:
            close(figure[name].get_xydata(), [[logit(threshold), score(Y, flagged)]])
            close(figure[f"{name} curve"].get_xydata()[-1:], figure[name].get_xydata())
    *shares, thresholds = metrics.precision_recall_curve(Y, P)
    for name, share in zip(["precision", "recall"], shares):
        corners = figure.set(threshold=0)[f"{name} curve"].get_xydata()[::2]
        close(corners[::-1], np.c_[logit(thresholds), share[:-1]], atol=1e-6)
    assert 0.008 <= P[Y == 1].min() < 0.01 and 0.7 <= P[Y == 0].max() < 0.75
    says(f"only {Y[P >= 0.008].mean():.0%}: we flag {(P >= 0.008).sum()} houses")
    says(f"only {(P >= 0.75).sum()} of the 23, a recall of {(P >= 0.75).sum() / 23:.0%}")
    assert "no precision" in figure.set(threshold=1).caption


def test_staircase():
    figure = lab.staircase()
    close(figure["point"].get_xydata(), [[1 / 6, 2 / 4]])
    for flagged, threshold in figure.controls["threshold"].options:
        figure.set(threshold=threshold)
        assert int(flagged) == (threshold <= TEN_P).sum()
        close(figure["point"].get_xydata(), roc_point(TEN_Y, threshold <= TEN_P))
    corners = np.transpose(metrics.roc_curve(TEN_Y, TEN_P, drop_intermediate=False)[:2])
    close(figure["steps up"].get_xydata()[1::3], corners[1:][TEN_Y == 1])
    close(figure["steps right"].get_xydata()[::3], corners[:-1][TEN_Y == 0])


def test_the_latest_arrow_stops_short_of_the_dot():
    figure = lab.staircase()
    for threshold, way, direction in [(0.7, "right", [1, 0]), (0.6, "up", [0, 1])]:
        tip = figure.set(threshold=threshold)[f"steps {way}"].get_xydata()[-2]
        assert np.sign(figure["point"].get_xydata()[0] - tip).tolist() == direction


def test_perfect_and_guessing():
    figure = lab.perfect_and_guessing()
    for name, area, strips in zip(["perfect", "guessing"], [1, 0.5], figure.figure.axes):
        p = np.concatenate([dots.get_xdata() for dots in strips.lines])
        y = np.repeat([0, 1], [6, 4])
        corners = np.transpose(metrics.roc_curve(y, p, drop_intermediate=False)[:2])
        for label, way in enumerate(["right", "up"]):
            tips = figure[f"{name} {way}"].get_xydata()[1::3]
            close(tips, corners[1:][y[np.argsort(-p)] == label])
        close(metrics.roc_auc_score(y, p), area)


def test_every_measure():
    figure = lab.every_measure()
    for threshold in (0.002, 0.5, 0.1):
        flagged = threshold <= P
        shows_the_matrix(figure.set(threshold=threshold), Y, flagged)
        close(figure["point"].get_xydata(), roc_point(Y, flagged))
        close(right_edge(figure["precision's hits"]), metrics.precision_score(Y, flagged))
        bars = [
            right_edge(figure[name])
            for name in ("false-alarm rate's false alarms", "recall's hits")
        ]
        close([bars], roc_point(Y, flagged))
    blues = [f"{name}'s false alarms" for name in ("precision", "false-alarm rate")]
    assert len({figure[name].get_facecolor() for name in blues}) == 1
    assert [words(figure, f"{name} count") for name in blues] == ["32", "32"]
    assert words(figure.set(threshold=1), "precision heading") == "no precision"
    curve = max(figure["point"].axes.lines, key=lambda line: len(line.get_xdata()))
    close(curve.get_data(), metrics.roc_curve(Y, P, drop_intermediate=False)[:2])
    ((rate, recall),), (false_alarms, hits) = roc_point(Y, flagged), np.bincount(Y[flagged])
    says(f"recall of {recall:.0%} and a false-alarm rate of only {rate:.0%}")
    says(f"precision is {Y[flagged].mean():.0%}", f"same {false_alarms} false", f"the {hits} hits")


def test_two_models():
    bedrooms = HOUSES[["bedrooms"]].to_numpy()
    rival = clone(CLASSIFIER).fit(bedrooms[TRAIN], LUXURY[TRAIN]).predict_proba(bedrooms[VALID])
    figure = lab.two_models()
    for axes, p in zip(figure.figure.axes, [P, rival[:, 1]], strict=True):
        close(axes.lines[0].get_data(), metrics.roc_curve(Y, p, drop_intermediate=False)[:2])
        assert f"{metrics.roc_auc_score(Y, p):.2f}." in repr(figure)


def test_pairs():
    figure = lab.pairs()
    for p in (0.01, 0.35, 0.45, 0.65, 0.99):
        moved = np.where(TEN_P == 0.35, p, TEN_P)
        area = metrics.roc_auc_score(TEN_Y, moved)
        x, y = figure.set(p=p)["curve"].get_data()
        close(np.trapezoid(y, x), area)
        assert f"is {area:.3f}" in figure.caption and ("tie" in figure.caption) == (p == 0.45)
        assert len(figure["ticks"].get_xdata()) / 4 == int(24 * area + 1e-9)
        assert (len(figure["tied pair"].get_xdata()) > 0) == (p == 0.45)
        across, up = figure["crosses"].get_data()
        assert len(up) == (moved[TEN_Y == 1, None] < moved[TEN_Y == 0]).sum()
        assert (up > np.interp(across, x, y)).all()
    names = notebook()
    estimate = (names["luxury_p"] > names["ordinary_p"]).mean()
    assert round(estimate, 2) == round(metrics.roc_auc_score(Y, P), 2) == 0.93


def test_cost_of_mistakes():
    figure = lab.cost_of_mistakes()
    for miss in (1300, 900, 100):
        thresholds, shown = figure.set(miss_cost=miss)["bill"].get_data()
        bills = [100 * (P[Y == 0] >= t).sum() + miss * (P[Y == 1] < t).sum() for t in thresholds]
        close(shown, bills)
        close(figure["lowest"].get_xydata(), [[np.argmin(bills) / 100, min(bills)]])
        ((p, cost),) = figure["crossing"].get_xydata()
        close([100 * (1 - p), miss * p], cost)
        close(figure["house"].get_xydata(), [[0.2, 80], [0.2, miss / 5]])
    says(f"at {np.argmin(bills) / 100}, with {min(bills) // 100} mistakes")
    says(f"0.5 makes {bill(Y, P, 0.5, 100) // 100}")


def test_calibration():
    figure = lab.calibration()
    for shift in (-3, 0, 2):
        p = expit(logit(P) + shift)
        groups = pd.DataFrame({"p": p, "y": Y}).groupby(np.searchsorted([0.1, 0.3, 0.7], P))
        close(figure.set(shift=shift)["groups"].get_xydata(), groups.mean())
        close(figure["curve"].get_data(), metrics.roc_curve(Y, P, drop_intermediate=False)[:2])
        close(figure["point"].get_xydata(), roc_point(Y, p >= 0.1))
    says(f"expects {p.sum():.0f} luxury", f"{bill(Y, P, 0.1):,} dollars to {bill(Y, p, 0.1):,}")
    odd = (P > 0.3) & (P < 0.7)
    assert (odd.sum(), round(P[odd].sum()), Y[odd].sum()) == (12, 6, 3)
    assert metrics.recall_score(Y, P / 2 >= 0.1) < metrics.recall_score(Y, P >= 0.1)
    says(f"about {binom.cdf(3, 12, 0.5):.0%} of the time")


def test_the_notebook_trains_and_tests_the_figures_classifier():
    names, y, p = notebook(), LUXURY[TEST], expit(SCORES[TEST])
    close(names["every_p"], expit(SCORES), atol=1e-5)
    assert names["chosen"] == 0.1 and y.sum() == 28
    assert 2 * bill(y, p, 0.1) < min(bill(y, p, 0), bill(y, p, 1))
    assert (p[y == 1] < 0.1).mean() > (P[Y == 1] < 0.1).mean()
    says(f"{bill(y, p, 0.5) - bill(y, p, 0.1):,} dollars less")


def test_rising_degree():
    figure, models = lab.rising_degree(), [fitted(d, 0, POOL[:20]) for d in range(1, 13)]
    for degree in (1, 3, 12):
        shows_the_curve(figure.set(degree=degree), models[degree - 1])
    training, validation = (
        np.array([loss(m, rows) for m in models]) for rows in np.split(POOL, [20])
    )
    close(figure["training"].get_ydata(), training)
    close(figure["validation"].get_ydata(), validation)
    close(figure["validation days"].get_ydata(), RIDERS[POOL[20:]])
    assert (np.diff(training) < 0).all() and validation.argmin() == 2 and validation[-1] > 1e6
    says(f"from {training[0]:.0f} to {training[-1]:.0f}", f"{validation[2]:.0f} at degree 3")
    days = POOL[20:]
    others, hot = np.split(days[X[days, 0].argsort()], [37])
    assert round(models[-1].predict(X[hot])[-1], -3) == 9000
    assert 3 * loss(models[-1], hot) > 0.99 * 40 * validation[-1]
    assert round(loss(models[-1], others), -2) == 1600 > 2 * validation[2]
    assert loss(models[-1], others) > 2 * loss(models[2], others)


def test_penalty():
    figure = lab.penalty()
    for degree, s in [(2, 1), (12, 0), (12, 100), (12, 0.05)]:
        model = fitted(degree, s, POOL[:20])
        shows_the_curve(figure.set(degree=degree, s=s), model)
        close(figure["training now"].get_ydata(), loss(model, POOL[:20]))
        close(figure["validation now"].get_ydata(), loss(model, POOL[20:]))
    close(notebook()["w"], model[-1].coef_, atol=1e-5)
    says(f"weight is {abs(model[-1].coef_).max():.0f}", f"million to {loss(model, POOL[20:]):.0f}")
    places, losses = figure["validation"].get_data()
    close(10 ** places[losses.argmin()], 0.05)
    assert round(abs(fitted(12, 0, POOL[:20])[-1].coef_).max(), -4) == 190_000
    assert max(loss(fitted(d, 0.05, POOL[:20]), POOL[20:]) for d in range(3, 13)) < 700
    assert RIDERS.max() < 250


def test_overfitting_and_its_cure_are_not_one_shuffles_luck():
    for seed in range(10):
        train, valid = np.split(np.random.default_rng(seed).permutation(POOL), [20])
        wild, cubic, calmed = (fitted(*each, train) for each in [(12, 0), (3, 0), (12, 0.05)])
        assert loss(wild, train) < min(loss(cubic, train), loss(calmed, train))
        assert loss(wild, valid) > max(loss(cubic, valid), loss(calmed, valid))


def shuffles():
    return [np.random.default_rng(seed).permutation(POOL) for seed in range(1, 21)]


def test_one_split():
    figure, winners = lab.one_split(), []
    for split, rows in enumerate(shuffles(), 1):
        losses = [loss(fitted(12, s, rows[:48]), rows[48:]) for s in STRENGTHS]
        close(figure.set(split=split)["losses"].get_ydata(), losses)
        winners.append(np.argmin(losses))
    close(figure["tally"].get_xdata(), winners)
    wins = np.bincount(winners)
    says(f"0.1 wins {wins[2]} times", f"weaker, wins {wins[0]} times")
    assert [words(figure, f"tally {k}") for k in range(5)] == ["7", "1", "9", "3", "0"]


def test_folds():
    figure = lab.folds()
    losses = np.array([by_folds(ridge(12, s, 48), X[POOL], RIDERS[POOL]) for s in STRENGTHS])
    for k, (training, validation) in enumerate(KFold(5).split(POOL)):
        close(figure.set(fold=k)["losses"].get_ydata(), losses[:, k])
        assert words(figure, f"fold {k}") == f"fold {k} validates"
        close(np.flatnonzero(notebook()["fold"] == k), validation)
        close(figure["validation rows"].get_xdata(), validation)
        shows_the_curve(figure, fitted(12, 0.01, POOL[training]))
    close(figure["mean"].get_ydata(), losses.mean(axis=1))
    assert losses.mean(axis=1).argsort()[:2].tolist() == [1, 2]
    close(figure["winner"].get_xydata(), [[0.01, losses[1].mean()]])
    assert [words(figure, f"mean {k}") for k in range(5)] == [f"{v:,.0f}" for v in losses.mean(1)]
    says(f"with {losses[1].mean():.0f}", f"behind, with {losses[2].mean():.0f}")
    assert not figure.set(fold=3)["winner"].get_visible()


def test_split_against_folds():
    names, winners = notebook(), []
    for rows in shuffles():
        totals = [
            sum(
                names["loss_on"](rows[held], names["predict"](12, s, rows[rest]))
                for rest, held in KFold(5).split(rows)
            )
            for s in STRENGTHS
        ]
        winners.append(np.argmin(totals))
    figure = lab.split_against_folds()
    close(figure["cross-validation"].get_xdata(), winners)
    close(figure["one split"].get_data(), lab.one_split().set(split=20)["tally"].get_data())
    assert np.bincount(winners).tolist() == [2, 3, 15]
    says("0.1, now wins 15 of the 20")


def test_folds_choose_more_steadily_on_other_shuffles_too():
    rng = np.random.default_rng(100)
    losses = np.array([choosing._fold_losses(rng.permutation(60)) for _ in range(100)])
    one, five = (np.bincount(k.argmin(axis=1)).max() for k in (losses[:, 0], losses.mean(axis=1)))
    assert one < 50 < five


def test_the_notebooks_search_is_scikit_learns():
    losses = {}
    for degree in (1, 2, 3, 6, 12):
        for s in STRENGTHS:
            losses[degree, s] = by_folds(ridge(degree, s, 48), X[POOL], RIDERS[POOL]).mean()
            close(notebook()["cross_validate"](degree, s), losses[degree, s])
    close(notebook()["losses"], list(losses.values()))
    chosen = notebook()["best_degree"], notebook()["best_s"]
    assert min(losses, key=losses.get) == chosen == (3, 0.001)
    baseline = by_folds(DummyRegressor(), X[POOL], RIDERS[POOL]).mean()
    says(f"winner's loss is {losses[3, 0.001]:.0f}", f"gives {baseline:,.0f}")
    says(f"the {losses[3, 0.01]:.0f} beside it")
    says(f"from {losses[12, 0.001]:,.0f} to {losses[12, 0.01]:.0f}")
    names = notebook()
    close(exercises.baseline_by_folds(names["riders"][names["pool"]], names["fold"], 5), baseline)
    says(f"{baseline:,.0f} by folds to {names['loss_on'](TEST_DAYS, names['baseline']):,.0f}")


def test_the_coldest_day_is_most_of_what_the_penalty_gains_at_degree_12():
    y, coldest = RIDERS[POOL], X[POOL].argmin()
    weak, strong = (cross_val_predict(ridge(12, s, 48), X[POOL], y) for s in (0.001, 0.01))
    gains = (weak - y) ** 2 - (strong - y) ** 2
    assert gains[coldest] > 0.9 * gains.sum()
    says(f"predicts ${weak[coldest]:.0f}$ riders, where there were {y[coldest]:.0f}")
    says(f"it predicts ${strong[coldest]:.0f}$.")


def test_winner_on_test_days():
    figure, baseline = lab.winner_on_test_days(), DummyRegressor().fit(X[POOL], RIDERS[POOL])
    for axes, model in zip(figure.figure.axes, [fitted(3, 0.001, POOL), baseline], strict=True):
        lines = {line.get_gid(): line for line in axes.lines}
        shows_the_curve(lines, model)
        days, predictions = (lines["residuals"].get_xydata()[k::3] for k in (0, 1))
        close(days, np.c_[20 * X[TEST_DAYS] + 15, RIDERS[TEST_DAYS]])
        close(predictions[:, 1], model.predict(X[TEST_DAYS]))
        assert axes.get_title("left").endswith(f"{loss(model, TEST_DAYS):,.0f}")


def test_the_five_lines_of_scikit_learn_are_the_lessons_model(capsys):
    (block,) = re.findall(r"```python\n(from sklearn.*?)```", PROSE, re.S)
    assert len(block.split("\n\n")[1].splitlines()) == 5
    names = notebook().copy()
    exec(block, names)
    close(names["model"].predict(names["table"]), names["final"])
    printed = int(capsys.readouterr().out)
    assert printed == round(loss(fitted(3, 0.001, POOL), TEST_DAYS))
    assert 2 * printed < names["loss_on"](TEST_DAYS, names["baseline"])
    # The test days are harder: even a cubic fitted to them does far worse than 656.
    assert loss(fitted(3, 0, TEST_DAYS), TEST_DAYS) > 850
    says(f"code prints {printed}", f"We report {printed}", f"\\approx {np.sqrt(2 * printed):.0f}")


def test_winners_luck():
    figure = lab.winners_luck().set(models=100)
    below = binom.cdf(np.arange(40), 40, 0.5)
    expected = [2.5 * (1 - below**count).sum() for count in range(1, 101)]
    close(figure["validation"].get_ydata(), expected, atol=0.7)
    close(figure["test"].get_ydata(), 50, atol=0.7)
    field = figure["models"].get_xydata()
    close(figure["winner"].get_xydata(), field[[field[:, 1].argmax()]])
    says(f"gets {expected[-1]:.0f}% right in validation")
    assert figure.caption.endswith("the winner gets 70% and 50%.")


def test_many_fits():
    figure, rng = lab.many_fits(), np.random.default_rng(0)
    x = rng.uniform(-1, 1, (20, 400))
    y = 100 + 75 * np.sin(2.6 * x) + rng.normal(0, 35, x.shape)
    for degree in (1, 9):
        middles = []
        for m in (30, 400):
            temperature, riders = figure.set(degree=degree, days=m)["curves"].get_data()
            grid = (temperature[:100] - 15) / 20
            fits = [np.polyfit(a[:m], b[:m], degree) for a, b in zip(x, y)]
            curves = np.array([np.polyval(fit, grid) for fit in fits])
            close(riders.reshape(20, -1)[:, :-1], curves, atol=1e-4)
            errors = ((curves - 100 - 75 * np.sin(2.6 * grid)) ** 2).mean(axis=1)
            middles.append(np.median(errors) / 2 + 612.5)
            close(dict(figure["new days"].get_xydata())[m], middles[-1])
            seen = [np.mean((np.polyval(f, a[:m]) - b[:m]) ** 2) / 2 for f, a, b in zip(fits, x, y)]
            close(dict(figure["training"].get_xydata())[m], np.median(seen))
        says("from {:,.0f} to {:,.0f}".format(*middles))
    assert figure["training"].get_ydata().max() < 612.5


@given(seeds, st.integers(0, 40), st.integers(1, 9))
def test_the_solutions_are_scikit_learns_measures(seed, m, tenths):
    rng, threshold = np.random.default_rng(seed), tenths / 10
    y, p = np.r_[0, 1, rng.integers(2, size=m)], np.r_[1, rng.random(m + 1).round(1)]
    verdicts = (p >= threshold) * 1
    close(exercises.confusion_counts(y, verdicts), metrics.confusion_matrix(y, verdicts))
    close(
        exercises.precision_and_recall(y, p, threshold),
        [metrics.precision_score(y, verdicts), metrics.recall_score(y, verdicts)],
    )
    close(exercises.false_alarm_rate(y, p, threshold), roc_point(y, verdicts)[0][0])
    close(exercises.share_of_pairs(y, p), metrics.roc_auc_score(y, p))


@given(seeds, st.integers(2, 5), st.integers(6, 30))
def test_the_baseline_by_folds_is_scikit_learns(seed, k, m):
    rng = np.random.default_rng(seed)
    y, fold = rng.normal(size=m), rng.permutation(m) % k
    wanted = by_folds(DummyRegressor(), y[:, None], y, PredefinedSplit(fold)).mean()
    close(exercises.baseline_by_folds(y, fold, k), wanted)


@given(seeds, st.floats(0.01, 10))
def test_ridge_finds_the_bottom_of_the_loss_with_a_penalty(seed, s):
    rng = np.random.default_rng(seed)
    X1, y = np.c_[np.ones(9), rng.normal(1, 1, (9, 3))], rng.normal(2, 3, 9)
    model = Ridge(9 * s).fit(X1[:, 1:], y)
    best = np.r_[model.intercept_, model.coef_]
    for nudge in np.eye(4):
        up, down = (exercises.loss_with_penalty(best + way * nudge, X1, y, s) for way in (1, -1))
        assert up == pytest.approx(down)


@pytest.mark.parametrize("half", [1, 0.5])
def test_a_summed_loss_is_not_blamed_on_the_penalty(half):
    def summed(theta, X1, y, s):
        return half * ((X1 @ theta - y) ** 2).sum() + s / 2 * (theta[1:] ** 2).sum()

    reply = gd.exercise("loss_with_penalty").check(summed).message
    assert reply.startswith("J adds up") and "Also" not in reply


@pytest.mark.parametrize(
    "finish, said",
    [
        (lambda points, ones, zeros: points, "Those are the points"),
        (lambda points, ones, zeros: points / ones * zeros, "Put brackets"),
        (lambda points, ones, zeros: points / zeros * ones, "Put brackets"),
        (lambda points, ones, zeros: points / ones, "samples with label 1."),
        (lambda points, ones, zeros: points / zeros, "samples with label 0."),
        (lambda points, ones, zeros: points / (ones + zeros), "number of samples."),
        (lambda points, ones, zeros: points / (ones + zeros) ** 2, "the square"),
        (lambda points, ones, zeros: points // (ones * zeros), "a single `/`"),
    ],
)
def test_wrong_divisors_of_the_points_are_told_apart(finish, said):
    def attempt(y, p):
        zeros, ones = np.bincount(y)
        return finish(metrics.roc_auc_score(y, p) * ones * zeros, ones, zeros)

    reply = gd.exercise("share_of_pairs").check(attempt).message
    assert said in reply and "Also" not in reply


def test_the_share_of_pairs_must_work_for_classes_of_two_sizes():
    def square(y, p):
        return metrics.roc_auc_score(y, p) * (y == 0).sum() / (y == 1).sum()

    assert not gd.exercise("share_of_pairs").check(square).passed
