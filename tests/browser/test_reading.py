"""Reading mode, as a student meets it."""

from playwright.sync_api import expect

from benchmarks.drag import along, thumb
from benchmarks.harness import settle
from pages.shell.catalog import LESSONS
from pages.teaching import plans

MAIN = "[data-testid=stMain]"
FAULTS = "[data-testid=stException], [data-testid=stAlert], .katex-error"


def follow(page, label):
    page.get_by_role("link", name=label, exact=True).click()


def assert_whole(page, step, view):
    """The step is drawn with the picture of `view`, with nothing wrong and nothing off to the side."""
    expect(page.locator("h1")).to_have_text(step.title)
    settle(page)
    if view and view.page in LESSONS and not view.page.chosen_tab(view.values):
        expect(page.locator(".st-key-reading-picture .stVegaLiteChart").first).to_be_visible()
    expect(page.locator(FAULTS)).to_have_count(0)
    assert "{{" not in page.locator(".st-key-reading-step").inner_text(), step.title
    assert page.locator(MAIN).evaluate("one => one.scrollWidth <= one.clientWidth"), step.title


def test_start_here_is_read_to_its_end_on_a_phone(page, server):
    plan, reloaded = plans.load(plans.START), False
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{server.url}/lecture?lecture={plan.name}")
    follow(page, "Read")
    for number, step in enumerate(plan.steps, 1):
        expect(page.get_by_role("button", name=f"Step {number} of {len(plan.steps)}")).to_be_visible()
        assert_whole(page, step, step.before if step.predict else step.views[-1])
        assert page.locator(MAIN).evaluate("one => one.scrollTop") == 0, step.title
        if step.question:
            expect(page.locator(".st-key-takeaway")).to_have_count(0)
            page.locator("[class*=st-key-choice-] button").nth(max(step.correct - 1, 0)).click()
            answer = page.locator("[class*=st-key-reading-answer-]")
            expect(answer).to_be_in_viewport()
            if not reloaded:
                page.wait_for_url(lambda url: "revealed=1" in url)
                reloaded = page.reload()
            expect(answer).to_contain_text("Right." if step.correct else "")
            assert_whole(page, step, step.views[-1])
        follow(page, "Next")
    expect(page.locator("h1")).to_have_text("You have reached the end")
    assert reloaded

    page.go_back()
    expect(page.locator("h1")).to_have_text(plan.steps[-1].title)
    page.go_forward()
    follow(page, LESSONS[0].question + " →")
    expect(page.locator("h1")).to_have_text(LESSONS[0].question)
    assert "reading" not in page.url


def test_the_picture_follows_a_readers_hand_and_back_returns_from_home(page, server):
    steps = plans.load(plans.START).steps
    number = next(n for n, step in enumerate(steps, 1) if step.slider and not step.question)
    page.goto(f"{server.url}/lecture?lecture={plans.START}&reading=1&lecture_step={number}")
    settle(page)
    slider, takeaway = page.get_by_test_id("stSlider"), page.locator(".st-key-takeaway")
    before = takeaway.inner_text()
    page.mouse.move(*thumb(slider))
    page.mouse.down()
    page.mouse.move(*along(slider, 1))
    expect(page.locator("body")).to_have_attribute("data-drag", "following")
    during = takeaway.inner_text()
    assert during != before
    page.mouse.up()
    page.wait_for_url(lambda url: f"{steps[number - 1].slider.key}=" in url)

    follow(page, "Home")
    expect(page.locator(".st-key-menu")).to_be_visible()
    page.go_back()
    expect(page.locator("h1")).to_have_text(steps[number - 1].title)
    expect(takeaway).to_have_text(during)
