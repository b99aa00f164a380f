"""The Control page's scenes: the two systems, and what it says of a fit to a log."""

import io
from dataclasses import replace

import gymnasium
import numpy as np
import pandas as pd
import pytest

from pages.jobs.budget import Budget
from pages.jobs.run_task import Results, run_all
from pages.lessons.control import WIDTH, hold_sweep
from pages.settings import upload_store
from pages.topics.continuous.progress import loss_figure
from pages.ui import exports
from pages.ui.scene import Caption
from tests.claims import finish
from tests.control_logs import LOG_PAGE, episodes, log_link, walk, width_slider
from tests.driver import takeaway, visit
from tests.scenes import assert_presentable, opened, scene_at
from core import continuous as ct
from core.continuous.experiments import control
from core.continuous.training import TrainSettings
from core.continuous.training.schedule import EVERY_ROW_STAGE, thin_width

SMALL = "control_width=8&control_samples=128"


def results_at(link):
    page, values = opened(link)
    return run_all(page.first_screen.tasks(values), finish)


def small_print(scene):
    return " ".join(block.text for block in scene.below if isinstance(block, Caption))


def nearly_expert_cartpole(rows):
    """A controller that balances the pole, and acts at random on three steps in ten."""
    env, rng, steps = gymnasium.make("CartPole-v1"), np.random.default_rng(0), []
    state, _ = env.reset(seed=0)
    for _ in range(rows):
        action = int(rng.integers(2) if rng.random() < 0.3 else state @ [0.1, 0.5, 10, 2] > 0)
        following, reward, ended, cut, _ = env.step(action)
        steps.append((state, action, reward, following, ended))
        state = env.reset()[0] if ended or cut else following
    return ct.Transitions(*map(np.array, zip(*steps, strict=True)))


def heights(scene):
    return scene.figures["the episode and the policy"].tables["episode"]["world_y"]


@pytest.mark.slow
def test_the_pendulum_swings_up_late_in_training_and_not_early_and_the_numbers_are_the_librarys():
    scene, system = scene_at("control"), ct.System.pendulum()
    run = ct.fit(system.sample(4096), gamma=system.gamma)
    for name, q in (("return", run.q), ("random_return", None)):
        assert f"−{-round(system.returns(q).mean()):,}" == scene.numbers[name].text
    assert all(number.text in scene.takeaway for number in scene.numbers.values())
    assert scene.takeaway.startswith("**It works") and scene.numbers["grid_return"].value > -160
    assert heights(scene).iloc[0] == -1 and heights(scene).iloc[-40:].min() > 0.9
    assert_presentable([scene, scene_at("control?control_tab=network")])
    for figure in scene.figures.values():
        assert "angle" in pd.read_csv(io.BytesIO(exports.figure_csv(figure)))

    early = scene_at("control?control_step=1")
    assert early.takeaway.startswith("At training step 1: **It fails")
    assert heights(early).iloc[-40:].min() < 0.9


@pytest.mark.slow
@pytest.mark.parametrize("system", ["pendulum", "mountain_car"])
def test_the_ends_of_the_controls_and_every_tab_draw(system):
    link = f"control?control_system={system}&{SMALL}&control_pendulum_hold=14&control_mountain_car_hold=40"
    app = visit(f"{link}&control_start_x=1&control_start_y=1&control_tab=assumptions")
    assert "value iteration on a grid" in takeaway(app) and not app.error and not app.warning
    app = visit(f"{link}&control_method=fast&control_width=4&control_tab=network")
    assert "value iteration on a grid" in takeaway(app) and not app.error and not app.warning
    assert app.get("download_button")


@pytest.mark.parametrize("system", control.SYSTEMS)
def test_a_sweep_fits_the_default_budget(system):
    _, values = opened(f"control?control_system={system}")
    assert Budget.of_host().share(hold_sweep.tasks(values)[hold_sweep.PARTS[0]].task.cost) <= 1


@pytest.mark.slow
def test_the_sweeps_words_come_from_its_lines(monkeypatch):
    monkeypatch.setattr(control, "SWEEP_SETTINGS", TrainSettings(width=4, samples=64))
    monkeypatch.setattr(hold_sweep, "PARTS", hold_sweep.PARTS[:2])
    page, values = opened(f"control?control_system=mountain_car&{SMALL}&control_tab=holds")
    results = page.results(values)
    scene = page.chosen_tab(values).scene(values, results)
    returns, gaps = (figure.tables["lines"] for figure in scene.figures.values())
    assert [(results[name].progress, len(results[name].returns)) for name in hold_sweep.PARTS] == [
        (1, 15),
        (1, 10),
    ]
    assert len(returns) == 15 and gaps["gap"].is_monotonic_increasing
    for name, line in returns[returns["series"] != "grid"].groupby("series"):
        best = line["hold"][line["mean_return"].idxmax()]
        assert f"{name} has its best mean at a hold of {best:g},".lower() in scene.takeaway.lower()


