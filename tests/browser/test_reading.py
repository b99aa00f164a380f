"""Reading mode, as a student meets it."""

from playwright.sync_api import expect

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
