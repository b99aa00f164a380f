import subprocess
import sys
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from pages.shell import links
from pages.teaching import plans, slides
from pages.teaching.places import Place, screens

PLAN = """
title = "Mine"
[[steps]]
title = "<b>Only</b> step"
link = "rewards?leaf_width=%s"
question = "Is [this](https://example.org) a link?"
"""


def bottom(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"]


def address_of(place):
    return unquote(links.relative_link(place.values, place.step.page))


def heading_of(place):
    if place.ended or place.asking:
        return "The end" if place.ended else "Predict"
    return place.step.title if place.step.slide else place.step.page.question


def assert_fits_the_projector(page, step):
    expect(page.locator("h1")).to_have_text(step.page.question)
    assert page.locator("[data-testid=stException], [data-testid=stAlertContentError]").count() == 0
    assert bottom(page.locator(".stVegaLiteChart").first) <= 720, step.title
    assert bottom(page.locator(".st-key-takeaway").first) <= 720, step.title
    assert page.locator(".st-key-takeaway p").first.evaluate("p => getComputedStyle(p).fontSize") == "22px"


def assert_keeps_its_settings(page, values, step):
    """Opening Share reruns the page with what each widget shows, so one left from the last step would win."""
    page.get_by_role("button", name="Share", exact=True).click()
    expect(page.get_by_test_id("stCode").last).to_contain_text(links.relative_link(values, step.page))
    page.keyboard.press("Escape")
    settle(page)


@pytest.mark.parametrize("name", plans.LECTURES)
def test_a_clicker_walks_through_a_prepared_lecture_offline(page, server, name):
    plan = plans.load(name)
    page.goto(f"{server.url}/lecture?lecture={name}")
    page.get_by_role("button", name="Compute every step now").click()
    expect(page.get_by_text("No step will wait")).to_be_visible(timeout=900_000)
    page.evaluate("""() => new MutationObserver(() => {
        window.waited ||= Boolean(document.querySelector('[class*=st-key-stop]'));
    }).observe(document.body, {subtree: true, childList: true})""")
    page.get_by_role("button", name="Start the lecture").click()
    bar = page.locator(".st-key-clicker")
    for place in screens(plan)[:-1]:
        step = place.step
        expect(bar).to_contain_text(f"{place.number}/{len(plan.steps)}")
        page.wait_for_url(lambda url, place=place: unquote(url) == f"{server.url}/{address_of(place)}")
        if place.line >= len(step.slide):
            settle(page)
            expect(page.locator("h1")).to_have_text(heading_of(place))
            expect(
                page.locator("[data-testid=stException], [data-testid=stAlert], .katex-error")
            ).to_have_count(0)
        if place.asking:
            expect(page.locator(".stVegaLiteChart").first).to_be_visible()
            expect(page.locator(".st-key-takeaway")).to_have_count(0)
            assert bottom(page.locator(".st-key-cover")) <= 720, step.title
        elif not step.slide:
            assert_fits_the_projector(page, step)
            assert_keeps_its_settings(page, step.values, step)
        elif place.line == len(step.slide):
            for part in page.locator(".st-key-slide, .st-key-beside .stVegaLiteChart").all():
                assert bottom(part) <= 720, step.title
            slide = page.locator(".st-key-slide")
            assert slide.evaluate("one => one.scrollHeight <= one.clientHeight + 2"), step.title
            for formula in page.locator(".katex-display").all():
                assert formula.evaluate("one => one.scrollWidth <= one.clientWidth + 2"), step.title
        assert not page.evaluate("window.waited"), step.title
        page.keyboard.press("PageDown")
    expect(page.locator("h1")).to_have_text("The end")
    page.keyboard.press("PageUp")
    expect(page.locator("h1")).to_have_text(plan.steps[-1].page.question)
    page.keyboard.press("PageDown")
    page.get_by_role("button", name="Homework and other lectures").click()
    expect(page.locator("h1")).to_have_text("How do I teach this?")
    expect(page.get_by_label("Your student ID")).to_be_visible()


def test_the_clicker_wins_over_a_focused_slider_and_goes_back_too(page, server):
    page.goto(f"{server.url}/effective_solution?present=1&lecture=paper&scenario=harbours&dt=0.3")
    settle(page)
    page.get_by_role("slider").first.focus()
    page.keyboard.press("PageDown")
    expect(page.locator("h1")).to_have_text("Predict")
    settle(page)
    page.keyboard.press("PageUp")
    expect(page.get_by_test_id("stSliderThumbValue").first).to_have_text("0.3")


def test_an_uploaded_plan_stays_text_and_survives_a_bad_edit(page, server):
    def upload(width):
        file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": (PLAN % width).encode()}
        page.get_by_role("tab", name="Your own plan").click()
        page.locator("input[type=file]").set_input_files(file)
        settle(page)

    page.goto(f"{server.url}/lecture")
    upload(8)
    upload("eight")
    expect(page.get_by_test_id("stAlert")).to_contain_text('Step 1 ("<b>Only</b> step")')
    page.reload()
    page.get_by_role("button", name="Start the lecture").click()
    expect(page.locator(".st-key-clicker")).to_contain_text("Is [this](https")
    expect(page.locator(".st-key-clicker a")).to_have_count(0)


@pytest.fixture
def busy_machine():
    spin = "import time\nend = time.time() + 400\nwhile time.time() < end: pass"
    with subprocess.Popen([sys.executable, "-c", spin]) as spinner:
        yield
        spinner.kill()


@pytest.mark.usefixtures("busy_machine")
def test_n_presses_move_n_screens_at_any_speed(page, server):
    every = screens(plans.load("exploration"))
    here = every.index(Place(every[0].plan, 20))
    page.goto(f"{server.url}/{links.relative_link(every[here].values, every[here].step.page)}")
    settle(page)
    entries = page.evaluate("history.length")
    bursts = [("DDDD", 800), ("UUUUUU", 0), ("DDUDD", 150), ("UUU", 400), ("D" * 30, 20), ("UUUUUUUU", 60)]
    for presses, pause in bursts:
        for press in presses:
            page.keyboard.press("PageDown" if press == "D" else "PageUp")
            page.wait_for_timeout(pause)
            here = min(max(here + (1 if press == "D" else -1), 0), len(every) - 1)
        place = every[here]
        address = address_of(place)
        page.wait_for_url(lambda url, address=address: unquote(url) == f"{server.url}/{address}")
        expect(page.locator("h1")).to_have_text(heading_of(place))
        expect(page.locator(".st-key-clicker")).to_contain_text(
            "End" if place.ended else f"{place.number}/22"
        )
        expect(page.locator("[data-testid=stException], [data-testid=stAlertContentError]")).to_have_count(0)
    page.locator(".st-key-clicker-previous button").dblclick()
    expect(page.locator(".st-key-clicker")).to_contain_text(f"{every[here - 2].number}/22")
    assert page.evaluate("history.length") == entries


def test_the_presenter_view_follows_the_projector_and_moves_it(page, server):
    place = next(place for place in screens(plans.load("paper")) if place.asking)
    page.goto(f"{server.url}/{address_of(place)}")
    settle(page)
    page.get_by_role("button", name="Menu", exact=True).click()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Presenter view").click()
    presenter = opened.value
    answer = slides.as_text(place.step.answer)
    for text in ("not yet shown", answer, place.step.note, place.plan.steps[place.number].title):
        expect(presenter.get_by_test_id("stMain")).to_contain_text(text)
    expect(page.locator("body")).not_to_contain_text("98%")
    presenter.keyboard.press("PageDown")
    expect(page.locator(".st-key-clicker")).to_contain_text("98%")
    page.keyboard.press("PageDown")
    expect(presenter.get_by_test_id("stMain")).to_contain_text("Still to come on this slide")


def test_an_uploaded_slide_loads_nothing_and_links_nowhere(page, server):
    """The `page` fixture fails the test if another host is asked for anything."""
    slide = (
        "<img src='http://example.org/a'> ![a](http://example.org/b) ![r] [c](http://example.org) "
        "www.example.org\n"
        "<http://example.org> $\\includegraphics{http://example.org/d}$ :streamlit: :red[x] "
        "me@example.org\n\n"
        "[r]: http://example.org/e\n\n```mermaid\nflowchart\nA@{ img: 'http://example.org/f' }\n```"
    )
    name = plans.upload(f"version = 2\ntitle = 'T'\n[[steps]]\ntitle = 'S'\nslide = '''{slide}'''".encode())
    page.goto(f"{server.url}/lecture?lecture={name}&present=1&lecture_line=40")
    expect(page.locator(".st-key-slide")).to_contain_text("flowchart")
    settle(page)
    expect(page.locator(".st-key-slide :is(a, img)")).to_have_count(0)
