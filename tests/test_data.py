import numpy as np
import pytest
from scipy import stats

import gdlib as gd


def test_houses_have_the_known_skew():
    houses = gd.load_houses()
    line = stats.linregress(houses["area"], houses["price"])
    assert len(houses["area"]) == 1081
    assert stats.skew(houses["price"] - line.slope * houses["area"]) == pytest.approx(2.2, abs=0.05)


def test_penguins_are_complete():
    penguins = gd.load_penguins()
    assert np.unique(penguins["species"], return_counts=True)[1].tolist() == [146, 68, 119]
    assert set(penguins["sex"]) == {"female", "male"}


def test_standardise_matches_scipy_and_refuses_a_constant():
    X = np.random.default_rng(0).normal(5, 3, size=(9, 2))
    np.testing.assert_allclose(gd.standardise(X), stats.zscore(X))
    with pytest.raises(ValueError, match="Column 1 is constant"):
        gd.standardise([[1, 0.1], [2, 0.1], [3, 0.1]])
