import zipfile

import openpyxl
import pytest

import gdlib as gd

ROWS = [["town", "area", "rate"], ["Ulm", 50, 1.234], ["Rom", 70, 2.5]]
WANTED = {"town": ["Ulm", "Rom"], "area": [50, 70], "rate": [1.234, 2.5]}
SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def save(tmp_path):
    def save(hidden=(), **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            page = book.create_sheet(name)
            page.sheet_state = "hidden" if name in hidden else "visible"
            for row in rows:
                page.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def replace(path, part, old, new):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    assert old in parts[part]
    with zipfile.ZipFile(path, "w") as book:
        for name, content in parts.items():
            book.writestr(name, content.replace(old, new) if name == part else content)


def test_a_title_and_a_margin_are_passed_over(save):
    path = save(data=[[None, "A title"], [], *([None, *row] for row in ROWS)])
    assert gd.read_table(path).to_dict("list") == WANTED


def test_a_cell_beyond_the_header_is_kept(save):
    table = gd.read_table(save(data=[*ROWS, ["Ulm", 60, 2, "sold"]]))
    assert table.shape == (3, 4) and table.iloc[2, 3] == "sold"


def test_true_numbers_are_untouched_by_the_decimal_mark_and_codes_stay_text(save):
    path = save(data=[["a", "b", "zip"], [1.5, "2,5", "01234"], [3.125, 4.5, 1234]])
    wanted = {"a": [1.5, 3.125], "b": [2.5, 4.5], "zip": ["01234", "1234"]}
    assert gd.read_table(path, decimal=",").to_dict("list") == wanted
    assert gd.read_table(path).to_dict("list") == wanted


def test_two_visible_sheets_need_a_choice(save):
    path = save(houses=ROWS, more=ROWS[:2])
    with pytest.raises(ValueError, match="'houses', 'more'.*sheet='houses'"):
        gd.read_table(path)
    assert len(gd.read_table(path, sheet="more")) == 1


def test_a_hidden_sheet_is_read_only_by_name(save):
    path = save(hidden=["lists"], shown=ROWS, lists=ROWS[:2])
    assert gd.read_table(path).to_dict("list") == WANTED
    path = save(hidden=["raw"], cover=[["See the other sheet"]], raw=ROWS)
    with pytest.raises(ValueError, match=r"'raw' \(hidden\).*sheet='raw'"):
        gd.read_table(path)
    assert gd.read_table(path, sheet="raw").to_dict("list") == WANTED


@pytest.mark.parametrize(
    "result, calculated", [("", False), ("0", False), ("0", True), ("7", False)]
)
def test_a_formula_needs_a_saved_value(save, result, calculated):
    path = save(data=[*ROWS, ["Ulm", "=B2+B3", 2]])
    with zipfile.ZipFile(path) as book:
        empty = b"<v />" if b"<v />" in book.read(SHEET) else b"<v></v>"
    replace(path, SHEET, empty, f"<v>{result}</v>".encode())
    if calculated:
        replace(path, "xl/workbook.xml", b'fullCalcOnLoad="1"', b"")
    if calculated or result == "7":
        assert gd.read_table(path).area.tolist() == [50, 70, int(result)]
    else:
        with pytest.raises(ValueError, match="Row 4 has a formula with no saved value"):
            gd.read_table(path)
        assert gd.read_table(path, skip_lines=[4]).to_dict("list") == WANTED


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda path: path.write_bytes(path.read_bytes()[:2000]), "damaged"),
        (lambda path: replace(path, SHEET, b"</sheetData>", b"<"), "damaged"),
        (lambda path: path.write_bytes(b"a,b\n1,2\n"), "no workbook"),
        (lambda path: path.write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600)), "password"),
    ],
)
def test_a_file_that_will_not_open_gets_its_cause(save, spoil, cause):
    spoil(path := save(data=ROWS))
    with pytest.raises(ValueError, match=cause):
        gd.read_table(path)


def test_a_workbook_under_another_name_is_still_one(save, tmp_path):
    assert gd.read_table(save(data=ROWS).rename(tmp_path / "a.csv")).to_dict("list") == WANTED
