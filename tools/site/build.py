"""Records the figures, and then writes the pages and the decks round them."""

import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from tools.catalogue import PROBLEM_SETS, ROOT
from tools.site import pages
from tools.site.assets import write_assets
from tools.site.decks import deck
from tools.site.running import Plans, record_lesson

CACHE = ROOT / ".site_cache"


def build(lessons: list[Path], site: Path, cache: Path = CACHE, draft: bool = False) -> None:
    """Fill the empty folder `site`. A `draft` has few frames, and may link to lessons that it lacks."""
    cache = cache / ("drafts" if draft else "whole")
    recorded = _record(lessons, cache, draft)
    (site / "slides").mkdir(parents=True)
    for lesson, plans in recorded.items():
        if lesson not in PROBLEM_SETS:
            slides = site / "slides" / f"{lesson.stem}.html"
            slides.write_text(deck(lesson, plans), encoding="utf-8")
        for plan in plans.values():
            folder = cache / Path(plan["folder"]).relative_to("figures")
            shutil.copytree(folder, site / plan["folder"], ignore=shutil.ignore_patterns("*.json"))
    write_assets(site / "_static")
    _write_pages(recorded, site, draft)
    for lesson in lessons:
        pages.write_download(lesson, site / "notebooks")


def _record(lessons: list[Path], cache: Path, draft: bool) -> dict[Path, Plans]:
    workers, fresh = min(os.cpu_count() or 1, 8), multiprocessing.get_context("spawn")
    recorded = {}
    with ProcessPoolExecutor(workers, fresh, max_tasks_per_child=1) as pool:
        results = pool.map(partial(record_lesson, cache=cache, draft=draft), lessons)
        for lesson, plans in zip(lessons, results):
            print(f"{lesson.stem}: {len(plans)} figures", flush=True)
            recorded[lesson] = plans
    return recorded


def _write_pages(recorded: dict[Path, Plans], site: Path, draft: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        pages.write_manual(source)
        pages.write_front_page(source, recorded)
        for lesson, plans in recorded.items():
            pages.write_lesson(lesson, plans, source)
        strictness = ["-D", "suppress_warnings=myst.xref_missing"] if draft else ["-W"]
        options = ["-q", *strictness, "-c", Path(__file__).parent, "-d", Path(scratch, "trees")]
        # Sphinx leaves a folder of its own beside the one that it builds.
        command = [sys.executable, "-m", "sphinx", *options, source, Path(scratch, "html")]
        subprocess.run([*map(str, command)], cwd=ROOT, check=True)
        shutil.copytree(Path(scratch, "html"), site, dirs_exist_ok=True)
