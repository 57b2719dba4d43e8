"""Lesson 13: its figures recomputed, the numbers in its prose, and its report on any file."""

import re
import shutil
from itertools import product
from xml.etree import ElementTree

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbclient import NotebookClient
from playwright.sync_api import expect
from scipy.linalg import sqrtm
from scipy.stats import zscore
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor, Ridge

import gdlib as gd
from gdlib.labs import your_own_data as lab
from gdlib.labs.your_own_data import reporting
from gdlib.labs.your_own_data.figures import false_health
from gdlib.labs.your_own_data.figures.pieces import number_text, share_text
from gdlib.labs.your_own_data.settings import SUPPLIED, accepted_by, read_settings
from gdlib.live import Live
from gdlib.live.labels import Label
from gdlib.live.scene import drawing
from tests.labs import reference as ref
from tests.labs.reference import close, descend
from tools import browser
from tools.catalogue import ROOT, cells

LESSON = ROOT / "notebooks/13_your_own_data.ipynb"
LAST_CELL = f"{browser.CELLS}.widgets.at(-1).model"
AREA = ref.HOUSES.area.to_numpy()
RIGHT_OPTIONS = {
    "trouble_in_an_overview": "height",
    "family_for_numbered_depots": "softmax",
    "gaps_that_are_not_random": "poor for rich people",
    "accuracy_with_rare_faults": "less often than the baseline",
    "clinic_explodes": "above the limit",
    "clinic_crawls": "The valley is narrow",
    "clinic_two_answers": "exactly the same predictions",
    "clinic_never_stops": "no lowest point",
    "clinic_too_good": "how this file was sorted",
    "clinic_memorised": "too much freedom",
}


def fitted(table, target, **options):
    data = gd.prepare(table, target, **options)
    return data, gd.fit(data.X_train, data.y_train, data.family)


def peer(data, C=1e12):
    return LogisticRegression(C=C, solver="newton-cg", tol=1e-10).fit(data.X_train, data.y_train)


def named(figure, name):
    (artist,) = figure.figure.findobj(lambda artist: artist.get_gid() == name)
    return artist


def words(figure, panel):
    return [text.get_text() for text in figure.figure.axes[panel].texts]


def miss(predictions, y):
    return metrics.root_mean_squared_error(y, np.broadcast_to(predictions, len(y)))


def trained(table, target="y", **options):
    data = gd.prepare(table, target, **options)
    model = gd.fit(data.X_train, data.y_train, data.family)
    return lab.train(data, model).set(step=100), data, model


def large_table(family, rows=20_000):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(rows, 3))
    z = X @ [0.6, -0.4, 0.2]
    y = {
        "gaussian": z + rng.normal(size=rows),
        "bernoulli": np.where(z + rng.logistic(size=rows) > 0, "yes", "no"),
        "poisson": rng.poisson(np.exp(z)),
        "softmax": np.array([*"abc"])[(X + rng.gumbel(size=X.shape)).argmax(axis=1)],
    }[family]
    return pd.DataFrame(X, columns=[*"uvw"]).assign(y=y)


def lowest(figure):
    (line,) = figure.figure.findobj(lambda artist: artist.get_gid() == "lowest")
    return line.get_ydata()[0]


def test_train():
    figure, data, _ = trained(ref.HOUSES, "price", features=["area", "bedrooms"])
    rows = np.random.default_rng(0).choice(811, 500, replace=False)
    X1, y = ref.with_ones(*data.X_train.to_numpy()[rows].T), data.y_train[rows]
    best = np.linalg.lstsq(X1, y)[0]
    close(figure["best"].get_xdata(), best[1:])
    close(lowest(figure), ref.half_mse(X1, y, [best])[0])
    for rate, batch, step in [(0.5, 500, 100), (0.01, 1, 40), (0.1, 64, 3), (0.1, 4, 0)]:
        path = descend(X1, y, rate, step, batch, [y.mean(), 0, 0])
        losses = ref.half_mse(X1, y, path)
        close(figure.set(rate=rate, batch=batch, step=step)["curve"].get_ydata(), losses)
        close(figure["weights"].get_xdata()[1::3], path[-1, 1:])
        assert f"Step {step}. Loss {losses[-1]:,.0f}," in figure.caption
        assert f"against the best fit's {lowest(figure):,.0f}" in figure.caption
    assert "sample of 500 of the 811" in figure.caption


@pytest.mark.parametrize("family", ["gaussian", "bernoulli", "poisson", "softmax"])
def test_on_a_large_table_descent_reaches_the_fit_and_never_beats_it(family):
    figure, data, _ = trained(large_table(family), family=family)
    assert f"both on a sample of 500 of the {len(data.y_train):,}" in figure.caption
    close(figure["weights"].get_xdata()[1::3], figure["best"].get_xdata(), atol=1e-3)
    close(figure["curve"].get_ydata()[-1], lowest(figure), atol=1e-6)
    assert "The run" not in figure.caption
    for rate, batch in product([0.03, 0.3, 3], [1, 64, 500]):
        assert (
            figure.set(rate=rate, batch=batch)["curve"].get_ydata().min() >= lowest(figure) - 1e-12
        )


