import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdlib as gd
from gdlib.tables import cells

CLEAN = pd.DataFrame(
    {
        "town": ["New York", "Ulm", "Ulm", "New York"],
        "area": [50.5, 1234.25, -0.125, 70.0],
        "price": [399900, 1250000, 980, 12000],
    }
)
STYLES = {
    "plain": str,
    "comma": lambda x: str(x).replace(".", ","),
    "english": lambda x: f"{x:,}",
    "german": lambda x: f"{x:,}".translate(str.maketrans(",.", ".,")),
    "french": lambda x: f"{x:,}".replace(",", " ").replace(".", ","),
    "swiss": lambda x: f"{x:,}".replace(",", "'"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(text, saved_as="utf-8", **options):
        path.write_bytes(text.encode(saved_as))
        return gd.read_table(path, **options)

    return read


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("sep", ",;\t| ")
@given(
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gbk"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    title=st.sampled_from(["", "Sales", "House sales in March, by town"]),
    header=st.booleans(),
    gaps=st.booleans(),
    padding=st.sampled_from(["", " "]),
)
def test_every_spelling_gives_the_clean_table(
    read, style, sep, encoding, newline, title, header, gaps, padding
):
    def line(row):
        return (sep + padding).join(f'"{cell}"' if sep in cell else cell for cell in row) + padding

    wanted = CLEAN.set_axis(
        ["城市", "面积", "价格"] if header else ["column 1", "column 2", "column 3"], axis=1
    )
    rows = [
        line([town, *map(STYLES[style], numbers)])
        for town, *numbers in CLEAN.itertuples(index=False)
    ]
    lines = [line([title])] * bool(title) + [line(wanted.columns)] * header + rows
    text = (newline + (sep * 2 + newline) * gaps).join(lines)
    pd.testing.assert_frame_equal(read(text, encoding), wanted)


@pytest.mark.parametrize(
    "text, wanted",
    [
        ("x\n1\n2\n", {"x": [1, 2]}),
        ("price\n1.200,5\n13,25\n", {"price": [1200.5, 13.25]}),
        ("2024,,\nx,y,z\n1,2,3\n", {"x": [1], "y": [2], "z": [3]}),
        ("Ann,?\nBob,1\nCy,3\n", {"column 1": ["Ann", "Bob", "Cy"], "column 2": ["?", 1, 3]}),
        ('a,b\n1,"two\nlines"\n2,ok\n', {"a": [1, 2], "b": ["two\nlines", "ok"]}),
        ("1,5;2,5\n3,5;4\n", {"column 1": [1.5, 3.5], "column 2": [2.5, 4]}),
        ("sep=;\na;b\n1;2\n", {"a": [1], "b": [2]}),
        ("Exported,2024\n\na,b,c\n1,2,3\n4,5,6\n", {"a": [1, 4], "b": [2, 5], "c": [3, 6]}),
        (",a\n0,5\n1,6\n", {"column 1": [0, 1], "a": [5, 6]}),
        ("a,a,\n1,2,\n3,4,\n", {"a": [1, 3], "a (2)": [2, 4]}),
        ("a   b\n 1.5    2\n10.5   3\n", {"a": [1.5, 10.5], "b": [2, 3]}),
        ('a,b\n"$1,200",5%\n-$30,12.5%\n', {"a": [1200, -30], "b": [0.05, 0.125]}),
        ("a,b\n１．５,1e3\n−2,.5\n", {"a": [1.5, -2], "b": [1000, 0.5]}),
        ("a,b\n1,0\n2,oops\n3,1\n", {"a": [1, 2, 3], "b": [0, "oops", 1]}),
        (
            "a,b\n12345678901234567,1\n12345678901234568,2\n",
            {"a": ["12345678901234567", "12345678901234568"], "b": [1, 2]},
        ),
        (
            "k,v\nred,yes\nred,no\nblue,no\n",
            {"k": ["red", "red", "blue"], "v": ["yes", "no", "no"]},
        ),
    ],
)
def test_odd_but_clear_files(read, text, wanted):
    assert read(text).to_dict("list") == wanted


@pytest.mark.parametrize(
    "text, cause, options, wanted",
    [
        (
            "a;b\n1.234;5\n2.500;6\n",
            "thousands or a fraction.*decimal=",
            {"decimal": ","},
            [1234, 2500],
        ),
        ("a\tb\n1,234\t5\n2,500\t6\n", "decimal=", {"decimal": ","}, [1.234, 2.5]),
        ("a;b\n1.5;5\n2,5;6\n", "both 1.5 and 2,5.*decimal=", {"decimal": "."}, [1.5, "2,5"]),
        ("a,b\nkg,m\n1,2\n3,4\n", "Lines 1 and 2.*skip_lines", {"skip_lines": [2]}, [1, 3]),
        (
            "a,b\n1,2\n3,4,5\n6,7\n",
            r"Line 3 has 3 cells.*skip_lines=\[3\]",
            {"skip_lines": [3]},
            [1, 6],
        ),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Line 3 has 2 cells", {"skip_lines": [3]}, [1, 6]),
        ("land,2019,2020\nx,1,5\ny,4,3\n", "header=", {"header": True}, ["x", "y"]),
        ("1,oops\n2,3\n4,5\n", "header=", {"header": False}, [1, 2, 4]),
        ("size\n1,5\n2,25\n", "one number or two.*decimal=", {"decimal": ","}, [1.5, 2.25]),
        ('kg,day\n"1,250",1\n"2,375",2\n', "decimal=", {"decimal": "."}, [1250, 2375]),
        ("p;d\n1.200;01.2024\n980;12.2024\n", "decimal=", {"decimal": ","}, [1200, 980]),
        (",0,1\n0,1.5,2.5\n1,3.5,4.5\n", "header=", {"header": True}, [0, 1]),
        ("id,400,450,500\nA,1,7,3\nB,2,2,9\n", "header=", {"header": True}, ["A", "B"]),
        ("# a, b\n# c\nx,y\n1,2\n3,4\n", r"skip_lines=\[1\]", {"skip_lines": [1]}, [1, 3]),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(read, text, cause, options, wanted):
    with pytest.raises(ValueError, match=cause):
        read(text)
    assert read(text, **options).iloc[:, 0].tolist() == wanted


def test_a_lone_quote_cannot_swallow_rows(read):
    with pytest.raises(ValueError, match="line 3 swallows"):
        read('a,b\n1,x\n2,"y\n3,z\n4,w\n')


def test_missing_codes_are_matched_as_numbers_and_encodings_can_be_named(read):
    table = read("площадь;b\n-200,0;?\n2,5;1\n", "cp1251", encoding="cp1251", na_values=[-200, "?"])
    assert table.isna().to_dict("list") == {"площадь": [True, False], "b": [True, False]}


def test_a_late_character_decides_the_encoding(read):
    assert read("a,b\n" + "1,x\n" * 60_000 + "2,é\n").b.iloc[-1] == "é"


def test_workbooks(tmp_path):
    wanted, path = (
        CLEAN.assign(ratio=[1.234, 2.345, 0.1 + 0.7, 9.999]).round(12),
        tmp_path / "book.xlsx",
    )
    with pd.ExcelWriter(path) as book:
        wanted.to_excel(book, sheet_name="houses", index=False, startrow=2, startcol=1)
        book.sheets["houses"]["B1"] = "A title"
    pd.testing.assert_frame_equal(gd.read_table(path), wanted)
    with pd.ExcelWriter(path, mode="a") as book:
        CLEAN.to_excel(book, sheet_name="more")
    with pytest.raises(ValueError, match="'houses' and 'more'.*sheet="):
        gd.read_table(path)
    pd.testing.assert_frame_equal(gd.read_table(path, sheet="houses"), wanted)


def test_files_past_the_limit_are_refused_unread(tmp_path, monkeypatch):
    with open(tmp_path / "huge.csv", "wb") as sparse:
        sparse.truncate(cells.LIMIT + 1)
    with pytest.raises(ValueError, match="limit is 250 MB"):
        gd.read_table(tmp_path / "huge.csv")
    with zipfile.ZipFile(tmp_path / "dense.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet", np.zeros(1000).tobytes())
    monkeypatch.setattr(cells, "LIMIT", 5000)
    with pytest.raises(ValueError, match="Unpacked"):
        gd.read_table(tmp_path / "dense.xlsx")
