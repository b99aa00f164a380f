"""The Rewards page, and its editor of a visitor's own rewards."""

import json
import re
from urllib.parse import urlencode

import numpy as np
import pytest

from pages.lessons.rewards.editor import TEMPLATE
from pages.shell.catalog import PAGES
from pages.topics.continuous.settings import CONTINUOUS, SCENARIO, TABLE
from tests.driver import charts, settled, takeaway, visit, widget
from tests.scenes import scene_at
from core import continuous as ct
from core.continuous.problems.reward_table import to_frame
from core.continuous.problems.rewards import Curves

RAMP = "state,ramp,flat\n0,0,0.3\n0.5,0,0.3\n1,0.5,0.3"
AWKWARD = Curves(
    ("**bold** $x$ <b>", "=1+1", "[a](b) | `c` :red[é]", "state", "a.b['\"\\"),
    (0.0, 0.3, 1.0),
    ((0.5, -0.2, 0.1), (0.0, 0.0, 0.0), (-1.0, 0.4, 1.0), (0.2, 0.2, 0.2), (0.2, 0.2, 0.2)),
)
ZEROS = Curves(("left", "right"), (0.0, 1.0), ((0.0, 0.0), (0.0, 0.0)))
PAPER_PAGES = [name for name, entry in PAGES.items() if entry.topic is CONTINUOUS]


def stored(app):
    return app.session_state["settings"].values[TABLE]


def press(app, label):
    next(button for button in app.button if button.label == label).click().run()
    return settled(app)


def paste(app, text):
    app.text_area[0].set_value(text)
    return press(app, "Use the pasted table")


def link(page, table, **others):
    return f"{page}?{urlencode({'scenario': 'table', 'table': TABLE.write(table), **others})}"


@pytest.fixture
def app():
    return visit("rewards?scenario=table")


@pytest.mark.slow
def test_a_rewards_bars_and_drawn_curve_have_the_norm_picked():
    app = visit("rewards?action=2")
    widget(app, "chosen norm1").set_value(25.0).run()
    assert app.query_params["norms"] == "8,25,12,14"
    assert [slider.label for slider in app.sidebar.slider] == ["Action count A", "a1", "a3", "a4"]
    (_, rewards), (_, neurons), *_ = charts(app)
    curve = rewards["curves"].query("action == 'a2'")
    assert ct.barron_norm(curve["state"].to_numpy(), curve["band"].to_numpy()) == pytest.approx(25, rel=0.02)
    assert neurons["bars"]["size"].abs().sum() == pytest.approx(25)


@pytest.mark.parametrize(("width", "vacuous"), [(16, True), (4096, False)])
def test_a_vacuous_bound_is_called_vacuous(width, vacuous):
    scene = scene_at(f"rewards?norms=8,4&leaf_width={width}&rewards_tab=error")
    drawn = scene.figures["the error against m"].tables["errors"].set_index(["width", "kind"])["error"]
    assert (drawn[width, "bound, proved"] > drawn[width, "answering 0"]) == vacuous
    assert ("which is vacuous" in scene.takeaway) == vacuous


def test_the_example_in_the_grid_is_used_on_request(app):
    assert stored(app) is None
    assert stored(press(app, "Use this table")) == TEMPLATE


@pytest.mark.slow
def test_awkward_names_pass_through_the_grid_unchanged():
    app = press(visit(link("rewards", AWKWARD)), "Use this table")
    assert not app.error
    assert stored(app) == AWKWARD


@pytest.mark.slow
def test_a_pasted_table_shows_its_exact_norms_and_travels_in_the_link(app):
    paste(app, RAMP)
    assert app.session_state["settings"].values[SCENARIO] == "table"
    norms = next(frame.value for frame in app.dataframe if "Action" in frame.value)
    assert norms.to_numpy().tolist() == [["ramp", "1.5"], ["flat", "0.3"]]
    assert any("travels in the link" in text.value for text in app.markdown)
    assert stored(visit(f"rewards?{urlencode(app.query_params, doseq=True)}")) == stored(app)


