"""Build the site and the slides into site/."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from tools.catalogue import NOTEBOOKS, ROOT
from tools.site.build import build
from tools.site.lesson import LessonError

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--draft",
        nargs="+",
        metavar="LESSON",
        help="only the lessons whose names begin so, such as 05, and only their named frames",
    )
    draft = parser.parse_args().draft
    lessons = [lesson for lesson in NOTEBOOKS if lesson.name.startswith(tuple(draft or [""]))]
    if not lessons:
        parser.error(f"No lesson's name begins with {' or '.join(draft)}.")
    with tempfile.TemporaryDirectory() as scratch:  # a build that fails leaves the last one whole
        try:
            build(lessons, Path(scratch, "site"), draft=bool(draft))
        except LessonError as error:
            sys.exit(str(error))
        if (ROOT / "site").exists():
            shutil.rmtree(ROOT / "site")
        shutil.move(Path(scratch, "site"), ROOT / "site")
