"""One worker thread, and the queue of jobs that all visitors share.

A job is a generator that yields its result so far. Visitors who ask for the same task share one
job, and it lives while any of them waits for it. Short jobs run to their end in order of arrival.
Long ones go to the back of the queue after every second, so they cannot starve the short.
"""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from core import Refusal
from core.cache import RESULTS, Cache
from core.cost import Cost
from pages.jobs.budget import Budget, check_budget

T = TypeVar("T")
State = Literal["waiting", "running", "done", "failed", "stopped"]

LOG = logging.getLogger(__name__)
SHORT_SECONDS = 2.5
"""A job estimated at more than this is long."""


@dataclass(frozen=True)
class Task(Generic[T]):
    """The work `steps(*args)`. Equal tasks are computed once."""

    steps: Callable[..., Iterator[T]]
    args: tuple[Hashable, ...]
    cost: Cost = field(compare=False)
    then: "Callable[[T], Task[Any]] | None" = field(default=None, compare=False)
    """For computing ahead of time: the task that a page starts once it has this one's result."""


@dataclass(eq=False)
class Job(Generic[T]):
    task: Task[T]
    state: State = "waiting"
    result: T | None = None
    refusal: Refusal | None = None
    """Why it failed, unless that was a bug."""
    ended: threading.Event = field(default_factory=threading.Event)
    generator: Iterator[T] | None = None


class JobQueue:
    def __init__(
        self, *, capacity: int = 100, turn: float = 1.0, patience: float = 20.0, results: Cache = RESULTS
    ) -> None:
        """`turn` is a long job's seconds at a time; a visitor silent for `patience` seconds has left."""
        self._capacity, self._turn, self._patience = capacity, turn, patience
        self._changed = threading.Condition()
        self._line: dict[Task[Any], Job[Any]] = {}
        self._waiters: dict[tuple[Hashable, str], tuple[Job[Any], float]] = {}
        self._results = results
        self._worker: threading.Thread | None = None

    def follow(self, visitor: Hashable, kind: str, task: Task[T]) -> Job[T]:
        """Start or join `task`, in place of the visitor's last of this kind. Call again to keep waiting."""
        with self._changed:
            self._waiters.pop((visitor, kind), None)
            job: Job[T] | None = self._results.get(task)
            if job:
                return job
            if task not in self._line:
                self._admit(task)
            job = self._line[task]
            self._waiters[visitor, kind] = job, time.monotonic()
            return job

    def leave(self, visitor: Hashable, kind: str) -> None:
        with self._changed:
            self._waiters.pop((visitor, kind), None)

    def ahead_of(self, job: Job[Any]) -> int:
        with self._changed:
            return next((place for place, other in enumerate(self._line.values()) if other is job), 0)

    @property
    def audience(self) -> int:
        return len(self._waiters)

    def _admit(self, task: Task[Any]) -> None:
        check_budget(task.cost)
        self._drop_unwanted()
        if len(self._line) >= self._capacity:
            raise Refusal(f"The server is busy with {len(self._line)} jobs. Try again in a minute.")
        self._line[task] = Job(task)
        if self._worker is None:
            self._worker = threading.Thread(target=self._work, name="bellman-lab-worker", daemon=True)
            self._worker.start()
        self._changed.notify()

    def _drop_unwanted(self) -> None:
        recent = time.monotonic() - self._patience
        self._waiters = {
            who: (job, seen)
            for who, (job, seen) in self._waiters.items()
            if seen > recent and not job.ended.is_set()
        }
        wanted = {job for job, _ in self._waiters.values()}
        for job in [job for job in self._line.values() if job not in wanted]:
            self._end(job, "stopped")

    def _end(self, job: Job[Any], state: State) -> None:
        if not job.ended.is_set():
            del self._line[job.task]
            job.state, job.generator = state, None
            job.ended.set()

    def _next(self) -> Job[Any] | None:
        """The first job that has started or may start.

        Long jobs keep their memory between turns, so together they get one budget of it.
        """
        self._drop_unwanted()
        held = sum(job.task.cost.megabytes for job in self._line.values() if job.generator)
        room = Budget.of_host().megabytes - held
        for job in self._line.values():
            cost = job.task.cost
            if job.generator or not held or cost.seconds <= SHORT_SECONDS or cost.megabytes <= room:
                return job
        return None

    def _work(self) -> None:
        while True:
            with self._changed:
                job = self._changed.wait_for(self._next)
                assert job is not None
                job.state = "running"
                generator = job.generator = job.generator or self._steps(job.task)
            self._take_turn(job, generator)
            del job, generator  # An idle worker holds on to nothing.

    @staticmethod
    def _steps(task: Task[T]) -> Iterator[T]:
        LOG.info("Starting %s", task.steps)
        yield from task.steps(*task.args)

    def _take_turn(self, job: Job[T], generator: Iterator[T]) -> None:
        short = job.task.cost.seconds <= SHORT_SECONDS
        # A short job gives way too if it overruns its estimate by far.
        until = time.monotonic() + self._turn * (10 if short else 1)
        try:
            for job.result in generator:
                with self._changed:
                    self._drop_unwanted()
                    if job.ended.is_set():
                        return
                    if time.monotonic() >= until:
                        self._line[job.task] = self._line.pop(job.task)
                        job.state = "waiting"
                        return
        except Exception as error:
            if isinstance(error, Refusal):
                job.refusal = error.with_traceback(None)
            else:
                LOG.exception("A job failed")
            with self._changed:
                self._end(job, "failed")
        else:
            with self._changed:
                if not job.ended.is_set():
                    self._results.put(job.task, job)
                self._end(job, "done")


QUEUE = JobQueue()