@pytest.mark.slow
def test_a_logs_scene_has_its_loss_or_says_what_it_waits_for():
    trainable, open_ended = episodes(10, terminated=np.arange(200) % 5 == 4), episodes(10)
    scene = scene_at(f"{LOG_PAGE}&control_log={upload_store.put(trainable, 'log')}")
    assert list(scene.figures) == ["the policy", "loss"] and scene.numbers["loss"].text in small_print(scene)
    asking = scene_at(f"{LOG_PAGE}&control_log={upload_store.put(open_ended, 'log')}")
    assert "leaves something open" in asking.takeaway and not asking.figures
    assert "No log is in use" in scene_at(LOG_PAGE).takeaway


@pytest.mark.slow
def test_a_nearly_expert_log_gets_the_librarys_wide_and_careful_fit_and_its_estimates():
    link = log_link(nearly_expert_cartpole(3000), "control_gamma=0.99")
    scene, results = scene_at(link), results_at(link)
    data = results["reading"].data
    run = ct.fit(data, gamma=0.99)
    np.testing.assert_array_equal(results["run"].q(data.states), run.q(data.states))
    assert run.careful and run.settings.width == thin_width(2) and "The log is thin" in small_print(scene)
    assert scene.numbers["covered"].value == 100 * run.trust.covered
    assert scene.numbers["error"].value == 100 * run.trust.relative_error
    assert all(f"**{scene.numbers[name].text}**" in scene.takeaway for name in ("covered", "error"))
    assert ("Don't trust" in scene.takeaway) == bool(run.warnings)
    assert_presentable([scene])
    slider = width_slider(visit(link))
    assert slider.label == f"Network width: {thin_width(2)}" and slider.options[0] == "auto"

    named = f"{link}&control_width=32"
    assert results_at(named)["run"].settings.width == 32
    assert "needs a wide network" in small_print(scene_at(named))


@pytest.mark.slow
def test_a_log_with_no_reward_is_not_trusted_although_its_loss_is_zero():
    scene = scene_at(log_link(walk(lambda x, actions: 0 * x), "control_width=4"))
    assert scene.takeaway.startswith("**Don't trust this fit.** No reward was ever seen")
    assert scene.numbers["loss"].value == 0


@pytest.mark.slow
def test_a_policy_that_leaves_the_data_is_not_trusted():
    """Every logged state has y = 0. In one lane of two, with most rows, every step leads to y = 1."""
    line, leaves = walk(lambda x, actions: x), np.random.default_rng(1).random(400) < 0.9
    states = np.column_stack([line.states, leaves, 0 * leaves])
    following = np.column_stack([line.next_states, leaves, leaves])
    link = log_link(ct.Transitions(states, line.actions, line.rewards, following))
    scene = scene_at(link)
    assert scene.takeaway.startswith("**Don't trust this fit.** The policy leaves the data.")
    assert scene.numbers["covered"].value < 30 and "Log more varied play" in small_print(scene)

    early = scene_at(f"{link}&control_step=1")
    assert early.numbers.keys() == {"loss"} and early.numbers["loss"].text in early.takeaway
    assert "Only the finished network" in early.takeaway and "varied play" not in small_print(early)
    page, values = opened(link)
    done = results_at(link)
    begun = replace(done["run"], history=done["run"].history[:2], status="running", trust=None, warnings=())
    training = page.first_screen.scene(values, Results({**done.latest, "run": begun}, frozenset({"run"})))
    assert training.takeaway == early.takeaway


@pytest.mark.slow
def test_a_log_that_covers_everything_gets_no_warning_and_no_promise():
    link = log_link(walk(lambda x, actions: x), "control_gamma=0.5")
    scene, run = scene_at(link), results_at(link)["run"]
    assert scene.takeaway.startswith("**No warning, but no promise") and scene.numbers["covered"].value > 90
    assert (run.careful, run.settings.width) == (False, 32) and "thin" not in small_print(scene).split()
    assert "Off-policy evaluation" in small_print(scene)


@pytest.mark.parametrize("method", ["fitted", "fast", pytest.param("adam", marks=pytest.mark.slow)])
def test_the_held_out_line_ends_before_the_stage_that_learns_from_every_row(method):
    run = ct.fit(walk(lambda x, actions: x), gamma=0.5, width=4, method=method)
    figure = loss_figure(run, None)
    ends = figure.tables["lines"].groupby("series")["step"].max()
    assert run.history[-1].stage == EVERY_ROW_STAGE
    assert (ends["held-out"], ends["training"]) == (run.history[-2].step, run.history[-1].step)
    assert ("sqrt" in str(figure.spec)) == (method == "adam")


@pytest.mark.slow
def test_a_systems_small_sample_is_called_thin_and_its_last_loss_is_on_every_sample():
    link = "control?control_width=4&control_samples=128"
    assert results_at(link)["run"].careful and "The sample is thin" in small_print(scene_at(link))
    assert "The sample is thin" not in small_print(scene_at(f"{link}&control_method=fast"))
    for step, whole in ((-1, True), (1, False)):
        page, values = opened(f"{link}&control_tab=network&control_step={step}")
        said = page.chosen_tab(values).scene(values, results_at(link)).takeaway
        assert ("on all the samples" in said) == whole


def test_a_link_holds_the_width_as_auto_or_as_a_number():
    assert [WIDTH.write(WIDTH.read(text)[0]) for text in ("auto", "32", "0", "x")] == [
        "auto",
        "32",
        "4",
        "auto",
    ]