@pytest.mark.parametrize("rare", ["a", "z", "feature"])
def test_a_sample_that_misses_something_rare_is_enlarged(rare):
    data = gd.prepare(large_table("softmax", 4000), "y")
    unsampled = np.setdiff1d(range(3000), np.random.default_rng(0).choice(3000, 500, replace=False))
    if rare == "feature":
        data.X_train["w"] = np.isin(range(3000), unsampled[:60]) * 1.0
    else:
        missing = 0 if rare == "a" else 2
        data.y_train[data.y_train == missing] = 1
        data.y_train[unsampled[:60]] = missing
    figure = lab.train(data, gd.fit(data.X_train, data.y_train, "softmax")).set(step=100)
    assert "sample of 2,000" in figure.caption and figure["curve"].get_ydata().min() >= lowest(
        figure
    )


def test_column_names_stay_text_and_inside_their_panel():
    names = ["$x^2$ <b>&amp;", "房屋的建筑面积" * 8 + "平方米", "a very long\nname " * 9 + "(kg)"]
    figure, _, _ = trained(large_table("gaussian", 200).set_axis([*names, "y"], axis=1))
    still = ElementTree.fromstring(figure.frame(figure.key, with_still=True)["still"])
    first, chinese, long = (text.get_text() for text in figure.figure.axes[1].texts)
    assert {first, chinese, long} <= set(still.itertext()) and first == names[0]
    assert chinese.startswith("房屋") and chinese.endswith("平方米") and len(chinese) <= 23
    assert long.startswith("a very long") and long.endswith("(kg)") and len(long) <= 36
    assert "sample" not in figure.caption


def on_the_scale(figure, places):
    """Places across the right-hand panel of `look`, read off its own ticks."""
    at = figure["ticks"].get_xdata()
    return np.polyval(np.polyfit(at, [*map(float, words(figure, 1)[: len(at)])], 1), places)


def test_look():
    data = gd.prepare(ref.PENGUINS, "sex")
    birds, figure = ref.PENGUINS.loc[data.X_train.index], lab.look(data)
    for feature, name in enumerate(ref.PENGUINS.columns[2:6], 3):
        figure.set(feature=feature)
        females, males = (birds[name][birds.sex == sex] for sex in ("female", "male"))
        for k, values in enumerate([females, males]):
            close(on_the_scale(figure, figure[f"dots {k}"].get_xdata()), values)
            assert np.abs(figure[f"dots {k}"].get_ydata() - k).max() <= 0.3
        close(
            on_the_scale(figure, figure["means"].get_xdata()[::3]), [females.mean(), males.mean()]
        )
        assert females.mean() < males.mean() and males.min() < females.max()
    places = figure.set(feature=1)["dots 1"].get_xdata()
    species = np.array(words(figure, 1))[(3 * places).astype(int)]
    assert list(species) == list(birds.species[birds.sex == "male"])
    assert "46% for “Adelie” to 57% for “Gentoo”" in figure.caption
    svg = figure.frame(figure.key, with_still=True)["svg"]
    for share in (birds.sex == "male").groupby(birds.species).mean():
        assert f"{share:.0%} “male”" in svg


def test_a_rare_class_has_its_count_and_all_its_dots():
    table = large_table("gaussian", 2000).assign(y=["fraud"] * 20 + ["sound"] * 1980)
    figure = lab.look(gd.prepare(table, "y"))
    assert words(figure, 0) == ["15", "1,485"] and len(figure["dots 0"].get_xdata()) == 15


def test_look_at_an_amount_keeps_the_extremes_and_pools_rare_categories():
    table = large_table("gaussian").assign(town=np.resize([*"aabbccddeefg"], 20_000))
    data = gd.prepare(table, "y")
    rows, figure = table.loc[data.X_train.index], lab.look(data)
    x, y = figure["dots 0"].get_data()
    assert len(x) < 610 and (y.min(), y.max()) == (rows.y.min(), rows.y.max())
    close(figure["means"].get_ydata(), rows.y.groupby(pd.qcut(rows.u, 8)).mean(), atol=2e-3)
    heights = figure.set(feature=4)["means"].get_ydata()[::3]
    *towns, others = words(figure, 1)[:6]
    means = rows.y.groupby(rows.town.replace(["f", "g"], others)).mean()
    close(heights, means[[*towns, "(others)"]])


def test_the_split_draws_each_row_where_it_is_in_the_file():
    data = gd.prepare(ref.HOUSES, "price")
    (a, seen), (b, held) = (named(lab.split(data), x).get_data() for x in ("training", "held out"))
    assert sorted([*a, *b]) == list(range(1081)) and list(b) == list(data.X_test.index)
    close([*seen, *held], ref.PRICE[[*a, *b]])


def test_what_the_lesson_says_of_descent_on_the_penguins():
    data, best = fitted(ref.PENGUINS, "sex")
    figure = lab.train(data, best).set(step=100)
    assert figure.controls["rate"].value == pytest.approx(1)
    losses, stars = figure["curve"].get_ydata(), figure["best"].get_xdata()
    assert round((losses[0] - losses[-1]) / (losses[0] - lowest(figure)), 2) == 0.95
    slow = figure["weights"].get_xdata()[1::3]
    assert words(figure, 1)[:2] == ["body_mass", "species = Gentoo"]
    close((slow / stars)[:2], [0.5, 0.25], atol=0.05)
    quick = figure.set(rate=5)["weights"].get_xdata()[1::3]
    assert "Off the edge" not in figure.caption
    assert np.linalg.norm(quick - stars) < np.linalg.norm(slow - stars) / 2
    assert "has since settled" in figure.set(rate=6.3).caption
    assert np.ptp(figure.set(rate=30)["curve"].get_ydata()[50:]) > 0.3
    assert "too long" in figure.caption
    assert figure.set(rate=5, batch=4)["curve"].get_ydata()[50:].mean() > 2 * losses[-1]


