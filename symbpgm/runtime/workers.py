"""Working through many tasks on every core, where no part of one task can stall or crash the run."""

import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from symbpgm.support import progress
from symbpgm.support.errors import SymbpgmError

T = TypeVar("T")
R = TypeVar("R")
Guard = Callable[[str], bool]
"""Called with a name before each risky part of a task. It is false for a part that has already stalled or crashed."""

# A forked process needs no guard around the user's script, as a spawned one does.
CONTEXT: Any = multiprocessing.get_context("fork" if "fork" in multiprocessing.get_all_start_methods() else None)
_MOST_PROCESSES = 8


@dataclass
class _Job:
    number: int
    abandoned: set[str] = field(default_factory=set)
    part: str | None = None
    deadline: float = float("inf")


def _serve(work: Callable[[Any, Guard], object], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    progress.display.set(None)

    def guard(part: str) -> bool:
        pipe.send(("part", part))
        return part not in abandoned

    while True:
        # A sibling holds the far end of the pipe open, so only the parent's own end can show that it has gone.
        if pipe not in wait([pipe, CONTEXT.parent_process().sentinel]):
            return
        task, abandoned = pipe.recv()
        try:
            pipe.send(("done", work(task, guard)))
        except SymbpgmError as error:
            pipe.send(("error", str(error)))
        except Exception as error:
            pipe.send(("crash", repr(error)))


def _received(pipe: Connection) -> Any:
    try:
        return pipe.recv()
    except (EOFError, OSError):
        return "crash", "it may have run out of memory"


def each(label: str, work: Callable[[T, Guard], R], tasks: Sequence[T], seconds: int) -> Iterator[tuple[int, R]]:
    """The place of each task with its result, as they finish. A part may take `seconds`, or its task runs without it."""
    waiting = deque(map(_Job, range(len(tasks))))
    processes: dict[Any, Any] = {}
    jobs: dict[Any, _Job] = {}

    def assign(pipe: Any = None) -> None:
        if pipe is None:
            pipe, far = CONTEXT.Pipe()
            processes[pipe] = CONTEXT.Process(target=_serve, args=(work, far), daemon=True)
            processes[pipe].start()
            far.close()
        jobs[pipe] = job = waiting.popleft()
        pipe.send((tasks[job.number], job.abandoned))

    def replace(pipe: Any, cause: str) -> None:
        job, process = jobs.pop(pipe), processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()
        if job.part is None or job.part in job.abandoned:
            raise SymbpgmError(f"a worker process ended without a result: {cause}.")
        waiting.appendleft(_Job(job.number, job.abandoned | {job.part}))
        assign()

    try:
        for _ in range(min(len(tasks), os.cpu_count() or 1, _MOST_PROCESSES)):
            assign()
        with progress.task(label, len(tasks)) as advance:
            while jobs:
                ready: list[Any] = wait(list(jobs), timeout=0.2)
                for pipe in [p for p, job in jobs.items() if p not in ready and job.deadline < time.monotonic()]:
                    replace(pipe, f"it took more than {seconds} seconds")
                for pipe in ready:
                    kind, content = _received(pipe)
                    if kind == "error":
                        raise SymbpgmError(content)
                    if kind == "crash":
                        replace(pipe, content)
                    elif kind == "part":
                        jobs[pipe].part, jobs[pipe].deadline = content, time.monotonic() + seconds
                    else:
                        number = jobs.pop(pipe).number
                        if waiting:
                            assign(pipe)
                        advance(1)
                        yield number, content
    finally:
        for process in processes.values():
            process.kill()
            process.join()
