"""Each verdict of the exploration lessons agrees with the figures drawn, over a spread of settings.

The figures' tables are read here without `core.evidence`. A verdict must have the picture on its side, and a
picture that leaves no doubt must get its verdict. Between the two, the spread of the runs decides.
"""

import json
import re
from urllib.parse import urlencode

import numpy as np
import pytest

from pages.topics.lock import verdicts
from tests.exploration import table
from tests.scenes import scene_at
from core import episodic as ep
from core.episodic.by_hand import FALL, JUMP, STAY, walk
from core.episodic.studies import Study

LOCKS = {
    "observations": (20, 100, 300),
    "lock_actions": (3, 4, 8),
    "gap": (0.01, 0.2, 0.25),
    "leak": (0, 0.5, 1),
    "lock_seed": (0, 1, 2**32 - 1),
    "run_seed": (0, 7, 2**32 - 1),
}
SHAPES = ("rank=2&horizon=2", "rank=3&horizon=3", "rank=4&horizon=6", "rank=16&horizon=12")
WORLDS = ("lake", "river", "linear", "lock", "tree", "own&worlds_own=table")


def spread(start, count, shapes=SHAPES, **options):
    """Links with every option at its first value, at its last, and then drawn at random."""
    rng = np.random.default_rng(0)
    for at in range(max(count, len(shapes))):
        picks = {key: values[-at if at < 2 else rng.integers(len(values))] for key, values in options.items()}
        yield f"{start}{shapes[-at % len(shapes)]}&{urlencode(picks)}"


def over(*links):
    return lambda test: pytest.mark.slow(pytest.mark.parametrize("link", links)(test))


def words(scene):
    return scene.takeaway.replace("*", "").replace("\\", "")


def lines(scene, figure):
    return dict(list(scene.figures[figure].tables["lines"].groupby("series", sort=False)))


def late_share(line):
    """The share of the regret that came in the last fifth of the episodes."""
    total = line["regret"].iloc[-1]
    early = np.interp(0.8 * line["episodes"].iloc[-1], line["episodes"], line["regret"])
    return 1 - early / total if total > 1e-6 else 0


def assert_stage(stage, line, *, one_run):
    late = late_share(line)
    assert {"learned": late <= 0.051, "partly learned": late <= 0.151, "not learned yet": late > 0.05}[stage]
    if one_run:
        assert stage != "partly learned" or late > 0.049
        assert stage != "not learned yet" or late > 0.149


@over(
    *spread("regret?episodes=300&", 4, **LOCKS, seeds=(3, 1), regret_beta=(0.02, 1, 4)),
    *spread(
        "worlds?worlds_view=regret&worlds_episodes=100&worlds_world=",
        5,
        [world for world in WORLDS if world != "linear"],
        worlds_runs=(1, 3),
        worlds_horizon=(8, 1, 20),
    ),
)
def test_who_has_learned(link):
    scene = scene_at(link)
    if "No path reaches" in scene.takeaway:
        assert not table(scene, "lines")["regret"].any()
        return
    groups = re.findall(r"(Learned|Partly learned|Not learned yet): (.*?)\.(?: |$)", words(scene))
    for name, line in lines(scene, "regret over time").items():
        (stage,) = (stage for stage, names in groups if name in names)
        assert_stage(stage.lower(), line, one_run="1 run" in scene.takeaway)


@pytest.mark.parametrize(
    ("late_shares", "stage"),
    [
        ([0, 0, 0], "learned"),
        ([0] * 9 + [0.2], "learning"),
        ([0.09, 0.1, 0.11], "learning"),
        ([0, 0.2, 0.2], "not learned yet"),
    ],
)
def test_runs_that_disagree_temper_the_verdict(late_shares, stage):
    runs = tuple(np.array([0, 1 - late, 1]) for late in late_shares)
    study = Study((ep.Lock(),), ("olive",), len(runs), np.array([0, 80, 100]), runs)
    assert verdicts.stage(study, "olive") == stage


def factor(line):
    return line["regret"].iloc[-1] / line["regret"].iloc[0]


