"""Below the fold: the proof's bounds at each level, the finished network, and its two forms."""

from itertools import pairwise
from typing import TYPE_CHECKING

import pandas as pd

from pages.jobs.run_task import Results, Tasks
from pages.lessons import Tab
from pages.lessons.max_tree import TAB
from pages.lessons.max_tree.scene import Leaves, Tree, leaves_task
from pages.settings import Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.curves import curves_figure, line_states
from pages.topics.continuous.maps import map_figure
from pages.ui.charts.figure import Figure
from pages.ui.scene import Scene, Table
from pages.ui.statements import statement
from pages.ui.text import number, percent
from core.continuous.problems.states import quadrature
from core.continuous.proof.leaves import constructed_values, sample_leaves
from core.continuous.solutions.effective import effective_solution
from core.continuous.solutions.policies import relative_error

if TYPE_CHECKING:
    from core.continuous.proof.tree_measurements import Comparison


def _against(measured: float, bound: float) -> str:
    return f"{number(measured)} {'≤' if measured <= bound else '>'} {number(bound)}"


def _levels(values: Values, results: Results) -> Scene:
    tree: Tree = results["tree"]
    levels = tree.measured.levels
    table = pd.DataFrame(
        {
            "level": str(level.node.level),
            "leaves": str(len(level.node.actions)),
            "neurons": f"{level.compact_neurons:,}",
            "path norm": _against(level.path_norm, level.path_norm_bound),
            "mean square error": _against(level.error, level.error_bound),
        }
        for level in levels
    )
    bounds = [level.error_bound for level in levels]
    factors = [f"×{number(above / below, 2)}" for below, above in pairwise(bounds) if below]
    growth = f"Here it grows by {', then '.join(factors)}" if factors else "It grows with each level"
    return Scene(
        takeaway="Each cell sets the first node of level k, as measured, beside what Prop. 3.6 proves for "
        "it. The error is to the best of that node's rewards, whose Barron norms are $B_a$. Its bound takes "
        f"in more leaves at each level, and another factor of 5. {growth}, although a max is never further "
        "off than its worst input.",
        above=[Table(table.set_index("level"))],
        below=[statement("tree_bounds")],
    )


@leaves_task
def _network_against_limit(leaves: Leaves, start: tuple[float, float]) -> tuple[dict[str, Figure], float]:
    """Return the constructed network beside f*, as curves or as two maps, and their relative distance."""
    problem = leaves.problem
    built, limit = constructed_values(problem, sample_leaves(*leaves)), effective_solution(problem)
    cube, states = quadrature(problem.state_dim), line_states(problem)
    distance = round(relative_error(built(cube), limit(cube)), 12)
    if problem.state_dim == 2:
        return {
            "constructed policy": map_figure(problem, built, start, title="The constructed network"),
            "policy of f*": map_figure(problem, limit, start, title="f*, which it copies"),
        }, distance
    figure = curves_figure(
        problem,
        line=("network", built(states)),
        band=("f*", limit(states)),
        title="Lines: the network. Wide bands: f*.",
        value="value",
        policies={"network picks": built(states), "f* picks": limit(states)},
    )
    return {"the network and f*": figure}, distance


def _network_tasks(values: Values) -> Tasks:
    return {"network": _network_against_limit(Leaves.of(values), shared.boat_start(values))}


def _network(values: Values, results: Results) -> Scene:
    figures, distance = results["network"]
    where = " over the whole cube" if shared.problem(values).state_dim > 2 else ""
    return Scene(
        figures,
        f"This is the network of Corollary 3.7. It is **{percent(distance)}** from f\\*{where} (measured, "
        "relative root mean square). Nothing was trained: the proof only needs some good network to exist. "
        "The Bounds page sets its loss beside a trained network's.",
        below=[statement("construction")],
    )


@leaves_task
def _both_forms(leaves: Leaves) -> "Comparison":
    from core.continuous.proof.tree_measurements import compare_trees

    return compare_trees(leaves.problem, leaves.seed)


def _forms_tasks(values: Values) -> Tasks:
    return {"forms": _both_forms(Leaves.of(values))}


def _memory(size: int) -> str:
    power = min((len(str(size)) - 1) // 3, 5)
    return f"{number(size / 1000**power, 2)} {('bytes', 'kB', 'MB', 'GB', 'TB', 'PB')[power]}"


def _forms(values: Values, results: Results) -> Scene:
    tree: Tree = results["tree"]
    both: Comparison = results["forms"]
    sizes = (
        "The proof adds networks (Lemma 4.1), deepens them (4.2) and passes them through a ReLU (4.3). A "
        "match copies each input three times, so every level is six times as wide as the last. Built that "
        f"way, your {shared.problem(values).actions} networks would take "
        f"**{_memory(tree.measured.literal_bytes)}**. This page runs a compact form that keeps each leaf "
        f"once, and merges a neuron that was drawn twice: it takes "
        f"**{_memory(tree.measured.compact_bytes)}**."
    )
    return Scene(
        takeaway=f"Both were just built on {both.leaves} of your rewards with {both.width} neurons a leaf. "
        f"Their outputs differ by at most {number(both.difference, 1)}, and their path norms are "
        f"{number(both.literal_norm, 5)} and {number(both.compact_norm, 5)} (measured).",
        above=[sizes],
    )


def tabs(values: Values) -> dict[str, Tab]:
    """Return the page's tabs. On a square the finished network comes first, since it steers a boat.

    The manual compares the tree's two forms, so their tab is there only for a link that names it.
    """
    levels, network = Tab(_levels, uses_first_screen=True), Tab(_network, _network_tasks)
    forms = {"forms": Tab(_forms, _forms_tasks, uses_first_screen=True)} if values[TAB] == "forms" else {}
    if shared.on_a_sea(values):
        return {"network": network, "levels": levels, **forms}
    return {"levels": levels, "network": network, **forms}
