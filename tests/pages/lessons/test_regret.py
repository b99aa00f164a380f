"""The Regret page draws the library's numbers, and says what it drew."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pages.jobs.run_task import Results
from pages.lessons.regret import LEARNERS, LOCK_CONSTANTS, PAGE, REGRET_VIEW, REPLAN
from pages.settings import Mendable, Values
from pages.shell import links
from pages.teaching import plans
from pages.topics.lock.settings import EPISODES, SEEDS
from pages.ui.text import number
from tests import exploration
from tests.driver import settled, visit, widget
from tests.exploration import ENDS, table
from tests.scenes import scene_at, values_of
from core import episodic as ep


def task(values):
    return PAGE.first_screen.tasks(values)["study"].task


def caption(values):
    return PAGE.first_screen.scene(values, Results()).below[0].text


@pytest.mark.slow
@pytest.mark.parametrize("view", REGRET_VIEW.options)
@pytest.mark.parametrize("ends", ENDS)
def test_every_view_draws_at_the_ends_of_the_ranges(view, ends):
    exploration.assert_draws(f"regret?{REGRET_VIEW.key}={view}&{ENDS[ends]}")


@pytest.mark.slow
def test_an_impossible_lock_names_the_setting_and_can_be_mended():
    exploration.assert_an_impossible_lock_can_be_mended("regret")


def test_a_study_past_the_budget_is_refused():
    with pytest.raises(Mendable, match="Lower the runs"):
        task(values_of("observations=10000&horizon=12&lock_actions=8&seeds=40"))


@pytest.mark.slow
def test_the_regret_curves_are_the_librarys():
    link = "regret?rank=3&episodes=100&seeds=3&run_seed=7&learners=ucbvi,global_optimism"
    ends = table(scene_at(link), "lines").groupby("series").last()
    totals = scene_at(f"{link}&regret_tab=numbers").above[0].frame.set_index("Learner")
    for name in ("ucbvi", "global_optimism"):
        runs = ep.regret(ep.Lock(rank=3), name, episodes=100, seeds=3, seed=7)[:, -1]
        drawn = ends.loc[LEARNERS.options[name], ["low", "regret", "high"]]
        assert_allclose(drawn, [np.percentile(runs, 10), runs.mean(), np.percentile(runs, 90)])
        assert totals.loc[LEARNERS.options[name], "Mean regret"] == pytest.approx(runs.mean(), abs=0.05)


@pytest.mark.slow
def test_the_last_learner_cannot_be_switched_off():
    app = visit("regret?learners=olive&episodes=100&seeds=1")
    settled(widget(app, "learners").set_value([]).run())
    assert widget(app, "learners").value == ["olive"]


def test_a_link_keeps_the_learners_that_exist():
    values, faults = links.decode({"learners": "ucbvi,<b>,olive"})
    assert values[LEARNERS] == ("olive", "ucbvi")
    assert "<b>" not in faults[0]


@pytest.mark.slow
@pytest.mark.parametrize("view", REGRET_VIEW.options)
def test_a_run_can_be_drawn_before_it_ends(view):
    values = values_of(f"regret_view={view}&episodes=200&seeds=1&learners=olive,lsvi_ucb")
    exploration.assert_drawn_before_it_ends(PAGE, values, "study")


@pytest.mark.parametrize(
    ("query", "replan"),
    [
        ({}, 1),
        ({"episodes": "5000"}, 1),
        ({"regret_view": "scaling"}, 1),
        ({"regret_view": "scaling", "regret_replan": "1"}, 1),
        ({"regret_replan": "0"}, 1),
        ({"regret_replan": "0", "episodes": "20000"}, 10),
        ({"regret_replan": "0", "regret_view": "scaling"}, 10),
    ],
)
def test_a_link_means_one_schedule_on_every_host_and_for_any_number_of_runs(query, replan, monkeypatch):
    values, faults = links.decode(query | {"learners": "olive,lsvi_ucb"})
    assert not faults
    for seconds, seeds in (60, 1), (600, 1), (600, 40):
        monkeypatch.setenv("BELLMAN_LAB_MAX_SECONDS", str(seconds))
        assert [entrant.replan for entrant in task(values.having(SEEDS, seeds)).args[1]] == [replan] * 2
    assert ("can raise LSVI-UCB" in caption(values)) == (replan > 1)


@pytest.mark.parametrize("view", REGRET_VIEW.options)
def test_every_view_opens_within_the_default_budget(view):
    assert task(Values({REGRET_VIEW: view})).cost.seconds <= 60


@pytest.mark.slow
def test_the_slider_names_automatic_plans():
    app = visit("regret?regret_replan=0&learners=olive&episodes=100&seeds=1")
    app.session_state["more"] = True
    assert widget(app.run(), REPLAN.key).options[:3] == ["usual", "automatic", "1"]


def test_a_race_past_the_budget_is_refused_with_a_longer_plan():
    long = Values({EPISODES: 20_000, SEEDS: 20})
    with pytest.raises(Mendable, match="plan last longer") as refusal:
        task(long)
    assert refusal.value.changes == {REPLAN: 2}
    assert task(long.having(REPLAN, 2))


@pytest.mark.parametrize("folder", ["pages/teaching/lectures", "tests/released"])
def test_every_race_in_a_shipped_or_released_plan_is_within_the_default_budget(folder):
    files = (Path(__file__).parents[3] / folder).rglob("*.toml")
    lectures = [plans.parse(file.stem, file.read_bytes()) for file in files]
    steps = [step for plan in lectures for step in (*plan.steps, *plan.homework)]
    races = [step for step in steps if step.page and step.page.route in ("regret", "worlds")]
    assert races
    for step in races:
        (watched,) = step.page.first_screen.tasks(step.values).values()
        assert watched.task.cost.seconds <= 60, step.title


def test_the_race_says_whose_constants_are_tuned():
    assert "theory's β², which has a guarantee. Its rivals' constants are tuned." in caption(Values())
    changed = caption(Values({LOCK_CONSTANTS["global_optimism"]: 0.2, LOCK_CONSTANTS["olive"]: 400.0}))
    assert "0.2 times the theory's β². Its rivals' constants are tuned, but for OLIVE's batch." in changed


@pytest.mark.parametrize(("horizon", "compares"), [(2, False), (3, True)])
def test_lanes_are_compared_only_if_several_are_drawn(horizon, compares):
    scene = scene_at(
        f"regret?regret_view=scaling&horizon={horizon}&rank=2&episodes=100&seeds=1&learners=ucbvi"
    )
    assert (table(scene, "lines")["rank"].nunique() > 1) == ("lanes its regret" in scene.takeaway) == compares
    assert "bands" not in scene.takeaway + scene.below[0].text


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1, 77, 2**32 - 1])
def test_the_costliest_gap_is_the_top_of_its_chart(seed):
    scene = scene_at(f"regret?regret_view=gaps&episodes=100&seeds=1&run_seed={seed}")
    drawn = scene.figures["regret against gap"].tables["lines"]
    assert f"gap of **{number(drawn['gap'][drawn['regret'].idxmax()], 2)}**" in scene.takeaway
