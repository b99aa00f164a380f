"""The Training page."""

import io
import re
import subprocess
import sys
from urllib.parse import urlencode

import numpy as np
import pytest
import streamlit as st

from pages.jobs.run_task import Results
from pages.lessons.training import PAGE, TAB
from pages.lessons.training.scene import _optimiser_advice
from pages.topics.continuous.curves import line_states
from pages.topics.continuous.settings import TABLE
from pages.ui import player
from pages.ui.text import percent
from tests.claims import finish
from tests.driver import APP, charts, settled, takeaway, visit, widget
from tests.scenes import values_of
from core import continuous as ct
from core.continuous.experiments.assessment import measure_fit
from core.continuous.problems.rewards import Curves
from core.continuous.proof.bounds import lambda_min
from core.continuous.training import TrainSettings

QUICK = "width=8&samples=512"
ODD_NAMES = ('"); print("status: run', "{x} **b** \\ é'")
OWN_TABLE = urlencode(
    {
        "scenario": "table",
        "table": TABLE.write(Curves(ODD_NAMES, (0.0, 1 / 3, 1.0), ((0.1, 0.7, -0.3), (1e-5, 0.2, 0.9)))),
    }
)


def table(app, name, chart=0):
    return [tables[name] for _, tables in charts(app) if name in tables][chart]


def gap(app):
    curves = table(app, "curves")
    return np.abs(curves["line"] - curves["band"]).max()


def scene_of(query, tab=""):
    return PAGE.finished(values_of(query).having(TAB, tab), finish)


def files(query):
    """The network and the script that the last tab offers. It also shows that script."""
    row, _, code = scene_of(query, "files").above
    network, script = (download.content() for download in row.columns[0])
    assert code.text == script
    return ct.load_network(io.BytesIO(network)), script


def assert_drawn(network, curves):
    np.testing.assert_allclose(network(curves["state"].unique()[:, None]).T.ravel(), curves["line"])


@pytest.mark.slow
def test_training_starts_by_itself_and_lands_on_q_star():
    app = visit("training")
    assert "It has found Q" in takeaway(app)
    assert gap(app) < 0.05
    last = table(app, "lines").groupby("series")["value"].last()
    assert last["held-out"] < 1e-4 * last["zero network"]
    assert scene_of("").numbers["loss"].value == last["held-out"]
    assert any("(2, 32, 3, 3)" in text.value for text in app.markdown)
    blocks = table(app, "lines", 1).pivot(index="state", columns="series", values="value")
    np.testing.assert_allclose(
        blocks.drop(columns="sum").sum(axis=1), table(app, "curves")["line"][: len(blocks)]
    )
    assert [column.weight for column in app.columns if column.get("vega_lite_chart")] == pytest.approx(
        [2 / 3, 1 / 3]
    )


@pytest.mark.parametrize(("asked", "action"), [(2, "a2"), (16, "a4")])
@pytest.mark.slow
def test_the_blocks_are_those_of_the_action_in_the_link(asked, action):
    lines = (
        scene_of(f"{QUICK}&training_action={asked}", "network")
        .figures["what each block adds"]
        .tables["lines"]
    )
    curves = scene_of(QUICK).figures["network and Q*"].tables["curves"]
    np.testing.assert_allclose(
        lines.query("series == 'sum'")["value"], curves[curves["action"] == action]["line"]
    )


@pytest.mark.slow
def test_scrubbing_goes_back_and_a_new_seed_starts_afresh():
    app = visit(f"training?{QUICK}")
    ending = takeaway(app)
    widget(app, "training_step").set_value(0).run()
    assert takeaway(app).startswith("Step 0 (start)")
    assert not table(app, "curves")["line"].any()

    settled(app.button(key="new seed").click().run())
    assert app.query_params["seed"] in ("1", ["1"])
    assert not takeaway(app).startswith("Step")
    assert takeaway(app) != ending


