"""Below the fold: the statement behind each view, three further views, and more about the linear case."""

from dataclasses import replace
from functools import partial

from pages.jobs.run_task import Results, Tasks, Watched
from pages.lessons import Tab
from pages.lessons.optimism import CURE, OPTIMISM_VIEW, against_bonus, ellipses, scene
from pages.settings import Values
from pages.topics.lock.progress import PLAYING
from pages.ui.scene import Block, Scene
from pages.ui.statements import statement

STATEMENTS = {
    "set": ("confidence_set",),
    "decomposition": ("decomposition",),
    "local": ("local_optimism",),
    "norms": ("potential", "regret_bound"),
    "linear": ("linear_case",),
    "incomplete": ("completeness", "cures"),
}
FOLLOWS = "This picture follows the episode and the tolerance that are set at the top of the page."


def _statements(values: Values, results: Results) -> Scene:
    return Scene(above=[statement(name) for name in STATEMENTS[values[OPTIMISM_VIEW]]])


def _moved(view: str, values: Values, results: Results, above: Block = FOLLOWS) -> Scene:
    """The view as it would stand at the top of the page, followed by its statements."""
    shown = scene.scene(values.having(OPTIMISM_VIEW, view), results)
    return replace(shown, above=[above], below=[*shown.below, *map(statement, STATEMENTS[view])])


def _factors_tasks(values: Values) -> Tasks:
    return {"factors": scene.tasks(values.having(OPTIMISM_VIEW, "norms"))["factors"]}


def _cures_tasks(values: Values) -> Tasks:
    return {"cures": scene.tasks(values.having(OPTIMISM_VIEW, "incomplete"))["run"]}


def _cures(values: Values, results: Results) -> Scene:
    return _moved("incomplete", values, Results({"run": results["cures"]}), above=CURE)


def _potential(values: Values, results: Results) -> Scene:
    return ellipses.potential_scene(results["run"].found, values) if results["run"] else Scene()


def _rival_tasks(values: Values) -> Tasks:
    return {"rival": Watched(scene.linear_task(values, optimistic=False), PLAYING)}


def _rival(values: Values, results: Results) -> Scene:
    optimist, rival = results["run"], results["rival"]
    return ellipses.rival_scene(optimist.found, rival.found) if optimist and rival else Scene()


def tabs(values: Values) -> dict[str, Tab]:
    """Return the chosen view's tabs."""
    shown, first = values[OPTIMISM_VIEW], {"statement": Tab(_statements)}
    if shown == "incomplete":
        return first
    if shown == "linear":
        return first | {
            "potential": Tab(_potential, uses_first_screen=True),
            "greedy": Tab(_rival, _rival_tasks, uses_first_screen=True),
            "bonus": Tab(against_bonus.scene, against_bonus.tasks),
        }
    others = {
        "local": Tab(partial(_moved, "local"), uses_first_screen=True),
        "norms": Tab(partial(_moved, "norms"), _factors_tasks, uses_first_screen=True),
        "incomplete": Tab(_cures, _cures_tasks),
    }
    return first | {view: tab for view, tab in others.items() if view != shown}
