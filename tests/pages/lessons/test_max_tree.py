"""The Max tree page."""

import re

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pages.jobs.run_task import run_all
from pages.lessons.max_tree import PAGE
from pages.settings import Values
from pages.topics.continuous.settings import NORMS, SEED
from pages.ui.scene import Table
from tests.awkward_problems import PROBLEMS, norms
from tests.scenes import scene_at, values_of
from tests.strategies import seeds

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("query", PROBLEMS.values(), ids=PROBLEMS)
def test_the_tree_and_every_tab_read_well(query):
    values = values_of(f"{query}&max_tree_tab=forms")
    results = PAGE.results(values)
    tree = PAGE.first_screen.scene(values, results)
    assert len(tree.figures["max tree"].tables["nodes"])
    tabs = [
        tab.scene(values, run_all(tab.tasks(values), earlier=results)) for tab in PAGE.tabs(values).values()
    ]
    for scene in (tree, *tabs):
        assert scene.takeaway
        blocks = (scene.takeaway, *scene.above, *scene.below)
        words = " ".join(
            block.frame.to_string() if isinstance(block, Table) else str(block) for block in blocks
        )
        assert not {"nan", "inf"} & set(words.replace("*", " ").lower().split())


def test_the_lit_path_runs_from_the_best_leaf_to_the_root():
    nodes = scene_at(f"max_tree?{norms(5)}").figures["max tree"].tables["nodes"]
    for _, here in nodes.groupby("state"):
        leaves, lit = here[here["level"] == 0], here[here["lit"]]
        assert sorted(lit["level"]) == [0, 1, 2, 3]
        assert set(lit["action"]) == {leaves.loc[leaves["value"].idxmax(), "action"]}
        np.testing.assert_allclose(lit["value"], leaves["value"].max(), atol=1e-12)
    matches = nodes[nodes["match"] > 0]
    assert set(matches["match"]) == {1, 2, 3, 4}
    np.testing.assert_allclose(matches[["mean", "ahead", "behind"]].sum(axis=1), matches["value"], atol=1e-12)


@settings(max_examples=10)
@given(st.lists(st.floats(NORMS.low, NORMS.high), min_size=2, max_size=6), seeds)
@example([8, 10, 12, 14, 8], 0)
def test_the_trees_sums_add_up_as_printed_and_its_growth_is_the_tables(chosen_norms, seed):
    values = Values({NORMS: tuple(chosen_norms), SEED: seed})
    results = PAGE.results(values)
    matches = PAGE.first_screen.scene(values, results).figures["max tree"].tables["nodes"].query("match > 0")
    printed = matches[["mean_shown", "ahead_shown", "behind_shown", "shown"]].map(
        lambda value: round(1000 * float(format(value, matches["digits"].iloc[0])))
    )
    assert (printed.iloc[:, :3].sum(axis=1) == printed["shown"]).all()
    assert np.abs(matches["ahead_shown"] - matches["ahead"]).max() <= 0.01
    limits = np.array([level.error_bound for level in results["tree"].measured.levels])
    said = PAGE.tabs(values)["levels"].scene(values, results).takeaway
    growth = [float(text.replace(",", "")) for text in re.findall(r"×([\d.,]*\d)(?:,)", said)]
    assert max(limits[1:] / limits[:-1]) > 1e4 or growth == pytest.approx(limits[1:] / limits[:-1], rel=0.05)


def test_the_two_forms_have_a_tab_only_for_a_link_that_names_it():
    assert list(PAGE.tabs(values_of(""))) == ["levels", "network"]
    assert "Both were just built" in PAGE.finished(values_of("max_tree_tab=forms&leaf_width=16")).takeaway
