"""The contract that every learner keeps, and what each of them pays on the lock."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core import episodic as ep
from core.episodic import planning, studies
from core.episodic.learners import LEARNERS
from core.episodic.learners.bonuses import BONUS, LSVIUCB, RIDGE
from core.episodic.learners.regression import Regression
from core.episodic.simulation import schedule

SMALL = ep.Lock(rank=2, observations=6, horizon=3, actions=3)


def uniform_episodes(lock, count):
    policy = np.full(lock.hypotheses.shape, 1 / lock.actions)
    return lock.mdp.sample(policy, count, np.random.default_rng(0))


@cache
def final_regret(name, seeds=40, **settings):
    return ep.regret(ep.Lock(**settings), name, episodes=2000, seeds=seeds)[:, -1].mean()


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("lock", [SMALL, ep.Lock(rank=3, observations=3, leak=1, gap=0.25)])
def test_contract(name, lock):
    curves = ep.regret(lock, name, episodes=120, seeds=2)
    each = np.diff(curves, prepend=0)
    assert curves.shape == (2, 120)
    assert 0 <= each.min() <= each.max() <= lock.best_return + 1e-9
    assert_array_equal(curves[:1], ep.regret(lock, name, episodes=120, seeds=1))
    assert ("told" in LEARNERS[name].label) == LEARNERS[name].told_codebook


@pytest.mark.parametrize("name", LEARNERS)
def test_every_learner_improves(name):
    each = np.diff(ep.regret(SMALL, name, episodes=10_000, seeds=4).mean(axis=0), prepend=0)
    assert each[-1000:].mean() < 0.7 * each[:20].mean()


def test_seeds_draw_different_runs():
    first, second = (
        ep.regret(ep.Lock(), "global_optimism", episodes=60, seeds=2, seed=seed) for seed in (0, 1)
    )
    assert len({*first[:, -1], *second[:, -1]}) == 4


@pytest.mark.slow
def test_global_optimism_pays_under_50_and_a_fifth_of_epsilon_greedy():
    assert final_regret("global_optimism") < min(50, final_regret("epsilon_greedy") / 5)


@pytest.mark.slow
def test_its_regret_follows_the_rank_and_not_the_observations():
    assert 0.6 < final_regret("global_optimism", observations=3000) / final_regret("global_optimism") < 1.6
    assert final_regret("global_optimism", rank=16) > 5 * final_regret("global_optimism", rank=2)


def test_olive_settles_on_an_optimal_policy():
    curves = ep.regret(ep.Lock(), "olive", episodes=30_000, seeds=5)
    assert_allclose(curves[:, -1], curves[:, 20_000])


def test_excess_losses_match_their_definition():
    episodes, hypotheses = uniform_episodes(SMALL, 40), SMALL.hypotheses
    q = np.array([hypotheses.q(index) for index in range(len(hypotheses))])
    regression = Regression(hypotheses)
    regression.observe(episodes)
    for step in range(SMALL.horizon):
        predictions = q[:, step, episodes.observations[step], episodes.actions[step]]
        targets = np.tile(episodes.rewards[step], (len(q), 1))
        if step + 1 < SMALL.horizon:
            targets += q[:, step + 1, episodes.observations[step + 1]].max(axis=-1)
        losses = ((predictions[:, None] - targets) ** 2).sum(axis=-1)
        assert_allclose(regression.excess()[step], losses.diagonal() - losses.min(axis=0), atol=1e-9)


def test_lsvi_ucb_matches_ridge_regression_with_a_full_gram_matrix():
    hypotheses, episodes = SMALL.hypotheses.with_codebook(SMALL.true_codebook), uniform_episodes(SMALL, 200)
    learner = LSVIUCB(hypotheses, np.random.default_rng(0))
    learner.observe(episodes)
    features = np.eye(hypotheses.tables[0].size)[hypotheses.cells[0]]
    q, ahead = np.empty(hypotheses.shape), 0
    for step in reversed(range(SMALL.horizon)):
        seen = features[step, episodes.observations[step], episodes.actions[step]]
        inverse = np.linalg.inv(seen.T @ seen + RIDGE * np.eye(seen.shape[1]))
        widths = np.sqrt((features[step] @ inverse * features[step]).sum(axis=-1))
        q[step] = np.minimum(
            1, features[step] @ inverse @ seen.T @ (episodes.rewards[step] + ahead) + BONUS * widths
        )
        ahead = q[step].max(axis=-1)[episodes.observations[step]]
    assert_allclose(learner.plan(), planning.greedy(q))


def fixed(plan):
    class Fixed:
        def __init__(self, hypotheses, rng):
            self.plan = lambda: plan(hypotheses.shape)

        def observe(self, episodes):
            pass

    return Fixed


def test_regret_is_exact():
    # Acting uniformly on a two-step lock: ⅓ each for the decoy and the two lanes, then ⅔ for a good slot.
    lock = replace(SMALL, horizon=2)
    shortfall = 0.7 - (0.1 + (0.5 + 0.7) * 2 / 3) / 3
    curves = ep.regret(lock, fixed(lambda shape: np.full(shape, 1 / 3)), episodes=300, seeds=1)
    assert_allclose(curves[0], shortfall * np.arange(1, 301))


@pytest.mark.parametrize(
    ("learner", "settings", "message"),
    [
        (fixed(lambda shape: np.ones(3)), {}, r"shape .* = \(3, 7, 3\)"),
        (fixed(np.ones), {}, "summing to 1"),
        (fixed(lambda shape: np.full(shape, np.nan)), {}, "probabilities"),
        ("sarsa", {}, "learner must be one of global_optimism"),
        ("olive", {"episodes": 0}, "episodes"),
        ("olive", {"seeds": 0}, "seeds"),
    ],
)
def test_mistakes_are_named(learner, settings, message):
    with pytest.raises(ValueError, match=message):
        ep.regret(SMALL, learner, **settings)


def test_the_schedule_replans_every_twenty_fifth():
    edges = schedule(2000)
    assert (edges[0], edges[-1]) == (0, 2000)
    assert_array_equal(np.diff(edges)[:-1], np.maximum(1, edges[:-2] // 25))


def test_a_study_draws_as_it_goes_and_ends_on_the_same_runs_as_regret():
    locks, names = [SMALL, replace(SMALL, rank=3)], ["ucbvi", "global_optimism"]
    first, *_, last = studies.study(locks, names, episodes=90, seeds=3, seed=5)
    assert (first.progress, last.progress) == (0, 1)
    assert first.curves("ucbvi").shape == (0, len(first.edges))
    for lock in locks:
        for name in names:
            expected = ep.regret(lock, name, episodes=90, seeds=3, seed=5)
            assert_allclose(last.curves(name, lock)[:, 1:], expected[:, last.edges[1:] - 1])


def test_sweeps_keep_only_locks_that_exist():
    assert [lock.rank for lock in studies.across_ranks(ep.Lock(horizon=4))] == [2, 4, 8]
    assert [lock.rank for lock in studies.across_ranks(SMALL)] == [2, 4]


def test_the_growth_exponent_of_a_square_root_is_a_half():
    edges = schedule(500)
    assert studies.growth_exponent(edges, 3 * np.sqrt(edges)) == pytest.approx(0.5)
    assert np.isnan(studies.growth_exponent(edges, 0.0 * edges))
