"""Every step and homework task of the exploration lecture says something true at its own settings.

A check gets the step's settings, and lists the figures that it vouches for as the answer words them.
"""

import numpy as np
import pytest
from pytest import approx

from pages.lessons.bellman_rank import MOVES_PLAYED
from pages.lessons.optimism import BETA_SCALE, CURE, EPISODE
from pages.lessons.regret import LEARNERS, LOCK_CONSTANTS
from pages.shell.catalog import PAGES
from pages.teaching.plans import load
from pages.topics.lock import settings as shared
from pages.topics.lock.settings import RUN_SEED
from tests.claims import Claims, claimed, falls, finish, series
from tests.exploration import table
from core import episodic as ep
from core.episodic.by_hand import FALL, JUMP, STAY, walk
from core.episodic.planning import policy_value
from core.episodic.two_step import linear

PLAN = load("exploration")
claim = Claims()


def scene(page, values):
    return PAGES[page].finished(values, finish)


def numbers(page, values):
    return {name: reading.value for name, reading in scene(page, values).numbers.items()}


def run_of(values):
    """The run that the Optimism page draws."""
    return PAGES["optimism"].results(values, finish)["run"].found


def study_of(values):
    """The runs that the Regret page draws."""
    return PAGES["regret"].results(values, finish)["study"]


def mean_at(values, learner, episode):
    """Read the learner's curve on the Regret page."""
    curve = table(scene("regret", values), "lines").groupby("series").get_group(LEARNERS.options[learner])
    return np.interp(episode, curve["episodes"], curve["regret"])


def rank_of(values, **changes):
    for name, value in changes.items():
        values = values.having(getattr(shared, name.upper()), value)
    return numbers("bellman_rank", values)["rank"]


@pytest.mark.parametrize("step", claimed(PLAN), ids=lambda step: step.title)
@pytest.mark.slow
def test_the_claim_holds(step):
    claim.check(step)


def test_it_can_be_read_alone():
    claim.check_for_a_reader(PLAN)


def test_no_check_is_idle():
    assert set(claim.checks) == {step.title for step in claimed(PLAN)}


@claim("No more uniform samples", "4 lanes and 5 moves", "Once in 128", "97%", correct="Once in 128")
def _(values):
    lock = shared.lock(values)
    shown = numbers("bellman_rank", values)
    assert (lock.rank, lock.horizon - 1, lock.actions) == (4, 5, 4)
    assert (shown["odds"], round(shown["pit"])) == approx((128, 97))


@claim("ε-greedy at the lock", "80 hypotheses", "near 700 after 2,000", correct="No, it keeps climbing")
def _(values):
    study = study_of(values)
    assert study.worlds[0].class_size == 80
    assert mean_at(values, "epsilon_greedy", 2000) == approx(700, rel=0.05)
    assert mean_at(values, "epsilon_greedy", 1000) == approx(350, rel=0.05)
    last_rates = np.diff(study.curves("epsilon_greedy"))[:, -1] / np.diff(study.edges)[-1]
    assert last_rates.max() == approx(0.6, abs=0.01)
    assert 0.15 < last_rates.min() < 0.2


@claim("Play the boldest", "after 25 episodes", "40 of the 80", "episode 300", "about 25")
def _(values):
    run, shown = run_of(values), scene("optimism", values)
    assert (values[EPISODE], shown.numbers["members"].value) == (25, 40) and r"Q\* is in" in shown.takeaway
    assert np.flatnonzero(run.members[run.round_of(300) :].any(axis=0)).tolist() == [run.lock.optimal_index]
    early, late = (numbers("optimism", values.having(EPISODE, episode))["regret"] for episode in (300, 2000))
    assert early == approx(late) and late == approx(25, abs=1)


@claim("Broken promises", "promises 0.9 and earns 0.5", "exactly 0.4", "regret, 0.2")
def _(values):
    run, shown = run_of(values), numbers("optimism", values)
    assert shown == approx({"promise": 0.9, "earned": 0.5, "errors": 0.4})
    policy = run.lock.hypotheses.policy(run.played[run.round_of(values[EPISODE])])
    assert (policy_value(run.lock.mdp, policy), run.lock.best_return - shown["earned"]) == approx((0.5, 0.2))


@claim("Global, not local", "0.2 below Q* in the prize lane", correct="No")
def _(values):
    lock = shared.lock(values)
    excess = table(scene("optimism", values), "cells").set_index(["step", "lane"])["difference"]
    assert excess[0, 0] > 0
    assert excess[lock.horizon - 1, lock.prize_lane] == approx(-0.2)


