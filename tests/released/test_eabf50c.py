"""What users made with the release eabf50c still opens. The files in its folder never change."""

import inspect
import json
import shutil
import sys
import time
from operator import attrgetter
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from pages.shell import links
from pages.shell.catalog import BY_KEY, PAGES
from pages.teaching import homework, homework_panel, plans, rooms
from pages.teaching.marking import Marker
from pages.teaching.plan_defaults import FROZEN
from tests.driver import settled, takeaway, visit
import core
from core import continuous as ct
from core import episodic as ep
from core.episodic.learners.interface import Briefing
from core.episodic.worlds.gallery import Listed

FOLDER = Path(__file__).with_name("eabf50c")
SURFACE, LINKS, EXPECTED = (
    json.loads((FOLDER / f"{name}.json").read_bytes()) for name in ("surface", "links", "expected")
)
PLANS = list(EXPECTED["homework"])


def released_plan(name):
    return plans.parse(name, (FOLDER / f"{name}.toml").read_bytes())


def linked(name, key):
    values, faults = links.decode(dict(parse_qsl(urlsplit(LINKS[name]).query)))
    assert faults == []
    return values[BY_KEY[key]]


@pytest.fixture
def released_store(tmp_path, monkeypatch):
    monkeypatch.setenv("BELLMAN_LAB_STORE", shutil.copy(FOLDER / "store.sqlite3", str(tmp_path)))
    return tmp_path / "store.sqlite3"


@pytest.mark.parametrize("name", SURFACE["library"])
def test_a_documented_call_is_still_taken(name):
    """A parameter whose name the manual did not show is null: only its position counts."""
    released, signature = SURFACE["library"][name], inspect.signature(attrgetter(name)(core))
    names = [one for one in signature.parameters if one != "self"]
    assert all(old in (None, new) for old, new in zip(released["positional"], names, strict=False))
    positional = [None] * (len(released["positional"]) + ("self" in signature.parameters))
    signature.bind(*positional, **dict.fromkeys(released["keywords"]))


def test_every_route_named_number_and_link_key_is_still_offered():
    assert set(SURFACE["routes"]) <= {page.route for page in PAGES.values()}
    for name, numbers in SURFACE["numbers"].items():
        assert set(numbers) <= set(PAGES[name].numbers), name
    for key, texts in SURFACE["link_keys"].items():
        for text in texts:
            value, fault = BY_KEY[key].read(text)
            assert (BY_KEY[key].write(value), fault) == (text, None), key


def test_the_documented_attributes_are_still_there():
    problem, lock = ct.Problem(), ep.Lock()
    run = ct.train(problem, width=4, samples=64)
    documented = [
        (problem, "norms state_dim gamma dt noise names speed rewards next_states"),
        (run, "q status progress history problem settings sample"),
        (run.history[0], "step stage q train_loss held_out_loss path_norm"),
        (run.q.networks[0], "V W U u"),
        (ct.a_priori_bound(problem), "width_term dt_term sample_term total lambda_min"),
        (Briefing.of(lock), "shape start_values q policy errors"),
    ]
    assert [name for thing, names in documented for name in names.split() if not hasattr(thing, name)] == []


def test_a_network_with_units_gives_its_values():
    q, expected = ct.load_network(FOLDER / "network.json"), EXPECTED["network"]
    np.testing.assert_allclose(q(expected["states"]), expected["values"], rtol=1e-12)


def test_the_store_gives_back_its_tables_and_its_plan(released_store):
    rewards = linked("reward table", "table")
    assert rewards.names == ("été", "flat")
    assert ct.barron_norm(rewards.knots, rewards.columns[0]) == pytest.approx(EXPECTED["reward norm"])
    world = Listed(20, linked("table of transitions", "worlds_table"))
    assert ep.optimal_value(world) == pytest.approx(EXPECTED["best return"])
    assert plans.source(linked("plan", "lecture")) == (FOLDER / "plan.toml").read_bytes()


