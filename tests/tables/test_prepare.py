from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import gdlib as gd
from gdlib.labs import your_own_data

BIRDS = pd.DataFrame(gd.load_penguins())


def test_text_is_one_hot_and_scaling_comes_from_the_training_rows():
    data = gd.prepare(BIRDS, "body_mass", ["species", "bill_depth"])
    train, test = data.X_train.index, data.X_test.index
    assert sorted([*train, *test]) == list(range(333)) and len(test) == 83
    raw = pd.get_dummies(BIRDS.species, drop_first=True).assign(depth=BIRDS.bill_depth)
    np.testing.assert_allclose(
        data.X_test, StandardScaler().fit(raw.loc[train]).transform(raw.loc[test])
    )
    np.testing.assert_allclose(data.y_test, BIRDS.body_mass[test])
    assert list(data.X_train) == ["species = Chinstrap", "species = Gentoo", "bill_depth"]


@pytest.mark.parametrize("target", ["sex", "island", "body_mass"])
def test_own_units_predict_the_same(target):
    data = gd.prepare(BIRDS, target)
    scaled = gd.fit(data.X_train, data.y_train, data.family, l2=0.01)
    new = data.encode(BIRDS.loc[data.X_test.index])
    np.testing.assert_allclose(data.in_own_units(scaled).predict(new), scaled.predict(data.X_test))
    with pytest.raises(ValueError, match="'Emperor'"):
        data.encode(BIRDS.assign(species="Emperor"))


def test_bad_cells_are_named_and_dropped_only_when_asked():
    table = pd.DataFrame(
        {"x": [5.0, 3, 8, 1, 9, 4, 7, 2], "ok": [0, 1, None, 0, 1, "it broke", 0, 1]}
    )
    with pytest.raises(
        ValueError, match="'ok' has a gap in row 2, and 'it broke' in row 5.\n.*drop_rows"
    ):
        gd.prepare(table, "ok")
    data = gd.prepare(table, "ok", drop_rows=True)
    assert data.classes == [0, 1] and "Rows dropped: 2" in repr(data)


@pytest.mark.parametrize(
    "name, values, why",
    [
        ("bird", np.arange(333) + 1, "an ID"),
        ("ring_id", np.arange(333)[::-1] * 7, "an ID"),
        ("tag", [f"N{k}" for k in range(333)], "an ID"),
        ("seen", [f"2007-11-{k % 9 + 10}" for k in range(333)], "a date"),
    ],
)
def test_ids_and_dates_are_pointed_out(name, values, why):
    table = BIRDS.assign(**{name: values})
    assert f"{name!r} is left out: it looks like {why}" in repr(gd.prepare(table, "sex"))
    with pytest.raises(ValueError, match=f"{why}.*list of features"):
        gd.prepare(table, "sex", [name])


def test_a_missing_value_code_stops_until_it_is_trusted():
    table = BIRDS.assign(bill_depth=BIRDS.bill_depth.mask(BIRDS.index == 4, -999))
    with pytest.raises(ValueError, match=r"(?s)'bill_depth'.*na_values=\[-999\]"):
        gd.prepare(table, "sex")
    assert "bill_depth" in gd.prepare(table, "sex", trust=["bill_depth"]).X_train


def test_a_doubtful_target_is_refused_and_trusted_mixtures_are_categories():
    with pytest.raises(ValueError, match="both 'Male' and 'male'"):
        gd.prepare(BIRDS.assign(sex=["Male", *BIRDS.sex[1:]]), "sex")
    with pytest.raises(ValueError, match=r"both 'Dream.' and 'Dream'.*categories=\['island'\]"):
        gd.prepare(BIRDS.assign(island=["Dream.", *BIRDS.island[1:]]), "sex")
    accents = gd.prepare(BIRDS.assign(isle=["\xcele", "I\u0302le", "Cap"] * 111), "sex")
    assert accents.categories["isle"] == ["Cap", "\xcele"]
    table = BIRDS.assign(chicks=[0, 1, "many"] * 111)
    assert "chicks = many" in gd.prepare(table, "sex", trust=["chicks"]).X_train


def test_a_mistyped_column_suggests_the_nearest():
    with pytest.raises(ValueError, match="Did you mean 'body_mass'"):
        gd.prepare(BIRDS, "sex", ["Body mas"])
    with pytest.raises(ValueError, match="no column 'RENT'") as refusal:
        gd.prepare(BIRDS, "RENT")
    assert "Did you mean" not in str(refusal.value)


def test_a_dict_of_columns_is_a_table_and_an_array_is_not():
    pd.testing.assert_frame_equal(
        gd.prepare(gd.load_penguins(), "sex").X_train, gd.prepare(BIRDS, "sex").X_train
    )
    assert repr(gd.overview(gd.load_penguins())) == repr(gd.overview(BIRDS))
    with pytest.raises(ValueError, match="named columns"):
        gd.prepare(np.ones((9, 2)), 0)


@pytest.mark.parametrize("name", ["paid", "acid", "valid", "bid"])
def test_an_amount_whose_name_ends_in_id_is_kept(name):
    amounts = np.random.default_rng(0).permutation(5000)[:333]
    assert name in gd.prepare(BIRDS.assign(**{name: amounts}), "sex").X_train
    assert "userid" not in gd.prepare(BIRDS.assign(userid=amounts), "sex").X_train


