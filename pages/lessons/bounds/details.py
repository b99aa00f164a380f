"""Below the fold of the bounds page: the formulas with their live numbers."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from pages.jobs.door import queued
from pages.kit.charts.figure import Figure
from pages.kit.continuous import settings as shared
from pages.kit.continuous.settings import DT, LEAF_WIDTH, SAMPLES, WIDTH
from pages.kit.settings import Values
from pages.kit.text import number
from pages.lessons.bounds.charts import TERMS, step_chart
from pages.lessons.bounds.view import Trained, built_steps, explored, size, verdict
from core.continuous.proof import bounds
from core.continuous.proof.certificate import FRESH_SAMPLES
from core.continuous.proof.leaf_errors import leaves_cost
from core.continuous.proof.steps import ProofStep, decomposition


def theorem(values: Values) -> str:
    problem, (sizes, bound) = shared.problem(values), explored(values)
    terms = ", ".join(f"the {name} is **{number(term)}**" for name, term in bound.terms.items())
    return rf"""
At these settings {terms}.

Here A = {problem.actions} actions, B = {number(problem.total_norm)} is the rewards' joint Barron norm,
γ = {number(problem.gamma)}, the top speed is $C_T$ = {number(problem.speed)}, δ = 0.05,
m = {number(sizes.width)},
Δt = {number(sizes.dt)} and n = {number(sizes.samples, 5)}. The path norm's bound is
P = {number(bounds.path_norm_bound(problem))}, and there are d = {problem.state_dim + 1} inputs.

- **What it does give** is a shape: 1/m, Δt² and 1/√n, with only a logarithm of the dimension.
- **Its penalty** must be at least λ = {number(bound.lambda_min)}, far more than training can bear. The
  trained network here used λ = {number(shared.train_settings(values).penalty)}.
- **Its m** is the width of a leaf, and its network is far wider. A trained network as wide as a leaf belongs
  to that class, padded with zeros, but it is not the exact minimiser that the theorem speaks of.
"""


def step_table(proof_steps: Iterable[ProofStep]) -> pd.DataFrame:
    rows = [(step.name, step.quantity, size(step.measured), size(step.bound)) for step in proof_steps]
    return pd.DataFrame(rows, columns=["step", "quantity", "measured", "bound"]).set_index("step")


def step_notes(values: Values) -> str:
    return (
        f"Theorem 3.2 is taken at the sizes that were trained, m = {values[WIDTH]} and n = "
        f"{values[SAMPLES]:,}. The first five steps are about the constructed network, with m = "
        f"{values[LEAF_WIDTH]:,}; its "
        "errors are mean squares. Lemma 4.7 bounds the Rademacher complexity, which is how well networks can "
        "follow random signs. It is shown at path norm 1, beside a Monte Carlo **estimate from below** that "
        f"tries linear networks only. The last two steps are about the trained network, measured on "
        f"{FRESH_SAMPLES:,} fresh samples."
    )


@queued(lambda trained, width: leaves_cost(trained.run.problem))
def parts(trained: Trained, leaf_width: int) -> tuple[pd.DataFrame, str]:
    """Eq. (12)."""
    loss = trained.certificate.mean
    found = decomposition(trained.run, loss, leaf_width)
    large = max(abs(part.measured) for part in found) > 3 * loss
    cancel = ", in digits beyond those shown: the large ones all but cancel" if large else ""
    outcome = "as it is here" if found[2].measured <= 0 else "but **this run fell short** of that"
    return step_table(found), (
        "*Built* is the constructed network. R is the Bellman loss, and J is the loss on the sample plus the "
        f"penalty, at your λ = {number(trained.run.settings.penalty)}. The four parts add up to R(trained) = "
        f"**{size(loss)}**{cancel}. Theorem 3.11 bounds the second and the fourth. "
        f"An exact minimiser of J makes the third at most 0, {outcome}."
    )


def step_advice(values: Values) -> tuple[Figure, str]:
    """Remark 3.4, at the sizes that the main picture shows."""
    sizes, _ = explored(values)
    problem, width = replace(shared.problem(values), dt=sizes.dt), sizes.width
    crossing, advised = bounds.crossover_dt(problem, width), bounds.advised_dt(width, sizes.samples)
    ends = min(DT.stops[0], crossing / 2, advised / 2, problem.dt / 2), max(1.0, crossing * 2)
    rows = [(dt, TERMS[0], bounds.width_term(problem, width)) for dt in ends]
    rows += [(dt, TERMS[1], bounds.dt_term(problem) * (dt / problem.dt) ** 2) for dt in ends]
    marks = [(crossing, "terms cross", 0), (advised, "Remark 3.4", 1), (problem.dt, "your Δt", 2)]
    figure = step_chart().fill(
        terms=pd.DataFrame([row for row in rows if row[2] > 0], columns=["dt", "term", "value"]),
        marks=pd.DataFrame(marks, columns=["dt", "label", "line"]),
    )
    where = "" if crossing < 1 else ", which is past any allowed step"
    return figure, (
        "Short steps cost computation, so Remark 3.4 advises the longest step whose term does not dominate: "
        f"of the order of $\\max(m^{{-1/2}}, n^{{-1/4}})$ = **{number(advised, 2)}**. With the constants, "
        f"the Δt term overtakes the width term at $2/(3γC_TA\\sqrt m)$ = **{number(crossing, 2)}**{where}. "
        f"Your Δt = {number(problem.dt)} is {'above' if problem.dt > crossing else 'below'} that."
    )


def tighter(values: Values, trained: Trained | None) -> str:
    problem, width = shared.problem(values), values[LEAF_WIDTH]
    effective, optimal = built_steps(values)[-2:]
    first = verdict(bounds.expected_effective_loss_bound(problem, width), problem)
    second = verdict(bounds.expected_loss_bound(problem, width), problem)
    certified = (
        f"Here b = {size(trained.certificate.ceiling)}, and the certificate is "
        f"{verdict(trained.certificate.bound, problem)}."
        if trained
        else ""
    )
    return rf"""
**The construction**, on average over the draw of its m = {width:,} neurons a leaf. Its effective
residual is just leaf − r, and a step adds at most $κ\max_a B_a\,C_T\,Δt$, where κ = γ/(1 − γ) and
$B_a$ is a reward's Barron norm.

- The effective loss is at most $B^2/(2Am)$ = {first}. This draw measured {size(effective.measured)}.
- The Bellman loss is at most $\frac12\big(B/\sqrt{{Am}}+κ\max_a B_a\,C_T\,Δt\big)^2$ = {second}. This draw
  measured {size(optimal.measured)}.

**The trained network**, with probability 1 − δ = 95%, from the mean and variance of its loss on
N = {FRESH_SAMPLES:,} fresh samples (the empirical Bernstein inequality):

$$
\text{{mean}}+\sqrt{{\frac{{2\,\text{{var}}\,\ln(2/δ)}}{{N}}}}+\frac{{7\,b\ln(2/δ)}}{{3(N-1)}}
$$

b is a proved ceiling on one sample's loss: the largest on a grid, plus what the path norm allows between grid
points. It grows quickly with the dimension. {certified} Unlike the theorem, a certificate speaks of one
network, after training.
"""