def test_why_the_weights_lag():
    data, best = fitted(ref.PENGUINS, "sex")
    X, y = data.X_train.to_numpy(), data.y_train

    def after_100_steps(X):
        theta = descend(ref.with_ones(*X.T), y, 1, 100, slope=ref.entropy)[-1]
        stars = gd.fit(X, y, "bernoulli").weights
        return ((theta[0] + X @ theta[1:] > 0) == y).sum(), theta[1:] / stars

    right, shares = after_100_steps(X)
    assert right == (best.classify(data.X_train) == y).sum()
    assert data.X_train.columns[shares.argmin()] == "species = Gentoo"
    # With no column able to stand in for another, Gentoo's extra lag goes and the rest remains.
    _, shares = after_100_steps(X @ np.linalg.inv(sqrtm(X.T @ X / len(X))))
    assert np.ptp(shares[[1, 7]]) < 0.05 and shares[[1, 7]].max() < 0.8  # Gentoo, and body mass


def test_the_new_bird_could_be_either_species():
    (code,) = (cell.source for cell in cells(LESSON) if cell.source.startswith("bird = dict"))
    data, best = fitted(ref.PENGUINS, "sex")
    names = {"data": data, "model": data.in_own_units(best)}
    exec(code, names)
    bird, sizes = names["bird"], ["bill_length", "body_mass"]
    for species, verdict, side in [("Adelie", "male", 1), ("Gentoo", "female", -1)]:
        kin = ref.PENGUINS[ref.PENGUINS.species == species]
        assert all(kin[x].min() <= bird[x] <= kin[x].max() for x in kin.columns[2:6])
        assert all(np.sign(bird[x] - kin[x].mean()) == side for x in sizes)
        assert names["model"].classify(data.encode(bird | {"species": species})) == [verdict]


def test_a_loss_below_zero_is_not_taken_for_divergence():
    figure, _, _ = trained(gd.load_bikes(), "riders", family="poisson")
    assert lowest(figure) < 0 and "The run" not in figure.caption
    close(figure["curve"].get_ydata()[-1], lowest(figure), atol=1e-4)
    assert "The run diverged" in figure.set(rate=figure.controls["rate"].value * 50).caption


def test_the_weights_are_scikit_learns_in_both_units():
    data, best = fitted(ref.PENGUINS, "sex")
    axes = lab.weights(data, best).figure.axes
    names = [tick.get_text() for tick in axes[0].get_yticklabels()]
    scaled = pd.Series(peer(data).coef_[0], data.X_train.columns)[names]
    close([bar.get_width() for bar in axes[1].patches], scaled, atol=1e-5)
    close([bar.get_width() for bar in axes[0].patches], scaled / data.spread[names], atol=1e-5)
    assert names[0] == "body_mass"


def test_scikit_learns_default_is_a_penalty_of_one_over_m():
    data = gd.prepare(ref.PENGUINS, "sex")
    for C in (1, 0.1):
        ours = gd.fit(data.X_train, data.y_train, "bernoulli", l2=1 / (C * 250))
        close(ours.weights, peer(data, C).coef_[0], atol=1e-6)


def test_the_judgement_of_the_houses():
    data, best = fitted(ref.HOUSES, "price")
    line = LinearRegression().fit(data.X_train, data.y_train)
    parts = [(data.X_train, data.y_train), (data.X_test, data.y_test)]
    misses = [miss(data.y_train.mean(), y) for _, y in parts]
    misses += [miss(line.predict(X), y) for X, y in parts]
    close(
        [bar.get_width() for bar in lab.against_baseline(data, best).figure.axes[0].patches], misses
    )
    assert np.round(misses[1:]).tolist() == [345, 253, 236]
    true, predicted = named(lab.mistakes(data, best), "held out").get_data()
    close([true, predicted], [data.y_test, line.predict(data.X_test)])
    assert (predicted < 0.75 * true)[true > 1500].all()
    assert round(np.median(np.abs(predicted - true))) == 110


def test_the_luck_of_the_split():
    fits = [fitted(ref.HOUSES, "price", seed=seed) for seed in range(10)]
    seen = np.array([miss(best.predict(data.X_train), data.y_train) for data, best in fits])
    held = np.array([miss(best.predict(data.X_test), data.y_test) for data, best in fits])
    assert [(held < seen).sum(), round(held.min()), round(held.max())] == [6, 223, 274]
    guess = np.array([miss(data.y_train.mean(), data.y_test) for data, _ in fits])
    assert [(held < guess).sum(), round(guess.min()), round(guess.max())] == [10, 297, 422]


