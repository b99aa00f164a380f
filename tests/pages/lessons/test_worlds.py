"""The Worlds page: every world in every view, and one's own from the keyboard to a link."""

from urllib.parse import urlencode

import pytest

from pages.lessons.worlds import PAGE, RACERS, TABLE, VIEW, WORLD, takeaways
from pages.lessons.worlds.own_world import EXAMPLE
from pages.settings import Values
from tests import exploration
from tests.driver import charts, settled, takeaway, visit, widget
from tests.scenes import scene_at, values_of
from core import episodic as ep
from core.episodic.ranks import measure_ranks
from core.episodic.worlds.gallery import LinearWorld, River

QUICK = "worlds_episodes=100&worlds_runs=1&worlds_hypotheses=50"


def submit(app, label, text):
    app.text_area[0].set_value(text)
    return settled(next(button for button in app.button if button.label == label).click().run())


@pytest.mark.parametrize("view", VIEW.options)
@pytest.mark.parametrize("world", [*WORLD.options, "own&worlds_own=table"])
@pytest.mark.slow
def test_every_world_draws_in_every_view(world, view):
    link = f"worlds?worlds_world={world}&worlds_view={view}&{QUICK}"
    scene = scene_at(link)
    assert len(scene.figures) == 2 and "nan" not in scene.takeaway
    app = visit(
        f"{link}&worlds_horizon=1&worlds_rank=10&worlds_states=10&worlds_left=olive&worlds_learners=olive"
    )
    assert len(charts(app)) == 2 and not app.error and not app.warning
    assert "nan" not in takeaway(app)


@pytest.mark.slow
@pytest.mark.parametrize("view", ["rank", "watch", "regret"])
def test_a_run_can_be_drawn_before_it_ends(view):
    values = values_of(f"worlds_world=linear&worlds_horizon=2&worlds_view={view}&{QUICK}")
    exploration.assert_drawn_before_it_ends(PAGE, values, "run")


def test_the_class_moves_the_q_type_rank_and_not_the_v_type():
    link = "worlds?worlds_world=linear&worlds_horizon=2"
    linear, tables = scene_at(link).takeaway, scene_at(f"{link}&worlds_class=tables").takeaway
    assert (
        "linear class (realizable and complete), the **V-type rank reaches 5** and the **Q-type 5**" in linear
    )
    assert "reaches 5** and the **Q-type 155**. Both are exact" in tables


def test_a_rank_is_exact_or_says_at_least():
    lake = "worlds_world=own&worlds_lake=SFFHF-FHFFF-FFFHF-HFFFF-FFHFG&worlds_slippery=0"
    assert "reaches 20** and the **Q-type 80**. Both are exact" in scene_at(f"worlds?{lake}").takeaway
    tree = scene_at("worlds?worlds_world=tree&worlds_hypotheses=10").takeaway
    assert tree.startswith("**The rank doubles at every step.**") and "reaches 16**" in tree
    world = LinearWorld(2, 5, 50)
    *_, drawn = measure_ranks(world, True, 3, 0)
    said, _ = takeaways.rank(world, drawn, "the linear class")
    assert said.startswith("**The V-type rank is at least 3.**") and "only a lower bound" in said


@pytest.mark.parametrize(
    ("query", "sidebar", "more"),
    [
        ("", "slippery horizon", ""),
        ("worlds_world=linear", "rank states horizon", "hypotheses seed"),
        ("worlds_world=lock", "rank states horizon", "seed"),
        ("worlds_world=own&worlds_own=table", "own start table horizon", ""),
        ("worlds_view=solve&worlds_aim=discount", "slippery", ""),
        ("worlds_world=river&worlds_view=watch", "horizon episodes", "replan epsilon ucbvi_bonus seed"),
    ],
)
def test_the_sidebar_has_what_counts_in_the_world_and_view(query, sidebar, more):
    in_use = PAGE.in_use(values_of(query))
    for settings, names in (in_use.sidebar, sidebar), (in_use.more, more):
        assert [setting.key.removeprefix("worlds_") for setting in settings] == names.split()


def test_the_race_is_the_librarys():
    scene = scene_at(f"worlds?worlds_world=river&worlds_view=regret&worlds_spread=0.3&worlds_seed=3&{QUICK}")
    drawn = exploration.table(scene, "lines").groupby("series")["regret"].last()
    expected = ep.regret(River(), "psrl", episodes=100, seeds=1, seed=3, constant=0.3)
    assert drawn["Tabular PSRL"] == pytest.approx(expected[0, -1])


