"""How many pictures a second follow a slider that a hand is dragging, in Chromium."""

import time
from collections.abc import Callable
from itertools import cycle
from typing import NamedTuple

from playwright.sync_api import Browser, Locator, Page

from benchmarks.harness import chromium, serve, settle

SLIDERS = (
    ("basics", "Discount"),
    ("basics?basics_view=backup", "Backups"),
    ("basics?basics_view=sample", "Samples"),
    ("rewards", "Its Barron norm"),
    ("rewards", "Leaf width"),
    ("effective_solution", "Step size"),
    ("effective_solution?scenario=harbours", "Step size"),
    ("bellman_rank?rank_view=guess", "Guess number"),
    ("bellman_rank?rank_view=matrix", "Step h"),
    ("bellman_rank?rank_view=matrix", "Observations"),
)
SECONDS = 3
MOVES_A_SECOND = 60
TARGET = 10

COUNTER = """() => {
    const counts = window.counts = {frames: 0, pictures: 0};
    const charts = [...document.querySelectorAll('.st-key-scene [data-testid=stVegaLiteChart]')];
    const observer = new MutationObserver(() => { counts.changed = true; });
    for (const chart of charts) {
        observer.observe(chart, {subtree: true, childList: true, attributes: true, characterData: true});
    }
    const clear = CanvasRenderingContext2D.prototype.clearRect;
    CanvasRenderingContext2D.prototype.clearRect = function (...area) {
        counts.changed = true;
        clear.apply(this, area);
    };
    const tick = () => {
        counts.frames += 1;
        counts.pictures += counts.changed && document.body.dataset.drag !== 'behind' ? 1 : 0;
        counts.changed = false;
        requestAnimationFrame(tick);
    };
    tick();
}"""


class Drag(NamedTuple):
    """What one drag measured."""

    ready: float
    """Seconds from the press to the first picture, with no hover before it and nothing cached."""
    pictures: float
    """Painted frames a second in which a chart changed."""
    frames: float
    """All painted frames a second."""
    milliseconds: float
    """Of the page's own thread on the processor, for each picture. Other programs hardly change it."""


def thumb(slider: Locator) -> tuple[float, float]:
    """Return where the slider's thumb is on the screen."""
    box = slider.locator("input").locator("../..").bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def along(slider: Locator, share: float) -> tuple[float, float]:
    """Return the point at this share of the slider's track."""
    box = slider.bounding_box()
    assert box
    return box["x"] + 6 + share * (box["width"] - 12), thumb(slider)[1]


def _processor_clock(page: Page) -> Callable[[], float]:
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def seconds() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))

    return seconds


def drag(browser: Browser, url: str, label: str) -> Drag:
    """Hold the slider's thumb, and sweep it to and fro across the track, one stop with each move."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(url)
    settle(page)
    slider = page.get_by_test_id("stSlider").filter(has_text=label).first
    (left, y), (right, _), start = along(slider, 0), along(slider, 1), thumb(slider)
    pressed = time.perf_counter()
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + (right - left) * (0.3 if start[0] < (left + right) / 2 else -0.3), y)
    page.wait_for_function("document.body.dataset.drag === 'following'")
    ready, clock = time.perf_counter() - pressed, _processor_clock(page)
    page.evaluate(COUNTER)
    last = slider.locator("input").evaluate("input => Math.round((input.max - input.min) / input.step)")
    shares = cycle(abs(stop) / last for stop in range(-last, last))
    began, used = time.perf_counter(), clock()
    while (elapsed := time.perf_counter() - began) < SECONDS:
        page.mouse.move(left + (right - left) * next(shares), y)
        time.sleep(max(began + elapsed + 1 / MOVES_A_SECOND - time.perf_counter(), 0))
    counts, used = page.evaluate("window.counts"), clock() - used
    page.close()
    pictures = counts["pictures"]
    return Drag(ready, pictures / elapsed, counts["frames"] / elapsed, 1000 * used / max(pictures, 1))


def main() -> None:
    with chromium() as browser, serve() as server:
        for link, label in SLIDERS:
            found = drag(browser, f"{server.url}/{link}", label)
            print(
                f"/{link}, {label}: {found.pictures:.0f} pictures a second (≥ {TARGET}) in "
                f"{found.frames:.0f} frames, {found.milliseconds:.0f} ms of CPU each, "
                f"the first after {found.ready:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
