import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd
import pytest

from pages.settings import Values
from pages.shell import links
from pages.shell.catalog import PAGES
from pages.teaching import plans, slides
from pages.teaching.places import Place
from pages.teaching.site.markup import Markup
from pages.ui.scene import Row, Scene, Table
from pages.ui.statements import STATEMENTS
from tests.driver import charts, visit
from tests.scenes import printed

ROOT = Path(__file__).parents[3]
PLAN = """
version = 2
title = "Mine"
[[steps]]
title = "Ranks"
link = "bellman_rank?rank=3"
slide = '''
First, with $d$ lanes:

$$
w \\cdot v
$$

- The rank is {{rank}}.
- Last.
'''
[[steps]]
title = "Ask"
link = "bellman_rank?rank=5"
question = "Now?"
predict = true
choices = ["Three", "Five"]
"""


def test_lines_come_one_click_at_a_time_with_the_pages_live_numbers():
    place = Place(plans.load(plans.upload(PLAN.encode())), 1)
    app = visit(links.relative_link(place.values, place.step.page))
    shown = []
    for _ in range(3):
        shown.append(app.get_by_key("slide").markdown[0].value)
        assert len(app.get("vega_lite_chart")) == 1
        app.button(key="clicker-next").click().run()
    assert shown[0].endswith("$$") and shown[1].endswith("The rank is 3.") and shown[2].endswith("Last.")
    assert app.title[0].value == "Predict"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 2", "", "uses choices, slide, so it needs version = 3"),
        ("version = 2", "version = 4", "version is 4"),
        ("version = 2", 'version = "2"', "version must be a whole number"),
        ("{{rank}}", "{{rnak}}", 'Step 1 .* no number "rnak". Its numbers are rank'),
        ('title = "Ranks"', 'statement = "nope"', 'no statement "nope"'),
        ('title = "Ranks"', 'title = "R"\nquestion = "?"', "is a slide, so it takes no question"),
        ("- Last.", "- More.\n" * 50, "1 to 40 paragraphs"),
        ("predict = true", "", "choices and before need predict"),
        ('"Three", ', "", "choices must be 2 to 5"),
        ('"Three"', "[3]", "choices must be 2 to 5"),
        ("predict = true", 'predict = true\nshow = ["lanes"]', '"lanes" is not a setting'),
        ("predict = true", 'predict = true\nbefore = "nowhere"', "Step 2 .*not a page"),
    ],
)
def test_a_mistake_names_its_step(old, new, message):
    with pytest.raises(ValueError, match=message):
        plans.parse("mine", PLAN.replace(old, new).encode())


@pytest.mark.parametrize("name", STATEMENTS)
def test_making_a_statement_inert_changes_only_spaces_and_every_formula_prints(name):
    text = STATEMENTS[name].text
    assert slides.inert(text).replace(" ", "") == text.replace(" ", "")
    plan = plans.parse("one", f'version = 2\ntitle = "T"\n[[steps]]\nstatement = "{name}"'.encode())
    assert "\n".join(plan.steps[0].slide) == text
    html = Markup().paragraphs(text)
    assert 'class="katex"' in html and not re.search(r"[$\\]|<code", html)


def test_every_statement_is_on_a_page():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "pages").rglob("*.py"))
    assert [name for name in STATEMENTS if f'"{name}"' not in source] == []
    assert {name for page in PAGES.values() for name in page.statements} <= set(STATEMENTS)


@pytest.mark.parametrize(
    "page", [page for page in PAGES.values() if page.numbers], ids=lambda page: page.name
)
def test_the_manual_lists_every_named_number(page):
    manual = (ROOT / "docs/numbers.md").read_text(encoding="utf-8")
    rows = "".join(re.findall(rf"^\| `{page.name}` .*", manual, re.MULTILINE))
    assert [name for name in page.numbers if f"`{name}`" not in rows] == []


