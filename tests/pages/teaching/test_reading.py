from urllib.parse import urlencode

import pytest

from pages.teaching import plans
from pages.teaching.reading import bookmark
from pages.teaching.reading.content import pictured, verdict, words
from pages.topics.continuous.settings import DT
from pages.ui.scene import Scene
from tests.driver import charts, takeaway, unbroken, visit, widget

PLAN = b"""
version = 3
title = "*Boats*"
[[steps]]
title = "Slide"
link = "effective_solution?scenario=harbours&dt=0.3"
prose = "First."
slide = "One.\\n\\nTwo, {{agreement}}."
note = "SECRET"
[[steps]]
title = "Guess"
link = "effective_solution?scenario=harbours&dt=0.005"
prose = "Think."
question = "More?"
predict = true
choices = ["Yes", "No"]
correct = 1
answer = "Because."
afterwards = "Now {{agreement}}."
slider = "dt"
stops = [0.005, 0.1, 0.3]
note = "SECRET"
[[steps]]
title = "Press"
link = "basics?basics_view=backup"
prose = "After {{backups}} backups."
"""
SLIDE, GUESS, _ = plans.parse("boats", PLAN).steps
SCENE = Scene({"a": "A", "b": "B"}, "Finding.", numbers={"agreement": "7%"})


@pytest.fixture
def link(tmp_path, monkeypatch):
    (tmp_path / "boats.toml").write_bytes(PLAN)
    monkeypatch.setenv("BELLMAN_LAB_PLANS", str(tmp_path))
    return "lecture?lecture=boats&reading=1"


def text(app):
    return "\n".join(one.value for one in app.markdown)


def test_a_slide_shows_whole_after_its_prose_beside_one_picture():
    assert words(SLIDE, SCENE.numbers).prose == "First.\n\nOne.\n\nTwo, 7%."
    assert words(SLIDE, {}).prose.endswith("Two, ….")
    assert pictured(SLIDE, SCENE) == Scene({"a": "A"}, numbers=SCENE.numbers)


def test_an_open_question_gives_nothing_away():
    assert words(GUESS, SCENE.numbers, choice=1) == ("Think.", "", "", "")
    assert words(GUESS, SCENE.numbers, answered=True)[2:] == ("Because.", "Now 7%.")
    assert not pictured(GUESS, SCENE).takeaway
    assert pictured(GUESS, SCENE, answered=True) == SCENE


def test_a_verdict_names_the_right_choice():
    assert verdict(GUESS, 1) == "**Right.** You chose: Yes"
    assert verdict(GUESS, 2) == "**Not quite.** You chose: No  \nThe answer is: Yes"
    assert verdict(GUESS, 0) == verdict(GUESS, 5) == "The answer is: Yes"


def test_a_link_holds_the_step_and_only_what_the_reader_moved(link):
    query = {"lecture": "boats", "reading": "1", "lecture_step": "2"}
    assert bookmark.opened(query)[DT] == 0.005
    moved = query | {"dt": DT.write(DT.default)}
    assert bookmark.query_of(bookmark.opened(moved | {"present": "1", "teaching": "1"})) == moved
    assert bookmark.query_of(bookmark.opened(moved | {"menu": "lecture,reading"})) == query


def test_a_reader_answers_then_moves_the_slider_and_reloads(link):
    app = visit(f"{link}&lecture_step=2")
    assert len(charts(app)) == 2 and not app.select_slider and not app.sidebar.children
    assert "Because" not in text(app)
    unbroken(app.button(key="choice:2").click().run())
    assert "Not quite" in text(app) and "Now 98%" in text(app) and "SECRET" not in text(app)
    unbroken(widget(app, "dt").set_value(0.3).run())
    assert "Now 42%" in text(app) and "42%" in takeaway(app)
    assert text(visit(f"effective_solution?{urlencode(app.query_params)}")) == text(app)


def test_a_step_without_a_slider_has_its_pages_buttons(link):
    app = visit(f"{link}&lecture_step=3")
    (press,) = (one for one in app.button if one.label == "Back up once")
    assert "After 1 backups." in text(unbroken(press.click().run()))
    assert not app.select_slider


def test_past_the_last_step_the_other_plans_are_offered(link):
    app = visit(f"{link}&lecture_step=99")
    assert app.title[0].value == "You have reached the end"
    assert {plans.load(name).title for name in plans.SHIPPED} <= {
        one.proto.label.replace("\\", "") for one in app.get("page_link")
    }


def test_a_plan_that_the_server_lacks_leaves_the_page_and_a_warning():
    app = visit("notation?lecture=nothing&reading=1")
    assert "no such lecture" in app.warning[0].value
    assert app.title[0].value.startswith("What do the symbols")
