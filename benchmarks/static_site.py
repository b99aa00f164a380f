"""The static edition, against an empty Streamlit page and against the live app.

It builds the shipped plans first, unless the command line names a folder that holds them.
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from playwright.sync_api import Browser, Locator, Page

from benchmarks.harness import Server, chromium, free_port, listening, serve, serve_baseline, settle
from benchmarks.paint import slider_to_paint
from pages.teaching import plans
from pages.teaching.reading.bookmark import Bookmark, query_of
from pages.teaching.settings import LECTURE, READING, REVEALED, STEP
from pages.teaching.site import command
from pages.teaching.site.computing import stop_views

MOVE = """async (figure, stop) => {
    const [slider, began] = [figure.querySelector('.slider input'), performance.now()];
    slider.value = stop;
    slider.dispatchEvent(new Event('input'));
    do await new Promise(requestAnimationFrame); while (figure.dataset.drawn !== String(stop));
    await new Promise(done => setTimeout(done));
    return performance.now() - began;
}"""
BYTES = """() => performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)"""
NUMBER = re.compile(r"−?\d(?:[\d,.]*\d)?(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")
IN_THE_APP = {
    '[data-slot="prose"]': ".st-key-reading-prose",
    ".takeaway": ".st-key-takeaway",
    '[data-slot="afterwards"]': ".st-key-reading-afterwards",
}
"""Each text of an article's section, and the same text in reading mode."""


def serve_folder(folder: Path) -> AbstractContextManager[Server]:
    """Serve files as they are, without compression, as Streamlit serves its own."""
    port = free_port()
    return listening((sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)), port, cwd=folder)


def drawn(figure: Locator) -> Locator:
    """Scroll to a figure of an article, and wait until it is drawn."""
    figure.scroll_into_view_if_needed()
    figure.and_(figure.page.locator("[data-drawn]")).wait_for()
    return figure


def opened(browser: Browser, url: str) -> Page:
    """Open an article with all of its answers in view."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(url)
    page.locator("section > details").evaluate_all("all => all.forEach(answer => answer.open = true)")
    return page


def first_bytes(browser: Browser, url: str, shown: str) -> float:
    """Return the megabytes that a first visit has loaded a second after the first `shown` is drawn."""
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(url)
        page.locator(shown).first.scroll_into_view_if_needed()
        page.locator(shown).first.locator("svg, input").first.wait_for(state="attached")
        page.wait_for_timeout(1000)
        return float(page.evaluate(BYTES)) / 1e6


def paint_times(page: Page) -> Iterator[float]:
    """Yield, for each slider, the median milliseconds from a move to the frame that shows its picture."""
    for figure in page.locator("figure:has(.slider)").all():
        slider = drawn(figure).locator(".slider input")
        page.wait_for_timeout(700)  # Its neighbours load too.
        count, start = int(slider.get_attribute("max") or 0) + 1, int(slider.input_value())
        yield median(figure.evaluate(MOVE, (start + moves) % count) for moves in range(1, count + 1))


def _numbers(box: Locator) -> list[str]:
    return NUMBER.findall(" ".join(box.all_inner_texts()))


def compare(article: Page, app: Page, url: str, name: str) -> tuple[int, int]:
    """Return how many numbers the article has at all stops, and how many texts differ from the app's."""
    plan, count, wrong = plans.load(name), 0, 0
    for number, step in enumerate(plan.steps, 1):
        section, place = article.locator(f"#step-{number}"), Bookmark(plan, number).values
        for stop, (page, values) in enumerate(stop_views(step)[0]):
            if step.slider:
                drawn(section.locator("figure:has(.slider)")).evaluate(MOVE, stop)
            there = values.taking((LECTURE, READING, STEP), place).having(REVEALED, True)
            app.goto(f"{url}/{page.route}?{urlencode(query_of(there))}")
            settle(app)
            for ours, theirs in IN_THE_APP.items():
                found, expected = _numbers(section.locator(ours)), _numbers(app.locator(theirs))
                count += len(found)
                if found != expected:
                    wrong += 1
                    print(f"  {name}, step {number}, stop {stop}: {found}, and the app has {expected}")
    return count, wrong


def measure(folder: Path) -> None:
    with chromium() as browser, serve_folder(folder) as site:
        with serve_baseline("empty") as server:
            empty_size = first_bytes(browser, server.url, "[data-testid=stSlider]")
            empty_time = slider_to_paint(browser, server.url, "Step size")
        print(f"empty Streamlit page: {empty_size:.2f} MB, slider to paint {empty_time:.0f} ms")
        for name in plans.SHIPPED:
            size = first_bytes(browser, f"{site.url}/{name}.html", ".charts")
            with opened(browser, f"{site.url}/{name}.html") as page:
                ratios = [time / empty_time for time in paint_times(page)]
            print(
                f"  {name}: {size:.2f} MB, ratio {size / empty_size:.2f} (≤ 0.5); {len(ratios)} sliders, "
                f"ratio {median(ratios):.2f} at the median and {max(ratios):.2f} at worst (≤ 1)",
                flush=True,
            )
        with serve() as server, browser.new_page(viewport={"width": 1280, "height": 720}) as app:
            for name in plans.SHIPPED:
                with opened(browser, f"{site.url}/{name}.html") as page:
                    count, wrong = compare(page, app, server.url, name)
                print(f"  {name}: {count} numbers, and {wrong} texts differ from the app's (0)", flush=True)


def main() -> None:
    if sys.argv[1:]:
        measure(Path(sys.argv[1]))
        return
    with tempfile.TemporaryDirectory() as folder:
        command.main([folder])
        measure(Path(folder))


if __name__ == "__main__":
    main()
