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


def _factor(upper: Tensor, ridge: Tensor) -> Tensor | None:
    """The Cholesky factor of a symmetric matrix, given by its upper triangle, plus diag(ridge)."""
    matrix, failed = upper.clone().T, torch.empty((), dtype=torch.int32)
    matrix.diagonal().add_(ridge)
    torch.linalg.cholesky_ex(matrix, out=(matrix, failed))  # In place: the transpose has LAPACK's layout.
    return None if failed else matrix


def _substitute(factor: Tensor, vector: Tensor) -> Tensor:
    half = torch.linalg.solve_triangular(factor, vector[:, None], upper=False)
    solution: Tensor = torch.linalg.solve_triangular(factor.T, half, upper=True)
    return solution[:, 0]


class Direct:
    """A Cholesky factor of the whole matrix: exact, and cubic in the number of weights."""

    def __init__(self, actions: int, private: int, shared: int) -> None:
        weights = actions * private + shared
        self.gram, self.samples = torch.zeros(weights, weights, dtype=torch.float64), 0

    def add(self, rows: Rows) -> None:
        rows.add_gram(self.gram)
        self.samples += len(rows.taken)

    def solve(self, gradient: Tensor, ridge: Tensor) -> Solution:
        factor = _factor(self.gram, self.samples * ridge)
        yield
        return None if factor is None else _substitute(factor, -self.samples * gradient)


class ConjugateGradients:
    """A fixed number of iterations, preconditioned by each action's block. JᵀJ is never formed."""

    def __init__(self, actions: int, private: int, shared: int) -> None:
        self.by_action = torch.zeros(actions, private, private, dtype=torch.float64)
        self.by_neuron = torch.zeros(shared, dtype=torch.float64)
        self.sizes = [private] * actions + [shared]
        self.rows: list[Rows] = []

    def add(self, rows: Rows) -> None:
        rows.add_diagonal(self.by_action, self.by_neuron)
        self.rows.append(rows)

    def solve(self, gradient: Tensor, ridge: Tensor) -> Solution:
        samples = sum(len(rows.taken) for rows in self.rows)
        ridge = samples * ridge
        *on_actions, on_neurons = torch.split(ridge, self.sizes)
        factors = []
        for block, extra in zip(self.by_action, on_actions, strict=True):
            if (factor := _factor(block, extra)) is None:
                return None
            factors.append(factor)
            yield

        def precondition(vector: Tensor) -> Tensor:
            *private, neurons = torch.split(vector, self.sizes)
            return torch.cat([*map(_substitute, factors, private), neurons / (self.by_neuron + on_neurons)])

        step, remainder = torch.zeros_like(gradient), -samples * gradient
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
