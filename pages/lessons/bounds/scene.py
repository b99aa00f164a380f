"""The Bounds page's first screen: what Theorem 3.2 promises, against what was measured."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from pages.jobs.queue import Task
from pages.jobs.run_task import Results, Tasks, Watched, as_task
from pages.lessons.bounds import BOUND_VIEW, DT_POWER, SAMPLES_POWER, WIDTH_POWER, findings
from pages.lessons.bounds.charts import MEASURED, PROVED, ladder_chart, ruler_chart
from pages.lessons.bounds.findings import size
from pages.settings import Values
from pages.topics.continuous import settings as shared
from pages.topics.continuous.settings import LEAF_WIDTH, SAMPLES, SEED, WIDTH
from pages.topics.continuous.training import training_task
from pages.ui.charts.figure import Figure
from pages.ui.scene import Block, Caption, Notice, Scene, reading
from pages.ui.text import number
from core.cache import remember
from core.continuous.problems.sampling import sample_cost
from core.continuous.proof import bounds
from core.continuous.proof.certificate import Certificate, certificate_cost, certificate_steps
from core.continuous.proof.leaf_errors import leaves_cost
from core.continuous.proof.steps import ProofStep, approximation_steps, rademacher_step, trained_steps
from core.continuous.solutions.losses import NEGLIGIBLE_LOSS, zero_network_loss
from core.continuous.training import Run

Row = tuple[str, str, float | None]
"""A name, PROVED or MEASURED, and a value if there is one yet."""

HEADINGS = {"row": "quantity", "label": None, "label_at": None, "frame": None}
LOSS = (
    "The *Bellman loss* says how badly a network's values break Bellman's equation, and a *bound* is a "
    "proved ceiling on it. Answering 0 everywhere needs no training, so a bound above that loss is "
    "*vacuous*. The proof's network is built by a recipe, and is not trained."
)
TERMS = (
    "The theorem's bound is the sum of three terms: one for too few neurons, one for steps that are too "
    "long, and one for too few samples. Each slider shrinks one of them."
)
LADDER = (
    "The proof climbs to the theorem in steps, named here as in the paper. Each row sets what a step proves "
    "beside what was measured, and says how many times larger the proved number is."
)
DIVERGED = Notice("Training diverged, so there is no trained network to show. Lower the learning rate η.")

zero_loss = remember(zero_network_loss)
_construction = as_task(lambda problem, *sizes: leaves_cost(problem))(approximation_steps)
_rademacher = as_task(lambda problem, samples, seed: sample_cost(problem, samples))(rademacher_step)


@dataclass(frozen=True)
class Trained:
    """A run that has ended, and the certificate of its network's loss."""

    run: Run
    certificate: Certificate

    @property
    def proof_steps(self) -> tuple[ProofStep, ProofStep]:
        """The two steps of the proof that are about this network."""
        return trained_steps(self.run, self.certificate.mean)


def _certification(results: Results) -> Watched | None:
    run: Run | None = results.done("run")
    if run is None or run.status == "diverged":
        return None
    network = run.q.networks[0].size
    cost = certificate_cost(run.problem, network.m * network.L)
    task = Task(certificate_steps, (run.q, run.problem, run.settings.seed), cost)
    return Watched(task, "Certifying its loss", redraws=False)


def complexity_tasks(values: Values) -> Tasks:
    """Return the task that estimates the Rademacher complexity, which `proof_steps` needs."""
    return {"complexity": _rademacher(shared.problem(values), values[SAMPLES], values[SEED])}


def tasks(values: Values) -> Tasks:
    """Return the tasks that measure the construction, and then train and certify a network.

    The construction's result is its steps of the proof, of which the last two are its effective and its
    Bellman loss. The page is drawn without the trained network while that is under way, or if it is refused.
    """
    return {
        "construction": _construction(shared.problem(values), values[LEAF_WIDTH], values[SEED]),
        **(complexity_tasks(values) if values[BOUND_VIEW] == "ladder" else {}),
        "run": lambda results: Watched(training_task(values), "Training a network", redraws=False),
        "certificate": _certification,
    }


