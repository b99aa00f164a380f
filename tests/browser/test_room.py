"""A poll and a homework task, as a lecturer and students meet them."""

import re
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.harness import free_port, serve, settle
from pages.shell import links
from pages.teaching import homework, marking, plans, slides, solutions
from pages.teaching.places import screens

PHONE = {"width": 390, "height": 740}


def tap(phone, choice):
    phone.get_by_role("button", name=choice).click()
    expect(phone.get_by_test_id("stBaseButton-primary")).to_contain_text(choice)


def test_three_phones_vote_across_a_restart(browser, page):
    place, following = [place for place in screens(plans.load("paper")) if place.asking][:2]
    port, phones = free_port(), [browser.new_page(viewport=PHONE) for _ in range(3)]
    with serve(port=port) as server:
        page.goto(f"{server.url}/{links.relative_link(place.values, place.step.page)}")
        page.get_by_role("button", name="Open a room for phones").click()
        code = page.locator(".st-key-invitation-question strong").inner_text()
        expect(page.get_by_role("img", name=f"{server.url}/vote?room={code}")).to_be_in_viewport(ratio=1)
        expect(page.get_by_text("make room").last).to_be_visible()
        for phone in phones[:2]:
            phone.goto(f"{server.url}/vote?room={code}")
            tap(phone, "Both")
        tap(phones[0], "The planner's map")
        expect(page.get_by_text("2 votes")).to_be_visible()

        # A student copies the projector's address and clicks on. The room stays where it is.
        phones[2].goto(page.url)
        settle(phones[2])
        phones[2].keyboard.press("PageDown")
        expect(phones[2].locator(".st-key-takeaway")).to_be_visible()
        phones[2].goto(f"{server.url}/vote")
        phones[2].get_by_label("Room code").fill(f" {code.lower()}")
        phones[2].keyboard.press("Enter")
        expect(phones[2].get_by_text("Tap one.")).to_be_visible()
    with serve(port=port) as server:
        phones[1].reload()
        expect(phones[1].get_by_text("You voted C")).to_be_visible()
        tap(phones[2], "The planner's map")
        expect(page.get_by_text("3 votes")).to_be_visible()
        page.keyboard.press("PageDown")
        expect(page.locator(".st-key-histogram")).to_have_text(
            re.compile(r"sighted map\s*0.*planner.s map\s*2.*Both\s*1.*Neither\s*0", re.DOTALL)
        )
        expect(page.locator(".st-key-takeaway")).to_contain_text("98%")
        expect(phones[0].get_by_text("The next question will appear here")).to_be_visible()
        page.get_by_role("button", name="Open the page").click()
        expect(page.locator("h1")).to_have_text([place.step.page.question])  # Waits for the slide to go.
        everywhere = screens(place.plan)
        for _ in range(everywhere.index(following) - everywhere.index(place) - 1):
            page.keyboard.press("PageDown")
        tap(phones[0], slides.as_text(following.step.choices[1]))
        page.get_by_role("button", name="Menu", exact=True).click()
        page.get_by_role("button", name="Close the room").click()
        expect(phones[0].get_by_text("No room has this code")).to_be_visible()
        for phone in phones:
            phone.context.close()


def test_a_student_does_a_task_from_its_text_and_hands_it_in(page, server):
    plan = plans.load("exploration")
    page.goto(f"{server.url}/lecture?lecture=exploration")
    page.get_by_role("tab", name="Homework").click()
    page.get_by_label("Your student ID").fill("Ada 17")
    page.keyboard.press("Enter")
    question = slides.as_text(homework.question(plan.homework[0], "Ada 17"))
    expect(page.get_by_text(question)).to_be_visible()
    settle(page)
    page.get_by_role("link", name="Break the rank").click()
    expect(page.locator(".st-key-task")).to_contain_text(question)
    page.get_by_text("More settings", exact=True).click()
    for tenths in range(1, 6):
        page.get_by_role("slider", name="Leak").press("ArrowRight")
        page.wait_for_url(re.compile(f"leak=0.{tenths}"))
    settle(page)
    rank = re.search(r"rank (\d+)", page.locator(".st-key-takeaway").inner_text())[1]
    page.get_by_label("Your answer").fill(rank)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Kept")).to_be_visible()
    settle(page)
    page.reload()
    expect(page.get_by_label("Your answer")).to_have_value(rank)
    expect(page.locator(".st-key-task")).to_contain_text(question)
    assert "Ada" not in page.url
    expect(page.get_by_text("Not your setting")).to_have_count(0)
    page.goto(re.sub(r"observations=\d+", "observations=777", page.url))
    expect(page.locator(".st-key-task")).to_contain_text(re.compile("Not your setting: .* is 777"))
    page.get_by_role("link", name="All tasks").click()
    expect(page.get_by_text(f"Your answer: {rank}")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download your answers").click()
    _, row = marking.Marker(plan).row(Path(download.value.path()))
    assert (row["student"], row["score"], row["out of"]) == ("Ada 17", 1, 1)
    expect(page.get_by_text("Solution", exact=True)).to_have_count(0)


def test_a_proof_is_kept_while_it_is_typed(page, server):
    page.goto(f"{server.url}/notation?lecture=beyond&task=3")
    box = page.get_by_label("Your answer")
    expect(box).to_be_enabled()
    box.press_sequentially("Expand")
    expect(page.get_by_text("Kept")).to_be_visible()
    for word in (" the", " square", " and", " cancel."):
        page.keyboard.type(word, delay=60)
        page.wait_for_timeout(1050)
    page.wait_for_function("() => Object.values(localStorage).some(text => text.includes('cancel.'))")
    page.reload()
    expect(box).to_have_value("Expand the square and cancel.")


def test_only_the_browser_that_uploaded_a_plan_gets_its_solutions(browser, page, server):
    def upload(tab, content):
        before = tab.url
        tab.get_by_role("tab", name="Your own plan").click()
        tab.locator("input[type=file]").set_input_files(
            {"name": "plan.toml", "mimeType": "text/plain", "buffer": content}
        )
        tab.wait_for_url(lambda url: "upload-" in url and url != before)
        settle(tab)

    def opened(tab, link):
        """How many solutions the page has, and the plan as it downloads."""
        tab.goto(link)
        settle(tab)
        tab.get_by_role("tab", name="Homework").click()
        expect(tab.get_by_label("Your student ID")).to_be_enabled()
        settle(tab)
        count = tab.get_by_text("Solution", exact=True).count()
        tab.get_by_role("tab", name="Your own plan").click()
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download this plan").click()
        return count, Path(download.value.path()).read_bytes()

    whole = b"# Mine\n" + plans.source("exploration")
    page.goto(f"{server.url}/lecture")
    upload(page, whole)
    link = page.url
    assert opened(page, link) == (len(plans.load("exploration").homework), whole)
    with browser.new_context() as other:
        student, stripped = other.new_page(), solutions.removed_from(whole)
        assert opened(student, link) == (0, stripped)
        upload(student, stripped)
        assert opened(student, link) == (0, stripped)
