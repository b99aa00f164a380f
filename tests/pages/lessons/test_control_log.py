"""A visitor's log on the Control page: its upload, questions, roles and limits."""

import io
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as some

from pages.jobs.budget import Budget
from pages.lessons.control import ANSWERS, GAMMA, MAX_COORDINATES, METHOD, WIDTH, log_reading
from pages.lessons.control.answers import ROLE_LETTERS, Answers
from pages.settings import upload_store
from pages.ui.text import plain
from tests.control_logs import LOG_PAGE, episodes, log_link, walk, width_slider
from tests.driver import charts, settled, takeaway, visit
from core import continuous as ct
from core.continuous.problems.log_table import MAX_ROWS, ROLES
from core.continuous.training.cost import cost_of_shape, fitting_cost, survey_cost
from core.continuous.training.schedule import Shape, thin_width

FILE, REFUSAL = "file:control_log", "refusal-control_log"


def upload(app, content, name="log.csv"):
    return settled(app.file_uploader(key=FILE).upload(name, content).run())


def press(app, label):
    return settled(next(button for button in app.button if button.label == label).click().run())


def set_role(app, column, role):
    app.session_state["log roles"] = True
    next(box for box in app.run().selectbox if box.label == plain(column)).set_value(role)
    return settled(app.run())


def summary(app):
    return app.get_by_key("log-reading").markdown[0].value.replace("**", "")


def trains(app):
    return any("(both estimated)" in text.value for text in app.markdown)


def table(app, name):
    return next(tables[name] for _, tables in charts(app) if name in tables)


@pytest.mark.slow
def test_a_log_trains_travels_in_the_link_and_survives_a_bad_one():
    app = press(visit("control?control_system=log&control_width=8"), "Use the example")
    said = takeaway(app)
    assert "From 4,096 transitions" in said
    assert set(table(app, "regions")["action"]) <= set(ct.System.pendulum().action_names)
    app.text_area[0].set_value("x,action,reward,next_x\n" + "0,stay,0,0\n" * 60 + "1,*go*,0,1")
    refusal = press(app, "Use the pasted log").get_by_key(REFUSAL).error[0].value
    assert "has 1 row" in refusal and "still uses the example" in refusal
    assert takeaway(app) == takeaway(visit(f"control?{urlencode(app.query_params)}")) == said
    assert "has expired" in visit(f"control?control_system=log&control_log={'0' * 32}").error[0].value