@claim("Too little tolerance", "a twentieth", "within 6 episodes", correct="Q* is thrown out")
def _(values):
    assert (values[BETA_SCALE], values[EPISODE]) == (1 / 20, 6)
    assert r"Q\* is out" in scene("optimism", values).takeaway
    careful = run_of(values.having(BETA_SCALE, 1.0))
    assert careful.members[:, careful.lock.optimal_index].all()


@claim("Q* in the class is not enough", "never dropped", "800 after 2,000", correct="Never")
def _(values):
    shown = scene("optimism", values)
    assert "never dropped" in shown.takeaway and run_of(values)[0].optimist_in_set.all()
    assert table(shown, "lines")[["episodes", "regret"]].iloc[-1].tolist() == approx([2000, 800])


@claim("Completeness", "to under 10")
def _(values):
    assert values[CURE] == "complete"
    assert numbers("optimism", values)["regret"] < 10
    assert numbers("optimism", values.having(CURE, "average"))["regret"] < 10


@claim("Nested ellipses", "On the rim")
def _(values):
    run, t = run_of(values), values[EPISODE] - 1
    assert "**inside**" in scene("optimism", values).takeaway
    for step in range(2):
        played, truth = run.played[t, step] - run.centres[t, step], linear.THETA[step] - run.centres[t, step]
        assert (
            truth @ run.grams[t, step] @ truth < played @ run.grams[t, step] @ played == approx(run.beta**2)
        )
    assert (run.potentials.max(axis=1) <= 4 * np.log(1 + np.arange(1, len(run.regrets) + 1) / 2)).all()


@claim("The Bellman rank", "10,000 observations and 4 lanes", "It is 4", correct="4")
def _(values):
    assert shared.lock(values) == ep.Lock(observations=10_000, rank=4)
    assert rank_of(values) == rank_of(values, observations=100) == 4 < rank_of(values, leak=0.1)


@claim("The bill", "Five learners", "over 700", "the theory's β²", "under 50")
def _(values):
    paid = numbers("regret", values)
    assert (len(paid), values[LOCK_CONSTANTS["global_optimism"]]) == (5, 1)
    assert paid["global_optimism"] < 50 and paid["ucbvi"] > 700
    patient = values.having(LOCK_CONSTANTS["olive"], 400.0).having(LEARNERS, ("olive",))
    assert paid["olive"] < paid["epsilon_greedy"] < mean_at(patient, "olive", 2000)


@claim(
    "Rank, not size", "8 times the lanes", "100 times the observations", "about tenfold", correct="The lanes"
)
def _(values):
    shown = scene("regret", values)
    lanes, sizes = (figure.tables["lines"] for figure in shown.figures.values())
    assert (lanes["rank"].min(), lanes["rank"].max()) == (2, 16)
    assert (sizes["observations"].min(), sizes["observations"].max()) == (10, 1000)
    assert shown.takeaway.startswith("**Global optimism pays more for lanes")
    assert shown.numbers["lanes_growth"].value == approx(10, rel=0.2)
    assert shown.numbers["observations_growth"].value == approx(1, abs=0.2)
    few, *_, many = sizes.groupby("series").get_group(LEARNERS.options["ucbvi"])["regret"]
    assert many > 2 * few


@claim("Where √T comes from", "a middling gap", "about 0.4")
def _(values):
    shown = scene("regret", values)
    assert shown.numbers["power"].value == approx(0.4, abs=0.05)
    finals = shown.figures["regret against gap"].tables["lines"]["regret"]
    assert 2 <= np.argmax(finals) <= len(finals) - 3


@claim("Break the rank", "at step 4", "12, 16 and 20")
def _(values):
    assert shared.step(values) == 4
    values = values.having(shared.LEAK, 0.5)
    for lanes in (2, 3):
        assert [rank_of(values, rank=lanes, actions=actions) for actions in (3, 4, 5)] == [
            3 * lanes,
            4 * lanes,
            5 * lanes,
        ]
    for observations in (100, 10_000):
        assert [rank_of(values, actions=actions, observations=observations) for actions in (3, 4, 5)] == [
            12,
            16,
            20,
        ]


@claim("Is the theory's β² too careful?", "0.2 times", "5 of the 10", "over 200", "no run pays 100")
def _(values):
    def outcomes(values):
        runs = [run_of(values.having(RUN_SEED, seed)) for seed in range(10)]
        lost = sum(not run.members[:, run.lock.optimal_index].all() for run in runs)
        return lost, np.array([run.regret_by(values[EPISODE]) for run in runs])

    (lost, hasty), (lost_with_care, careful) = outcomes(values), outcomes(values.having(BETA_SCALE, 1.0))
    assert (values[BETA_SCALE], lost, lost_with_care, (hasty > 200).sum()) == (0.2, 5, 0, 1)
    assert np.median(hasty) < np.median(careful)
    assert careful.max() < 100


