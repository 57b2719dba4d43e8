"""What exercises do after each cell of a notebook has run.

A summary that is already on the page is brought up to date. And if an answer without its quotes
made Python stop before `check` was called, the learner is told.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Sequence
from datetime import date
from traceback import walk_tb
from typing import Any

from gdlib.exercises.base import DECLARED, Exercise, Markdown, Verdict
from gdlib.exercises.write import Write

CHECK = re.compile(r"""exercise\(["'](\w+)["']\)\s*\.check\((.*)""")
COMING_BACK = (
    "Back on another day? Choose **Run ▸ Run All Cells** to check your saved answers again."
)
_on_the_page: dict[str, Summary] = {}


class Summary(Markdown):
    """Text about verdicts. In a notebook it is written again whenever one of them changes."""

    name: str
    write: Callable[[], str]

    def __new__(cls, name: str, write: Callable[[], str]) -> Summary:
        summary = super().__new__(cls, write())
        summary.name, summary.write = name, write
        return summary

    def _ipython_display_(self, update: bool = False) -> None:
        from IPython.display import display

        now = _on_the_page[self.name] = Summary(self.name, self.write)
        bundle = {"text/markdown": str(now), "text/plain": str(now)}
        display(bundle, raw=True, display_id=f"gdlib {self.name}", update=update)
        watch_cells()


def score(tasks: Sequence[Exercise]) -> str:
    """The number passed, if any have been. It is dated, since a saved notebook outlives its kernel."""
    passed, today = sum(task.verdict.passed for task in tasks), date.today()
    when = f"in this run of the notebook, on {today.day} {today:%B}"
    return f"**{passed} of {len(tasks)} passed** {when}." if passed else ""


def watch_cells() -> None:
    """Outside a notebook this does nothing, and does not load IPython."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and _after_cell not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", _after_cell)


def _after_cell(result: Any) -> None:
    if result and not result.success:
        _after_an_error(
            result.info.raw_cell or "", result.error_before_exec or result.error_in_exec
        )
    for summary in list(_on_the_page.values()):
        if summary.write() != summary:
            summary._ipython_display_(update=True)


def _after_an_error(cell: str, error: BaseException) -> None:
    from IPython.display import display

    calls = CHECK.findall(cell)
    task = next((x for x in reversed(DECLARED) if calls and x.name == calls[0][0]), None)
    if task is None or len(calls) > 1:
        return
    # The cell no longer shows its old verdict, so a summary must not count it.
    task.verdict, task.answer = Verdict(False, "The cell stopped with an error."), None
    quoted = re.fullmatch(r"""\s*r?(["']).*\1\s*\).*""", calls[0][1])
    alone = len([line for line in cell.splitlines() if line.strip()[:1] not in ("", "#")]) == 1
    checked = any(
        frame.f_code is Exercise.check.__code__ for frame, _ in walk_tb(error.__traceback__)
    )
    if alone and not (quoted or checked or isinstance(task, Write)):
        advice = 'Put your answer between plain quotes, as in `.check("your answer")`.'
        task.verdict = Verdict(False, f"Python tried to run your answer as code. {advice}")
        display(task.verdict)
