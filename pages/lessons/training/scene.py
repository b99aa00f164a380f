"""The Training page's first screen: the learned values over Q* with the losses, or the network itself."""

import numpy as np

from pages.jobs.run_task import Results, Tasks, Watched, as_task
from pages.lessons.training import BLOCKS_ACTION, TRAINING_STEP, VIEW, network
from pages.lessons.training.network import error_reading, truth_on_line
from pages.settings import Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.curves import curves_figure, line_states
from pages.topics.continuous.maps import map_figure
from pages.topics.continuous.progress import loss_figure, run_until
from pages.topics.continuous.training import training_task
from pages.ui.charts.figure import Figure
from pages.ui.scene import Block, Link, Numbers, Scene, Timeline, reading, share
from pages.ui.text import percent
from core.cache import remember
from core.continuous.experiments.assessment import likely_cause, measure_fit, truth_on_cube, verdict
from core.continuous.problems.problem import Problem
from core.continuous.solutions.optimal import optimal_q, optimal_q_cost
from core.continuous.solutions.policies import policy_agreement, relative_error
from core.continuous.training import METHODS, Checkpoint, Run, TrainSettings
from core.evidence import TWOFOLD, compare

ADVICE = {
    "penalty": "Try a smaller λ.",
    "samples": "Try more samples.",
    "coverage": "The samples miss where the flow leads: see Coverage.",
    "width": "Try a larger width, or smaller norms.",
}
BEST_RATES = 0.01, 0.03
"""Where Adam does best on the default problem."""
BEFORE_TRAINING = (
    "The network starts at zero. It sees only sample moves (a state, an action, its reward and the next "
    "state), and never the true values Q\\*."
)
EXPLANATION = (
    "Q\\* is the true value of each action: all the reward that it leads to, if the best actions follow. The "
    "network never sees Q\\*. It lowers its *Bellman loss*, which is how badly its values break Bellman's "
    "equation on sample moves. Data that it has not seen check the result. Its distance from Q\\* is the "
    "typical gap over all states (the root mean square), as a share of Q\\*'s own size."
)
LOSS_LABELS = ("seen data", "unseen data", "answering 0")
STAGE_WORDS = {"warm start": "a first rough fit", "fit the read-out": "weigh the neurons"}
"""Plain words for those stages of training whose names are jargon."""

fit = remember(measure_fit)


@as_task(lambda problem, start: optimal_q_cost(problem))
def _solve(problem: Problem, start: tuple[float, float]) -> Figure | None:
    """Solve for Q*, which the scene then finds in the cache. In two dimensions, return its policy's map."""
    truth_on_line(problem)
    truth_on_cube(problem)
    return (
        map_figure(problem, optimal_q(problem), start, title="The best steering, by Q*")
        if problem.state_dim == 2
        else None
    )


def tasks(values: Values) -> Tasks:
    """Return the tasks that solve for Q* and train the network."""
    return {
        "map of Q*": _solve(shared.problem(values), shared.boat_start(values)),
        "run": Watched(training_task(values), "Training"),
    }


def run_on_show(values: Values, results: Results) -> Run | None:
    """Return the run up to the chosen step, or all of it so far while it trains. None before its start."""
    run: Run | None = results["run"]
    if run is None or "run" in results.running:
        return run
    return run_until(run, values[TRAINING_STEP])


def chosen_action(values: Values) -> int:
    """Return the action whose network is drawn, counted from 0."""
    return min(values[BLOCKS_ACTION], shared.problem(values).actions) - 1


@remember
def _values_figure(problem: Problem, point: Checkpoint | None) -> Figure:
    """Without a checkpoint it shows the zero function, where every run starts."""
    truth = truth_on_line(problem)
    learned = point.q(line_states(problem)) if point else np.zeros_like(truth)
    return curves_figure(
        problem,
        line=("network", learned),
        band=("Q*", truth),
        title="Lines: learned values. Bands: true ones, Q*.",
        value="value",
        policies={"net picks": learned, "Q* picks": truth},
    )


@remember
def _network_map(problem: Problem, point: Checkpoint | None, start: tuple[float, float]) -> Figure:
    q = point.q if point else lambda states: np.zeros_like(problem.rewards(states))
    return map_figure(problem, q, start, title="The network steers")


def _optimiser_advice(settings: TrainSettings) -> str:
    low, high = BEST_RATES
    other = METHODS[METHODS[settings.method].alternative].name
    if low <= settings.learning_rate <= high:
        return f"η is in its best range: try {other}."
    return f"Try a {'larger' if settings.learning_rate < low else 'smaller'} η, {low} to {high}, or {other}."


