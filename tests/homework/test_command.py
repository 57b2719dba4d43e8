"""What `gdlib homework` writes, what it keeps from students, and what it refuses."""

import re
import subprocess
import sys

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell

import gdlib as gd
from gdlib.cli import main
from gdlib.exercises import source
from gdlib.homework import cells, trying
from tests.homework.notebooks import IMPORTS, MANUAL, MEAN_MISS, write
from tools.catalogue import PROBLEM_SETS

TO_LOAD = ["all rents.csv", "few.csv"]


def tagged(tag, code):
    return new_code_cell(code, metadata={"tags": [tag]})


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


def test_solutions_are_kept_back_wherever_the_teacher_put_them(tmp_path, capsys):
    shown = set_as_homework(
        tmp_path,
        "%matplotlib inline\nimport math\n" + IMPORTS,
        tagged("given", "def unchanged(r):\n    return r * 1"),
        "secret_sizes = lambda r: np.abs(unchanged(r))",
        "def mean_miss(r, how=np.mean):\n    return how(secret_sizes(r))",
        "def secret_slip(r, how=None):\n    return r.mean()",
        "SECRET_POWER = 3",
        'SECRET = f"{SECRET_POWER}*x**2"',
        "SECRET += ' '",
        'secret_options = [Option("Up", "secret no"), Option("Down", "secret yes")]',
        'def secret_maker(k):\n    return Algebra("twice", "Twice?", 2 * k)',
        'gd.exercise("sigmoid")',
        "def twice_sigmoid(z):\n    return 2 * sigmoid(z)\n"
        'Write(twice_sigmoid, "Double it.", [(np.array([1.0, 2]),)])',
        "import statistics\nsecret_maker(4)\nSECRET = SECRET.strip()\n"
        'Algebra("cube", "Slope?", SECRET)\nChoose("way", "Way?", secret_options, "b")\n'
        'Write(mean_miss, "Use unchanged.", [(np.array([1.0, -4]),)], mistakes={secret_slip: "No."})',
        new_markdown_cell("A secret note.", metadata={"tags": ["private"]}),
        tagged("self-study", "secret = 1"),
        "md:## Second",
        'gd.exercise("cube")',
        tagged("given", 'print(statistics.mean([math.pi]), "Choose(wisely)", {"8": 1})'),
        'def mean_miss(r):\n    return secret(r)\n\ngd.exercise("mean_miss").check(mean_miss)',
        "secret_try = '3x^2'",
        "cube = secret_try",
        'gd.exercise("cube").check(cube)',
        "md:**Your answer:** my secret trial",
        "gd.progress()",
    )
    text = "\n".join(shown)
    assert "secret" not in text.lower() and "x**2" not in text and "2 * sigmoid" not in text
    assert source.body(gd.exercise("sigmoid").reference) not in text
    in_order = ["def unchanged(", "def sigmoid(z):", "Twice?", "## Second", "Slope?", "wisely"]
    in_order += ["Use unchanged.", "def mean_miss(r, how=np.mean):"]
    said = capsys.readouterr().out
    below_the_set_up = text.partition("})")[2]
    assert sorted(in_order, key=below_the_set_up.index) == in_order
    assert "kept back   SECRET_POWER = 3" in said and "handed out  def unchanged" in said


def test_code_is_handed_out_only_if_it_is_tagged_given(tmp_path, capsys):
    shown = set_as_homework(
        tmp_path,
        IMPORTS + MEAN_MISS,
        tagged("given", "theta = np.zeros(2)"),
        tagged("private", "for _ in range(3):\n    theta[1] += 7  # secret"),
        new_raw_cell("def old_secret(r): ..."),
        "print(theta[1], 'secret')",
        "assert mean_miss(theta) == abs(theta).sum() / 2  # secret",
        "secret = 1 / 0",
        "Algebra('slope', 'How steep?', 2)",
        "slope, secret_bias = 2, 1",
        "Algebra('bias', 'How high?', secret_bias)",
        "Algebra('w', 'Where does it end?', theta[1])",
    )
    assert "theta = np.zeros(2)" in shown and "secret" not in "".join(shown)
    assert "To hand a code cell out, tag it `given`" in capsys.readouterr().out


def test_a_cell_that_waits_for_an_answer_does_not_stop_run_all(tmp_path):
    trials = ["half = 1", "half = mean_miss(np.ones(2)) / 2\nmore = 2", "print(more)"]
    set_as_homework(tmp_path, IMPORTS + MEAN_MISS, *(tagged("given", code) for code in trials))
    made = nbformat.read(tmp_path / "class/source/week/week.ipynb", 4)
    tags = {cell.source: cell.metadata.tags for cell in made.cells if "tags" in cell.metadata}
    assert tags == dict.fromkeys(trials[1:], ["raises-exception"])