@pytest.mark.slow
def test_replay_walks_through_every_checkpoint_and_stops_at_the_last(monkeypatch):
    app = visit(f"training?{QUICK}")
    ending, steps = takeaway(app), []
    due = []

    def every(seconds, action):
        if due and due.pop():
            action()
            st.rerun()

    monkeypatch.setattr(player, "every", every)
    app.button(key="play").click().run()
    while app.button(key="play").label == "Pause":
        steps.append(int(table(app, "here")["step"][0]))
        due.append(True)
        app.run()
    assert steps == list(range(table(app, "lines")["step"].max()))
    assert takeaway(app) == ending


@pytest.mark.slow
def test_a_run_can_be_stopped_and_run_again():
    app = visit("training?method=adam&seed=77", wait=False)
    app.button(key="stop:main-run").click().run()
    assert not app.get("progress")
    assert "found" not in takeaway(app)
    app.button(key="again:main-run").click().run()
    assert app.get("progress")
    app.button(key="stop:main-run").click().run()


@pytest.mark.parametrize(
    ("query", "phrases"),
    [
        (f"penalty={lambda_min(ct.Problem())}", ["shrunk the network to nothing"]),
        ("penalty=0.0001", ["No better than a constant", "smaller λ"]),
        ("method=adam&learning_rate=1", ["Adam diverged", "smaller η"]),
        ("norms=50,50,50,50&width=4", ["A poor fit", "larger width"]),
        ("state_dim=8&samples=256", ["poor steering", "more samples"]),
        ("state_dim=32&norms=3,4,5,6", ["No better than a constant", "see Coverage"]),
    ],
)
@pytest.mark.slow
def test_a_failure_is_called_one_with_what_to_try(query, phrases):
    said = scene_of(query).takeaway
    assert [phrase for phrase in phrases if phrase not in said] == []


@pytest.mark.slow
def test_adam_puts_the_learning_rate_beside_the_step_size():
    def row(query):
        return [
            slider.label
            for slider in visit(f"training?{query}", wait=False).get_by_key("controls").select_slider
        ]

    assert row(QUICK) == ["Network width", "Step size Δt"]
    assert row("method=adam&learning_rate=1")[1:3] == ["Step size Δt", "Learning rate η"]


@pytest.mark.slow
def test_the_harbours_show_a_boat_under_each_policy():
    figures = scene_of("scenario=harbours&start_x=0.6&start_y=0.5").figures
    for name in ("policy of the network", "policy of Q*"):
        path = figures[name].tables["boat"][["s1", "s2"]].to_numpy()
        np.testing.assert_allclose(path[[0, -1]], [[0.6, 0.5], [1, 1]], atol=0.05)


@pytest.mark.parametrize("query", ["", "state_dim=5", "scenario=harbours", OWN_TABLE], ids=lambda q: q[:14])
@pytest.mark.slow
def test_every_tab_draws_and_the_script_reproduces_the_page(query):
    link = f"{QUICK}&gamma=0.8&dt=0.2&seed=3&{query}"
    first, steering = scene_of(link), scene_of(link, "steering").figures
    assert len(scene_of(link, "network").figures["what each block adds"].tables["lines"])
    assert scene_of(link, "penalty").figures["path norm"].tables["lines"]["value"].min() > 0
    assert steering["policy agreement"].tables["lines"]["value"].between(0, 1).all()
    error = steering["error to Q*"].tables["lines"]["value"].iloc[-1]
    held_out = first.figures["loss"].tables["lines"].groupby("series")["value"].last()["held-out"]

    _, script = files(link)
    printed = subprocess.run(
        [sys.executable, "-"], input=script, cwd=APP.parent, capture_output=True, encoding="utf-8", check=True
    ).stdout
    found = dict(re.findall(r"(.+): (.+)", printed))
    assert (len(printed.splitlines()), found.pop("status")) == (5, "finished")
    assert float(found["held-out loss"]) == held_out
    assert float(found["error to Q*"]) == pytest.approx(error, rel=1e-9)
    assert f"**{percent(float(found['policy agreement']))}** of states" in first.takeaway
    assert float(found["path norm"]) > 0


@pytest.mark.slow
def test_the_downloaded_network_is_the_one_drawn():
    assert_drawn(files(QUICK)[0], scene_of(QUICK).figures["network and Q*"].tables["curves"])


@pytest.mark.slow
def test_a_run_past_the_budget_is_refused_with_the_setting_to_lower():
    app = visit(f"training?norms={','.join(['9'] * 16)}&width=128&samples=32768&state_dim=32")
    assert "Lower the" in app.error[0].value
    assert not charts(app)


