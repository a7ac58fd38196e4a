"""A worker process whose work another thread can stop."""

import contextlib
import functools
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from typing import TYPE_CHECKING

from symbpgm.runtime import processes
from symbpgm.support.errors import LimitError, SymbpgmError

if TYPE_CHECKING:
    from pebble import ProcessPool

Work = Callable[[str], str]
_held: dict[str, Work] = {}


def _hold(work: Work) -> None:
    _held["work"] = work


def _call_held(task: str) -> str:
    return _held["work"](task)


class Stoppable:
    def __init__(self, work: Work, workers: "ProcessPool | None") -> None:
        self._work = work
        self._workers = workers
        self._running: set[Future[str]] = set()
        self._alone = threading.Lock()

    def __call__(self, task: str) -> str:
        if self._workers is None:
            with self._alone:
                return self._work(task)
        from pebble import ProcessExpired

        future = self._workers.schedule(_call_held, (task,))
        self._running.add(future)
        try:
            return str(future.result())
        except CancelledError:
            raise SymbpgmError("this was stopped.") from None
        except ProcessExpired:
            raise LimitError("this ended without a result. It may have run out of memory.") from None
        finally:
            self._running.discard(future)

    def stop(self) -> None:
        """The process is ended, and a new one takes its place."""
        for future in list(self._running):
            future.cancel()


@contextlib.contextmanager
def stoppable(work: Work) -> Iterator[Stoppable]:
    with processes.pool(1, functools.partial(_hold, work)) as workers:
        yield Stoppable(work, workers)
