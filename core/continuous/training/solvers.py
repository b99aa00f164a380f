"""Two ways to solve (JᵀJ/n + diag(ridge))·step = −gradient, for a ridge that changes between tries.

Both are built up a few rows at a time, and both pause (by yielding) between pieces of work.
"""

from collections.abc import Generator

import torch
from torch import Tensor

from .jacobian import Rows
from .plan import CG_ITERATIONS

Solution = Generator[None, None, Tensor | None]
"""Returns the step, or None if rounding has left the matrix without a Cholesky factor."""


class Direct:
    """A Cholesky factor of the whole matrix: exact, and cubic in the number of weights."""

    def __init__(self, weights: int, samples: int) -> None:
        self.gram, self.samples = torch.zeros(weights, weights, dtype=torch.float64), samples

    def add(self, rows: Rows) -> None:
        rows.add_gram(self.gram)

    def solve(self, gradient: Tensor, ridge: Tensor) -> Solution:
        matrix = self.gram.clone()
        matrix.diagonal().add_(ridge, alpha=self.samples)
        # Only the upper triangle is filled, and its transpose is in the layout that LAPACK wants.
        factor, failed = torch.linalg.cholesky_ex(matrix.T)
        yield
        if failed:
            return None
        half = torch.linalg.solve_triangular(factor, -self.samples * gradient[:, None], upper=False)
        step: Tensor = torch.linalg.solve_triangular(factor.T, half, upper=True)
        return step[:, 0]


class ConjugateGradients:
    """A fixed number of iterations, preconditioned by each action's block. JᵀJ is never formed."""

    def __init__(self, weights: int, samples: int) -> None:
        self.rows: list[Rows] = []
        self.weights, self.samples = weights, samples

    def add(self, rows: Rows) -> None:
        if not self.rows:
            private, neurons = rows.split(rows.now.x.new_zeros(self.weights))
            self.by_action = private.new_zeros(*private.shape, private.shape[1])
            self.by_neuron = neurons
        self.rows.append(rows)
        rows.add_diagonal_blocks(self.by_action, self.by_neuron)

    def solve(self, gradient: Tensor, ridge: Tensor) -> Solution:
        ridge, split = ridge * self.samples, self.rows[0].split
        on_private, on_neurons = split(ridge)
        factors = []
        for block, extra in zip(self.by_action, on_private, strict=True):
            factor, failed = torch.linalg.cholesky_ex(block + extra.diag())
            if failed:
                return None
            factors.append(factor)
            yield

        def precondition(vector: Tensor) -> Tensor:
            private, neurons = split(vector)
            parts = []
            for factor, part in zip(factors, private, strict=True):
                half = torch.linalg.solve_triangular(factor, part[:, None], upper=False)
                parts.append(torch.linalg.solve_triangular(factor.T, half, upper=True)[:, 0])
            return torch.cat([*parts, (neurons / (self.by_neuron + on_neurons)).flatten()])

        step, remainder = torch.zeros_like(gradient), -self.samples * gradient
        direction = precondition(remainder)
        size = first_size = float(remainder @ direction)
        for _ in range(CG_ITERATIONS):
            if size <= 1e-12 * first_size:
                break
            image = ridge * direction
            for rows in self.rows:
                image += rows.transposed_times(rows.times(direction))
            length = size / (direction @ image)
            step, remainder = step + length * direction, remainder - length * image
            preconditioned = precondition(remainder)
            previous, size = size, float(remainder @ preconditioned)
            direction = preconditioned + size / previous * direction
            yield
        return step