def trained_network(results: Results) -> Trained | None:
    """Return the trained network with its certificate, or None unless both tasks ran to their ends."""
    certificate = results.done("certificate")
    return Trained(results["run"], certificate) if certificate else None


def explored(values: Values) -> tuple[bounds.Sizes, bounds.Bound]:
    """Return the sizes that the ruler's three sliders have reached, and the bound there."""
    if values[BOUND_VIEW] != "ruler":
        values = values.taking((WIDTH_POWER, DT_POWER, SAMPLES_POWER))
    problem = shared.problem(values)
    sizes = bounds.Sizes(
        width=values[WIDTH] * 10.0 ** values[WIDTH_POWER],
        dt=problem.dt / 10.0 ** values[DT_POWER],
        samples=values[SAMPLES] * 10.0 ** values[SAMPLES_POWER],
    )
    return sizes, bounds.a_priori_bound(
        replace(problem, dt=sizes.dt),
        width=sizes.width,
        samples=sizes.samples,
        penalty=shared.train_settings(values).penalty,
    )


def needed_sizes(values: Values) -> bounds.Sizes:
    """Return the sizes at which the bound comes down to the zero network's loss."""
    problem = shared.problem(values)
    return bounds.sizes_to_reach(problem, zero_loss(problem), penalty=shared.train_settings(values).penalty)


def not_vacuous(values: Values) -> Values:
    """Return `values` with the sliders moved just far enough to beat the zero network's loss."""
    problem, sizes = shared.problem(values), needed_sizes(values)
    factors = sizes.width / values[WIDTH], problem.dt / sizes.dt, sizes.samples / values[SAMPLES]
    for setting, factor in zip((WIDTH_POWER, DT_POWER, SAMPLES_POWER), factors, strict=True):
        values = values.having(setting, min(max(math.ceil(math.log10(factor)), 0), setting.stops[-1]))
    return values


def _table(rows: list[Row], labels: list[str], notes: list[str]) -> pd.DataFrame:
    """A zero or a missing value has no place on a log scale, so only its label is drawn, at the left end."""
    table = pd.DataFrame(rows, columns=["row", "kind", "value"]).astype({"value": float})
    table["value"] = table["value"].mask(table["value"] < NEGLIGIBLE_LOSS, 0.0)
    shown = table["value"].where(table["value"] > 0)
    return table.assign(label=labels, note=notes, label_at=shown.fillna(shown.min()))


def _ruler(rows: list[Row], zero: float, notes: dict[str, str], reach: float = 0.0) -> Figure:
    labels = ["not measured yet" if value is None else size(value) for _, _, value in rows]
    table = _table(
        rows, labels, [notes.get(name, "") if value is not None else "" for name, _, value in rows]
    )
    ends = {"zero": [zero], "low": [table["label_at"].min()], "high": [max(reach, table["label_at"].max())]}
    return ruler_chart().fill(rows=table, frame=pd.DataFrame(ends)).headed(**HEADINGS)


def _ruler_figure(values: Values, results: Results) -> Figure:
    trained = trained_network(results)
    problem, (sizes, bound) = shared.problem(values), explored(values)
    rows: list[Row] = [
        ("Theorem 3.2", PROVED, bound.total),
        *((name, PROVED, term) for name, term in bound.terms.items()),
        ("zero network", MEASURED, zero_loss(problem)),
        ("constructed", MEASURED, results["construction"][-1].measured),
        ("trained", MEASURED, trained.certificate.mean if trained else None),
    ]
    _, unexplored = explored(values.taking((WIDTH_POWER, DT_POWER, SAMPLES_POWER)))
    notes = {
        "width term": f" at width {number(sizes.width, 4)}",
        "Δt term": f" at Δt = {number(sizes.dt)}",
        "sample term": f" at {number(sizes.samples, 5 if sizes.samples < 1e5 else 2)} samples",
        "constructed": f" at leaf width {values[LEAF_WIDTH]:,}",
        "trained": f" at width {values[WIDTH]}",
    }
    return _ruler(rows, zero_loss(problem), notes, unexplored.total)


