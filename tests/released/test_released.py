"""What was released keeps working. Each folder here holds files that its commit made; they never change."""

import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from pages.shell import links
from pages.shell.catalog import BY_KEY
from pages.teaching import plans
from tests.driver import APP, takeaway, visit
from tests.released import surface
from core import continuous as ct
from core import episodic as ep

FIRST = Path(__file__).with_name("3a7e3fe")
SURFACES = {
    path.parent.name: json.loads(path.read_bytes()) for path in Path(__file__).parent.glob("*/surface.json")
}
LINKS = json.loads((FIRST / "links.json").read_bytes())
RENAMED = {("episodic.regret", "lock"): "mdp", ("episodic.bellman_error_matrix", "lock"): "mdp"}


def assert_takes_the_same_calls(name, released, now):
    """Positions, names and defaults stay, and whatever is new is optional. A rename keeps the keyword."""
    defaults = {parameter: default for parameter, _, default in now}
    for position, (parameter, kind, default) in enumerate(released):
        assert parameter in defaults and default in (None, defaults[parameter]), (name, parameter)
        if kind != "KEYWORD_ONLY":
            assert now[position][:2] == [RENAMED.get((name, parameter), parameter), kind], (name, parameter)
    assert all(defaults[new] is not None for new in defaults.keys() - {one[0] for one in released}), name


def test_the_lock_is_still_taken_by_position_and_by_its_keyword():
    lock = ep.Lock()
    by_keyword = ep.regret(lock=lock, learner="ucbvi", episodes=30, seeds=1)
    assert (by_keyword == ep.regret(lock, "ucbvi", episodes=30, seeds=1)).all()
    assert (ep.bellman_error_matrix(lock=lock, step=5) == ep.bellman_error_matrix(lock, step=5)).all()


@pytest.mark.parametrize("commit", SURFACES)
def test_every_released_name_route_and_link_key_is_still_offered(commit):
    released, library = SURFACES[commit], surface.library()
    for name, entry in released["library"].items():
        if isinstance(entry[0], str):
            assert set(entry) <= set(library[name])
        else:
            assert_takes_the_same_calls(name, entry, library[name])
    assert set(released["routes"]) <= set(surface.routes())
    for key, entry in released["link_keys"].items():
        setting = BY_KEY[key]
        for text in (entry["default"], *entry["accepts"]):
            value, fault = setting.read(text)
            assert (setting.write(value), fault) == (text, None), key
        # A lecture plan's links leave keys out, so a default is a promise too.
        assert setting.write(setting.default) == entry["default"], key


def test_the_documented_attributes_are_still_there():
    problem, lock = ct.Problem(), ep.Lock()
    run = ct.train(problem, width=4, samples=64)
    documented = [
        (problem, "norms state_dim gamma dt names speed rewards next_states"),
        (run, "q status progress history problem settings sample"),
        (run.history[0], "step stage q train_loss held_out_loss path_norm"),
        (run.q.networks[0], "V W U u"),
        (ct.a_priori_bound(problem), "width_term dt_term sample_term total lambda_min"),
        (lock.hypotheses, "shape start_values q policy errors"),
    ]
    assert [name for thing, names in documented for name in names.split() if not hasattr(thing, name)] == []


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("training", "It has found Q"),
        ("table", "été has Barron norm **B = 9**"),
        ("horizon held", "**42%** of states"),
        ("lock", "300 observations and 5 lanes, the Q-type errors at step 4 have **rank 35**"),
        ("lecture step", "**6 ReLUs**"),
    ],
)
@pytest.mark.slow
def test_a_released_link_opens_as_it_was_sent(name, phrase):
    app = visit(LINKS[name])
    assert phrase in takeaway(app)
    assert not app.warning
    sent = dict(parse_qsl(urlsplit(LINKS[name]).query))
    if sent.pop("lecture_step", None):  # The step that has these settings may have another number.
        step = plans.load(sent["lecture"]).steps[int(app.query_params["lecture_step"]) - 1]
        assert step.page.route == urlsplit(LINKS[name]).path.strip("/")
    assert sent.items() <= app.query_params.items()


def test_a_released_table_reads_the_same_from_its_file_and_its_link():
    values, _ = links.decode(dict(parse_qsl(urlsplit(LINKS["table"]).query)))
    problem = ct.Problem.from_table(FIRST / "rewards.csv")
    assert problem.source == values[BY_KEY["table"]]
    assert problem.names == ("été", "=1+1", "flat")
    assert problem.rewards([[1.0]]).tolist() == [[0.5, 1 / 3, 0.2]]


def test_a_released_network_gives_its_values():
    (values,) = ct.load_network(FIRST / "network.json")([[0.25]])
    assert values == pytest.approx([2.6656874711281873, 2.630313719669581, 2.819524167622753], rel=1e-12)


@pytest.mark.parametrize(
    ("name", "steps", "question"), [("paper", 12, "Why does"), ("exploration", 14, "A lock")]
)
def test_a_released_plan_opens_whole(name, steps, question):
    plan = plans.parse(name, (FIRST / f"{name}.toml").read_bytes())
    assert (len(plan.steps), len(plan.homework)) == (steps, 3)
    assert question in plan.steps[0].question


@pytest.mark.slow
def test_a_released_script_prints_its_numbers():
    script = (FIRST / "reproduce.py.txt").read_text(encoding="utf-8")
    printed = subprocess.run(
        [sys.executable, "-"], input=script, cwd=APP.parent, capture_output=True, encoding="utf-8", check=True
    ).stdout
    found = dict(re.findall(r"(.+): (.+)", printed))
    assert found.pop("status") == "finished"
    # Another processor rounds differently, and training magnifies that.
    assert list(map(float, found.values())) == pytest.approx([0.0009998, 0.999, 1.621e-6, 284.1], rel=0.25)