@pytest.mark.slow
@pytest.mark.parametrize("path", PROBLEM_SETS, ids=lambda path: path.stem)
def test_a_teacher_can_add_to_a_set_and_students_get_all_its_figures(path, tmp_path):
    own = nbformat.read(path, 4).cells
    text = "\n".join(set_as_homework(tmp_path, *own, IMPORTS + MEAN_MISS))
    figures = [cell.source for cell in own if cell.source.startswith("# Figure")]
    assert figures and all(figure in text for figure in figures) and "def mean_miss" in text


def test_only_the_files_that_students_cells_name_are_handed_out(tmp_path):
    for name in ["rows.csv", "my plot.png", "answers.csv", "unused.csv", "helper.py", *TO_LOAD]:
        (tmp_path / name).write_text("1", encoding="utf-8")
    private = f"np.loadtxt({str(tmp_path / 'answers.csv')!r})"
    first = "md:Don't miss ![the plot](my%20plot.png 'Title'), or 'helper.py'."
    first += " Load [`all rents.csv`](all%20rents.csv), or [few.csv](few.csv)."
    rows = tagged("given", "np.loadtxt('./rows.csv')")
    set_as_homework(tmp_path, first, IMPORTS, rows, private + MEAN_MISS)
    handed_out = {path.name for path in (tmp_path / "class/source/week").iterdir()}
    assert handed_out == {"week.ipynb", "rows.csv", "my plot.png", *TO_LOAD}


@pytest.mark.parametrize(
    "sources, cause",
    [
        (["print(1)"], "no exercises"),
        (['gd.exercise("mean_mis").check(1)'], "'mean_mis', which no cell declares"),
        ([MEAN_MISS, "Algebra('x', 'Why?', 1 / 0)"], 'begins "Algebra.*ZeroDivisionError'),
        ([MEAN_MISS, tagged("given", "1 / 0")], "'1 / 0' would stop with ZeroDivisionError"),
        (
            ["rows = 3" + MEAN_MISS, tagged("given", "print(rows)")],
            "(?s)its `rows`.*cell of its own",
        ),
        (
            ["def size(r):\n    return abs(r)", "md:Write size.", MEAN_MISS + "\nsize(1)"],
            "its `size`",
        ),
        (["x = 3\nAlgebra('q', 'Double `x`.', 2 * x)"], "(?s)its `x`.*`given`"),
        (["Algebra('q', 'One?', 1)", "Algebra('q', 'Two?', 2)"], "Two exercises are called 'q'"),
        (["def f(x):\n    return x**99\nWrite(f, 'Why?', [(0.5,)])"], "so 0 would pass"),
        (
            [
                tagged("given", "x = np.random.rand()"),
                "def f(k):\n    return k * x\nWrite(f, 'Why?', [(2,)])",
            ],
            "another `x`.*seed it",
        ),
        (["Algebra('q', 'Which?', np.random.rand() * 1e9 // 1)"], "'q' fails its own test. Seed"),
        (
            [
                "np.random.seed(0)",
                "Algebra('p', 'Which?', np.random.randint(9))",
                tagged("given", "y = np.random.rand(3)"),
                "Algebra('q', 'Sum `y`.', y.sum())",
            ],
            "another `y`",
        ),
        ([tagged("given", "x = 1" + MEAN_MISS)], "tagged `given`, but"),
        (["x = 3", "Algebra('q', 'Double $x$.', 2 * x)"], "(?s)its `x`.*`given`"),
        (
            [tagged("given", "x = np.ones(2)"), "x[0] = 5", "Algebra('q', 'Sum?', x.sum())"],
            "changes `x` for your solutions",
        ),
        (["a = 1", "md:Fit a line.", MEAN_MISS], "names it, in 'Fit a line.'"),
        ([tagged("given", 'x = 1\ngd.exercise("sigmoid")')], "tagged `given`, but"),
        (["Algebra('q', 'What is left?', 0.1 + 0.2 - 0.3)"], "rounding error, write 0"),
        (["md:You do not get rows.csv.", MEAN_MISS], r"names rows.csv.*\[rows.csv\]\(rows.csv\)"),
        (["Algebra('q', 'Add up \"rows.csv\".', 1)"], "names rows.csv"),
        (["def f(x):\n    return x, [x, x]\nWrite(f, 'Why?', [(1,)])"], "one number or one array"),
        (["x = (", MEAN_MISS], "'x = \\(' is not Python"),
        (["import mine"], "(?s)'mine'.*may hold solutions"),
        (["np.loadtxt('rows.csv')" + MEAN_MISS], "(?s)rows.csv.*full path"),
        (["### BEGIN SOLUTION"], "already has nbgrader's marks"),
        (
            ["def f(x):\n    return x.meen()\nWrite(f, 'Why?', [(1,)])"],
            "'f' gives no numbers.*meen",
        ),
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