def test_the_judgement_of_labels():
    bars = words(lab.against_baseline(*fitted(ref.PENGUINS, "sex")), 0)
    assert bars == ["baseline: 50%", "baseline: 51%", "model: 93%", "model: 90%"]
    data, best = fitted(ref.PENGUINS, "island", leave_out=["species", "sex"])
    figure, pair = lab.mistakes(data, best), (data.y_test, peer(data).predict(data.X_test))
    counts = metrics.confusion_matrix(*pair)
    assert round(data.in_own_units(best).theta[0, 2], 2) == 0.68  # Dream, for bill depth
    assert counts.tolist() == [[35, 5, 1], [3, 27, 1], [1, 7, 4]]
    for text in figure.figure.axes[0].texts:
        assert int(text.get_text()) == counts[text.get_position()[::-1]]
    for panel, measure in [(1, metrics.recall_score), (2, metrics.precision_score)]:
        shown = [text.split()[0] for text in words(figure, panel)]
        assert shown == [f"{share:.0%}" for share in measure(*pair, average=None)]


def test_roc_curve():
    data, best = fitted(ref.PENGUINS, "sex")
    figure, y, p = (
        lab.roc_curve(data, best),
        data.y_test,
        peer(data).predict_proba(data.X_test)[:, 1],
    )
    close(named(figure, "curve").get_data(), metrics.roc_curve(y, p, drop_intermediate=False)[:2])
    assert round(metrics.roc_auc_score(y, p), 3) == 0.965
    assert "area 0.965" in figure.frame(figure.key, with_still=True)["still"]
    for threshold, found, alarms in [(0.5, 38, 4), (0.18, 42, 8), (1, 0, 0)]:
        assert np.bincount(y[p >= threshold], minlength=2).tolist() == [alarms, found]
        close(figure.set(threshold=threshold)["point"].get_xydata(), [[alarms / 41, found / 42]])
        assert f"finds {found} of the 42 rows labelled “male”" in figure.caption


def test_case_1():
    figure, X1 = lab.case_1(), ref.with_ones(AREA)
    path = descend(X1, ref.PRICE, 6e-5, 8)
    close(figure.set(step=8)["curve"].get_ydata(), ref.half_mse(X1, ref.PRICE, path))
    close(figure["line"].get_ydata(), ref.with_ones([0, 680]) @ path[-1])
    assert round(np.linalg.eigvalsh(X1.T @ X1 / 1081).max(), -2) == 44_500
    best = np.polyval(np.polyfit(AREA, ref.PRICE, 1), [0, 680])
    close(figure.set(show="the cure")["line"].get_ydata(), best, atol=10)


def test_case_2():
    figure, path = lab.case_2(), descend(ref.with_ones(AREA), ref.PRICE, 2e-5, 100)
    close(figure["bias"].get_ydata(), path[:, 0])
    assert round(figure["loss"].get_ydata()[-1]) == 35_622
    cured = figure.set(show="the cure")["bias"].get_ydata()
    close(cured[10:], np.polyfit(AREA, ref.PRICE, 1)[1], atol=0.05)
    assert round(figure["loss"].get_ydata()[-1]) == 35_571


def test_case_3():
    figure, twice = lab.case_3(), ref.AREA1[:, [0, 1, 1]]
    for name, start in [("run A", [0, 0, 0]), ("run B", [0, 200, -200])]:
        path = descend(twice, ref.PRICE, 0.3, 40, start=start)
        close(figure[f"{name} weight"].get_ydata(), path[:, 1])
        close(figure[f"{name} loss"].get_ydata(), ref.half_mse(twice, ref.PRICE, path))
    assert "130.67 and 130.67" in figure.caption and "330.67 and −69.33" in figure.caption
    assert figure.set(show="the cure").caption.count("w = 261.34,") == 2


def test_a_rounded_copy_of_a_column_gets_huge_weights_and_no_warning():
    feet = 10.764 * ref.HOUSES.area
    with pytest.raises(gd.FitError):
        fitted(ref.HOUSES.assign(feet=feet), "price")
    data, best = fitted(ref.HOUSES.assign(feet=feet.round()), "price")
    assert best.weights[[0, -1]].round().tolist() == [-7650, 7934] and not data.notes


def test_penalty():
    figure, X, y = lab.penalty(), ref.AREA1[:, [1, 1]], ref.PRICE - ref.PRICE.mean()
    close(figure["run B end"].get_xydata(), [[331, -69]], atol=0.5)
    slide = figure.set(strength=0.02)["run B"].get_xdata()
    assert 200 < (slide > slide[-1] + 10).sum() < 1000 and "1,500 steps" in figure.caption
    for s in (0.02, 0.3):
        w, bottom = np.array([200.0, -200]), Ridge(alpha=s * 1081).fit(X, y).coef_
        for drawn in figure.set(strength=s)["run B"].get_xydata()[:20]:
            close(drawn, w)
            w = (1 - 0.3 * s) * w - 0.3 * X.T @ (X @ w - y) / 1081
        for run in "AB":
            close(figure[f"run {run} end"].get_xydata(), [bottom], atol=0.05)
        first, heights = figure["curve"].get_data()
        floor = np.column_stack([first, X[:, 0] @ y / 1081 - first])
        close(heights, ref.half_mse(X, y, floor) + s / 2 * (floor**2).sum(axis=1))
        band = figure["band 0"].get_xy()
        assert np.ptp(ref.half_mse(X, y, band) + s / 2 * (band**2).sum(axis=1)) < 1e-6


