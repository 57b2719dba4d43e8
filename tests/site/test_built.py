"""What `make site` wrote, read as files."""

import itertools
import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup

from tests.site.reading import drawn, frames_of, plans_on
from tools.catalogue import LESSONS, cells, folder_of, labs
from tools.site.lesson import figure_output

pytestmark = pytest.mark.slow
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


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
        for key in keys[len(keys) // 3], keys[-1]:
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


@each_lesson
def test_a_value_that_follows_a_sliders_name_in_the_text_is_recorded(lesson, site):
    """A net for the plainest wording, such as "put *step* at 9", near a figure with that slider."""
    plans = {cell.id: plan for cell, plan in figures_of(lesson, site)}
    book = nbformat.read(lesson, 4).cells
    places = [k for k, cell in enumerate(book) if cell.id in plans]
    for k, cell in enumerate(book):
        near = [*[at for at in places if at < k][-1:], *[at for at in places if at > k][:1]]
        pattern = (
            r"\*([^*]+)\* (?:back |up |down )?(?:to|at|is|of) (?:about )?(−?\d[\d,]*(?:\.\d+)?)"
        )
        for label, number in re.findall(pattern, cell.source):
            recorded = [
                control["readouts"][control["stops"].index(position)]
                for plan in (plans[book[at].id] for at in near)
                for control, positions in zip(plan["controls"], plan["grids"][0])
                if control["label"] == label
                for position in positions
            ]
            values = [
                float(x.replace("−", "-").replace(",", ""))
                for x in [number, *recorded]
                if re.fullmatch(r"[−\d.,]+", x)
            ]
            assert not recorded or pytest.approx(values[0], rel=0.06) in values[1:], (
                cell.id,
                label,
                number,
            )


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