def test_the_store_gives_back_a_room_with_its_votes(released_store, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 0.0)  # The room expired 12 hours after it was opened.
    poll, choice = rooms.asked(EXPECTED["room"], "phone 1")
    assert (poll.choices, choice) == (("The left", "The right"), 1)
    assert rooms.tally(EXPECTED["room"], poll) == [1, 2]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("log", "200 transitions"),
        ("reward table", "été has Barron norm"),
        ("table of transitions", "12.2"),
        ("race", "Regret"),
    ],
)
def test_a_link_opens_as_it_was_sent(released_store, name, phrase):
    app = visit(LINKS[name])
    assert phrase in takeaway(app)
    assert not app.warning and not app.error
    assert dict(parse_qsl(urlsplit(LINKS[name]).query)).items() <= app.query_params.items()


@pytest.mark.slow
def test_a_stored_log_with_no_end_column_opens_and_is_asked_about(released_store):
    app = visit(LINKS["log of episodes with no end column"])
    (question,) = app.get_by_key("log-questions").radio
    assert "how the episodes stopped" in question.label and not app.warning and not app.error
    assert "200 transitions" in takeaway(settled(question.set_value(True).run()))
    assert "160 transitions" in takeaway(settled(app.radio[0].set_value(False).run()))


@pytest.mark.parametrize("name", PLANS)
def test_a_plan_opens_whole_and_finds_the_answers_kept_in_a_browser(name):
    plan, expected = released_plan(name), EXPECTED["homework"][name]
    assert len(plan.steps) == expected["steps"]
    assert homework_panel._name(plan) == expected["kept in the browser as"]


@pytest.mark.parametrize("name", plans.LECTURES)
def test_an_answer_file_belongs_to_todays_edition_of_its_lecture(name):
    work = homework.read_answers(plans.load(name), (FOLDER / "answers" / f"{name}.json").read_bytes())
    assert work.student == "S 1042"


@pytest.mark.slow
@pytest.mark.parametrize("name", PLANS)
def test_right_answers_still_get_full_marks(name):
    for plan in [released_plan(name), *([plans.load(name)] if name in plans.LECTURES else [])]:
        _, row = Marker(plan).row(FOLDER / "answers" / f"{name}.json")
        score = EXPECTED["homework"][name]["score"]
        assert (row["status"], row["score"], row["out of"]) == ("marked", score, score), row


def test_a_change_of_default_alters_neither_a_plan_nor_its_fingerprint(monkeypatch):
    gamma, dt = BY_KEY["gamma"], BY_KEY["dt"]
    monkeypatch.setitem(vars(gamma), "default", 0.99)  # One task names this value, and others leave γ out.
    monkeypatch.setitem(vars(dt), "default", 0.2)
    plan = plans.parse("read afresh", (FOLDER / "plan.toml").read_bytes())
    assert [(view.values[gamma], view.values[dt]) for view in plan.steps[0].views] == [
        (0.9, 0.3),
        (0.9, 0.005),
    ]
    assert plan.homework[0].values[dt] == 0.1
    assert homework.read_answers(plan, (FOLDER / "answers" / "plan.json").read_bytes()).student == "S 1042"


def test_the_frozen_defaults_are_those_of_the_release():
    assert {key: SURFACE["link_keys"][key][0] for key in FROZEN} == FROZEN


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("beyond", "half.status == 'finished'"),
        ("control", "cart.returns(run.q).mean() > cart.returns(None).mean() / 4"),
        ("exploration", "np.linalg.matrix_rank(errors) == 4 and curves.shape == mine.shape == (10, 2000)"),
        ("library", "abs(run.q(states) - ct.optimal_q(problem)(states)).max() < 0.1"),
        ("proof", "ct.optimal_loss(q, problem) < bound.total"),
        ("rewards", "problem.names == ('ramp', 'tent') and np.allclose(problem.norms, (1.5, 2.8))"),
        ("training", "np.allclose(ct.load_network('network.json')(states), run.q(states))"),
        ("worlds", "round(best, 4) == 0.7442 and curves.shape == (2, 200)"),
    ],
)
def test_a_program_in_the_manual_runs(name, outcome, tmp_path, monkeypatch):
    shutil.copy(FOLDER / "manual" / "rewards.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "bellman_lab.core", core)  # As the wheel names it.
    names = {"ct": ct, "np": np}  # The sample on rewards showed no import.
    exec((FOLDER / "manual" / f"{name}.py.txt").read_text(encoding="utf-8"), names)
    assert eval(outcome, names)
