"""The marking of the placement quiz. Learners' saved notebooks import it from here."""

from gdlib.exercises.kernel import COMING_BACK, Summary, score
from gdlib.labs.appendix_maths.exercises import QUIZ


def reading_list() -> Summary:
    """The sections whose questions have not been answered rightly."""
    return Summary("reading list", _reading_list)


def _reading_list() -> str:
    titles = [title for task in QUIZ if not task.verdict.passed for title in task.sections]
    if not titles:
        return f"{score(QUIZ)} You can skip the basics, but glance at the sections too."
    links = ", ".join(f"[{title}](#{title.replace(' ', '-')})" for title in titles)
    return (
        f"{score(QUIZ)} Sections to read, unless you have passed their question: {links}.\n\n"
        f"A section leaves this list as soon as you pass. {COMING_BACK}"
    ).strip()
