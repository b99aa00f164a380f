"""What a newcomer meets: Home, the lock by hand, a phone, a keyboard and a screen reader."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.harness import settle
from pages.shell.catalog import PAGES
from tests.browser.steps import go

LESSONS = [page.route for page in PAGES.values() if page.numbers]
QUICK = "?seeds=1&episodes=100"


def test_home_moves_by_itself_and_play_sails_again(page, server):
    page.goto(server.url)
    settle(page)
    sea = page.locator(".stVegaLiteChart svg").first
    for _ in range(2):
        page.get_by_role("button", name="Play").click()
        settle(page)
        before = sea.inner_html()
        page.wait_for_function(
            "was => document.querySelector('.stVegaLiteChart svg').innerHTML != was", arg=before
        )
    page.get_by_role("link", name="Learn").click()
    expect(page.locator(".st-key-reading-bar")).to_contain_text("Start here")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Bellman Lab")


def test_the_lock_can_be_played_from_the_keyboard_and_survives_a_reload(page, server):
    page.goto(server.url)
    go(page, "bellman_rank")
    said = page.locator(".st-key-takeaway")
    expect(said).to_contain_text("Luck seldom opens")
    page.get_by_role("button", name="1", exact=True).press("Enter")
    expect(said).to_contain_text("You stayed in lane 0")
    settle(page)
    page.reload()
    expect(said).to_contain_text("You stayed in lane 0")
    page.get_by_role("button", name="2", exact=True).click()
    expect(said).to_contain_text("You fell into the pit")
    page.get_by_role("button", name="New episode").click()
    expect(said).to_contain_text("Luck seldom opens")


def test_a_phones_first_screen_has_the_takeaway_and_the_top_of_the_picture(page, server):
    page.set_viewport_size({"width": 390, "height": 740})
    for route in ("", *LESSONS):
        page.goto(f"{server.url}/{route}{QUICK}")
        settle(page)
        takeaway, chart = (
            page.locator(one).first.bounding_box() for one in (".st-key-takeaway", ".stVegaLiteChart")
        )
        assert max(takeaway["y"] + takeaway["height"], chart["y"] + 100) <= 740, route


def serious_faults(page):
    for violation in Axe().run(page).response["violations"]:
        if violation["impact"] in ("serious", "critical"):
            for node in violation["nodes"][:2]:
                yield violation["id"], node["html"][:150], node["failureSummary"][:200]
    for chart in page.locator(".stVegaLiteChart").all():
        if len(chart.get_attribute("aria-label")) < 20:
            yield "undescribed chart", chart.get_attribute("aria-label")


def test_axe_finds_nothing_serious_and_every_chart_is_described_in_either_theme(page, server):
    themes, found = ["light", "dark"], []
    for route in (one.route for one in PAGES.values()):
        page.goto(f"{server.url}/{route}{QUICK}")
        for theme in themes:
            page.emulate_media(color_scheme=theme)
            expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", theme)
            settle(page)
            found += [(route, theme, *fault) for fault in serious_faults(page)]
        themes.reverse()  # The next page loads in the theme that this one ended in.
    print(*found, sep="\n")
    assert found == []


def test_the_maths_covers_no_chart_and_a_phone_labels_the_way_to_the_settings(page, server):
    page.goto(f"{server.url}/max_tree")
    page.get_by_text("The maths").click()
    settle(page)
    maths, charts = page.locator(".st-key-statements"), page.locator(".stVegaLiteChart")
    left = maths.bounding_box()["x"]
    assert max(box["x"] + box["width"] for box in (one.bounding_box() for one in charts.all())) <= left

    page.set_viewport_size({"width": 390, "height": 740})
    page.reload()
    page.get_by_text("The maths").click()
    settle(page)
    box = maths.bounding_box()
    assert box["y"] + box["height"] <= charts.first.bounding_box()["y"]
    way = page.get_by_test_id("stExpandSidebarButton")
    assert way.evaluate("button => getComputedStyle(button, '::after').content") == '"Settings"'
    way.click()
    expect(page.get_by_test_id("stSidebar").get_by_text("More settings")).to_be_in_viewport()
