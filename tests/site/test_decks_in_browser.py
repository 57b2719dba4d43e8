import pytest
from playwright.sync_api import expect

from tests.site.reading import centre, drag, faults, readouts, ready, slide_to
from tools.catalogue import LESSONS

pytestmark = pytest.mark.slow
FIVE = "slides/05_batch_sgd_minibatch.html"


def opened(page):
    page.wait_for_selector("body[data-typeset]", state="attached")
    return page.locator("section.present")


def place(page):
    return page.evaluate("[Reveal.getIndices().h, Reveal.getIndices().f ?? -1]")


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_clicker_goes_through_the_deck_and_every_slide_fits(visit, site, lesson):
    page = visit((site / f"slides/{lesson.stem}.html").as_uri())
    slide, found = opened(page), {}
    while not page.evaluate("Reveal.isLastSlide()"):
        if slide.locator(".gd-recorded").count():
            expect(slide.locator(".gd-stage")).to_have_attribute(
                "aria-busy", "false", timeout=60_000
            )
        if not page.evaluate("Reveal.availableFragments().next"):
            page.evaluate("document.fonts.ready.then(() => {})")
            found[slide.locator("h2").text_content()] = faults(page)
        before = place(page)
        page.keyboard.press("PageDown")
        assert place(page) > before
    assert {heading: wrong for heading, wrong in found.items() if wrong} == {} and len(found) > 4


@pytest.mark.parametrize(
    "key", ["PageDown", "ArrowRight", "ArrowDown", "Space", "PageUp", "ArrowLeft", "ArrowUp"]
)
def test_a_key_turns_the_slide_straight_after_a_drag_or_a_click(visit, address, key):
    page = visit(f"{address}{FIVE}#/2")
    opened(page)
    figure = ready(page.locator(".gd-recorded").first)
    slider, (x, y) = figure.get_by_role("slider").first, centre(figure.locator(".gd-grip"))
    for act in (
        lambda: slide_to(slider, 0.8),
        lambda: drag(page, centre(slider), (x, 700)),  # let go elsewhere
        lambda: drag(page, (x, y), (x + 50, y - 50)),
    ):
        act()
        moved = readouts(figure)
        page.keyboard.press(key)
        assert place(page) == ([0, -1] if key in ("PageUp", "ArrowLeft", "ArrowUp") else [1, 0])
        assert readouts(figure) == moved != ["0.00", "0.00"]
        page.evaluate("Reveal.slide(1, 0, -1)")
        figure.get_by_role("button", name="Reset").click()
    page.keyboard.press(key)
    assert place(page) != [1, -1]


def test_the_answer_comes_on_the_next_click_and_the_figure_shows_it(visit, address):
    page = visit(f"{address}{FIVE}#/2")
    figure = ready(opened(page).locator(".gd-recorded"))
    answer, picture = (
        figure.get_by_text("shrinks to nothing"),
        figure.locator(".gd-part").bounding_box(),
    )
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    expect(figure.locator(".gd-caption")).to_contain_text("Their mean is (0, 0)")
    assert figure.locator(".gd-part").bounding_box() == picture
    page.locator("section.present").get_by_label("Back").click()
    assert readouts(figure) == ["0.00", "0.00"]


def test_a_slider_that_tab_reached_takes_the_arrows_but_not_the_clicker(visit, address):
    page = visit(f"{address}{FIVE}#/2")
    figure = ready(opened(page).locator(".gd-recorded"))
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    assert readouts(figure) == ["0.25", "0.00"] and place(page) == [1, -1]
    page.keyboard.press("PageDown")
    assert readouts(figure) == ["0.25", "0.00"] and place(page) == [1, 0]


def test_a_slide_that_was_left_neither_plays_on_nor_takes_the_tab_key(visit, address):
    page = visit(f"{address}{FIVE}#/14")
    race = ready(opened(page).locator(".gd-recorded")).element_handle()
    opened(page).get_by_role("button", name="Play").click()
    page.evaluate("Reveal.slide(14)")
    assert not race.evaluate("el => el.recorded.figure.playing")
    page.reload()
    opened(page)
    page.keyboard.press("Tab")
    assert page.evaluate("Reveal.getCurrentSlide().contains(document.activeElement)")


def test_a_ring_lights_up_when_its_hidden_slider_is_moved_to_a_coarser_notch(visit, address):
    page = visit(f"{address}{FIVE}#/14")
    race = ready(opened(page).locator(".gd-recorded"))
    ring = race.locator(".gd-grip")
    x, y = centre(ring)
    drag(page, (x, y), (x + 90, y - 110))
    assert ring.evaluate("el => el.getAnimations().length") == 0
    with_ring = readouts(race)
    race.get_by_role("slider", name="learning rate").press("ArrowRight")
    assert ring.evaluate("el => el.getAnimations().length") > 0
    assert readouts(race)[2:4] != with_ring[2:4]


def test_s_opens_the_speakers_notes(visit, site):
    page = visit((site / FIVE).as_uri() + "#/2")
    opened(page)
    with page.expect_popup() as coming:
        page.keyboard.press("s")
    notes = coming.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Far from the star, things are different.", timeout=60_000)


def test_the_inspection_notices_a_bad_slide(visit, address):
    page = visit(f"{address}{FIVE}#/3")
    opened(page).locator(".gd-body").evaluate(
        "body => body.innerHTML = '<p style=\"font-size: 20px; height: 900px\">**x</p>'"
    )
    assert faults(page) == ["small text: **x", "raw markup: **x", "it runs off the screen"]
