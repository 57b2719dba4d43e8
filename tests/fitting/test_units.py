"""Scaled rows and rows in the original units never meet the wrong model."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import gdlib as gd

HOUSES, NAMES = pd.DataFrame(gd.load_houses()), ["area", "bedrooms", "year_built"]
DATA, OTHER = (gd.prepare(HOUSES, "price", NAMES, seed=seed) for seed in (0, 1))
X, Y, NEW = DATA.X_train, DATA.y_train, HOUSES.head(3)
SCALED = gd.fit(X, Y)
OWN = DATA.in_own_units(SCALED)


@pytest.mark.parametrize("rows", [slice(None), slice(100)])
@pytest.mark.parametrize("names", [NAMES, NAMES[::-1], ["bedrooms"]])
def test_any_rows_and_columns_are_restated_rightly(names, rows):
    model = DATA.in_own_units(gd.fit(X[names][rows], Y[rows]))
    peer = sm.OLS(Y[rows], sm.add_constant(HOUSES.loc[X.index[rows], names])).fit()
    np.testing.assert_allclose(model.theta[0], peer.params)
    np.testing.assert_allclose(model.predict(DATA.encode(NEW)), model.predict(NEW))


def test_a_fit_to_the_bare_array_is_restated_too():
    np.testing.assert_allclose(DATA.in_own_units(gd.fit(X.to_numpy(), Y)).theta, OWN.theta)


def test_a_table_that_the_learner_has_standardised_is_left_alone():
    own = (HOUSES[NAMES] - HOUSES[NAMES].mean()) / HOUSES[NAMES].std(ddof=0)
    wanted = gd.fit(HOUSES[NAMES], HOUSES.price).predict(HOUSES)
    np.testing.assert_allclose(gd.fit(own, HOUSES.price).predict(own.join(HOUSES.price)), wanted)


def test_scaled_rows_may_be_picked_and_joined():
    wanted = OWN.predict(HOUSES.loc[DATA.X_test.index[:1]])
    for rows in [DATA.X_test.iloc[0], DATA.X_test[NAMES[::-1]], pd.concat([DATA.X_test, X])]:
        np.testing.assert_allclose(SCALED.predict(rows)[:1], wanted)
    np.testing.assert_allclose(SCALED.predict(DATA.X_test.to_numpy()[:1]), wanted)


@pytest.mark.parametrize(
    "mix",
    [
        lambda: SCALED.predict(DATA.encode(NEW)),
        lambda: SCALED.predict(NEW),
        lambda: SCALED.predict(NEW.iloc[0]),
        lambda: SCALED.predict({"area": 120, "bedrooms": 3, "year_built": 1990}),
        lambda: SCALED.predict(OTHER.X_test),
        lambda: gd.fit(X.to_numpy(), Y).predict(DATA.encode(NEW)),
        lambda: gd.fit(X.to_numpy(), Y).predict(NEW[NAMES]),
        lambda: gd.fit(X.area, Y).predict(NEW),
        lambda: OWN.predict(DATA.X_test),
        lambda: OWN.predict(DATA.X_test.iloc[0]),
        lambda: gd.fit(HOUSES[NAMES], HOUSES.price).predict(DATA.X_test),
        lambda: DATA.encode(DATA.X_test),
        lambda: DATA.in_own_units(OWN),
        lambda: OTHER.in_own_units(SCALED),
        lambda: DATA.in_own_units(gd.fit(DATA.encode(HOUSES), HOUSES.price)),
        lambda: DATA.in_own_units(gd.fit(HOUSES[NAMES].to_numpy(), HOUSES.price)),
        lambda: DATA.in_own_units(gd.fit(X.assign(square=X.area**2), Y)),
        lambda: DATA.in_own_units(gd.fit(X.to_numpy()[:, :2], Y)),
    ],
)
def test_mixed_units_are_refused(mix):
    with pytest.raises(ValueError, match="scaled|original units"):
        mix()
