import re

from playwright.sync_api import expect

from benchmarks.harness import settle


def test_one_selection_alone_reaches_the_link(server, page):
    page.goto(f"{server.url}/max_tree?tree_state=0.6")
    settle(page)
    page.locator(".stVegaLiteChart input[type=range]").fill("0.2")
    page.wait_for_url(re.compile(r"tree_state=0.2&tree_match=1"))


def test_scrubbing_and_opening_a_match_reach_the_link_without_remaking_the_chart(server, page):
    page.goto(f"{server.url}/max_tree?tree_state=0.6")
    settle(page)
    chart = page.get_by_test_id("stVegaLiteChart").first
    winner = chart.locator("text[font-weight=bold]").first
    expect(winner).to_have_text("a3")
    chart.locator("input[type=range]").evaluate("slider => { slider.original = true; }")

    chart.locator("input[type=range]").fill("0.95")
    expect(winner).to_have_text("a4")
    total = chart.locator("text", has_text="max(a, b)")
    at_the_root = total.text_content()
    chart.locator('.mark-symbol path[opacity="0"]').nth(1).click()
    expect(total).not_to_have_text(at_the_root)
    page.wait_for_url(re.compile(r"tree_state=0.95&tree_match=2"))
    settle(page)
    assert chart.locator("input[type=range]").evaluate("slider => slider.original")
    opened = total.text_content()
    page.get_by_role("button", name="Share").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="SVG").click()
    assert opened in download.value.path().read_text(encoding="utf-8")
    page.reload()
    expect(total).to_have_text(opened)
