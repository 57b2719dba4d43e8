import random
import re

import pytest
from playwright.sync_api import expect

from tests.site.reading import centre, drag, readouts, ready, slide_to, swipe
from tools.catalogue import NOTEBOOKS, cells

pytestmark = pytest.mark.slow
FIVE = "notebooks/05_batch_sgd_minibatch.html"


def race_on(page):
    return ready(page.locator(".gd-recorded", has_text="count the work in"))


def button(figure, name):
    return figure.get_by_role("button", name=name)


@pytest.mark.parametrize("from_a_folder", [True, False])
def test_the_mouse_moves_sliders_and_rings_and_plays(visit, site, address, from_a_folder):
    page = visit((site / FIVE).as_uri() if from_a_folder else address + FIVE)
    race = race_on(page)
    caption, opening = race.locator(".gd-caption"), readouts(race)
    assert opening == ["0.100", "16", "0", "0", "20"]
    expect(caption).to_contain_text("Step 20 at rate 0.1.")

    slide_to(race.get_by_role("slider", name="learning rate"), 0.25)
    rate = readouts(race)[0]
    assert float(rate) < 0.02 and readouts(race)[1:] == opening[1:]
    expect(caption).to_contain_text(f"at rate {float(rate):g}")
    button(race, "Reset").click()
    assert readouts(race) == opening

    x, y = centre(race.locator(".gd-grip"))
    drag(page, (x, y), (x + 90, y - 110))
    assert min(map(int, readouts(race)[2:4])) > 200
    assert centre(race.locator(".gd-grip")) == pytest.approx((x + 90, y - 110), abs=30)

    button(race, "Play").click()
    expect(caption).to_contain_text("Step 100", timeout=30_000)
    expect(button(race, "Play")).to_be_visible()
    button(race, "samples seen").click()
    expect(button(race, "samples seen")).to_have_attribute("aria-pressed", "true")
    expect(race.locator(".gd-stage")).to_have_attribute("aria-busy", "false")


def test_the_keyboard_reaches_every_named_value_and_step_takes_one_step(visit, address):
    page = visit(address + FIVE)
    race = race_on(page)
    race.get_by_role("slider", name="learning rate").focus()
    seen = [readouts(race)[0]]
    while seen[-1] != "3.00":
        page.keyboard.press("ArrowRight")
        seen.append(readouts(race)[0])
        assert float(seen[-1]) > float(seen[-2])
    assert pytest.approx(0.5, rel=0.05) in map(float, seen) and "1.00" in seen
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    assert readouts(race)[1] == "1081"
    button(race, "Reset").press("Enter")
    race.get_by_role("slider", name="step").press("Home")
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    button(race, "Step").last.press("Space")
    expect(race.locator(".gd-caption")).to_contain_text("Step 10 at rate 0.1.")


def test_any_run_of_moves_ends_on_a_recorded_frame_with_the_same_values(visit, address):
    page, rng = visit(address + FIVE), random.Random(0)
    race = race_on(page)
    for _ in range(40):
        slider = rng.choice(race.get_by_role("slider").all())
        slide_to(slider, rng.random())
        rate, *_, step = readouts(race)
        expect(race.locator(".gd-stage")).to_have_attribute("aria-busy", "false")
        expect(race.locator(".gd-caption")).to_contain_text(f"Step {step} at rate {float(rate):g}")


def test_a_finger_drags_rings_and_sliders_and_scrolls_from_elsewhere(visit, address):
    page = visit(address + FIVE, phone=True)
    figure = ready(page.locator(".gd-recorded").first)
    x, y = centre(figure.locator(".gd-grip").last)
    swipe(page, (x, y), (x + 120, y - 70))
    b, w = (float(text) for text in readouts(figure))
    assert b > 3 and w > 1
    x, y = centre(figure.get_by_role("slider").first)
    swipe(page, (x + 15, y), (x - 90, y))
    assert float(readouts(figure)[0].replace("−", "-")) < 1.5
    before, scrolled = readouts(figure), page.evaluate("scrollY")
    x, y = centre(figure.locator(".gd-part").first)
    swipe(page, (x, y + 60), (x, y - 40))
    assert readouts(figure) == before and page.evaluate("scrollY") > scrolled + 50

    page.set_viewport_size({"width": 844, "height": 390})  # the phone is turned
    expect(figure.locator(".gd-part")).to_have_count(1)
    assert readouts(ready(figure)) == before


def test_a_tap_moves_a_slider_by_one_notch_as_an_arrow_key_does(visit, address):
    page = visit(address + FIVE, phone=True)
    race = race_on(page)
    rate, opening = race.locator(".gd-control").first, readouts(race)
    rate.get_by_role("slider").press("ArrowRight")
    by_key = readouts(race)
    button(rate, "Less").tap()
    assert readouts(race) == opening != by_key
    button(rate, "More").tap()
    assert readouts(race) == by_key


def test_turning_a_phone_keeps_the_readers_place(visit, address):
    race = race_on(visit(address + FIVE, phone=True))
    for width, height in [(844, 390), (390, 844)]:
        race.page.set_viewport_size({"width": width, "height": height})
        race.page.wait_for_timeout(1500)
        expect(race).to_be_in_viewport(ratio=0.3)