@claim("Paying once, or for ever", "near 1,500", "about 7,000", "26%", "over 0.15")
def _(values):
    lock = shared.lock(values)
    hasty = values.having(LOCK_CONSTANTS["olive"], 25.0).having(LEARNERS, ("olive",))
    assert (
        mean_at(hasty, "olive", 2000)
        < mean_at(values, "epsilon_greedy", 2000)
        < mean_at(values, "olive", 2000)
    )
    assert (
        mean_at(values, "olive", 15_000) == approx(mean_at(values, "olive", 20_000)) == approx(1500, rel=0.05)
    )
    assert mean_at(values, "epsilon_greedy", 20_000) == approx(7000, rel=0.05)
    dithering = 0.9 * lock.hypotheses.policy(lock.optimal_index) + 0.1 / lock.actions
    spoiled = 1 - (1 - 0.1 * (lock.actions - 2) / lock.actions) ** lock.horizon
    assert round(spoiled, 2) == 0.26
    assert lock.best_return - policy_value(lock.mdp, dithering) > 0.6 * spoiled > 0.15


@claim("Play the lock", "One stays in the lane, one jumps", "rules some codebooks out")
def _(values):
    lock = shared.lock(values)
    walks = [walk(lock, [action], seed=0) for action in range(lock.actions)]
    assert sorted(one.outcomes[0] for one in walks) == [STAY, JUMP, FALL, FALL]
    assert all(one.possible[lock.true_codebook] and not all(one.possible) for one in walks)
    said = [scene("bellman_rank", values.having(MOVES_PLAYED, move)).takeaway for move in "1234"]
    assert sorted(text.split()[1] for text in said) == ["fell", "fell", "jumped", "stayed"]


@claim("Prove: the elliptical potential lemma", "2d ln(1 + TW²/(dλ))")
def _(values):
    shown = numbers("optimism", values)
    assert shown["potential"] <= shown["potential_bound"]


@claim("Write a learner", "ep.regret(ep.Lock(), Mine, episodes=2000, seeds=10)[:, -1].mean()")
def _(values):
    class Mine:
        """Written from the task's text alone."""

        def __init__(self, hypotheses, rng):
            self.hypotheses, self.shortfall = hypotheses, np.zeros((2, len(hypotheses.start_values)))

        def plan(self):
            trusted = self.shortfall[0] <= 1.5 * np.sqrt(self.shortfall[1])
            self.k = (trusted * self.hypotheses.start_values).argmax()
            return self.hypotheses.policy(self.k)

        def observe(self, episodes):
            n = episodes.rewards.shape[1]
            self.shortfall[:, self.k] += n * self.hypotheses.start_values[self.k] - episodes.rewards.sum(), n

    assert ep.regret(ep.Lock(), Mine, episodes=2000, seeds=10)[:, -1].mean() < 700


@claim.in_prose("No more uniform samples", "Each extra step doubles that number")
def _(scenes):
    odds = series(scenes, "odds")
    assert odds[1:] == approx(2 * odds[:-1])


@claim.in_prose("Play the boldest", "with a wrong codebook go first")
def _(scenes):
    run = run_of(next(step.values for step in PLAN.steps if step.title == "Play the boldest"))
    true = run.lock.hypotheses.codebook_of == run.lock.true_codebook
    bold = run.lock.hypotheses.start_values > run.lock.best_return + 0.1
    members = run.members[run.round_of(25)]
    assert members[bold & true].all() and not members[bold & ~true].any()
    assert series(scenes, "members")[[0, -1]].tolist() == [80, 1]


@claim.in_prose(
    "Broken promises", "until the last step", "at the early steps", "by episode 300 there are none"
)
def _(scenes):
    bars = [table(one, "bars").query("part == 'Bellman error'") for one in scenes]
    first, _, middle, _, last = ((one["start"] - one["end"]).to_numpy() for one in bars)
    assert falls(first) and middle[:-1] == approx(0) and middle[-1] > 0 and last == approx(0)


@claim.in_prose("Too little tolerance", "the whole grid is still in the set", "With the smallest tolerance")
def _(scenes):
    assert series(scenes, "exits")[0] > 0 and series(scenes, "members")[-1] == 80


@claim.in_prose("Nested ellipses", "shrink around the true weights")
def _(scenes):
    assert all("**inside**" in one.takeaway for one in scenes)
    for name in ("ellipse at step 0", "ellipse at step 1"):
        rims = [one.figures[name].tables["ellipse"][["weight_1", "weight_2"]] for one in scenes]
        assert falls([np.linalg.det(rim.cov()) for rim in rims])


@claim.in_prose("The Bellman rank", "the rank follows")
def _(scenes):
    assert series(scenes, "rank").tolist() == [2, 3, 4, 6, 8]
