"""Gymnasium's pendulum and mountain car as systems. Every step is taken by Gymnasium itself."""

import math
import threading
from collections.abc import Callable, Sequence
from typing import Any

import gymnasium
import numpy as np

from .states import Array, Indices
from .systems import Flags, System


class _Environment:
    """Without its wrappers, since a batch's episodes take turns in it. The system keeps their time limit."""

    def __init__(
        self, name: str, moves: Sequence[Any], tidy: Callable[[Array], Array] = lambda states: states
    ) -> None:
        self._env: Any = gymnasium.make(name).unwrapped
        self._moves, self._tidy, self._in_use = moves, tidy, threading.Lock()
        self.time_limit: int = gymnasium.spec(name).max_episode_steps or System.time_limit

    def step(self, states: Array, actions: Indices, rng: np.random.Generator) -> tuple[Array, Array, Flags]:
        rows = []
        with self._in_use:
            for self._env.state, action in zip(states.tolist(), actions.tolist(), strict=True):
                _, reward, terminated, _, _ = self._env.step(self._moves[action])
                rows.append((reward, terminated, *self._env.state))
        table = np.array(rows, dtype=np.float64)
        return table[:, 0], self._tidy(table[:, 2:]), table[:, 1] == 1

    def start(self, count: int, rng: np.random.Generator) -> Array:
        states = []
        with self._in_use:
            for seed in rng.integers(2**31, size=count).tolist():
                self._env.reset(seed=seed)
                states.append(self._env.state)
        return np.array(states, dtype=np.float64)


def _wrapped(states: Array) -> Array:
    return np.column_stack([(states[:, 0] + math.pi) % math.tau - math.pi, states[:, 1]])


def pendulum(hold: int) -> System:
    env = _Environment("Pendulum-v1", [np.array([torque]) for torque in (-2.0, 0.0, 2.0)], _wrapped)
    return System(
        env.step,
        low=(-math.pi, -8),
        high=(math.pi, 8),
        actions=3,
        gamma=0.97**hold,
        start=env.start,
        hold=hold,
        time_limit=env.time_limit,
        state_names=("angle", "speed"),
        action_names=("clockwise", "coast", "anticlockwise"),
    )


def mountain_car(hold: int) -> System:
    env = _Environment("MountainCar-v0", range(3))
    return System(
        env.step,
        low=(-1.2, -0.07),
        high=(0.6, 0.07),
        actions=3,
        gamma=0.99**hold,
        start=env.start,
        hold=hold,
        time_limit=env.time_limit,
        state_names=("position", "speed"),
        action_names=("left", "coast", "right"),
    )
