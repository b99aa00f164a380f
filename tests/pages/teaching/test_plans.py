import pytest

from pages.kit.continuous.settings import DT
from pages.teaching import plans
from tests.driver import visit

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


@pytest.mark.parametrize("name", ["paper", "exploration"])
def test_a_shipped_plan_fills_about_an_hour(name):
    plan = plans.load(name)
    assert 55 <= sum(step.minutes for step in plan.steps) <= 65
    assert all(step.note and step.answer for step in plan.steps)
    assert sum(step.predict for step in plan.steps) >= 4
    assert len(plan.homework) == 3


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
    ],
)
def test_a_mistake_names_its_step(old, new, message):
    with pytest.raises(ValueError, match=message):
        plans.parse("mine", PLAN.replace(old, new).encode())


def test_a_hosts_plan_can_be_taught(tmp_path, monkeypatch):
    (tmp_path / "mine.toml").write_text(PLAN)
    monkeypatch.setenv("BELLMAN_LAB_PLANS", str(tmp_path))
    app = visit("lecture?lecture=mine")
    next(button for button in app.button if button.label == "Start the lecture").click().run()
    assert app.title[0].value.startswith("What is left")
    assert app.query_params["dt"] == "0.3"


def test_a_prediction_hides_the_page_until_the_next_click():
    number = 1 + [step.predict for step in plans.load("paper").steps].index(True)
    app = visit(f"effective_solution?present=1&lecture=paper&lecture_step={number}")
    assert (app.title[0].value, len(app.get("vega_lite_chart"))) == ("Predict", 0)
    assert app.button(key="clicker-next").click().run().get("vega_lite_chart")


def test_an_unknown_lecture_still_draws_the_page():
    app = visit("rewards?present=1&lecture=absent")
    assert "no such lecture" in app.warning[0].value
    assert app.get("vega_lite_chart")