def test_case_4():
    figure, X = lab.case_4(), zscore(ref.PENGUINS[["bill_depth", "body_mass"]].to_numpy())
    y = (ref.PENGUINS.species == "Gentoo").to_numpy() * 1.0
    path = descend(ref.with_ones(*X.T), y, 5, 1000, slope=ref.entropy)
    close(figure["length"].get_ydata(), np.linalg.norm(path[1:, 1:], axis=1))
    losses = np.logaddexp(0, (1 - 2 * y) * (path @ ref.with_ones(*X.T).T)).mean(axis=1)
    assert (np.diff(losses) < 0).all() and f"the loss is {losses[-1]:.4f}," in figure.caption
    close(ref.with_ones(*figure["boundary"].get_data()) @ path[-1], 0, atol=1e-6)
    assert ">90%<" not in figure.frame(figure.key)["svg"]
    assert ">90%<" in figure.frame(figure.set(strength=0.01).key)["svg"]
    for s in (0.001, 0.01):
        best = LogisticRegression(C=1 / (333 * s), tol=1e-10).fit(X, y).coef_
        close(figure.set(strength=s)["length"].get_ydata()[-1], np.linalg.norm(best), atol=1e-3)
        assert "333 of the 333" in figure.caption
    with pytest.raises(gd.FitError, match="separable.*l2=0.01"):
        gd.fit(X, y, "bernoulli")


def test_case_5():
    figure, y = lab.case_5(), (ref.PENGUINS.species == "Adelie").to_numpy()
    train, test = np.split(np.random.default_rng(0).permutation(333), [250])
    close(figure["held out"].get_xdata(), test)
    assert "100%" in figure.caption
    assert f"{(~y[test]).sum()} of the 83" in figure.set(show="a trial").caption
    assert "57%" in figure.caption and figure["held out"].get_xdata().min() == 333
    bills = ref.PENGUINS[["bill_length"]].to_numpy()
    model = LogisticRegression(C=1e12, solver="newton-cg", tol=1e-10).fit(bills[train], y[train])
    x, p = figure.set(show="the cure")["curve"].get_data()
    close(p, model.predict_proba(x[:, None])[:, 1], atol=1e-5)
    assert f"{model.score(bills[test], y[test]):.0%}" == "95%" and "95%" in figure.caption


def misses_with_30_houses(X, price, s):
    predictions = Ridge(alpha=30 * s, solver="svd").fit(X[:30], price[:30]).predict(X)
    return [miss(predictions[rows], price[rows]) for rows in (slice(30), slice(30, None))]


def test_case_6():
    figure, (X, price) = lab.case_6(), false_health._noisy_houses(false_health.FAIR_SEED)
    close([X[:30].mean(axis=0), X[:30].std(axis=0) - 1], 0)
    for measure in (np.mean, np.std):
        assert measure(price[:30]) == pytest.approx(measure(price[30:]), rel=0.1)
    strengths = [0, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]
    misses = np.array([misses_with_30_houses(X, price, s) for s in strengths])
    for s, pair in zip(strengths, misses):
        figure.set(strength=s)
        close([figure[f"{name} miss"].get_ydata()[0] for name in ("training", "held out")], pair)
        close(figure["held out trail"].get_ydata(), misses[: strengths.index(s) + 1, 1])
        assert "Off the edge" not in figure.caption
        is_above = {label.text: label.direction[1] > 0 for label in figure.figure.findobj(Label)}
        assert [is_above["training"], is_above["held out"]] == list(pair == pair.max())
    training, held = misses.T
    assert (np.diff(training) > 0).all() and strengths[held.argmin()] == 1
    quoted = [held[0], held.min(), misses_with_30_houses(X[:, :1], price, 0)[1]]
    assert np.round(quoted).tolist() == [988, 332, 270]
    assert round(named(figure, "baseline").get_ydata()[0]) == 374


def test_case_6_is_no_extreme():
    draws = [false_health._noisy_houses(seed) for seed in range(100, 200)]
    held = [misses_with_30_houses(X, price, 0)[1] for X, price in draws]
    assert 1100 < np.median(held) < 1200 and np.quantile(held, 0.25) < 988


@pytest.mark.parametrize("seed", range(6))
def test_case_6_is_not_one_seeds_luck(seed):
    X, price = false_health._noisy_houses(seed)
    penalised = min(misses_with_30_houses(X, price, s)[1] for s in (0.3, 1, 3))
    assert misses_with_30_houses(X[:, :1], price, 0)[1] < penalised
    assert penalised < miss(price[:30].mean(), price[30:]) < misses_with_30_houses(X, price, 0)[1]


def test_the_bend():
    days = pd.DataFrame(gd.load_bikes()).query("working_day == 0")
    for name, powers in [("temperature alone", [1]), ("with its square", [1, 2])]:
        x, drawn = named(lab.bend(), name).get_data()
        model = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-12)
        model.fit(days[["temperature"]].to_numpy() ** powers, days.riders)
        close(drawn, model.predict(x[:, None] ** powers), atol=1e-4)
    assert drawn[-1] < 0.8 * drawn.max()


def test_the_square_of_the_temperature_helps_with_every_seed():
    bikes, kept = pd.DataFrame(gd.load_bikes()), []
    for seed in range(6):
        tables = [bikes, bikes.assign(square=bikes.temperature**2)]
        fits = [fitted(table, "riders", family="poisson", seed=seed) for table in tables]
        before, after = (miss(best.predict(data.X_test), data.y_test) for data, best in fits)
        kept.append(after / before)
    assert max(kept) < 0.9 and kept[0] < np.median(kept[1:])


