"""The browser's CPU time while an animation plays, is paused, is out of view, or has ended."""

import time

from playwright.sync_api import Browser, Page

from benchmarks.harness import chromium, serve, settle

SECONDS, CALMING_SECONDS = 8, 20


def busy_share(browser: Browser, page: Page) -> float:
    """Return the CPU time of all the browser's processes over a few seconds, as a share of one core."""
    session = browser.new_browser_cdp_session()

    def used() -> float:
        return float(sum(one["cpuTime"] for one in session.send("SystemInfo.getProcessInfo")["processInfo"]))

    page.wait_for_timeout(1000 * CALMING_SECONDS)  # The browser tidies up for a while after its last work.
    before, start = used(), time.monotonic()
    page.wait_for_timeout(1000 * SECONDS)
    return (used() - before) / (time.monotonic() - start)


def main() -> None:
    """Print each state's share of a core, and its ratio to Control playing."""
    with serve() as server, chromium() as browser:
        page, shares = browser.new_page(viewport={"width": 1280, "height": 720}), {}
        page.goto(f"{server.url}/control", timeout=180_000)
        play = page.get_by_role("checkbox", name="Play")
        play.wait_for(timeout=180_000)
        settle(page)
        shares["Control, playing"] = busy_share(browser, page)
        play.uncheck()
        shares["Control, paused"] = busy_share(browser, page)
        play.check()
        page.set_viewport_size({"width": 1280, "height": 360})  # Low enough for the chart to scroll away.
        page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, main.scrollHeight)")
        shares["Control, scrolled out of view"] = busy_share(browser, page)
        page.set_viewport_size({"width": 1280, "height": 720})
        page.goto(server.url)
        settle(page)
        shares["Home, once the boats have arrived"] = busy_share(browser, page)
        page.goto(f"{server.url}/notation")
        settle(page)
        shares["Notation, which has no animation"] = busy_share(browser, page)
    print("| state | share of a core | against playing |\n|---|---|---|")
    for state, share in shares.items():
        print(f"| {state} | {share:.1%} | {share / shares['Control, playing']:.2f} |")


if __name__ == "__main__":
    main()
