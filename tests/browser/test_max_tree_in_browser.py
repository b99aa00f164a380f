from playwright.sync_api import expect

from benchmarks.harness import settle


def test_scrubbing_and_opening_a_match_never_reach_the_server(server, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.goto(f"{server.url}/max_tree?tree_state=0.6")
    settle(page)
    chart = page.get_by_test_id("stVegaLiteChart").first
    winner = chart.locator("text[font-weight=bold]").first
    expect(winner).to_have_text("a3")
    sent.clear()

    chart.locator("input[type=range]").fill("0.95")
    expect(winner).to_have_text("a4")
    total = chart.locator("text", has_text="max(a, b)")
    at_the_root = total.text_content()
    chart.locator('.mark-symbol path[opacity="0"]').nth(1).click()
    expect(total).not_to_have_text(at_the_root)
    assert sent == []
