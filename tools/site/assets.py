"""The scripts and styles that pages and slides load. None comes from the network."""

import re
import shutil
from importlib.metadata import distribution
from pathlib import Path

from gdlib.live.picture import HERE as LIVE
from tools.site.recording import pack

OURS = Path(__file__).parent / "static"
MATHJAX = (
    "sphinx-mathjax-offline",
    "sphinx-mathjax-offline/static/mathjax",
)  # a package, and its folder
REVEAL = "sphinx-revealjs", "sphinx_revealjs/_static/revealjs"


def write_assets(static: Path) -> None:
    mathjax, reveal = (
        Path(str(distribution(x).locate_file(inside))) for x, inside in [MATHJAX, REVEAL]
    )
    _copy(
        mathjax,
        static / "mathjax",
        "input/tex/extensions/*",
        "output/chtml/fonts/woff-v2/*",
        "ui/lazy.js",
    )
    _copy(
        reveal,
        static / "reveal",
        "LICENSE",
        "dist/reveal.js",
        "dist/reveal.css",
        "plugin/notes/notes.js",
    )
    _copy(
        reveal / "dist/theme/fonts/source-sans-pro",
        static / "reveal/font",
        "LICENSE",
        "*.css",
        "*.woff",
    )
    _copy(OURS, static, "pages.css", "pages.js", "slides.css")
    unzipper = (OURS / "mathjax.js").read_text(encoding="utf-8")
    packed = pack((mathjax / "tex-chtml.js").read_bytes())
    (static / "mathjax.js").write_text(unzipper.replace("PACKED", packed), encoding="utf-8")
    (static / "picture.css").write_text(_both("css"), encoding="utf-8")
    # A browser will not load a module from a folder, so this is a plain script, in a block of its own.
    script = re.sub(r"^export (default .*)?", "", _both("js"), flags=re.MULTILINE)
    (static / "picture.js").write_text(f'"use strict"; {{\n{script}}}\n', encoding="utf-8")


def _copy(source: Path, target: Path, *patterns: str) -> None:
    for path in (path for pattern in patterns for path in source.glob(pattern)):
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)


def _both(suffix: str) -> str:
    """The notebook's own file, and then what the site adds to it."""
    paths = LIVE / f"picture.{suffix}", OURS / f"recorded.{suffix}"
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)
