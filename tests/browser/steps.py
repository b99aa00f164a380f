"""What a visitor does in a browser, on any page."""

from playwright.sync_api import expect

from benchmarks.harness import settle
from pages.shell.catalog import MENU, PAGES


def menu_link(page, name):
    """Opens the page's group, if it has one."""
    lesson = PAGES[name]
    for group, lessons in MENU.items():
        if lesson in lessons:
            page.locator(".st-key-menu").get_by_role("button", name=group).first.click()
            return page.get_by_test_id("stPopoverBody").get_by_role("link", name=lesson.question)
    return page.locator(".st-key-menu").get_by_role("link", name=lesson.label)


def go(page, name):
    menu_link(page, name).click()
    expect(page.locator("h1")).to_have_text(PAGES[name].question)
    settle(page)
