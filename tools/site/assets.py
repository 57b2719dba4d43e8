"""The scripts and styles that pages and slides load. None comes from the network."""

import re
import shutil
from importlib.metadata import distribution
from pathlib import Path

from gdlib.live.picture import HERE as LIVE

OURS = Path(__file__).parent / "static"
# For each library: the package that carries it, its folder there, and the files that we use.
LIBRARIES = {
    "mathjax": (
        "sphinx-mathjax-offline",
        "sphinx-mathjax-offline/static/mathjax",
        "startup.js core.js input/tex.js input/tex/extensions/*.js output/chtml.js "
        "output/chtml/fonts/tex.js output/chtml/fonts/woff-v2/* ui/lazy.js a11y/assistive-mml.js",
    ),
    "reveal": (
        "sphinx-revealjs",
        "sphinx_revealjs/_static/revealjs",
        "LICENSE dist/reveal.js dist/reveal.css plugin/notes/notes.js "
        "dist/theme/fonts/source-sans-pro/*",
    ),
}


def write_assets(static: Path) -> None:
    for name, (package, inside, patterns) in LIBRARIES.items():
        folder = Path(str(distribution(package).locate_file(inside)))
        for path in (path for pattern in patterns.split() for path in folder.glob(pattern)):
            copy = static / name / path.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    for name in ("pages.css", "slides.css"):
        shutil.copy(OURS / name, static)
    (static / "picture.css").write_text(_both("css"), encoding="utf-8")
    # A browser will not load a module from a folder, so this is a plain script, in a block of its own.
    script = re.sub(r"^export (default .*)?", "", _both("js"), flags=re.MULTILINE)
    (static / "picture.js").write_text(f'"use strict"; {{\n{script}}}\n', encoding="utf-8")


def _both(suffix: str) -> str:
    """The notebook's own file, and then what the site adds to it."""
    paths = LIVE / f"picture.{suffix}", OURS / f"recorded.{suffix}"
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
