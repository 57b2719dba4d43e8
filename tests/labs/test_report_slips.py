"""Slips in the settings of lesson 13's report, and models that it cannot fit as they stand."""

import numpy as np
import pandas as pd
import pytest

import gdlib as gd
from gdlib.labs import your_own_data as lab
from gdlib.labs.your_own_data import reporting
from gdlib.labs.your_own_data.settings import read_settings


@pytest.fixture
def shown(monkeypatch, tmp_path):
    parts = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reporting, "display", lambda part, **_: parts.append(part))
    return parts


@pytest.mark.parametrize(
    "text, meant",
    [
        ("target=“sex”", {"target": "sex"}),
        ("leave_out＝【‘a’，“b”】", {"leave_out": ["a", "b"]}),
        ('target="the “best” one，2"', {"target": "the “best” one，2"}),
    ],
)
def test_curly_signs_count_as_plain_except_inside_a_name(text, meant):
    assert read_settings(text) == meant


@pytest.mark.parametrize(
    "line, said",
    [
        ("fill=true", "begin with a capital"),
        ("l2=0,01", "a decimal has a point"),
        ("leave_out=[island]", "Text needs quotes"),
        ('target："sex"', 'setting:\ntarget："sex"\nChange that line'),
        ('drop_rows="False"', "drop_rows: it must be True or False"),
        ('fill="False"', "fill: it must be True or False"),
        ('skip_lines="1"', "skip_lines: it must be a list of line numbers"),
        ("seed=1.5", "seed: it must be a whole number"),
        ("seed=-1", "seed: it must be a whole number"),
        ('l2="0.1"', "l2: it must be a number"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_offered_for_pasting(shown, line, said):
    study = lab.report(f'file="penguins.csv"\ntarget="sex"\n{line}')
    assert said in study.problem and study.model is None
    assert "<code" not in shown[0].html and "Settings go in" not in shown[0].html


@pytest.mark.parametrize("leak", ["final mark", "letter sent"])
def test_a_column_that_separates_the_labels_is_suspected_and_can_be_left_out(shown, leak):
    rng = np.random.default_rng(0)
    hours = rng.uniform(0, 10, 200).round(1)
    marks = (30 + 4 * hours + rng.normal(0, 10, 200)).round(1)
    letters = np.where(marks > 65, "prize", rng.choice(["none", "reminder"], 200))
    column = {"final mark": marks, "letter sent": letters}[leak]
    pd.DataFrame({"hours": hours, leak: column, "passed": marks >= 50}).to_csv("f.csv", index=False)
    text, advice = 'file="f.csv"\ntarget="passed"\n', f"leave_out=[{leak!r}]"
    problem = lab.report(text).problem
    assert "grow for ever.\nFirst ask whether a named column gives the answer away" in problem
    assert reporting.ADVICE.findall(problem) == [advice, "l2=0.01"]
    assert lab.report(text + advice).model.names == ["hours"]


def test_of_several_separating_columns_none_is_picked_for_leaving_out(shown):
    problem = lab.report('file="penguins.csv"\ntarget="species"').problem
    assert "gives the answer away" in problem and reporting.ADVICE.findall(problem) == ["l2=0.01"]


def test_filled_gaps_that_separate_the_labels_can_be_dropped_instead(shown):
    birds = pd.DataFrame(gd.load_penguins())
    birds.loc[birds.index[birds.sex == "male"][:3], "island"] = None
    birds.to_csv("f.csv", index=False)
    text, advice = 'file="f.csv"\ntarget="sex"\nfill=True\n', "fill=False, drop_rows=True"
    assert advice in reporting.ADVICE.findall(lab.report(text).problem)
    assert "island = Dream" in lab.report(text + advice).model.names


@pytest.mark.parametrize("columns, said", [(9, "may take a few minutes"), (104, "at most 3,000")])
def test_a_large_model_is_announced_and_a_huge_one_refused(shown, columns, said):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(600, columns))).add_prefix("x")
    table.assign(y=[f"class {k % 30}" for k in range(600)]).to_csv("f.csv", index=False)
    study = lab.report('file="f.csv"\ntarget="y"\nl2=1')
    assert f"{29 * columns:,} weights" in shown[0].text and said in shown[0].text
    assert (study.model is not None) == (columns == 9)
