"""The Max tree page's first screen: the tree at one state, beside the two ReLUs of one match."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from pages.jobs.run_task import Results, Tasks, as_task
from pages.lessons.max_tree import TREE_MATCH, TREE_STATE
from pages.lessons.max_tree.charts import tree_chart
from pages.settings import Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import LEAF_WIDTH, SEED
from pages.ui.charts.figure import Figure, Pick
from pages.ui.scene import Caption, Scene, share, whole
from core.continuous.networks.tree_shape import Node, tree_levels
from core.continuous.problems.problem import Problem
from core.continuous.proof.leaf_errors import leaves_cost

if TYPE_CHECKING:
    from core.continuous.proof.tree_measurements import MeasuredTree


class Leaves(NamedTuple):
    """All that the tree's leaves depend on: the rewards, the neurons in each leaf, and the seed."""

    problem: Problem
    width: int
    seed: int

    @classmethod
    def of(cls, values: Values) -> "Leaves":
        """Return the leaves that `values` describe."""
        return cls(shared.problem(values), values[LEAF_WIDTH], values[SEED])


class Tree(NamedTuple):
    """The tree's measurements, and the table from which its chart is drawn."""

    measured: "MeasuredTree"
    nodes: pd.DataFrame


leaves_task = as_task(lambda leaves, *others: leaves_cost(leaves.problem))
"""Decorates work on the `Leaves` that are its first argument."""


def _nodes(found: "MeasuredTree", problem: Problem) -> pd.DataFrame:
    """Each node at each state: its place, its value, who leads there, and Eq. (10)'s terms for a match."""
    from core.continuous.proof.tree_measurements import match_terms

    names = np.array(problem.names)
    levels = tree_levels(len(names))
    from_root = [node for level in reversed(levels) for node in level]
    matches = {node: count + 1 for count, node in enumerate(n for n in from_root if len(n.children) == 2)}
    parents = {child: node for node in from_root for child in node.children}
    leaves = np.column_stack([found.values[leaf] for leaf in levels[0]])

    def row(node: Node) -> float:
        return float(np.mean([row(child) for child in node.children])) if node.children else node.actions[0]

    def table(node: Node) -> dict[str, Any]:
        leader = node.actions.start + leaves[:, node.actions].argmax(axis=1)
        parent = parents.get(node, node)
        columns = {
            "state": found.z,
            "level": node.level,
            "action": names[leader],
            "value": found.values[node],
            "lit": leader == leaves.argmax(axis=1),
            "row": row(node),
            "parent_row": row(parent),
            "match": matches.get(node, 0),
            "feeds": matches.get(parent, 0) if node in parents else 0,
            "side": "a" if node.actions.start == parent.actions.start else "b",
        }
        a = b = np.full(len(found.z), np.nan)
        if node in matches:
            a, b = (found.values[child] for child in node.children)
        columns |= zip(("a", "b", "mean", "ahead", "behind"), (a, b, *match_terms(a, b)), strict=True)
        return {name: np.broadcast_to(column, len(found.z)) for name, column in columns.items()}

    tables = [table(node) for node in from_root]
    nodes = pd.DataFrame({name: np.concatenate([one[name] for one in tables]) for name in tables[0]})
    places = 2 if np.abs(leaves).max() > 0.2 else 3
    # The ReLU's part is shown as what is left after rounding the others, so that the sum on screen is true.
    shown, mean = nodes["value"].round(places) + 0.0, nodes["mean"].round(places) + 0.0
    ahead = nodes["a"] > nodes["b"]
    return nodes.assign(
        digits=f".{places}f",
        shown=shown,
        mean_shown=mean,
        ahead_shown=(shown - mean).where(ahead, 0.0),
        behind_shown=(shown - mean).where(~ahead, 0.0),
    )


@leaves_task
def _tree(leaves: Leaves) -> Tree:
    # This loads torch, which the page's controls need not wait for.
    from core.continuous.proof.tree_measurements import measure_tree

    measured = measure_tree(*leaves)
    return Tree(measured, _nodes(measured, leaves.problem))


def tasks(values: Values) -> Tasks:
    """Return the task that builds the tree and measures it."""
    return {"tree": _tree(Leaves.of(values))}


def _tree_figure(values: Values, nodes: pd.DataFrame) -> Figure:
    problem = shared.problem(values)
    shape = problem.names, problem.state_dim
    state, match = round(values[TREE_STATE], 2), min(values[TREE_MATCH], problem.actions - 1)
    only_for_drawing = "lit row parent_row feeds side digits shown mean_shown ahead_shown behind_shown"
    figure = replace(
        tree_chart(*shape, state=state, match=match).fill(nodes=nodes),
        alt="A knockout bracket of the leaves, beside the two ReLUs of the open match.",
        picks=(Pick("scrubbed", "state", TREE_STATE), Pick("chosen", "match", TREE_MATCH)),
        shape=shape,
    )
    return figure.headed(
        **dict.fromkeys(only_for_drawing.split()),
        action="leading action",
        mean="½(a + b)",
        ahead="½ relu(a − b)",
        behind="½ relu(b − a)",
    )


def _caption(actions: int) -> Caption:
    text = (
        "The thick path is the winner's. In the open match, the dashed line is the mean of the two inputs, "
        "and the shaded ReLUs lift it to their max."
    )
    if any(len(node.children) == 1 for level in tree_levels(actions) for node in level):
        text += " A node without a rival has a bye."
    return Caption(text)


def scene(values: Values, results: Results) -> Scene:
    """Return the tree, and say how often its winner is the best true reward."""
    tree: Tree = results["tree"]
    actions = shared.problem(values).actions
    numbers = {
        "relus": whole(2 * (actions - 1)),
        "levels": whole(len(tree.measured.levels) - 1),
        "agreement": share(tree.measured.agreement),
    }
    states = "states" if shared.problem(values).state_dim == 1 else "all states, not only the diagonal's"
    takeaway = (
        f"**Like a knockout tournament, with two ReLUs a match.** Here **{numbers['relus']} ReLUs** take the "
        f"exact max of the leaves. The leaves are only copies, so the winner is the best true reward on "
        f"**{numbers['agreement']}** of {states} (measured)."
    )
    figures = {"max tree": _tree_figure(values, tree.nodes)}
    return Scene(figures, takeaway, numbers=numbers, height=400, below=[_caption(actions)])
