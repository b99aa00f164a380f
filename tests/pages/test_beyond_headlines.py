"""Each verdict of Control, Noise and Coverage agrees with a reading of that scene's own figure tables.

The readings here share no code with core/evidence.py. Pages that train many networks get made-up results of
every shape, and one real run.
"""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from scipy import stats

from pages.jobs.run_task import Results, run_all
from pages.lessons.control import hold_sweep
from tests.claims import finish
from tests.driver import settled, visit, widget
from tests.headlines import assert_has_shape, given_results, shapes, tables, wandering
from tests.scenes import opened, scene_at
from tests.strategies import seeds
from core import continuous as ct
from core.continuous.experiments import control, dimension, noise
from core.continuous.experiments.coverage import CarOutcome, CarTrial


def assert_reads_the_sizes(scene):
    lines = tables(scene)["lines"].groupby("series", sort=False)
    for (_, line), shape in zip(lines, shapes(scene.takeaway), strict=True):
        assert_has_shape(line["error"], shape, 1.5)


@given(seeds)
def test_more_data_are_said_to_help_only_as_far_as_they_do(seed):
    rng = np.random.default_rng(seed)
    errors = [(m, *row) for m in noise.METHODS for row in zip(noise.SIZES, wandering(rng, 4), strict=True)]
    assert_reads_the_sizes(given_results("noise?noise_tab=sizes", sizes=noise.SizeSweep(tuple(errors), 1.0)))


@pytest.mark.slow
def test_in_strong_noise_the_residuals_error_levels_off(monkeypatch):
    monkeypatch.setattr(noise, "SEEDS", 1)
    page, values = opened("noise?noise_sigma=1&noise_tab=sizes")
    tab = page.chosen_tab(values)
    scene = tab.scene(values, run_all(tab.tasks(values)))
    assert_reads_the_sizes(scene)
    assert re.search(
        r"minimisation \*\*falls, then levels off\*\*[^:]*: more than 1,024 samples", scene.takeaway
    )


@pytest.mark.parametrize("sigma", [0, 1])
@pytest.mark.parametrize("offs", [(0.01, 0.005), (0.1, 0.01), (0.01, 0.1), (0.1, 0.07), (0.07, 0.1)])
def test_the_method_that_is_called_closer_is_drawn_closer(sigma, offs):
    truth = ct.optimal_q(ct.Problem(noise=sigma))
    networks = {
        m: lambda s, off=off: (1 + off) * truth(s) for m, off in zip(noise.METHODS, offs, strict=True)
    }
    scene = given_results(f"noise?noise_sigma={sigma}", comparison=noise.MethodComparison(networks, 1.0))
    best, *others = (
        line["value"].to_numpy() for _, line in tables(scene)["lines"].groupby("series", sort=False)
    )
    residual, fitted = (np.linalg.norm(line - best) / np.linalg.norm(best) for line in others)
    assert ("both methods find" in scene.takeaway) == (max(residual, fitted) <= 0.02)
    assert bool(re.search("Q-iteration (stays|comes) closer", scene.takeaway)) == (
        residual > max(2 * fitted, 0.02)
    )
    assert ("minimisation comes closer" in scene.takeaway) == (fitted > max(2 * residual, 0.02))


@pytest.mark.slow
def test_the_cars_verdict_rests_on_every_seed_and_the_first_picture_does_not_wait():
    """Which seeds arrive with a tenth of uniform data is luck, and differs from one processor to another."""
    link = "coverage?coverage_share=0.1"
    scene = scene_at(link)
    solved = tables(scene)["seeds"]["solved"]
    assert solved[0] == scene.numbers["solved"].value and solved.count() == 5
    span = " to ".join(f"{end:.0f}" for end in sorted({solved.min(), solved.max()}))
    assert f"each of 5 seeds it does so in **{span}** of 30" in scene.takeaway

    page, values = opened(link)
    results = page.results(values, finish)
    early = page.first_screen.scene(
        values, Results({name: results[name] for name in ("best path", "trial 0")})
    )
    assert early.numbers == scene.numbers and tables(early)["seeds"]["solved"].count() == 1
    assert "never" not in early.takeaway and "may be luck" in early.takeaway
    assert (
        page.first_screen.tasks(values)["trial 1"](replace(results, cut_short=frozenset({"trial 0"}))) is None
    )


@given(seeds)
def test_the_cars_verdict_holds_for_every_bar(seed):
    rng, path = np.random.default_rng(seed), np.zeros((2, 2))
    arrivals = rng.choice([[0, 0], [0, 2], [0, 30], [15, 22], [27, 30]][rng.integers(5)], 5).tolist()
    outcome = CarOutcome(rng.choice([1e-9, 1]), 2.0, None, path)
    data = ct.System.mountain_car(2).sample(8)
    results = {"best path": path} | {
        f"trial {place}": CarTrial(data, 1.0, replace(outcome, performance=control.Performance(-150, solved)))
        for place, solved in enumerate(arrivals)
    }
    scene = given_results("coverage", **results)
    bars = tables(scene)["seeds"]["solved"]
    assert ("never arrives" in scene.takeaway) == (bars.max() == 0)
    assert ("The car arrives." in scene.takeaway) == (bars.min() >= 27)
    assert ("luck" in scene.takeaway) == (bars.max() - bars.min() > 15)
    assert ("fits its data" in scene.takeaway) == (bars.max() == 0 and outcome.loss_on_data < 0.02)