@pytest.mark.parametrize("name", ["paper", "exploration"])
@pytest.mark.slow
def test_a_released_link_to_a_step_is_never_put_under_another_steps_question(name):
    old = plans.parse(name, (ROOT / f"tests/released/3a7e3fe/{name}.toml").read_bytes())
    for number, step in enumerate(old.steps, 1):
        place = {"present": 1, "lecture": name, "teaching": 1, "lecture_step": number, "revealed": 1}
        settings = links.encode(step.values, step.page)
        app = visit(f"{step.page.route}?{urlencode(settings | place)}", wait=False)
        assert app.title[0].value.replace("\\", "") == step.page.question
        assert settings.items() <= app.query_params.items()
        if app.query_params["teaching"] == "1":
            assert Place.of(links.decode(app.query_params)[0]).step.title == step.title


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.mark.slow
def test_a_handout_holds_its_figures_and_keeps_a_plans_text_as_text():
    nasty = r"""<script>1</script> <img src=x onerror=1> ![a](http://example.org/a.png) [b](http://example.org)
$\text{<img src=x onerror=1>}$ $\href{http://example.org}{c}$ $\frac{$"""
    plan = plans.parse("mine", PLAN.replace("Last.", nasty).replace("Now?", "<b>Now?</b>").encode())
    page = printed(plan)
    tags = Tags(page).found
    assert not {tag for tag, _ in tags} & {"script", "a", "b", "link", "iframe"}
    assert not any(key == "href" or key.startswith("on") for _, attrs in tags for key in attrs)
    assert [attrs["src"][:19] for tag, attrs in tags if tag == "img"] == ["data:image/svg+xml;"] * 5
    assert "The rank is 3." in page and "&lt;script&gt;" in page


@pytest.mark.parametrize(
    "page", [page for page in PAGES.values() if page.numbers], ids=lambda page: page.name
)
@pytest.mark.slow
def test_a_pages_scene_is_what_it_shows(page):
    values = Values() if page.name != "regret" else links.decode({"seeds": "1", "episodes": "100"})[0]
    scene, app = page.finished(values), visit(links.relative_link(values, page))
    assert scene.takeaway == app.get_by_key("takeaway").markdown[0].value
    assert set(scene.numbers) <= set(page.numbers)
    assert any(reading.text in scene.takeaway for reading in scene.numbers.values())


def plan_of_one_step(link):
    return plans.load(
        plans.upload(f'title = "T"\n[[steps]]\ntitle = "S"\nquestion = "Q"\nlink = "{link}"'.encode())
    )


@pytest.mark.slow
def test_a_step_that_links_to_a_tab_projects_and_prints_that_tab():
    plan = plan_of_one_step("noise?noise_tab=two_states&width=4&samples=64")
    place, (step,) = Place(plan, 1), plan.steps
    scene, app = step.page.finished(step.values), visit(links.relative_link(place.values, step.page))
    first_screen = step.page.finished(step.values.having(step.page.tab, ""))
    assert app.get_by_key("takeaway").markdown[0].value == scene.takeaway != first_screen.takeaway
    assert [set(tables) for _, tables in charts(app)] == [set(one.tables) for one in scene.figures.values()]
    page = printed(plan)
    assert Markup().paragraphs(scene.takeaway) in page
    assert re.findall(r'alt="A chart of (.*?)\. ', page) == list(scene.figures)


def test_a_tab_without_a_figure_is_printed_as_its_text_and_tables():
    plan = plan_of_one_step("notation?notation_tab=continuous_symbols")
    assert "<table" in printed(plan)
    table = Table(pd.DataFrame({"<b>name</b>": ["<script>" + "long " * 30 + "end"], "share": [1 / 3]}))
    page = printed(plan, Scene(above=[Row(["Words."], [table])]))
    assert all(text in page for text in ("Words.", "&lt;script&gt;", "long end", "0.3333<"))
    assert not {tag for tag, _ in Tags(page).found} & {"script", "b"}
