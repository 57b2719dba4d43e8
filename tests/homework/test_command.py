"""What `gdlib homework` writes, what it keeps from students, and what it refuses."""

import re
import subprocess
import sys

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell

import gdlib as gd
from gdlib.cli import main
from gdlib.exercises import source
from gdlib.homework import cells, trying
from tests.homework.notebooks import IMPORTS, MANUAL, MEAN_MISS, write


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def set_as_homework(folder, *sources):
    """The hand-out's cells."""
    main(["homework", str(folder / "class"), str(write(folder / "week.ipynb", *sources))])
    made = nbformat.read(folder / "class/source/week/week.ipynb", 4)
    nbformat.validate(made)
    return [cells.as_handed_out(cell.source) for cell in made.cells]


def test_a_second_run_adds_what_is_missing_and_overwrites_nothing(tmp_path, capsys):
    main(["homework", str(tmp_path)])
    fresh, (first, second, _) = contents(tmp_path), sorted(tmp_path.glob("source/*/*.ipynb"))
    assert {path.name for path in tmp_path.iterdir()} == {"nbgrader_config.py", "source"}
    first.write_bytes(b"edited")
    (tmp_path / "nbgrader_config.py").write_bytes(b"# an older course")
    second.unlink()
    second.parent.rmdir()
    main(["homework", str(tmp_path)])
    kept = {first: b"edited", tmp_path / "nbgrader_config.py": b"# an older course"}
    assert contents(tmp_path) == fresh | kept
    said = capsys.readouterr().out
    assert "homework_1: already there" in said and "c.ClearHiddenTests" in said


def test_the_command_and_the_hand_out_need_no_nbgrader(tmp_path):
    code = "import sys; sys.modules['nbgrader'] = None; import gdlib.cli; gdlib.cli.main()"
    command = [sys.executable, "-c", code, "homework", tmp_path]
    assert "pip install nbgrader" in subprocess.check_output(command, encoding="utf-8")


def test_solutions_are_kept_back_wherever_the_teacher_put_them(tmp_path):
    shown = set_as_homework(
        tmp_path,
        "%matplotlib inline\nimport math\n" + IMPORTS,
        "def given(r):\n    return r * 1",
        "def secret_sizes(r):\n    return np.abs(given(r))",
        "def mean_miss(r, power=1):\n    return secret_sizes(r).mean() ** power",
        "def secret_slip(r, power=1):\n    return r.mean()",
        'SECRET = "3*x**2"',
        'def secret_maker(k):\n    return Algebra("twice", "Twice?", f"{2 * k}")',
        "import statistics\nsecret_maker(4)\n"
        'Algebra("cube", "Slope?", SECRET)\n'
        'Write(mean_miss, "Use `given`.", [(np.array([1.0, -4]),)], mistakes={secret_slip: "No."})',
        new_markdown_cell("A secret note.", metadata={"tags": ["private"]}),
        new_code_cell("secret = 1", metadata={"tags": ["self-study"]}),
        "md:## Second",
        'gd.exercise("cube")',
        "print(statistics.mean([math.pi]))",
        'def mean_miss(r):\n    return secret(r)\n\ngd.exercise("mean_miss").check(mean_miss)',
        'gd.exercise("sigmoid")',
        "gd.progress()",
    )
    text = "\n".join(shown)
    assert "secret" not in text.lower() and "x**2" not in text
    assert source.body(gd.exercise("sigmoid").reference) not in text
    in_order = ["def given(", "Twice?", "## Second", "Slope?", "statistics.mean", "Use `given`."]
    in_order += ["def mean_miss(r, power=1):", "def sigmoid(z):"]
    assert sorted(in_order, key=text.index) == in_order


def test_only_the_files_that_students_cells_name_are_handed_out(tmp_path):
    for name in ["rows.csv", "plot.png", "answers.csv", "unused.csv", "helper.py"]:
        (tmp_path / name).write_text("1", encoding="utf-8")
    private = f"np.loadtxt({str(tmp_path / 'answers.csv')!r})"
    first = "md:Don't miss ![the plot](plot.png), or 'helper.py'."
    set_as_homework(tmp_path, first, IMPORTS, "np.loadtxt('./rows.csv')", private + MEAN_MISS)
    handed_out = {path.name for path in (tmp_path / "class/source/week").iterdir()}
    assert handed_out == {"week.ipynb", "rows.csv", "plot.png"}


@pytest.mark.parametrize(
    "sources, cause",
    [
        (["print(1)"], "no exercises"),
        (['gd.exercise("mean_mis").check(1)'], "'mean_mis', which no cell declares"),
        ([MEAN_MISS, "Algebra('x', 'Why?', 1 / 0)"], 'begins "Algebra.*ZeroDivisionError'),
        ([MEAN_MISS, "1 / 0"], "'1 / 0' would stop with ZeroDivisionError"),
        (["rows = 3" + MEAN_MISS, "print(rows)"], "(?s)'rows' is not defined.*cell of its own"),
        (["import mine"], "(?s)'mine'.*may hold solutions"),
        (["np.loadtxt('rows.csv')" + MEAN_MISS], "(?s)rows.csv.*full path"),
        (["### BEGIN SOLUTION"], "already has nbgrader's marks"),
        (["def f(x):\n    return 'a'\nWrite(f, 'Why?', [(1,)])"], "gives no numbers"),
        (["import os; os._exit(1)"], "stops the kernel"),
    ],
)
def test_a_notebook_that_would_not_work_is_refused_with_its_cause(sources, cause, tmp_path):
    (tmp_path / "mine.py").write_text(IMPORTS + MEAN_MISS, encoding="utf-8")
    (tmp_path / "rows.csv").write_text("1", encoding="utf-8")
    with pytest.raises(SystemExit, match=cause):
        set_as_homework(tmp_path, IMPORTS, *sources)
    assert not (tmp_path / "class").exists()


def test_an_endless_notebook_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(trying, "SECONDS", 1)
    with pytest.raises(SystemExit, match="runs for over 1 s"):
        set_as_homework(tmp_path, "while True: pass")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["class", "missing.ipynb"], "missing.ipynb.*No such file"),
        (["class", "text.ipynb"], "not a Jupyter notebook"),
        (["class", "list.ipynb"], "not a Jupyter notebook"),
        (["class", "a/text.ipynb", "b/text.ipynb"], "Two of the notebooks"),
        (["class", "week [1].ipynb"], "Rename"),
        (["text.ipynb"], "folder first"),
        (["taken"], "Choose another folder"),
    ],
)
def test_bad_arguments_name_the_cause(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in [("text.ipynb", "words"), ("list.ipynb", "[]"), ("taken", "mine")]:
        (tmp_path / name).write_text(text, encoding="utf-8")
    before = contents(tmp_path)
    with pytest.raises(SystemExit, match=cause):
        main(["homework", *arguments])
    assert contents(tmp_path) == before


@given(st.text(alphabet="\"'\\\n né{", max_size=20))
def test_private_code_survives_its_quoting(code):
    assert eval(cells._quoted(code)) == f"\n{code}\n"


def test_the_manuals_private_exercises_can_be_set(tmp_path, capsys):
    [code] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)
    text = "\n".join(set_as_homework(tmp_path, code))
    assert "3 problems, 8 points" in capsys.readouterr().out
    assert "def largest_miss(r):" in text and ".max()" not in text
