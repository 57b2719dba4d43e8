"""A lesson as a reveal.js deck: its slides in order, with the prose as the speaker's notes."""

import re
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import nbformat

from tools.site import slides
from tools.site.formulas import glue
from tools.site.lesson import LessonError, exercise_name, settings
from tools.site.quotes import Prose, markdown_of
from tools.site.running import Plans

PAGE = Template((Path(__file__).parent / "static/deck.html").read_text(encoding="utf-8"))
ARROWS = (  # for a mouse; the keys need no stop for Tab
    '<button tabindex="-1" aria-label="Back" onclick="Reveal.prev()">‹</button>'
    '<button tabindex="-1" aria-label="Next" onclick="Reveal.next()">›</button>'
)
KEYS = (
    '<p class="gd-keys">Space goes on. F is for full screen, and S for notes. '
    '<a href="../notebooks/{lesson}.html">Read the lesson</a>.</p>'
)


def deck(lesson: Path, plans: Plans) -> str:
    cells = nbformat.read(lesson, 4).cells
    prose, headings = Prose(cells), _sections(cells)
    asked = [settings(cell).get("slides", []) for cell in cells]
    if not any(asked):
        asked = [[{}] if _is_obvious(cell, plans) else [] for cell in cells]
        asked[0] = [{}]
    wanted = [(k, slide) for k, some in enumerate(asked) for slide in some]
    bodies = []
    for k, slide in wanted:
        try:
            bodies.append(slides.body(slide, cells[k], plans.get(cells[k].id), prose))
        except LessonError as error:
            raise LessonError(f"{lesson.name}, cell {cells[k].id}: {error}") from None
    title = cells[0].source.partition("\n")[0].removeprefix("# ")
    sections = []
    notes = _notes(cells, wanted, prose, headings)
    for s, (k, slide) in enumerate(wanted):
        heading = slide.get("heading") or re.sub(r"^\d+\. ", "", headings[k]) or title
        corner = f"{_place(headings[k])}   {s + 1} / {len(wanted)}" if s else ""
        sections.append(
            f'<section class="{"" if s else "gd-title"}" data-cell="{cells[k].id}">'
            f"<header><h2>{slides.inline_html(heading)}</h2><span>{corner}{ARROWS}</span></header>"
            f'<div class="gd-body">{glue(bodies[s])}</div>'
            f'{"" if s else KEYS.format(lesson=lesson.stem)}<aside class="notes">{notes[s]}</aside></section>'
        )
    return PAGE.substitute(title=escape(title), lesson=lesson.stem, slides="\n".join(sections))


def _place(section: str) -> str:
    """A short name for a section, such as §3."""
    if number := re.match(r"\d+", section):
        return f"§{number[0]}"
    return "deeper" if section == "Going deeper" else ""


def _is_obvious(cell: Any, plans: Plans) -> bool:
    """A lesson that asks for no slides gets one for each figure, derivation and exercise."""
    is_working = cell.cell_type == "code" and "$$" in markdown_of(cell)
    return bool(cell.id in plans or is_working or exercise_name(cell))


def _sections(cells: list[Any]) -> list[str]:
    """The heading of the section that each cell is in."""
    found = [""]
    for cell in cells:
        heading = cell.cell_type == "markdown" and re.search(r"^## (.*)", cell.source, re.M)
        found.append(heading[1] if heading else found[-1])
    return found[1:]


def _notes(
    cells: list[Any], wanted: list[tuple[int, dict[str, Any]]], prose: Prose, headings: list[str]
) -> list[str]:
    """Prose goes with each slide that quotes it, or else with the nearest slide of its section."""
    sources = [
        {cells[k].id}
        | {
            prose.find(quote)[0]
            for step in [slide, *slide.get("clicks", [])]
            for quote in step.get("show", [])
        }
        for k, slide in wanted
    ]
    notes = [""] * len(wanted)
    for k, cell in enumerate(cells):
        takers = [s for s, quoted in enumerate(sources) if cell.id in quoted]
        if cell.cell_type == "markdown":
            is_after = cell.source.startswith(("<details>", ">"))  # it closes what came before
            nearest = sorted(
                (headings[at] != headings[k], (at > k) == is_after, abs(at - k), s)
                for s, (at, _) in enumerate(wanted)
            )
            # A table in a section with no slide is for looking things up.
            is_for_looking_up = nearest[0][0] and "\n|" in cell.source
            takers = takers or ([] if is_for_looking_up else [nearest[0][-1]])
        elif not exercise_name(cell):
            continue
        text = slides.html(markdown_of(cell).replace("<details>", "<details open>"))
        for s in takers:
            notes[s] += re.sub(r"<h\d>(.*?)</h\d>", r"<p><b>\1</b></p>", text)
    return notes
