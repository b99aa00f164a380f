"""Below the fold: the network's blocks, its steering, its path norm, and files to take away."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from pages.jobs.queue import Task
from pages.jobs.run_task import Results, Tasks, as_task
from pages.lessons import Tab
from pages.lessons.training import BLOCKS_ACTION, VIEW
from pages.lessons.training.scene import chosen_action, fit, run_on_show
from pages.lessons.training.script import script
from pages.settings import Values
from pages.topics.continuous.curves import line_states
from pages.topics.continuous.progress import network_file, progress_figure
from pages.ui.charts.encodings import COLOURS, GREY
from pages.ui.charts.figure import INK, Figure
from pages.ui.charts.series import DASHES, DOTTED, Scale, Series, series_figure
from pages.ui.scene import Code, Download, Row, Scene
from pages.ui.statements import statement
from pages.ui.text import number, plain
from core.cache import remember
from core.continuous.experiments.assessment import VOYAGES, block_outputs, mean_returns
from core.continuous.problems.problem import Problem
from core.continuous.problems.states import QFunction
from core.continuous.proof.bounds import lambda_min
from core.continuous.training import METHODS, Checkpoint, Run
from core.cost import Cost

if TYPE_CHECKING:
    from core.continuous.networks.resnet import ResNet


def _size_note(run: Run) -> str:
    d, m, D, L = run.q.networks[0].size
    return (
        f"Each of the {run.problem.actions} actions has a network of size "
        f"**(d, m, D, L) = ({d}, {m}, {D}, {L})**: "
        f"{d} inputs, {L} blocks of {m} ReLUs, and a skip connection $h$ of {D} numbers, "
        r"to which each block adds $U\,\mathrm{relu}(Wh)$."
    )


@remember
def _blocks_figure(problem: Problem, net: "ResNet") -> Figure:
    states = line_states(problem)
    linear, *blocks = block_outputs(net, states)
    lines = {Series("skip alone", GREY, DOTTED): linear}
    for block, output in enumerate(blocks):
        lines[Series(f"block {block + 1}", COLOURS[4 + block], DASHES[3 + block % 3])] = output
    lines[Series("sum", INK)] = linear + sum(blocks)
    across = Scale("state", "state s" if problem.state_dim == 1 else "z, along the diagonal s = (z, …, z)")
    curves = {series: (states[:, 0], output) for series, output in lines.items()}
    return series_figure(curves, across, Scale("value", "added to the value"), columns=7)


def _method_note(run: Run) -> str:
    method = METHODS[run.settings.method]
    if method.gate_stage is None:
        return method.description
    note = f"{method.description} Adam, under More settings, trains every weight."
    before = [point for point in run.history if point.stage != method.gate_stage][-1]
    if before is run.history[-1]:
        return f"{note} Up to this step, that stage has not changed the network."
    return (
        f"{note} From step {before.step} on, that stage took the held-out loss from "
        f"{number(before.held_out_loss, 2)} to {number(run.history[-1].held_out_loss, 2)}."
    )


def _network(run: Run, values: Values, results: Results) -> Scene:
    network = run.q.networks[chosen_action(values)]
    return Scene(
        {"what each block adds": _blocks_figure(run.problem, network)},
        _method_note(run),
        height=330,
        above=[_size_note(run), *([] if values[VIEW] == "network" else [BLOCKS_ACTION])],
    )


def _returns(problem: Problem, q: QFunction) -> str:
    steps, returns = mean_returns(problem, q)
    earned = ", ".join(f"{plain(name)} **{number(value, 4)}**" for name, value in returns.items())
    return (
        f"Mean discounted return from {VOYAGES} random starts, steering by each for {steps} decisions"
        f" and by Q\\* thereafter (estimated): {earned}."
    )


def _steering_cost(problem: Problem, history: Sequence[Checkpoint]) -> Cost:
    size = history[-1].q.networks[0].size
    return Cost(0.3 + 1e-5 * problem.actions * size.m * size.L * len(history), 30, "the width")


@as_task(_steering_cost)
def _measure_steering(problem: Problem, history: Sequence[Checkpoint]) -> tuple[Figure, Figure, str]:
    """Return charts of the error to Q* and of the policy agreement, and a sentence on the last return."""
    fits = [fit(problem, point.q) for point in history]
    errors = {Series("error to Q*", INK): [one.error for one in fits]}
    agreements = {Series("policy agreement", INK): [one.agreement for one in fits]}
    return (
        progress_figure(history, errors, value="relative L² error"),
        progress_figure(history, agreements, value="share of states", log=False),
        _returns(problem, history[-1].q),
    )


def _steering_tasks(values: Values) -> Tasks:
    def measure(results: Results) -> Task[tuple[Figure, Figure, str]] | None:
        run = run_on_show(values, results)
        return _measure_steering(run.problem, run.history) if run else None

    return {"steering": measure}


def _steering(run: Run, values: Values, results: Results) -> Scene:
    if results["steering"] is None:
        return Scene()  # It was refused, and the page says why.
    errors, agreements, returns = results["steering"]
    return Scene(
        {"error to Q*": errors, "policy agreement": agreements},
        returns,
        height=300,
        above=[
            "The loss asks for the right *values*. Steering needs only the right *order* of the actions, and "
            "where two are nearly tied, a tiny error swaps them."
        ],
    )


def _penalty(run: Run, values: Values, results: Results) -> Scene:
    norms = {Series("weighted path norm", INK): [point.path_norm for point in run.history]}
    figures = {"path norm": progress_figure(run.history, norms, value="P")}
    method = METHODS[run.settings.method]
    if not method.uses_penalty:
        said = f"{method.label} has no penalty on the weighted path norm $P$. Here is $P$ all the same."
        return Scene(figures, said, height=300)
    said = (
        f"The theorem is about the objective's exact minimiser at λ ≥ {number(lambda_min(run.problem))}; "
        f"this run has λ = {number(run.settings.penalty)}. Move λ to λ_min, and see what is left of the "
        "network."
    )
    return Scene(figures, said, height=300, above=[statement("objective")])


def _files(run: Run, values: Values, results: Results) -> Scene:
    downloads = [
        Download("Download the network", partial(network_file, run), "network.json", "application/json"),
        Download("Download the script", partial(script, run), "reproduce.py", "text/x-python"),
    ]
    return Scene(
        above=[
            Row(downloads, packed=True),
            'Read the network with `ct.load_network("network.json")`. The script trains it again from '
            f"the same seed, to step {run.history[-1].step:,}, and prints the numbers above.",
            Code(script(run), 320),
        ]
    )


def _about_the_run(
    scene_of: Callable[[Run, Values, Results], Scene], tasks: Callable[[Values], Tasks] = lambda values: {}
) -> Tab:
    """Return a tab whose scene is given the run, up to the step on show."""

    def scene(values: Values, results: Results) -> Scene:
        run = run_on_show(values, results)
        return scene_of(run, values, results) if run else Scene(above=["This appears when training ends."])

    return Tab(scene, tasks, uses_first_screen=True)


def tabs(values: Values) -> dict[str, Tab]:
    """Return the page's tabs."""
    return {
        "network": _about_the_run(_network),
        "steering": _about_the_run(_steering, _steering_tasks),
        "penalty": _about_the_run(_penalty),
        "files": _about_the_run(_files),
    }
