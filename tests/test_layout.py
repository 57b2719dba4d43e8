"""The shape of the library: what imports what, what loads when, and what Shift+Tab shows."""

import ast
import inspect
import pydoc
import re
import subprocess
import sys
from importlib import import_module

import pytest

import gdlib as gd
from gdlib import exercises, live
from gdlib.fitting.prepared import Prepared
from gdlib.labs import folders, mse_gradient
from tools.catalogue import ROOT

PACKAGE = ROOT / "gdlib"
LARGE = {"sympy", "matplotlib", "pandas", "scipy", "dask", "ipywidgets"}


def layers():
    """Each module's row in the table of docs/contributing.md, counting from the top."""
    text = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
    rows = text.partition("| Layer |")[2].partition("\n\n")[0].splitlines()[2:]
    modules = [re.findall(r"`(\w+)/?`", row.split("|")[2]) for row in rows]
    return {name: depth for depth, names in enumerate(modules) for name in names}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_the_manual_lists_every_module_and_imports_run_downwards():
    depth, upwards = layers(), set()
    paths = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*.py")]
    tops = {path: path.parts[0].removesuffix(".py") for path in paths if str(path) != "__init__.py"}
    assert set(tops.values()) == set(depth)
    for path, top in tops.items():
        for name in imported_by(PACKAGE / path):
            if name.startswith("gdlib.") and depth[name.split(".")[1]] < depth[top]:
                upwards.add(path.as_posix())
    assert upwards == {"exercises/appendix_maths.py"}  # released notebooks fix its place


def test_the_core_can_be_read_in_one_sitting():
    core = ["losses.py", "solvers/descent.py", "solvers/rules.py"]
    assert sum((PACKAGE / name).read_text(encoding="utf-8").count("\n") for name in core) <= 350


@pytest.mark.parametrize(
    "code, needed",
    [
        ("gd.gradient_descent(gd.SquaredError([1, 2], [3, 4]))", set()),
        ("gd.exercise('mse_loss'), gd.progress('13')", set()),
        ("gd.overview(gd.read_table(gd.example_file('penguins.csv')))", {"pandas"}),
    ],
)
def test_only_the_packages_that_are_needed_load(code, needed):
    program = f"import gdlib as gd, sys; {code}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], encoding="utf-8").split()
    assert LARGE & set(loaded) == needed


def public_callables():
    things = [getattr(module, name) for module in (gd, live, exercises) for name in module.__all__]
    for folder in folders():
        lab = import_module(f"gdlib.labs.{folder}")
        things += [getattr(lab, name) for name in dir(lab)]
    for thing in [*things, Prepared]:
        if getattr(thing, "__module__", "").startswith("gdlib"):
            yield thing
        if inspect.isclass(thing):
            methods = inspect.getmembers(thing, inspect.isfunction)
            yield from (method for name, method in methods if not name.startswith("_"))


def test_signatures_spell_out_no_long_types():
    long = {}
    for thing in public_callables():
        if not (inspect.isclass(thing) and issubclass(thing, Exception)):
            signature = inspect.signature(thing)
            parts = [*map(str, signature.parameters.values()), str(signature.return_annotation)]
            if any(
                len(part) > 70 or re.search(r"ndarray\[|(_typing|abc|gdlib)\.", part)
                for part in parts
            ):
                long[thing.__qualname__] = str(signature)
    assert long == {}


def test_a_lessons_folder_offers_its_figures():
    assert dir(mse_gradient) == [
        "broadcasting",
        "columns_times_residuals",
        "dot_product",
        "four_predictions",
        "many_starts",
        "matrix_times_matrix",
        "nudge_through_stages",
        "routes",
        "rows_times_weights",
        "transpose",
        "two_secants",
        "vector_length",
        "worked_example",
        "your_gradient",
    ]
    assert "The four-sample example" in pydoc.render_doc(mse_gradient)
    with pytest.raises(AttributeError, match="mse_gradient.*no_such_figure"):
        _ = mse_gradient.no_such_figure
