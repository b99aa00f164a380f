"""The Optimism page draws one run at the chosen episode, and says what it drew."""

import pytest
from numpy.testing import assert_allclose

from pages.lessons.optimism import MAIN_VIEWS, OPTIMISM_VIEW, PAGE
from pages.ui.text import number
from tests import exploration
from tests.driver import charts, settled, takeaway, visit, widget
from tests.exploration import ENDS, table
from tests.scenes import scene_at, values_of
from core import episodic as ep


@pytest.mark.slow
@pytest.mark.parametrize("view", OPTIMISM_VIEW.options)
@pytest.mark.parametrize("ends", ENDS)
def test_every_view_draws_at_the_ends_of_the_ranges(view, ends):
    exploration.assert_draws(f"optimism?{OPTIMISM_VIEW.key}={view}&{ENDS[ends]}")


@pytest.mark.slow
def test_an_impossible_lock_names_the_setting_and_can_be_mended():
    exploration.assert_an_impossible_lock_can_be_mended("optimism")


@pytest.mark.slow
def test_stepping_and_scrubbing_move_the_set_and_the_link():
    app = visit("optimism?episode=1")
    assert "**80 of 80**" in takeaway(app)
    app.button("earlier").click().run()
    app.button("later").click().run()
    assert app.query_params["episode"] in ("2", ["2"])
    widget(app, "episode").set_value(2000).run()
    grid = charts(app)[0][1]["hypotheses"]
    assert grid[~grid["standing"].str.startswith("out")][["standing", "mark"]].to_numpy().tolist() == [
        ["played", "Q*"]
    ]
    assert grid["story"].str.contains("Left after episode").sum() == 79

    app.button("play").click().run()
    assert (app.button("play").label, widget(app, "episode").value) == ("Pause", 1)
    widget(app, "episode").set_value(9).run()
    assert app.button("play").label == "Play"


def test_the_takeaway_says_when_q_star_is_out():
    assert r"**Q\* is out**" in scene_at("optimism?beta_scale=0.05&episode=6&episodes=100").takeaway


@pytest.mark.parametrize(("scale", "left"), [(0.05, True), (1, False)])
def test_the_set_shows_the_regret_so_far_and_whether_q_star_ever_left(scale, left):
    scene = scene_at(f"optimism?beta_scale={scale}&episode=100&episodes=100")
    lines = table(scene, "lines").groupby("series")["excess_loss"]
    tolerance = lines.get_group("β²").iloc[0]
    out = lines.get_group("Q*").to_numpy() > tolerance
    paid = ep.regret(ep.Lock(), "global_optimism", episodes=100, seeds=1, replan=None, constant=scale)[0, -1]
    regret, ever = scene.readings.values()
    assert regret == number(paid) == scene.numbers["regret"].text
    assert ever.startswith("yes") == out.any() == left
    assert scene.numbers["exits"].value == (out[1:] > out[:-1]).sum()


def test_the_waterfall_lands_on_what_the_policy_earns():
    bars = table(scene_at("optimism?optimism_view=decomposition&episode=1&episodes=100"), "bars")
    assert_allclose(bars["start"][1:-1], bars["end"][:-2])
    assert bars["end"].iloc[-2] == pytest.approx(bars["end"].iloc[-1])
    assert (bars["start"] - bars["end"] > 0.01).sum() > 1


@pytest.mark.slow
@pytest.mark.parametrize("view", OPTIMISM_VIEW.options)
def test_a_run_can_be_drawn_before_it_ends(view):
    exploration.assert_drawn_before_it_ends(PAGE, values_of(f"optimism_view={view}&episodes=600"), "run")


@pytest.mark.parametrize("view", [view for view in OPTIMISM_VIEW.options if view not in MAIN_VIEWS])
def test_a_further_view_is_the_same_in_its_tab_as_at_the_top(view):
    link = "optimism?episodes=100&episode=9&step=2&cure=complete"
    top, tab = scene_at(f"{link}&optimism_view={view}"), scene_at(f"{link}&optimism_tab={view}")
    assert (list(tab.figures), tab.takeaway) == (list(top.figures), top.takeaway)
    assert top.numbers and top.numbers.items() <= tab.numbers.items()


@pytest.mark.slow
def test_three_views_are_offered_and_a_fourth_while_a_link_names_it():
    app = visit("optimism?episodes=100&optimism_view=norms&optimism_tab=incomplete")
    assert len(widget(app, "optimism_view").options) == 4 and "A large error" in takeaway(app)
    settled(widget(app, "optimism_view").set_value("set").run())
    assert len(widget(app, "optimism_view").options) == 3 and "boldest guess" in takeaway(app)
    settled(widget(app, "cure").set_value("complete").run())
    assert any("The added backup" in text.value for text in app.markdown)


def test_the_potential_is_a_tab_and_a_plans_fourth_picture():
    link = "optimism?optimism_view=linear&episodes=100&episode=100"
    first, tab = scene_at(link), scene_at(f"{link}&optimism_tab=potential")
    assert list(first.figures | first.extra)[3:] == list(tab.figures) == ["potential"]
    ends = table(tab, "lines").groupby("series")["potential"].last()
    assert f"**{number(ends.drop('proved bound').max())}** so far" in tab.takeaway
    assert "linear MDP" not in scene_at("optimism?episodes=100&optimism_tab=potential").figures


def test_the_rivals_tab_quotes_the_ends_of_its_curves():
    scene = scene_at("optimism?optimism_view=linear&episodes=100&optimism_tab=greedy")
    ends = table(scene, "lines").groupby("series")["regret"].last().map(number)
    assert f"its regret is **{ends['the fit alone']}**" in scene.takeaway
    assert f"the optimist's is **{ends['the optimist']}**" in scene.takeaway


def test_the_tab_against_lsvi_ucb_counts_the_plans_that_it_draws():
    scene = scene_at("optimism?optimism_view=linear&episodes=100&optimism_tab=bonus")
    below, distance = (figure.tables["lines"].groupby("series") for figure in scene.figures.values())
    everywhere, farthest = below["share"].agg(lambda shares: (shares == 0).sum()), distance["distance"].max()
    assert f"everywhere in **{everywhere['linear optimism']}**. Its Q **stays linear**" in scene.takeaway
    assert f"**{everywhere['LSVI-UCB']}**, and is up to **{number(farthest['LSVI-UCB'])}**" in scene.takeaway
    assert farthest["linear optimism"] == 0 and "*local* maximum" in scene.below[0]
