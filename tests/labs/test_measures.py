"""The measures that lessons 13 and 14 show, held to scikit-learn's."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from gdlib.labs import measures

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(2, 5), st.integers(3, 30))
def test_counts_precision_and_recall_even_when_a_class_is_missing(seed, classes, m):
    y, verdicts = np.random.default_rng(seed).integers(classes, size=(2, m))
    counts, labels = measures.confusion(y, verdicts, classes), range(classes)
    np.testing.assert_array_equal(counts, metrics.confusion_matrix(y, verdicts, labels=labels))
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        y, verdicts, labels=labels, zero_division=np.nan
    )
    np.testing.assert_allclose(measures.precisions(counts), precision)
    np.testing.assert_allclose(measures.recalls(counts), recall)


@given(seeds, st.integers(0, 40), st.integers(0, 3))
def test_the_roc_curve_and_its_area_with_ties(seed, m, digits):
    rng = np.random.default_rng(seed)
    y, p = np.r_[0, 1, rng.integers(2, size=m)], rng.random(m + 2).round(digits)
    np.testing.assert_allclose(
        measures.roc(y, p), metrics.roc_curve(y, p, drop_intermediate=False)[:2]
    )
    assert measures.area_under_roc(y, p) == pytest.approx(metrics.roc_auc_score(y, p))


def test_one_label_alone_has_no_area():
    assert np.isnan(measures.area_under_roc([1, 1], [0.2, 0.7]))