def assert_shape(shape, line):
    regret = line["regret"].to_numpy()
    up = (regret / np.minimum.accumulate(regret)).max() > 1.1
    down = (np.maximum.accumulate(regret) / regret).max() > 1.1
    assert up or not ("rises" in shape or "up" in shape)
    assert down or not ("falls" in shape or "down" in shape)
    assert up or down or shape == "shows no clear change"
    if shape == "shows no clear change":
        assert np.ptp(regret) <= max(0.1 * regret.max(), 0.1)
    if "spread" in shape:
        assert (line["high"] > line["low"]).any()


@over(
    *spread(
        "regret?regret_view=scaling&",
        10,
        SHAPES[:3],
        **LOCKS,
        episodes=(100, 300),
        seeds=(1, 3),
        learners=("global_optimism", "epsilon_greedy", "olive", "lsvi_ucb", "ucbvi"),
    ),
    "regret?regret_view=scaling&learners=ucbvi&horizon=3&episodes=1000&seeds=2",
)
def test_which_size_costs_more(link):
    scene = scene_at(link)
    said = words(scene)
    (lanes,), (sizes,) = (lines(scene, name).values() for name in scene.figures)
    assert scene.numbers["lanes_growth"].value == pytest.approx(factor(lanes))
    assert scene.numbers["observations_growth"].value == pytest.approx(factor(sizes))
    if len(lanes) == 1:
        assert "pays more" not in said
        return
    for shape, line in zip(re.findall(r"(?:its regret|ns it) (.*?) \(×", said), (lanes, sizes), strict=True):
        assert_shape(shape, line)
    for name, one, other in ("lanes", lanes, sizes), ("observations", sizes, lanes):
        lead = factor(one) / max(factor(other), 1)
        if f"pays more for {name}" in said:
            assert lead > 1.1
        else:
            assert lead < 1.5 or "1 run" not in said


def test_a_learner_that_has_learned_nothing_pays_more_for_neither():
    link = "regret?regret_view=scaling&learners=ucbvi&episodes=100&seeds=2"
    scene = scene_at(link)
    assert words(scene).startswith("Tabular UCBVI has not learned any of these locks yet.")
    assert words(scene).count("shows no clear change") == 2
    assert "Of the 6 locks" in scene.below[0].text and "UCBVI on 6" in scene.below[0].text
    assert set(scene_at(f"{link}&regret_tab=numbers").above[0].frame["Verdict"]) == {"Not learned yet"}


@over(*spread("regret?regret_view=gaps&", 5, **LOCKS, episodes=(2000, 100), seeds=(1, 3)))
def test_the_worst_gap(link):
    scene = scene_at(link)
    said, worst = words(scene), lines(scene, "worst case over time")["worst gap"]
    (by_gap,) = lines(scene, "regret against gap").values()
    assert scene.numbers["worst_gap"].value == by_gap["gap"][by_gap["regret"].idxmax()]
    rivals = re.search(r"no clear lead over (\d)", said)
    assert (int(rivals[1]) if rivals else 0) >= (by_gap["regret"] > 0.9 * by_gap["regret"].max()).sum() - 1
    assert ("levels off" in said) == (late_share(worst) <= 0.05)
    if start := re.search(r"From T = (\d+) on", said):
        fitted = np.log(worst.loc[worst["episodes"] >= int(start[1]), ["episodes", "regret"]].to_numpy())
        assert f"power {abs(np.polyfit(*fitted.T, 1)[0]):.2f}" in said


@over(
    *spread(
        "worlds?worlds_view=regret&worlds_episodes=100&worlds_learners=ucbvi&worlds_world=",
        5,
        ["linear"],
        worlds_horizon=(1, 2, 6),
        worlds_rank=(2, 10),
        worlds_runs=(2, 1),
        worlds_lsvi_bonus=(0.003, 0.1, 3),
    )
)
def test_whether_features_make_states_cheaper(link):
    scene = scene_at(link)
    linear, tabular = lines(scene, "regret against states").values()
    lead, gain = (
        factor(tabular) / max(factor(linear), 1),
        (tabular["regret"].iloc[-1] / linear["regret"].iloc[-1]),
    )
    if "make more states cheaper" in scene.takeaway:
        assert lead > 1.1 and gain > 1.1
    else:
        assert min(lead, gain) < 1.5 or "1 run" not in scene.takeaway
    if "grows more with features" in scene.takeaway:
        assert factor(linear) > 1.1 * factor(tabular)


