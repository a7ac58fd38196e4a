"""Working through many tasks on every core, where no part of one task can stall or crash the run."""

import functools
import gc
import math
import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from symbpgm.runtime import deadlines, processes
from symbpgm.support import progress
from symbpgm.support.errors import SymbpgmError

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")
R = TypeVar("R")
Guard = Callable[[str], bool]
"""Called with a name before each risky part of a task. It is false for a part that must be left out."""

_MOST_PROCESSES = 8
_OBJECTS_BETWEEN_COLLECTIONS = 50_000
# In a worker process, the work that it was started for. It is sent once, and not with each task.
_held: dict[str, Callable[..., object]] = {}


@dataclass(frozen=True)
class _Attempt(Generic[R]):
    result: R
    parts: tuple[str, ...]
    seconds: float


def _attempt(work: Callable[[T, Guard], R], task: T, allowed: frozenset[str] | None) -> _Attempt[R]:
    """The task with only the allowed parts, or with all of them where that is None."""
    parts: list[str] = []

    def guard(part: str) -> bool:
        parts.append(part)
        return allowed is None or part in allowed

    start = time.monotonic()
    result = work(task, guard)
    return _Attempt(result, tuple(parts), time.monotonic() - start)


def _hold(work: Callable[..., object]) -> None:
    _held["work"] = work
    # What a worker starts with lives as long as it does, and need not be searched for garbage again and again.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def _attempt_held(task: object, allowed: frozenset[str] | None) -> _Attempt[object]:
    return _attempt(_held["work"], task, allowed)


@dataclass(frozen=True)
class _Runner(Generic[T, R]):
    """Runs attempts in the workers, or here where there are none."""

    work: Callable[[T, Guard], R]
    workers: "ProcessPool | None"
    seconds: int

    def start(self, task: T, allowed: frozenset[str] | None, seconds: int | None) -> "Future[_Attempt[R]]":
        if self.workers is not None:
            scheduled = self.workers.schedule(_attempt_held, (task, allowed), timeout=seconds)
            return cast("Future[_Attempt[R]]", scheduled)
        done: Future[_Attempt[R]] = Future()
        attempt = functools.partial(_attempt, self.work, task, allowed)
        try:
            done.set_result(deadlines.within(seconds, "a task", attempt) if seconds else attempt())
        except Exception as error:
            done.set_exception(error)
        return done

    def without_failing_parts(self, task: T) -> R:
        """Each part is added in turn, and stays if the task still ends. It may add `seconds` to the time."""
        bare = self.start(task, frozenset(), None)
        if (error := bare.exception()) is not None:
            if isinstance(error, SymbpgmError):
                raise error
            raise SymbpgmError(f"a worker process ended without a result: {error!r}.")
        best = bare.result()
        allowed: frozenset[str] = frozenset()
        for part in dict.fromkeys(best.parts):
            trial = self.start(task, allowed | {part}, self.seconds + math.ceil(best.seconds))
            if trial.exception() is None:
                allowed |= {part}
                best = trial.result()
        return best.result

    def first_attempts(self, tasks: Sequence[T]) -> Iterator[tuple[int, "Future[_Attempt[R]]"]]:
        if self.workers is None:
            return ((place, self.start(task, None, self.seconds)) for place, task in enumerate(tasks))
        places = {self.start(task, None, self.seconds): place for place, task in enumerate(tasks)}
        return ((places.pop(attempt), attempt) for attempt in as_completed(list(places)))


def each(label: str, work: Callable[[T, Guard], R], tasks: Sequence[T], seconds: int) -> Iterator[tuple[int, R]]:
    """The place of each task with its result, as they finish. A part may take `seconds`, or its task runs without it."""
    size = max(1, min(len(tasks), os.cpu_count() or 1, _MOST_PROCESSES))
    with processes.pool(size, functools.partial(_hold, work)) as workers, progress.task(label, len(tasks)) as advance:
        runner = _Runner(work, workers, seconds)
        for place, attempt in runner.first_attempts(tasks):
            has_failed = attempt.exception() is not None
            result = runner.without_failing_parts(tasks[place]) if has_failed else attempt.result().result
            advance(1)
            yield place, result
