"""How well a model does beside the baseline, which ignores the features."""

from __future__ import annotations

import numpy as np

from gdlib.fitting import Model
from gdlib.fitting.prepared import Prepared
from gdlib.inputs import Array


def typical_miss(predictions: Array | float, y: Array) -> float:
    """The root of the mean squared residual."""
    return float(np.sqrt(np.mean((predictions - y) ** 2)))


def baseline(data: Prepared) -> float:
    """The number of the commonest training label, or the training mean."""
    return float(np.bincount(data.y_train).argmax() if data.classes else data.y_train.mean())


def results(data: Prepared, model: Model) -> Array:
    """Accuracies, or typical misses. Rows: training, held out. Columns: the baseline, the model."""
    rows = []
    for X, y in [(data.X_train, data.y_train), (data.X_test, data.y_test)]:
        if data.classes:
            rows.append([np.mean(said == y) for said in (baseline(data), model.classify(X))])
        else:
            rows.append([typical_miss(said, y) for said in (baseline(data), model.predict(X))])
    return np.array(rows)
