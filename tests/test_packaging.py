import os
import subprocess
import sys
import tomllib
import zipfile

import yaml

from tools.catalogue import NOTEBOOKS, ROOT


def test_the_wheel_carries_the_course(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("gdlib_course-*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assert list(tmp_path.glob("site/*.data/data/etc/jupyter/jupyter_server_config.d/gdlib.json"))
    code = (
        "import gdlib, gdlib.cli; gdlib.cli.main(['start', '--copy-only']);"
        "print(gdlib.__file__, len(gdlib.load_houses()['area']), len(gdlib.load_penguins()['sex']))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PYTHONIOENCODING": "utf-8"}
    said = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, encoding="utf-8"
    )
    assert f"{tmp_path / 'site/gdlib/__init__.py'} 1081 333" in said
    for lesson in NOTEBOOKS:
        assert (tmp_path / "my-course" / lesson.name).read_bytes() == lesson.read_bytes()


def test_conda_and_binder_install_what_pip_does():
    text = (ROOT / "environment.yml").read_text(encoding="utf-8")
    assert (ROOT / "binder/environment.yml").read_text(encoding="utf-8") == text
    listed = yaml.safe_load(text)["dependencies"]
    names = [
        name for entry in listed for name in ([entry] if isinstance(entry, str) else entry["pip"])
    ]
    conda = {name.replace("matplotlib-base", "matplotlib") for name in names}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert set(project["dependencies"]) <= conda  # with the same lowest versions