@settings(derandomize=True)
@given(st.floats(-1e30, 1e30, allow_subnormal=False))
def test_a_number_reads_back_to_three_digits(value):
    text = number_text(value).translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ","))
    if value and not 1e-5 <= abs(value) < 1e10:
        text = text.replace("×10", "e") if "×" in text else "1e" + text[2:]
    assert float(text) == pytest.approx(value, rel=5.1e-3, abs=0)


def test_a_share_is_never_rounded_to_all_or_nothing():
    assert [*map(share_text, [0, 0.0004, 0.5, 0.9996, 1])] == [
        "0%",
        "0.04%",
        "50%",
        "99.96%",
        "100%",
    ]


@settings(derandomize=True)
@given(st.lists(st.text(), max_size=3), st.sampled_from(["", ",", ".", "  # mine"]))
def test_any_advice_is_marked_whole_and_read_back_as_printed(names, ending):
    advice = f"leave_out={names}"
    assert reporting.ADVICE.findall(f"Give prepare {advice}. Or not.") == [advice]
    assert read_settings(f"\n  {advice}{ending}\nl2=0.01.") == {"leave_out": names, "l2": 0.01}


def test_settings_may_be_repeated_or_broken_over_lines():
    text = 'file="C:\\new\\Users.csv"\n# a note\ntrust=["a",\n "b"]\nseed=1, fill=True\n'
    found = read_settings(text + "trust=['b', 'c']\nseed = 2")
    assert found == {"file": "C:/new/Users.csv", "trust": [*"abc"], "seed": 2, "fill": True}


def test_each_setting_belongs_to_one_function():
    names = [name for function in SUPPLIED for name in accepted_by(function)]
    assert len(names) == len(set(names)) and {"decimal", "leave_out", "l2"} <= set(names)


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Run a report in an empty folder. Gives the study, and all that was shown."""
    monkeypatch.chdir(tmp_path)

    def run(text):
        shown = []
        monkeypatch.setattr(reporting, "display", lambda part, **_: shown.append(part))
        return lab.report(text), shown

    return run


def follow_advice(run, text):
    """Paste the first bold setting of each message, as a learner would, until there is a model."""
    pasted = []
    while (outcome := run("\n".join([text, *pasted])))[0].problem:
        pasted.append(
            "".join(ElementTree.fromstring(markup(outcome[1][0])).find(".//code").itertext())
        )
        assert len(pasted) < 5 and not re.search("read_table|prepare|pass ", outcome[0].problem)
    return *outcome, pasted


def markup(part):
    return part._repr_html_().replace("<br>", "<br/>")


def test_the_practice_file_is_as_its_credits_say():
    found = pd.read_csv(reporting.OUR_FILES["messy_houses.csv"])
    houses = ref.HOUSES[1::4].reset_index(drop=True)
    houses.loc[[17, 102, 211], "bedrooms"] = -999
    rows, total = found[:-1], found.iloc[-1].dropna()
    assert {*found} == {*houses, "house_id", "agent_fee"} and len(rows) == 270
    close(rows[houses.columns], houses)
    assert list(rows.house_id) == [f"H{k:03}" for k in range(1, 271)]
    assert (rows.agent_fee - 0.025 * 1000 * rows.price).abs().max() <= 0.5 + 1e-9
    assert list(total.index) == ["house_id", "agent_fee", "price"] and total.house_id == "Total"
    close(total[1:].astype(float), rows[["agent_fee", "price"]].sum(), atol=0.5)


def test_the_report_says_when_the_file_is_the_courses(run):
    text = 'file="houses.csv"\ntarget="y"'
    assert run(text)[1][0].text.startswith("The report on the course's houses.csv has stopped.")
    assert run(f'{text}\ntarget="price"')[1][0].text.startswith("Report on the course's houses.csv")
    BASE.to_csv("houses.csv", index=False)
    assert run(text)[1][0].text.startswith("Your report on houses.csv")


def test_a_fault_of_ours_is_not_blamed_on_a_setting(run, monkeypatch):
    monkeypatch.setattr(reporting, "results", lambda *_: [][0])
    study, _ = run('file="penguins.csv"\ntarget="sex"')
    assert re.search("may be in the course's code.*IndexError", study.problem, re.S)


def test_rewording_leaves_a_columns_name_alone(run):
    name = "give prepare a=<b>"
    BASE.assign(**{name: 2 * BASE.y}).to_csv("a.csv", index=False)
    study, shown = run('file="a.csv"\ntarget="y"')
    assert f"Add the line leave_out={[name]}" in study.problem
    assert name in "".join(ElementTree.fromstring(markup(shown[0])).itertext())


def test_the_practice_file_takes_three_pieces_of_advice(run):
    start = 'file="messy_houses.csv"\ntarget="price"'
    study, shown, pasted = follow_advice(run, start)
    assert pasted == ["na_values=[-999]", "drop_rows=True", "leave_out=['agent_fee']"]
    clean = ref.HOUSES[1::4].reset_index(drop=True).drop([17, 102, 211])
    held = clean.loc[study.data.X_test.index]
    seen = clean.drop(held.index)
    line = LinearRegression().fit(seen.drop(columns="price"), seen.price)
    close(study.model.weights, line.coef_)
    assert round(miss(line.predict(held.drop(columns="price")), held.price)) == 229
    assert re.findall(r"(?:miss is|gives) (\d+)", shown[0].text) == ["229", "359"]
    assert study.model.weights[1] < 0  # bedrooms


@pytest.mark.parametrize("fee", ["leave_out=['agent_fee']", "trust=['agent_fee']"])
@pytest.mark.parametrize("gaps", ["", "fill=True", "fill=True, keep_totals=True"])
@pytest.mark.parametrize("code", ["na_values=[-999]", "trust=['bedrooms']"])
def test_each_wrong_turn_on_the_practice_file_has_a_reply_that_names_one(run, code, gaps, fee):
    text = f'file="messy_houses.csv"\ntarget="price"\ndrop_rows=True\n{code}\n{gaps}\n{fee}'
    answer = re.search(r"miss is ([\d.]+\d)", run(text)[1][0].text)[1]
    faults = [
        ("trust" in fee, "agent's fee"),
        ("keep_totals" in gaps, "a total"),
        ("trust" in code, "−999"),
        (gaps, "fill=True"),
        (True, "That is right"),
    ]
    reply = gd.exercise("messy_houses_miss").judge(answer).message
    assert next(words for is_made, words in faults if is_made) in reply


BASE = large_table("gaussian", 80).round(2)


@pytest.mark.parametrize(
    "text, advice",
    [
        ("u;y\n" + "".join(f"{k % 7 + 1},{k + 100};{k * k % 31}\n" for k in range(40)), "decimal"),
        (BASE.to_csv(index=False) + "1,2,3,4,5\n", "skip_lines"),
        (BASE.assign(u=[-999, *BASE.u[1:]]).to_csv(index=False), "na_values"),
        (BASE.assign(u=BASE.u.mask(BASE.index % 3 == 0)).to_csv(index=False), "fill"),
        (BASE.assign(ok=["Yes", "yes", "no", "no"] * 20).to_csv(index=False), "categories"),
        (BASE.assign(**{"""it's "]" <b>$""": BASE.y * 2}).to_csv(index=False), "leave_out"),
        (BASE.assign(again=BASE.u).to_csv(index=False), "l2"),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_advice_from_any_of_the_three_functions_is_pasted_in_one_place(run, tmp_path, text, advice):
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    study, _, pasted = follow_advice(run, 'file="mine.csv"\ntarget="y"')
    assert pasted[0].startswith(f"{advice}=") and study.model is not None


