import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gdlib as gd
from gdlib.tables import reading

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
    title=st.sampled_from(["", "House sales in March, by town", "Sales in two towns in March"]),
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
        ("lat,y\n34.0522,1\n34.2011,2\n", {"lat": [34.0522, 34.2011], "y": [1, 2]}),
        (
            '18.5  8\t"a b"\n15.5  6\t"a b"\n',
            {"column 1": [18.5, 15.5], "column 2": [8, 6], "column 3": ["a b"] * 2},
        ),
        ("a,b (kg)\n21,53 kg\n33,60 kg\n", {"a": [21, 33], "b (kg)": ["53 kg", "60 kg"]}),
        ("a,b\n($30.50),₹5\n$ (2),₹6\n$-,₹7\n$8,₹8\n", {"a": [-30.5, -2, 0, 8], "b": [5, 6, 7, 8]}),
        ('a,b\n"(0,10)",1\n"(10,20)",2\n', {"a": ["(0,10)", "(10,20)"], "b": [1, 2]}),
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
        ("k,v\n" + "red,yes\nblue,no\n" * 4, {"k": ["red", "blue"] * 4, "v": ["yes", "no"] * 4}),
        ("k v\n" + "red yes\nblue no\n" * 4, {"k": ["red", "blue"] * 4, "v": ["yes", "no"] * 4}),
        ("red,a\nred,a\nblue,b\n", {"column 1": ["red", "red", "blue"], "column 2": [*"aab"]}),
        ("Sales\n1,2.5\n3,4.5\n", {"column 1": [1, 3], "column 2": [2.5, 4.5]}),
        ("zip,y\n01234,1\n1234,2\n", {"zip": ["01234", "1234"], "y": [1, 2]}),
        ("t,y\n07.5,1\n08,2\n", {"t": [7.5, 8], "y": [1, 2]}),
        ("d,y\n01.2024,1\n10.2024,2\n", {"d": ["01.2024", "10.2024"], "y": [1, 2]}),
        (
            "n,400,450,600\nA,.1,.2,.3\nB,.4,.2,.6\n",
            {"n": [*"AB"], "400": [0.1, 0.4], "450": [0.2, 0.2], "600": [0.3, 0.6]},
        ),
        ('a,b\n1,"ends\n"\n2,ok\n', {"a": [1, 2], "b": ["ends", "ok"]}),
        ("a,b\n1,2,,\n3,4\n,\n", {"a": [1, 3], "b": [2, 4]}),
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
        ('"a" "b"\n"r" 1.5 2\n"s" 2.5 3\n', "header=", {"header": True}, ["r", "s"]),
        ("# a b\n1.5 2\n2.5 3\n", "header=", {"header": True}, [1.5, 2.5]),
        ('"a"\t"b"\n"r"\t1.5\t2\n"s"\t2.5\t3\n', "header=", {"header": True}, ["r", "s"]),
        ("p,x\n950 €,1\n1.200 €,2\n", "decimal=", {"decimal": ","}, [950, 1200]),
        ("0,1\n7,3\n4,2\n", "header=", {"header": True}, [7, 4]),
        ("name,40,25\nA,31,7\nB,52,90\n", "header=", {"header": True}, ["A", "B"]),
        ("12,30,47\n31,7,50\n52,90,4\n", "header=", {"header": True}, [31, 52]),
        (
            "green,maybe\nred,yes\nred,no\nblue,no\n",
            "header=False",
            {"header": False},
            ["green", "red", "red", "blue"],
        ),
        ("House prices\n50 100\n60 130\n", r"skip_lines=\[1\]", {"skip_lines": [1]}, [50, 60]),
        ("Ann,\nBob,1\nCy,3\n", "header=False", {"header": False}, ["Ann", "Bob", "Cy"]),
        ("Ann\nBob,1\nCy,3\n", "header=False", {"header": False}, ["Ann", "Bob", "Cy"]),
        ('x,list\n1.234,"1,2"\n2.345,"3,4"\n', "decimal=", {"decimal": "."}, [1.234, 2.345]),
        ("a b c\n1 2 3\n4  6\n7 8 9\n", "Line 3 has 2 cells", {"skip_lines": [3]}, [1, 7]),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9,1\n2,3\n", r"=\[3, 5\]", {"skip_lines": [3, 5]}, [1, 6, 2]),
        ('a,b\n1,x\n2,"y\n3,z\n4,w\n', r"line 3 swallows.*=\[3\]", {"skip_lines": [3]}, [1, 3, 4]),
        ('a,b\n1,x\n2,"y\n3,z"\n4,w\n', "line 3 swallows", {"skip_lines": [3, 4]}, [1, 4]),
        ("id,400,450,500\nA,1,7,3\nB,2,2,9\n", "header=", {"header": True}, ["A", "B"]),
        ("# a, b\n# c\nx,y\n1,2\n3,4\n", r"skip_lines=\[1\]", {"skip_lines": [1]}, [1, 3]),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(read, text, cause, options, wanted):
    with pytest.raises(ValueError, match=cause):
        read(text)
    assert read(text, **options).iloc[:, 0].tolist() == wanted


def test_advice_keeps_the_lines_that_are_skipped_already(read):
    with pytest.raises(ValueError, match=r"skip_lines=\[2, 4\]"):
        read("a,b\nkg,m\n1,2\n3,4,5\n6,7\n", skip_lines=[2])