@pytest.mark.parametrize("name", ["lock", "tree", "linear"])
def test_left_alone_a_race_has_the_librarys_defaults_for_its_world(name):
    values = Values({WORLD: name, VIEW: "regret"})
    (world,), entrants = PAGE.first_screen.tasks(values)["run"].task.args[0][0]
    assert [entrant[1:] for entrant in entrants] == [(world.defaults[one.name], 1) for one in entrants]


@pytest.mark.parametrize("asked", ["regret&worlds_learners=lsvi_ucb,ucbvi", "watch&worlds_left=lsvi_ucb"])
def test_a_link_that_asks_for_lsvi_ucb_on_the_lake_says_why_it_is_missing(asked):
    values = values_of(f"{QUICK}&worlds_view={asked}")
    scene = PAGE.finished(values)
    assert len(scene.figures) == 2 and not PAGE.in_use(values).notice
    assert "LSVI-UCB cannot play without features" in scene.below[0].text


@pytest.mark.slow
def test_a_typed_lake_is_measured_watched_and_sent():
    app = submit(visit(f"worlds?worlds_world=own&{QUICK}&worlds_slippery=0"), "Use this map", "sfh\nffh\nhfg")
    assert "With 10 states" in takeaway(app) and "reaches 6**" in takeaway(app)
    submit(app, "Use this map", "SFH\nFG")
    assert "Row 2 has 2 letters" in app.sidebar.error[0].value and "With 10 states" in takeaway(app)
    widget(app, "worlds_view").set_value("watch")
    said = takeaway(settled(app.run()))
    assert "best policy earns **1**" in said and charts(app)[0][1]["places"]["share"].iloc[8] > 0.5
    assert takeaway(visit(f"worlds?{urlencode(app.query_params, doseq=True)}")) == said


@pytest.mark.slow
def test_the_page_says_how_an_uploaded_table_was_read():
    app = visit(f"worlds?worlds_world=own&worlds_own=table&{QUICK}")
    table = b"s,a,sp,p,r,over,notes\n0,go,1,1,1,0,first\n1,go,1,1,2,1,last\n"
    settled(app.file_uploader(key=f"file:{TABLE.key}").upload("mdp.csv", table).run())
    assert '"over" holds numbers or flags' in app.sidebar.error[0].value.replace("\\", "")
    assert "still uses the example" in app.error[0].value
    app.file_uploader(key=f"file:{TABLE.key}").upload("mdp.csv", table.replace(b"over", b"is_done")).run()
    said = " ".join(caption.value for caption in settled(app).caption).replace("\\", "")
    assert "2 rows, 2 states and 1 action" in said and "1 marked end" in said and not app.error
    assert '"is_done" as ends' in said and '"notes" was set aside as remarks' in said


def test_a_lake_that_cannot_be_crossed_says_so():
    scene = scene_at(f"worlds?worlds_world=own&worlds_lake=SHG&worlds_view=regret&{QUICK}")
    assert "No path reaches" in scene.takeaway


@pytest.mark.parametrize(("states", "form"), [(4, "1."), (400, "2.")])
@pytest.mark.slow
def test_a_table_travels_in_the_link_or_the_store(states, form):
    rows = "".join(f"[s{at}](x),go,[s{(at + 1) % states}](x),1,{at**3 % 997}\n" for at in range(states))
    app = visit(f"worlds?worlds_world=own&worlds_own=table&{QUICK}")
    submit(app, "Use this table", EXAMPLE.splitlines(keepends=True)[0] + rows)
    submit(app, "Use this table", EXAMPLE.replace("0.6", "0.5"))
    assert "sum to 0" in app.sidebar.error[0].value and "still uses" in app.run().error[0].value
    link = urlencode(app.query_params, doseq=True)
    assert f"worlds_table={form}" in link
    again = visit(f"worlds?{link.replace('worlds_view=solve', 'worlds_view=rank')}")
    assert f"With {states} states" in takeaway(again)
    assert again.text_area[0].value.endswith(rows)
    assert any(r"start in \[s0\]\(x\)" in caption.value for caption in again.caption)


@pytest.mark.slow
def test_linear_optimism_joins_the_race_and_the_sweep_only_when_asked():
    assert "linear_optimism" not in values_of("worlds_world=linear")[RACERS]
    link = "worlds?worlds_world=linear&worlds_view=regret&worlds_learners=lsvi_ucb,linear_optimism"
    scene = scene_at(f"{link}&worlds_horizon=2&{QUICK}")
    race, sweep = (set(figure.tables["lines"]["series"]) for figure in scene.figures.values())
    assert race == {"LSVI-UCB", "Linear optimism"} == sweep - {"Tabular UCBVI"}
