"""Runs this environment's commands as if it were active, which nbgrader needs to find `alembic`."""

import os
import subprocess
import sysconfig
from pathlib import Path


def run_active(folder: Path, *command: str) -> str:
    """All that the command prints. It is an error for the command to fail."""
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout + done.stderr
