"""A smoke test in the installed Firefox, driven by Marionette: Playwright needs a build of its own."""

import os
import shutil
from urllib.parse import unquote

import pytest

from benchmarks.harness import IDLE, free_port, serve
from pages.shell import links
from pages.shell.catalog import BASICS
from pages.teaching import plans
from pages.teaching.places import screens
from pages.teaching.site import command

marionette = pytest.importorskip("marionette_driver")
Keys = marionette.keys.Keys
pytestmark = pytest.mark.slow

PREFERENCES = {
    # Marionette turns the background services off. With these, no other host can be looked up either.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    # As in a reader's Firefox, a page that is opened from a folder may not fetch its neighbours.
    "security.fileuri.strict_origin_policy": True,
}
TAKEAWAY = ".st-key-takeaway"
PLAN = """
version = 3
title = "Two steps"

[[steps]]
title = "Patience"
link = "basics?basics_voyage=ne,ne,ne,ne,ne,ne,ne,ne"
prose = "The discount is {{gamma}}."
slider = "basics_gamma"
stops = [0.5, 0.9, 0.95]

[[steps]]
title = "Backups"
link = "basics?basics_view=backup&basics_backups=2"
predict = true
question = "Does value spread?"
choices = ["No", "Yes"]
correct = 2
answer = "It spreads a step with each backup."
"""


class Firefox:
    """A visitor's moves. Each waits until the page is ready for it."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, condition, what):
        errors = marionette.errors
        redrawn = (errors.NoSuchElementException, errors.StaleElementException, errors.JavascriptException)
        wait = marionette.Wait(self.driver, timeout=90, ignored_exceptions=redrawn)
        return wait.until(lambda _: condition(), message=f"waiting for {what}")

    def find(self, selector, text=""):
        """The first element that matches, and has this text in it."""
        script = """const [selector, text] = arguments;
            return [...document.querySelectorAll(selector)]
                .find(one => (one.innerText ?? "").includes(text))"""
        return self.until(lambda: self.driver.execute_script(script, [selector, text]), f"{selector} {text}")

    def settle(self):
        self.until(lambda: self.driver.execute_script(f"return Boolean(({IDLE})())"), "an idle page")

    def open(self, address):
        self.driver.navigate(address)
        self.settle()

    def press(self, *keys):
        keyboard = self.driver.actions.sequence("key", "keyboard")
        for key in keys:
            keyboard.key_down(key).key_up(key)
        keyboard.perform()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    named = os.environ.get("BELLMAN_LAB_FIREFOX")
    program = shutil.which(named) if named else shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        reason = "Firefox is not on the PATH; install it, or name it in BELLMAN_LAB_FIREFOX"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    folder = str(tmp_path_factory.mktemp("firefox"))
    driver = marionette.marionette.Marionette(
        bin=program,
        app="fxdesktop",
        port=free_port(),
        headless=True,
        prefs=PREFERENCES,
        workspace=folder,
        gecko_log=folder,
    )
    try:
        driver.start_session()
        driver.set_window_rect(width=1280, height=800)
        yield Firefox(driver)
    finally:
        driver.cleanup()


@pytest.fixture(scope="module")
def app(firefox):
    with serve() as server:
        yield server.url


def test_an_upload_is_read_and_back_leaves_each_page_at_once(firefox, app, tmp_path):
    (table := tmp_path / "rewards.csv").write_bytes(b"state,up,down\n0,0,1\n1,1,0\n")
    firefox.driver.navigate(elsewhere := f"{app}/_stcore/health")
    firefox.open(f"{app}/rewards?scenario=table")
    firefox.find("[role=tab]", "Upload").click()
    firefox.find("input[type=file]").send_keys(str(table))
    firefox.find(TAKEAWAY, "down has Barron norm")
    firefox.settle()

    firefox.find(".st-key-menu a", BASICS.label).click()
    firefox.find("h1", BASICS.question)
    firefox.find(".stVegaLiteChart svg path")
    firefox.settle()
    firefox.driver.go_back()
    firefox.find(TAKEAWAY, "down has Barron norm")
    firefox.settle()
    firefox.driver.go_back()
    assert firefox.driver.get_url() == elsewhere


def test_the_clicker_moves_both_ways_and_counts_quick_presses(firefox, app):
    places = screens(plans.load("paper"))
    addresses = [f"{app}/{links.relative_link(place.values, place.step.page)}" for place in places]

    def arrive(index):
        firefox.until(
            lambda: unquote(firefox.driver.get_url()) == unquote(addresses[index]), addresses[index]
        )
        firefox.settle()
        assert f"{places[index].number}/" in firefox.find(".st-key-clicker").text

    firefox.open(addresses[0])
    arrive(0)
    firefox.press(Keys.PAGE_DOWN, Keys.PAGE_DOWN, Keys.PAGE_DOWN)
    arrive(3)
    firefox.press(Keys.PAGE_UP)
    arrive(2)


def test_the_static_edition_works_from_a_folder(firefox, tmp_path):
    (plan := tmp_path / "two.toml").write_text(PLAN, encoding="utf-8")
    command.main([str(tmp_path / "site"), str(plan)])
    firefox.driver.navigate((tmp_path / "site/index.html").as_uri())
    firefox.find("a", "Two steps").click()
    firefox.find("#step-1 figure[data-drawn='1'] svg .role-mark path")

    takeaway, picture = (firefox.find(f"#step-1 {part}") for part in (".takeaway", ".charts"))
    said, drawn = takeaway.text, picture.get_property("innerHTML")
    firefox.find("#step-1 input[type=range]").send_keys(Keys.ARROW_LEFT)
    firefox.find("#step-1 figure[data-drawn='0']")
    assert firefox.find("#step-1 .takeaway").text != said
    assert picture.get_property("innerHTML") != drawn
    assert "The discount is 0.5." in firefox.find("#step-1").text

    assert not firefox.find("#step-2 details").get_property("open")
    firefox.find("#step-2 .choices button", "Yes").click()
    assert "a step with each backup" in firefox.find("#step-2 .answer", "Right.").text
    firefox.find("#step-2 details figure[data-drawn] svg .role-mark path")
