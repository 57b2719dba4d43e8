"""Troubled files, taken to a model by pasting each stop's first advice as it is given."""

import ast
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdlib as gd

M = 120
RNG = np.random.default_rng(0)
CLEAN = pd.DataFrame({"shop": RNG.choice(["east", "west"], M), "age": RNG.integers(18, 80, M)})
CLEAN["size"] = RNG.normal(90, 10, M).round(1)
CLEAN["cost"] = (3 * CLEAN["size"] + RNG.normal(0, 5, M)).round(1)
ADVICE = r"[Gg]ive (read_table|prepare) ((?:\w+=(?:True|\[.*?\]|\{.*?\})(?:, )?)+)"


@pytest.fixture(scope="module")
def follow(tmp_path_factory):
    path = tmp_path_factory.mktemp("advice") / "table.csv"

    def follow(frame, target="cost", **preparing):
        frame.to_csv(path, index=False, na_rep="NA")
        settings, stops = {"read_table": {}, "prepare": preparing}, []
        while len(stops) < 4:
            try:
                table = gd.read_table(path, **settings["read_table"])
                return gd.prepare(table, target, **settings["prepare"]), stops
            except ValueError as error:
                stops.append(str(error))
            assert len(stops[-1]) < 450
            function, pasted = re.search(ADVICE, stops[-1]).groups()
            call = ast.parse(f"dict({pasted})", mode="eval").body
            settings[function] |= {x.arg: ast.literal_eval(x.value) for x in call.keywords}
        pytest.fail(f"The advice goes in circles: {stops}")

    return follow


def costs(data):
    return sorted([*data.y_train, *data.y_test])


def with_rows(frame, place, *rows):
    return pd.concat([frame[:place], pd.DataFrame(rows), frame[place:]], ignore_index=True)


@given(
    st.integers(0, M), st.sampled_from(["Summe", "合計", "Итого", None]), st.sampled_from([0, 1])
)
def test_a_total_is_found_anywhere_in_any_language(follow, place, name, digits):
    total = CLEAN[["size", "cost"]].sum().round(digits).to_dict() | {"shop": name, "age": 40}
    data, stops = follow(with_rows(CLEAN, place, total))
    assert f"in row {place}." in stops[0] and costs(data) == sorted(CLEAN.cost)


def test_subtotals_their_total_and_an_average_are_all_found(follow):
    def summary(name, values):
        return pd.DataFrame([values.to_dict() | {"shop": name}])

    parts = []
    for shop, group in CLEAN.groupby("shop"):
        parts += [group, summary(shop, group.sum(numeric_only=True))]
    whole = summary("Gesamt", CLEAN.sum(numeric_only=True))
    mean = summary("Mittel", CLEAN.mean(numeric_only=True).round(1))
    for pieces in [parts, [*parts, whole], [CLEAN, whole, mean], [whole, *parts]]:
        assert costs(follow(pd.concat(pieces))[0]) == sorted(CLEAN.cost)


def test_a_total_with_new_rows_below_it_or_of_mixed_signs_is_found(follow):
    data, _ = follow(
        with_rows(CLEAN, 30, CLEAN[:30].sum(numeric_only=True).to_dict() | {"shop": "Σ"})
    )
    assert costs(data) == sorted(CLEAN.cost)
    signed = CLEAN[["size", "cost"]] - [90, 270]
    data, _ = follow(with_rows(signed, M, signed.sum().to_dict()))
    assert costs(data) == pytest.approx(sorted(signed.cost))


def test_a_named_summary_needs_no_arithmetic_and_can_be_trusted(follow):
    table = with_rows(CLEAN, 7, {"shop": "Total", "age": 30, "size": 99, "cost": 301})
    assert costs(follow(table)[0]) == sorted(CLEAN.cost)
    assert len(costs(follow(table, trust=["shop"])[0])) == M + 1


def test_keeping_a_total_silences_no_other_check(follow):
    table = with_rows(CLEAN, M, {"shop": "Total", "age": 30, "size": 99, "cost": 301})
    table = table.assign(cents=100 * table.cost)
    assert follow(table)[1][0].endswith("give prepare keep_totals=True.")
    data, stops = follow(table, keep_totals=True)
    assert costs(data) == sorted(table.cost) and f"is kept, in row {M}." in data.notes[0]
    assert "exactly from 'cents'" in stops[-1] and "cents" not in data.categories


def test_a_total_that_is_dropped_for_its_gaps_is_not_said_to_be_kept(follow):
    table = with_rows(CLEAN, M, {"shop": "Total", "cost": CLEAN.cost.sum()})
    data, _ = follow(table, keep_totals=True)
    assert costs(data) == sorted(CLEAN.cost) and "kept" not in repr(data)
    data, _ = follow(table, keep_totals=True, fill=True)
    assert costs(data) == sorted(table.cost) and f"is kept, in row {M}." in repr(data)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("shop, times", [("Total", 1), ("east", 1), ("east", -1), ("west", 1e4)])