def proof_steps(results: Results) -> tuple[ProofStep, ...]:
    """Return the steps of the proof in order. The last two are there only once a network is trained."""
    trained = trained_network(results)
    return (*results["construction"], results["complexity"], *(trained.proof_steps if trained else ()))


def _ladder_figure(steps: tuple[ProofStep, ...]) -> Figure:
    rows: list[Row] = []
    labels, notes = [], []
    for step in steps:
        rows += [(step.name, MEASURED, step.measured), (step.name, PROVED, step.bound)]
        lost = "measured 0" if step.orders_lost is None else f"×{number(step.bound / step.measured, 1)}"
        labels += ["", lost]
        notes += ["", f" ({step.quantity})"]
    return ladder_chart().fill(rows=_table(rows, labels, notes)).headed(**HEADINGS)


def _tighter_rows(values: Values, results: Results) -> list[Row]:
    problem, built, trained = shared.problem(values), results["construction"][-1], trained_network(results)
    rows: list[Row] = [
        ("Theorem 3.10", PROVED, built.bound),
        ("direct bound", PROVED, bounds.expected_loss_bound(problem, values[LEAF_WIDTH])),
        ("constructed", MEASURED, built.measured),
    ]
    if trained is None:
        return [
            *rows,
            ("Theorem 3.11", PROVED, None),
            ("certificate", PROVED, None),
            ("trained", MEASURED, None),
        ]
    return [
        *rows,
        ("Theorem 3.11", PROVED, trained.run.history[-1].train_loss + trained.proof_steps[0].bound),
        ("certificate", PROVED, trained.certificate.bound),
        ("trained", MEASURED, trained.certificate.mean),
    ]


def _tighter_figure(values: Values, results: Results) -> Figure:
    rows, zero = _tighter_rows(values, results), zero_loss(shared.problem(values))
    notes = {name: " (vacuous)" for name, kind, value in rows if kind == PROVED and value and value >= zero}
    return _ruler(rows, zero, notes)


def scene(values: Values, results: Results) -> Scene:
    """Return the chosen view. The trained network joins it once its loss has been certified."""
    trained, run = trained_network(results), results.done("run")
    zero, (_, theorem) = zero_loss(shared.problem(values)), explored(values)
    numbers = {"bound": reading(theorem.total, 2), "zero_loss": reading(zero, 2)}
    if zero >= NEGLIGIBLE_LOSS:
        numbers["orders"] = reading(bounds.orders_above(theorem.total, zero), 2)
    if trained:
        numbers |= {
            "loss": reading(trained.certificate.mean, 2),
            "certificate": reading(trained.certificate.bound, 2),
        }
    below: list[Block] = [DIVERGED] if run and run.status == "diverged" else []
    if values[BOUND_VIEW] == "ladder":
        steps = proof_steps(results)
        figures = {"the proof's ladder": _ladder_figure(steps)}
        return Scene(figures, findings.ladder(steps), numbers=numbers, below=[*below, LADDER])
    if values[BOUND_VIEW] == "ruler":
        figures = {"the bound's ruler": _ruler_figure(values, results)}
        takeaway = findings.ruler(theorem, zero)
        below += [
            f"{TERMS} {LOSS}",
            Caption(findings.penalties(theorem, shared.train_settings(values).penalty)),
        ]
    else:
        figures = {"tighter bounds": _tighter_figure(values, results)}
        takeaway = findings.tighter({name: value for name, _, value in _tighter_rows(values, results)}, zero)
        below.append(LOSS)
    return Scene(figures, takeaway, numbers=numbers, below=below)
