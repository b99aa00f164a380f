import subprocess
import sys
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from pages.shell import links
from pages.teaching import plans
from pages.teaching.clicker import Place, screens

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


def assert_fits_the_projector(page, step):
    expect(page.locator("h1")).to_have_text(step.page.question)
    assert page.locator("[data-testid=stException], [data-testid=stAlertContentError]").count() == 0
    assert bottom(page.locator(".stVegaLiteChart").first) <= 720, step.title
    assert bottom(page.locator(".st-key-takeaway").first) <= 720, step.title
    assert page.locator(".st-key-takeaway p").first.evaluate("p => getComputedStyle(p).fontSize") == "22px"


def assert_keeps_its_settings(page, values, step):
    """Opening Share reruns the page with what each widget shows, so one left from the last step would win."""
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_test_id("stCode").last).to_contain_text(links.relative_link(values, step.page))
    page.keyboard.press("Escape")
    settle(page)


@pytest.mark.parametrize("name", ["paper", "exploration"])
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
    for count, step in enumerate(plan.steps, 1):
        expect(bar).to_contain_text(f"{count}/{len(plan.steps)}")
        if step.predict:
            settle(page)
            expect(page.locator("h1")).to_have_text("Predict")
            expect(page.locator(".stVegaLiteChart, .st-key-takeaway")).to_have_count(0)
            page.keyboard.press("PageDown")
            expect(bar).to_contain_text(step.answer[:15])
        settle(page)
        assert_fits_the_projector(page, step)
        assert not page.evaluate("window.waited"), step.title
        assert_keeps_its_settings(page, step.values, step)
        page.keyboard.press("PageDown")
    expect(page.locator("h1")).to_have_text("The end")
    page.keyboard.press("PageUp")
    expect(page.locator("h1")).to_have_text(plan.steps[-1].page.question)
    page.keyboard.press("PageDown")
    page.get_by_role("button", name="Homework and other lectures").click()
    expect(page.locator("h1")).to_have_text("How do I teach this?")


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
    here = every.index(Place(every[0].plan, 9))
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
        address = links.relative_link(place.values, place.step.page)
        page.wait_for_url(lambda url, address=address: unquote(url) == f"{server.url}/{address}")
        heading = "The end" if place.ended else "Predict" if place.asking else place.step.page.question
        expect(page.locator("h1")).to_have_text(heading)
        expect(page.locator(".st-key-clicker")).to_contain_text(
            "End" if place.ended else f"{place.number}/14"
        )
        expect(page.locator("[data-testid=stException], [data-testid=stAlertContentError]")).to_have_count(0)
    page.locator(".st-key-clicker-previous button").dblclick()
    expect(page.locator(".st-key-clicker")).to_contain_text(f"{every[here - 2].number}/14")
    assert page.evaluate("history.length") == entries
