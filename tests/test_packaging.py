import os
import re
import subprocess
import sys
import tomllib
import zipfile

import yaml

from tools.catalogue import LESSONS, ROOT


def test_the_wheel_carries_the_course(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    code = (
        "import gdlib, gdlib.cli; gdlib.cli.main(['start', '--copy-only']);"
        "print(gdlib.__file__, len(gdlib.load_houses()['area']), len(gdlib.load_penguins()['sex']))"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    said = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert f"{tmp_path / 'site/gdlib/__init__.py'} 1081 333" in said
    for lesson in LESSONS:
        assert (tmp_path / "my-course" / lesson.name).read_bytes() == lesson.read_bytes()


def test_conda_and_binder_install_what_pip_does():
    text = (ROOT / "environment.yml").read_text()
    assert (ROOT / "binder/environment.yml").read_text() == text
    listed = yaml.safe_load(text)["dependencies"]
    names = [
        name for entry in listed for name in ([entry] if isinstance(entry, str) else entry["pip"])
    ]
    conda = {re.sub(r"-(base|core)$", "", re.match(r"[\w-]+", name)[0]) for name in names}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert {re.match(r"[\w-]+", name)[0] for name in project["dependencies"]} <= conda
