"""Worker processes, where the platform allows them. Only a process can be stopped inside native code."""

import contextlib
import multiprocessing
import multiprocessing.context
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from importlib.machinery import ModuleSpec
from typing import TYPE_CHECKING, TypeVar

from symbpgm.runtime import deadlines
from symbpgm.support import progress
from symbpgm.support.errors import LimitError

if TYPE_CHECKING:
    from pebble import ProcessPool

T = TypeVar("T")
_STANDARD_OUTPUT = 1
_starting = threading.Lock()
_redirecting = threading.Lock()


class _SpawnedProcess(multiprocessing.context.SpawnProcess):
    """A spawned process runs the user's script again, unless that is a package's `__main__`. Ours need none of it."""

    def start(self) -> None:
        script = sys.modules["__main__"]
        with _starting:
            own_spec = script.__spec__
            script.__spec__ = ModuleSpec("__main__", None)
            try:
                super().start()
            finally:
                script.__spec__ = own_spec


class _Spawning(multiprocessing.context.SpawnContext):
    Process = _SpawnedProcess


def _context() -> multiprocessing.context.BaseContext:
    """The program's own choice, or the platform's. A process with threads is not forked, as their locks would stay held."""
    method = multiprocessing.get_start_method(allow_none=True) or multiprocessing.get_all_start_methods()[0]
    if method == "fork" and threading.active_count() == 1:
        return multiprocessing.get_context("fork")
    return _Spawning()


def _begin(prepare: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    progress.display.set(None)
    if prepare:
        prepare()


def _started(size: int, prepare: Callable[[], None] | None) -> "ProcessPool | None":
    # The worker of another pool may have no children.
    if multiprocessing.current_process().daemon:
        return None
    try:
        from pebble import ProcessPool

        workers = ProcessPool(size, initializer=_begin, initargs=(prepare,), context=_context())
        return workers if workers.active else None
    except (ImportError, OSError, NotImplementedError, BrokenExecutor):
        return None


@contextlib.contextmanager
def pool(size: int, prepare: Callable[[], None] | None = None) -> Iterator["ProcessPool | None"]:
    """Workers that have each run `prepare`, or None where no process can be started."""
    workers = _started(size, prepare)
    try:
        yield workers
    finally:
        if workers is not None:
            stop: Callable[[], None] = workers.stop
            stop()
            workers.join()


def apart(seconds: int, what: str, work: Callable[[], T]) -> T:
    """The result of work that may stall or crash in native code, done in a process of its own if there can be one."""
    with pool(1) as worker:
        if worker is None:
            return deadlines.within(seconds, what, work)
        from pebble import ProcessExpired

        try:
            return worker.schedule(work, timeout=seconds).result()
        except TimeoutError:
            raise deadlines.past_deadline(what, seconds) from None
        except ProcessExpired:
            raise LimitError(f"{what} ended without a result. It may have run out of memory.") from None


@contextlib.contextmanager
def output_discarded() -> Iterator[None]:
    """For native code, which writes to the process's standard output and not to `sys.stdout`."""
    with _redirecting, open(os.devnull, "wb") as nowhere:
        own = os.dup(_STANDARD_OUTPUT)
        os.dup2(nowhere.fileno(), _STANDARD_OUTPUT)
        try:
            yield
        finally:
            os.dup2(own, _STANDARD_OUTPUT)
            os.close(own)