def _judgement(run: Run) -> str:
    cause = likely_cause(run)
    advice = _optimiser_advice(run.settings) if cause == "optimiser" else ADVICE[cause]
    return {
        "good": "**It has found Q\\*, the true value of each action.** ",
        "fair": f"**A fair fit.** {advice} ",
        "constant": f"**No better than a constant.** {advice} ",
        "poor values": f"**A poor fit.** {advice} ",
        "poor steering": f"**Close values, but poor steering.** {advice} ",
        "collapsed": "**This λ has shrunk the network to nothing.** ",
        "diverged": "**Adam diverged.** Try a smaller η. ",
    }[verdict(run, fit(run.problem, run.q))]


def _step_on_show(run: Run) -> str:
    """Name the last checkpoint, unless it is the run's end."""
    point = run.history[-1]
    if run.status not in ("running", "cancelled"):
        return ""
    return f"Step {point.step:,} ({STAGE_WORDS.get(point.stage, point.stage)}). "


def _takeaway(run: Run, numbers: Numbers) -> str:
    """Give a verdict if the run is shown at its end, and then the numbers of the checkpoint on show."""
    point, error, constant = run.history[-1], numbers["error"], numbers["constant_error"]
    opening = _step_on_show(run) or _judgement(run)
    distance = f"**{error}** from Q\\*"
    if compare(error.value, constant.value, margin=TWOFOLD) != "lower":
        distance += f" (a flat guess: {constant})"
    found = f"is {distance}, and picks the best action on **{numbers['agreement']}** of states"
    if run.problem.state_dim <= 2:
        return f"{opening}The network {found} (measured)."
    learned, truth = point.q(line_states(run.problem)), truth_on_line(run.problem)
    return (
        f"{opening}Over all states the network {found}; on the diagonal drawn, "
        f"{error_reading(relative_error(learned, truth))} and {percent(policy_agreement(learned, truth))} "
        "(measured)."
    )


def _numbers(run: Run) -> Numbers:
    found = fit(run.problem, run.q)
    return {
        "error": error_reading(found.error),
        "constant_error": share(found.constant_error),
        "agreement": share(found.agreement),
        "loss": reading(run.history[-1].held_out_loss, 2),
    }


def _notes(problem: Problem) -> list[Block]:
    if problem.state_dim == 1:
        return [EXPLANATION]
    if problem.state_dim == 2:
        return [f"Colour shows the action taken; click a map to move the boat. {EXPLANATION}"]
    return [
        f"{EXPLANATION} The states fill a cube. Only its diagonal is drawn, whose ends have few samples.",
        Link("coverage", "Why a small loss is not enough here", {"coverage_view": "dimension"}),
    ]


def _network_scene(values: Values, run: Run | None, timeline: Timeline) -> Scene:
    problem, action = shared.problem(values), chosen_action(values)
    first, point = (run.history[0], run.history[-1]) if run else (None, None)
    takeaway = BEFORE_TRAINING
    if run:
        opening = _judgement(run) if run.status == "diverged" else _step_on_show(run)
        takeaway = opening + network.finding(run, action)
    return Scene(
        {"the network": network.figure(problem, action, first, point)},
        takeaway,
        numbers={**_numbers(run), **network.numbers(run, action)} if run else {},
        timeline=timeline,
        below=[network.explanation(problem)],
    )


def scene(values: Values, results: Results) -> Scene:
    """Return the chosen view of the step on show. The values stand beside the losses of the whole run."""
    problem, whole, shown = shared.problem(values), results["run"], run_on_show(values, results)
    steps = [checkpoint.step for checkpoint in whole.history] if whole else []
    timeline = Timeline(TRAINING_STEP, steps, shared.SEED, replay=True)
    if values[VIEW] == "network":
        return _network_scene(values, shown, timeline)
    point = shown.history[-1] if shown else None
    if optimal := results["map of Q*"]:
        learned = _network_map(problem, point, shared.boat_start(values))
        figures = {"policy of the network": learned, "policy of Q*": optimal}
    else:
        figures = {"network and Q*": _values_figure(problem, point)}
    numbers = _numbers(shown) if shown else {}
    return Scene(
        figures | {"loss": loss_figure(whole, point, labels=LOSS_LABELS)},
        _takeaway(shown, numbers) if shown else BEFORE_TRAINING,
        numbers=numbers,
        widths=() if optimal else (2, 1),
        timeline=timeline,
        below=_notes(problem),
    )