def test_one_far_row_neither_makes_a_leak_nor_hides_one(follow, shop, times, seed):
    far = (times * CLEAN.sum(numeric_only=True)).to_dict() | {"shop": shop}
    table = with_rows(CLEAN, M, far)
    data, stops = follow(table, keep_totals=True, seed=seed)
    assert not stops and "exactly" not in repr(data) and costs(data) == sorted(table.cost)
    parts = table.assign(paid=table.cost // 3 - table.age % 7).eval("owed = cost - paid")
    data, _ = follow(parts, keep_totals=True, seed=seed)
    assert set(data.categories) == {"shop", "age", "size"}


def test_a_stop_names_the_rows_with_gaps_and_the_total(follow):
    table = CLEAN.assign(age=CLEAN.age.mask(CLEAN.index.isin([3, 5, 8, 13])))
    _, stops = follow(with_rows(table, M, table.sum(numeric_only=True).to_dict()))
    assert stops[0].startswith(
        "Column 'age' has gaps in rows 3, 5, 8 and 1 more. "
        f"There seems to be a total or an average in row {M}."
    )


def test_with_fill_only_rows_with_no_target_are_dropped(follow):
    table = CLEAN.assign(age=CLEAN.age.mask(CLEAN.index > 110), cost=CLEAN.cost[40:])
    data, stops = follow(table, fill=True)
    assert "never filled" in stops[0] and "drop_rows=True to leave out 40 of" in stops[0]
    assert costs(data) == sorted(CLEAN.cost[40:])


@pytest.mark.parametrize("setting", ["trust", "categories"])
def test_too_many_categories_is_the_reason_given_once_an_id_is_accepted(follow, setting):
    data, _ = follow(CLEAN.assign(name=[f"N{k}" for k in range(M)]), **{setting: ["name"]})
    assert f"'name' is left out: it has {M} categories, and the limit is 100." in data.notes


def test_a_leak_in_a_column_that_is_trusted_is_still_named(follow):
    data, _ = follow(CLEAN.assign(cents=100 * CLEAN.cost), trust=["cents"])
    assert "The target can be worked out exactly from 'cents'." in data.notes


@given(st.integers(0, 999), st.integers(20, 200))
def test_ordinary_columns_have_no_totals_and_no_codes(seed, m):
    rng = np.random.default_rng(seed)
    table = {
        "count": rng.poisson(2, m),
        "constant": np.full(m, 2.7),
        "hour": np.arange(m) % 4 * 6,
        "mark": rng.integers(0, 101, m),
        "price": rng.integers(99_900, 100_000, m),
        "degrees": rng.integers(-5, 20, m),
    }
    assert not re.search("a total|mean missing", repr(gd.overview(table)))


@pytest.mark.parametrize(
    "codes", [[998, 999], [-99], [-1, 999], [-9, -8], [777, 888, 999], [-999, 9999]]
)
def test_missing_codes_do_not_hide_one_another(follow, codes):
    data, stops = follow(CLEAN.assign(age=[*codes, *CLEAN.age[len(codes) :]]))
    assert f"na_values={codes}" in stops[0] and costs(data) == sorted(CLEAN.cost[len(codes) :])


def test_a_code_in_one_column_stays_a_value_in_another(follow):
    table = CLEAN.assign(
        rooms=[99, *(CLEAN.age[1:] % 5)], kg=[60, *np.resize([99, 80, 120, 101], M - 1)]
    )
    data, stops = follow(table)
    assert "na_values={'rooms': [99]}" in stops[0] and costs(data) == sorted(CLEAN.cost[1:])


def test_a_question_mark_is_neither_a_category_nor_a_class(follow):
    table = CLEAN.assign(shop=["?"] * 5 + [*CLEAN.shop[5:]])
    data, stops = follow(table)
    assert "'?'" in stops[0] and data.categories["shop"] == ["east", "west"]
    assert follow(table, "shop")[0].classes == ["east", "west"]
    assert follow(table, categories=["shop"])[0].categories["shop"] == ["east", "west", "?"]
    assert follow(CLEAN.assign(shop=["+", "-"] * 60), "shop")[0].classes == ["+", "-"]


@pytest.mark.parametrize(
    "target, leak",
    [
        ("cost", {"cents": CLEAN.cost * 100}),
        ("cost", {"thousands": (CLEAN.cost / 1000).round(4)}),
        ("cost", {"euros": (CLEAN.cost * 0.92).round()}),
        ("cost", {"log": np.log(CLEAN.cost)}),
        (
            "cost",
            {
                "parts": CLEAN.cost // 3 - CLEAN.age % 7,
                "rest": CLEAN.cost - CLEAN.cost // 3 + CLEAN.age % 7,
            },
        ),
        ("shop", {"eastern": CLEAN.shop.map({"east": "yes", "west": "no"})}),
        ("band", {"number": (CLEAN.age % 3).map({0: 2, 1: 1, 2: 3})}),
    ],
)
def test_a_copy_of_the_target_is_left_out(follow, target, leak):
    table = CLEAN.assign(band=(CLEAN.age % 3).map(dict(enumerate("abc"))), **leak)
    data, stops = follow(table, target)
    assert "exactly" in stops[0] and set(table) - set(data.categories) == {target, *leak}
    assert set(leak) <= set(follow(table, target, trust=list(leak))[0].categories)


def test_a_table_that_is_only_a_formula_is_fitted(follow):
    data, stops = follow(pd.DataFrame({"c": CLEAN.age, "f": CLEAN.age * 1.8 + 32}), "f")
    assert not stops and "exactly from 'c'" in repr(data)


def test_many_columns_with_gaps_keep_all_the_rows(follow):
    rng = np.random.default_rng(1)
    gappy = pd.DataFrame(rng.normal(size=(M, 20))).add_prefix("x").mask(rng.random((M, 20)) < 0.1)
    table = CLEAN.join(gappy).assign(pool=["deep", "wide"] * 3 + [None] * (M - 6))
    total = {"shop": "Total", "cost": CLEAN.cost.sum()}
    data, stops = follow(with_rows(table, M, total))
    assert len(stops) == 1 and costs(data) == sorted(CLEAN.cost)
    assert "'pool' is left out: it is mostly empty" in repr(data)
    model = data.in_own_units(gd.fit(data.X_train, data.y_train))
    assert model.weights[model.names.index("size")] == pytest.approx(3, abs=0.2)


def test_a_stop_says_how_to_keep_na_as_a_category(follow):
    _, stops = follow(CLEAN.assign(zone=["EU", "AS", "AF", "SA", "OC", "NA"] * 20))
    assert "read_table not_missing=['NA']" in stops[0]
    assert (
        "not_missing"
        not in follow(CLEAN.assign(zone=["EU", "AS", "AF", "SA", "OC", ""] * 20))[1][0]
    )


def test_an_exact_average_is_found_without_a_total(follow):
    mean = CLEAN.mean(numeric_only=True).to_dict() | {"shop": "ortalama"}
    assert costs(follow(with_rows(CLEAN, M, mean))[0]) == sorted(CLEAN.cost)


def test_a_copy_with_a_filled_gap_is_still_a_copy(follow):
    data, _ = follow(CLEAN.assign(again=CLEAN.cost.mask(CLEAN.index < 9)), fill=True)
    assert "again" not in data.categories


def test_a_column_that_is_mostly_na_says_how_to_keep_it(follow):
    data, _ = follow(CLEAN.assign(zone=["NA", "NA", "NA", "EU", "AS"] * 24))
    assert "'zone' is left out: it is mostly empty (not_missing=['NA'] keeps it)." in data.notes


def test_a_block_of_statistics_goes_but_a_man_called_max_stays(follow):
    people = CLEAN.assign(shop=[*(f"N{k}" for k in range(M - 1)), "Max"])
    assert not follow(people)[1]
    block = (
        CLEAN[["age", "size", "cost"]].agg(["mean", "std", "min", "max"]).reset_index(names="shop")
    )
    assert costs(follow(pd.concat([CLEAN, block]))[0]) == sorted(CLEAN.cost)


def test_a_target_of_unread_amounts_is_not_a_class_for_each_row():
    with pytest.raises(ValueError, match="target 'cost'.*such as 'CHF "):
        gd.prepare(CLEAN[:30].assign(cost=CLEAN.cost.map("CHF {}".format)), "cost")


def test_tickets_with_some_letters_cost_no_rows(follow):
    numbers = RNG.integers(10**4, 10**6, M)
    tickets = [f"PC {n}" if k % 5 == 0 else n for k, n in enumerate(numbers)]
    data, stops = follow(CLEAN.assign(ticket=tickets))
    assert not stops and "ticket" not in data.categories and len(costs(data)) == M


@pytest.mark.parametrize("word", ["3+", ">2", "3 or more"])
def test_an_open_ended_count_is_a_category(follow, word):
    data, stops = follow(CLEAN.assign(kids=[0, 1, 2, word] * 30))
    assert not stops and data.categories["kids"] == ["0", "1", "2", word]


def test_codes_with_leading_zeros_are_categories_unless_trusted_as_amounts(follow):
    table = CLEAN.assign(ward=["01", "1", "10"] * 40)
    assert follow(table)[0].categories["ward"] == ["01", "1", "10"]
    data, _ = follow(table, trust=["ward"])
    assert data.encode(table).ward[:3].tolist() == [1, 1, 10]


def test_each_note_that_offers_to_keep_a_column_is_true(follow):
    odd = {
        "ones": 1,
        "id": range(M),
        "name": [f"N{k}" for k in range(M)],
        "date": ["2020-01-01", "2020-01-02"] * 60,
    }
    table = CLEAN.assign(**odd)
    offers = re.findall(r"\((\w+)=\['(\w+)'\] keeps it", repr(follow(table)[0]))
    assert [name for _, name in offers] == ["id", "date"]
    assert all(name in follow(table, **{setting: [name]})[0].categories for setting, name in offers)


def test_too_few_rows_is_the_cause_given():
    table = pd.DataFrame({"x": [1.5, 2, 3, 4, None, None], "ripe": [0, 0, 1, 1, 0, 1]})
    with pytest.raises(ValueError, match="Only 4 rows are usable"):
        gd.prepare(table, "ripe", drop_rows=True)
