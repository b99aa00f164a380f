"""The static edition in a browser: from a folder, and under a base path on a phone in the dark."""

import pytest
from playwright.sync_api import expect

from benchmarks.static_site import MOVE, drawn, serve_folder
from pages.teaching.site import command

PLAN = r"""
version = 3
title = "Boats"

[[steps]]
title = "Patience"
link = "basics?basics_voyage=ne&basics_gamma=0.95"
before = "basics?basics_voyage=ne"
prose = 'The discount is $\gamma$.'
predict = true
question = "Where does the best voyage end?"
choices = ["South-west", "North-east"]
correct = 2
afterwards = "It returns {{best_return}}."
slider = "basics_gamma"
stops = [0.5, 0.9]

[[steps]]
title = "Actions"
link = "rewards?norms=10,10&leaf_width=16"
prose = "Each action has a reward."
slider = "actions"
stops = [2, 5]

[[steps]]
title = "The fleet"
link = "home"
prose = '''
$$
\mathbb E\Big[\sum_{t=0}^\infty\gamma^tr_t\Big]=r_0+\gamma r_1+\gamma^2r_2
+\gamma^3r_3+\gamma^4r_4+\gamma^5r_5+\gamma^6r_6+\dots
$$'''
"""
MARKS = "figure => [...figure.querySelectorAll('.role-mark > *')].map(mark => mark.outerHTML).join()"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    (root / "my plan #1.toml").write_text(PLAN, encoding="utf-8")
    command.main([str(root / "course files" / "week 1"), str(root / "my plan #1.toml")])
    return root


def test_an_article_works_straight_from_a_folder(browser, root):
    with browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        asked, errors = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((root / "course files/week 1/index.html").as_uri())
        page.get_by_role("link", name="Boats").click()
        first = page.locator("#step-1")
        drawn(first.locator("figure").first)
        first.locator(".term").first.hover()
        expect(page.get_by_role("tooltip")).to_contain_text("between 0 and 1")

        expect(first.locator(".takeaway")).to_be_hidden()
        first.get_by_role("button", name="South-west").click()
        expect(first.locator(".answer")).to_contain_text("Not quite. You chose: South-west")
        figure = drawn(first.locator("details figure"))
        expect(first).to_contain_text("It returns 11.57.")
        marks = figure.evaluate(MARKS)
        figure.get_by_role("slider").press("Home")
        expect(figure).to_have_attribute("data-drawn", "0")
        expect(first).to_contain_text("It returns 0.69.")
        expect(first.locator(".takeaway")).to_contain_text("south-west")
        assert figure.evaluate(MARKS) != marks

        figure = drawn(page.locator("#step-2 figure"))
        figure.evaluate(MOVE, 1)  # Another count of actions is another spec.
        expect(figure.locator(".role-legend-label")).to_have_count(5)

        fleet = drawn(page.locator("#step-3 figure"))
        standing = [fleet.element_handle(), fleet.evaluate(MARKS)]
        page.wait_for_function(f"([figure, marks]) => ({MARKS})(figure) !== marks", arg=standing)
        page.reload()
        expect(first.locator(".answer")).to_contain_text("You chose: South-west")
    assert errors == [] and all(url.startswith((root.as_uri(), "data:", "blob:")) for url in asked)


def test_an_article_fits_a_phone_in_the_dark_under_a_base_path(page, root):
    page.set_viewport_size({"width": 390, "height": 844})
    page.emulate_media(color_scheme="dark")
    with serve_folder(root) as server:
        page.goto(f"{server.url}/course files/week 1/")
        page.get_by_role("link", name="Boats").click()
        page.get_by_text("Show the answer").click()
        expect(page.locator(".answer")).to_have_text("The answer is: North-east")
        for figure in page.locator("figure").all():
            drawn(figure)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        ink = page.locator(".role-title-text text").first.evaluate("text => getComputedStyle(text).fill")
        assert ink in ("rgb(232, 234, 238)", "currentcolor")
        assert page.evaluate("""document.fonts.load('1em KaTeX_AMS', 'E').then(fonts => fonts.length)""") == 1
