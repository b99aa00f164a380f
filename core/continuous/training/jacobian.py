"""The Jacobian J of the Bellman residuals, held by its structure.

A residual f_a(s) − r − γ f_b(s′), with b the greedy action, depends on the private weights of just
two actions, and on the shared neurons through a product of two thin factors. Weights are ordered
as each action's private weights in turn, then the neurons, if they are being trained.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from .objective import Objective
from .shared_net import SharedNet

ROWS = 2048


@dataclass(frozen=True, eq=False)
class Term:
    """The gradient of one of the residual's two network terms, for some rows."""

    actions: Tensor  # (rows,)
    private: Tensor  # (rows, private weights)
    x: Tensor  # (rows, d)
    by_input: Tensor  # (rows, neurons), or (rows, 0) while the neurons are held still

    def by_neuron(self, rows: Tensor | slice) -> Tensor:
        """Shape: (rows, neurons, d)."""
        return self.by_input[rows, :, None] * self.x[rows, None]


@dataclass(frozen=True, eq=False)
class Rows:
    """Consecutive rows of J. Where a = b, `now` holds both terms' private gradients."""

    now: Term
    later: Term
    actions: int

    def split(self, weights: Tensor) -> tuple[Tensor, Tensor]:
        """A flat vector as private weights (actions, ·) and neurons (·, d)."""
        count = self.actions * self.now.private.shape[1]
        return weights[:count].view(self.actions, -1), weights[count:].view(-1, self.now.x.shape[1])

    def times(self, weights: Tensor) -> Tensor:
        """J·weights."""
        private, neurons = self.split(weights)
        first, second = (
            (private @ term.private.T).gather(0, term.actions[None])[0]
            + ((term.by_input @ neurons) * term.x).sum(dim=1)
            for term in (self.now, self.later)
        )
        return first + second

    def transposed_times(self, residuals: Tensor) -> Tensor:
        """Jᵀ·residuals."""
        parts = []
        for term in (self.now, self.later):
            spread = residuals.new_zeros(self.actions, len(residuals))
            private = spread.scatter_(0, term.actions[None], residuals[None]) @ term.private
            neurons = (term.x.T * residuals) @ term.by_input
            parts.append(torch.cat([private.flatten(), neurons.T.flatten()]))
        return parts[0] + parts[1]

    def add_gram(self, gram: Tensor) -> None:
        """Add JᵀJ to the upper blocks of `gram`, one pair of actions at a time."""
        size = self.now.private.shape[1]
        blocks = [slice(action * size, (action + 1) * size) for action in range(self.actions)]
        shared = slice(self.actions * size, None)
        neurons = (self.now.by_neuron(slice(None)) + self.later.by_neuron(slice(None))).flatten(1)
        gram[shared, shared].addmm_(neurons.T, neurons)
        for term, action, rows in self._groups():
            private = term.private[rows]
            gram[blocks[action], blocks[action]].addmm_(private.T, private)
            gram[blocks[action], shared].addmm_(private.T, neurons[rows])
        for pair, rows in _rows_by(self.now.actions * self.actions + self.later.actions):
            a, b = divmod(pair, self.actions)
            if a != b:
                first, second = (self.now, self.later) if a < b else (self.later, self.now)
                gram[blocks[min(a, b)], blocks[max(a, b)]].addmm_(first.private[rows].T, second.private[rows])

    def add_diagonal_blocks(self, by_action: Tensor, by_neuron: Tensor) -> None:
        """Add JᵀJ's block for each action (actions, ·, ·), and its diagonal for each neuron (·, d)."""
        for term, action, rows in self._groups():
            private = term.private[rows]
            by_action[action].addmm_(private.T, private)
        for first, second, count in (
            (self.now,) * 2 + (1,),
            (self.later,) * 2 + (1,),
            (self.now, self.later, 2),
        ):
            by_neuron.addmm_((first.by_input * second.by_input).T, first.x * second.x, alpha=count)

    def _groups(self) -> Iterator[tuple[Term, int, Tensor]]:
        """Each term's rows for each action, without the private gradients that are zero."""
        for action, rows in _rows_by(self.now.actions):
            yield self.now, action, rows
        for action, rows in _rows_by(self.later.actions):
            yield self.later, action, rows[self.now.actions[rows] != action]


def _rows_by(keys: Tensor) -> list[tuple[int, Tensor]]:
    groups = keys.argsort(stable=True).split(keys.bincount().tolist())
    return [(key, rows) for key, rows in enumerate(groups) if rows.numel()]


def jacobian(net: SharedNet, objective: Objective, greedy: Tensor, *, neurons: bool) -> Iterator[Rows]:
    """J through the max, whose gradient is the greedy action's."""
    columns = (objective.x, objective.taken, objective.next_x, greedy)
    for x, taken, next_x, best in zip(*(column.split(ROWS) for column in columns), strict=True):
        private, by_input = net.gradients(x, taken)
        next_private, next_by_input = net.gradients(next_x, best)
        if not neurons:
            by_input = next_by_input = x.new_zeros(len(x), 0)
        same = (taken == best).double()[:, None]
        private.addcmul_(next_private, same, value=-objective.gamma)
        next_private.mul_(-objective.gamma * (1 - same))
        later = Term(best, next_private, next_x, -objective.gamma * next_by_input)
        yield Rows(Term(taken, private, x, by_input), later, objective.actions)