@pytest.mark.parametrize(
    "line, said",
    [
        ("drop_row=True", "no setting called drop_row. The nearest name is drop_rows"),
        ("L2=0.1", "nearest name is l2"),
        ("target=sex", "cannot be read as a setting:\ntarget=sex"),
        ("give prepare fill=True", "no other words"),
        ("seed=len('a')", "cannot be read"),
        ("sep=5", "wrong kind of value.*sep=5"),
        ('file=""', "Name your file"),
        ('file="nothing.csv"', "There is no file nothing.csv"),
        ('target=""', "Name the column"),
        ('target="Sex"', "Did you mean 'sex'"),
        ('family="normal"', "family must be one of"),
        ("l2=-1", "above zero"),
    ],
)
def test_a_slip_gets_a_plain_message_and_no_result(run, line, said):
    study, shown = run(f'file="penguins.csv"\ntarget="sex"\n{line}')
    assert re.search(said, shown[0].text) and "has stopped" in shown[0].text
    assert study.model is None and not any(isinstance(part, Live) for part in shown)


@pytest.mark.parametrize("family", ["gaussian", "bernoulli", "poisson", "softmax"])
def test_a_report_keeps_odd_names_as_text_in_every_family(run, tmp_path, family):
    odd = ["$\\frac{$ <b>", "房屋面积&amp;", "_a_\x01", "<i>$y"]
    labels = dict(zip(["no", "yes", "a", "b", "c"], ["$\\x$", "<u>", "$\\x$", "<u>", "是"]))
    large_table(family, 200).replace(labels).set_axis(odd, axis=1).to_csv("a&b.csv", index=False)
    study, shown = run(f'file="a&b.csv"\ntarget={odd[3]!r}\nfamily="{family}"')
    figures = [part for part in shown if isinstance(part, Live)]
    assert not study.problem and len(figures) == 6 + (family == "bernoulli")
    drawn = set()
    for figure in figures:
        frame = figure.frame(figure.key, with_still=True)
        assert figure.png() and not frame["failed"]
        for svg in filter(None, [frame["still"], frame["svg"]]):
            drawn |= set(ElementTree.fromstring(svg).itertext())
    assert {odd[0], odd[3], *study.data.classes} <= drawn and odd[1] in "".join(drawn)
    html = "".join(part._repr_html_() for part in shown if part not in figures)
    assert (
        not re.search(r"<u>|<i>(?!The report ends)|<script|\$|\\", html) and "&#60;i&#62;" in html
    )


def test_a_share_of_nothing_is_said_in_words(run):
    BASE.assign(y=["no"] * 78 + ["yes"] * 2).to_csv("rare.csv", index=False)
    _, shown = run('file="rare.csv"\ntarget="y"\nl2=1')
    assert [words(shown[-3], k)[1] for k in (1, 2)] == ["none held out", "never predicted"]
    assert "no ROC curve" in shown[-2].text and "no better than" in shown[0].text