@pytest.mark.slow
def test_the_file_the_script_and_the_tabs_follow_the_step_on_show():
    app = visit(f"training?{QUICK}&training_tab=steering")
    said = takeaway(widget(app, "training_step").set_value(3).run())
    assert table(app, "lines", 1)["step"].max() == 3
    link = urlencode(app.query_params)
    assert scene_of(link).takeaway == said
    (network, script), names = files(link), {}
    exec(script, names)
    assert f"**{percent(measure_fit(names['run'].problem, names['run'].q).error)}** from" in said
    assert_drawn(network, table(app, "curves"))


@pytest.mark.slow
def test_after_stop_the_script_and_the_link_end_where_the_page_did():
    app = visit("training?method=adam&seed=78&training_tab=files", wait=False)
    while "(Adam)" not in takeaway(app):
        app.run()
    app.button(key="stop:main-run").click().run()
    names = {}
    exec(app.code[0].value, names)
    last = names["run"].history[-1]
    assert takeaway(app).startswith(f"Step {last.step:,} (Adam)") and last.step < 3000
    assert f"**{percent(measure_fit(names['run'].problem, last.q).error)}** from" in takeaway(app)
    assert app.query_params["training_step"] == str(last.step)


@pytest.mark.parametrize(
    ("method", "rate", "phrases"),
    [
        ("adam", 0.001, ["larger η", "target network"]),
        ("adam", 0.01, ["best range", "target network"]),
        ("adam_target", 0.1, ["smaller η", "residual minimisation"]),
    ],
)
def test_advice_on_adam_gives_a_direction(method, rate, phrases):
    advice = _optimiser_advice(TrainSettings(method=method, learning_rate=rate))
    assert [phrase for phrase in phrases if phrase not in advice] == []


@pytest.mark.parametrize(
    "query",
    ["training_action=16", "state_dim=32&norms=3,4", "scenario=harbours&method=fitted", OWN_TABLE],
    ids=lambda query: query[:14],
)
@pytest.mark.slow
def test_the_parts_drawn_add_up_to_the_network_that_is_judged(query):
    values = values_of(f"{QUICK}&training_view=network&{query}")
    scene, run = PAGE.finished(values, finish), PAGE.results(values, finish)["run"]
    tables = scene.figures["the network"].tables
    *parts, total = tables["curves"].pivot(index="box", columns="state", values="value").to_numpy()
    learned = run.q(line_states(run.problem))[:, -1 if "training_action" in query else 0]
    np.testing.assert_allclose([sum(parts), total], [learned, learned], atol=1e-9)
    assert len(parts) == scene.numbers["blocks"].value + 1
    assert tables["curves"]["level"].between(-1e-6, 1 + 1e-6).all()
    assert tables["kinks"]["state"].between(0, 1).all()
    own, flat = (scene.numbers[name].value for name in ("action_error", "one_layer_error"))
    assert ("No block builds" in scene.takeaway) == ("fitted" in query)
    assert ("adds little" in scene.takeaway) == ("fitted" not in query and 0.9 <= own / flat <= 1 / 0.9)


@pytest.mark.slow
def test_the_kinks_follow_the_timeline_from_where_they_began():
    app = visit(f"training?{QUICK}&training_view=network")
    moved = table(app, "kinks").dropna()
    assert (moved["state"] - moved["began"]).abs().max() > 0.01
    widget(app, "training_step").set_value(0).run()
    start = table(app, "kinks")
    assert takeaway(app).startswith("Step 0 (start). **No block builds")
    assert start["state"].equals(start["began"]) and set(moved["began"]) <= set(start["state"])


@pytest.mark.slow
def test_the_network_is_drawn_before_training_starts_and_after_it_diverges():
    values = values_of("training_view=network&method=adam&learning_rate=1")
    waiting = PAGE.first_screen.scene(values, Results({"map of Q*": None, "run": None}))
    assert not waiting.figures["the network"].tables["curves"]["value"].any()
    said = PAGE.finished(values, finish).takeaway
    assert said.startswith("**Adam diverged") and "nan" not in said
