"""Lesson 13: its figures recomputed, and the answers to its choices."""

import numpy as np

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


def test_train():
    data = gd.prepare(ref.HOUSES, "price", ["area", "bedrooms"])
    lab = your_own_data.train(data, gd.fit(data.X_train, data.y_train))
    rows = np.random.default_rng(0).choice(811, 500, replace=False)
    X1, y = ref.with_ones(*data.X_train.to_numpy()[rows].T), data.y_train[rows]
    for rate, batch in [(0.5, 500), (0.01, 1), (0.1, 64)]:
        path = descend(X1, y, rate, 100, batch, [data.y_train.mean(), 0, 0])
        close(lab.set(rate=rate, batch=batch)["curve"].get_ydata(), ref.half_mse(X1, y, path))
        close(lab["weights"].get_xdata()[1::3], path[-1, 1:])
    assert "sample of 500 of the 811" in lab.caption