def test_on_a_phone_the_controls_stay_in_view_beside_any_panel(visit, address):
    race = race_on(visit(address + FIVE, phone=True))
    race.evaluate("el => scrollBy(0, el.getBoundingClientRect().top - 300)")
    expect(race.locator(".gd-part").last).not_to_be_in_viewport()
    expect(race.locator(".gd-controls")).to_be_in_viewport(ratio=0.99)
    race.page.touchscreen.tap(*centre(button(race, "Restart")))
    expect(race.locator(".gd-caption")).to_contain_text("Step 0")


@pytest.mark.parametrize("phone", [True, False])
@pytest.mark.parametrize(
    "link", ["04_learning_rate.html#going-deeper", "appendix_maths.html#glossary"]
)
def test_a_link_lands_on_its_section_and_stays_there(visit, address, link, phone):
    page = visit(f"{address}notebooks/{link}", phone=phone)
    expect(page.locator("mjx-math").first).to_be_attached(timeout=60_000)
    page.wait_for_timeout(2000)
    assert 0 <= page.locator(":target").bounding_box()["y"] < 120


def test_frames_load_only_near_the_view_and_a_lost_file_is_reported(visit, address):
    page = visit(address + FIVE)
    ready(page.locator(".gd-recorded").first)
    loaded = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    assert 0 < len({url.rpartition("/")[0] for url in loaded if "/figures/" in url}) <= 2
    page.route("**/figures/**", lambda route: route.abort())
    last = page.locator(".gd-recorded").last
    last.scroll_into_view_if_needed()
    expect(last.get_by_role("status")).to_contain_text("could not be loaded")


def test_choices_and_solutions_open_and_an_answer_cell_offers_the_notebook(visit, address):
    page = visit(address + FIVE)
    page.get_by_text("Mini-batch descent, in 9,000 steps").click()
    expect(page.locator("details[open]")).to_contain_text("That is right")
    card = page.locator(".cell", has_text="Turn either pseudocode into a function")
    card.get_by_text("Solution", exact=True).click()
    expect(card.locator("pre")).to_be_visible()
    with page.expect_download() as coming:
        page.locator(".gd-aside", has_text="Checking your answer needs Python").first.locator(
            "a"
        ).click()
    assert coming.value.suggested_filename == "05_batch_sgd_minibatch.ipynb"


@pytest.mark.parametrize("motion, plays", [("no-preference", True), ("reduce", False)])
def test_the_front_page_opens_on_a_figure_that_plays(visit, site, motion, plays):
    page = visit((site / "index.html").as_uri(), phone=True, reduced_motion=motion)
    expect(page.locator(".gd-overlay svg").first).to_be_in_viewport()
    if plays:
        expect(page.locator(".gd-caption")).to_contain_text("Step 50", timeout=30_000)
    else:
        page.wait_for_timeout(1000)
        expect(page.locator(".gd-caption")).to_contain_text("Step 0")


@pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda path: path.stem)
def test_offline_a_page_has_its_pictures_and_no_raw_markup(visit, site, lesson):
    page, lost = visit("about:blank", phone=True, offline=True), []
    page.on("requestfailed", lambda request: lost.append(request.url))
    page.set_viewport_size({"width": 375, "height": 667})
    page.goto((site / f"notebooks/{lesson.stem}.html").as_uri())
    page.evaluate("window.MathJax?.startup?.promise")  # a page with no maths does not load it
    if any("$" in cell.source for cell in cells(lesson, "markdown")):
        expect(page.locator("mjx-container").first).to_be_attached(timeout=60_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    # Figures load by themselves, and some of their labels have dollars.
    page.locator(".gd-recorded").evaluate_all("all => all.forEach(figure => figure.remove())")
    assert not re.search(r"gd\.Derivation|\$|\*\*Your", page.locator("article").inner_text())
    assert page.evaluate("[...document.images].every(i => i.naturalWidth && i.alt.includes(' '))")
    assert not lost


def test_search_works_offline(chromium, site):
    page = chromium.new_page(offline=True)  # not `visit`: from a folder, excerpts fail to load
    page.goto((site / "search.html").as_uri() + "?q=logit")
    expect(page.locator("#search-results")).to_contain_text("From a coin toss")
    page.close()


UNREADABLE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)], found = [];
  if (document.documentElement.scrollWidth > 390) found.push("the page is wider than the screen");
  for (const part of all(".gd-part")) {
    const label = (11.5 / 72) * part.offsetWidth / part.style.getPropertyValue("--inches");
    if (label < 8.8) found.push(`labels of ${label} px`);
  }
  for (const why of all(".gd-why")) if (why.getBoundingClientRect().right > 390) found.push(why.textContent);
  for (const line of all(".gd-formula, .gd-left, .gd-right")) {
    if (line.scrollWidth > line.clientWidth + 3) found.push(`cut off: ${line.textContent}`);
  }
  return [...found, ...all("mjx-merror").map((error) => error.textContent)];
}"""


@pytest.mark.parametrize("lesson", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_phone_can_read_every_figure_and_formula(visit, address, lesson):
    page = visit(f"{address}notebooks/{lesson.stem}.html", phone=True)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    if page.locator(".math").count():
        page.wait_for_function("Boolean(MathJax.startup?.document)")
        page.evaluate("""async () => {
          await MathJax.startup.promise;
          await MathJax.startup.document.lazyTypesetAll();
          await document.fonts.ready;
        }""")
        assert not page.locator("mjx-lazy").count()
    assert page.evaluate(UNREADABLE) == []
