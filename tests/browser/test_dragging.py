"""The picture follows a slider before it is let go, and what it showed is what the server then draws."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.drag import along, thumb
from benchmarks.harness import settle

SHOWN = """() => ({
    marks: [...document.querySelectorAll('.st-key-scene :is(.role-mark, .role-title, .role-axis-label) > *')]
        .map(mark => [mark.getAttribute('d'), mark.getAttribute('transform'), mark.textContent].join()),
    texts: [...document.querySelectorAll('.st-key-takeaway, .st-key-horizon')].map(box => box.innerText),
})"""


def shown(page):
    """Return the texts, and the places of the charts' marks in pixels."""
    found = page.evaluate(SHOWN)
    numbers = re.findall(r"-?[\d.]*\d(?:e-?\d+)?", " ".join(found["marks"]))
    return found["texts"], [float(number) for number in numbers]


def assert_shows(page, texts, marks):
    """Vega fits a chart to its box from its last layout, which can move a mark by a pixel or two."""
    assert shown(page) == (texts, pytest.approx(marks, abs=3))


def wait_for_drag(page, state):
    page.wait_for_function("state => document.body.dataset.drag === (state ?? undefined)", arg=state)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def slider_on(page, link, label):
    page.goto(link)
    settle(page)
    return page.get_by_test_id("stSlider").filter(has_text=label).first


def test_picture_and_takeaway_follow_the_mouse_and_the_link_holds_the_end(page, server):
    """This also checks `internals.VEGA_VIEW`, and what is assumed of a slider's input."""
    slider = slider_on(page, f"{server.url}/effective_solution?dt=0.0123", "Step size")
    start, before = thumb(slider), shown(page)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*along(slider, 0))  # The next frame changes this one's rows in place.
    wait_for_drag(page, "following")
    page.mouse.move(*along(slider, 1))
    wait_for_drag(page, "following")
    during = shown(page)
    assert during[0][0] != before[0][0] and during[0][1] != before[0][1]
    assert during[1] != pytest.approx(before[1], abs=3)
    assert "dt=0.0123" in page.url

    page.mouse.move(*start)  # This value lies between two stops, so it has no frame.
    wait_for_drag(page, None)
    assert_shows(page, *before)

    page.mouse.move(*along(slider, 1))
    page.mouse.up()
    page.wait_for_url(re.compile(r"dt=0\.99"))
    settle(page)
    wait_for_drag(page, None)
    assert_shows(page, *during)
    assert page.locator("[data-stand-in]").count() == 0


def test_the_picture_follows_a_finger(browser, server):
    with browser.new_context(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as phone:
        phone.set_default_timeout(60_000)
        page = phone.new_page()
        slider = slider_on(page, f"{server.url}/rewards", "Its Barron norm")
        before, tools = shown(page), phone.new_cdp_session(page)

        def touch(kind, *points):
            places = [{"x": x, "y": y} for x, y in points]
            tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": places})

        touch("touchStart", thumb(slider))
        touch("touchMove", along(slider, 1.1))
        wait_for_drag(page, "following")
        during = shown(page)
        assert "B = 50" in during[0][0] and during[1] != pytest.approx(before[1], abs=3)
        touch("touchEnd")
        page.wait_for_url(re.compile("norms=8%2C10%2C12%2C50"))
        settle(page)
        wait_for_drag(page, None)
        assert_shows(page, *during)


def test_a_click_just_after_a_request_for_frames_is_heard(page, server):
    """This checks `internals.SEND_AT_ONCE`."""
    slider = slider_on(page, f"{server.url}/effective_solution", "Step size")
    page.get_by_role("button", name="Share").evaluate(
        """(button, [clientX, clientY]) => {
            window.dispatchEvent(new PointerEvent('pointermove', {clientX, clientY}));
            button.click();
        }""",
        list(thumb(slider)),
    )
    expect(page.get_by_test_id("stCode")).to_contain_text("effective_solution?")