@pytest.mark.parametrize("declared", [pd.Categorical([1, 2, 4] * 111), [1.0, 2, 4] * 111])
def test_numbers_can_be_categories(declared):
    table, setting = BIRDS.assign(nest=declared), ["nest"] * isinstance(declared, list)
    data = gd.prepare(table, "sex", ["nest"], categories=setting)
    assert data.encode({"nest": [4, 1]}).to_dict("list") == {"nest = 2": [0, 0], "nest = 4": [1, 0]}
    assert gd.prepare(table, "nest", categories=setting).classes == ["1", "2", "4"]


def test_decimals_can_be_categories():
    houses = gd.read_table(gd.example_file("houses.csv"))
    data = gd.prepare(houses, "price", categories=["bathrooms"])
    assert set(map(float, data.categories["bathrooms"])) == {*houses.bathrooms[data.X_train.index]}
    assert "mixed" not in repr(gd.overview(houses.astype({"bathrooms": "category"})))


CELLS = [
    [k / 4 for k in range(40)],
    [*range(40)],
    [True, False],
    [None],
    [np.inf, -np.inf],
    [-999, 998],
    ["yes", "Yes.", "no", "?", "3+", "total"],
    ["01", "02", "007"],
    [f"{k} kg" for k in range(20)],
    [f"2020-01-{k}" for k in range(10, 20)],
]


@st.composite
def mixed_tables(draw):
    """A tidy column, x, and three that each mix up to three kinds of cell."""
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    table = pd.DataFrame({"x": rng.normal(size=draw(st.sampled_from([30, 12, 3])))})
    for name in "abc":
        kinds = draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3))
        cells = [cell for kind in kinds for cell in kind]
        column = pd.Series([cells[k] for k in rng.integers(len(cells), size=len(table))])
        table[name] = column.astype(draw(st.sampled_from([column.dtype, object, "category"])))
    return table


@pytest.mark.parametrize("setting", ["categories", "trust", "leave_out"])
@given(mixed_tables(), st.sampled_from("xa"), st.booleans(), st.booleans())
def test_any_column_under_a_setting_is_prepared_or_refused(setting, table, target, fill, drop):
    for name in table:
        try:
            data = gd.prepare(table, target, fill=fill, drop_rows=drop, **{setting: [name]})
        except ValueError:
            continue
        assert np.isfinite(pd.concat([data.X_train, data.X_test])).all(axis=None)


def test_an_infinity_is_filled_like_a_gap():
    gap, infinity = (
        gd.prepare(BIRDS.replace({"bill_depth": {18.7: cell}}), "sex", fill=True)
        for cell in (np.nan, np.inf)
    )
    pd.testing.assert_frame_equal(infinity.X_train, gap.X_train)


def test_many_stray_values_are_named_by_one():
    table = BIRDS.assign(depth=["a", "b", "c", *BIRDS.bill_depth[3:]])
    with pytest.raises(ValueError, match="stray values such as 'a' in rows 0, 1 and 2"):
        gd.prepare(table, "sex", ["depth"])


def test_the_learners_own_table_can_always_be_encoded():
    rare = gd.prepare(BIRDS, "sex").X_test.index[0]
    table = BIRDS.assign(island=BIRDS.island.mask(BIRDS.index == rare, "Anvers"))
    data = gd.prepare(table, "sex", ["island"])
    assert data.encode(table).loc[rare].tolist() == [0, 0]
    assert data.encode(table.iloc[1]).to_numpy().tolist() == [[0, 1]]


def test_one_column_can_be_left_out():
    assert set(gd.prepare(BIRDS, "sex", leave_out="island").categories) == {*BIRDS} - {
        "sex",
        "island",
    }


def test_filling_uses_the_training_mean_for_new_rows_too():
    table = BIRDS.mask(np.random.default_rng(0).random(BIRDS.shape) < 0.2).assign(sex=BIRDS.sex)
    data = gd.prepare(table, "sex", ["island", "body_mass"], fill=True)
    train, test = (table.loc[X.index, ["body_mass"]] for X in (data.X_train, data.X_test))
    peer = make_pipeline(SimpleImputer(), StandardScaler()).fit(train)
    np.testing.assert_allclose(data.X_test[["body_mass"]], peer.transform(test), atol=1e-12)
    new = data.encode(table.loc[test.index])
    np.testing.assert_allclose((new - data.mean) / data.spread, data.X_test, atol=1e-12)
    assert new["island = (missing)"].sum() == table.island[test.index].isna().sum() > 0
    with pytest.raises(ValueError, match="'body_mass'.*'4,200'"):
        data.encode({"island": "Dream", "body_mass": "4,200"})
    with pytest.raises(ValueError, match="'body_mass'.*missing"):
        gd.prepare(BIRDS, "sex", ["body_mass"]).encode(table)


def test_names_appear_as_typed():
    names = ["体重 (克)", "$a_b$", "_<b>x</b>"]
    table = BIRDS.rename(columns=dict(zip(["body_mass", "bill_depth", "bill_length"], names)))
    data = gd.prepare(table, "sex", names)
    model = gd.fit(data.X_train, data.y_train, data.family)
    lab = your_own_data.train(data, model)
    still = lab.frame(lab.key, with_still=True)["still"]
    assert set(names) <= set(ElementTree.fromstring(still).itertext())
    for shown in (gd.overview(table), data, model):
        text = "".join(ElementTree.fromstring(f"<div>{shown._repr_html_()}</div>").itertext())
        assert all(name in text for name in names) and "$a" not in shown._repr_html_()
