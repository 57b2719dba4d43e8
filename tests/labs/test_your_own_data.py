"""Lesson 13: its figures recomputed, and the answers to its choices."""

from itertools import product
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import gdlib as gd
from gdlib.labs import your_own_data
from tests.labs import reference as ref
from tests.labs.reference import close, descend

RIGHT_OPTIONS = {
    "clinic_explodes": "above the limit",
    "clinic_crawls": "The valley is narrow",
    "clinic_two_answers": "collinear",
    "clinic_never_stops": "Add a penalty",
    "clinic_too_good": "the ID leaks",
    "clinic_memorised": "A penalty, fewer features",
}


def trained(table, target="y", **options):
    data = gd.prepare(table, target, **options)
    model = gd.fit(data.X_train, data.y_train, data.family)
    return your_own_data.train(data, model), data, model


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


def lowest(lab):
    (line,) = lab.figure.findobj(lambda artist: artist.get_gid() == "lowest")
    return line.get_ydata()[0]


def test_train():
    lab, data, _ = trained(ref.HOUSES, "price", features=["area", "bedrooms"])
    rows = np.random.default_rng(0).choice(811, 500, replace=False)
    X1, y = ref.with_ones(*data.X_train.to_numpy()[rows].T), data.y_train[rows]
    best = np.linalg.lstsq(X1, y)[0]
    close(lab["best"].get_xdata(), best[1:])
    close(lowest(lab), ref.half_mse(X1, y, [best])[0])
    for rate, batch, step in [(0.5, 500, 100), (0.01, 1, 40), (0.1, 64, 3), (0.1, 4, 0)]:
        path = descend(X1, y, rate, step, batch, [y.mean(), 0, 0])
        losses = ref.half_mse(X1, y, path)
        close(lab.set(rate=rate, batch=batch, step=step)["curve"].get_ydata(), losses)
        close(lab["weights"].get_xdata()[1::3], path[-1, 1:])
        assert f"Step {step}. Loss {losses[-1]:.5g}," in lab.caption
        assert f"against the best fit's {lowest(lab):.5g}" in lab.caption
    assert "sample of 500 of the 811" in lab.caption


@pytest.mark.parametrize("family", ["gaussian", "bernoulli", "poisson", "softmax"])
def test_on_a_large_table_descent_reaches_the_fit_and_never_beats_it(family):
    lab, data, _ = trained(large_table(family), family=family)
    assert f"both on a sample of 500 of the {len(data.y_train):,}" in lab.caption
    close(lab["weights"].get_xdata()[1::3], lab["best"].get_xdata(), atol=1e-3)
    close(lab["curve"].get_ydata()[-1], lowest(lab), atol=1e-6)
    for rate, batch in product([0.03, 0.3, 3], [1, 64, 500]):
        assert lab.set(rate=rate, batch=batch)["curve"].get_ydata().min() >= lowest(lab) - 1e-12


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
    lab = your_own_data.train(data, gd.fit(data.X_train, data.y_train, "softmax"))
    assert "sample of 2,000" in lab.caption and lab["curve"].get_ydata().min() >= lowest(lab)


def test_column_names_stay_text_and_inside_their_panel():
    names = ["$x^2$ <b>&amp;", "房屋的建筑面积" * 8 + "平方米", "a very long\nname " * 9 + "(kg)"]
    lab, _, _ = trained(large_table("gaussian", 200).set_axis([*names, "y"], axis=1))
    still = ElementTree.fromstring(lab.frame(lab.key, with_still=True)["still"])
    first, chinese, long = (text.get_text() for text in lab.figure.axes[1].texts)
    assert {first, chinese, long} <= set(still.itertext()) and first == names[0]
    assert chinese.startswith("房屋") and chinese.endswith("平方米") and len(chinese) <= 23
    assert long.startswith("a very long name") and long.endswith("(kg)") and len(long) <= 44
    assert "sample" not in lab.caption