@pytest.mark.slow
@pytest.mark.parametrize("coordinates", [1, 3])
def test_a_log_of_any_dimension_is_drawn_over_the_coordinates_chosen(coordinates):
    rng, names = np.random.default_rng(0), ["a.b", "<i>", "c"][:coordinates]
    log = pd.DataFrame(rng.random((200, coordinates)) * [10, 20, 30][:coordinates], columns=names)
    log = log.assign(episode=np.arange(200) // 20, action=rng.integers(2, size=200), reward=log["a.b"])
    log["terminated"] = False
    app = visit("control?control_system=log&control_width=4&control_up=3")
    settled(app.file_uploader(key=FILE).upload("log.csv", log.to_csv().encode()).run())
    if coordinates == 1:
        assert table(app, "lines")["x"].max() == pytest.approx(10, abs=0.5)
    else:
        next(box for box in app.selectbox if box.label == "Up").set_value(3).run()
        assert table(settled(app), "regions")[["x_end", "y_end"]].max().tolist() == pytest.approx(
            [10, 30], abs=0.5
        )


@given(
    some.dictionaries(some.integers(0, 139), some.sampled_from(list(ROLES))),
    some.sampled_from([True, False, None]),
)
def test_any_answers_come_back_from_a_link_of_at_most_a_letter_a_column(roles, ended):
    answers = Answers(episodes_end=ended).with_roles(roles)
    assert ANSWERS.read(ANSWERS.write(answers)) == (answers, None)
    assert len(urlencode({"": ANSWERS.write(answers)})) <= 145


def test_version_1_of_the_answers_keeps_its_meaning_and_covers_every_role():
    roles = "state next_state action reward episode step environment terminated truncated ignore"
    assert ANSWERS.read("1.n.snarekvtli")[0] == Answers(tuple(enumerate(roles.split())), False)
    roles = "done time start last terminal_state discount arrival_action arrival_reward"
    assert ANSWERS.read("1.-.dcfzxgbp")[0] == Answers(tuple(enumerate(roles.split())))
    assert ANSWERS.write(Answers((), True).with_roles(dict.fromkeys(range(2, 66), "state"))) == "1.y.2-64s"
    assert ROLE_LETTERS.keys() == ROLES.keys() and len(set(ROLE_LETTERS.values())) == len(ROLES)


@pytest.mark.parametrize("text", ["2.y.s", "1.y.s3", "1.y.?", "1.y.0s", "1.y.9999s9999s", "y"])
def test_damaged_answers_are_dropped_whole_and_reported(text):
    answers, fault = ANSWERS.read(text)
    assert answers == Answers() and "damaged" in fault


@pytest.mark.slow
def test_the_page_asks_how_episodes_stopped_before_it_trains_and_the_link_carries_the_answer():
    app = upload(visit(LOG_PAGE), episodes(0))
    assert not trains(app) and not app.error
    settled(app.radio[0].set_value(True).run())
    assert "200 transitions, 40 ends and 0 dropped rows" in summary(app)
    shared = visit(f"control?{urlencode(app.query_params)}")
    assert (summary(shared), takeaway(shared)) == (summary(app), takeaway(app))
    settled(app.radio[0].set_value(False).run())
    assert "160 transitions, 0 ends and 40 dropped rows" in summary(app)

    assert trains(upload(app, episodes(0), "the same again.csv"))
    assert not trains(upload(app, episodes(1))) and "control_answers" not in app.query_params


@pytest.mark.slow
def test_a_wrong_role_is_changed_back_and_the_file_is_parsed_once_throughout(monkeypatch):
    parses, open_log = [], log_reading.open_log
    monkeypatch.setattr(
        log_reading, "open_log", lambda file, **options: parses.append(file) or open_log(file, **options)
    )
    name = "*y* :red[z] <b>"
    log = episodes(2, terminated=np.arange(200) % 5 == 4, **{name: np.random.default_rng(9).random(200)})
    app = upload(visit(LOG_PAGE), log)
    before, losses = (summary(app), takeaway(app)), table(app, "lines")
    assert f"{plain(ROLES['state'])}: x, {plain(name)}" in summary(app)

    assert f"{plain(ROLES['ignore'])}: {plain(name)}" in summary(set_role(app, name, "ignore"))
    assert not table(app, "lines").equals(losses)
    assert set_role(app, "reward", "ignore").error and not trains(app)
    assert f"{plain(ROLES['action'])}: action" in summary(app)
    assert trains(set_role(app, "reward", "reward")) and not app.error
    press(app, "Forget my answers")
    assert (summary(app), takeaway(app)) == before and table(app, "lines").equals(losses)
    assert trains(press(app, "New seed")) and len(parses) == 1


@pytest.mark.slow
def test_a_column_that_could_be_either_is_asked_about():
    flag = np.random.default_rng(0).random(200) < 0.2
    app = upload(visit(LOG_PAGE), episodes(3, terminated=np.arange(200) % 5 == 4, lucky=flag))
    (box,) = app.get_by_key("log-questions").selectbox
    assert "lucky" in box.label and box.value is None and not trains(app)
    assert trains(settled(box.set_value("ignore").run()))


@pytest.mark.slow
def test_a_link_with_only_a_stored_logs_hash_is_asked_what_an_upload_is():
    plain_log, open_ended = episodes(4, terminated=np.arange(200) % 5 == 4), episodes(4)
    assert trains(visit(f"{LOG_PAGE}&control_log={upload_store.put(plain_log, 'log')}"))
    linked = visit(f"{LOG_PAGE}&control_log={upload_store.put(open_ended, 'log')}")
    assert linked.radio[0].label == upload(visit(LOG_PAGE), open_ended).radio[0].label


@pytest.mark.slow
def test_a_refusal_names_both_logs_and_a_role_can_mend_it():
    ends, rng = np.arange(200) % 5 == 4, np.random.default_rng(5)
    app = upload(visit(LOG_PAGE), episodes(5, terminated=ends), "good.csv")
    said = takeaway(app)
    wide = episodes(5, terminated=ends, **{f"y{axis}": rng.random(200) for axis in range(64)})
    refusal = upload(app, wide, "wide.csv").get_by_key(REFUSAL).error[0].value
    assert all(plain(part) in refusal for part in ('use "wide.csv"', "65", 'still uses "good.csv"'))
    assert takeaway(app) == said and upload_store.get(upload_store.name_of(wide), "log") is None
    press(app, "Open it anyway, and set its columns' roles")
    assert trains(set_role(app, "y0", "ignore")) and not app.error


@pytest.mark.slow
def test_a_reward_under_another_name_is_refused_at_the_header_and_a_role_mends_it():
    frame = pd.read_csv(io.BytesIO(episodes(8, terminated=np.arange(200) % 5 == 4)))
    app = upload(visit(LOG_PAGE), frame.rename(columns={"reward": "pay"}).to_csv().encode())
    assert "reward" in app.error[0].value
    press(app, "Open it anyway, and set its columns' roles")
    assert trains(set_role(app, "pay", "reward")) and not app.error
    assert "Ignored: column 1" in summary(app)


@pytest.mark.slow
def test_too_many_coordinates_are_refused_before_a_faulty_row_is_reached():
    names = [f"{prefix}x{axis}" for prefix in ("", "next_") for axis in range(65)]
    rows = [",".join([*names, "action", "reward"]), *["1," * 131 + "1"] * 2000, "1," * 140]
    assert "65 coordinates" in upload(visit(LOG_PAGE), "\n".join(rows).encode()).error[0].value


@pytest.mark.slow
def test_a_log_with_next_states_trains_without_ends_and_offers_them():
    app = upload(visit(LOG_PAGE), episodes(9, next_x=np.random.default_rng(1).random(200)))
    assert "200 transitions, 0 ends" in summary(app) and app.radio[0].value is False
    assert "read as cut short" in takeaway(app)
    assert "200 transitions, 40 ends" in summary(settled(app.radio[0].set_value(True).run()))


@pytest.mark.slow
def test_a_log_whose_only_signal_is_its_ends_is_asked_about_them():
    app = upload(visit(LOG_PAGE), episodes(9, next_x=np.random.default_rng(1).random(200), reward=1))
    assert not trains(app) and app.radio[0].value is None
    assert "200 transitions, 40 ends" in summary(settled(app.radio[0].set_value(True).run()))


@pytest.mark.slow
def test_a_full_store_refuses_a_log_that_is_opened_anyway(monkeypatch):
    app = upload(visit(LOG_PAGE), b"x,action,pay,next_x\n" + b"1,0,1,2\n" * 200)
    monkeypatch.setenv("BELLMAN_LAB_STORE_MB", "0.001")
    assert "larger than" in press(app, "Open it anyway, and set its columns' roles").error[0].value


@pytest.mark.parametrize("careful", [False, True])
@pytest.mark.parametrize("coordinates", [1, 12, 13, 30, MAX_COORDINATES])
def test_the_largest_log_within_the_limits_trains_within_the_default_budget(coordinates, careful):
    rows = min(MAX_ROWS, log_reading.MAX_NUMBERS // coordinates)
    shape = Shape(log_reading.MAX_ACTIONS, coordinates + 1, WIDTH.stops[0], rows)
    assert Budget.of_host().share(fitting_cost(shape, GAMMA.default, METHOD.default, careful=careful)) <= 1


@pytest.mark.parametrize("method", METHOD.options)
def test_a_fit_costs_more_than_its_methods_own_work(method):
    shape = Shape(3, 3, 32, 4096)
    added = (
        fitting_cost(shape, 0.95, method, careful=False).seconds - cost_of_shape(shape, 0.95, method).seconds
    )
    assert added > survey_cost(shape).seconds > 0


def test_a_thin_cartpole_log_of_the_most_rows_is_widened_within_the_default_budget():
    shape = Shape(2, 5, thin_width(2), MAX_ROWS)
    assert Budget.of_host().share(fitting_cost(shape, 0.99, "fitted", careful=True)) <= 1


@pytest.mark.slow
def test_a_log_past_the_budget_is_narrowed_at_auto_and_refused_at_a_width_that_was_set(monkeypatch):
    narrow = fitting_cost(Shape(2, 2, 8, 400), 0.95, "fitted", careful=False)
    monkeypatch.setenv("BELLMAN_LAB_MAX_SECONDS", str(narrow.seconds))
    link = log_link(walk(lambda x, actions: -x))
    app = visit(link)
    assert trains(app) and not app.error and width_slider(app).label == "Network width: 8"
    assert any("lowered from 32 to 8" in caption.value for caption in app.caption)
    assert "Lower the network width" in visit(f"{link}&control_width=24").error[0].value


@pytest.mark.slow
def test_a_log_of_too_many_numbers_trains_on_a_sample_that_keeps_its_rare_action(monkeypatch):
    monkeypatch.setattr(log_reading, "MAX_NUMBERS", 60)
    log = episodes(7, terminated=np.arange(200) % 5 == 4, action=(np.arange(200) % 20 == 0) * 1)
    assert "From a random 60 of the 200 transitions" in takeaway(upload(visit(LOG_PAGE), log))
    assert log_reading.read(upload_store.name_of(log), Answers()).data.actions.sum() == 10