@over(
    *spread("worlds?worlds_world=", 12, WORLDS, worlds_hypotheses=(10, 50, 100), worlds_horizon=(1, 5, 8)),
    "worlds?worlds_world=tree&worlds_hypotheses=10",
)
def test_the_rank_against_the_states(link):
    scene = scene_at(link)
    drawn, bounds = (table(scene, name).groupby("series")["rank"].max() for name in ("lines", "bounds"))
    share, said = drawn.get("V-type", 0) / drawn["states"], words(scene)
    if "worlds_world=tree" in link:
        steps = table(scene, "lines").query("series == 'V-type'")
        assert "doubles" in said and (steps["rank"] == 2 ** steps["step"]).all()
    elif "V-type rank is at least" in said:
        assert drawn["V-type"] < bounds["V-type"] and "below" not in said
    else:
        assert ("close to" in said, "far below" in said) == (share >= 0.9, share < 1 / 3)
        assert "far below" not in said or bounds["V-type"] < 0.4 * drawn["states"]
    assert ("Both are exact" in said) == ("at least" not in said)


@over(
    *spread(
        "worlds?worlds_view=watch&worlds_episodes=100&worlds_world=",
        8,
        WORLDS,
        worlds_episode=(1, 30, 100),
        worlds_horizon=(8, 20),
    )
)
def test_who_is_near_the_best_policy(link):
    scene = scene_at(link)
    chance = float(re.search(r"random play, which earns (\S+)\.(?: |$)", scene.below[0].text)[1])
    best, *earned = (reading.value for reading in scene.numbers.values())
    near = sum(value - chance >= 0.95 * (best - chance) for value in earned)
    assert words(scene).startswith(("Neither", "One", "Both")[near])


@over(
    *spread("optimism?episodes=100&", 8, **LOCKS, beta_scale=(0.02, 0.2, 1, 4), episode=(1, 6, 25, 100)),
    "optimism?episodes=100&episode=100&rank=2&horizon=2",
)
def test_the_views_of_the_lock(link):
    scene = scene_at(link)
    grid = table(scene, "hypotheses")
    (standing,) = grid.loc[grid["mark"].isin(["Q*", "★"]), "standing"]
    if standing != "played":
        assert ("Q is out" in words(scene)) == standing.startswith("out")

    scene = scene_at(f"{link}&optimism_view=decomposition")
    promise, earned = table(scene, "bars")["end"].iloc[[0, -1]]
    kind = "kept" if abs(promise - earned) < 1e-9 else "broken" if promise > earned else "modest"
    assert words(scene).startswith(f"A {kind} promise")
    assert ("at least the best" in scene.takeaway) == (promise > table(scene, "best")["value"][0] - 1e-9)

    scene = scene_at(f"{link}&optimism_view=local")
    differences = table(scene, "cells")["difference"]
    assert ("not globally" in scene.takeaway) == (differences[0] < 0)
    assert ("not just those drawn" in scene.takeaway) == ("not locally" in scene.takeaway)
    assert "not locally" in scene.takeaway or differences.min() >= 0


def holds(figure):
    """Whether the polygon that is drawn holds the truth: it is then on one side of every edge."""
    rim = figure.tables["ellipse"][["weight_1", "weight_2"]].to_numpy()
    truth = figure.tables["points"].iloc[-1, 1:].to_numpy(float)
    (dx, dy), (x, y) = np.diff(rim, axis=0).T, (truth - rim[:-1]).T
    sides = dx * y - dy * x
    return sides.min() > -1e-9 or sides.max() < 1e-9


