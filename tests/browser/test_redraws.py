import pytest
from playwright.sync_api import expect

from tests.browser import redraws

DOUBLED = "<input value=new><input id=old value=old>"
PASSING = DOUBLED + "<script>setTimeout(() => old.remove(), 500)</script>"


def test_assertions_and_actions_wait_for_an_old_element_to_go(page):
    page.set_content(PASSING)
    expect(page.locator("input")).to_have_value("new")
    page.set_content(PASSING)
    page.locator("input").fill("typed")
    assert page.locator("input").input_value() == "typed"


def test_an_element_that_stays_doubled_fails(page, monkeypatch):
    monkeypatch.setattr(redraws, "PATIENCE_SECONDS", 0.3)
    page.set_content(DOUBLED)
    with pytest.raises(AssertionError, match="resolved to 2 elements"):
        expect(page.locator("input")).to_have_value("new")
