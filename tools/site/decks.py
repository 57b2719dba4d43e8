"""A lesson as a reveal.js deck: its slides in order, with the prose as the speaker's notes."""

import re
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import nbformat

from tools.site import slides
from tools.site.lesson import LessonError, exercise_name, settings
from tools.site.quotes import Prose, markdown_of
from tools.site.running import Plans

PAGE = Template((Path(__file__).parent / "static/deck.html").read_text(encoding="utf-8"))


def deck(lesson: Path, plans: Plans) -> str:
    cells = nbformat.read(lesson, 4).cells
    prose, headings = Prose(cells), _sections(cells)
    wanted = [
        (k, slide) for k, cell in enumerate(cells) for slide in settings(cell).get("slides", [])
    ]
    bodies = []
    for k, slide in wanted:
        try:
            bodies.append(slides.body(slide, cells[k], plans.get(cells[k].id), prose))
        except LessonError as error:
            raise LessonError(f"{lesson.name}, cell {cells[k].id}: {error}") from None
    title = cells[0].source.partition("\n")[0].removeprefix("# ")
    sections = []
    for (k, slide), body, notes in zip(wanted, bodies, _notes(cells, wanted, prose, headings)):
        number = re.match(r"\d+", headings[k])
        place = f"§{number[0]}" if number else "deeper" if headings[k] == "Going deeper" else ""
        count = f"{len(sections) + 1} / {len(wanted)}"
        heading = slide.get("heading") or re.sub(r"^\d+\. ", "", headings[k]) or title
        sections.append(
            f'<section class="{"" if k else "gd-title"}" data-cell="{cells[k].id}">'
            f"<header><h2>{slides.inline_html(heading)}</h2><span>{f'{place}   {count}' if k else ''}</span></header>"
            f'<div class="gd-body">{body}</div><aside class="notes">{notes}</aside></section>'
        )
    return PAGE.substitute(title=escape(title), lesson=lesson.stem, slides="\n".join(sections))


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
            takers = takers or [s for *_, s in nearest[:1]]
        elif not exercise_name(cell):
            continue
        text = re.sub(r"^#+ (.*)", r"**\1**", markdown_of(cell)).replace(
            "<details>", "<details open>"
        )
        for s in takers:
            notes[s] += slides.html(text)
    return notes