@over(
    *spread(
        "optimism?",
        6,
        ["optimism_view=linear"],
        episodes=(100, 2000),
        episode=(1, 100, 2000),
        run_seed=range(9),
    )
)
def test_the_ellipses_and_their_rival(link):
    scene = scene_at(link)
    inside = [holds(scene.figures[f"ellipse at step {step}"]) for step in range(2)]
    assert ("inside both" in words(scene)) == all(inside)
    scene = scene_at(f"{link}&optimism_tab=greedy")
    bold, timid = lines(scene, "regret without optimism").values()
    ratio = timid["regret"].iloc[-1] / bold["regret"].iloc[-1]
    assert ("pays" in scene.takeaway, "costs more" in scene.takeaway) == (ratio > 1 / 0.9, ratio < 0.9)
    for stage, line in zip(re.findall(r"\((.*?)\)", scene.takeaway), (timid, bold), strict=True):
        assert_stage(stage, line, one_run=True)


@over(
    *spread(
        "optimism?optimism_view=incomplete&cure=",
        9,
        ("none", "complete", "average"),
        episodes=(100, 20_000),
        run_seed=range(99),
    )
)
def test_the_cures(link):
    scene = scene_at(link)
    drawn = list(lines(scene, "regret").values())
    uncured, chosen = drawn[0]["regret"].to_numpy(), drawn[-1]["regret"].to_numpy()
    assert ("out after" in scene.takeaway) == (chosen[-1] == chosen[-2])
    assert ("down from" in scene.takeaway) == (chosen[-1] < 0.9 * uncured[-1])
    assert "never dropped" not in scene.takeaway or (np.diff(chosen) > 0).all()


@over(*spread("bellman_rank?rank_view=lock&", 6, **LOCKS))
def test_whether_luck_opens_the_lock(link):
    scene = scene_at(link)
    payouts, states = table(scene, "payouts"), table(scene, "states").set_index(["step", "lane"])
    (prize,) = payouts.loc[payouts["text"].str.contains("★"), ["step", "lane"]].to_numpy().tolist()
    assert ("seldom" in scene.takeaway) == (states.loc[tuple(prize), "random_play_chance"] < 0.09)


def moves_for(lock, outcomes):
    moves = []
    for wanted in outcomes:
        moves.append(
            next(a for a in range(lock.actions) if walk(lock, [*moves, a], 0).outcomes[-1] == wanted)
        )
    return "".join(str(move + 1) for move in moves)


@pytest.mark.parametrize("stays", range(6))
@pytest.mark.parametrize("last", [STAY, JUMP, FALL])
def test_the_ring_is_where_the_takeaway_puts_you(stays, last):
    lock = ep.Lock()
    moves = moves_for(lock, [STAY] * stays + [last])
    scene = scene_at(f"bellman_rank?rank_view=lock&lock_moves={moves}")
    ring = table(scene, "you").set_index("left").loc[0]
    assert ring["step"] == min(stays + 1, lock.horizon - 1)
    assert ("fell into the pit" in scene.takeaway) == (ring["lane"] == lock.rank) == (last == FALL)
    assert ("pit" in scene.extra["an observation"].alt) == (last == FALL)
    if lane := re.search(r"lane (\d)", scene.takeaway):
        assert ring["lane"] == int(lane[1])
    if last == FALL:
        books = scene.extra["the codebooks"].tables["cells"]
        assert set(books.loc[books["possible"] & (books["action"] == int(moves[-1])), "says"]) == {"fall"}


@pytest.mark.parametrize(
    "link",
    [
        "regret?regret_view=scaling&episodes=100&seeds=1&horizon=2&rank=2",
        "worlds?worlds_view=regret&worlds_world=linear&worlds_episodes=100&worlds_runs=1&worlds_horizon=1",
    ],
)
@pytest.mark.slow
def test_each_legend_names_every_line_of_its_chart(link):
    for figure in scene_at(link).figures.values():
        colour = json.loads(figure.spec)["layer"][0]["encoding"]["color"]
        assert set(colour["legend"].get("values", colour["scale"]["domain"])) == set(
            figure.tables["lines"]["series"]
        )
