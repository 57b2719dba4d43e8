"""The marking of the placement quiz. Learners' saved notebooks import it from here."""

from gdlib.exercises.base import Markdown
from gdlib.labs.appendix_maths.exercises import EXERCISES


def reading_list() -> Markdown:
    """The sections whose questions have not been answered rightly."""
    missed = [task for task in EXERCISES if not task.verdict.passed]
    titles = [title for task in missed for title in task.sections]
    links = ", ".join(f"[{title}](#{title.replace(' ', '-')})" for title in titles)
    score = f"**{len(EXERCISES) - len(missed)} of {len(EXERCISES)} right.** "
    return Markdown(score + (f"Read: {links}." if missed else "You can skip this appendix."))
