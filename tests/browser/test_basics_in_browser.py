"""A student steers, backs up and samples, and is led to Training."""

import re

from playwright.sync_api import expect

from benchmarks.harness import settle


def click_sea(page, east, north):
    """Click a spot, which is found from the south-west and the north-east harbour."""
    harbours = page.locator(".stVegaLiteChart").first.locator(".mark-symbol path[stroke='currentColor']")
    low, high = (harbours.nth(corner).bounding_box() for corner in (0, 3))
    x, y = (
        (1 - share) * (low[edge] + low[size] / 2) + share * (high[edge] + high[size] / 2)
        for share, edge, size in ((east, "x", "width"), (north, "y", "height"))
    )
    page.mouse.click(x, y)


def test_steer_back_up_and_sample(page, server):
    said = page.locator(".st-key-takeaway")
    page.goto(f"{server.url}/basics")
    settle(page)
    page.get_by_role("button", name="SW").click()
    for steps in (5, 10):
        expect(said).to_contain_text(f"In {steps} steps")
        settle(page)
        click_sea(page, 1, 1)
    page.wait_for_url(re.compile("basics_voyage=sw%2Cne%2Cne&"))
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect(said).to_contain_text("In 10 steps")

    page.get_by_role("radio", name="Back up").click()
    page.get_by_role("button", name="Back up once").click()
    expect(said).to_contain_text("After 1 backup,")
    settle(page)
    click_sea(page, 0.9, 0.8)
    expect(said).to_contain_text("0.80 + 0.9 × 0.00 = 0.80")

    page.get_by_role("radio", name="Sample").click()
    onward = page.get_by_role("link", name="Watch a network learn this sea")
    expect(onward).to_have_attribute("href", re.compile(r"training\?.*scenario=harbours.*dt=0\.075"))
