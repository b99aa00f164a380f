"""How close training comes to Q*, on random problems with a different seed for each.

    python -m benchmarks.accuracy [--runs 12] [--seed 0]

The exit status is 1 if the worst run of any row misses its target.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core import continuous as ct
from core.continuous.problems.states import quadrature
from core.continuous.solutions.policies import policy_agreement, relative_error

Draw = Callable[[np.random.Generator], ct.Problem]


def waves(actions: range, norms: tuple[float, float], gammas: tuple[float, ...], state_dim: int = 1) -> Draw:
    """Uniform norms, and Δt log-uniform from 0.003 to 0.5."""
    return lambda rng: ct.Problem(
        norms=tuple(rng.uniform(*norms, size=rng.choice(actions))),
        state_dim=state_dim,
        gamma=float(rng.choice(gammas)),
        dt=float(np.exp(rng.uniform(np.log(0.003), np.log(0.5)))),
    )


@dataclass(frozen=True)
class Row:
    name: str
    draw: Draw
    error: float
    agreement: float = 0.0
    method: str = "fast"


ROWS = (
    Row(
        "1-D, 2 to 4 actions, norms 1 to 30, γ ≤ 0.9",
        waves(range(2, 5), (1, 30), (0.5, 0.8, 0.9)),
        0.005,
        0.97,
    ),
    Row("1-D, 2 to 4 actions, norms 1 to 30, γ = 0.99", waves(range(2, 5), (1, 30), (0.99,)), 0.02, 0.92),
    Row("1-D, 8 actions, norms 1 to 30, γ = 0.9", waves(range(8, 9), (1, 30), (0.9,)), 0.005, 0.95),
    Row("2-D, 2 to 4 actions, norms 8 to 12, γ = 0.9", waves(range(2, 5), (8, 12), (0.9,), 2), 0.03, 0.87),
    Row("Adam, default problem", lambda _: ct.Problem(), 0.2, method="adam"),
    Row("Adam with a target network, default problem", lambda _: ct.Problem(), 0.2, method="adam_target"),
)


def measure(problem: ct.Problem, method: str, seed: int) -> tuple[float, float, float]:
    """The relative L² error to Q*, the policy agreement and the CPU seconds of one run."""
    start = time.process_time()
    run = ct.train(problem, method=method, seed=seed)
    seconds = time.process_time() - start
    states = quadrature(problem.state_dim)
    values, truth = run.q(states), ct.optimal_q(problem)(states)
    return relative_error(values, truth), policy_agreement(values, truth), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=12, help="runs in each row; Adam takes a quarter as many")
    parser.add_argument("--seed", type=int, default=0, help="picks the problems and their seeds")
    options = parser.parse_args()

    ct.train(ct.Problem(), width=4, samples=64)  # Imports torch outside the timing.
    print("| problem | runs | error, median / worst | agreement, median / worst | CPU s | target | met |")
    print("|---|---|---|---|---|---|---|")
    missed = False
    for row, rng in zip(ROWS, np.random.default_rng(options.seed).spawn(len(ROWS)), strict=True):
        count = options.runs if row.method == "fast" else max(1, options.runs // 4)
        runs = [measure(row.draw(rng), row.method, int(rng.integers(10**6))) for _ in range(count)]
        errors, agreements, seconds = np.array(runs).T
        met = errors.max() <= row.error and agreements.min() >= row.agreement
        missed |= not met
        target = f"≤ {row.error:.1%}" + (f", ≥ {row.agreement:.0%}" if row.agreement else "")
        print(
            f"| {row.name} | {count} | {np.median(errors):.2%} / {errors.max():.2%} "
            f"| {np.median(agreements):.1%} / {agreements.min():.1%} | {np.median(seconds):.1f} "
            f"| {target} | {'yes' if met else 'NO'} |",
            flush=True,
        )
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
