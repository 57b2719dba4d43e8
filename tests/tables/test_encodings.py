"""Text is read and written with a named encoding, because Windows does not default to UTF-8.

ruff's rule for this misses ``(folder / name).read_text()`` and subprocesses.
"""

import ast

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from tools.catalogue import LESSONS, ROOT, cells

FOLDERS = ["gdlib", "tools", "benchmarks", "tests", "docs"]


def uses_the_default_encoding(call):
    if ast.unparse(call.func) in ("Image.open", "widgets.Widget.open"):  # neither reads text
        return False
    name = getattr(call.func, "attr", getattr(call.func, "id", ""))
    keywords = {keyword.arg: keyword.value for keyword in call.keywords}
    if "encoding" in keywords:
        return False
    if name in ("read_text", "write_text", "TextIOWrapper"):
        return True
    if name in ("run", "check_output", "Popen"):
        return "text" in keywords or "universal_newlines" in keywords
    # A method may take its mode first, as Path.open does, or second, as io.open does.
    given = [keywords.get("mode"), *call.args[:2]]
    words = [node.value for node in given if isinstance(getattr(node, "value", None), str)]
    modes = [word for word in words if set(word) <= set("rwxabt+")]
    if name == "open":
        return not any("b" in mode for mode in modes)
    return name.endswith("TemporaryFile") and any("b" not in mode for mode in modes)


def offending_lines(source):
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    return [call.lineno for call in calls if uses_the_default_encoding(call)]


@pytest.mark.parametrize(
    ("bad", "good"),
    [
        ("(a / b).read_text()", "(a / b).read_text(encoding='utf-8')"),
        ("open('table.csv')", "open('table.csv', 'rb')"),
        ("path.open('w')", "path.open(mode='wb')"),
        ("subprocess.run(a, text=True)", "subprocess.run(a)"),
        ("NamedTemporaryFile('w')", "NamedTemporaryFile()"),
    ],
)
def test_the_rule_tells_bad_from_good(bad, good):
    assert offending_lines(f"{good}\n{bad}") == [2]


def test_no_code_relies_on_the_default_encoding():
    paths = [*ROOT.glob("*.py"), *(p for name in FOLDERS for p in (ROOT / name).rglob("*.py"))]
    sources = {str(path.relative_to(ROOT)): path.read_text(encoding="utf-8") for path in paths}
    for lesson in LESSONS:
        for cell in cells(lesson):
            sources[f"{lesson.name}, {cell.id}"] = TransformerManager().transform_cell(cell.source)
    found = [f"{name}:{line}" for name, text in sources.items() for line in offending_lines(text)]
    assert not found, f'Name the encoding, as in encoding="utf-8": {found}'