@pytest.mark.slow
def test_an_uploaded_table_too_large_for_the_link_is_kept_by_the_server(app):
    columns = np.random.default_rng(0).uniform(-1, 1, (2, 400)).tolist()
    table = Curves(("a", "b"), tuple(np.linspace(0, 1, 400).tolist()), tuple(map(tuple, columns)))
    app.file_uploader[0].upload("noise.csv", to_frame(table).to_csv().encode()).run()
    assert stored(settled(app)) == table
    assert len(app.query_params["table"]) < 40
    assert stored(visit(f"rewards?{urlencode(app.query_params)}")) == table
    assert "has expired" in visit(f"?scenario=table&table=2.{'0' * 32}").warning[0].value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RAMP.replace("0.5,0,", "0.5,*low*,"), r'Row 3, column "ramp": "\*low\*" is not a number'),
        ("", "The table is empty"),
        (
            f"s,{','.join('abcdefghijklmnopq')}\n0{',0' * 17}\n1{',0' * 17}",
            "17 actions, and the app takes up to 16",
        ),
    ],
)
def test_a_mistake_keeps_the_rewards_and_the_text(app, text, message):
    before = stored(paste(app, RAMP)), takeaway(app)
    paste(app, text)
    assert message in re.sub(r"\\([^*])", r"\1", app.error[0].value)
    assert "still uses the earlier version of the pasted table" in app.error[0].value
    assert (stored(app), takeaway(app)) == before
    assert app.text_area[0].value == text
    assert widget(app, "leaf_width").set_value(8).run().error
    assert not paste(app, RAMP).error


def test_a_refused_file_is_named_beside_the_file_that_is_still_in_use(app):
    app.file_uploader[0].upload("good.csv", RAMP.encode()).run()
    before = stored(app)
    app.file_uploader[0].set_value(("bad.csv", b"state,ramp\n0,low\n1,0", "text/csv")).run()
    said = app.error[0].value.replace("\\", "")
    assert 'Could not use "bad.csv"' in said and 'still uses "good.csv"' in said
    assert stored(app) == before and before.names == ("ramp", "flat")


def test_a_table_in_other_units_is_rescaled_by_a_button_that_says_how(app):
    paste(app, "position,left,right\n-1.2,-10,7\n0.6,0,2.5")
    assert "outside 0 to 1" in app.error[0].value and "still uses the waves" in app.error[0].value
    assert stored(press(app, "Rescale the table")).columns == ((-1, 0), (0.7, 0.25))
    assert "divided by 10" in app.info[0].value and not app.error


def test_the_page_says_how_the_latest_table_was_read_though_its_rewards_are_the_same(app):
    paste(app, RAMP)
    paste(app, RAMP.replace("state", "x").replace("flat", "flat,notes") + ",goal")
    said = " ".join(caption.value for caption in app.caption).replace("\\", "")
    assert 'column "x" as the states, and 2 columns as actions' in said
    assert '"notes" was set aside as remarks' in said


@pytest.mark.slow
def test_one_reward_is_enough_here_and_other_pages_offer_a_way_on(app):
    assert "**B = 7**" in takeaway(paste(app, "state,zigzag\n0,0\n0.5,1\n1,0"))
    assert charts(visit(link("", stored(app))))
    tree = visit(link("max_tree", stored(app)))
    assert "one action" in tree.error[0].value
    assert charts(press(tree, "Set Rewards to Waves"))


def test_a_server_that_cannot_keep_uploads_says_so_and_still_uses_the_table(app, monkeypatch, tmp_path):
    monkeypatch.setenv("BELLMAN_LAB_STORE", str(tmp_path))
    rows = np.column_stack([np.linspace(0, 1, 300), np.random.default_rng(1).random(300)])
    paste(app, "\n".join(f"{state},{reward}" for state, reward in rows))
    assert len(stored(app).knots) == 300
    assert "a reload will lose it" in app.error[0].value


@pytest.mark.parametrize("page", PAPER_PAGES)
@pytest.mark.parametrize(
    ("table", "state_dim"),
    [(AWKWARD, 1), (AWKWARD, 2), (ZEROS, 1)],
    ids=["awkward", "awkward in 2-D", "zeros"],
)
@pytest.mark.slow
def test_every_paper_page_works_on_a_table(page, table, state_dim):
    app = visit(link(page, table, state_dim=state_dim, width=8, samples=256, leaf_width=64))
    assert stored(app) == table
    assert [error.value for error in app.error] == []
    drawn = charts(app)
    # A loss of zero has no place on a log axis.
    assert any(len(frame) for _, frames in drawn for frame in frames.values()) or (drawn and table == ZEROS)
    for text in (*app.markdown, *app.caption, *app.warning, *app.info):
        assert not re.search(r"\b(nan|inf)\b", text.value)
        assert not any(name in text.value for name in AWKWARD.names[:3])
    for spec, _ in drawn:
        assert not re.search(r"\b(NaN|Infinity)\b", json.dumps(spec))