@pytest.mark.slow
@pytest.mark.parametrize("interval", ["0,0.05", "0,0.5", "0.05,1"])
def test_the_error_is_placed_where_it_is_drawn(interval):
    scene = scene_at(f"coverage?coverage_view=waves&coverage_interval={interval}")
    errors, (low, high) = tables(scene)["errors"], tables(scene)["data"].iloc[0]
    squares = (errors["error"] ** 2).groupby(errors["state"].between(low, high)).mean()
    assert ("grows where there are no data" in scene.takeaway) == (squares[False] > 4 * squares[True])
    assert ("larger on the data" in scene.takeaway) == (squares[True] > 4 * squares[False])


@given(seeds)
def test_the_dimensions_verdict_reads_both_pictures_and_their_legends_name_every_line(seed):
    rng = np.random.default_rng(seed)
    points = [dimension.Point(line, 32, *rng.choice([0.01, 0.1, 0.105, 1], 2)) for line in dimension.LINES]
    scene = given_results("coverage?coverage_view=dimension", sweep=dimension.DimensionSweep(tuple(points)))
    loss, error = (f.tables["lines"].set_index("series").iloc[:, -1] for f in scene.figures.values())
    uniform, flow, constant = error[["uniform data", "data follow the flow", "a constant"]]
    poor = uniform > 0.9 * constant
    expected = {
        "worse values than": uniform > 1.2 * constant,
        "values than a constant": poor,
        "a small loss": poor and loss["uniform data"] < loss["a constant"] / 2,
        "are better if the data follow": not poor and uniform > 2 * flow,
        "better values than data": not poor and flow > 2 * uniform,
    }
    assert {words: words in scene.takeaway for words in expected} == expected
    for figure in scene.figures.values():
        colour = json.loads(figure.spec)["layer"][0]["encoding"]["color"]
        assert set(colour["scale"]["domain"]) == set(error.index) and "values" not in colour["legend"]


@given(seeds)
@pytest.mark.slow
def test_a_hold_is_called_worse_only_beyond_the_spread_of_its_seeds(seed):
    rng, holds = np.random.default_rng(seed), control.SYSTEMS["pendulum"].holds
    returns = [(control.GRID, hold, -135.0) for hold in holds]
    for method in control.SWEEP_METHODS:
        for hold, mean in zip(holds, rng.choice([-140, -145, -400], 5), strict=True):
            returns += [(method, hold, one) for one in mean - rng.choice([5, 500]) * rng.random(3)]
    sweep = control.HoldSweep(tuple(returns), tuple(zip(holds, wandering(rng, 5), strict=True)), 1.0)
    scene = given_results("control?control_tab=holds", **{hold_sweep.PARTS[-1]: sweep})
    lines, gaps = (figure.tables["lines"] for figure in scene.figures.values())
    lines = lines.assign(middle=3 * lines["mean_return"] - lines["low"] - lines["high"])
    for name, sentence in zip(lines["series"].unique()[:2], scene.takeaway.split(". "), strict=False):
        runs = lines[lines["series"] == name].set_index("hold")[["low", "middle", "high"]]
        best = runs.loc[runs.mean(axis=1).idxmax()]
        worse = [
            hold
            for hold, run in runs.iterrows()
            if 0.9 * run.mean() < best.mean() and stats.ttest_ind(run, best, equal_var=False).pvalue < 0.05
        ]
        assert [int(hold) for hold in re.findall(r"(\d+) \(", sentence)] == worse
    assert_has_shape(gaps["gap"], *shapes(scene.takeaway), 1 / 0.9)
    assert "too long" not in scene.takeaway


@pytest.mark.slow
@pytest.mark.parametrize(("hold", "too_long"), [(2, False), (14, True)])
def test_a_hold_is_too_long_only_where_the_grid_fails_too(hold, too_long):
    said = scene_at(f"control?control_width=4&control_samples=128&control_pendulum_hold={hold}").takeaway
    assert said.startswith("**It fails") and ("this hold is too long" in said) == too_long


@pytest.mark.slow
def test_the_example_log_leaves_the_discount_alone_and_its_scrubber_is_labelled():
    app = visit("control?control_system=log&control_width=4&control_gamma=0.5")
    settled(next(button for button in app.button if button.label == "Use the example").click().run())
    assert widget(app, "control_gamma").value == 0.5
    assert "Scrub through the training" in app.get_by_key("transport").markdown[0].value
