"""The main job in a real browser: move each control, and watch the network land on Q*."""

import re
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from benchmarks.harness import settle
from core import continuous as ct

PATIENCE = 120_000


def takeaway(page):
    return page.locator(".st-key-takeaway")


def test_each_of_the_four_controls_retrains_the_network_onto_q_star(server, page):
    page.goto(f"{server.url}/training")
    settle(page)
    for label, key, expected in [
        ("a1", "PageUp", {"norms": r"(?!8,)[\d.]+,10,12,14"}),
        ("Action count A", "ArrowLeft", {"norms": r"[\d.]+,10,12"}),
        ("Network width", "ArrowLeft", {"width": "24"}),
        ("Step size Δt", "ArrowRight", {"dt": r"0\.2"}),
    ]:
        before = takeaway(page).inner_text()
        page.get_by_role("slider", name=label).press(key)
        expect(takeaway(page)).not_to_have_text(before, timeout=PATIENCE)
        settle(page)

        link = parse_qs(urlparse(page.url).query)
        assert all(re.fullmatch(pattern, link[name][0]) for name, pattern in expected.items()), link
        said = takeaway(page).inner_text()
        error, agreement = map(float, re.findall(r"([\d.]+)%", said))
        assert said.startswith("It has found Q*")
        assert error <= 0.5
        assert agreement >= 97

    chart = page.get_by_test_id("stVegaLiteChart").first
    assert chart.locator(".mark-line.role-mark path").count() == 6  # A line and a band for each action.
    box = takeaway(page).bounding_box()
    assert box["y"] + box["height"] <= 720


SLOW_UPLINK = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    setTimeout(() => send.call(this, copy), 600);
}"""


def test_replay_reaches_its_end_on_bad_wifi(server, page):
    """A late message still names the scrubber as it stood, which is not a drag back to there."""
    page.goto(f"{server.url}/training?width=16")
    settle(page)
    ending = takeaway(page).inner_text()
    page.evaluate(f"() => {{ {SLOW_UPLINK} }}")
    page.get_by_role("button", name="Replay").click()
    expect(takeaway(page)).to_contain_text("Step ")
    expect(takeaway(page)).to_have_text(ending)


def test_a_run_can_be_scrubbed_replayed_and_downloaded(server, page):
    page.goto(f"{server.url}/training?width=16&present=1")
    settle(page)
    ending = takeaway(page).inner_text()
    box = takeaway(page).bounding_box()
    assert box["y"] + box["height"] <= 690

    page.get_by_role("slider", name="Scrub through the run").press("Home")
    expect(takeaway(page)).to_contain_text("Step 0 (start)", timeout=PATIENCE)
    page.get_by_role("button", name="Replay").click()
    expect(takeaway(page)).to_contain_text("move the neurons", timeout=PATIENCE)
    expect(takeaway(page)).to_have_text(ending, timeout=PATIENCE)
    settle(page)

    page.get_by_role("tab", name="Take it away").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the network").click()
    assert [net.size for net in ct.load_network(download.value.path()).networks] == [(2, 16, 3, 3)] * 4


@pytest.mark.parametrize("seed", [601, 602])
def test_a_new_run_opens_at_its_end_wherever_the_old_one_was_left(server, page, seed):
    """Each seed is new to the server, so the scrubber is off the page while the harbours train."""
    page.goto(f"{server.url}/training?width=16&samples=1024&seed={seed}")
    settle(page)
    page.get_by_role("slider", name="Scrub through the run").press("Home")
    expect(takeaway(page)).to_contain_text("Step 0 (start)")
    page.get_by_text("Harbours", exact=True).click()
    expect(page.get_by_text("The best steering, by Q*", exact=True)).to_be_visible()
    settle(page)
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    assert not takeaway(page).inner_text().startswith("Step")
    assert parse_qs(urlparse(page.url).query).get("training_step", ["-1"]) == ["-1"]


def test_a_click_on_a_map_moves_the_boat(server, page):
    page.goto(f"{server.url}/training?scenario=harbours&width=16&samples=1024&seed=601")
    settle(page)
    page.get_by_test_id("stVegaLiteChart").first.click()
    expect(page).to_have_url(re.compile(r"start_x=0\.[456]"))
