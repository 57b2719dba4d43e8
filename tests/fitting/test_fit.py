import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge

import gdlib as gd
from benchmarks.accuracy import digits, exact, problems
from gdlib.fitting import LOSSES, solving

PENGUINS = pd.DataFrame(gd.load_penguins())
RNG = np.random.default_rng(0)
BASE = pd.DataFrame(RNG.normal(5, 2, size=(60, 3)), columns=["one", "two", "three"])
TARGETS = {
    "gaussian": RNG.normal(size=60),
    "bernoulli": RNG.integers(2, size=60),
    "poisson": RNG.poisson(3, size=60),
    "softmax": RNG.integers(3, size=60),
}
each_family = pytest.mark.parametrize("family", TARGETS)


@pytest.mark.parametrize("problem", list(problems()), ids=lambda problem: " ".join(problem[:2]))
def test_at_most_one_digit_behind_the_better_peer(problem):
    ours, *peers = digits(*problem[1:])
    assert ours >= max(max(peers) - 1, 7)


@given(st.sampled_from(list(TARGETS)), st.integers(-200, 200), st.integers(-1000, 1000))
def test_units_and_origin_do_not_change_predictions(family, power, shift):
    moved = BASE.assign(two=(BASE.two + shift) * 10.0**power)
    wanted = gd.fit(BASE, TARGETS[family], family).predict(BASE)
    np.testing.assert_allclose(
        gd.fit(moved, TARGETS[family], family).predict(moved), wanted, atol=1e-9
    )


@pytest.mark.parametrize("intercept", [True, False])
def test_the_penalty_matches_scikit_learn(intercept):
    peers = {
        "gaussian": Ridge(alpha=60 * 0.2),
        "bernoulli": LogisticRegression(C=1 / (60 * 0.2), solver="newton-cholesky", tol=1e-12),
        "poisson": PoissonRegressor(alpha=0.2, solver="newton-cholesky", tol=1e-12),
    }
    for family, peer in peers.items():
        peer.set_params(fit_intercept=intercept).fit(BASE, TARGETS[family])
        model = gd.fit(BASE, TARGETS[family], family, intercept, l2=0.2)
        np.testing.assert_allclose(
            [model.intercept, *model.weights], np.r_[peer.intercept_, peer.coef_.ravel()], atol=1e-8
        )


