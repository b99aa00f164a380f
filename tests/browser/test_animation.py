"""An animation that is paused, out of sight or over gives the browser nothing to do."""

from playwright.sync_api import expect

from benchmarks.harness import settle

COUNT_WAKINGS = """
window.wakings = 0;
for (const name of ["setInterval", "requestAnimationFrame"]) {
  const schedule = window[name].bind(window);
  window[name] = (callback, ...rest) => schedule((...given) => {
    // Streamlit keeps slow timers of its own.
    if (!(rest[0] >= 500)) window.wakings++;
    callback(...given);
  }, ...rest);
}
"""
FALLS_STILL = """async () => {
  for (let tries = 0; tries < 80; tries++) {
    const before = window.wakings;
    await new Promise((resolve) => setTimeout(resolve, 400));
    if (window.wakings === before) return true;
  }
  return false;
}"""
HIDE = """hidden => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""
"""A headless browser never hides a tab itself."""


def test_the_episode_costs_nothing_while_paused_hidden_or_scrolled_away_and_then_goes_on(page, server):
    page.add_init_script(COUNT_WAKINGS)
    page.set_viewport_size({"width": 1280, "height": 360})  # Low enough for the chart to scroll away.
    page.goto(f"{server.url}/control?control_width=4")
    settle(page)
    chart, main = page.get_by_test_id("stVegaLiteChart").first, page.get_by_test_id("stMain")
    tick, play = chart.locator("input[type=range]"), chart.locator("input[type=checkbox]")
    for stop in (
        lambda stopped: play.set_checked(not stopped),
        lambda stopped: page.evaluate(HIDE, stopped),
        lambda stopped: main.evaluate("(main, far) => main.scrollTo(0, far * main.scrollHeight)", stopped),
    ):
        stop(True)
        assert page.evaluate(FALLS_STILL)
        step, wakings = tick.input_value(), page.evaluate("window.wakings")
        stop(False)
        expect(tick).not_to_have_value(step)
        assert page.evaluate("window.wakings") > wakings


def test_the_boats_sail_and_cost_nothing_once_they_have_arrived(page, server):
    page.add_init_script(COUNT_WAKINGS)
    page.goto(server.url)
    page.wait_for_function(
        "() => document.querySelector('.mark-line.role-mark path')?.getAttribute('d')?.split('L').length > 90"
    )
    assert page.evaluate(FALLS_STILL)
