from urllib.parse import urlencode

import pytest

from pages.settings import Values
from pages.shell import links
from pages.teaching import plans
from pages.teaching.places import screens
from pages.topics.continuous.settings import DT
from tests.driver import takeaway, visit, widget

PLAN = """
title = "Mine"
[[steps]]
title = "First"
link = "https://example.org/lab/effective_solution?dt=0.3"
question = "Why?"
[[steps]]
title = "Second"
link = "rewards?leaf_width=8"
question = "How?"
predict = true
"""
SECOND = '[[steps]]\ntitle = "Second"'


@pytest.mark.parametrize("name", plans.LECTURES)
def test_a_shipped_plan_fills_about_an_hour(name):
    plan = plans.load(name)
    assert 55 <= sum(step.minutes for step in plan.steps) <= 65
    assert all(step.note and (step.answer or step.slide) for step in plan.steps)
    predictions = [step for step in plan.steps if step.predict]
    assert len(predictions) >= 4 and all(step.before and step.choices for step in predictions)
    assert any(task.title.startswith("Prove") for task in plan.homework)
    assert any(task.number and task.vary for task in plan.homework)


def test_a_plan_saved_on_windows_takes_a_pasted_address():
    first, second = plans.parse("mine", PLAN.replace("\n", "\r\n").encode("utf-8-sig")).steps
    assert (first.page.name, first.values[DT], second.predict) == ("effective_solution", 0.3, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rewards?", "reward?", 'Step 2 .*Second.* links to "reward"'),
        ("leaf_width=8", "leaf_width=1", "Step 2 .*leaf_width must be a number from 4 to 4,096"),
        ("leaf_width=8", "leafwidth=8", 'Step 2 .*"leafwidth" is not a setting'),
        ('question = "How?"', "", "Step 2 .* needs its question"),
        ("predict = true", 'predict = "yes"', "Step 2 .*predict must be true or false"),
        ("predict = true", "predicts = true", 'Step 2 .* unknown field "predicts"'),
        ('"Why?"', '"Why?', "Step 1 is not valid TOML.* line 6"),
        ("Why?", "Why? " * 50, "Step 1 .* at most 160 characters"),
        ('title = "Mine"', "", "The plan needs its title"),
        (SECOND, SECOND.replace("[[steps]]", "[[step]]"), r"Step 2, at line 7, begins with \[\[step\]\]"),
        (SECOND, SECOND.replace("[[steps]]", "[steps]"), r"Step 2, at line 7, begins with \[steps\]"),
        (SECOND, '[[steps]] # two\ntitle = "Second', "Step 2 is not valid TOML"),
        ("predict = true", "minutes = -5", "Step 2 .*minutes must be 0 or more"),
        ("predict = true", f"minutes = {'9' * 5000}", "too many digits"),
        ("rewards?leaf_width=8", "regret?rank=16&horizon=3", "Step 2 .*raise horizon to at least 5"),
        ("rewards?", "rewardz/?", 'Step 2 .* links to "rewardz"'),
        ("rewards?", "http://[?", "Step 2 .*not an address"),
        ('"Mine"', "[" * 5000 + "]" * 5000, "nests its brackets too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_names_its_step(old, new, message):
    with pytest.raises(ValueError, match=message):
        plans.parse("mine", PLAN.replace(old, new).encode())


def test_a_hosts_plan_can_be_taught(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(PLAN, encoding="utf-8")
    monkeypatch.setenv("BELLMAN_LAB_PLANS", str(tmp_path))
    app = visit("lecture?lecture=mine")
    next(button for button in app.button if button.label == "Start the lecture").click().run()
    assert app.title[0].value.startswith("What is left")
    assert app.query_params["dt"] == "0.3"


@pytest.mark.slow
def test_a_prediction_keeps_the_earlier_picture_and_hides_the_answer():
    place = next(place for place in screens(plans.load("paper")) if place.asking)
    app = visit(links.relative_link(place.values, place.step.page))
    said = " ".join(part.value for part in app.markdown).replace("\\", "")
    assert (app.title[0].value, len(app.get("vega_lite_chart"))) == ("Predict", 2)
    assert "0.3 → 0.005" in said and place.step.title not in said and "98" not in said
    assert "98%" in takeaway(app.button(key="clicker-next").click().run())


def test_an_unknown_lecture_still_draws_the_page():
    app = visit("rewards?present=1&lecture=absent")
    assert "no such lecture" in app.warning[0].value
    assert app.get("vega_lite_chart")


@pytest.mark.parametrize(
    ("link", "page"),
    [("regret/?learners=olive", "regret"), ("https://example.org/lab/?dt=0.3", "home"), ("?dt=0.3", "home")],
)
def test_a_link_may_end_in_a_slash(link, page):
    assert plans.parse("mine", PLAN.replace("rewards?leaf_width=8", link).encode()).steps[1].page.name == page


def test_a_link_copied_during_a_lecture_leaves_the_lecture_behind():
    link = "rewards?present=1&lecture=paper&lecture_step=4&dt=0.3"
    task = f'[[homework]]\ntitle = "T"\nquestion = "Q"\nlink = "{link}"'
    (task,) = plans.parse("mine", (PLAN + task).encode()).homework
    assert links.encode(task.values, task.page) == links.encode(Values({DT: 0.3}), task.page)


def test_the_switch_only_enlarges_the_page():
    app = visit("lecture")
    widget(app, "lecture").set_value("exploration").run()
    app.query_params["menu"] = "1"
    app.switch_page("pages/bellman_rank.py").run()
    widget(app, "present").set_value(True).run()
    for shown in (app, visit(f"bellman_rank?{urlencode(app.query_params)}")):
        assert shown.title[0].value.startswith("When does a huge MDP")


def test_an_uploaded_plan_opens_in_another_session_and_a_step_on_lectures_keeps_the_clicker():
    name = plans.upload(PLAN.replace("https://example.org/lab/effective_solution?dt=0.3", "lecture").encode())
    app = visit(f"lecture?present=1&lecture={name}")
    assert app.button(key="clicker-next").click().run().title[0].value == "Predict"
    assert "has expired" in visit(f"lecture?lecture=upload-{'0' * 32}").warning[0].value


@pytest.mark.parametrize(
    ("query", "tab"), [("", "steps"), ("task=1", "homework"), ("task=1&lecture_tab=plan", "plan")]
)
def test_the_lectures_page_opens_on_the_links_tab_or_on_homework_for_a_task(query, tab):
    app = visit(f"lecture?lecture=paper&{query}")
    assert (bool(app.text_input), bool(app.file_uploader)) == (tab == "homework", tab == "plan")


def test_a_refused_plan_is_named_beside_the_one_still_in_use():
    app = visit("lecture?lecture_tab=plan")
    app.file_uploader[0].set_value(("good.toml", PLAN.encode(), "text/plain")).run()
    good = app.query_params["lecture"]
    app.file_uploader[0].set_value(("bad.toml", b"title = 1", "text/plain")).run()
    said = app.error[0].value.replace("\\", "")
    assert 'Could not use "bad.toml"' in said and 'still uses "good.toml"' in said
    assert good.startswith("upload-") and app.query_params["lecture"] == good
