"""Every step and homework task of the paper's lecture says something true at its own settings."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from pages.lessons.effective_solution.scene import shown_problem
from pages.lessons.rates import SWEEP
from pages.shell.catalog import PAGES
from pages.teaching.plans import load
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import DT, LEAF_WIDTH, METHOD, SAMPLES, WIDTH
from pages.topics.continuous.training import training_task
from tests.claims import Claims, claimed, falls, finish, rises, series, slides_with_sliders
from core import continuous as ct
from core.continuous.problems.rewards import Curves
from core.continuous.problems.states import quadrature, with_bias
from core.continuous.proof.construction import leaf_network

PLAN = load("paper")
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


def on_a_page(name, values):
    return PAGES[name].finished(values, finish)


def agreement(values):
    return on_a_page("effective_solution", values).numbers["agreement"].value


@claim("The boats", "42%", "nearest harbour")
def _(values):
    maps = on_a_page("effective_solution", values).figures
    left, right = (figure.tables["boat"][["s1", "s2"]].to_numpy() for figure in maps.values())
    assert left[-1] == approx(np.round(shared.boat_start(values)), abs=0.02)
    assert right[-1] == approx([1, 1], abs=0.02)
    assert round(agreement(values)) == 42


@claim("Δt → 0", "60 times", "98%", correct="The planner's map")
def _(values):
    before = next(step.before for step in PLAN.steps if step.title == "Δt → 0").values
    assert (before[DT] / values[DT], before[shared.GAMMA]) == approx((60, values[shared.GAMMA]))
    fine, coarse = (on_a_page("effective_solution", one).figures["policy of f*"] for one in (values, before))
    assert fine.tables["regions"].equals(coarse.tables["regions"])
    assert round(agreement(values)) == 98


@claim("γ against the horizon", "42%", correct="No, they stay apart")
def _(values):
    assert shown_problem(values).dt == 0.02
    assert round(agreement(values)) == 42


@claim("How hard is a reward?", "norm 14", "Three times", "9 times the bound", "5 to 9 times")
def _(values):
    hard, easy = (on_a_page("rewards", one).numbers for one in (values, values.taking([shared.NORMS])))
    assert (easy["norm"].value, hard["norm"].value) == (14, 42)
    assert hard["bound"].value / easy["bound"].value == approx(9)
    assert 5 <= hard["average_error"].value / easy["average_error"].value <= 9
    assert hard["error"].value == approx(hard["average_error"].value, rel=0.5)


@claim("The max tree", "four", "Eq. (10)", "Six", correct="Six")
def _(values):
    problem, x = shared.problem(values), with_bias(quadrature(1))
    leaves = [leaf_network(problem.neurons(action), 2050) for action in range(problem.actions)]
    tree = ct.max_tree(leaves)
    assert (len(leaves), sum(map(len, tree.W[1:]))) == (4, 6)
    assert on_a_page("max_tree", values).numbers["relus"].value == 6
    assert np.asarray(tree(x)) == approx(problem.rewards(x[:, :1]).max(axis=1))


@claim("Live training", "1,024 neurons", "width 32", "2,048 samples", "Within 0.5%", "over 97%")
def _(values):
    numbers = on_a_page("training", values).numbers
    assert (values[LEAF_WIDTH], values[WIDTH], values[SAMPLES]) == (1024, 32, 2048)
    assert numbers["error"].value < 0.5
    assert numbers["agreement"].value > 97


@claim(
    "A small loss against good steering",
    "γ = 0.99",
    "over 20 times",
    "under 60%",
    "over 97%",
    correct="Under 60%",
)
def _(values):
    scene = on_a_page("training", values)
    losses = scene.figures["loss"].tables["lines"].groupby("series")["value"].last()
    assert shared.problem(values).gamma == 0.99
    assert losses["held-out"] < losses["zero network"] / 20
    assert scene.numbers["agreement"].value < 60
    assert on_a_page("training", values.having(METHOD, "fast")).numbers["agreement"].value > 97


@claim("The rates", "slope of −1", "slope 2")
def _(values):
    for axis, slope in (("width", -1), ("dt", 2)):
        scene = on_a_page("rates", values.having(SWEEP, axis))
        assert scene.numbers["slope"].value == approx(slope, abs=0.1)
        assert scene.takeaway.startswith("**Yes.**")


@claim(
    "The bound's ruler",
    "0.15",
    "under 10⁻⁶",
    "6×10¹⁷",
    "about 19 orders",
    "sample term",
    correct="Above both",
)
def _(values):
    scene = on_a_page("bounds", values)
    bound, zero, orders, loss = (
        scene.numbers[name].value for name in ("bound", "zero_loss", "orders", "loss")
    )
    assert (round(zero, 2), round(bound, -17), round(orders)) == (0.15, 6e17, 19)
    assert "sample term dominates" in scene.takeaway
    assert loss < 1e-6


@claim("What was really proved", "32 dimensions", "under 4 times", "factor of 2")
def _(values):
    numbers, problem = on_a_page("bounds", values).numbers, shared.problem(values)
    assert ct.a_priori_bound(replace(problem, state_dim=32)).total < 4 * numbers["bound"].value
    true_loss = ct.optimal_loss(finish(training_task(values)).q, problem)
    for loss in (true_loss, numbers["loss"].value):
        assert loss < numbers["certificate"].value < 2 * loss


@claim("When is planning worthless?", "Δt = 0.01 at γ = 0.9,", "Δt = 0.001 at γ = 0.99")
def _(values):
    def largest_step(gamma):
        discounted = values.having(shared.GAMMA, gamma)
        return next(dt for dt in reversed(DT.stops) if agreement(discounted.having(DT, dt)) >= 95)

    assert (largest_step(0.9), largest_step(0.99)) == (0.01, 0.001)


@claim("The price of a zigzag", "7, 36 and 168")
def _(values):
    knots = [2 * teeth + 1 for teeth in (1, 2, 4)]
    zigzags = (Curves(("zigzag",), tuple(np.linspace(0, 1, n)), (tuple(np.arange(n) % 2.0),)) for n in knots)
    shown = [on_a_page("rewards", values.having(shared.TABLE, table)).numbers["norm"] for table in zigzags]
    assert [norm.text for norm in shown] == ["7", "36", "168"]
    assert [ct.barron_norm(np.linspace(0, 1, n), np.arange(n) % 2) for n in knots] == approx([7, 36, 168])


@claim("Actions or dimensions?", "about 16,000 against about 3")
def _(values):
    base = replace(shared.problem(values), norms=(10,) * 4)
    changed = replace(base, norms=base.norms * 2), replace(base, state_dim=32)
    factors = [ct.a_priori_bound(problem).total / ct.a_priori_bound(base).total for problem in changed]
    assert factors == approx([16_000, 3], rel=0.02)


@claim("Prove: a small residual is a small error", "sup|f − Tf|/(1 − γ)")
def _(values):
    problem, states = shared.problem(values), quadrature(1)
    truth = ct.optimal_q(problem)
    later = np.stack([truth(to).max(axis=1) for to in problem.next_states(states).swapaxes(0, 1)], axis=1)
    residual = truth(states) + 5 - problem.rewards(states) - problem.gamma * (later + 5)
    assert np.abs(residual).max() / (1 - problem.gamma) == approx(5, rel=0.01)


def boat_ends(scene):
    return scene.figures["policy of Q*"].tables["boat"][["s1", "s2"]].to_numpy()[-1]


def north_east_share(scene):
    cells = scene.figures["policy of Q*"].tables["regions"].query("action == 'north-east'")
    return ((cells["s1_end"] - cells["s1"]) * (cells["s2_end"] - cells["s2"])).sum()


@claim.in_prose("The best values, Q*", "claims more of the sea")
def _(scenes):
    assert rises([north_east_share(scene) for scene in scenes])


@claim.in_prose("The boats", "heads north-east from everywhere")
def _(scenes):
    assert north_east_share(*scenes) == approx(1)


@claim.in_prose("Δt → 0", "Lengthen the step, and planning pays again")
def _(scenes):
    assert falls(series(scenes, "agreement"))


@claim.in_prose("γ against the horizon", "the planner still sails north-east")
def _(scenes):
    for scene in scenes:
        assert boat_ends(scene) == approx([1, 1], abs=0.02)


@claim.in_prose("Copying a reward (Eq. 16)", "with many they settle onto the bands")
def _(scenes):
    errors = series(scenes, "error")
    assert falls(errors) and errors[0] > 0.5 and errors[-1] < 0.01


@claim.in_prose("How hard is a reward?", "first grow taller, and then wigglier", "under a proved bound")
def _(scenes):
    waves = [one.figures["rewards"].tables["curves"].query("action == 'a4'")["band"] for one in scenes]
    assert rises([wave.max() for wave in waves[:3]]) and waves[2].max() == approx(waves[-1].max(), abs=0.01)
    assert rises([wave.diff().abs().sum() for wave in waves])
    assert rises(series(scenes, "average_error"))
    assert (series(scenes, "error") < series(scenes, "bound")).all()


@claim.in_prose("The max tree", "Move the state, and the winner changes")
def _(scenes):
    winners = scenes[0].figures["max tree"].tables["nodes"].query("level == 2")
    assert winners["action"].nunique() == 4


@claim.in_prose("The rates", "sinks towards the blue one, which does not move")
def _(scenes):
    lines = [
        one.figures["loss against width"].tables["points"].groupby("line")["mean"].last() for one in scenes
    ]
    assert rises([line["constructed: Bellman loss"] for line in lines])
    assert len({line["constructed: effective loss"] for line in lines}) == 1


@claim.in_prose("Live training", "Even a very narrow network does well")
def _(scenes):
    assert series(scenes, "error").max() < 5 and series(scenes, "agreement").min() > 85


@claim.in_prose("The bound's ruler", "The bound falls and then stalls")
def _(scenes):
    bounds = series(scenes, "bound")
    assert falls(bounds) and bounds[-1] == approx(bounds[-2], rel=0.05) and bounds[-1] > 1