@pytest.mark.parametrize("rows, features, classes", [(20, 1, 2), (900, 2, 30), (400, 300, 2)])
def test_names_do_not_collide_at_any_size(run, rows, features, classes):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, features)))
    y = [f"a long name for class {chr(0x4E00 + k % classes)}" for k in range(rows)]
    table.add_prefix("a very long name for the feature ").assign(y=y).to_csv("a.csv", index=False)
    study, shown = run('file="a.csv"\ntarget="y"\nl2=0.1')
    assert not study.problem
    for figure in (part for part in shown if isinstance(part, Live)):
        figure.png()
        with drawing():
            boxes = [tick.get_window_extent() for tick in figure.figure.axes[0].get_yticklabels()]
        assert not any(one.overlaps(other) for one, other in zip(boxes, boxes[1:]))


def test_the_report_points_to_sections_that_exist():
    text = "\n".join(cell.source for cell in cells(LESSON, "markdown"))
    assert "## " + re.search(r'"#(.*?)"', reporting.WAY_BACK)[1].replace("-", " ") in text


@pytest.mark.slow
def test_the_lessons_code_for_a_second_file_runs_after_a_report(tmp_path):
    ref.HOUSES.to_csv(tmp_path / "my data.csv", index=False)
    ref.HOUSES[:5].drop(columns="price").to_csv(tmp_path / "new rows.csv", index=False)
    book = nbformat.read(LESSON, as_version=4)
    for cell in book.cells:
        cell.source = cell.source.replace('file="messy_houses.csv"', 'file="my data.csv"')
    blocks = re.findall(r"```python\n(.*?)```", "".join(x.source for x in book.cells), re.S)
    book.cells += map(nbformat.v4.new_code_cell, blocks)
    NotebookClient(book, store_widget_state=False).execute(cwd=tmp_path)
    assert "stderr" not in str([cell.get("outputs") for cell in book.cells])
    best = fitted(ref.HOUSES, "price")
    wanted = best[0].in_own_units(best[1]).predict(ref.HOUSES[:5])
    close(pd.read_csv(tmp_path / "predictions.csv").prediction, wanted)


@pytest.mark.slow
@pytest.mark.parametrize("width, height", [(1280, 720), (1920, 1080)])
def test_a_message_is_on_screen_and_no_old_report_stays(tmp_path, chromium, width, height):
    shutil.copy(LESSON, tmp_path)
    BASE.to_csv(tmp_path / "good.csv", index=False)
    BASE.assign(u=[None, *BASE.u[1:]]).to_csv(tmp_path / "bad.csv", index=False)
    as_installed = {"@jupyterlab/notebook-extension/tracker": {}}
    with (
        browser.jupyter_lab(tmp_path, settings=as_installed, program=browser.PLAIN_LAB) as server,
        browser.notebook(chromium, server, LESSON.name) as page,
    ):
        page.set_viewport_size({"width": width, "height": height})
        cell = page.locator(".jp-CodeCell", has_text="mine = lab.report(")
        stops = page.locator(".jp-OutputArea-output p", has_text="The report has stopped.")

        def retype(line, text):
            cell.locator(".cm-line", has_text=line).click()
            # Ctrl+Enter does not scroll, so keep the cell away from the window's foot.
            cell.locator(".cm-editor").evaluate("box => box.scrollIntoView({block: 'center'})")
            page.keyboard.press("End")
            page.keyboard.press("Shift+Home")
            page.keyboard.type(text)

        browser.run_cell(page, 1)  # the set-up, and no other cell
        page.get_by_role("link", name="section 3").first.click()
        retype("file=", 'file="good.csv"')
        retype("target=", 'target="y"')
        page.keyboard.press("Control+Enter")
        expect(cell).to_contain_text("Your report on good.csv", timeout=60_000)
        browser.wait_until_idle(page)
        expect(cell.get_by_text("Your report on good.csv").first).to_be_in_viewport()

        retype("file=", 'file="bad.csv"')

        def run_all():
            page.get_by_role("menuitem", name="Run", exact=True).click()
            page.get_by_text("Run All Cells", exact=True).click()
            page.wait_for_function(f"{LAST_CELL}.executionState == 'running'")
            page.wait_for_function(f"{LAST_CELL}.executionState == 'idle'", timeout=120_000)
            browser.wait_until_idle(page)
            expect(stops).to_have_count(2)
            expect(stops.last).to_be_in_viewport(ratio=1)

        try:
            run_all()
        except AssertionError:  # JupyterLab now and then misses its last cell: see docs/data.md
            run_all()
        saved = str(page.evaluate(f"{browser.CELLS}.model.toJSON().cells"))
        assert "Your report on" not in saved and "traceback" not in saved

        advice = stops.last.locator("code").inner_text()
        stops.last.get_by_role("link").click()
        page.wait_for_timeout(1000)
        assert (
            abs(cell.bounding_box()["y"]) < 2 * height
        )  # it lands near, if not always on, the cell
        retype("target=", f'target="y"\n{advice}')
        page.keyboard.press("Shift+Enter")
        expect(stops).to_have_count(0, timeout=60_000)
        browser.wait_until_idle(page)
        expect(cell.get_by_text("Your report on bad.csv").last).to_be_in_viewport()

        retype("file=", 'file="missing.csv"')
        page.keyboard.press("Shift+Enter")
        expect(stops).to_have_count(2, timeout=60_000)
        browser.wait_until_idle(page)
        expect(stops.first).to_be_in_viewport(ratio=1)
        expect(cell.locator("img")).to_have_count(0)