@pytest.mark.parametrize(
    "saved_as, header",
    [
        ("big5", "身高,體重,年齡"),
        ("cp1251", "рост,вес,возраст"),
        ("shift_jis", "身長,体重,年齢"),
        ("euc_kr", "나이,성별,소득"),
        ("cp1250", "wysokość,płeć,wiek"),
        ("cp1252", "Größe,Preis,Alter"),
        ("cp1252", "Price (£),Area (m²),Volume (m³)"),
        ("cp1252", "año,área,precio"),
        ("cp1253", "ύψος,βάρος,ηλικία"),
        ("utf-16-le", "height,weight,age"),
    ],
)
def test_encodings_are_recognised_and_shown(read, saved_as, header):
    table = read(header + "\n" + "150,62,30\n171,80,41\n" * 20, saved_as)
    assert list(table) == header.split(",") and table.iloc[1].tolist() == [171, 80, 41]
    shown = re.search(r"Encoding: ([\w-]+)( .a guess.*encoding=)?", repr(gd.overview(table)))
    assert header.encode(saved_as).decode(shown[1]) == header
    assert bool(shown[2]) == ("utf" not in saved_as)


@pytest.mark.parametrize("rows", [400, 300_000])  # past the head; past pandas' first block
@pytest.mark.parametrize(
    "usual, late, first, last",
    [
        ("1234;2", "00501;2", "1234", "00501"),
        ("12.5;2", "oops;2", 12.5, "oops"),
        ("12.5;2", "1,200.5;2", 12.5, 1200.5),
        ("12;2", "2,5;2", 12, 2.5),
        ("12;2,5", "1.234;2", 12, 1234),
        ("12;2", "1.234;2", 12, None),
        ("12,5;2", "1.5;2", 12.5, None),
        ("1;2", "1;2;3", 1, None),
    ],
)
def test_a_late_line_is_read_rightly_or_refused(read, rows, usual, late, first, last):
    text = "a;b\n" + f"{usual}\n" * rows + late
    if last is not None:
        assert read(text).a.iloc[[0, -1]].tolist() == [first, last]
    else:
        with pytest.raises(ValueError, match="decimal=|skip_lines="):
            read(text)


@given(st.lists(st.floats(-1e9, 1e9), min_size=3, max_size=20), st.sampled_from(".,"))
def test_numbers_come_back_as_pandas_wrote_them(read, values, mark):
    frame = pd.DataFrame({"x": [0.5, *values], "y": [0.25, *values[::-1]]})
    table = read(frame.to_csv(sep=";", decimal=mark, index=False))
    np.testing.assert_allclose(table, frame, rtol=1e-11)


def test_na_can_be_a_category_and_codes_can_belong_to_one_column(read):
    text = "zone,age,kg\nNA,99,99\nEU,NA,70\n,30,80\n"
    table = read(text, not_missing=["NA"], na_values={"age": [99]})
    table = table.astype(object).where(table.notna(), -1)
    assert table.to_dict("list") == {
        "zone": ["NA", "EU", -1],
        "age": [-1, -1, 30],
        "kg": [99, 70, 80],
    }
    with pytest.raises(ValueError, match="'aeg'"):
        read(text, na_values={"aeg": [99]})


def test_missing_codes_are_matched_as_numbers_and_encodings_can_be_named(read):
    table = read("площадь;b\n-200,0;?\n2,5;1\n", "cp1251", encoding="cp1251", na_values=[-200, "?"])
    assert table.isna().to_dict("list") == {"площадь": [True, False], "b": [True, False]}


@pytest.mark.parametrize("sign", "£¥€")
def test_money_from_a_western_spreadsheet(read, sign):
    assert read(f"pay,x\n{sign}25000,1\n{sign}32000,3\n", "cp1252").pay.tolist() == [25000, 32000]


def test_bytes_that_are_not_text_are_refused(read):
    with pytest.raises(ValueError, match="not plain text in utf-8"):
        read("a,b\n1,x\0y\n2,z\n", encoding="utf-8")
    with pytest.raises(ValueError, match="not plain text in ascii"):
        read("a,b\n1,é\n2,z\n", encoding="ascii")


def test_a_late_character_decides_the_encoding(read):
    assert read("a,b\n" + "1,x\n" * 60_000 + "2,é\n").b.iloc[-1] == "é"


def test_files_past_the_limit_are_refused_unread(tmp_path, monkeypatch):
    with open(tmp_path / "huge.csv", "wb") as sparse:
        sparse.truncate(reading.LIMIT + 1)
    with pytest.raises(ValueError, match="limit is 250 MB"):
        gd.read_table(tmp_path / "huge.csv")
    with zipfile.ZipFile(tmp_path / "dense.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet", np.zeros(1000).tobytes())
    monkeypatch.setattr(reading, "LIMIT", 5000)
    with pytest.raises(ValueError, match="limit"):
        gd.read_table(tmp_path / "dense.xlsx")


@pytest.mark.parametrize(
    "name, write, said",
    [
        ("t.json", lambda table, path: table.to_json(path), "format that cannot be read"),
        (
            "t.pkl",
            lambda table, path: table.to_pickle(path),
            "not plain text in any usual encoding",
        ),
        (
            "t.xlsb",
            lambda _, path: zipfile.ZipFile(path, "w").close(),
            "format that cannot be read",
        ),
    ],
)
def test_another_format_is_refused_as_such(name, write, said, tmp_path):
    write(pd.DataFrame({"a": np.arange(30) * 1.5, "b": np.arange(30) % 7}), tmp_path / name)
    with pytest.raises(ValueError, match=said):
        gd.read_table(tmp_path / name)
