"""What `make site` wrote, read as files."""

import itertools
import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from tests.site.reading import drawn, frames_of, plans_on
from tools.catalogue import NOTEBOOKS, cells, folder_of, labs
from tools.site.lesson import figure_output

pytestmark = pytest.mark.slow
each_lesson = pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda path: path.stem)


def figures_of(lesson, site):
    shown = [cell for cell in cells(lesson) if figure_output(cell)]
    return list(zip(shown, plans_on(site / f"notebooks/{lesson.stem}.html"), strict=True))


@each_lesson
def test_every_setting_that_a_page_can_reach_has_its_frame(lesson, site):
    for cell, plan in figures_of(lesson, site):
        wanted = {key for grid in plan["grids"] for key in itertools.product(*grid)}
        for view in {
            tuple(view["files"]): view for view in (plan["wide"], plan["narrow"])
        }.values():
            frames = frames_of(site / "notebooks" / plan["folder"], view)
            assert set(frames) == wanted, cell.id
            assert all(frame["svg"] for frame in frames.values()), cell.id


@each_lesson
def test_a_frame_is_what_python_draws_for_the_values_on_the_sliders(lesson, site):
    """The figure is made afresh, and its sliders are moved as in a notebook."""
    makers = labs()
    for cell, plan in figures_of(lesson, site):
        call = re.search(r"^lab\.(\w+)\(\)\Z", cell.source, re.M)
        if not (call and plan["controls"]):
            continue
        live = makers[f"{folder_of(lesson)}.{call[1]}"]()
        frames = frames_of(site / "notebooks" / plan["folder"], plan["wide"])
        keys = list(itertools.product(*plan["grids"][0]))
        finer = [tuple(places[len(places) // 2] for places in grid) for grid in plan["grids"][1:3]]
        on_notches = [
            key for key in finer if all(at in x["stops"] for at, x in zip(key, plan["controls"]))
        ]
        for key in [keys[len(keys) // 3], keys[-1], *on_notches]:
            for control, facts, position in zip(live.controls.values(), plan["controls"], key):
                notch = facts["stops"].index(position)
                if control.has_trait("index"):
                    control.index = notch
                    continue
                along = min(round(control.min + notch * control.step, 12), control.max)
                control.value = 10**along if control.has_trait("base") else along
                shown = float(facts["readouts"][notch].replace("−", "-"))
                assert shown == pytest.approx(control.value, rel=0.006, abs=control.step / 100)
            fresh = live.frame(live.key)
            assert frames[key]["caption"] == fresh["caption"], (cell.id, key)
            assert drawn(frames[key]["svg"]) == drawn(fresh["svg"]), (cell.id, key)


def values_said(text, plans):
    """Each slider's label in the text that a number follows, with the number."""
    labels = "|".join(re.escape(x["label"]) for plan in plans for x in plan["controls"])
    verb = r"(?:back |up |down |slowly )?(?:to|at|is) (?:about )?"
    return re.findall(rf"(?<!\w)({labels})[*$]? {verb}\$?(−?\d[\d,]*(?:\.\d+)?)", text)


def recorded_numbers(plans, label):
    shown = [
        control["readouts"][control["stops"].index(position)]
        for plan in plans
        for control, positions in zip(plan["controls"], plan["grids"][0])
        if control["label"] == label
        for position in positions
    ]
    return [number(text) for text in shown if re.fullmatch(r"[-−\d.,]+", text)]


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def test_a_value_that_follows_a_sliders_name_in_the_text_is_recorded(site):
    """A net for the plainest wording, such as "put *step* at 9", near a figure with that slider."""
    checked = 0
    for lesson in NOTEBOOKS:
        plans = {cell.id: plan for cell, plan in figures_of(lesson, site)}
        book = nbformat.read(lesson, 4).cells
        for k, cell in enumerate(book):
            if cell.cell_type != "markdown":
                continue
            before = [plans[x.id] for x in book[:k] if x.id in plans]
            near = before[-1:] + list(plans.values())[len(before) :][:1]
            for label, value in values_said(cell.source, near):
                if recorded := recorded_numbers(near, label):
                    assert pytest.approx(number(value), rel=0.06) in recorded, (cell.id, label)
                    checked += 1
    assert checked > 15


def test_no_link_is_broken_and_nothing_comes_from_another_host(site):
    for path in site.rglob("*.html"):
        page = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")
        for tag in page.select("a[href], link[href], [src]"):
            link = urlsplit(tag.get("href") or tag["src"])
            if link.scheme:
                assert tag.name == "a" or link.scheme == "data", (path, tag)
            else:
                assert (path.parent / unquote(link.path)).exists(), (path, tag)


@each_lesson
def test_the_download_is_the_lesson(lesson, site):
    copy = nbformat.read(site / "notebooks" / lesson.name, 4)
    nbformat.validate(copy)
    assert [cell.source for cell in copy.cells] == [
        x.source for x in nbformat.read(lesson, 4).cells
    ]