@each_family
@pytest.mark.parametrize(
    "X, said, innocent",
    [
        (BASE.assign(copy=BASE.two), "'two' and 'copy' are collinear", "'one'"),
        (BASE.assign(total=BASE.one + 0.1 * BASE.two + 1e6), "'one', 'two' and 'total'", "three"),
        (BASE.assign(total=BASE.one + BASE.two).astype("float32"), "collinear", "three"),
        (BASE.assign(flat=0.1), "constant.*'flat'", "'one'"),
        (BASE.assign(yes=BASE.one > 5, no=BASE.one <= 5), "'yes' and 'no'", "'one'"),
        (pd.DataFrame(RNG.normal(size=(60, 70))), r"fewer rows \(60\)", "collinear"),
    ],
)
def test_dependent_columns_are_named_and_a_penalty_cures_them(family, X, said, innocent):
    with pytest.raises(gd.FitError, match=said + ".*l2") as refusal:
        gd.fit(X, TARGETS[family], family)
    assert innocent not in str(refusal.value)
    model = gd.fit(X, TARGETS[family], family, l2=0.1)
    theta = np.c_[np.atleast_1d(model.intercept), np.atleast_2d(model.weights)].ravel()
    gradient = LOSSES[family](X, TARGETS[family], l2=0.1).gradient(theta)
    assert (
        np.abs(gradient / np.tile([1, *X.abs().max()], len(theta) // (X.shape[1] + 1))).max() < 1e-8
    )


@pytest.mark.parametrize(
    "family, X, y, said",
    [
        ("bernoulli", BASE, BASE.two > 5, "separable by 'two':"),
        ("bernoulli", BASE, BASE.one > BASE.three, "by 'one' and 'three':"),
        ("bernoulli", BASE.assign(rare=np.arange(60) == 7), TARGETS["bernoulli"], "by 'rare':"),
        ("bernoulli", [0.1, 0.3, 0.3, 0.7], [0, 0, 1, 1], "by 'column 0':"),
        (
            "softmax",
            PENGUINS[["bill_depth", "body_mass"]],
            PENGUINS.species,
            "'bill_depth' and 'body_mass'",
        ),
        (
            "poisson",
            BASE.assign(shut=BASE.one > 6),
            TARGETS["poisson"] * (BASE.one <= 6),
            "'shut' has.*zero",
        ),
    ],
)
def test_a_loss_with_no_bottom_is_refused_and_a_penalty_cures_it(family, X, y, said):
    with pytest.raises(gd.FitError, match=said + ".*l2"):
        gd.fit(X, y, family)
    assert np.abs(gd.fit(X, y, family, l2=0.01).weights).max() < 20


@given(st.integers(0, 999), st.sampled_from([12, 200, 3000]), st.sampled_from([1e-3, 1e-6]))
def test_the_slightest_overlap_is_fitted_and_the_slightest_gap_is_not(seed, m, width):
    x = np.random.default_rng(seed).normal(7, 3, m)
    edge = np.quantile(x, 0.3 + 1e-3)
    X, y = np.r_[x, edge, edge + width * x.std()], np.r_[x > edge, True, False]
    p = gd.fit(X, y, "bernoulli").predict(X)
    assert np.abs([(p - y).sum(), (p - y) @ X]).max() < 1e-7
    with pytest.raises(gd.FitError, match="separable"):
        gd.fit(X, edge < X, "bernoulli")


def test_a_large_table_with_a_rare_group_matches_statsmodels():
    rng = np.random.default_rng(1)
    X, y = np.c_[rng.normal(size=120_000), np.zeros(120_000)], rng.integers(2, size=120_000)
    X[[5, 11, 17], 1], y[[5, 11, 17]] = 1, [0, 1, 1]
    model = gd.fit(X, y, "bernoulli")
    peer = sm.Logit(y, sm.add_constant(X)).fit(disp=False).params
    np.testing.assert_allclose([model.intercept, *model.weights], peer, rtol=1e-9)


def test_a_large_table_with_a_rare_class_matches_statsmodels_and_is_left_as_it_was():
    rng = np.random.default_rng(2)
    X, y = np.asfortranarray(rng.normal(5, 2, (40_000, 2))), rng.integers(2, size=40_000)
    y[[3, 30, 300, 3000]] = 2
    before = X.copy(), y.copy()
    peer = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False).params
    np.testing.assert_allclose(gd.fit(X, y, "softmax").theta, peer.T, rtol=1e-7)
    assert (before[0] == X).all() and (before[1] == y).all()


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize(
    "family, y, said",
    [
        ("bernoulli", ["a"] * 4, "single class"),
        ("softmax", [2] * 4, "single class"),
        ("poisson", [1, -2, 0, 3], "negative.*row 1"),
        ("poisson", [0] * 4, "all zero"),
        ("bernoulli", pd.Series([0, None, 1, 1], name="ok"), "'ok' is missing in row 1"),
        ("softmax", ["a", "b", np.nan, "a"], "missing in row 2"),
        ("bernoulli", ["0", "1", "0", "oops"], "3 labels"),
        ("bernoulli", [0, 1, 0], "4 rows but y has 3"),
        ("logistic", [0, 1, 0, 1], "family must be"),
    ],
)
def test_bad_targets_are_refused_even_with_a_penalty(family, y, said, l2):
    with pytest.raises(ValueError, match=said):
        gd.fit([1, 2, 3, 4], y, family, l2=l2)


def test_a_solver_that_runs_out_of_steps_is_an_error(monkeypatch):
    monkeypatch.setattr(solving, "newton", lambda loss, start, steps: gd.newton(loss, start, 2))
    with pytest.raises(gd.FitError, match="did not converge.*'body_mass'"):
        gd.fit(PENGUINS[["bill_depth", "body_mass"]], PENGUINS.sex, "bernoulli")


def test_the_model_uses_names_and_keeps_them_as_text():
    birds = PENGUINS.rename(columns={"body_mass": "<b>$mass$"})
    model = gd.fit(birds[["bill_depth", "<b>$mass$"]], birds.sex, "bernoulli")
    assert model.positive == "male" and "positive label is 'male'" in repr(model)
    assert "<b>$mass$" in repr(model) and "<b>" not in model._repr_html_()
    assert (model.classify(birds[birds.columns[::-1]]) == birds.sex).sum() == 297
    with pytest.raises(ValueError, match="lacks 'bill_depth'"):
        model.predict(birds.drop(columns="bill_depth"))


@each_family
@pytest.mark.parametrize("unit, l2", [(1, 0.1), (1e7, 0.01), (1e9, 1e-8), (1e-200, 1)])
def test_a_penalty_shares_weight_among_collinear_columns_in_any_unit(family, unit, l2):
    X = np.c_[BASE.one, BASE.two, BASE.one + BASE.two, 3 * BASE.one] * unit
    a, b, total, triple = np.transpose(gd.fit(X, TARGETS[family], family, l2=l2).weights) * unit
    np.testing.assert_allclose([total, triple], [a + b, 3 * a], rtol=1e-7, atol=1e-12)


@pytest.mark.parametrize(
    "family, y", [("bernoulli", [0, 1, 0, 1, 1]), ("poisson", [5, 3, 0, 1, 0])]
)
def test_an_outlier_that_agrees_with_the_rest_changes_nothing(family, y):
    model, rest = gd.fit([0, 1, 2, 3, 1e10], y, family), gd.fit([0, 1, 2, 3], y[:4], family)
    assert model.weights == pytest.approx(rest.weights)


def test_a_coarse_column_does_not_blur_a_fine_one():
    k = np.arange(10.0)
    model = gd.fit(pd.DataFrame({"t": 1.7e9 + 60 * k, "a": np.sin(k).astype("f4")}), k)
    assert model.weights == pytest.approx([1 / 60, 0], abs=1e-9)


LINE = pd.DataFrame({"a": BASE.one, "b": BASE.two, "y": 1 + 2 * BASE.one - 3 * BASE.two})
AB, SHUFFLED = LINE[["a", "b"]], LINE.sample(frac=1, random_state=0)
BY_LABEL, BY_POSITION = 0, -1


@pytest.mark.parametrize(
    "X, y, cause, remedy",
    [
        (AB, SHUFFLED.y, "different orders", BY_LABEL),
        (AB, SHUFFLED[["y"]], "different orders", BY_LABEL),
        (AB.drop(index=3), LINE.y.drop(index=50), "labelled 50 is in only one", BY_LABEL),
        (AB.drop(index=3), LINE.y, "labelled 3 is in only one", BY_LABEL),
        (AB[5:], LINE.y[5:].reset_index(drop=True), "different indexes", BY_POSITION),
        (AB, LINE.y.rename(str), "different indexes", BY_POSITION),
        (AB.set_index([AB.index, AB.index]), LINE.y, "different indexes", BY_POSITION),
        (AB.set_axis([0, 1] * 30), LINE.y.set_axis([1, 0] * 30), "repeated", BY_POSITION),
        (dict(AB), SHUFFLED.y, r"X\['a'\] and y", BY_LABEL),
        ({"a": LINE.a, "b": SHUFFLED.b[1:]}, LINE.y, r"X\['a'\] and X\['b'\]", BY_LABEL),
        ({"a": LINE.a, "b": LINE.b.rename(str)}, LINE.y.to_numpy(), "'b'", BY_POSITION),
    ],
)
def test_rows_with_different_indexes_are_refused_and_the_remedy_works(X, y, cause, remedy):
    with pytest.raises(ValueError, match=cause) as refusal:
        gd.fit(X, y)
    names = {"X": X, "y": y, "pd": pd}
    exec(re.findall("`(.*?)`", str(refusal.value))[remedy], names)
    assert gd.fit(names["X"], names["y"]).theta[0] == pytest.approx([1, 2, -3])


def test_plain_columns_have_no_index_to_disagree_with():
    X = {"a": SHUFFLED.a.to_numpy(), "b": SHUFFLED.b}
    assert gd.fit(X, SHUFFLED.y).theta[0] == pytest.approx([1, 2, -3])


def test_equal_indexes_are_paired_even_with_repeated_labels():
    twice = pd.concat([SHUFFLED, SHUFFLED])
    assert gd.fit(twice[["a", "b"]], twice.y).theta[0] == pytest.approx([1, 2, -3])


@given(st.integers(0, 999), st.sampled_from([-200, 0, 200]), st.integers(0, 2), st.booleans())
def test_least_squares_is_right_to_14_digits_in_float64_alone(seed, power, offset, in_y):
    """The bias is tiny beside the predictions, so it is what plain float64 gets wrong."""
    rng = np.random.default_rng(seed)
    X = rng.normal(10.0**offset, 1, size=(30, 2))
    y = 1e-3 + X @ [1, 2] + rng.normal(0, 1e-5, 30)
    wanted = exact("gaussian", X, y, np.zeros((1, 3)))[0]
    unit = 2.0 ** round(power * np.log2(10))  # a power of two changes no digit
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(np, "longdouble", np.float64)
        theta = gd.fit(X, y * unit).theta / unit if in_y else gd.fit(X * unit, y).theta
    np.testing.assert_allclose(theta[0] * (1 if in_y else np.r_[1, unit, unit]), wanted, rtol=1e-14)


def test_least_squares_keeps_its_digits_over_many_blocks_of_rows():
    x = np.repeat(np.arange(10_000.0), 2)
    noise = np.tile([1, -1], 10_000) * 2.0**-10  # cancels in pairs, so the line is the best fit
    model = gd.fit(np.c_[x, x**2], 2.0**-20 + 3 * x + x**2 / 64 + noise)
    np.testing.assert_allclose(model.theta[0], [2.0**-20, 3, 1 / 64], rtol=1e-9)


def test_weights_beyond_the_range_of_a_float_are_refused():
    with pytest.raises(gd.FitError, match="too large"):
        gd.fit(BASE * 1e-200, TARGETS["gaussian"] * 1e200)


def test_one_new_row_can_be_a_dict_or_a_series():
    model = gd.fit(BASE[["one", "two"]], BASE.one - BASE.two)
    assert model.predict({"two": 1, "one": 4}) == pytest.approx([3])
    assert model.predict(BASE.iloc[3]) == pytest.approx([BASE.one[3] - BASE.two[3]])
