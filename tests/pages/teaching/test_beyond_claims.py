"""Every step and homework task of the third lecture says something true at its own settings."""

import numpy as np
import pytest
from pytest import approx

from pages.shell.catalog import BY_KEY, PAGES
from pages.teaching.plans import load
from tests.claims import Claims, claimed, finish, series, slides_with_sliders

PLAN = load("beyond")
claim = Claims()


@pytest.mark.parametrize("step", claimed(PLAN), ids=lambda step: step.title)
@pytest.mark.slow
def test_the_claim_holds(step):
    claim.check(step)


@pytest.mark.parametrize("step", slides_with_sliders(PLAN), ids=lambda step: step.title)
@pytest.mark.slow
def test_the_prose_of_a_slide_holds(step):
    claim.check_prose(step)


def test_it_can_be_read_alone():
    claim.check_for_a_reader(PLAN)


def test_no_check_is_idle():
    assert set(claim.checks) == {step.title for step in claimed(PLAN)}


def read(page, values, **changes):
    for key, value in changes.items():
        values = values.having(BY_KEY[key], value)
    return {name: reading.value for name, reading in PAGES[page].finished(values, finish).numbers.items()}


@claim("The pendulum", "4,096", "at least 27 of 30")
def _(values):
    found = read("control", values)
    assert values[BY_KEY["control_samples"]] == 4096 and found["solved"] >= 27
    assert found["return"] == approx(found["grid_return"], rel=0.2)


@claim("Residual minimisation on the pendulum", "it often fails", correct="Much worse")
def _(values):
    found = read("control", values)
    assert found["solved"] <= 20
    assert (
        found["random_return"] < found["return"] < read("control", values, control_method="fitted")["return"]
    )


@claim("Noise", "both methods find", "within 3%", "over 10%", correct="Fitted Q-iteration")
def _(values):
    assert max(read("noise", values, noise_sigma=0.0).values()) < 0.5
    found = read("noise", values)
    assert found["fitted_error"] < 3 and found["residual_error"] > 10


@claim("More data", "8 times", "above 10%", "within 1.5%", correct="It stays")
def _(values):
    found, samples = read("noise", values), BY_KEY["noise_samples"]
    assert values[samples] == 8 * samples.default
    assert found["fitted_error"] < 1.5 and found["residual_error"] > 10


def arrivals(values):
    """The episodes in which the car arrives, for each seed on show."""
    return PAGES["coverage"].finished(values, finish).figures["arrivals by seed"].tables["seeds"]["solved"]


@claim("Random play", "near 0", "No sample reaches the goal")
def _(values):
    found = read("coverage", values)
    assert found["loss_on_data"] < 1e-3 and found["goals"] == arrivals(values).max() == 0


@claim("Uniform data", "half", "rises, and the car arrives", correct="Loss rises, car arrives")
def _(values):
    found = read("coverage", values)
    assert arrivals(values).min() >= 27
    assert found["loss_on_data"] > read("coverage", values, coverage_share=0.0)["loss_on_data"]


@claim("Dimension", "worse than a constant", "under a third")
def _(values):
    found = read("coverage", values)
    assert 3 * found["flow_error"] < found["constant_error"] < found["uniform_error"]


@claim("Into the fog", "10%", "20 episodes", "Only the optimist", correct="The optimist")
def _(values):
    found = read("uncertainty", values)
    assert values[BY_KEY["uncertainty_epsilon"]] == 0.1
    assert found["greedy_arrivals"] == 0 < found["optimist_arrivals"]
    assert (
        read("uncertainty", values, uncertainty_bonus=10.0)["optimist_arrivals"] < found["optimist_arrivals"]
    )


@claim("A nearly expert log", "5,000 steps", "over twice as long", correct="Subtract it")
def _(values):
    found = read("uncertainty", values)
    assert found["careful_return"] > 2 * found["plain_return"]


@claim("Features or tables", "5 features", "over tenfold", correct="Tabular UCBVI's")
def _(values):
    found = read("worlds", values)
    assert values[BY_KEY["worlds_rank"]] == 5 and found["lsvi_growth"] < 2 and found["ucbvi_growth"] > 10


@claim("The price of noise", "Nearly as far", "over twice")
def _(values):
    errors = []
    for seed, sigma in enumerate((0.05, 0.1, 0.45, 0.8), 1):
        before, found = (
            read("noise", values, noise_sigma=sigma, noise_seed=seed, noise_samples=n) for n in (2048, 8192)
        )
        assert found["residual_error"] > max(2 * found["fitted_error"], 0.85 * before["residual_error"])
        errors.append(found["residual_error"])
    assert max(errors) > 2 * min(errors), "one answer would do for every student"


@claim("Rank belongs to the class too", "above the number of features")
def _(values):
    for rank in (2, 6):
        found = read(
            "worlds", values, worlds_class="tables", worlds_rank=rank, worlds_states=10, worlds_seed=1
        )
        assert found["v_rank"] == rank < found["q_rank"]


@claim("Prove: noise moves the minimiser", "E(f − Tf)² + E Var(y | s, a)")
def _(values):
    f, y = 0.3, np.random.default_rng(0).random(50)
    assert np.mean((f - y) ** 2) == approx((f - y.mean()) ** 2 + y.var())
    assert np.outer(f - y, f - y).mean() == approx((f - y.mean()) ** 2)


@claim.in_prose("Residual minimisation on the pendulum", "a much narrower range than before")
def _(scenes):
    fitted = PAGES["control"].finished(PLAN.steps[2].values, finish)
    now, before = (np.ptp(one.figures["the value"].tables["cells"]["value"]) for one in (*scenes, fitted))
    assert now < 0.7 * before


@claim.in_prose("Noise", "residual minimisation flattens")
def _(scenes):
    lines = [one.figures["values under noise"].tables["lines"].groupby("series")["value"] for one in scenes]
    calm, *noisy = (line.std()["residual minimisation"] / line.std()["Q*"] for line in lines)
    assert calm == approx(1, abs=0.01) and max(noisy) < 0.8 and noisy[-1] < 0.3


@claim.in_prose("Dimension", "uniform data give the lowest loss")
def _(scenes):
    losses = scenes[0].figures["loss against dimension"].tables["lines"].groupby("series").last()
    assert losses.iloc[:, -1].idxmin() == "uniform data"


@claim.in_prose("Into the fog", "Too large a bonus does harm")
def _(scenes):
    none, *middling, large = series(scenes, "optimist_arrivals")
    assert none == 0 and large < min(middling)


@claim.in_prose("A nearly expert log", "a faint penalty is not enough")
def _(scenes):
    _, faint, *_, strong = series(scenes, "careful_return")
    assert faint < strong / 2


@claim.in_prose("A linear MDP", "the rank follows")
def _(scenes):
    assert series(scenes, "q_rank").tolist() == series(scenes, "v_rank").tolist() == [2, 3, 5, 8]
