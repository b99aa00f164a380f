"""The default training against a textbook Adam loop that gets five times its CPU time.

    python -m benchmarks.training [--seeds 3]

Both train on the same sample, on one thread, and are scored on the same fresh transitions. Adam
is credited with the best held-out loss that any of its learning rates and batch sizes reaches.
"""

import argparse
import itertools
import resource
import sys
import time
from statistics import median

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn

from core import continuous as ct
from core.continuous.problems.sampling import sample_transitions
from core.continuous.problems.states import Array, QFunction, with_bias
from core.continuous.solutions.losses import empirical_loss

TIME_FACTOR = 5
TARGET_RATIO = 1000
LEARNING_RATES = (3e-4, 1e-3, 3e-3, 1e-2, 3e-2)
BATCHES = (256, 2048)


class TextbookNet(nn.Module):
    """Eq. (2) from torch's own layers, with their default initialisation."""

    def __init__(self, d: int, m: int, D: int, L: int) -> None:
        super().__init__()
        self.V, self.u = nn.Linear(d, D, bias=False), nn.Linear(D, 1, bias=False)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.Linear(D, m, bias=False), nn.ReLU(), nn.Linear(m, D, bias=False))
            for _ in range(L)
        )

    def forward(self, x: Tensor) -> Tensor:
        stream = self.V(x)
        for block in self.blocks:
            stream = stream + block(stream)
        output: Tensor = self.u(stream)
        return output


def textbook_adam(run: ct.Run, learning_rate: float, batch: int, seconds: float) -> QFunction:
    """Train a network for each action, of the run's size and on the run's sample, for `seconds`."""
    torch.manual_seed(run.settings.seed)
    nets = nn.ModuleList(TextbookNet(*net.size) for net in run.q.networks)
    optimiser = torch.optim.Adam(nets.parameters(), lr=learning_rate)
    taken, rewards = torch.tensor(run.sample.actions), torch.tensor(run.sample.rewards).float()

    def inputs(states: ArrayLike) -> Tensor:
        return torch.tensor(with_bias(np.asarray(states))).float()

    def values(x: Tensor) -> Tensor:
        return torch.cat([net(x) for net in nets], dim=1)

    x, next_x = inputs(run.sample.states), inputs(run.sample.next_states)
    end = time.process_time() + seconds
    while time.process_time() < end:
        rows = torch.randperm(len(x))[:batch]
        now, later = values(x[rows]).gather(1, taken[rows, None])[:, 0], values(next_x[rows]).amax(dim=1)
        optimiser.zero_grad()
        torch.autograd.backward((now - rewards[rows] - run.problem.gamma * later).square().mean() / 2)
        optimiser.step()

    def q(states: ArrayLike) -> Array:
        return values(inputs(states)).detach().double().numpy()

    return q


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    seeds = range(parser.parse_args().seeds)

    torch.set_num_threads(1)
    problem = ct.Problem()
    fresh = sample_transitions(problem, 20_000, np.random.default_rng(12345))
    imported, timed = peak_megabytes(), []
    for seed in seeds:
        start = time.process_time()
        timed.append((ct.train(problem, seed=seed), time.process_time() - start))
    memory = peak_megabytes() - imported

    print("| seed | CPU s | held-out loss | Adam's CPU s | Adam's best loss | at η, batch | ratio |")
    print("|---|---|---|---|---|---|---|")
    ratios = []
    for run, seconds in timed:
        loss, allowed = empirical_loss(run.q, fresh, problem.gamma), TIME_FACTOR * seconds
        best, rate, batch = min(
            (empirical_loss(textbook_adam(run, rate, batch, allowed), fresh, problem.gamma), rate, batch)
            for rate, batch in itertools.product(LEARNING_RATES, BATCHES)
        )
        ratios.append(best / loss)
        print(
            f"| {run.settings.seed} | {seconds:.2f} | {loss:.1e} | {allowed:.1f} | {best:.1e} "
            f"| {rate:g}, {batch} | {ratios[-1]:,.0f} |",
            flush=True,
        )
    print(f"\nRatio: median {median(ratios):,.0f}, least {min(ratios):,.0f} (target: {TARGET_RATIO:,}).")
    print(f"Peak memory beyond the imports: {memory:.0f} MB.")
    return int(min(ratios) < TARGET_RATIO)


if __name__ == "__main__":
    raise SystemExit(main())
