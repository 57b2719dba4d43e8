"""Lesson 13: Your own data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gdlib.labs import figures_on_first_use

if TYPE_CHECKING:
    from gdlib.labs.your_own_data.reporting import Study

__getattr__, __dir__ = figures_on_first_use(__name__)


def report(settings: str) -> Study:
    """Take a file to a judged model, and show every step; or else say why that is not possible.

    `settings` has lines such as ``file="my data.csv"`` and ``target="price"``. Any argument of
    `read_table` or `prepare` can be among them, and so can `fit`'s ``l2``.
    """
    from gdlib.labs.your_own_data import reporting  # on first use, as the figures are

    return reporting.report(settings)


def remind() -> None:
    """Repeat the latest report's problem, if any, since Run All leaves the view on the last cell."""
    from gdlib.labs.your_own_data import reporting

    reporting.remind()
